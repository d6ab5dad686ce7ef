/* Surfaces that pass through each other, and the pairs that contact leaves alone so that they can
 * part. */
#pragma once

#include "base/sort.h"
#include "contact/crossing.h"
#include "contact/search/pair_search.h"

/* An edge through a face. */
typedef struct Intersection {
    int points[5];  /* the edge's ends, then the face's corners */
    int objects[2]; /* the edge's, and the face's */
    Vec3 place;
    double area;  /* m^2 of cloth that it stands for */
    bool is_deep; /* else it only touches, as at a node that was put on a surface */
} Intersection;

typedef ARRAY(Intersection) IntersectionArray;

/* A pair is exempt if it has a point of each of two elements that cross: one ring of faces, which
 * lets the crossing slide that far in a step. A zeroed Exemptions exempts nothing. */
typedef struct Exemptions {
    KeyedArray pairs; /* of points, sorted */
    ByteArray marked; /* for each point: whether it is in any of them */
    IntersectionArray intersections;
    ContactArray contacts; /* that coincide, or are under a plane */
    MortonTree tree;
    IntArray found;
} Exemptions;

void exemptions_free(Exemptions *exemptions);

typedef enum FindMode {
    FIND_ALL,       /* that crosses or coincides */
    FIND_FOLLOWING, /* the same, after a free move: so only near the last exemptions */
    FIND_DEEP,      /* only what reaches well through to the other side */
} FindMode;

/* Replaces the exemptions with those around what is found at `points`, and `crossings`, unless it
 * is NULL, with one for each two objects concerned. */
Status exemptions_find(Exemptions *exemptions, PairSearch *search, const Vec3 *points,
                       FindMode mode, CrossingArray *crossings);

bool exemptions_have(const Exemptions *exemptions, const Contact *contact);

/* Adds a crossing of two objects, unless they have one or `crossings` is NULL. */
Status crossings_note(CrossingArray *crossings, int object, int other, Vec3 position);
