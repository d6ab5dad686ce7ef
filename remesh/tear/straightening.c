/* Coarsens the sides of a tear. A bend goes only together with its like on the other side, so what
 * one side loses the other gains, and no cloth is lost. */
#include <string.h>

#include "base/sort.h"
#include "remesh/remesher.h"
#include "spatial/bounds.h"
#include "spatial/nearest.h"

/* A Node on a tear's side, between two others. */
typedef struct Bend {
    Ring ring;
    int ways[2]; /* its spokes along the side: the one that its Face leaves by, then the other */
    double lengths[RING_LIMIT];
    Bounds bounds; /* of its Faces, in the world */
} Bend;

static bool gather_bend(const Remesher *remesher, NodeHandle node, Bend *bend)
{
    const Mesh *mesh = remesher->mesh;
    Ring *ring = &bend->ring;
    if (!ring_gather(mesh, node, ring) || HANDLE_IS_SET(ring->thread)) {
        return false;
    }
    int torn_sides = 0;
    bend->bounds = bounds_of(&mesh_node(mesh, node)->position, 1);
    for (int i = 0; i < ring->count; i++) {
        const RingSpoke *spoke = &ring->spokes[i];
        bend->bounds =
            bounds_joined(bend->bounds, bounds_of(&mesh_node(mesh, spoke->far->node)->position, 1));
        if (spoke->kept) {
            bend->ways[!spoke->next] = i;
            torn_sides++;
        }
    }
    ring->fixed = false;
    return torn_sides == 2 && weigh_collapses(remesher, ring, bend->lengths);
}

static const RingSpoke *way_of(const Bend *bend, int way)
{
    return &bend->ring.spokes[bend->ways[way]];
}

/* The sides run opposite ways. Far from each other, neither collapse can rule out the other. */
static bool may_straighten(const Remesher *remesher, const Bend bends[2])
{
    Vec3 ends[2] = {way_of(&bends[0], 0)->far->rest, way_of(&bends[0], 1)->far->rest};
    Vec3 point = way_of(&bends[0], 0)->near->rest;
    Vec3 nearest = vec3_lerp(ends[0], ends[1], nearest_on_segment(point, ends[0], ends[1]));
    return vec3_distance(ends[0], way_of(&bends[1], 1)->far->rest) == 0 &&
           vec3_distance(ends[1], way_of(&bends[1], 0)->far->rest) == 0 &&
           vec3_distance(point, nearest) < remesher->tolerance &&
           bounds_separation(bends[0].bounds, bends[1].bounds) > 0;
}

/* NULL if it can go neither way. */
static const RingSpoke *allowed_way(Remesher *remesher, const Bend *bend, Operation *operation)
{
    for (int way = 0; way < 2; way++) {
        if (bend->lengths[bend->ways[way]] < INFINITY &&
            collapse_is_allowed(remesher, &bend->ring, way_of(bend, way), operation)) {
            return way_of(bend, way);
        }
    }
    return NULL;
}

static Status try_straighten(Remesher *remesher, NodeHandle first, NodeHandle second)
{
    Bend bends[2];
    Operation operations[2];
    if (!gather_bend(remesher, first, &bends[0]) || !gather_bend(remesher, second, &bends[1]) ||
        !may_straighten(remesher, bends) || !allowed_way(remesher, &bends[0], &operations[0]) ||
        !allowed_way(remesher, &bends[1], &operations[1])) {
        return STATUS_OK;
    }
    for (int side = 0; side < 2; side++) {
        TRY(do_collapse(remesher, &operations[side]));
        TRY(queue_flips_around(remesher, operations[side].ends[1]));
    }
    return flip_until_stable(remesher);
}

/* The same for a Node and its like, whose rest points are copies. */
static uint64_t key_of(Vec3 rest)
{
    double mixed = vec3_dot(rest, vec3(1, sqrt(2), PI));
    uint64_t key = 0;
    memcpy(&key, &mixed, sizeof key);
    return key;
}

Status straighten_tears(Remesher *remesher)
{
    const Mesh *mesh = remesher->mesh;
    KeyedArray *bends = &remesher->bends;
    bends->count = 0;
    FOR_EACH_NODE (mesh, handle) {
        const Node *node = mesh_node(mesh, handle);
        if (node->flags == NODE_TORN) {
            Keyed bend = {key_of(mesh_rest_of(mesh, node->first_vert)), (int)handle.index};
            TRY(array_push(bends, bend));
        }
    }
    TRY(sort_keyed(bends));
    for (int first = 0; first < bends->count; first = keyed_run_end(bends, first)) {
        if (keyed_run_end(bends, first) == first + 2) {
            TRY(try_straighten(remesher, mesh_node_from(mesh, (uint32_t)bends->items[first].value),
                               mesh_node_from(mesh, (uint32_t)bends->items[first + 1].value)));
        }
    }
    return STATUS_OK;
}
