#include "support/support.h"

#include <errno.h>
#include <pthread.h>

/* The linker sends the library's calls here. NOLINTBEGIN: these are the names that it wants. */
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);

static int threads_left = 100;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
    return threads_left-- > 0 ? __real_pthread_create(thread, attributes, run, argument) : EAGAIN;
}
/* NOLINTEND */

static void create_each(shoal_batch *batch) {
    shoal_cmd_create_many(shoal_batch_commands(batch), shoal_batch_count(batch));
}

static uint64_t populated_hash(shoal_world *world) {
    shoal_schedule_for(world, 50000, &(shoal_job_desc){.run = create_each});
    run_frames(world, 1);
    return shoal_world_hash(world);
}

TEST(a_world_does_without_threads_that_cannot_start) {
    uint64_t hash = populated_hash(world);
    for (int allowed = 0; allowed < 3; allowed++) {
        threads_left = allowed;
        world = reopen(f, (shoal_world_desc){.threads = 8});
        expect_report(f, SHOAL_WARNING_THREADS, "of 8 threads");
        assert_int_equal(stats_of(world).threads, allowed + 1);
        assert_int_equal(populated_hash(world), hash);
    }
    threads_left = 100;
    assert_int_equal(populated_hash(reopen(
                         f, (shoal_world_desc){.threads = 8, .executor = executor_with(INLINE)})),
                     hash);
    assert_int_equal(threads_left, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_world_does_without_threads_that_cannot_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
