/** @file
 * Translation, rotation and scale, and the matrices that follow from them and from the hierarchy.
 * Link `shoal::transform`.
 *
 * An entity needs ::shoal_local_to_world, and any of the other three. A root with none of them
 * keeps the matrix that it has, so you may give it one. A pass overwrites every other matrix.
 *
 * A parent without a matrix counts as the origin. A disabled entity's matrix rests, unless the
 * matrix of an enabled descendant follows from it.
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

/** How it is turned. */
typedef struct shoal_rotation {
    shoal_quat value; /**< Default: not at all. */
} shoal_rotation;
/** Declares ::shoal_rotation. */
SHOAL_COMPONENT(shoal_rotation, SHOAL_F32(value), SHOAL_DEFAULT(0, 0, 0, 1));

/** How it is stretched, before it is turned. */
typedef struct shoal_scale {
    shoal_vec3 value; /**< Default: one. */
} shoal_scale;
/** Declares ::shoal_scale. */
SHOAL_COMPONENT(shoal_scale, SHOAL_F32(value), SHOAL_DEFAULT(1, 1, 1));

/** From an entity's own space to the world's. */
typedef struct shoal_local_to_world {
    float value[16]; /**< Column-major, as cglm and glTF have it. The position is 12 to 14. */
} shoal_local_to_world;
/** Declares ::shoal_local_to_world. */
SHOAL_COMPONENT(shoal_local_to_world, SHOAL_F32(value),
                SHOAL_DEFAULT(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1));

SHOAL_BEGIN_C

/** Adds the two passes, unless they are there. */
SHOAL_API shoal_status shoal_add_transforms(shoal_world *world);

/** One more pass, as a system's `update`. With `changes_with` set to ::SHOAL_TRANSFORMS it redoes
 * only what no other pass has. Called outside a system, with a null one, it redoes everything. */
SHOAL_API void shoal_update_transforms(shoal_world *world, shoal_system *system);

/** A point of the entity's own space, in the world's. Any thread. */
SHOAL_API shoal_vec3 shoal_transform_point(const shoal_local_to_world *matrix, shoal_vec3 point);

/** Splits a column-major matrix into its three parts. False if it has shear or perspective, which
 * they leave out. Any thread. */
SHOAL_API bool shoal_decompose(const float matrix[16], shoal_vec3 *translation,
                               shoal_quat *rotation, shoal_vec3 *scale);

SHOAL_END_C

#endif
