#include "base/thread.h"

#include "shoal/world.h"

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

void sh_mutex_init(sh_mutex *mutex) {
    InitializeSRWLock((PSRWLOCK)mutex);
}

void sh_mutex_finish(sh_mutex *mutex) {
    (void)mutex;
}

void sh_lock(sh_mutex *mutex) {
    AcquireSRWLockExclusive((PSRWLOCK)mutex);
}

void sh_unlock(sh_mutex *mutex) {
    ReleaseSRWLockExclusive((PSRWLOCK)mutex);
}

void sh_condition_init(sh_condition *condition) {
    InitializeConditionVariable((PCONDITION_VARIABLE)condition);
}

void sh_condition_finish(sh_condition *condition) {
    (void)condition;
}

void sh_condition_wait(sh_condition *condition, sh_mutex *mutex) {
    SleepConditionVariableSRW((PCONDITION_VARIABLE)condition, (PSRWLOCK)mutex, INFINITE, 0);
}

void sh_condition_wake_one(sh_condition *condition) {
    WakeConditionVariable((PCONDITION_VARIABLE)condition);
}

void sh_condition_wake_all(sh_condition *condition) {
    WakeAllConditionVariable((PCONDITION_VARIABLE)condition);
}

static unsigned __stdcall enter_thread(void *argument) {
    sh_thread *thread = argument;
    thread->run(thread);
    return 0;
}

bool sh_thread_start(sh_thread *thread) {
    thread->handle = (void *)_beginthreadex(NULL, 0, enter_thread, thread, 0, NULL);
    return thread->handle != NULL;
}

void sh_thread_join(sh_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

uintptr_t sh_thread_id(void) {
    return GetCurrentThreadId();
}

uint32_t sh_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

uint64_t shoal_clock_ns(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    uint64_t now = (uint64_t)ticks.QuadPart, rate = (uint64_t)per_second.QuadPart;
    return now / rate * 1000000000U + now % rate * 1000000000U / rate;
}

#else

#include <sched.h>
#include <time.h>
#include <unistd.h>

void sh_mutex_init(sh_mutex *mutex) {
    pthread_mutex_init(mutex, NULL);
}

void sh_mutex_finish(sh_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

void sh_lock(sh_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void sh_unlock(sh_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void sh_condition_init(sh_condition *condition) {
    pthread_cond_init(condition, NULL);
}

void sh_condition_finish(sh_condition *condition) {
    pthread_cond_destroy(condition);
}

void sh_condition_wait(sh_condition *condition, sh_mutex *mutex) {
    pthread_cond_wait(condition, mutex);
}

void sh_condition_wake_one(sh_condition *condition) {
    pthread_cond_signal(condition);
}

void sh_condition_wake_all(sh_condition *condition) {
    pthread_cond_broadcast(condition);
}

static void *enter_thread(void *argument) {
    sh_thread *thread = argument;
    thread->run(thread);
    return NULL;
}

bool sh_thread_start(sh_thread *thread) {
    return pthread_create(&thread->handle, NULL, enter_thread, thread) == 0;
}

void sh_thread_join(sh_thread *thread) {
    pthread_join(thread->handle, NULL);
}

#if defined(SH_THREAD_ID_IS_A_CALL)
uintptr_t sh_thread_id(void) {
    return (uintptr_t)pthread_self();
}
#endif

uint32_t sh_core_count(void) {
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
    return 1;
#else
#if defined(CPU_COUNT)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (uint32_t)cores : 1;
#endif
}

uint64_t shoal_clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

#endif
