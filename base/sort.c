#include "base/sort.h"

#include <string.h>

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    KEY_BITS = 64
};

static void sort_by_digit(const Keyed *from, Keyed *to, int count, int shift)
{
    int starts[DIGITS + 1] = {0};
    for (int index = 0; index < count; index++) {
        starts[(from[index].key >> shift) % DIGITS + 1]++;
    }
    for (int digit = 0; digit < DIGITS; digit++) {
        starts[digit + 1] += starts[digit];
    }
    for (int index = 0; index < count; index++) {
        to[starts[(from[index].key >> shift) % DIGITS]++] = from[index];
    }
}

Status sort_keyed(KeyedArray *array)
{
    int count = array->count;
    if (count < 2) {
        return STATUS_OK;
    }
    TRY(array_reserve(array, 2LL * count));
    Keyed *from = array->items;
    Keyed *to = from + count;
    uint64_t differing = 0;
    for (int index = 1; index < count; index++) {
        differing |= from[index].key ^ from[0].key;
    }
    for (int shift = 0; shift < KEY_BITS; shift += DIGIT_BITS) {
        if ((differing >> shift) % DIGITS != 0) {
            sort_by_digit(from, to, count, shift);
            Keyed *sorted = to;
            to = from;
            from = sorted;
        }
    }
    if (from != array->items) {
        memcpy(array->items, from, (size_t)count * sizeof *from);
    }
    return STATUS_OK;
}

Status sort_keyed_uniquely(KeyedArray *array)
{
    TRY(sort_keyed(array));
    int kept = 0;
    for (int index = 0; index < array->count; index++) {
        if (kept == 0 || array->items[index].key != array->items[kept - 1].key) {
            array->items[kept++] = array->items[index];
        }
    }
    array->count = kept;
    return STATUS_OK;
}

void lengths_to_cursors(IntArray *starts)
{
    int total = 0;
    for (int index = 1; index < starts->count; index++) {
        int length = starts->items[index];
        starts->items[index] = total;
        total += length;
    }
}
