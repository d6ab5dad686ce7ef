/* In place of the paper's stencils and parity rule, nodes are numbered so that splitting every
 * quadrilateral through its lowest node does the same: cuts of long edges, then lattice points,
 * then cuts of short edges. */
#include "mesh/tetrahedra/fill/stuffing.h"

#include "mesh/tetrahedra/cell.h"
#include "mesh/tetrahedra/fill/cuts.h"

/* A tetrahedron with every node on the surface is kept if it is inside and has this quality, the
 * sine of 15 degrees. */
static const double LEAST_SKIN_QUALITY = 0.26;

/* In spacings: a point this near the surface stays where it is, so that a box's are exact. */
static const double ROUNDING = 1e-9;

enum {
    POLLED_TETRAHEDRA = 1 << 16
};

typedef struct Stuffing {
    const Octree *octree;
    const Shell *shell;
    const uint8_t *sides;
    Background background;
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
    Vec3 position = octree_point_position(work->octree, point);
    if (work->sides[point] != SIDE_ON) {
        return position;
    }
    int warp = keyed_find(&work->cuts.warps, (uint64_t)point);
    if (warp >= 0) {
        return work->cuts.all.items[work->cuts.warps.items[warp].value].position;
    }
    SurfacePoint nearest;
    face_tree_nearest(&work->shell->faces, position, INFINITY, &nearest);
    bool is_exact =
        vec3_distance(position, nearest.position) < ROUNDING * work->octree->lattice->spacing;
    return is_exact ? position : nearest.position;
}

/* A cut in the middle of a flat square of four points adds nothing to the shape. Gives the point
 * that takes its place, which alternates so that diagonals lean no one way; or NO_POINT. */
static int stand_in_for(const Stuffing *work, const Cut *cut)
{
    const Octree *octree = work->octree;
    Site ends[2] = {octree_site_of(octree, cut->inside), octree_site_of(octree, cut->outside)};
    if (!octree_is_centre(octree, ends[0]) || !octree_is_centre(octree, ends[1])) {
        return NO_POINT;
    }
    int width = cube_width(ends[0]);
    int across = ends[0].at[0] != ends[1].at[0] ? 0 : ends[0].at[1] != ends[1].at[1] ? 1 : 2;
    int axes[2] = {across == 0, across == 2 ? 1 : 2};
    Site middle = site_between(ends[0], ends[1]);
    Site low = site_moved(site_moved(middle, axes[0], -width / 2), axes[1], -width / 2);
    int points[4];
    Vec3 positions[4];
    double stray = 0;
    for (int index = 0; index < 4; index++) {
        Site corner =
            site_moved(site_moved(low, axes[0], index % 2 * width), axes[1], index / 2 * width);
        Site on_side = site_moved(middle, axes[index / 2], index % 2 ? width / 2 : -width / 2);
        points[index] = octree_point_at(octree, corner);
        if (work->sides[points[index]] != SIDE_ON || octree_point_at(octree, on_side) != NO_POINT) {
            return NO_POINT;
        }
        positions[index] = octree_position(octree, corner);
        stray =
            larger(stray, vec3_distance(warped_position(work, points[index]), positions[index]));
    }
    stray = larger(stray, vec3_distance(vec3_lerp(positions[0], positions[3], 0.5), cut->position));
    int parity = (low.at[0] + low.at[1] + low.at[2]) / width % 2;
    return stray < ON_SURFACE * octree->lattice->spacing * width / CELL_STEPS ? points[parity]
                                                                              : NO_POINT;
}

static Status add_cut_nodes(Stuffing *work, bool is_long)
{
    for (int index = 0; index < work->cuts.all.count; index++) {
        const Cut *cut = &work->cuts.all.items[index];
        if (cut->is_long == is_long) {
            TRY(add_node(work, cut->inside, cut->outside, cut->position));
        }
    }
    return STATUS_OK;
}

static Status add_nodes(Stuffing *work)
{
    TRY(add_cut_nodes(work, true));
    for (int point = 0; point < octree_point_count(work->octree); point++) {
        if (work->sides[point] != SIDE_OUTSIDE) {
            TRY(add_node(work, point, point, warped_position(work, point)));
        }
    }
    TRY(add_cut_nodes(work, false));
    TRY(sort_keyed(&work->nodes));
    for (int index = 0; index < work->cuts.all.count; index++) {
        const Cut *cut = &work->cuts.all.items[index];
        int point = stand_in_for(work, cut);
        if (point != NO_POINT) {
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

static Status warp_and_clip(Stuffing *work, ByteArray *sides, Cancel cancel, Error *error)
{
    Background *background = &work->background;
    TRY(background_build(work->octree, sides, cancel, background, error));
    TRY(cuts_find(work->octree, background, work->shell, sides, cancel, &work->cuts, error));
    TRY(add_nodes(work));
    for (int index = 0; index < background->count; index++) {
        TRY(index % POLLED_TETRAHEDRA == 0 ? cancel_poll(cancel, error) : STATUS_OK);
        TRY(clip(work, background->items[index].points));
    }
    return STATUS_OK;
}

Status stuff(const Octree *octree, const Shell *shell, ByteArray *sides, Cancel cancel,
             SolidMesh *mesh, Error *error)
{
    Stuffing work = {.octree = octree, .shell = shell, .sides = sides->items, .mesh = mesh};
    Status status = warp_and_clip(&work, sides, cancel, error);
    cuts_free(&work.cuts);
    array_free(&work.background, &work.nodes);
    return status;
}
