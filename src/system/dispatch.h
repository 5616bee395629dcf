/* From a request for a job to a sweep that runs: now, or on the scheduler after its conflicts. */
#ifndef SH_DISPATCH_H
#define SH_DISPATCH_H

#include "system/world.h"

typedef enum sh_placement {
    SH_ON_WORKERS,
    SH_HERE_IF_FREE, /* Too small to be worth handing over. Nobody can tell where it ran. */
    SH_AS_EACH       /* On the main thread now, as no job: the callback may use the world. */
} sh_placement;

typedef struct sh_request {
    const sh_query *query;
    shoal_job_fn run;
    void *data;
    size_t data_size;
    const size_t *index_count; /* Null for the query's rows. */
    uint32_t batch_size;
    bool serial, whole_batches;
    sh_placement placement;
    uint64_t after;
    shoal_system *barrier;        /* Null for the default. */
    shoal_command_buffer *buffer; /* Null for the barrier's. */
    shoal_reduce_fn reduce;
    void *result;
    size_t result_size;
    const char *site;
    uint64_t *busy_ns; /* Receives the time that the job takes, or is null. */
} sh_request;

/* Reports its refusals. `*job` is zero if the job is done already. */
shoal_status sh_dispatch(shoal_world *world, const sh_request *request, uint64_t *job);

/* Refuses a query whose batches could race. */
shoal_status sh_refuse_races(shoal_world *world, sh_origin origin, const sh_query *query);

/* Replaces a null `*barrier` by the current system's default. Refuses what is no barrier. */
shoal_status sh_choose_barrier(shoal_world *world, sh_origin origin, shoal_system **barrier);

/* The buffer that the barrier will play for the current update. Null if there is no memory. */
shoal_command_buffer *sh_request_buffer(shoal_world *world, shoal_system *barrier);

static inline shoal_system *sh_requester(shoal_world *world) {
    return world->current ? world->current : &world->systems.root;
}

#endif
