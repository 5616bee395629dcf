/* Memory that is handed out in pieces and taken back all at once. Zeroed is empty. */
#ifndef SH_ARENA_H
#define SH_ARENA_H

#include "base/array.h"

typedef struct sh_arena {
    struct sh_arena_block *blocks; /* Newest first. */
    char *next;
    size_t left;
    size_t capacity; /* The bytes of all blocks together. */
} sh_arena;

/* Starts a new block with room for `size` bytes. */
bool sh_arena_grow(sh_heap *heap, sh_arena *arena, size_t size);

/* Aligned to a cache line, so pieces suit any component and threads share no lines. */
static inline void *sh_arena_take(sh_heap *heap, sh_arena *arena, size_t size) {
    if (SH_UNLIKELY(size >= arena->left) && !sh_arena_grow(heap, arena, size))
        return NULL;
    void *piece = arena->next;
    SH_UNPOISON(piece, size);
    size = sh_align_up(size, SH_CACHE_LINE);
    arena->next += size;
    arena->left -= size;
    return piece;
}

static inline void *sh_arena_array(sh_heap *heap, sh_arena *arena, size_t count, size_t size) {
    bool small = (count | size) < (size_t)1 << (sizeof(size_t) * 4 - 1); /* It spares a division. */
    return !small && size && count > SIZE_MAX / 2 / size ? NULL
                                                         : sh_arena_take(heap, arena, count * size);
}

void *sh_arena_copy(sh_heap *heap, sh_arena *arena, const void *bytes, size_t size);

/* Like sh_reserve and sh_push, for an array that lives in the arena and is forgotten with it. */
#define sh_arena_reserve(heap, arena, array, total) \
    (SH_LIKELY((total) <= (array).capacity) ||      \
     sh_arena_grow_array(heap, arena, &(array), total, sizeof *(array).items))
#define sh_arena_push(heap, arena, array, ...)                  \
    (sh_arena_reserve(heap, arena, array, (array).count + 1) && \
     ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))
bool sh_arena_grow_array(sh_heap *heap, sh_arena *arena, void *array, size_t total,
                         size_t item_size);

static inline size_t sh_arena_used(const sh_arena *arena) {
    return arena->capacity - arena->left;
}

/* Takes everything back. What needed several blocks gets one as large for next time. */
void sh_arena_rewind(sh_heap *heap, sh_arena *arena);
/* Rewinds a small arena. A large one leaves its blocks to the pool until it needs them. */
void sh_arena_reset(sh_heap *heap, sh_arena *arena);
void sh_arena_free(sh_heap *heap, sh_arena *arena);

#endif
