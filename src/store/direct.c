#include "store/direct.h"

#include "store/births.h"
#include "store/buffer.h"
#include "store/edit.h"
#include "store/hierarchy.h"

enum { MOST_DIRECT_VALUES = 32 };

/* One row, with its chunk's memory at hand. */
typedef struct direct_row {
    sh_archetype *archetype;
    char *data;
    size_t row;
    sh_location location;
} direct_row;

static SH_ALWAYS_INLINE direct_row row_at(const sh_store *store, sh_location location) {
    const sh_chunk *chunk = sh_chunk_at(store, location);
    return (direct_row){chunk->archetype, chunk->data, sh_row(location), location};
}

static SH_ALWAYS_INLINE char *cell_of(direct_row at, const sh_column *column) {
    return at.data + column->offset + at.row * column->stride;
}

static SH_ALWAYS_INLINE shoal_entity *entity_of(direct_row at) {
    return (shoal_entity *)(void *)(at.data + at.archetype->entities_offset) + at.row;
}

static SH_ALWAYS_INLINE void stamp_row(const sh_store *store, direct_row at) {
    size_t slots = at.archetype->version_slots;
    sh_when *stamps = (sh_when *)(void *)at.data + at.row / SH_BAND_ROWS * slots, now = store->now;
    for (size_t slot = 0; slot < slots; slot++)
        stamps[slot] = now;
}

static SH_ALWAYS_INLINE void copy_cell(direct_row to, const sh_column *target, direct_row from,
                                       const sh_column *source) {
    sh_copy(cell_of(to, target), cell_of(from, source), source->stride);
    if (SH_UNLIKELY(source->switches))
        to.data[target->switches + to.row] = from.data[source->switches + from.row];
}

static SH_ALWAYS_INLINE void start_cell(direct_row at, const sh_column *column, const void *value) {
    sh_copy(cell_of(at, column), value ? value : column->type->initial, column->stride);
    if (SH_UNLIKELY(column->switches))
        at.data[column->switches + at.row] = true;
}

/* Archetypes. */

static SH_ALWAYS_INLINE sh_archetype *archetype_with_key(const sh_store *store, uint64_t key) {
    uint32_t id = sh_map_get(&store->archetypes_by_key, key);
    return id == SH_ABSENT ? NULL : store->archetypes.items[id];
}

static SH_ALWAYS_INLINE bool has_room(const sh_archetype *archetype) {
    return archetype && archetype->count < archetype->chunks.count * archetype->chunk_rows;
}

/* An archetype's key is a sum over its types, so its neighbours' keys follow from it by one
 * addition, and no transitions need be kept. This makes sure of a neighbour that was found so:
 * `more` must have the columns of `fewer`, and `extra`. */
static SH_ALWAYS_INLINE bool differ_only_in(const sh_archetype *fewer, const sh_archetype *more,
                                            const sh_column *extra) {
    if (!extra || more->column_count != fewer->column_count + 1)
        return false;
    const sh_column *other = more->columns;
    sh_for_columns (column, fewer) {
        other += other == extra;
        if (other->type != column->type ||
            (SH_UNLIKELY(column->shared) &&
             !sh_values_equal(column->type, column->shared, other->shared)))
            return false;
        other++;
    }
    return true;
}

/* Rows. */

static SH_ALWAYS_INLINE direct_row append_row(sh_store *store, sh_archetype *archetype,
                                              shoal_entity entity) {
    direct_row at = row_at(store, sh_row_location(archetype, archetype->count));
    archetype->count++;
    archetype->needed_at = store->heap->age;
    *entity_of(at) = entity;
    store->records.items[sh_slot(entity)] = (sh_record){sh_generation(entity), at.location};
    stamp_row(store, at);
    return at;
}

static SH_ALWAYS_INLINE void close_hole(sh_store *store, direct_row hole) {
    sh_archetype *archetype = hole.archetype;
    archetype->count--;
    archetype->needed_at = store->heap->age;
    direct_row last = row_at(store, sh_row_location(archetype, archetype->count));
    if (last.location != hole.location) {
        shoal_entity filler = *entity_of(last);
        *entity_of(hole) = filler;
        store->records.items[sh_slot(filler)].location = hole.location;
        sh_for_columns (column, archetype)
            copy_cell(hole, column, last, column);
        stamp_row(store, hole);
    }
    if (SH_UNLIKELY(sh_may_have_spare_rows(archetype)))
        sh_release_spare_rows(store, archetype);
}

