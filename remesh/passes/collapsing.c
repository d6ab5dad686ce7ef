/* Removes every Node that can go without leaving a long edge. Each round looks again only near
 * the last one's collapses, and keeps away from its own, so that the mesh thins evenly. */
#include "remesh/metric.h"
#include "remesh/remesher.h"

/* An edge under this length makes slivers, so its collapse may use the margin below a split. */
static const double STUB_LENGTH = 0.25;

enum {
    SURVEY_CHUNK = 1024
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

static void survey_chunk(void *context, int first, int end)
{
    Remesher *remesher = context;
    const Mesh *mesh = remesher->mesh;
    for (int slot = first; slot < end; slot++) {
        NodeHandle node = {(uint32_t)slot, mesh->nodes.generations[slot]};
        Ring ring;
        double lengths[RING_LIMIT];
        remesher->marks.items[slot] = mesh_has_node(mesh, node) && ring_gather(mesh, node, &ring) &&
                                      weigh_collapses(remesher, &ring, lengths);
    }
}

static Status survey_nodes(Remesher *remesher)
{
    const Mesh *mesh = remesher->mesh;
    TRY(array_resize(&remesher->marks, mesh->nodes.slots));
    pool_run(remesher->job->pool, mesh->nodes.slots, SURVEY_CHUNK, survey_chunk, remesher);
    node_queue_clear(&remesher->collapses);
    FOR_EACH_NODE (mesh, node) {
        if (remesher->marks.items[node.index]) {
            TRY(node_queue_add(&remesher->collapses, node));
        }
    }
    return STATUS_OK;
}

/* Tries the ways that leave the shortest edges first. */
Status collapse_if_spare(Remesher *remesher, const Ring *ring, bool *done)
{
    *done = false;
    double lengths[RING_LIMIT];
    bool any = weigh_collapses(remesher, ring, lengths);
    if (any && HANDLE_IS_SET(ring->thread)) {
        return try_collapse_couple(remesher, ring, done);
    }
    while (any) {
        int best = 0;
        for (int i = 1; i < ring->count; i++) {
            best = lengths[i] < lengths[best] ? i : best;
        }
        if (lengths[best] == INFINITY) {
            break;
        }
        lengths[best] = INFINITY;
        TRY(try_collapse(remesher, ring, &ring->spokes[best], done));
        if (*done) {
            TRY(queue_flips_around(remesher, ring->spokes[best].far->node));
            return flip_until_stable(remesher);
        }
    }
    return STATUS_OK;
}

/* A Node that is queued for the next round sits this one out. */
static Status collapse_round(Remesher *remesher)
{
    NodeQueue *queue = &remesher->collapses;
    NodeHandleArray *round = &remesher->round;
    node_queue_take(queue, round);
    for (int i = 0; i < round->count; i++) {
        node_queue_release(queue, round->items[i]);
    }
    for (int i = 0; i < round->count; i++) {
        Ring ring;
        bool done = false;
        if (!node_queue_holds(queue, round->items[i]) &&
            mesh_has_node(remesher->mesh, round->items[i]) &&
            ring_gather(remesher->mesh, round->items[i], &ring)) {
            TRY(collapse_if_spare(remesher, &ring, &done));
        }
        for (int spoke = 0; done && spoke < ring.count; spoke++) {
            TRY(node_queue_add(queue, ring.spokes[spoke].far->node));
        }
    }
    return STATUS_OK;
}

Status collapse_short_edges(Remesher *remesher)
{
    TRY(survey_nodes(remesher));
    while (remesher->collapses.nodes.count > 0) {
        TRY(collapse_round(remesher));
    }
    return STATUS_OK;
}
