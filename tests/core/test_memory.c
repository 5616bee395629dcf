/* Memory must follow what is alive, with no trim; and a trim must keep every promise. */
#include "support/support.h"

#define MB ((size_t)1 << 20)
enum { SETTLING_FRAMES = 200 };

typedef struct {
    float values[50];
} Body;
SHOAL_COMPONENT(Body, SHOAL_F32(values));

typedef struct {
    float values[51];
} Hull;
SHOAL_COMPONENT(Hull, SHOAL_F32(values));

#define TYPES(...) ((const shoal_type *[]){__VA_ARGS__, NULL})

static void do_nothing(shoal_batch *batch) {
    (void)batch;
}

TEST(a_shared_value_that_keeps_changing_leaves_nothing_behind) {
    for (int frames = 0; frames < 2; frames++) {
        world = reopen(f, (shoal_world_desc){.threads = 2});
        shoal_entity *all = malloc(5000 * sizeof *all);
        shoal_create_many(world, TYPES(SHOAL_TYPE(Body), SHOAL_TYPE(Team)), 5000, all);
        size_t start = f->memory.bytes;
        for (int32_t side = 1; side < 100; side++) {
            /* Each value keeps one straggler. */
            assert_ok(shoal_add_at(world, all + side, 5000 - (size_t)side, SHOAL_TYPE(Team), &side,
                                   NULL));
            run_frames(world, frames);
            assert_in_range(f->memory.bytes, 0, 2 * start + MB);
        }
        free(all);
    }
}

TEST(empty_archetypes_go_with_frames_or_without) {
    static numbered_tags tags;
    const shoal_type *const *types = declare_tags(&tags, 16);
    shoal_entity entity = shoal_create(world);
    for (uint32_t step = 1; step < 30000; step++) {
        const shoal_type *type = types[__builtin_ctz(step)];
        if (shoal_has_at(world, entity, type, NULL))
            shoal_remove_at(world, &entity, 1, type, NULL);
        else
            shoal_add_at(world, &entity, 1, type, NULL, NULL);
    }
    assert_in_range(stats_of(world).archetypes, 200, 2100);
    run_frames(world, SETTLING_FRAMES);
    assert_int_equal(stats_of(world).archetypes, 1);
}

TEST(queries_that_are_never_asked_again_are_forgotten) {
    static numbered_tags tags;
    const shoal_type *const *types = declare_tags(&tags, 40);
    shoal_system_add(world, &(shoal_system_desc){"Kept", .job = do_nothing,
                                                 .query = SHOAL_QUERY(SHOAL_WITH(Health))});
    with_health(world, 1);
    for (size_t i = 0; i < (size_t)39 * 39 * 39; i++)
        shoal_count(world, QUERY({types[i % 39], 0, NULL}, {types[39], SHOAL_TERM_NONE, NULL},
                                 {types[(i % 39 + 1 + i / 39 % 38) % 39],
                                  (uint32_t)1 << (i / 1521 % 3), NULL},
                                 {SHOAL_TYPE(Health), (uint32_t)1 << (i / 4563 % 3), NULL}));
    assert_in_range(f->memory.bytes, 0, MB);
    run_frames(world, SETTLING_FRAMES);
}

