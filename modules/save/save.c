#include "shoal/save.h"

#include "save/atomic_file.h"
#include "support/file.h"

#include <xxhash.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { SAVE_VERSION = 1, COMPRESSION_LEVEL = 3 };

/* Like PNG's, it shows at once if a transfer has changed line ends or the top bit. */
static const char save_magic[8] = {'\x89', 'S', 'H', 'O', 'A', 'L', '\r', '\n'};

typedef struct save_header {
    char magic[8];
    uint64_t checksum; /* Of all that follows it. */
    uint32_t version, flags;
    uint64_t image_bytes, packed_bytes;
} save_header;

static uint64_t checksum_of(const char *file, size_t size) {
    return XXH64(file + offsetof(save_header, version), size - offsetof(save_header, version), 0);
}

static shoal_status write_image(shoal_world *world, const char *path, const void *image,
                                size_t size) {
    shoal_allocator allocator = shoal_world_allocator(world);
    size_t room = sizeof(save_header) + ZSTD_compressBound(size);
    char *file = take_block(allocator, room, 1);
    save_header header = {.version = SAVE_VERSION, .image_bytes = size};
    size_t packed = file ? ZSTD_compress(file + sizeof header, room - sizeof header, image, size,
                                         COMPRESSION_LEVEL)
                         : 0;
    int error = ENOMEM;
    if (file && !ZSTD_isError(packed)) {
        header.packed_bytes = packed;
        memcpy(header.magic, save_magic, sizeof save_magic);
        memcpy(file, &header, sizeof header);
        header.checksum = checksum_of(file, sizeof header + packed);
        memcpy(file, &header, sizeof header);
        error = sh_replace_file(path, file, sizeof header + packed);
    }
    give_block(allocator, file, room, 1);
    return error
               ? shoal_report(world, error == ENOMEM ? SHOAL_ERROR_OUT_OF_MEMORY : SHOAL_ERROR_FILE,
                              "cannot save %s: %s; what was there is untouched", path,
                              strerror(error))
               : SHOAL_OK;
}

shoal_status shoal_world_save(shoal_world *world, const char *path) {
    if (!path)
        return shoal_report(world, SHOAL_ERROR_ARGUMENT, "a save needs a path");
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    shoal_status status = snapshot ? shoal_world_snapshot_at(world, snapshot, true, NULL)
                                   : shoal_world_last_error(world);
    size_t size;
    const void *image = shoal_snapshot_bytes(snapshot, &size);
    if (!status && (uint64_t)size > SHOAL_MAX_SAVE_BYTES)
        status = shoal_report(world, SHOAL_ERROR_LIMIT,
                              "cannot save %s: it passes SHOAL_MAX_SAVE_BYTES", path);
    if (!status)
        status = write_image(world, path, image, size);
    shoal_snapshot_destroy(snapshot);
    return status;
}

static const char *header_fault(const byte_vector *file, save_header *header) {
    size_t known = file->count < sizeof save_magic ? file->count : sizeof save_magic;
    if (memcmp(file->items, save_magic, known) != 0)
        return "it is not a save file";
    if (file->count < sizeof *header)
        return "it is truncated";
    memcpy(header, file->items, sizeof *header);
    if (header->version > SAVE_VERSION || header->flags)
        return "it is from a later release of Shoal, or damaged";
    if (header->packed_bytes > file->count - sizeof *header)
        return "it is truncated";
    if (header->checksum != checksum_of(file->items, file->count))
        return "it is damaged: its checksum is wrong";
    if (header->image_bytes !=
        ZSTD_getFrameContentSize(file->items + sizeof *header, (size_t)header->packed_bytes))
        return "it is damaged: its sizes disagree";
    /* Nothing that zstd packs shrinks further than this. */
    return header->image_bytes > SHOAL_MAX_SAVE_BYTES || header->image_bytes > SIZE_MAX / 2 ||
                   header->image_bytes / 32768 > header->packed_bytes
               ? "it claims more than a save can hold"
               : NULL;
}

static shoal_status unpack_save(shoal_world *world, const char *path, const byte_vector *file) {
    save_header header;
    const char *fault = header_fault(file, &header);
    if (fault)
        return shoal_report(world, SHOAL_ERROR_BAD_SAVE, "cannot load %s: %s", path, fault);
    shoal_allocator allocator = shoal_world_allocator(world);
    size_t size = (size_t)header.image_bytes;
    char *image = take_block(allocator, size, 1);
    size_t unpacked = image ? ZSTD_decompress(image, size, file->items + sizeof header,
                                              (size_t)header.packed_bytes)
                            : 0;
    shoal_status status;
    if (!image || ZSTD_getErrorCode(unpacked) == ZSTD_error_memory_allocation)
        status =
            shoal_report(world, SHOAL_ERROR_OUT_OF_MEMORY, "cannot load %s: out of memory", path);
    else if (unpacked != size)
        status = shoal_report(world, SHOAL_ERROR_BAD_SAVE,
                              "cannot load %s: it is damaged, and does not unpack", path);
    else
        status = shoal_world_import_at(world, image, size, path);
    give_block(allocator, image, size, 1);
    return status;
}

shoal_status shoal_world_load(shoal_world *world, const char *path) {
    if (!world || !path)
        return shoal_report(world, SHOAL_ERROR_ARGUMENT, "loading needs a path");
    shoal_allocator allocator = shoal_world_allocator(world);
    byte_vector file = {0};
    const char *why;
    uint64_t most = SHOAL_MAX_SAVE_BYTES < SIZE_MAX / 2 ? SHOAL_MAX_SAVE_BYTES : SIZE_MAX / 2;
    shoal_status status = read_whole_file(allocator, path, (size_t)most, &file, &why);
    status = status ? shoal_report(world, status, "cannot load %s: %s", path, why)
                    : unpack_save(world, path, &file);
    vector_free(allocator, file);
    return status;
}

bool shoal_is_save_file(const char *path) {
    struct stat status;
    char start[sizeof save_magic] = {0};
    FILE *file = path && stat(path, &status) == 0 && (status.st_mode & S_IFMT) == S_IFREG
                     ? fopen(path, "rb")
                     : NULL;
    size_t length = file ? fread(start, 1, sizeof start, file) : 0;
    if (file)
        fclose(file);
    return length && memcmp(start, save_magic, length) == 0;
}
