/* Removes every Node that can go without leaving a long edge. Each round looks again only near
 * the last one's collapses, and keeps away from its own, so that the mesh thins evenly. */
#include "mesh/prefetch.h"
#include "remesh/metric.h"
#include "remesh/remesher.h"

/* An edge under this length makes slivers, so its collapse may use the margin below a split. */
static const double STUB_LENGTH = 0.25;

enum {
    SURVEY_CHUNK = 64
};

static bool is_crowded(const Remesher *remesher, const Ring *ring)
{
    double excess = 0;
    for (int i = 0; i < ring->count && remesher->rules.crowded_area > 0; i++) {
        const RingSpoke *spoke = &ring->spokes[i];
        if (spoke->next) {
            excess += sides_area(metric_sides(spoke->near, spoke->far, spoke->next)) -
                      remesher->rules.crowded_area;
        }
    }
    return excess <= 0;
}

/* The squared length of the longest edge that the collapse would make; infinite if too long. */
static double longest_new_edge(const Remesher *remesher, const Ring *ring, const RingSpoke *target)
{
    if (ring->on_line && !target->kept) {
        return INFINITY;
    }
    double limit = remesher->rules.collapse_below;
    if (metric_length_squared(target->near, target->far) < square(STUB_LENGTH)) {
        limit = larger(limit, remesher->rules.split_above);
    }
    double longest = 0;
    for (const RingSpoke *spoke = ring->spokes; spoke < ring->spokes + ring->count; spoke++) {
        const RingSpoke *way = ring_spoke_from(ring, target, spoke->near);
        if (spoke == way || spoke->far == way->next || spoke->next == way->far) {
            continue;
        }
        longest = larger(longest, metric_length_squared(way->far, spoke->far));
        if (!(longest < square(limit))) {
            return INFINITY;
        }
    }
    return longest;
}

bool weigh_collapses(const Remesher *remesher, const Ring *ring, double *lengths)
{
    if (ring->fixed || !is_crowded(remesher, ring)) {
        return false;
    }
    bool any = false;
    for (int i = 0; i < ring->count; i++) {
        lengths[i] = longest_new_edge(remesher, ring, &ring->spokes[i]);
        any |= lengths[i] < INFINITY;
    }
    return any;
}

/* The way that leaves the shortest edges, which is then struck off; or NULL. */
static const RingSpoke *take_best_way(const Ring *ring, double *lengths)
{
    int best = 0;
    for (int i = 1; i < ring->count; i++) {
        best = lengths[i] < lengths[best] ? i : best;
    }
    bool is_left = lengths[best] < INFINITY;
    lengths[best] = INFINITY;
    return is_left ? &ring->spokes[best] : NULL;
}

Status collapse_if_spare(Remesher *remesher, const Ring *ring, bool *done)
{
    *done = false;
    double lengths[RING_LIMIT];
    if (!weigh_collapses(remesher, ring, lengths)) {
        return STATUS_OK;
    }
    if (HANDLE_IS_SET(ring->thread)) {
        return try_collapse_couple(remesher, ring, done);
    }
    for (const RingSpoke *way; (way = take_best_way(ring, lengths));) {
        TRY(try_collapse(remesher, ring, way, done));
        if (*done) {
            TRY(queue_flips_around(remesher, way->far->node));
            return flip_until_stable(remesher);
        }
    }
    return STATUS_OK;
}

static bool may_be_spare(const Remesher *remesher, NodeHandle node, Ring *ring, double *lengths)
{
    return mesh_has_node(remesher->mesh, node) && ring_gather(remesher->mesh, node, ring) &&
           weigh_collapses(remesher, ring, lengths);
}

static Plan plan_collapse(Remesher *remesher, Task *task, Operation *operation)
{
    Ring ring;
    double lengths[RING_LIMIT];
    if (!may_be_spare(remesher, task->node, &ring, lengths)) {
        return PLAN_NONE;
    }
    if (HANDLE_IS_SET(ring.thread)) {
        return PLAN_ALONE;
    }
    int rank = 0;
    for (const RingSpoke *way; (way = take_best_way(&ring, lengths)); rank++) {
        if (rank >= task->refused && collapse_is_allowed(remesher, &ring, way, operation)) {
            task->refused = rank;
            return PLAN_MADE;
        }
    }
    return PLAN_NONE;
}

static Status try_next_way(Remesher *remesher, Task *task, Operation *operation, bool *is_replaced)
{
    (void)operation;
    *is_replaced = false;
    return array_push(&remesher->spares, (PendingCollapse){task->node, task->refused + 1});
}

