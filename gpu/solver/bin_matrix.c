#include "gpu/solver/bin_matrix.h"

#include <limits.h>
#include <string.h>

#include "base/sort.h"
#include "gpu/kernels/solver/layout.h"

static bool is_used(Coupling coupling)
{
    return coupling.rows[0] >= 0 && coupling.rows[0] != coupling.rows[1];
}

static Status sort_by_row(BinMatrix *matrix, const Coupling *couplings, int count)
{
    TRY(array_resize_zeroed(&matrix->row_starts, matrix->bin_count * BIN_ROWS + 1));
    TRY(array_resize(&matrix->halves, 2LL * count));
    int *cursors = matrix->row_starts.items + 1;
    for (int index = 0; index < count; index++) {
        if (is_used(couplings[index])) {
            cursors[couplings[index].rows[0]]++;
            cursors[couplings[index].rows[1]]++;
        }
    }
    lengths_to_cursors(&matrix->row_starts);
    HalfCoupling *halves = matrix->halves.items;
    for (int index = 0; index < count; index++) {
        Coupling coupling = couplings[index];
        if (is_used(coupling)) {
            halves[cursors[coupling.rows[0]]++] = (HalfCoupling){coupling.rows[1], 2 * index};
            halves[cursors[coupling.rows[1]]++] = (HalfCoupling){coupling.rows[0], 2 * index + 1};
        }
    }
    return STATUS_OK;
}

/* Gives each of a row's halves a place: its slot in the bin, and its turn among that slot's
 * sources. Columns with several sources come first, so that they share slots across the bin.
 * Returns the row's length. These loops avoid branches, which could not be predicted. */
static int place_row(int *marks, const HalfCoupling *halves, int count, int *places,
                     int *slot_depths)
{
    int length = 0;
    int repeated = 0;
    for (int half = 0; half < count; half++) {
        int turn = marks[halves[half].column]++;
        places[2 * half + 1] = turn;
        length += turn == 0;
        repeated += turn == 1;
    }
    int next_repeated = 0;
    int next_single = repeated;
    for (int half = 0; half < count; half++) {
        /* A mark turns from the number of sources into the complement of the slot. */
        int mark = marks[halves[half].column];
        int fresh = next_repeated + (mark == 1) * (next_single - next_repeated);
        int slot = ~mark + (mark > 0) * (fresh - ~mark);
        next_single += mark == 1;
        next_repeated += mark > 1;
        marks[halves[half].column] = ~slot;
        places[2 * half] = slot;
        slot_depths[slot] = int_max(slot_depths[slot], mark);
    }
    for (int half = 0; half < count; half++) {
        marks[halves[half].column] = 0;
    }
    return length;
}

static Status add_slots(BinMatrix *matrix, int bin, int slot_count, const int *slot_depths)
{
    int first_column = matrix->columns.count;
    TRY(array_resize(&matrix->columns, first_column + (int64_t)slot_count * BIN_ROWS));
    int first_source = matrix->source_kinds.count;
    int end = first_source;
    for (int slot = 0; slot < slot_count; slot++) {
        int *columns = &matrix->columns.items[first_column + slot * BIN_ROWS];
        for (int lane = 0; lane < BIN_ROWS; lane++) {
            columns[lane] = bin * BIN_ROWS + lane;
        }
        end += slot_depths[slot];
        TRY(array_push(&matrix->slot_sources, end));
    }
    int first_index = matrix->sources.count;
    TRY(array_resize(&matrix->source_kinds, end));
    TRY(array_resize(&matrix->sources, (int64_t)end * BIN_ROWS));
    if (end > first_source) {
        size_t bytes = (size_t)(end - first_source) * sizeof(int);
        memset(matrix->source_kinds.items + first_source, 0, bytes);
        memset(matrix->sources.items + first_index, 0, bytes * BIN_ROWS);
    }
    return array_push(&matrix->bin_slots, matrix->slot_sources.count - 1);
}

static void fill_slots(BinMatrix *matrix, int bin)
{
    const int *starts = &matrix->row_starts.items[bin * BIN_ROWS];
    const int *place = matrix->places.items;
    int first_slot = matrix->bin_slots.items[bin];
    for (int lane = 0; lane < BIN_ROWS; lane++) {
        int end = starts[lane + 1];
        for (int index = starts[lane]; index < end; index++, place += 2) {
            HalfCoupling half = matrix->halves.items[index];
            int slot = first_slot + place[0];
            int source = matrix->slot_sources.items[slot] + place[1];
            uint32_t kind = 1U | (uint32_t)(half.source & 1) << BIN_ROWS;
            matrix->columns.items[slot * BIN_ROWS + lane] = half.column;
            matrix->sources.items[source * BIN_ROWS + lane] = BLOCK_VALUES * (half.source >> 1);
            matrix->source_kinds.items[source] |= kind << lane;
        }
    }
}

static Status lay_out_bin(BinMatrix *matrix, int bin)
{
    const int *starts = &matrix->row_starts.items[bin * BIN_ROWS];
    int half_count = starts[BIN_ROWS] - starts[0];
    TRY(array_resize_zeroed(&matrix->counts, half_count));
    TRY(array_resize(&matrix->places, 2LL * half_count));
    int slot_count = 0;
    for (int lane = 0; lane < BIN_ROWS && half_count > 0; lane++) {
        int *places = matrix->places.items + 2 * (starts[lane] - starts[0]);
        int length = place_row(matrix->marks.items, matrix->halves.items + starts[lane],
                               starts[lane + 1] - starts[lane], places, matrix->counts.items);
        slot_count = int_max(slot_count, length);
    }
    TRY(add_slots(matrix, bin, slot_count, matrix->counts.items));
    fill_slots(matrix, bin);
    return STATUS_OK;
}

