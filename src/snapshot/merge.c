/* Merging is a spawn with as many copies of a blank for each chunk of the other store as it has
 * rows, whose columns are the overlays. Then a pass over the new rows brings what a spawn knows
 * nothing of: switches, buffers, references and ties. */
#include "snapshot/merge.h"

#include "store/archetype.h"
#include "store/spawn.h"

typedef struct merged_chunk {
    const sh_chunk *source;
    const sh_copies *copies;
    sh_buffer *spills;
    size_t spill_count;
} merged_chunk;

typedef struct merger {
    sh_store *store, *from;
    sh_spawn spawn;
    sh_type **types;     /* By the other store's ids. */
    shoal_entity *heirs; /* By its slots. */
    merged_chunk *chunks;
    size_t chunk_count;
} merger;

static shoal_status learn_their_types(merger *merge, sh_origin origin) {
    merge->types = sh_scratch(merge->store, merge->from->types.all.count, sizeof(sh_type *));
    if (!merge->types)
        return sh_report_shortage(merge->store->reporter, SHOAL_ERROR_OUT_OF_MEMORY, origin,
                                  "merging");
    sh_for (sh_type *, type, merge->from->types.all)
        if ((*type)->archetypes.count)
            SH_TRY(sh_type_learn(&merge->store->types, merge->store->reporter, origin,
                                 &(*type)->declaration, &merge->types[(*type)->id]));
    return SHOAL_OK;
}

static shoal_status take_chunk_spills(const merger *merge, merged_chunk *merged) {
    const sh_chunk *chunk = merged->source;
    uint32_t rows = sh_rows_in(chunk);
    size_t most = 0;
    sh_for_columns (column, chunk->archetype)
        most += sh_is_buffer(column->type) ? rows : 0;
    merged->spills = sh_scratch(merge->store, most, sizeof(sh_buffer));
    if (!merged->spills)
        return SHOAL_ERROR_OUT_OF_MEMORY;
    sh_for_columns (column, chunk->archetype)
        for (uint32_t row = 0; sh_is_buffer(column->type) && row < rows; row++)
            SH_TRY(sh_buffer_spare(merge->store->heap, column->type,
                                   sh_buffer_at(chunk, column, row)->count,
                                   &merged->spills[merged->spill_count++]));
    return SHOAL_OK;
}

static shoal_status request_archetype(merger *merge, const sh_archetype *source,
                                      const sh_blueprint *blank) {
    sh_recipe recipe;
    sh_recipe_from(&recipe, source);
    for (uint32_t i = 0; i < recipe.count; i++)
        recipe.items[i].type = merge->types[recipe.items[i].type->id];
    sh_copies copies = {.blueprint = blank};
    SH_TRY(sh_archetype_for(merge->store, &recipe, &copies.root));
    for (uint32_t row = 0; row < source->count; row += SH_CHUNK_ROWS) {
        const sh_chunk *chunk = sh_chunk_at(merge->from, sh_row_location(source, row));
        sh_overlay *overlays = sh_scratch(merge->store, source->column_count, sizeof *overlays);
        if (!overlays)
            return SHOAL_ERROR_OUT_OF_MEMORY;
        copies.count = sh_rows_in(chunk);
        copies.overlays = overlays;
        copies.overlay_count = 0;
        sh_for_columns (column, source)
            if (sh_is_plain(column->type))
                overlays[copies.overlay_count++] =
                    (sh_overlay){merge->types[column->type->id], sh_cell(chunk, column, 0)};
        SH_TRY(sh_spawn_add(&merge->spawn, copies));
        merge->chunks[merge->chunk_count] = (merged_chunk){chunk, merge->spawn.last, NULL, 0};
        SH_TRY(take_chunk_spills(merge, &merge->chunks[merge->chunk_count++]));
    }
    return SHOAL_OK;
}

static shoal_status reserve_merge(merger *merge) {
    size_t count;
    sh_archetype **archetypes = sh_list_archetypes(merge->from, &count);
    merge->chunks = sh_scratch(merge->store, merge->from->chunks.count, sizeof(merged_chunk));
    merge->heirs = sh_scratch(merge->store, merge->from->records.count, sizeof(shoal_entity));
    if (!archetypes || !merge->chunks || !merge->heirs)
        return SHOAL_ERROR_OUT_OF_MEMORY;
    const sh_blueprint *blank;
    SH_TRY(sh_blueprint_of(merge->store, shoal_no_entity(), &blank));
    for (size_t i = 0; i < count; i++)
        SH_TRY(request_archetype(merge, archetypes[i], blank));
    SH_TRY(sh_spawn_reserve(&merge->spawn));

    merge->heirs[0] = shoal_no_entity();
    for (const merged_chunk *merged = merge->chunks; merged < merge->chunks + merge->chunk_count;
         merged++)
        for (uint32_t row = 0; row < merged->copies->count; row++) {
            uint32_t slot = sh_slot(sh_entities(merged->source)[row]);
            merge->heirs[slot] = sh_spawn_handle(&merge->spawn, merged->copies->first_number + row);
            if (sh_has_relatives(merge->from, slot) &&
                !sh_reserve_ties(merge->store, sh_slot(merge->heirs[slot])))
                return SHOAL_ERROR_OUT_OF_MEMORY;
        }
    return SHOAL_OK;
}