static Status edit_collapse(Mesh *mesh, Task *task, const Operation *operation, MeshDiff *diff)
{
    task->node = operation->ends[1];
    return collapse_with_creases(mesh, operation, diff);
}

static Status follow_collapse(Remesher *remesher, const Task *task, const NodeHandleArray *touched)
{
    TRY(node_queue_add_all(&remesher->collapses, touched));
    return queue_flips_around(remesher, task->node);
}

/* A Node that is queued for the next round sits this one out. */
static bool is_in_round(const Remesher *remesher, NodeHandle node)
{
    return mesh_has_node(remesher->mesh, node) && !node_queue_holds(&remesher->collapses, node);
}

static Status collapse_node(Remesher *remesher, NodeHandle node)
{
    Ring ring;
    bool done = false;
    if (is_in_round(remesher, node) && ring_gather(remesher->mesh, node, &ring)) {
        TRY(collapse_if_spare(remesher, &ring, &done));
    }
    for (int spoke = 0; done && spoke < ring.count; spoke++) {
        TRY(node_queue_add(&remesher->collapses, ring.spokes[spoke].far->node));
    }
    return STATUS_OK;
}

static Status collapse_alone(Remesher *remesher, const Task *task)
{
    return collapse_node(remesher, task->node);
}

static const TaskKind COLLAPSE = {plan_collapse, try_next_way, edit_collapse, follow_collapse,
                                  collapse_alone};

/* Takes the Node and its neighbours, unless any of them is claimed. */
static bool take_ring(Batch *batch, const Mesh *mesh, NodeHandle node)
{
    if (batch_has_claim(batch, node, CLAIM_WANTED)) {
        return false;
    }
    FOR_EACH_SPOKE (mesh, node, spoke) {
        if (batch_has_claim(batch, mesh_node_of(mesh, spoke.far), CLAIM_WANTED)) {
            return false;
        }
    }
    batch_claim(batch, node, CLAIM_TAKEN);
    FOR_EACH_SPOKE (mesh, node, spoke) {
        batch_claim(batch, mesh_node_of(mesh, spoke.far), CLAIM_TAKEN);
    }
    return true;
}

static Status choose_collapses(Remesher *remesher)
{
    Batch *batch = &remesher->batch;
    remesher->waiting_spares.count = 0;
    while (remesher->spares.count > 0 && batch_has_room(batch, remesher->waiting_spares.count)) {
        PendingCollapse pending = remesher->spares.items[--remesher->spares.count];
        if (!is_in_round(remesher, pending.node)) {
            continue;
        }
        TRY(take_ring(batch, remesher->mesh, pending.node)
                ? array_push(
                      &batch->tasks,
                      (Task){.kind = &COLLAPSE, .node = pending.node, .refused = pending.refused})
                : array_push(&remesher->waiting_spares, pending));
    }
    put_back(&remesher->spares, &remesher->waiting_spares);
    return STATUS_OK;
}

static void survey_chunk(void *context, int first, int end)
{
    Remesher *remesher = context;
    mesh_prefetch_rings(remesher->mesh, remesher->round.items + first, end - first);
    for (int i = first; i < end; i++) {
        Ring ring;
        double lengths[RING_LIMIT];
        remesher->marks.items[i] = may_be_spare(remesher, remesher->round.items[i], &ring, lengths);
    }
}

static Status collapse_round(Remesher *remesher)
{
    const NodeHandleArray *round = &remesher->round;
    TRY(array_resize(&remesher->marks, round->count));
    pool_run(remesher->job->pool, round->count, SURVEY_CHUNK, survey_chunk, remesher);
    remesher->spares.count = 0;
    for (int i = round->count - 1; i >= 0; i--) {
        node_queue_release(&remesher->collapses, round->items[i]);
        if (remesher->marks.items[i]) {
            TRY(array_push(&remesher->spares, (PendingCollapse){round->items[i], 0}));
        }
    }
    while (!remesher->moving && remesher->spares.count > 0) {
        TRY(collapse_node(remesher, remesher->spares.items[--remesher->spares.count].node));
    }
    while (remesher->spares.count > 0 || remesher->flips.count > 0) {
        TRY(choose_flips(remesher));
        TRY(choose_collapses(remesher));
        TRY(run_batch(remesher));
    }
    return STATUS_OK;
}

Status collapse_short_edges(Remesher *remesher)
{
    node_queue_clear(&remesher->collapses);
    remesher->round.count = 0;
    FOR_EACH_NODE (remesher->mesh, node) {
        TRY(array_push(&remesher->round, node));
    }
    while (remesher->round.count > 0) {
        TRY(collapse_round(remesher));
        node_queue_take(&remesher->collapses, &remesher->round);
    }
    return STATUS_OK;
}