/* Lists the blocks that join this bin to lower ones. */
static Status list_entries(BinMatrix *matrix, int bin, PairSet *pairs)
{
    int first = matrix->bin_slots.items[bin] * BIN_ROWS;
    int end = matrix->columns.count;
    TRY(array_resize(&matrix->places, end - first));
    int *outward = matrix->places.items;
    int count = 0;
    for (int entry = first; entry < end; entry++) {
        outward[count] = entry;
        count += matrix->columns.items[entry] < bin * BIN_ROWS;
    }
    int first_pair = pairs->pairs.count;
    for (int index = 0; index < count; index++) {
        int other = matrix->columns.items[outward[index]] / BIN_ROWS;
        if (matrix->last_pairs.items[other] < first_pair) {
            matrix->last_pairs.items[other] = pairs->pairs.count;
            TRY(pairs_add(pairs, bin, other));
        }
        TRY(lists_add(&matrix->entries, matrix->last_pairs.items[other], outward[index]));
    }
    return array_push(&matrix->bin_pairs, pairs->pairs.count);
}

static Status upload(BinMatrix *matrix, Device *device)
{
    if (matrix->columns.count > INT_MAX / BLOCK_VALUES) {
        return STATUS_NO_MEMORY; /* kernels index by int */
    }
    size_t row_bytes = (size_t)matrix->bin_count * BIN_ROWS * sizeof(float);
    size_t value_bytes = (size_t)matrix->columns.count * BLOCK_VALUES * sizeof(float);
    TRY(buffer_lend_array(device, &matrix->device.bin_slots, &matrix->bin_slots));
    TRY(buffer_lend_array(device, &matrix->device.columns, &matrix->columns));
    TRY(buffer_lend_array(device, &matrix->device.slot_sources, &matrix->slot_sources));
    TRY(buffer_lend_array(device, &matrix->device.sources, &matrix->sources));
    TRY(buffer_lend_array(device, &matrix->device.source_kinds, &matrix->source_kinds));
    TRY(buffer_lend_array(device, &matrix->device.bin_pairs, &matrix->bin_pairs));
    TRY(lists_upload(&matrix->entries, device));
    TRY(buffer_reserve(device, &matrix->device.values, value_bytes));
    TRY(buffer_reserve(device, &matrix->device.inertia, SYMMETRIC_VALUES * row_bytes));
    TRY(buffer_reserve(device, &matrix->device.jacobi, SYMMETRIC_VALUES * row_bytes));
    TRY(buffer_reserve(device, &matrix->device.levers, 4 * row_bytes));
    return buffer_reserve(device, &matrix->device.row_levers, 4 * row_bytes);
}

static Status start_empty(BinMatrix *matrix, PairSet *pairs)
{
    matrix->columns.count = 0;
    matrix->sources.count = 0;
    matrix->source_kinds.count = 0;
    matrix->entries.added.count = 0;
    TRY(array_resize_zeroed(&matrix->bin_slots, 1));
    TRY(array_resize_zeroed(&matrix->slot_sources, 1));
    TRY(array_resize_zeroed(&matrix->marks, matrix->bin_count * BIN_ROWS));
    TRY(array_resize_zeroed(&matrix->last_pairs, matrix->bin_count));
    matrix->bin_pairs.count = 0;
    TRY(array_push(&matrix->bin_pairs, matrix->bin_count));
    pairs_clear(pairs);
    return pairs_add_bodies(pairs, matrix->bin_count);
}

Status bin_matrix_set_pattern(BinMatrix *matrix, Device *device, int bin_count,
                              const Coupling *couplings, int count, PairSet *pairs)
{
    if (count > INT_MAX / BLOCK_VALUES - BIN_ROWS) {
        return STATUS_NO_MEMORY; /* kernels index by int */
    }
    matrix->bin_count = bin_count;
    TRY(start_empty(matrix, pairs));
    TRY(sort_by_row(matrix, couplings, count));
    for (int bin = 0; bin < bin_count; bin++) {
        TRY(lay_out_bin(matrix, bin));
        TRY(list_entries(matrix, bin, pairs));
    }
    TRY(lists_sort(&matrix->entries, pairs->pairs.count));
    array_retire(&matrix->halves);
    array_retire(&matrix->entries.added);
    return upload(matrix, device);
}

void bin_matrix_free(BinMatrix *matrix)
{
    buffers_free(&matrix->device.bin_slots, &matrix->device.columns, &matrix->device.slot_sources,
                 &matrix->device.sources, &matrix->device.source_kinds, &matrix->device.values,
                 &matrix->device.inertia, &matrix->device.jacobi, &matrix->device.levers,
                 &matrix->device.row_levers, &matrix->device.bin_pairs);
    lists_free(&matrix->entries);
    array_free(&matrix->bin_slots, &matrix->columns, &matrix->slot_sources, &matrix->sources,
               &matrix->source_kinds, &matrix->row_starts, &matrix->halves, &matrix->bin_pairs,
               &matrix->marks, &matrix->last_pairs, &matrix->counts, &matrix->places);
}
