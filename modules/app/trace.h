/* A file in the Trace Event format, written as spans end. */
#ifndef SH_APP_TRACE_H
#define SH_APP_TRACE_H

#include "shoal/world.h"

#include <stdio.h>

typedef struct trace_file {
    FILE *file;
    uint64_t start_ns;
} trace_file;

/* Starts the file. Returns false, with errno, on failure. */
bool sh_trace_open(trace_file *trace, const char *path);
/* Writes one span, from any thread. `user` is the trace_file. */
void sh_trace_span(const shoal_span *span, void *user);
/* Names the threads and closes the file. Returns false if any write has failed. */
bool sh_trace_close(trace_file *trace, uint32_t threads);

#endif
