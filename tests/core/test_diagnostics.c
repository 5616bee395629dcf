/* Every code of the core. The fixture checks that each leaves the world valid. */
#include "support/support.h"

#if defined(SANITIZES_ADDRESSES)
#include <sanitizer/asan_interface.h>
#endif

#include <pthread.h>
#include <unistd.h>

#define refused(call, code, text) (assert_int_equal(call, code), expect_report(f, code, text))

static void run_job(shoal_world *world, shoal_job_fn run, const shoal_query *query) {
    shoal_system *system = shoal_system_add(
        world, &(shoal_system_desc){"Culprit", .job = run, .query = *query, .user = world});
    run_frames(world, 1);
    shoal_system_remove(system);
}

enum { SET_LINE = __LINE__ + 3 };
static void set_absent(shoal_batch *batch) {
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        shoal_cmd_set(shoal_batch_commands(batch), shoal_batch_entities(batch)[i], Shield, {1});
        shoal_cmd_add(shoal_batch_commands(batch), shoal_batch_entities(batch)[i], Marked);
    }
}

TEST(a_wrong_command_names_system_line_entity_and_type_once) {
    free(numbered(world, 9000));
    run_job(world, set_absent, QUERY(SHOAL_WITH(Health)));
    char message[128];
    snprintf(message, sizeof message,
             "Culprit (test_diagnostics.c:%d): set Shield on 1v1, which has none; use add",
             SET_LINE);
    const report *r = expect_report(f, SHOAL_ERROR_MISSING_COMPONENT, message);
    assert_true(r->line == SET_LINE && r->count == 9000 && !strcmp(r->file, __FILE__));
    assert_true(!strcmp(r->system, "Culprit") && !strcmp(r->type, "Shield"));
    assert_int_equal(shoal_count(world, QUERY(SHOAL_WITH(Marked))), 9000);
}

TEST(a_command_is_not_mistaken_for_the_one_before) {
    shoal_entity entity = with_health(world, 1);
    assert_ok(shoal_add(world, entity, Hit));
    assert_ok(shoal_append(world, entity, Hit, {{0}, 1}));
    shoal_command_buffer *buffer = shoal_command_buffer_create(world);
    shoal_commands *commands = shoal_command_buffer_writer(buffer);
    shoal_cmd_enable_at(commands, entity, SHOAL_TYPE(Shield), true, "first.c:1");
    shoal_cmd_enable_at(commands, entity, SHOAL_TYPE(Shield), true, "second.c:2");
    for (size_t count = 2; count-- > 0;) /* No items are wrong for one, and right for none. */
        shoal_cmd_set_at(commands, entity, SHOAL_TYPE(Hit), NULL, count, "third.c:3");
    shoal_command_buffer_play(buffer);
    expect_report(f, SHOAL_ERROR_MISSING_COMPONENT, "first.c:1");
    expect_report(f, SHOAL_ERROR_MISSING_COMPONENT, "second.c:2");
    assert_int_equal(expect_report(f, SHOAL_ERROR_ARGUMENT, "third.c:3")->count, 1);
    assert_int_equal(shoal_get_buffer(world, entity, Hit).count, 0);
}

typedef struct {
    shoal_entity friends[2];
} Unfollowed;
SHOAL_COMPONENT(Unfollowed, SHOAL_U64(friends));

typedef struct {
    shoal_vec3 cell;
} Misread;
SHOAL_COMPONENT(Misread, SHOAL_I32(cell));

TEST(arrays_vectors_and_references_are_held_to_their_kind) {
    assert_null(shoal_register(world, Unfollowed));
    expect_report(f, SHOAL_ERROR_BAD_TYPE, "another kind than its C type: friends");
    assert_null(shoal_register(world, Misread));
    expect_report(f, SHOAL_ERROR_BAD_TYPE, "another kind than its C type: cell");
}

