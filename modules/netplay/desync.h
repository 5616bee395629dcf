/* Finding where two peers' states differ. */
#ifndef SH_NETPLAY_DESYNC_H
#define SH_NETPLAY_DESYNC_H

#include "shoal/snapshot.h"

/* A ::shoal_difference that keeps its strings. Those that it lacks are empty. */
typedef struct sh_finding {
    shoal_entity entity;
    char message[320];
    char component[SHOAL_MAX_NAME + 1], field[SHOAL_MAX_NAME + 1], system[SHOAL_MAX_NAME + 1];
} sh_finding;

/* Finds the first difference between two exports, or else says in the message why it found none. */
void sh_compare_states(shoal_world *world, const shoal_snapshot *ours, const void *theirs,
                       size_t their_size, sh_finding *finding);

#endif
