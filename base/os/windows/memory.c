#include "base/os/memory.h"

#include <malloc.h>

#include "base/os/windows/wide.h"

#include <psapi.h>

enum {
    PAGE_BYTES = 4096
};

double peak_memory_mb(void)
{
    PROCESS_MEMORY_COUNTERS counters = {0};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return (double)counters.PeakWorkingSetSize / (1 << 20);
}

/* The heap does so by itself. */
void memory_return_large_blocks(void)
{
}

void *bulk_allocate(size_t bytes)
{
    return _aligned_malloc(bytes, bytes < LEAST_DISCARDED_BYTES ? CACHE_LINE_BYTES : PAGE_BYTES);
}

void bulk_discard(void *memory, size_t bytes)
{
    if (bytes >= LEAST_DISCARDED_BYTES) {
        size_t whole_pages = bytes - bytes % PAGE_BYTES;
        VirtualAlloc(memory, whole_pages, MEM_RESET, PAGE_READWRITE);
        VirtualUnlock(memory, whole_pages); /* which takes unlocked pages out of the working set */
    }
}

void bulk_free(void *memory)
{
    _aligned_free(memory);
}
