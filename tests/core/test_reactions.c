/* Reactions: what they are shown, and when. The model test covers the mixtures. */
#include "support/support.h"

enum { CROWD = 20000 };

/* Entities are noted as text, such as "-3 +7 4>5 ". The jobs are serial. */
typedef struct notes {
    char text[512];
    size_t count;
} notes;

static void note(shoal_batch *batch, const char *sign, int32_t number, const char *after) {
    notes *seen = shoal_batch_data(batch);
    size_t used = strlen(seen->text);
    snprintf(seen->text + used, sizeof seen->text - used, "%s%d%s", sign, number, after);
    seen->count += *after == ' ';
}

static void note_left(shoal_batch *batch) {
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        note(batch, "-", shoal_read(batch, Health)[i].points, " ");
}

static void note_entered(shoal_batch *batch) {
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        note(batch, "+", shoal_read(batch, Health)[i].points, " ");
}

static void note_modified(shoal_batch *batch) {
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        note(batch, "", shoal_read_old(batch, Health)[i].points, ">");
        note(batch, "", shoal_read(batch, Health)[i].points, " ");
    }
}

static shoal_system *watch(shoal_world *world, notes *seen, shoal_system_desc desc) {
    desc.name = "Watch";
    if (!desc.query.terms[0].type)
        desc.query = *QUERY(SHOAL_READ(Health));
    desc.left = note_left;
    desc.entered = note_entered;
    desc.modified = note_modified;
    desc.serial = true;
    desc.user = seen;
    *seen = (notes){0};
    return shoal_system_add(world, &desc);
}

static const char *frame_of(shoal_world *world, notes *seen, double ticks) {
    *seen = (notes){0};
    assert_ok(shoal_world_update(world, ticks / 60));
    return seen->text;
}

#define expect_frame(text) assert_string_equal(frame_of(world, &seen, 1.001), text)

TEST(changes_are_exact_and_net) {
    notes seen;
    shoal_entity *e = numbered(world, 4);
    watch(world, &seen, (shoal_system_desc){0});
    expect_frame("+0 +1 +2 +3 ");
    expect_frame("");
    shoal_set(world, e[0], Health, {0});
    shoal_add(world, e[1], Marked);
    shoal_destroy(world, with_health(world, 9));
    shoal_remove(world, e[2], Health);
    shoal_add_value(world, e[2], Health, {2});
    expect_frame("");
    shoal_set(world, e[3], Health, {30});
    shoal_set(world, e[1], Health, {10});
    shoal_set(world, e[0], Health, {55});
    shoal_destroy(world, e[0]);
    with_health(world, 7);
    expect_frame("-0 +7 1>10 3>30 ");
    free(e);
}

TEST(a_reader_in_the_fixed_step_sees_each_removal_once) {
    notes seen;
    shoal_entity *e = numbered(world, 3);
    watch(world, &seen, (shoal_system_desc){.group = SHOAL_FIXED_STEP});
    expect_frame("+0 +1 +2 ");
    shoal_destroy(world, e[0]);
    assert_string_equal(frame_of(world, &seen, 0), "");
    shoal_remove(world, e[1], Health);
    assert_string_equal(frame_of(world, &seen, 0), "");
    assert_string_equal(frame_of(world, &seen, 5), "-0 -1 ");
    free(e);
}

TEST(switches_and_disabling_enter_and_leave) {
    notes seen;
    shoal_entity *e = numbered(world, 2);
    shoal_add_many(world, e, 2, Shield);
    watch(world, &seen,
          (shoal_system_desc){.query = SHOAL_QUERY(SHOAL_READ(Health), SHOAL_WITH(Shield))});
    expect_frame("+0 +1 ");
    shoal_enable(world, e[0], Shield, false);
    shoal_add(world, e[1], shoal_disabled);
    expect_frame("-0 -1 ");
    shoal_enable(world, e[0], Shield, true);
    shoal_remove(world, e[1], shoal_disabled);
    expect_frame("+0 +1 ");
    free(e);
}

