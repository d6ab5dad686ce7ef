#include "gpu/solver/lists.h"

#include "base/sort.h"

Status lists_sort(Lists *lists, int list_count)
{
    int count = lists->added.count;
    lists->added.count = 0;
    TRY(array_resize_zeroed(&lists->starts, list_count + 1));
    TRY(array_resize(&lists->values, count));
    const ListItem *added = lists->added.items;
    int *cursors = lists->starts.items + 1;
    for (int index = 0; index < count; index++) {
        cursors[added[index].list]++;
    }
    lengths_to_cursors(&lists->starts);
    for (int index = 0; index < count; index++) {
        lists->values.items[cursors[added[index].list]++] = added[index].value;
    }
    return STATUS_OK;
}

Status lists_upload(Lists *lists, Device *device)
{
    TRY(buffer_lend_array(device, &lists->device_starts, &lists->starts));
    return buffer_lend_array(device, &lists->device_values, &lists->values);
}

void lists_free(Lists *lists)
{
    array_free(&lists->added, &lists->starts, &lists->values);
    buffer_free(&lists->device_starts);
    buffer_free(&lists->device_values);
}
