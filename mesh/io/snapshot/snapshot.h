/* Reads a snapshot file: a whole mesh, then the steps that changed it (docs/snapshots.md). */
#pragma once

#include "base/os/path.h"
#include "mesh/diff.h"

#define SNAPSHOT_EXTENSION ".msgpack"

typedef struct SnapshotSource SnapshotSource;

/* A file at one of its steps. A zeroed Snapshot is closed. Callers only read it. */
typedef struct Snapshot {
    Path path;
    int frame;
    int cloth;
    int steps;      /* the last step's number; step 0 is the whole mesh that the file starts with */
    bool continues; /* whether step 0 is the last step of the file before, in one long remesh */
    bool has_uvs;
    bool altered; /* it can be read, but its checksum is wrong: tell the user */

    int step;
    /* It may be broken in any way: try a handle with mesh_has_node and the like before following
     * it, or have mesh_validate pass. It has no free lists, so it cannot be edited. */
    Mesh mesh;
    Vec2Array uvs; /* by Vert slot; zero without UVs */
    /* False for step 0, and for a step in which values changed between operations, as sizing does.
     */
    bool has_operation;
    Operation operation;
    MeshDiff diff; /* from the step before; `added` and `changed` are current handles */

    SnapshotSource *source;
} Snapshot;

/* Checks the whole file, and leaves `snapshot` at step 0, or closed on failure. */
Status snapshot_open(const char *path, Snapshot *snapshot, Error *error);
void snapshot_close(Snapshot *snapshot);

/* Going forward costs only the steps between; going back starts again from step 0. */
Status snapshot_seek(Snapshot *snapshot, int step, Error *error);
