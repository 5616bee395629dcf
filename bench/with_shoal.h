#ifndef BENCH_WITH_SHOAL_H
#define BENCH_WITH_SHOAL_H

#include "prefab.h"
#include "shoal/shoal.h"

SHOAL_COMPONENT(Position, SHOAL_F32(x), SHOAL_F32(y), SHOAL_F32(z));
SHOAL_COMPONENT(Velocity, SHOAL_F32(x), SHOAL_DEFAULT(1), SHOAL_F32(y), SHOAL_F32(z));
SHOAL_COMPONENT(Extra, SHOAL_F32(x), SHOAL_F32(y), SHOAL_F32(z));
typedef Extra SparseExtra;
SHOAL_COMPONENT(SparseExtra, SHOAL_SPARSE, SHOAL_F32(x), SHOAL_F32(y), SHOAL_F32(z));
SHOAL_COMPONENT(Identity, SHOAL_U32(number), SHOAL_U32(lives));
SHOAL_COMPONENT(Rotation);
SHOAL_COMPONENT(Scale);
SHOAL_COMPONENT(Matrix);
SHOAL_COMPONENT(Cargo);

enum { SPAWN_BATCH = 4096 };

#define QUERY(...) (&(shoal_query)SHOAL_QUERY(__VA_ARGS__))

/* A tag that is declared at run time. */
typedef struct numbered_tag {
    shoal_type type;
    char name[16];
} numbered_tag;

const shoal_type *declare_tag(numbered_tag *tag, uint32_t number);

/* The adapter's state, in a world of the caller's choosing. */
void *open_shoal_with(const setting *s, shoal_world_desc desc);
shoal_world *world_of(void *context);

/* Makes the prefab whose clones have the values of `CLONED`. */
shoal_entity make_prefab(shoal_world *world);
tally tally_prefabs(shoal_world *world);

/* Position += velocity, over a batch. */
void move_batch(shoal_batch *batch);

#endif
