/* Growable typed arrays. A zeroed array is empty and ready. Those that grow one return a Status,
 * and leave it unchanged when memory runs out. The macros evaluate `array` more than once. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/math/vec.h"

#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        int count;                                                                                 \
        int capacity;                                                                              \
    }

typedef ARRAY(char) CharArray;
typedef ARRAY(uint8_t) ByteArray;
typedef ARRAY(int) IntArray;
typedef ARRAY(float) FloatArray;
typedef ARRAY(double) DoubleArray;
typedef ARRAY(Vec2) Vec2Array;
typedef ARRAY(Vec3) Vec3Array;

#define ARRAY_LENGTH(fixed) ((int)(sizeof(fixed) / sizeof(fixed)[0]))

#define array_reserve(array, wanted)                                                               \
    array_reserve_raw((array), (int64_t)(wanted), sizeof *(array)->items)

/* Sets the count. Items past the old count hold anything. */
#define array_resize(array, wanted)                                                                \
    array_resize_raw((array), (int64_t)(wanted), sizeof *(array)->items)

/* Sets the count, and every item to zero. */
#define array_resize_zeroed(array, wanted)                                                         \
    array_resize_zeroed_raw((array), (int64_t)(wanted), sizeof *(array)->items)

/* Raises the count to at least `wanted`, with new items zero. */
#define array_grow_zeroed(array, wanted)                                                           \
    array_grow_zeroed_raw((array), (int64_t)(wanted), sizeof *(array)->items)

/* The value must not point into the array. */
#define array_push(array, ...)                                                                     \
    ((array)->count < (array)->capacity || array_reserve(array, (array)->count + 1LL) == STATUS_OK \
         ? ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, STATUS_OK)           \
         : STATUS_NO_MEMORY)

#define array_append(array, source, added)                                                         \
    array_append_raw((array), 1 ? (source) : (array)->items, (int64_t)(added),                     \
                     sizeof *(array)->items)

/* Replaces the items with those of another array of the same type. */
#define array_copy(array, other)                                                                   \
    ((array)->count = 0, array_append(array, (other)->items, (other)->count))

/* Takes one array or several. */
#define array_free(...) array_free_each((void *[]){__VA_ARGS__, NULL})

/* Marks a local array that is freed as its scope ends. */
#define SCRATCH SCOPED(array_free_raw)

/* Empties scratch that is needed once a frame at most. Only a small one keeps its memory. */
#define array_retire(array) array_retire_raw((array), sizeof *(array)->items)

/* Gives back most of the room that it does not use, once that is over half of it. For the many
 * small arrays whose largest sizes, each at its own time, would add up. */
#define array_trim(array) array_trim_raw((array), sizeof *(array)->items)

Status array_reserve_raw(void *array, int64_t wanted, size_t item_bytes);
Status array_resize_raw(void *array, int64_t wanted, size_t item_bytes);
Status array_resize_zeroed_raw(void *array, int64_t wanted, size_t item_bytes);
Status array_grow_zeroed_raw(void *array, int64_t wanted, size_t item_bytes);
Status array_append_raw(void *array, const void *source, int64_t added, size_t item_bytes);
void array_free_raw(void *array);
void array_free_each(void *const arrays[]);
void array_trim_raw(void *array, size_t item_bytes);
void array_retire_raw(void *array, size_t item_bytes);
