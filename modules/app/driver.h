/* What advances a run's world by one shown frame: plain frames, offline steps, netplay or a replay.
 * The frame loop knows no more of them than this, so whoever holds it can pause and step any. */
#ifndef SH_APP_DRIVER_H
#define SH_APP_DRIVER_H

#include "app/options.h"
#include "shoal/replay.h"
#include "shoal/viewer.h"

/* What the frame loop lends to its driver. */
typedef struct app_stage {
    const app_options *options;
    shoal_world *world;
    shoal_world *effects; /* For what only this player sees; null unless a game is drawn. */
    shoal_viewer *viewer; /* Null while there is no window. */
    shoal_replay *replay; /* The file that the replay command plays. */
} app_stage;

/* The first member of each driver's own struct. */
typedef struct app_driver app_driver;
struct app_driver {
    /* Runs a frame of `seconds`, or with `one_step`, of one step however long it took. Returns
     * false if the run has failed, and has then said why. */
    bool (*advance)(app_driver *driver, double seconds, bool one_step);
    /* Optional: brings the world to its final state, and lets go of all else. False as above. */
    bool (*finish)(app_driver *driver);
    const app_stage *stage;
    uint64_t done;  /* The frames or ticks so far. */
    uint64_t total; /* How many there will be, or zero if that is not known. */
    double backlog; /* The seconds that no step has used yet. */
    bool ended;     /* It has nothing more to run. */
    bool own_end;   /* It ends by itself, and so needs no default number of frames. */
};

/* Returns a zeroed struct of `size` bytes that begins with a driver. Null, reported, on failure. */
void *sh_new_driver(const app_stage *stage, size_t size);
/* Finishes and frees a driver, and returns whether it finished well. */
bool sh_end_driver(app_driver *driver);

/* Does the work of `advance` for a driver that goes by its own clock: runs the steps that are due,
 * and presents. */
bool sh_run_due_steps(app_driver *driver, bool (*step)(app_driver *), double seconds,
                      bool one_step);

#endif
