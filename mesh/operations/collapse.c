/* Topology is kept by the link condition (Dey, Edelsbrunner, Guha and Nekhayev 1999), with kept
 * edges in the part of the boundary. */
#include "mesh/operations/edit.h"
#include "mesh/operations/inversion.h"
#include "mesh/operations/operations.h"

/* A wing, as the collapse folds it: its side at the removed Vert goes onto its other side. */
typedef struct Fold {
    FaceHandle face;
    EdgeHandle edge;
    VertHandle gone, kept, tip;
    EdgeHandle gone_side, kept_side;
} Fold;

typedef struct Collapse {
    NodeHandle gone, kept;
    Fold folds[2]; /* both the same at a boundary */
    int count;
} Collapse;

static Collapse describe(const Mesh *mesh, EdgeHandle edge, NodeHandle gone)
{
    Wing wings[2];
    Collapse collapse = {.gone = gone, .count = mesh_wings(mesh, edge, wings)};
    for (int i = 0; i < collapse.count; i++) {
        const Wing *wing = &wings[i];
        const Face *face = mesh_face(mesh, wing->face);
        int side = face_side_of(face, wing->edge);
        bool leaves = mesh_node_of(mesh, wing->from).index == gone.index;
        VertHandle ends[2] = {wing->from, wing->to};
        EdgeHandle sides[2] = {face->edges[previous_corner(side)], face->edges[next_corner(side)]};
        collapse.folds[i] = (Fold){wing->face, wing->edge,     ends[!leaves], ends[leaves],
                                   wing->tip,  sides[!leaves], sides[leaves]};
        collapse.kept = mesh_node_of(mesh, ends[leaves]);
    }
    if (collapse.count == 1) {
        collapse.folds[1] = collapse.folds[0];
    }
    return collapse;
}

static bool is_fold(const Collapse *collapse, FaceHandle face)
{
    return face.index == collapse->folds[0].face.index ||
           face.index == collapse->folds[1].face.index;
}

static const Fold *fold_of(const Collapse *collapse, VertHandle gone)
{
    return &collapse->folds[collapse->folds[1].gone.index == gone.index];
}

/* Whether the Node's two Verts have a neighbour in common, other than `tip`: a seam's other tip. */
static bool is_between_seam_tips(const Mesh *mesh, const Fold folds[2], VertHandle tip)
{
    FOR_EACH_EDGE_OF_VERT (mesh, folds[0].gone, handle) {
        const Edge *edge = mesh_edge(mesh, handle);
        VertHandle far = edge->verts[!edge_end_of(edge, folds[0].gone)];
        if (far.index != tip.index &&
            HANDLE_IS_SET(mesh_edge_between_verts(mesh, folds[1].gone, far))) {
            return true;
        }
    }
    return false;
}

/* Each Vert must have one to go onto, and a seam must keep its two sides and its tip. */
static bool keeps_seams(const Mesh *mesh, const Collapse *collapse)
{
    const Fold *folds = collapse->folds;
    bool one_gone = folds[0].gone.index == folds[1].gone.index;
    bool one_kept = folds[0].kept.index == folds[1].kept.index;
    if (!one_gone && one_kept && is_between_seam_tips(mesh, folds, folds[0].kept)) {
        return false;
    }
    FOR_EACH_SPOKE (mesh, collapse->gone, spoke) {
        if (fold_of(collapse, spoke.vert)->gone.index != spoke.vert.index ||
            (one_gone && HANDLE_IS_SET(mesh_edge(mesh, spoke.edge)->twin))) {
            return false;
        }
    }
    return true;
}

static bool keeps_lines(const Mesh *mesh, const Collapse *collapse)
{
    int kept = 0;
    FOR_EACH_SPOKE (mesh, collapse->gone, spoke) {
        const Edge *edge = mesh_edge(mesh, spoke.edge);
        kept += (edge->flags & EDGE_KEPT) && !edge_is_second_twin(edge, spoke.edge);
    }
    const Fold *folds = collapse->folds;
    uint32_t sides =
        mesh_edge(mesh, folds[0].gone_side)->flags | mesh_edge(mesh, folds[1].gone_side)->flags;
    bool along = mesh_edge(mesh, folds[0].edge)->flags & EDGE_KEPT;
    return kept == (along ? 2 : 0) && !(sides & EDGE_KEPT);
}

