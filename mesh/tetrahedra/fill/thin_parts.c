#include "mesh/tetrahedra/fill/thin_parts.h"

#include "mesh/tetrahedra/fill/sides.h"
#include "spatial/nearest.h"

/* A place is followed well enough if either holds. */
typedef struct Standard {
    double miss;   /* how far the mesh is from it at most, as a share of the part's thickness */
    double across; /* how many cubes fit in that thickness at least */
} Standard;

/* For a part that is thinner than the spacing asked for; a round rod keeps over 90% of its volume.
 * A thicker one is coarse by the user's choice, and is refined only where it fares badly. */
static const Standard THIN = {0.04, 3};
static const Standard STOUT = {0.1, 2};

/* Of a part's thickness: a place that is farther from the mesh is left out. */
static const double LOST_MISS = 0.5;

/* For each square of surface that is as wide as a cube. Measured on plates; a rod takes more. */
static const double TETRAHEDRA_PER_SQUARE = 14;

enum {
    POLLED_FACES = 1024
};

typedef struct Survey {
    const Shell *shell;
    const Octree *octree;
    double asked;             /* the spacing */
    const FaceTree *boundary; /* or NULL */
    Vec3 inward;              /* of the face in hand, of unit length */
    ThinParts *parts;
} Survey;

static Vec3 quad_centre(const Quad *quad)
{
    return tetrahedron_centre(quad->corners);
}

static double quad_area(const Quad *quad)
{
    const Vec3 *at = quad->corners;
    return vec3_length(vec3_cross(vec3_sub(at[2], at[0]), vec3_sub(at[3], at[1]))) / 2;
}

/* Across its longer direction. False if it is within `size` in both. */
static bool halve(const Quad *quad, double size, Quad halves[2])
{
    const Vec3 *at = quad->corners;
    double along = larger(vec3_distance(at[0], at[1]), vec3_distance(at[3], at[2]));
    double across = larger(vec3_distance(at[1], at[2]), vec3_distance(at[0], at[3]));
    int first = across > along;
    Vec3 near = vec3_lerp(at[first], at[first + 1], 0.5);
    Vec3 far = vec3_lerp(at[first + 2], at[(first + 3) % 4], 0.5);
    halves[0] = (Quad){{at[first], near, far, at[(first + 3) % 4]}};
    halves[1] = (Quad){{near, at[first + 1], at[first + 2], far}};
    return larger(along, across) > size;
}

/* The sharp edge of a thick body is no thin part. So a wedge counts as thick as it gets, within
 * `reach` in the direction in which it opens. */
static double widening(const Survey *survey, Vec3 entry, Vec3 through, double reach)
{
    const Shell *shell = survey->shell;
    SurfacePoint exit;
    face_tree_nearest(&shell->faces, vec3_add(entry, through), INFINITY, &exit);
    Vec3 outward = vec3_unit(surface_face_cross(&shell->pieces.surface, exit.face));
    Vec3 opening = vec3_sub(survey->inward, outward);
    double rate = vec3_length(opening);
    if (!(rate > 0)) {
        return 0;
    }
    Vec3 middle = vec3_add_scaled(entry, through, 0.5);
    double run = shell_exit(shell, middle, vec3_add_scaled(middle, opening, reach / rate));
    return rate * reach * smaller(run, 1);
}

static double distance_to_mesh(const Survey *survey, Vec3 point, double at_most)
{
    SurfacePoint nearest;
    return survey->boundary && face_tree_nearest(survey->boundary, point, at_most, &nearest)
               ? vec3_distance(point, nearest.position)
               : at_most;
}

/* Cubes that are wider than a part is thick may miss it altogether. */
static int level_for(const Survey *survey, double thickness, int present)
{
    int level = present + 1;
    while (level <= OCTREE_DEPTH && ldexp(survey->octree->lattice->spacing, -level) > thickness) {
        level++;
    }
    return level;
}

/* From the cheapest test to the costliest, since nearly all of a surface passes the first ones. */
static Status survey_spot(const Survey *survey, const Quad *quad, int level)
{
    const Shell *shell = survey->shell;
    double spacing = survey->octree->lattice->spacing;
    double width = ldexp(spacing, -level);
    double reach = THIN.across * spacing;
    Vec3 point = quad_centre(quad);
    Vec3 deep = vec3_add_scaled(point, survey->inward, reach);
    double miss = distance_to_mesh(survey, point, spacing);
    if (miss < ON_SURFACE * width ||
        (miss < spacing && miss <= THIN.miss * reach * shell_next_face(shell, point, deep)) ||
        !shell_is_exposed(shell, point, width)) {
        return STATUS_OK;
    }
    double thickness = reach * shell_exit(shell, point, deep);
    ThinSpot spot = {.quad = *quad};
    if (thickness <= reach) {
        spot.through = vec3_scale(survey->inward, thickness);
        thickness += widening(survey, point, spot.through, STOUT.across * spacing);
    }
    ThinParts *parts = survey->parts;
    if (miss >= smaller(LOST_MISS * thickness, spacing)) {
        parts->lost_share += quad_area(quad);
        parts->far_share += miss >= spacing ? quad_area(quad) : 0;
        parts->lost_position =
            miss >= spacing || parts->far_share == 0 ? point : parts->lost_position;
    }
    Standard standard = thickness < survey->asked ? THIN : STOUT;
    if (miss <= standard.miss * thickness || thickness >= standard.across * width) {
        return STATUS_OK;
    }
    parts->missed_share += quad_area(quad);
    spot.level = level_for(survey, thickness, level);
    return spot.level <= OCTREE_DEPTH ? array_push(&parts->spots, spot) : STATUS_OK;
}

