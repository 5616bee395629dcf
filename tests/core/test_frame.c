#include "shoal/transform.h"
#include "support/support.h"

typedef struct diary {
    char text[512];
} diary;

static void note(diary *d, const char *word) {
    snprintf(d->text + strlen(d->text), sizeof d->text - strlen(d->text), "%s ", word);
}

static void note_name(const shoal_system_info *info, void *user) {
    note(user, info->name);
}

#define NOTING(callback)                                                    \
    static void note_##callback(shoal_world *world, shoal_system *system) { \
        (void)world;                                                        \
        note(shoal_system_user(system), #callback);                         \
    }
NOTING(create)
NOTING(start)
NOTING(update)
NOTING(stop)
NOTING(destroy)

TEST(systems_run_by_place_then_by_rule_then_as_added) {
    shoal_system_desc systems[] = {
        {"z", .place = SHOAL_LAST},     {"a", .after = "c, b"},
        {"b", .kind = SHOAL_GROUP},     {"c", .kind = SHOAL_BARRIER},
        {"inner", .group = "b"},        {"early", .before = SHOAL_FIXED_STEP},
        {"first", .place = SHOAL_FIRST}};
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) {
        shoal_system *added = shoal_system_add(world, &systems[i]);
        assert_ptr_equal(shoal_system_ensure(world, &systems[i]), added);
    }
    shoal_add_transforms(world);
    diary d = {{0}};
    assert_ok(shoal_world_each_system(world, note_name, &d));
    assert_string_equal(d.text, "Initialization BeginInitialization EndInitialization Simulation "
                                "BeginSimulation Transforms first early "
                                "FixedStep BeginFixedStep EndFixedStep c b inner a z EndSimulation "
                                "Presentation BeginPresentation "
                                "PresentationTransforms EndPresentation ");
    assert_ok(shoal_system_remove(shoal_system_find(world, "b")));
    assert_null(shoal_system_find(world, "inner"));
}

TEST(a_system_runs_only_while_its_queries_match) {
    diary d = {{0}};
    shoal_system *system =
        shoal_system_add(world, &(shoal_system_desc){"S", .query = SHOAL_QUERY(SHOAL_WITH(Shield)),
                                                     .user = &d, .create = note_create,
                                                     .start = note_start, .update = note_update,
                                                     .stop = note_stop, .destroy = note_destroy});
    shoal_system_watch(system, QUERY(SHOAL_WITH(Marked)));
    shoal_system_require(system, QUERY(SHOAL_WITH(Health)));
    shoal_entity entity = shoal_create(world);
    shoal_add(world, entity, Shield), shoal_enable(world, entity, Shield, false),
        run_frames(world, 1);
    shoal_add(world, entity, Health), run_frames(world, 2);
    shoal_remove(world, entity, Shield), run_frames(world, 2);
    shoal_add(world, entity, Marked), run_frames(world, 1);
    shoal_system_enable(shoal_system_find(world, SHOAL_SIMULATION), false), run_frames(world, 1);
    shoal_system_enable(shoal_system_find(world, SHOAL_SIMULATION), true), run_frames(world, 1);
    assert_ok(shoal_system_remove(system)), run_frames(world, 1);
    assert_string_equal(
        d.text, "create start update update stop start update stop start update stop destroy ");
}

TEST(systems_are_destroyed_last_created_first) {
    diary d = {{0}};
    shoal_system_add(world, &(shoal_system_desc){"A", .group = SHOAL_PRESENTATION,
                                                 .destroy = note_create, .user = &d});
    shoal_system_add(world, &(shoal_system_desc){"B", .group = SHOAL_INITIALIZATION,
                                                 .destroy = note_start, .user = &d});
    shoal_system_add(world, &(shoal_system_desc){"C", .destroy = note_stop, .user = &d});
    close_world(f);
    assert_string_equal(d.text, "stop start create ");
}

static void make_singleton(shoal_world *world, shoal_system *system) {
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_cmd_add(commands, shoal_cmd_create(commands), Health);
    shoal_system_remove(system);
}

TEST(a_system_sees_what_a_barrier_made_earlier_in_its_frame) {
    diary d = {{0}};
    shoal_system_add(world,
                     &(shoal_system_desc){"Maker", .update = make_singleton, .barrier = "Middle"});
    shoal_system_add(world, &(shoal_system_desc){"Middle", .kind = SHOAL_BARRIER});
    shoal_system_add(world,
                     &(shoal_system_desc){"User", .required = SHOAL_QUERY(SHOAL_SINGLETON(Health)),
                                          .update = note_update, .user = &d});
    run_frames(world, 1);
    assert_string_equal(d.text, "update ");
}

static void note_tick(shoal_world *world, shoal_system *system) {
    char text[32];
    snprintf(text, sizeof text, "%g", shoal_world_time(world).now * shoal_world_time(world).delta);
    note(shoal_system_user(system), text);
}

