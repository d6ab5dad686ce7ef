/* The snapshots that a run or a remesh was asked for, and the check of each remesh's result. */
#pragma once

#include "base/json/field.h"
#include "base/os/path.h"
#include "base/text/frame_list.h"
#include "base/warning.h"
#include "mesh/io/snapshot/recorder.h"

typedef struct RecordingOptions {
    const char *folder; /* NULL to record nothing; the text is the field's */
    FrameList frames;
} RecordingOptions;

/* A zeroed Recording is closed. */
typedef struct Recording {
    RecordingOptions options;
    SnapshotRecorder *recorder; /* NULL if there is nothing to record */
    Path dump_folder;           /* for a mesh that turns out broken */
    SnapshotSubject subject;    /* of the remesh under way */
    Error *error;
} Recording;

/* Reads the keys "snapshots" and "snapshot_frames". */
Status recording_read_options(const Field *object, RecordingOptions *options);

/* Replaces any earlier snapshots from `first_frame` on, with a warning. Without snapshots, a broken
 * mesh is dumped in `folder`, or nowhere if that is NULL. */
Status recording_open(Recording *recording, const RecordingOptions *options, const char *folder,
                      int first_frame, WarningArray *warnings, Error *error);
void recording_close(Recording *recording);

/* Before a remesh, after each of its operations, and after it. The last may validate the mesh. */
Status recording_begin(Recording *recording, SnapshotSubject subject, const Mesh *mesh);
Status recording_add(Recording *recording, const Mesh *mesh, const Operation *operation,
                     const MeshDiff *diff);
Status recording_end(Recording *recording, const Mesh *mesh);

/* Keeps the steps of a remesh that has failed, and the message of that failure. */
void recording_salvage(Recording *recording);
