#include "mesh/tetrahedra/fill/improve/smoothing.h"

#include "mesh/tetrahedra/fill/sides.h"

/* A tetrahedron is poor below this quality, the sine of 13 degrees. */
static const double FAIR_QUALITY = 0.225;

/* In spacings. */
static const double FIRST_STEP = 0.2;
static const double LAST_STEP = 0.02;

/* In spacings: a face that one at a node could cross started this near the node. */
static const double CROSSING_REACH = 2.5;

enum {
    MOST_STEPS = 12,
    ROUNDS = 4
};

void smoother_free(Smoother *smoother)
{
    array_free(&smoother->ties, &smoother->stars, &smoother->star_starts,
               &smoother->boundary.faces);
    face_tree_free(&smoother->tree);
    array_free(&smoother->spacings, &smoother->near, &smoother->moves);
}

static Status list_stars(Smoother *smoother)
{
    const SolidMesh *mesh = smoother->mesh;
    KeyedArray *stars = &smoother->stars;
    TRY(array_resize(stars, 4LL * mesh->tetrahedra.count));
    TRY(array_resize_zeroed(&smoother->star_starts, mesh->positions.count + 1));
    int *starts = smoother->star_starts.items;
    for (int corner = 0; corner < stars->count; corner++) {
        int node = mesh->tetrahedra.items[corner / 4].nodes[corner % 4];
        stars->items[corner] = (Keyed){(uint64_t)node, corner / 4};
        starts[node + 1]++;
    }
    for (int node = 0; node < mesh->positions.count; node++) {
        starts[node + 1] += starts[node];
    }
    return sort_keyed(stars);
}

Status smoother_start(Smoother *smoother)
{
    TRY(solid_mesh_mark_boundary(smoother->mesh, &smoother->ties));
    TRY(array_resize(&smoother->spacings, smoother->ties.count));
    for (int node = 0; node < smoother->ties.count; node++) {
        Vec3 position = smoother->mesh->positions.items[node];
        double spacing = octree_spacing_at(smoother->octree, position);
        smoother->spacings.items[node] = spacing;
        if (smoother->ties.items[node] == TIE_SURFACE &&
            creases_nearest(smoother->creases, position, ON_SURFACE * spacing, &position)) {
            smoother->ties.items[node] = TIE_CREASE;
        }
    }
    smoother->boundary.positions = smoother->mesh->positions;
    TRY(solid_mesh_boundary(smoother->mesh, &smoother->boundary.faces, NULL));
    TRY(face_tree_build(&smoother->tree, &smoother->boundary));
    return list_stars(smoother);
}

/* A needle has good dihedral angles, so a short edge counts too. */
static double quality_of(const Smoother *smoother, int tetrahedron)
{
    const SolidMesh *mesh = smoother->mesh;
    Vec3 corners[4];
    const int *nodes = mesh->tetrahedra.items[tetrahedron].nodes;
    tetrahedron_corners(nodes, mesh->positions.items, corners);
    double spacing = INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        spacing = smaller(smoother->spacings.items[nodes[corner]], spacing);
    }
    double shortest = INFINITY;
    for (int edge = 0; edge < 6; edge++) {
        const int *ends = EDGE_CORNERS[edge];
        shortest =
            smaller(vec3_length_squared(vec3_sub(corners[ends[0]], corners[ends[1]])), shortest);
    }
    return smaller(tetrahedron_quality(corners), sqrt(shortest) / spacing);
}

/* The least at a node, or any that is at most `enough`. */
static double star_quality(const Smoother *smoother, int node, double enough)
{
    const int *starts = &smoother->star_starts.items[node];
    double least = 1;
    for (int at = starts[0]; at < starts[1] && least > enough; at++) {
        least = smaller(quality_of(smoother, smoother->stars.items[at].value), least);
    }
    return least;
}

static bool return_to_tie(const Smoother *smoother, Tie tie, double reach, Vec3 *position)
{
    SurfacePoint nearest;
    if (tie == TIE_CREASE) {
        return creases_nearest(smoother->creases, *position, reach, position);
    }
    if (tie == TIE_SURFACE &&
        face_tree_nearest(&smoother->shell->faces, *position, reach, &nearest)) {
        *position = nearest.position;
        return true;
    }
    return tie == TIE_NONE;
}