TEST(a_command_on_the_null_entity_is_a_mistake_where_one_on_the_dead_is_not) {
    shoal_entity dead = with_health(world, 1);
    shoal_destroy(world, dead);
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_cmd_add(commands, dead, Marked);
    shoal_cmd_destroy(commands, shoal_no_entity());
    int line = __LINE__ + 1;
    shoal_cmd_set(commands, shoal_no_entity(), Health, {1});
    run_frames(world, 1);
    assert_int_equal(expect_report(f, SHOAL_ERROR_DEAD_ENTITY, "set Health on null")->line, line);
}

enum { CLOCK_LINE = __LINE__ + 2 };
static void ask_the_world(shoal_batch *batch) {
    (void)shoal_world_time(shoal_batch_data(batch));
    (void)shoal_read_one(batch, Shield);
}

TEST(a_job_is_told_how_to_get_what_it_wants) {
    with_health(world, 1);
    run_job(world, ask_the_world, QUERY(SHOAL_READ(Health)));
    assert_int_equal(expect_report(f, SHOAL_ERROR_IN_JOB, "called the world")->line, CLOCK_LINE);
    expect_report(f, SHOAL_ERROR_UNDECLARED, "add SHOAL_SINGLETON");
    shoal_query rowless = SHOAL_QUERY(SHOAL_SINGLETON(Health));
    assert_null(shoal_system_add(
        world, &(shoal_system_desc){"Once", .job = ask_the_world, .query = rowless}));
    expect_report(f, SHOAL_ERROR_ARGUMENT, "shoal_schedule_task");
    refused(shoal_each(world, &(shoal_job_desc){.run = ask_the_world, .query = rowless}),
            SHOAL_ERROR_ARGUMENT, "chooses no rows");
}

TEST(a_stale_handle_never_reaches_its_slots_new_owner) {
    shoal_entity old = with_health(world, 1);
    shoal_destroy(world, old);
    shoal_entity heir = with_health(world, 2);
    refused(shoal_set(world, old, Health, {3}), SHOAL_ERROR_DEAD_ENTITY,
            "set Health on 1v1, which is dead");
    refused(shoal_add_many(world, ((shoal_entity[]){heir, old}), 2, Marked),
            SHOAL_ERROR_DEAD_ENTITY, "1v1");
    refused(shoal_instantiate_many(world, old, 1, NULL), SHOAL_ERROR_DEAD_ENTITY, "instantiate");
    assert_null(shoal_edit(world, old, Health));
    expect_report(f, SHOAL_ERROR_DEAD_ENTITY, "Health of 1v1");
    assert_true(health_of(world, heir) == 2 && !shoal_has(world, heir, Marked));
}

TEST(calls_that_do_not_suit_a_component_are_refused) {
    shoal_entity entity = with_health(world, 1), child = shoal_create(world);
    refused(shoal_enable(world, entity, Health, false), SHOAL_ERROR_WRONG_KIND, "SHOAL_ENABLEABLE");
    assert_true(!shoal_get(world, entity, Hit) && !shoal_edit(world, entity, Team) &&
                !shoal_get_buffer(world, entity, Health).exists);
    expect_report(f, SHOAL_ERROR_WRONG_KIND, "is a buffer; use shoal_get_buffer");
    expect_report(f, SHOAL_ERROR_WRONG_KIND, "is a shared component");
    expect_report(f, SHOAL_ERROR_WRONG_KIND, "is a plain component");
    refused(shoal_add(world, entity, shoal_parent), SHOAL_ERROR_MANAGED, "set_parent");
    refused(shoal_system_remove(shoal_system_find(world, SHOAL_SIMULATION)), SHOAL_ERROR_MANAGED,
            "every frame");
    refused(shoal_set_parent(world, entity, entity), SHOAL_ERROR_PARENT_CYCLE, "ancestor");
    shoal_add(world, child, shoal_prefab);
    refused(shoal_set_parent(world, child, entity), SHOAL_ERROR_PREFAB_PARENT,
            "instantiate it first");
    with_health(world, 2);
    refused(shoal_set_singleton(world, Health, {1}), SHOAL_ERROR_NOT_SINGLE,
            "2 entities have Health");
    run_job(world, set_absent, QUERY(SHOAL_SINGLETON(Health), SHOAL_WITH(Health)));
    expect_report(f, SHOAL_ERROR_NOT_SINGLE, "singleton");
}

