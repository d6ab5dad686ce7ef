/* Splits long edges, each after its longer neighbours (Rivara 1997). That keeps shapes as a global
 * order would, needs no heap, and works on one place at a time, so that elements which are close
 * on the surface end up close in memory. */
#include "mesh/partner.h"
#include "remesh/metric.h"
#include "remesh/remesher.h"

/* Beside an edge that is longer by this factor and could not be split, a split makes slivers. */
static const double OVERSHADOWED = 1.3;

enum {
    SURVEY_CHUNK = 512,
    PATH_LIMIT = 64, /* edges */
    MARK_FLIP = 1,
    MARK_SPLIT = 2,
};

static bool is_long(const Remesher *remesher, EdgeHandle edge)
{
    return edge_length_squared(remesher->mesh, edge) > square(remesher->rules.split_above) &&
           !edge_is_thread(mesh_edge(remesher->mesh, edge));
}

static void survey_chunk(void *context, int first, int end)
{
    Remesher *remesher = context;
    for (int slot = first; slot < end; slot++) {
        EdgeHandle edge = {(uint32_t)slot, remesher->mesh->edges.generations[slot]};
        uint8_t marks = 0;
        if (mesh_has_edge(remesher->mesh, edge)) {
            bool aligns = edge_was_bent(remesher, edge) && flip_would_align(remesher, edge);
            marks |= aligns || wants_flip(remesher, edge) ? MARK_FLIP : 0;
            marks |= is_long(remesher, edge) ? MARK_SPLIT : 0;
        }
        remesher->marks.items[slot] = marks;
    }
}

Status survey_edges(Remesher *remesher)
{
    const Arena *edges = &remesher->mesh->edges;
    remesher->flips.count = 0;
    remesher->splits.count = 0;
    TRY(array_resize(&remesher->marks, edges->slots));
    pool_run(remesher->job->pool, edges->slots, SURVEY_CHUNK, survey_chunk, remesher);
    for (int slot = edges->slots - 1; slot >= 0; slot--) {
        EdgeHandle edge = {(uint32_t)slot, edges->generations[slot]};
        if (remesher->marks.items[slot] & MARK_FLIP) {
            TRY(array_push(&remesher->flips, edge));
        }
        if (remesher->marks.items[slot] & MARK_SPLIT) {
            TRY(array_push(&remesher->splits, (PendingSplit){.edge = edge}));
        }
    }
    return STATUS_OK;
}

Status queue_split_if_long(Remesher *remesher, EdgeHandle edge)
{
    return is_long(remesher, edge) ? array_push(&remesher->splits, (PendingSplit){.edge = edge})
                                   : STATUS_OK;
}

/* The longest other side of the edge's faces, and its squared length, given the edge's own. A
 * sliver's sides are compared at rest: sizing may jump across a thin strip, whose fine side would
 * then be split for ever towards the coarse one. */
static double longest_neighbour(const Mesh *mesh, EdgeHandle edge, double own, EdgeHandle *longest)
{
    Wing wings[2];
    double most = 0;
    for (int i = mesh_wings(mesh, edge, wings) - 1; i >= 0; i--) {
        const Face *face = mesh_face(mesh, wings[i].face);
        Sides rest = rest_sides(mesh_vert(mesh, wings[i].from), mesh_vert(mesh, wings[i].to),
                                mesh_vert(mesh, wings[i].tip));
        bool is_sliver = sides_quality(rest) < SLIVER_SHAPE;
        int first = face_side_of(face, wings[i].edge);
        for (int side = 0; side < 3; side++) {
            if (side == first) {
                continue;
            }
            double share = (side == next_corner(first) ? rest.b : rest.c) / rest.a;
            double length = is_sliver ? share * own : edge_length_squared(mesh, face->edges[side]);
            if (length > most) {
                most = length;
                *longest = face->edges[side];
            }
        }
    }
    return most;
}

/* Near the middle, at a whole number of pieces from each end. */
static double split_fraction(const Rules *rules, double length)
{
    double pieces = rules->piece > 0 ? larger(round(length / rules->piece), 2) : 2;
    return floor(pieces / 2) / pieces;
}

/* A static remesh must reach its length. On a rough input the middle may not do, so it tries other
 * places, and then all of them again by force. */
static Status insist_on_split(Remesher *remesher, EdgeHandle edge, NodeHandle added[2])
{
    static const double FRACTIONS[] = {0.5, 0.35, 0.65, 0.2, 0.8};
    int count = ARRAY_LENGTH(FRACTIONS);
    for (int i = 0; i < 2 * count && !HANDLE_IS_SET(added[0]); i++) {
        TRY(try_split_with_partner(remesher, edge, FRACTIONS[i % count], i >= count, added));
    }
    return STATUS_OK;
}

static double fraction_for(const Remesher *remesher, EdgeHandle edge)
{
    return split_fraction(&remesher->rules, sqrt(edge_length_squared(remesher->mesh, edge)));
}

static Status check_face_limit(const Remesher *remesher)
{
    if (remesher->mesh->faces.count > FACE_LIMIT) {
        return FAIL(remesher->error, STATUS_FAILED,
                    "remeshing needs more than %d faces; allow longer edges, or set max_faces",
                    FACE_LIMIT);
    }
    return STATUS_OK;
}

