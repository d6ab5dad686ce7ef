#include "gpu/kernels/lanes/lanes.h"

KERNEL(probe_lanes)
{
    int first = item * LANE_COUNT;
    Quads far = gather_quads(source, indices + first);
    Quads own = load_quads(source, first, 1);
    store_quads(gathered, 2 * first, 2, far);
    store_quads(gathered, 2 * first + 1, 2, own);
    Lanes single = lanes_gather(source, ints_load(indices, first));
    Lanes root = lanes_sqrt(lanes_abs(single)) * scale;
    LaneMask both = mask_and(lanes_less(own.v.x, own.v.y), mask_not(lanes_less(own.v.z, own.w)));
    lanes_store(mixed, first,
                lanes_select(both, lanes_min(root, far.w), lanes_max(root, lanes_splat(0.5f))));
    Quad sums = quads_sum(own);
    partials[item] = lanes_sum(own.v.x) + 2.0f * QUAD_PART(sums, y) + 3.0f * QUAD_PART(sums, w);
}
