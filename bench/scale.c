/* How Shoal's costs grow: with entities, archetypes, systems and threads; and its memory. */
#include "measure.h"
#include "with_shoal.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct scale_run {
    uint32_t entities;
    bool json, right;
} scale_run;

static void print_figure(const scale_run *run, const char *name, double value, const char *unit) {
    printf(run->json ? "{\"figure\":\"%s\",\"value\":%.3f,\"unit\":\"%s\"}\n" : "%-44s %10.2f %s\n",
           name, value, unit);
}

static double seconds_between(uint64_t start, uint64_t end) {
    return (double)(end - start) / 1e9;
}

static double shoal_ns(scale_run *run, workload kind, uint32_t entities, uint32_t threads) {
    double ns[MOST_LIBRARIES];
    run->right &= measure((setting){kind, entities, threads, NULL, false},
                          &(suite){basic_suite.expect, {&shoal_library}}, ns);
    return ns[0];
}

static shoal_world_stats stats_of(shoal_world *world) {
    shoal_world_stats stats;
    shoal_world_get_stats(world, &stats);
    return stats;
}

/* With an executor that runs tasks inline, the time inside jobs is what threads could share. */
static void *run_inline(shoal_task_fn task, void *context, uint32_t count, void *user) {
    uint64_t start = shoal_clock_ns();
    for (uint32_t i = 0; i < count; i++)
        task(context, i);
    *(uint64_t *)user += count > 1 ? shoal_clock_ns() - start : 0;
    return NULL;
}

static void wait_for_nothing(void *ticket, void *user) {
    (void)ticket;
    (void)user;
}

static double serial_share(uint32_t entities, workload kind) {
    uint64_t shared_ns = 0;
    void *state = open_shoal_with(
        &(setting){kind, entities, 16, NULL, false},
        (shoal_world_desc){.threads = 16, .executor = {run_inline, wait_for_nothing, &shared_ns}});
    double shares[9];
    for (uint32_t round = 0; round < 9; round++) {
        shoal_library.prepare(state, round);
        shared_ns = 0;
        uint64_t start = shoal_clock_ns();
        shoal_library.run(state, round);
        shares[round] = 1 - (double)shared_ns / (double)(shoal_clock_ns() - start);
    }
    shoal_library.close(state);
    return 100 * median(shares + 2, 7);
}

/* Times a spawn into a new world, whose every page comes from the system. */
static double time_cold_spawn(scale_run *run, double *bytes_each) {
    void *state = open_shoal_with(&(setting){SPAWN, run->entities, 1, NULL, false},
                                  (shoal_world_desc){.threads = 1});
    shoal_world *world = world_of(state);
    uint64_t bytes = stats_of(world).bytes, start = shoal_clock_ns();
    shoal_library.run(state, 0);
    double ns = (double)(shoal_clock_ns() - start) / run->entities;
    shoal_world_update(world, 0);
    shoal_world_trim(world);
    *bytes_each = ((double)stats_of(world).bytes - (double)bytes) / run->entities;
    run->right &= shoal_library.count(state).entities == run->entities;
    shoal_library.close(state);
    return ns;
}

static void check_cold_spawn(scale_run *run) {
    enum { WORLDS = 5, COMPONENT_BYTES = 112 };
    double samples[WORLDS], bytes;
    for (size_t i = 0; i < WORLDS; i++)
        samples[i] = time_cold_spawn(run, &bytes);
    print_figure(run, "cold first spawn, one thread", median(samples, WORLDS), "ns");
    print_figure(run, "memory beyond components, trimmed", bytes - COMPONENT_BYTES,
                 "bytes an entity");
}

/* Each archetype has one entity, a system's tag and one of ten others. */
static double time_archetypes(scale_run *run, uint32_t systems, double *bytes_each) {
    enum { VARIANTS = 10 };
    uint32_t count = VARIANTS * systems;
    void *state =
        open_shoal_with(&(setting){ITERATE, 1, 1, NULL, false}, (shoal_world_desc){.threads = 1});
    shoal_world *world = world_of(state);
    numbered_tag *tags = allocate_or_exit(systems + VARIANTS, sizeof *tags);
    for (uint32_t i = 0; i < systems + VARIANTS; i++)
        shoal_register_at(world, declare_tag(&tags[i], i), NULL);
    uint64_t bytes = stats_of(world).bytes, start = shoal_clock_ns();
    for (uint32_t i = 0; i < count; i++)
        shoal_create_many(
            world,
            ((const shoal_type *[]){SHOAL_TYPE(Position), SHOAL_TYPE(Rotation), SHOAL_TYPE(Scale),
                                    SHOAL_TYPE(Matrix), SHOAL_TYPE(Identity), SHOAL_TYPE(Velocity),
                                    SHOAL_TYPE(Cargo), &tags[i % systems].type,
                                    &tags[systems + i / systems].type, NULL}),
            1, NULL);
    *bytes_each = (double)(stats_of(world).bytes - bytes) / count;
    for (uint32_t i = 0; i < systems; i++)
        shoal_system_add(world, &(shoal_system_desc){.name = tags[i].name,
                                                     .query = SHOAL_QUERY(SHOAL_WRITE(Position),
                                                                          SHOAL_READ(Velocity),
                                                                          {&tags[i].type, 0, NULL}),
                                                     .job = move_batch});
    for (int frame = 0; frame < 10; frame++)
        shoal_world_update(world, 0);
    double seconds = seconds_between(start, shoal_clock_ns());
    run->right &= shoal_library.count(state).x == 10 * STEP_SECONDS * (double)count;
    shoal_library.close(state);
    free(tags);
    return seconds / count;
}

