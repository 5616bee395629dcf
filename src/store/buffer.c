#include "store/buffer.h"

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
