/* An order of Nodes in which those that are close on the surface follow each other, so that work
 * on them finds its elements in the processor's cache. */
#include "remesh/remesher.h"
#include "spatial/bounds.h"

enum {
    CURVE_BITS = 16 /* for each coordinate */
};

/* The place along a Z curve (Morton 1966) of a point of the unit cube. */
static uint64_t curve_key(Vec3 point)
{
    double coordinates[3] = {point.x, point.y, point.z};
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t bits = (uint64_t)(clamped(coordinates[axis], 0, 1) * ((1 << CURVE_BITS) - 1));
        bits = (bits | bits << 16) & 0x0000ff0000ffU;
        bits = (bits | bits << 8) & 0x00f00f00f00fU;
        bits = (bits | bits << 4) & 0x0c30c30c30c3U;
        bits = (bits | bits << 2) & 0x249249249249U;
        key |= bits << axis;
    }
    return key;
}

Status order_touched_nodes(Remesher *remesher)
{
    const Mesh *mesh = remesher->mesh;
    const Vec3Array *input = &remesher->reference->surface.positions;
    Bounds bounds = bounds_of(input->items, input->count);
    double scale = 1 / vec3_distance(bounds.low, bounds.high);
    NodeHandleArray *touched = &remesher->touched.nodes;
    remesher->order.count = 0;
    for (int i = 0; i < touched->count; i++) {
        NodeHandle node = touched->items[i];
        Vec3 point = vec3_scale(vec3_sub(mesh_node(mesh, node)->position, bounds.low), scale);
        TRY(array_push(&remesher->order, (Keyed){curve_key(point), (int)node.index}));
    }
    touched->count = 0;
    return sort_keyed(&remesher->order);
}

Status order_all_nodes(Remesher *remesher)
{
    node_queue_clear(&remesher->touched);
    FOR_EACH_NODE (remesher->mesh, node) {
        TRY(node_queue_add(&remesher->touched, node));
    }
    return order_touched_nodes(remesher);
}
