/* Prints the colony's checksum after a minute of bot against bot, for comparing platforms. */
#include "colony/colony.h"
#include "shoal/players.h"

#include <stdio.h>

int main(void) {
    shoal_world_desc desc = {.threads = THREADS};
    shoal_world *world = shoal_world_create(&desc);
    add_colony_systems(world);
    populate_colony(world);
    shoal_players_create(world, Command, SIDES);
    uint64_t random = 1;
    for (int tick = 0; tick < 60 * SECOND; tick++) {
        Command commands[SIDES] = {{0}};
        for (uint32_t side = 0; side < SIDES; side++) {
            random = random * 6364136223846793005U + 1442695040888963407U;
            play_colony(world, side, random >> 16, &commands[side], NULL);
        }
        shoal_players_step(world, Command, commands, SIDES, 3);
    }
    uint64_t sum = shoal_world_checksum(world);
    shoal_world_stats stats;
    shoal_world_get_stats(world, &stats);
    printf("%08lx%08lx\n", (unsigned long)(sum >> 32), (unsigned long)(sum & 0xFFFFFFFF));
    shoal_world_destroy(world);
    return stats.errors || stats.threads != THREADS;
}
