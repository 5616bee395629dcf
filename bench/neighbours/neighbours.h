/* `neighbours`: entities lie at random in a cube, with about eight others within the radius of
 * each. A round builds an index, and then a job visits those neighbours for every entity. The time
 * is for each entity.
 *
 * All move by the same step between rounds, so the neighbours stay the same. Coordinates are whole
 * numbers, so floats and doubles agree on who is within the radius. */
#ifndef BENCH_NEIGHBOURS_H
#define BENCH_NEIGHBOURS_H

#include "../with_shoal.h"

enum { NEIGHBOUR_RADIUS = 20 };

/* Both adapters keep their entities in a world and run its jobs, as boids does. */
typedef struct crowd {
    setting s;
    shoal_world *world;
    tally total;
    void *index;
} crowd;

/* No entity ever moves to another row, so its row is its number. A visit reads that, and where the
 * neighbour is. */
static inline void visit_neighbour(tally *total, uint32_t own, uint32_t other, float x_offset) {
    total->entities++;
    total->marks += own ^ other;
    total->lives += x_offset > 0;
}

crowd *open_crowd(const setting *s);
void prepare_crowd(void *context, uint32_t round);
/* Runs a job over the positions, whose result is a tally, and ends the frame. */
void visit_crowd(crowd *c, shoal_job_fn visit, shoal_job after);
tally count_crowd(void *context);
void close_crowd(crowd *c);

extern const library neighbours_shoal, neighbours_floor;

#endif
