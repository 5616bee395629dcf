#include "app/verify.h"

#include "app/process.h"
#include "app/report.h"
#include "app/setup.h"
#include "support/vector.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* An executor that runs nothing until it is waited for, and then in an order of its own. */

enum { MOST_TICKETS = 256 };

typedef struct late_tasks {
    shoal_task_fn task;
    void *context;
    uint32_t count;
} late_tasks;

typedef struct late_executor {
    late_tasks tickets[MOST_TICKETS];
    uint64_t shuffle; /* Zero to run backwards. */
} late_executor;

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

/* Comparing. */

typedef struct verify_side {
    struct verifier *verifier;
    shoal_world *world;
    shoal_snapshot *before;
    size_t step; /* Systems that have run in this frame. */
} verify_side;

typedef struct verifier {
    verify_side sides[2];
    enum { RUNNING, LISTING, PINPOINTING } stage;
    VECTOR(uint64_t) hashes; /* The first world's hash after each system. */
    size_t parting_step;
    char system[SHOAL_MAX_NAME + 1], difference[640];
} verifier;

static bool keep_first_difference(const shoal_difference *difference, void *user) {
    verifier *v = user;
    snprintf(v->difference, sizeof v->difference, "%s", difference->message);
    return false;
}

static void replay_frame(verify_side *side) {
    side->step = 0;
    if (!shoal_world_restore(side->world, side->before))
        shoal_world_update(side->world, FRAME_SECONDS);
}

static void after_system(shoal_world *world, const char *system, void *user) {
    verify_side *side = user;
    verifier *v = side->verifier;
    size_t step = side->step++;
    bool first = side == v->sides;
    if (v->stage == LISTING && first) {
        (void)vector_push(shoal_world_allocator(world), v->hashes, shoal_world_hash(world));
    } else if (v->stage == LISTING && !*v->system && step < v->hashes.count &&
               v->hashes.items[step] != shoal_world_hash(world)) {
        v->parting_step = step;
        snprintf(v->system, sizeof v->system, "%s", system);
    } else if (v->stage == PINPOINTING && step == v->parting_step) {
        /* The first world waits here while the second catches up. */
        if (first)
            replay_frame(&v->sides[1]);
        else
            shoal_world_diff(v->sides[0].world, world, keep_first_difference, v);
    }
}

static void explain_parting(verifier *v, const char *schedule) {
    uint64_t frame = shoal_world_time(v->sides[0].world).frame;
    shoal_world_diff(v->sides[0].world, v->sides[1].world, keep_first_difference, v);
    v->stage = LISTING;
    for (int side = 0; side < 2 && frame; side++)
        replay_frame(&v->sides[side]);
    v->stage = PINPOINTING;
    if (*v->system)
        replay_frame(&v->sides[0]);
    printf("1 thread and %s part in frame %" PRIu64 ", ", schedule, frame);
    fputs(*v->system ? "after system "
          : frame ? "but not when each system's jobs finish before the next: look for a job that "
                    "needs `after`"
                  : "as they are set up",
          stdout);
    sh_print_text(v->system);
    printf("\n%s\n", v->difference);
}

static int run_in_step(verifier *v, const app_options *options, const char *schedule) {
    sh_progress_begin(options->progress, schedule, options->frames);
    for (uint64_t frame = 0;
         shoal_world_hash(v->sides[0].world) == shoal_world_hash(v->sides[1].world); frame++) {
        sh_progress_count(options->progress, frame);
        if (frame == options->frames || sh_stop_signal()) {
            sh_progress_hide(options->progress);
            printf("1 thread and %s agree for %" PRIu64 " frames\n", schedule, frame);
            return EXIT_SUCCESS;
        }
        for (verify_side *side = v->sides; side < v->sides + 2; side++)
            if (shoal_world_snapshot(side->world, side->before) ||
                shoal_world_update(side->world, FRAME_SECONDS))
                return EXIT_FAILED;
    }
    sh_progress_hide(options->progress);
    explain_parting(v, schedule);
    return EXIT_FAILED;
}

static int verify_schedule(const app_options *options, shoal_world_desc other, const char *schedule,
                           uint64_t *hash) {
    verifier v = {.stage = RUNNING};
    for (verify_side *side = v.sides; side < v.sides + 2 && (side == v.sides || v.sides[0].before);
         side++) {
        shoal_world_desc desc = side == v.sides ? (shoal_world_desc){.threads = 1} : other;
        desc.after_system = after_system;
        desc.after_system_user = side;
        *side = (verify_side){&v, sh_open_world(options, desc, options->inputs[0]), NULL, 0};
        side->before = side->world ? shoal_snapshot_create(side->world) : NULL;
    }
    int status = v.sides[1].before ? run_in_step(&v, options, schedule) : EXIT_FAILED;
    sh_progress_hide(options->progress);
    *hash = status ? 0 : shoal_world_hash(v.sides[0].world);
    vector_free(shoal_world_allocator(v.sides[0].world), v.hashes);
    for (int side = 0; side < 2; side++) {
        shoal_snapshot_destroy(v.sides[side].before);
        status = sh_close_world(v.sides[side].world, status);
    }
    return status;
}

int sh_verify(const app_options *options) {
    late_executor backwards = {.shuffle = 0}, shuffled = {.shuffle = 2 * options->seed + 1};
    uint32_t threads = options->threads > 1 ? (uint32_t)options->threads : 2;
    char name[32];
    snprintf(name, sizeof name, "%" PRIu32 " threads", threads);
    /* The schedules that always go the same way come first, since they are the ones that replay. */
    const struct {
        shoal_world_desc desc;
        const char *name;
    } schedules[] = {
        {{.threads = 64, .executor = {submit_late_tasks, run_late_tasks, &backwards}},
         "a reversed schedule"},
        {{.threads = 64, .executor = {submit_late_tasks, run_late_tasks, &shuffled}},
         "a shuffled schedule"},
        {{.threads = threads}, name},
        {{.threads = threads == 8 ? 3 : 8}, threads == 8 ? "3 threads" : "8 threads"},
    };
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof schedules / sizeof *schedules; i++) {
        if (verify_schedule(options, schedules[i].desc, schedules[i].name, &hash)) {
            if (i + 1 < sizeof schedules / sizeof *schedules)
                puts("stopped there: the other schedules were not tried");
            return EXIT_FAILED;
        }
        if (sh_stop_signal()) {
            sh_complain(options, "interrupted: the rest was not compared");
            return EXIT_SIGNALLED + sh_stop_signal();
        }
    }
    printf("hash %016" PRIx64 "\n", hash);
    return EXIT_SUCCESS;
}
