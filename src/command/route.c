/* The one step of a phase that is serial: sorting commands by chunk, and changing the hierarchy. */
#include "command/edits.h"

static sh_bucket *bucket_for(sh_store *store, sh_location location) {
    sh_plan *plan = sh_chunk_at(store, location)->plan;
    if (SH_LIKELY(plan))
        return plan->owner;
    sh_bucket *bucket = sh_scratch(store, 1, sizeof *bucket);
    plan = bucket ? sh_plan_for(store, sh_chunk_id(location)) : NULL;
    if (!plan)
        return NULL;
    *bucket = (sh_bucket){.plan = plan};
    return plan->owner = bucket;
}

static bool add_segment(sh_edits *edits, sh_location location, sh_segment segment) {
    segment.bucket = bucket_for(edits->phase->store, location);
    if (!segment.bucket || !sh_scratch_push(edits->phase->store, edits->segments, segment))
        return false;
    segment.bucket->segment_count++;
    return true;
}

static bool route_range(sh_edits *edits, uint32_t slice, uint32_t first, uint32_t end) {
    const sh_location *locations = edits->slices[slice].locations;
    for (uint32_t next; first < end; first = next) {
        sh_location location = locations[first];
        next = edits->slices[slice].consecutive ? end : first + 1;
        while (next < end && (locations[next] ^ location) < SH_CHUNK_ROWS)
            next++;
        sh_segment segment = {NULL, slice, (uint16_t)first, (uint16_t)(next - first), 0};
        if (location != SH_NOWHERE && !add_segment(edits, location, segment))
            return false;
    }
    return true;
}

static uint8_t fate_at(const sh_store *store, sh_location location) {
    const sh_plan *plan = sh_chunk_at(store, location)->plan;
    const sh_bucket *bucket = plan ? plan->owner : NULL;
    return bucket && bucket->fates ? bucket->fates[sh_row(location)] : 0;
}

/* Null if there is no memory. */
static uint8_t *open_fate(sh_store *store, sh_location location) {
    sh_bucket *bucket = bucket_for(store, location);
    if (bucket && !bucket->fates && (bucket->fates = sh_scratch(store, bucket->plan->rows, 1)))
        memset(bucket->fates, 0, bucket->plan->rows);
    return bucket && bucket->fates ? &bucket->fates[sh_row(location)] : NULL;
}

/* Whether the row's entity is no longer alive at this point of the phase. */
static bool is_doomed(const sh_store *store, sh_location location) {
    return location == SH_NOWHERE ||
           (sh_chunk_at(store, location)->archetype->traits & SH_HAS_DESTROYED) ||
           (fate_at(store, location) & SH_FATE_DOOMED);
}

static bool doom(sh_store *store, sh_location location) {
    uint8_t *fate = open_fate(store, location);
    if (fate)
        *fate |= SH_FATE_DOOMED;
    return fate != NULL;
}

/* Notes that the trees of `slot` and its ancestors may no longer have one fate throughout. */
static void break_up_fates(sh_store *store, uint32_t slot) {
    for (; slot; slot = sh_ties_of(store, slot).parent) {
        sh_location location = store->records.items[slot].location;
        if (!(fate_at(store, location) & SH_FATE_OF_TREE))
            return;
        *open_fate(store, location) &= (uint8_t)~SH_FATE_OF_TREE;
    }
}

static bool reparent(sh_edits *edits, uint32_t child, uint32_t parent) {
    if (!sh_scratch_reserve(edits->phase->store, edits->journal,
                            edits->journal.count + SH_CHANGES_PER_REPARENT))
        return false;
    sh_reparent(edits->phase->store, child, parent, &edits->journal);
    return true;
}

static uint32_t slot_at(const sh_store *store, sh_location location) {
    return sh_slot(sh_entities(sh_chunk_at(store, location))[sh_row(location)]);
}

static bool destroy_tree(sh_edits *edits, uint32_t slice, uint32_t index) {
    sh_store *store = edits->phase->store;
    sh_location origin = edits->slices[slice].locations[index];
    uint32_t root = slot_at(store, origin);
    for (uint32_t slot = root; (slot = sh_walk(store, root, slot, true));) {
        sh_location location = store->records.items[slot].location;
        sh_segment segment = {NULL, slice, (uint16_t)index, 0, (uint16_t)sh_row(location)};
        if (!add_segment(edits, location, segment) || !doom(store, location))
            return false;
    }
    return doom(store, origin) && reparent(edits, root, 0);
}

/* Only the last fate of each row counts, so a subtree that has this one already is passed over, and
 * commands for every entity of a deep tree take linear time. */
