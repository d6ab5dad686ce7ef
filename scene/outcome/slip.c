/* Each face is compared with the point of the body that it now lies by, both as they started. So
 * the body may walk, crouch or turn over without that counting. */
#include "scene/outcome/slip.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "mesh/tetrahedra/face_tree.h"
#include "model/collider_pose.h"
#include "scene/outcome/percentile.h"
#include "spatial/nearest.h"

/* Of the body's height. A garment settles by less; on a person, this is from the waist to below
 * the hips. Cloth that is farther than this from the body does not lie by it. */
static const double SLIP_SHARE = 0.09;
/* Of the upper half's area: the part that has sunk least is what holds a garment up. A hood, a
 * sleeve or a flared side falls far from where it was placed, and that is no slip. */
static const double HOLDING_SHARE = 0.25;

enum {
    SAMPLED_FACES = 2000 /* of a piece, at the least, if it has as many */
};

typedef struct Body {
    Vec3Array start;
    Surface posed; /* borrows its faces */
    FaceTree tree;
    Vec3 down;    /* of unit length, or zero without gravity */
    double reach; /* m */
} Body;

/* A Face's depth along gravity as it was placed, and that of the body's point which it lies by. */
typedef struct Fall {
    double from, to;
    double area;
} Fall;

typedef ARRAY(Fall) FallArray;

static void body_free(Body *body)
{
    array_free(&body->start, &body->posed.positions);
    face_tree_free(&body->tree);
}

static Status pose_body(Body *body, const Model *model, int index, double time)
{
    const Collider *collider = &model->colliders.items[index];
    TRY(array_resize(&body->start, collider_point_count(collider)));
    TRY(array_resize(&body->posed.positions, body->start.count));
    collider_pose(model, collider, model_first_time(model), NULL, body->start.items);
    collider_pose(model, collider, time, NULL, body->posed.positions.items);
    body->posed.faces = collider->surface.faces;
    return face_tree_build(&body->tree, &body->posed);
}

static Status choose_body(const Model *model, int cloth, int *chosen)
{
    const Vec3Array *placed = &reference_surface(model->cloths.items[cloth].reference)->positions;
    Vec3 middle = bounds_centre(bounds_of(placed->items, placed->count));
    SCRATCH Vec3Array points = {0};
    double least = INFINITY;
    *chosen = -1;
    for (int index = 0; index < model->colliders.count; index++) {
        const Collider *collider = &model->colliders.items[index];
        TRY(array_resize(&points, collider_point_count(collider)));
        collider_pose(model, collider, model_first_time(model), NULL, points.items);
        for (int face = 0; face < collider->surface.faces.count; face++) {
            const int *own = collider->surface.faces.items[face].corners;
            Vec3 corners[3] = {points.items[own[0]], points.items[own[1]], points.items[own[2]]};
            double weights[3];
            double distance = nearest_on_triangle(middle, corners, weights);
            *chosen = distance < least ? index : *chosen;
            least = smaller(distance, least);
        }
    }
    return STATUS_OK;
}

/* Without gravity, its longest side. */
static double body_height(const Body *body, Vec3 down)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (int point = 0; point < body->start.count; point++) {
        low = smaller(low, vec3_dot(body->start.items[point], down));
        high = larger(high, vec3_dot(body->start.items[point], down));
    }
    return high > low ? high - low : bounds_size(bounds_of(body->start.items, body->start.count));
}

/* The Faces' slots, sorted by piece. Threads hold pieces together too. */
static Status list_by_piece(const Mesh *mesh, KeyedArray *faces)
{
    SCRATCH IntArray sets = {0};
    TRY(sets_reset(&sets, mesh->nodes.slots));
    FOR_EACH_EDGE (mesh, edge) {
        const VertHandle *verts = mesh_edge(mesh, edge)->verts;
        sets_join(&sets, (int)mesh_node_of(mesh, verts[0]).index,
                  (int)mesh_node_of(mesh, verts[1]).index);
    }
    FOR_EACH_FACE (mesh, face) {
        int node = (int)mesh_node_of(mesh, mesh_face(mesh, face)->verts[0]).index;
        TRY(array_push(faces, (Keyed){(uint64_t)sets_find(&sets, node), (int)face.index}));
    }
    return sort_keyed(faces);
}

/* Adds nothing if the Face lies by no point of the body. */
static Status add_fall(const Body *body, const Reference *reference, const Mesh *mesh,
                       FaceHandle face, FallArray *falls)
{
    Vec3 start = {0};
    Vec3 now = {0};
    for (int corner = 0; corner < 3; corner++) {
        VertHandle vert = mesh_face(mesh, face)->verts[corner];
        Address address = mesh_vert(mesh, vert)->address;
        start = vec3_add_scaled(start, reference_position(reference, address), 1.0 / 3);
        now = vec3_add_scaled(now, mesh_position_of(mesh, vert), 1.0 / 3);
    }
    SurfacePoint nearest;
    if (!face_tree_nearest(&body->tree, now, body->reach, &nearest)) {
        return STATUS_OK;
    }
    Vec3 corners[3];
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = body->start.items[body->posed.faces.items[nearest.face].corners[corner]];
    }
    return array_push(falls, (Fall){vec3_dot(start, body->down),
                                    vec3_dot(weighted_point(corners, nearest.weights), body->down),
                                    mesh_rest_area(mesh, face)});
}

/* A garment hangs from its upper half. Lower panels are placed with gaps, and rise as they are
 * sewn, which would hide a slip. */
static Status slip_of_piece(const FallArray *falls, double *distance)
{
    SCRATCH WeightedArray items = {0};
    for (int index = 0; index < falls->count; index++) {
        TRY(array_push(&items, (Weighted){falls->items[index].from, falls->items[index].area}));
    }
    double middle = weighted_percentile(&items, 0.5);
    items.count = 0;
    for (int index = 0; index < falls->count; index++) {
        Fall fall = falls->items[index];
        TRY(fall.from > middle ? STATUS_OK
                               : array_push(&items, (Weighted){fall.to - fall.from, fall.area}));
    }
    *distance = weighted_percentile(&items, HOLDING_SHARE);
    return STATUS_OK;
}

Status measure_slip(const Model *model, const State *state, int cloth, Slip *slip)
{
    *slip = (Slip){.distance = -INFINITY};
    TRY(choose_body(model, cloth, &slip->body));
    if (slip->body < 0) {
        return STATUS_OK;
    }
    SCOPED(body_free) Body body = {.down = vec3_unit(model->gravity)};
    SCRATCH KeyedArray faces = {0};
    SCRATCH FallArray falls = {0};
    const Reference *reference = model->cloths.items[cloth].reference;
    const Mesh *mesh = &state->meshes.items[cloth];
    TRY(pose_body(&body, model, slip->body, state_time(state, model->fps)));
    TRY(list_by_piece(mesh, &faces));
    body.reach = SLIP_SHARE * body_height(&body, body.down);
    slip->limit = body.reach;
    for (int first = 0, end = 0; first < faces.count; first = end) {
        falls.count = 0;
        end = keyed_run_end(&faces, first);
        for (int index = first; index < end; index += int_max((end - first) / SAMPLED_FACES, 1)) {
            FaceHandle face = mesh_face_from(mesh, (uint32_t)faces.items[index].value);
            TRY(add_fall(&body, reference, mesh, face, &falls));
        }
        double distance = INFINITY;
        TRY(falls.count > 0 ? slip_of_piece(&falls, &distance) : STATUS_OK);
        slip->distance = larger(slip->distance, distance);
    }
    return STATUS_OK;
}
