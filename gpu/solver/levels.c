#include "gpu/solver/levels.h"

#include "gpu/launch.h"

enum {
    /* Larger groups make fewer levels, but each serves the one below less well. */
    GROUP_BODIES = 4
};

static Level top_level(const Levels *levels)
{
    return levels->list.items[levels->list.count - 1];
}

static Status start_with_bins(Levels *levels, LevelsInput input)
{
    levels->list.count = 0;
    levels->parents.count = 0;
    levels->positions.count = 0;
    levels->children.added.count = 0;
    levels->sources.added.count = 0;
    TRY(pairs_copy(&levels->pairs, input.pairs));
    Level bins = {.body_count = levels_body_count(levels), .pair_count = input.pairs->pairs.count};
    TRY(array_append(&levels->positions, input.centers, bins.body_count));
    TRY(array_resize_zeroed(&levels->strengths, bins.pair_count));
    const int *starts = input.entry_starts->items;
    for (int pair = 0; pair + 1 < input.entry_starts->count; pair++) {
        levels->strengths.items[pair] = (float)(starts[pair + 1] - starts[pair]);
    }
    /* A rigid body has only its terms to tell what is beside it. */
    for (int pair = bins.body_count; pair < bins.pair_count; pair++) {
        levels->strengths.items[pair] +=
            (float)(input.pairs->pairs.items[pair].low < rigid_bin_count(input.rigid_ends));
    }
    return array_push(&levels->list, bins);
}

static Status adopt(Levels *levels, int child, int group)
{
    int parent = levels_body_count(levels) + group;
    TRY(array_push(&levels->parents, parent));
    return lists_add(&levels->children, parent, child);
}

/* Any other bin is a group by itself. */
static Status group_rigid_bins(Levels *levels, const IntArray *rigid_ends)
{
    Vec3 *positions = levels->positions.items;
    int group = 0;
    for (int bin = 0; bin < levels->positions.count; bin++) {
        TRY(adopt(levels, bin, group));
        positions[group] = positions[bin];
        group += group >= rigid_ends->count || bin + 1 == rigid_ends->items[group];
    }
    levels->positions.count = group;
    return STATUS_OK;
}

/* Terms alone do not group bodies: layers in contact still slide. */
static Status group_bodies(Levels *levels, Level level)
{
    levels->links.count = 0;
    for (int index = level.body_count; index < level.pair_count; index++) {
        BodyPair pair = levels->pairs.pairs.items[level.first_pair + index];
        NodeLink link = {{pair.high - level.first_body, pair.low - level.first_body},
                         levels->strengths.items[level.first_pair + index]};
        if (link.strength > 0) {
            TRY(array_push(&levels->links, link));
        }
    }
    ClusterGraph graph = {.positions = levels->positions.items,
                          .node_count = level.body_count,
                          .links = levels->links.items,
                          .link_count = levels->links.count};
    TRY(clusters_make(&levels->groups, graph, GROUP_BODIES));
    for (int body = 0; body < level.body_count; body++) {
        TRY(adopt(levels, level.first_body + body, levels->groups.nodes.items[body].cluster));
    }
    return array_copy(&levels->positions, &levels->groups.centers);
}

static Status raise_pair(Levels *levels, int number)
{
    BodyPair pair = levels->pairs.pairs.items[number];
    int row = levels->parents.items[pair.high];
    int column = levels->parents.items[pair.low];
    int raised = 0;
    TRY(pairs_find(&levels->pairs, int_max(row, column), int_min(row, column), &raised));
    while (levels->strengths.count <= raised) {
        TRY(array_push(&levels->strengths, 0));
    }
    levels->strengths.items[raised] += levels->strengths.items[number];
    if (row >= column) {
        TRY(lists_add(&levels->sources, raised, 2 * number));
    }
    if (row <= column && pair.high != pair.low) {
        TRY(lists_add(&levels->sources, raised, 2 * number + 1));
    }
    return STATUS_OK;
}

/* Once the top's bodies are grouped. */
static Status add_level(Levels *levels)
{
    Level below = top_level(levels);
    Level level = {.first_body = levels_body_count(levels),
                   .body_count = levels->positions.count,
                   .first_pair = levels->pairs.pairs.count};
    TRY(pairs_add_bodies(&levels->pairs, level.body_count));
    for (int pair = below.first_pair; pair < level.first_pair; pair++) {
        TRY(raise_pair(levels, pair));
    }
    level.pair_count = levels->pairs.pairs.count - level.first_pair;
    return array_push(&levels->list, level);
}

static Status upload_starts(Levels *levels, Device *device, int most_small)
{
    SCRATCH IntArray starts = {0};
    levels->first_small = 1;
    for (int index = 0; index < levels->list.count; index++) {
        TRY(array_push(&starts, levels->list.items[index].first_body));
        levels->first_small +=
            levels->list.items[index].body_count > most_small && index + 1 < levels->list.count;
    }
    TRY(array_push(&starts, levels_body_count(levels)));
    return buffer_write_array(device, &levels->device.starts, &starts);
}

