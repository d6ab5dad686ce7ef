#include "tests/faults/failing_heap.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl*, readability-identifier-naming) */

/* The allocator underneath is AddressSanitizer's if that is linked, else glibc's. */
#define UNDERLYING(Type, name, ...)                                                                \
    Type __libc_##name(__VA_ARGS__);                                                               \
    __attribute__((weak)) Type __interceptor_##name(__VA_ARGS__);
#define REAL(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

UNDERLYING(void *, malloc, size_t)
UNDERLYING(void *, calloc, size_t, size_t)
UNDERLYING(void *, realloc, void *, size_t)
UNDERLYING(void *, memalign, size_t, size_t)
UNDERLYING(void, free, void *)

/* These are called before the sanitizers are ready. */
#define PLAIN __attribute__((no_sanitize("address", "undefined")))
#define EXPORTED __attribute__((visibility("default"))) PLAIN

static _Thread_local long allocations;
static _Thread_local long failing_allocation = -1;
static atomic_long unfreed;

void heap_watch(long failing)
{
    allocations = 0;
    unfreed = 0;
    failing_allocation = failing;
}

HeapTally heap_stop(void)
{
    failing_allocation = -1;
    return (HeapTally){allocations, unfreed};
}

PLAIN static bool may_allocate(bool adds_a_block)
{
    if (allocations++ == failing_allocation) {
        errno = ENOMEM;
        return false;
    }
    unfreed += adds_a_block;
    return true;
}

EXPORTED void *malloc(size_t bytes)
{
    return may_allocate(true) ? REAL(malloc)(bytes) : NULL;
}

EXPORTED void *calloc(size_t count, size_t bytes)
{
    return may_allocate(true) ? REAL(calloc)(count, bytes) : NULL;
}

EXPORTED void *realloc(void *memory, size_t bytes)
{
    return may_allocate(!memory) ? REAL(realloc)(memory, bytes) : NULL;
}

EXPORTED int posix_memalign(void **memory, size_t alignment, size_t bytes)
{
    *memory = may_allocate(true) ? REAL(memalign)(alignment, bytes) : NULL;
    return *memory ? 0 : ENOMEM;
}

EXPORTED void free(void *memory)
{
    unfreed -= memory != NULL;
    REAL(free)(memory);
}

/* NOLINTEND(bugprone-reserved-identifier, cert-dcl*, readability-identifier-naming) */