static Status survey_quad(const Survey *survey, const Quad *quad)
{
    int level = octree_level_at(survey->octree, quad_centre(quad));
    Quad halves[2];
    if (!halve(quad, ldexp(survey->octree->lattice->spacing, -level), halves)) {
        return survey_spot(survey, quad, level);
    }
    TRY(survey_quad(survey, &halves[0]));
    return survey_quad(survey, &halves[1]);
}

/* As two right triangles, so that a long and narrow face is cut only along its length. */
static Status survey_face(Survey *survey, int face)
{
    Vec3 at[3];
    surface_face_corners(&survey->shell->pieces.surface, face, at);
    survey->inward = triangle_normal(at[0], at[2], at[1]);
    int longest = 0;
    for (int side = 1; side < 3; side++) {
        if (vec3_distance(at[side], at[(side + 1) % 3]) >
            vec3_distance(at[longest], at[(longest + 1) % 3])) {
            longest = side;
        }
    }
    Vec3 from = at[longest];
    Vec3 to = at[(longest + 1) % 3];
    Vec3 tip = at[(longest + 2) % 3];
    Vec3 foot = vec3_lerp(from, to, nearest_on_segment(tip, from, to));
    TRY(survey_quad(survey, &(Quad){{from, foot, tip, from}}));
    return survey_quad(survey, &(Quad){{to, foot, tip, to}});
}

Status thin_parts_find(const SolidMesh *mesh, const Shell *shell, const Octree *octree,
                       double asked, Cancel cancel, ThinParts *parts, Error *error)
{
    SCRATCH TriangleArray faces = {0};
    SCOPED(face_tree_free) FaceTree tree = {0};
    TRY(solid_mesh_boundary(mesh, &faces, NULL));
    Surface boundary = {.positions = mesh->positions, .faces = faces};
    TRY(faces.count > 0 ? face_tree_build(&tree, &boundary) : STATUS_OK);
    Survey survey = {shell, octree, asked, faces.count > 0 ? &tree : NULL, .parts = parts};
    *parts = (ThinParts){.spots = parts->spots};
    parts->spots.count = 0;
    for (int face = 0; face < shell->pieces.surface.faces.count; face++) {
        TRY(face % POLLED_FACES == 0 ? cancel_poll(cancel, error) : STATUS_OK);
        TRY(survey_face(&survey, face));
    }
    double area = surface_area(&shell->pieces.surface);
    parts->missed_share /= area;
    parts->lost_share /= area;
    parts->far_share /= area;
    return STATUS_OK;
}

static Status refine_under(Octree *octree, const ThinSpot *spot, const Quad *quad)
{
    double step = 2 * ldexp(octree->lattice->spacing, -spot->level);
    Quad halves[2];
    if (halve(quad, step, halves)) {
        TRY(refine_under(octree, spot, &halves[0]));
        return refine_under(octree, spot, &halves[1]);
    }
    int count = 1 + (int)(vec3_length(spot->through) / step);
    for (int index = 0; index <= count; index++) {
        Vec3 point = vec3_add_scaled(quad_centre(quad), spot->through, (double)index / count);
        TRY(octree_refine_at(octree, point, spot->level));
    }
    return STATUS_OK;
}

Status thin_parts_refine(const ThinParts *parts, double budget, Octree *octree, bool *is_refined)
{
    const ThinSpot *spots = parts->spots.items;
    double costs[OCTREE_DEPTH + 1] = {0};
    for (int index = 0; index < parts->spots.count; index++) {
        double width = ldexp(octree->lattice->spacing, -spots[index].level);
        costs[spots[index].level] +=
            TETRAHEDRA_PER_SQUARE * quad_area(&spots[index].quad) / square(width);
    }
    bool is_afforded[OCTREE_DEPTH + 1];
    for (int level = 0; level <= OCTREE_DEPTH; level++) {
        is_afforded[level] = costs[level] <= budget;
        budget -= is_afforded[level] ? costs[level] : 0;
    }
    *is_refined = false;
    for (int index = 0; index < parts->spots.count; index++) {
        if (is_afforded[spots[index].level]) {
            TRY(refine_under(octree, &spots[index], &spots[index].quad));
            *is_refined = true;
        }
    }
    return *is_refined ? octree_balance(octree) : STATUS_OK;
}
