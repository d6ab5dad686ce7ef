#pragma once

#include <stddef.h>

enum {
    CACHE_LINE_BYTES = 64,
    LEAST_DISCARDED_BYTES = 16 << 20,
};

/* Asks for memory that will be needed soon, where the processor cannot foresee that. */
static inline void memory_prefetch(const void *memory, size_t bytes)
{
#pragma GCC unroll 16
    for (size_t offset = 0; offset < bytes; offset += CACHE_LINE_BYTES) {
        __builtin_prefetch((const char *)memory + offset);
    }
    __asm__ volatile(""); /* or gcc drops a function that does nothing else */
}

/* The most memory that this process has held in RAM so far, in units of 2^20 bytes. */
double peak_memory_mb(void);

/* For a program, not a library: from now on, the process hands large blocks back to the system as
 * soon as they are freed. */
void memory_return_large_blocks(void);

/* Memory for arrays that loops stream through: on a cache line, and if it is large, on huge pages
 * where the system has them. NULL when out of memory. */
void *bulk_allocate(size_t bytes);
/* Its contents are no longer needed. If it is large, the system has its pages back until they are
 * next written. */
void bulk_discard(void *memory, size_t bytes);
void bulk_free(void *memory);
