#include "base/heap.h"

#include "base/atomic.h"

enum { SMALL_CONSTANT = 512 * 1024 }; /* Idle bytes that any world may keep. */

/* A block in the pool. Each shelf is a list of sizes, and each size a list of blocks, newest first.
 */
typedef struct sh_spare {
    uint64_t given_at;
    size_t size;
    struct sh_spare *same_size, *other_size;
} sh_spare;

_Static_assert(sizeof(sh_spare) <= SH_POOL_SMALLEST, "a spare block must hold its own links");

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

static void *ask_allocator(sh_heap *heap, size_t size) {
    sh_lock(&heap->mutex);
    void *block = heap->allocator.allocate(size, alignment_for(size), heap->allocator.user);
    sh_unlock(&heap->mutex);
    if (block)
        sh_atomic_add64(&heap->bytes, size);
    return block;
}

static SH_COLD void *ask_without_spares(sh_heap *heap, size_t size) {
    uint64_t before = sh_atomic_load64(&heap->bytes);
    if (heap->relieve)
        heap->relieve(heap->owner);
    sh_pool_trim(heap);
    return sh_atomic_load64(&heap->bytes) != before ? ask_allocator(heap, size) : NULL;
}

void *sh_allocate(sh_heap *heap, size_t size) {
    size = SH_MAX(size, 1);
    if (size > SIZE_MAX / 2)
        return NULL;
    void *block = ask_allocator(heap, size);
    return block ? block : ask_without_spares(heap, size);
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

/* The caller must hold the mutex. */
static size_t bytes_in_use(const sh_heap *heap) {
    return (size_t)sh_atomic_load64(&heap->bytes) - heap->spare_bytes;
}

/* The caller must hold the mutex. */
static sh_spare *take_newest(sh_heap *heap, sh_spare **link) {
    sh_spare *spare = *link;
    if (spare->same_size)
        spare->same_size->other_size = spare->other_size;
    *link = spare->same_size ? spare->same_size : spare->other_size;
    heap->spare_bytes -= spare->size;
    return spare;
}

void *sh_pool_take(sh_heap *heap, size_t size) {
    sh_lock(&heap->mutex);
    sh_spare **link = find_spares(heap, size);
    sh_spare *spare = *link ? take_newest(heap, link) : NULL;
    /* Sizes that nobody asks for again must not pile up, even where no frames pass. */
    bool cluttered = !spare && heap->spare_bytes > heap->most_used + SMALL_CONSTANT;
    sh_unlock(&heap->mutex);
    if (cluttered)
        sh_pool_trim(heap);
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
    *spare = (sh_spare){heap->age, size, *link, *link ? (*link)->other_size : NULL};
    *link = spare;
    heap->most_used = SH_MAX(heap->most_used, bytes_in_use(heap));
    heap->spare_bytes += size;
    sh_unlock(&heap->mutex);
}

sh_review sh_begin_review(sh_heap *heap, bool trims) {
    sh_lock(&heap->mutex);
    size_t used = bytes_in_use(heap);
    sh_unlock(&heap->mutex);
    return (sh_review){heap, trims, SMALL_CONSTANT + used / 4};
}

bool sh_review_releases(sh_review *review, size_t bytes, uint64_t needed_at) {
    if (review->trims)
        return true;
    if (review->heap->age - needed_at < SH_PATIENCE)
        return false;
    if (bytes > review->allowance)
        return true;
    review->allowance -= bytes;
    return false;
}

/* Cuts the list of one size where the review wants no more of it, and puts the rest ahead of
 * `unwanted`. Returns the link to the next size. Needs the mutex. */
static sh_spare **review_size(sh_review *review, sh_spare **link, sh_spare **unwanted) {
    sh_spare *newest = *link, **cut = &newest;
    while (*cut && !sh_review_releases(review, (*cut)->size, (*cut)->given_at))
        cut = &(*cut)->same_size;
    while (*cut) {
        sh_spare *spare = *cut;
        *cut = spare->same_size;
        spare->same_size = *unwanted;
        *unwanted = spare;
        review->heap->spare_bytes -= spare->size;
    }
    if (newest)
        return &newest->other_size;
    *link = (*link)->other_size;
    return link;
}

void sh_pool_review(sh_review *review) {
    sh_heap *heap = review->heap;
    sh_spare *unwanted = NULL;
    sh_lock(&heap->mutex);
    size_t used = bytes_in_use(heap);
    if (heap->spare_bytes > (review->trims ? 0 : review->allowance))
        for (size_t shelf = 0; shelf < SH_POOL_SHELVES; shelf++)
            for (sh_spare **link = &heap->shelves[shelf]; *link;)
                link = review_size(review, link, &unwanted);
    if (unwanted)
        heap->most_used = used + heap->spare_bytes;
    sh_unlock(&heap->mutex);
    while (unwanted) {
        sh_spare *spare = unwanted;
        unwanted = spare->same_size;
        sh_release(heap, spare, spare->size);
    }
}

void sh_pool_trim(sh_heap *heap) {
    sh_pool_review(&(sh_review){heap, true, 0});
}
