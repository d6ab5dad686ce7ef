#include "modifier/recording.h"

enum {
    /* Validating every frame would add about 7% to a small scene's time. Recorded frames are all
     * validated, and of the others one in this many, from frame 0. */
    FRAMES_BETWEEN_CHECKS = 32
};

Status recording_read_options(const Field *object, RecordingOptions *options)
{
    *options = (RecordingOptions){0};
    const char *frames = "0-";
    Field field = field_member(object, "snapshot_frames");
    TRY(field_text(object, "snapshots", &options->folder));
    if (field.value) {
        TRY(field_require(object, "snapshots"));
        TRY(field_text(object, "snapshot_frames", &frames));
    }
    if (!frame_list_parse(frames, &options->frames)) {
        return FIELD_FAIL(&field, "\"%s\" must be up to %d frames or ranges, such as 0,5-9,40-",
                          frames, MAX_FRAME_RANGES);
    }
    return STATUS_OK;
}

Status recording_open(Recording *recording, const RecordingOptions *options, const char *folder,
                      int first_frame, WarningArray *warnings, Error *error)
{
    recording->options = *options;
    recording->options.folder = NULL;
    recording->error = error;
    folder = options->folder ? options->folder : folder;
    TRY(path_format(&recording->dump_folder, error, "%s", folder ? folder : ""));
    if (!options->folder) {
        return STATUS_OK;
    }
    int removed = 0;
    TRY(snapshot_recorder_create(folder, &recording->recorder, error));
    TRY(snapshot_recorder_clear(recording->recorder, first_frame, &removed));
    if (removed == 0) {
        return STATUS_OK;
    }
    return warn(warnings, "snapshots_replaced", first_frame, vec3(0, 0, 0),
                "%s: removed %d snapshot%s of an earlier recording", folder, removed,
                removed == 1 ? "" : "s");
}

void recording_close(Recording *recording)
{
    snapshot_recorder_free(recording->recorder);
    recording->recorder = NULL;
}

static bool is_recorded(const Recording *recording)
{
    return recording->recorder &&
           frame_list_has(&recording->options.frames, recording->subject.frame);
}

Status recording_begin(Recording *recording, SnapshotSubject subject, const Mesh *mesh)
{
    recording->subject = subject;
    return is_recorded(recording) ? snapshot_recorder_begin(recording->recorder, subject, mesh)
                                  : STATUS_OK;
}

Status recording_add(Recording *recording, const Mesh *mesh, const Operation *operation,
                     const MeshDiff *diff)
{
    if (!recording->recorder) {
        return STATUS_OK;
    }
    MeshWatcher watcher = snapshot_recorder_watcher(recording->recorder);
    return watcher.operation_done(watcher.context, mesh, operation, diff);
}

Status recording_end(Recording *recording, const Mesh *mesh)
{
    if (is_recorded(recording)) {
        TRY(snapshot_recorder_end(recording->recorder, mesh));
    } else if (recording->subject.frame % FRAMES_BETWEEN_CHECKS != 0) {
        return STATUS_OK;
    }
    const char *folder = recording->dump_folder.text;
    return snapshot_if_invalid(mesh, recording->subject, *folder ? folder : NULL, recording->error);
}

void recording_salvage(Recording *recording)
{
    if (recording->recorder) {
        Error cause = *recording->error;
        (void)snapshot_recorder_end(recording->recorder, NULL);
        *recording->error = cause;
    }
}
