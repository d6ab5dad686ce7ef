/* Finds what remeshing must keep of the input: its lines, the corners on them, and its curvature.
 * Corners follow Douglas and Peucker 1973, so that a gentle curve is not taken for a line. */
#include "remesh/reference/reference.h"

#include "remesh/flat_fan.h"

/* A Node on a kept line, as the two sides of that line see it. */
typedef struct LinePoint {
    NodeHandle node;
    VertHandle sides[2];
} LinePoint;

typedef ARRAY(LinePoint) LinePointArray;

static double rest_dihedral(const Reference *reference, const Mesh *mesh, const Wing wings[2])
{
    Vec3 along = vec3_sub(mesh_rest_of(mesh, wings[0].to), mesh_rest_of(mesh, wings[0].from));
    return dihedral_angle(reference->faces.items[wings[0].face.index].normal,
                          reference->faces.items[wings[1].face.index].normal, vec3_unit(along));
}

static bool is_feature(const Reference *reference, const Mesh *mesh, const Wing wings[2])
{
    int pin = mesh_node(mesh, mesh_node_of(mesh, wings[0].from))->pin;
    bool pinned = pin != NO_PIN && mesh_node(mesh, mesh_node_of(mesh, wings[0].to))->pin == pin;
    int mirror = reference->faces.items[wings[0].face.index].uv_winding *
                 reference->faces.items[wings[1].face.index].uv_winding;
    return pinned || mirror < 0 ||
           fabs(rest_dihedral(reference, mesh, wings)) > radians(CREASE_DEGREES);
}

static void mark_kept_edges(Reference *reference, Mesh *mesh)
{
    FOR_EACH_EDGE (mesh, edge) {
        Wing wings[2];
        if (mesh_wings(mesh, edge, wings) == 2 && is_feature(reference, mesh, wings)) {
            mesh_edge(mesh, edge)->flags |= EDGE_KEPT;
        }
    }
    FOR_EACH_FACE (mesh, handle) {
        ReferenceFace *face = &reference->faces.items[handle.index];
        for (int side = 0; side < 3; side++) {
            FaceHandle across = mesh_face_across(mesh, handle, side);
            face->neighbours[side] = HANDLE_IS_SET(across) ? (int)across.index : NO_FACE;
            if (mesh_edge(mesh, mesh_face(mesh, handle)->edges[side])->flags & EDGE_KEPT) {
                face->kept |= (uint8_t)(1 << side);
            }
        }
    }
}

/* A line passes through a Node that has two kept edges of one kind, and a Vert for each side. */
static bool is_junction(const Mesh *mesh, NodeHandle node)
{
    int boundaries = 0;
    int twins = 0;
    int others = 0;
    FOR_EACH_SPOKE (mesh, node, spoke) {
        const Edge *edge = mesh_edge(mesh, spoke.edge);
        boundaries += edge_is_boundary(edge);
        twins += HANDLE_IS_SET(edge->twin);
        others += HANDLE_IS_SET(edge->faces[1]) && (edge->flags & EDGE_KEPT);
    }
    int verts = 0;
    FOR_EACH_VERT_OF_NODE (mesh, node, vert) {
        verts++;
    }
    if (twins > 0) {
        return twins != 4 || verts != 2 || boundaries + others > 0;
    }
    return boundaries + others != 0 && (boundaries + others != 2 || boundaries == 1);
}

static bool is_fixed(const Mesh *mesh, NodeHandle node)
{
    return mesh_node(mesh, node)->flags & NODE_FIXED;
}

/* The two ends of a kept edge, with their sides in the same order whichever twin is given. */
static void line_step(const Mesh *mesh, NodeHandle from, EdgeHandle edge, LinePoint ends[2])
{
    Wing wings[2];
    int count = mesh_wings(mesh, edge, wings);
    for (int side = 0; side < count; side++) {
        bool forward = mesh_node_of(mesh, wings[side].from).index == from.index;
        VertHandle verts[2] = {wings[side].from, wings[side].to};
        for (int end = 0; end < 2; end++) {
            VertHandle vert = verts[forward ? end : !end];
            ends[end].node = mesh_node_of(mesh, vert);
            ends[end].sides[forward] = vert;
            if (count == 1) {
                ends[end].sides[!forward] = vert;
            }
        }
    }
}

