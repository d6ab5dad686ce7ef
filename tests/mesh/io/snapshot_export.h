#pragma once

#include "mesh/io/snapshot/snapshot.h"

/* Replaces `surface` with the mesh at this step, as reference_export_mesh would give it. Leaves out
 * the Faces and threads whose handles do not lead to Nodes. */
Status snapshot_export(const Snapshot *snapshot, Surface *surface);