static Status queue_after_split(Remesher *remesher, NodeHandle added)
{
    FOR_EACH_SPOKE (remesher->mesh, added, spoke) {
        TRY(queue_split_if_long(remesher, spoke.edge));
    }
    return queue_flips_around(remesher, added);
}

static Status split_edge(Remesher *remesher, EdgeHandle edge)
{
    NodeHandle added[2];
    TRY(try_split_with_partner(remesher, edge, fraction_for(remesher, edge), false, added));
    if (remesher->job->settings.mode == REMESH_STATIC) {
        TRY(insist_on_split(remesher, edge, added));
    }
    for (int i = 0; i < 2 && HANDLE_IS_SET(added[i]); i++) {
        TRY(queue_after_split(remesher, added[i]));
    }
    return check_face_limit(remesher);
}

/* If a longer neighbour should go first, both are queued instead. */
static Status take_turn(Remesher *remesher, PendingSplit pending, bool *is_due)
{
    EdgeHandle longer = {0};
    double length = edge_length_squared(remesher->mesh, pending.edge);
    double neighbour = longest_neighbour(remesher->mesh, pending.edge, length, &longer);
    /* Twins may differ in length, so a path of longer edges can close; depth ends it. */
    bool waits =
        neighbour > length && !HANDLES_EQUAL(longer, pending.awaited) && pending.depth < PATH_LIMIT;
    *is_due = !waits && neighbour <= square(OVERSHADOWED) * length;
    if (!waits) {
        return STATUS_OK;
    }
    pending.awaited = longer;
    TRY(array_push(&remesher->splits, pending));
    return array_push(&remesher->splits,
                      (PendingSplit){.edge = longer, .depth = pending.depth + 1});
}

Status split_long_edges(Remesher *remesher)
{
    while (remesher->splits.count > 0) {
        PendingSplit pending = remesher->splits.items[--remesher->splits.count];
        bool is_due = false;
        if (mesh_has_edge(remesher->mesh, pending.edge)) {
            TRY(take_turn(remesher, pending, &is_due));
        }
        if (is_due) {
            TRY(split_edge(remesher, pending.edge));
            TRY(flip_until_stable(remesher));
        }
    }
    return STATUS_OK;
}

static Plan plan_split(Remesher *remesher, Task *task, Operation *operation)
{
    if (HANDLE_IS_SET(mesh_partner(remesher->mesh, task->edge).edge)) {
        return PLAN_ALONE;
    }
    return propose_split(remesher, task->edge, fraction_for(remesher, task->edge), false, operation,
                         &task->placement)
               ? PLAN_MADE
               : PLAN_NONE;
}

static Status try_on_chord(Remesher *remesher, Task *task, Operation *operation, bool *is_replaced)
{
    *is_replaced = split_on_chord_is_allowed(remesher, operation, &task->placement);
    return STATUS_OK;
}

static Status edit_split(Mesh *mesh, Task *task, const Operation *operation, MeshDiff *diff)
{
    return mesh_split(mesh, operation->edge, &task->placement, diff, &task->node);
}

static Status follow_split(Remesher *remesher, const Task *task, const NodeHandleArray *touched)
{
    (void)touched;
    TRY(node_queue_add(&remesher->touched, task->node));
    return queue_after_split(remesher, task->node);
}

static Status split_alone(Remesher *remesher, const Task *task)
{
    return mesh_has_edge(remesher->mesh, task->edge) ? split_edge(remesher, task->edge) : STATUS_OK;
}

static const TaskKind SPLIT = {plan_split, try_on_chord, edit_split, follow_split, split_alone};

static Status choose_splits(Remesher *remesher)
{
    const Mesh *mesh = remesher->mesh;
    Batch *batch = &remesher->batch;
    remesher->waiting_splits.count = 0;
    while (remesher->splits.count > 0 && batch_has_room(batch, remesher->waiting_splits.count)) {
        PendingSplit pending = remesher->splits.items[--remesher->splits.count];
        bool is_due = false;
        if (!mesh_has_edge(mesh, pending.edge)) {
            continue;
        }
        if (!batch_has_claim_beside(batch, mesh, pending.edge, CLAIM_WANTED)) {
            TRY(take_turn(remesher, pending, &is_due));
        } else {
            TRY(array_push(&remesher->waiting_splits, pending));
            /* The edge that awaits it has one of these ends, and so waits too. */
            for (int end = 0; end < 2 && pending.depth > 0; end++) {
                batch_claim(batch, mesh_node_of(mesh, mesh_edge(mesh, pending.edge)->verts[end]),
                            CLAIM_WANTED);
            }
        }
        if (is_due) {
            batch_claim_beside(batch, mesh, pending.edge, CLAIM_TAKEN);
            TRY(array_push(&batch->tasks, (Task){.kind = &SPLIT, .edge = pending.edge}));
        }
    }
    put_back(&remesher->splits, &remesher->waiting_splits);
    return STATUS_OK;
}

Status split_in_batches(Remesher *remesher)
{
    while (remesher->splits.count > 0 || remesher->flips.count > 0) {
        TRY(choose_flips(remesher));
        TRY(choose_splits(remesher));
        TRY(run_batch(remesher));
        TRY(check_face_limit(remesher));
    }
    return STATUS_OK;
}
