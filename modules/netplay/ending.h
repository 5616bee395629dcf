/* Ending a game, or one link. */
#ifndef SH_NETPLAY_ENDING_H
#define SH_NETPLAY_ENDING_H

#include "netplay/session.h"

/* Moves a link on to closing or closed, and frees what it was sending or receiving. */
void sh_close_link(shoal_netplay *net, sh_link *link, sh_link_state state,
                   shoal_netplay_state verdict);
/* Ends the game, unless it has ended, and takes the world back to the confirmed tick. */
void sh_end_game(shoal_netplay *net, shoal_netplay_state state, const char *format, ...)
    SHOAL_PRINTF(3, 4);
/* Ends it with the desync that `desync_tick`, `suspect` and `finding` describe. */
void sh_end_with_desync(shoal_netplay *net);
/* Ends it if the last tick is confirmed, and every peer is known to agree on it. */
void sh_finish_if_done(shoal_netplay *net);

#endif
