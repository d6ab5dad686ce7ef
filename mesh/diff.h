/* What an operation did to a mesh. Whatever follows the mesh updates from these. */
#pragma once

#include "mesh/mesh.h"

typedef struct ElementSet {
    ARRAY(NodeHandle) nodes;
    ARRAY(VertHandle) verts;
    ARRAY(EdgeHandle) edges;
    ARRAY(FaceHandle) faces;
} ElementSet;

/* A zeroed MeshDiff is empty. An element is in at most one of the sets. It has changed when any
 * of its fields has, list links included. A slot may be in both `removed` and `added`. */
typedef struct MeshDiff {
    ElementSet added;
    ElementSet removed;
    ElementSet changed;
} MeshDiff;

typedef enum OperationKind {
    OPERATION_SPLIT,
    OPERATION_COLLAPSE,
    OPERATION_FLIP,
    OPERATION_MOVE,
    OPERATION_WELD,
    OPERATION_SEPARATE,
    OPERATION_RIP,
} OperationKind;

enum {
    OPERATION_KINDS = OPERATION_RIP + 1
};

/* "split", "collapse", "flip", "move", "weld", "separate" or "rip". */
const char *operation_kind_name(OperationKind kind);

/* An operation as the world sees it, in handles of the mesh before it. In a separation, `ends[0]`
 * parts. The Faces that leave it begin at `edge`, which goes to `ends[1]`, and end at `wings[0]`.
 */
typedef struct Operation {
    OperationKind kind;
    EdgeHandle edge;     /* unset for a move; the thread of a weld or a rip */
    NodeHandle ends[2];  /* of the edge; a collapse or weld removes the first; a move moves it */
    NodeHandle wings[2]; /* opposite the edge; the second is unset at a boundary */
    Vec3 position;       /* where a new Node, the first end, or a weld's two go */
} Operation;

/* Told of each operation once it is done. A zeroed watcher does nothing. */
typedef struct MeshWatcher {
    Status (*operation_done)(void *context, const Mesh *mesh, const Operation *operation,
                             const MeshDiff *diff);
    void *context;
    /* It reads no more than the Faces at the operation's Nodes, so it may be told once others that
     * share none of those are done too. */
    bool can_wait;
} MeshWatcher;

void mesh_diff_clear(MeshDiff *diff);
void mesh_diff_free(MeshDiff *diff);

/* For each kind: mesh_diff_add_node, mesh_diff_remove_node and mesh_diff_change_node append one
 * event. */
#define DIFF_EVENTS(Type, kind)                                                                    \
    Status mesh_diff_add_##kind(MeshDiff *diff, Type##Handle handle);                              \
    Status mesh_diff_remove_##kind(MeshDiff *diff, Type##Handle handle);                           \
    Status mesh_diff_change_##kind(MeshDiff *diff, Type##Handle handle);

DIFF_EVENTS(Node, node)
DIFF_EVENTS(Vert, vert)
DIFF_EVENTS(Edge, edge)
DIFF_EVENTS(Face, face)