static void expect_ticks(shoal_world *world, diary *d, double delta, const char *ticks) {
    *d = (diary){{0}};
    assert_ok(shoal_world_update(world, delta));
    assert_string_equal(d->text, ticks);
}

TEST(the_fixed_step_catches_up_to_its_limit) {
    world = reopen(f, (shoal_world_desc){.threads = 1, .fixed_step = 1, .max_catch_up = 10});
    diary d;
    shoal_system_add(world, &(shoal_system_desc){"Tick", .group = SHOAL_FIXED_STEP,
                                                 .update = note_tick, .user = &d});
    expect_ticks(world, &d, 8.5, "0 1 2 3 4 5 6 7 8 ");
    expect_ticks(world, &d, 0.3, "");
    expect_ticks(world, &d, 0.3, "9 ");
    expect_ticks(world, &d, 12, "10 11 12 13 14 15 16 17 18 19 ");
    expect_ticks(world, &d, 0, "20 21 ");
}

static void count_span(const shoal_span *span, void *user) {
    __atomic_fetch_add((int *)user + span->kind, span->end_ns >= span->begin_ns, __ATOMIC_RELAXED);
}

static void create_one(shoal_batch *batch) {
    shoal_cmd_create(shoal_batch_commands(batch));
}

TEST(a_profiler_hears_of_systems_jobs_waits_and_playbacks) {
    int spans[4] = {0};
    world = reopen(f, (shoal_world_desc){.executor = executor_with(ONE_WORKER),
                                         .on_span = count_span,
                                         .span_user = spans,
                                         .time_systems = true});
    shoal_create(world);
    shoal_system_add(world, &(shoal_system_desc){"S", .job = create_one});
    assert_ok(shoal_world_update(world, 0));
    assert_memory_equal(spans, ((int[]){13, 1, 1, 1}), sizeof spans);
    close_world(f);
}

static void stir(shoal_batch *batch) {
    Health *health = shoal_write(batch, Health);
    const shoal_entity *entities = shoal_batch_entities(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        uint32_t dice =
            shoal_random(batch) + (uint32_t)(shoal_batch_first(batch) + shoal_batch_index(batch) +
                                             shoal_batch_time(batch).frame);
        health[i].points = (health[i].points * 3 + (int32_t)(dice % 1000)) % 100000;
        if (dice % 50 == 0)
            shoal_cmd_add_value(shoal_batch_commands(batch), entities[i], Team,
                                {health[i].points % 3});
        if (dice % 97 == 0)
            shoal_cmd_add_value(shoal_batch_commands(batch),
                                shoal_cmd_create(shoal_batch_commands(batch)), Target,
                                {entities[i], 1});
    }
}

static void weigh(shoal_batch *batch) {
    Target *target = shoal_write(batch, Target);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        target[i].weight++;
}

static void stir_on_workers(shoal_world *world, shoal_system *system) {
    (void)system;
    shoal_schedule(world,
                   &(shoal_job_desc){.run = stir, .query = SHOAL_QUERY(SHOAL_WRITE(Health))});
}

static void mix_in_counts(const shoal_system_info *info, void *story) {
    *(uint64_t *)story =
        *(uint64_t *)story * 31 + info->runs * 1000 + info->skips + info->commands_played;
}

/* A digest of every frame, while everything that decides whether a system runs is changed. */
static uint64_t eventful_story(fixture *f, shoal_world_desc desc) {
    shoal_world *world = reopen(f, desc);
    free(numbered(world, 40));
    shoal_system *own = shoal_system_add(world, &(shoal_system_desc){"Own", .kind = SHOAL_BARRIER});
    shoal_system *stirrer = shoal_system_add(
        world, &(shoal_system_desc){"Stir", .job = stir, .query = SHOAL_QUERY(SHOAL_WRITE(Health)),
                                    .batch_size = 8, .start = stir_on_workers});
    shoal_system *late = shoal_system_add(
        world, &(shoal_system_desc){"Late", .job = stir, .query = SHOAL_QUERY(SHOAL_WRITE(Health)),
                                    .barrier = "Own"});
    shoal_system_add(world,
                     &(shoal_system_desc){
                         "Reds", .job = stir,
                         .query = SHOAL_QUERY(SHOAL_WRITE(Health), SHOAL_WHERE(Team, &(Team){1}))});
    shoal_system_add(world,
                     &(shoal_system_desc){"Weigh", .job = weigh,
                                          .query = SHOAL_QUERY(SHOAL_TERM(
                                              Target, SHOAL_TERM_WRITE | SHOAL_TERM_CHANGED))});
    shoal_system_add(world, &(shoal_system_desc){"Both", .update = stir_on_workers, .job = weigh,
                                                 .query = SHOAL_QUERY(SHOAL_WRITE(Target))});
    shoal_system_add(world, &(shoal_system_desc){
                                "Waits", .job = stir,
                                .query = SHOAL_QUERY(SHOAL_WRITE(Health), SHOAL_WITHOUT(Team))});
    shoal_system_add(world, &(shoal_system_desc){"Shielded", .job = stir,
                                                 .query = SHOAL_QUERY(SHOAL_WRITE(Health),
                                                                      SHOAL_SINGLETON(Shield))});
    shoal_set_singleton(world, Shield, {1});
    uint64_t story = 0;
    for (int frame = 0; frame < 200; frame++) {
        shoal_system_enable(stirrer, frame % 20 < 17);
        if (frame % 30 == 29)
            shoal_destroy_all(world, QUERY(SHOAL_WITH(Target)));
        if (frame == 100)
            shoal_destroy(world, shoal_singleton(world, Shield));
        if (frame == 150)
            shoal_system_require(stirrer, QUERY(SHOAL_WITH(Marked)));
        if (frame == 170)
            shoal_system_remove(own);
        if (frame == 171)
            shoal_system_remove(late);
        shoal_world_update(world, 1.0 / 60);
        if (frame == 170)
            assert_string_equal(expect_report(f, SHOAL_ERROR_UNKNOWN_SYSTEM, "Own")->system,
                                "Late");
        story += shoal_world_hash(world);
        shoal_world_each_system(world, mix_in_counts, &story);
    }
    return story;
}

