#include "cloth/sewing/curl.h"

#include "mesh/adjacency.h"
#include "spatial/closest.h"
#include "spatial/nearest.h"

/* Cloth is folded over once a point is this share of its rest distance from where a flat sheet
 * would have it. A thread that merely grazes a flat panel, as a dart's does, is no curl. */
static const double FOLDED_SHARE = 0.7;

enum {
    NEAR_VERTS = 48 /* about five rings round a point of the boundary */
};

typedef struct Neighbourhood {
    VertHandle verts[NEAR_VERTS];
    int count;
} Neighbourhood;

static void include(Neighbourhood *near, VertHandle vert)
{
    for (int i = near->count - 1; i >= 0; i--) {
        if (near->verts[i].index == vert.index) {
            return;
        }
    }
    near->verts[near->count++] = vert;
}

static bool is_curled_behind(const Mesh *mesh, VertHandle end, NodeHandle other, FaceHandle face,
                             Curl *curl)
{
    Vec3 thread[2] = {mesh_position_of(mesh, end), mesh_node(mesh, other)->position};
    Vec3 corners[3];
    Vec3 rests[3];
    curl->nodes[0] = mesh_node_of(mesh, end);
    for (int corner = 0; corner < 3; corner++) {
        const Vert *vert = mesh_vert(mesh, mesh_face(mesh, face)->verts[corner]);
        if (vert->node.index == curl->nodes[0].index || vert->node.index == other.index) {
            return false;
        }
        curl->nodes[corner + 1] = vert->node;
        corners[corner] = mesh_node(mesh, vert->node)->position;
        rests[corner] = vert->rest;
    }
    Vec3 place;
    if (!segment_pierces(thread, corners, &place)) {
        return false;
    }
    double weights[3];
    double reach = sqrt(nearest_on_triangle(mesh_rest_of(mesh, end), rests, weights));
    plane_weights(mesh_rest_of(mesh, end), rests, weights);
    double largest =
        larger(larger(fabs(weights[0]), fabs(weights[1])), larger(fabs(weights[2]), 1));
    curl->weights[0] = 1 / largest;
    for (int corner = 0; corner < 3; corner++) {
        curl->weights[corner + 1] = -weights[corner] / largest;
    }
    return vec3_distance(thread[0], weighted_point(corners, weights)) > FOLDED_SHARE * reach;
}

/* Outwards over the Vert's own side of any seam, where rest points can be compared. */
static bool find_near(const Mesh *mesh, VertHandle end, NodeHandle other, Curl *curl)
{
    Neighbourhood near = {{end}, 1};
    for (int i = 0; i < near.count; i++) {
        FOR_EACH_EDGE_OF_VERT (mesh, near.verts[i], handle) {
            const Edge *edge = mesh_edge(mesh, handle);
            int own = edge_end_of(edge, near.verts[i]);
            FaceHandle face = edge->faces[own];
            if (HANDLE_IS_SET(face) && mesh_face(mesh, face)->edges[0].index == handle.index &&
                is_curled_behind(mesh, end, other, face, curl)) {
                return true;
            }
            if (!edge_is_thread(edge) && near.count < NEAR_VERTS) {
                include(&near, edge->verts[!own]);
            }
        }
    }
    return false;
}

bool find_curl(const Mesh *mesh, EdgeHandle thread, Curl *curl)
{
    const VertHandle *ends = mesh_edge(mesh, thread)->verts;
    for (int end = 0; end < 2; end++) {
        FOR_EACH_VERT_OF_NODE (mesh, mesh_node_of(mesh, ends[end]), vert) {
            if (find_near(mesh, vert, mesh_node_of(mesh, ends[!end]), curl)) {
                return true;
            }
        }
    }
    return false;
}
