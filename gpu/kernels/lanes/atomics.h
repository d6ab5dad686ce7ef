/* Atomic operations on a buffer's ints. Each gives the value before. */
#pragma once

#ifdef __OPENCL_VERSION__
#define int_exchange atomic_xchg
#define int_fetch_add atomic_add
#else
#define int_exchange(place, value) __atomic_exchange_n((place), (value), __ATOMIC_RELAXED)
#define int_fetch_add(place, value) __atomic_fetch_add((place), (value), __ATOMIC_RELAXED)
#endif
