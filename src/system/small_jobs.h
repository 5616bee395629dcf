/* A game has hundreds of systems whose jobs are smaller than the cost of scheduling one. Those run
 * on the main thread, the plainest of them by a short way, and each has its memory asked for while
 * the one before runs. Nobody can tell: all of this changes only the time that a frame takes. */
#ifndef SH_SMALL_JOBS_H
#define SH_SMALL_JOBS_H

#include "system/dispatch.h"

/* Before each run that goes the long way. Needs its query refreshed. */
void sh_review_system(shoal_world *world, shoal_system *system);

/* Sets where the system's own job is to run, and whether it is to be timed. */
void sh_place_own_job(shoal_world *world, shoal_system *system);

/* The same for a job that is being scheduled, which is known by its function and its system. */
void sh_place_scheduled_job(shoal_world *world, sh_request *request);

/* Runs a `plain` system, unless something needs the long way this time. Returns whether it did. */
bool sh_run_plain_system(shoal_world *world, shoal_system *system);

/* Asks for the memory of the members after the one that a group is at. */
static inline void sh_prefetch_members(const shoal_system *group) {
    if (group->cursor + 2 >= group->order.count)
        return;
    shoal_system *const *next = group->order.items + group->cursor + 1;
    sh_trail_prefetch(&next[0]->trail);
    for (size_t offset = 0; offset < offsetof(shoal_system, world); offset += SH_CACHE_LINE)
        SH_PREFETCH((const char *)next[1] + offset);
}

#endif
