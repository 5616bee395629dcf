/* Dynamic buffers. A zeroed header is an empty buffer; its items follow it until they outgrow that
 * room and spill into a block from the pool. A header points to nothing but its block, so rows
 * move by memcpy. */
#ifndef SH_BUFFER_H
#define SH_BUFFER_H

#include "store/store.h"

typedef struct sh_buffer {
    uint32_t count;
    uint32_t block_bytes;
    char *block;
} sh_buffer;

static inline sh_buffer *sh_buffer_at(const sh_chunk *chunk, const sh_column *column,
                                      uint32_t row) {
    return (sh_buffer *)(void *)sh_cell(chunk, column, row);
}

static inline char *sh_buffer_items(const sh_type *type, sh_buffer *buffer) {
    return buffer->block ? buffer->block : (char *)buffer + type->items_offset;
}

static inline bool sh_buffer_fits(const sh_type *type, size_t count) {
    return count <= SHOAL_MAX_BUFFER_BYTES / type->size;
}

/* An empty buffer with a block for `count` items, or with none if they fit inline. */
shoal_status sh_buffer_spare(sh_heap *heap, const sh_type *type, size_t count, sh_buffer *spare);
/* Makes room for `count` items in all. */
shoal_status sh_buffer_reserve(sh_heap *heap, const sh_type *type, sh_buffer *buffer, size_t count);
void sh_buffer_free(sh_heap *heap, sh_buffer *buffer);

/* Takes the next step of the store's audit. It moves items. */
void sh_audit_spills(sh_store *store);

#endif
