#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[] = {"spawn",  "spawn-mixed", "spawn-tree", "add",      "remove",
                                    "tag",    "toggle",      "destroy",    "iterate",  "get",
                                    "churn",  "systems",     "transforms", "snapshot", "boids",
                                    "battle", "scale"};
enum { BOIDS = WORKLOAD_COUNT, BATTLE, SCALE, NAME_COUNT, SMALLEST = 100, LARGEST = 50000000 };

static const library *const libraries[] = {
    &shoal_library,
    &floor_library,
#if defined(HAVE_FLECS)
    &flecs_library,
#endif
#if defined(HAVE_ENTT)
    &entt_library,
#endif
};
enum { LIBRARY_COUNT = sizeof libraries / sizeof(library *) };

typedef struct request {
    const char *workload;
    uint32_t entities, threads; /* Zero for the usual series. */
    bool json;
} request;

static bool run_workload(workload kind, uint32_t entities, uint32_t threads, bool json) {
    entities = kind == SYSTEMS ? SYSTEM_COUNT * SYSTEM_ENTITIES : entities;
    double ns[LIBRARY_COUNT];
    if (!measure((setting){kind, entities, threads, NULL}, libraries, LIBRARY_COUNT, ns))
        return false;
    if (!json)
        printf("%-12s %8u %u thread%s", names[kind], entities, threads, threads == 1 ? " " : "s");
    for (size_t i = 0; i < LIBRARY_COUNT; i++)
        if (ns[i] > 0 && json)
            printf("{\"workload\":\"%s\",\"library\":\"%s\",\"entities\":%u,\"threads\":%u,\"ns\":%"
                   ".3f}\n",
                   names[kind], libraries[i]->name, entities, threads, ns[i]);
        else if (ns[i] > 0)
            printf(i ? "  %s %.2f (%.2fx)" : "  %s %.2f ns", libraries[i]->name, ns[i],
                   ns[i] / ns[0]);
    fputs(json ? "" : "\n", stdout);
    return fflush(stdout) == 0;
}

static bool run_series(size_t kind, request r) {
    static const uint32_t sizes[] = {1000000, 100000, 10000};
    if (kind == SCALE)
        return run_scale_checks(r.entities ? r.entities : sizes[0], r.json);
    bool simulation = kind == BOIDS || kind == BATTLE;
    bool right = true, one_size = r.entities || kind == SYSTEMS || simulation;
    for (size_t i = 0; i < (one_size ? 1 : 3); i++)
        for (uint32_t threads = r.threads ? r.threads : 1; threads <= (r.threads ? r.threads : 2);
             threads++)
            right &= simulation ? run_simulation(names[kind], r.entities, threads, r.json)
                                : run_workload((workload)kind, r.entities ? r.entities : sizes[i],
                                               threads, r.json);
    return right;
}

static bool parse_count(const char *text, unsigned long least, unsigned long most,
                        uint32_t *count) {
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    *count = (uint32_t)number;
    return !*end && number >= least && number <= most;
}

static bool parse_request(int argc, char **argv, request *r) {
    bool good = true;
    for (int i = 1; i < argc && good; i++) {
        const char *value = i + 1 < argc ? argv[i + 1] : "";
        if (strcmp(argv[i], "--json") == 0)
            r->json = true;
        else if (strcmp(argv[i++], "--workload") == 0)
            r->workload = value;
        else if (strcmp(argv[i - 1], "--entities") == 0)
            good = parse_count(value, SMALLEST, LARGEST, &r->entities);
        else
            good = strcmp(argv[i - 1], "--threads") == 0 && parse_count(value, 1, 256, &r->threads);
    }
    bool known = !r->workload;
    for (size_t kind = 0; kind < NAME_COUNT && !known; kind++)
        known = strcmp(r->workload, names[kind]) == 0;
    return good && known;
}

int main(int argc, char **argv) {
    request r = {0};
    if (!parse_request(argc, argv, &r)) {
        fprintf(stderr,
                "Usage: shoal-bench [--workload NAME] [--entities %d..%d] [--threads N] "
                "[--json]\nWorkloads:",
                SMALLEST, LARGEST);
        for (size_t kind = 0; kind < NAME_COUNT; kind++)
            fprintf(stderr, " %s", names[kind]);
        fputs("\n", stderr);
        return 2;
    }
#if !defined(HAVE_FLECS)
    fputs("flecs is absent: CMake did not find it in CMAKE_PREFIX_PATH\n", stderr);
#endif
#if !defined(HAVE_ENTT)
    fputs("EnTT is absent: CMake did not find it in CMAKE_PREFIX_PATH\n", stderr);
#endif
    bool right = true;
    for (size_t kind = 0; kind < NAME_COUNT; kind++)
        if (!r.workload || strcmp(r.workload, names[kind]) == 0)
            right &= run_series(kind, r);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
