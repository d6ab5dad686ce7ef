/* A list of Nodes that holds each at most once. */
#pragma once

#include "mesh/mesh.h"

typedef ARRAY(NodeHandle) NodeHandleArray;

/* A zeroed NodeQueue is empty. */
typedef struct NodeQueue {
    NodeHandleArray nodes;
    ARRAY(uint32_t) held; /* by slot: the generation that counts as queued, or 0 */
} NodeQueue;

static inline bool node_queue_holds(const NodeQueue *queue, NodeHandle node)
{
    return node.index < (uint32_t)queue->held.count &&
           queue->held.items[node.index] == node.generation;
}

static inline Status node_queue_add(NodeQueue *queue, NodeHandle node)
{
    if (node_queue_holds(queue, node)) {
        return STATUS_OK;
    }
    while ((uint32_t)queue->held.count <= node.index) {
        TRY(array_push(&queue->held, 0));
    }
    queue->held.items[node.index] = node.generation;
    return array_push(&queue->nodes, node);
}

static inline Status node_queue_add_all(NodeQueue *queue, const NodeHandleArray *nodes)
{
    for (int index = 0; index < nodes->count; index++) {
        TRY(node_queue_add(queue, nodes->items[index]));
    }
    return STATUS_OK;
}

/* Moves the list into `taken`. Its Nodes count as queued until each is released. */
static inline void node_queue_take(NodeQueue *queue, NodeHandleArray *taken)
{
    NodeHandleArray spare = *taken;
    *taken = queue->nodes;
    queue->nodes = spare;
    queue->nodes.count = 0;
}

static inline void node_queue_release(NodeQueue *queue, NodeHandle node)
{
    if (node_queue_holds(queue, node)) {
        queue->held.items[node.index] = 0;
    }
}

static inline void node_queue_clear(NodeQueue *queue)
{
    queue->nodes.count = 0;
    queue->held.count = 0;
}

static inline void node_queue_free(NodeQueue *queue)
{
    array_free(&queue->nodes, &queue->held);
}
