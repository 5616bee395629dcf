/* The few atomic operations that Shoal needs, on plain integers. MSVC has no <stdatomic.h>. */
#ifndef SH_ATOMIC_H
#define SH_ATOMIC_H

#include <stdint.h>

#if defined(__GNUC__)

static inline uint32_t sh_atomic_load(const uint32_t *at) {
    return __atomic_load_n(at, __ATOMIC_ACQUIRE);
}

static inline void sh_atomic_store(uint32_t *at, uint32_t value) {
    __atomic_store_n(at, value, __ATOMIC_RELEASE);
}

/* The 64-bit operations order nothing else: they are for counters and version stamps. */
static inline uint64_t sh_atomic_load64(const uint64_t *at) {
    return __atomic_load_n(at, __ATOMIC_RELAXED);
}

static inline void sh_atomic_store64(uint64_t *at, uint64_t value) {
    __atomic_store_n(at, value, __ATOMIC_RELAXED);
}

/* Returns the value before. */
static inline uint64_t sh_atomic_add64(uint64_t *at, uint64_t amount) {
    return __atomic_fetch_add(at, amount, __ATOMIC_RELAXED);
}

static inline void sh_cpu_relax(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#else
#include <intrin.h>

static inline uint32_t sh_atomic_load(const uint32_t *at) {
    return (uint32_t)_InterlockedOr((volatile long *)at, 0);
}

static inline void sh_atomic_store(uint32_t *at, uint32_t value) {
    _InterlockedExchange((volatile long *)at, (long)value);
}

static inline uint64_t sh_atomic_load64(const uint64_t *at) {
    return (uint64_t)__iso_volatile_load64((const volatile __int64 *)at);
}

static inline void sh_atomic_store64(uint64_t *at, uint64_t value) {
    __iso_volatile_store64((volatile __int64 *)at, (__int64)value);
}

static inline uint64_t sh_atomic_add64(uint64_t *at, uint64_t amount) {
    return (uint64_t)_InterlockedExchangeAdd64((volatile __int64 *)at, (__int64)amount);
}

static inline void sh_cpu_relax(void) {}

#endif
#endif
