#include "app/report.h"

#include "support/text.h"

#include <inttypes.h>
#include <stdio.h>

void sh_print_text(const char *text) {
    put_harmless_text(stdout, text);
}

static void print_system(const shoal_system_info *system, void *user) {
    (void)user;
    printf("%8" PRIu64 " %8" PRIu64 " %10.3f %10.3f %10" PRIu64 " %8" PRIu64 "  %*s", system->runs,
           system->skips, (double)system->update_ns / 1e6, (double)system->job_ns / 1e6,
           system->commands_played, system->commands_skipped, 2 * (int)system->depth, "");
    sh_print_text(system->name);
    printf("%s%s\n", system->kind == SHOAL_BARRIER ? " (barrier)" : "",
           system->enabled ? "" : " (off)");
}

static void print_archetype(const shoal_archetype_info *archetype, void *user) {
    (void)user;
    printf("%8" PRIu64 " %8" PRIu64 " %9.0f%% %10" PRIu64 " ", (uint64_t)archetype->entities,
           (uint64_t)archetype->chunks,
           100.0 * (double)archetype->entities / (double)archetype->capacity,
           (uint64_t)archetype->bytes);
    for (size_t i = 0; i < archetype->type_count; i++) {
        putchar(' ');
        sh_print_text(archetype->types[i]->type->name);
    }
    putchar('\n');
}

void sh_print_archetypes(shoal_world *world) {
    printf("%8s %8s %10s %10s  %s\n", "entities", "chunks", "occupancy", "bytes", "archetype");
    shoal_world_each_archetype(world, print_archetype, NULL);
}

void sh_print_report(shoal_world *world) {
    printf("%8s %8s %10s %10s %10s %8s  %s\n", "runs", "skips", "main ms", "jobs ms", "commands",
           "skipped", "system");
    shoal_world_each_system(world, print_system, NULL);
    putchar('\n');
    sh_print_archetypes(world);
    shoal_world_stats stats;
    shoal_world_get_stats(world, &stats);
    uint64_t commands = stats.commands_played + stats.commands_skipped;
    printf("\nmemory    %" PRIu64 " bytes\n", stats.bytes);
    if (commands)
        printf("in bulk   %.1f%% of commands\n",
               100.0 * (double)stats.commands_in_bulk / (double)commands);
}
