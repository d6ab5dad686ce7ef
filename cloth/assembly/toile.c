#include "cloth/assembly/toile.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"

/* In spacings: a stitch that has drawn to within this is closed. */
static const double CLOSED_SPACINGS = 1.5;

void toile_free(Toile *toile)
{
    forms_free(&toile->forms);
    array_free(&toile->points, &toile->before, &toile->nodes, &toile->joined, &toile->faces,
               &toile->springs, &toile->hinges, &toile->probes, &toile->stitches, &toile->holds,
               &toile->held, &toile->panels, &toile->heights, &toile->overlays);
}

static double rest_length(const PackedFace *face, int side)
{
    return vec3_distance(packed_rest(face, side), packed_rest(face, (side + 1) % 3));
}

/* Adds the slope of one face away from its side, which starts at nodes[0] or else at nodes[1]. */
static void add_wing(const PackedFace *face, int side, int wing, Hinge *hinge)
{
    Vec3 along = vec3_sub(packed_rest(face, (side + 1) % 3), packed_rest(face, side));
    Vec3 tip = vec3_sub(packed_rest(face, (side + 2) % 3), packed_rest(face, side));
    double foot = vec3_dot(tip, along) / vec3_length_squared(along);
    double slope = 1 / vec3_length(vec3_add_scaled(tip, along, -foot));
    int start = face->nodes[side] != hinge->nodes[0];
    hinge->nodes[2 + wing] = face->nodes[(side + 2) % 3];
    hinge->weights[2 + wing] = slope;
    hinge->weights[start] -= (1 - foot) * slope;
    hinge->weights[!start] -= foot * slope;
}

/* Of the sides, as 3 face + side, that lie between two nodes. A gather has the shorter's length. */
static Status add_edge(Toile *toile, const Keyed *sides, int count)
{
    const int *nodes = toile->faces.items[sides->value / 3].nodes;
    int ends[2] = {nodes[sides->value % 3], nodes[(sides->value + 1) % 3]};
    Hinge hinge = {.nodes = {ends[0], ends[1]}};
    double length = INFINITY;
    for (int wing = 0; wing < int_min(count, 2); wing++) {
        const PackedFace *face = &toile->faces.items[sides[wing].value / 3];
        length = smaller(length, rest_length(face, sides[wing].value % 3));
        add_wing(face, sides[wing].value % 3, wing, &hinge);
    }
    double norm =
        hypot(hypot(hinge.weights[0], hinge.weights[1]), hypot(hinge.weights[2], hinge.weights[3]));
    for (int point = 0; point < 4; point++) {
        hinge.weights[point] /= norm;
    }
    TRY(count > 1 && isfinite(norm) ? array_push(&toile->hinges, hinge) : STATUS_OK);
    TRY(array_push(&toile->springs, (Spring){{ends[0], ends[1]}, length, length}));
    return length > toile->spacing || count == 1
               ? array_push(&toile->probes, (Probe){.ends = {ends[0], ends[1]}})
               : STATUS_OK;
}

static void place_probes(void *context, int first, int end)
{
    const Toile *toile = context;
    for (Probe *probe = toile->probes.items + first; probe < toile->probes.items + end; probe++) {
        probe->place = probe_place(toile, probe);
        probe->skin = forms_nearest(&toile->forms, probe->place);
    }
}

/* Reorders constraints, whose first `count` integers are nodes, so that few follow one with which
 * they share a node. Those that share one keep their order, so the result is the same; but a
 * processor need not wait for each before it starts the next. */
static Status stagger(void *items, int item_count, size_t item_bytes, int count, int node_count)
{
    SCRATCH IntArray turns = {0}; /* by node: the first in which it is free */
    SCRATCH KeyedArray order = {0};
    SCRATCH CharArray old = {0};
    TRY(array_resize_zeroed(&turns, node_count));
    TRY(array_append(&old, (char *)items, (int64_t)(item_count * item_bytes)));
    for (int index = 0; index < item_count; index++) {
        const int *nodes = (const int *)((char *)items + index * item_bytes);
        int turn = 0;
        for (int node = 0; node < count; node++) {
            turn = int_max(turn, turns.items[nodes[node]]);
        }
        for (int node = 0; node < count; node++) {
            turns.items[nodes[node]] = turn + 1;
        }
        TRY(array_push(&order, (Keyed){(uint64_t)turn, index}));
    }
    TRY(sort_keyed(&order));
    for (int index = 0; index < item_count; index++) {
        memcpy((char *)items + index * item_bytes,
               old.items + order.items[index].value * item_bytes, item_bytes);
    }
    return STATUS_OK;
}

