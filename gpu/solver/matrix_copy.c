#include <string.h>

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

/* One lane's dyad, as a whole block. See kernels/solver/dyads.h. */
static void expand_dyad(const float *fields, float block[BLOCK_VALUES])
{
    int32_t parts[3];
    for (int axis = 0; axis < 3; axis++) {
        memcpy(&parts[axis], &fields[axis * BIN_ROWS], sizeof *parts);
    }
    for (int index = 0; index < BLOCK_VALUES; index++) {
        block[index] =
            fields[3 * BIN_ROWS] * (float)((parts[index / 3] >> 16) * (int16_t)parts[index % 3]);
    }
}

/* Adds to the last row, which may have that column already. */
static Status add_block(MatrixCopy *matrix, int column, const float block[BLOCK_VALUES])
{
    int row = matrix->row_starts.count - 1;
    int at = matrix->row_starts.items[row];
    while (at < matrix->columns.count && matrix->columns.items[at] != column) {
        at++;
    }
    if (at == matrix->columns.count) {
        TRY(array_push(&matrix->columns, column));
        TRY(array_grow_zeroed(&matrix->values, (at + 1LL) * BLOCK_VALUES));
    }
    for (int index = 0; index < BLOCK_VALUES; index++) {
        matrix->values.items[at * BLOCK_VALUES + index] += block[index];
        matrix->diagonal.items[row * BLOCK_VALUES + index] -= block[index];
    }
    return STATUS_OK;
}

static Status copy_row(const BinMatrix *bins, const float *values, const int *copied_rows, int row,
                       MatrixCopy *matrix)
{
    const Bin *bin = &bins->bins.items[row / BIN_ROWS];
    const float *fields = values + bin->first_value * BIN_ROWS + row % BIN_ROWS;
    for (int slot = bin->first_slots[0]; slot < bin[1].first_slots[0]; slot++) {
        float block[BLOCK_VALUES];
        if (slot < bin->first_slots[SLOT_OF_DYADS]) {
            for (int index = 0; index < BLOCK_VALUES; index++, fields += BIN_ROWS) {
                block[index] = *fields;
            }
        } else {
            expand_dyad(fields, block);
            fields += DYAD_VALUES * BIN_ROWS;
        }
        int column = bins->columns.items[slot * BIN_ROWS + row % BIN_ROWS];
        TRY(column == row ? STATUS_OK : add_block(matrix, copied_rows[column], block));
    }
    return array_push(&matrix->row_starts, matrix->columns.count);
}

Status system_copy_matrix(System *system, MatrixCopy *matrix, Error *error)
{
    SCRATCH IntArray copied_rows = {0};
    TRY(list_rows(system, matrix, &copied_rows));
    TRY(copy_mass(system, matrix, error));
    size_t bytes = bin_matrix_value_bytes(&system->matrix);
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
