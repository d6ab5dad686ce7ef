#include "scene/export/seams.h"

#include "base/disjoint_sets.h"

/* The nearest Edge at a corner of the point's Face that bounds its panel; NULL if there is none. */
static const Edge *nearest_rim(const Mesh *mesh, MeshPoint point)
{
    const VertHandle *verts = mesh_face(mesh, point.face)->verts;
    Vec3 corners[3];
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = mesh_rest_of(mesh, verts[corner]);
    }
    Vec3 rest = weighted_point(corners, point.weights);
    const Edge *nearest = NULL;
    double least = INFINITY;
    for (int corner = 0; corner < 3; corner++) {
        FOR_EACH_EDGE_OF_VERT (mesh, verts[corner], handle) {
            const Edge *edge = mesh_edge(mesh, handle);
            if (edge_is_thread(edge) || HANDLE_IS_SET(edge->faces[1])) {
                continue;
            }
            Vec3 start = mesh_rest_of(mesh, edge->verts[0]);
            Vec3 end = mesh_rest_of(mesh, edge->verts[1]);
            double distance =
                vec3_distance(rest, vec3_lerp(start, end, nearest_on_segment(rest, start, end)));
            if (distance < least) {
                least = distance;
                nearest = edge;
            }
        }
    }
    return nearest;
}

static bool share_node(const Mesh *mesh, const Edge *a, const Edge *b)
{
    bool is_shared = false;
    for (int pair = 0; pair < 4; pair++) {
        is_shared |= mesh_node_of(mesh, a->verts[pair / 2]).index ==
                     mesh_node_of(mesh, b->verts[pair % 2]).index;
    }
    return is_shared;
}

/* At a seam's end, either rim may be the hem beside it, and then the ends coincide already. */
static bool is_welded(const Shape *shape, const Mesh *mesh, Segment thread)
{
    const Edge *rims[2];
    for (int end = 0; end < 2; end++) {
        MeshPoint point = shape->points.items[thread.ends[end]];
        rims[end] = HANDLE_IS_SET(point.face) ? nearest_rim(mesh, point) : NULL;
        if (!rims[end] || edge_is_open_seam(rims[end])) {
            return false;
        }
    }
    return (HANDLE_IS_SET(rims[0]->twin) || HANDLE_IS_SET(rims[1]->twin)) &&
           share_node(mesh, rims[0], rims[1]);
}

/* Gives each item the mean of its set. A set's lowest item gathers it. */
static Status average_over_sets(IntArray *sets, Vec3 *values)
{
    SCRATCH IntArray others = {0};
    TRY(array_resize_zeroed(&others, sets->count));
    for (int item = 0; item < sets->count; item++) {
        int first = sets_find(sets, item);
        if (first != item) {
            values[first] =
                vec3_lerp(values[first], values[item], 1.0 / (++others.items[first] + 1));
        }
    }
    for (int item = 0; item < sets->count; item++) {
        values[item] = values[sets_find(sets, item)];
    }
    return STATUS_OK;
}

Status shape_close_seams(Shape *shape, const Mesh *mesh)
{
    const SegmentArray *threads = &shape->surface.threads;
    SCRATCH IntArray sets = {0};
    TRY(sets_reset(&sets, shape->surface.positions.count));
    for (int index = 0; index < threads->count; index++) {
        Segment thread = threads->items[index];
        if (is_welded(shape, mesh, thread)) {
            sets_join(&sets, thread.ends[0], thread.ends[1]);
        }
    }
    TRY(average_over_sets(&sets, shape->surface.positions.items));
    return average_over_sets(&sets, shape->velocities.items);
}
