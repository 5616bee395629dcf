/* Playback must give what the same calls give one by one, and cost no more than its commands. */
#include "support/support.h"

static shoal_world *world_of_ten(fixture *f, size_t count, shoal_entity *entities) {
    shoal_world *world = reopen(f, (shoal_world_desc){.threads = 2, .max_entities = 10});
    assert_ok(shoal_create_many(world, NULL, count, entities));
    return world;
}

TEST(in_a_full_world_a_destroy_makes_room_for_the_next_create) {
    shoal_entity old[10], made[10];
    world = world_of_ten(f, 10, old);
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    for (int32_t i = 0; i < 10; i++) {
        shoal_cmd_destroy(commands, old[i]);
        made[i] = shoal_cmd_create(commands);
        shoal_cmd_add_value(commands, made[i], Health, {i});
    }
    run_frames(world, 1);
    for (int32_t i = 0; i < 10; i++)
        assert_int_equal(health_of(world, shoal_resolve(world, made[i])), i);
}

TEST(only_the_spawns_that_do_not_fit_are_refused_also_after_a_restore) {
    world = world_of_ten(f, 7, NULL);
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_entity many = shoal_cmd_create_many(commands, 4), singles[5];
    for (int32_t i = 0; i < 5; i++) {
        singles[i] = shoal_cmd_create(commands);
        shoal_cmd_add_value(commands, singles[i], Health, {i});
    }
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    assert_ok(shoal_world_snapshot(world, snapshot));
    for (uint64_t round = 1; round <= 2; round++) {
        assert_int_equal(shoal_world_update(world, 0), SHOAL_ERROR_LIMIT);
        assert_int_equal(expect_report(f, SHOAL_ERROR_LIMIT, "10 entities")->count +
                             expect_report(f, SHOAL_ERROR_LIMIT, "10 entities")->count,
                         4 + 2);
        assert_int_equal(health_of(world, shoal_resolve(world, singles[2])), 2);
        assert_true(shoal_is_null(shoal_resolve(world, many)) &&
                    shoal_is_null(shoal_resolve(world, singles[3])));
        assert_int_equal(stats_of(world).commands_played, 6 * round);
        assert_int_equal(stats_of(world).commands_skipped, 8 * round);
        assert_ok(shoal_world_restore(world, snapshot));
    }
    shoal_snapshot_destroy(snapshot);
}

TEST(a_component_too_many_costs_a_spawn_only_that_component) {
    static numbered_tags tags;
    shoal_entity source;
    assert_ok(shoal_create_many(world, declare_tags(&tags, SHOAL_MAX_COMPONENTS - 1), 1, &source));
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_entity copy = shoal_cmd_instantiate(commands, source);
    shoal_cmd_add_value(commands, copy, Health, {5});
    shoal_cmd_add_value(commands, copy, Target, {copy, 1});
    run_frames(world, 1);
    expect_report(f, SHOAL_ERROR_LIMIT, "add Target");
    assert_int_equal(health_of(world, shoal_resolve(world, copy)), 5);
    assert_int_equal(stats_of(world).commands_skipped, 1);
}

static void count_changed(shoal_world *world, shoal_system *system) {
    *(size_t *)shoal_system_user(system) = shoal_count(world, QUERY(SHOAL_CHANGED(Health)));
}

TEST(a_row_that_leaves_and_comes_back_counts_as_changed) {
    size_t changed;
    shoal_entity parent = shoal_create(world), child = with_health(world, 1);
    shoal_set_parent(world, child, parent);
    shoal_system_add(world,
                     &(shoal_system_desc){"Count", .update = count_changed, .user = &changed});
    run_frames(world, 1);
    for (int way = 0; way < 3; way++) {
        shoal_commands *commands = shoal_barrier_commands(world, SHOAL_BEGIN_SIMULATION);
        if (way == 0)
            shoal_cmd_add(commands, child, Marked);
        if (way == 1)
            shoal_cmd_add(commands, parent, shoal_disabled);
        shoal_cmd_remove(commands, child, Marked);
        shoal_cmd_remove(commands, parent, shoal_disabled);
        run_frames(world, 1);
        assert_int_equal(changed, way < 2);
    }
}

TEST(disabling_every_entity_of_a_deep_tree_takes_linear_memory) {
    enum { DEPTH = 4000 };
    shoal_entity *chain = numbered(world, DEPTH);
    for (size_t i = 1; i < DEPTH; i++)
        shoal_set_parent(world, chain[i], chain[i - 1]);
    f->memory.most_bytes = f->memory.bytes + (size_t)DEPTH * 400;
    for (size_t every = 1; every <= 2; every++) {
        shoal_commands *commands = shoal_barrier_commands(world, NULL);
        for (size_t i = 0; i < DEPTH; i++)
            if (i % every)
                shoal_cmd_remove(commands, chain[i], shoal_disabled);
            else
                shoal_cmd_add(commands, chain[i], shoal_disabled);
        run_frames(world, 1);
        assert_int_equal(shoal_count(world, QUERY(SHOAL_WITH(shoal_disabled))), DEPTH / every);
    }
    free(chain);
}

