/* Plays random operations, right and wrong, on a world and on the model. */
#ifndef TEST_DRIVER_H
#define TEST_DRIVER_H

#include "shoal/world.h"

/* Choices come from the bytes while there are any, or with null bytes, from the seed. */
typedef struct dice {
    const uint8_t *bytes;
    size_t left;
    uint64_t seed;
} dice;

typedef struct outcome {
    const char *fault; /* Null if the two agreed throughout. */
    int round;
    uint64_t hash; /* Of the world, and of its order of rows, after every round. */
    shoal_world_stats stats;
} outcome;

/* `crowd` is the most entities that one operation spawns or touches. */
outcome drive(shoal_world_desc desc, dice source, int rounds, uint32_t crowd);

#endif