/* Timing the systems makes them all go the long way. */
TEST(small_systems_do_the_same_by_the_short_way) {
    uint64_t story = eventful_story(f, (shoal_world_desc){.threads = 1, .time_systems = true});
    assert_int_equal(eventful_story(f, (shoal_world_desc){.threads = 1}), story);
    assert_int_equal(eventful_story(f, (shoal_world_desc){.threads = 3}), story);
}

TEST(jobs_of_start_and_stop_callbacks_replay_alike) {
    free(numbered(world, 40));
    shoal_system *system = shoal_system_add(
        world, &(shoal_system_desc){"Stir", .start = stir_on_workers, .update = stir_on_workers,
                                    .stop = stir_on_workers});
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    assert_ok(shoal_world_snapshot(world, snapshot));
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(shoal_world_restore(world, snapshot));
        run_frames(world, 1);
        shoal_system_enable(system, false);
        run_frames(world, 1);
        hashes[i] = shoal_world_hash(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
    shoal_snapshot_destroy(snapshot);
}

static void call_the_world_in_frame_5(shoal_batch *batch) {
    if (shoal_batch_time(batch).frame == 5)
        shoal_create(shoal_batch_data(batch));
}

TEST(a_small_system_is_still_a_job) {
    world = reopen(f, (shoal_world_desc){.threads = 1});
    with_health(world, 1);
    shoal_system_add(
        world, &(shoal_system_desc){"Small", .job = call_the_world_in_frame_5, .user = world});
    run_frames(world, 5);
    assert_string_equal(expect_report(f, SHOAL_ERROR_IN_JOB, "record")->system, "Small");
}

TEST(one_wrong_delta_does_not_last_for_ever) {
    assert_int_equal(shoal_world_update(world, 1.8e10), SHOAL_ERROR_LIMIT);
    expect_report(f, SHOAL_ERROR_LIMIT, "wrapped round");
    assert_int_equal(shoal_world_time(world).frame, 0);
    assert_ok(shoal_world_update(world, 4.3e6));
    expect_report(f, SHOAL_WARNING_DROPPED, "skips");
    run_frames(world, 12000);
    uint64_t ticks = shoal_world_time(world).tick;
    run_frames(world, 10);
    assert_int_equal(shoal_world_time(world).tick, ticks + 10);
}

TEST(a_world_restores_its_own_snapshot_whatever_its_step) {
    world = reopen(f, (shoal_world_desc){.threads = 1, .fixed_step = 1e-320});
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    assert_ok(shoal_world_snapshot(world, snapshot));
    assert_ok(shoal_world_restore(world, snapshot));
    shoal_snapshot_destroy(snapshot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(small_systems_do_the_same_by_the_short_way),
        CASE(jobs_of_start_and_stop_callbacks_replay_alike),
        CASE(a_small_system_is_still_a_job),
        CASE(systems_run_by_place_then_by_rule_then_as_added),
        CASE(a_system_runs_only_while_its_queries_match),
        CASE(systems_are_destroyed_last_created_first),
        CASE(a_system_sees_what_a_barrier_made_earlier_in_its_frame),
        CASE(the_fixed_step_catches_up_to_its_limit),
        CASE(a_profiler_hears_of_systems_jobs_waits_and_playbacks),
        CASE(one_wrong_delta_does_not_last_for_ever),
        CASE(a_world_restores_its_own_snapshot_whatever_its_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
