#include "gpu/system.h"

#include <stdlib.h>

#include "gpu/driver.h"
#include "gpu/launch.h"
#include "gpu/solver/parts.h"

/* What the top level's factor may cost, in products of 6x6 blocks. Past this for each bin, another
 * level costs less than the iterations that it adds. */
static const double TOP_WORK_PER_BIN = 30;
/* On a GPU, where one work item does it all: about four bodies. */
static const double LEAST_TOP_WORK = 10;

enum {
    /* Up to so many bodies, one team takes less time over a level than a launch does. */
    MOST_SMALL_BODIES = 2048,
    MOST_SMALL_HOST_BODIES = 256,
};

Status system_create(Device *device, System **system)
{
    *system = calloc(1, sizeof **system);
    if (!*system) {
        return STATUS_NO_MEMORY;
    }
    (*system)->device = device;
    (*system)->is_serial_slow = device_info(device)->is_gpu;
    (*system)->most_small = device->is_host ? MOST_SMALL_HOST_BODIES : MOST_SMALL_BODIES;
    return STATUS_OK;
}

void system_free(System *system)
{
    if (!system) {
        return;
    }
    buffers_free(&system->buffers.blocks, &system->buffers.dyads, &system->buffers.mass,
                 &system->buffers.places, &system->buffers.right, &system->buffers.solution,
                 &system->progress, &system->direction, &system->product, &system->residual);
    clusters_free(&system->clusters);
    bin_matrix_free(&system->matrix);
    terms_free(&system->terms);
    pairs_free(&system->pairs);
    levels_free(&system->levels);
    array_free(&system->node_rows, &system->row_nodes, &system->rigid_nodes, &system->rigid_ends);
    free(system);
}

Status system_set_rigid(System *system, const NodeRangeArray *ranges)
{
    system->rigid_ends.count = 0;
    for (int index = 0, bins = 0; index < ranges->count; index++) {
        bins += padded_count(ranges->items[index].end - ranges->items[index].first) / BIN_ROWS;
        TRY(array_push(&system->rigid_ends, bins));
    }
    return array_copy(&system->rigid_nodes, ranges);
}

Status system_order(System *system, const Vec3 *positions, int node_count, const NodeLink *links,
                    int link_count)
{
    Clusters *clusters = &system->clusters;
    ClusterGraph graph = {positions,
                          node_count,
                          links,
                          link_count,
                          system->rigid_nodes.items,
                          system->rigid_nodes.count};
    TRY(clusters_make(clusters, graph, BIN_ROWS));
    /* On a GPU, empty bins fill the last work group. */
    while (system->device->lane_count == 1 &&
           cluster_count(clusters) * BIN_ROWS % GROUP_ITEMS != 0) {
        TRY(array_push(&clusters->starts, node_count));
        TRY(array_push(&clusters->centers, positions[0]));
    }
    TRY(array_resize(&system->node_rows, node_count));
    TRY(array_resize(&system->row_nodes, (int64_t)cluster_count(clusters) * BIN_ROWS));
    for (int row = 0; row < system->row_nodes.count; row++) {
        int member = clusters->starts.items[row / BIN_ROWS] + row % BIN_ROWS;
        bool is_padding = member >= clusters->starts.items[row / BIN_ROWS + 1];
        system->row_nodes.items[row] = is_padding ? -1 : clusters->members.items[member];
        if (!is_padding) {
            system->node_rows.items[clusters->members.items[member]] = row;
        }
    }
    return STATUS_OK;
}

int system_row_count(const System *system)
{
    return system->row_nodes.count;
}

const int *system_node_rows(const System *system)
{
    return system->node_rows.items;
}

const int *system_row_nodes(const System *system)
{
    return system->row_nodes.items;
}

static Status reserve_buffers(System *system, const Pattern *pattern)
{
    Device *device = system->device;
    size_t row_bytes = (size_t)system_row_count(system) * sizeof(float);
    size_t block_bytes = (size_t)padded_count(pattern->blocks.count) * BLOCK_VALUES * sizeof(float);
    TRY(buffer_reserve(device, &system->buffers.blocks, block_bytes));
    TRY(buffer_reserve(device, &system->buffers.dyads, (size_t)pattern->dyads.count * QUAD_BYTES));
    TRY(buffer_reserve(device, &system->buffers.mass, 8 * row_bytes));
    TRY(buffer_reserve(device, &system->buffers.places, 4 * row_bytes));
    TRY(buffer_reserve(device, &system->buffers.right, 4 * row_bytes));
    TRY(buffer_zero(device, &system->buffers.solution, 4 * row_bytes));
    TRY(buffer_reserve(device, &system->direction, 4 * row_bytes));
    TRY(buffer_reserve(device, &system->product, 3 * row_bytes));
    TRY(buffer_reserve(device, &system->residual, 3 * row_bytes));
    return buffer_reserve(device, &system->progress, PROGRESS_FLOATS * sizeof(float));
}

