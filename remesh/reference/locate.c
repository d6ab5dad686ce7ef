/* Each Face floods the input under it and offers itself to the positions there. A flood stops at
 * kept edges, so a layer that merely lies close is never offered. */
#include "remesh/reference/locate.h"

#include "remesh/reference/search.h"

/* A flood reaches this far from the Face's centre, over its farthest corner's distance. */
static const double FLOOD_REACH = 1.25;

/* Both sides of a cut touch a position on it, to within rounding. This share of the distance to the
 * centre of the position's own face decides between them, and is too small to decide more. */
static const double TIE_BREAK = 1e-9;

typedef struct Locator {
    const Reference *reference;
    const Mesh *mesh;
    MeshPointArray *points;
    DoubleArray misses; /* by position, in m: of the best offer so far */
    IntArray reached;   /* by input face: 1 + the slot of the last Face whose flood reached it */
    IntArray pending;
    Search search;
} Locator;

static Vec3 centre_of(const Vec3 corners[3])
{
    return weighted_point(corners, (double[3]){1.0 / 3, 1.0 / 3, 1.0 / 3});
}

static void rest_corners(const Mesh *mesh, FaceHandle face, Vec3 corners[3])
{
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = mesh_rest_of(mesh, mesh_face(mesh, face)->verts[corner]);
    }
}

static void offer(Locator *locator, int position, MeshPoint point, double miss)
{
    if (miss < locator->misses.items[position]) {
        locator->misses.items[position] = miss;
        locator->points->items[position] = point;
    }
}

static void offer_to_corners(Locator *locator, FaceHandle face, const Vec3 corners[3], int input)
{
    const Vec3 *rests = locator->reference->faces.items[input].rests;
    MeshPoint point = {.face = face};
    double touching = locator->reference->rounding;
    double bias = TIE_BREAK * sqrt(nearest_on_triangle(centre_of(rests), corners, point.weights));
    for (int corner = 0; corner < 3; corner++) {
        int position = locator->reference->surface.faces.items[input].corners[corner];
        if (locator->misses.items[position] > touching + bias) {
            double miss = sqrt(nearest_on_triangle(rests[corner], corners, point.weights));
            offer(locator, position, point, larger(miss, touching) + bias);
        }
    }
}

static void offer_own_nodes(Locator *locator, FaceHandle face)
{
    const Mesh *mesh = locator->mesh;
    for (int corner = 0; corner < 3; corner++) {
        Address address = mesh_vert(mesh, mesh_face(mesh, face)->verts[corner])->address;
        for (int k = 0; k < 3; k++) {
            if (address.weights[k] == 1) {
                MeshPoint point = {.face = face};
                point.weights[corner] = 1;
                offer(locator, locator->reference->surface.faces.items[address.face].corners[k],
                      point, -1);
            }
        }
    }
}

static Status reach(Locator *locator, FaceHandle face, int input)
{
    if (locator->reached.items[input] == (int)face.index + 1) {
        return STATUS_OK;
    }
    locator->reached.items[input] = (int)face.index + 1;
    return array_push(&locator->pending, input);
}

static Status flood_under(Locator *locator, FaceHandle face)
{
    const Mesh *mesh = locator->mesh;
    const VertHandle *verts = mesh_face(mesh, face)->verts;
    Vec3 corners[3];
    rest_corners(mesh, face, corners);
    Query query = {centre_of(corners),
                   triangle_normal(corners[0], corners[1], corners[2]),
                   {mesh_vert(mesh, verts[0]), mesh_vert(mesh, verts[1])}};
    double radius = 0;
    for (int corner = 0; corner < 3; corner++) {
        radius = larger(radius, FLOOD_REACH * vec3_distance(corners[corner], query.target));
    }
    Address under;
    if (search_surface(&locator->search, &query, &under)) {
        TRY(reach(locator, face, under.face));
    }
    while (locator->pending.count > 0) {
        int index = locator->pending.items[--locator->pending.count];
        const ReferenceFace *input = &locator->reference->faces.items[index];
        offer_to_corners(locator, face, corners, index);
        for (int side = 0; side < 3; side++) {
            if (!(input->kept & (1 << side)) &&
                nearest_on_side(query.target, input->rests, side, under.weights) < square(radius)) {
                TRY(reach(locator, face, input->neighbours[side]));
            }
        }
    }
    return STATUS_OK;
}

/* For the tip of a bump that stands farther off the mesh than any flood reaches. */
static void offer_every_face(Locator *locator, int corner)
{
    FOR_EACH_FACE (locator->mesh, face) {
        Vec3 corners[3];
        rest_corners(locator->mesh, face, corners);
        MeshPoint point = {.face = face};
        const ReferenceFace *under = &locator->reference->faces.items[corner / 3];
        double miss = sqrt(nearest_on_triangle(under->rests[corner % 3], corners, point.weights));
        offer(locator, locator->reference->surface.faces.items[corner / 3].corners[corner % 3],
              point, miss);
    }
}

static Status locate(Locator *locator)
{
    const Reference *reference = locator->reference;
    int positions = reference->surface.positions.count;
    TRY(array_resize_zeroed(locator->points, positions));
    TRY(array_resize(&locator->misses, positions));
    TRY(array_resize_zeroed(&locator->reached, reference->faces.count));
    TRY(search_prepare(&locator->search, reference));
    for (int position = 0; position < positions; position++) {
        locator->misses.items[position] = INFINITY;
    }
    FOR_EACH_FACE (locator->mesh, face) {
        offer_own_nodes(locator, face);
    }
    FOR_EACH_FACE (locator->mesh, face) {
        TRY(flood_under(locator, face));
    }
    const int *firsts = reference->first_corners.items;
    for (int position = 0; position < positions; position++) {
        if (locator->misses.items[position] == INFINITY &&
            firsts[position] < firsts[position + 1]) {
            offer_every_face(locator, reference->corners.items[firsts[position]]);
        }
    }
    return STATUS_OK;
}

Status locate_input_positions(const Reference *reference, const Mesh *mesh, MeshPointArray *points)
{
    Locator locator = {.reference = reference, .mesh = mesh, .points = points};
    Status status = locate(&locator);
    array_free(&locator.misses, &locator.reached, &locator.pending);
    search_free(&locator.search);
    return status;
}
