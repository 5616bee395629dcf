#include "shoal/save.h"

#include "save/atomic_file.h"
#include "support/file.h"
#include "support/packed_image.h"

#include <xxhash.h>

enum { SAVE_VERSION = 2 };

/* Like PNG's signature, this shows at once if a transfer has changed line ends or the top bit. */
static const char save_magic[8] = {'\x89', 'S', 'H', 'O', 'A', 'L', '\r', '\n'};

typedef struct save_header {
    char magic[8];
    uint64_t checksum; /* It covers every byte that follows it. */
    uint32_t version, flags;
    uint64_t image_bytes, packed_bytes;
} save_header;

static uint64_t checksum_of(const char *file, size_t size) {
    return XXH64(file + offsetof(save_header, version), size - offsetof(save_header, version), 0);
}

/* Whether a file that starts with these bytes is a save whose writing never finished. */
static bool is_unfinished_save(const void *start, size_t length, uint64_t size) {
    save_header header;
    if (length < sizeof header)
        return false;
    memcpy(&header, start, sizeof header);
    return memcmp(header.magic, save_magic, sizeof save_magic) == 0 &&
           header.packed_bytes > size - sizeof header;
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
        error = sh_replace_file(path, file, sizeof header + packed, is_unfinished_save);
    }
    give_block(allocator, file, room, 1);
    return error
               ? shoal_report(world, error == ENOMEM ? SHOAL_ERROR_OUT_OF_MEMORY : SHOAL_ERROR_FILE,
                              "cannot save %s: %s; what was there is untouched", path,
                              error == EINVAL ? "it is not a regular file" : strerror(error))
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
    return header->image_bytes > SHOAL_MAX_SAVE_BYTES ||
                   !could_unpack_to(header->packed_bytes, header->image_bytes)
               ? "it claims more than a save can hold"
               : NULL;
}

static shoal_status unpack_save(shoal_world *world, const char *path, const byte_vector *file) {
    save_header header;
    const char *fault = header_fault(file, &header);
    if (fault)
        return refuse_file(world, path, SHOAL_ERROR_BAD_SAVE, fault);
    return import_packed_image(world, path, file->items + sizeof header,
                               (size_t)header.packed_bytes, (size_t)header.image_bytes);
}

shoal_status shoal_world_load(shoal_world *world, const char *path) {
    if (!world || !path)
        return shoal_report(world, SHOAL_ERROR_ARGUMENT, "loading needs a path");
    /* A file of another kind may be of any size, so it is not read whole. */
    char start[sizeof save_magic] = {0};
    size_t length = read_start(path, start, sizeof start);
    if (memcmp(start, save_magic, length) != 0)
        return refuse_file(world, path, SHOAL_ERROR_BAD_SAVE, "it is not a save file");
    shoal_allocator allocator = shoal_world_allocator(world);
    byte_vector file = {0};
    const char *why;
    uint64_t most = SHOAL_MAX_SAVE_BYTES < SIZE_MAX / 2 ? SHOAL_MAX_SAVE_BYTES : SIZE_MAX / 2;
    shoal_status status = read_whole_file(allocator, path, (size_t)most, &file, &why);
    status = status ? refuse_file(world, path, status, why) : unpack_save(world, path, &file);
    vector_free(allocator, file);
    return status;
}

bool shoal_is_save_file(const char *path) {
    char start[sizeof save_magic] = {0};
    size_t length = read_start(path, start, sizeof start);
    return length && memcmp(start, save_magic, length) == 0;
}