Status toile_string(Toile *toile)
{
    SCRATCH KeyedArray sides = {0};
    toile->springs.count = toile->hinges.count = toile->probes.count = 0;
    for (int side = 0; side < 3 * toile->faces.count; side++) {
        const int *nodes = toile->faces.items[side / 3].nodes;
        const ToileNode *from = &toile->nodes.items[nodes[side % 3]];
        const ToileNode *to = &toile->nodes.items[nodes[(side + 1) % 3]];
        if (from != to && from->mobility + to->mobility > 0) {
            TRY(array_push(&sides, (Keyed){pair_key(from->turn, to->turn), side}));
        }
    }
    TRY(sort_keyed(&sides));
    for (int first = 0, end = 0; first < sides.count; first = end) {
        end = keyed_run_end(&sides, first);
        TRY(add_edge(toile, &sides.items[first], end - first));
    }
    TRY(stagger(toile->springs.items, toile->springs.count, sizeof(Spring), 2, toile->nodes.count));
    TRY(stagger(toile->hinges.items, toile->hinges.count, sizeof(Hinge), 4, toile->nodes.count));
    for (int node = 0; node < toile->nodes.count; node++) {
        if (toile->joined.items[node] == node) {
            TRY(array_push(&toile->probes, (Probe){.ends = {node, node}}));
        }
    }
    pool_run(toile->pool, toile->probes.count, PROBES_PER_CHUNK, place_probes, toile);
    return array_append(&toile->before, toile->points.items,
                        toile->nodes.count - toile->before.count);
}

static void join_nodes(Toile *toile, int kept, int gone)
{
    ToileNode *own = &toile->nodes.items[kept];
    const ToileNode *other = &toile->nodes.items[gone];
    Vec3 *points = toile->points.items;
    double share = own->mobility / (own->mobility + other->mobility);
    toile->before.items[kept] = points[kept] = vec3_lerp(points[kept], points[gone], share);
    own->mobility *= other->mobility;
    own->ignored &= other->ignored;
    toile->nodes.items[gone].mobility = 0;
    toile->before.items[gone] = points[gone];
    sets_join(&toile->joined, kept, gone);
}

/* One with nothing in its way counts from four times as far, as a crotch seam between the thighs.
 */
static bool is_closed(const Toile *toile, int a, int b)
{
    const Vec3 *points = toile->points.items;
    Skin skin = forms_nearest(&toile->forms, vec3_lerp(points[a], points[b], 0.5));
    double reach = CLOSED_SPACINGS * toile->spacing;
    return vec3_distance(points[a], points[b]) <
               (skin.distance > -TOILE_TOUCH * toile->spacing ? 4 * reach : reach) &&
           toile->nodes.items[a].mobility + toile->nodes.items[b].mobility > 0;
}

Status toile_join(Toile *toile)
{
    IntArray *joined = &toile->joined;
    int open = 0;
    for (int index = 0; index < toile->stitches.count; index++) {
        const int *ends = toile->stitches.items[index].ends;
        int a = sets_find(joined, ends[0]);
        int b = sets_find(joined, ends[1]);
        if (a != b && !is_closed(toile, a, b)) {
            toile->stitches.items[open++] = toile->stitches.items[index];
        } else if (a != b) {
            join_nodes(toile, int_min(a, b), int_max(a, b));
        }
    }
    toile->stitches.count = open;
    for (int end = 0; end < 2 * open; end++) {
        int *node = &toile->stitches.items[end / 2].ends[end % 2];
        *node = sets_find(joined, *node);
    }
    for (int corner = 0; corner < 3 * toile->faces.count; corner++) {
        int *node = &toile->faces.items[corner / 3].nodes[corner % 3];
        *node = sets_find(joined, *node);
    }
    toile->holds.count = toile->held.count = toile->overlays.count = 0;
    return toile_string(toile);
}

Vec3 toile_point(const Toile *toile, int node)
{
    while (toile->joined.items[node] != node) {
        node = toile->joined.items[node];
    }
    return toile->points.items[node];
}

bool toile_touches(const Toile *toile, int node)
{
    Skin skin = forms_nearest(&toile->forms, toile->points.items[node]);
    return skin.distance < TOILE_TOUCH * toile->spacing &&
           !(toile->nodes.items[node].ignored >> skin.part & 1);
}
