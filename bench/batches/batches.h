/* `build`: commands create each entity and add its five values, with no prefab.
 * `edits`: commands remove the velocity of a random tenth, and add an extra and a shield.
 * `spawn-bulk`: one call makes all the clones of a prefab. */
#ifndef BENCH_BATCHES_H
#define BENCH_BATCHES_H

#include "../prefab.h"

typedef struct Shield {
    uint32_t strength;
} Shield;

static inline bool is_edited(uint32_t number, uint32_t round) {
    return scramble(number, round) < UINT32_MAX / 10;
}

/* Only the entities that have the extra and the shield, and lack a velocity, are tallied. */
static inline void tally_edited(tally *total, const Identity *identity, const Extra *extra,
                                const Shield *shield) {
    total->entities++;
    total->x += extra->z;
    total->lives += shield->strength;
    total->marks += identity->number;
}

#ifdef __cplusplus
extern "C" {
#endif

extern const library batches_shoal, batches_floor, batches_flecs, batches_entt;

#ifdef __cplusplus
}
#endif

#endif
