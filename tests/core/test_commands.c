#include "support/support.h"

#include <pthread.h>

static shoal_commands *next_frame(shoal_world *world) {
    return shoal_barrier_commands(world, NULL);
}

static void record_destroy(shoal_world *world, shoal_system *system) {
    shoal_cmd_destroy(next_frame(world), *(shoal_entity *)shoal_system_user(system));
}

static void record_adds(shoal_world *world, shoal_system *system) {
    const shoal_entity *entities = shoal_system_user(system);
    shoal_cmd_add(next_frame(world), entities[0], Marked);
    shoal_cmd_add(next_frame(world), entities[1], Marked);
}

TEST(one_system_destroys_what_another_adds_to) {
    for (uint64_t destroy_first = 0; destroy_first < 2; destroy_first++) {
        world = reopen(f, (shoal_world_desc){.threads = 2});
        shoal_entity entities[] = {shoal_create(world), shoal_create(world)};
        shoal_system_add(
            world, &(shoal_system_desc){.name = "Add", .update = record_adds, .user = entities});
        shoal_system_add(world, &(shoal_system_desc){.name = "Destroy",
                                                     .update = record_destroy,
                                                     .user = entities,
                                                     .before = destroy_first ? "Add" : NULL});
        run_frames(world, 1);
        assert_true(!shoal_alive(world, entities[0]) && shoal_has(world, entities[1], Marked));
        assert_int_equal(stats_of(world).commands_skipped, destroy_first);
    }
}

TEST(a_family_that_is_destroyed_again_and_again_dies_once) {
    shoal_entity parent = shoal_create(world), child = shoal_create(world);
    shoal_set_parent(world, child, parent);
    shoal_cmd_destroy(next_frame(world), parent), shoal_cmd_destroy(next_frame(world), child);
    shoal_cmd_destroy(next_frame(world), parent);
    run_frames(world, 1);
    assert_int_equal(stats_of(world).entities + stats_of(world).commands_skipped, 0);
}

TEST(adds_and_removes_keep_their_order) {
    shoal_entity a = with_health(world, 1), b = shoal_create(world), c = with_health(world, 1);
    shoal_commands *commands = next_frame(world);
    shoal_cmd_remove(commands, a, Health), shoal_cmd_add_value(commands, a, Health, {2});
    shoal_cmd_add(commands, b, Health), shoal_cmd_remove(commands, b, Health);
    shoal_cmd_add_value(commands, c, Shield, {7}), shoal_cmd_remove(commands, c, Health);
    assert_int_equal(health_of(world, a), 1);
    run_frames(world, 1);
    assert_int_equal(health_of(world, a), 2);
    assert_false(shoal_has(world, b, Health) || shoal_has(world, c, Health));
    assert_int_equal(shoal_get(world, c, Shield)->strength, 7);
}

TEST(an_instance_copies_its_prefab_as_it_is_at_that_point) {
    shoal_entity prefab = with_health(world, 1), copies[2];
    shoal_add(world, prefab, shoal_prefab);
    shoal_commands *commands = next_frame(world);
    for (int i = 0; i < 2; i++) {
        copies[i] = shoal_cmd_instantiate(commands, prefab);
        shoal_cmd_add(commands, prefab, Marked);
    }
    run_frames(world, 1);
    assert_false(shoal_has(world, shoal_resolve(world, copies[0]), Marked));
    assert_true(shoal_has(world, shoal_resolve(world, copies[1]), Marked));
}

static void make_pair(shoal_commands *commands, int32_t number) {
    shoal_entity a = shoal_cmd_create(commands), b = shoal_cmd_create(commands);
    shoal_cmd_add_value(commands, b, Health, {number});
    shoal_cmd_add_value(commands, a, Target, {b, number});
}

static void make_pairs(shoal_batch *batch) {
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        make_pair(shoal_batch_commands(batch), (int32_t)(shoal_batch_first(batch) + i));
}

static void check_pairs(shoal_batch *batch) {
    const Target *targets = shoal_read(batch, Target);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        *(size_t *)shoal_batch_data(batch) +=
            shoal_lookup(batch, targets[i].entity, Health)->points == targets[i].weight;
}