static shoal_entity heir_of(const merger *merge, shoal_entity entity) {
    return sh_locate(merge->from, entity) == SH_NOWHERE ? shoal_no_entity()
                                                        : merge->heirs[sh_slot(entity)];
}

static void translate_references(const merger *merge, const sh_type *type, char *values,
                                 size_t count) {
    for (uint32_t r = 0; r < type->reference_count; r++)
        for (size_t i = 0, at = type->references[r].offset; i < count; i++, at += type->size)
            sh_store64(values + at, heir_of(merge, (shoal_entity){sh_load64(values + at)}).bits);
}

/* Both archetypes have their columns in the same order. */
static void finish_column(const merger *merge, const merged_chunk *merged, uint32_t index,
                          sh_buffer **spills) {
    const sh_copies *copies = merged->copies;
    const sh_column *source = &merged->source->archetype->columns[index],
                    *column = &copies->root->columns[index];
    const sh_type *type = column->type;
    if (!column->switches && !type->reference_count && !sh_is_buffer(type))
        return;
    for (uint32_t row = 0; row < copies->count; row++) {
        sh_location to = sh_row_location(copies->root, copies->first_rows[0] + row);
        const sh_chunk *chunk = sh_chunk_at(merge->store, to);
        if (column->switches)
            sh_switches(chunk, column)[sh_row(to)] = sh_switches(merged->source, source)[row];
        if (!sh_is_buffer(type)) {
            translate_references(merge, type, sh_cell(chunk, column, sh_row(to)), 1);
            continue;
        }
        sh_buffer *old = sh_buffer_at(merged->source, source, row),
                  *buffer = sh_buffer_at(chunk, column, sh_row(to));
        *buffer = *(*spills)++;
        buffer->count = old->count;
        sh_copy(sh_buffer_items(type, buffer), sh_buffer_items(type, old),
                (size_t)old->count * type->size);
        translate_references(merge, type, sh_buffer_items(type, buffer), old->count);
    }
}

static void finish_chunks_task(void *context, size_t first, size_t end) {
    const merger *merge = context;
    const shoal_entity *heirs = merge->heirs;
    for (const merged_chunk *merged = merge->chunks + first; merged < merge->chunks + end;
         merged++) {
        sh_buffer *spills = merged->spills;
        for (uint32_t i = 0; i < merged->copies->root->column_count; i++)
            finish_column(merge, merged, i, &spills);
        for (uint32_t row = 0; row < merged->copies->count; row++) {
            uint32_t slot = sh_slot(sh_entities(merged->source)[row]);
            sh_ties ties = sh_ties_of(merge->from, slot);
            if (ties.parent | ties.first)
                *sh_ties_at(merge->store, sh_slot(heirs[slot])) =
                    (sh_ties){sh_slot(heirs[ties.parent]), sh_slot(heirs[ties.first]),
                              sh_slot(heirs[ties.next]), sh_slot(heirs[ties.previous])};
        }
    }
}

shoal_status sh_merge(sh_store *store, sh_store *from, sh_origin origin, shoal_entity *entities,
                      size_t count) {
    merger merge = {.store = store, .from = from, .spawn = {.store = store}};
    shoal_status status = learn_their_types(&merge, origin);
    if (!status && (status = reserve_merge(&merge)))
        sh_report_shortage(store->reporter, status, origin, "merging");
    if (status) {
        for (size_t i = 0; i < merge.chunk_count; i++)
            for (size_t k = 0; k < merge.chunks[i].spill_count; k++)
                sh_buffer_free(store->heap, &merge.chunks[i].spills[k]);
    } else {
        sh_spawn_commit(&merge.spawn);
        sh_parallel(store->scheduler, "merge", merge.chunk_count, 10 * merge.spawn.total,
                    finish_chunks_task, &merge);
        for (size_t i = 0; i < count; i++)
            entities[i] = heir_of(&merge, entities[i]);
    }
    sh_store_settle(store, status);
    sh_store_settle(from, status);
    return status;
}
