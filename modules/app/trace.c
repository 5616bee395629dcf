/* Each event is one locked write, so threads need nothing else to share the file. */
#include "app/trace.h"

#include "support/file.h"
#include "support/sink.h"

#include <inttypes.h>

#if defined(_WIN32)
#define flockfile _lock_file
#define funlockfile _unlock_file
#endif

bool sh_trace_open(trace_file *trace, const char *path) {
    *trace = (trace_file){open_to_write(path), shoal_clock_ns()};
    return trace->file && fputs("{\"traceEvents\":[\n", trace->file) >= 0;
}

static void put_microseconds(FILE *file, const char *key, uint64_t ns) {
    fprintf(file, ",\"%s\":%" PRIu64 ".%03u", key, ns / 1000, (unsigned)(ns % 1000));
}

void sh_trace_span(const shoal_span *span, void *user) {
    static const char *const kinds[] = {"system", "job", "wait", "playback"};
    const trace_file *trace = user;
    char name[2 * SHOAL_MAX_NAME];
    snprintf(name, sizeof name, "%s%s",
             span->kind == SHOAL_SPAN_WAIT       ? "wait for "
             : span->kind == SHOAL_SPAN_PLAYBACK ? "play "
                                                 : "",
             span->name);
    flockfile(trace->file);
    fputs("{\"name\":", trace->file);
    put_json_string(&(text_sink){.file = trace->file}, name, sizeof name);
    fprintf(trace->file, ",\"cat\":\"%s\",\"ph\":\"X\",\"pid\":1,\"tid\":%" PRIu32,
            kinds[span->kind], span->thread + 1);
    put_microseconds(trace->file, "ts", span->begin_ns - trace->start_ns);
    put_microseconds(trace->file, "dur", span->end_ns - span->begin_ns);
    fputs("},\n", trace->file);
    funlockfile(trace->file);
}

bool sh_trace_close(trace_file *trace, uint32_t threads) {
#define THREAD_NAME \
    "{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":1,\"tid\":%" PRIu32 ",\"args\":{\"name\":"
    for (uint32_t i = 1; i < threads; i++)
        fprintf(trace->file, THREAD_NAME "\"worker %" PRIu32 "\"}},\n", i + 1, i);
    fprintf(trace->file, THREAD_NAME "\"main\"}}\n]}\n", (uint32_t)1);
    bool failed = ferror(trace->file);
    return fclose(trace->file) == 0 && !failed;
}
