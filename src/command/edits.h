/* The second half of a phase: every command but spawns.
 *
 *   locate   in parallel, by lot      finds each command's row, and what is wrong with it as such
 *   route    in order                 sorts the commands into a bucket for each chunk, and plays
 *                                     the hierarchy's part, which no chunk can decide alone
 *   fold     in parallel, by bucket   follows each row through its commands, to a verdict for each
 *                                     command and one destination for the row
 *   move     in parallel, by chunk    the store's plans: each row moves once
 *   write    in parallel, by bucket   the values, in order
 *
 * Commands on one entity share a bucket and keep their order, which is why this gives what playing
 * them one by one would. Until the move, only links have changed, and those are journalled.
 */
#ifndef SH_EDITS_H
#define SH_EDITS_H

#include "command/phase.h"
#include "store/buffer.h"
#include "store/hierarchy.h"

enum { SH_LOT_COMMANDS = 4096 };

/* A verdict is a status, with these bits. */
enum { SH_VERDICT_STATUS = 63, SH_VERDICT_FRESH = 64, SH_VERDICT_WRITES = 128 };

/* Some consecutive commands of one writer. */
typedef struct sh_lot {
    sh_slice slice;
    const sh_command *commands;
    sh_location *locations; /* SH_NOWHERE where the verdict is already final. */
    uint8_t *verdicts;
    uint32_t count;
    bool cascades; /* A command here reaches an entity's relatives. */
    bool streak;   /* They have one shape, and are for consecutive rows of one chunk. */
} sh_lot;

/* A block for a buffer that its entity will have only after the move. */
typedef struct sh_spare_buffer {
    shoal_entity entity;
    const sh_type *type;
    sh_buffer buffer;
    struct sh_spare_buffer *next;
} sh_spare_buffer;

/* What the hierarchy has brought upon a row so far, as bits. */
enum {
    SH_FATE_DOOMED = 1,
    SH_FATE_DISABLED = 2,
    SH_FATE_ENABLED = 4,
    SH_FATE_REVERSED = 8, /* It has had both of those. */
    SH_FATE_OF_TREE = 16  /* All its descendants have the same one as it has. */
};

typedef struct sh_bucket {
    sh_plan *plan;
    sh_span *spans;
    uint32_t span_count;
    uint8_t *fates;   /* For each row, or null. */
    uint32_t returns; /* A bit for each band in which a row left its archetype and came back. */
    sh_spare_buffer *spares;
    bool writes, grows_buffers, changes_disabled, failed;
} sh_bucket;

typedef struct sh_edits {
    const sh_phase *phase;
    sh_lot *lots;
    size_t lot_count, command_count;
    bool sets_parents;
    SH_ARRAY(sh_span) spans;     /* In the order of their commands. */
    SH_ARRAY(uint32_t) relinked; /* Slots that were given a parent, or lost it. */
    sh_journal journal;
} sh_edits;

static inline sh_bucket *sh_bucket_at(const sh_store *store, size_t index) {
    return store->plans.items[index]->owner;
}

#define sh_for_spans(span, bucket)                                                              \
    for (const sh_span *span = (bucket)->spans; span != (bucket)->spans + (bucket)->span_count; \
         span++)

/* False if there is no memory. */
bool sh_route_commands(sh_edits *edits);
/* Sets the bucket's `failed` if there is no memory. */
void sh_fold_task(void *edits, size_t first, size_t end);

#endif