/* From `start` along `edge`, as far as the next fixed Node. */
static Status follow_line(const Mesh *mesh, NodeHandle start, EdgeHandle edge, LinePointArray *line)
{
    LinePoint ends[2] = {0};
    line_step(mesh, start, edge, ends);
    line->count = 0;
    TRY(array_append(line, ends, 2));
    while (!is_fixed(mesh, ends[1].node)) {
        FOR_EACH_SPOKE (mesh, ends[1].node, spoke) {
            if ((mesh_edge(mesh, spoke.edge)->flags & EDGE_KEPT) &&
                mesh_node_of(mesh, spoke.far).index != ends[0].node.index) {
                edge = spoke.edge;
            }
        }
        line_step(mesh, ends[1].node, edge, ends);
        TRY(array_push(line, ends[1]));
    }
    return STATUS_OK;
}

static double distance_from_segment(Vec3 point, Vec3 start, Vec3 end)
{
    return vec3_distance(point, vec3_lerp(start, end, nearest_on_segment(point, start, end)));
}

/* How far the second point is from between the others, in rest space or either side's UVs, as a
 * multiple of what rounding explains. */
static double deviation(const Reference *reference, const Mesh *mesh, const LinePoint points[3])
{
    double worst = 0;
    for (int side = 0; side < 2; side++) {
        Vec3 rests[3];
        Vec3 uvs[3];
        for (int i = 0; i < 3; i++) {
            const Vert *vert = mesh_vert(mesh, points[i].sides[side]);
            Vec2 uv = reference_uv(reference, vert->address);
            rests[i] = vert->rest;
            uvs[i] = vec3(uv.x, uv.y, 0);
        }
        double at_rest = distance_from_segment(rests[1], rests[0], rests[2]);
        worst = larger(at_rest / reference->rounding, worst);
        if (reference->uv_rounding > 0) {
            double in_uv = distance_from_segment(uvs[1], uvs[0], uvs[2]);
            worst = larger(in_uv / reference->uv_rounding, worst);
        }
    }
    return worst;
}

/* The point between `first` and `last` that is farthest from their segment; 0 if all are on it. */
static int worst_between(const Reference *reference, const Mesh *mesh, const LinePoint *line,
                         int first, int last)
{
    int worst = 0;
    double most = 1;
    for (int i = first + 1; i < last; i++) {
        double off = deviation(reference, mesh, (LinePoint[3]){line[first], line[i], line[last]});
        if (off > most) {
            most = off;
            worst = i;
        }
    }
    return worst;
}

static void fix_corners_of_line(const Reference *reference, Mesh *mesh, const LinePointArray *line)
{
    const LinePoint *points = line->items;
    for (int i = 1; i + 1 < line->count; i++) {
        if (worst_between(reference, mesh, points, i - 1, i + 1)) {
            mesh_node(mesh, points[i].node)->flags |= NODE_FIXED;
        }
    }
    for (int first = 0; first + 1 < line->count;) {
        int last = first + 1;
        while (!is_fixed(mesh, points[last].node)) {
            last++;
        }
        int worst = worst_between(reference, mesh, points, first, last);
        if (worst) {
            mesh_node(mesh, points[worst].node)->flags |= NODE_FIXED;
        } else {
            first = last;
        }
    }
}

typedef struct LineFinder {
    const Reference *reference;
    Mesh *mesh;
    LinePointArray line;
    ByteArray followed; /* by Node slot */
} LineFinder;

static Status fix_corners_from(LineFinder *finder, NodeHandle start)
{
    Mesh *mesh = finder->mesh;
    FOR_EACH_SPOKE (mesh, start, spoke) {
        NodeHandle next = mesh_node_of(mesh, spoke.far);
        if (!(mesh_edge(mesh, spoke.edge)->flags & EDGE_KEPT) || is_fixed(mesh, next) ||
            finder->followed.items[next.index]) {
            continue;
        }
        TRY(follow_line(mesh, start, spoke.edge, &finder->line));
        for (int i = 0; i < finder->line.count; i++) {
            finder->followed.items[finder->line.items[i].node.index] = 1;
        }
        fix_corners_of_line(finder->reference, mesh, &finder->line);
    }
    return STATUS_OK;
}

/* A closed line without a junction is followed from a corner: its Node farthest from another. */
static Status fix_corners_of_loop(LineFinder *finder, NodeHandle node, EdgeHandle edge)
{
    Mesh *mesh = finder->mesh;
    mesh_node(mesh, node)->flags |= NODE_FIXED;
    TRY(follow_line(mesh, node, edge, &finder->line));
    mesh_node(mesh, node)->flags &= ~(uint32_t)NODE_FIXED;
    const LinePoint *points = finder->line.items;
    int corner = worst_between(finder->reference, mesh, points, 0, finder->line.count - 1);
    NodeHandle start = points[corner].node;
    mesh_node(mesh, start)->flags |= NODE_FIXED;
    return fix_corners_from(finder, start);
}

