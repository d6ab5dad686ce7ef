#include "debugtool/mesh_view.h"

#include "mesh/islands.h"

Status mesh_view_prepare(MeshView *view)
{
    const Mesh *mesh = &view->snapshot->mesh;
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        TRY(arena_number_slots(mesh_arena(mesh, kind), &view->numbers[kind]));
    }
    TRY(mesh_validate(mesh, &view->findings));
    return view->findings.count == 0 ? mesh_find_islands(mesh, &view->islands, &view->island_count)
                                     : STATUS_OK;
}

void mesh_view_free(MeshView *view)
{
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        array_free(&view->numbers[kind], &view->marks[kind]);
    }
    array_free(&view->findings, &view->islands);
}

Record mesh_view_record(const MeshView *view, ElementKind kind, int slot)
{
    Record record = record_in_slot(mesh_arena(&view->snapshot->mesh, kind), (uint32_t)slot);
    if (kind == ELEMENT_VERT) {
        record.uv = view->snapshot->uvs.items[slot];
    }
    return record;
}

static bool exists(const MeshView *view, ElementKind kind, Handle handle)
{
    return arena_holds(mesh_arena(&view->snapshot->mesh, kind), handle);
}

json_t *mesh_view_reference(const MeshView *view, ElementKind kind, Handle handle)
{
    if (exists(view, kind, handle)) {
        return json_integer(view->numbers[kind].items[handle.index]);
    }
    if (!HANDLE_IS_SET(handle)) {
        return json_null();
    }
    return json_pack("{sI sI}", "slot", (json_int_t)handle.index, "generation",
                     (json_int_t)handle.generation);
}

static json_t *value_json(const MeshView *view, const StoredField *field, StoredValue value)
{
    if (field->type == STORED_HANDLE) {
        return mesh_view_reference(view, field->target, value.handle);
    }
    if (field->type == STORED_DOUBLE) {
        return json_finite(value.real);
    }
    return field->type == STORED_INT ? json_integer(value.integer) : json_integer(value.flags);
}

Status mesh_view_put_fields(const MeshView *view, const StoredField *fields, const Record *record,
                            json_t *result)
{
    for (const StoredField *field = fields; field->name; field++) {
        if (field->count == 1) {
            TRY(json_put(result, field->name,
                         value_json(view, field, record_get(record, field, 0))));
            continue;
        }
        json_t *list = json_array();
        TRY(json_put(result, field->name, list));
        for (int index = 0; index < field->count; index++) {
            TRY(json_push(list, value_json(view, field, record_get(record, field, index))));
        }
    }
    return STATUS_OK;
}

/* Whether an element refers to a marked one of the kind `base`. */
static bool is_built_on_marked(const MeshView *view, ElementKind kind, int slot, ElementKind base)
{
    Record record = mesh_view_record(view, kind, slot);
    for (const StoredField *field = element_fields(kind); field->name; field++) {
        bool leads_there = field->type == STORED_HANDLE && field->target == base;
        for (int index = 0; leads_there && index < field->count; index++) {
            Handle handle = record_get(&record, field, index).handle;
            if (exists(view, base, handle) && view->marks[base].items[handle.index]) {
                return true;
            }
        }
    }
    return false;
}

/* Marks what an element refers to, of kinds up to `last`. */
static void mark_references(MeshView *view, ElementKind kind, int slot, ElementKind last)
{
    Record record = mesh_view_record(view, kind, slot);
    for (const StoredField *field = element_fields(kind); field->name; field++) {
        bool is_wanted = field->type == STORED_HANDLE && field->target <= last;
        for (int index = 0; is_wanted && index < field->count; index++) {
            Handle handle = record_get(&record, field, index).handle;
            if (exists(view, field->target, handle)) {
                view->marks[field->target].items[handle.index] = true;
            }
        }
    }
}

Status mesh_view_mark_related(MeshView *view, ElementKind kind, int slot)
{
    for (ElementKind each = 0; each < ELEMENT_KINDS; each++) {
        TRY(array_resize_zeroed(&view->marks[each], view->numbers[each].count));
    }
    view->marks[kind].items[slot] = true;
    for (ElementKind above = kind + 1; above < ELEMENT_KINDS; above++) {
        for (int other = 0; other < view->marks[above].count; other++) {
            view->marks[above].items[other] = view->numbers[above].items[other] >= 0 &&
                                              is_built_on_marked(view, above, other, above - 1);
        }
    }
    mark_references(view, kind, slot, ELEMENT_FACE);
    for (int vert = 0; vert < view->marks[ELEMENT_VERT].count; vert++) {
        if (view->marks[ELEMENT_VERT].items[vert]) {
            mark_references(view, ELEMENT_VERT, vert, ELEMENT_NODE);
        }
    }
    return STATUS_OK;
}
