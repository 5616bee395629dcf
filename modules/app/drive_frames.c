#include "app/drive_frames.h"

#include <inttypes.h>

static bool advance_frame(app_driver *driver, double seconds, bool one_step) {
    (void)one_step;
    const app_stage *stage = driver->stage;
    driver->done++;
    if (!shoal_world_update(stage->world, seconds))
        return true;
    sh_complain(stage->options, "stopped in frame %" PRIu64, shoal_world_time(stage->world).frame);
    return false;
}

app_driver *sh_drive_frames(const app_stage *stage) {
    app_driver *driver = sh_new_driver(stage, sizeof *driver);
    if (driver)
        driver->advance = advance_frame;
    return driver;
}
