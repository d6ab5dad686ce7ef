/* Threads, for pool.h to build on. */
#pragma once

#include <stdbool.h>
#ifndef _WIN32
#include <pthread.h>
#endif

enum {
    THREAD_STACK_BYTES = 8 << 20 /* as on Linux; macOS would give a sixteenth of that */
};

typedef void ThreadMain(void *context);

/* It must stay where it is until it is joined. */
typedef struct Thread {
    ThreadMain *main;
    void *context;
#ifdef _WIN32
    void *handle;
    unsigned id;
#else
    pthread_t handle;
#endif
} Thread;

bool thread_start(Thread *thread, ThreadMain *main, void *context);
void thread_join(Thread *thread);
bool thread_is_current(const Thread *thread);
/* Offers the core to other threads. */
void thread_yield(void);
/* How many the process may use. */
int thread_usable_cores(void);

/* A mutex with a condition variable. */
typedef struct Monitor {
#ifdef _WIN32
    void *mutex;
    void *condition;
#else
    pthread_mutex_t mutex;
    pthread_cond_t condition;
#endif
} Monitor;

void monitor_init(Monitor *monitor);
void monitor_free(Monitor *monitor);
void monitor_enter(Monitor *monitor);
void monitor_leave(Monitor *monitor);
/* Leaves, sleeps and enters again. It may wake for no reason. */
void monitor_wait(Monitor *monitor);
void monitor_wake_all(Monitor *monitor);
