#include "base/heap.h"

#include "base/atomic.h"

/* A block in the pool. Each shelf is a list of sizes, and each size a list of blocks. */
typedef struct sh_spare {
    size_t size;
    struct sh_spare *same_size, *other_size;
} sh_spare;

static size_t alignment_for(size_t size) {
    return size >= 64 ? 64 : size >= 32 ? 32 : 16;
}

void sh_heap_init(sh_heap *heap, shoal_allocator allocator) {
    *heap = (sh_heap){.allocator = allocator};
    sh_mutex_init(&heap->mutex);
}

void sh_heap_finish(sh_heap *heap) {
    sh_pool_trim(heap);
    sh_mutex_finish(&heap->mutex);
}

void *sh_allocate(sh_heap *heap, size_t size) {
    size = SH_MAX(size, 1);
    if (size > SIZE_MAX / 2)
        return NULL;
    sh_lock(&heap->mutex);
    void *block = heap->allocator.allocate(size, alignment_for(size), heap->allocator.user);
    sh_unlock(&heap->mutex);
    if (block)
        sh_atomic_add64(&heap->bytes, size);
    return block;
}

void *sh_allocate_zeroed(sh_heap *heap, size_t size) {
    void *block = sh_allocate(heap, size);
    return block ? memset(block, 0, size) : NULL;
}

void sh_release(sh_heap *heap, void *block, size_t size) {
    if (!block)
        return;
    size = SH_MAX(size, 1);
    SH_UNPOISON(block, size);
    sh_lock(&heap->mutex);
    heap->allocator.release(block, size, alignment_for(size), heap->allocator.user);
    sh_unlock(&heap->mutex);
    sh_atomic_add64(&heap->bytes, 0 - (uint64_t)size);
}

static sh_spare **find_spares(sh_heap *heap, size_t size) {
    sh_spare **link = &heap->shelves[sh_mix(size) % SH_POOL_SHELVES];
    while (*link && (*link)->size != size)
        link = &(*link)->other_size;
    return link;
}

void *sh_pool_take(sh_heap *heap, size_t size) {
    sh_lock(&heap->mutex);
    sh_spare **link = find_spares(heap, size);
    sh_spare *spare = *link;
    if (spare && spare->same_size) {
        spare->same_size->other_size = spare->other_size;
        *link = spare->same_size;
    } else if (spare) {
        *link = spare->other_size;
    }
    sh_unlock(&heap->mutex);
    if (!spare)
        return sh_allocate(heap, size);
    SH_UNPOISON(spare, size);
    return spare;
}

void sh_pool_give(sh_heap *heap, void *block, size_t size) {
    sh_spare *spare = block;
    SH_UNPOISON(spare, sizeof *spare);
    SH_POISON(spare + 1, size - sizeof *spare);
    sh_lock(&heap->mutex);
    sh_spare **link = find_spares(heap, size);
    *spare = (sh_spare){size, *link, *link ? (*link)->other_size : NULL};
    *link = spare;
    sh_unlock(&heap->mutex);
}

void sh_pool_trim(sh_heap *heap) {
    for (size_t shelf = 0; shelf < SH_POOL_SHELVES; shelf++)
        while (heap->shelves[shelf]) {
            size_t size = heap->shelves[shelf]->size;
            sh_release(heap, sh_pool_take(heap, size), size);
        }
}
