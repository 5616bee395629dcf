#include "app/drive_replay.h"

#include "app/game.h"

/* A picture gets this many ticks of presenting, so that it has the sparks that a player saw. */
enum { TICKS_BEFORE_A_PICTURE = 120 };

static bool step_replay(app_driver *driver) {
    return !shoal_replay_step(driver->stage->replay);
}

static bool advance_replay(app_driver *driver, double seconds, bool one_step) {
    return sh_run_due_steps(driver, step_replay, seconds, one_step);
}

/* Only --to skips ahead, since a whole replay is to have all its checksums compared. A tick that
 * the file lacks is returned as it is, for the seek to refuse. */
static uint64_t tick_to_begin_at(const app_stage *stage, const shoal_replay_info *info) {
    const app_options *options = stage->options;
    if (!options->to_given)
        return info->first_tick;
    if (options->to < info->first_tick || options->to > info->last_tick)
        return options->to;
    uint64_t lead = options->png ? TICKS_BEFORE_A_PICTURE : 0;
    return stage->viewer || options->to - info->first_tick < lead ? info->first_tick
                                                                  : options->to - lead;
}

app_driver *sh_drive_replay(const app_stage *stage) {
    shoal_replay_info info;
    shoal_replay_get_info(stage->replay, &info);
    uint64_t first = tick_to_begin_at(stage, &info);
    if (shoal_replay_seek(stage->replay, first))
        return NULL;
    app_driver *driver = sh_new_driver(stage, sizeof *driver);
    if (!driver)
        return NULL;
    driver->advance = advance_replay;
    driver->total = (stage->options->to_given ? stage->options->to : info.last_tick) - first;
    driver->own_end = true;
    driver->ended = !driver->total;
    sh_show_game(stage, 0);
    return driver;
}