static size_t sound_pairs(shoal_world *world) {
    size_t count = 0;
    shoal_each(world,
               &(shoal_job_desc){.run = check_pairs,
                                 .query = SHOAL_QUERY(SHOAL_READ(Target), SHOAL_LOOKUP(Health)),
                                 .data = &count});
    return count;
}

TEST(workers_link_the_entities_that_they_create) {
    world = reopen(f, (shoal_world_desc){.threads = 4});
    shoal_schedule_for(world, 20000, &(shoal_job_desc){.run = make_pairs, .batch_size = 100});
    run_frames(world, 1);
    assert_int_equal(sound_pairs(world), 20000);
    assert_int_equal(stats_of(world).commands_in_bulk, 80000);
}

TEST(a_placeholder_is_never_another_entity) {
    shoal_command_buffer *other = shoal_command_buffer_create(world);
    shoal_entity holder = shoal_create(world), placeholder = shoal_cmd_create(next_frame(world));
    shoal_commands *commands = shoal_command_buffer_writer(other);
    shoal_cmd_create(commands);
    shoal_cmd_add(commands, placeholder, Marked);
    shoal_cmd_add_value(commands, holder, Target, {placeholder, 0});
    shoal_cmd_instantiate(commands, placeholder);
    assert_ok(shoal_command_buffer_play(other));
    expect_report(f, SHOAL_ERROR_PLACEHOLDER, "add Marked");
    expect_report(f, SHOAL_ERROR_PLACEHOLDER, "instantiate");
    expect_report(f, SHOAL_ERROR_PLACEHOLDER, "add Target");
    assert_int_equal(shoal_add(world, placeholder, Marked), SHOAL_ERROR_PLACEHOLDER);
    expect_report(f, SHOAL_ERROR_PLACEHOLDER, "own buffer");

    run_frames(world, 1);
    assert_true(shoal_alive(world, shoal_resolve(world, placeholder)));
    shoal_cmd_create(next_frame(world));
    shoal_cmd_add(next_frame(world), placeholder, Marked);
    run_frames(world, 1);
    expect_report(f, SHOAL_ERROR_PLACEHOLDER, "add Marked");
    assert_true(shoal_is_null(shoal_resolve(world, placeholder)));
    expect_report(f, SHOAL_ERROR_PLACEHOLDER, "played again");
    assert_int_equal(shoal_count(world, QUERY(SHOAL_ANY(Marked), SHOAL_ANY(Target))), 0);
}

static void build_tank(shoal_batch *batch) {
    const shoal_entity *parts = shoal_batch_data(batch);
    shoal_commands *commands = shoal_batch_commands(batch);
    shoal_cmd_set(commands,
                  shoal_cmd_child(commands, shoal_cmd_instantiate(commands, parts[0]), parts[1]),
                  Health, {9});
}

TEST(a_job_changes_a_part_of_its_instance) {
    shoal_entity parts[] = {shoal_create(world), with_health(world, 1)};
    shoal_set_parent(world, parts[1], parts[0]);
    shoal_add(world, parts[0], shoal_prefab);
    shoal_schedule_task(
        world, &(shoal_job_desc){.run = build_tank, .data = parts, .data_size = sizeof parts});
    run_frames(world, 1);
    assert_int_equal(shoal_get_singleton(world, Health)->points, 9);
    assert_int_equal(health_of(world, parts[1]), 1);
}

static void adopt(shoal_batch *batch) {
    const shoal_entity *pair = shoal_batch_data(batch);
    shoal_cmd_set_parent(shoal_batch_commands(batch), pair[0], pair[1]);
}

TEST(the_second_half_of_a_cycle_is_refused) {
    shoal_entity e[] = {shoal_create(world), shoal_create(world), {0}};
    e[2] = e[0];
    for (int i = 0; i < 2; i++)
        shoal_schedule_task(world, &(shoal_job_desc){.run = adopt, .data = e + i});
    run_frames(world, 1);
    assert_same(expect_report(f, SHOAL_ERROR_PARENT_CYCLE, "own ancestor")->entity, e[1]);
    assert_same(shoal_parent_of(world, e[0]), e[1]);
}

