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

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(systems_run_by_place_then_by_rule_then_as_added),
        CASE(a_system_runs_only_while_its_queries_match),
        CASE(systems_are_destroyed_last_created_first),
        CASE(a_system_sees_what_a_barrier_made_earlier_in_its_frame),
        CASE(the_fixed_step_catches_up_to_its_limit),
        CASE(a_profiler_hears_of_systems_jobs_waits_and_playbacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