static void spawn_bodies(shoal_batch *batch) {
    shoal_commands *commands = shoal_batch_commands(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        shoal_cmd_add_value(commands, shoal_cmd_create(commands), Body, {{1}});
    assert_non_null(shoal_batch_scratch(batch, 2 * MB));
}

static void load_level_by_commands(shoal_world *world) {
    shoal_schedule_for(world, 100000, &(shoal_job_desc){.run = spawn_bodies});
    assert_non_null(shoal_frame_memory(world, 8 * MB));
    run_frames(world, 1);
    assert_ok(shoal_destroy_all(world, QUERY(SHOAL_WITH(Body))));
}

static void record_a_little(shoal_world *world, shoal_system *system) {
    (void)system;
    shoal_commands *commands = shoal_barrier_commands(world, SHOAL_BEGIN_INITIALIZATION);
    size_t count = shoal_world_time(world).frame == 1 ? 50000 : 1;
    for (size_t i = 0; i < count; i++)
        shoal_cmd_set(commands, shoal_singleton(world, Hull), Hull, {{1}});
}

TEST(after_a_burst_the_world_settles_by_itself) {
    shoal_set_singleton(world, Hull, {{0}});
    shoal_system_add(world, &(shoal_system_desc){"Busy", .update = record_a_little});
    load_level_by_commands(world);
    assert_true(f->memory.bytes > 50 * MB);
    run_frames(world, SETTLING_FRAMES);
    assert_in_range(f->memory.bytes, 0, (size_t)100000 * 16 + 2 * MB);
}

TEST(a_burst_that_comes_every_second_allocates_nothing) {
    world = reopen(f, (shoal_world_desc){.threads = 1});
    size_t calls = 0;
    for (int second = 0; second < 6; second++) {
        calls = second == 3 ? f->memory.calls : calls;
        load_level_by_commands(world);
        run_frames(world, 59);
    }
    assert_int_equal(f->memory.calls, calls);
}

TEST(spares_are_given_up_before_memory_runs_out) {
    load_level_by_commands(world);
    f->memory.most_bytes = f->memory.bytes;
    size_t fitting = f->memory.bytes * 8 / 10 / (sizeof(Hull) + 16);
    assert_ok(shoal_create_many(world, TYPES(SHOAL_TYPE(Hull)), fitting, NULL));
}

TEST(a_refused_call_gives_back_what_it_took) {
    shoal_entity source;
    shoal_create_many(world, TYPES(SHOAL_TYPE(Body)), 1, &source);
    size_t before = f->memory.bytes;
    f->memory.most_bytes = 60 * MB;
    assert_int_equal(shoal_instantiate_many(world, source, 1000000, NULL),
                     SHOAL_ERROR_OUT_OF_MEMORY);
    expect_report(f, SHOAL_ERROR_OUT_OF_MEMORY, "making entities");
    assert_in_range(f->memory.bytes, 0, before + 20000);
}

TEST(a_restore_to_a_small_world_lets_the_large_one_go) {
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    assert_ok(shoal_world_snapshot(world, snapshot));
    shoal_entity root = shoal_create(world);
    shoal_set_parent(world, shoal_create(world), root);
    assert_ok(shoal_instantiate_many(world, root, 250000, NULL));
    assert_ok(shoal_world_restore(world, snapshot));
    shoal_snapshot_destroy(snapshot);
    run_frames(world, SETTLING_FRAMES);
    assert_in_range(f->memory.bytes, 0, MB);
}

TEST(a_dynamic_buffer_that_has_shrunk_gives_up_its_block) {
    shoal_entity entity = shoal_create(world);
    shoal_add_value(world, entity, Hit, {entity, 7});
    shoal_buffer hits = shoal_edit_buffer(world, entity, Hit);
    assert_ok(shoal_buffer_resize(&hits, 1000000));
    assert_ok(shoal_buffer_resize(&hits, 5));
    for (int frame = 0; frame < SETTLING_FRAMES; frame++) {
        shoal_destroy(world, shoal_create(world));
        run_frames(world, 1);
    }
    assert_in_range(f->memory.bytes, 0, MB);
    hits = shoal_get_buffer(world, entity, Hit);
    assert_true(hits.count == 5 && shoal_items(&hits, Hit)[0].amount == 7);
}

static void ask_to_record(shoal_batch *batch) {
    assert_non_null(shoal_batch_commands(batch));
}

TEST(jobs_without_frames_do_not_pile_up) {
    for (uint32_t threads = 1; threads <= 2; threads++) {
        world = reopen(f, (shoal_world_desc){.threads = threads});
        with_health(world, 1);
        shoal_entity early = shoal_cmd_create(shoal_barrier_commands(world, NULL));
        shoal_job job = {0};
        for (int i = 0; i < 30000; i++) {
            job = shoal_combine(
                world, job,
                shoal_schedule(world, &(shoal_job_desc){.run = ask_to_record,
                                                        .query = SHOAL_QUERY(SHOAL_READ(Health))}));
            shoal_each(world, &(shoal_job_desc){.run = do_nothing});
        }
        assert_in_range(f->memory.bytes, 0, 4 * MB);
        run_frames(world, 1);
        assert_true(shoal_alive(world, shoal_resolve(world, early)));
    }
}

static void look_without_declaring(shoal_batch *batch) {
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        assert_true(shoal_lookup(batch, shoal_batch_entities(batch)[i], Body)->values[49] +
                        shoal_read(batch, Hull)[i].values[50] ==
                    0);
}

TEST(a_mistake_in_a_loop_costs_one_column_of_scratch) {
    free(numbered(world, 1024));
    shoal_system_add(world, &(shoal_system_desc){"Look", .job = look_without_declaring});
    run_frames(world, 1);
    expect_report(f, SHOAL_ERROR_UNDECLARED, "");
    expect_report(f, SHOAL_ERROR_UNDECLARED, "");
    assert_in_range(f->memory.bytes, 0, 3 * MB);
}

static void record_once(shoal_world *world, shoal_system *system) {
    shoal_commands *commands = shoal_command_buffer_writer(shoal_system_user(system));
    shoal_cmd_set(commands, shoal_create(world), Health, {1});
}

static size_t export_size(shoal_world *world) {
    size_t size;
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    assert_ok(shoal_world_export(world, snapshot));
    shoal_snapshot_bytes(snapshot, &size);
    shoal_snapshot_destroy(snapshot);
    return size;
}

TEST(removed_systems_leave_nothing_in_memory_or_in_saves) {
    shoal_command_buffer *buffer = shoal_command_buffer_create(world);
    shoal_system_remove(shoal_system_add(
        world, &(shoal_system_desc){"Recorder", .create = record_once, .user = buffer}));
    size_t size = export_size(world);
    for (int i = 0; i < 10000; i++) {
        char name[16];
        snprintf(name, sizeof name, "Quest%d", i);
        assert_ok(shoal_system_remove(
            shoal_system_add(world, &(shoal_system_desc){name, .library = name})));
    }
    assert_in_range(f->memory.bytes, 0, MB / 2);
    assert_int_equal(export_size(world), size);
    assert_ok(shoal_command_buffer_play(buffer));
    assert_string_equal(expect_report(f, SHOAL_ERROR_MISSING_COMPONENT, "Health")->system,
                        "Recorder");
}

TEST(a_trim_keeps_every_pointer_and_view) {
    shoal_entity *e = numbered(world, 300);
    shoal_add_many(world, e, 300, Hit);
    shoal_add_value(world, e[1], Team, {4});
    shoal_destroy_many(world, e + 140, 160);
    shoal_append(world, e[0], Hit, {e[1], 5});
    shoal_entity resolved = shoal_cmd_create(shoal_barrier_commands(world, NULL));
    run_frames(world, 1);

    char *memory = shoal_frame_memory(world, MB);
    Health *health = shoal_edit(world, e[7], Health);
    const Team *team = shoal_get(world, e[1], Team);
    shoal_buffer hits = shoal_edit_buffer(world, e[0], Hit);
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_entity made = shoal_cmd_create_many(commands, 2);
    Health *column = shoal_cmd_column(commands, Health);
    assert_ok(shoal_world_trim(world));

    assert_true(f->memory.bytes > MB);
    memset(memory, 1, MB);
    assert_ptr_equal(shoal_get(world, e[7], Health), health);
    assert_ptr_equal(shoal_get(world, e[1], Team), team);
    assert_ok(shoal_buffer_append(&hits, Hit, {e[2], 6}));
    assert_true(shoal_alive(world, shoal_resolve(world, resolved)));
    column[0].points = 9;
    shoal_cmd_add(commands, made, Marked);
    run_frames(world, 1);
    assert_int_equal(shoal_get_buffer(world, e[0], Hit).count, 2);
    assert_int_equal(health_of(world, shoal_resolve(world, made)), 9);
    free(e);
}

TEST(a_snapshot_shrinks_with_its_world) {
    shoal_entity *all = malloc(50000 * sizeof *all);
    shoal_create_many(world, TYPES(SHOAL_TYPE(Body)), 50000, all);
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    assert_ok(shoal_world_snapshot(world, snapshot));
    assert_ok(shoal_destroy_many(world, all, 50000));
    assert_ok(shoal_world_snapshot(world, snapshot));
    size_t with_snapshot = f->memory.bytes;
    shoal_snapshot_destroy(snapshot);
    assert_in_range(with_snapshot - f->memory.bytes, 0, 2 * MB);
    free(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_shared_value_that_keeps_changing_leaves_nothing_behind),
        CASE(empty_archetypes_go_with_frames_or_without),
        CASE(queries_that_are_never_asked_again_are_forgotten),
        CASE(after_a_burst_the_world_settles_by_itself),
        CASE(a_burst_that_comes_every_second_allocates_nothing),
        CASE(spares_are_given_up_before_memory_runs_out),
        CASE(a_refused_call_gives_back_what_it_took),
        CASE(a_restore_to_a_small_world_lets_the_large_one_go),
        CASE(a_dynamic_buffer_that_has_shrunk_gives_up_its_block),
        CASE(jobs_without_frames_do_not_pile_up),
        CASE(a_mistake_in_a_loop_costs_one_column_of_scratch),
        CASE(removed_systems_leave_nothing_in_memory_or_in_saves),
        CASE(a_trim_keeps_every_pointer_and_view),
        CASE(a_snapshot_shrinks_with_its_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
