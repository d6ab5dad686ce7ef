/* Many short lists of ints in two arrays, made by a counting sort, and their copy on a device. */
#pragma once

#include "gpu/buffer.h"

typedef struct ListItem {
    int list;
    int value;
} ListItem;

typedef struct Lists {
    ARRAY(ListItem) added; /* the input of lists_sort */
    IntArray starts;       /* into values; one more than there are lists */
    IntArray values;
    Buffer *device_starts;
    Buffer *device_values;
} Lists;

static inline Status lists_add(Lists *lists, int list, int value)
{
    return array_push(&lists->added, (ListItem){list, value});
}

/* Replaces the lists with what was added since the last sort, each in the order of adding. */
Status lists_sort(Lists *lists, int list_count);
Status lists_upload(Lists *lists, Device *device);
void lists_free(Lists *lists);
