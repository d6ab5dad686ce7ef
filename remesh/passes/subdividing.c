/* Cuts each face in four, by halving its sides and flipping the one diagonal that this leaves. */
#include "remesh/metric.h"
#include "remesh/remesher.h"

enum {
    MARK_VISITED = 1,
    MARK_UNEVEN = 2, /* one of its edges was too short to halve */
};

/* Its edges to the Nodes before it. A new Node has no mark, so no new edge is halved again. */
static Status halve_spokes(Remesher *remesher, NodeHandle node)
{
    const Mesh *mesh = remesher->mesh;
    ByteArray *marks = &remesher->marks;
    EdgeHandle edges[RING_LIMIT];
    int count = 0;
    marks->items[node.index] = MARK_VISITED;
    FOR_EACH_SPOKE (mesh, node, spoke) {
        int far = (int)mesh_node_of(mesh, spoke.far).index;
        if (far >= marks->count || !marks->items[far] ||
            edge_is_thread(mesh_edge(mesh, spoke.edge))) {
            continue;
        }
        if (count < RING_LIMIT && edge_length_squared(mesh, spoke.edge) > 1) {
            edges[count++] = spoke.edge;
        } else {
            marks->items[node.index] |= MARK_UNEVEN;
        }
    }
    for (int i = 0; i < count; i++) {
        NodeHandle added[2];
        /* Its twin or partner may have gone first. */
        if (mesh_has_edge(mesh, edges[i])) {
            TRY(try_split_with_partner(remesher, edges[i], 0.5, false, added));
        }
    }
    return STATUS_OK;
}

static Status halve_edges(Remesher *remesher)
{
    KeyedArray *order = &remesher->order;
    TRY(order_all_nodes(remesher));
    TRY(array_resize_zeroed(&remesher->marks, remesher->mesh->nodes.slots));
    int uneven = 0;
    for (int i = 0; i < order->count; i++) {
        Keyed entry = order->items[i];
        TRY(halve_spokes(remesher, mesh_node_from(remesher->mesh, (uint32_t)entry.value)));
        if (remesher->marks.items[entry.value] & MARK_UNEVEN) {
            order->items[uneven++] = entry;
        }
    }
    order->count = uneven;
    return STATUS_OK;
}

Status subdivide(Remesher *remesher)
{
    TRY(halve_edges(remesher));
    TRY(survey_edges(remesher));
    TRY(flip_until_stable(remesher));
    node_queue_clear(&remesher->touched);
    for (int i = 0; i < remesher->order.count; i++) {
        uint32_t slot = (uint32_t)remesher->order.items[i].value;
        TRY(node_queue_add(&remesher->touched, mesh_node_from(remesher->mesh, slot)));
    }
    return split_long_edges(remesher);
}
