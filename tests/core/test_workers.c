#include "support/support.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { WORLDS = 3 };

static void wound_and_replace(shoal_batch *batch) {
    Health *health = shoal_write(batch, Health);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        health[i].points += (int32_t)(shoal_random(batch) % 100);
        if (health[i].points % 7 == 0) {
            shoal_cmd_instantiate(shoal_batch_commands(batch), shoal_batch_entities(batch)[i]);
            shoal_cmd_destroy(shoal_batch_commands(batch), shoal_batch_entities(batch)[i]);
        }
    }
}

static void heal(shoal_batch *batch) {
    Health *health = shoal_write(batch, Health);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        health[i].points = health[i].points * 3 % 1000;
}

static void schedule_wounds(shoal_world *world) {
    shoal_schedule(world, &(shoal_job_desc){.run = wound_and_replace,
                                            .query = SHOAL_QUERY(SHOAL_WRITE(Health)),
                                            .batch_size = 128});
}

/* It asserts nothing, so that any thread can call it. */
static uint64_t simulate(shoal_world *world) {
    const shoal_type *types[] = {SHOAL_TYPE(Health), NULL};
    shoal_create_many(world, types, 5000, NULL);
    for (int frame = 0; frame < 20; frame++) {
        shoal_schedule(world,
                       &(shoal_job_desc){.run = heal, .query = SHOAL_QUERY(SHOAL_WRITE(Health))});
        schedule_wounds(world);
        shoal_world_update(world, 0.01);
    }
    return shoal_world_hash(world);
}

static shoal_world *sharing_with(const shoal_world *world) {
    return shoal_world_create(&(shoal_world_desc){.workers_of = world});
}

static void await_count(atomic_int *counter, int count) {
    while (atomic_load(counter) < count)
        sched_yield();
}

/* A task that notes its thread, and stays there until it is let go. */
typedef struct visit {
    atomic_int arrived, may_leave;
    pthread_t thread;
} visit;

static void stay(shoal_batch *batch) {
    visit *self = shoal_batch_data(batch);
    self->thread = pthread_self();
    atomic_store(&self->arrived, 1);
    await_count(&self->may_leave, 1);
}

/* The main thread does not wait through the world, so only a worker can take the task. */
static void occupy_worker(shoal_world *world, visit *task) {
    shoal_schedule_task(world, &(shoal_job_desc){.run = stay, .data = task});
    await_count(&task->arrived, 1);
}

static pthread_t worker_of(shoal_world *world) {
    visit task = {.may_leave = 1};
    occupy_worker(world, &task);
    assert_ok(shoal_wait_all(world));
    return task.thread;
}

TEST(worlds_that_share_run_on_the_same_thread) {
    shoal_world *second = sharing_with(world), *third = sharing_with(second);
    assert_int_equal(stats_of(third).threads, 2);
    assert_true(pthread_equal(worker_of(world), worker_of(second)));
    assert_true(pthread_equal(worker_of(world), worker_of(third)));
    assert_ok(shoal_world_destroy(second));
    assert_ok(shoal_world_destroy(third));
}

TEST(the_workers_last_until_the_last_world_ends_and_leak_nothing) {
    uint64_t hash = simulate(world);
    for (int survivor = 0; survivor < 2; survivor++) {
        tracker memory[2] = {{0}};
        shoal_world *worlds[2];
        worlds[0] = shoal_world_create(
            &(shoal_world_desc){.threads = 2, .allocator = tracking(&memory[0])});
        worlds[1] = shoal_world_create(
            &(shoal_world_desc){.workers_of = worlds[0], .allocator = tracking(&memory[1])});
        pthread_t worker = worker_of(worlds[!survivor]);
        assert_ok(shoal_world_destroy(worlds[!survivor]));
        assert_int_equal(memory[!survivor].blocks, survivor);
        assert_int_equal(simulate(worlds[survivor]), hash);
        assert_true(pthread_equal(worker_of(worlds[survivor]), worker));
        assert_ok(shoal_world_destroy(worlds[survivor]));
        assert_int_equal(memory[0].bytes + memory[1].bytes, 0);
    }
}

typedef struct room {
    shoal_world *world;
    uint64_t hash;
} room;

