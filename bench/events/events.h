/* `events`: a pass over all the entities emits an event for each tenth, and two readers sum a field
 * each. The time is for each event. */
#ifndef BENCH_EVENTS_H
#define BENCH_EVENTS_H

#include "../bench.h"

typedef struct Hit {
    uint32_t victim, amount;
} Hit;

static inline bool is_hit(uint32_t number, uint32_t round) {
    return (number + round) % 10 == 0;
}

static inline Hit hit_for(uint32_t number, uint32_t round) {
    Hit hit = {number, number % 7 + round};
    return hit;
}

static inline void read_victim(tally *total, const Hit *hit) {
    total->entities++;
    total->marks += hit->victim;
}

static inline void read_amount(tally *total, const Hit *hit) {
    total->lives += hit->amount;
}

#ifdef __cplusplus
extern "C" {
#endif

extern const library events_shoal, events_flecs, events_entt;

#ifdef __cplusplus
}
#endif

#endif
