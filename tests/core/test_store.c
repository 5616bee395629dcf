#include "store/hierarchy.h"
#include "support/support.h"
#include "system/world.h"

TEST(a_slot_whose_generations_run_out_is_retired) {
    shoal_entity first = shoal_create(world);
    assert_ok(shoal_destroy(world, first));
    /* A billion more turns would take a minute, so the slot is aged by hand. */
    world->store.free.items[0] = sh_handle(sh_slot(first), SH_LAST_GENERATION - 1);
    shoal_entity old[2];
    for (int i = 0; i < 2; i++) {
        old[i] = shoal_create(world);
        assert_int_equal(sh_slot(old[i]), sh_slot(first));
        assert_ok(shoal_destroy(world, old[i]));
    }
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    assert_ok(shoal_world_snapshot(world, snapshot));
    assert_ok(shoal_world_restore(world, snapshot));
    shoal_snapshot_destroy(snapshot);
    assert_int_not_equal(sh_slot(shoal_create(world)), sh_slot(first));
    assert_false(shoal_alive(world, first) || shoal_alive(world, old[0]) ||
                 shoal_alive(world, old[1]));
}

TEST(references_in_a_prefab_follow_only_into_its_own_tree) {
    shoal_entity outsider = shoal_create(world), dead = shoal_create(world),
                 root = shoal_create(world);
    shoal_entity left = shoal_create(world), right = shoal_create(world), copies[2];
    shoal_destroy(world, dead);
    shoal_set_parent(world, left, root), shoal_set_parent(world, right, root);
    shoal_add(world, left, Hit);
    shoal_set_items(world, left, Hit, ((Hit[]){{right, 0}, {outsider, 1}, {dead, 2}}), 3);
    shoal_add(world, root, shoal_prefab);
    assert_ok(shoal_instantiate_many(world, root, 2, copies));
    for (int i = 0; i < 2; i++) {
        shoal_entity own_left = shoal_first_child(world, copies[i]);
        shoal_buffer buffer = shoal_get_buffer(world, own_left, Hit);
        assert_same(shoal_items(&buffer, Hit)[0].from, shoal_next_sibling(world, own_left));
        assert_same(shoal_items(&buffer, Hit)[1].from, outsider);
        assert_same(shoal_items(&buffer, Hit)[2].from, dead);
        assert_false(shoal_has(world, own_left, shoal_prefab) || shoal_alive(world, dead));
    }
}

typedef struct Wide {
    _Alignas(64) int32_t value;
} Wide;
SHOAL_COMPONENT(Wide, SHOAL_I32(value));

TEST(alignment_holds_in_chunks_in_commands_and_after_a_restore) {
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_cmd_create_many(commands, 3);
    assert_non_null(shoal_cmd_column(commands, Health));
    Wide *column = shoal_cmd_column(commands, Wide);
    assert_int_equal((uintptr_t)column % 64, 0);
    shoal_entity entity = with_health(world, 1);
    shoal_cmd_add_value(commands, entity, Wide, {7});
    run_frames(world, 1);
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    shoal_world_snapshot(world, snapshot);
    for (size_t count = 1; count < 20000; count *= 3) {
        assert_int_equal((uintptr_t)shoal_get(world, entity, Wide) % 64, 0);
        shoal_instantiate_many(world, entity, count, NULL);
    }
    shoal_world_restore(world, snapshot);
    shoal_snapshot_destroy(snapshot);
    assert_int_equal((uintptr_t)shoal_get(world, entity, Wide) % 64, 0);
    assert_int_equal(shoal_get(world, entity, Wide)->value, 7);
}

/* The fixture's allocator sees a block that is freed twice, or never. */
TEST(each_spilled_buffer_is_freed_once) {
    Hit hits[40] = {{{0}, 5}};
    shoal_entity moved = shoal_create(world), dead = shoal_create(world);
    shoal_add_many(world, ((shoal_entity[]){moved, dead}), 2, Hit);
    shoal_set_items(world, moved, Hit, hits, 9), shoal_set_items(world, moved, Hit, hits, 40);
    shoal_set_items(world, dead, Hit, hits, 40);
    shoal_add(world, moved, Marked);
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_cmd_destroy(commands, dead);
    shoal_cmd_set_items(commands, dead, Hit, hits, 30);
    run_frames(world, 1);
    shoal_cmd_set_items(shoal_barrier_commands(world, NULL), moved, Hit, hits, 30);
    shoal_buffer buffer = shoal_edit_buffer(world, moved, Hit);
    assert_ok(shoal_append_at(world, moved, SHOAL_TYPE(Hit), shoal_items(&buffer, Hit), 40, NULL));
    assert_ok(shoal_buffer_append(&buffer, Hit, {moved, 6}));
    assert_ok(shoal_buffer_resize(&buffer, 82));
    Hit *items = shoal_edit_items(&buffer, Hit);
    assert_int_equal(buffer.count, 82);
    assert_int_equal(items[40].amount * 100 + items[80].amount * 10 + items[81].amount, 560);
}

