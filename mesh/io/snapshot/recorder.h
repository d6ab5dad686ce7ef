/* Records remeshes into a folder of snapshot files, operation by operation (docs/snapshots.md). */
#pragma once

#include "mesh/diff.h"
#include "mesh/io/snapshot/subject.h"

typedef struct SnapshotRecorder SnapshotRecorder;

/* Makes the folder. Every failure is told in `error`, a watcher's too: it must outlive the
 * recorder. */
Status snapshot_recorder_create(const char *folder, SnapshotRecorder **recorder, Error *error);
/* Drops a recording that has not ended. Takes NULL too. */
void snapshot_recorder_free(SnapshotRecorder *recorder);

/* Removes the files of earlier recordings from `first_frame` on, and no others, and counts them. */
Status snapshot_recorder_clear(SnapshotRecorder *recorder, int first_frame, int *removed);

/* Starts a recording with the whole mesh, after ending any other. */
Status snapshot_recorder_begin(SnapshotRecorder *recorder, SnapshotSubject subject,
                               const Mesh *mesh);

/* Makes a step of each operation; between recordings it does nothing. */
MeshWatcher snapshot_recorder_watcher(SnapshotRecorder *recorder);

/* Writes what is left of the recording, if there is one. Unless `mesh` is NULL, the last step
 * equals it, whatever has changed since the last operation. */
Status snapshot_recorder_end(SnapshotRecorder *recorder, const Mesh *mesh);

/* Validates the mesh. If it is broken, writes it into `folder`, unless that is NULL, and gives
 * STATUS_FAILED, with the first finding and the file's name. */
Status snapshot_if_invalid(const Mesh *mesh, SnapshotSubject subject, const char *folder,
                           Error *error);
