/* From translation, rotation and scale to a matrix. */
#ifndef SH_COMPOSE_H
#define SH_COMPOSE_H

#include "shoal/transform.h"
#include "transform/lanes.h"

/* Rotation and scale as a 3 by 3 matrix, held by its diagonals. */
typedef struct sh_basis {
    sh_lanes main;  /* The elements 00, 11 and 22, by column and then row. */
    sh_lanes below; /* The elements 01, 12 and 20. */
    sh_lanes above; /* The elements 10, 21 and 02. */
} sh_basis;

static inline sh_basis sh_basis_of(const shoal_quat *rotation, shoal_vec3 scale) {
    sh_lanes q = sh_lanes_load(rotation), twice = sh_lanes_add(q, q);
    sh_lanes squares = sh_lanes_multiply(q, twice);
    sh_lanes pairs = sh_lanes_multiply(q, sh_lanes_yzx(twice));
    sh_lanes turns = sh_lanes_multiply(sh_lanes_all(rotation->w), sh_lanes_zxy(twice));
    sh_lanes others = sh_lanes_add(sh_lanes_yzx(squares), sh_lanes_zxy(squares));
    sh_lanes s = sh_lanes_of(scale.x, scale.y, scale.z, scale.z);
    return (sh_basis){sh_lanes_multiply(sh_lanes_subtract(sh_lanes_all(1), others), s),
                      sh_lanes_multiply(sh_lanes_add(pairs, turns), s),
                      sh_lanes_multiply(sh_lanes_subtract(pairs, turns), sh_lanes_yzx(s))};
}

static inline void sh_place_at_origin(float *world, sh_basis b, shoal_vec3 t) {
    sh_lanes_store(world, sh_lanes_of(b.main.lane[0], b.below.lane[0], b.above.lane[2], 0));
    sh_lanes_store(world + 4, sh_lanes_of(b.above.lane[0], b.main.lane[1], b.below.lane[1], 0));
    sh_lanes_store(world + 8, sh_lanes_of(b.below.lane[2], b.above.lane[1], b.main.lane[2], 0));
    sh_lanes_store(world + 12, sh_lanes_of(t.x, t.y, t.z, 1));
}

static inline sh_lanes sh_along_axes(const sh_lanes axes[3], float x, float y, float z) {
    return sh_lanes_add(sh_lanes_add(sh_lanes_multiply(axes[0], sh_lanes_all(x)),
                                     sh_lanes_multiply(axes[1], sh_lanes_all(y))),
                        sh_lanes_multiply(axes[2], sh_lanes_all(z)));
}

static inline void sh_place_under(float *world, const float *parent, sh_basis b, shoal_vec3 t) {
    sh_lanes axes[3] = {sh_lanes_load(parent), sh_lanes_load(parent + 4),
                        sh_lanes_load(parent + 8)};
    sh_lanes origin = sh_lanes_load(parent + 12);
    sh_lanes_store(world, sh_along_axes(axes, b.main.lane[0], b.below.lane[0], b.above.lane[2]));
    sh_lanes_store(world + 4,
                   sh_along_axes(axes, b.above.lane[0], b.main.lane[1], b.below.lane[1]));
    sh_lanes_store(world + 8,
                   sh_along_axes(axes, b.below.lane[2], b.above.lane[1], b.main.lane[2]));
    sh_lanes_store(world + 12, sh_lanes_add(sh_along_axes(axes, t.x, t.y, t.z), origin));
}

#endif
