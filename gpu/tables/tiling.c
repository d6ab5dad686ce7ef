#include "gpu/tables/tiling.h"

#include "base/sort.h"
#include "gpu/buffer.h"
#include "gpu/kernels/nodes/layout.h"

Status tiling_place(Tiling *tiling, int bins)
{
    int *places = tiling->places.items;
    tiling->count = padded_count(tiling->places.count + 1);
    TRY(array_resize_zeroed(&tiling->tallies, bins + 1));
    TRY(array_resize(&tiling->elements, tiling->places.count));
    int *next_places = tiling->tallies.items + 1;
    for (int element = 0; element < tiling->places.count; element++) {
        next_places[places[element] / BIN_ROWS]++;
    }
    lengths_to_cursors(&tiling->tallies);
    for (int element = 0; element < tiling->places.count; element++) {
        places[element] = next_places[places[element] / BIN_ROWS]++;
        tiling->elements.items[places[element]] = element;
    }
    return STATUS_OK;
}

/* Counts each row's forces in `tallies`, and lists them too if `sources` is given. */
static void tally_sources(const Tiling *tiling, const int *rows, int node_count, int field_count,
                          int *sources)
{
    for (int place = 0; place < tiling->places.count; place++) {
        for (int node = 0; node < node_count; node++) {
            int row = rows[TILE_INDEX(place, node, field_count)];
            int rank = tiling->tallies.items[row]++;
            if (sources) {
                int start = tiling->source_starts.items[row / BIN_ROWS];
                sources[start + rank * BIN_ROWS + row % BIN_ROWS] =
                    TILE_INDEX(place, node, node_count);
            }
        }
    }
}

Status tiling_list_sources(Tiling *tiling, const int *rows, int node_count, int field_count,
                           int bins)
{
    TRY(array_resize_zeroed(&tiling->tallies, bins * BIN_ROWS));
    TRY(array_resize_zeroed(&tiling->source_starts, bins + 1));
    tally_sources(tiling, rows, node_count, field_count, NULL);
    int *starts = tiling->source_starts.items;
    for (int bin = 0; bin < bins; bin++) {
        int longest = 0;
        for (int row = bin * BIN_ROWS; row < (bin + 1) * BIN_ROWS; row++) {
            longest = int_max(longest, tiling->tallies.items[row]);
            tiling->tallies.items[row] = 0;
        }
        starts[bin + 1] = starts[bin] + longest * BIN_ROWS;
    }
    TRY(array_resize(&tiling->sources, starts[bins]));
    for (int source = 0; source < starts[bins]; source++) {
        tiling->sources.items[source] = TILE_INDEX(tiling->count - 1, 0, node_count);
    }
    tally_sources(tiling, rows, node_count, field_count, tiling->sources.items);
    return STATUS_OK;
}

void tiling_put(const Tiling *tiling, float *table, int element, const float *fields,
                int field_count)
{
    float *first = &table[TILE_INDEX(tiling->places.items[element], 0, field_count)];
    for (int field = 0; field < field_count; field++) {
        first[(ptrdiff_t)field * BIN_ROWS] = fields[field];
    }
}

void tiling_free(Tiling *tiling)
{
    array_free(&tiling->places, &tiling->elements, &tiling->source_starts, &tiling->sources,
               &tiling->tallies);
}
