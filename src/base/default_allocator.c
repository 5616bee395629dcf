/* The default allocator: malloc, and on Linux the system's pages for large blocks. Neighbouring
 * mappings merge, so a run of chunks gets huge pages, which makes a cold spawn several times
 * faster. */
#include "base/heap.h"

#include <stdlib.h>

#if defined(__linux__) && !defined(SH_ASAN)
#include <sys/mman.h>
#if defined(MADV_HUGEPAGE)
#define SH_MAPPED_FROM ((size_t)128 * 1024)
#endif
#endif

static void *default_allocate(size_t size, size_t alignment, void *user) {
    (void)user;
#if defined(SH_MAPPED_FROM)
    if (size >= SH_MAPPED_FROM) {
        void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED)
            return NULL;
        madvise(pages, size, MADV_HUGEPAGE);
        return pages;
    }
#endif
#if defined(_WIN32)
    return _aligned_malloc(size, alignment);
#else
    void *block = NULL;
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
#endif
}

static void default_release(void *block, size_t size, size_t alignment, void *user) {
    (void)size;
    (void)alignment;
    (void)user;
#if defined(SH_MAPPED_FROM)
    if (size >= SH_MAPPED_FROM) {
        munmap(block, size);
        return;
    }
#endif
#if defined(_WIN32)
    _aligned_free(block);
#else
    free(block);
#endif
}

shoal_allocator sh_default_allocator(void) {
    return (shoal_allocator){default_allocate, default_release, NULL};
}
