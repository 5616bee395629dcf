/* `iterate-rare`: reads the position and the sparse extra of the one entity in a thousand that has
 * both. One pass is too short to time, so a round makes many. */
#ifndef BENCH_RARE_H
#define BENCH_RARE_H

#include "../bench.h"

enum { RARE_PASSES = 50 };

/* The entities that have the extra are the first so many of `shuffled`, and get it in that order.
 */
static inline uint32_t rare_count(const setting *s) {
    return (s->entities + 999) / 1000;
}

static inline Extra extra_for(uint32_t number) {
    Extra extra = {1, 2, (float)(number % 7)};
    return extra;
}

static inline void read_rare(tally *total, const Position *position, const Extra *extra) {
    total->entities++;
    total->x += position->x * extra->z + extra->x;
}

#ifdef __cplusplus
extern "C" {
#endif

extern const library rare_shoal, rare_flecs, rare_entt;

#ifdef __cplusplus
}
#endif

#endif
