#include "support/support.h"

#include <math.h>
#include <time.h>

typedef struct diary {
    size_t count;
    shoal_time times[16];
    double fraction;
} diary;

static void note_time(shoal_batch *batch) {
    diary *seen = shoal_batch_data(batch);
    seen->times[seen->count++] = shoal_batch_time(batch);
    seen->fraction = shoal_batch_tick_fraction(batch);
}

static void add_diary(shoal_world *world, const char *name, const char *group, diary *seen) {
    if (!shoal_count(world, QUERY(SHOAL_WITH(Health))))
        with_health(world, 1);
    shoal_system_add(world,
                     &(shoal_system_desc){name, .group = group, .job = note_time, .user = seen,
                                          .query = SHOAL_QUERY(SHOAL_WRITE(Health))});
}

TEST(ticks_go_on_from_where_they_were_when_the_step_changes) {
    world = reopen(f, (shoal_world_desc){.threads = 2, .fixed_step = 0.25, .max_catch_up = 9});
    diary ticks = {0};
    add_diary(world, "Tick", SHOAL_FIXED_STEP, &ticks);
    shoal_world_update(world, 0.625);
    assert_ok(shoal_world_set_fixed_step(world, 0.5));
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    shoal_world_export(world, snapshot);
    uint64_t hash = shoal_world_hash(world);
    size_t size;
    const void *exported = shoal_snapshot_bytes(snapshot, &size);
    void *bytes = memcpy(malloc(size), exported, size);
    shoal_snapshot_destroy(snapshot);

    world = reopen(f, (shoal_world_desc){.threads = 1});
    add_diary(world, "Tick", SHOAL_FIXED_STEP, &ticks);
    assert_ok(shoal_world_import(world, bytes, size));
    assert_int_equal(shoal_world_hash(world), hash);
    assert_true(shoal_world_fixed_step(world) == 0.5);
    shoal_world_update(world, 1);
    double due[] = {0, 0.25, 0.5, 0.75, 1.25};
    assert_int_equal(ticks.count, 5);
    for (size_t i = 0; i < 5; i++)
        assert_true(ticks.times[i].now == due[i] && ticks.times[i].delta == (i < 3 ? 0.25 : 0.5));
    free(bytes);
}

static void change_step(shoal_world *world, shoal_system *system) {
    (void)system;
    shoal_world_set_fixed_step(world, 1);
}

TEST(a_wrong_change_of_the_step_is_refused) {
    double wrong[] = {0, -1, NAN, INFINITY};
    for (size_t i = 0; i < 4; i++) {
        shoal_world_set_fixed_step(world, wrong[i]);
        expect_report(f, SHOAL_ERROR_ARGUMENT, "a tick cannot last");
    }
    shoal_system_add(
        world, &(shoal_system_desc){"Inside", .group = SHOAL_FIXED_STEP, .update = change_step});
    shoal_system_add(world, &(shoal_system_desc){"Local", .local = true, .update = change_step});
    shoal_world_update(world, 0);
    expect_report(f, SHOAL_ERROR_REENTRANT, "during a tick");
    expect_report(f, SHOAL_ERROR_LOCAL, "change the fixed step");
    assert_true(shoal_world_fixed_step(world) == 1.0 / 60);
}

TEST(a_long_frame_is_capped_and_leaves_a_fraction_of_a_tick) {
    world =
        reopen(f, (shoal_world_desc){
                      .threads = 2, .fixed_step = 0.25, .max_delta = 0.3125, .max_catch_up = 9});
    diary frames = {0};
    add_diary(world, "Draw", SHOAL_PRESENTATION, &frames);
    assert_ok(shoal_world_update(world, 1e12));
    assert_true(shoal_world_time(world).now == 0.3125);
    assert_int_equal(shoal_world_time(world).tick, 2);
    assert_true(shoal_world_tick_fraction(world) == 0.25 && frames.fraction == 0.25);
    shoal_world_update(world, 0.125);
    assert_true(frames.fraction == 0.75);
}

TEST(a_group_runs_alone_and_only_the_fixed_steps_moves_the_clock) {
    diary ticks = {0}, frames = {0};
    add_diary(world, "Tick", SHOAL_FIXED_STEP, &ticks);
    add_diary(world, "Draw", SHOAL_PRESENTATION, &frames);
    assert_ok(shoal_world_update_group(world, SHOAL_SIMULATION, 0.02));
    assert_ok(shoal_world_update_group(world, SHOAL_FIXED_STEP, 0.02));
    assert_int_equal(ticks.count, 3);
    assert_int_equal(frames.count, 0);
    assert_ok(shoal_world_update_group(world, SHOAL_PRESENTATION, 0.5));
    assert_int_equal(ticks.count, 3);
    assert_true(frames.count == 1 && frames.times[0].delta == 0.5 && frames.times[0].now == 0.04);
    assert_true(shoal_world_time(world).delta == 0.02 && shoal_world_time(world).frame == 2);
    shoal_world_update_group(world, "Draw", 0);
    expect_report(f, SHOAL_ERROR_UNKNOWN_SYSTEM, "no group Draw");
}

