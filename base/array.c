#include "base/array.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Every ARRAY has this layout. It is copied in and out, since C forbids aliasing it. */
typedef ARRAY(char) AnyArray;

enum {
    SMALLEST_CAPACITY = 8,
    LARGEST_IDLE_BYTES = 3 << 20,
    LEAST_TRIMMED_BYTES = 512
};

static AnyArray header_of(const void *array)
{
    AnyArray header;
    memcpy(&header, array, sizeof header);
    return header;
}

Status array_reserve_raw(void *array, int64_t wanted, size_t item_bytes)
{
    AnyArray header = header_of(array);
    if (wanted < 0 || wanted > INT_MAX) {
        return STATUS_NO_MEMORY;
    }
    if (wanted <= header.capacity) {
        return STATUS_OK;
    }
    int64_t capacity = (int64_t)header.capacity + header.capacity / 2 + SMALLEST_CAPACITY;
    if (capacity < wanted || capacity > INT_MAX) {
        capacity = wanted;
    }
    if ((uint64_t)capacity > SIZE_MAX / item_bytes) {
        return STATUS_NO_MEMORY;
    }
    header.items = realloc(header.items, (size_t)capacity * item_bytes);
    if (!header.items) {
        return STATUS_NO_MEMORY;
    }
    header.capacity = (int)capacity;
    memcpy(array, &header, sizeof header);
    return STATUS_OK;
}

Status array_resize_raw(void *array, int64_t wanted, size_t item_bytes)
{
    TRY(array_reserve_raw(array, wanted, item_bytes));
    AnyArray header = header_of(array);
    header.count = (int)wanted;
    memcpy(array, &header, sizeof header);
    return STATUS_OK;
}

Status array_resize_zeroed_raw(void *array, int64_t wanted, size_t item_bytes)
{
    TRY(array_resize_raw(array, wanted, item_bytes));
    if (wanted > 0) {
        memset(header_of(array).items, 0, (size_t)wanted * item_bytes);
    }
    return STATUS_OK;
}

Status array_grow_zeroed_raw(void *array, int64_t wanted, size_t item_bytes)
{
    int old_count = header_of(array).count;
    if (wanted > old_count) {
        TRY(array_resize_raw(array, wanted, item_bytes));
        char *end = header_of(array).items + (size_t)old_count * item_bytes;
        memset(end, 0, (size_t)(wanted - old_count) * item_bytes);
    }
    return STATUS_OK;
}

Status array_append_raw(void *array, const void *source, int64_t added, size_t item_bytes)
{
    int old_count = header_of(array).count;
    TRY(array_resize_raw(array, old_count + added, item_bytes));
    if (added > 0) {
        char *end = header_of(array).items + (size_t)old_count * item_bytes;
        memcpy(end, source, (size_t)added * item_bytes);
    }
    return STATUS_OK;
}

void array_free_raw(void *array)
{
    free(header_of(array).items);
    memset(array, 0, sizeof(AnyArray));
}

void array_free_each(void *const arrays[])
{
    for (; *arrays; arrays++) {
        array_free_raw(*arrays);
    }
}

void array_trim_raw(void *array, size_t item_bytes)
{
    AnyArray header = header_of(array);
    int64_t capacity = (int64_t)header.count + header.count / 4 + SMALLEST_CAPACITY;
    if (header.count > header.capacity / 2 ||
        (header.capacity - capacity) * (int64_t)item_bytes < LEAST_TRIMMED_BYTES) {
        return;
    }
    char *items = realloc(header.items, (size_t)capacity * item_bytes);
    if (items) {
        header.items = items;
        header.capacity = (int)capacity;
        memcpy(array, &header, sizeof header);
    }
}

void array_retire_raw(void *array, size_t item_bytes)
{
    AnyArray header = header_of(array);
    header.count = 0;
    memcpy(array, &header, sizeof header);
    if ((size_t)header.capacity * item_bytes > LARGEST_IDLE_BYTES) {
        array_free_raw(array);
    }
}
