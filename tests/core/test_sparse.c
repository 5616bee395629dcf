/* Sparse components, mostly held to what the same program does with a column. */
#include "support/support.h"

typedef struct {
    int32_t heat;
    shoal_entity lit_by;
} Burning;
SHOAL_COMPONENT(Burning, SHOAL_SPARSE, SHOAL_I32(heat), SHOAL_DEFAULT(5), SHOAL_ENTITY(lit_by));

/* The same type as a program would declare it without the clause. */
static const shoal_type *burning_as_column(void) {
    static shoal_type column;
    column = *SHOAL_TYPE(Burning);
    column.clauses++;
    return &column;
}

SHOAL_TAG(Wet, SHOAL_SPARSE);

typedef struct {
    int32_t charge;
} Aura;
SHOAL_COMPONENT(Aura, SHOAL_SPARSE, SHOAL_ENABLEABLE, SHOAL_I32(charge));

enum { CROWD = 20000 };

TEST(sixteen_status_tags_make_one_archetype) {
    static shoal_type tags[16];
    static char names[16][8];
    shoal_entity *e = numbered(world, 1000);
    uint64_t archetypes = stats_of(world).archetypes;
    for (uint32_t t = 0; t < 16; t++) {
        snprintf(names[t], sizeof names[t], "Tag%u", t);
        tags[t] = (shoal_type){names[t], 0, 1, SHOAL_TYPE(Wet)->clauses};
        for (uint32_t i = 0; i < 1000; i++)
            if (i * 2654435761U >> (t + 8) & 1)
                shoal_cmd_add_at(shoal_barrier_commands(world, NULL), e[i], &tags[t], NULL, NULL);
    }
    run_frames(world, 1);
    assert_int_equal(stats_of(world).archetypes, archetypes);
    assert_in_range(shoal_count(world, QUERY({&tags[3], 0, NULL}, {&tags[9], 0, NULL})), 200, 300);
    free(e);
}

static void burn(shoal_batch *batch) {
    const shoal_type *type = *(const shoal_type **)shoal_batch_data(batch);
    Burning *burning = shoal_write_at(batch, type, NULL);
    Health *health = shoal_write(batch, Health);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        health[i].points -= burning ? burning[i].heat : 1;
        if (burning && --burning[i].heat == 0)
            shoal_cmd_remove_at(shoal_batch_commands(batch), shoal_batch_entities(batch)[i], type,
                                NULL);
    }
}

static int64_t total_after_burning(fixture *f, const shoal_type *type, size_t every,
                                   uint32_t flags) {
    shoal_world *world = reopen(f, (shoal_world_desc){.threads = 2, .strict = true});
    shoal_entity *e = numbered(world, CROWD);
    for (size_t i = 0; i < CROWD; i += every) {
        shoal_add_at(world, e + i, 1, type, &(Burning){(int32_t)(1 + i % 4), e[0]}, NULL);
        if (i % 3 == 0)
            shoal_add(world, e[i], Marked);
    }
    shoal_system_add(
        world, &(shoal_system_desc){.name = "Burn",
                                    .query = SHOAL_QUERY(SHOAL_WRITE(Health),
                                                         {type, SHOAL_TERM_WRITE | flags, NULL}),
                                    .job = burn,
                                    .user = &type});
    run_frames(world, 3);
    int64_t total = 0;
    for (size_t i = 0; i < CROWD; i++) {
        const Burning *left = shoal_get_at(world, e[i], type, NULL);
        total += (int64_t)(i + 1) * (health_of(world, e[i]) + (left ? 1000 * left->heat : 0));
    }
    free(e);
    return total;
}

TEST(a_job_does_to_a_sparse_type_what_it_does_to_a_column) {
    const size_t steps[] = {1, 2, 7, 101};
    for (size_t i = 0; i < 8; i++) {
        uint32_t flags = i % 2 ? SHOAL_TERM_OPTIONAL : 0;
        assert_int_equal(total_after_burning(f, SHOAL_TYPE(Burning), steps[i / 2], flags),
                         total_after_burning(f, burning_as_column(), steps[i / 2], flags));
    }
}

TEST(a_rare_type_decides_how_many_rows_a_job_covers) {
    shoal_entity *e = numbered(world, CROWD);
    shoal_add_many(world, e + 500, 3, Wet);
    assert_int_equal(shoal_count_rows(world, QUERY(SHOAL_READ(Health), SHOAL_WITH(Wet))), 3);
    assert_int_equal(shoal_count(world, QUERY(SHOAL_READ(Health), SHOAL_WITHOUT(Wet))), CROWD - 3);
    shoal_add(world, e[501], shoal_disabled);
    shoal_add(world, e[7], Marked);
    assert_int_equal(shoal_count(world, QUERY(SHOAL_ANY(Wet), SHOAL_ANY(Marked))), 3);
    free(e);
}

