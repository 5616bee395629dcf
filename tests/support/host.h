/* A host's allocator and executors, for tests and fuzzers. */
#ifndef TEST_HOST_H
#define TEST_HOST_H

#include "shoal/world.h"

/* Counts, checks that each block comes back once as it went out, and fails on request. */
typedef struct tracker {
    size_t calls, blocks, bytes;
    size_t fail_at;    /* The number of the call that fails, from one; zero for none. */
    bool stays_short;  /* Later calls fail as well, until `fail_at` is set to zero. */
    size_t most_bytes; /* Zero for no limit. */
    size_t failures;
} tracker;

shoal_allocator tracking(tracker *memory);

typedef enum schedule { INLINE, REVERSED, SHUFFLED, ONE_WORKER, SCHEDULE_COUNT } schedule;

/* INLINE runs tasks as they are submitted, ONE_WORKER on another thread, and the other two only
 * when they are waited for. */
shoal_executor executor_with(schedule order);

void ignore_diagnostic(const shoal_diagnostic *diagnostic, void *user);

#endif