static bool disable_or_enable_tree(sh_store *store, uint32_t root, uint8_t wanted) {
    sh_forget_uniform_trees(store);
    uint8_t opposite = wanted ^ (SH_FATE_DISABLED | SH_FATE_ENABLED);
    sh_location origin = store->records.items[root].location;
    if (!sh_ties_of(store, root).first && !fate_at(store, origin))
        return true; /* The command itself does all there is to do. */
    if (fate_at(store, origin) & opposite)
        break_up_fates(store, sh_ties_of(store, root).parent);
    for (uint32_t slot = root; slot;) {
        sh_location location = store->records.items[slot].location;
        uint8_t *fate = open_fate(store, location);
        if (!fate)
            return false;
        bool known = (*fate & wanted) && (*fate & SH_FATE_OF_TREE);
        if (*fate & opposite)
            *fate ^= opposite | (*fate & SH_FATE_REVERSED ? 0 : SH_FATE_REVERSED);
        *fate |= wanted | SH_FATE_OF_TREE;
        bucket_for(store, location)->changes_disabled = true;
        slot = sh_walk(store, root, slot, !known);
    }
    return true;
}

/* Repeats a command on the descendants of its entity. */
static bool cascade(sh_edits *edits, uint32_t slice, uint32_t index, sh_verb verb) {
    sh_store *store = edits->phase->store;
    sh_location origin = edits->slices[slice].locations[index];
    if (is_doomed(store, origin))
        return true;
    if (verb == SH_DESTROY)
        return destroy_tree(edits, slice, index);
    return disable_or_enable_tree(store, slot_at(store, origin),
                                  verb == SH_ADD ? SH_FATE_DISABLED : SH_FATE_ENABLED);
}

static bool play_set_parent(sh_edits *edits, sh_slice *slice, uint32_t index) {
    const sh_phase *phase = edits->phase;
    sh_store *store = phase->store;
    shoal_entity parent = sh_recorded_parent(slice->writer, &slice->commands[index]);
    shoal_entity child = sh_entity_in(store, slot_at(store, slice->locations[index]));
    bool attaches = !shoal_is_null(parent);
    shoal_status status = SHOAL_ERROR_DEAD_ENTITY;
    if (!sh_resolve(phase->queue, slice->writer, &parent))
        status = SHOAL_ERROR_PLACEHOLDER;
    else if (!is_doomed(store, slice->locations[index]) &&
             !(attaches && is_doomed(store, sh_locate(store, parent))))
        status = sh_parent_check(store, child, parent);
    /* Only a world that was changed in the middle of a playback gets here with a prefab parent. */
    if (!status && sh_is_prefab(store, parent) && !sh_is_prefab(store, child))
        status = SHOAL_ERROR_PREFAB_PARENT;
    if (status) {
        slice->outcomes[index] = (uint8_t)status;
        slice->locations[index] = SH_NOWHERE;
        slice->consecutive = false;
        return true;
    }
    break_up_fates(store, sh_slot(parent));
    return (!attaches ||
            (sh_reserve_ties(store, sh_slot(child)) && sh_reserve_ties(store, sh_slot(parent)))) &&
           sh_scratch_push(store, edits->reparented, sh_slot(child)) &&
           reparent(edits, sh_slot(child), sh_slot(parent));
}

/* A cascade has to land between the commands before it and those after. */
static bool route_with_hierarchy(sh_edits *edits, uint32_t slice_index) {
    sh_slice *slice = &edits->slices[slice_index];
    const sh_signature *signatures = slice->writer->signatures.items;
    uint32_t routed = 0;
    for (uint32_t i = 0; i < slice->count; i++) {
        const sh_signature *signature = &signatures[slice->commands[i].signature];
        if (slice->locations[i] == SH_NOWHERE)
            continue;
        if (signature->verb == SH_SET_PARENT && !play_set_parent(edits, slice, i))
            return false;
        if (!sh_edit_cascades(signature->verb, signature->type))
            continue;
        const sh_store *store = edits->phase->store;
        if (sh_ties_of(store, slot_at(store, slice->locations[i])).first) {
            if (!route_range(edits, slice_index, routed, i + 1))
                return false;
            routed = i + 1;
        }
        if (!cascade(edits, slice_index, i, signature->verb))
            return false;
    }
    return route_range(edits, slice_index, routed, slice->count);
}

/* A stable counting sort. */
static bool deal_segments(sh_edits *edits) {
    sh_store *store = edits->phase->store;
    sh_segment *sorted = sh_scratch(store, edits->segments.count, sizeof *sorted);
    if (!sorted)
        return false;
    for (size_t i = 0; i < store->plans.count; i++) {
        sh_bucket *bucket = sh_bucket_at(store, i);
        bucket->segments = sorted;
        sorted += bucket->segment_count;
        bucket->segment_count = 0;
    }
    sh_for (const sh_segment, segment, edits->segments)
        segment->bucket->segments[segment->bucket->segment_count++] = *segment;
    return true;
}

bool sh_route_commands(sh_edits *edits) {
    for (uint32_t i = 0; i < edits->slice_count; i++)
        if (!(edits->sets_parents || edits->slices[i].cascades
                  ? route_with_hierarchy(edits, i)
                  : route_range(edits, i, 0, edits->slices[i].count)))
            return false;
    return deal_segments(edits);
}
