#include "base/arena.h"

enum { SMALLEST_ARENA_BLOCK = 4096 };

/* The header takes the block's first cache line. */
typedef struct sh_arena_block {
    struct sh_arena_block *older;
    size_t size;
} sh_arena_block;

static void open_block(sh_arena *arena) {
    arena->next = (char *)arena->blocks + SH_CACHE_LINE;
    arena->left = arena->blocks->size;
    SH_POISON(arena->next, arena->left);
}

bool sh_arena_grow(sh_heap *heap, sh_arena *arena, size_t size) {
    if (size > SIZE_MAX / 4)
        return false;
    size = sh_align_up(SH_MAX(size, SMALLEST_ARENA_BLOCK), SH_CACHE_LINE);
    size = SH_MAX(size, arena->capacity);
    sh_arena_block *block = sh_allocate(heap, SH_CACHE_LINE + size);
    if (!block)
        return false;
    *block = (sh_arena_block){arena->blocks, size};
    arena->blocks = block;
    arena->capacity += size;
    open_block(arena);
    return true;
}

void *sh_arena_copy(sh_heap *heap, sh_arena *arena, const void *bytes, size_t size) {
    void *copy = sh_arena_take(heap, arena, size);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

static SH_COLD void join_blocks(sh_heap *heap, sh_arena *arena) {
    size_t capacity = arena->capacity;
    sh_arena_free(heap, arena);
    (void)sh_arena_grow(heap, arena, capacity); /* If this fails, the next take tries again. */
}

void sh_arena_reset(sh_heap *heap, sh_arena *arena) {
    if (arena->blocks && arena->blocks->older)
        join_blocks(heap, arena);
    else if (arena->blocks)
        open_block(arena);
}

void sh_arena_free(sh_heap *heap, sh_arena *arena) {
    for (sh_arena_block *block = arena->blocks, *older; block; block = older) {
        older = block->older;
        sh_release(heap, block, SH_CACHE_LINE + block->size);
    }
    *arena = (sh_arena){0};
}