static void build_in_steps(shoal_world *world, shoal_system *system) {
    (void)system;
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_entity entity = shoal_cmd_create(commands);
    shoal_cmd_add(commands, entity, Health);
    shoal_cmd_set(commands, entity, Health, {8});
}

TEST(an_entity_is_never_seen_half_built) {
    notes seen;
    watch(world, &seen, (shoal_system_desc){.group = SHOAL_PRESENTATION});
    shoal_system_add(world, &(shoal_system_desc){.name = "Build", .update = build_in_steps});
    expect_frame("+8 ");
}

static void keep_parent(shoal_batch *batch) {
    *(shoal_entity *)shoal_batch_data(batch) = shoal_read(batch, shoal_parent)->entity;
}

TEST(a_destroyed_child_shows_the_parent_that_it_had) {
    shoal_entity parent = shoal_create(world), child = shoal_create(world), kept = {0};
    shoal_set_parent(world, child, parent);
    shoal_system_add(world, &(shoal_system_desc){.name = "Orphans",
                                                 .query = SHOAL_QUERY(SHOAL_READ(shoal_parent)),
                                                 .left = keep_parent,
                                                 .user = &kept});
    run_frames(world, 1);
    shoal_destroy(world, parent);
    run_frames(world, 1);
    assert_same(kept, parent);
}

static void heal_two(shoal_batch *batch) {
    Health *health = shoal_write(batch, Health);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        health[i].points += health[i].points == 700 || health[i].points == CROWD - 1 ? CROWD : 0;
}

TEST(a_write_through_a_column_is_reported_without_its_neighbours) {
    notes seen;
    free(numbered(world, CROWD));
    watch(world, &seen, (shoal_system_desc){.group = SHOAL_PRESENTATION});
    frame_of(world, &seen, 1);
    assert_int_equal(seen.count, CROWD);
    shoal_system_add(world, &(shoal_system_desc){.name = "Heal",
                                                 .query = SHOAL_QUERY(SHOAL_WRITE(Health)),
                                                 .job = heal_two});
    expect_frame("700>20700 19999>39999 ");
    expect_frame("");
}

static void make_another(shoal_batch *batch) {
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        shoal_commands *commands = shoal_batch_commands(batch);
        shoal_cmd_add(commands, shoal_cmd_create(commands), Health);
    }
}

TEST(a_reaction_that_feeds_itself_takes_one_step_a_run) {
    with_health(world, 1);
    shoal_system_add(world, &(shoal_system_desc){.name = "Breed",
                                                 .query = SHOAL_QUERY(SHOAL_WITH(Health)),
                                                 .entered = make_another});
    run_frames(world, 5);
    assert_int_equal(stats_of(world).entities, 6);
}

TEST(a_rollback_to_the_same_state_shows_a_local_reaction_nothing) {
    notes seen;
    shoal_entity *e = numbered(world, 3);
    watch(world, &seen, (shoal_system_desc){.local = true});
    expect_frame("+0 +1 +2 ");
    shoal_snapshot *before = shoal_snapshot_create(world);
    shoal_world_snapshot(world, before);
    shoal_set(world, e[0], Health, {5});
    shoal_set(world, e[1], Health, {6});
    expect_frame("0>5 1>6 ");
    assert_ok(shoal_world_restore(world, before));
    shoal_set(world, e[0], Health, {5});
    expect_frame("6>1 ");
    shoal_snapshot_destroy(before);
    free(e);
}

TEST(an_entity_that_a_restore_brings_back_from_cleanup_has_left_and_entered) {
    notes seen;
    shoal_entity entity = with_health(world, 3);
    assert_ok(shoal_add(world, entity, Socket));
    watch(world, &seen, (shoal_system_desc){.local = true});
    expect_frame("+3 ");
    shoal_snapshot *before = shoal_snapshot_create(world);
    assert_ok(shoal_world_snapshot(world, before));
    assert_ok(shoal_destroy(world, entity));
    assert_ok(shoal_world_restore(world, before));
    expect_frame("-3 +3 ");
    shoal_snapshot_destroy(before);
}

