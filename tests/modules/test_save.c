#include "shoal/save.h"
#include "shoal/scene.h"
#include "support/sample.h"
#include "support/support.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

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

static path fresh_path(const char *name) {
    path file = scratch_path(name);
    remove(file.text);
    return file;
}

static bool is_link(path file) {
    struct stat status;
    return lstat(file.text, &status) == 0 && S_ISLNK(status.st_mode);
}

TEST(a_save_follows_links_even_to_a_file_that_is_yet_to_be_made) {
    mkdir(scratch_path("links").text, 0777);
    path outer = fresh_path("outer.shoal"), inner = fresh_path("links/inner.shoal");
    path target = fresh_path("links/target.shoal"), loop = fresh_path("loop.shoal");
    assert_ok(symlink(inner.text, outer.text));
    assert_ok(symlink("target.shoal", inner.text));
    for (uint64_t entities = 1; entities <= 2; entities++) {
        shoal_create(world);
        assert_ok(shoal_world_save(world, outer.text));
        assert_ok(shoal_world_load(world, target.text));
        assert_int_equal(stats_of(world).entities, entities);
    }
    assert_ok(symlink("loop.shoal", loop.text));
    assert_int_equal(shoal_world_save(world, loop.text), SHOAL_ERROR_FILE);
    expect_report(f, SHOAL_ERROR_FILE, "symbolic link");
    assert_true(is_link(outer) && is_link(inner) && is_link(loop));
}

TEST(a_save_keeps_permissions_and_refuses_a_read_only_file) {
    path file = fresh_path("guarded.shoal");
    write_file(file.text, "old", 3);
    chmod(file.text, 0444);
    assert_int_equal(shoal_world_save(world, file.text), SHOAL_ERROR_FILE);
    expect_report(f, SHOAL_ERROR_FILE, "Permission denied");
    assert_false(shoal_is_save_file(file.text));
    chmod(file.text, 0640);
    assert_ok(shoal_world_save(world, file.text));
    struct stat status;
    assert_true(stat(file.text, &status) == 0 && (status.st_mode & 0777) == 0640);
}

static size_t count_files(const char *pattern) {
    glob_t found = {0};
    glob(scratch_path(pattern).text, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void stop_self(int number) {
    (void)number;
    raise(SIGSTOP);
}

/* A limit on the size of files stops the child in the middle of its write. */
TEST(a_save_removes_what_a_crash_left_but_not_what_is_being_written) {
    world = reopen(f, (shoal_world_desc){.threads = 1});
    mkdir(scratch_path("crash").text, 0777);
    path file = scratch_path("crash/game.shoal");
    pid_t child = fork();
    if (!child) {
        signal(SIGXFSZ, stop_self);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, 20});
        _exit((int)shoal_world_save(world, file.text));
    }
    waitpid(child, NULL, WUNTRACED);
    shoal_status status = shoal_world_save(world, file.text);
    size_t while_alive = count_files("crash/.*.tmp");
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    assert_ok(status);
    assert_int_equal(while_alive, 1);
    assert_ok(shoal_world_save(world, scratch_path("crash/other.shoal").text));
    assert_int_equal(count_files("crash/.*.tmp"), 0);
}

TEST(a_save_removes_no_file_that_only_looks_like_a_leftover) {
    size_t size;
    char *save = read_file(SOURCE_FOLDER "/tests/data/version-1.shoal", &size);
    const struct {
        const char *name, *bytes;
        size_t size;
        bool old, stays;
    } files[] = {
        {"alike/.shoal-saving-0123456789abcdef.tmp", "my notes", 8, true, true},
        {"alike/.shoal-saving-mine.tmp", save, size, true, true},
        {"alike/game.20240101.tmp", save, size, true, true},
        {"alike/game.00000001.tmp", "", 0, true, true},
        {"alike/game.00000002.tmp", save, size - 1, false, true},
        {"alike/game.00000003.tmp", save, size - 1, true, false},
    };
    mkdir(scratch_path("alike").text, 0777);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        path file = fresh_path(files[i].name);
        write_file(file.text, files[i].bytes, files[i].size);
        if (files[i].old)
            utime(file.text, &(struct utimbuf){1, 1});
        assert_ok(shoal_world_save(world, scratch_path("alike/game").text));
        assert_int_equal(access(file.text, F_OK) == 0, files[i].stays);
    }
    free(save);
}

