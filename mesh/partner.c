#include "mesh/partner.h"

enum {
    KNOT_LIMIT = 32 /* far more panels than meet at a point */
};

/* Nodes that threads draw to one point. */
typedef struct Knot {
    NodeHandle nodes[KNOT_LIMIT];
    int count;
} Knot;

static bool knot_has(const Knot *knot, NodeHandle node)
{
    for (int i = 0; i < knot->count; i++) {
        if (knot->nodes[i].index == node.index) {
            return true;
        }
    }
    return false;
}

static void gather_knot(const Mesh *mesh, VertHandle vert, Knot *knot)
{
    knot->nodes[0] = mesh_node_of(mesh, vert);
    knot->count = 1;
    for (int i = 0; i < knot->count; i++) {
        FOR_EACH_SPOKE (mesh, knot->nodes[i], spoke) {
            NodeHandle far = mesh_node_of(mesh, spoke.far);
            if (edge_is_seam_thread(mesh, mesh_edge(mesh, spoke.edge)) &&
                knot->count < KNOT_LIMIT && !knot_has(knot, far)) {
                knot->nodes[knot->count++] = far;
            }
        }
    }
}

Partner mesh_partner(const Mesh *mesh, EdgeHandle edge)
{
    Partner found = {0};
    if (!edge_is_open_seam(mesh_edge(mesh, edge))) {
        return found;
    }
    Knot from;
    Knot to;
    gather_knot(mesh, mesh_edge(mesh, edge)->verts[0], &from);
    gather_knot(mesh, mesh_edge(mesh, edge)->verts[1], &to);
    for (int i = 0; i < to.count && !found.opposed; i++) {
        FOR_EACH_SPOKE (mesh, to.nodes[i], spoke) {
            if (!found.opposed && spoke.edge.index != edge.index &&
                edge_is_open_seam(mesh_edge(mesh, spoke.edge)) &&
                knot_has(&from, mesh_node_of(mesh, spoke.far))) {
                found = (Partner){spoke.edge, HANDLE_IS_SET(spoke.face)};
            }
        }
    }
    return found;
}
