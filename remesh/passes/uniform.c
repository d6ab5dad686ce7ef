/* Static remeshing, after Botsch and Kobbelt 2004. Bisection alone locks into a lattice with up to
 * 2.8 times the ideal faces. So the rounds aim a little under the limit and may overstep it, and
 * the last ones mend what is still too long. */
#include "remesh/metric.h"
#include "remesh/remesher.h"

/* Lengths here are shares of the limit. The mean edge is aimed at this. */
static const double MEAN_EDGE = 0.8;

/* What the first round leaves for smoothing to shorten, and how much less each next one does. */
static const double FIRST_OVERSTEP = 1.2;
static const double OVERSTEP_CUT = 0.1;

/* A Node goes where faces have under this area, 3/4 of the aim's, unless that leaves an edge too
 * long for the flips and smoothing that follow. */
static const double CROWDED_AREA = 0.21;
static const double COLLAPSE_BELOW = 1.25;

/* Only enough to stop the diagonal of a square from flipping on rounding. */
static const double FLIP_BAND = 0.01;

/* A shorter move is not worth its tests. */
static const double LEAST_MOVE = 0.035;

/* A mesh that will have this many faces, and this many times the input's, is first made at twice
 * the length, which takes a quarter of the work. On a smaller one, outlines would cost faces. */
static const double SUBDIVIDED_FACES = 30000;
static const double SUBDIVIDED_GROWTH = 8;

enum {
    SHAPING_ROUNDS = 5,
    MENDING_ROUNDS = 2,
    /* All rounds are done on one patch of this many Nodes before the next, while it is in the
     * processor's cache. */
    PATCH_NODES = 512,
};

/* So that an edge is still short enough once its ends are written with 9 digits. */
static const double ROUNDING_MARGIN = 1e-4;

static Sym3 sizing_at(const Remesher *remesher, Address address)
{
    RemeshSettings settings = remesher->job->settings;
    double along_u = 1 / square(settings.min_edge * (1 - ROUNDING_MARGIN));
    if (settings.min_edge_v == 0 || address.face < 0) {
        return sym3_isotropic(along_u);
    }
    double along_v = 1 / square(settings.min_edge_v * (1 - ROUNDING_MARGIN));
    Vec3 warp = reference_face_warp(remesher->reference, address.face);
    if (vec3_length_squared(warp) == 0) {
        return sym3_isotropic(larger(along_u, along_v));
    }
    Vec3 normal = remesher->reference->faces.items[address.face].normal;
    Sym3 in_plane =
        sym3_add(sym3_outer(warp, along_u), sym3_outer(vec3_cross(normal, warp), along_v));
    return sym3_add(in_plane, sym3_outer(normal, smaller(along_u, along_v)));
}

/* For edges `scale` times as long as the settings ask. */
static void size_uniformly(Remesher *remesher, double scale)
{
    FOR_EACH_VERT (remesher->mesh, handle) {
        Vert *vert = mesh_vert(remesher->mesh, handle);
        vert->sizing = sym3_scale(sizing_at(remesher, vert->address), 1 / square(scale));
    }
}

/* A Newton step on the sum of its edges' fourth powers, which evens out their lengths. */
static Slide slide_on_surface(const Ring *ring)
{
    const Vert *vert = ring->spokes[0].near;
    Vec3 pull = {0, 0, 0};
    Vec3 normal = {0, 0, 0};
    double weights = 0;
    for (const RingSpoke *spoke = ring->spokes; spoke < ring->spokes + ring->count; spoke++) {
        Vec3 offset = vec3_sub(spoke->far->rest, vert->rest);
        double weight = sym3_quadratic(vert->sizing, offset);
        pull = vec3_add_scaled(pull, offset, weight);
        weights += 2 * weight;
        normal = vec3_add(normal, vec3_cross(offset, vec3_sub(spoke->next->rest, vert->rest)));
    }
    normal = vec3_unit(normal);
    pull = vec3_across(pull, normal);
    return (Slide){.target = vec3_add_scaled(vert->rest, pull, 1 / weights), .normal = normal};
}

Slide slide_on_line(const Ring *ring)
{
    const Vert *vert = ring->spokes[0].near;
    Slide slide = {0};
    double longest = 0;
    for (const RingSpoke *spoke = ring->spokes; spoke < ring->spokes + ring->count; spoke++) {
        if (spoke->kept && spoke->near == vert) {
            double length = vec3_distance(spoke->far->rest, vert->rest);
            slide.target = vec3_add_scaled(slide.target, spoke->far->rest, 0.5);
            slide.line = length > longest ? spoke->edge : slide.line;
            longest = larger(length, longest);
        }
    }
    return slide;
}

