/* Writing far more than the caches hold. Stores that pass the caches by need not first read the
 * lines that they replace, which nearly halves the traffic. Without SSE2 these are plain copies. */
#ifndef SH_STREAM_H
#define SH_STREAM_H

#include "base/util.h"

/* From so many bytes on, an operation gains by it. */
enum { SH_WORTH_STREAMING = 24 << 20 };

#if defined(__SSE2__)

#include <emmintrin.h>

static inline void sh_stream(char *restrict to, const char *restrict from, size_t size) {
    size_t at = SH_MIN((size_t)(0 - (uintptr_t)to) % SH_CACHE_LINE, size);
    memcpy(to, from, at);
    for (; at + SH_CACHE_LINE <= size; at += SH_CACHE_LINE)
        for (size_t part = 0; part < SH_CACHE_LINE; part += sizeof(__m128i))
            _mm_stream_si128((void *)(to + at + part),
                             _mm_loadu_si128((const void *)(from + at + part)));
    memcpy(to + at, from + at, size - at);
}

/* Other threads see what was streamed only after this. */
static inline void sh_end_streaming(void) {
    _mm_sfence();
}

#else

static inline void sh_stream(char *restrict to, const char *restrict from, size_t size) {
    memcpy(to, from, size);
}

static inline void sh_end_streaming(void) {}

#endif

#endif
