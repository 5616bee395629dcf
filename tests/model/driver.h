/* Plays random operations, right and wrong, on a world and on the model. */
#ifndef TEST_DRIVER_H
#define TEST_DRIVER_H

#include "model/basics.h"
#include "shoal/world.h"

/* Digests of what the model leaves to the library, and which no schedule may change. */
typedef struct trace {
    uint64_t hashes, rows, placeholders, images, changes;
} trace;

typedef struct outcome {
    const char *fault; /* Null if the two agreed throughout. */
    int round;
    trace trace;
    uint64_t full_frames; /* Those that refused a spawn for the limit on entities. */
    uint64_t namesakes;   /* Local parts' entities that a restore replaced under the same handle. */
    uint64_t locals_kept; /* Local parts that outlasted a restore. */
    shoal_world_stats stats;
} outcome;

/* `crowd` is the most entities that one operation spawns or names. */
outcome drive(shoal_world_desc desc, dice source, int rounds, uint32_t crowd);

#endif