static void hit_target(shoal_batch *batch) {
    shoal_entity target = *(shoal_entity *)shoal_batch_data(batch);
    int32_t damage = 10 + (int32_t)shoal_batch_index(batch);
    shoal_cmd_set(shoal_batch_commands(batch), target, Health,
                  {shoal_lookup(batch, target, Health)->points - damage});
}

TEST(of_hits_that_read_the_same_health_the_last_batch_wins) {
    for (uint32_t threads = 1; threads <= 8; threads += 7) {
        world = reopen(f, (shoal_world_desc){.threads = threads});
        shoal_entity target = with_health(world, 100);
        shoal_schedule_for(world, 50,
                           &(shoal_job_desc){.run = hit_target,
                                             .query = SHOAL_QUERY(SHOAL_LOOKUP(Health)),
                                             .data = &target,
                                             .batch_size = 1});
        run_frames(world, 1);
        assert_int_equal(health_of(world, target), 41);
    }
}

static void append_two(shoal_batch *batch) {
    shoal_cmd_append(shoal_batch_commands(batch), *(shoal_entity *)shoal_batch_data(batch), Hit,
                     {{0}, 2});
}

TEST(the_main_thread_and_jobs_play_in_the_order_of_issue) {
    shoal_entity log = shoal_create(world);
    shoal_add(world, log, Hit);
    shoal_commands *commands = next_frame(world);
    shoal_cmd_append(commands, log, Hit, {{0}, 1});
    shoal_schedule_task(world, &(shoal_job_desc){.run = append_two, .data = &log});
    shoal_cmd_append(commands, log, Hit, {{0}, 3});
    run_frames(world, 1);
    shoal_buffer buffer = shoal_get_buffer(world, log, Hit);
    assert_int_equal(buffer.count, 3);
    for (int i = 0; i < 3; i++)
        assert_int_equal(shoal_items(&buffer, Hit)[i].amount, i + 1);
}

static void *record_odd_keys(void *buffer) {
    for (int32_t key = 9; key > 0; key -= 2)
        make_pair(shoal_command_buffer_key_writer(buffer, (size_t)key), key);
    return NULL;
}

static void record_even_keys(shoal_batch *batch) {
    make_pair(
        shoal_command_buffer_key_writer(shoal_batch_data(batch), 2 * shoal_batch_first(batch)),
        2 * (int32_t)shoal_batch_first(batch));
}

static void check_ascending(shoal_batch *batch) {
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        assert_int_equal(shoal_read(batch, Health)[i].points, i % 10);
}

TEST(an_own_buffer_takes_keys_from_any_thread_and_plays_more_than_once) {
    shoal_command_buffer *buffer = shoal_command_buffer_create(world);
    assert_ok(shoal_command_buffer_open_keys(buffer, 10));
    shoal_job job = shoal_schedule_for(
        world, 5, &(shoal_job_desc){.run = record_even_keys, .data = buffer, .batch_size = 1});
    assert_ok(shoal_command_buffer_add_producer(buffer, job));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, record_odd_keys, buffer), 0);
    pthread_join(thread, NULL);
    assert_ok(shoal_command_buffer_play(buffer));
    assert_ok(shoal_command_buffer_play(buffer));
    assert_int_equal(sound_pairs(world), 20);
    shoal_each(world,
               &(shoal_job_desc){.run = check_ascending, .query = SHOAL_QUERY(SHOAL_READ(Health))});
    assert_ok(shoal_command_buffer_clear(buffer));
    shoal_schedule_for(world, 3, &(shoal_job_desc){.run = make_pairs, .buffer = buffer});
    assert_ok(shoal_command_buffer_play(buffer));
    assert_int_equal(sound_pairs(world), 23);
    assert_ok(shoal_command_buffer_destroy(buffer));
}

