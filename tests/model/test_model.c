#include "model/driver.h"
#include "support/support.h"

enum { CROWD = 17000 }; /* More than two chunks. */

static outcome agree(shoal_world_desc desc, uint64_t seed, int rounds, uint32_t crowd) {
    tracker memory = {0};
    desc.allocator = tracking(&memory);
    outcome result = drive(desc, (dice){.seed = seed * 7919}, rounds, crowd);
    if (result.fault)
        fail_msg("seed %d, round %d: %s", (int)seed, result.round, result.fault);
    assert_int_equal(memory.blocks, 0);
    return result;
}

TEST(small_streams_agree_with_the_model) {
    uint64_t played = 0, skipped = 0;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        outcome result = agree((shoal_world_desc){.threads = 1, .strict = seed % 2}, seed, 30, 6);
        played += result.stats.commands_played, skipped += result.stats.commands_skipped;
    }
    assert_true(played > 50000 && skipped > 10000);
}

TEST(streams_over_many_chunks_agree_and_give_one_world_on_any_schedule) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        outcome alone = agree((shoal_world_desc){.threads = 1}, seed, 12, CROWD);
        assert_true(alone.stats.commands_in_bulk > 20000);
        assert_int_equal(
            agree((shoal_world_desc){.threads = seed == 1 ? 8 : 3}, seed, 12, CROWD).hash,
            alone.hash);
        shoal_world_desc hosted = {.threads = 4, .executor = executor_with((schedule)seed)};
        assert_int_equal(agree(hosted, seed, 12, CROWD).hash, alone.hash);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(small_streams_agree_with_the_model),
        CASE(streams_over_many_chunks_agree_and_give_one_world_on_any_schedule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
