/* A page of snapshots: a step for each operation, with the validator's findings as warnings. */
#include <stdio.h>

#include "base/os/folder.h"
#include "debugtool/page/inputs.h"
#include "mesh/by_kind.h"
#include "mesh/io/snapshot/snapshot.h"
#include "mesh/validate.h"

enum {
    MOST_FINDINGS = 100, /* of one mesh: one fault can cause thousands */
    MOST_CLOTHS = 10000, /* so that a damaged number cannot ask for a billion objects */
};

typedef struct SnapshotWork {
    Filling *filling;
    FileNameArray names; /* empty if the input is one file */
    Snapshot snapshot;
    FindingArray findings;
    WarningArray warnings;
} SnapshotWork;

static const Vec3 NOWHERE = {NAN, NAN, NAN};

static Vec3 vert_position(const Mesh *mesh, VertHandle vert)
{
    if (!mesh_has_vert(mesh, vert) || !mesh_has_node(mesh, mesh_vert(mesh, vert)->node)) {
        return NOWHERE;
    }
    return mesh_node(mesh, mesh_vert(mesh, vert)->node)->position;
}

static Vec3 first_position(const Mesh *mesh, const VertHandle *verts, int count)
{
    Vec3 position = NOWHERE;
    for (int k = 0; k < count && !vec3_is_finite(position); k++) {
        position = vert_position(mesh, verts[k]);
    }
    return position;
}

static Vec3 finding_position(const Mesh *mesh, const Finding *finding)
{
    const Arena *arena = mesh_arena(mesh, finding->kind);
    Handle handle = arena_first_from(arena, (uint32_t)finding->slot);
    const void *element = arena_get(arena, handle);
    if (!element || handle.index != (uint32_t)finding->slot) {
        return NOWHERE;
    }
    switch (finding->kind) {
    case ELEMENT_NODE:
        return ((const Node *)element)->position;
    case ELEMENT_VERT:
        return vert_position(mesh, (VertHandle){handle.index, handle.generation});
    case ELEMENT_EDGE:
        return first_position(mesh, ((const Edge *)element)->verts, 2);
    default:
        return first_position(mesh, ((const Face *)element)->verts, 3);
    }
}

static Status warn_of_faults(SnapshotWork *work)
{
    const Snapshot *snapshot = &work->snapshot;
    Page *page = work->filling->page;
    WarningArray *warnings = &work->warnings;
    warnings->count = 0;
    if (snapshot->altered) {
        work->filling->altered = snapshot->path;
        TRY(warn(warnings, "snapshot_altered", snapshot->frame, NOWHERE,
                 "%s: its checksum is wrong: it is damaged, or was edited",
                 path_name(snapshot->path.text)));
        TRY(page_warn(page, &warnings->items[0]));
    }
    TRY(mesh_validate(&snapshot->mesh, &work->findings));
    for (int i = 0; i < int_min(work->findings.count, MOST_FINDINGS); i++) {
        const Finding *finding = &work->findings.items[i];
        TRY(warn(warnings, "invalid_mesh", snapshot->frame,
                 finding_position(&snapshot->mesh, finding), "the %s in slot %d %s",
                 element_kind_name(finding->kind), finding->slot, finding->words));
        TRY(page_warn(page, &warnings->items[warnings->count - 1]));
        TRY(page_blame(page, snapshot->cloth, finding->kind, finding->slot));
    }
    return STATUS_OK;
}

static Status add_cloths(const SnapshotWork *work)
{
    const Snapshot *snapshot = &work->snapshot;
    Page *page = work->filling->page;
    if (snapshot->cloth < 0 || snapshot->cloth >= MOST_CLOTHS) {
        return FAIL(work->filling->error, STATUS_BAD_INPUT,
                    "%s: is of cloth %d, but a page shows cloths 0 to %d", snapshot->path.text,
                    snapshot->cloth, MOST_CLOTHS - 1);
    }
    while (page_object_count(page) <= snapshot->cloth) {
        char name[32];
        (void)snprintf(name, sizeof name, "cloth_%d", page_object_count(page));
        TRY(page_add_object(page, "cloth", name));
    }
    return STATUS_OK;
}

static Status add_step(SnapshotWork *work, int step, bool is_last_file)
{
    Snapshot *snapshot = &work->snapshot;
    Page *page = work->filling->page;
    TRY(snapshot_seek(snapshot, step, work->filling->error));
    PageMesh cloth = {snapshot->cloth, &snapshot->mesh,
                      snapshot->has_uvs ? snapshot->uvs.items : NULL, true};
    TRY(page_put_mesh(page, &cloth, step > 0 ? &snapshot->diff : NULL));

    bool is_kept = page_keeps_step(page);
    if (step == snapshot->steps) {
        TRY(warn_of_faults(work));
        is_kept = is_kept || is_last_file || work->warnings.count > 0;
    } else if (step == 0 && snapshot->continues && page->total > 0) {
        return STATUS_OK;
    }
    if (!is_kept) {
        page_skip_step(page);
        return STATUS_OK;
    }
    const char *operation =
        snapshot->has_operation ? operation_kind_name(snapshot->operation.kind) : NULL;
    return page_end_step(page, (PageStep){snapshot->mesh.faces.count, snapshot->frame, operation});
}

static Status add_file(SnapshotWork *work, int file, int files)
{
    Filling *filling = work->filling;
    Path path;
    TRY(work->names.count > 0
            ? path_join(&path, filling->input, work->names.items[file].text, filling->error)
            : path_format(&path, filling->error, "%s", filling->input));
    snapshot_close(&work->snapshot);
    TRY(snapshot_open(path.text, &work->snapshot, filling->error));
    TRY(add_cloths(work));
    int steps = work->snapshot.steps;
    for (int step = 0; step <= steps && !page_is_overfull(filling->page); step++) {
        TRY(cancel_poll(filling->cancel, filling->error));
        TRY(add_step(work, step, file == files - 1));
        filling->share = (file + (step + 1.0) / (steps + 1.0)) / files;
    }
    return STATUS_OK;
}

static Status add_files(SnapshotWork *work)
{
    Filling *filling = work->filling;
    const char *input = filling->input;
    if (folder_exists(input)) {
        TRY(folder_list(input, SNAPSHOT_EXTENSION, &work->names, filling->error));
        if (work->names.count == 0) {
            return FAIL(filling->error, STATUS_BAD_INPUT,
                        "%s: holds neither a run nor snapshots (*" SNAPSHOT_EXTENSION ")", input);
        }
    }
    TRY(page_begin(filling->page, (PageHeading){filling->title, "snapshots", 1, vec3(0, 0, 1)}));
    int files = int_max(work->names.count, 1);
    for (int file = 0; file < files && !page_is_overfull(filling->page); file++) {
        TRY(add_file(work, file, files));
    }
    return STATUS_OK;
}

Status fill_from_snapshots(Filling *filling)
{
    SnapshotWork work = {.filling = filling};
    Status status = add_files(&work);
    array_free(&work.names, &work.findings, &work.warnings);
    snapshot_close(&work.snapshot);
    return status;
}