typedef struct Mislabelled {
    float speed;
} Mislabelled;
SHOAL_COMPONENT(Mislabelled, SHOAL_I32(speed));

TEST(unsound_declarations_are_refused) {
    assert_null(shoal_register(world, Mislabelled));
    expect_report(f, SHOAL_ERROR_BAD_TYPE, "another kind than its C type: speed");
    static const struct {
        uint32_t size, alignment;
        shoal_clause clauses[3];
        shoal_status code;
        const char *text;
    } cases[] = {
        {8,
         4,
         {{SHOAL_FIELD_I32, 0, 4, "a", NULL, {0}}},
         SHOAL_ERROR_BAD_TYPE,
         "leaves a member out"},
        {4, 4, {{SHOAL_FIELD_I32, 2, 4, "a", NULL, {0}}}, SHOAL_ERROR_BAD_TYPE, "outside it: a"},
        {4, 4, {{SHOAL_FIELD_F64, 0, 4, "a", NULL, {0}}}, SHOAL_ERROR_BAD_TYPE, "does not suit"},
        {1,
         1,
         {{SHOAL_FIELD_U8, 0, 1, "a", NULL, {0}}, SHOAL_DEFAULT(256)},
         SHOAL_ERROR_BAD_TYPE,
         "cannot hold"},
        {8,
         8,
         {SHOAL_SHARED, {SHOAL_FIELD_ENTITY, 0, 8, "a", NULL, {0}}},
         SHOAL_ERROR_BAD_TYPE,
         "reference"},
        {0, 1, {SHOAL_BUFFER(1)}, SHOAL_ERROR_BAD_TYPE, "is a tag"},
        {6, 3, {SHOAL_CLEANUP}, SHOAL_ERROR_BAD_TYPE, "power of two"},
        {1 << 20, 4, {SHOAL_CLEANUP}, SHOAL_ERROR_LIMIT, "SHOAL_MAX_COMPONENT_SIZE"},
        {128, 128, {SHOAL_CLEANUP}, SHOAL_ERROR_LIMIT, "SHOAL_MAX_ALIGNMENT"},
        {8, 4, {SHOAL_CLEANUP}, SHOAL_ERROR_TYPE_CONFLICT, "another layout"},
    };
    shoal_register(world, Health);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_null(shoal_register_at(
            world, &(shoal_type){"Health", cases[i].size, cases[i].alignment, cases[i].clauses},
            NULL));
        expect_report(f, cases[i].code, cases[i].text);
    }
}

static void misbehave(shoal_batch *batch) {
    shoal_write(batch, Health)[0].points = -1;
    shoal_write(batch, Target)[shoal_batch_count(batch) - 1].weight = 1;
    shoal_lookup_write(batch, *shoal_batch_entities(batch), Health)->points = -1;
    (void)shoal_read_enabled(batch, Health);
    shoal_destroy(shoal_batch_data(batch), *shoal_batch_entities(batch));
}

TEST(a_job_is_held_to_its_declaration_on_any_thread) {
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        world = reopen(f, (shoal_world_desc){.threads = threads});
        shoal_entity *entities = numbered(world, 8192);
        run_job(world, misbehave, QUERY(SHOAL_READ(Health)));
        assert_int_equal(expect_report(f, SHOAL_ERROR_READ_ONLY, "writes Health")->count, 8);
        expect_report(f, SHOAL_ERROR_UNDECLARED, "Target without declaring it; add SHOAL_WRITE");
        expect_report(f, SHOAL_ERROR_UNDECLARED, "SHOAL_LOOKUP_WRITE");
        expect_report(f, SHOAL_ERROR_WRONG_KIND, "switches");
        assert_string_equal(expect_report(f, SHOAL_ERROR_IN_JOB, "record a command")->system,
                            "Culprit");
        assert_int_equal(health_of(world, entities[0]), 0);
        free(entities);
    }
    assert_int_equal(
        shoal_schedule(world, &(shoal_job_desc){.run = misbehave,
                                                .query = SHOAL_QUERY(SHOAL_LOOKUP_WRITE(Health))})
            .id,
        0);
    expect_report(f, SHOAL_ERROR_PARALLEL_WRITE, "serial");
}

