/* Room for all that a series of edits will write, so that the writing cannot fail. It is needed
 * only for types that are not flat, and handles one type in one chunk at a time. */
#ifndef SH_GROWTH_H
#define SH_GROWTH_H

#include "store/plan.h"

typedef struct sh_growth {
    sh_store *store;
    sh_plan *plan;
    const sh_type *type;
    uint64_t seen[SH_CHUNK_ROWS / 64];
    uint32_t *now, *longest; /* The lengths of the rows that were seen. */
} sh_growth;

/* False if there is no memory. Different plans may be handled in parallel. */
bool sh_growth_init(sh_growth *growth, sh_store *store, sh_plan *plan);
void sh_growth_begin(sh_growth *growth, const sh_type *type);
/* Notes the next edit of a row, or refuses one that would pass the limit. */
shoal_status sh_growth_follow(sh_growth *growth, uint32_t row, sh_edit edit, bool fresh);
/* Needs the plan to be marked. False if there is no memory. */
bool sh_growth_reserve(const sh_growth *growth);

/* After the commit, gives the rows that have just gained a component the room reserved for it. */
void sh_growth_deliver(const sh_store *store, const sh_plan *plan);

#endif
