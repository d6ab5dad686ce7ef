/* Finds a body's limbs from its shape alone. Walking in over the skin from the places that are
 * farthest from its middle, each limb is what has been passed when it meets another: a leaf of the
 * merge tree of geodesic distance (after Hilaga et al. 2001). Short ones, such as fingers, are part
 * of what they meet. */
#pragma once

#include "contact/geometry/patch.h"

enum {
    TRUNK = 0,
    MOST_PARTS = 32, /* so that a set of them is one word; more limbs count as trunk */
    BONE_POINTS = 12,
};

/* The middles of a limb's cross sections, from its root to its tip. */
typedef struct Bone {
    Vec3 points[BONE_POINTS];
    Vec3 middle; /* of the body that it is on */
} Bone;

typedef ARRAY(Bone) BoneArray;

/* Appends a bone for each limb, and gives each point its part: TRUNK, or one more than its bone.
 * The skin has a face. */
Status limbs_find(const Tessellation *skin, const Vec3 *points, BoneArray *bones, IntArray *parts);

/* The index of its point that is nearest. */
int bone_point_near(const Bone *bone, Vec3 place);