static void cast_const_away(shoal_batch *batch) {
    ((Health *)(uintptr_t)shoal_read(batch, Health))->points++; // NOLINT: the mistake under test.
}

TEST(strict_mode_sees_a_write_through_const) {
    world = reopen(f, (shoal_world_desc){.threads = 2, .strict = true});
    with_health(world, 1);
    run_job(world, cast_const_away, QUERY(SHOAL_READ(Health)));
    expect_report(f, SHOAL_ERROR_READ_ONLY, "changed Health");
}

#if defined(SANITIZES_ADDRESSES)
TEST(strict_mode_poisons_rows_that_are_not_in_use) {
    for (int strict = 0; strict < 2; strict++) {
        world = reopen(f, (shoal_world_desc){.threads = 2, .strict = strict});
        shoal_entity *entities = numbered(world, 7);
        const Health *first = shoal_get(world, entities[0], Health);
        const Health *last = shoal_get(world, entities[6], Health);
        shoal_destroy(world, entities[6]);
        assert_false(__asan_address_is_poisoned(first));
        assert_int_equal(__asan_address_is_poisoned(last), strict);
        assert_ptr_equal(shoal_get(world, with_health(world, 3), Health), last);
        assert_int_equal(last->points, 3);
        free(entities);
    }
}
#endif

TEST(the_validator_sees_damage) {
    shoal_entity child = shoal_create(world);
    shoal_set_parent(world, child, shoal_create(world));
    // NOLINTNEXTLINE: the mistake under test.
    shoal_parent *parent = (void *)(uintptr_t)shoal_get(world, child, shoal_parent);
    parent->depth++;
    refused(shoal_world_validate(world), SHOAL_ERROR_CORRUPT, "out of date (entity 1v1)");
    parent->depth--;
}

static void change_while_iterating(shoal_batch *batch) {
    assert_int_equal(shoal_destroy(shoal_batch_data(batch), *shoal_batch_entities(batch)),
                     SHOAL_ERROR_ITERATING);
    assert_ok(shoal_set(shoal_batch_data(batch), *shoal_batch_entities(batch), Health, {4}));
}

static void reenter(shoal_world *world, shoal_system *system) {
    (void)system;
    assert_int_equal(shoal_world_update(world, 1), SHOAL_ERROR_REENTRANT);
    assert_int_equal(shoal_world_destroy(world), SHOAL_ERROR_REENTRANT);
}

static void *create_elsewhere(void *world) {
    return shoal_is_null(shoal_create(world)) ? world : NULL;
}

TEST(calls_at_the_wrong_time_or_on_the_wrong_thread_are_refused) {
    with_health(world, 1);
    shoal_each(world, &(shoal_job_desc){.run = change_while_iterating, .data = world});
    expect_report(f, SHOAL_ERROR_ITERATING, "record a command");
    shoal_system_add(world, &(shoal_system_desc){"Nested", .update = reenter});
    run_frames(world, 1);
    expect_report(f, SHOAL_ERROR_REENTRANT, "Nested"),
        expect_report(f, SHOAL_ERROR_REENTRANT, "between frames");
    pthread_t thread;
    void *result = NULL;
    assert_int_equal(pthread_create(&thread, NULL, create_elsewhere, world), 0);
    pthread_join(thread, &result);
    shoal_wait_all(world);
    expect_report(f, SHOAL_ERROR_WRONG_THREAD, "shoal_world_claim");
    assert_non_null(result);
}

