/* Finds the parts of a surface that a filled mesh misses because they are too thin for its cubes,
 * such as fins, rods and ears, and asks for finer ones there. */
#pragma once

#include "base/cancel.h"
#include "mesh/tetrahedra/fill/octree.h"
#include "mesh/tetrahedra/fill/shell.h"
#include "mesh/tetrahedra/solid_mesh.h"

/* A piece of a face. Two corners that follow each other may be the same. */
typedef struct Quad {
    Vec3 corners[4];
} Quad;

/* A piece of the surface of a thin part. */
typedef struct ThinSpot {
    Quad quad;
    Vec3 through; /* from there to the part's other side */
    int level;    /* of the cubes that it needs */
} ThinSpot;

/* A zeroed ThinParts is empty. */
typedef struct ThinParts {
    ARRAY(ThinSpot) spots;
    /* Shares of the area. */
    double missed_share; /* the spots' */
    double lost_share;   /* what the mesh leaves out, as at a pit */
    double far_share;    /* the part of that which is over a spacing from the mesh */
    Vec3 lost_position;  /* of a place that is far, or else of one that is lost */
} ThinParts;

/* Replaces `parts`. The mesh was filled from this octree, and may be empty. `asked` is the
 * spacing that the user's edge stands for. */
Status thin_parts_find(const SolidMesh *mesh, const Shell *shell, const Octree *octree,
                       double asked, Cancel cancel, ThinParts *parts, Error *error);

/* Refines the octree for as many of the spots as about `budget` more tetrahedra will keep, the
 * thickest first. */
Status thin_parts_refine(const ThinParts *parts, double budget, Octree *octree, bool *is_refined);
