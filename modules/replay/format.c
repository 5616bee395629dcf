#include "replay/format.h"

#include <string.h>
#include <xxhash.h>

uint64_t sh_replay_number(const char *bytes, size_t width) {
    uint64_t number = 0;
    for (size_t i = 0; i < width; i++)
        number |= (uint64_t)(uint8_t)bytes[i] << 8 * i;
    return number;
}

void sh_replay_put_number(char *bytes, size_t width, uint64_t number) {
    for (size_t i = 0; i < width; i++)
        bytes[i] = (char)(uint8_t)(number >> 8 * i);
}

void sh_record_seal(char *record, const char *kind, size_t size) {
    memcpy(record, kind, KIND_BYTES);
    sh_replay_put_number(record + KIND_BYTES, 4, size);
    size_t sealed = RECORD_HEAD_BYTES + size;
    sh_replay_put_number(record + sealed, SEAL_BYTES, XXH64(record, sealed, 0));
}

bool sh_record_is_whole(const char *file, size_t size, size_t at) {
    if (size - at < RECORD_FRAME_BYTES)
        return false;
    uint64_t payload = sh_replay_number(file + at + KIND_BYTES, 4);
    if (payload > size - at - RECORD_FRAME_BYTES)
        return false;
    size_t sealed = RECORD_HEAD_BYTES + (size_t)payload;
    return sh_replay_number(file + at + sealed, SEAL_BYTES) == XXH64(file + at, sealed, 0);
}

replay_record sh_record_at(const char *file, size_t at) {
    size_t size = (size_t)sh_replay_number(file + at + KIND_BYTES, 4);
    return (replay_record){file + at, file + at + RECORD_HEAD_BYTES, size,
                           at + RECORD_FRAME_BYTES + size};
}

bool sh_record_is(const replay_record *record, const char *kind) {
    return memcmp(record->kind, kind, KIND_BYTES) == 0;
}

uint64_t sh_input_shape(const shoal_type_info *input) {
    uint64_t shape = 0;
    for (uint32_t i = 0; i < input->field_count; i++) {
        char field[8];
        sh_replay_put_number(field, 4, (uint64_t)input->fields[i]->kind);
        sh_replay_put_number(field + 4, 4, input->fields[i]->count);
        shape = XXH64(field, sizeof field, shape);
    }
    return shape;
}