static void *use_world(void *order) {
    for (int turn = 0; turn < 20; turn++) {
        shoal_world *world = shoal_world_create(&(shoal_world_desc){.threads = 2});
        const shoal_type *types[] = {SHOAL_TYPE(Health), SHOAL_TYPE(Team)};
        shoal_entity entity = shoal_create(world);
        for (size_t i = 0; i < 2; i++)
            shoal_add_at(world, &entity, 1, types[(i + *(uint64_t *)order) % 2], NULL, NULL);
        ((uint64_t *)order)[1] =
            shoal_get(world, entity, Health)->points == 100 ? shoal_world_hash(world) : 0;
        shoal_world_destroy(world);
    }
    return NULL;
}

TEST(worlds_on_two_threads_may_meet_types_in_any_order) {
    uint64_t results[2][2] = {{0, 0}, {1, 0}};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, use_world, results[0]), 0);
    use_world(results[1]);
    pthread_join(thread, NULL);
    assert_true(results[0][1] && results[0][1] == results[1][1]);
}

TEST(whole_chunks_change_archetype_and_keep_their_rows) {
    enum { COUNT = 3 * 8192 + 77 };
    shoal_entity *entities = numbered(world, COUNT);
    assert_ok(shoal_add_many(world, entities + COUNT - 5, 5, Marked));
    const Health *before = shoal_get(world, entities[5000], Health);
    assert_ok(shoal_add_all(world, QUERY(SHOAL_WITH(Health)), Marked));
    assert_ptr_equal(shoal_get(world, entities[5000], Health), before);
    assert_int_equal(shoal_count(world, QUERY(SHOAL_WITH(Marked))), COUNT);
    entities[5000] = entities[5001]; /* Its chunk now leaves one row behind. */
    assert_ok(shoal_remove_many(world, entities, COUNT, Marked));
    assert_int_equal(shoal_count(world, QUERY(SHOAL_WITH(Marked))), 1);
    for (int32_t i = 0; i < COUNT; i++)
        assert_int_equal(health_of(world, entities[i]), i + (i == 5000));
    free(entities);
}

static void spawn_many(shoal_batch *batch) {
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        shoal_cmd_add_value(shoal_batch_commands(batch),
                            shoal_cmd_create(shoal_batch_commands(batch)), Target, {{0}, 1});
}

TEST(trimming_after_a_million_commands_gives_the_memory_back) {
    run_frames(world, 1);
    size_t start = f->memory.bytes;
    shoal_schedule_for(world, 500000, &(shoal_job_desc){.run = spawn_many});
    run_frames(world, 1);
    assert_int_equal(stats_of(world).commands_played, 1000000);
    assert_ok(shoal_destroy_all(world, QUERY(SHOAL_WITH(Target))));
    run_frames(world, 1);
    size_t peak = f->memory.bytes;
    assert_ok(shoal_world_trim(world));
    assert_int_equal(stats_of(world).bytes, f->memory.bytes);
    /* A slot that was ever used keeps 16 bytes, so that no old handle can come alive. */
    assert_true(peak > 30000000);
    assert_in_range(f->memory.bytes, 0, start + (size_t)500000 * 16 + 20000);
    shoal_entity reborn = shoal_create(world);
    assert_int_equal(sh_generation(reborn), 2);
}

TEST(values_that_a_shared_component_has_left_behind_are_dropped) {
    shoal_entity entity = shoal_create(world);
    for (int32_t side = 0; side < 5000; side++) {
        shoal_add_value(world, entity, Team, {side});
        run_frames(world, 1);
    }
    assert_in_range(stats_of(world).archetypes, 1, 1100);
    assert_int_equal(shoal_count(world, QUERY(SHOAL_WHERE(Team, &(Team){4999}))), 1);
}