TEST(stale_writers_views_and_handles_are_refused) {
    shoal_entity entity = shoal_create(world);
    shoal_add(world, entity, Hit);
    shoal_buffer view = shoal_get_buffer(world, entity, Hit);
    refused(shoal_buffer_resize(&view, 1), SHOAL_ERROR_READ_ONLY, "read-only");
    shoal_command_buffer *buffer = shoal_barrier_buffer(world, NULL);
    shoal_commands *commands = shoal_command_buffer_writer(buffer);
    shoal_cmd_add(commands, entity, Marked);
    run_frames(world, 1);
    assert_null(shoal_items(&view, Hit));
    expect_report(f, SHOAL_ERROR_STALE, "structural change");
    shoal_cmd_destroy(commands, entity), shoal_wait_all(world);
    expect_report(f, SHOAL_ERROR_STALE, "get a new one");
    assert_null(shoal_command_buffer_writer(buffer));
    expect_report(f, SHOAL_ERROR_STALE, "has been played");
    refused(shoal_wait(world, (shoal_job){1234567}), SHOAL_ERROR_STALE, "not from this world");
}

TEST(ordering_mistakes_name_their_systems) {
    shoal_system *a = shoal_system_add(world, &(shoal_system_desc){"A", .after = "B"});
    refused(shoal_world_update(world, 1), SHOAL_ERROR_UNKNOWN_SYSTEM,
            "after B, which is no system");
    shoal_system *b =
        shoal_system_add(world, &(shoal_system_desc){"B", .group = SHOAL_PRESENTATION});
    refused(shoal_world_update(world, 1), SHOAL_ERROR_UNKNOWN_SYSTEM, "which is in Presentation");
    shoal_system_remove(b);
    shoal_system_add(world, &(shoal_system_desc){"B", .after = "C"});
    shoal_system_add(world, &(shoal_system_desc){"C", .after = "A"});
    refused(shoal_world_update(world, 1), SHOAL_ERROR_ORDER_CYCLE, "A before C before B before A");
    assert_null(shoal_system_add(world, &(shoal_system_desc){.name = "A"}));
    expect_report(f, SHOAL_ERROR_DUPLICATE_SYSTEM, "shoal_system_ensure");
    shoal_system_remove(a);
    shoal_system_add(world, &(shoal_system_desc){"A", .before = SHOAL_BEGIN_SIMULATION});
    refused(shoal_world_update(world, 1), SHOAL_ERROR_ORDER_CYCLE,
            "whose place in Simulation is earlier");
    assert_null(shoal_barrier_commands(world, "Nowhere"));
    expect_report(f, SHOAL_ERROR_UNKNOWN_SYSTEM, "no barrier Nowhere");
    assert_int_equal(shoal_world_time(world).frame, 0);
}

TEST(null_and_oversized_arguments_are_refused) {
    assert_int_equal(shoal_world_update(NULL, 1), SHOAL_ERROR_ARGUMENT);
    refused(shoal_world_update(world, -1), SHOAL_ERROR_ARGUMENT, "cannot last");
    refused(shoal_destroy_all(world, NULL), SHOAL_ERROR_ARGUMENT, "null");
    refused(shoal_destroy_all(world, QUERY(SHOAL_WITH(Health), SHOAL_READ(Health))),
            SHOAL_ERROR_ARGUMENT, "twice");
    refused(shoal_each_at(world, NULL, 0, NULL), SHOAL_ERROR_ARGUMENT, "descriptor");
    refused(shoal_world_restore(world, NULL), SHOAL_ERROR_ARGUMENT, "null");
    refused(shoal_create_many(world, NULL, SIZE_MAX, NULL), SHOAL_ERROR_LIMIT, "limit");
    struct {
        shoal_system_desc known;
        uint64_t later;
    } newer = {{.name = "Newer"}, 0};
    assert_non_null(shoal_system_add_at(world, &newer.known, sizeof newer, NULL));
    newer.later = 1;
    assert_null(shoal_system_add_at(world, &newer.known, sizeof newer, NULL));
    expect_report(f, SHOAL_ERROR_ARGUMENT, "later release");
    assert_null(reopen(f, (shoal_world_desc){.threads = 100000}));
    expect_report(f, SHOAL_ERROR_LIMIT, "SHOAL_MAX_THREADS");
}

