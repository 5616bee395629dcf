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
    float x; /**< The axis's x, times the sine of half the angle. */
    float y; /**< The axis's y, times that sine. */
    float z; /**< The axis's z, times that sine. */
    float w; /**< The cosine of half the angle. */
} shoal_quat;

SHOAL_BEGIN_C

/** Returns the sine of an angle in radians. Returns 0 for NaN and from 2^31 either way, where
 * floats lie too far apart to name an angle. Any thread. */
SHOAL_API float shoal_sin(float radians);
/** Returns the cosine of an angle in radians. Returns 1 for NaN and from 2^31 either way, where
 * floats lie too far apart to name an angle. Any thread. */
SHOAL_API float shoal_cos(float radians);

/** Returns the rotation by `radians` about `axis`, which must have length one. Any thread. */
SHOAL_API shoal_quat shoal_quat_about(shoal_vec3 axis, float radians);
/** Returns the rotation that does `first` and then `second`, scaled to length one. Any thread. */
SHOAL_API shoal_quat shoal_quat_multiply(shoal_quat second, shoal_quat first);
/** Returns the shortest rotation that turns +Y along `direction`, which may have any length. A zero
 * direction gives no rotation. Any thread. */
SHOAL_API shoal_quat shoal_quat_pointing(shoal_vec3 direction);

/** Returns classic Perlin noise, from about -1 to 1, like Unity's `noise.cnoise`. Any thread. */
SHOAL_API float shoal_cnoise(float x, float y);

SHOAL_END_C

#endif