/* Commands for consecutive rows take a short cut, which must notice every exception to the rule. */
TEST(commands_for_consecutive_rows_give_what_any_order_gives) {
    enum { COUNT = 300, ODD = 170 };
    enum { NO_EXCEPTION, OTHER_TARGET, OTHER_COMMAND, MOVED_BEFORE, EXCEPTIONS };
    for (int exception = 0; exception < EXCEPTIONS; exception++) {
        world = reopen(f, (shoal_world_desc){.threads = 2});
        shoal_entity *e = numbered(world, COUNT);
        shoal_command_buffer *buffer = shoal_command_buffer_create(world);
        shoal_command_buffer_open_keys(buffer, 2);
        if (exception == MOVED_BEFORE)
            shoal_cmd_destroy(shoal_command_buffer_key_writer(buffer, 0), e[ODD]);
        shoal_commands *commands = shoal_command_buffer_key_writer(buffer, 1);
        for (int i = 0; i < COUNT; i++)
            if (i == ODD && exception == OTHER_COMMAND)
                shoal_cmd_add(commands, e[i], Marked);
            else
                shoal_cmd_add_value(commands, e[i == ODD && exception == OTHER_TARGET ? 0 : i],
                                    Shield, {i});
        assert_ok(shoal_command_buffer_play(buffer));
        assert_int_equal(shoal_count(world, QUERY(SHOAL_WITH(Shield))),
                         COUNT - (exception != NO_EXCEPTION));
        assert_int_equal(shoal_alive(world, e[ODD]), exception != MOVED_BEFORE);
        assert_int_equal(shoal_has(world, e[ODD], Marked), exception == OTHER_COMMAND);
        assert_int_equal(shoal_get(world, e[0], Shield)->strength,
                         exception == OTHER_TARGET ? ODD : 0);
        assert_int_equal(shoal_get(world, e[COUNT - 1], Shield)->strength, COUNT - 1);
        free(e);
    }
}

/* Two chunks change archetype whole, and their last rows then fill holes in the new one. */
TEST(values_reach_rows_that_move_twice_in_one_playback) {
    enum { CHUNK = 8192, MOVING = 2 * CHUNK + 100, DYING = 6000, COUNT = MOVING + CHUNK };
    shoal_entity *e = numbered(world, COUNT);
    assert_ok(shoal_add_many(world, e + MOVING, CHUNK, Marked));
    shoal_command_buffer *buffer = shoal_command_buffer_create(world);
    shoal_commands *commands = shoal_command_buffer_writer(buffer);
    for (int i = 0; i < COUNT; i++) {
        shoal_cmd_set(commands, e[i], Health, {-i});
        if (i < MOVING)
            shoal_cmd_add(commands, e[i], Marked);
        else if (i < MOVING + DYING)
            shoal_cmd_destroy(commands, e[i]);
    }
    assert_ok(shoal_command_buffer_play(buffer));
    assert_int_equal(shoal_count(world, QUERY(SHOAL_WITH(Marked))), COUNT - DYING);
    for (int i = 0; i < COUNT; i++)
        if (i < MOVING || i >= MOVING + DYING)
            assert_int_equal(health_of(world, e[i]), -i);
    free(e);
}

TEST(a_value_is_added_to_a_whole_query_at_playback) {
    shoal_entity old = with_health(world, 1), other = shoal_create(world);
    shoal_cmd_add_value_all(shoal_barrier_commands(world, NULL), QUERY(SHOAL_WITH(Health)), Shield,
                            {7});
    shoal_entity late = with_health(world, 2);
    run_frames(world, 1);
    assert_int_equal(shoal_get(world, old, Shield)->strength, 7);
    assert_int_equal(shoal_get(world, late, Shield)->strength, 7);
    assert_false(shoal_has(world, other, Shield));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_value_is_added_to_a_whole_query_at_playback),
        CASE(commands_for_consecutive_rows_give_what_any_order_gives),
        CASE(values_reach_rows_that_move_twice_in_one_playback),
        CASE(one_system_destroys_what_another_adds_to),
        CASE(a_family_that_is_destroyed_again_and_again_dies_once),
        CASE(adds_and_removes_keep_their_order),
        CASE(an_instance_copies_its_prefab_as_it_is_at_that_point),
        CASE(workers_link_the_entities_that_they_create),
        CASE(a_placeholder_is_never_another_entity),
        CASE(a_job_changes_a_part_of_its_instance),
        CASE(the_second_half_of_a_cycle_is_refused),
        CASE(of_hits_that_read_the_same_health_the_last_batch_wins),
        CASE(the_main_thread_and_jobs_play_in_the_order_of_issue),
        CASE(an_own_buffer_takes_keys_from_any_thread_and_plays_more_than_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
