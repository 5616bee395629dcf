#include "store/cascade.h"

/* Null if there is no memory. */
static uint8_t *open_fate(sh_store *store, sh_location location) {
    sh_plan *plan = sh_plan_for(store, sh_chunk_id(location));
    if (plan && !plan->fates && (plan->fates = sh_scratch(store, plan->rows, 1)))
        memset(plan->fates, 0, plan->rows);
    return plan && plan->fates ? &plan->fates[sh_row(location)] : NULL;
}

void sh_break_up_fates(const sh_store *store, uint32_t slot) {
    for (; slot; slot = sh_ties_of(store, slot).parent) {
        sh_location location = store->records.items[slot].location;
        if (!(sh_fate_at(store, location) & SH_FATE_OF_TREE))
            return;
        sh_chunk_at(store, location)->plan->fates[sh_row(location)] &= (uint8_t)~SH_FATE_OF_TREE;
    }
}

static uint8_t opposite_of(uint8_t fate) {
    return fate == SH_FATE_DISABLED  ? SH_FATE_ENABLED
           : fate == SH_FATE_ENABLED ? SH_FATE_DISABLED
                                     : 0;
}

/* Whether an earlier operation has brought the fate upon the whole tree. */
static bool had_fate_before(const sh_store *store, uint32_t root, uint8_t fate) {
    if (fate == SH_FATE_PREFAB)
        return sh_is_prefab(store, sh_entity_in(store, root));
    return opposite_of(fate) && sh_tree_is_uniform(store, root, fate == SH_FATE_DISABLED);
}

shoal_status sh_cascade(sh_store *store, uint32_t root, uint8_t fate, sh_reach_fn reach,
                        void *context) {
    uint8_t opposite = opposite_of(fate);
    if (sh_fate_at(store, store->records.items[root].location) & opposite)
        sh_break_up_fates(store, sh_ties_of(store, root).parent);
    for (uint32_t slot = root; slot;) {
        sh_location location = store->records.items[slot].location;
        uint8_t *fates = open_fate(store, location);
        if (!fates)
            return SHOAL_ERROR_OUT_OF_MEMORY;
        bool known = (*fates & fate) && (*fates & SH_FATE_OF_TREE);
        if (*fates & opposite)
            *fates = (uint8_t)((*fates & ~opposite) | SH_FATE_REVERSED);
        *fates |= fate | SH_FATE_OF_TREE;
        if (!known)
            SH_TRY(reach(context, location));
        slot = sh_walk(store, root, slot, !known && !had_fate_before(store, slot, fate));
    }
    return SHOAL_OK;
}
