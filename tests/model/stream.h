/* Who records a frame's commands, and when.
 *
 * A stream is a few buffers. Each is recorded by the caller outside the frame, or by a guest: a
 * system that records in one of its callbacks. A buffer is a few passages, each recorded by the
 * main thread, a job or shoal_each, with unrelated calls in between.
 *
 * The steps lie in the order in which they must play. That is the order of recording, except that
 * the caller holds on to the first buffer's writer, and may come back to it after all the others.
 */
#ifndef TEST_STREAM_H
#define TEST_STREAM_H

#include "model/step.h"

enum { MOST_BUFFERS = 5, MOST_PASSAGES = 6, MOST_BATCHES = 4 };

/* Those outside the frame come first. */
typedef enum moment {
    OUTSIDE,
    ON_CREATE,
    ON_DESTROY,
    ON_STOP_WHEN_REMOVED,
    ON_START,
    ON_UPDATE,
    ON_STOP_WHEN_SKIPPED,
    MOMENT_COUNT
} moment;

typedef enum recorder {
    HELD_WRITER,  /* The one that the main thread asked for first. */
    FRESH_WRITER, /* The main thread asks again. */
    JOB,
    EACH,
    RECORDER_COUNT
} recorder;

/* A call ahead of a passage, which must make no difference to it. */
typedef enum distraction {
    NO_DISTRACTION,
    IDLE_EACH,
    IDLE_JOB,
    WAIT,
    IDLE_SYSTEM,
    TRIM,
    DISTRACTION_COUNT
} distraction;

typedef struct passage {
    pair *pair;
    recorder recorder;
    distraction distraction;
    uint32_t batch_count; /* Only a job has several. */
    uint32_t starts[MOST_BATCHES + 1];
    bool recorded; /* For shoal_each, of whose calls only the first records. */
} passage;

typedef struct recording {
    moment moment;
    passage passages[MOST_PASSAGES];
    uint32_t passage_count;
    uint32_t
        late_count; /* The last passages of the first buffer, which the caller comes back to. */
    shoal_system *guest;
} recording;

typedef struct stream {
    pair *pair;
    recording buffers[MOST_BUFFERS];
    uint32_t buffer_count;
} stream;

/* Replaces the pair's steps. The stream must stay where it is until dismiss_guests(). */
void choose_stream(stream *s, pair *p);
/* Makes a stream of the pair's steps as they are, for the main thread alone. */
void plain_stream(stream *s, pair *p);
/* Returns whether a frame must run before the recording, for some guest to have started. */
bool invite_guests(stream *s);
/* Records what belongs outside the frame. The next frame records the rest, and plays it all. */
void record_stream(stream *s);
void dismiss_guests(stream *s);

#endif
