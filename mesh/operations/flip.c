#include "mesh/operations/edit.h"
#include "mesh/operations/inversion.h"
#include "mesh/operations/operations.h"

bool mesh_can_flip(const Mesh *mesh, EdgeHandle edge)
{
    Wing wings[2];
    if (!mesh_has_edge(mesh, edge) || (mesh_edge(mesh, edge)->flags & EDGE_KEPT) ||
        mesh_wings(mesh, edge, wings) != 2) {
        return false;
    }
    Twofold from = twofold_of(mesh, wings[0].from);
    Twofold to = twofold_of(mesh, wings[0].to);
    Twofold left = twofold_of(mesh, wings[0].tip);
    Twofold right = twofold_of(mesh, wings[1].tip);
    /* The quadrilateral's normal, since a sliver's own may point anywhere. */
    Twofold before = {
        vec3_cross(vec3_sub(to.rest, from.rest), vec3_sub(left.rest, right.rest)),
        vec3_cross(vec3_sub(to.world, from.world), vec3_sub(left.world, right.world))};
    if (!twofold_faces(before, from, right, left) || !twofold_faces(before, to, left, right) ||
        !twofold_faces(twofold_cross(from, right, left), to, left, right)) {
        return false;
    }
    EdgeHandle existing =
        mesh_edge_between(mesh, mesh_node_of(mesh, wings[0].tip), mesh_node_of(mesh, wings[1].tip));
    return !HANDLE_IS_SET(existing);
}

Status mesh_flip(Mesh *mesh, EdgeHandle edge, MeshDiff *diff, EdgeHandle *added)
{
    Edit edit;
    TRY(edit_begin(&edit, mesh, diff, (EditRoom){.edges = 1, .faces = 2}));
    Wing wings[2] = {0};
    mesh_wings(mesh, edge, wings);
    EdgeHandle to_tip[2];
    EdgeHandle from_tip[2];
    for (int i = 0; i < 2; i++) {
        const Face *face = mesh_face(mesh, wings[i].face);
        to_tip[i] = face->edges[next_corner(face_side_of(face, edge))];
        from_tip[i] = face->edges[previous_corner(face_side_of(face, edge))];
        edit_remove_face(&edit, wings[i].face);
    }
    edit_remove_edge(&edit, edge);
    *added = edit_add_edge(&edit, wings[0].tip, wings[1].tip, 0);
    for (int i = 0; i < 2; i++) {
        edit_add_face(&edit, (Face){{wings[i].from, wings[!i].tip, wings[i].tip},
                                    {to_tip[!i], *added, from_tip[i]}});
    }
    return edit.status;
}
