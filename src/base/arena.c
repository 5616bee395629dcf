#include "base/arena.h"

enum {
    SMALLEST_BLOCK = 4096,
    LARGEST_USUAL_BLOCK = 4 << 20, /* Blocks double up to this, unless one piece needs more. */
    MOST_KEPT = 256 << 10
};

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

/* There are few sizes, so that the pool is likely to have the block again next time: powers of two,
 * and for large blocks, four steps between each and the next. */
static size_t usual_size(size_t wanted) {
    size_t size = SMALLEST_BLOCK;
    while (size < wanted)
        size *= 2;
    return size > LARGEST_USUAL_BLOCK ? sh_align_up(wanted, size / 8) : size;
}

bool sh_arena_grow(sh_heap *heap, sh_arena *arena, size_t size) {
    if (size > SIZE_MAX / 4)
        return false;
    size = usual_size(
        SH_MAX(SH_CACHE_LINE + size, SH_MIN(arena->capacity, (size_t)LARGEST_USUAL_BLOCK)));
    sh_arena_block *block = sh_pool_take(heap, size);
    if (!block)
        return false;
    *block = (sh_arena_block){arena->blocks, size - SH_CACHE_LINE};
    arena->blocks = block;
    arena->capacity += block->size;
    open_block(arena);
    return true;
}

void *sh_arena_copy(sh_heap *heap, sh_arena *arena, const void *bytes, size_t size) {
    void *copy = sh_arena_take(heap, arena, size);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

/* The array is read and written member by member, since a wider load would have to wait for the
 * stores that have just changed it. */
bool sh_arena_grow_array(sh_heap *heap, sh_arena *arena, void *array, size_t total,
                         size_t item_size) {
    char *members = array, *items;
    size_t count, capacity;
    memcpy(&items, members + offsetof(sh_bytes, items), sizeof items);
    memcpy(&count, members + offsetof(sh_bytes, count), sizeof count);
    memcpy(&capacity, members + offsetof(sh_bytes, capacity), sizeof capacity);
    capacity = SH_MAX(total, SH_MAX(2 * capacity, 8));
    char *grown = sh_arena_array(heap, arena, capacity, item_size);
    if (!grown)
        return false;
    sh_copy(grown, items, count * item_size);
    memcpy(members + offsetof(sh_bytes, items), &grown, sizeof grown);
    memcpy(members + offsetof(sh_bytes, capacity), &capacity, sizeof capacity);
    return true;
}

static SH_COLD void join_blocks(sh_heap *heap, sh_arena *arena) {
    size_t capacity = arena->capacity;
    sh_arena_free(heap, arena);
    (void)sh_arena_grow(heap, arena, capacity); /* If this fails, the next take tries again. */
}

void sh_arena_rewind(sh_heap *heap, sh_arena *arena) {
    if (arena->blocks && arena->blocks->older)
        join_blocks(heap, arena);
    else if (arena->blocks)
        open_block(arena);
}

void sh_arena_reset(sh_heap *heap, sh_arena *arena) {
    if (arena->capacity > MOST_KEPT)
        sh_arena_free(heap, arena);
    else
        sh_arena_rewind(heap, arena);
}

void sh_arena_free(sh_heap *heap, sh_arena *arena) {
    for (sh_arena_block *block = arena->blocks, *older; block; block = older) {
        older = block->older;
        sh_pool_give(heap, block, SH_CACHE_LINE + block->size);
    }
    *arena = (sh_arena){0};
}
