/* The entities of a world's players. */
#ifndef SH_NETPLAY_PLAYERS_H
#define SH_NETPLAY_PLAYERS_H

#include "shoal/players.h"

typedef struct sh_roster {
    const shoal_type_info *input;
    shoal_entity entities[SHOAL_MAX_PLAYERS]; /* By number. */
    uint32_t count;
} sh_roster;

/* Fails, with a report, if the type cannot be an input, or the players are not numbered from zero
 * and all have it. A world with no players passes. */
shoal_status sh_find_players(shoal_world *world, const shoal_type *input, sh_roster *roster,
                             const char *site);

#endif