TEST(what_is_pending_is_hashed_restored_and_loaded) {
    notes seen;
    shoal_entity *e = numbered(world, 3);
    watch(world, &seen, (shoal_system_desc){0});
    expect_frame("+0 +1 +2 ");
    shoal_set(world, e[1], Health, {4});
    shoal_destroy(world, e[2]);
    uint64_t hash = shoal_world_hash(world);
    shoal_snapshot *exact = shoal_snapshot_create(world), *stored = shoal_snapshot_create(world);
    shoal_world_snapshot(world, exact);
    shoal_world_export(world, stored);
    expect_frame("-2 1>4 ");
    uint64_t after = shoal_world_hash(world);
    size_t size;
    const void *bytes = shoal_snapshot_bytes(stored, &size);
    for (int way = 0; way < 2; way++) {
        assert_ok(way ? shoal_world_import(world, bytes, size) : shoal_world_restore(world, exact));
        assert_int_equal(shoal_world_hash(world), hash);
        expect_frame("-2 1>4 ");
        assert_int_equal(shoal_world_hash(world), after);
    }
    shoal_snapshot_destroy(exact);
    shoal_snapshot_destroy(stored);
    free(e);
}

TEST(queries_that_cannot_be_followed_are_refused) {
    notes seen;
    assert_null(
        watch(world, &seen, (shoal_system_desc){.query = SHOAL_QUERY(SHOAL_WRITE(Health))}));
    expect_report(f, SHOAL_ERROR_WRONG_KIND, "a reaction sees copies");
    assert_null(watch(world, &seen, (shoal_system_desc){.query = SHOAL_QUERY(SHOAL_READ(Hit))}));
    expect_report(f, SHOAL_ERROR_WRONG_KIND, "cannot be copied");
    assert_null(watch(world, &seen, (shoal_system_desc){.job = heal_two}));
    expect_report(f, SHOAL_ERROR_ARGUMENT, "job");
    assert_null(shoal_system_find(world, "Watch"));
}

SHOAL_TAG(Wet, SHOAL_SPARSE);

TEST(commands_on_a_sparse_type_make_entities_enter_and_leave) {
    notes seen;
    shoal_entity *e = numbered(world, CROWD);
    watch(world, &seen,
          (shoal_system_desc){.group = SHOAL_PRESENTATION,
                              .query = SHOAL_QUERY(SHOAL_READ(Health), SHOAL_WITH(Wet))});
    expect_frame("");
    const size_t chosen[] = {5, 6, 6, 1024, CROWD - 1};
    for (size_t i = 0; i < 5; i++)
        shoal_cmd_add(shoal_barrier_commands(world, NULL), e[chosen[i]], Wet);
    expect_frame("+5 +6 +1024 +19999 ");
    for (size_t i = 1; i < 4; i++)
        shoal_cmd_remove(shoal_barrier_commands(world, NULL), e[chosen[i]], Wet);
    expect_frame("-6 -1024 ");
    free(e);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(changes_are_exact_and_net),
        CASE(a_reader_in_the_fixed_step_sees_each_removal_once),
        CASE(switches_and_disabling_enter_and_leave),
        CASE(an_entity_is_never_seen_half_built),
        CASE(a_destroyed_child_shows_the_parent_that_it_had),
        CASE(a_write_through_a_column_is_reported_without_its_neighbours),
        CASE(a_reaction_that_feeds_itself_takes_one_step_a_run),
        CASE(a_rollback_to_the_same_state_shows_a_local_reaction_nothing),
        CASE(an_entity_that_a_restore_brings_back_from_cleanup_has_left_and_entered),
        CASE(what_is_pending_is_hashed_restored_and_loaded),
        CASE(queries_that_cannot_be_followed_are_refused),
        CASE(commands_on_a_sparse_type_make_entities_enter_and_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