TEST(a_singleton_is_made_once_and_ignores_prefabs) {
    assert_null(shoal_get_singleton(world, Health));
    shoal_add(world, with_health(world, 1), shoal_prefab);
    assert_ok(shoal_set_singleton(world, Health, {5}));
    assert_ok(shoal_set_singleton(world, Health, {6}));
    shoal_edit(world, shoal_singleton(world, Health), Health)->points++;
    assert_int_equal(shoal_get_singleton(world, Health)->points, 7);
    assert_int_equal(stats_of(world).entities, 2);
}

TEST(disabling_a_large_tree_again_reaches_whatever_has_changed_in_it) {
    enum { DEPTH = 200 };
    shoal_entity *chain = numbered(world, DEPTH + 1);
    for (size_t i = 1; i < DEPTH; i++)
        shoal_set_parent(world, chain[i], chain[i - 1]);
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    assert_ok(shoal_world_snapshot(world, snapshot));
    for (int way = 0; way < 4; way++) {
        shoal_remove(world, chain[0], shoal_disabled);
        shoal_add(world, chain[0], shoal_disabled);
        assert_true(sh_tree_is_uniform(&world->store, sh_slot(chain[50]), true));
        if (way == 0)
            shoal_remove(world, chain[DEPTH - 1], shoal_disabled);
        if (way == 1)
            shoal_cmd_remove(shoal_barrier_commands(world, NULL), chain[DEPTH - 1], shoal_disabled);
        if (way == 2)
            shoal_world_restore(world, snapshot);
        if (way == 3)
            shoal_set_parent(world, chain[DEPTH], chain[DEPTH - 1]);
        run_frames(world, 1);
        shoal_add(world, chain[0], shoal_disabled);
        assert_int_equal(shoal_count(world, QUERY(SHOAL_WITH(shoal_disabled))), DEPTH + (way == 3));
    }
    shoal_snapshot_destroy(snapshot);
    free(chain);
}

typedef struct Bulky {
    int32_t words[31];
} Bulky;
SHOAL_COMPONENT(Bulky, SHOAL_I32(words));

TEST(a_spawn_larger_than_the_caches_fills_every_row) {
    enum { COUNT = 190001 };
    Bulky bulky;
    for (int32_t i = 0; i < 31; i++)
        bulky.words[i] = i + 1;
    shoal_entity prefab = shoal_create_with(world, SHOAL_SET(Bulky, bulky), SHOAL_SET(Shield, {5}),
                                            SHOAL_ADD(shoal_prefab));
    shoal_instantiate(world, prefab); /* So that the others start off a cache line. */
    shoal_commands *commands = shoal_barrier_commands(world, NULL);
    shoal_cmd_instantiate_many(commands, prefab, COUNT);
    Shield *shields = shoal_cmd_column(commands, Shield);
    for (int32_t i = 0; i < COUNT; i++)
        shields[i].strength = i + 6;
    run_frames(world, 1);
    int32_t next = 5, wrong = 0;
    SHOAL_FOR_EACH (batch, world, QUERY(SHOAL_READ(Bulky), SHOAL_READ(Shield)))
        for (size_t i = 0; i < shoal_batch_count(batch); i++)
            wrong += shoal_read(batch, Shield)[i].strength != next++ ||
                     memcmp(&shoal_read(batch, Bulky)[i], &bulky, sizeof bulky) != 0;
    assert_int_equal(wrong, 0);
    assert_int_equal(next, COUNT + 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_slot_whose_generations_run_out_is_retired),
        CASE(references_in_a_prefab_follow_only_into_its_own_tree),
        CASE(alignment_holds_in_chunks_in_commands_and_after_a_restore),
        CASE(each_spilled_buffer_is_freed_once),
        CASE(worlds_on_two_threads_may_meet_types_in_any_order),
        CASE(whole_chunks_change_archetype_and_keep_their_rows),
        CASE(trimming_after_a_million_commands_gives_the_memory_back),
        CASE(values_that_a_shared_component_has_left_behind_are_dropped),
        CASE(a_singleton_is_made_once_and_ignores_prefabs),
        CASE(disabling_a_large_tree_again_reaches_whatever_has_changed_in_it),
        CASE(a_spawn_larger_than_the_caches_fills_every_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
