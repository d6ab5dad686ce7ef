#define _GNU_SOURCE

#include "base/os/thread.h"

#include <sched.h>
#include <unistd.h>

static void *run(void *argument)
{
    Thread *thread = argument;
    thread->main(thread->context);
    return NULL;
}

bool thread_start(Thread *thread, ThreadMain *main, void *context)
{
    *thread = (Thread){.main = main, .context = context};
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    bool is_started = pthread_create(&thread->handle, &attributes, run, thread) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
}

void thread_join(Thread *thread)
{
    pthread_join(thread->handle, NULL);
}

bool thread_is_current(const Thread *thread)
{
    return pthread_equal(pthread_self(), thread->handle) != 0;
}

void thread_yield(void)
{
    sched_yield();
}

int thread_usable_cores(void)
{
#ifdef __linux__
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
#else
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (int)cores : 1;
#endif
}

void monitor_init(Monitor *monitor)
{
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->condition, NULL);
}

void monitor_free(Monitor *monitor)
{
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
}

void monitor_enter(Monitor *monitor)
{
    pthread_mutex_lock(&monitor->mutex);
}

void monitor_leave(Monitor *monitor)
{
    pthread_mutex_unlock(&monitor->mutex);
}

void monitor_wait(Monitor *monitor)
{
    pthread_cond_wait(&monitor->condition, &monitor->mutex);
}

void monitor_wake_all(Monitor *monitor)
{
    pthread_cond_broadcast(&monitor->condition);
}
