#include "store/chunk.h"

enum { FIRST_CHUNK_ROWS = 4 };

static size_t version_bytes(const sh_archetype *archetype, uint32_t rows) {
    return sh_divide_up(rows, SH_BAND_ROWS) * archetype->version_slots * sizeof(sh_when);
}

/* In a full chunk each array starts a cache line later than it could: they would otherwise all lie
 * a multiple of 4 KiB apart, and compete for the same cache sets. */
static size_t place_array(size_t *end, uint32_t rows, size_t stride, size_t alignment) {
    size_t start = rows == SH_CHUNK_ROWS ? sh_align_up(*end + 1, SH_CACHE_LINE)
                                         : sh_align_up(*end, SH_MAX(alignment, 8));
    *end = start + rows * stride;
    return start;
}

/* Where the arrays of a chunk start. */
typedef struct chunk_layout {
    size_t entities, bytes;
    struct {
        size_t cells, switches;
    } columns[SHOAL_MAX_COMPONENTS + 1];
} chunk_layout;

static void measure_chunk(const sh_archetype *archetype, uint32_t rows, chunk_layout *layout) {
    size_t end = version_bytes(archetype, rows);
    layout->entities = place_array(&end, rows, sizeof(shoal_entity), 8);
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        const sh_type *type = archetype->columns[i].type;
        layout->columns[i].cells =
            type->stride ? place_array(&end, rows, type->stride, type->alignment) : 0;
        layout->columns[i].switches = sh_is_enableable(type) ? place_array(&end, rows, 1, 8) : 0;
    }
    layout->bytes = sh_align_up(end, SH_CACHE_LINE);
}

/* Copies the rows of an only chunk into a block with another layout. */
static void copy_chunk(char *to, const chunk_layout *layout, const sh_chunk *from) {
    const sh_archetype *archetype = from->archetype;
    size_t rows = archetype->count;
    memcpy(to, from->data, version_bytes(archetype, archetype->count));
    memcpy(to + layout->entities, sh_entities(from), rows * sizeof(shoal_entity));
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        const sh_column *column = &archetype->columns[i];
        memcpy(to + layout->columns[i].cells, sh_cell(from, column, 0), rows * column->stride);
        if (column->switches)
            memcpy(to + layout->columns[i].switches, sh_switches(from, column), rows);
    }
}

static void adopt_layout(sh_archetype *archetype, uint32_t rows, const chunk_layout *layout) {
    archetype->chunk_rows = rows;
    archetype->chunk_bytes = layout->bytes;
    archetype->entities_offset = layout->entities;
    for (uint32_t i = 0; i < archetype->column_count; i++) {
        archetype->columns[i].offset = layout->columns[i].cells;
        archetype->columns[i].switches = layout->columns[i].switches;
    }
}

/* For an archetype with at most one chunk. */
static bool set_chunk_rows(sh_store *store, sh_archetype *archetype, size_t wanted) {
    uint32_t rows = FIRST_CHUNK_ROWS;
    while (rows < SH_MIN(wanted, SH_CHUNK_ROWS))
        rows *= 2;
    if (rows == archetype->chunk_rows)
        return true;
    chunk_layout layout = {0};
    measure_chunk(archetype, rows, &layout);
    if (archetype->chunks.count) {
        sh_chunk *chunk = &store->chunks.items[archetype->chunks.items[0]];
        char *block = sh_pool_take(store->heap, layout.bytes);
        if (!block)
            return false;
        copy_chunk(block, &layout, chunk);
        sh_pool_give(store->heap, chunk->data, archetype->chunk_bytes);
        chunk->data = block;
    }
    adopt_layout(archetype, rows, &layout);
    return true;
}

static shoal_status add_chunk(sh_store *store, sh_archetype *archetype) {
    if (store->first_free_chunk == SH_NOWHERE) {
        if (store->chunks.count == SH_MAX_CHUNKS)
            return SHOAL_ERROR_LIMIT;
        if (!sh_push(store->heap, store->chunks, (sh_chunk){.index = SH_NOWHERE}))
            return SHOAL_ERROR_OUT_OF_MEMORY;
        store->first_free_chunk = (uint32_t)store->chunks.count - 1;
    }
    char *block = sh_pool_take(store->heap, archetype->chunk_bytes);
    if (!block)
        return SHOAL_ERROR_OUT_OF_MEMORY;
    uint32_t id = store->first_free_chunk;
    store->first_free_chunk = store->chunks.items[id].index;
    store->chunks.items[id] = (sh_chunk){block, archetype, NULL, (uint32_t)archetype->chunks.count};
    archetype->chunks.items[archetype->chunks.count++] = id;
    return SHOAL_OK;
}

static void keep_chunks(sh_store *store, sh_archetype *archetype, size_t count) {
    while (archetype->chunks.count > count) {
        uint32_t id = archetype->chunks.items[--archetype->chunks.count];
        sh_chunk *chunk = &store->chunks.items[id];
        sh_pool_give(store->heap, chunk->data, archetype->chunk_bytes);
        *chunk = (sh_chunk){.index = store->first_free_chunk};
        store->first_free_chunk = id;
    }
}