TEST(a_child_that_joins_a_disabled_tree_is_reached_by_the_next_cascade) {
    shoal_entity *e = numbered(world, 3);
    shoal_set_parent(world, e[1], e[0]);
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_cmd_add(commands, e[0], shoal_disabled);
    shoal_cmd_set_parent(commands, e[2], e[1]);
    shoal_cmd_add(commands, e[0], shoal_disabled);
    run_frames(world, 1);
    assert_true(shoal_has(world, e[2], shoal_disabled));
    free(e);
}

typedef struct {
    int32_t number;
} Zone;
SHOAL_COMPONENT(Zone, SHOAL_SHARED, SHOAL_I32(number));

static void list_health(shoal_batch *batch) {
    int32_t *digits = shoal_batch_data(batch);
    *digits = *digits * 10 + shoal_read(batch, Health)->points;
}

TEST(a_query_for_values_finds_its_archetypes_in_iteration_order) {
    static const int32_t zones[] = {3, 1, 4, 2, 1};
    for (int32_t i = 0; i < 5; i++) {
        shoal_entity entity = with_health(world, i + 1);
        shoal_add_value(world, entity, Zone, {zones[i]});
        shoal_add_value(world, entity, Team, {i == 4});
    }
    for (int trimmed = 0; trimmed < 2; trimmed++) {
        int32_t digits = 0;
        shoal_each(world, &(shoal_job_desc){.run = list_health,
                                            .data = &digits,
                                            .query = SHOAL_QUERY(SHOAL_READ(Health),
                                                                 SHOAL_WHERE(Team, &(Team){0}))});
        assert_int_equal(digits, 2413);
        assert_int_equal(
            shoal_count(world, QUERY(SHOAL_WHERE(Team, &(Team){0}), SHOAL_WHERE(Zone, &(Zone){1}))),
            1);
        assert_int_equal(
            shoal_count(world, QUERY(SHOAL_WHERE(Zone, &(Zone){1}), SHOAL_WITH(Marked))), 0);
        shoal_world_trim(world);
    }
}

static void edit_in_series(shoal_world *world, shoal_commands *commands, shoal_entity entity,
                           int32_t number) {
    /* Each kind of series comes for five rows in turn. */
    const shoal_type *steps[][4] = {
        {SHOAL_TYPE(Health), SHOAL_TYPE(Shield), SHOAL_TYPE(Marked), SHOAL_TYPE(Shield)},
        {SHOAL_TYPE(Shield), SHOAL_TYPE(Shield), SHOAL_TYPE(Health), SHOAL_TYPE(Health)},
        {SHOAL_TYPE(Team), SHOAL_TYPE(Target), SHOAL_TYPE(Team), SHOAL_TYPE(Hit)}};
    int32_t value[4] = {number % 3, 0, number, 0};
    for (int32_t i = 0, verbs = number / 15; i < 4; i++, verbs /= 3) {
        const shoal_type *type = steps[number / 5 % 3][i];
        const void *given = verbs % 3 == 1 && type->size ? value : NULL;
        if (verbs % 3 == 2 && commands)
            shoal_cmd_remove_at(commands, entity, type, NULL);
        else if (verbs % 3 == 2)
            shoal_remove_at(world, &entity, 1, type, NULL);
        else if (commands)
            shoal_cmd_add_at(commands, entity, type, given, NULL);
        else
            shoal_add_at(world, &entity, 1, type, given, NULL);
    }
}

TEST(series_of_edits_that_repeat_play_as_they_would_one_by_one) {
    enum { COUNT = 15 * 81 };
    uint64_t hashes[2];
    for (int recorded = 0; recorded < 2; recorded++) {
        world = reopen(f, (shoal_world_desc){.threads = 1});
        shoal_entity *all = numbered(world, (size_t)2 * COUNT);
        shoal_commands *commands = recorded ? shoal_barrier_commands(world, NULL) : NULL;
        for (int32_t i = 0; i < 3 * COUNT; i++)
            edit_in_series(world, commands, all[i % (2 * COUNT)], (i + i / COUNT * 410) % COUNT);
        run_frames(world, 1);
        hashes[recorded] = shoal_world_hash(world);
        free(all);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(in_a_full_world_a_destroy_makes_room_for_the_next_create),
        CASE(only_the_spawns_that_do_not_fit_are_refused_also_after_a_restore),
        CASE(a_component_too_many_costs_a_spawn_only_that_component),
        CASE(a_row_that_leaves_and_comes_back_counts_as_changed),
        CASE(disabling_every_entity_of_a_deep_tree_takes_linear_memory),
        CASE(a_child_that_joins_a_disabled_tree_is_reached_by_the_next_cascade),
        CASE(a_query_for_values_finds_its_archetypes_in_iteration_order),
        CASE(series_of_edits_that_repeat_play_as_they_would_one_by_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
