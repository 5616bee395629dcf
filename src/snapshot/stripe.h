/* The hash's inner loop: 16 bytes of each row go into that row's pair of sums. Each half, under a
 * key, gives the product of its own two halves to one sum, and itself to the other, so no single
 * change can cancel. It is one multiplication on SSE2 or NEON; the plain loop gives the same bits.
 */
#ifndef SH_STRIPE_H
#define SH_STRIPE_H

#include "base/util.h"

typedef struct sh_stripe {
    uint64_t half[2];
} sh_stripe;

/* Which bits of a stripe count, and what makes them differ from any other stripe's. */
typedef struct sh_stripe_rule {
    sh_stripe mask, key;
} sh_stripe_rule;

#if defined(__SSE2__) && !defined(SH_PLAIN_LANES)

#include <emmintrin.h>

static inline void sh_absorb_stripes(sh_stripe *sums, const sh_stripe_rule *rule, const char *bytes,
                                     size_t stride, size_t count) {
    __m128i mask = _mm_loadu_si128((const void *)&rule->mask),
            key = _mm_loadu_si128((const void *)&rule->key);
    for (size_t i = 0; i < count; i++) {
        __m128i words = _mm_and_si128(_mm_loadu_si128((const void *)(bytes + i * stride)), mask);
        __m128i keyed = _mm_xor_si128(words, key);
        __m128i terms = _mm_add_epi64(_mm_mul_epu32(keyed, _mm_srli_epi64(keyed, 32)),
                                      _mm_shuffle_epi32(words, _MM_SHUFFLE(1, 0, 3, 2)));
        _mm_storeu_si128((void *)&sums[i],
                         _mm_add_epi64(_mm_loadu_si128((const void *)&sums[i]), terms));
    }
}

#elif defined(__ARM_NEON) && !defined(SH_PLAIN_LANES)

#include <arm_neon.h>

static inline void sh_absorb_stripes(sh_stripe *sums, const sh_stripe_rule *rule, const char *bytes,
                                     size_t stride, size_t count) {
    uint64x2_t mask = vld1q_u64(rule->mask.half), key = vld1q_u64(rule->key.half);
    for (size_t i = 0; i < count; i++) {
        uint64x2_t words =
            vandq_u64(vreinterpretq_u64_u8(vld1q_u8((const uint8_t *)bytes + i * stride)), mask);
        uint64x2_t keyed = veorq_u64(words, key);
        uint64x2_t total = vaddq_u64(vld1q_u64(sums[i].half), vextq_u64(words, words, 1));
        vst1q_u64(sums[i].half, vmlal_u32(total, vmovn_u64(keyed), vshrn_n_u64(keyed, 32)));
    }
}

#else

static inline void sh_absorb_stripes(sh_stripe *sums, const sh_stripe_rule *rule, const char *bytes,
                                     size_t stride, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t half = 0; half < 2; half++) {
            uint64_t word = sh_load64(bytes + i * stride + 8 * half) & rule->mask.half[half];
            uint64_t keyed = word ^ rule->key.half[half];
            sums[i].half[half] += (keyed & UINT32_MAX) * (keyed >> 32);
            sums[i].half[1 - half] += word;
        }
}

#endif

#endif
