#include "support/support.h"

#include <math.h>

typedef struct {
    int32_t turns;
} Rash;
SHOAL_COMPONENT(Rash, SHOAL_SPARSE, SHOAL_I32(turns));
typedef struct {
    float at[2];
    int64_t layer;
    char label[8];
} Sprite;
SHOAL_COMPONENT(Sprite, SHOAL_F32(at), SHOAL_I64(layer), SHOAL_TEXT(label));
typedef struct {
    int32_t amount;
} Ouch;
SHOAL_COMPONENT(Ouch, SHOAL_EVENT, SHOAL_I32(amount));

static void populate(shoal_world *world) {
    shoal_entity *all = numbered(world, 5000);
    for (size_t i = 0; i < 5000; i++) {
        shoal_add_value(world, all[i], Team, {(int32_t)(i % 3)});
        shoal_add(world, all[i], Shield);
        shoal_enable(world, all[i], Shield, i % 7);
        if (i % 5 < 2)
            shoal_add(world, all[i], Rash);
    }
    free(all);
}

static void meddle(shoal_batch *batch) {
    Health *health = shoal_write(batch, Health);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        health[i].points += (int32_t)(shoal_batch_first(batch) + i + shoal_random(batch) % 100);
        shoal_batch_emit(batch, Ouch, {health[i].points});
        if (health[i].points % 11 == 0)
            shoal_cmd_destroy(shoal_batch_commands(batch), shoal_batch_entities(batch)[i]);
    }
}

static void note_health(shoal_batch *batch) {
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        *(int64_t *)shoal_batch_data(batch) += shoal_read(batch, Health)[i].points;
}

TEST(a_loop_does_what_a_callback_does) {
    shoal_term filters[] = {SHOAL_WITH(Team), SHOAL_WITH(Shield), SHOAL_WITH(Rash),
                            SHOAL_WITHOUT(Rash), SHOAL_WHERE(Team, &(Team){1})};
    for (size_t i = 0; i < 5; i++) {
        shoal_query query = SHOAL_QUERY(SHOAL_WRITE(Health), SHOAL_EMITS(Ouch), filters[i]);
        uint64_t hashes[2];
        int64_t modified[2] = {0};
        for (int looping = 0; looping < 2; looping++) {
            world = reopen(f, (shoal_world_desc){.threads = 2, .strict = i % 2});
            populate(world);
            shoal_system_add(world,
                             &(shoal_system_desc){"Late", .group = SHOAL_PRESENTATION,
                                                  .required = SHOAL_QUERY(SHOAL_WITH(Marked)),
                                                  .query = SHOAL_QUERY(SHOAL_RECEIVES(Ouch))});
            shoal_system_add(world, &(shoal_system_desc){"Watch", .modified = note_health,
                                                         .serial = true, .user = &modified[looping],
                                                         .query = SHOAL_QUERY(SHOAL_READ(Health))});
            run_frames(world, 1);
            if (looping)
                SHOAL_FOR_EACH (batch, world, &query)
                    meddle(batch);
            else
                shoal_each(world, &(shoal_job_desc){.run = meddle, .query = query});
            run_frames(world, 1);
            hashes[looping] = shoal_world_hash(world);
        }
        assert_true(stats_of(world).entities < 5000 && modified[0]);
        assert_int_equal(hashes[0], hashes[1]);
        assert_int_equal(modified[0], modified[1]);
    }
}

TEST(loops_nest_and_break) {
    populate(world);
    size_t inner_rows = 0, outer_batches = 0;
    SHOAL_FOR_EACH (outer, world, QUERY(SHOAL_READ(Health))) {
        SHOAL_FOR_EACH (inner, world, QUERY(SHOAL_WRITE(Rash)))
            inner_rows += shoal_batch_count(inner);
        assert_true(shoal_is_null(shoal_create(world)));
        expect_report(f, SHOAL_ERROR_ITERATING, "test_loops.c");
        assert_non_null(shoal_read(outer, Health));
        if (++outer_batches == 2)
            break;
    }
    assert_int_equal(inner_rows, 4000);
    assert_false(shoal_is_null(shoal_create(world)));

    shoal_loop first = shoal_loop_begin(world, QUERY(SHOAL_READ(Health)));
    shoal_loop second = shoal_loop_begin(world, QUERY(SHOAL_READ(Health)));
    shoal_loop_end(&first);
    assert_null(shoal_loop_next(&first));
    assert_non_null(shoal_loop_next(&second));
    shoal_loop_end(&second);
    assert_false(shoal_is_null(shoal_create(world)));
}

static void leave_a_loop_open(shoal_world *world, shoal_system *system) {
    (void)system;
    SHOAL_FOR_EACH (batch, world, QUERY(SHOAL_READ(Health)))
        return;
}

