/* Welds every thread that has drawn shut. One that is refused stays for the next time. */
#include "remesh/remesher.h"

/* Where the Nodes may meet, as shares of the way to the one that is kept; the best first. */
static const double MEETING_POINTS[] = {0.5, 1, 0, 0.75, 0.25};

/* A seam's last thread can bear the tension of a whole hem, and stop short. It welds from this many
 * times as far, as long as the opening is longer than it is wide. */
static const double LAST_THREAD_REACH = 3;

enum {
    /* Each split frees one of the few neighbours that a thread's ends share. */
    SPLITS_PER_WELD = 8,
    /* One weld often makes room for its neighbour. */
    ROUNDS = 4,
};

/* The longest open seam edge at a thread's end, if all of them end at a weld or a dart's tip. */
static double last_opening(const Mesh *mesh, const Edge *thread)
{
    NodeHandle other = mesh_node_of(mesh, thread->verts[1]);
    double longest = 0;
    FOR_EACH_SPOKE (mesh, mesh_node_of(mesh, thread->verts[0]), spoke) {
        if (!edge_is_open_seam(mesh_edge(mesh, spoke.edge))) {
            continue;
        }
        EdgeHandle across = mesh_edge_between(mesh, other, mesh_node_of(mesh, spoke.far));
        if (!HANDLE_IS_SET(across) || !edge_is_open_seam(mesh_edge(mesh, across))) {
            return 0;
        }
        longest = larger(longest, vec3_distance(mesh_position_of(mesh, spoke.vert),
                                                mesh_position_of(mesh, spoke.far)));
    }
    return longest;
}

static bool is_shut(const Mesh *mesh, EdgeHandle handle, double within)
{
    const Edge *edge = mesh_edge(mesh, handle);
    if (!edge_is_seam_thread(mesh, edge)) {
        return false;
    }
    double length = vec3_distance(mesh_position_of(mesh, edge->verts[0]),
                                  mesh_position_of(mesh, edge->verts[1]));
    return length < within ||
           (length < LAST_THREAD_REACH * within && length < last_opening(mesh, edge));
}

/* Both of two Edges are split, or one would end up lying flat on the other's halves. */
static Status split_doubled_edges(Remesher *remesher, EdgeHandle thread)
{
    const Mesh *mesh = remesher->mesh;
    EdgeHandle doubled[2];
    for (int turn = 0; turn < SPLITS_PER_WELD && mesh_weld_doubles(mesh, thread, doubled); turn++) {
        int64_t before = remesher->operations;
        for (int i = 0; i < 2; i++) {
            if (!edge_is_open_seam(mesh_edge(mesh, doubled[i]))) {
                TRY(try_halve(remesher, doubled[i]));
            }
        }
        if (remesher->operations == before) {
            break;
        }
    }
    return STATUS_OK;
}

static Status try_weld(Remesher *remesher, EdgeHandle thread)
{
    Mesh *mesh = remesher->mesh;
    const VertHandle *verts = mesh_edge(mesh, thread)->verts;
    int kept = mesh_node(mesh, mesh_node_of(mesh, verts[0]))->pin == NO_PIN;
    Operation operation = {
        .kind = OPERATION_WELD,
        .edge = thread,
        .ends = {mesh_node_of(mesh, verts[!kept]), mesh_node_of(mesh, verts[kept])},
    };
    Vec3 from = mesh_node(mesh, operation.ends[0])->position;
    Vec3 to = mesh_node(mesh, operation.ends[1])->position;
    TRY(split_doubled_edges(remesher, thread));
    for (int i = 0; i < ARRAY_LENGTH(MEETING_POINTS); i++) {
        /* From the kept end, so that a pin's place comes out exactly. */
        operation.position = vec3_add_scaled(to, vec3_sub(from, to), 1 - MEETING_POINTS[i]);
        if (mesh_can_weld(mesh, thread, operation.ends[0], operation.position) &&
            guard_allows(remesher, &operation)) {
            TRY(operation_begin(remesher, &operation));
            TRY(mesh_weld(mesh, thread, operation.ends[0], operation.position,
                          wanted_diff(remesher)));
            return operation_finish(remesher, &operation);
        }
    }
    return STATUS_OK;
}

Status weld_shut_threads(Remesher *remesher, double within)
{
    const Mesh *mesh = remesher->mesh;
    int64_t before = -1;
    for (int round = 0; round < ROUNDS && remesher->operations > before; round++) {
        before = remesher->operations;
        FOR_EACH_EDGE (mesh, edge) {
            if (is_shut(mesh, edge, within)) {
                TRY(try_weld(remesher, edge));
            }
        }
    }
    return STATUS_OK;
}
