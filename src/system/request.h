/* A job as it is asked for, checked and compiled. */
#ifndef SH_REQUEST_H
#define SH_REQUEST_H

#include "query/query.h"
#include "shoal/system.h"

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

#endif
