#include "app/run.h"

#include "app/process.h"
#include "app/setup.h"
#include "shoal/debug.h"
#include "shoal/save.h"
#include "shoal/viewer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_FRAME_SECONDS 0.1

#if !defined(SHOAL_HAS_VIEWER)
#undef shoal_viewer_create
#define shoal_viewer_create(world, desc)                                                     \
    ((void)(desc), shoal_report(world, SHOAL_ERROR_NO_GRAPHICS, "this build has no viewer"), \
     (shoal_viewer *)NULL)
#define shoal_viewer_poll(viewer) SHOAL_STEP
#define shoal_viewer_write_png(viewer, path) ((void)(viewer))
#define shoal_viewer_destroy(viewer) ((void)(viewer))
#endif

typedef struct run_state {
    const app_options *options;
    shoal_world *world;
    shoal_viewer *viewer;
    uint64_t frames, start_ns;
    bool failed;
} run_state;

static double seconds_since(uint64_t start_ns) {
    return (double)(shoal_clock_ns() - start_ns) / 1e9;
}

static void open_viewer(run_state *run, bool window) {
    const app_options *options = run->options;
    shoal_viewer_desc desc = {window, (uint32_t)options->width, (uint32_t)options->height,
                              options->inputs[0]};
    run->viewer = shoal_viewer_create(run->world, &desc);
}

static void run_frames(run_state *run) {
    const app_options *options = run->options;
    bool endless = run->viewer && !options->frames_given;
    sh_progress_begin(options->progress, "running", endless ? 0 : options->frames);
    run->start_ns = shoal_clock_ns();
    uint64_t last_ns = run->start_ns;
    while (!run->failed && !sh_stop_signal() && (endless || run->frames < options->frames)) {
        shoal_pace pace = run->viewer ? shoal_viewer_poll(run->viewer) : SHOAL_STEP;
        double passed = pace == SHOAL_RUN ? seconds_since(last_ns) : FRAME_SECONDS;
        last_ns = shoal_clock_ns();
        if (pace == SHOAL_QUIT)
            break;
        if (pace == SHOAL_PAUSED)
            continue;
        run->failed = shoal_world_update(
            run->world, passed < LONGEST_FRAME_SECONDS ? passed : LONGEST_FRAME_SECONDS);
        run->frames++;
        sh_progress_count(options->progress, run->frames);
    }
    sh_progress_hide(options->progress);
}

static void write_results(run_state *run) {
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
        if (!run->viewer)
            open_viewer(run, false);
        if (run->viewer)
            shoal_viewer_write_png(run->viewer, options->png);
    }
    sh_progress_hide(options->progress);
}

static void print_summary(const run_state *run, const shoal_world_stats *stats, double seconds) {
    printf("entities  %" PRIu64 "\n", stats->entities);
    printf("commands  %" PRIu64 " played, %" PRIu64 " skipped\n", stats->commands_played,
           stats->commands_skipped);
    printf("time      %.3f s for %" PRIu64 " frames on %" PRIu32 " thread%s, %.3f ms each\n",
           seconds, run->frames, stats->threads, stats->threads == 1 ? "" : "s",
           run->frames ? 1e3 * seconds / (double)run->frames : 0);
    printf("hash %016" PRIx64 "\n", shoal_world_hash(run->world));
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
    run_state run = {.options = options, .world = sh_open_world(options, desc, options->inputs[0])};
    shoal_world_stats stats = {0};
    if (run.world) {
        if (options->window && !sh_stop_signal())
            open_viewer(&run, true);
        run_frames(&run);
        double seconds = seconds_since(run.start_ns);
        shoal_world_get_stats(run.world, &stats);
        if (run.failed) {
            sh_complain(options, "stopped in frame %" PRIu64, shoal_world_time(run.world).frame);
        } else {
            if (sh_stop_signal())
                sh_complain(options, "interrupted after frame %" PRIu64,
                            shoal_world_time(run.world).frame);
            write_results(&run);
            if (options->report)
                shoal_world_print_report(run.world, stdout);
            print_summary(&run, &stats, seconds);
        }
        shoal_viewer_destroy(run.viewer);
    }
    int status = sh_close_world(run.world, run.failed ? EXIT_FAILED : EXIT_SUCCESS);
    return shoal_trace_close(trace, stats.threads) ? status : trace_failed(options);
}
