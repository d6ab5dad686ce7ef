#include "mesh/io/snapshot/snapshot.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/file.h"
#include "mesh/io/snapshot/unpack.h"

struct SnapshotSource {
    CharArray bytes;
    msgpack_unpacked unpacked;
    const msgpack_object *steps;
};

typedef Status ApplyItem(Snapshot *snapshot, ElementKind kind, const msgpack_object *item,
                         Error *error);

void snapshot_close(Snapshot *snapshot)
{
    if (snapshot->source) {
        msgpack_unpacked_destroy(&snapshot->source->unpacked);
        array_free(&snapshot->source->bytes);
        free(snapshot->source);
    }
    mesh_free(&snapshot->mesh);
    array_free(&snapshot->uvs);
    mesh_diff_free(&snapshot->diff);
    memset(snapshot, 0, sizeof *snapshot);
}

static Status store(Snapshot *snapshot, ElementKind kind, Handle handle, const Record *record)
{
    TRY(record_store(mesh_arena(&snapshot->mesh, kind), handle, record));
    if (kind == ELEMENT_VERT) {
        while (snapshot->uvs.count < snapshot->mesh.verts.slots) {
            TRY(array_push(&snapshot->uvs, vec2(0, 0)));
        }
        snapshot->uvs.items[handle.index] = record->uv;
    }
    return STATUS_OK;
}

static Status read_handle(const msgpack_object *object, Handle *handle, Error *error)
{
    if (!unpack_handle(object, handle) || !(handle->generation & 1)) {
        return FAIL(error, STATUS_BAD_INPUT, "it needs a handle with an odd generation");
    }
    return STATUS_OK;
}

static Status read_current_handle(const Arena *arena, const msgpack_object *object, Handle *handle,
                                  Error *error)
{
    TRY(read_handle(object, handle, error));
    if (!arena_holds(arena, *handle)) {
        return FAIL(error, STATUS_BAD_INPUT, "slot %u, generation %u, does not exist",
                    handle->index, handle->generation);
    }
    return STATUS_OK;
}

static Status read_new_element(Snapshot *snapshot, ElementKind kind, const msgpack_object *item,
                               Handle *handle, Error *error)
{
    const Arena *arena = mesh_arena(&snapshot->mesh, kind);
    TRY(read_handle(unpack_member(item, "handle"), handle, error));
    /* Every slot takes a byte of the file at least, which bounds what a damaged one can ask for. */
    if (handle->index >= (uint32_t)snapshot->source->bytes.count ||
        (handle->index < (uint32_t)arena->slots && (arena->generations[handle->index] & 1))) {
        return FAIL(error, STATUS_BAD_INPUT, "slot %u is not free", handle->index);
    }
    Record record;
    memset(&record, 0, sizeof record);
    TRY(unpack_fields(item, element_fields(kind), &record, error));
    return store(snapshot, kind, *handle, &record);
}

static Status apply_whole(Snapshot *snapshot, ElementKind kind, const msgpack_object *item,
                          Error *error)
{
    Handle handle;
    return item->type == MSGPACK_OBJECT_NIL
               ? STATUS_OK
               : read_new_element(snapshot, kind, item, &handle, error);
}

static Status apply_added(Snapshot *snapshot, ElementKind kind, const msgpack_object *item,
                          Error *error)
{
    Handle handle;
    TRY(read_new_element(snapshot, kind, item, &handle, error));
    return element_set_push(&snapshot->diff.added, kind, handle);
}

static Status apply_removed(Snapshot *snapshot, ElementKind kind, const msgpack_object *item,
                            Error *error)
{
    Arena *arena = mesh_arena(&snapshot->mesh, kind);
    Handle handle;
    TRY(read_current_handle(arena, item, &handle, error));
    TRY(record_store(arena, (Handle){handle.index, 0}, NULL));
    return element_set_push(&snapshot->diff.removed, kind, handle);
}

