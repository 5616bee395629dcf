/* A game with peers: --host and --join. */
#ifndef SH_APP_DRIVE_NETPLAY_H
#define SH_APP_DRIVE_NETPLAY_H

#include "app/driver.h"

/* Null, reported, on failure. */
app_driver *sh_drive_netplay(const app_stage *stage);

#endif
