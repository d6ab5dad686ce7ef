/* A tear crosses many Faces between two remeshes, so it takes a small sizing field of its own
 * along: even all round, and graded from the finest at the tip. */
#include "remesh/tear/tip.h"

#include "remesh/metric.h"

/* Edges may be longer than `min_edge` by this share of their distance from the tip. */
static const double GRADING = 0.5;

enum {
    /* Enough to bring edges down by a factor of thousands. */
    MOST_SPLITS = 400
};

static void grade(const Remesher *remesher, NodeHandle node, Vec3 tip)
{
    const Mesh *mesh = remesher->mesh;
    double length = remesher->job->settings.min_edge +
                    GRADING * vec3_distance(mesh_node(mesh, node)->position, tip);
    FOR_EACH_VERT_OF_NODE (mesh, node, vert) {
        mesh_vert(mesh, vert)->sizing = sym3_isotropic(1 / square(length));
    }
}

/* As far as the neighbours' neighbours. */
static void grade_around(const Remesher *remesher, NodeHandle node)
{
    const Mesh *mesh = remesher->mesh;
    FOR_EACH_SPOKE (mesh, node, spoke) {
        NodeHandle neighbour = mesh_node_of(mesh, spoke.far);
        grade(remesher, neighbour, mesh_node(mesh, node)->position);
        FOR_EACH_SPOKE (mesh, neighbour, outer) {
            grade(remesher, mesh_node_of(mesh, outer.far), mesh_node(mesh, node)->position);
        }
    }
}

/* Of the Edges at the Node's neighbours whose squared length is between 1 and `below`. */
static EdgeHandle longest_around(const Mesh *mesh, NodeHandle node, double below)
{
    EdgeHandle longest = {0};
    double most = 1;
    FOR_EACH_SPOKE (mesh, node, spoke) {
        FOR_EACH_SPOKE (mesh, mesh_node_of(mesh, spoke.far), outer) {
            double length = edge_length_squared(mesh, outer.edge);
            if (length > most && length < below && !edge_is_thread(mesh_edge(mesh, outer.edge))) {
                most = length;
                longest = outer.edge;
            }
        }
    }
    return longest;
}

static Status flip_around(Remesher *remesher, NodeHandle node)
{
    TRY(queue_flips_around(remesher, node));
    return flip_until_stable(remesher);
}

static Status split_around(Remesher *remesher, NodeHandle node)
{
    const Mesh *mesh = remesher->mesh;
    double refused = INFINITY;
    grade_around(remesher, node);
    FOR_EACH_SPOKE (mesh, node, spoke) {
        TRY(queue_flips_around(remesher, mesh_node_of(mesh, spoke.far)));
    }
    TRY(flip_until_stable(remesher));
    grade_around(remesher, node);
    for (int turn = 0; turn < MOST_SPLITS; turn++) {
        EdgeHandle edge = longest_around(mesh, node, refused);
        if (!HANDLE_IS_SET(edge)) {
            break;
        }
        NodeHandle added[2];
        TRY(try_split_with_partner(remesher, edge, 0.5, false, added));
        if (HANDLE_IS_SET(added[0])) {
            grade(remesher, added[0], mesh_node(mesh, node)->position);
            TRY(flip_around(remesher, added[0]));
            grade_around(remesher, node);
        } else {
            refused = edge_length_squared(mesh, edge);
        }
    }
    return STATUS_OK;
}

Status refine_around(Remesher *remesher, NodeHandle node)
{
    TRY(remesher->job->settings.mode == REMESH_DYNAMIC ? split_around(remesher, node) : STATUS_OK);
    return flip_around(remesher, node);
}
