/* Plain frames, for a scene that has no players. */
#ifndef SH_APP_DRIVE_FRAMES_H
#define SH_APP_DRIVE_FRAMES_H

#include "app/driver.h"

/* Null, reported, on failure. */
app_driver *sh_drive_frames(const app_stage *stage);

#endif