static Status upload(Levels *levels, Device *device)
{
    size_t bin_bytes = (size_t)levels->list.items[0].body_count * BIN_SUM_QUADS * QUAD_BYTES;
    size_t body_bytes = (size_t)levels_body_count(levels) * sizeof(float);
    size_t pair_bytes = (size_t)levels->pairs.pairs.count * sizeof(float);
    if (levels->list.count > 1) {
        TRY(lists_sort(&levels->children, levels_body_count(levels)));
        TRY(lists_sort(&levels->sources, levels->pairs.pairs.count));
        TRY(lists_upload(&levels->children, device));
        TRY(lists_upload(&levels->sources, device));
        TRY(buffer_write_array(device, &levels->device.parents, &levels->parents));
        TRY(buffer_reserve(device, &levels->device.offsets, 4 * body_bytes));
    }
    TRY(buffer_reserve(device, &levels->device.bin_sums, bin_bytes));
    TRY(buffer_write_array(device, &levels->device.pairs, &levels->pairs.pairs));
    TRY(buffer_reserve(device, &levels->device.centers, 4 * body_bytes));
    TRY(buffer_reserve(device, &levels->device.blocks, BODY_BLOCK_FLOATS * pair_bytes));
    TRY(buffer_reserve(device, &levels->device.inverses, BODY_BLOCK_FLOATS * body_bytes * 2));
    TRY(buffer_reserve(device, &levels->device.wrenches, SIX_FLOATS * body_bytes));
    TRY(buffer_zero(device, &levels->device.motions, SIX_FLOATS * body_bytes));
    return buffer_reserve(device, &levels->device.partials, body_bytes);
}

Status levels_plan(Levels *levels, Device *device, LevelsInput input)
{
    int least_count = levels->list.count;
    TRY(start_with_bins(levels, input));
    levels->joins_bins = rigid_bin_count(input.rigid_ends) > input.rigid_ends->count;
    if (levels->joins_bins) {
        TRY(group_rigid_bins(levels, input.rigid_ends));
        TRY(add_level(levels));
    }
    for (;;) {
        bool fits = false;
        if (levels->list.count >= least_count) {
            TRY(elimination_plan(&levels->top, device, &levels->pairs, top_level(levels),
                                 input.most_work, &fits));
        }
        if (fits) {
            TRY(upload_starts(levels, device, input.most_small));
            return upload(levels, device);
        }
        TRY(group_bodies(levels, top_level(levels)));
        TRY(add_level(levels));
    }
}

void levels_assemble(Levels *levels, Device *device)
{
    for (int index = 1; index < levels->list.count; index++) {
        Level below = levels->list.items[index - 1];
        Level level = levels->list.items[index];
        LAUNCH(device, center_groups, level.body_count, .first_body = level.first_body,
               .child_starts = levels->children.device_starts,
               .children = levels->children.device_values, .body_blocks = levels->device.blocks,
               .last_child = levels->children.values.count - 1,
               .are_rigid = index == 1 && levels->joins_bins,
               .child_to_block = below.first_pair - below.first_body,
               .centers = levels->device.centers, .offsets = levels->device.offsets,
               .inverses = levels->device.inverses);
        LAUNCH(device, couple_groups, level.pair_count, .first_block = level.first_pair,
               .last_source = levels->sources.values.count - 1,
               .block_bodies = levels->device.pairs, .source_starts = levels->sources.device_starts,
               .sources = levels->sources.device_values, .offsets = levels->device.offsets,
               .body_blocks = levels->device.blocks);
    }
    const Elimination *top = &levels->top;
    LAUNCH(device, factor_top, 1, .column_count = top->column_count,
           .column_starts = top->device.column_starts, .slot_bodies = top->device.slot_bodies,
           .slot_sources = top->device.slot_sources, .update_starts = top->updates.device_starts,
           .updates = top->updates.device_values, .body_blocks = levels->device.blocks,
           .body_slots = top->device.body_slots, .factor = top->device.factor,
           .inverses = levels->device.inverses);
}

void levels_restrict(Levels *levels, Device *device, Buffer *progress)
{
    int bin_count = levels->list.items[0].body_count;
    if (levels->first_small > 1) {
        LAUNCH(device, choose_step, 1, .bin_count = bin_count, .bin_sums = levels->device.bin_sums,
               .partials = levels->device.partials, .progress = progress);
    }
    for (int index = 1; index < levels->first_small; index++) {
        Level level = levels->list.items[index];
        LAUNCH(device, restrict_groups, level.body_count, .progress = progress,
               .first_body = level.first_body, .bin_count = bin_count,
               .last_child = levels->children.values.count - 1,
               .child_starts = levels->children.device_starts,
               .children = levels->children.device_values, .offsets = levels->device.offsets,
               .inverses = levels->device.inverses, .bin_sums = levels->device.bin_sums,
               .group_wrenches = levels->device.wrenches, .motions = levels->device.motions,
               .partials = levels->device.partials);
    }
}

void levels_prolong(Levels *levels, Device *device, const Buffer *progress)
{
    for (int index = levels->first_small - 2; index > 0; index--) {
        Level level = levels->list.items[index];
        LAUNCH(device, prolong_groups, level.body_count, .progress = progress,
               .first_body = level.first_body, .parents = levels->device.parents,
               .offsets = levels->device.offsets, .motions = levels->device.motions);
    }
}

void levels_free(Levels *levels)
{
    buffers_free(&levels->device.pairs, &levels->device.parents, &levels->device.centers,
                 &levels->device.offsets, &levels->device.blocks, &levels->device.inverses,
                 &levels->device.starts, &levels->device.bin_sums, &levels->device.wrenches,
                 &levels->device.motions, &levels->device.partials);
    pairs_free(&levels->pairs);
    lists_free(&levels->children);
    lists_free(&levels->sources);
    elimination_free(&levels->top);
    clusters_free(&levels->groups);
    array_free(&levels->list, &levels->parents, &levels->strengths, &levels->positions,
               &levels->links);
}
