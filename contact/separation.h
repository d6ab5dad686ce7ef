/* Makes input that starts touching fit to simulate. */
#pragma once

#include "contact/detector.h"

/* What decides which of two touching nodes gives way. */
typedef struct NodeOrigin {
    bool is_pinned;
    int input_element; /* where it lies in its object's input: the later one goes on top */
} NodeOrigin;

/* Pushes surfaces that touch a tenth of their thickness apart: off colliders, and higher layers or
 * later objects above the others. Pinned nodes stay, and if nothing touches, all do. The detector
 * must have the meshes, and `points` all of their points. */
Status separate_touching(Detector *detector, const NodeOrigin *origins, Vec3 *points);
