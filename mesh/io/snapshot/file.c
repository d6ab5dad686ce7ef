#include "mesh/io/snapshot/file.h"

#include <string.h>

#include "base/os/file.h"

enum {
    /* Sizing is recomputed between operations, for nearly every Vert at once. Looking at this many
     * slots of each kind before each operation notices that at once, in constant time. */
    PROBES = 8,
    TOP_KEYS = 9,
};

static const char *const CHANGE_NAMES[CHANGE_KINDS] = {"removed", "added", "changed"};

void snapshot_file_free(SnapshotFile *file)
{
    mesh_free(&file->shadow);
    array_free(&file->head.bytes, &file->steps.bytes);
    for (int change = 0; change < CHANGE_KINDS; change++) {
        for (int kind = 0; kind < ELEMENT_KINDS; kind++) {
            array_free(&file->changes[change][kind].bytes);
        }
    }
}

/* The zero handle for a hole. */
static Handle handle_in(const Arena *arena, uint32_t slot)
{
    bool holds = slot < (uint32_t)arena->slots && (arena->generations[slot] & 1);
    return holds ? (Handle){slot, arena->generations[slot]} : (Handle){0};
}

static Record record_of(const SnapshotFile *file, const Mesh *mesh, ElementKind kind, uint32_t slot)
{
    Record record = record_in_slot(mesh_arena(mesh, kind), slot);
    if (kind == ELEMENT_VERT && file->subject.input) {
        record.uv = address_uv(file->subject.input, record.vert.address);
    }
    return record;
}

static void pack_element(Pack *pack, ElementKind kind, Handle handle, const Record *before,
                         const Record *record)
{
    const StoredField *fields = element_fields(kind);
    int changed = count_changed_fields(fields, before, record);
    if (changed > 0) {
        pack_map(pack, 1 + changed);
        pack_text(pack, "handle");
        pack_handle(pack, handle);
        pack_changed_fields(pack, fields, before, record);
        pack->items++;
    }
}

static void pack_whole_mesh(SnapshotFile *file, const Mesh *mesh)
{
    Pack *head = &file->head;
    pack_map(head, ELEMENT_KINDS);
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        const Arena *arena = mesh_arena(mesh, kind);
        pack_text(head, element_list_name(kind));
        pack_array(head, arena->slots);
        for (uint32_t slot = 0; slot < (uint32_t)arena->slots; slot++) {
            if (HANDLE_IS_SET(handle_in(arena, slot))) {
                Record record = record_of(file, mesh, kind, slot);
                pack_element(head, kind, handle_in(arena, slot), NULL, &record);
            } else {
                pack_nil(head);
            }
        }
    }
}

Status snapshot_file_begin(SnapshotFile *file, SnapshotSubject subject, bool continues,
                           const Mesh *mesh)
{
    Pack *head = &file->head;
    file->subject = subject;
    pack_clear(head);
    pack_clear(&file->steps);
    pack_map(head, TOP_KEYS);
    pack_text(head, "format");
    pack_text(head, SNAPSHOT_FORMAT);
    pack_text(head, "version");
    pack_integer(head, SNAPSHOT_VERSION);
    pack_text(head, "frame");
    pack_integer(head, subject.frame);
    pack_text(head, "cloth");
    pack_integer(head, subject.cloth);
    pack_text(head, "continues");
    pack_boolean(head, continues);
    pack_text(head, "has_uvs");
    pack_boolean(head, subject.input && subject.input->face_uvs.count > 0);
    pack_text(head, "mesh");
    pack_whole_mesh(file, mesh);
    TRY(head->status);
    if (mesh != &file->shadow) {
        TRY(mesh_copy(&file->shadow, mesh, NULL));
        mesh_unseal(&file->shadow);
    }
    return STATUS_OK;
}

Status snapshot_file_write(SnapshotFile *file, const char *path, Error *error)
{
    pack_text(&file->head, "steps");
    pack_items(&file->head, &file->steps);
    pack_checksum(&file->head);
    TRY(file->head.status);
    return file_write(path, file->head.bytes.items, (size_t)file->head.bytes.count, error);
}

static bool slot_differs(const SnapshotFile *file, const Mesh *mesh, ElementKind kind,
                         uint32_t slot)
{
    const Arena *before = mesh_arena(&file->shadow, kind);
    const Arena *now = mesh_arena(mesh, kind);
    Handle handle = handle_in(now, slot);
    if (handle.generation != handle_in(before, slot).generation) {
        return true;
    }
    return HANDLE_IS_SET(handle) &&
           memcmp(arena_get(before, handle), arena_get(now, handle), now->item_bytes) != 0;
}

