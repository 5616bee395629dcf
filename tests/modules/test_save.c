#include "shoal/save.h"
#include "support/sample.h"
#include "support/support.h"

#include <signal.h>
#include <sys/resource.h>

TEST(the_version_1_fixture_loads_whole) {
    add_sample_system(world);
    assert_ok(shoal_world_load(world, SOURCE_FOLDER "/tests/data/version-1.shoal"));
    shoal_world *fresh = shoal_world_create(&(shoal_world_desc){.threads = 1});
    add_sample_system(fresh), fill_sample(fresh, true);
    for (int frame = 0; frame < 2; frame++) {
        assert_int_equal(shoal_world_diff(world, fresh, NULL, NULL), 0);
        run_frames(world, 1), run_frames(fresh, 1);
    }
    shoal_world_destroy(fresh);
    assert_int_equal(stats_of(world).entities, 8);
    assert_string_equal(shoal_get_singleton(world, Label)->text, "two");
    assert_int_equal(shoal_system_state(shoal_system_find(world, "Counter"), Health)->points, 103);
}

static void expect_refusal(fixture *f, const char *bytes, size_t size, const char *text) {
    path damaged = scratch_path("damaged.shoal");
    write_file(damaged.text, bytes, size);
    assert_int_equal(shoal_world_load(f->world, damaged.text), SHOAL_ERROR_BAD_SAVE);
    expect_report(f, SHOAL_ERROR_BAD_SAVE, text);
}

TEST(every_truncation_and_flipped_byte_is_refused) {
    size_t size;
    char *bytes = read_file(SOURCE_FOLDER "/tests/data/version-1.shoal", &size);
    with_health(world, 1);
    uint64_t hash = shoal_world_hash(world);
    for (size_t at = 0; at < size; at++) {
        expect_refusal(f, bytes, at, "truncated");
        bytes[at] ^= 0x10;
        expect_refusal(f, bytes, size,
                       at < 8        ? "not a save"
                       : at / 8 == 2 ? "later release"
                                     : "cannot load");
        bytes[at] ^= 0x10;
    }
    assert_int_equal(shoal_world_hash(world), hash);
    free(bytes);
}

TEST(a_write_that_fails_part_way_leaves_the_old_file_whole) {
    path file = scratch_path("atomic.shoal");
    shoal_entity first = with_health(world, 7);
    assert_ok(shoal_world_save(world, file.text));
    free(numbered(world, 50000));
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, before.rlim_max});
    shoal_status status = shoal_world_save(world, file.text);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_int_equal(status, SHOAL_ERROR_FILE);
    expect_report(f, SHOAL_ERROR_FILE, "untouched");
    assert_ok(shoal_world_load(world, file.text));
    assert_true(stats_of(world).entities == 1 && health_of(world, first) == 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(the_version_1_fixture_loads_whole),
        CASE(every_truncation_and_flipped_byte_is_refused),
        CASE(a_write_that_fails_part_way_leaves_the_old_file_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
