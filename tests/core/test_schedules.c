/* A job that runs as it is scheduled must leave the same world as one that is handed over. */
#include "support/support.h"

typedef void (*story_fn)(shoal_world *world);

static uint64_t digest_of_export(shoal_world *world) {
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    assert_ok(shoal_world_export(world, snapshot));
    size_t size;
    const unsigned char *bytes = shoal_snapshot_bytes(snapshot, &size);
    uint64_t digest = 0;
    for (size_t i = 0; i < size; i++)
        digest = (digest ^ bytes[i]) * 0x100000001B3U;
    shoal_snapshot_destroy(snapshot);
    return digest;
}

/* The export has everything: the order of rows, the stamps and the placeholders. */
static void on_every_schedule(fixture *f, story_fn story) {
    story(reopen(f, (shoal_world_desc){.threads = 1}));
    uint64_t digest = digest_of_export(f->world);
    story(reopen(f, (shoal_world_desc){.threads = 3}));
    assert_int_equal(digest_of_export(f->world), digest);
    story(reopen(f, (shoal_world_desc){.threads = 3, .executor = executor_with(REVERSED)}));
    assert_int_equal(digest_of_export(f->world), digest);
}

static void do_nothing(shoal_batch *batch) {
    (void)batch;
}

static void create_one(shoal_batch *batch) {
    shoal_cmd_create(shoal_batch_commands(batch));
}

static void schedule_nothing(shoal_world *world, shoal_system *system) {
    (void)system;
    shoal_schedule_task(world, &(shoal_job_desc){.run = do_nothing});
}

static void schedule_a_creation(shoal_world *world, shoal_system *system) {
    (void)system;
    shoal_schedule_task(world, &(shoal_job_desc){.run = create_one});
}

static void look_around(shoal_world *world) {
    assert_ok(shoal_each(world, &(shoal_job_desc){.run = do_nothing}));
}

static void record_around_callbacks(shoal_world *world) {
    shoal_entity root = shoal_create(world), part = shoal_create(world);
    shoal_set_parent(world, part, root);
    shoal_add(world, root, shoal_prefab);
    shoal_entity instance = shoal_cmd_instantiate(shoal_barrier_commands(world, NULL), root);
    shoal_system_add(world, &(shoal_system_desc){"Idle", .create = schedule_nothing});
    shoal_cmd_add(shoal_barrier_commands(world, NULL), instance, Health);
    shoal_system_add(world, &(shoal_system_desc){"Busy", .create = schedule_a_creation});
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_cmd_add(commands, instance, Shield);
    shoal_cmd_add(commands, shoal_cmd_child(commands, instance, part), Marked);
    run_frames(world, 1);
    instance = shoal_resolve(world, instance);
    assert_true(shoal_has(world, instance, Health) && shoal_has(world, instance, Shield));
    assert_true(shoal_has(world, shoal_first_child(world, instance), Marked));
}

TEST(placeholders_outlast_the_callbacks_of_systems_that_are_added_meanwhile) {
    on_every_schedule(f, record_around_callbacks);
}

static void record_around_jobs(shoal_world *world) {
    shoal_entity root = shoal_create(world), part = shoal_create(world);
    shoal_set_parent(world, part, root);
    shoal_add(world, root, shoal_prefab);
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_entity instance = shoal_cmd_instantiate(commands, root);
    look_around(world);
    shoal_entity pair = shoal_cmd_create_many(commands, 2);
    schedule_a_creation(world, NULL);
    Health *health = shoal_cmd_column(commands, Health);
    assert_non_null(health);
    look_around(world);
    health[1].points = 7;
    shoal_cmd_add(commands, shoal_cmd_child(commands, instance, part), Marked);
    run_frames(world, 1);
    assert_int_equal(health_of(world, shoal_resolve(world, shoal_nth(pair, 1))), 7);
    assert_true(shoal_has(world, shoal_first_child(world, shoal_resolve(world, instance)), Marked));
}

TEST(a_writer_stays_good_across_jobs_and_iterations) {
    on_every_schedule(f, record_around_jobs);
}

static void record_both_ways(shoal_batch *batch) {
    shoal_entity entity = *shoal_batch_entities(batch);
    shoal_cmd_set(shoal_barrier_commands(shoal_batch_data(batch), NULL), entity, Health, {2});
    shoal_cmd_set(shoal_batch_commands(batch), entity, Health, {1});
}

static void iterate_and_record(shoal_world *world) {
    shoal_entity entity = with_health(world, 0);
    schedule_nothing(world, NULL);
    shoal_each(world, &(shoal_job_desc){.run = record_both_ways, .data = world});
    run_frames(world, 1);
    assert_int_equal(health_of(world, entity), 2);
}

TEST(an_iteration_plays_ahead_of_what_the_main_thread_records_inside_it) {
    on_every_schedule(f, iterate_and_record);
}

static void double_part(shoal_batch *batch) {
    *(int *)shoal_batch_result(batch) *= 2;
}

static void add_part(void *total, const void *part) {
    *(int *)total += *(const int *)part;
}

static void chain_results(shoal_world *world) {
    int total = 1;
    shoal_job_desc job = {.run = double_part,
                          .batch_size = 1,
                          .reduce = add_part,
                          .result = &total,
                          .result_size = sizeof total};
    job.after = shoal_schedule_for(world, 3, &job);
    shoal_wait(world, shoal_schedule_for(world, 3, &job));
    assert_int_equal(total, 36);
}

TEST(a_result_starts_as_the_job_before_left_it) {
    on_every_schedule(f, chain_results);
}

TEST(a_writer_that_has_failed_still_says_so_after_a_job) {
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    assert_null(shoal_cmd_column(commands, Health));
    look_around(world);
    assert_true(shoal_commands_failed(commands));
    assert_int_equal(shoal_world_update(world, 0), SHOAL_ERROR_ARGUMENT);
    expect_report(f, SHOAL_ERROR_ARGUMENT, "directly after");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(placeholders_outlast_the_callbacks_of_systems_that_are_added_meanwhile),
        CASE(a_writer_stays_good_across_jobs_and_iterations),
        CASE(an_iteration_plays_ahead_of_what_the_main_thread_records_inside_it),
        CASE(a_result_starts_as_the_job_before_left_it),
        CASE(a_writer_that_has_failed_still_says_so_after_a_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
