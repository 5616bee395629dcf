/* Stefan Gustavson's classic Perlin noise. The four corners of a cell go side by side through the
 * same steps, which compilers turn into one vector of each. All the hashing is on whole numbers
 * below 2^24, so floats hold it exactly. */
#include "shoal/math.h"

#include <math.h>

/* Both arguments must be whole numbers. The quotient may be off by one, which the corrections make
 * good. */
static inline float remainder_of(float number, float divisor) {
    float rest = number - (float)(int32_t)(number * (1 / divisor)) * divisor;
    return rest + divisor * (float)((rest < 0) - (rest >= divisor));
}

static inline float permute(float t) {
    return remainder_of((34 * t + 1) * t, 289);
}

/* Splits a coordinate into its cell, modulo 289, and its place within it. */
static float split_coordinate(float coordinate, float *cell) {
    if (!(coordinate > -0x1p30F && coordinate < 0x1p30F))
        coordinate = 0;
    int32_t whole = (int32_t)coordinate - (coordinate < (float)(int32_t)coordinate);
    *cell = (float)((whole % 289 + 289) % 289);
    return coordinate - (float)whole;
}

static float blend(float from, float to, float t) {
    return from + t * t * t * (t * (t * 6 - 15) + 10) * (to - from);
}

/* Each corner has its lattice point (i, j), and the offset (dx, dy) from there to the sample. */
typedef struct cell_corners {
    float i[4], j[4], dx[4], dy[4];
} cell_corners;

#if defined(__GNUC__) && !defined(__clang__)
__attribute__((noipa)) /* Inlined or unrolled first, the loop would not be vectorised. */
#endif
static void
dot_gradients(const cell_corners *restrict cell, float *restrict dots) {
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 1
#endif
    for (int corner = 0; corner < 4; corner++) {
        float hash = permute(permute(cell->i[corner]) + cell->j[corner]);
        float q = remainder_of(hash, 41) * (2.0F / 41) - 1;
        float gx = q - (float)((int32_t)(q + 1.5F) - 1), gy = fabsf(q) - 0.5F;
        float norm = 1.79284291400159F - 0.85373472095314F * (gx * gx + gy * gy);
        dots[corner] = norm * (gx * cell->dx[corner] + gy * cell->dy[corner]);
    }
}

float shoal_cnoise(float x, float y) {
    float i, j, u = split_coordinate(x, &i), v = split_coordinate(y, &j), dots[4];
    cell_corners cell = {
        {i, i + 1, i, i + 1}, {j, j, j + 1, j + 1}, {u, u - 1, u, u - 1}, {v, v, v - 1, v - 1}};
    dot_gradients(&cell, dots);
    return 2.3F * blend(blend(dots[0], dots[1], u), blend(dots[2], dots[3], u), v);
}
