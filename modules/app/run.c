#include "app/run.h"

#include "app/drive_frames.h"
#include "app/drive_netplay.h"
#include "app/drive_offline.h"
#include "app/drive_replay.h"
#include "app/game.h"
#include "app/process.h"
#include "app/setup.h"
#include "app/window.h"
#include "shoal/debug.h"
#include "shoal/save.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_FRAME_SECONDS 0.1

static double seconds_since(uint64_t start_ns) {
    return (double)(shoal_clock_ns() - start_ns) / 1e9;
}

static void open_viewer(app_stage *run, bool window) {
    const app_options *options = run->options;
    shoal_viewer_desc desc = {.window = window,
                              .width = (uint32_t)options->width,
                              .height = (uint32_t)options->height,
                              .title = options->inputs[0],
                              .keep_input = options->in_steps,
                              .effects = run->effects,
                              .never_pauses = options->host || options->join};
    run->viewer = shoal_viewer_create(run->world, &desc);
}

static app_driver *choose_driver(const app_stage *run) {
    const app_options *options = run->options;
    if (run->replay)
        return sh_drive_replay(run);
    if (options->host || options->join)
        return sh_drive_netplay(run);
    return options->in_steps ? sh_drive_offline(run) : sh_drive_frames(run);
}

/* Returns false if a frame has failed. */
static bool run_frames(const app_stage *run, app_driver *driver) {
    const app_options *options = run->options;
    bool counted = options->frames_given || (!run->viewer && !driver->own_end);
    sh_progress_begin(options->progress, "running", counted ? options->frames : driver->total);
    uint64_t frames = 0, last_ns = shoal_clock_ns();
    bool good = true;
    while (good && !driver->ended && !sh_stop_signal() && (!counted || frames < options->frames)) {
        shoal_pace pace = run->viewer ? shoal_viewer_poll(run->viewer) : SHOAL_STEP;
        double passed = seconds_since(last_ns);
        last_ns = shoal_clock_ns();
        if (pace == SHOAL_QUIT)
            break;
        if (pace == SHOAL_PAUSED)
            continue;
        passed = passed < LONGEST_FRAME_SECONDS ? passed : LONGEST_FRAME_SECONDS;
        passed = pace == SHOAL_STEP ? FRAME_SECONDS : passed;
        good = driver->advance(driver, passed, pace == SHOAL_STEP) &&
               !(run->effects && shoal_world_update(run->effects, passed));
        frames++;
        sh_progress_count(options->progress, counted ? frames : driver->done);
    }
    sh_progress_hide(options->progress);
    return good;
}

static void write_results(app_stage *run) {
    const app_options *options = run->options;
    if (options->dump) {
        sh_progress_begin(options->progress, "writing the dump", 0);
        shoal_world_dump(run->world, options->dump);
    }
    if (options->save) {
        sh_progress_begin(options->progress, "saving", 0);
        shoal_world_save(run->world, options->save);
    }
    if (options->png) {
        sh_progress_begin(options->progress, "drawing", 0);
        /* The last steps may not have been shown, as after a seek or a rollback. */
        if (options->in_steps)
            shoal_world_present(run->world, 0, 1);
        if (run->effects)
            shoal_world_update(run->effects, 0);
        if (!run->viewer)
            open_viewer(run, false);
        if (run->viewer)
            shoal_viewer_write_png(run->viewer, options->png);
    }
    sh_progress_hide(options->progress);
}

static void print_summary(const app_stage *run, const shoal_world_stats *stats, uint64_t frames,
                          double seconds) {
    bool in_steps = run->options->in_steps;
    printf("entities  %" PRIu64 "\n", stats->entities);
    printf("commands  %" PRIu64 " played, %" PRIu64 " skipped\n", stats->commands_played,
           stats->commands_skipped);
    printf("time      %.3f s for %" PRIu64 " %s on %" PRIu32 " thread%s, %.3f ms each\n", seconds,
           frames, in_steps ? "ticks" : "frames", stats->threads, stats->threads == 1 ? "" : "s",
           frames ? 1e3 * seconds / (double)frames : 0);
    if (in_steps)
        printf("tick      %" PRIu64 "\n", shoal_world_time(run->world).tick);
    printf("hash %016" PRIx64 "\n",
           in_steps ? shoal_world_checksum(run->world) : shoal_world_hash(run->world));
}

static bool run_to_the_end(app_stage *run, shoal_world_stats *stats) {
    const app_options *options = run->options;
    app_driver *driver = choose_driver(run);
    if (!driver)
        return false;
    uint64_t start_ns = shoal_clock_ns();
    bool good = run_frames(run, driver);
    double seconds = seconds_since(start_ns);
    uint64_t frames = driver->done;
    good &= sh_end_driver(driver);
    shoal_world_get_stats(run->world, stats);
    if (!good)
        return false;
    if (sh_stop_signal())
        sh_complain(options, "interrupted after frame %" PRIu64,
                    shoal_world_time(run->world).frame);
    write_results(run);
    if (options->report)
        shoal_world_print_report(run->world, stdout);
    print_summary(run, stats, frames, seconds);
    return true;
}

static int trace_failed(const app_options *options) {
    sh_complain(options, "cannot write %s: %s", options->trace, strerror(errno));
    return EXIT_FAILED;
}

int sh_run(const app_options *options) {
    shoal_trace *trace = options->trace ? shoal_trace_open(options->trace) : NULL;
    if (options->trace && !trace)
        return trace_failed(options);
    shoal_world_desc desc = {.on_span = trace ? shoal_trace_span : NULL,
                             .span_user = trace,
                             .time_systems = options->report};
    /* Only its file can tell whether a replay is of the game. */
    app_options settled = *options;
    app_stage run = {.options = &settled};
    run.world = options->command == COMMAND_REPLAY
                    ? sh_open_replay(&settled, desc, &run.replay)
                    : sh_open_world(options, desc, options->inputs[0]);
    shoal_world_stats stats = {0};
    run.effects = run.world ? sh_open_effects(&settled, run.world) : NULL;
    if (run.world && options->window && !sh_stop_signal())
        open_viewer(&run, true);
    bool good = run.world && run_to_the_end(&run, &stats);
    shoal_viewer_destroy(run.viewer);
    shoal_replay_close(run.replay);
    int status = sh_close_world(run.world, good ? EXIT_SUCCESS : EXIT_FAILED);
    if (run.effects)
        status = sh_close_world(run.effects, status);
    return shoal_trace_close(trace, stats.threads) ? status : trace_failed(options);
}