static void *play_room(void *context) {
    room *self = context;
    shoal_world_claim(self->world);
    shoal_world *next = sharing_with(self->world);
    self->hash = simulate(self->world);
    schedule_wounds(self->world);
    shoal_world_destroy(self->world);
    if (simulate(next) != self->hash)
        self->hash = 0;
    shoal_world_destroy(next);
    return NULL;
}

TEST(worlds_on_different_main_threads_get_the_results_of_one_thread) {
    uint64_t hash = simulate(reopen(f, (shoal_world_desc){.threads = 1}));
    tracker memory = {0};
    room rooms[WORLDS] = {{.world = shoal_world_create(
                               &(shoal_world_desc){.threads = 4, .allocator = tracking(&memory)})}};
    pthread_t threads[WORLDS];
    for (int i = 1; i < WORLDS; i++)
        rooms[i].world = sharing_with(rooms[0].world);
    for (int i = 0; i < WORLDS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, play_room, &rooms[i]), 0);
    for (int i = 0; i < WORLDS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < WORLDS; i++)
        assert_int_equal(rooms[i].hash, hash);
    assert_int_equal(memory.bytes, 0);
}

TEST(a_main_thread_runs_only_its_own_jobs_and_needs_no_worker) {
    shoal_world *other = sharing_with(world);
    visit busy = {0}, queued = {.may_leave = 1};
    occupy_worker(other, &busy);
    shoal_schedule_task(other, &(shoal_job_desc){.run = stay, .data = &queued});
    uint64_t hash = simulate(world);
    int ran_meanwhile = atomic_load(&queued.arrived);
    atomic_store(&busy.may_leave, 1);
    assert_ok(shoal_world_destroy(other));
    assert_int_equal(ran_meanwhile, 0);
    assert_int_equal(simulate(reopen(f, (shoal_world_desc){.threads = 1})), hash);
}

typedef struct turn {
    atomic_int *taken;
    int place;
} turn;

static void take_turn(shoal_batch *batch) {
    turn *self = shoal_batch_data(batch);
    self->place = atomic_fetch_add(self->taken, 1);
}

TEST(the_workers_serve_the_worlds_in_turn) {
    shoal_world *other = sharing_with(world);
    visit busy = {0};
    atomic_int taken = 0;
    turn turns[4] = {{&taken, 0}, {&taken, 0}, {&taken, 0}, {&taken, 0}};
    occupy_worker(world, &busy);
    for (int i = 0; i < 4; i++)
        shoal_schedule_task(i < 3 ? world : other,
                            &(shoal_job_desc){.run = take_turn, .data = &turns[i]});
    atomic_store(&busy.may_leave, 1);
    await_count(&taken, 4);
    assert_ok(shoal_world_destroy(other));
    assert_ok(shoal_wait_all(world));
    assert_int_equal(turns[3].place, 1);
}

typedef struct errand {
    shoal_world *world;
    shoal_status status;
    atomic_int done;
} errand;

static void call_world(shoal_batch *batch) {
    errand *self = shoal_batch_data(batch);
    self->status = shoal_world_trim(self->world);
    atomic_store(&self->done, 1);
}

static shoal_status called_from_worker(shoal_world *scheduling, shoal_world *called) {
    errand task = {.world = called};
    shoal_schedule_task(scheduling, &(shoal_job_desc){.run = call_world, .data = &task});
    await_count(&task.done, 1);
    assert_ok(shoal_wait_all(scheduling));
    assert_ok(shoal_wait_all(called));
    return task.status;
}

TEST(a_call_from_a_shared_worker_is_reported_by_the_world_that_was_called) {
    shoal_world *lender = shoal_world_create(&(shoal_world_desc){.threads = 2});
    world = reopen(f, (shoal_world_desc){.workers_of = lender});
    assert_int_equal(called_from_worker(world, world), SHOAL_ERROR_IN_JOB);
    expect_report(f, SHOAL_ERROR_IN_JOB, "a job called the world");
    assert_int_equal(called_from_worker(lender, world), SHOAL_ERROR_WRONG_THREAD);
    expect_report(f, SHOAL_ERROR_WRONG_THREAD, "not the world's");
    assert_int_equal(stats_of(lender).errors, 0);
    assert_ok(shoal_world_destroy(lender));
}