static Status smooth(Remesher *remesher, const Ring *ring)
{
    const Vert *vert = ring->spokes[0].near;
    Slide slide = ring->on_line ? slide_on_line(ring) : slide_on_surface(ring);
    if (!(sym3_quadratic(vert->sizing, vec3_sub(slide.target, vert->rest)) > square(LEAST_MOVE))) {
        return STATUS_OK;
    }
    return HANDLE_IS_SET(ring->thread) ? try_move_couple(remesher, ring)
                                       : try_move(remesher, ring, &slide);
}

/* Of an edge's two Nodes, the later one looks after it. One that oversteps is seen again. */
static Status refine_spokes(Remesher *remesher, const Ring *ring)
{
    for (const RingSpoke *spoke = ring->spokes; spoke < ring->spokes + ring->count; spoke++) {
        if (spoke->far->node.index > spoke->near->node.index) {
            continue;
        }
        TRY(array_push(&remesher->flips, spoke->edge));
        if (metric_length_squared(spoke->near, spoke->far) > 1) {
            TRY(queue_split_if_long(remesher, spoke->edge));
            TRY(node_queue_add(&remesher->touched, spoke->near->node));
        }
    }
    TRY(flip_until_stable(remesher));
    return split_long_edges(remesher);
}

static Status improve(Remesher *remesher, NodeHandle node, bool may_collapse)
{
    Ring ring;
    if (!mesh_has_node(remesher->mesh, node) || !ring_gather(remesher->mesh, node, &ring)) {
        return STATUS_OK;
    }
    bool gone = false;
    if (may_collapse) {
        TRY(collapse_if_spare(remesher, &ring, &gone));
    }
    if (gone) {
        return STATUS_OK;
    }
    if (!ring.fixed) {
        TRY(smooth(remesher, &ring));
    }
    return refine_spokes(remesher, &ring);
}

static Rules rules_of_round(int round)
{
    double split_above = larger(FIRST_OVERSTEP - round * OVERSTEP_CUT, 1);
    return (Rules){split_above, MEAN_EDGE, COLLAPSE_BELOW, CROWDED_AREA, FLIP_BAND, false};
}

/* The first round visits the patch, and each later one what the one before touched. Nodes of later
 * patches still count as queued, so the work does not spread to them. */
static Status improve_patch(Remesher *remesher, const Keyed *patch, int count)
{
    NodeHandleArray *nodes = &remesher->round;
    TRY(array_resize(nodes, count));
    for (int i = 0; i < count; i++) {
        uint32_t slot = (uint32_t)patch[i].value;
        nodes->items[i] = (NodeHandle){slot, remesher->mesh->nodes.generations[slot]};
    }
    for (int round = 0; round < SHAPING_ROUNDS + MENDING_ROUNDS; round++) {
        remesher->rules = rules_of_round(round);
        for (int i = 0; i < nodes->count; i++) {
            node_queue_release(&remesher->touched, nodes->items[i]);
            TRY(improve(remesher, nodes->items[i], round < SHAPING_ROUNDS));
        }
        node_queue_take(&remesher->touched, nodes);
    }
    for (int i = 0; i < nodes->count; i++) {
        node_queue_release(&remesher->touched, nodes->items[i]);
    }
    return STATUS_OK;
}

static Status improve_patch_by_patch(Remesher *remesher)
{
    const KeyedArray *order = &remesher->order;
    for (int first = 0; first < order->count; first += PATCH_NODES) {
        int count = int_min(PATCH_NODES, order->count - first);
        TRY(improve_patch(remesher, order->items + first, count));
    }
    return STATUS_OK;
}

static Status refine(Remesher *remesher, double scale)
{
    size_uniformly(remesher, scale);
    TRY(survey_edges(remesher));
    TRY(flip_until_stable(remesher));
    return split_long_edges(remesher);
}

static Status shape(Remesher *remesher, double scale)
{
    remesher->rules = rules_of_round(0);
    size_uniformly(remesher, scale);
    TRY(collapse_short_edges(remesher));
    TRY(refine(remesher, scale));
    TRY(order_all_nodes(remesher));
    TRY(improve_patch_by_patch(remesher));
    return refine(remesher, scale);
}

/* Well-shaped faces stay so when each is cut in four, so only the rest need more work. */
static Status shape_coarsely_and_subdivide(Remesher *remesher)
{
    TRY(shape(remesher, 2));
    size_uniformly(remesher, 1);
    TRY(subdivide(remesher));
    TRY(order_touched_nodes(remesher));
    TRY(improve_patch_by_patch(remesher));
    return refine(remesher, 1);
}

Status remesh_uniformly(Remesher *remesher)
{
    double faces = remesher->reference->rest_area /
                   (TYPICAL_FACE_AREA * square(static_edge_length(remesher->job->settings)));
    return faces > larger(SUBDIVIDED_FACES, SUBDIVIDED_GROWTH * remesher->mesh->faces.count)
               ? shape_coarsely_and_subdivide(remesher)
               : shape(remesher, 1);
}
