#include "debugtool/inspect.h"

#include "debugtool/mesh_view.h"
#include "mesh/adjacency.h"

enum {
    LISTED_FINDINGS = 1000 /* one bug can break every element */
};

static Status put_place(const Snapshot *snapshot, json_t *result)
{
    TRY(json_put(result, "file", json_text(snapshot->path.text)));
    TRY(json_put(result, "frame", json_integer(snapshot->frame)));
    TRY(json_put(result, "cloth", json_integer(snapshot->cloth)));
    TRY(json_put(result, "step", json_integer(snapshot->step)));
    return json_put(result, "steps", json_integer(snapshot->steps));
}

static Status put_counts(const Mesh *mesh, json_t *result)
{
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        TRY(json_put(result, element_list_name(kind), json_integer(mesh_arena(mesh, kind)->count)));
    }
    int threads = 0;
    FOR_EACH_EDGE (mesh, edge) {
        threads += edge_is_thread(mesh_edge(mesh, edge));
    }
    return json_put(result, "threads", json_integer(threads));
}

static Status put_set(const MeshView *view, const char *key, const ElementSet *set, json_t *result)
{
    json_t *lists = json_object();
    TRY(json_put(result, key, lists));
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        json_t *list = json_array();
        TRY(json_put(lists, element_list_name(kind), list));
        for (int index = 0; index < element_set_count(set, kind); index++) {
            TRY(json_push(list,
                          mesh_view_reference(view, kind, element_set_handle(set, kind, index))));
        }
    }
    return STATUS_OK;
}

static Status put_operation(const MeshView *view, json_t *result)
{
    const Snapshot *snapshot = view->snapshot;
    if (!snapshot->has_operation) {
        return json_put(result, "operation", json_null());
    }
    json_t *operation = json_object();
    TRY(json_put(result, "operation", operation));
    TRY(json_put(operation, "kind", json_string(operation_kind_name(snapshot->operation.kind))));
    TRY(mesh_view_put_fields(view, operation_fields(), &(Record){.operation = snapshot->operation},
                             operation));
    TRY(put_set(view, "removed", &snapshot->diff.removed, operation));
    TRY(put_set(view, "added", &snapshot->diff.added, operation));
    return put_set(view, "changed", &snapshot->diff.changed, operation);
}

static Status put_findings(const MeshView *view, json_t *result)
{
    TRY(json_put(result, "valid", json_boolean(view->findings.count == 0)));
    TRY(json_put(result, "finding_count", json_integer(view->findings.count)));
    json_t *list = json_array();
    TRY(json_put(result, "findings", list));
    for (int index = 0; index < int_min(view->findings.count, LISTED_FINDINGS); index++) {
        const Finding *finding = &view->findings.items[index];
        TRY(json_push(list, json_pack("{ss si si ss}", "kind", element_kind_name(finding->kind),
                                      "index", view->numbers[finding->kind].items[finding->slot],
                                      "slot", finding->slot, "message", finding->words)));
    }
    return STATUS_OK;
}

Status inspect_summary(const Snapshot *snapshot, json_t *result)
{
    SCOPED(mesh_view_free) MeshView view = {.snapshot = snapshot};
    TRY(mesh_view_prepare(&view));
    TRY(put_place(view.snapshot, result));
    TRY(put_counts(&view.snapshot->mesh, result));
    TRY(view.island_count ? json_put(result, "islands", json_integer(view.island_count))
                          : STATUS_OK);
    TRY(put_operation(&view, result));
    return put_findings(&view, result);
}

static Status put_element(const MeshView *view, ElementKind kind, int slot, json_t *result)
{
    const Arena *arena = mesh_arena(&view->snapshot->mesh, kind);
    TRY(json_put(result, "kind", json_string(element_kind_name(kind))));
    TRY(json_put(result, "index", json_integer(view->numbers[kind].items[slot])));
    TRY(json_put(result, "slot", json_integer(slot)));
    TRY(json_put(result, "generation", json_integer(arena->generations[slot])));
    Record record = mesh_view_record(view, kind, slot);
    TRY(mesh_view_put_fields(view, element_fields(kind), &record, result));
    if (kind == ELEMENT_NODE && view->island_count > 0) {
        TRY(json_put(result, "island",
                     json_integer(view->islands.items[view->numbers[kind].items[slot]])));
    }
    json_t *list = json_array();
    TRY(json_put(result, "findings", list));
    for (int index = 0; index < view->findings.count; index++) {
        const Finding *finding = &view->findings.items[index];
        if (finding->kind == kind && finding->slot == slot) {
            TRY(json_push(list, json_string(finding->words)));
        }
    }
    return STATUS_OK;
}

/* Lists the marked elements of each other kind by index, and describes all of them. */
static Status put_related(const MeshView *view, ElementKind own_kind, int own_slot, json_t *result)
{
    json_t *related = json_array();
    TRY(json_put(result, "related", related));
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        json_t *indices = NULL;
        if (kind != own_kind && !json_object_get(result, element_list_name(kind))) {
            indices = json_array();
            TRY(json_put(result, element_list_name(kind), indices));
        }
        for (int slot = 0; slot < view->marks[kind].count; slot++) {
            if (view->marks[kind].items[slot] && (kind != own_kind || slot != own_slot)) {
                json_t *element = json_object();
                TRY(json_push(related, element));
                TRY(put_element(view, kind, slot, element));
                TRY(indices ? json_push(indices, json_integer(view->numbers[kind].items[slot]))
                            : STATUS_OK);
            }
        }
    }
    return STATUS_OK;
}

/* In the order of the corners or ends, as the exported mesh has them. */
static Status put_corner_nodes(const MeshView *view, const VertHandle *verts, int count,
                               json_t *result)
{
    const Mesh *mesh = &view->snapshot->mesh;
    json_t *list = json_array();
    TRY(json_put(result, "nodes", list));
    for (int k = 0; k < count; k++) {
        NodeHandle node =
            mesh_has_vert(mesh, verts[k]) ? mesh_node_of(mesh, verts[k]) : (NodeHandle){0};
        Handle handle = {node.index, node.generation};
        TRY(json_push(list, mesh_view_reference(view, ELEMENT_NODE, handle)));
    }
    return STATUS_OK;
}

Status inspect_element(const Snapshot *snapshot, ElementKind kind, int index, json_t *result,
                       Error *error)
{
    int count = mesh_arena(&snapshot->mesh, kind)->count;
    if (index < 0 || index >= count) {
        return FAIL(error, STATUS_BAD_INPUT, "%s: has no %s %d: step %d has %d, numbered from 0",
                    snapshot->path.text, element_kind_name(kind), index, snapshot->step, count);
    }
    SCOPED(mesh_view_free) MeshView view = {.snapshot = snapshot};
    TRY(mesh_view_prepare(&view));
    int slot = index;
    while (view.numbers[kind].items[slot] != index) {
        slot++;
    }
    TRY(put_place(view.snapshot, result));
    TRY(put_element(&view, kind, slot, result));
    Record record = mesh_view_record(&view, kind, slot);
    if (kind == ELEMENT_EDGE) {
        TRY(put_corner_nodes(&view, record.edge.verts, 2, result));
    } else if (kind == ELEMENT_FACE) {
        TRY(put_corner_nodes(&view, record.face.verts, 3, result));
    }
    TRY(mesh_view_mark_related(&view, kind, slot));
    return put_related(&view, kind, slot, result);
}
