#include "gpu/kernels/nodes/tiles.h"

KERNEL(nodes_gather)
{
    int first = item * LANE_COUNT;
    int bin = first / BIN_ROWS;
    Quads force = load_quads(forces, first, 1);
    for (int source = source_starts[bin]; source < source_starts[bin + 1]; source += BIN_ROWS) {
        force.v =
            lanes3_add(force.v, gather_quads(corner_forces, sources + source + first % BIN_ROWS).v);
    }
    store_quads(forces, first, 1, force);
}

/* How far a row moves through the air in the step, along its normal. */
INLINE Lanes through_air(GLOBAL const float *row, Lanes3 shift)
{
    return lanes3_dot(tile_load3(row, ROW_NORMAL), shift) - tile_load(row, ROW_AIR);
}

/* The air's force goes with this times `through`. */
INLINE Lanes air_speed(GLOBAL const float *row, Lanes through)
{
    Lanes slow = tile_load(row, ROW_SLOW);
    return lanes_sqrt(at_least(through * through + slow * slow, TINY));
}

KERNEL(nodes_linearise)
{
    int first = item * LANE_COUNT;
    int bin = first / BIN_ROWS;
    GLOBAL const float *row = TILE_OF(rows, ROW_FIELDS);
    PREFETCH_TILE(rows, ROW_FIELDS);
    PREFETCH_TILE(mass, 2 * QUAD_FIELDS);
    PREFETCH_TILE(right, QUAD_FIELDS);
    PREFETCH_TILE(places, QUAD_FIELDS);
    PREFETCH_TILE(shifts, QUAD_FIELDS);
    PREFETCH_TILE(outside_forces, QUAD_FIELDS);
    prefetch_ints(sources, source_starts[bin + 1], 8);
    Lanes3 force = load_quads(outside_forces, first, 1).v;
    for (int source = source_starts[bin]; source < source_starts[bin + 1]; source += BIN_ROWS) {
        force =
            lanes3_add(force, gather_quads(corner_forces, sources + source + first % BIN_ROWS).v);
    }
    Lanes3 shift = load_quads(shifts, first, 1).v;
    Lanes inertia = tile_load(row, ROW_INERTIA);
    force = lanes3_add_scaled(force, lanes3_sub(tile_load3(row, ROW_TARGET), shift), inertia);

    Lanes3 normal = tile_load3(row, ROW_NORMAL);
    Lanes through = through_air(row, shift);
    Lanes speed = air_speed(row, through);
    Lanes drag = tile_load(row, ROW_DRAG);
    force = lanes3_add_scaled(force, normal, -drag * speed * through);
    RowBlock own = row_block_add_outer(
        row_block_diagonal(inertia),
        lanes3_scale(normal, drag * (speed + through * through / speed)), normal);

    Lanes zero = lanes_splat(0.0f);
    LaneMask is_free = lanes_greater(inertia, zero);
    store_quads(right, first, 1, quads(lanes3_select(is_free, force, lanes3_zero()), zero));
    store_quads(mass, 2 * first, 2, quads(lanes3(own.x.x, own.y.y, own.z.z), zero));
    store_quads(mass, 2 * first + 1, 2, quads(lanes3(own.x.y, own.x.z, own.y.z), zero));
    store_quads(places, first, 1,
                quads(lanes3_add(tile_load3(row, ROW_PLACE), shift),
                      lanes_select(is_free, lanes_splat(1.0f), zero)));
}

KERNEL(nodes_change)
{
    GLOBAL const float *row = TILE_OF(rows, ROW_FIELDS);
    Lanes3 shift = load_quads(shifts, item * LANE_COUNT, 1).v;
    Lanes3 move =
        lanes3_scale(load_quads(direction, item * LANE_COUNT, 1).v, lanes_splat(step_size));
    Lanes3 mean_offset =
        lanes3_add_scaled(lanes3_sub(shift, tile_load3(row, ROW_TARGET)), move, lanes_splat(0.5f));
    Lanes change = tile_load(row, ROW_INERTIA) * lanes3_dot(mean_offset, move);

    Lanes through = through_air(row, shift);
    Lanes further = lanes3_dot(tile_load3(row, ROW_NORMAL), move);
    Lanes before = air_speed(row, through);
    Lanes after = air_speed(row, through + further);
    Lanes cubes = further * (2.0f * through + further) / (3.0f * (before + after)) *
                  (before * before + before * after + after * after);
    partials[element_count / LANE_COUNT + item] =
        lanes_sum(change + tile_load(row, ROW_DRAG) * cubes);
}
