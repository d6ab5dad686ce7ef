/* The two sides of an open seam split, collapse and move together, so that their Nodes stay
 * threaded in pairs at equal fractions. Both halves of a pair are tested before either is done. */
#include "mesh/partner.h"
#include "remesh/metric.h"
#include "remesh/remesher.h"

/* A partner of this share of the size limit still follows, so that sides which were meant to be
 * equal stay paired. */
static const double NEARLY = 0.95;

typedef struct PlannedSplit {
    Operation operation;
    Placement placement;
} PlannedSplit;

/* On the chord, which changes no geometry, so that one side's split cannot spoil the other's. */
static bool plan_split(Remesher *remesher, EdgeHandle edge, double fraction, PlannedSplit *plan)
{
    if (!place_split(remesher, edge, fraction, &plan->placement)) {
        return false;
    }
    if (remesher->moving) {
        plan->placement.position = point_on_chord(remesher->mesh, edge, fraction);
    }
    plan->operation = operation_on_edge(remesher->mesh, OPERATION_SPLIT, edge);
    return split_is_allowed(remesher, &plan->operation, &plan->placement);
}

/* Threads the new Node to `opposite`, if that is set. */
static Status split(Remesher *remesher, const PlannedSplit *plan, NodeHandle opposite,
                    NodeHandle *added)
{
    MeshDiff *diff = wanted_diff(remesher);
    TRY(operation_begin(remesher, &plan->operation));
    TRY(mesh_split(remesher->mesh, plan->operation.edge, &plan->placement, diff, added));
    TRY(node_queue_add(&remesher->touched, *added));
    if (HANDLE_IS_SET(opposite)) {
        TRY(mesh_add_thread(remesher->mesh, opposite, *added, diff));
    }
    return operation_finish(remesher, &plan->operation);
}

Status try_halve(Remesher *remesher, EdgeHandle edge)
{
    PlannedSplit plan;
    NodeHandle added;
    return plan_split(remesher, edge, 0.5, &plan) ? split(remesher, &plan, (NodeHandle){0}, &added)
                                                  : STATUS_OK;
}

static bool follows_split(const Remesher *remesher, EdgeHandle partner)
{
    const Mesh *mesh = remesher->mesh;
    const RemeshJob *job = remesher->job;
    if (job->force_split) {
        return true;
    }
    if (job->settings.mode == REMESH_STATIC) {
        return edge_length_squared(mesh, partner) > square(NEARLY);
    }
    return mesh_rest_length(mesh, mesh_edge(mesh, partner)) > NEARLY * job->settings.min_edge;
}

Status try_split_with_partner(Remesher *remesher, EdgeHandle edge, double fraction, bool forced,
                              NodeHandle added[2])
{
    added[0] = (NodeHandle){0};
    added[1] = (NodeHandle){0};
    Partner partner = mesh_partner(remesher->mesh, edge);
    if (!HANDLE_IS_SET(partner.edge) || !follows_split(remesher, partner.edge)) {
        return try_split(remesher, edge, fraction, forced, &added[0]);
    }
    PlannedSplit plans[2];
    if (!plan_split(remesher, edge, fraction, &plans[0]) ||
        !plan_split(remesher, partner.edge, partner.opposed ? 1 - fraction : fraction, &plans[1]) ||
        (!forced && (split_lowers_quality(remesher, edge, &plans[0].placement) ||
                     split_lowers_quality(remesher, partner.edge, &plans[1].placement)))) {
        return STATUS_OK;
    }
    TRY(split(remesher, &plans[0], (NodeHandle){0}, &added[0]));
    return split(remesher, &plans[1], added[0], &added[1]);
}

/* Two threaded Nodes that remeshing made. */
typedef struct Couple {
    NodeHandle nodes[2];
    Ring rings[2];
    int ways[2][2]; /* by Node: its two spokes along the seam, in the same order for both */
} Couple;

static int spoke_along(const Ring *ring, EdgeHandle edge)
{
    for (int i = 0; i < ring->count; i++) {
        if (HANDLES_EQUAL(ring->spokes[i].edge, edge)) {
            return i;
        }
    }
    return -1;
}

/* The ring's own Node comes second. False unless both may change, and their sides match as far as
 * their neighbours. */
