#define _DEFAULT_SOURCE

#include "base/os/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/os/file.h"

enum {
    STATUS_FILE_BYTES = 1 << 20,
    HUGE_PAGE_BYTES = 2 << 20,
#ifdef __APPLE__
    USAGE_UNITS_PER_KB = 1024,
#else
    USAGE_UNITS_PER_KB = 1,
#endif
};

/* On Linux, getrusage also counts the peak of the process that started this one. */
static double own_peak_kb(void)
{
    static const char LABEL[] = "VmHWM:";
    CharArray text = {0};
    Error ignored;
    double peak = 0;
    if (file_read("/proc/self/status", STATUS_FILE_BYTES, &text, &ignored) == STATUS_OK) {
        const char *line = strstr(text.items, LABEL);
        peak = line ? (double)strtol(line + strlen(LABEL), NULL, 10) : 0;
    }
    array_free(&text);
    return peak;
}

double peak_memory_mb(void)
{
    double peak_kb = own_peak_kb();
    struct rusage usage;
    if (peak_kb == 0 && getrusage(RUSAGE_SELF, &usage) == 0) {
        peak_kb = (double)usage.ru_maxrss / USAGE_UNITS_PER_KB;
    }
    return peak_kb / 1024;
}

/* Left alone, glibc raises these limits to the largest block freed so far, and the holes that
 * reading a large mesh leaves then stay in memory. */
void memory_return_large_blocks(void)
{
#ifdef __GLIBC__
    (void)mallopt(M_MMAP_THRESHOLD, HUGE_PAGE_BYTES);
    (void)mallopt(M_TRIM_THRESHOLD, 2 * HUGE_PAGE_BYTES);
#endif
}

void *bulk_allocate(size_t bytes)
{
    void *memory = NULL;
    if (posix_memalign(&memory, bytes < HUGE_PAGE_BYTES ? CACHE_LINE_BYTES : HUGE_PAGE_BYTES,
                       bytes) != 0) {
        return NULL;
    }
#ifdef MADV_HUGEPAGE
    if (bytes >= HUGE_PAGE_BYTES) {
        (void)madvise(memory, bytes, MADV_HUGEPAGE);
    }
#endif
    return memory;
}

void bulk_discard(void *memory, size_t bytes)
{
    if (bytes >= LEAST_DISCARDED_BYTES) {
        (void)madvise(memory, bytes - bytes % HUGE_PAGE_BYTES, MADV_DONTNEED);
    }
}

void bulk_free(void *memory)
{
    free(memory);
}