static Status apply_changed(Snapshot *snapshot, ElementKind kind, const msgpack_object *item,
                            Error *error)
{
    const Arena *arena = mesh_arena(&snapshot->mesh, kind);
    Handle handle;
    TRY(read_current_handle(arena, unpack_member(item, "handle"), &handle, error));
    Record record = record_in_slot(arena, handle.index);
    if (kind == ELEMENT_VERT) {
        record.uv = snapshot->uvs.items[handle.index];
    }
    TRY(unpack_fields(item, element_fields(kind), &record, error));
    TRY(store(snapshot, kind, handle, &record));
    return element_set_push(&snapshot->diff.changed, kind, handle);
}

/* Applies each item of the lists of nodes, verts, edges and faces under `key`. */
static Status apply_lists(Snapshot *snapshot, const msgpack_object *parent, const char *key,
                          ApplyItem *apply, Error *error)
{
    const msgpack_object *lists = unpack_member(parent, key);
    if (lists && lists->type != MSGPACK_OBJECT_MAP) {
        return FAIL(error, STATUS_BAD_INPUT, "%s: it must be a map", key);
    }
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        const char *name = element_list_name(kind);
        const msgpack_object *list = unpack_member(lists, name);
        if (list && list->type != MSGPACK_OBJECT_ARRAY) {
            return FAIL(error, STATUS_BAD_INPUT, "%s.%s: it must be an array", key, name);
        }
        for (uint32_t item = 0; list && item < list->via.array.size; item++) {
            Status status = apply(snapshot, kind, &list->via.array.ptr[item], error);
            if (status == STATUS_BAD_INPUT) {
                error_prefix(error, "%s.%s[%u]: ", key, name, item);
            }
            TRY(status);
        }
    }
    return STATUS_OK;
}

static Status read_operation(Snapshot *snapshot, const msgpack_object *map, Error *error)
{
    int kind = 0;
    while (!unpack_is_text(unpack_member(map, "kind"), operation_kind_name(kind))) {
        if (++kind == OPERATION_KINDS) {
            return FAIL(error, STATUS_BAD_INPUT, "operation: its kind is not known");
        }
    }
    Record record = {.operation = {.kind = kind}};
    TRY(unpack_fields(map, operation_fields(), &record, error));
    snapshot->operation = record.operation;
    snapshot->has_operation = true;
    return STATUS_OK;
}

static void begin_step(Snapshot *snapshot, int step)
{
    snapshot->step = step;
    snapshot->has_operation = false;
    snapshot->operation = (Operation){0};
    mesh_diff_clear(&snapshot->diff);
}

static Status go_to_start(Snapshot *snapshot, Error *error)
{
    begin_step(snapshot, 0);
    mesh_free(&snapshot->mesh);
    snapshot->mesh = mesh_make();
    snapshot->uvs.count = 0;
    return apply_lists(snapshot, &snapshot->source->unpacked.data, "mesh", apply_whole, error);
}

static Status go_to_next_step(Snapshot *snapshot, Error *error)
{
    const msgpack_object *step = &snapshot->source->steps[snapshot->step];
    const msgpack_object *operation = unpack_member(step, "operation");
    begin_step(snapshot, snapshot->step + 1);
    if (step->type != MSGPACK_OBJECT_MAP) {
        return FAIL(error, STATUS_BAD_INPUT, "it must be a map");
    }
    if (operation) {
        TRY(read_operation(snapshot, operation, error));
    }
    TRY(apply_lists(snapshot, step, "removed", apply_removed, error));
    TRY(apply_lists(snapshot, step, "added", apply_added, error));
    return apply_lists(snapshot, step, "changed", apply_changed, error);
}

static Status go_to(Snapshot *snapshot, int step, Error *error)
{
    Status status = step < snapshot->step ? go_to_start(snapshot, error) : STATUS_OK;
    while (status == STATUS_OK && snapshot->step < step) {
        status = go_to_next_step(snapshot, error);
    }
    if (status == STATUS_BAD_INPUT) {
        error_prefix(error, "is damaged at step %d: ", snapshot->step);
    }
    if (status != STATUS_OK) {
        snapshot->step = INT_MAX; /* half a step is no place to go on from */
    }
    return status;
}