TEST(a_buffer_past_a_limit_fails_its_frame_and_nothing_else) {
    world = reopen(f, (shoal_world_desc){.threads = 2, .max_entities = 100});
    shoal_commands *commands = shoal_barrier_commands(world, SHOAL_BEGIN_SIMULATION);
    shoal_cmd_create(commands), shoal_cmd_create_many(commands, SHOAL_MAX_COMMANDS);
    assert_true(shoal_commands_failed(commands));
    shoal_cmd_create_many(shoal_barrier_commands(world, NULL), 101);
    shoal_cmd_create(shoal_barrier_commands(world, NULL));
    refused(shoal_world_update(world, 0), SHOAL_ERROR_LIMIT, "none was played");
    expect_report(f, SHOAL_ERROR_LIMIT, "limit of 100 entities");
    run_frames(world, 1);
    assert_int_equal(stats_of(world).entities, 1);
}

TEST(by_default_each_site_is_printed_once_with_a_count) {
    path log = scratch_path("stderr.txt");
    fflush(stderr);
    int saved = dup(STDERR_FILENO);
    FILE *file = fopen(log.text, "w");
    dup2(fileno(file), STDERR_FILENO);
    shoal_world *plain = shoal_world_create(&(shoal_world_desc){.threads = 1});
    for (int i = 0; i < 1000; i++)
        shoal_add(plain, shoal_no_entity(), Marked);
    shoal_world_destroy(plain);
    dup2(saved, STDERR_FILENO), close(saved), fclose(file);
    size_t size;
    char *text = read_file(log.text, &size);
    assert_true(strstr(text, "shoal: error 8: test_diagnostics.c:") == text &&
                strstr(text, "\nshoal: 1000 times in all") && size < 300);
    free(text);
}

typedef struct {
    uint32_t id;
    void *gpu;
} Material;
SHOAL_COMPONENT(Material, SHOAL_SHARED, SHOAL_U32(id), SHOAL_IGNORED(gpu));

TEST(a_shared_component_cannot_have_an_ignored_member) {
    shoal_entity entity = shoal_create(world);
    refused(shoal_add_value(world, entity, Material, {1, world}), SHOAL_ERROR_BAD_TYPE,
            "member gpu would be lost");
    shoal_cmd_add(shoal_barrier_commands(world, NULL), entity, Material);
    run_frames(world, 1);
    expect_report(f, SHOAL_ERROR_BAD_TYPE, "member gpu would be lost");
    assert_null(shoal_component_by_index(world, entity, 0));
}

typedef struct {
    int32_t id;
    void *gpu;
} Texture;
SHOAL_COMPONENT(Texture, SHOAL_I32(id), SHOAL_IGNORED(gpu));

TEST(an_ignored_member_survives_commands_clones_snapshots_and_merges) {
    shoal_world *other = shoal_world_create(&(shoal_world_desc){.threads = 1});
    shoal_entity entity = shoal_create(other);
    shoal_cmd_add_value(shoal_barrier_commands(other, NULL), entity, Texture, {1, f});
    shoal_snapshot *snapshot = shoal_snapshot_create(other);
    for (int frame = 0; frame < 2; frame++) {
        assert_ok(shoal_world_snapshot(other, snapshot));
        assert_ok(shoal_world_restore(other, snapshot));
        run_frames(other, 1);
    }
    shoal_snapshot_destroy(snapshot);
    assert_ok(shoal_world_merge(world, other, &entity, 1));
    shoal_world_destroy(other);
    assert_ptr_equal(shoal_get(world, shoal_instantiate(world, entity), Texture)->gpu, f);
}

