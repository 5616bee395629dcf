/* What only a guest does: it follows what the host decides. */
#ifndef SH_NETPLAY_GUEST_H
#define SH_NETPLAY_GUEST_H

#include "netplay/session.h"

/* Returns why an update from the host cannot be true, or null. */
const char *sh_guest_doubt(const shoal_netplay *net, const sh_update *update);
void sh_guest_take(shoal_netplay *net, const sh_update *update);
/* Ends the game as the host says. */
void sh_guest_hear_end(shoal_netplay *net, const sh_end *end);
/* A guest's part of a frame, ahead of the steps. */
shoal_status sh_guest_attend(shoal_netplay *net);

#endif
