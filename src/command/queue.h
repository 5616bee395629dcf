/* A queue is the buffers that wait to be played together: a barrier's, or one of the user's own. It
 * also remembers how far a playback has come, and what the placeholders of the last one became. */
#ifndef SH_QUEUE_H
#define SH_QUEUE_H

#include "command/command_buffer.h"

/* The entities that one writer's placeholders became. */
typedef struct sh_resolution {
    uint64_t base;
    size_t first; /* In the queue's `resolved`. */
    uint32_t count;
    const shoal_commands *writer; /* During playback. */
} sh_resolution;

/* A point in a playback. */
typedef struct sh_cursor {
    size_t writer;
    uint32_t run, command;
} sh_cursor;

typedef struct sh_queue {
    SH_ARRAY(shoal_command_buffer *) buffers;
    SH_ARRAY(sh_resolution) resolutions; /* Those of the last playback, sorted by base. */
    SH_ARRAY(shoal_entity) resolved;
    uint64_t resolved_needed_at;
    sh_tally tally;

    /* The rest describe a playback that has begun. */
    size_t playing; /* Buffers in it; zero if there is none. */
    sh_cursor at, phase_end;
    sh_cursor tight_end; /* Up to here the world is too nearly full to spawn early. */
    bool spawned;        /* The spawns up to `phase_end` are done, and its commands are not. */
} sh_queue;

/* Puts a buffer last in a barrier's queue, which must have room. */
void sh_queue_append(sh_queue *queue, shoal_command_buffer *buffer);
/* Empties a barrier's buffers and forgets its placeholders. */
void sh_queue_clear(sh_queue *queue);
void sh_queue_review(sh_queue *queue, sh_review *review);
void sh_queue_free(sh_heap *heap, sh_queue *queue);
/* Null if the placeholder was not in the queue's last playback. */
const sh_resolution *sh_queue_find(const sh_queue *queue, shoal_entity placeholder);

#endif
