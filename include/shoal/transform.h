/** @file
 * Translation, rotation and scale, and the matrices that follow from them and from the hierarchy.
 * Link `shoal::transform`.
 *
 * An entity needs ::shoal_local_to_world, and any of the other three. A root with none of them
 * keeps the matrix that it has, so you may give it one. A pass overwrites every other matrix.
 *
 * A parent without a matrix counts as the origin. A disabled entity's matrix is not updated, unless
 * a descendant that is not disabled depends on it.
 */
#ifndef SHOAL_TRANSFORM_H
#define SHOAL_TRANSFORM_H

#include "shoal/math.h"
#include "shoal/shoal.h"

/** The name of the pass that opens the Simulation group. */
#define SHOAL_TRANSFORMS "Transforms"
/** The name of the pass that opens the Presentation group. */
#define SHOAL_PRESENTATION_TRANSFORMS "PresentationTransforms"

/** Where an entity is, relative to its parent. */
typedef struct shoal_translation {
    shoal_vec3 value; /**< Default: the origin. */
} shoal_translation;
/** Declares ::shoal_translation. */
SHOAL_COMPONENT(shoal_translation, SHOAL_F32(value));

/** How an entity is turned, relative to its parent. */
typedef struct shoal_rotation {
    shoal_quat value; /**< Default: no rotation. */
} shoal_rotation;
/** Declares ::shoal_rotation. */
SHOAL_COMPONENT(shoal_rotation, SHOAL_F32(value), SHOAL_DEFAULT(0, 0, 0, 1));

/** How an entity is stretched, before it is turned. */
typedef struct shoal_scale {
    shoal_vec3 value; /**< Default: one. */
} shoal_scale;
/** Declares ::shoal_scale. */
SHOAL_COMPONENT(shoal_scale, SHOAL_F32(value), SHOAL_DEFAULT(1, 1, 1));

/** The matrix from an entity's own space to the world's. */
typedef struct shoal_local_to_world {
    float value[16]; /**< Column-major, as cglm and glTF have it. The position is 12 to 14. */
} shoal_local_to_world;
/** Declares ::shoal_local_to_world. */
SHOAL_COMPONENT(shoal_local_to_world, SHOAL_F32(value),
                SHOAL_DEFAULT(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1));

SHOAL_BEGIN_C

/** Adds the systems ::SHOAL_TRANSFORMS and ::SHOAL_PRESENTATION_TRANSFORMS, unless they are there.
 * It fails as shoal_system_add_at() does, and may then have added only the first. Main thread, not
 * while iterating. */
SHOAL_API shoal_status shoal_add_transforms(shoal_world *world);

/** Schedules the jobs that bring matrices up to date. Use it as the `update` of one more pass: with
 * `changes_with` set to ::SHOAL_TRANSFORMS, that redoes only what no other pass has. Outside a
 * system, with a null `system`, it redoes everything. Failures are reported to the world. Main
 * thread, not while iterating. */
SHOAL_API void shoal_update_transforms(shoal_world *world, shoal_system *system);

/** Takes a point from an entity's own space to the world's. A null matrix leaves the point as it
 * is. Any thread. */
SHOAL_API shoal_vec3 shoal_transform_point(const shoal_local_to_world *matrix, shoal_vec3 point);

/** Splits a column-major matrix into translation, rotation and scale. Returns false if it has shear
 * or perspective, which they leave out, or if a pointer is null. Any thread. */
SHOAL_API bool shoal_decompose(const float matrix[16], shoal_vec3 *translation,
                               shoal_quat *rotation, shoal_vec3 *scale);

SHOAL_END_C

#endif
