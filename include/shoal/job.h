/** @file
 * Scheduling jobs. Dependencies follow from the terms of each job's query: readers overlap, and a
 * writer waits and is waited for.
 */
#ifndef SHOAL_JOB_H
#define SHOAL_JOB_H

#include "shoal/batch.h"
#include "shoal/query.h"

/** A handle to a scheduled job. Zero stands for one that has finished, or was refused. */
typedef struct shoal_job {
    uint64_t id; /**< For the library's use only. */
} shoal_job;

/** Commands waiting to be played. See commands.h. */
typedef struct shoal_command_buffer shoal_command_buffer;

/** The body of a job. */
typedef void (*shoal_job_fn)(shoal_batch *batch);

/** Folds one batch's `part` into `total`. Parts arrive in the order of their batches. */
typedef void (*shoal_reduce_fn)(void *total, const void *part);

/** What to run. Nothing that it points to need outlive the call, except as noted. */
typedef struct shoal_job_desc {
    shoal_job_fn run;    /**< Called for each batch. Required. */
    shoal_query query;   /**< The rows and the access. A parallel for has only lookups. */
    void *data;          /**< For shoal_batch_data(). */
    size_t data_size;    /**< Bytes to copy from `data`. With zero, jobs get the pointer itself. */
    uint32_t batch_size; /**< Default: ::SHOAL_MAX_BATCH. A query rounds down to a power of two up
                            to that. */
    shoal_job after;     /**< A job to wait for, beyond those that the terms imply. */
    const char *barrier; /**< Plays the job's commands. Default: the End of the system's group. */
    shoal_command_buffer *buffer; /**< Receives the job's commands, in place of a barrier. */
    shoal_reduce_fn reduce;       /**< Folds the batches' results. */
    void *result;       /**< Each batch's part starts as a copy of it. It receives their fold. */
    size_t result_size; /**< Bytes in `result`, which must outlive the job. */
    bool serial;        /**< Run the batches in order, one at a time. */
    bool disjoint;      /**< Your promise that no batch writes what another one touches. */
    bool whole_batches; /**< Call `run` once a batch; shoal_batch_mask() tells which rows match. */
} shoal_job_desc;

/** Schedules a ::shoal_job_desc over the rows of its query: see shoal_schedule_at(). */
#define shoal_schedule(world, ...) shoal_schedule_at(world, SHOAL_SIZED(__VA_ARGS__), SHOAL_HERE)
/** Schedules a ::shoal_job_desc over the indices below `count`: see shoal_schedule_for_at(). */
#define shoal_schedule_for(world, count, ...) \
    shoal_schedule_for_at(world, count, SHOAL_SIZED(__VA_ARGS__), SHOAL_HERE)
/** Schedules a ::shoal_job_desc as a single call: see shoal_schedule_for_at(). */
#define shoal_schedule_task(world, ...) shoal_schedule_for(world, 1, __VA_ARGS__)
/** Runs a ::shoal_job_desc over its query now, on the main thread: see shoal_each_at(). */
#define shoal_each(world, ...) shoal_each_at(world, SHOAL_SIZED(__VA_ARGS__), SHOAL_HERE)
/** A handle that finishes when both `a` and `b` have: see shoal_combine_at(). */
#define shoal_combine(world, a, b) shoal_combine_at(world, a, b, SHOAL_HERE)
/** Returns when `job` has finished: see shoal_wait_at(). */
#define shoal_wait(world, job) shoal_wait_at(world, job, SHOAL_HERE)
/** Returns when every job has finished: see shoal_wait_all_at(). */
#define shoal_wait_all(world) shoal_wait_all_at(world, SHOAL_HERE)

SHOAL_BEGIN_C

/** Schedules a job over the rows of its query, behind the jobs that its terms conflict with, and
 * returns its handle. That is zero if the job has already run, and with an error, if the descriptor
 * or query is wrong, its batches could race, or memory runs out. Main thread, not while
 * iterating. */
SHOAL_API shoal_job shoal_schedule_at(shoal_world *world, const shoal_job_desc *desc,
                                      size_t desc_size, const char *site);
/** Schedules a job over the indices below `count`, and returns its handle. Its query may hold only
 * lookups and singletons. The handle is zero if the job has already run, and with an error, if it
 * is refused as by shoal_schedule_at(). Main thread, not while iterating. */
SHOAL_API shoal_job shoal_schedule_for_at(shoal_world *world, size_t count,
                                          const shoal_job_desc *desc, size_t desc_size,
                                          const char *site);
/** Runs a job over the rows of its query now, in order, after the jobs that its terms conflict
 * with. The callback may use the world, but not change its structure or schedule jobs. It fails,
 * calling nothing, if the descriptor or query is wrong or memory runs out. Main thread. */
SHOAL_API shoal_status shoal_each_at(shoal_world *world, const shoal_job_desc *desc,
                                     size_t desc_size, const char *site);
/** Returns a handle that finishes when both `a` and `b` have. If either is not from this world, it
 * reports ::SHOAL_ERROR_STALE and returns zero. Main thread. */
SHOAL_API shoal_job shoal_combine_at(shoal_world *world, shoal_job a, shoal_job b,
                                     const char *site);
/** Returns when `job` has finished, helping with the work meanwhile; at once for a zero handle. It
 * fails with ::SHOAL_ERROR_STALE if the handle is not from this world. Main thread. */
SHOAL_API shoal_status shoal_wait_at(shoal_world *world, shoal_job job, const char *site);
/** Returns when every job has finished and its diagnostics have been delivered. Errors in the jobs
 * do not make it fail. Main thread. */
SHOAL_API shoal_status shoal_wait_all_at(shoal_world *world, const char *site);

SHOAL_END_C

#endif
