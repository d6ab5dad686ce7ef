/* In place of the paper's stencils and parity rule, nodes are numbered so that splitting every
 * quadrilateral through its lowest node does the same: cuts of long edges, then lattice points,
 * then cuts of short edges. */
#include "mesh/tetrahedra/fill/stuffing.h"

#include <stdlib.h>

#include "mesh/tetrahedra/cell.h"
#include "mesh/tetrahedra/fill/cuts.h"

/* A tetrahedron with every node on the surface is kept if it is inside and has this quality, the
 * sine of 15 degrees. */
static const double LEAST_SKIN_QUALITY = 0.26;

/* In spacings: a point this near the surface stays where it is, so that a box's are exact. */
static const double ROUNDING = 1e-9;

typedef struct Stuffing {
    const Lattice *lattice;
    const Shell *shell;
    const uint8_t *sides;
    Cuts cuts;
    KeyedArray nodes; /* by the pair_key of an edge's points, or of a point with itself */
    SolidMesh *mesh;
} Stuffing;

static Status add_node(Stuffing *work, int point, int other, Vec3 position)
{
    Keyed node = {pair_key(point, other), work->mesh->positions.count};
    TRY(array_push(&work->nodes, node));
    return array_push(&work->mesh->positions, position);
}

static int node_of(const Stuffing *work, int point, int other)
{
    return work->nodes.items[keyed_find(&work->nodes, pair_key(point, other))].value;
}

static Vec3 warped_position(const Stuffing *work, int point)
{
    Vec3 position = lattice_position(work->lattice, point);
    if (work->sides[point] != SIDE_ON) {
        return position;
    }
    int warp = keyed_find(&work->cuts.warps, (uint64_t)point);
    if (warp >= 0) {
        return work->cuts.all.items[work->cuts.warps.items[warp].value].position;
    }
    SurfacePoint nearest;
    face_tree_nearest(&work->shell->faces, position, INFINITY, &nearest);
    bool is_exact = vec3_distance(position, nearest.position) < ROUNDING * work->lattice->spacing;
    return is_exact ? position : nearest.position;
}

/* A cut in the middle of a flat square of four points adds nothing to the shape. Gives the point
 * that takes its place, which alternates so that diagonals lean no one way; or -1. */
static int stand_in_for(const Stuffing *work, const Cut *cut)
{
    const Lattice *lattice = work->lattice;
    if (cut->inside % 2 == 0 || cut->outside % 2 == 0) {
        return -1;
    }
    int corner = int_max(cut->inside, cut->outside) - 1;
    int parity = 0;
    int steps[3] = {0};
    for (int axis = 0, count = 0; axis < 3; axis++) {
        parity += lattice_layer(lattice, corner, axis);
        if (lattice->strides[axis] != abs(cut->inside - cut->outside)) {
            steps[count++] = lattice->strides[axis];
        }
    }
    int square_points[4] = {corner, corner + steps[0], corner + steps[1],
                            corner + steps[0] + steps[1]};
    Vec3 middle = vec3_lerp(lattice_position(lattice, square_points[0]),
                            lattice_position(lattice, square_points[3]), 0.5);
    double stray = vec3_distance(middle, cut->position);
    for (int index = 0; index < 4; index++) {
        int point = square_points[index];
        if (work->sides[point] != SIDE_ON) {
            return -1;
        }
        stray = larger(
            stray, vec3_distance(warped_position(work, point), lattice_position(lattice, point)));
    }
    return stray < ON_SURFACE * lattice->spacing ? square_points[parity % 2] : -1;
}

static Status add_cut_nodes(Stuffing *work, bool is_long)
{
    for (int index = 0; index < work->cuts.all.count; index++) {
        const Cut *cut = &work->cuts.all.items[index];
        if (cut_is_long(cut) == is_long) {
            TRY(add_node(work, cut->inside, cut->outside, cut->position));
        }
    }
    return STATUS_OK;
}

static Status add_nodes(Stuffing *work)
{
    TRY(add_cut_nodes(work, true));
    for (int point = 0; point < work->lattice->point_count; point++) {
        if (work->sides[point] != SIDE_OUTSIDE) {
            TRY(add_node(work, point, point, warped_position(work, point)));
        }
    }
    TRY(add_cut_nodes(work, false));
    TRY(sort_keyed(&work->nodes));
    for (int index = 0; index < work->cuts.all.count; index++) {
        const Cut *cut = &work->cuts.all.items[index];
        int point = stand_in_for(work, cut);
        if (point >= 0) {
            int found = keyed_find(&work->nodes, pair_key(cut->inside, cut->outside));
            work->nodes.items[found].value = node_of(work, point, point);
        }
    }
    return STATUS_OK;
}

static bool belongs_to_skin(const Stuffing *work, const int nodes[4])
{
    Vec3 corners[4];
    tetrahedron_corners(nodes, work->mesh->positions.items, corners);
    return tetrahedron_quality(corners) >= LEAST_SKIN_QUALITY &&
           shell_holds(work->shell, tetrahedron_centre(corners));
}

