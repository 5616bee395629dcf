/* Reading and writing values through their descriptions. Shoal runs on little-endian machines. */
#include "store/type.h"

#include <float.h>

static bool holds_number(const shoal_field *field, const void *value, size_t element) {
    return field && value && element < field->count && sh_family_of(field->kind) == SH_NUMBER;
}

double shoal_field_number(const shoal_field *field, const void *value, size_t element) {
    if (!holds_number(field, value, element))
        return 0;
    union {
        uint64_t bits;
        float single;
        double twice;
    } read = {0};
    memcpy(&read, (const char *)value + field->offset + element * field->element_size,
           field->element_size);
    if (field->kind == SHOAL_FIELD_F32)
        return (double)read.single;
    if (field->kind == SHOAL_FIELD_F64)
        return read.twice;
    if (!sh_field_traits_of(field->kind).is_signed)
        return (double)read.bits;
    uint64_t sign = (uint64_t)1 << (8 * field->element_size - 1);
    return (double)(int64_t)((read.bits ^ sign) - sign);
}

bool shoal_field_set_number(const shoal_field *field, void *value, size_t element, double number) {
    if (!holds_number(field, value, element))
        return false;
    union {
        uint64_t bits;
        float single;
        double twice;
    } written = {0};
    double half_range = (double)((uint64_t)1 << (8 * field->element_size - 1));
    if (field->kind == SHOAL_FIELD_F64) {
        written.twice = number;
    } else if (field->kind == SHOAL_FIELD_F32) {
        double size = number < 0 ? -number : number;
        if (size > (double)FLT_MAX && size <= DBL_MAX)
            return false;
        written.single = (float)number;
    } else if (sh_field_traits_of(field->kind).is_signed) {
        if (!(number >= -half_range && number < half_range) || (double)(int64_t)number != number)
            return false;
        written.bits = (uint64_t)(int64_t)number;
    } else {
        double end = field->kind == SHOAL_FIELD_BOOL ? 2 : 2 * half_range;
        if (!(number >= 0 && number < end) || (double)(uint64_t)number != number)
            return false;
        written.bits = (uint64_t)number;
    }
    memcpy((char *)value + field->offset + element * field->element_size, &written,
           field->element_size);
    return true;
}

void sh_canonical_copy(const sh_type *type, void *to, const void *from, size_t count) {
    if (to != from && count && type->size)
        memcpy(to, from, count * type->size);
    if (type->dense)
        return;
    for (unsigned char *value = to; count--; value += type->size) {
        for (uint32_t i = 0; i < type->size; i++)
            value[i] &= type->mask[i];
        for (uint32_t i = 0; i < type->info.field_count; i++) {
            const shoal_field *field = type->info.fields[i];
            if (field->kind != SHOAL_FIELD_TEXT)
                continue;
            unsigned char *text = value + field->offset, *end = memchr(text, 0, field->count);
            if (end)
                memset(end, 0, field->count - (size_t)(end - text));
        }
    }
}

bool sh_values_equal(const sh_type *type, const void *a, const void *b) {
    if (type->dense)
        return memcmp(a, b, type->size) == 0;
    for (uint32_t i = 0; i < type->info.field_count; i++) {
        const shoal_field *field = type->info.fields[i];
        const char *left = (const char *)a + field->offset;
        const char *right = (const char *)b + field->offset;
        if (field->kind == SHOAL_FIELD_TEXT
                ? strncmp(left, right, field->count) != 0
                : memcmp(left, right, (size_t)field->count * field->element_size) != 0)
            return false;
    }
    return true;
}

uint64_t sh_hash_value(uint64_t hash, const sh_type *type, const void *value) {
    if (type->dense)
        return sh_hash_bytes(hash, value, type->size);
    for (uint32_t i = 0; i < type->info.field_count; i++) {
        const shoal_field *field = type->info.fields[i];
        const char *start = (const char *)value + field->offset;
        size_t size = (size_t)field->count * field->element_size;
        const char *end = field->kind == SHOAL_FIELD_TEXT ? memchr(start, 0, size) : NULL;
        hash = sh_hash_bytes(hash, start, end ? (size_t)(end - start) : size);
    }
    return hash;
}