/* Notes what really happened in a slot, so that a file is sound even where a diff is wrong. */
static Status note_slot(SnapshotFile *file, const Mesh *mesh, ElementKind kind, uint32_t slot)
{
    Arena *shadow = mesh_arena(&file->shadow, kind);
    Handle old = handle_in(shadow, slot);
    Handle now = handle_in(mesh_arena(mesh, kind), slot);
    bool stays = old.generation == now.generation;
    if (HANDLE_IS_SET(old) && !stays) {
        pack_handle(&file->changes[CHANGE_REMOVED][kind], old);
        file->changes[CHANGE_REMOVED][kind].items++;
        TRY(record_store(shadow, (Handle){slot, 0}, NULL));
    }
    if (!HANDLE_IS_SET(now)) {
        return STATUS_OK;
    }
    Record record = record_of(file, mesh, kind, slot);
    if (stays) {
        Record before = record_of(file, &file->shadow, kind, slot);
        pack_element(&file->changes[CHANGE_CHANGED][kind], kind, now, &before, &record);
    } else {
        pack_element(&file->changes[CHANGE_ADDED][kind], kind, now, NULL, &record);
    }
    return record_store(shadow, now, &record);
}

static int count_lists(const Pack lists[ELEMENT_KINDS])
{
    int count = 0;
    for (int kind = 0; kind < ELEMENT_KINDS; kind++) {
        count += lists[kind].items > 0;
    }
    return count;
}

static void pack_operation(Pack *pack, const Operation *operation)
{
    Record record = {.operation = *operation};
    pack_map(pack, 1 + count_changed_fields(operation_fields(), NULL, &record));
    pack_text(pack, "kind");
    pack_text(pack, operation_kind_name(operation->kind));
    pack_changed_fields(pack, operation_fields(), NULL, &record);
}

/* Makes a step of the slots noted since the last. `operation` may be NULL. */
static Status end_step(SnapshotFile *file, const Operation *operation)
{
    Pack *steps = &file->steps;
    int keys = operation != NULL;
    for (int change = 0; change < CHANGE_KINDS; change++) {
        keys += count_lists(file->changes[change]) > 0;
    }
    if (keys == 0) {
        return STATUS_OK;
    }
    pack_map(steps, keys);
    if (operation) {
        pack_text(steps, "operation");
        pack_operation(steps, operation);
    }
    for (int change = 0; change < CHANGE_KINDS; change++) {
        Pack *lists = file->changes[change];
        if (count_lists(lists) > 0) {
            pack_text(steps, CHANGE_NAMES[change]);
            pack_map(steps, count_lists(lists));
        }
        for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
            if (lists[kind].items > 0) {
                pack_text(steps, element_list_name(kind));
                pack_items(steps, &lists[kind]);
                pack_clear(&lists[kind]);
            }
        }
    }
    steps->items++;
    return steps->status;
}

static bool diff_names_slot(const MeshDiff *diff, ElementKind kind, uint32_t slot)
{
    const ElementSet *sets[] = {&diff->removed, &diff->added, &diff->changed};
    for (int set = 0; set < ARRAY_LENGTH(sets); set++) {
        for (int index = 0; index < element_set_count(sets[set], kind); index++) {
            if (element_set_handle(sets[set], kind, index).index == slot) {
                return true;
            }
        }
    }
    return false;
}

static Status catch_up_outside(SnapshotFile *file, const Mesh *mesh, const MeshDiff *diff)
{
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        int slots = int_max(mesh_arena(mesh, kind)->slots, mesh_arena(&file->shadow, kind)->slots);
        for (uint32_t slot = 0; slot < (uint32_t)slots; slot++) {
            if (slot_differs(file, mesh, kind, slot) && !diff_names_slot(diff, kind, slot)) {
                TRY(note_slot(file, mesh, kind, slot));
            }
        }
    }
    return end_step(file, NULL);
}

Status snapshot_file_catch_up(SnapshotFile *file, const Mesh *mesh)
{
    return catch_up_outside(file, mesh, &(MeshDiff){0});
}

static bool probes_find_change(const SnapshotFile *file, const Mesh *mesh, const MeshDiff *diff)
{
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        int64_t slots = mesh_arena(mesh, kind)->slots;
        for (int probe = 0; probe < PROBES && slots > 0; probe++) {
            uint32_t slot = (uint32_t)((file->steps.items + probe * slots / PROBES) % slots);
            if (slot_differs(file, mesh, kind, slot) && !diff_names_slot(diff, kind, slot)) {
                return true;
            }
        }
    }
    return false;
}

Status snapshot_file_add_operation(SnapshotFile *file, const Mesh *mesh, const Operation *operation,
                                   const MeshDiff *diff)
{
    if (file->steps.items == 0 || probes_find_change(file, mesh, diff)) {
        TRY(catch_up_outside(file, mesh, diff));
    }
    const ElementSet *sets[] = {&diff->removed, &diff->added, &diff->changed};
    for (int set = 0; set < ARRAY_LENGTH(sets); set++) {
        for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
            for (int index = 0; index < element_set_count(sets[set], kind); index++) {
                TRY(note_slot(file, mesh, kind, element_set_handle(sets[set], kind, index).index));
            }
        }
    }
    return end_step(file, operation);
}
