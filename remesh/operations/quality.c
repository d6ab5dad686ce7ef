#include "remesh/operations/quality.h"

#include "remesh/metric.h"

/* The strain that a flip or a collapse may add: that of cutting across a fold of 25 degrees. */
static const double ADDED_STRAIN = 0.025;

/* The shape of a face with an angle of about 155 degrees, or one of 6. */
static const double SLIVER_SHAPE = 0.18;

/* That of 172 degrees. Halving a needle makes a poor face for a moment, but never this poor. */
static const double WORST_SHAPE = 0.02;

/* More is worse. */
typedef double Defect(Remesher *remesher, const Facet *facet);

static double worst_of(Remesher *remesher, Defect *defect, const Facet *facets, int count)
{
    double worst = -INFINITY;
    for (int i = 0; i < count; i++) {
        worst = larger(worst, defect(remesher, &facets[i]));
    }
    return worst;
}

static inline bool worsens(Remesher *remesher, const Change *change, Defect *defect, double allowed,
                           double added)
{
    double after = worst_of(remesher, defect, change->after, change->after_count);
    return !(after <= allowed ||
             after <= added + worst_of(remesher, defect, change->before, change->before_count));
}

static double shape_defect(Remesher *remesher, const Facet *facet)
{
    (void)remesher;
    return -face_shape(facet->verts[0], facet->verts[1], facet->verts[2]);
}

bool worsens_shape(Remesher *remesher, const Change *change)
{
    return worsens(remesher, change, shape_defect, -BAD_SHAPE, 0);
}

bool makes_sliver(Remesher *remesher, const Change *change)
{
    return worsens(remesher, change, shape_defect, -WORST_SHAPE, 0);
}

static double length_defect(Remesher *remesher, const Facet *facet)
{
    (void)remesher;
    return larger(metric_length_squared(facet->verts[0], facet->verts[1]),
                  metric_length_squared(facet->verts[0], facet->verts[2]));
}

bool worsens_lengths(Remesher *remesher, const Change *change)
{
    return worsens(remesher, change, length_defect, square(remesher->rules.split_above), 0);
}

/* Where the input's normals at the corners are within an angle a of a face's own, the input
 * strays from it by about a / 4 of its size. */
static bool is_surely_like_input(const Remesher *remesher, const Facet *facet, Vec3 normal)
{
    const Vert *const *verts = facet->verts;
    double cosine = 1;
    for (int corner = 0; corner < 3; corner++) {
        Vec3 input = remesher->reference->faces.items[verts[corner]->address.face].normal;
        cosine = smaller(vec3_dot(input, normal), cosine);
    }
    Sides sides = rest_sides(verts[0], verts[1], verts[2]);
    double size = larger(sides.a, larger(sides.b, sides.c));
    return cosine >= remesher->least_cosine &&
           (1 - square(cosine)) * size <= square(4 * remesher->tolerance);
}

/* At its centre: the square of its turn or distance from the input, over what is allowed. */
static double likeness_defect(Remesher *remesher, const Facet *facet)
{
    const Vert *const *verts = facet->verts;
    Vec3 normal = triangle_normal(verts[0]->rest, verts[1]->rest, verts[2]->rest);
    if (is_surely_like_input(remesher, facet, normal)) {
        return 0;
    }
    Vec3 sum = vec3_add(vec3_add(verts[0]->rest, verts[1]->rest), verts[2]->rest);
    Query query = {vec3_scale(sum, 1.0 / 3), normal, {verts[0], verts[1]}};
    Address found;
    if (!search_surface(&remesher->search, &query, &found)) {
        return INFINITY;
    }
    Vec3 miss = vec3_sub(reference_rest(remesher->reference, found), query.target);
    double cosine = vec3_dot(remesher->reference->faces.items[found.face].normal, normal);
    return larger(vec3_length_squared(miss) / square(remesher->tolerance),
                  (1 - cosine) / (1 - remesher->least_cosine));
}

bool strays_from_input(Remesher *remesher, const Change *change)
{
    return !remesher->reference->flat && worsens(remesher, change, likeness_defect, 1, 0);
}

bool loses_point(const Remesher *remesher, const Change *change, Vec3 rest)
{
    if (remesher->reference->flat) {
        return false;
    }
    for (int i = 0; i < change->after_count; i++) {
        const Vert *const *verts = change->after[i].verts;
        Vec3 corners[3] = {verts[0]->rest, verts[1]->rest, verts[2]->rest};
        double weights[3];
        if (nearest_on_triangle(rest, corners, weights) <= square(remesher->tolerance)) {
            return false;
        }
    }
    return true;
}

static int facet_winding(const Reference *reference, const Facet *facet)
{
    Vec2 uvs[3];
    for (int corner = 0; corner < 3; corner++) {
        uvs[corner] = reference_uv(reference, facet->verts[corner]->address);
    }
    return uv_winding(uvs);
}

/* Of the input faces that its corners are on: 1 or -1 if they agree, else 0. */
static int input_winding(const Reference *reference, const Facet *facet)
{
    int sum = 0;
    for (int corner = 0; corner < 3; corner++) {
        sum += reference->faces.items[facet->verts[corner]->address.face].uv_winding;
    }
    return sum / 3;
}

bool distorts_uvs(const Remesher *remesher, const Change *change)
{
    const Reference *reference = remesher->reference;
    if (reference->rest == REST_UV || !reference_has_uvs(reference)) {
        return false;
    }
    for (int i = 0; i < change->after_count; i++) {
        const Facet *facet = &change->after[i];
        int winding = facet_winding(reference, facet);
        if (winding != 0 && winding == input_winding(reference, facet)) {
            continue;
        }
        int before = facet_winding(reference, &change->before[i]);
        if (before != 0 && winding != before) {
            return true;
        }
    }
    return false;
}

/* The size of its larger principal Green strain. */
static double strain_defect(Remesher *remesher, const Facet *facet)
{
    Vec3 points[3];
    for (int corner = 0; corner < 3; corner++) {
        points[corner] = mesh_node(remesher->mesh, facet->verts[corner]->node)->position;
    }
    Vec3 origin = facet->verts[0]->rest;
    Sym2 rest =
        sym2_gram(vec3_sub(facet->verts[1]->rest, origin), vec3_sub(facet->verts[2]->rest, origin));
    Sym2 world = sym2_gram(vec3_sub(points[1], points[0]), vec3_sub(points[2], points[0]));
    Sym2 change = sym2_sub(world, rest);
    double scale = 1 / (rest.xx * rest.yy - square(rest.xy));
    double mean = sym2_inner(change, (Sym2){rest.yy, rest.xx, -rest.xy}) * scale / 2;
    double product = (change.xx * change.yy - square(change.xy)) * scale;
    return (fabs(mean) + sqrt(larger(square(mean) - product, 0))) / 2;
}

/* A sliver's normal, and so its strain, means little, and the solver is better off without it. */
static bool removes_sliver(Remesher *remesher, const Change *change)
{
    double before = -worst_of(remesher, shape_defect, change->before, change->before_count);
    return before < SLIVER_SHAPE &&
           -worst_of(remesher, shape_defect, change->after, change->after_count) > 2 * before;
}

bool adds_strain(Remesher *remesher, const Change *change)
{
    return remesher->moving && !remesher->rules.at_tip &&
           worsens(remesher, change, strain_defect, ADDED_STRAIN, ADDED_STRAIN) &&
           !removes_sliver(remesher, change);
}
