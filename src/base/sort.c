#include "base/sort.h"

enum { RADIX_BITS = 11 };

uint64_t *sh_sort_by_upper_half(uint64_t *keys, uint64_t *spare, size_t count) {
    uint64_t differing = 0;
    if (count < 64) {
        for (size_t i = 1, at; i < count; i++) {
            uint64_t key = keys[i];
            for (at = i; at > 0 && keys[at - 1] >> 32 > key >> 32; at--)
                keys[at] = keys[at - 1];
            keys[at] = key;
        }
        return keys;
    }
    for (size_t i = 0; i < count; i++)
        differing |= keys[i] ^ keys[0];
    for (uint32_t shift = 32; shift < 64 && differing >> shift; shift += RADIX_BITS) {
        uint32_t starts[1 << RADIX_BITS] = {0}, total = 0;
        for (size_t i = 0; i < count; i++)
            starts[keys[i] >> shift & (SH_LENGTH(starts) - 1)]++;
        for (size_t digit = 0; digit < SH_LENGTH(starts); digit++) {
            total += starts[digit];
            starts[digit] = total - starts[digit];
        }
        for (size_t i = 0; i < count; i++)
            spare[starts[keys[i] >> shift & (SH_LENGTH(starts) - 1)]++] = keys[i];
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}