static Status smooth_node(Smoother *smoother, int node)
{
    static const Vec3 DIRECTIONS[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                      {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    Vec3 *position = &smoother->mesh->positions.items[node];
    TRY(array_push(&smoother->moves, (Move){node, *position}));
    double quality = star_quality(smoother, node, -1);
    double spacing = smoother->spacings.items[node];
    double step = FIRST_STEP * spacing;
    for (int count = 0; count < MOST_STEPS && quality < FAIR_QUALITY && step > LAST_STEP * spacing;
         count++) {
        Vec3 start = *position;
        Vec3 best = start;
        double before = quality;
        for (int direction = 0; direction < ARRAY_LENGTH(DIRECTIONS); direction++) {
            *position = vec3_add_scaled(start, DIRECTIONS[direction], step);
            double found = return_to_tie(smoother, smoother->ties.items[node], step, position)
                               ? star_quality(smoother, node, quality)
                               : quality;
            best = found > quality ? *position : best;
            quality = larger(found, quality);
        }
        *position = best;
        step /= quality > before ? 1 : 2;
    }
    return STATUS_OK;
}

/* Inner nodes go first, since moving those leaves the shape as it is. */
static Status smooth_if_poor(Smoother *smoother, int tetrahedron)
{
    const int *nodes = smoother->mesh->tetrahedra.items[tetrahedron].nodes;
    for (Tie tie = TIE_NONE; tie < TIE_CORNER && quality_of(smoother, tetrahedron) < FAIR_QUALITY;
         tie++) {
        for (int corner = 0; corner < 4; corner++) {
            TRY(smoother->ties.items[nodes[corner]] == tie ? smooth_node(smoother, nodes[corner])
                                                           : STATUS_OK);
        }
    }
    return STATUS_OK;
}

static bool has_node(Triangle face, int node)
{
    return face.corners[0] == node || face.corners[1] == node || face.corners[2] == node;
}

static bool has_edge_through(const Surface *surface, int face, int other)
{
    const int *nodes = surface->faces.items[face].corners;
    const Vec3 *positions = surface->positions.items;
    for (int side = 0; side < 3; side++) {
        int from = nodes[side];
        int to = nodes[(side + 1) % 3];
        if (!has_node(surface->faces.items[other], from) &&
            !has_node(surface->faces.items[other], to) &&
            surface_face_hit(surface, other, positions[from], positions[to]) <= 1) {
            return true;
        }
    }
    return false;
}

static Status check_for_crossing(Smoother *smoother, int node, bool *crosses)
{
    const Surface *boundary = &smoother->boundary;
    const IntArray *near = &smoother->near;
    Bounds reach = bounds_grown(bounds_at(boundary->positions.items[node]),
                                CROSSING_REACH * smoother->spacings.items[node]);
    TRY(box_tree_gather(&smoother->tree.tree, reach, &smoother->near));
    for (int own = 0; own < near->count; own++) {
        int face = near->items[own];
        for (int other = 0; has_node(boundary->faces.items[face], node) && other < near->count;
             other++) {
            *crosses |= has_edge_through(boundary, face, near->items[other]) ||
                        has_edge_through(boundary, near->items[other], face);
        }
    }
    return STATUS_OK;
}

/* Undoes the attempt if it leaves a tetrahedron below `needed`, or a crossing. */
static Status end_attempt(Smoother *smoother, double needed, bool *is_kept)
{
    const Move *moves = smoother->moves.items;
    Vec3 *positions = smoother->mesh->positions.items;
    bool fails = false;
    for (int index = 0; !fails && index < smoother->moves.count; index++) {
        fails = star_quality(smoother, moves[index].node, -1) < needed;
    }
    for (int index = 0; !fails && index < smoother->moves.count; index++) {
        int node = moves[index].node;
        if (smoother->ties.items[node] != TIE_NONE &&
            vec3_distance(moves[index].from, positions[node]) > 0) {
            TRY(check_for_crossing(smoother, node, &fails));
        }
    }
    for (int index = smoother->moves.count - 1; fails && index >= 0; index--) {
        positions[moves[index].node] = moves[index].from;
    }
    smoother->moves.count = 0;
    *is_kept = !fails;
    return STATUS_OK;
}

Status smoother_improve(Smoother *smoother)
{
    bool has_poor = true;
    for (int round = 0; round < ROUNDS && has_poor; round++) {
        has_poor = false;
        for (int tetrahedron = 0; tetrahedron < smoother->mesh->tetrahedra.count; tetrahedron++) {
            TRY(smooth_if_poor(smoother, tetrahedron));
            has_poor |= smoother->moves.count > 0;
            TRY(end_attempt(smoother, -1, &(bool){false}));
        }
    }
    return STATUS_OK;
}

Status smoother_try_move(Smoother *smoother, int node, Vec3 target, Tie tie, bool *is_moved)
{
    Vec3 *positions = smoother->mesh->positions.items;
    const int *starts = &smoother->star_starts.items[node];
    uint8_t old_tie = smoother->ties.items[node];
    double needed = smaller(star_quality(smoother, node, -1), FAIR_QUALITY);
    TRY(array_push(&smoother->moves, (Move){node, positions[node]}));
    positions[node] = target;
    smoother->ties.items[node] = (uint8_t)tie;
    for (int round = 0; round < ROUNDS; round++) {
        for (int at = starts[0]; at < starts[1]; at++) {
            TRY(smooth_if_poor(smoother, smoother->stars.items[at].value));
        }
    }
    TRY(end_attempt(smoother, needed, is_moved));
    smoother->ties.items[node] = *is_moved ? (uint8_t)tie : old_tie;
    return STATUS_OK;
}