/* Only the chunk that holds the last row, or an empty first one, is ever partly used. */
static void poison_unused_rows(const sh_store *store, const sh_archetype *archetype, bool poison) {
    size_t index = archetype->count >> SH_CHUNK_SHIFT;
    if (!store->poison || index >= archetype->chunks.count)
        return;
    const sh_chunk *chunk = &store->chunks.items[archetype->chunks.items[index]];
    uint32_t used = sh_row(archetype->count);
    if (!poison)
        SH_UNPOISON(chunk->data, archetype->chunk_bytes);
    else
        sh_for_columns (column, archetype)
            SH_POISON(sh_cell(chunk, column, used),
                      (size_t)(archetype->chunk_rows - used) * column->stride);
}

shoal_status sh_reserve_rows(sh_store *store, sh_archetype *archetype, size_t rows,
                             uint32_t adopted) {
    poison_unused_rows(store, archetype, false);
    if (archetype->chunk_rows > SH_CHUNK_ROWS / 2 &&
        sh_divide_up(rows, SH_CHUNK_ROWS) <= archetype->chunks.count && !adopted)
        return SHOAL_OK;
    size_t wanted = adopted ? SH_CHUNK_ROWS : rows, chunks = sh_divide_up(rows, SH_CHUNK_ROWS);
    size_t row_bytes = sizeof(shoal_entity);
    sh_for_columns (column, archetype)
        row_bytes += column->stride + 1;
    if (row_bytes > SIZE_MAX / 4 / SH_CHUNK_ROWS)
        return SHOAL_ERROR_LIMIT;
    if ((wanted > archetype->chunk_rows && !set_chunk_rows(store, archetype, wanted)) ||
        !sh_reserve(store->heap, archetype->chunks,
                    SH_MAX(chunks, archetype->chunks.count) + adopted))
        return SHOAL_ERROR_OUT_OF_MEMORY;
    while (archetype->chunks.count < chunks)
        SH_TRY(add_chunk(store, archetype));
    return SHOAL_OK;
}

void sh_release_spare_rows(sh_store *store, sh_archetype *archetype) {
    bool tiny = archetype->chunk_bytes <= SH_TINY_CHUNK_BYTES;
    keep_chunks(store, archetype,
                SH_MAX(sh_divide_up(archetype->count, SH_CHUNK_ROWS), (size_t)tiny));
    if (!archetype->chunks.count)
        archetype->chunk_rows = 0;
    else if (!tiny && archetype->count <= archetype->chunk_rows / 4)
        (void)set_chunk_rows(store, archetype, 2 * (size_t)archetype->count);
    poison_unused_rows(store, archetype, true);
}

void sh_free_chunks(sh_store *store, sh_archetype *archetype) {
    keep_chunks(store, archetype, 0);
    sh_array_free(store->heap, archetype->chunks);
}

void sh_fit_chunk_table(sh_store *store) {
    while (store->chunks.count && !sh_last(store->chunks).archetype)
        store->chunks.count--;
    store->first_free_chunk = SH_NOWHERE;
    for (uint32_t id = (uint32_t)store->chunks.count; id-- > 0;)
        if (!store->chunks.items[id].archetype) {
            store->chunks.items[id].index = store->first_free_chunk;
            store->first_free_chunk = id;
        }
    sh_array_slim(store->heap, store->chunks);
}

bool sh_same_layout(const sh_archetype *a, const sh_archetype *b) {
    if (a->version_slots != b->version_slots)
        return false;
    sh_for_columns (column, a)
        if (column->version && !sh_find_column(b, column->type))
            return false;
    return true;
}

static void put_chunk(sh_store *store, sh_archetype *archetype, size_t index, uint32_t id) {
    archetype->chunks.items[index] = id;
    store->chunks.items[id].archetype = archetype;
    store->chunks.items[id].index = (uint32_t)index;
}

/* The last full chunk takes the place of the one that leaves, and that one goes after the last
 * full chunk of its new archetype, so both stay dense. */
void sh_transfer_chunk(sh_store *store, uint32_t id, sh_archetype *to) {
    sh_archetype *from = store->chunks.items[id].archetype;
    from->count -= SH_CHUNK_ROWS;
    size_t at = from->count >> SH_CHUNK_SHIFT;
    put_chunk(store, from, store->chunks.items[id].index, from->chunks.items[at]);
    for (from->chunks.count--; at < from->chunks.count; at++)
        put_chunk(store, from, at, from->chunks.items[at + 1]);

    for (at = to->chunks.count++; at > to->count >> SH_CHUNK_SHIFT; at--)
        put_chunk(store, to, at, to->chunks.items[at - 1]);
    put_chunk(store, to, at, id);
    to->count += SH_CHUNK_ROWS;
    for (uint32_t row = 0; row < SH_CHUNK_ROWS; row += SH_BAND_ROWS)
        sh_stamp_band(store, &store->chunks.items[id], row);
}

void sh_stamp_band(const sh_store *store, const sh_chunk *chunk, uint32_t row) {
    sh_when *stamps = sh_stamps(chunk, row);
    for (uint32_t slot = 0; slot < chunk->archetype->version_slots; slot++)
        stamps[slot] = store->now;
}

void sh_stamp_rows(const sh_store *store, const sh_archetype *archetype, uint32_t first,
                   uint32_t end) {
    for (uint32_t row = first; row < end; row = (row / SH_BAND_ROWS + 1) * SH_BAND_ROWS)
        sh_stamp_band(store, sh_chunk_at(store, sh_row_location(archetype, row)), sh_row(row));
}