TEST(a_loop_that_is_left_open_is_reported_and_ended) {
    populate(world);
    shoal_system *careless =
        shoal_system_add(world, &(shoal_system_desc){"Careless", .update = leave_a_loop_open});
    run_frames(world, 1);
    assert_string_equal(expect_report(f, SHOAL_ERROR_ITERATING, "left open")->system, "Careless");
    shoal_system_remove(careless);

    shoal_loop loop = shoal_loop_begin(world, QUERY(SHOAL_READ(Health)));
    shoal_batch *batch = shoal_loop_next(&loop);
    run_frames(world, 1);
    expect_report(f, SHOAL_ERROR_ITERATING, "left open");
    assert_int_equal(shoal_batch_count(batch), 0);
    assert_null(shoal_loop_next(&loop));
    SHOAL_FOR_EACH (never, world, QUERY(SHOAL_WRITE(Team)))
        fail();
    expect_report(f, SHOAL_ERROR_WRONG_KIND, "shared");
}

TEST(a_list_has_the_entities_of_a_loop_and_outlasts_changes) {
    populate(world);
    shoal_query query = SHOAL_QUERY(SHOAL_WITH(Shield), SHOAL_WITHOUT(Rash));
    shoal_entities list = shoal_list(world, &query);
    size_t count = 0;
    SHOAL_FOR_EACH (batch, world, &query)
        for (size_t i = 0; i < shoal_batch_count(batch); i++)
            assert_same(list.items[count++], shoal_batch_entities(batch)[i]);
    assert_int_equal(list.count, count);
    assert_true(count > 2000);
    for (size_t i = 0; i < list.count; i++)
        shoal_destroy(world, list.items[i]);
    assert_int_equal(stats_of(world).entities, 5000 - count);
    assert_int_equal(shoal_list(world, &query).count, 0);
}

TEST(a_list_can_be_sorted_by_any_number) {
    float heights[] = {2, NAN, -0.0F, -INFINITY, 0, -3, 1e-40F, 2};
    int32_t rising[] = {3, 5, 2, 4, 6, 0, 7, 1, 8};
    for (int32_t i = 0; i < 8; i++)
        shoal_create_with(world, SHOAL_SET(Health, {i}),
                          SHOAL_SET(Sprite, {{0, heights[i]}, INT64_MAX - i, ""}));
    shoal_create_with(world, SHOAL_SET(Health, {8}), SHOAL_ADD(Target));
    shoal_entities list = shoal_list_by(world, QUERY(SHOAL_WITH(Health)), Sprite, at[1]);
    assert_int_equal(list.count, 9);
    for (size_t i = 0; i < 9; i++)
        assert_int_equal(health_of(world, list.items[i]), rising[i]);

    for (int64_t i = 0; i < 3000; i++)
        shoal_create_with(world,
                          SHOAL_SET(Sprite, {.layer = (i * 7919 % 3001 - 1500) * 3000000019}));
    list = shoal_list_by(world, QUERY(SHOAL_WITH(Sprite)), Sprite, layer);
    assert_int_equal(list.count, 3008);
    for (size_t i = 1; i < list.count; i++)
        assert_true(shoal_get(world, list.items[i - 1], Sprite)->layer <
                    shoal_get(world, list.items[i], Sprite)->layer);
    assert_int_equal(shoal_list_by(world, QUERY(SHOAL_WITH(Sprite)), Sprite, label).count, 0);
    expect_report(f, SHOAL_ERROR_WRONG_KIND, "no described number");
}

TEST(many_values_are_read_at_once) {
    shoal_entity *all = numbered(world, 200);
    shoal_destroy(world, all[70]);
    shoal_remove(world, all[199], Health);
    all[3] = shoal_no_entity();
    shoal_add_value(world, all[130], Rash, {5});
    Health health[200];
    Rash rashes[200];
    bool found[200];
    assert_int_equal(shoal_get_many(world, all, 200, Health, health, found), 197);
    for (int32_t i = 0; i < 200; i++) {
        assert_int_equal(found[i], i != 3 && i != 70 && i != 199);
        assert_int_equal(health[i].points, found[i] ? i : 100);
    }
    assert_int_equal(shoal_get_many(world, all, 200, Rash, rashes, NULL), 1);
    assert_int_equal(rashes[130].turns, 5);
    shoal_get_many(world, all, 1, Hit, &(Hit){0}, NULL);
    expect_report(f, SHOAL_ERROR_WRONG_KIND, "cannot copy Hit");
    free(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_loop_does_what_a_callback_does),
        CASE(loops_nest_and_break),
        CASE(a_loop_that_is_left_open_is_reported_and_ended),
        CASE(a_list_has_the_entities_of_a_loop_and_outlasts_changes),
        CASE(a_list_can_be_sorted_by_any_number),
        CASE(many_values_are_read_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
