/* One operation that a person chose. It may spoil shapes and lengths, but never the mesh. */
#include "remesh/remesher.h"

static Status flip(Remesher *remesher, EdgeHandle edge, bool *done)
{
    *done = mesh_can_flip(remesher->mesh, edge);
    if (!*done) {
        return STATUS_OK;
    }
    Operation operation = operation_on_edge(remesher->mesh, OPERATION_FLIP, edge);
    EdgeHandle added;
    TRY(operation_begin(remesher, &operation));
    TRY(mesh_flip(remesher->mesh, edge, wanted_diff(remesher), &added));
    return operation_finish(remesher, &operation);
}

static Status collapse(Remesher *remesher, EdgeHandle edge, bool *done)
{
    Mesh *mesh = remesher->mesh;
    Operation operation = operation_on_edge(mesh, OPERATION_COLLAPSE, edge);
    if (!mesh_can_collapse(mesh, edge, operation.ends[0])) {
        NodeHandle stays = operation.ends[0];
        operation.ends[0] = operation.ends[1];
        operation.ends[1] = stays;
    }
    *done = mesh_can_collapse(mesh, edge, operation.ends[0]);
    if (!*done) {
        return STATUS_OK;
    }
    operation.position = mesh_node(mesh, operation.ends[1])->position;
    TRY(operation_begin(remesher, &operation));
    TRY(mesh_collapse(mesh, edge, operation.ends[0], wanted_diff(remesher)));
    return operation_finish(remesher, &operation);
}

Status try_by_hand(Remesher *remesher, OperationKind kind, EdgeHandle edge, bool *done)
{
    *done = false;
    if (edge_is_thread(mesh_edge(remesher->mesh, edge))) {
        return STATUS_OK;
    }
    if (kind != OPERATION_SPLIT) {
        return kind == OPERATION_FLIP ? flip(remesher, edge, done) : collapse(remesher, edge, done);
    }
    NodeHandle added[2];
    TRY(try_split_with_partner(remesher, edge, 0.5, true, added));
    *done = HANDLE_IS_SET(added[0]);
    return STATUS_OK;
}
