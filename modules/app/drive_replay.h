/* The steps of a replay file. */
#ifndef SH_APP_DRIVE_REPLAY_H
#define SH_APP_DRIVE_REPLAY_H

#include "app/driver.h"

/* Null, reported, on failure. */
app_driver *sh_drive_replay(const app_stage *stage);

#endif
