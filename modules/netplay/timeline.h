/* Moving the world through the ticks: stepping, rolling back and confirming. A call that fails
 * leaves the world astray at worst, and can be made again. */
#ifndef SH_NETPLAY_TIMELINE_H
#define SH_NETPLAY_TIMELINE_H

#include "netplay/session.h"

/* Gives the world the state of `net->tick`, if it is astray or interrupted. */
shoal_status sh_settle(shoal_netplay *net);
/* Takes the world's state as the first, which is confirmed. */
shoal_status sh_start_from_here(shoal_netplay *net);
/* Tells the recorder of the first state, and starts to play. */
shoal_status sh_begin(shoal_netplay *net);
/* Exports a state of the history, and comes back to the present. */
shoal_status sh_export_tick(shoal_netplay *net, uint64_t tick, shoal_snapshot *snapshot);
/* Replays from the first wrong guess, and confirms what it can. */
shoal_status sh_correct(shoal_netplay *net);
/* Polls the input, runs one new tick, and confirms what it can. */
shoal_status sh_run_new_tick(shoal_netplay *net);

#endif