static double time_ten_commands(scale_run *run, uint32_t entities) {
    enum { PLAYS = 2001 };
    void *state = open_shoal_with(&(setting){ITERATE, entities, 1, NULL, false},
                                  (shoal_world_desc){.threads = 1});
    shoal_world *world = world_of(state);
    shoal_command_buffer *buffer = shoal_command_buffer_create(world);
    for (uint32_t i = 0; i < 10; i++) {
        shoal_entity entity = {(uint64_t)1 << 32 | (PREFABS + 1 + i % 5 * (entities / 5))};
        if (i < 5)
            shoal_cmd_add(shoal_command_buffer_writer(buffer), entity, Extra);
        else
            shoal_cmd_set(shoal_command_buffer_writer(buffer), entity, Position, {1, 2, 3});
    }
    double samples[PLAYS];
    for (size_t i = 0; i < PLAYS; i++) {
        uint64_t start = shoal_clock_ns();
        shoal_command_buffer_play(buffer);
        samples[i] = (double)(shoal_clock_ns() - start);
        shoal_remove_all(world, &(shoal_query)SHOAL_QUERY(SHOAL_WITH(Extra)), Extra);
    }
    run->right &= stats_of(world).commands_played == (uint64_t)10 * PLAYS;
    shoal_library.close(state);
    return median(samples, PLAYS);
}

static void count_rows(shoal_batch *batch) {
    *(uint64_t *)shoal_batch_data(batch) += shoal_batch_count(batch);
}

/* A whole frame with a reaction that finds nothing, as a share of one that iterates its entities.
 */
static double idle_reaction_share(scale_run *run) {
    enum { FRAMES = 101 };
    void *state = open_shoal_with(&(setting){ITERATE, run->entities, 1, NULL, false},
                                  (shoal_world_desc){.threads = 1});
    shoal_world *world = world_of(state);
    uint64_t rows = 0;
    shoal_system_add(world, &(shoal_system_desc){
                                .name = "Idle",
                                .query = SHOAL_QUERY(SHOAL_READ(Position), SHOAL_READ(Velocity)),
                                .left = count_rows,
                                .entered = count_rows,
                                .modified = count_rows,
                                .serial = true,
                                .user = &rows});
    double samples[FRAMES];
    for (size_t i = 0; i < FRAMES; i++) {
        uint64_t start = shoal_clock_ns();
        shoal_world_update(world, 0);
        samples[i] = (double)(shoal_clock_ns() - start);
    }
    shoal_library.close(state);
    run->right &= rows == run->entities; /* Each entered in the first frame. */
    return 100 * median(samples, FRAMES) / run->entities / shoal_ns(run, ITERATE, run->entities, 1);
}

static double idle_cpu_share(void) {
    void *state = open_shoal_with(&(setting){ITERATE, 100000, 8, NULL, false},
                                  (shoal_world_desc){.threads = 8});
    shoal_library.run(state, 0);
    clock_t cpu = clock();
    uint64_t start = shoal_clock_ns();
    nanosleep(&(struct timespec){0, 200000000}, NULL);
    double share =
        (double)(clock() - cpu) / CLOCKS_PER_SEC / seconds_between(start, shoal_clock_ns());
    shoal_library.close(state);
    return 100 * share;
}

bool run_scale_checks(uint32_t entities, bool json) {
    static const struct {
        workload kind;
        const char *name;
    } kinds[] = {{SPAWN, "spawn"}, {CHURN, "churn"}, {DESTROY, "destroy"}, {ITERATE, "iterate"}};
    scale_run run = {entities, json, true};
    char name[64];
    check_cold_spawn(&run);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        workload kind = kinds[i].kind;
        snprintf(name, sizeof name, "%s at ten times the entities", kinds[i].name);
        print_figure(&run, name,
                     shoal_ns(&run, kind, 10 * entities, 1) / shoal_ns(&run, kind, entities, 1),
                     "x");
        if (i >= 2)
            continue;
        snprintf(name, sizeof name, "%s on 8 threads against 2", kinds[i].name);
        print_figure(&run, name,
                     shoal_ns(&run, kind, entities, 8) / shoal_ns(&run, kind, entities, 2), "x");
        snprintf(name, sizeof name, "%s, serial share", kinds[i].name);
        print_figure(&run, name, serial_share(entities, kind), "%");
    }
    double bytes, few = time_archetypes(&run, 100, &bytes),
                  many = time_archetypes(&run, 1000, &bytes);
    print_figure(&run, "each of 10,000 archetypes against 1,000", many / few, "x");
    print_figure(&run, "memory of an archetype with one entity", bytes, "bytes");
    print_figure(&run, "10 commands among 1,000 entities", time_ten_commands(&run, 1000), "ns");
    print_figure(&run, "10 commands among all the entities", time_ten_commands(&run, entities),
                 "ns");
    print_figure(&run, "an idle reaction against iterating", idle_reaction_share(&run), "%");
    print_figure(&run, "processor time of 7 idle workers", idle_cpu_share(), "%");
    if (!run.right)
        fputs("shoal-bench: a scale check gave a wrong result\n", stderr);
    return run.right;
}
