/* Only the operations that IEEE 754 defines exactly are used here: + - * / and the square root. */
#include "shoal/transform.h"

#include <math.h>

/* The sine of `radians` plus some quarter turns, by Taylor's series within an eighth of a turn. */
static float sine_after(float radians, uint32_t quarters) {
    if (!(radians > -0x1p31F && radians < 0x1p31F))
        return (float)quarters;
    double turns = (double)radians * 0.63661977236758134;
    int32_t nearest = (int32_t)(turns + (turns < 0 ? -0.5 : 0.5));
    double x = (double)radians - nearest * 1.5707963267948966, square = x * x;
    quarters += (uint32_t)nearest;
    double value =
        quarters & 1
            ? 1 + square * (-1.0 / 2 +
                            square * (1.0 / 24 +
                                      square * (-1.0 / 720 +
                                                square * (1.0 / 40320 - square * (1.0 / 3628800)))))
            : x + x * square *
                      (-1.0 / 6 +
                       square * (1.0 / 120 + square * (-1.0 / 5040 + square * (1.0 / 362880))));
    return (float)(quarters & 2 ? -value : value);
}

float shoal_sin(float radians) {
    return sine_after(radians, 0);
}

float shoal_cos(float radians) {
    return sine_after(radians, 1);
}

static shoal_quat unit_quat(shoal_quat q) {
    float square = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    if (!(square > 0))
        return (shoal_quat){0, 0, 0, 1};
    float factor = 1 / sqrtf(square);
    return (shoal_quat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

shoal_quat shoal_quat_about(shoal_vec3 axis, float radians) {
    float sine = shoal_sin(radians / 2);
    return (shoal_quat){axis.x * sine, axis.y * sine, axis.z * sine, shoal_cos(radians / 2)};
}

shoal_quat shoal_quat_multiply(shoal_quat second, shoal_quat first) {
    shoal_quat a = second, b = first;
    return unit_quat((shoal_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                                  a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                                  a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                                  a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z});
}

static float dot3(shoal_vec3 a, shoal_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

shoal_quat shoal_quat_pointing(shoal_vec3 direction) {
    if (direction.x == 0 && direction.z == 0 && direction.y < 0)
        return (shoal_quat){1, 0, 0, 0};
    return unit_quat((shoal_quat){direction.z, 0, -direction.x,
                                  sqrtf(dot3(direction, direction)) + direction.y});
}

shoal_vec3 shoal_transform_point(const shoal_local_to_world *matrix, shoal_vec3 point) {
    if (!matrix)
        return point;
    const float *m = matrix->value;
    return (shoal_vec3){m[0] * point.x + m[4] * point.y + m[8] * point.z + m[12],
                        m[1] * point.x + m[5] * point.y + m[9] * point.z + m[13],
                        m[2] * point.x + m[6] * point.y + m[10] * point.z + m[14]};
}

static shoal_vec3 cross3(shoal_vec3 a, shoal_vec3 b) {
    return (shoal_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Scales the vector to length one, and returns the length that it had. */
static float make_unit(shoal_vec3 *v) {
    double x = v->x, y = v->y, z = v->z, length = sqrt(x * x + y * y + z * z);
    if (length > 0)
        *v = (shoal_vec3){(float)(x / length), (float)(y / length), (float)(z / length)};
    return (float)length;
}

/* An axis that is scaled to nothing has no direction, so any that completes the frame will do. */
static void complete_axes(shoal_vec3 axes[3]) {
    for (int i = 0; i < 3; i++) {
        shoal_vec3 next = axes[(i + 1) % 3], last = axes[(i + 2) % 3];
        if (dot3(axes[i], axes[i]) > 0)
            continue;
        axes[i] = cross3(next, last);
        shoal_vec3 known = dot3(next, next) > 0 ? next : last;
        if (make_unit(&axes[i]) == 0)
            axes[i] = cross3(known,
                             fabsf(known.x) < 0.9F ? (shoal_vec3){1, 0, 0} : (shoal_vec3){0, 1, 0});
        if (make_unit(&axes[i]) == 0)
            axes[i] = (shoal_vec3){1, 0, 0};
    }
}

/* Starts from the largest of the four parts, which is the one known most exactly. */
static shoal_quat quat_of_axes(shoal_vec3 x, shoal_vec3 y, shoal_vec3 z) {
    if (z.z < 0)
        return unit_quat(x.x > y.y
                             ? (shoal_quat){1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y}
                             : (shoal_quat){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
    return unit_quat(x.x < -y.y
                         ? (shoal_quat){z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x}
                         : (shoal_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
}

bool shoal_decompose(const float matrix[16], shoal_vec3 *translation, shoal_quat *rotation,
                     shoal_vec3 *scale) {
    if (!matrix || !translation || !rotation || !scale)
        return false;
    const float *m = matrix;
    shoal_vec3 axes[3] = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    *translation = (shoal_vec3){m[12], m[13], m[14]};
    scale->x = make_unit(&axes[0]);
    scale->y = make_unit(&axes[1]);
    scale->z = make_unit(&axes[2]);
    complete_axes(axes);
    if (dot3(cross3(axes[0], axes[1]), axes[2]) < 0) {
        scale->x = -scale->x;
        axes[0] = (shoal_vec3){-axes[0].x, -axes[0].y, -axes[0].z};
    }
    *rotation = quat_of_axes(axes[0], axes[1], axes[2]);
    float skew = fabsf(dot3(axes[0], axes[1])) + fabsf(dot3(axes[1], axes[2])) +
                 fabsf(dot3(axes[2], axes[0]));
    return skew + fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1) < 2e-3F;
}
