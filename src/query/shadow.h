/* What has changed for a query since somebody last took note: the memory of a reaction.
 *
 * A shadow is a copy of the rows that match, with the values that the query reads, chunk by chunk.
 * It catches up by comparing the bands whose stamps have moved, so it needs no hook in any
 * operation. For each slot that differs it keeps a *pending* entry, with what that slot held when
 * note was last taken. An entry is judged against the shadow, which makes changes exact and net.
 */
#ifndef SH_SHADOW_H
#define SH_SHADOW_H

#include "query/query.h"

/* The values of the watched terms follow it, packed and unaligned. */
typedef struct sh_pending {
    shoal_entity entity; /* Null if the slot held no entity that matched. */
    uint32_t slot;
    uint32_t presence; /* A bit for each watched term that it had. */
} sh_pending;

typedef struct sh_watched {
    const sh_type *type;
    uint32_t term;
    size_t offset; /* Among the values of an entry. */
} sh_watched;

typedef struct sh_shadow {
    sh_store *store;
    sh_query query;
    uint32_t watched_count;
    sh_watched watched[SHOAL_MAX_TERMS];
    size_t entry_size, value_bytes;
    uint64_t seen, pass;
    SH_ARRAY(struct sh_shadow_chunk *) chunks; /* By id; null where nothing matches. */
    sh_bytes pending;                          /* In the order of slots. */
    uint64_t needed_at;
} sh_shadow;

/* Why a query cannot be shadowed, or null. */
const char *sh_shadow_fault(const sh_query *query, const sh_type **culprit);
/* It keeps a copy of the query. Null if there is no memory. */
sh_shadow *sh_shadow_create(sh_store *store, const sh_query *query);
void sh_shadow_destroy(sh_shadow *shadow);
bool sh_shadow_serves(const sh_shadow *shadow, const sh_query *query);
/* Afterwards everything that matches will have entered. */
void sh_shadow_forget(sh_shadow *shadow);
void sh_shadow_review(sh_shadow *shadow, sh_review *review);

/* No job may be writing what the query reads. It will look again at what changes at this same
 * moment, unless the caller moves that on. False, with nothing changed, if there is no memory. */
bool sh_shadow_catch_up(sh_shadow *shadow);

static inline size_t sh_pending_count(const sh_shadow *shadow) {
    return shadow->pending.count / shadow->entry_size;
}

static inline sh_pending *sh_pending_at(const sh_shadow *shadow, size_t index) {
    return (sh_pending *)(void *)(shadow->pending.items + index * shadow->entry_size);
}

static inline char *sh_pending_value(const sh_pending *entry, const sh_watched *watched) {
    return sh_unconst(entry + 1) + watched->offset;
}

/* What a slot holds now, as the shadow has it. */
typedef struct sh_shadow_row {
    shoal_entity entity;
    uint32_t presence, row;
    const struct sh_shadow_chunk *chunk;
} sh_shadow_row;

enum { SH_LEFT = 1, SH_ENTERED = 2, SH_MODIFIED = 4 };

/* These two need a shadow that has caught up. The first returns those bits. */
uint32_t sh_judge_pending(const sh_shadow *shadow, const sh_pending *entry, sh_shadow_row *now);
char *sh_shadow_value(sh_shadow_row row, const sh_watched *watched);

/* For restores. */

/* No handle has this bit. An entity that is marked with it has left, whatever is there now. */
#define SH_LOST_BIT ((uint64_t)1 << 62)
void sh_shadow_mark_lost(sh_shadow *shadow, sh_goes_fn is_lost, const void *context);

/* Gets the memory for the rows that are `arriving` in the archetypes. False if there is none. */
bool sh_shadow_reserve(sh_shadow *shadow);
/* Copies the world as it is, with nothing pending. It cannot fail after sh_shadow_reserve. */
void sh_shadow_retake(sh_shadow *shadow);

#endif
