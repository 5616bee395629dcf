#include "debug/late_executor.h"

static void run_late_tasks(void *ticket, void *user) {
    late_executor *executor = user;
    late_tasks *tasks = ticket;
    if (!tasks)
        return;
    /* A prime step that is larger than the count reaches every task once. */
    executor->shuffle *= 6364136223846793005U;
    uint64_t step = executor->shuffle ? 2654435761U : tasks->count - 1,
             first = executor->shuffle ? executor->shuffle >> 40 : step;
    for (uint64_t i = 0; i < tasks->count; i++)
        tasks->task(tasks->context, (uint32_t)((first + i * step) % tasks->count));
    tasks->count = 0;
}

static void *submit_late_tasks(shoal_task_fn task, void *context, uint32_t count, void *user) {
    late_executor *executor = user;
    late_tasks tasks = {task, context, count};
    for (late_tasks *ticket = executor->tickets; ticket < executor->tickets + MOST_TICKETS;
         ticket++)
        if (!ticket->count) {
            *ticket = tasks;
            return ticket;
        }
    run_late_tasks(&tasks, executor);
    return NULL;
}

shoal_executor sh_late_executor(late_executor *executor) {
    return (shoal_executor){submit_late_tasks, run_late_tasks, executor};
}
