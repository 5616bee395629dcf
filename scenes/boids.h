/* Boids: schools of fish that keep apart, swim alike and chase moving targets. */
#ifndef SCENES_BOIDS_H
#define SCENES_BOIDS_H

#include "shoal/transform.h"

/* How a school swims. Fish heed only those with the same `number`. */
typedef struct School {
    uint32_t number;
    float cell_size, speed;
    float separation, alignment, attraction;
} School;
SHOAL_COMPONENT(School, SHOAL_SHARED, SHOAL_U32(number), SHOAL_F32(cell_size), SHOAL_DEFAULT(4),
                SHOAL_F32(speed), SHOAL_DEFAULT(16), SHOAL_F32(separation), SHOAL_DEFAULT(1.3),
                SHOAL_F32(alignment), SHOAL_DEFAULT(1), SHOAL_F32(attraction), SHOAL_DEFAULT(1));

typedef struct Heading {
    shoal_vec3 direction;
} Heading;
SHOAL_COMPONENT(Heading, SHOAL_F32(direction), SHOAL_DEFAULT(1, 0, 0));

/* What a school chases. It swings about the origin. */
typedef struct Lure {
    uint32_t school;
    shoal_vec3 reach, rate;
    float phase;
} Lure;
SHOAL_COMPONENT(Lure, SHOAL_U32(school), SHOAL_F32(reach), SHOAL_F32(rate), SHOAL_F32(phase));

/* Scatters some copies of a fish, and then destroys itself. */
typedef struct Hatchery {
    shoal_entity prefab;
    uint32_t count;
    float radius;
} Hatchery;
SHOAL_COMPONENT(Hatchery, SHOAL_PREFAB(prefab), SHOAL_U32(count), SHOAL_F32(radius),
                SHOAL_DEFAULT(30));

enum { BOIDS_FISH = 50000 };

void add_boids_systems(shoal_world *world);
void populate_boids(shoal_world *world, uint32_t fish);

#endif
