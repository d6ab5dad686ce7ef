/* How cloth fits the body, which is all colliders that are meshes. */
#pragma once

#include "mesh/tetrahedra/face_tree.h"
#include "model/state.h"

typedef struct NodeFit {
    double distance; /* m */
    double pressure; /* Pa; negative where the cloth is on its way off the body */
} NodeFit;

typedef ARRAY(NodeFit) NodeFitArray;

/* A zeroed FitBody is empty. It points into itself, so it must not move. */
typedef struct FitBody {
    Surface surface;
    FaceTree tree;
} FitBody;

void fit_body_free(FitBody *body);
/* For the state's frame. The body has no faces if no collider is a mesh. */
Status fit_body_pose(FitBody *body, const Model *model, const State *state);

/* Replaces `fits` with one for each of the cloth's Node slots. The body needs a face. */
Status fit_measure(const FitBody *body, const Model *model, const State *state, int cloth,
                   NodeFitArray *fits);
