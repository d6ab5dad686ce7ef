/* Keeps remeshing from passing cloth through anything, or pressing it against anything. */
#pragma once

#include "contact/guard/face_index.h"
#include "contact/guard/fan_clearance.h"
#include "remesh/remesh.h"

enum {
    GUARD_CHUNKS = 64 /* the most that a batch of operations is cut into */
};

/* What one thread needs to judge an operation. */
typedef struct Surroundings {
    FaceQuery query;
    NearFaceArray own_faces;
    NearFaceArray other_faces;
    Status status;
} Surroundings;

/* Working memory. A zeroed Guard is ready. */
typedef struct Guard {
    GuardedScene scene;
    MortonTree collider_tree; /* of the patches of those that move */
    FaceIndex soft_faces;
    int cloth;
    Spacing spacing;
    MeshWatcher next_watcher;
    Status status; /* of the questions, which cannot fail; the watcher reports it */
    Surroundings surroundings[GUARD_CHUNKS];
    MortonTree proposal_tree;
} Guard;

void guard_free(Guard *guard);

/* Before the scene's meshes are edited, in place and one after another. What it points to must last
 * meanwhile. */
Status guard_begin(Guard *guard, GuardedScene scene, Pool *pool);

/* Makes the job's remesh of one cloth ask the guard, and keep it up to date. A watcher that the job
 * has already is still told of each operation.
 *
 * The guard refuses an operation that would sweep through a surface, or leave it within half a gap
 * and closer than before. It allows any that changes no geometry, such as a split at the middle of
 * the chord, and ignores an object that the faces concerned cross already. */
void guard_attach(Guard *guard, int cloth, RemeshJob *job);
