/** @file
 * The little maths that transforms need, and noise. Link `shoal::transform`.
 *
 * Every function gives the same bits on every platform, and may be called from any thread.
 */
#ifndef SHOAL_MATH_H
#define SHOAL_MATH_H

#include "shoal/base.h"

/** A point or a direction. +Y is up, as in glTF. */
typedef struct shoal_vec3 {
    float x; /**< Right. */
    float y; /**< Up. */
    float z; /**< Towards the viewer. */
} shoal_vec3;

/** A rotation, as a quaternion of length one. */
typedef struct shoal_quat {
    float x; /**< The axis, scaled by the sine of half the angle. */
    float y; /**< Likewise. */
    float z; /**< Likewise. */
    float w; /**< The cosine of half the angle. */
} shoal_quat;

SHOAL_BEGIN_C

/** The sine of an angle in radians. Zero past 2^31, where a float holds no phase. */
SHOAL_API float shoal_sin(float radians);
/** The cosine. One past 2^31. */
SHOAL_API float shoal_cos(float radians);

/** A rotation about an axis of length one. */
SHOAL_API shoal_quat shoal_quat_about(shoal_vec3 axis, float radians);
/** The rotation `second` after `first`, brought back to length one. */
SHOAL_API shoal_quat shoal_quat_multiply(shoal_quat second, shoal_quat first);
/** The shortest rotation that turns +Y along `direction`, which may have any length. */
SHOAL_API shoal_quat shoal_quat_pointing(shoal_vec3 direction);

/** Classic Perlin noise, from about -1 to 1, as Unity's `noise.cnoise` has it. */
SHOAL_API float shoal_cnoise(float x, float y);

SHOAL_END_C

#endif
