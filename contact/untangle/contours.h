/* Joins intersections into the contours along which two sheets cross (Baraff, Witkin and Kass
 * 2003). The sheets are two objects, or two parts of one. */
#pragma once

#include "contact/search/crossings.h"

/* An intersection, as part of a contour. */
typedef struct ContourPoint {
    const Intersection *intersection;
    int edge_sheet;  /* 0 or 1: the sheet that the edge is in; the face is in the other */
    Vec3 normals[2]; /* of each sheet there, as its faces are wound */
} ContourPoint;

typedef struct Contour {
    const ContourPoint *points;
    int count;
    int objects[2]; /* by sheet */
} Contour;

/* A zeroed Contours has none. */
typedef struct Contours {
    ARRAY(Contour) list;
    ARRAY(ContourPoint) points;
    KeyedArray keys; /* scratch, as is the next */
    IntArray strands;
} Contours;

void contours_free(Contours *contours);

/* Replaces the contours. They point to the intersections. */
Status contours_trace(Contours *contours, const Surfaces *surfaces,
                      const IntersectionArray *intersections, const Vec3 *points);
