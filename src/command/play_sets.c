/* Playing the commands on sparse types. It comes before any row moves or dies, so locations hold,
 * and a death later in the phase takes back what was added. */
#include "command/edits.h"

/* The end of the commands from `first` on that have one signature. */
static uint32_t end_of_alike(const sh_slice *slice, uint32_t first) {
    uint32_t end = first + 1;
    while (end < slice->count && slice->commands[end].signature == slice->commands[first].signature)
        end++;
    return end;
}

static shoal_entity target_of(const sh_store *store, const sh_slice *slice, uint32_t index) {
    shoal_entity target = slice->commands[index].target;
    sh_location location = slice->locations[index];
    return SH_LIKELY(!sh_is_placeholder(target))
               ? target
               : sh_entities(sh_chunk_at(store, location))[sh_row(location)];
}

static bool expect_slice(sh_store *store, const sh_slice *slice) {
    const sh_signature *signatures = slice->writer->signatures.items;
    for (uint32_t i = 0; i < slice->count; i++) {
        const sh_signature *signature = &signatures[slice->commands[i].signature];
        if (!slice->outcomes[i] && sh_verb_has(signature->verb, SH_ADDS) &&
            sh_is_sparse(signature->type) &&
            !sh_set_expect(store, signature->type, sh_slot(target_of(store, slice, i))))
            return false;
    }
    return true;
}

shoal_status sh_reserve_set_commands(const sh_edits *edits) {
    for (size_t i = 0; i < edits->slice_count; i++)
        if (edits->slices[i].writer->edits_sets &&
            !expect_slice(edits->phase->store, &edits->slices[i]))
            return SHOAL_ERROR_OUT_OF_MEMORY;
    return sh_sets_reserve(edits->phase->store);
}

static void resolve_references(const sh_phase *phase, const sh_slice *slice, const sh_type *type,
                               shoal_entity entity) {
    sh_location row = sh_set_find(type, sh_slot(entity));
    char *cell = sh_cell(sh_chunk_at(phase->store, row), type->table->columns, sh_row(row));
    sh_resolve_values(phase->queue, slice->writer, type, cell, cell, 1);
}

static void play_alike(const sh_phase *phase, const sh_slice *slice, uint32_t first, uint32_t end) {
    sh_store *store = phase->store;
    sh_edit edit = sh_edit_of(slice->writer, &slice->commands[first]);
    for (uint32_t i = first; i < end; i++) {
        sh_location location = slice->locations[i];
        if (slice->outcomes[i])
            continue;
        if (sh_chunk_at(store, location)->archetype->traits & SH_HAS_DESTROYED) {
            slice->outcomes[i] = SHOAL_ERROR_DEAD_ENTITY;
            continue;
        }
        shoal_entity target = target_of(store, slice, i);
        if (edit.values)
            edit.values = slice->writer->values.items + slice->commands[i].values;
        slice->outcomes[i] = (uint8_t)sh_edit_set(store, target, location, edit);
        if (edit.values && edit.type->reference_count && !slice->outcomes[i])
            resolve_references(phase, slice, edit.type, target);
    }
}

void sh_play_set_commands(const sh_edits *edits) {
    for (const sh_slice *slice = edits->slices; slice < edits->slices + edits->slice_count; slice++)
        for (uint32_t first = 0, end; slice->writer->edits_sets && first < slice->count;
             first = end) {
            const sh_type *type =
                slice->writer->signatures.items[slice->commands[first].signature].type;
            end = end_of_alike(slice, first);
            if (type && sh_is_sparse(type))
                play_alike(edits->phase, slice, first, end);
        }
}
