/* Four floats at once. Compilers do not find the shuffles that composing a matrix needs, so with
 * gcc and clang these are their portable vectors; elsewhere they are plain loops. Each lane is
 * rounded as a float alone would be, so both give the same bits. */
#ifndef SH_LANES_H
#define SH_LANES_H

#include <string.h>

#if defined(__GNUC__) && !defined(SH_PLAIN_LANES)

typedef struct sh_lanes {
    float lane __attribute__((vector_size(16)));
} sh_lanes;

#define SH_LANE_BY_LANE(a, operator, b) ((sh_lanes){(a).lane operator(b).lane})

#else

typedef struct sh_lanes {
    float lane[4];
} sh_lanes;

#define SH_LANE_BY_LANE(a, operator, b)                                            \
    ((sh_lanes){{(a).lane[0] operator(b).lane[0], (a).lane[1] operator(b).lane[1], \
                 (a).lane[2] operator(b).lane[2], (a).lane[3] operator(b).lane[3]}})

#endif

static inline sh_lanes sh_lanes_of(float x, float y, float z, float w) {
    return (sh_lanes){{x, y, z, w}};
}

static inline sh_lanes sh_lanes_all(float value) {
    return sh_lanes_of(value, value, value, value);
}

static inline sh_lanes sh_lanes_load(const void *from) {
    sh_lanes lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

static inline void sh_lanes_store(float *to, sh_lanes lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

static inline sh_lanes sh_lanes_add(sh_lanes a, sh_lanes b) {
    return SH_LANE_BY_LANE(a, +, b);
}

static inline sh_lanes sh_lanes_subtract(sh_lanes a, sh_lanes b) {
    return SH_LANE_BY_LANE(a, -, b);
}

static inline sh_lanes sh_lanes_multiply(sh_lanes a, sh_lanes b) {
    return SH_LANE_BY_LANE(a, *, b);
}

static inline sh_lanes sh_lanes_yzx(sh_lanes a) {
    return sh_lanes_of(a.lane[1], a.lane[2], a.lane[0], a.lane[3]);
}

static inline sh_lanes sh_lanes_zxy(sh_lanes a) {
    return sh_lanes_of(a.lane[2], a.lane[0], a.lane[1], a.lane[3]);
}

#endif
