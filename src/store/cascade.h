/* Edits that reach an entity's descendants, for immediate calls and playback alike.
 *
 * A cascade notes in the plan of each row what *fate* has come upon it, and passes over subtrees
 * that have that fate already. So edits of every entity in a deep tree take linear time.
 */
#ifndef SH_CASCADE_H
#define SH_CASCADE_H

#include "store/hierarchy.h"
#include "store/plan.h"

/* A row's fates are bits. */
enum {
    SH_FATE_DOOMED = 1,
    SH_FATE_PREFAB = 2,
    SH_FATE_DISABLED = 4,
    SH_FATE_ENABLED = 8,   /* Of this and the one before, a row has only the later. */
    SH_FATE_REVERSED = 16, /* It has had both of those. */
    SH_FATE_OF_TREE = 32   /* All its descendants have the same fate as it has. */
};

/* The fate that an edit brings upon a whole tree, or zero if it stops at its entity. */
static inline uint8_t sh_fate_of_edit(sh_verb verb, const sh_type *type) {
    if (verb == SH_DESTROY)
        return SH_FATE_DOOMED;
    if (type && type->id == SH_DISABLED)
        return verb == SH_REMOVE ? SH_FATE_ENABLED : SH_FATE_DISABLED;
    return type && type->id == SH_PREFAB ? SH_FATE_PREFAB : 0;
}

static inline uint8_t sh_fate_at(const sh_store *store, sh_location location) {
    const sh_plan *plan = sh_chunk_at(store, location)->plan;
    return plan && plan->fates ? plan->fates[sh_row(location)] : 0;
}

/* Called for each row that a cascade reaches, parents first. A status stops the cascade. */
typedef shoal_status (*sh_reach_fn)(void *context, sh_location location);

shoal_status sh_cascade(sh_store *store, uint32_t root, uint8_t fate, sh_reach_fn reach,
                        void *context);

/* Notes that the trees of `slot` and its ancestors may no longer have one fate throughout. */
void sh_break_up_fates(const sh_store *store, uint32_t slot);

#endif
