/* The player's commands, and what they share. Those that return an int return the exit status. */
#ifndef SH_APP_COMMANDS_H
#define SH_APP_COMMANDS_H

#include "app/options.h"
#include "app/process.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define FRAME_SECONDS (1.0 / 60)

/* A world with the program's components and systems, and unless `input` is null, that scene or
 * save. The options fill in what `desc` leaves zero. Null, and reported, on failure. */
shoal_world *sh_open_world(const app_options *options, shoal_world_desc desc, const char *input);
/* Destroys it, and returns `status`, or failure if it has reported an error. */
int sh_close_world(shoal_world *world, int status);

int sh_run(const app_options *options);
int sh_verify(const app_options *options);
int sh_check(const app_options *options);
int sh_list_components(const app_options *options);
int sh_inspect(const app_options *options);
int sh_diff_saves(const app_options *options);

void sh_print_report(shoal_world *world);
void sh_print_archetypes(shoal_world *world);
/* Users' names, with control codes and broken characters made harmless. */
void sh_print_text(const char *text);

/* A file in the Trace Event format, written as spans end. */
typedef struct trace_file {
    FILE *file;
    uint64_t start_ns;
} trace_file;

bool sh_trace_open(trace_file *trace, const char *path);
void sh_trace_span(const shoal_span *span, void *user);
bool sh_trace_close(trace_file *trace, uint32_t threads);

#endif