/* Copies all that both rows have. `extra` is the one column that only one of them has. */
static SH_ALWAYS_INLINE void copy_gaining(direct_row to, const sh_column *extra, direct_row from) {
    const sh_column *target = to.archetype->columns;
    sh_for_columns (source, from.archetype) {
        target += target == extra;
        copy_cell(to, target++, from, source);
    }
}

static SH_ALWAYS_INLINE void copy_losing(direct_row to, direct_row from, const sh_column *extra) {
    const sh_column *source = from.archetype->columns;
    sh_for_columns (target, to.archetype) {
        source += source == extra;
        copy_cell(to, target, from, source++);
    }
}

/* What is left of sh_store_settle. */
static SH_ALWAYS_INLINE void end_operation(sh_store *store) {
    store->operations++;
    if (SH_UNLIKELY(store->spill_audit.last_at != store->heap->age))
        sh_audit_spills(store);
}

/* Making entities. */

/* The handle that the next entity will have, or null if making it takes more than a record. */
static SH_ALWAYS_INLINE shoal_entity next_handle(const sh_store *store) {
    size_t slots = store->records.count + !store->free.count;
    if (store->entity_count >= store->max_entities || slots > store->records.capacity ||
        (sh_notes_births(store) && slots > store->births.by_slot.count))
        return shoal_no_entity();
    return store->free.count ? sh_last(store->free) : sh_handle((uint32_t)store->records.count, 1);
}

static SH_ALWAYS_INLINE direct_row begin_life(sh_store *store, sh_archetype *archetype,
                                              shoal_entity entity) {
    if (store->free.count)
        store->free.count--;
    else
        store->records.count++;
    store->entity_count++;
    if (sh_notes_births(store))
        store->births.by_slot.items[sh_slot(entity)] = store->restores;
    return append_row(store, archetype, entity);
}

/* The type, if the world knows it and it suits the direct path with that value. */
static SH_ALWAYS_INLINE sh_type *direct_type(const sh_store *store, const shoal_type *declared,
                                             const void *value) {
    sh_type *type = sh_type_seen(&store->types, declared);
    if (!type || !sh_is_ordinary(type) || (value && !type->size))
        return NULL;
    return !type->reference_count || shoal_is_null(sh_edit_placeholder(
                                         (sh_edit){.type = type, .values = value, .count = 1}))
               ? type
               : NULL;
}

shoal_entity sh_create_directly(sh_store *store, const shoal_value *values, size_t count) {
    const sh_type *types[MOST_DIRECT_VALUES];
    const sh_column *columns[MOST_DIRECT_VALUES];
    if (count > MOST_DIRECT_VALUES)
        return shoal_no_entity();
    uint64_t key = 0, filled = 0;
    for (size_t i = 0; i < count; i++) {
        types[i] = direct_type(store, values[i].type, values[i].value);
        if (!types[i])
            return shoal_no_entity();
        key += types[i]->name_hash;
    }
    sh_archetype *home = archetype_with_key(store, key);
    shoal_entity entity = next_handle(store);
    if (!has_room(home) || home->column_count != count || shoal_is_null(entity))
        return shoal_no_entity();
    for (size_t i = 0; i < count; i++) {
        columns[i] = sh_find_column(home, types[i]);
        filled |= columns[i] ? (uint64_t)1 << (columns[i] - home->columns) : 0;
    }
    if (filled + 1 != (uint64_t)1 << count)
        return shoal_no_entity();
    direct_row at = begin_life(store, home, entity);
    for (size_t i = 0; i < count; i++)
        start_cell(at, columns[i], values[i].value);
    end_operation(store);
    return entity;
}

static bool is_in_any_set(const sh_store *store, shoal_entity entity) {
    sh_for (sh_type *const, type, store->sets)
        if (sh_set_find(*type, sh_slot(entity)) != SH_NOWHERE)
            return true;
    return false;
}

static SH_NOINLINE void follow_self(direct_row at, const sh_column *column, shoal_entity source) {
    const sh_type *type = column->type;
    for (const sh_reference *reference = type->references;
         reference < type->references + type->reference_count; reference++)
        if (reference->follows && sh_load64(cell_of(at, column) + reference->offset) == source.bits)
            sh_store64(cell_of(at, column) + reference->offset, entity_of(at)->bits);
}

