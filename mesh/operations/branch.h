/* Lets threads do splits, flips and collapses whose Faces share no Node, all at once. The Mesh ends
 * as if they had been done in the order of their branches, provided that splits and collapses are
 * not mixed. A collapse must take no thread with it. */
#pragma once

#include "mesh/diff.h"

typedef struct MeshBranch {
    ArenaBranch arenas[ELEMENT_KINDS];
} MeshBranch;

/* Sets aside the slots that the operation will need. On failure, nothing has changed. */
Status mesh_branch_off(Mesh *mesh, const Operation *operation, MeshBranch *branch);

/* On any thread, once all are branched off: the operation is done on the view, between these. */
Mesh mesh_branch_view(const Mesh *mesh, MeshBranch *branch);
void mesh_branch_close(const Mesh *view, MeshBranch *branch);

/* Due for each that was branched off, whether or not its operation was done. */
void mesh_merge(Mesh *mesh, const MeshBranch *branch);
