/* Dice, digests and memory, for every file of the model. */
#ifndef TEST_BASICS_H
#define TEST_BASICS_H

#include <stdint.h>
#include <stdlib.h>

/* Choices come from the bytes while there are any, or with null bytes, from the seed. */
typedef struct dice {
    const uint8_t *bytes;
    size_t left;
    uint64_t seed;
} dice;

static inline uint32_t roll(dice *source, uint32_t sides) {
    uint64_t bits = 0;
    if (!source->bytes) {
        bits = source->seed += 0x9E3779B97F4A7C15U;
        bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9U >> 20;
    }
    for (uint32_t range = sides; source->left && range > 1; range >>= 8) {
        bits = bits << 8 | *source->bytes++;
        source->left--;
    }
    return sides ? (uint32_t)(bits % sides) : 0;
}

/* An index into the weights, of which one at least is not zero. */
static inline uint32_t roll_weighted(dice *source, const uint32_t *weights, uint32_t count) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += weights[i];
    uint32_t left = roll(source, total), index = 0;
    while (index + 1 < count && left >= weights[index])
        left -= weights[index++];
    return index;
}

static inline void absorb(uint64_t *digest, uint64_t word) {
    *digest = (*digest ^ word) * 0x9E3779B97F4A7C15U;
    *digest ^= *digest >> 29;
}

/* A test that runs out of memory for its own records has nothing to say. */
static inline void *zeroed(size_t count, size_t size) {
    void *block = calloc(count + 1, size);
    if (!block)
        abort();
    return block;
}

/* Returns the array, with room for more than `count` items. */
static inline void *with_room(void *items, size_t *capacity, size_t count, size_t size) {
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 16;
    void *grown = realloc(items, *capacity * size);
    if (!grown)
        abort();
    return grown;
}

#endif
