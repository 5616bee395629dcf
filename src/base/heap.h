/* A world's memory. Every function may be called from any thread.
 *
 * A block is aligned to the largest power of two within its size, from 16 to 64 bytes, so any
 * block that holds a component is aligned for it.
 */
#ifndef SH_HEAP_H
#define SH_HEAP_H

#include "base/thread.h"
#include "base/util.h"
#include "shoal/world.h"

#if defined(__SANITIZE_ADDRESS__)
#define SH_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SH_ASAN
#endif
#endif

#if defined(SH_ASAN)
#include <sanitizer/asan_interface.h>
#define SH_POISON(block, size) ASAN_POISON_MEMORY_REGION(block, size)
#define SH_UNPOISON(block, size) ASAN_UNPOISON_MEMORY_REGION(block, size)
#else
#define SH_POISON(block, size) ((void)(block), (void)(size))
#define SH_UNPOISON(block, size) ((void)(block), (void)(size))
#endif

enum { SH_POOL_SHELVES = 64, SH_POOL_SMALLEST = 32 };

typedef struct sh_heap {
    shoal_allocator allocator;
    sh_mutex mutex;
    uint64_t bytes;
    struct sh_spare *shelves[SH_POOL_SHELVES];
} sh_heap;

/* The allocator of a world that names none. */
shoal_allocator sh_default_allocator(void);

void sh_heap_init(sh_heap *heap, shoal_allocator allocator);
void sh_heap_finish(sh_heap *heap);

void *sh_allocate(sh_heap *heap, size_t size);
void *sh_allocate_zeroed(sh_heap *heap, size_t size);
void sh_release(sh_heap *heap, void *block, size_t size);

/* The pool keeps blocks for the next request of the same size, so steady frames allocate nothing.
 * Sizes are at least SH_POOL_SMALLEST. */
void *sh_pool_take(sh_heap *heap, size_t size);
void sh_pool_give(sh_heap *heap, void *block, size_t size);
void sh_pool_trim(sh_heap *heap);

#endif
