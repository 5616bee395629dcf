/* What a reaction's three jobs cover: its pending entries, judged, as arrays. */
#ifndef SH_CHANGES_H
#define SH_CHANGES_H

#include "query/shadow.h"
#include "query/sweep.h"

enum { SH_REACTION_JOBS = 3 }; /* In the order of the bits SH_LEFT, SH_ENTERED and SH_MODIFIED. */

typedef struct sh_changed_values {
    uint32_t *presence;            /* Null if there are no such values. */
    char *arrays[SHOAL_MAX_TERMS]; /* By term. */
} sh_changed_values;

typedef struct sh_changes {
    size_t count;
    shoal_entity *entities;
    sh_changed_values values, old;
} sh_changes;

/* Lists the changes of the `wanted` kinds, and leaves nothing pending. The shadow must have caught
 * up. Returns SH_REACTION_JOBS lists, or null, with nothing lost, if there is no memory. */
sh_changes *sh_take_changes(sh_shadow *shadow, uint32_t wanted, sh_arena *arena);

/* Calls the job for each run of the batch's entities that agree on their terms and shared values.
 */
void sh_run_changes(shoal_batch *batch);

/* The batch's part of a term's array, or null if its entities lack the term. */
const void *sh_changed_array(const shoal_batch *batch, const sh_changed_values *values,
                             const sh_term *term);

#endif
