/* Merging is a spawn of blank entities, with the columns of each chunk of the other store as their
 * overlays. Then a pass over the new rows translates their references and their ties. */
#include "snapshot/merge.h"

#include "store/archetype.h"
#include "store/owned.h"
#include "store/set.h"
#include "store/spawn.h"

typedef struct merged_chunk {
    const sh_chunk *source;
    const sh_copies *copies;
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
        if ((*type)->archetypes.count || sh_set_count(*type))
            SH_TRY(sh_type_learn(&merge->store->types, merge->store->reporter, origin,
                                 &(*type)->declaration, &merge->types[(*type)->id]));
    return SHOAL_OK;
}

/* An owned value keeps its address, so its new world must be able to end it and to free it. This
 * says why the values of the other store's type must stay behind, or returns null. */
static const char *why_left_behind(const merger *merge, const sh_type *type) {
    if (!sh_is_owned(type) || !sh_set_count(type))
        return NULL;
    shoal_allocator ours = merge->store->heap->allocator, theirs = merge->from->heap->allocator;
    if (ours.release != theirs.release || ours.user != theirs.user)
        return "the worlds have different allocators; to keep them, give both the same";
    if (!sh_find_owner(merge->store, &type->declaration))
        return "this world has no hooks for them; to keep them, call shoal_own first";
    return NULL;
}

/* Emptying the other store is what destroys them. */
static void warn_of_owned_values(const merger *merge, sh_origin origin) {
    for (size_t i = 0; i < merge->from->sets.count; i++) {
        const sh_type *type = merge->from->sets.items[i];
        const char *why = why_left_behind(merge, type);
        if (why)
            sh_report(merge->store->reporter,
                      (sh_problem){SHOAL_WARNING_IGNORED, origin, .type = type->name},
                      "the merge destroys the owned values of %s: %s", type->name, why);
    }
}

static shoal_status reserve_sets(const merger *merge) {
    sh_for (sh_type *, type, merge->from->sets) {
        if (why_left_behind(merge, *type))
            continue;
        sh_for_chunks (chunk, merge->from, (*type)->table)
            for (uint32_t row = 0, rows = sh_rows_in(chunk); row < rows; row++)
                if (!sh_set_expect(merge->store, merge->types[(*type)->id],
                                   sh_slot(merge->heirs[sh_slot(sh_entities(chunk)[row])])))
                    return SHOAL_ERROR_OUT_OF_MEMORY;
    }
    return sh_sets_reserve(merge->store);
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
            overlays[copies.overlay_count++] =
                (sh_overlay){merge->types[column->type->id], sh_source_at(chunk, column, 0, false)};
        SH_TRY(sh_spawn_add(&merge->spawn, copies));
        merge->chunks[merge->chunk_count++] = (merged_chunk){chunk, merge->spawn.last};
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
    return reserve_sets(merge);
}

static shoal_entity heir_of(const void *context, shoal_entity entity) {
    const merger *merge = context;
    return sh_locate(merge->from, entity) == SH_NOWHERE ? shoal_no_entity()
                                                        : merge->heirs[sh_slot(entity)];
}

static void translate_rows(const merger *merge, const sh_copies *copies) {
    for (uint32_t done = 0, count; done < copies->count; done += count) {
        sh_location first = sh_row_location(copies->root, copies->first_rows[0] + done);
        count = SH_MIN((uint32_t)copies->count - done, SH_CHUNK_ROWS - sh_row(first));
        sh_for_columns (column, copies->root)
            sh_translate_references(
                (sh_cells){sh_chunk_at(merge->store, first), column, sh_row(first), count}, heir_of,
                merge);
    }
}

static void finish_chunks_task(void *context, size_t first, size_t end) {
    const merger *merge = context;
    const shoal_entity *heirs = merge->heirs;
    for (const merged_chunk *merged = merge->chunks + first; merged < merge->chunks + end;
         merged++) {
        translate_rows(merge, merged->copies);
        for (uint32_t row = 0; row < merged->copies->count; row++) {
            uint32_t slot = sh_slot(sh_entities(merged->source)[row]);
            sh_ties ties = sh_ties_of(merge->from, slot);
            if (ties.parent | ties.first)
                *sh_edit_ties(merge->store, sh_slot(heirs[slot])) =
                    (sh_ties){sh_slot(heirs[ties.parent]), sh_slot(heirs[ties.first]),
                              sh_slot(heirs[ties.next]), sh_slot(heirs[ties.previous])};
        }
    }
}

static void merge_set_row(const merger *merge, const sh_chunk *chunk, uint32_t row) {
    const sh_column *source = chunk->archetype->columns;
    const sh_type *type = merge->types[source->type->id];
    sh_location to = sh_set_append(merge->store, type, heir_of(merge, sh_entities(chunk)[row]));
    sh_cells cells = {sh_chunk_at(merge->store, to), type->table->columns, sh_row(to), 1};
    if (sh_is_owned(type)) {
        sh_copy_switches(cells, sh_source_at(chunk, source, row, false));
        sh_transfer_box(type, sh_cell(cells.chunk, cells.column, cells.row),
                        sh_cell(chunk, source, row));
    } else {
        sh_copy_values(cells, sh_source_at(chunk, source, row, false), NULL);
        sh_translate_references(cells, heir_of, merge);
    }
}

static void merge_sets(const merger *merge) {
    sh_for (sh_type *, type, merge->from->sets) {
        if (why_left_behind(merge, *type))
            continue;
        sh_for_chunks (chunk, merge->from, (*type)->table)
            for (uint32_t row = 0, rows = sh_rows_in(chunk); row < rows; row++)
                merge_set_row(merge, chunk, row);
    }
}

shoal_status sh_merge(sh_store *store, sh_store *from, sh_origin origin, shoal_entity *entities,
                      size_t count) {
    merger merge = {.store = store, .from = from, .spawn = {.store = store}};
    shoal_status status = learn_their_types(&merge, origin);
    if (!status && (status = reserve_merge(&merge)))
        sh_report_shortage(store->reporter, status, origin, "merging");
    if (!status) {
        sh_spawn_commit(&merge.spawn);
        sh_parallel(store->scheduler, "merge", merge.chunk_count, 10 * merge.spawn.total,
                    finish_chunks_task, &merge);
        merge_sets(&merge);
        for (size_t i = 0; i < count; i++)
            entities[i] = heir_of(&merge, entities[i]);
    }
    sh_store_settle(store, status);
    sh_store_settle(from, status);
    if (!status)
        warn_of_owned_values(&merge, origin);
    return status;
}
