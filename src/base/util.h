/* Small things that every layer uses. */
#ifndef SH_UTIL_H
#define SH_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__)
#define SH_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define SH_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define SH_NOINLINE __attribute__((noinline))
#define SH_COLD __attribute__((noinline, cold))
/* Without the empty statement, gcc drops the calls to a function that only prefetches. */
#define SH_PREFETCH(address)         \
    do {                             \
        __builtin_prefetch(address); \
        __asm__ volatile("");        \
    } while (0)
#else
#define SH_LIKELY(condition) (condition)
#define SH_UNLIKELY(condition) (condition)
#define SH_NOINLINE
#define SH_COLD
#define SH_PREFETCH(address) ((void)(address))
#endif

#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define SH_ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define SH_ALWAYS_INLINE inline
#endif

#define SH_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SH_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SH_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the caller with the status of a step that failed. */
#define SH_TRY(step)                          \
    do {                                      \
        shoal_status status_ = (step);        \
        if (SH_UNLIKELY(status_ != SHOAL_OK)) \
            return status_;                   \
    } while (0)

enum { SH_CACHE_LINE = 64, SH_LOOK_AHEAD = 24 /* Loops prefetch this many steps ahead. */ };

static inline size_t sh_align_up(size_t size, size_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

static inline size_t sh_divide_up(size_t count, size_t step) {
    return count / step + (count % step != 0);
}

/* `bits` must not be zero. */
static inline uint32_t sh_lowest_bit(uint64_t bits) {
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t index = 0;
    for (; !(bits & 1); bits >>= 1)
        index++;
    return index;
#endif
}

static inline uint32_t sh_count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

static inline bool sh_bit(const uint64_t *bits, uint32_t index) {
    return bits[index / 64] >> index % 64 & 1;
}

static inline void sh_set_bit(uint64_t *bits, uint32_t index) {
    bits[index / 64] |= (uint64_t)1 << index % 64;
}

static inline uint64_t sh_load64(const void *from) {
    uint64_t bits;
    memcpy(&bits, from, sizeof bits);
    return bits;
}

static inline void sh_store64(void *to, uint64_t bits) {
    memcpy(to, &bits, sizeof bits);
}

/* memcpy for one component: the usual sizes take two overlapping moves and no call. */
static SH_ALWAYS_INLINE void sh_copy(void *restrict to, const void *restrict from, size_t size) {
    char *target = to;
    const char *source = from;
    if (size - 8 <= 8) {
        memcpy(target, source, 8);
        memcpy(target + size - 8, source + size - 8, 8);
    } else if (size - 4 <= 4) {
        memcpy(target, source, 4);
        memcpy(target + size - 4, source + size - 4, 4);
    } else if (size - 16 <= 16) {
        memcpy(target, source, 16);
        memcpy(target + size - 16, source + size - 16, 16);
    } else if (size - 32 <= 32) {
        memcpy(target, source, 32);
        memcpy(target + size - 32, source + size - 32, 32);
    } else if (size) {
        memcpy(target, source, size);
    }
}

/* The finaliser of SplitMix64: a bijection in which every bit affects every other. */
static inline uint64_t sh_mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

#define SH_GOLDEN 0x9E3779B97F4A7C15U

static inline uint64_t sh_hash_word(uint64_t hash, uint64_t word) {
    return sh_mix((hash + SH_GOLDEN) ^ word);
}

static inline uint64_t sh_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const char *at = bytes;
    for (; size >= 8; size -= 8, at += 8)
        hash = sh_hash_word(hash, sh_load64(at));
    uint64_t last = (uint64_t)size << 56;
    if (size)
        memcpy(&last, at, size);
    return sh_hash_word(hash, last);
}

static inline uint64_t sh_hash_text(const char *text) {
    return sh_hash_bytes(0, text, strlen(text));
}

#endif