static Status fix_corners(LineFinder *finder)
{
    Mesh *mesh = finder->mesh;
    TRY(array_resize_zeroed(&finder->followed, mesh->nodes.slots));
    FOR_EACH_NODE (mesh, node) {
        if (mesh_node(mesh, node)->pin != NO_PIN || is_junction(mesh, node)) {
            mesh_node(mesh, node)->flags |= NODE_FIXED;
        }
    }
    FOR_EACH_NODE (mesh, node) {
        if (is_fixed(mesh, node)) {
            TRY(fix_corners_from(finder, node));
        }
    }
    FOR_EACH_EDGE (mesh, edge) {
        NodeHandle node = mesh_node_of(mesh, mesh_edge(mesh, edge)->verts[0]);
        if ((mesh_edge(mesh, edge)->flags & EDGE_KEPT) && !is_fixed(mesh, node) &&
            !finder->followed.items[node.index]) {
            TRY(fix_corners_of_loop(finder, node, edge));
        }
    }
    return STATUS_OK;
}

static bool lies_in_one_plane(const Reference *reference)
{
    Vec3 normal = {0, 0, 0};
    for (int index = 0; index < reference->faces.count; index++) {
        const Vec3 *rests = reference->faces.items[index].rests;
        normal = vec3_add(normal, triangle_cross(rests[0], rests[1], rests[2]));
    }
    normal = vec3_unit(normal);
    for (int index = 0; index < reference->faces.count; index++) {
        const ReferenceFace *face = &reference->faces.items[index];
        for (int corner = 0; corner < 3; corner++) {
            Vec3 offset = vec3_sub(face->rests[corner], reference->faces.items[0].rests[0]);
            if (fabs(vec3_dot(offset, normal)) > reference->rounding ||
                vec3_dot(face->normal, normal) <= 0) {
                return false;
            }
        }
    }
    return true;
}

/* Each edge turns the normal across itself, and half of it lies in the Node's third of its faces
 * (Cohen-Steiner and Morvan 2003). */
static Sym3 curvature_at(const Reference *reference, const Mesh *mesh, NodeHandle node)
{
    Sym3 sum = {0};
    double area = 0;
    FOR_EACH_FACE_SPOKE (mesh, node, spoke) {
        area += mesh_rest_area(mesh, spoke.face) / 3;
        Wing wings[2] = {0};
        double angle =
            mesh_wings(mesh, spoke.edge, wings) == 2 ? rest_dihedral(reference, mesh, wings) : 0;
        if (angle != 0 && fabs(angle) <= radians(CREASE_DEGREES)) {
            Vec3 along = vec3_sub(mesh_rest_of(mesh, spoke.far), mesh_rest_of(mesh, spoke.vert));
            Vec3 normal = vec3_add(reference->faces.items[wings[0].face.index].normal,
                                   reference->faces.items[wings[1].face.index].normal);
            Vec3 across = vec3_unit(vec3_cross(normal, along));
            sum = sym3_add(sum, sym3_outer(across, angle * vec3_length(along) / 2));
        }
    }
    return area > 0 ? sym3_scale(sum, 1 / area) : sum;
}

/* Weighted by area, so that a bevel does not tilt the flat beside it, and by angle, so that the way
 * a quad was cut does not matter. */
static Vec3 normal_at(const Mesh *mesh, NodeHandle node)
{
    Vec3 sum = {0, 0, 0};
    FOR_EACH_FACE_SPOKE (mesh, node, spoke) {
        Vec3 sides[2];
        rest_sides_of(mesh, spoke, sides);
        sum =
            vec3_add_scaled(sum, vec3_cross(sides[0], sides[1]), angle_between(sides[0], sides[1]));
    }
    return vec3_unit(sum);
}

Status reference_find_features(Reference *reference, Mesh *input)
{
    mark_kept_edges(reference, input);
    TRY(reference_mark_seams(reference, input));
    LineFinder finder = {.reference = reference, .mesh = input};
    Status status = fix_corners(&finder);
    array_free(&finder.line, &finder.followed);
    TRY(status);
    reference->flat = reference->rest == REST_UV || lies_in_one_plane(reference);
    TRY(array_resize(&reference->fixed, input->nodes.slots));
    TRY(array_resize(&reference->curvatures, reference->flat ? 0 : input->nodes.slots));
    TRY(array_resize(&reference->normals, reference->curvatures.count));
    FOR_EACH_NODE (input, node) {
        reference->fixed.items[node.index] = is_fixed(input, node);
        if (!reference->flat) {
            reference->curvatures.items[node.index] = curvature_at(reference, input, node);
            reference->normals.items[node.index] = normal_at(input, node);
        }
    }
    return STATUS_OK;
}
