#include "base/os/thread.h"

#include <process.h>

#include "base/os/windows/wide.h"

_Static_assert(sizeof(SRWLOCK) == sizeof(void *) && sizeof(CONDITION_VARIABLE) == sizeof(void *),
               "Monitor holds these as pointers, which keeps windows.h out of its header");

static unsigned __stdcall run(void *argument)
{
    Thread *thread = argument;
    thread->main(thread->context);
    return 0;
}

bool thread_start(Thread *thread, ThreadMain *main, void *context)
{
    *thread = (Thread){.main = main, .context = context};
    thread->handle = (HANDLE)_beginthreadex(NULL, THREAD_STACK_BYTES, run, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, &thread->id);
    return thread->handle != NULL;
}

void thread_join(Thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

bool thread_is_current(const Thread *thread)
{
    return GetCurrentThreadId() == thread->id;
}

void thread_yield(void)
{
    SwitchToThread();
}

/* Past 64 cores, this counts those of one processor group, or gives no mask at all. */
int thread_usable_cores(void)
{
    DWORD_PTR own = 0;
    DWORD_PTR all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    return own ? __builtin_popcountll(own) : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

void monitor_init(Monitor *monitor)
{
    InitializeSRWLock((SRWLOCK *)&monitor->mutex);
    InitializeConditionVariable((CONDITION_VARIABLE *)&monitor->condition);
}

void monitor_free(Monitor *monitor)
{
    (void)monitor;
}

void monitor_enter(Monitor *monitor)
{
    AcquireSRWLockExclusive((SRWLOCK *)&monitor->mutex);
}

void monitor_leave(Monitor *monitor)
{
    ReleaseSRWLockExclusive((SRWLOCK *)&monitor->mutex);
}

void monitor_wait(Monitor *monitor)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&monitor->condition, (SRWLOCK *)&monitor->mutex,
                              INFINITE, 0);
}

void monitor_wake_all(Monitor *monitor)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)&monitor->condition);
}
