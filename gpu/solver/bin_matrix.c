#include "gpu/solver/bin_matrix.h"

#include <limits.h>
#include <string.h>

#include "base/sort.h"

static const int SLOT_VALUES[SLOT_KINDS] = {BLOCK_VALUES, DYAD_VALUES};

static bool is_used(Coupling coupling)
{
    return coupling.rows[0] >= 0 && coupling.rows[0] != coupling.rows[1];
}

static Status sort_by_row(HalfRows *rows, int row_count, const CouplingArray *list)
{
    const Coupling *couplings = list->items;
    int count = list->count;
    if (count > INT_MAX / BLOCK_VALUES - BIN_ROWS) {
        return STATUS_NO_MEMORY; /* kernels index by int */
    }
    TRY(array_resize_zeroed(&rows->starts, row_count + 1));
    TRY(array_resize(&rows->halves, 2LL * count));
    int *cursors = rows->starts.items + 1;
    for (int index = 0; index < count; index++) {
        if (is_used(couplings[index])) {
            cursors[couplings[index].rows[0]]++;
            cursors[couplings[index].rows[1]]++;
        }
    }
    lengths_to_cursors(&rows->starts);
    HalfCoupling *halves = rows->halves.items;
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

/* Dyads do not add up to one, so each has a slot of its own. */
static int place_dyads(int count, int *places, int *slot_depths)
{
    for (int half = 0; half < count; half++) {
        places[2 * half] = half;
        places[2 * half + 1] = 0;
        slot_depths[half] = 1;
    }
    return count;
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
    return STATUS_OK;
}

static void fill_slots(BinMatrix *matrix, int bin, SlotKind slot_kind)
{
    const HalfRows *rows = &matrix->rows[slot_kind];
    const int *starts = &rows->starts.items[bin * BIN_ROWS];
    const int *place = matrix->places.items;
    int first_slot = matrix->bins.items[bin].first_slots[slot_kind];
    for (int lane = 0; lane < BIN_ROWS; lane++) {
        int end = starts[lane + 1];
        for (int index = starts[lane]; index < end; index++, place += 2) {
            HalfCoupling half = rows->halves.items[index];
            int slot = first_slot + place[0];
            int source = matrix->slot_sources.items[slot] + place[1];
            uint32_t kind = 1U | (uint32_t)(half.source & 1) << BIN_ROWS;
            matrix->columns.items[slot * BIN_ROWS + lane] = half.column;
            matrix->sources.items[source * BIN_ROWS + lane] =
                SLOT_VALUES[slot_kind] * (half.source >> 1);
            matrix->source_kinds.items[source] |= kind << lane;
        }
    }
}

static Status lay_out_slots(BinMatrix *matrix, int bin, SlotKind kind)
{
    const HalfRows *rows = &matrix->rows[kind];
    const int *starts = &rows->starts.items[bin * BIN_ROWS];
    int half_count = starts[BIN_ROWS] - starts[0];
    TRY(array_resize_zeroed(&matrix->counts, half_count));
    TRY(array_resize(&matrix->places, 2LL * half_count));
    int slot_count = 0;
    for (int lane = 0; lane < BIN_ROWS && half_count > 0; lane++) {
        int *places = matrix->places.items + 2 * (starts[lane] - starts[0]);
        int count = starts[lane + 1] - starts[lane];
        int length = kind == SLOT_OF_DYADS
                         ? place_dyads(count, places, matrix->counts.items)
                         : place_row(matrix->marks.items, rows->halves.items + starts[lane], count,
                                     places, matrix->counts.items);
        slot_count = int_max(slot_count, length);
    }
    Bin *own = &matrix->bins.items[bin];
    own->first_slots[kind] = matrix->slot_sources.count - 1;
    own[1].first_slots[0] = own->first_slots[kind] + slot_count;
    own[1].first_value += slot_count * SLOT_VALUES[kind];
    TRY(add_slots(matrix, bin, slot_count, matrix->counts.items));
    fill_slots(matrix, bin, kind);
    return STATUS_OK;
}

static Status lay_out_bin(BinMatrix *matrix, int bin)
{
    Bin *own = &matrix->bins.items[bin];
    own[1].first_value = own->first_value;
    TRY(lay_out_slots(matrix, bin, SLOT_OF_BLOCKS));
    TRY(lay_out_slots(matrix, bin, SLOT_OF_DYADS));
    return halos_add(&matrix->halos, &matrix->columns, own->first_slots[0], &own->first_far);
}

/* Lists the blocks that join this bin to lower ones. */
static Status list_entries(BinMatrix *matrix, int bin, PairSet *pairs)
{
    int first = matrix->bins.items[bin].first_slots[0] * BIN_ROWS;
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
    size_t value_bytes = bin_matrix_value_bytes(matrix);
    TRY(buffer_lend_array(device, &matrix->device.bins, &matrix->bins));
    TRY(buffer_lend_array(device, &matrix->device.columns, &matrix->columns));
    TRY(buffer_lend_array(device, &matrix->device.slot_sources, &matrix->slot_sources));
    TRY(buffer_lend_array(device, &matrix->device.sources, &matrix->sources));
    TRY(buffer_lend_array(device, &matrix->device.source_kinds, &matrix->source_kinds));
    TRY(buffer_lend_array(device, &matrix->device.bin_pairs, &matrix->bin_pairs));
    TRY(lists_upload(&matrix->entries, device));
    TRY(halos_upload(&matrix->halos, device));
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
    TRY(array_resize_zeroed(&matrix->bins, matrix->bin_count + 1));
    TRY(array_resize_zeroed(&matrix->slot_sources, 1));
    TRY(array_resize_zeroed(&matrix->marks, matrix->bin_count * BIN_ROWS));
    TRY(array_resize_zeroed(&matrix->last_pairs, matrix->bin_count));
    matrix->bin_pairs.count = 0;
    TRY(array_push(&matrix->bin_pairs, matrix->bin_count));
    pairs_clear(pairs);
    return pairs_add_bodies(pairs, matrix->bin_count);
}

Status bin_matrix_set_pattern(BinMatrix *matrix, Device *device, int bin_count,
                              const Pattern *pattern, PairSet *pairs)
{
    matrix->bin_count = bin_count;
    TRY(start_empty(matrix, pairs));
    TRY(halos_start(&matrix->halos, device, bin_count));
    TRY(sort_by_row(&matrix->rows[SLOT_OF_BLOCKS], bin_count * BIN_ROWS, &pattern->blocks));
    TRY(sort_by_row(&matrix->rows[SLOT_OF_DYADS], bin_count * BIN_ROWS, &pattern->dyads));
    for (int bin = 0; bin < bin_count; bin++) {
        TRY(lay_out_bin(matrix, bin));
        TRY(list_entries(matrix, bin, pairs));
    }
    TRY(lists_sort(&matrix->entries, pairs->pairs.count));
    array_retire(&matrix->rows[SLOT_OF_BLOCKS].halves);
    array_retire(&matrix->rows[SLOT_OF_DYADS].halves);
    array_retire(&matrix->entries.added);
    return upload(matrix, device);
}

void bin_matrix_free(BinMatrix *matrix)
{
    buffers_free(&matrix->device.bins, &matrix->device.columns, &matrix->device.slot_sources,
                 &matrix->device.sources, &matrix->device.source_kinds, &matrix->device.values,
                 &matrix->device.inertia, &matrix->device.jacobi, &matrix->device.levers,
                 &matrix->device.row_levers, &matrix->device.bin_pairs);
    lists_free(&matrix->entries);
    halos_free(&matrix->halos);
    for (int kind = 0; kind < SLOT_KINDS; kind++) {
        array_free(&matrix->rows[kind].starts, &matrix->rows[kind].halves);
    }
    array_free(&matrix->bins, &matrix->columns, &matrix->slot_sources, &matrix->sources,
               &matrix->source_kinds, &matrix->bin_pairs, &matrix->marks, &matrix->last_pairs,
               &matrix->counts, &matrix->places);
}