TEST(a_save_that_is_unpacked_in_several_steps_loads_whole) {
    shoal_entity *e = numbered(world, 1500000);
    for (size_t i = 1; i < 3000; i += 2)
        shoal_set_parent(world, e[i], e[i - 1]);
    shoal_destroy_many(world, e + 1000000, 500000);
    free(e);
    uint64_t hash = shoal_world_hash(world);
    path file = scratch_path("large.shoal");
    assert_ok(shoal_world_save(world, file.text));
    shoal_create(world);
    assert_ok(shoal_world_load(world, file.text));
    assert_int_equal(shoal_world_hash(world), hash);
}

enum { BLOCK_BYTES = 1 << 17, BOMB_BLOCKS = 1 << 13 };

static char *put_number(char *at, uint64_t number, size_t size) {
    memcpy(at, &number, size);
    return at + size;
}

/* A save with a right checksum, whose image is `start` and then a gigabyte of `filler`. */
static void write_bomb(path file, const char *start, size_t size, uint8_t filler) {
    uint64_t whole = size + (uint64_t)BOMB_BLOCKS * BLOCK_BYTES;
    char *bytes = malloc(64 + size + (size_t)4 * BOMB_BLOCKS);
    char *at = put_number(bytes + 40, 0x38C0FD2FB528, 6); /* A zstd frame that gives its size. */
    at = put_number(at, whole, 8);
    at = put_number(at, size << 3, 3);
    memcpy(at, start, size);
    at += size;
    for (uint32_t i = 1; i <= BOMB_BLOCKS; i++)
        at = put_number(at, (uint32_t)filler << 24 | BLOCK_BYTES << 3 | 2 | (i == BOMB_BLOCKS), 4);
    size_t length = (size_t)(at - bytes);
    put_number(bytes, 0x0A0D4C414F485389, 8);
    put_number(bytes + 16, 1, 8);
    put_number(bytes + 24, whole, 8);
    put_number(bytes + 32, length - 40, 8);
    put_number(bytes + 8, XXH64(bytes + 16, length - 16, 0), 8);
    write_file(file.text, bytes, length);
    free(bytes);
}

static void expect_cheap_refusal(fixture *f, const char *start, size_t size, uint8_t filler,
                                 const char *text) {
    path file = scratch_path("bomb.shoal");
    write_bomb(file, start, size, filler);
    assert_int_equal(shoal_world_load(f->world, file.text), SHOAL_ERROR_BAD_SAVE);
    expect_report(f, SHOAL_ERROR_BAD_SAVE, text);
}

TEST(a_bad_gigabyte_is_refused_in_a_few_megabytes) {
    enum { FREE_COUNT_AT = 100 };
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    free(numbered(world, 3));
    shoal_world_export(world, snapshot);
    size_t size;
    const char *image = shoal_snapshot_bytes(snapshot, &size);
    f->memory.most_bytes = f->memory.bytes + ((size_t)24 << 20);
    for (size_t at = 0; at < size; at += 13)
        expect_cheap_refusal(f, image, at, 0, "cannot restore");
    expect_cheap_refusal(f, image, size, 0, "past its end");

    /* These are the counts of free slots, retired slots, link pages, tables, rows and columns. */
    const struct {
        uint32_t counts[14], length;
        uint8_t filler;
        const char *text;
    } claims[] = {
        {{1 << 27}, 1, 0, "handle is damaged"},
        {{1 << 27}, 1, 1, "listed twice"},
        {{0, 1 << 30}, 2, 0, "counts are damaged"},
        {{0, 0, 1 << 16}, 3, 1, "hierarchy is damaged"},
        {{0, 0, 0, 1 << 25}, 4, 0, "table is damaged"},
        {{0, 0, 0, 1, 1 << 27, 0}, 6, 0, "handle is damaged"},
        {{0, 0, 0, 1, 1 << 27, 0}, 6, 0x3F, "listed twice"},
        {{0, 0, 0, 0, 1 << 25}, 5, 0, "no name"},
        {{0, 0, 0, 0, 1, 1 << 30}, 6, 'a', "name is damaged"},
        {{0, 0, 0, 0, 1, 4, 'A' * 0x10101, [12] = UINT32_MAX, 1 << 26}, 14, 0, "placeholders"},
    };
    char start[FREE_COUNT_AT + sizeof claims->counts];
    enum { SECTION_HEAD = 12, CLOCK_BYTES = 88 };
    char *at = put_number(start, 1, 4); /* Version 1 needs no sizes, and has the same readers. */
    memcpy(at, image + 4 + SECTION_HEAD, CLOCK_BYTES);
    put_number(at + CLOCK_BYTES, 1, 8);
    for (size_t i = 0; i < sizeof claims / sizeof *claims; i++) {
        memcpy(start + FREE_COUNT_AT, claims[i].counts, sizeof claims->counts);
        expect_cheap_refusal(f, start, FREE_COUNT_AT + sizeof(uint32_t) * claims[i].length,
                             claims[i].filler, claims[i].text);
    }

    /* One sparse type claims a vast number of rows. */
    char sets[4 + 2 * SECTION_HEAD + CLOCK_BYTES + 20];
    memcpy(sets, image, 4 + SECTION_HEAD + CLOCK_BYTES);
    at = put_number(put_number(sets + 4 + SECTION_HEAD + CLOCK_BYTES, 2, 4), 1 << 30, 8);
    put_number(put_number(put_number(put_number(at, 1, 8), 1, 4), 1 << 27, 4), 1, 4);
    expect_cheap_refusal(f, sets, sizeof sets, 0x3F, "listed twice");
    shoal_snapshot_destroy(snapshot);
}

