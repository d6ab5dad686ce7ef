#include "remesh/tear/cut.h"

#include "remesh/tear/crack_path.h"
#include "remesh/tear/tip.h"

/* Shape is all that counts at a tip, since a cut cannot find its way through a sliver. */
static const Rules CUTTING_RULES = {.split_above = INFINITY, .flip_band = 0.05, .at_tip = true};

/* As a share of the finest edges. Without a limit, the last of a tear would be cut ever finer. */
static const double SHORTEST_CUT = 0.3;

/* A mesh that is never remeshed has no sizing. Flips then judge plain shapes. */
static void size_plainly(Remesher *remesher)
{
    Mesh *mesh = remesher->mesh;
    FOR_EACH_VERT (mesh, vert) {
        mesh_vert(mesh, vert)->sizing = sym3_isotropic(1);
    }
}

Status cuts_begin(Remesher *remesher, const RemeshJob *job, Error *error)
{
    TRY(begin_job(remesher, job, true, error));
    remesher->rules = CUTTING_RULES;
    double mean_edge = sqrt(2 * job->reference->rest_area / job->mesh->faces.count);
    remesher->shortest_cut = SHORTEST_CUT * smaller(job->settings.min_edge, mean_edge);
    if (job->settings.mode == REMESH_OFF) {
        size_plainly(remesher);
    }
    return STATUS_OK;
}

Status cuts_end(Remesher *remesher, bool *changed)
{
    *changed = remesher->operations > 0;
    restore_momentum(remesher);
    return STATUS_OK;
}

/* Finds two fans that meet only at the Node. */
static bool find_two_fans(const Mesh *mesh, NodeHandle node, Wedge fans[2])
{
    if (!wedge_of_fan(mesh, node, first_face_of(mesh, node), &fans[0])) {
        return false;
    }
    FOR_EACH_FACE_SPOKE (mesh, node, spoke) {
        if (wedge_place_of(mesh, &fans[0], mesh_node_of(mesh, spoke.far)) < 0) {
            return wedge_of_fan(mesh, node, spoke.face, &fans[1]) && !fans[0].closed &&
                   !fans[1].closed;
        }
    }
    return false;
}

/* Lays the cut's Edges: one from a boundary or a tip, and from inside the cloth a second, straight
 * on. Gives the fan's two sides, or leaves the first empty. */
static Status lay_course(Remesher *remesher, NodeHandle node, Vec3 pull, Wedge sides[2])
{
    const Mesh *mesh = remesher->mesh;
    FlatFan flat;
    double angle = 0;
    NodeHandle ends[2] = {0};
    sides[0].count = 0;
    if (flat_fan_of(mesh, node, first_face_of(mesh, node), &flat) &&
        crack_angle(mesh, &flat, pull, &angle)) {
        TRY(crack_lay_edge(remesher, &flat, angle, &ends[0]));
    }
    if (!flat_fan_from(mesh, node, ends[0], &flat)) {
        return STATUS_OK;
    }
    if (flat.fan.closed) {
        TRY(crack_lay_edge(remesher, &flat, flat_fan_span(&flat) / 2, &ends[1]));
        if (!flat_fan_from(mesh, node, ends[1], &flat)) {
            return STATUS_OK;
        }
    }
    int place = wedge_place_of(mesh, &flat.fan, ends[0]);
    if (place > 0) {
        sides[0] = wedge_part(&flat.fan, 0, place);
        sides[1] = wedge_part(&flat.fan, place, flat.fan.count - place);
    }
    return STATUS_OK;
}

/* A cut that has reached a boundary leaves the cloth hanging by that Node, which parts too. */
static Status end_cut_at(Remesher *remesher, NodeHandle far, Cut *cut)
{
    Wedge fans[2];
    if (find_two_fans(remesher->mesh, far, fans)) {
        bool done = false;
        return try_separation(remesher, fans, &done);
    }
    cut->tips[cut->tip_count++] = far;
    return refine_around(remesher, far);
}

static Status cut_between(Remesher *remesher, const Wedge sides[2], Cut *cut)
{
    const Mesh *mesh = remesher->mesh;
    NodeHandle ends[2];
    int count = 0;
    for (int side = 0; side < 2; side++) {
        if (!edge_is_boundary(mesh_edge(mesh, sides[side].spokes[0].edge))) {
            ends[count++] = mesh_node_of(mesh, sides[side].spokes[0].far);
        }
    }
    TRY(try_separation(remesher, sides, &cut->done));
    for (int end = 0; end < count && cut->done; end++) {
        TRY(end_cut_at(remesher, ends[end], cut));
    }
    return STATUS_OK;
}

Status cut_node(Remesher *remesher, NodeHandle node, Vec3 pull, Cut *cut)
{
    const Mesh *mesh = remesher->mesh;
    Wedge sides[2];
    *cut = (Cut){0};
    if (mesh_node(mesh, node)->pin != NO_PIN || !HANDLE_IS_SET(first_face_of(mesh, node))) {
        return STATUS_OK;
    }
    if (find_two_fans(mesh, node, sides)) {
        return try_separation(remesher, sides, &cut->done);
    }
    TRY(refine_around(remesher, node));
    TRY(lay_course(remesher, node, pull, sides));
    bool refused = sides[0].count == 0;
    TRY(refused ? STATUS_OK : separation_leaves_fragment(remesher, sides, &refused));
    return refused ? STATUS_OK : cut_between(remesher, sides, cut);
}
