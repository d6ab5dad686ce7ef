/* One snapshot file in the making: a whole mesh, then steps. */
#pragma once

#include "mesh/diff.h"
#include "mesh/io/snapshot/pack.h"
#include "mesh/io/snapshot/subject.h"

typedef enum Change {
    CHANGE_REMOVED,
    CHANGE_ADDED,
    CHANGE_CHANGED,
    CHANGE_KINDS
} Change;

/* A zeroed SnapshotFile is ready to begin, and may begin again. */
typedef struct SnapshotFile {
    SnapshotSubject subject;
    Mesh shadow; /* what a reader has after the steps so far */
    Pack head;   /* all that comes before the steps */
    Pack steps;
    Pack changes[CHANGE_KINDS][ELEMENT_KINDS]; /* of the step being made */
} SnapshotFile;

void snapshot_file_free(SnapshotFile *file);

Status snapshot_file_begin(SnapshotFile *file, SnapshotSubject subject, bool continues,
                           const Mesh *mesh);
Status snapshot_file_add_operation(SnapshotFile *file, const Mesh *mesh, const Operation *operation,
                                   const MeshDiff *diff);
/* Adds a step without an operation, if the mesh differs from the last step in any way. */
Status snapshot_file_catch_up(SnapshotFile *file, const Mesh *mesh);
/* After this, only begin or free it. */
Status snapshot_file_write(SnapshotFile *file, const char *path, Error *error);
