#include "support/support.h"

#include <sched.h>
#include <stdatomic.h>
#include <time.h>

static void dawdle(shoal_batch *batch) {
    if (shoal_random(batch) % 4 == 0)
        nanosleep(&(struct timespec){0, shoal_random(batch) % 200000}, NULL);
}

static void triple_health(shoal_batch *batch) {
    dawdle(batch);
    Health *health = shoal_write(batch, Health);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        health[i].points = (health[i].points * 3 + (int32_t)(shoal_random(batch) % 7)) % 1000;
}

static void feed_shield(shoal_batch *batch) {
    dawdle(batch);
    const Health *health = shoal_read(batch, Health);
    Shield *shields = shoal_write(batch, Shield);
    bool *on = shoal_write_enabled(batch, Shield);
    int32_t *copy = shoal_batch_scratch(batch, shoal_batch_count(batch) * sizeof *copy);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        copy[i] = health[i].points;
        shields[i].strength += copy[i];
        on[i] = copy[i] % 3;
    }
}

static void replace_weakest(shoal_batch *batch) {
    dawdle(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        if (shoal_read(batch, Health)[i].points < 20) {
            shoal_cmd_instantiate(shoal_batch_commands(batch), shoal_batch_entities(batch)[i]);
            shoal_cmd_destroy(shoal_batch_commands(batch), shoal_batch_entities(batch)[i]);
        }
}

static uint64_t run_chain(fixture *f, shoal_world_desc desc) {
    shoal_world *world = reopen(f, desc);
    free(numbered(world, 10000));
    shoal_add_all(world, QUERY(SHOAL_WITH(Health)), Shield);
    shoal_system_desc systems[] = {
        {"A", .job = triple_health, .query = SHOAL_QUERY(SHOAL_WRITE(Health))},
        {"B", .job = feed_shield, .query = SHOAL_QUERY(SHOAL_READ(Health), SHOAL_TOGGLE(Shield))},
        {"C", .job = replace_weakest, .query = SHOAL_QUERY(SHOAL_READ(Health), SHOAL_WITH(Shield))},
        {"D", .job = triple_health,
         .query = SHOAL_QUERY(SHOAL_WRITE(Health), SHOAL_WITHOUT(Shield))},
    };
    for (size_t i = 0; i < 4; i++) {
        systems[i].batch_size = 256;
        assert_non_null(shoal_system_add(world, &systems[i]));
    }
    return run_frames(world, 2), shoal_world_hash(world);
}

TEST(dependencies_hold_under_random_delays_on_every_schedule) {
    uint64_t hash = run_chain(f, (shoal_world_desc){.threads = 1});
    for (int turn = 0; turn < 3; turn++)
        assert_int_equal(run_chain(f, (shoal_world_desc){.threads = 8}), hash);
    for (schedule order = 0; order < SCHEDULE_COUNT; order++)
        assert_int_equal(
            run_chain(f, (shoal_world_desc){.threads = 1, .executor = executor_with(order)}), hash);
    assert_int_not_equal(run_chain(f, (shoal_world_desc){.threads = 8, .seed = 1}), hash);
}

static void meet(shoal_batch *batch) {
    atomic_int *arrived = shoal_batch_data(batch);
    ++*arrived;
    for (uint64_t end = shoal_clock_ns() + 20000000000U; *arrived < 2 && shoal_clock_ns() < end;)
        sched_yield();
    *arrived += *arrived >= 2 ? 10 : -1;
}

TEST(readers_overlap) {
    with_health(world, 1);
    atomic_int arrived = 0;
    shoal_job_desc reader = {
        .run = meet, .query = SHOAL_QUERY(SHOAL_READ(Health)), .data = &arrived};
    shoal_job first = shoal_schedule(world, &reader);
    assert_ok(shoal_wait(world, shoal_combine(world, first, shoal_schedule(world, &reader))));
    assert_int_equal(arrived, 22);
}

static void set_from_data(shoal_batch *batch) {
    shoal_write(batch, Health)->points = *(int32_t *)shoal_batch_data(batch);
}

TEST(the_main_thread_waits_for_a_writer_whose_data_was_copied) {
    world = reopen(f, (shoal_world_desc){.executor = executor_with(REVERSED)});
    shoal_entity entity = with_health(world, 1);
    int32_t points = 5;
    shoal_schedule(world, &(shoal_job_desc){.run = set_from_data,
                                            .query = SHOAL_QUERY(SHOAL_WRITE(Health)),
                                            .data = &points,
                                            .data_size = sizeof points});
    points = 6;
    assert_int_equal(health_of(world, entity), 5);
}

static void note_index(shoal_batch *batch) {
    *(uint64_t *)shoal_batch_result(batch) = shoal_batch_index(batch) + 1;
}

static void append_digit(void *total, const void *part) {
    *(uint64_t *)total = *(uint64_t *)total * 10 + *(const uint64_t *)part;
}

TEST(results_fold_in_the_order_of_batches) {
    world = reopen(f, (shoal_world_desc){.executor = executor_with(SHUFFLED)});
    uint64_t digits = 0;
    shoal_job job = shoal_schedule_for(world, 65,
                                       &(shoal_job_desc){.run = note_index,
                                                         .batch_size = 10,
                                                         .reduce = append_digit,
                                                         .result = &digits,
                                                         .result_size = sizeof digits});
    shoal_wait(world, shoal_combine(world, job, job));
    assert_int_equal(digits, 1234567);
}

static void list_rows(shoal_batch *batch) {
    char *text = shoal_batch_data(batch);
    const bool *mask = shoal_batch_mask(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        text[strlen(text)] =
            (char)(mask && !mask[i] ? '-' : '0' + shoal_read(batch, Health)[i].points);
    text[strlen(text)] = '|';
}

static void expect_rows(shoal_world *world, const shoal_query *query, bool whole,
                        const char *expected) {
    char text[64] = {0};
    shoal_each(world, &(shoal_job_desc){
                          .run = list_rows, .query = *query, .data = text, .whole_batches = whole});
    assert_string_equal(text, expected);
}

TEST(switches_split_a_batch_into_runs_or_give_a_mask) {
    shoal_entity *e = numbered(world, 7);
    shoal_add_many(world, e, 6, Shield);
    shoal_enable(world, e[0], Shield, false), shoal_enable(world, e[3], Shield, false);
    expect_rows(world, QUERY(SHOAL_READ(Health), SHOAL_WITH(Shield)), false, "12|45|");
    expect_rows(world, QUERY(SHOAL_READ(Health), SHOAL_WITH(Shield)), true, "-12-45|");
    expect_rows(world, QUERY(SHOAL_READ(Health), SHOAL_WITHOUT(Shield)), false, "6|0|3|");
    shoal_add(world, e[3], Marked);
    expect_rows(world, QUERY(SHOAL_READ(Health), SHOAL_ANY(Shield), SHOAL_ANY(Marked)), false,
                "3|1254|");
    free(e);
}

TEST(archetypes_come_by_name_and_shared_value_whatever_their_past) {
    shoal_entity *e = numbered(world, 4);
    shoal_add_value(world, e[0], Team, {256}), shoal_add_value(world, e[1], Team, {-3}),
        shoal_add_value(world, e[2], Team, {2});
    shoal_add(world, e[3], Marked);
    expect_rows(world, QUERY(SHOAL_READ(Health)), false, "3|1|2|0|");
    expect_rows(world, QUERY(SHOAL_READ(Health), SHOAL_WHERE(Team, &(Team){2})), false, "2|");
    shoal_add(world, e[3], shoal_disabled);
    expect_rows(world, QUERY(SHOAL_READ(Health), SHOAL_WITHOUT(Team)), false, "");
    expect_rows(world, QUERY(SHOAL_READ(Health), SHOAL_WITH(shoal_disabled)), false, "3|");
    free(e);
}

static void count_and_write(shoal_batch *batch) {
    *(atomic_size_t *)shoal_batch_data(batch) += shoal_batch_count(batch);
    (void)shoal_write(batch, Health);
}

static size_t rows_seen(shoal_world *world, atomic_size_t *rows) {
    *rows = 0;
    run_frames(world, 1);
    return *rows;
}

TEST(a_change_filter_passes_what_others_changed_and_not_its_own_writes) {
    shoal_entity *e = numbered(world, 5000);
    atomic_size_t rows;
    shoal_system_add(world,
                     &(shoal_system_desc){.name = "Watch",
                                          .job = count_and_write,
                                          .user = &rows,
                                          .query = SHOAL_QUERY(SHOAL_TERM(
                                              Health, SHOAL_TERM_WRITE | SHOAL_TERM_CHANGED))});
    assert_int_equal(rows_seen(world, &rows), 5000);
    assert_int_equal(rows_seen(world, &rows), 0);
    shoal_get(world, e[0], Health);
    shoal_set(world, e[1500], Health, {1});
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    shoal_world_snapshot(world, snapshot);
    assert_int_equal(rows_seen(world, &rows), 1024);
    shoal_add(world, e[0], Marked);
    assert_int_equal(rows_seen(world, &rows), 1025);
    shoal_world_restore(world, snapshot);
    shoal_snapshot_destroy(snapshot);
    assert_int_equal(rows_seen(world, &rows), 1024);
    free(e);
}

static void strike(shoal_batch *batch) {
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        shoal_entity target = shoal_read(batch, Target)[i].entity;
        shoal_lookup_write(batch, target, Health)->points -=
            shoal_lookup(batch, target, Team)->side;
        shoal_buffer hits = shoal_lookup_buffer(batch, target, Hit);
        shoal_buffer_append(&hits, Hit, {shoal_batch_entities(batch)[i], 1});
        shoal_lookup_enable(batch, target, Shield, !shoal_lookup_enabled(batch, target, Shield));
    }
}

TEST(a_serial_job_writes_other_entities) {
    shoal_entity victim = with_health(world, 10000), attacker = shoal_create(world);
    shoal_add(world, victim, Hit), shoal_add(world, victim, Shield),
        shoal_add_value(world, victim, Team, {2});
    shoal_add_value(world, attacker, Target, {victim, 0});
    shoal_instantiate_many(world, attacker, 3000, NULL);
    shoal_schedule(world, &(shoal_job_desc){.run = strike,
                                            .serial = true,
                                            .query = SHOAL_QUERY(
                                                SHOAL_READ(Target), SHOAL_LOOKUP_WRITE(Health),
                                                SHOAL_LOOKUP_WRITE(Hit), SHOAL_LOOKUP_WRITE(Shield),
                                                SHOAL_LOOKUP(Team))});
    assert_int_equal(shoal_get_buffer(world, victim, Hit).count, 3001);
    assert_int_equal(health_of(world, victim), 10000 - 2 * 3001);
    assert_false(shoal_is_enabled(world, victim, Shield));
}

static void note_end(shoal_batch *batch) {
    *(size_t *)shoal_batch_data(batch) = shoal_batch_first(batch) + shoal_batch_count(batch);
}

TEST(the_count_of_rows_bounds_every_batch_whatever_is_switched_off) {
    shoal_entity *e = numbered(world, 8);
    shoal_add_many(world, e, 8, Shield);
    shoal_enable(world, e[2], Shield, false);
    size_t end = 0;
    shoal_query shielded = SHOAL_QUERY(SHOAL_READ(Shield));
    shoal_each(world, &(shoal_job_desc){.run = note_end, .query = shielded, .data = &end});
    assert_int_equal(shoal_count(world, &shielded), 7);
    assert_int_equal(shoal_count_rows(world, &shielded), 8);
    assert_int_equal(end, 8);
    free(e);
}

static void touch_health(shoal_batch *batch) {
    shoal_write(batch, Health)->points++;
}

static void count_handles(shoal_world *world, shoal_system *system) {
    size_t *handed_over = shoal_system_user(system);
    shoal_job job = shoal_schedule(
        world, &(shoal_job_desc){.run = touch_health, .query = SHOAL_QUERY(SHOAL_WRITE(Health))});
    handed_over[0] += job.id != 0;
    shoal_wait(world, job);
    job = shoal_schedule_task(world, &(shoal_job_desc){.run = dawdle});
    handed_over[1] += job.id != 0;
}

TEST(a_scheduled_job_that_proved_small_runs_at_once_but_a_task_never_does) {
    size_t handed_over[2] = {0}, frames = 0;
    shoal_entity entity = with_health(world, 0);
    shoal_system_add(world,
                     &(shoal_system_desc){"Small", .update = count_handles, .user = handed_over});
    /* A busy machine may hold up any number of runs, but not all. */
    for (; frames < 5000 && (frames < 20 || handed_over[0] == frames); frames++)
        run_frames(world, 1);
    assert_true(handed_over[0] > 0 && handed_over[0] < frames);
    assert_int_equal(handed_over[1], frames);
    assert_int_equal(health_of(world, entity), frames);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(the_count_of_rows_bounds_every_batch_whatever_is_switched_off),
        CASE(dependencies_hold_under_random_delays_on_every_schedule),
        CASE(readers_overlap),
        CASE(the_main_thread_waits_for_a_writer_whose_data_was_copied),
        CASE(results_fold_in_the_order_of_batches),
        CASE(switches_split_a_batch_into_runs_or_give_a_mask),
        CASE(archetypes_come_by_name_and_shared_value_whatever_their_past),
        CASE(a_change_filter_passes_what_others_changed_and_not_its_own_writes),
        CASE(a_serial_job_writes_other_entities),
        CASE(a_scheduled_job_that_proved_small_runs_at_once_but_a_task_never_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