static void count_rows(shoal_batch *batch) {
    *(size_t *)shoal_batch_data(batch) += shoal_batch_count(batch);
}

static void count_update(shoal_world *world, shoal_system *system) {
    (void)world;
    ++*(size_t *)shoal_system_user(system);
}

TEST(presence_counts_when_a_system_is_skipped) {
    size_t updates = 0;
    shoal_entity wet = shoal_create(world), healthy = with_health(world, 1);
    shoal_add(world, wet, Wet);
    shoal_system_add(world,
                     &(shoal_system_desc){.name = "Both",
                                          .query = SHOAL_QUERY(SHOAL_WITH(Health), SHOAL_WITH(Wet)),
                                          .update = count_update,
                                          .user = &updates});
    run_frames(world, 1);
    assert_int_equal(updates, 0);
    shoal_add(world, healthy, Wet);
    run_frames(world, 1);
    assert_int_equal(updates, 1);
}

TEST(losing_a_sparse_type_passes_the_change_filter_as_a_move_would) {
    size_t rows = 0;
    shoal_entity entity = with_health(world, 1);
    shoal_add(world, entity, Wet);
    shoal_system_add(
        world, &(shoal_system_desc){.name = "Dry",
                                    .query = SHOAL_QUERY(SHOAL_CHANGED(Health), SHOAL_WITHOUT(Wet)),
                                    .always = true,
                                    .job = count_rows,
                                    .user = &rows});
    run_frames(world, 2);
    shoal_remove(world, entity, Wet);
    run_frames(world, 2);
    assert_int_equal(rows, 1);
}

TEST(prefabs_columns_and_merges_bring_sparse_types_and_their_references) {
    shoal_entity prefab = with_health(world, 1), part = shoal_create(world);
    shoal_set_parent(world, part, prefab);
    shoal_add_value(world, part, Burning, {9, prefab});
    shoal_add(world, prefab, Aura);
    shoal_enable(world, prefab, Aura, false);
    shoal_add(world, prefab, shoal_prefab);
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_entity first = shoal_cmd_instantiate_many(commands, prefab, 9000);
    Aura *auras = shoal_cmd_column(commands, Aura);
    for (int32_t i = 0; i < 9000; i++)
        auras[i].charge = i;
    run_frames(world, 1);
    shoal_entity last = shoal_resolve(world, shoal_nth(first, 8999));

    shoal_world *other = shoal_world_create(&(shoal_world_desc){.threads = 1});
    shoal_create(other);
    assert_ok(shoal_world_merge(other, world, &last, 1));
    assert_int_equal(shoal_get(other, last, Aura)->charge, 8999);
    assert_false(shoal_is_enabled(other, last, Aura));
    assert_same(shoal_get(other, shoal_first_child(other, last), Burning)->lit_by, last);
    assert_ok(shoal_world_validate(other));
    shoal_world_destroy(other);
}

TEST(a_command_after_its_entitys_death_is_skipped_in_silence) {
    shoal_entity entity = with_health(world, 1), other = with_health(world, 2);
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_cmd_add(commands, entity, Wet);
    shoal_cmd_destroy(commands, entity);
    shoal_cmd_set(commands, entity, Burning, {0});
    shoal_cmd_set(commands, other, Burning, {0});
    run_frames(world, 1);
    assert_same(expect_report(f, SHOAL_ERROR_MISSING_COMPONENT, "set Burning")->entity, other);
    assert_int_equal(stats_of(world).commands_skipped, 2);
    assert_int_equal(shoal_count(world, QUERY(SHOAL_WITH(Wet))), 0);
}

static shoal_world *world_with(const shoal_type *type) {
    shoal_world *world = shoal_world_create(&(shoal_world_desc){.threads = 1});
    shoal_entity *e = numbered(world, 3000);
    for (int32_t i = 0; i < 3000; i++) {
        if (i % 3 == 0)
            shoal_add_at(world, e + i, 1, type, &(Burning){i, e[i / 2]}, NULL);
        if (i % 4 == 0)
            shoal_add_value(world, e[i], Hit, {e[i], i});
        for (int32_t k = 0; i % 4 == 0 && k < i % 5; k++)
            shoal_append(world, e[i], Hit, {e[k], k});
        if (i % 7 == 0)
            shoal_add_value(world, e[i], Team, {i % 2});
    }
    shoal_cmd_add_at(shoal_barrier_commands(world, NULL), e[1], type, NULL, NULL);
    free(e);
    return world;
}

