/* The command line. */
#ifndef SH_OPTIONS_H
#define SH_OPTIONS_H

#include "app/progress.h"
#include "shoal/app.h"

enum { EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_SIGNALLED = 128, MOST_OVERRIDES = 256, GO_ON = -1 };

typedef enum app_command {
    COMMAND_RUN,
    COMMAND_CHECK,
    COMMAND_COMPONENTS,
    COMMAND_INSPECT,
    COMMAND_DIFF
} app_command;

typedef struct app_options {
    shoal_app_desc app;
    app_command command;
    const char *inputs[2];
    const char *overrides[MOST_OVERRIDES];
    size_t override_count;
    const char *dump, *png, *save, *trace;
    uint64_t frames, threads, seed, max_entities, width, height;
    bool frames_given, window, report, verify, strict, allow_outside;
    progress_line *progress; /* Null unless somebody is watching. */
} app_options;

/* Returns GO_ON, or the exit status after printing help, a version or a mistake. */
int sh_parse_options(app_options *options, int argc, char **argv);

/* Prints the program's name and a line to standard error, made harmless for a terminal. */
void sh_complain(const app_options *options, const char *format, ...) SHOAL_PRINTF(2, 3);

#endif
