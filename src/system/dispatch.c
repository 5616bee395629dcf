#include "system/dispatch.h"

/* A sweep, and where its commands go. */
typedef struct dispatched {
    sh_sweep sweep; /* First, so that a batch can find the rest. */
    shoal_world *world;
    shoal_system *barrier;
    sh_section *section; /* A job that runs here gets one only when it asks. */
    uint64_t first_serial;
} dispatched;

shoal_status sh_refuse_races(shoal_world *world, sh_origin origin, const sh_query *query) {
    const sh_type *type = sh_racing_type(query);
    if (!type)
        return SHOAL_OK;
    return sh_report(&world->reporter,
                     (sh_problem){SHOAL_ERROR_PARALLEL_WRITE, origin, .type = type->name},
                     "batches could race on other entities' %s; use commands, or make the job "
                     "`serial`, or promise that it is `disjoint`",
                     type->name);
}

shoal_status sh_choose_barrier(shoal_world *world, sh_origin origin, shoal_system **barrier) {
    const shoal_system *system = sh_requester(world);
    if (!*barrier)
        *barrier = system->barrier;
    for (; !*barrier; system = system->group)
        *barrier = system->end_barrier;
    if (SH_LIKELY((*barrier)->added && (*barrier)->kind == SHOAL_BARRIER))
        return SHOAL_OK;
    return sh_report(&world->reporter,
                     (sh_problem){.code = SHOAL_ERROR_UNKNOWN_SYSTEM, .origin = origin},
                     "there is no barrier %s to play the commands", (*barrier)->name);
}

static shoal_command_buffer *requested_buffer(shoal_world *world, const shoal_system *barrier) {
    shoal_command_buffer *last =
        barrier->queue.buffers.count ? sh_last(barrier->queue.buffers) : NULL;
    return last && last->request == world->clock.request && !last->playing &&
                   last->owner == sh_requester(world)->name
               ? last
               : NULL;
}

shoal_command_buffer *sh_request_buffer(shoal_world *world, shoal_system *barrier) {
    shoal_command_buffer *buffer = requested_buffer(world, barrier);
    if (buffer)
        return buffer;
    buffer = sh_system_spare_buffer(sh_requester(world));
    if (!buffer || !sh_push(&world->heap, barrier->queue.buffers, buffer))
        return NULL;
    buffer->queued = true;
    buffer->request = world->clock.request;
    return buffer;
}

static bool open_section(dispatched *job, shoal_command_buffer *buffer) {
    shoal_world *world = job->world;
    buffer = buffer ? buffer : sh_request_buffer(world, job->barrier);
    if (!buffer || !sh_reserve(&world->heap, buffer->producers, buffer->producers.count + 1))
        return false;
    shoal_system *system = sh_requester(world);
    job->section = sh_buffer_open_section(buffer, (sh_section){.first_serial = job->first_serial,
                                                               .count = job->sweep.batch_count,
                                                               .system = system->name,
                                                               .tally = &system->tally});
    return job->section != NULL;
}

shoal_commands *shoal_batch_commands(shoal_batch *batch) {
    dispatched *job = (dispatched *)batch->sweep;
    if (batch->commands)
        return batch->commands;
    if (!job->section && (!job->barrier || !open_section(job, NULL))) {
        if (job->barrier) {
            sh_reporter_lose_work(&job->world->reporter, SHOAL_ERROR_OUT_OF_MEMORY);
            sh_report_shortage(&job->world->reporter, SHOAL_ERROR_OUT_OF_MEMORY,
                               sh_batch_origin(batch, job->sweep.origin.site),
                               "starting to record");
        }
        job->barrier = NULL; /* No later batch may record either. */
        return NULL;
    }
    return batch->commands = sh_section_writer(job->section, batch->index);
}

static shoal_status check_singletons(shoal_world *world, sh_origin origin, const sh_query *query) {
    for (const sh_term *term = query->terms; term < query->terms + query->count; term++) {
        sh_location first;
        size_t count =
            term->flags & SHOAL_TERM_SINGLETON ? sh_find_singleton(term->type, &first) : 0;
        if (count > 1)
            return sh_report(&world->reporter,
                             (sh_problem){SHOAL_ERROR_NOT_SINGLE, origin, .type = term->type->name},
                             "%zu entities have %s, which the job takes for a singleton", count,
                             term->type->name);
    }
    return SHOAL_OK;
}

/* The arena is the one that outlives the job. False if there is no memory. */
static SH_ALWAYS_INLINE bool prepare_sweep(shoal_world *world, const sh_request *request,
                                           sh_arena *arena, sh_sweep *sweep) {
    shoal_system *system = world->current;
    uint64_t seed = system
                        ? system->name_hash + (system->progress.runs << 20) + system->jobs_this_run
                        : world->clock.outside_jobs;
    /* Field by field: clearing the struct first would be a good part of a small job's cost. */
    sweep->store = &world->store, sweep->world = world, sweep->scratch_pool = &world->scratch_pool;
    sweep->query = *request->query, sweep->run = request->run, sweep->data = request->data;
    sweep->since = system ? system->changes_with->progress.last_version : 0;
    sweep->version = world->store.version;
    sweep->seed = world->clock.seed * SH_GOLDEN + seed;
    sweep->time = world->time, sweep->origin = sh_origin_at(world, request->site);
    sweep->batch_size = request->batch_size, sweep->whole_batches = request->whole_batches;
    sweep->strict = world->desc.strict;
    sweep->stretches = NULL, sweep->stretch_count = sweep->index_count = sweep->batch_count = 0;
    sweep->reduce = request->reduce, sweep->result = request->result;
    sweep->parts = NULL, sweep->result_size = request->result_size;
    if (request->placement != SH_AS_EACH)
        sweep->origin.order = (world->sweeps++ % UINT32_MAX + 1) << 32;
    if (request->data_size &&
        !(sweep->data = sh_arena_copy(&world->heap, arena, request->data, request->data_size)))
        return false;
    if (request->index_count)
        sh_sweep_over_indices(sweep, *request->index_count);
    else if (!sh_query_refresh(&world->store, &sweep->query) || !sh_sweep_over_rows(sweep, arena))
        return false;
    return !request->reduce || sh_sweep_open_result(sweep, arena);
}

