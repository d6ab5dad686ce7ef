#include "gpu/solver/halos.h"

#include <string.h>

#include "gpu/driver.h"
#include "gpu/kernels/solver/layout.h"

/* Returns the first slot that does not fit. */
static int find_halo(Halos *halos, int bin, int slot, int end, const int *columns)
{
    uint8_t *marks = halos->marks.items;
    int table[BIN_ROWS + HALO_ROWS + BIN_ROWS + 1];
    for (int place = 0; place < BIN_ROWS + HALO_ROWS; place++) {
        table[place] = bin * BIN_ROWS + place % BIN_ROWS;
    }
    for (int lane = 0; lane < BIN_ROWS; lane++) {
        marks[table[lane]] = (uint8_t)(lane + 1);
    }
    int count = BIN_ROWS;
    for (; slot < end; slot++) {
        uint8_t *places = halos->places.items + slot * BIN_ROWS;
        for (int lane = 0; lane < BIN_ROWS; lane++) { /* with no branch to guess wrong */
            int column = columns[slot * BIN_ROWS + lane];
            int is_new = marks[column] == 0;
            table[count] = column;
            count += is_new;
            marks[column] += (uint8_t)(-is_new & count);
            places[lane] = marks[column] - 1;
        }
        if (count > BIN_ROWS + HALO_ROWS) {
            break;
        }
    }
    for (int place = 0; place < count; place++) {
        marks[table[place]] = 0;
    }
    memcpy(halos->rows.items + bin * HALO_ROWS, table + BIN_ROWS, HALO_ROWS * sizeof *table);
    return slot;
}

Status halos_start(Halos *halos, const Device *device, int bin_count)
{
    halos->rows.count = 0;
    halos->places.count = 0;
    return array_resize_zeroed(&halos->marks,
                               device->lane_count == BIN_ROWS ? bin_count * BIN_ROWS : 0);
}

Status halos_add(Halos *halos, const IntArray *columns, int first_slot, int *first_far)
{
    *first_far = first_slot;
    if (halos->marks.count > 0) {
        int bin = halos->rows.count / HALO_ROWS;
        int end = columns->count / BIN_ROWS;
        TRY(array_resize(&halos->rows, (bin + 1LL) * HALO_ROWS));
        TRY(array_grow_zeroed(&halos->places, columns->count));
        *first_far = find_halo(halos, bin, first_slot, end, columns->items);
    }
    return STATUS_OK;
}

Status halos_upload(Halos *halos, Device *device)
{
    TRY(buffer_lend_array(device, &halos->device.rows, &halos->rows));
    return buffer_lend_array(device, &halos->device.places, &halos->places);
}

void halos_free(Halos *halos)
{
    buffers_free(&halos->device.rows, &halos->device.places);
    array_free(&halos->rows, &halos->places, &halos->marks);
}
