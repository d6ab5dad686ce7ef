#include "contact/geometry/closed_seams.h"

#include "mesh/adjacency.h"

void closed_seams_free(ClosedSeams *seams)
{
    array_free(&seams->edges, &seams->nearest, &seams->images, &seams->first_images, &seams->queue);
}

static Status list_images(ClosedSeams *seams, const Mesh *mesh, Spacing spacing,
                          const Numbering *numbering)
{
    seams->images.count = 0;
    seams->first_images.count = 0;
    for (int number = 0; number < mesh->nodes.count; number++) {
        NodeHandle node = numbered_node(mesh, numbering, number);
        TRY(array_push(&seams->first_images, seams->images.count));
        FOR_EACH_VERT_OF_NODE (mesh, node, vert) {
            TRY(array_push(&seams->images, spacing_point_of_vert(spacing, mesh, vert)));
        }
    }
    return array_push(&seams->first_images, seams->images.count);
}

static Status visit(ClosedSeams *seams, int point, int nearest)
{
    if (seams->nearest.items[point] != 0) {
        return STATUS_OK;
    }
    seams->nearest.items[point] = nearest;
    return array_push(&seams->queue, point);
}

static Status list_edges(ClosedSeams *seams, const Mesh *mesh, Spacing spacing, const int *numbers)
{
    TRY(array_resize_zeroed(&seams->nearest, mesh->nodes.count));
    seams->queue.count = 0;
    FOR_EACH_EDGE (mesh, handle) {
        const Edge *edge = mesh_edge(mesh, handle);
        if (!(edge->flags & EDGE_SEWN) || !edge_is_second_twin(edge, handle)) {
            continue;
        }
        SeamEdge seam;
        for (int end = 0; end < 2; end++) {
            VertHandle across = mesh_edge(mesh, edge->twin)->verts[!end];
            seam.ends[0][end] = spacing_point_of_vert(spacing, mesh, edge->verts[end]);
            seam.ends[1][end] = spacing_point_of_vert(spacing, mesh, across);
            TRY(visit(seams, numbers[mesh_node_of(mesh, across).index], seams->edges.count + 1));
        }
        TRY(array_push(&seams->edges, seam));
    }
    return STATUS_OK;
}

/* Gives the point's place along the seam as x, and to one side or the other as y, from whichever
 * of its Verts is nearest to either side. Returns its distance from the edge. */
static double lay_flat(const ClosedSeams *seams, const SeamEdge *seam, int point, Vec3 *flat)
{
    double length = smaller(vec3_distance(seam->ends[0][0], seam->ends[0][1]),
                            vec3_distance(seam->ends[1][0], seam->ends[1][1]));
    double least = INFINITY;
    *flat = vec3(0, 0, 0);
    for (int image = seams->first_images.items[point]; image < seams->first_images.items[point + 1];
         image++) {
        Vec3 at = seams->images.items[image];
        for (int side = 0; side < 2; side++) {
            const Vec3 *ends = seam->ends[side];
            Vec3 along = vec3_sub(ends[1], ends[0]);
            double share = vec3_dot(vec3_sub(at, ends[0]), along) / vec3_length_squared(along);
            double distance = vec3_distance(at, vec3_lerp(ends[0], ends[1], clamped(share, 0, 1)));
            if (distance < least) {
                double height = vec3_distance(at, vec3_lerp(ends[0], ends[1], share));
                least = distance;
                *flat = vec3(share * length, side ? -height : height, 0);
            }
        }
    }
    return least;
}

static Status spread(ClosedSeams *seams, const Tessellation *tessellation, double reach)
{
    const Fans *fans = &tessellation->fans;
    for (int next = 0; next < seams->queue.count; next++) {
        int point = seams->queue.items[next];
        int nearest = seams->nearest.items[point];
        for (int entry = fans->starts.items[point]; entry < fans->starts.items[point + 1];
             entry++) {
            for (int corner = 0; corner < 3; corner++) {
                int other = tessellation->faces.items[fans->faces.items[entry]].corners[corner];
                Vec3 flat;
                if (seams->nearest.items[other] == 0 &&
                    lay_flat(seams, &seams->edges.items[nearest - 1], other, &flat) < reach) {
                    TRY(visit(seams, other, nearest));
                }
            }
        }
    }
    return STATUS_OK;
}

Status closed_seams_find(ClosedSeams *seams, const Tessellation *tessellation, double reach,
                         const Mesh *mesh, Spacing spacing, const Numbering *numbering)
{
    seams->edges.count = 0;
    if (mesh->verts.count == mesh->nodes.count) {
        return STATUS_OK;
    }
    TRY(list_edges(seams, mesh, spacing, numbering->node_numbers.items));
    if (seams->edges.count == 0) {
        return STATUS_OK;
    }
    TRY(list_images(seams, mesh, spacing, numbering));
    return spread(seams, tessellation, reach);
}

double closed_seams_distance(const ClosedSeams *seams, PairKind kind, const int points[4])
{
    double least = INFINITY;
    for (int near = 0; near < 4 && seams->edges.count > 0; near++) {
        int nearest = seams->nearest.items[points[near]];
        if (nearest == 0) {
            continue;
        }
        Vec3 flat[4];
        for (int point = 0; point < 4; point++) {
            lay_flat(seams, &seams->edges.items[nearest - 1], points[point], &flat[point]);
        }
        least = smaller(pair_closest(kind, flat).distance, least);
    }
    return least;
}
