/* What happens on a stage: random calls, and frames whose jobs write at random. */
#ifndef TEST_STORY_H
#define TEST_STORY_H

#include "model/stage.h"

/* It takes `watchful`, `crowd` and `story` from the stage. */
void open_stage(stage *s, shoal_world_desc desc);
void close_stage(stage *s);
/* Adds every system to a new world. */
void add_cast(stage *s);

/* Makes one call. If that runs out of memory it makes it again, since nothing should have changed.
 */
void make_some_call(stage *s);
/* Runs a frame of no, one or several ticks, and finishes it if it is interrupted. */
shoal_status run_some_frame(stage *s);

#endif
