#include "remesh/tear/separation.h"

#include "remesh/remesher.h"

/* A side steps back by the job's `side_gap`, but by at most this share of its Faces' heights. */
static const double LONGEST_RETREAT = 0.05;

/* A piece under this share of the cloth's area is a fragment. */
static const double FRAGMENT_SHARE = 0.005;

/* In the Face's plane, from its side along `along` towards `other`. */
static Vec3 inward_from(Vec3 along, Vec3 other)
{
    return vec3_unit(vec3_across(other, vec3_unit(along)));
}

/* Back from both of its torn edges, in the cloth's own surface. */
static Vec3 retreat_of(const Mesh *mesh, const Wedge *side, double gap)
{
    Vec3 origin = mesh_node(mesh, side->node)->position;
    Vec3 way = {0};
    for (int i = 0; i < side->count; i++) {
        Spoke spoke = side->spokes[i];
        Vec3 first = vec3_sub(mesh_position_of(mesh, spoke.far), origin);
        Vec3 last = vec3_sub(mesh_position_of(mesh, spoke_vert_behind(mesh, spoke)), origin);
        double height = vec3_length(vec3_cross(first, last)) / vec3_distance(first, last);
        gap = smaller(LONGEST_RETREAT * height, gap);
        way = vec3_add_scaled(way, inward_from(first, last), i == 0);
        way = vec3_add_scaled(way, inward_from(last, first), i == side->count - 1);
    }
    return vec3_add_scaled(origin, vec3_unit(way), gap);
}

static Status try_separate(Remesher *remesher, const Wedge *side, double gap, bool *done)
{
    Mesh *mesh = remesher->mesh;
    Operation operation = {
        .kind = OPERATION_SEPARATE,
        .edge = side->spokes[0].edge,
        .ends = {side->node, mesh_node_of(mesh, side->spokes[0].far)},
        .wings = {mesh_node_of(mesh, spoke_vert_behind(mesh, side->spokes[side->count - 1]))},
        .position = retreat_of(mesh, side, gap),
    };
    *done = mesh_can_separate(mesh, side, operation.position) && guard_allows(remesher, &operation);
    if (!*done) {
        return STATUS_OK;
    }
    NodeHandle added;
    TRY(operation_begin(remesher, &operation));
    TRY(mesh_separate(mesh, side, operation.position, wanted_diff(remesher), &added));
    return operation_finish(remesher, &operation);
}

Status cut_thread(Remesher *remesher, EdgeHandle thread, bool *done)
{
    Mesh *mesh = remesher->mesh;
    *done = mesh_can_rip(mesh, thread);
    if (!*done) {
        return STATUS_OK;
    }
    const VertHandle *ends = mesh_edge(mesh, thread)->verts;
    Operation operation = {.kind = OPERATION_RIP,
                           .edge = thread,
                           .ends = {mesh_node_of(mesh, ends[0]), mesh_node_of(mesh, ends[1])}};
    TRY(operation_begin(remesher, &operation));
    TRY(mesh_rip(mesh, thread, wanted_diff(remesher)));
    return operation_finish(remesher, &operation);
}

Status try_separation(Remesher *remesher, const Wedge sides[2], bool *done)
{
    static const double GAP_SHARES[] = {1, 0.25};
    /* The loop already holds the next Edge. */
    FOR_EACH_SPOKE (remesher->mesh, sides[0].node, spoke) {
        TRY(cut_thread(remesher, spoke.edge, done));
    }
    *done = false;
    for (int i = 0; i < 2 * ARRAY_LENGTH(GAP_SHARES) && !*done; i++) {
        TRY(try_separate(remesher, &sides[i % 2], GAP_SHARES[i / 2] * remesher->job->side_gap,
                         done));
    }
    return STATUS_OK;
}

static Status reach(Remesher *remesher, FaceHandle face)
{
    if (!HANDLE_IS_SET(face) || remesher->marks.items[face.index]) {
        return STATUS_OK;
    }
    remesher->marks.items[face.index] = true;
    return array_push(&remesher->flood, face);
}

/* Floods from one side, never through the other's Faces, until the piece is surely no fragment. */
static Status is_fragment(Remesher *remesher, const Wedge *side, const Wedge *other, bool *fragment)
{
    const Mesh *mesh = remesher->mesh;
    TRY(array_resize_zeroed(&remesher->marks, mesh->faces.slots));
    for (int i = 0; i < other->count; i++) {
        remesher->marks.items[other->spokes[i].face.index] = true;
    }
    remesher->flood.count = 0;
    TRY(reach(remesher, side->spokes[0].face));
    double area = 0;
    *fragment = true;
    for (int next = 0; next < remesher->flood.count && *fragment; next++) {
        FaceHandle face = remesher->flood.items[next];
        area += mesh_rest_area(mesh, face);
        *fragment = area < FRAGMENT_SHARE * remesher->reference->rest_area;
        for (int corner = 0; corner < 3; corner++) {
            NodeHandle node = mesh_node_of(mesh, mesh_face(mesh, face)->verts[corner]);
            *fragment &= mesh_node(mesh, node)->pin == NO_PIN;
            TRY(reach(remesher, mesh_face_across(mesh, face, corner)));
        }
    }
    return STATUS_OK;
}

Status separation_leaves_fragment(Remesher *remesher, const Wedge sides[2], bool *leaves)
{
    TRY(is_fragment(remesher, &sides[0], &sides[1], leaves));
    return *leaves ? STATUS_OK : is_fragment(remesher, &sides[1], &sides[0], leaves);
}
