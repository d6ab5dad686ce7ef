#include "mesh/operations/edit.h"
#include "mesh/operations/operations.h"
#include "mesh/partner.h"

bool mesh_can_rip(const Mesh *mesh, EdgeHandle thread)
{
    if (!mesh_has_edge(mesh, thread) || !edge_is_thread(mesh_edge(mesh, thread))) {
        return false;
    }
    for (int end = 0; end < 2; end++) {
        NodeHandle node = mesh_node_of(mesh, mesh_edge(mesh, thread)->verts[end]);
        if (!HANDLE_IS_SET(mesh_face_spoke(mesh, mesh_first_spoke(mesh, node)).edge)) {
            return false;
        }
    }
    return true;
}

/* What has no other side is an outline again. */
static void unmark_lone_sides(Edit *edit, NodeHandle node)
{
    const Mesh *mesh = edit->mesh;
    FOR_EACH_SPOKE (mesh, node, spoke) {
        if (edge_is_open_seam(mesh_edge(mesh, spoke.edge)) &&
            !HANDLE_IS_SET(mesh_partner(mesh, spoke.edge).edge)) {
            edit_edge(edit, spoke.edge)->flags &= ~(uint32_t)EDGE_SEWN;
        }
    }
}

Status mesh_rip(Mesh *mesh, EdgeHandle thread, MeshDiff *diff)
{
    Edit edit = {mesh, diff, STATUS_OK};
    const VertHandle *verts = mesh_edge(mesh, thread)->verts;
    NodeHandle ends[2] = {mesh_node_of(mesh, verts[0]), mesh_node_of(mesh, verts[1])};
    edit_remove_edge(&edit, thread);
    unmark_lone_sides(&edit, ends[0]);
    unmark_lone_sides(&edit, ends[1]);
    return edit.status;
}
