/* What the simulations share: vector arithmetic, and making things to look at. */
#ifndef SCENES_KIT_H
#define SCENES_KIT_H

#include "shoal/transform.h"
#include "shoal/visual.h"

#include <math.h>

static inline shoal_vec3 plus(shoal_vec3 a, shoal_vec3 b) {
    return (shoal_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline shoal_vec3 minus(shoal_vec3 a, shoal_vec3 b) {
    return (shoal_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline shoal_vec3 times(shoal_vec3 v, float factor) {
    return (shoal_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline float length_squared(shoal_vec3 v) {
    return v.x * v.x + v.y * v.y + v.z * v.z;
}

/* The vector at another length; zero stays zero. */
static inline shoal_vec3 at_length(shoal_vec3 v, float length) {
    float square = length_squared(v);
    return times(v, square > 1e-12F ? length / sqrtf(square) : 0);
}

/* The numbers are drawn one statement at a time: C does not order those in an initialiser. */
static inline shoal_vec3 random_within(shoal_batch *batch, shoal_vec3 half) {
    shoal_vec3 v;
    v.x = shoal_random_between(batch, -half.x, half.x);
    v.y = shoal_random_between(batch, -half.y, half.y);
    v.z = shoal_random_between(batch, -half.z, half.z);
    return v;
}

static inline shoal_entity make_shape(shoal_world *world, shoal_shape shape, shoal_vec3 place,
                                      shoal_vec3 size) {
    shoal_entity entity = shoal_create(world);
    shoal_add_value(world, entity, shoal_shape, shape);
    shoal_add_value(world, entity, shoal_translation, {place});
    shoal_add_value(world, entity, shoal_scale, {size});
    shoal_add(world, entity, shoal_rotation);
    shoal_add(world, entity, shoal_local_to_world);
    return entity;
}

static inline void make_camera(shoal_world *world, shoal_vec3 place, float yaw, float pitch) {
    shoal_entity camera = shoal_create(world);
    shoal_add(world, camera, shoal_camera);
    shoal_add(world, camera, shoal_local_to_world);
    shoal_add_value(world, camera, shoal_translation, {place});
    shoal_add_value(world, camera, shoal_rotation,
                    {shoal_quat_multiply(shoal_quat_about((shoal_vec3){0, 1, 0}, yaw),
                                         shoal_quat_about((shoal_vec3){1, 0, 0}, pitch))});
}

#endif
