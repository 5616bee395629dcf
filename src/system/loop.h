/* The iterations that are under way on the main thread: those of shoal_each, and loops.
 *
 * A loop outlives the call that begins it, so the world holds its state. That memory is kept after
 * the loop has ended, for the next one, and so that a batch which is used too late is only refused.
 */
#ifndef SH_LOOP_H
#define SH_LOOP_H

#include "query/stepper.h"
#include "system/world.h"

typedef struct sh_loop {
    sh_request request; /* First, so that an iteration can find the rest. */
    uint64_t id;
    struct sh_loop *next_spare;
    sh_arena memory;
    sh_term terms[SHOAL_MAX_TERMS];
    sh_stepper stepper;
} sh_loop;

void sh_begin_iteration(shoal_world *world, sh_request *request);
void sh_end_iteration(shoal_world *world, sh_request *request);

/* A loop with a new id, or null if there is no memory. One that fails to begin must be returned. */
sh_loop *sh_take_loop(shoal_world *world);
void sh_return_loop(shoal_world *world, sh_loop *loop);

/* Null if it has ended. */
sh_loop *sh_find_loop(const shoal_world *world, uint64_t id);

void sh_end_loop(shoal_world *world, sh_loop *loop);

/* Reports and ends the innermost iterations, as far as they are loops. */
void sh_end_forgotten_loops(shoal_world *world);

void sh_free_spare_loops(shoal_world *world);

#endif
