/* The world's own workers.
 *
 * Ready jobs wait in one queue. A thread joins the first, claims items until none is left, and
 * leaves; the last to leave finishes the job and releases its dependents. A thread with nothing to
 * do spins briefly, since playback's steps follow each other closely, and then sleeps.
 */
#include "base/atomic.h"
#include "job/backend.h"

enum { SPIN_NS = 40000 };

/* Everything below runs with the mutex held, unless it says otherwise. */

static void announce(sh_scheduler *scheduler) {
    sh_atomic_store(&scheduler->events, scheduler->events + 1);
    if (scheduler->main_asleep)
        sh_condition_wake_one(&scheduler->job_done);
}

/* Wakes one worker, who wakes the next if there is still work then. */
static void call_worker(sh_scheduler *scheduler) {
    if (scheduler->first_ready && scheduler->sleepers && !scheduler->spinners)
        sh_condition_wake_one(&scheduler->work_ready);
}

static void enqueue(sh_scheduler *scheduler, sh_job *job) {
    job->queued = true;
    *(scheduler->first_ready ? &scheduler->last_ready->next_ready : &scheduler->first_ready) = job;
    scheduler->last_ready = job;
    announce(scheduler);
}

/* Threads join only the first job, so only the first ever leaves the queue. */
static void dequeue(sh_scheduler *scheduler, sh_job *job) {
    if (job->queued)
        scheduler->first_ready = job->next_ready;
    job->queued = false;
}

static void help_first_job(sh_scheduler *scheduler, uint32_t thread) {
    sh_job *job = scheduler->first_ready;
    if (++job->helpers >= sh_divide_up(job->count, job->grain))
        dequeue(scheduler, job);
    call_worker(scheduler);
    sh_visit visit;
    if (thread)
        sh_visit_begin(scheduler, &visit, job);
    else
        scheduler->main_job = job;

    sh_unlock(&scheduler->mutex);
    sh_job_work(job, thread);
    sh_lock(&scheduler->mutex);

    dequeue(scheduler, job);
    bool last = --job->helpers == 0;
    if (last && job->finish) {
        sh_unlock(&scheduler->mutex);
        job->finish(job->context);
        sh_lock(&scheduler->mutex);
    }
    if (thread)
        sh_visit_end(scheduler, &visit);
    else
        scheduler->main_job = NULL;
    if (!last)
        return;
    for (sh_dependency *edge = job->dependents; edge; edge = edge->next_of_awaited)
        if (--edge->waiter->blockers == 0)
            enqueue(scheduler, edge->waiter);
    sh_atomic_store(&job->done, true); /* From here the job's memory may be gone. */
    announce(scheduler);
}

/* Lets go of the mutex until something happens or the time is up. True if something did. */
static bool spin(sh_scheduler *scheduler) {
    uint32_t seen = scheduler->events;
    sh_unlock(&scheduler->mutex);
    uint64_t deadline = shoal_clock_ns() + SPIN_NS;
    for (uint32_t turn = 1; sh_atomic_load(&scheduler->events) == seen; turn++) {
        if (turn % 64 == 0 && shoal_clock_ns() > deadline)
            break;
        sh_cpu_relax();
    }
    sh_lock(&scheduler->mutex);
    return scheduler->events != seen;
}

static void idle_worker(sh_scheduler *scheduler) {
    if (scheduler->spinners < scheduler->most_spinners) {
        scheduler->spinners++;
        bool happened = spin(scheduler);
        scheduler->spinners--;
        if (happened)
            return;
    }
    scheduler->sleepers++;
    sh_condition_wait(&scheduler->work_ready, &scheduler->mutex);
    scheduler->sleepers--;
}

/* These take the mutex themselves. */

static void run_worker(sh_thread *thread) {
    sh_worker *worker = (sh_worker *)thread;
    sh_scheduler *scheduler = worker->scheduler;
    sh_lock(&scheduler->mutex);
    while (!scheduler->stopping) {
        if (scheduler->first_ready)
            help_first_job(scheduler, worker->index);
        else
            idle_worker(scheduler);
    }
    sh_unlock(&scheduler->mutex);
}

void sh_workers_submit(sh_job *job) {
    sh_scheduler *scheduler = job->scheduler;
    sh_lock(&scheduler->mutex);
    for (sh_dependency *edge = job->dependencies; edge; edge = edge->next_of_waiter)
        if (!edge->awaited->done) {
            edge->next_of_awaited = edge->awaited->dependents;
            edge->awaited->dependents = edge;
            job->blockers++;
        }
    if (!job->blockers) {
        enqueue(scheduler, job);
        call_worker(scheduler);
    }
    sh_unlock(&scheduler->mutex);
}

void sh_workers_wait(sh_job *job) {
    sh_scheduler *scheduler = job->scheduler;
    sh_lock(&scheduler->mutex);
    while (!job->done) {
        if (scheduler->first_ready) {
            help_first_job(scheduler, 0);
        } else if (!scheduler->most_spinners || !spin(scheduler)) {
            scheduler->main_asleep = true;
            sh_condition_wait(&scheduler->job_done, &scheduler->mutex);
            scheduler->main_asleep = false;
        }
    }
    /* The main thread may have released jobs that it will not run itself. */
    call_worker(scheduler);
    sh_unlock(&scheduler->mutex);
}

bool sh_workers_start(sh_scheduler *scheduler, uint32_t threads) {
    if (threads == 1)
        return true;
    scheduler->most_spinners = sh_core_count() - 1;
    scheduler->workers = sh_allocate(scheduler->heap, (threads - 1) * sizeof(sh_worker));
    if (!scheduler->workers)
        return false;
    scheduler->worker_capacity = threads - 1;
    for (; scheduler->threads < threads; scheduler->threads++) {
        sh_worker *worker = &scheduler->workers[scheduler->threads - 1];
        *worker = (sh_worker){{.run = run_worker}, scheduler, scheduler->threads};
        if (!sh_thread_start(&worker->thread))
            break;
    }
    return true;
}

void sh_workers_stop(sh_scheduler *scheduler) {
    if (!scheduler->workers)
        return;
    sh_lock(&scheduler->mutex);
    scheduler->stopping = true;
    announce(scheduler);
    sh_condition_wake_all(&scheduler->work_ready);
    sh_unlock(&scheduler->mutex);
    for (uint32_t i = 0; i + 1 < scheduler->threads; i++)
        sh_thread_join(&scheduler->workers[i].thread);
    sh_release(scheduler->heap, scheduler->workers, scheduler->worker_capacity * sizeof(sh_worker));
}