#if defined(SHOAL_CLEARS_PADDING_)
typedef struct {
    float speed;
    bool flying, forgotten;
} Forgetful, Excused, Transient;
SHOAL_COMPONENT(Forgetful, SHOAL_F32(speed), SHOAL_BOOL(flying));
SHOAL_COMPONENT(Excused, SHOAL_F32(speed), SHOAL_BOOL(flying), SHOAL_IGNORED(forgotten));
SHOAL_COMPONENT(Transient, SHOAL_NOT_SAVED, SHOAL_F32(speed), SHOAL_BOOL(flying));

TEST(a_member_that_hides_in_padding_is_reported_once) {
    shoal_entity entity = shoal_create(world);
    assert_ok(shoal_add(world, entity, Excused));
    assert_ok(shoal_add(world, entity, Transient));
    assert_ok(shoal_add(world, entity, Target));
    assert_ok(shoal_add_value(world, entity, Forgetful, {1, true, true}));
    expect_report(f, SHOAL_WARNING_IGNORED, "Forgetful does not describe its member at byte 5");
    assert_ok(shoal_world_unbind(world, NULL));
    assert_true(shoal_get(world, entity, Forgetful)->forgotten);
}
#endif

TEST(a_value_is_evaluated_once) {
    shoal_entity entities[] = {shoal_create(world)};
    const shoal_entity *next = entities;
    int32_t points = 7;
    assert_ok(shoal_add_value(world, *next++, Health, {points++}));
    assert_true(next == entities + 1 && points == 8 && health_of(world, entities[0]) == 7);
}

TEST(the_manual_lists_every_code) {
    size_t size, codes = 0;
    char *manual = read_file(SOURCE_FOLDER "/docs/diagnostics.md", &size), row[96];
    for (int code = 1; code < 200; code++)
        if (shoal_status_name((shoal_status)code)) {
            snprintf(row, sizeof row, "| %d | `%s` |", code, shoal_status_name((shoal_status)code));
            codes += strstr(manual, row) != NULL;
        }
    assert_int_equal(codes, 36);
    free(manual);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_wrong_command_names_system_line_entity_and_type_once),
        CASE(a_command_is_not_mistaken_for_the_one_before),
        CASE(arrays_vectors_and_references_are_held_to_their_kind),
        CASE(a_command_on_the_null_entity_is_a_mistake_where_one_on_the_dead_is_not),
        CASE(a_job_is_told_how_to_get_what_it_wants),
        CASE(a_stale_handle_never_reaches_its_slots_new_owner),
        CASE(calls_that_do_not_suit_a_component_are_refused),
        CASE(unsound_declarations_are_refused),
        CASE(a_job_is_held_to_its_declaration_on_any_thread),
        CASE(strict_mode_sees_a_write_through_const),
        CASE(the_validator_sees_damage),
#if defined(SANITIZES_ADDRESSES)
        CASE(strict_mode_poisons_rows_that_are_not_in_use),
#endif
        CASE(calls_at_the_wrong_time_or_on_the_wrong_thread_are_refused),
        CASE(stale_writers_views_and_handles_are_refused),
        CASE(ordering_mistakes_name_their_systems),
        CASE(null_and_oversized_arguments_are_refused),
        CASE(a_buffer_past_a_limit_fails_its_frame_and_nothing_else),
        CASE(by_default_each_site_is_printed_once_with_a_count),
        CASE(a_shared_component_cannot_have_an_ignored_member),
        CASE(an_ignored_member_survives_commands_clones_snapshots_and_merges),
#if defined(SHOAL_CLEARS_PADDING_)
        CASE(a_member_that_hides_in_padding_is_reported_once),
#endif
        CASE(a_value_is_evaluated_once),
        CASE(the_manual_lists_every_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
