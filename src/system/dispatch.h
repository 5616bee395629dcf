/* From a request for a job to a sweep that runs: now, or on the scheduler after its conflicts. */
#ifndef SH_DISPATCH_H
#define SH_DISPATCH_H

#include "system/world.h"

/* A request with nothing in it yet. */
sh_request sh_blank_request(shoal_world *world, const char *site);

/* Reports its refusals. `*job` is zero if the job is done already. The request serves as working
 * memory, and can be dispatched again by the same system if it copies no data. */
shoal_status sh_dispatch(sh_request *request, uint64_t *job);

/* Refuses a query whose batches could race. */
shoal_status sh_refuse_races(shoal_world *world, sh_origin origin, const sh_query *query);

/* Replaces a null `*barrier` by the current system's default. Refuses what is no barrier. */
shoal_status sh_choose_barrier(shoal_world *world, const char *site, shoal_system **barrier);

/* The buffer that the barrier will play for the current update. Null if there is no memory. */
shoal_command_buffer *sh_request_buffer(shoal_world *world, shoal_system *barrier);

static inline shoal_system *sh_requester(shoal_world *world) {
    return world->current ? world->current : &world->systems.root;
}

#endif
