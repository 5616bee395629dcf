#include "query/scratch.h"

#include "query/sweep.h"

enum { NESTED_ITERATIONS = 4 }; /* Arenas that the main thread may want beyond its own. */

bool sh_scratch_arenas_init(sh_heap *heap, sh_scratch_arenas *arenas, uint32_t threads) {
    *arenas = (sh_scratch_arenas){.largest = 0};
    sh_mutex_init(&arenas->mutex);
    return sh_reserve(heap, arenas->idle, (size_t)threads + NESTED_ITERATIONS);
}

void sh_scratch_arenas_empty(sh_heap *heap, sh_scratch_arenas *arenas) {
    sh_lock(&arenas->mutex);
    sh_for (sh_arena, arena, arenas->idle)
        sh_arena_free(heap, arena);
    arenas->largest = 0;
    sh_unlock(&arenas->mutex);
}

void sh_scratch_arenas_finish(sh_heap *heap, sh_scratch_arenas *arenas) {
    sh_scratch_arenas_empty(heap, arenas);
    sh_array_free(heap, arenas->idle);
    sh_mutex_finish(&arenas->mutex);
}

void sh_scratch_arenas_review(sh_scratch_arenas *arenas, sh_review *review) {
    if (sh_review_releases(review, arenas->largest * arenas->idle.count, arenas->needed_at))
        sh_scratch_arenas_empty(review->heap, arenas);
}

static sh_arena borrow_arena(sh_scratch_arenas *arenas) {
    sh_lock(&arenas->mutex);
    sh_arena arena = arenas->idle.count ? arenas->idle.items[--arenas->idle.count] : (sh_arena){0};
    sh_unlock(&arenas->mutex);
    return arena;
}

static void return_arena(sh_heap *heap, sh_scratch_arenas *arenas, sh_arena arena, size_t used) {
    sh_lock(&arenas->mutex);
    arenas->largest = SH_MAX(arenas->largest, arena.capacity);
    sh_note_use(heap, &arenas->needed_at, used, arenas->largest);
    if (arenas->idle.count < arenas->idle.capacity)
        arenas->idle.items[arenas->idle.count++] = arena;
    else
        sh_arena_free(heap, &arena);
    sh_unlock(&arenas->mutex);
}

/* A failed allocation frees the idle arenas, so the one that grows is not among them meanwhile. */
void sh_scratch_arenas_level(sh_heap *heap, sh_scratch_arenas *arenas, uint32_t threads) {
    sh_lock(&arenas->mutex);
    while (arenas->largest && arenas->idle.count < threads)
        arenas->idle.items[arenas->idle.count++] = (sh_arena){0};
    for (size_t i = 0; i < arenas->idle.count; i++) {
        size_t wanted = arenas->largest;
        if (arenas->idle.items[i].capacity >= wanted)
            continue;
        sh_arena grown = {0};
        sh_arena_free(heap, &arenas->idle.items[i]);
        sh_unlock(&arenas->mutex);
        (void)sh_arena_grow(heap, &grown, wanted);
        sh_lock(&arenas->mutex);
        arenas->idle.items[i] = grown;
    }
    sh_unlock(&arenas->mutex);
}

static void open_scratch(shoal_batch *batch) {
    if (!batch->has_scratch)
        batch->scratch = (sh_batch_scratch){borrow_arena(batch->sweep->scratch_arenas), 0, NULL};
    batch->has_scratch = true;
}

void *sh_try_scratch(shoal_batch *batch, size_t size) {
    open_scratch(batch);
    return sh_arena_take(batch->sweep->store->heap, &batch->scratch.arena, size);
}

void *shoal_batch_scratch(shoal_batch *batch, size_t size) {
    const sh_store *store = batch->sweep->store;
    void *memory = sh_try_scratch(batch, size);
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
    return_arena(batch->sweep->store->heap, batch->sweep->scratch_arenas, batch->scratch.arena,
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
