/* The stock behaviours, which any scene can give its objects. */
#ifndef SCENES_STOCK_H
#define SCENES_STOCK_H

#include "shoal/transform.h"

/* Instantiates a grid of its prefab on a field of noise, and then destroys itself. */
typedef struct Spawner {
    shoal_entity prefab;
    int32_t count_x, count_y;
} Spawner;
SHOAL_COMPONENT(Spawner, SHOAL_PREFAB(prefab), SHOAL_I32(count_x), SHOAL_DEFAULT(1),
                SHOAL_I32(count_y), SHOAL_DEFAULT(1));

/* Spins about +Y. */
typedef struct RotationSpeed {
    float radians_per_second;
} RotationSpeed;
SHOAL_COMPONENT(RotationSpeed, SHOAL_F32(radians_per_second), SHOAL_DEFAULT(1));

/* Counts down, and destroys its entity at zero. */
typedef struct Lifetime {
    float seconds;
} Lifetime;
SHOAL_COMPONENT(Lifetime, SHOAL_F32(seconds), SHOAL_DEFAULT(1));

/* Adds their systems and the transforms, unless they are there. */
void add_stock_systems(shoal_world *world);

#endif
