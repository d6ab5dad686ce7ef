#include "mesh/io/snapshot/recorder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/file.h"
#include "base/os/folder.h"
#include "base/text/number.h"
#include "mesh/io/snapshot/file.h"
#include "mesh/io/snapshot/snapshot.h"
#include "mesh/validate.h"

enum {
    /* A long remesh goes on in a new file once its steps pass both of these. So a file opens
     * quickly, and whole meshes stay a small share of the disk. */
    PART_BYTES = 8 << 20,
    PART_TIMES_WHOLE_MESH = 8,
};

/* Wide enough for names to sort in the order in which they were made. */
#define NAME_START "frame_"
#define REMESH_FORMAT NAME_START "%07d_cloth_%04d_%s" SNAPSHOT_EXTENSION
#define TEAR_FORMAT NAME_START "%07d_tear_%06d_cloth_%04d_%s" SNAPSHOT_EXTENSION

struct SnapshotRecorder {
    Path folder;
    Error *error;
    bool recording;
    int part;
    SnapshotFile file;
};

Status snapshot_recorder_create(const char *folder, SnapshotRecorder **recorder, Error *error)
{
    Path path;
    TRY(path_format(&path, error, "%s", folder));
    TRY(folder_make(folder, error));
    *recorder = calloc(1, sizeof **recorder);
    if (!*recorder) {
        return STATUS_NO_MEMORY;
    }
    (*recorder)->folder = path;
    (*recorder)->error = error;
    return STATUS_OK;
}

void snapshot_recorder_free(SnapshotRecorder *recorder)
{
    if (recorder) {
        snapshot_file_free(&recorder->file);
        free(recorder);
    }
}

/* The frame in a name that a recorder made, or -1. */
static int64_t frame_in_name(const char *name)
{
    int64_t frame = -1;
    if (strncmp(name, NAME_START, strlen(NAME_START)) != 0) {
        return -1;
    }
    const char *end = integer_parse(name + strlen(NAME_START), &frame);
    bool is_ours = end && (strstr(end, "_cloth_") == end || strstr(end, "_tear_") == end);
    return is_ours ? frame : -1;
}

static Status name_file(const char *folder, SnapshotSubject subject, const char *ending, Path *path,
                        Error *error)
{
    TRY(subject.round == 0
            ? path_format(path, error, REMESH_FORMAT, subject.frame, subject.cloth, ending)
            : path_format(path, error, TEAR_FORMAT, subject.frame, subject.round, subject.cloth,
                          ending));
    return path_join(path, folder, path->text, error);
}

static Status remove_files(SnapshotRecorder *recorder, const FileNameArray *names, int first_frame,
                           int *removed)
{
    for (int index = 0; index < names->count; index++) {
        if (frame_in_name(names->items[index].text) >= first_frame) {
            Path path;
            TRY(path_join(&path, recorder->folder.text, names->items[index].text, recorder->error));
            TRY(file_remove(path.text, recorder->error));
            ++*removed;
        }
    }
    return STATUS_OK;
}

Status snapshot_recorder_clear(SnapshotRecorder *recorder, int first_frame, int *removed)
{
    *removed = 0;
    SCRATCH FileNameArray names = {0};
    TRY(folder_list(recorder->folder.text, SNAPSHOT_EXTENSION, &names, recorder->error));
    return remove_files(recorder, &names, first_frame, removed);
}

static Status write_part(SnapshotRecorder *recorder)
{
    Path path;
    char ending[sizeof "part_-2147483648"];
    recorder->recording = false;
    (void)snprintf(ending, sizeof ending, "part_%05d", recorder->part);
    TRY(name_file(recorder->folder.text, recorder->file.subject, ending, &path, recorder->error));
    return snapshot_file_write(&recorder->file, path.text, recorder->error);
}

static Status begin_part(SnapshotRecorder *recorder, SnapshotSubject subject, int part,
                         const Mesh *mesh)
{
    TRY(snapshot_file_begin(&recorder->file, subject, part > 0, mesh));
    recorder->part = part;
    recorder->recording = true;
    return STATUS_OK;
}

Status snapshot_recorder_begin(SnapshotRecorder *recorder, SnapshotSubject subject,
                               const Mesh *mesh)
{
    TRY(snapshot_recorder_end(recorder, NULL));
    return begin_part(recorder, subject, 0, mesh);
}

static Status operation_done(void *context, const Mesh *mesh, const Operation *operation,
                             const MeshDiff *diff)
{
    SnapshotRecorder *recorder = context;
    SnapshotFile *file = &recorder->file;
    if (!recorder->recording) {
        return STATUS_OK;
    }
    int bytes = file->steps.bytes.count;
    if (bytes > PART_BYTES && bytes / PART_TIMES_WHOLE_MESH > file->head.bytes.count) {
        TRY(write_part(recorder));
        TRY(begin_part(recorder, file->subject, recorder->part + 1, &file->shadow));
    }
    Status status = snapshot_file_add_operation(file, mesh, operation, diff);
    recorder->recording = status == STATUS_OK;
    return status;
}

MeshWatcher snapshot_recorder_watcher(SnapshotRecorder *recorder)
{
    return (MeshWatcher){.operation_done = operation_done, .context = recorder};
}

Status snapshot_recorder_end(SnapshotRecorder *recorder, const Mesh *mesh)
{
    if (!recorder->recording) {
        return STATUS_OK;
    }
    recorder->recording = false;
    if (mesh) {
        TRY(snapshot_file_catch_up(&recorder->file, mesh));
    }
    return write_part(recorder);
}

static Status dump(const Mesh *mesh, SnapshotSubject subject, const char *folder, Path *path,
                   Error *error)
{
    TRY(name_file(folder, subject, "was_invalid", path, error));
    SCOPED(snapshot_file_free) SnapshotFile file = {0};
    TRY(snapshot_file_begin(&file, subject, false, mesh));
    return snapshot_file_write(&file, path->text, error);
}

static Status report_invalid(const Mesh *mesh, SnapshotSubject subject, const char *folder,
                             const Finding *first, Error *error)
{
    Path path;
    error_write(error, "it could not be saved");
    if (folder && dump(mesh, subject, folder, &path, error) == STATUS_OK) {
        error_write(error, "`pleat inspect` opens it, as %s", path.text);
    }
    error_prefix(error, "frame %d: a bug in pleat broke the mesh of cloth %d: %s slot %d %s; ",
                 subject.frame, subject.cloth, element_kind_name(first->kind), first->slot,
                 first->words);
    return STATUS_FAILED;
}

Status snapshot_if_invalid(const Mesh *mesh, SnapshotSubject subject, const char *folder,
                           Error *error)
{
    SCRATCH FindingArray findings = {0};
    TRY(mesh_validate(mesh, &findings));
    if (findings.count > 0) {
        TRY(report_invalid(mesh, subject, folder, &findings.items[0], error));
    }
    return STATUS_OK;
}
