/* How many new ticks a frame runs. */
#ifndef SH_NETPLAY_PACING_H
#define SH_NETPLAY_PACING_H

#include "netplay/session.h"

/* Runs those that are due after `delta` more seconds, as far as the peers allow. */
shoal_status sh_run_due_ticks(shoal_netplay *net, double delta);
/* This peer's tick less the last that it heard over the link, within SH_MOST_LEAD. */
int32_t sh_lead_over(const shoal_netplay *net, const sh_link *link);
/* Whether the next tick must wait until more of the link's checksums have been compared. */
bool sh_waits_for_checks(const shoal_netplay *net, const sh_link *link);

#endif
