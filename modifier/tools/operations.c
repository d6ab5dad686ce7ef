#include "modifier/tools/operations.h"

#include <limits.h>

#include "mesh/adjacency.h"

static const Range INDEX_RANGE = {0, INT_MAX, NULL};
static const char *const NAMES_BY_KIND[] = {[OPERATION_SPLIT] = "split",
                                            [OPERATION_COLLAPSE] = "collapse",
                                            [OPERATION_FLIP] = "flip",
                                            NULL};

/* Indices are those of the exported mesh. Both give an unset handle past the last. */
static NodeHandle node_at(const Mesh *mesh, int index)
{
    FOR_EACH_NODE (mesh, node) {
        if (index-- == 0) {
            return node;
        }
    }
    return (NodeHandle){0};
}

static EdgeHandle edge_at(const Mesh *mesh, int index)
{
    FOR_EACH_EDGE (mesh, edge) {
        if (index-- == 0) {
            return edge;
        }
    }
    return (EdgeHandle){0};
}

static Status find_edge(const Field *item, const Mesh *mesh, EdgeHandle *edge)
{
    Field nodes = field_member(item, "nodes");
    if (field_has(item, "edge") == (nodes.value != NULL) ||
        (nodes.value && json_array_size(nodes.value) != 2)) {
        return FIELD_FAIL(item, "needs either \"edge\": I or \"nodes\": [A, B]");
    }
    int index = 0;
    if (!nodes.value) {
        TRY(field_integer(item, "edge", INDEX_RANGE, &index));
        *edge = edge_at(mesh, index);
        return STATUS_OK;
    }
    NodeHandle ends[2];
    for (int end = 0; end < 2; end++) {
        Field node = field_item(&nodes, end);
        TRY(field_as_integer(&node, INDEX_RANGE, &index));
        ends[end] = node_at(mesh, index);
    }
    bool has_ends = HANDLE_IS_SET(ends[0]) && HANDLE_IS_SET(ends[1]);
    *edge = has_ends ? mesh_edge_between(mesh, ends[0], ends[1]) : (EdgeHandle){0};
    return STATUS_OK;
}

static Status operate(Field *item, Remesher *remesher, const RemeshJob *job, WarningArray *warnings)
{
    TRY(field_object(item, NAMES("operation", "edge", "nodes")));
    TRY(field_require(item, "operation"));
    int kind = OPERATION_SPLIT;
    EdgeHandle edge = {0};
    TRY(field_choice(item, "operation", NAMES_BY_KIND, &kind));
    TRY(find_edge(item, job->mesh, &edge));
    if (!HANDLE_IS_SET(edge)) {
        return warn(warnings, "operation_refused", 0, vec3(0, 0, 0),
                    "operations.%d: the mesh has no such edge to %s", item->index,
                    NAMES_BY_KIND[kind]);
    }
    const VertHandle *ends = mesh_edge(job->mesh, edge)->verts;
    Vec3 middle =
        vec3_lerp(mesh_position_of(job->mesh, ends[0]), mesh_position_of(job->mesh, ends[1]), 0.5);
    bool done = false;
    TRY(remesh_operate(remesher, job, (OperationKind)kind, edge, &done, item->error));
    return done ? STATUS_OK
                : warn(warnings, "operation_refused", 0, middle,
                       "operations.%d: to %s this edge would turn a face over, or change an "
                       "outline, a seam or a kept edge",
                       item->index, NAMES_BY_KIND[kind]);
}

Status operate_as_listed(const Field *arguments, Remesher *remesher, const RemeshJob *job,
                         WarningArray *warnings)
{
    Field list = field_member(arguments, "operations");
    int count = 0;
    TRY(field_list(&list, &count));
    for (int index = 0; index < count; index++) {
        Field item = field_item(&list, index);
        TRY(operate(&item, remesher, job, warnings));
    }
    return STATUS_OK;
}
