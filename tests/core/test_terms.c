#include "support/support.h"

SHOAL_TAG(Paused);
SHOAL_TAG(Dazed, SHOAL_SPARSE, SHOAL_ENABLEABLE);

static void add_weight(shoal_batch *batch) {
    const Target *wind = shoal_read_one(batch, Target);
    shoal_write(batch, Health)->points +=
        (wind ? wind->weight : 1) + 100 * shoal_batch_has(batch, Paused);
}

TEST(a_job_runs_with_or_without_an_optional_singleton) {
    shoal_entity leaf = with_health(world, 0);
    shoal_system_add(world,
                     &(shoal_system_desc){"Drift", .job = add_weight,
                                          .query = SHOAL_QUERY(SHOAL_WRITE(Health),
                                                               SHOAL_OPTIONAL_SINGLETON(Target),
                                                               SHOAL_OPTIONAL_SINGLETON(Paused))});
    run_frames(world, 1);
    assert_int_equal(health_of(world, leaf), 1);
    shoal_set_singleton(world, Target, {.weight = 7});
    shoal_add(world, shoal_create(world), Paused);
    run_frames(world, 1);
    assert_int_equal(health_of(world, leaf), 108);
    shoal_add(world, shoal_create(world), Target);
    run_frames(world, 1);
    expect_report(f, SHOAL_ERROR_NOT_SINGLE, "2 entities have Target");
}

static void count_rows(shoal_batch *batch) {
    *(size_t *)shoal_batch_data(batch) += shoal_batch_count(batch);
}

TEST(a_term_can_ask_for_what_is_there_and_switched_off) {
    shoal_entity *all = numbered(world, 3000);
    shoal_add_many(world, all, 2000, Shield);
    shoal_add_many(world, all + 1000, 2000, Dazed);
    for (size_t i = 0; i < 2000; i += 4) {
        shoal_enable(world, all[i], Shield, false);
        shoal_enable(world, all[i + 1000], Dazed, i % 8);
    }
    assert_int_equal(shoal_count(world, QUERY(SHOAL_SWITCHED_OFF(Shield))), 500);
    assert_int_equal(shoal_count(world, QUERY(SHOAL_SWITCHED_OFF(Dazed))), 250);
    assert_int_equal(shoal_count(world, QUERY(SHOAL_SWITCHED_OFF(Shield), SHOAL_WITH(Dazed))), 125);

    size_t entered = 0;
    shoal_system_add(world, &(shoal_system_desc){"Down", .entered = count_rows, .user = &entered,
                                                 .serial = true,
                                                 .query = SHOAL_QUERY(SHOAL_SWITCHED_OFF(Shield))});
    run_frames(world, 1);
    shoal_enable(world, all[1], Shield, false);
    run_frames(world, 1);
    assert_int_equal(entered, 501);

    shoal_cmd_destroy_all(shoal_barrier_commands(world, NULL), QUERY(SHOAL_SWITCHED_OFF(Shield)));
    run_frames(world, 1);
    assert_int_equal(stats_of(world).entities, 2499);
    free(all);
}

TEST(terms_that_make_no_sense_are_refused) {
    shoal_count(world, QUERY(SHOAL_SWITCHED_OFF(Health)));
    expect_report(f, SHOAL_ERROR_WRONG_KIND, "declare it SHOAL_ENABLEABLE");
    uint32_t wrong[] = {SHOAL_TERM_OFF | SHOAL_TERM_NONE, SHOAL_TERM_OFF | SHOAL_TERM_ANY_STATE,
                        SHOAL_TERM_SINGLETON | SHOAL_TERM_OPTIONAL | SHOAL_TERM_ANY, 1 << 30};
    for (size_t i = 0; i < 4; i++) {
        shoal_count(world, QUERY(SHOAL_TERM(Shield, wrong[i])));
        expect_report(f, SHOAL_ERROR_ARGUMENT, "contradict");
    }
}

static void roll_health(shoal_batch *batch) {
    Health *health = shoal_write(batch, Health);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        shoal_seed_random(batch, shoal_batch_entities(batch)[i]);
        health[i].points = (int32_t)(shoal_random(batch) >> 1);
    }
}

TEST(an_entitys_random_numbers_do_not_depend_on_its_batch) {
    int32_t rolls[2][3];
    for (uint32_t run = 0; run < 2; run++) {
        world = reopen(f, (shoal_world_desc){.threads = 2});
        shoal_entity *all = numbered(world, 3000);
        shoal_destroy_many(world, all, (size_t)run * 1500);
        shoal_system_add(world,
                         &(shoal_system_desc){"Roll", .job = roll_health, .batch_size = 64U << run,
                                              .query = SHOAL_QUERY(SHOAL_WRITE(Health))});
        run_frames(world, 1);
        rolls[run][0] = health_of(world, all[2998]);
        rolls[run][1] = health_of(world, all[2999]);
        run_frames(world, 1);
        rolls[run][2] = health_of(world, all[2999]);
        free(all);
    }
    assert_memory_equal(rolls[0], rolls[1], sizeof rolls[0]);
    assert_int_not_equal(rolls[0][0], rolls[0][1]);
    assert_int_not_equal(rolls[0][1], rolls[0][2]);
}

static void count_shielded(shoal_batch *batch) {
    size_t *counts = shoal_batch_result(batch);
    counts[0]++;
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        counts[1] += shoal_batch_mask(batch)[i];
}

static void add_counts(void *total, const void *part) {
    for (size_t i = 0; i < 2; i++)
        ((size_t *)total)[i] += ((const size_t *)part)[i];
}

TEST(a_systems_own_job_reduces_whole_batches_afresh_in_each_run) {
    static size_t counts[2];
    shoal_entity *all = numbered(world, 3000);
    shoal_add_many(world, all, 3000, Shield);
    for (size_t i = 0; i < 3000; i += 3)
        shoal_enable(world, all[i], Shield, false);
    shoal_system_add(world, &(shoal_system_desc){"Census", .group = SHOAL_FIXED_STEP,
                                                 .job = count_shielded,
                                                 .query = SHOAL_QUERY(SHOAL_WITH(Shield)),
                                                 .whole_batches = true, .reduce = add_counts,
                                                 .result = counts, .result_size = sizeof counts});
    run_frames(world, 3);
    assert_int_equal(counts[0], 3);
    assert_int_equal(counts[1], 2000);
    shoal_destroy_many(world, all, 3000);
    run_frames(world, 1);
    assert_int_equal(counts[1], 0);
    shoal_system_add(world,
                     &(shoal_system_desc){"Half", .job = count_shielded, .reduce = add_counts});
    expect_report(f, SHOAL_ERROR_ARGUMENT, "needs all of");
    free(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_job_runs_with_or_without_an_optional_singleton),
        CASE(a_term_can_ask_for_what_is_there_and_switched_off),
        CASE(terms_that_make_no_sense_are_refused),
        CASE(an_entitys_random_numbers_do_not_depend_on_its_batch),
        CASE(a_systems_own_job_reduces_whole_batches_afresh_in_each_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
