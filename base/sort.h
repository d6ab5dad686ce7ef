/* A stable radix sort: linear time, and the same order on every platform. */
#pragma once

#include <string.h>

#include "base/array.h"

typedef struct Keyed {
    uint64_t key;
    int value;
} Keyed;

typedef ARRAY(Keyed) KeyedArray;

/* By rising key; equal keys keep their order. Uses the array's spare capacity, and grows it. */
Status sort_keyed(KeyedArray *array);
/* The same, but keeps only the first item of each key. */
Status sort_keyed_uniquely(KeyedArray *array);

/* For a counting sort. Takes the length of list n in starts[n + 1], and leaves its start there.
 * Filling each list by starts[n + 1]++ then gives the usual starts. */
void lengths_to_cursors(IntArray *starts);

/* The same key for two indices in either order. */
static inline uint64_t pair_key(int a, int b)
{
    return (uint64_t)int_min(a, b) << 32 | (uint32_t)int_max(a, b);
}

/* A key that puts the largest of positive values first: their bits sort as they do. */
static inline uint64_t falling_key(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return ~bits;
}

/* In a sorted array, the index after the run of equal keys that `first` is in. */
static inline int keyed_run_end(const KeyedArray *array, int first)
{
    int end = first + 1;
    while (end < array->count && array->items[end].key == array->items[first].key) {
        end++;
    }
    return end;
}

/* In a sorted array, the index of the first item with a key, or -1. */
static inline int keyed_find(const KeyedArray *array, uint64_t key)
{
    int low = 0;
    for (int high = array->count; low < high;) {
        int middle = low + (high - low) / 2;
        if (array->items[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < array->count && array->items[low].key == key ? low : -1;
}
