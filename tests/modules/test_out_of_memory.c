/* Fails the nth allocation of a scenario, for every n: alone, which a world mostly gets past by
 * giving up its spares, and with all that follow until a step fails. That step is tried again, as
 * a program would, and the end must be the one that an undisturbed run reaches. */
#include "shoal/save.h"
#include "shoal/scene.h"
#include "stock.h"
#include "support/sample.h"
#include "support/support.h"

typedef struct scenario {
    shoal_world *world;
    shoal_snapshot *snapshot;
    tracker *memory;
    size_t resumed, restored;
} scenario;

#define PERSIST(failed)                                                                            \
    for (int tries = 0; failed; tries++) {                                                         \
        assert_int_equal(tries, 0);                                                                \
        s->memory->fail_at = 0;                                                                    \
        assert_true(!s->world || (shoal_world_last_error(s->world) == SHOAL_ERROR_OUT_OF_MEMORY && \
                                  !shoal_world_validate(s->world)));                               \
    }

static void churn(shoal_batch *batch) {
    shoal_commands *commands = shoal_batch_commands(batch);
    (void)shoal_batch_scratch(batch, 100);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        shoal_entity self = shoal_batch_entities(batch)[i],
                     copy = shoal_cmd_instantiate(commands, self);
        shoal_buffer hits = shoal_write_buffer(batch, i, Hit);
        shoal_buffer_resize(&hits, hits.count + 9);
        shoal_cmd_set(commands, copy, Target, {copy, 1});
        shoal_entity child = shoal_cmd_create(commands);
        shoal_cmd_set_parent(commands, child, copy);
        shoal_cmd_add_value(commands, child, Team, {(int32_t)(shoal_random(batch) % 3)});
        shoal_cmd_add(commands, child, Hit),
            shoal_cmd_set_items(commands, child, Hit, ((Hit[5]){{self, 1}}), 5);
        shoal_cmd_add(commands, self, Socket), shoal_cmd_destroy(commands, self);
    }
    shoal_cmd_remove_all(commands, QUERY(SHOAL_WITH(shoal_destroyed)), Socket);
}

/* A frame that only stopped is resumed. One that lost work is done again from a snapshot. */
static void play_frame(scenario *s) {
    PERSIST(shoal_world_snapshot(s->world, s->snapshot))
    for (int tries = 0; shoal_world_update(s->world, 0.05); tries++) {
        assert_in_range(tries, 0, 1);
        s->memory->fail_at = 0;
        assert_ok(shoal_world_validate(s->world));
        bool resumes = shoal_world_interrupted(s->world);
        *(resumes ? &s->resumed : &s->restored) += 1;
        if (!resumes)
            assert_ok(shoal_world_restore(s->world, s->snapshot));
    }
}

static void set_scenario_up(scenario *s, shoal_world_desc desc) {
    PERSIST(!(s->world = shoal_world_create(&desc)))
    shoal_world *world = s->world;
    PERSIST(!(s->snapshot = shoal_snapshot_create(world)))
    PERSIST(shoal_add_transforms(world))
    PERSIST(!shoal_register(world, Label) || !shoal_register(world, Marked) ||
            !shoal_register(world, Team) || !shoal_register(world, Shield) ||
            !shoal_register(world, Spawner))
    PERSIST(!shoal_system_add(
        world, &(shoal_system_desc){"Churn", .job = churn, .state = SHOAL_TYPE(Health),
                                    .barrier = SHOAL_BEGIN_SIMULATION,
                                    .query = SHOAL_QUERY(SHOAL_WRITE(Hit), SHOAL_WITH(Target))}))
}

static uint64_t run_scenario(scenario *s, tracker *memory, uint32_t threads) {
    s->world = NULL;
    s->memory = memory;
    set_scenario_up(s, (shoal_world_desc){.threads = threads,
                                          .allocator = tracking(memory),
                                          .on_diagnostic = ignore_diagnostic,
                                          .executor = threads > 1 ? executor_with(REVERSED)
                                                                  : (shoal_executor){0}});
    shoal_world *world = s->world;
    PERSIST(shoal_world_load(world, SOURCE_FOLDER "/tests/data/version-1.shoal"))
    PERSIST(shoal_scene_load(world, SOURCE_FOLDER "/tests/data/everything.gltf"))
    shoal_entity copies[3];
    PERSIST(shoal_instantiate_many(world, shoal_singleton(world, shoal_camera), 3, copies))
    PERSIST(shoal_set_parent(world, copies[1], copies[0]))
    PERSIST(shoal_add_value(world, copies[2], Hit, {copies[0], 1}))
    PERSIST(shoal_append(world, copies[2], Hit, {copies[1], 2}))
    PERSIST(shoal_append(world, copies[2], Hit, {copies[1], 3}))
    PERSIST(shoal_add(world, copies[0], shoal_disabled))
    play_frame(s), play_frame(s);
    PERSIST(shoal_world_save(world, scratch_path("short.shoal").text))
    PERSIST(shoal_destroy_all(world, QUERY(SHOAL_WITH(Target))))
    PERSIST(shoal_world_trim(world))
    PERSIST(shoal_world_load(world, scratch_path("short.shoal").text))
    play_frame(s);
    PERSIST(shoal_world_restore(world, s->snapshot))
    play_frame(s);
    uint64_t hash = shoal_world_hash(world);
    shoal_snapshot_destroy(s->snapshot);
    assert_ok(shoal_world_destroy(world));
    assert_int_equal(memory->blocks, 0);
    return hash;
}

TEST(any_one_allocation_may_fail) {
    for (uint32_t threads = 1; threads <= 2; threads++) {
        scenario s = {0};
        tracker undisturbed = {0};
        uint64_t hash = run_scenario(&s, &undisturbed, threads);
        for (size_t turn = 2; turn < 2 * (undisturbed.calls + 1); turn++) {
            size_t n = turn / 2;
            tracker memory = {.fail_at = n, .stays_short = turn % 2};
            if (run_scenario(&s, &memory, threads) != hash)
                fail_msg("another world after allocation %zu failed", n);
            assert_true(memory.failures > 0);
        }
        print_message("%zu allocations; %zu frames resumed, %zu restored\n", undisturbed.calls,
                      s.resumed, s.restored);
        assert_true(s.resumed > 20 && s.restored > 20);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(any_one_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