static Status check_format(const msgpack_object *root, Error *error)
{
    int64_t version = 0;
    if (!unpack_is_text(unpack_member(root, "format"), SNAPSHOT_FORMAT)) {
        return FAIL(error, STATUS_BAD_INPUT,
                    "is not a snapshot, or is damaged: its \"format\" is not \"" SNAPSHOT_FORMAT
                    "\"");
    }
    if (!unpack_integer(unpack_member(root, "version"), 1, INT64_MAX, &version)) {
        return FAIL(error, STATUS_BAD_INPUT, "is damaged: it has no valid \"version\"");
    }
    if (version > SNAPSHOT_VERSION) {
        return FAIL(error, STATUS_BAD_INPUT,
                    "has format version %lld, which is newer than this pleat's %d; update pleat",
                    (long long)version, SNAPSHOT_VERSION);
    }
    return STATUS_OK;
}

static Status read_head(Snapshot *snapshot, const msgpack_object *root, Error *error)
{
    static const struct {
        const char *key;
        msgpack_object_type type;
    } NEEDED[] = {
        {"frame", MSGPACK_OBJECT_POSITIVE_INTEGER},
        {"cloth", MSGPACK_OBJECT_POSITIVE_INTEGER},
        {"continues", MSGPACK_OBJECT_BOOLEAN},
        {"has_uvs", MSGPACK_OBJECT_BOOLEAN},
        {"mesh", MSGPACK_OBJECT_MAP},
        {"steps", MSGPACK_OBJECT_ARRAY},
    };
    for (int index = 0; index < ARRAY_LENGTH(NEEDED); index++) {
        const msgpack_object *member = unpack_member(root, NEEDED[index].key);
        if (!member || member->type != NEEDED[index].type ||
            (member->type == MSGPACK_OBJECT_POSITIVE_INTEGER && member->via.u64 > INT_MAX)) {
            return FAIL(error, STATUS_BAD_INPUT, "is damaged: it has no valid \"%s\"",
                        NEEDED[index].key);
        }
    }
    snapshot->frame = (int)unpack_member(root, "frame")->via.u64;
    snapshot->cloth = (int)unpack_member(root, "cloth")->via.u64;
    snapshot->continues = unpack_member(root, "continues")->via.boolean;
    snapshot->has_uvs = unpack_member(root, "has_uvs")->via.boolean;
    snapshot->steps = (int)unpack_member(root, "steps")->via.array.size;
    snapshot->source->steps = unpack_member(root, "steps")->via.array.ptr;
    return STATUS_OK;
}

static Status load(Snapshot *snapshot, Error *error)
{
    SnapshotSource *source = snapshot->source;
    TRY(unpack_file(&source->bytes, &source->unpacked, error));
    TRY(check_format(&source->unpacked.data, error));
    TRY(read_head(snapshot, &source->unpacked.data, error));
    snapshot->altered = !checksum_holds(&source->bytes);
    snapshot->step = INT_MAX;
    TRY(go_to(snapshot, snapshot->steps, error));
    return go_to(snapshot, 0, error);
}

static Status open_file(const char *path, Snapshot *snapshot, Error *error)
{
    TRY(path_format(&snapshot->path, error, "%s", path));
    snapshot->source = calloc(1, sizeof *snapshot->source);
    if (!snapshot->source) {
        return STATUS_NO_MEMORY;
    }
    msgpack_unpacked_init(&snapshot->source->unpacked);
    TRY(file_read(path, LARGEST_FILE_BYTES, &snapshot->source->bytes, error));
    Status status = load(snapshot, error);
    if (status == STATUS_BAD_INPUT) {
        error_prefix(error, "%s: ", path);
    }
    return status;
}

Status snapshot_open(const char *path, Snapshot *snapshot, Error *error)
{
    memset(snapshot, 0, sizeof *snapshot);
    Status status = open_file(path, snapshot, error);
    if (status != STATUS_OK) {
        snapshot_close(snapshot);
    }
    return status;
}

Status snapshot_seek(Snapshot *snapshot, int step, Error *error)
{
    if (step < 0 || step > snapshot->steps) {
        return FAIL(error, STATUS_BAD_INPUT, "%s: has no step %d; its steps are 0 to %d",
                    snapshot->path.text, step, snapshot->steps);
    }
    return go_to(snapshot, step, error);
}