static bool gather_couple(const Mesh *mesh, const Ring *ring, Couple *couple)
{
    const VertHandle *ends = mesh_edge(mesh, ring->thread)->verts;
    couple->nodes[1] = ring->spokes[0].near->node;
    couple->nodes[0] =
        mesh_node_of(mesh, ends[mesh_node_of(mesh, ends[0]).index == couple->nodes[1].index]);
    couple->rings[1] = *ring;
    if (!ring_gather(mesh, couple->nodes[0], &couple->rings[0]) || couple->rings[0].fixed) {
        return false;
    }
    int count = 0;
    for (int i = 0; i < couple->rings[0].count && count < 2; i++) {
        Partner partner = mesh_partner(mesh, couple->rings[0].spokes[i].edge);
        couple->ways[0][count] = i;
        couple->ways[1][count] = spoke_along(&couple->rings[1], partner.edge);
        count += couple->ways[1][count] >= 0;
    }
    return count == 2;
}

static const RingSpoke *way_of(const Couple *couple, int side, int way)
{
    return &couple->rings[side].spokes[couple->ways[side][way]];
}

/* Between two welded Nodes, the sides would become one Edge twice. */
static bool is_last_opening(const Couple *couple)
{
    return way_of(couple, 0, 0)->far->node.index == way_of(couple, 1, 0)->far->node.index &&
           way_of(couple, 0, 1)->far->node.index == way_of(couple, 1, 1)->far->node.index;
}

/* What it takes to put the first Node back. */
typedef struct Undo {
    NodeHandle ends[2];
    double fraction; /* from where its boundary starts */
} Undo;

static Undo undo_of(const Couple *couple)
{
    int onward = way_of(couple, 0, 1)->next != NULL;
    const RingSpoke *back = way_of(couple, 0, !onward);
    const RingSpoke *forth = way_of(couple, 0, onward);
    return (Undo){{back->far->node, forth->far->node},
                  vec3_distance(back->far->rest, back->near->rest) /
                      vec3_distance(back->far->rest, forth->far->rest)};
}

static Status restore_first(Remesher *remesher, const Undo *undo, NodeHandle opposite)
{
    EdgeHandle edge = mesh_edge_between(remesher->mesh, undo->ends[0], undo->ends[1]);
    PlannedSplit plan;
    NodeHandle added;
    return plan_split(remesher, edge, undo->fraction, &plan)
               ? split(remesher, &plan, opposite, &added)
               : STATUS_OK;
}

/* The sides can lie so close that the first collapse rules out the second after all. The first
 * side is then split again, into the slots that it has just freed, so no Vert moves in memory. */
static Status collapse_couple(Remesher *remesher, const Couple *couple, int way, bool *done)
{
    Undo undo = undo_of(couple);
    TRY(try_collapse(remesher, &couple->rings[0], way_of(couple, 0, way), done));
    if (!*done) {
        return STATUS_OK;
    }
    TRY(try_collapse(remesher, &couple->rings[1], way_of(couple, 1, way), done));
    if (!*done) {
        return restore_first(remesher, &undo, couple->nodes[1]);
    }
    for (int side = 0; side < 2; side++) {
        TRY(queue_flips_around(remesher, way_of(couple, side, way)->far->node));
    }
    return flip_until_stable(remesher);
}

Status try_collapse_couple(Remesher *remesher, const Ring *ring, bool *done)
{
    *done = false;
    Couple couple;
    double lengths[2][RING_LIMIT];
    if (!gather_couple(remesher->mesh, ring, &couple) || is_last_opening(&couple) ||
        !weigh_collapses(remesher, &couple.rings[0], lengths[0]) ||
        !weigh_collapses(remesher, &couple.rings[1], lengths[1])) {
        return STATUS_OK;
    }
    double longest[2];
    for (int way = 0; way < 2; way++) {
        longest[way] = larger(lengths[0][couple.ways[0][way]], lengths[1][couple.ways[1][way]]);
    }
    for (int turn = 0; turn < 2; turn++) {
        int way = turn ^ (longest[1] < longest[0]);
        Operation operation;
        if (longest[way] < INFINITY &&
            collapse_is_allowed(remesher, &couple.rings[0], way_of(&couple, 0, way), &operation) &&
            collapse_is_allowed(remesher, &couple.rings[1], way_of(&couple, 1, way), &operation)) {
            return collapse_couple(remesher, &couple, way, done);
        }
    }
    return STATUS_OK;
}

Status try_move_couple(Remesher *remesher, const Ring *ring)
{
    Couple couple;
    Placement placements[2];
    if (!gather_couple(remesher->mesh, ring, &couple)) {
        return STATUS_OK;
    }
    for (int side = 0; side < 2; side++) {
        Slide slide = slide_on_line(&couple.rings[side]);
        if (!move_is_allowed(remesher, &couple.rings[side], &slide, &placements[side])) {
            return STATUS_OK;
        }
    }
    TRY(do_move(remesher, couple.nodes[0], &placements[0]));
    return do_move(remesher, couple.nodes[1], &placements[1]);
}