Status system_set_pattern(System *system, const Pattern *pattern, Error *error)
{
    TRY(bin_matrix_set_pattern(&system->matrix, system->device, cluster_count(&system->clusters),
                               pattern, &system->pairs));
    TRY(reserve_buffers(system, pattern));
    return system_restart(system, error);
}

static int pattern_pairs(const System *system)
{
    return system->matrix.entries.starts.count - 1;
}

Status system_restart(System *system, Error *error)
{
    system->planned_pairs = 0;
    system->levels.list.count = 0;
    pairs_truncate(&system->pairs, pattern_pairs(system));
    return system_set_terms(system, NULL, (TermList){0}, error);
}

const SystemBuffers *system_buffers(const System *system)
{
    return &system->buffers;
}

Status system_set_terms(System *system, Pool *pool, TermList terms, Error *error)
{
    TRY(terms_set(&system->terms, system->device, pool, terms, &system->pairs));
    return device_check(system->device, error);
}

Status system_plan(System *system)
{
    if (system->matrix.bin_count == 0 || system->planned_pairs == system->pairs.pairs.count) {
        return STATUS_OK;
    }
    LevelsInput input = {.pairs = &system->pairs,
                         .centers = system->clusters.centers.items,
                         .entry_starts = &system->matrix.entries.starts,
                         .rigid_ends = &system->rigid_ends,
                         .most_small = system->most_small,
                         .most_work = system->is_serial_slow
                                          ? LEAST_TOP_WORK
                                          : TOP_WORK_PER_BIN * system->matrix.bin_count};
    TRY(levels_plan(&system->levels, system->device, input));
    system->planned_pairs = system->pairs.pairs.count;
    return STATUS_OK;
}

static void assemble_rows(System *system)
{
    const BinMatrix *matrix = &system->matrix;
    LAUNCH(system->device, center_bins, matrix->bin_count, .places = system->buffers.places,
           .centers = system->levels.device.centers, .levers = matrix->device.levers,
           .row_levers = matrix->device.row_levers);
    LAUNCH(system->device, assemble_bins, matrix->bin_count, .bins = matrix->device.bins,
           .columns = matrix->device.columns, .slot_sources = matrix->device.slot_sources,
           .sources = matrix->device.sources, .source_kinds = matrix->device.source_kinds,
           .last_source = matrix->source_kinds.count - 1, .blocks = system->buffers.blocks,
           .dyads = system->buffers.dyads, .mass = system->buffers.mass,
           .levers = matrix->device.levers, .row_terms = system->terms.device.row_terms,
           .bin_blocks = system->terms.device.bin_blocks, .has_terms = system->terms.count > 0,
           .rigid_bins = rigid_bin_count(&system->rigid_ends),
           .bin_pairs = matrix->device.bin_pairs, .entry_starts = matrix->entries.device_starts,
           .entries = matrix->entries.device_values, .values = matrix->device.values,
           .inertia = matrix->device.inertia, .jacobi = matrix->device.jacobi,
           .body_blocks = system->levels.device.blocks);
}

static void assemble_terms(System *system)
{
    const Terms *terms = &system->terms;
    int pattern_blocks = pattern_pairs(system);
    if (terms->shared_count == 0 && system->pairs.pairs.count == pattern_blocks) {
        return;
    }
    LAUNCH(system->device, couple_terms, system->pairs.pairs.count,
           .block_bodies = system->levels.device.pairs, .levers = system->matrix.device.levers,
           .pattern_blocks = pattern_blocks, .has_terms = terms->shared_count > 0,
           .term_starts = terms->by_pair.device_starts, .terms = terms->by_pair.device_values,
           .term_rows = terms->device.rows, .term_values = terms->device.values,
           .body_blocks = system->levels.device.blocks);
}

Status system_assemble(System *system, Error *error)
{
    if (system->matrix.bin_count == 0) {
        return STATUS_OK;
    }
    TRY(system_plan(system));
    assemble_rows(system);
    assemble_terms(system);
    levels_assemble(&system->levels, system->device);
    return device_check(system->device, error);
}