/* Counted once nothing can fail, so that trying again gives the same random numbers. Iterating on
 * the main thread outside systems is not counted: looking at a world must not change its future. */
static void count_job(shoal_world *world, const sh_request *request) {
    if (world->current)
        world->current->jobs_this_run++;
    else if (request->placement != SH_AS_EACH)
        world->clock.outside_jobs++;
}

static void describe_job(shoal_world *world, dispatched *work, const sh_request *request,
                         sh_job *job) {
    shoal_system *system = world->current;
    job->run = sh_sweep_run;
    job->finish = request->reduce ? sh_sweep_reduce : NULL;
    job->context = work;
    job->count = work->sweep.batch_count;
    job->serial = request->serial;
    job->system = work->sweep.origin.system;
    job->name = system ? system->name : "job";
    job->order = work->sweep.origin.order;
    job->busy_ns = system && world->desc.time_systems ? &system->job_ns : request->busy_ns;
}

static bool run_here(shoal_world *world, const sh_request *request, shoal_system *barrier) {
    dispatched work;
    work.world = world, work.barrier = barrier, work.section = NULL;
    bool ready = prepare_sweep(world, request, &world->inline_memory, &work.sweep);
    if (ready) {
        work.first_serial = sh_reserve_serials(&world->desk, work.sweep.batch_count);
        /* Opening a section late must not change what the main thread's writer does. */
        if (request->buffer || requested_buffer(world, barrier))
            ready = open_section(&work, request->buffer);
    }
    if (ready) {
        count_job(world, request);
        sh_job job;
        describe_job(world, &work, request, &job);
        if (request->placement != SH_AS_EACH) {
            sh_job_run_here(&world->scheduler, &job);
        } else {
            world->iterating++;
            sh_sweep_run(&work, 0, job.count);
            if (job.finish)
                job.finish(&work);
            world->iterating--;
        }
    }
    if (!world->iterating)
        sh_arena_reset(&world->heap, &world->inline_memory);
    return ready;
}

static bool hand_over(shoal_world *world, const sh_request *request, shoal_system *barrier,
                      uint64_t *id) {
    sh_arena *arena = &world->scheduler.arena;
    dispatched *work = sh_arena_take(&world->heap, arena, sizeof *work);
    void *terms = sh_arena_take(&world->heap, arena, sh_query_size(request->query));
    sh_job *job = sh_job_create(&world->scheduler);
    if (!work || !terms || !job || !prepare_sweep(world, request, arena, &work->sweep) ||
        !sh_job_depend(job, request->after) ||
        !sh_access_order(&world->access, request->query, job))
        return false;
    sh_query_move(&work->sweep.query, terms);
    work->world = world, work->barrier = barrier;
    work->first_serial = sh_reserve_serials(&world->desk, work->sweep.batch_count);
    if (!open_section(work, request->buffer))
        return false;

    count_job(world, request);
    describe_job(world, work, request, job);
    shoal_command_buffer *buffer = work->section->buffer;
    *id = sh_job_submit(job);
    buffer->producers.items[buffer->producers.count++] = *id;
    sh_access_claim(&world->access, request->query, *id);
    return true;
}

static bool may_run_here(shoal_world *world, const sh_request *request) {
    sh_scheduler *scheduler = &world->scheduler;
    if (request->placement == SH_AS_EACH) {
        sh_job_wait(scheduler, request->after);
        sh_access_wait_for_query(&world->access, request->query);
        return true;
    }
    if (sh_scheduler_is_inline(scheduler))
        return true;
    return request->placement == SH_HERE_IF_FREE &&
           (sh_scheduler_is_idle(scheduler) || sh_access_is_free(&world->access, request->query));
}

shoal_status sh_dispatch(shoal_world *world, const sh_request *request, uint64_t *job) {
    sh_origin origin = sh_origin_at(world, request->site);
    shoal_system *barrier = request->barrier;
    *job = 0;
    if (!request->buffer)
        SH_TRY(sh_choose_barrier(world, origin, &barrier));
    if (request->query->has_singletons)
        SH_TRY(check_singletons(world, origin, request->query));
    if (may_run_here(world, request) ? run_here(world, request, barrier)
                                     : hand_over(world, request, barrier, job))
        return SHOAL_OK;
    return sh_report_shortage(&world->reporter, SHOAL_ERROR_OUT_OF_MEMORY, origin,
                              "scheduling a job");
}
