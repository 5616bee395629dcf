/* Where the events of one type wait to be read.
 *
 * A channel has a *log* for each sort of reader, and numbers the events in each. Readers keep their
 * own places. The simulated log is state. The other two are local, and are fed through a *journal*
 * of what has lately been emitted. The *timeline* lists the entries that led to the present, and a
 * snapshot carries it beside its image, so restores can come in any order. All other entries are
 * undone, and an event that comes out the same as an undone one is not passed on again.
 *
 * Whoever appends must have the type to itself, as a job that writes it does.
 */
#ifndef SH_CHANNEL_H
#define SH_CHANNEL_H

#include "shoal/event.h"
#include "store/store.h"

typedef enum sh_log_name {
    SH_SIMULATED_LOG,
    SH_LOCAL_LOG,
    SH_CONFIRMED_LOG,
    SH_LOG_COUNT
} sh_log_name;

typedef struct sh_log {
    sh_bytes bytes;
    uint64_t start;      /* The number of the event that the bytes begin with. */
    uint64_t first, end; /* Those that can still be read. */
    uint64_t missed;     /* Events that never came into it, for want of being confirmed in time. */
    uint64_t needed_at;
    uint64_t oldest_unread; /* Worked out at the end of a frame. */
    uint32_t readers;
} sh_log;

/* Entries of a journal that have consecutive numbers, and were emitted one after the other. */
typedef struct sh_streak {
    const struct sh_channel *channel;
    uint64_t first, end;
} sh_streak;

typedef SH_ARRAY(sh_streak) sh_streaks;

typedef struct sh_channel {
    const sh_type *type;
    uint32_t most;
    uint64_t emitted; /* In all, as far as this timeline goes. */
    sh_log logs[SH_LOG_COUNT];

    SH_ARRAY(struct sh_emission) journal;
    sh_bytes journal_values;
    uint64_t next_number;
    sh_streaks timeline; /* It never loses capacity, so any earlier one fits. */
    size_t prune_above, undone;
    sh_map undone_by_key;
    bool undone_are_mapped;
} sh_channel;

/* The events that a reader has got for one run. */
typedef struct sh_inbox {
    const sh_channel *channel;
    const sh_log *log;
    uint64_t first, end, lost;
} sh_inbox;

/* Null if there is no memory. Main thread. */
sh_channel *sh_open_channel(sh_store *store, sh_type *type);

/* False if there is no memory, and then no reader gets any of them. */
bool sh_channel_append(const sh_store *store, sh_channel *channel, const void *values, size_t count,
                       uint64_t tick);

static inline char *sh_event_at(const sh_channel *channel, const sh_log *log, uint64_t number) {
    return log->bytes.items + (size_t)(number - log->start) * channel->type->size;
}

/* Those of them that are still there. */
shoal_events sh_open_inbox(sh_inbox inbox);

/* Drops the events before that number. */
void sh_log_drop(const sh_channel *channel, sh_log *log, uint64_t first);

/* Copies those of every channel. False if there is no memory. */
bool sh_copy_timelines(sh_heap *heap, sh_streaks *to, const sh_store *store);
/* Goes back to when `emitted` events had been, and `timelines` was copied. That is null if the
 * image came from elsewhere, and then the journal is forgotten. */
void sh_channel_rewind(sh_channel *channel, uint64_t emitted, const sh_streaks *timelines);
/* False if there is no memory. */
bool sh_channel_confirm(sh_store *store, sh_channel *channel, uint64_t tick);

void sh_channels_review(sh_store *store, sh_review *review);
void sh_channels_finish(sh_store *store);

#endif
