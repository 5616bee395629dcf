/* The inner loops of structural change. Each goes column by column, with a copy of constant size
 * for the usual strides. */
#include "store/chunk.h"

typedef struct row_lists {
    const uint16_t *to, *from;
    uint32_t count;
} row_lists;

static SH_ALWAYS_INLINE void copy_cells_of(size_t size, char *to, const char *from,
                                           row_lists rows) {
    for (uint32_t i = 0; i < rows.count; i++)
        memcpy(to + rows.to[i] * size, from + rows.from[i] * size, size);
}

static bool is_consecutive(const uint16_t *rows, uint32_t count) {
    return (uint32_t)(rows[count - 1] - rows[0]) == count - 1;
}

static SH_NOINLINE void copy_several_cells(size_t size, char *to, const char *from,
                                           row_lists rows) {
    if (is_consecutive(rows.to, rows.count) && is_consecutive(rows.from, rows.count)) {
        sh_copy(to + rows.to[0] * size, from + rows.from[0] * size, rows.count * size);
        return;
    }
    switch (size) {
#define COPY_CASE(constant)                      \
    case constant:                               \
        copy_cells_of(constant, to, from, rows); \
        break
        COPY_CASE(1);
        COPY_CASE(4);
        COPY_CASE(8);
        COPY_CASE(12);
        COPY_CASE(16);
        COPY_CASE(32);
        COPY_CASE(64);
#undef COPY_CASE
    default:
        for (uint32_t i = 0; i < rows.count; i++)
            sh_copy(to + rows.to[i] * size, from + rows.from[i] * size, size);
    }
}

/* Most moves of a small barrier are of one row. */
static SH_ALWAYS_INLINE void copy_cells(size_t size, char *to, const char *from, row_lists rows) {
    if (rows.count == 1)
        sh_copy(to + rows.to[0] * size, from + rows.from[0] * size, size);
    else
        copy_several_cells(size, to, from, rows);
}

void sh_move_rows(sh_store *store, uint32_t to_id, const uint16_t *to_rows, const sh_chunk *from,
                  const uint16_t *from_rows, uint32_t count, sh_initial initial) {
    const sh_chunk *to = &store->chunks.items[to_id];
    row_lists rows = {to_rows, from_rows, count};
    const shoal_entity *movers = sh_entities(from);
    shoal_entity *arrivals = sh_entities(to);
    sh_record *records = store->records.items;
    for (uint32_t i = 0; i < count; i++) {
        if (i + SH_LOOK_AHEAD < count)
            SH_PREFETCH(&records[sh_slot(movers[from_rows[i + SH_LOOK_AHEAD]])]);
        shoal_entity entity = movers[from_rows[i]];
        arrivals[to_rows[i]] = entity;
        records[sh_slot(entity)].location = sh_location_of(to_id, to_rows[i]);
    }

    sh_for_columns (column, to->archetype) {
        const sh_type *type = column->type;
        const sh_column *source =
            from->archetype == to->archetype ? column : sh_find_column(from->archetype, type);
        if (column->stride && source)
            copy_cells(column->stride, sh_cell(to, column, 0), sh_cell(from, source, 0), rows);
        else if (column->stride)
            sh_fill(sh_cell(to, column, to_rows[0]),
                    type == initial.type ? initial.row : type->initial, column->stride, count);
        if (column->switches && source)
            copy_cells(1, to->data + column->switches, from->data + source->switches, rows);
        else if (column->switches)
            memset(sh_switches(to, column) + to_rows[0], true, count);
    }
}