static void note_open_input(int number) {
    (void)number;
    _exit(fcntl(STDIN_FILENO, F_GETFD) < 0 ? 10 : 11);
}

/* A limit on the size of files lets the child look at its streams while it has the file open. */
TEST(no_file_takes_the_place_of_a_closed_stream) {
    world = reopen(f, (shoal_world_desc){.threads = 1});
    shoal_create(world);
    shoal_status (*const writers[])(shoal_world *, const char *) = {shoal_world_save,
                                                                    shoal_world_dump};
    for (size_t i = 0; i < 2; i++) {
        pid_t child = fork();
        if (!child) {
            close(STDIN_FILENO);
            signal(SIGXFSZ, note_open_input);
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
            _exit((int)writers[i](world, scratch_path("closed").text));
        }
        int status;
        waitpid(child, &status, 0);
        assert_int_equal(WEXITSTATUS(status), 10);
    }
}

TEST(the_version_2_fixture_loads_whole) {
    add_sample_system(world);
    add_sample_followers(world);
    assert_ok(shoal_world_load(world, SOURCE_FOLDER "/tests/data/version-2.shoal"));
    shoal_world *fresh = shoal_world_create(&(shoal_world_desc){.threads = 1});
    add_sample_system(fresh);
    add_sample_followers(fresh);
    fill_sample(fresh, true);
    extend_sample(fresh);
    for (int frame = 0; frame < 2; frame++) {
        assert_int_equal(shoal_world_diff(world, fresh, NULL, NULL), 0);
        run_frames(world, 1);
        run_frames(fresh, 1);
    }
    shoal_world_destroy(fresh);
    assert_int_equal(shoal_count(world, QUERY(SHOAL_WITH(Mark))), 1);
    assert_int_equal(shoal_count(world, QUERY(SHOAL_WHERE(Team, &(Team){100}))), 1);
    assert_int_equal(shoal_count(world, QUERY(SHOAL_WHERE(Team, &(Team){15}))), 1);
    assert_int_equal(shoal_sources(world, shoal_singleton(world, Label), Leash).count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(the_version_1_fixture_loads_whole),
        CASE(every_truncation_and_flipped_byte_is_refused),
        CASE(a_write_that_fails_part_way_leaves_the_old_file_whole),
        CASE(a_save_follows_links_even_to_a_file_that_is_yet_to_be_made),
        CASE(a_save_keeps_permissions_and_refuses_a_read_only_file),
        CASE(a_save_removes_what_a_crash_left_but_not_what_is_being_written),
        CASE(a_save_removes_no_file_that_only_looks_like_a_leftover),
        CASE(a_save_that_is_unpacked_in_several_steps_loads_whole),
        CASE(a_bad_gigabyte_is_refused_in_a_few_megabytes),
        CASE(no_file_takes_the_place_of_a_closed_stream),
        CASE(the_version_2_fixture_loads_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
