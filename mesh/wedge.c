#include "mesh/wedge.h"

static int corner_at(const Mesh *mesh, FaceHandle handle, NodeHandle node)
{
    const VertHandle *verts = mesh_face(mesh, handle)->verts;
    return (mesh_node_of(mesh, verts[1]).index == node.index) +
           2 * (mesh_node_of(mesh, verts[2]).index == node.index);
}

/* Goes round from `first` until a boundary, the Node `last`, or `first` again. */
static bool gather(const Mesh *mesh, NodeHandle node, FaceHandle first, NodeHandle last,
                   Wedge *wedge)
{
    wedge->node = node;
    wedge->count = 0;
    wedge->closed = false;
    for (FaceHandle handle = first; HANDLE_IS_SET(handle) && !wedge->closed;) {
        if (wedge->count == WEDGE_LIMIT) {
            return false;
        }
        const Face *face = mesh_face(mesh, handle);
        int corner = corner_at(mesh, handle, node);
        wedge->spokes[wedge->count++] = mesh_spoke(mesh, face->verts[corner], face->edges[corner]);
        if (HANDLES_EQUAL(mesh_node_of(mesh, face->verts[previous_corner(corner)]), last)) {
            return true;
        }
        handle = mesh_face_across(mesh, handle, previous_corner(corner));
        wedge->closed = HANDLES_EQUAL(handle, first);
    }
    return !HANDLE_IS_SET(last);
}

bool wedge_of_fan(const Mesh *mesh, NodeHandle node, FaceHandle face, Wedge *fan)
{
    FaceHandle first = face;
    for (int turn = 0; turn < WEDGE_LIMIT; turn++) {
        FaceHandle before = mesh_face_across(mesh, first, corner_at(mesh, first, node));
        if (!HANDLE_IS_SET(before) || HANDLES_EQUAL(before, face)) {
            return gather(mesh, node, HANDLE_IS_SET(before) ? face : first, (NodeHandle){0}, fan);
        }
        first = before;
    }
    return false;
}

int wedge_place_of(const Mesh *mesh, const Wedge *wedge, NodeHandle far)
{
    for (int place = 0; place < wedge->count; place++) {
        if (HANDLES_EQUAL(mesh_node_of(mesh, wedge->spokes[place].far), far)) {
            return place;
        }
    }
    return -1;
}

Wedge wedge_part(const Wedge *fan, int first, int count)
{
    Wedge part = {.node = fan->node, .count = count};
    for (int i = 0; i < count; i++) {
        part.spokes[i] = fan->spokes[(first + i) % fan->count];
    }
    return part;
}

bool wedge_between(const Mesh *mesh, NodeHandle node, FaceHandle first, NodeHandle last,
                   Wedge *wedge)
{
    return gather(mesh, node, first, last, wedge);
}
