/* Finds what is wrong with a Surface, and changes nothing. */
#pragma once

#include "mesh/surface/polygons.h"
#include "mesh/surface/sides.h"

typedef enum FaceShape {
    FACE_SOUND,
    FACE_NEEDLE, /* next to no area, because its shortest side has next to no length */
    FACE_CAP,    /* next to no area, because a corner lies on its longest side */
} FaceShape;

typedef struct FaceMeasure {
    FaceShape shape;
    int shortest; /* k of that side */
    int longest;
    double longest_length;
} FaceMeasure;

FaceMeasure measure_face(const Surface *surface, int face);

/* Each sets one flag for each position, face or thread. Of equal ones, the first is not flagged. */
Status flag_used_corners(const TriangleArray *faces, int count, ByteArray *used);
Status flag_used_positions(const Surface *surface, ByteArray *used); /* by a face or a thread */
Status flag_duplicate_faces(const Surface *surface, ByteArray *duplicate);
Status flag_useless_threads(const Surface *surface, ByteArray *useless);

/* Likewise for each polygon, whatever the order of its corners. Positions count as the same if they
 * are in one of the disjoint `sets`. */
Status flag_duplicate_polygons(const Polygons *polygons, IntArray *sets, ByteArray *duplicate);
/* Gives each face the flag of the polygon that it was cut from. */
Status flag_faces_of_polygons(const Polygons *polygons, const ByteArray *flags, ByteArray *by_face);

/* What mending would have to deal with. */
typedef struct SurfaceProblems {
    int unused_nodes; /* in no face */
    int zero_area_faces;
    int duplicate_faces;
    int non_manifold_edges; /* with three faces or more */
    int misoriented_edges;  /* whose two faces wind against each other */
    int useless_threads;    /* doubled, along an edge, to itself, or with neither end in a face */
} SurfaceProblems;

/* The surface's indices must be in range, as those of obj_read are. */
Status surface_count_problems(const Surface *surface, SurfaceProblems *problems);
/* The same, with every face of a doubled polygon among the duplicates. */
Status polygons_count_problems(const Polygons *polygons, const Surface *surface,
                               SurfaceProblems *problems);
