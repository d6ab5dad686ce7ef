#include "mesh/tetrahedra/fill/improve/sharpen.h"

#include "mesh/tetrahedra/fill/improve/smoothing.h"

/* In spacings: how far a node may go to a corner, and how far from the surface the middle of an
 * edge must be for it to count as cutting a crease. */
static const double CORNER_REACH = 1.2;
static const double CHAMFER = 0.01;

/* In an edge's lengths: how near its middle a crease that it cuts is. */
static const double CREASE_REACH = 0.75;

enum {
    ROUNDS = 2,
    POLLED_EDGES = 256
};

typedef struct Sharpening {
    Creases creases;
    Smoother smoother;
    ByteArray tried; /* by node, in this round */
    Cancel cancel;
    Error *error;
} Sharpening;

static Status match_corner(Sharpening *work, Vec3 corner)
{
    Smoother *smoother = &work->smoother;
    double spacing = octree_spacing_at(smoother->octree, corner);
    SurfacePoint nearest;
    if (!face_tree_nearest(&smoother->tree, corner, CORNER_REACH * spacing, &nearest) ||
        !shell_is_exposed(smoother->shell, corner, spacing)) {
        return STATUS_OK;
    }
    bool is_moved = false;
    for (int attempt = 0; attempt < 3 && !is_moved; attempt++) {
        const double *weights = nearest.weights;
        int heaviest = weights[0] >= larger(weights[1], weights[2]) ? 0
                       : weights[1] >= weights[2]                   ? 1
                                                                    : 2;
        int node = work->smoother.boundary.faces.items[nearest.face].corners[heaviest];
        nearest.weights[heaviest] = -1;
        if (smoother->ties.items[node] != TIE_CORNER) {
            TRY(smoother_try_move(smoother, node, corner, TIE_CORNER, &is_moved));
        }
    }
    return STATUS_OK;
}

/* If the edge cuts a crease, moves an end onto that: the nearer one if it can. */
static Status match_crease(Sharpening *work, const int ends[2], bool *is_moved)
{
    Smoother *smoother = &work->smoother;
    const Vec3 *positions = smoother->mesh->positions.items;
    Vec3 middle = vec3_lerp(positions[ends[0]], positions[ends[1]], 0.5);
    double reach = CREASE_REACH * vec3_distance(positions[ends[0]], positions[ends[1]]);
    double spacing = smoother->spacings.items[ends[0]];
    Vec3 cut;
    SurfacePoint nearest;
    *is_moved = false;
    if (smoother->ties.items[ends[0]] >= TIE_CREASE ||
        smoother->ties.items[ends[1]] >= TIE_CREASE ||
        !creases_nearest(&work->creases, middle, reach, &cut) ||
        face_tree_nearest(&smoother->shell->faces, middle, CHAMFER * spacing, &nearest) ||
        !shell_is_exposed(smoother->shell, cut, spacing)) {
        return STATUS_OK;
    }
    Vec3 targets[2];
    double distances[2];
    for (int end = 0; end < 2; end++) {
        creases_nearest(&work->creases, positions[ends[end]], INFINITY, &targets[end]);
        distances[end] = vec3_distance(positions[ends[end]], targets[end]);
    }
    for (int attempt = 0; attempt < 2 && !*is_moved; attempt++) {
        int end = attempt ^ (distances[1] < distances[0]);
        if (!work->tried.items[ends[end]]) {
            work->tried.items[ends[end]] = true;
            TRY(smoother_try_move(smoother, ends[end], targets[end], TIE_CREASE, is_moved));
        }
    }
    return STATUS_OK;
}

static Status match_creases(Sharpening *work, int *moved)
{
    const TriangleArray *faces = &work->smoother.boundary.faces;
    *moved = 0;
    TRY(array_resize_zeroed(&work->tried, work->smoother.ties.count));
    for (int corner = 0; corner < 3 * faces->count; corner++) {
        const int *nodes = faces->items[corner / 3].corners;
        int ends[2] = {nodes[corner % 3], nodes[(corner + 1) % 3]};
        bool is_moved = false;
        TRY(corner % POLLED_EDGES == 0 ? cancel_poll(work->cancel, work->error) : STATUS_OK);
        TRY(ends[0] < ends[1] ? match_crease(work, ends, &is_moved) : STATUS_OK);
        *moved += is_moved;
    }
    return STATUS_OK;
}

static Status match_features(Sharpening *work)
{
    TRY(creases_find(&work->creases, &work->smoother.shell->pieces));
    TRY(smoother_start(&work->smoother));
    for (int corner = 0; corner < work->creases.corners.count; corner++) {
        TRY(cancel_poll(work->cancel, work->error));
        TRY(match_corner(work, work->creases.corners.items[corner]));
    }
    for (int round = 0, moved = 1; round < ROUNDS && moved > 0; round++) {
        TRY(match_creases(work, &moved));
    }
    return smoother_improve(&work->smoother);
}

Status sharpen(SolidMesh *mesh, const Shell *shell, const Octree *octree, Cancel cancel,
               Error *error)
{
    Sharpening work = {.cancel = cancel, .error = error};
    work.smoother =
        (Smoother){.mesh = mesh, .shell = shell, .creases = &work.creases, .octree = octree};
    Status status = match_features(&work);
    creases_free(&work.creases);
    smoother_free(&work.smoother);
    array_free(&work.tried);
    return status;
}
