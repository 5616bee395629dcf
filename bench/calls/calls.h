/* One call at a time, from the main thread, on entities of two components of 8 bytes. The time is
 * for each entity, so that of `remove-add` is for both calls. */
#ifndef BENCH_CALLS_H
#define BENCH_CALLS_H

#include "../prefab.h"

typedef struct Place {
    float x, y;
} Place;
typedef struct Speed {
    float x, y;
} Speed;

/* Whether a round makes its own entities, and so starts with none. */
static inline bool creates(workload kind) {
    return kind == CREATE || kind == CREATE_WITH || kind == INSTANTIATE_ONE;
}

static inline Place place_for(uint32_t number) {
    Place place = {(float)(number % 1024), 1};
    return place;
}

/* Entities start with the speed of version 0, and a round writes the version after its number. */
static inline Speed speed_for(uint32_t version) {
    Speed speed = {(float)version, 2};
    return speed;
}

static inline void tally_mover(tally *total, const Place *place, const Speed *speed) {
    total->entities++;
    total->x += place->x;
    total->lives += (uint64_t)speed->x;
}

#ifdef __cplusplus
extern "C" {
#endif

/* Tallies what `get-many` copied, in its order, and wipes it for the next round. */
tally tally_copies(Place *copies, uint32_t count);

extern const library calls_shoal, calls_flecs, calls_entt;

#ifdef __cplusplus
}
#endif

#endif
