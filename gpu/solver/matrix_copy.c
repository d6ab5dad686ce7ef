#include "gpu/kernels/solver/layout.h"
#include "gpu/solver/parts.h"
#include "gpu/system.h"

/* Lists the rows that are no padding. `copied_rows` gets each one's number among them. */
static Status list_rows(const System *system, MatrixCopy *matrix, IntArray *copied_rows)
{
    TRY(array_resize(copied_rows, system_row_count(system)));
    matrix->row_nodes.count = 0;
    for (int row = 0; row < copied_rows->count; row++) {
        copied_rows->items[row] = matrix->row_nodes.count;
        if (system->row_nodes.items[row] >= 0) {
            TRY(array_push(&matrix->row_nodes, system->row_nodes.items[row]));
        }
    }
    return STATUS_OK;
}

static Status copy_mass(System *system, MatrixCopy *matrix, Error *error)
{
    static const int places[BLOCK_VALUES] = {0, 4, 5, 4, 1, 6, 5, 6, 2};
    size_t bytes = (size_t)system_row_count(system) * 2 * QUAD_BYTES;
    BufferView view = {.buffer = system->buffers.mass, .bytes = bytes};
    TRY(buffers_view(system->device, &view, 1, error));
    const float *mass = view.data;
    matrix->diagonal.count = 0;
    for (int row = 0; row < matrix->row_nodes.count; row++) {
        int first = 8 * system->node_rows.items[matrix->row_nodes.items[row]];
        for (int value = 0; value < BLOCK_VALUES; value++) {
            TRY(array_push(&matrix->diagonal, mass[first + places[value]]));
        }
    }
    return STATUS_OK;
}

static Status copy_row(const BinMatrix *bins, const float *values, const int *copied_rows, int row,
                       MatrixCopy *matrix)
{
    const int *slots = &bins->bin_slots.items[row / BIN_ROWS];
    for (int slot = slots[0]; slot < slots[1]; slot++) {
        int entry = slot * BIN_ROWS + row % BIN_ROWS;
        if (bins->columns.items[entry] == row) {
            continue;
        }
        TRY(array_push(&matrix->columns, copied_rows[bins->columns.items[entry]]));
        for (int index = 0; index < BLOCK_VALUES; index++) {
            float value = values[INTERLEAVED(entry, BLOCK_VALUES) + index * BIN_ROWS];
            TRY(array_push(&matrix->values, value));
            matrix->diagonal.items[copied_rows[row] * BLOCK_VALUES + index] -= value;
        }
    }
    return array_push(&matrix->row_starts, matrix->columns.count);
}

Status system_copy_matrix(System *system, MatrixCopy *matrix, Error *error)
{
    SCRATCH IntArray copied_rows = {0};
    TRY(list_rows(system, matrix, &copied_rows));
    TRY(copy_mass(system, matrix, error));
    size_t bytes = (size_t)system->matrix.columns.count * BLOCK_VALUES * sizeof(float);
    BufferView view = {.buffer = system->matrix.device.values, .bytes = bytes};
    TRY(buffers_view(system->device, &view, 1, error));
    const float *values = view.data;
    TRY(array_resize_zeroed(&matrix->row_starts, 1));
    matrix->columns.count = 0;
    matrix->values.count = 0;
    for (int row = 0; row < copied_rows.count; row++) {
        if (system->row_nodes.items[row] >= 0) {
            TRY(copy_row(&system->matrix, values, copied_rows.items, row, matrix));
        }
    }
    return STATUS_OK;
}

void matrix_copy_free(MatrixCopy *matrix)
{
    array_free(&matrix->row_nodes, &matrix->row_starts, &matrix->columns, &matrix->values,
               &matrix->diagonal);
}
