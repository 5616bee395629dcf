/* A quickselect. Its samples are scattered by a fixed sequence of numbers, so that rows in a
 * regular pattern, such as a formation, cannot make it slow. */
#include "spatial/split.h"

#include <math.h>

enum { AXIS_SAMPLES = 16, MOST_PIVOT_SAMPLES = 63 };

static size_t next_sample(uint32_t *sequence, size_t count) {
    *sequence = *sequence * 1664525U + 1013904223U;
    return (size_t)((uint64_t)*sequence * count >> 32);
}

static void widen_span(float low[3], float high[3], const sh_point *point) {
    for (size_t axis = 0; axis < 3; axis++) {
        low[axis] = point->at[axis] < low[axis] ? point->at[axis] : low[axis];
        high[axis] = point->at[axis] > high[axis] ? point->at[axis] : high[axis];
    }
}

/* Going by a sample is quicker, and keeps a few strays from deciding for all. */
static size_t widest_axis(const sh_point *points, size_t count, uint32_t *sequence) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < AXIS_SAMPLES; i++)
        widen_span(low, high, &points[next_sample(sequence, count)]);
    double x = (double)high[0] - low[0], y = (double)high[1] - low[1], z = (double)high[2] - low[2];
    if (z > x && z > y)
        return 2;
    return y > x ? 1 : 0;
}

static float median_of_three(float a, float b, float c) {
    float low = a < b ? a : b, high = a > b ? a : b;
    float capped = c < high ? c : high;
    return capped > low ? capped : low;
}

/* Aims a little beyond `middle`, seen from the nearer end, so that the part which is left to do is
 * most likely the smaller one. */
static float choose_pivot(const sh_point *points, size_t count, size_t middle, size_t axis,
                          uint32_t *sequence) {
    if (count <= 256) {
        float a = points[next_sample(sequence, count)].at[axis];
        float b = points[next_sample(sequence, count)].at[axis];
        float c = points[next_sample(sequence, count)].at[axis];
        return median_of_three(a, b, c);
    }
    float sorted[MOST_PIVOT_SAMPLES];
    size_t samples = count > 4096 ? MOST_PIVOT_SAMPLES : 15;
    for (size_t i = 0; i < samples; i++) {
        float value = points[next_sample(sequence, count)].at[axis];
        size_t at = i;
        for (; at && sorted[at - 1] > value; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = value;
    }
    size_t rank = (size_t)((uint64_t)middle * samples / count);
    if (rank != samples / 2)
        rank = rank < samples / 2 ? rank + 1 : rank - 1;
    return sorted[rank];
}

/* Moves the points that are below `limit` to the front, and counts them. It swaps every point,
 * since a branch here would be guessed wrong half of the time. */
static size_t move_lower_ahead(sh_point *points, size_t count, size_t axis, float limit) {
    sh_point *boundary = points;
    for (sh_point *point = points; point < points + count; point++) {
        bool lower = point->at[axis] < limit;
        sh_point moved = *point;
        *point = *boundary;
        *boundary = moved;
        boundary += lower;
    }
    return (size_t)(boundary - points);
}

static size_t move_equal_ahead(sh_point *points, size_t count, size_t axis, float value) {
    size_t equal = 0;
    for (size_t i = 0; i < count; i++) {
        bool same = points[i].at[axis] == value;
        sh_point moved = points[i];
        points[i] = points[equal];
        points[equal] = moved;
        equal += same;
    }
    return equal;
}

void sh_split_points(sh_point *points, size_t count, size_t middle) {
    uint32_t sequence = points[0].row * 0x9E3779B9U;
    size_t axis = widest_axis(points, count, &sequence);
    while (middle > 0 && middle < count) {
        float pivot = choose_pivot(points, count, middle, axis, &sequence);
        size_t ahead = move_lower_ahead(points, count, axis, pivot);
        if (ahead > middle) {
            count = ahead;
            continue;
        }
        /* The pivot is the least value. Passing all that equal it keeps a crowd in one spot from
         * costing a round each. */
        if (!ahead)
            ahead = move_equal_ahead(points, count, axis, pivot);
        if (ahead >= middle)
            return;
        points += ahead;
        count -= ahead;
        middle -= ahead;
    }
}