shoal_entity sh_clone_directly(sh_store *store, shoal_entity source) {
    sh_location location = sh_locate(store, source);
    shoal_entity clone = next_handle(store);
    if (location == SH_NOWHERE || shoal_is_null(clone) ||
        sh_has_relatives(store, sh_slot(source)) || is_in_any_set(store, source))
        return shoal_no_entity();
    direct_row from = row_at(store, location);
    const sh_type *prefab = store->types.all.items[SH_PREFAB];
    const sh_column *tag = sh_find_column(from.archetype, prefab);
    sh_archetype *home =
        tag ? archetype_with_key(store, from.archetype->key - prefab->name_hash) : from.archetype;
    if ((from.archetype->traits & (SH_HAS_BLOCKS | SH_HAS_CLEANUP | SH_HAS_DESTROYED)) ||
        !has_room(home) || (tag && !differ_only_in(home, from.archetype, tag)))
        return shoal_no_entity();
    direct_row to = begin_life(store, home, clone);
    copy_losing(to, from, tag);
    sh_for_columns (column, home)
        if (SH_UNLIKELY(column->type->reference_count))
            follow_self(to, column, source);
    end_operation(store);
    return clone;
}

/* Changing them. */

bool sh_destroy_directly(sh_store *store, shoal_entity entity) {
    sh_location location = sh_locate(store, entity);
    if (location == SH_NOWHERE || store->types.linking.count ||
        store->free.count == store->free.capacity || sh_generation(entity) == SH_LAST_GENERATION ||
        sh_has_relatives(store, sh_slot(entity)) || is_in_any_set(store, entity))
        return false;
    direct_row at = row_at(store, location);
    if (at.archetype->traits & SH_HAS_CLEANUP)
        return false;
    if (at.archetype->traits & SH_HAS_BLOCKS)
        sh_drop_values(store, sh_chunk_at(store, location), &(uint16_t){(uint16_t)at.row}, 1, NULL);
    store->records.items[sh_slot(entity)] = (sh_record){SH_NO_GENERATION, SH_NOWHERE};
    store->free.items[store->free.count++] = sh_handle(sh_slot(entity), sh_generation(entity) + 1);
    store->entity_count--;
    close_hole(store, at);
    end_operation(store);
    return true;
}

static SH_NOINLINE bool edit_set_directly(sh_store *store, shoal_entity entity,
                                          sh_location location, sh_edit edit) {
    bool has = sh_set_find(edit.type, sh_slot(entity)) != SH_NOWHERE;
    if (has ? edit.verb == SH_ADD_VALUE
            : edit.verb != SH_REMOVE &&
                  !(has_room(edit.type->table) && sh_set_page_of(edit.type, sh_slot(entity))))
        return false;
    sh_edit_set(store, entity, location, edit);
    sh_sets_settle(store);
    store->operations++;
    return true;
}

bool sh_add_directly(sh_store *store, shoal_entity entity, const shoal_type *declared,
                     const void *value) {
    sh_type *type = direct_type(store, declared, value);
    sh_location location = sh_locate(store, entity);
    if (!type || location == SH_NOWHERE)
        return false;
    direct_row from = row_at(store, location);
    if (from.archetype->traits & SH_HAS_DESTROYED)
        return false;
    if (sh_is_sparse(type))
        return edit_set_directly(
            store, entity, location,
            (sh_edit){value ? SH_ADD_VALUE : SH_ADD, type, value, value != NULL, NULL});
    const sh_column *column = sh_find_column(from.archetype, type);
    if (column) {
        if (value) {
            memmove(cell_of(from, column), value, column->stride);
            sh_stamp(sh_chunk_at(store, location), column, sh_row(location), store->now);
        }
        store->operations++;
        return true;
    }
    sh_archetype *home = archetype_with_key(store, from.archetype->key + type->name_hash);
    if (!has_room(home) ||
        !differ_only_in(from.archetype, home, column = sh_find_column(home, type)))
        return false;
    direct_row to = append_row(store, home, entity);
    start_cell(to, column, value);
    copy_gaining(to, column, from);
    close_hole(store, from);
    end_operation(store);
    return true;
}

bool sh_remove_directly(sh_store *store, shoal_entity entity, const shoal_type *declared) {
    sh_type *type = direct_type(store, declared, NULL);
    sh_location location = sh_locate(store, entity);
    if (!type || location == SH_NOWHERE)
        return false;
    direct_row from = row_at(store, location);
    if (from.archetype->traits & SH_HAS_DESTROYED)
        return false;
    if (sh_is_sparse(type))
        return edit_set_directly(store, entity, location,
                                 (sh_edit){.verb = SH_REMOVE, .type = type});
    const sh_column *column = sh_find_column(from.archetype, type);
    if (!column) {
        store->operations++;
        return true;
    }
    sh_archetype *home = archetype_with_key(store, from.archetype->key - type->name_hash);
    if (!has_room(home) || !differ_only_in(home, from.archetype, column))
        return false;
    copy_losing(append_row(store, home, entity), from, column);
    close_hole(store, from);
    end_operation(store);
    return true;
}