TEST(saves_migrate_between_column_and_sparse_both_ways) {
    const shoal_type *types[] = {SHOAL_TYPE(Burning), burning_as_column()};
    for (size_t i = 0; i < 2; i++) {
        shoal_world *old = world_with(types[i]), *wanted = world_with(types[!i]);
        shoal_snapshot *save = shoal_snapshot_create(old);
        shoal_world_export(old, save);
        size_t size;
        const void *bytes = shoal_snapshot_bytes(save, &size);
        world = reopen(f, (shoal_world_desc){.threads = 1});
        shoal_register_at(world, types[!i], NULL);
        assert_ok(shoal_world_import(world, bytes, size));
        run_frames(world, 1);
        run_frames(wanted, 1);
        assert_int_equal(shoal_world_diff(world, wanted, NULL, NULL), 0);
        assert_int_equal(shoal_world_hash(world), shoal_world_hash(wanted));
        shoal_snapshot_destroy(save);
        shoal_world_destroy(old);
        shoal_world_destroy(wanted);
    }
}

TEST(hashes_and_diffs_see_sparse_values_and_presence) {
    shoal_world *other = shoal_world_create(&(shoal_world_desc){.threads = 1});
    shoal_entity entity = shoal_create(world);
    shoal_create(other);
    shoal_add(world, entity, Burning);
    for (int step = 0; step < 2; step++) {
        assert_int_not_equal(shoal_world_hash(world), shoal_world_hash(other));
        assert_int_equal(shoal_world_diff(world, other, NULL, NULL), 1);
        assert_int_equal(shoal_world_diff(other, world, NULL, NULL), 1);
        shoal_add_value(other, entity, Burning, {.heat = 4 + step});
    }
    assert_int_equal(shoal_world_hash(world), shoal_world_hash(other));
    shoal_world_destroy(other);
}

TEST(components_are_listed_by_name_whatever_their_kind) {
    shoal_entity entity = with_health(world, 1);
    shoal_add(world, entity, Wet);
    shoal_add(world, entity, Marked);
    shoal_add(world, entity, Burning);
    shoal_add(world, entity, Aura);
    const char *names[] = {"Aura", "Burning", "Health", "Marked", "Wet"};
    for (size_t i = 0; i < 5; i++)
        assert_string_equal(shoal_component_by_index(world, entity, i)->type->name, names[i]);
    assert_null(shoal_component_by_index(world, entity, 5));
}

TEST(a_section_from_a_later_release_is_skipped_only_if_it_says_so) {
    with_health(world, 1);
    shoal_snapshot *save = shoal_snapshot_create(world);
    shoal_world_export(world, save);
    size_t size;
    const void *bytes = shoal_snapshot_bytes(save, &size);
    char *longer = memcpy(calloc(size + 16, 1), bytes, size);
    uint32_t section[] = {0x10009, 4, 0, 0xABCD};
    memcpy(longer + size - 4, section, sizeof section);
    assert_ok(shoal_world_import(world, longer, size + 16));
    expect_report(f, SHOAL_WARNING_DROPPED, "skipped 1 section");
    longer[size - 2] = 0;
    assert_int_equal(shoal_world_import(world, longer, size + 16), SHOAL_ERROR_BAD_SAVE);
    expect_report(f, SHOAL_ERROR_BAD_SAVE, "later release");
    free(longer);
    shoal_snapshot_destroy(save);
}

TEST(memory_goes_back_when_sparse_components_do) {
    shoal_entity *e = numbered(world, 300000);
    run_frames(world, 200);
    size_t before = f->memory.bytes;
    shoal_add_many(world, e, 300000, Burning);
    shoal_remove_many(world, e, 300000, Burning);
    run_frames(world, 200);
    assert_in_range(f->memory.bytes, 0, before + before / 2);
    free(e);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(sixteen_status_tags_make_one_archetype),
        CASE(a_job_does_to_a_sparse_type_what_it_does_to_a_column),
        CASE(a_rare_type_decides_how_many_rows_a_job_covers),
        CASE(presence_counts_when_a_system_is_skipped),
        CASE(losing_a_sparse_type_passes_the_change_filter_as_a_move_would),
        CASE(prefabs_columns_and_merges_bring_sparse_types_and_their_references),
        CASE(a_command_after_its_entitys_death_is_skipped_in_silence),
        CASE(saves_migrate_between_column_and_sparse_both_ways),
        CASE(hashes_and_diffs_see_sparse_values_and_presence),
        CASE(components_are_listed_by_name_whatever_their_kind),
        CASE(a_section_from_a_later_release_is_skipped_only_if_it_says_so),
        CASE(memory_goes_back_when_sparse_components_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
