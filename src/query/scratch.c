#include "query/scratch.h"

#include "query/sweep.h"

enum { NESTED_ITERATIONS = 4 }; /* Arenas that the main thread may want beyond its own. */

bool sh_scratch_pool_init(sh_heap *heap, sh_scratch_pool *pool, uint32_t threads) {
    *pool = (sh_scratch_pool){.largest = 0};
    sh_mutex_init(&pool->mutex);
    return sh_reserve(heap, pool->idle, (size_t)threads + NESTED_ITERATIONS);
}

void sh_scratch_pool_empty(sh_heap *heap, sh_scratch_pool *pool) {
    sh_lock(&pool->mutex);
    sh_for (sh_arena, arena, pool->idle)
        sh_arena_free(heap, arena);
    pool->largest = 0;
    sh_unlock(&pool->mutex);
}

void sh_scratch_pool_finish(sh_heap *heap, sh_scratch_pool *pool) {
    sh_scratch_pool_empty(heap, pool);
    sh_array_free(heap, pool->idle);
    sh_mutex_finish(&pool->mutex);
}

void sh_scratch_pool_review(sh_scratch_pool *pool, sh_review *review) {
    if (sh_review_releases(review, pool->largest * pool->idle.count, pool->needed_at))
        sh_scratch_pool_empty(review->heap, pool);
}

static sh_arena borrow_arena(sh_scratch_pool *pool) {
    sh_lock(&pool->mutex);
    sh_arena arena = pool->idle.count ? pool->idle.items[--pool->idle.count] : (sh_arena){0};
    sh_unlock(&pool->mutex);
    return arena;
}

static void return_arena(sh_heap *heap, sh_scratch_pool *pool, sh_arena arena, size_t used) {
    sh_lock(&pool->mutex);
    pool->largest = SH_MAX(pool->largest, arena.capacity);
    sh_note_use(heap, &pool->needed_at, used, pool->largest);
    if (pool->idle.count < pool->idle.capacity)
        pool->idle.items[pool->idle.count++] = arena;
    else
        sh_arena_free(heap, &arena);
    sh_unlock(&pool->mutex);
}

/* A failed allocation empties the pool, so the arena that grows is out of it meanwhile. */
void sh_scratch_pool_level(sh_heap *heap, sh_scratch_pool *pool, uint32_t threads) {
    sh_lock(&pool->mutex);
    while (pool->largest && pool->idle.count < threads)
        pool->idle.items[pool->idle.count++] = (sh_arena){0};
    for (size_t i = 0; i < pool->idle.count; i++) {
        size_t wanted = pool->largest;
        if (pool->idle.items[i].capacity >= wanted)
            continue;
        sh_arena grown = {0};
        sh_arena_free(heap, &pool->idle.items[i]);
        sh_unlock(&pool->mutex);
        (void)sh_arena_grow(heap, &grown, wanted);
        sh_lock(&pool->mutex);
        pool->idle.items[i] = grown;
    }
    sh_unlock(&pool->mutex);
}

static void open_scratch(shoal_batch *batch) {
    if (!batch->has_scratch)
        batch->scratch = (sh_batch_scratch){borrow_arena(batch->sweep->scratch_pool), 0, NULL};
    batch->has_scratch = true;
}

void *shoal_batch_scratch(shoal_batch *batch, size_t size) {
    const sh_store *store = batch->sweep->store;
    open_scratch(batch);
    void *memory = sh_arena_take(store->heap, &batch->scratch.arena, size);
    if (!memory) {
        sh_reporter_lose_work(store->reporter, SHOAL_ERROR_OUT_OF_MEMORY);
        sh_report_shortage(store->reporter, SHOAL_ERROR_OUT_OF_MEMORY,
                           sh_batch_origin(batch, batch->sweep->origin.site), "taking scratch");
    }
    return memory;
}

void sh_rewind_scratch(shoal_batch *batch) {
    sh_batch_scratch *scratch = &batch->scratch;
    scratch->most_used = SH_MAX(scratch->most_used, sh_arena_used(&scratch->arena));
    scratch->stand_ins = NULL;
    sh_arena_rewind(batch->sweep->store->heap, &scratch->arena);
}

void sh_return_scratch(shoal_batch *batch) {
    return_arena(batch->sweep->store->heap, batch->sweep->scratch_pool, batch->scratch.arena,
                 batch->scratch.most_used);
}

/* A mistake in a loop is made for every row, so each type has one stand-in for the whole batch. Its
 * values follow it, a cache line further on. */
typedef struct sh_stand_in {
    const shoal_type *declared;
    size_t count;
    struct sh_stand_in *next;
} sh_stand_in;

void *sh_stand_in_for(shoal_batch *batch, const shoal_type *declared, size_t count) {
    size_t size = declared ? SH_MIN(declared->size, (uint32_t)SHOAL_MAX_COMPONENT_SIZE) : 1;
    size = SH_MAX(size, 1) * count;
    open_scratch(batch);
    sh_stand_in *stand_in = batch->scratch.stand_ins;
    while (stand_in && (stand_in->declared != declared || stand_in->count < count))
        stand_in = stand_in->next;
    if (!stand_in) {
        stand_in = shoal_batch_scratch(batch, SH_CACHE_LINE + size);
        if (!stand_in)
            return NULL;
        *stand_in = (sh_stand_in){declared, count, batch->scratch.stand_ins};
        batch->scratch.stand_ins = stand_in;
    }
    return memset((char *)stand_in + SH_CACHE_LINE, 0, size);
}