static void claim_and_leave_a_task(shoal_batch *batch) {
    errand *task = shoal_batch_data(batch);
    shoal_world_claim(task->world);
    shoal_schedule_task(task->world, &(shoal_job_desc){.run = call_world, .data = task});
}

TEST(a_worker_that_is_another_worlds_main_thread_is_still_known_to_be_in_a_job) {
    shoal_world *outer = sharing_with(world);
    errand task = {.world = world};
    shoal_schedule_task(outer, &(shoal_job_desc){.run = claim_and_leave_a_task, .data = &task});
    await_count(&task.done, 1);
    worker_of(outer); /* The only worker takes this task once it has finished the other. */
    assert_ok(shoal_world_claim(world));
    assert_ok(shoal_wait_all(world));
    assert_int_equal(task.status, SHOAL_ERROR_IN_JOB);
    expect_report(f, SHOAL_ERROR_IN_JOB, "a job called the world");
    assert_ok(shoal_world_destroy(outer));
}

static void *count_and_run(shoal_task_fn task, void *context, uint32_t count, void *submitted) {
    ++*(int *)submitted;
    for (uint32_t i = 0; i < count; i++)
        task(context, i);
    return NULL;
}

static void wait_for_nothing(void *ticket, void *user) {
    (void)ticket;
    (void)user;
}

TEST(a_world_without_workers_passes_on_its_executor_or_its_one_thread) {
    int submitted = 0;
    shoal_world *alone = sharing_with(reopen(f, (shoal_world_desc){.threads = 1}));
    shoal_world *hosted = sharing_with(
        reopen(f, (shoal_world_desc){.threads = 3,
                                     .executor = {count_and_run, wait_for_nothing, &submitted}}));
    assert_int_equal(stats_of(alone).threads, 1);
    assert_int_equal(stats_of(hosted).threads, 3);
    assert_int_equal(simulate(alone), simulate(hosted));
    assert_true(submitted > 0);
    assert_ok(shoal_world_destroy(alone));
    assert_ok(shoal_world_destroy(hosted));
}

static void keep_code(const shoal_diagnostic *diagnostic, void *code) {
    *(shoal_status *)code = diagnostic->code;
}

TEST(a_world_cannot_both_share_and_have_threads_of_its_own) {
    shoal_world_desc wrong[] = {{.threads = 2}, {.executor = executor_with(INLINE)}};
    for (size_t i = 0; i < 2; i++) {
        shoal_status code = SHOAL_OK;
        wrong[i].workers_of = world;
        wrong[i].on_diagnostic = keep_code;
        wrong[i].diagnostic_user = &code;
        assert_null(shoal_world_create(&wrong[i]));
        assert_int_equal(code, SHOAL_ERROR_ARGUMENT);
    }
}

/* The fixture checks that the workers' block comes back with its world. */
TEST(a_world_that_runs_out_of_memory_leaves_the_workers_as_they_were) {
    pthread_t worker = worker_of(world);
    shoal_world *other = NULL;
    tracker memory;
    for (size_t call = 1; !other; call++) {
        memory = (tracker){.fail_at = call, .stays_short = true};
        other = shoal_world_create(&(shoal_world_desc){.workers_of = world,
                                                       .allocator = tracking(&memory),
                                                       .on_diagnostic = ignore_diagnostic});
        assert_true(other || memory.bytes == 0);
    }
    assert_ok(shoal_world_destroy(other));
    assert_true(pthread_equal(worker_of(world), worker));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(worlds_that_share_run_on_the_same_thread),
        CASE(the_workers_last_until_the_last_world_ends_and_leak_nothing),
        CASE(worlds_on_different_main_threads_get_the_results_of_one_thread),
        CASE(a_main_thread_runs_only_its_own_jobs_and_needs_no_worker),
        CASE(the_workers_serve_the_worlds_in_turn),
        CASE(a_call_from_a_shared_worker_is_reported_by_the_world_that_was_called),
        CASE(a_worker_that_is_another_worlds_main_thread_is_still_known_to_be_in_a_job),
        CASE(a_world_without_workers_passes_on_its_executor_or_its_one_thread),
        CASE(a_world_cannot_both_share_and_have_threads_of_its_own),
        CASE(a_world_that_runs_out_of_memory_leaves_the_workers_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