static void doze(shoal_batch *batch) {
    (void)batch;
    nanosleep(&(struct timespec){0, 1000000}, NULL);
}

static void read_health(shoal_world *world, shoal_system *system) {
    (void)system;
    shoal_get_singleton(world, Health);
}

static void check_waits(const shoal_system_info *info, void *user) {
    (void)user;
    assert_true(info->wait_ns <= info->update_ns);
    assert_int_equal(info->wait_ns > 0,
                     !strcmp(info->name, "Reader") || !strcmp(info->name, SHOAL_SIMULATION));
}

TEST(waiting_is_counted_apart) {
    /* This executor runs a job only when it is waited for. */
    world =
        reopen(f, (shoal_world_desc){.executor = executor_with(REVERSED), .time_systems = true});
    with_health(world, 1);
    shoal_system_add(world, &(shoal_system_desc){"Writer", .job = doze,
                                                 .query = SHOAL_QUERY(SHOAL_WRITE(Health))});
    shoal_system_add(world, &(shoal_system_desc){"Reader", .update = read_health});
    run_frames(world, 1);
    shoal_world_each_system(world, check_waits, NULL);
}

SHOAL_TAG(Drawn, SHOAL_LOCAL);

static void mark_drawn(shoal_batch *batch) {
    note_time(batch);
    shoal_cmd_add(shoal_batch_commands(batch), shoal_batch_entities(batch)[0], Drawn);
}

static void add_artist(shoal_world *world, diary *seen) {
    shoal_system_add(world, &(shoal_system_desc){"Artist", .local = true, .group = SHOAL_FIXED_STEP,
                                                 .job = mark_drawn, .user = seen,
                                                 .query = SHOAL_QUERY(SHOAL_READ(Health))});
}

TEST(a_step_has_one_tick_and_only_what_is_simulated_and_opens_presentation) {
    diary ticks = {0}, late = {0}, opening = {0}, drawn = {0};
    add_diary(world, "Tick", SHOAL_FIXED_STEP, &ticks);
    add_diary(world, "Late", SHOAL_PRESENTATION, &late);
    shoal_system_add(world, &(shoal_system_desc){"Opening", .group = SHOAL_PRESENTATION,
                                                 .place = SHOAL_OPENING, .job = note_time,
                                                 .user = &opening,
                                                 .query = SHOAL_QUERY(SHOAL_READ(Health))});
    add_artist(world, &drawn);
    for (int i = 0; i < 3; i++)
        assert_ok(shoal_world_step(world));
    assert_true(ticks.count == 3 && opening.count == 3 && late.count == 0 && drawn.count == 0);
    assert_true(ticks.times[2].tick == 2 && ticks.times[2].frame == 3 &&
                ticks.times[2].delta == 1.0 / 60);
}

TEST(presenting_runs_local_systems_and_leaves_no_trace_in_a_snapshot) {
    diary ticks = {0}, drawn = {0};
    add_diary(world, "Tick", SHOAL_FIXED_STEP, &ticks);
    add_artist(world, &drawn);
    shoal_world_step(world);
    shoal_cmd_create(shoal_barrier_commands(world, NULL));
    shoal_snapshot *before = shoal_snapshot_create(world), *after = shoal_snapshot_create(world);
    shoal_world_snapshot(world, before);
    assert_ok(shoal_world_present(world, 0.25, 0.75));
    assert_true(ticks.count == 1 && drawn.count == 1 && drawn.times[0].delta == 0.25 &&
                drawn.fraction == 0.75);
    assert_int_equal(shoal_count(world, QUERY(SHOAL_WITH(Drawn))), 1);
    shoal_world_snapshot(world, after);
    size_t size, other_size;
    const void *bytes = shoal_snapshot_bytes(before, &size),
               *other = shoal_snapshot_bytes(after, &other_size);
    assert_int_equal(size, other_size);
    assert_memory_equal(bytes, other, size);
    shoal_snapshot_destroy(before);
    shoal_snapshot_destroy(after);
    shoal_world_present(world, 0, 1.5);
    expect_report(f, SHOAL_ERROR_ARGUMENT, "no fraction");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(ticks_go_on_from_where_they_were_when_the_step_changes),
        CASE(a_wrong_change_of_the_step_is_refused),
        CASE(a_long_frame_is_capped_and_leaves_a_fraction_of_a_tick),
        CASE(a_group_runs_alone_and_only_the_fixed_steps_moves_the_clock),
        CASE(waiting_is_counted_apart),
        CASE(a_step_has_one_tick_and_only_what_is_simulated_and_opens_presentation),
        CASE(presenting_runs_local_systems_and_leaves_no_trace_in_a_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
