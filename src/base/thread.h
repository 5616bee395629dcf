/* Threads, locks and the core count, on POSIX and on Windows. */
#ifndef SH_THREAD_H
#define SH_THREAD_H

#include <stdbool.h>
#include <stdint.h>

#if defined(_WIN32)
/* An SRWLOCK and a CONDITION_VARIABLE are one pointer each, which keeps windows.h out of here. */
typedef struct {
    void *state;
} sh_mutex, sh_condition;
typedef void *sh_thread_handle;
#else
#include <pthread.h>
typedef pthread_mutex_t sh_mutex;
typedef pthread_cond_t sh_condition;
typedef pthread_t sh_thread_handle;
#endif

typedef struct sh_thread {
    sh_thread_handle handle;
    void (*run)(struct sh_thread *self);
} sh_thread;

void sh_mutex_init(sh_mutex *mutex);
void sh_mutex_finish(sh_mutex *mutex);
void sh_lock(sh_mutex *mutex);
void sh_unlock(sh_mutex *mutex);

void sh_condition_init(sh_condition *condition);
void sh_condition_finish(sh_condition *condition);
void sh_condition_wait(sh_condition *condition, sh_mutex *mutex);
void sh_condition_wake_one(sh_condition *condition);
void sh_condition_wake_all(sh_condition *condition);

/* Calls thread->run on a new thread. False if the system refuses one. */
bool sh_thread_start(sh_thread *thread);
void sh_thread_join(sh_thread *thread);

uint32_t sh_core_count(void);

/* Tells running threads apart. Every call on a world checks it, so it is one load where it can
 * be. */
#if defined(__GNUC__) && defined(__linux__) && defined(__x86_64__)
static inline uintptr_t sh_thread_id(void) {
    uintptr_t id;
    __asm__("mov %%fs:0, %0" : "=r"(id));
    return id;
}
#else
#define SH_THREAD_ID_IS_A_CALL
uintptr_t sh_thread_id(void);
#endif

#endif
