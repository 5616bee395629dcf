#include "store/buffer.h"

/* Rounds come sooner than the pool forgets a block, so a buffer that is emptied and filled in every
 * frame finds its blocks there again. */
enum { AUDIT_EVERY = SH_PATIENCE * 2 / 3 };

_Static_assert(sizeof(sh_buffer) <= SH_BUFFER_HEADER, "inline items start after the header");

shoal_status sh_buffer_spare(sh_heap *heap, const sh_type *type, size_t count, sh_buffer *spare) {
    *spare = (sh_buffer){0};
    if (count <= type->inline_items)
        return SHOAL_OK;
    if (!sh_buffer_fits(type, count))
        return SHOAL_ERROR_LIMIT;
    uint32_t bytes = 2 * SH_POOL_SMALLEST;
    while (bytes < count * type->size)
        bytes *= 2;
    spare->block = sh_pool_take(heap, bytes);
    spare->block_bytes = spare->block ? bytes : 0;
    return spare->block ? SHOAL_OK : SHOAL_ERROR_OUT_OF_MEMORY;
}

shoal_status sh_buffer_reserve(sh_heap *heap, const sh_type *type, sh_buffer *buffer,
                               size_t count) {
    if (count <= type->inline_items || count <= buffer->block_bytes / type->size)
        return SHOAL_OK;
    sh_buffer grown;
    SH_TRY(sh_buffer_spare(heap, type, count, &grown));
    grown.count = buffer->count;
    memcpy(grown.block, sh_buffer_items(type, buffer), (size_t)buffer->count * type->size);
    sh_buffer_free(heap, buffer);
    *buffer = grown;
    return SHOAL_OK;
}

void sh_buffer_free(sh_heap *heap, sh_buffer *buffer) {
    if (buffer->block)
        sh_pool_give(heap, buffer->block, buffer->block_bytes);
    *buffer = (sh_buffer){0};
}

static void shrink_block(sh_heap *heap, const sh_type *type, sh_buffer *buffer) {
    sh_buffer old = *buffer, fitted;
    if (sh_buffer_spare(heap, type, old.count, &fitted))
        return;
    fitted.count = old.count;
    *buffer = fitted;
    memcpy(sh_buffer_items(type, buffer), old.block, (size_t)old.count * type->size);
    sh_buffer_free(heap, &old);
}

static void audit_column(sh_store *store, const sh_chunk *chunk, const sh_column *column) {
    for (uint32_t row = 0, rows = sh_rows_in(chunk); row < rows; row++) {
        sh_buffer *buffer = sh_buffer_at(chunk, column, row);
        if (!buffer->block || (size_t)buffer->count * column->type->size > buffer->block_bytes / 4)
            continue;
        if (buffer->block_bytes <= store->spill_audit.allowance)
            store->spill_audit.allowance -= buffer->block_bytes;
        else
            shrink_block(store->heap, column->type, buffer);
    }
}

void sh_audit_spills(sh_store *store) {
    sh_spill_audit *audit = &store->spill_audit;
    audit->last_at = store->heap->age;
    if (audit->next_chunk >= store->chunks.count) {
        if (audit->last_at - audit->began_at < AUDIT_EVERY)
            return;
        *audit = (sh_spill_audit){audit->last_at, audit->last_at, 0,
                                  sh_begin_review(store->heap, false).allowance};
    }
    for (size_t work = 0; work < SH_CHUNK_ROWS && audit->next_chunk < store->chunks.count;
         work += 8) {
        const sh_chunk *chunk = &store->chunks.items[audit->next_chunk++];
        if (!chunk->archetype || !(chunk->archetype->traits & SH_HAS_BUFFERS))
            continue;
        work += sh_rows_in(chunk);
        sh_for_columns (column, chunk->archetype)
            if (sh_is_buffer(column->type))
                audit_column(store, chunk, column);
    }
}
