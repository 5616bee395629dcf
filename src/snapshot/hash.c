/* The hash is a sum over entities, so it does not care how threads share the rows, nor how types
 * that are not saved split them into archetypes. A band's rows are hashed side by side, a word of a
 * column at a time. */
#include "snapshot/compare.h"

#include "store/buffer.h"
#include "store/hierarchy.h"

enum { HASH_COST = 20 };

/* A bijection of the hash for each word, and of the word for each hash, so no single change can
 * cancel. Rows do not depend on each other, so the multiplications overlap. */
static inline uint64_t absorb(uint64_t hash, uint64_t word) {
    uint64_t mixed = (hash ^ word) * SH_GOLDEN;
    mixed = (mixed ^ mixed >> 32) * 0xBF58476D1CE4E5B9U;
    return mixed ^ mixed >> 29;
}

static uint64_t word_at(const unsigned char *bytes, size_t left) {
    uint64_t word = 0;
    if (left >= sizeof word)
        return sh_load64(bytes);
    for (size_t i = 0; i < left; i++)
        word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

static bool has_text(const sh_type *type) {
    for (uint32_t i = 0; i < type->info.field_count; i++)
        if (type->info.fields[i]->kind == SHOAL_FIELD_TEXT)
            return true;
    return false;
}

static void absorb_words(uint64_t *restrict hashes, uint32_t count,
                         const unsigned char *restrict cells, size_t stride, uint64_t mask) {
    for (uint32_t i = 0; i < count; i++)
        hashes[i] = absorb(hashes[i], sh_load64(cells + i * stride) & mask);
}

static void absorb_column(uint64_t *hashes, uint32_t count, const sh_type *type,
                          const unsigned char *cells) {
    size_t size = type->size, at = 0;
    for (; at + 8 <= size; at += 8)
        absorb_words(hashes, count, cells + at, size, sh_load64(type->mask + at));
    if (at < size && size > 8) /* The last word overlaps the one before. */
        absorb_words(hashes, count, cells + size - 8, size, sh_load64(type->mask + size - 8));
    for (uint32_t i = 0; size < 8 && i < count; i++)
        hashes[i] = absorb(hashes[i], word_at(cells + i * size, size) & word_at(type->mask, size));
}

static void hash_column(uint64_t *hashes, const sh_chunk *chunk, const sh_column *column,
                        uint32_t row, uint32_t count) {
    const sh_type *type = column->type;
    uint64_t seed =
        column->shared ? sh_hash_value(type->name_hash, type, column->shared) : type->name_hash;
    const bool *switches = column->switches ? sh_switches(chunk, column) + row : NULL;
    for (uint32_t i = 0; i < count; i++)
        hashes[i] = absorb(hashes[i], seed + (switches && !switches[i]));
    if (sh_is_buffer(type)) {
        for (uint32_t i = 0; i < count; i++) {
            sh_buffer *buffer = sh_buffer_at(chunk, column, row + i);
            const char *item = sh_buffer_items(type, buffer);
            hashes[i] = sh_hash_word(hashes[i], buffer->count);
            for (uint32_t k = 0; k < buffer->count; k++, item += type->size)
                hashes[i] = sh_hash_value(hashes[i], type, item);
        }
    } else if (column->stride && has_text(type)) {
        for (uint32_t i = 0; i < count; i++)
            hashes[i] = sh_hash_value(hashes[i], type, sh_cell(chunk, column, row + i));
    } else if (column->stride) {
        absorb_column(hashes, count, type, (const unsigned char *)sh_cell(chunk, column, row));
    }
}

static uint64_t hash_band(const sh_store *store, const sh_chunk *chunk, uint32_t row,
                          uint32_t count) {
    uint64_t hashes[SH_BAND_ROWS], sum = 0;
    const shoal_entity *entities = sh_entities(chunk) + row;
    bool children = chunk->archetype->traits & SH_HAS_PARENT;
    for (uint32_t i = 0; i < count; i++)
        hashes[i] = sh_hash_word(sh_mix(entities[i].bits),
                                 children ? sh_links_of(store, sh_slot(entities[i])).next : 0);
    sh_for_columns (column, chunk->archetype)
        if (!(column->type->kinds & SHOAL_KIND_NOT_SAVED))
            hash_column(hashes, chunk, column, row, count);
    for (uint32_t i = 0; i < count; i++)
        sum += sh_mix(hashes[i]);
    return sum;
}

typedef struct hash_total {
    const sh_store *store;
    uint64_t sum;
} hash_total;

static void hash_chunks_task(void *context, size_t first, size_t end) {
    hash_total *total = context;
    uint64_t sum = 0;
    for (size_t id = first; id < end; id++) {
        const sh_chunk *chunk = &total->store->chunks.items[id];
        uint32_t rows = chunk->archetype ? sh_rows_in(chunk) : 0;
        for (uint32_t row = 0; row < rows; row += SH_BAND_ROWS)
            sum += hash_band(total->store, chunk, row, SH_MIN(rows - row, (uint32_t)SH_BAND_ROWS));
    }
    sh_atomic_add64(&total->sum, sum);
}

uint64_t sh_hash_store(sh_store *store) {
    hash_total total = {store, 0};
    sh_parallel(store->scheduler, "hash", store->chunks.count,
                (size_t)store->entity_count * HASH_COST, hash_chunks_task, &total);
    return sh_hash_bytes(sh_hash_word(total.sum, store->records.count), store->free.items,
                         store->free.count * sizeof(shoal_entity));
}