static bool keeps_topology(const Mesh *mesh, const Collapse *collapse)
{
    NodeHandle tips[2] = {mesh_node_of(mesh, collapse->folds[0].tip),
                          mesh_node_of(mesh, collapse->folds[1].tip)};
    int others = 0;
    FOR_EACH_SPOKE (mesh, collapse->gone, spoke) {
        NodeHandle far = mesh_node_of(mesh, spoke.far);
        if (far.index == collapse->kept.index || far.index == tips[0].index ||
            far.index == tips[1].index || edge_is_thread(mesh_edge(mesh, spoke.edge))) {
            continue;
        }
        if (HANDLE_IS_SET(mesh_edge_between(mesh, far, collapse->kept))) {
            return false;
        }
        others++;
    }
    /* With no other neighbour, its one Face that is left could double a tetrahedron's fourth. */
    Wing wings[2];
    int count = others > 0 ? 0 : mesh_wings(mesh, collapse->folds[0].kept_side, wings);
    for (int i = 0; i < count; i++) {
        if (mesh_node_of(mesh, wings[i].tip).index == tips[1].index) {
            return false;
        }
    }
    return true;
}

static bool keeps_faces_upright(const Mesh *mesh, const Collapse *collapse)
{
    FOR_EACH_FACE_SPOKE (mesh, collapse->gone, spoke) {
        if (!is_fold(collapse, spoke.face) &&
            !stays_upright(mesh, spoke, twofold_of(mesh, fold_of(collapse, spoke.vert)->kept))) {
            return false;
        }
    }
    return true;
}

bool mesh_can_collapse(const Mesh *mesh, EdgeHandle edge, NodeHandle gone)
{
    if (!mesh_has_edge(mesh, edge) || !mesh_has_node(mesh, gone) ||
        (mesh_node(mesh, gone)->flags & NODE_FIXED)) {
        return false;
    }
    Collapse collapse = describe(mesh, edge, gone);
    return collapse.count > 0 && keeps_seams(mesh, &collapse) && keeps_lines(mesh, &collapse) &&
           keeps_faces_upright(mesh, &collapse) && keeps_topology(mesh, &collapse);
}

Status mesh_collapse(Mesh *mesh, EdgeHandle edge, NodeHandle gone, MeshDiff *diff)
{
    Edit edit = {mesh, diff, STATUS_OK};
    Collapse collapse = describe(mesh, edge, gone);
    const Fold *folds = collapse.folds;
    FOR_EACH_SPOKE (mesh, gone, spoke) {
        if (edge_is_thread(mesh_edge(mesh, spoke.edge))) {
            edit_remove_edge(&edit, spoke.edge); /* the loop already holds the next one */
        }
    }
    for (int i = 0; i < collapse.count; i++) {
        edit_remove_face(&edit, folds[i].face);
    }
    FOR_EACH_FACE_SPOKE (mesh, gone, spoke) {
        Face *face = edit_face(&edit, spoke.face);
        face->verts[face_corner_of(face, spoke.vert)] = fold_of(&collapse, spoke.vert)->kept;
    }
    for (int i = 0; i < collapse.count; i++) {
        FaceHandle beyond = mesh_edge(mesh, folds[i].gone_side)->faces[0];
        edit_replace_side(&edit, beyond, folds[i].gone_side, folds[i].kept_side);
        edit_remove_edge(&edit, folds[i].gone_side);
        if (mesh_has_edge(mesh, folds[i].edge)) {
            edit_remove_edge(&edit, folds[i].edge);
        }
    }
    for (int i = 0; i < collapse.count; i++) {
        edit_move_edges(&edit, folds[i].gone, folds[i].kept);
    }
    edit_remove_node(&edit, gone);
    return edit.status;
}
