#include "store/growth.h"

/* A block for a value that its entity will have only after the move. */
typedef struct sh_delivery {
    shoal_entity entity;
    const sh_type *type;
    sh_block *block;
    struct sh_delivery *next;
} sh_delivery;

bool sh_growth_init(sh_growth *growth, sh_store *store, sh_plan *plan) {
    growth->store = store;
    growth->plan = plan;
    growth->now = sh_scratch_in_parallel(store, plan->rows, 2 * sizeof(uint32_t));
    growth->longest = growth->now ? growth->now + plan->rows : NULL;
    return growth->now != NULL;
}

void sh_growth_begin(sh_growth *growth, const sh_type *type) {
    growth->type = type;
    memset(growth->seen, 0, sizeof growth->seen);
}

shoal_status sh_growth_follow(sh_growth *growth, uint32_t row, sh_edit edit, bool fresh) {
    const sh_type *type = growth->type;
    if (!sh_bit(growth->seen, row)) {
        const sh_chunk *chunk = &growth->store->chunks.items[growth->plan->chunk];
        const sh_column *column = sh_find_column(chunk->archetype, type);
        growth->now[row] = column ? sh_items_at(chunk, column, row).count : 0;
        growth->longest[row] = 0;
        sh_set_bit(growth->seen, row);
    }
    bool replaces = fresh || sh_verb_has(edit.verb, SH_REPLACES);
    size_t length = (replaces ? 0 : growth->now[row]) + edit.count;
    if (type->kind->block_size(type, length) == SIZE_MAX)
        return SHOAL_ERROR_LIMIT;
    growth->now[row] = (uint32_t)length;
    growth->longest[row] = SH_MAX(growth->longest[row], (uint32_t)length);
    return SHOAL_OK;
}

static bool reserve_row(const sh_growth *growth, uint32_t row) {
    sh_store *store = growth->store;
    sh_plan *plan = growth->plan;
    const sh_type *type = growth->type;
    const sh_chunk *chunk = &store->chunks.items[plan->chunk];
    const sh_archetype *destination = sh_planned(plan, row);
    uint32_t length = growth->longest[row];
    if (!type->kind->block_size(type, length) || !destination || !sh_find_column(destination, type))
        return true;
    const sh_column *column = sh_find_column(chunk->archetype, type);
    if (column)
        return !type->kind->grow(store->heap, type, sh_cell(chunk, column, row), length);
    sh_delivery *delivery = sh_scratch_in_parallel(store, 1, sizeof *delivery);
    if (!delivery)
        return false;
    *delivery = (sh_delivery){sh_entities(chunk)[row], type, NULL, plan->deliveries};
    plan->deliveries = delivery;
    return !sh_reserve_block(store, type, length, &delivery->block);
}

bool sh_growth_reserve(const sh_growth *growth) {
    for (uint32_t word = 0; word < SH_LENGTH(growth->seen); word++)
        for (uint64_t bits = growth->seen[word]; bits; bits &= bits - 1)
            if (!reserve_row(growth, word * 64 + sh_lowest_bit(bits)))
                return false;
    return true;
}

void sh_growth_deliver(const sh_store *store, const sh_plan *plan) {
    for (const sh_delivery *delivery = plan->deliveries; delivery; delivery = delivery->next) {
        sh_location location = sh_locate(store, delivery->entity);
        const sh_chunk *chunk = sh_chunk_at(store, location);
        const sh_column *column = sh_find_column(chunk->archetype, delivery->type);
        sh_construct_values((sh_cells){chunk, column, sh_row(location), 1},
                            (sh_heads){delivery->type->initial, 0}, delivery->block);
    }
}
