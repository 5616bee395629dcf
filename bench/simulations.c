/* Boids and the battle, on Shoal alone. A run on another number of threads is the check of the
 * result. */
#include "battle.h"
#include "boids.h"
#include "measure.h"

#include <stdio.h>
#include <string.h>

enum { WARM_UP_FRAMES = 300, TIMED_FRAMES = 301 };

typedef struct simulation_result {
    double frame_ns;
    uint64_t hash;
    shoal_world_stats stats;
} simulation_result;

static simulation_result simulate(bool boids, uint32_t entities, uint32_t threads) {
    shoal_world *world = shoal_world_create(&(shoal_world_desc){.threads = threads});
    (boids ? add_boids_systems : add_battle_systems)(world);
    if (boids)
        populate_boids(world, entities ? entities : BOIDS_FISH);
    else
        populate_battle(world, entities ? entities / 4 : BATTLE_SOLDIERS);
    double samples[WARM_UP_FRAMES + TIMED_FRAMES];
    for (size_t frame = 0; frame < WARM_UP_FRAMES + TIMED_FRAMES; frame++) {
        uint64_t start = shoal_clock_ns();
        shoal_world_update(world, 1.0 / 60);
        samples[frame] = (double)(shoal_clock_ns() - start);
    }
    simulation_result result = {.frame_ns = median(samples + WARM_UP_FRAMES, TIMED_FRAMES),
                                .hash = shoal_world_hash(world)};
    shoal_world_get_stats(world, &result.stats);
    shoal_world_destroy(world);
    return result;
}

bool run_simulation(const char *name, uint32_t entities, uint32_t threads, bool json) {
    bool boids = strcmp(name, "boids") == 0;
    simulation_result result = simulate(boids, entities, threads);
    shoal_world_stats stats = result.stats;
    if (stats.errors || result.hash != simulate(boids, entities, threads == 1 ? 2 : 1).hash) {
        fprintf(stderr, "shoal-bench: %s failed, or depends on the number of threads\n", name);
        return false;
    }
    double ns = result.frame_ns / (double)stats.entities;
    double in_bulk =
        (double)stats.commands_in_bulk / (double)(stats.commands_played + stats.commands_skipped);
    if (json)
        printf("{\"workload\":\"%s\",\"library\":\"shoal\",\"entities\":%.0f,\"threads\":%u,\"ns\":"
               "%.3f,\"in_bulk\":%.4f}\n",
               name, (double)stats.entities, threads, ns, in_bulk);
    else
        printf(
            "%-13s %8.0f %u thread%s  shoal %.2f ns, %.3f ms a frame, %.1f%% of commands in bulk\n",
            name, (double)stats.entities, threads, threads == 1 ? " " : "s", ns,
            result.frame_ns / 1e6, 100 * in_bulk);
    return true;
}