/* Inside first and outside last. Gives whether that mirrors the tetrahedron. */
static bool sort_by_side(const uint8_t *sides, int points[4])
{
    bool is_mirrored = false;
    for (int sorted = 1; sorted < 4; sorted++) {
        for (int at = sorted; at > 0 && sides[points[at]] > sides[points[at - 1]]; at--) {
            int swapped = points[at];
            points[at] = points[at - 1];
            points[at - 1] = swapped;
            is_mirrored = !is_mirrored;
        }
    }
    return is_mirrored;
}

/* What is left of a sorted tetrahedron: each corner is one of its points, or a cut between two. */
typedef struct Stencil {
    CellKind kind;
    int ends[CELL_PRISM][2];
} Stencil;

/* By the number of points inside, and outside. */
static const Stencil STENCILS[4][4] = {
    [1][1] = {CELL_TETRAHEDRON, {{0, 0}, {1, 1}, {2, 2}, {0, 3}}},
    [1][2] = {CELL_TETRAHEDRON, {{0, 0}, {1, 1}, {0, 2}, {0, 3}}},
    [1][3] = {CELL_TETRAHEDRON, {{0, 0}, {0, 1}, {0, 2}, {0, 3}}},
    [2][1] = {CELL_PYRAMID, {{0, 0}, {0, 3}, {1, 3}, {1, 1}, {2, 2}}},
    [2][2] = {CELL_PRISM, {{0, 0}, {0, 2}, {0, 3}, {1, 1}, {1, 2}, {1, 3}}},
    [3][1] = {CELL_PRISM, {{0, 0}, {1, 1}, {2, 2}, {0, 3}, {1, 3}, {2, 3}}},
};
static const Stencil WHOLE = {CELL_TETRAHEDRON, {{0, 0}, {1, 1}, {2, 2}, {3, 3}}};

static Status clip(Stuffing *work, int points[4])
{
    int counts[3] = {0};
    for (int corner = 0; corner < 4; corner++) {
        counts[work->sides[points[corner]]]++;
    }
    if (counts[SIDE_INSIDE] == 0 && counts[SIDE_OUTSIDE] > 0) {
        return STATUS_OK;
    }
    bool is_mirrored = sort_by_side(work->sides, points);
    const Stencil *stencil =
        counts[SIDE_OUTSIDE] ? &STENCILS[counts[SIDE_INSIDE]][counts[SIDE_OUTSIDE]] : &WHOLE;
    int nodes[CELL_PRISM] = {0};
    for (int corner = 0; corner < (int)stencil->kind; corner++) {
        nodes[corner] =
            node_of(work, points[stencil->ends[corner][0]], points[stencil->ends[corner][1]]);
    }
    bool has_collapsed = nodes[3] == nodes[1] || nodes[3] == nodes[2]; /* onto a cut's stand-in */
    if (has_collapsed || (counts[SIDE_ON] == 4 && !belongs_to_skin(work, nodes))) {
        return STATUS_OK;
    }
    TetrahedronArray *tetrahedra = &work->mesh->tetrahedra;
    int first = tetrahedra->count;
    TRY(solid_mesh_add_cell(work->mesh, stencil->kind, nodes));
    for (int index = first; is_mirrored && index < tetrahedra->count; index++) {
        tetrahedron_turn_over(&tetrahedra->items[index]);
    }
    return STATUS_OK;
}

/* Four tetrahedra stand round each of the three edges that start at a corner. */
static Status clip_round(Stuffing *work, int corner)
{
    const int *strides = work->lattice->strides;
    for (int axis = 0; axis < 3; axis++) {
        int second = strides[(axis + 1) % 3];
        int third = strides[(axis + 2) % 3];
        int centres[4] = {corner + 1, corner + 1 - second, corner + 1 - second - third,
                          corner + 1 - third};
        for (int turn = 0; turn < 4; turn++) {
            TRY(clip(work, (int[]){corner, corner + strides[axis], centres[turn],
                                   centres[(turn + 1) % 4]}));
        }
    }
    return STATUS_OK;
}

static Status clip_all(Stuffing *work, Cancel cancel, Error *error)
{
    const Lattice *lattice = work->lattice;
    for (int z = 1; z + 1 < lattice->cells[2]; z++) {
        TRY(cancel_poll(cancel, error));
        for (int y = 1; y + 1 < lattice->cells[1]; y++) {
            for (int x = 1; x + 1 < lattice->cells[0]; x++) {
                TRY(clip_round(work, lattice_point(lattice, x, y, z)));
            }
        }
    }
    return STATUS_OK;
}

Status stuff(const Lattice *lattice, const Shell *shell, ByteArray *sides, Cancel cancel,
             SolidMesh *mesh, Error *error)
{
    Stuffing work = {.lattice = lattice, .shell = shell, .sides = sides->items, .mesh = mesh};
    Status status = cuts_find(lattice, shell, sides, cancel, &work.cuts, error);
    if (status == STATUS_OK) {
        status = add_nodes(&work);
    }
    if (status == STATUS_OK) {
        status = clip_all(&work, cancel, error);
    }
    cuts_free(&work.cuts);
    array_free(&work.nodes);
    return status;
}
