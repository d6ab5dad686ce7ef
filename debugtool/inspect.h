/* Describes a snapshot's mesh as JSON, however broken it is (docs/snapshots.md). */
#pragma once

#include "base/json/json.h"
#include "mesh/io/snapshot/snapshot.h"

/* Each adds keys to the object `result`, about the step that `snapshot` is at. */

/* Counts, the step's operation and diff, and the validator's findings. */
Status inspect_summary(const Snapshot *snapshot, json_t *result);

/* One element, by its index in the exported mesh, with those that it is joined to. */
Status inspect_element(const Snapshot *snapshot, ElementKind kind, int index, json_t *result,
                       Error *error);
