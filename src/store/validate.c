#include "store/validate.h"

#include "shoal/entity.h"
#include "store/hierarchy.h"
#include "store/set.h"

#define REQUIRE(condition, fault) \
    do {                          \
        if (!(condition))         \
            return fault;         \
    } while (0)

static bool slot_is_used(const sh_store *store, uint32_t slot) {
    return slot < store->records.count && store->records.items[slot].location != SH_NOWHERE;
}

static const char *cells_fault(const sh_store *store, const sh_chunk *chunk, uint32_t row) {
    sh_for_columns (column, chunk->archetype) {
        const sh_type *type = column->type;
        REQUIRE(sh_stamps(chunk, row)[column->version].version <= store->now.version,
                "a change is stamped in the future");
        REQUIRE(!column->switches || (unsigned char)chunk->data[column->switches + row] <= 1,
                "a switch is neither on nor off");
        const char *fault =
            sh_is_flat(type) ? NULL : type->kind->fault(type, sh_cell(chunk, column, row));
        REQUIRE(!fault, fault);
    }
    return NULL;
}

static const char *ties_fault(const sh_store *store, const sh_chunk *chunk, uint32_t row) {
    uint32_t slot = sh_slot(sh_entities(chunk)[row]), traits = chunk->archetype->traits;
    sh_ties ties = sh_ties_of(store, slot);
    REQUIRE(!ties.parent == !(traits & SH_HAS_PARENT), "shoal_parent is missing or left over");
    REQUIRE(!(traits & SH_HAS_DESTROYED) || !(ties.parent | ties.first),
            "a destroyed entity has relatives");
    REQUIRE(!ties.first || sh_ties_of(store, ties.first).parent == slot,
            "a first child has another parent");
    if (!ties.parent)
        return ties.next || ties.previous ? "a root has siblings" : NULL;

    REQUIRE(slot_is_used(store, ties.parent), "a parent is dead");
    uint32_t first = sh_ties_of(store, ties.parent).first;
    sh_ties follower = sh_ties_of(store, ties.next ? ties.next : first);
    REQUIRE(follower.parent == ties.parent && follower.previous == slot && ties.next != first,
            "siblings disagree");
    shoal_entity parent = sh_entity_in(store, ties.parent);
    REQUIRE(sh_is_prefab(store, parent) == ((traits & SH_HAS_PREFAB) != 0),
            "only part of a tree is a prefab");
    uint32_t depth = 0;
    for (uint32_t above = ties.parent; above && depth < SHOAL_DEEP; depth++)
        above = sh_ties_of(store, above).parent;
    const sh_column *column = sh_find_column(chunk->archetype, store->types.all.items[SH_PARENT]);
    const shoal_parent *value = (const shoal_parent *)(void *)sh_cell(chunk, column, row);
    REQUIRE(shoal_same(value->entity, parent) && value->depth == depth,
            "shoal_parent is out of date");
    return NULL;
}

static const char *archetype_fault(const sh_store *store, const sh_archetype *archetype,
                                   shoal_entity *culprit) {
    REQUIRE(archetype->count <= archetype->chunks.count * archetype->chunk_rows,
            "an archetype has more rows than room");
    REQUIRE(!archetype->touched, "a bulk operation was left unfinished");
    if (archetype->count && (archetype->traits & SH_HAS_DESTROYED)) {
        REQUIRE(archetype->column_count > 1, "a destroyed entity has nothing to clean up");
        sh_for_columns (column, archetype)
            REQUIRE(column->type->id == SH_DESTROYED || (column->type->kinds & SHOAL_KIND_CLEANUP),
                    "a destroyed entity has an ordinary component");
    }
    for (uint32_t row = 0; row < archetype->count; row++) {
        sh_location location = sh_row_location(archetype, row);
        const sh_chunk *chunk = sh_chunk_at(store, location);
        REQUIRE(chunk->archetype == archetype && chunk->index == row >> SH_CHUNK_SHIFT &&
                    !chunk->plan,
                "a chunk does not know its place");
        *culprit = sh_entities(chunk)[sh_row(row)];
        REQUIRE(sh_locate(store, *culprit) == location && sh_generation(*culprit) >= 1 &&
                    sh_generation(*culprit) <= SH_LAST_GENERATION,
                "a row and its record disagree");
        const char *fault = cells_fault(store, chunk, sh_row(row));
        fault = fault ? fault : ties_fault(store, chunk, sh_row(row));
        REQUIRE(!fault, fault);
    }
    *culprit = shoal_no_entity();
    return NULL;
}

