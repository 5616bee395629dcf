#include "query/changes.h"

static bool make_arrays(const sh_shadow *shadow, size_t count, sh_arena *arena,
                        sh_changed_values *values) {
    sh_heap *heap = shadow->store->heap;
    values->presence = sh_arena_array(heap, arena, count, sizeof(uint32_t));
    bool made = values->presence != NULL;
    for (const sh_watched *watched = shadow->watched;
         watched < shadow->watched + shadow->watched_count; watched++) {
        values->arrays[watched->term] = sh_arena_array(heap, arena, count, watched->type->size);
        made = made && values->arrays[watched->term];
    }
    return made;
}

static bool make_list(const sh_shadow *shadow, uint32_t kind, size_t count, sh_arena *arena,
                      sh_changes *list) {
    *list = (sh_changes){0};
    if (!count)
        return true;
    list->entities = sh_arena_array(shadow->store->heap, arena, count, sizeof(shoal_entity));
    bool made = list->entities && make_arrays(shadow, count, arena, &list->values);
    if (kind == SH_LEFT)
        list->old = list->values;
    return made && (kind != SH_MODIFIED || make_arrays(shadow, count, arena, &list->old));
}

static void copy_old(const sh_shadow *shadow, const sh_pending *entry, const sh_changed_values *to,
                     size_t index) {
    to->presence[index] = entry->presence;
    for (const sh_watched *watched = shadow->watched;
         watched < shadow->watched + shadow->watched_count; watched++)
        sh_copy(to->arrays[watched->term] + index * watched->type->size,
                sh_pending_value(entry, watched), watched->type->size);
}

static void copy_new(const sh_shadow *shadow, sh_shadow_row now, sh_changes *to) {
    to->entities[to->count] = now.entity;
    to->values.presence[to->count] = now.presence;
    for (const sh_watched *watched = shadow->watched;
         watched < shadow->watched + shadow->watched_count; watched++)
        sh_copy(to->values.arrays[watched->term] + to->count * watched->type->size,
                sh_shadow_value(now, watched), watched->type->size);
    to->count++;
}

static void list_entry(const sh_shadow *shadow, const sh_pending *entry, uint32_t wanted,
                       sh_changes *lists) {
    sh_shadow_row now;
    uint32_t kinds = sh_judge_pending(shadow, entry, &now) & wanted;
    sh_changes *left = &lists[0], *entered = &lists[1], *modified = &lists[2];
    if (kinds & SH_LEFT) {
        copy_old(shadow, entry, &left->values, left->count);
        left->entities[left->count++] = (shoal_entity){entry->entity.bits & ~SH_LOST_BIT};
    }
    if (kinds & SH_ENTERED)
        copy_new(shadow, now, entered);
    if (kinds & SH_MODIFIED) {
        copy_old(shadow, entry, &modified->old, modified->count);
        copy_new(shadow, now, modified);
    }
}

sh_changes *sh_take_changes(sh_shadow *shadow, uint32_t wanted, sh_arena *arena) {
    /* Judging costs most, so it is done once, and each list has room for all that might come. */
    size_t pending = sh_pending_count(shadow), matched = 0;
    for (size_t i = 0; i < pending; i++)
        matched += !shoal_is_null(sh_pending_at(shadow, i)->entity);
    sh_changes *lists = sh_arena_array(shadow->store->heap, arena, SH_REACTION_JOBS, sizeof *lists);
    for (uint32_t job = 0; job < SH_REACTION_JOBS; job++) {
        uint32_t kind = 1U << job & wanted;
        size_t most = kind == SH_ENTERED ? pending : kind ? matched : 0;
        if (!lists || !make_list(shadow, kind, most, arena, &lists[job]))
            return NULL;
    }
    for (size_t i = 0; i < pending; i++)
        list_entry(shadow, sh_pending_at(shadow, i), wanted, lists);
    shadow->pending.count = 0;
    return lists;
}

static bool agree(const sh_query *query, uint32_t shared, const sh_changed_values *values, size_t a,
                  size_t b) {
    if (!values->presence)
        return true;
    for (uint32_t bits = shared & values->presence[a] & values->presence[b]; bits;
         bits &= bits - 1) {
        uint32_t term = sh_lowest_bit(bits);
        size_t size = query->terms[term].type->size;
        if (memcmp(values->arrays[term] + a * size, values->arrays[term] + b * size, size) != 0)
            return false;
    }
    return values->presence[a] == values->presence[b];
}

void sh_run_changes(shoal_batch *batch) {
    const sh_query *query = &batch->sweep->query;
    const sh_changes *changes = batch->sweep->changes;
    uint32_t shared = 0;
    for (uint32_t i = 0; i < query->count; i++)
        shared |= (uint32_t)sh_is_shared(query->terms[i].type) << i;
    for (size_t end = batch->first + batch->count, next; batch->first < end; batch->first = next) {
        next = batch->first + 1;
        while (next < end && agree(query, shared, &changes->values, batch->first, next) &&
               agree(query, shared, &changes->old, batch->first, next))
            next++;
        batch->count = next - batch->first;
        batch->sweep->run(batch);
    }
}

const void *sh_changed_array(const shoal_batch *batch, const sh_changed_values *values,
                             const sh_term *term) {
    size_t index = (size_t)(term - batch->sweep->query.terms);
    return values->presence && (values->presence[batch->first] >> index & 1)
               ? values->arrays[index] + batch->first * term->type->size
               : NULL;
}
