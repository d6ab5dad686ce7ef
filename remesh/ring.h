/* A Node's neighbourhood, gathered once so that choices about it follow no more handles. */
#pragma once

#include "mesh/adjacency.h"

enum {
    /* Flips bring a Node with more Edges down, unless its faces are thin for good reason. */
    RING_LIMIT = 32
};

typedef struct RingSpoke {
    EdgeHandle edge;
    const Vert *near, *far;
    const Vert *next; /* the third Vert of the Face that runs from `near` to `far`, or NULL */
    bool kept;
} RingSpoke;

typedef struct Ring {
    RingSpoke spokes[RING_LIMIT];
    int count;
    EdgeHandle thread; /* one of its threads, if it has any; they are not spokes */
    bool fixed;
    bool on_line; /* whether any of its Edges is kept */
} Ring;

/* False for a Node with too many Edges. */
static inline bool ring_gather(const Mesh *mesh, NodeHandle node, Ring *ring)
{
    ring->count = 0;
    ring->on_line = false;
    ring->thread = (EdgeHandle){0};
    ring->fixed = mesh_node(mesh, node)->flags & (NODE_FIXED | NODE_TORN | NODE_TIP);
    FOR_EACH_SPOKE (mesh, node, spoke) {
        if (edge_is_thread(mesh_edge(mesh, spoke.edge))) {
            ring->thread = spoke.edge;
            continue;
        }
        if (ring->count == RING_LIMIT) {
            return false;
        }
        RingSpoke *added = &ring->spokes[ring->count++];
        *added = (RingSpoke){spoke.edge, mesh_vert(mesh, spoke.vert), mesh_vert(mesh, spoke.far),
                             NULL, mesh_edge(mesh, spoke.edge)->flags & EDGE_KEPT};
        if (HANDLE_IS_SET(spoke.face)) {
            added->next = mesh_vert(mesh, mesh_vert_opposite(mesh, spoke.face, spoke.edge));
        }
        ring->on_line |= added->kept;
    }
    return ring->count > 0;
}

/* Of the spokes to the same Node as `target`, the one that starts at the Vert `near`. */
static inline const RingSpoke *ring_spoke_from(const Ring *ring, const RingSpoke *target,
                                               const Vert *near)
{
    for (int i = 0; target->near != near && i < ring->count; i++) {
        const RingSpoke *spoke = &ring->spokes[i];
        if (spoke->near == near && spoke->far->node.index == target->far->node.index) {
            return spoke;
        }
    }
    return target;
}