static const char *set_fault(const sh_store *store, const sh_type *type, shoal_entity *culprit) {
    size_t indexed = 0;
    sh_for (sh_set_page *const, page, type->pages)
        indexed += *page ? (*page)->count : 0;
    REQUIRE(indexed == type->table->count && !type->table->touched,
            "a sparse type's index and rows disagree");
    for (uint32_t row = 0; row < type->table->count; row++) {
        sh_location location = sh_row_location(type->table, row);
        const sh_chunk *chunk = sh_chunk_at(store, location);
        *culprit = sh_entities(chunk)[sh_row(row)];
        REQUIRE(sh_is_alive(store, *culprit), "a dead entity has a sparse component");
        REQUIRE(sh_set_find(type, sh_slot(*culprit)) == location,
                "a sparse type's index and rows disagree");
        const char *fault = cells_fault(store, chunk, sh_row(row));
        REQUIRE(!fault, fault);
    }
    *culprit = shoal_no_entity();
    return NULL;
}

/* Borrows the records of free slots as marks, to find one that is listed twice. */
static const char *free_list_fault(sh_store *store) {
    size_t marked = 0;
    for (; marked < store->free.count; marked++) {
        shoal_entity next = store->free.items[marked];
        if (!sh_slot(next) || sh_slot(next) >= store->records.count || !sh_generation(next) ||
            sh_generation(next) > SH_LAST_GENERATION ||
            store->records.items[sh_slot(next)].generation != SH_NO_GENERATION)
            break;
        store->records.items[sh_slot(next)].generation = 0;
    }
    for (size_t i = 0; i < marked; i++)
        store->records.items[sh_slot(store->free.items[i])].generation = SH_NO_GENERATION;
    return marked == store->free.count ? NULL : "a free slot is in use, or listed twice";
}

/* With consistent ties, the trees under the roots hold every entity unless there is a cycle. */
static const char *slots_fault(const sh_store *store) {
    for (uint32_t slot = 0; slot < store->tie_pages.count * SH_TIE_PAGE; slot++) {
        sh_ties ties = sh_ties_of(store, slot);
        REQUIRE(slot_is_used(store, slot) ||
                    !(ties.parent | ties.first | ties.next | ties.previous),
                "a dead slot has relatives");
    }
    size_t used = 0, reached = 0;
    for (uint32_t slot = 0; slot < store->records.count; slot++) {
        if (!slot_is_used(store, slot))
            continue;
        used++;
        if (!sh_ties_of(store, slot).parent)
            for (uint32_t node = slot; node; node = sh_walk(store, slot, node, true))
                reached++;
    }
    REQUIRE(used == store->entity_count, "a record has no row");
    return reached == used ? NULL : "the hierarchy has a cycle";
}

const char *sh_store_fault(sh_store *store, shoal_entity *culprit) {
    size_t rows = 0;
    *culprit = shoal_no_entity();
    sh_for (sh_archetype *, archetype, store->archetypes) {
        const char *fault = archetype_fault(store, *archetype, culprit);
        REQUIRE(!fault, fault);
        rows += (*archetype)->count;
    }
    REQUIRE(rows == store->entity_count, "the count of entities is wrong");
    sh_for (sh_type *, type, store->sets) {
        const char *fault = set_fault(store, *type, culprit);
        REQUIRE(!fault, fault);
    }
    const char *fault = free_list_fault(store);
    return fault ? fault : slots_fault(store);
}
