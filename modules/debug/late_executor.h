/* An executor that runs nothing until it is waited for, and then in an order of its own. */
#ifndef SH_DEBUG_LATE_EXECUTOR_H
#define SH_DEBUG_LATE_EXECUTOR_H

#include "shoal/world.h"

enum { MOST_TICKETS = 256 };

typedef struct late_tasks {
    shoal_task_fn task;
    void *context;
    uint32_t count;
} late_tasks;

typedef struct late_executor {
    late_tasks tickets[MOST_TICKETS];
    uint64_t shuffle; /* Zero to run backwards, and otherwise odd. */
} late_executor;

/* Returns the callbacks for a world, which `executor` must outlive. */
shoal_executor sh_late_executor(late_executor *executor);

#endif
