/* Steps with no peers: player 0 is the user, and the others are bots. */
#ifndef SH_APP_DRIVE_OFFLINE_H
#define SH_APP_DRIVE_OFFLINE_H

#include "app/driver.h"

/* Null, reported, on failure. */
app_driver *sh_drive_offline(const app_stage *stage);

#endif
