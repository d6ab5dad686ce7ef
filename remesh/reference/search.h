/* Finds the address of a point near known ones, by walking over the reference surface. A walk
 * never crosses a kept edge, where the nearest point of all could jump to another layer. */
#pragma once

#include "remesh/reference/reference.h"

typedef struct Visit {
    Address nearest;
    double distance; /* squared */
} Visit;

/* Working memory. A zeroed Search is ready for search_prepare. */
typedef struct Search {
    const Reference *reference;
    IntArray visited; /* by input face: the number of the last flood that reached it */
    int floods;
    ARRAY(Visit) frontier;
} Search;

typedef struct Query {
    Vec3 target;         /* in rest space */
    Vec3 direction;      /* of unit length: the surface's normal there, or the line's heading */
    const Vert *near[2]; /* where the walk starts */
} Query;

/* Makes room for all searches on this reference, which then cannot fail. */
Status search_prepare(Search *search, const Reference *reference);
void search_free(Search *search);

/* The nearest point on a face that looks along `direction`. False if there is none. */
bool search_surface(Search *search, const Query *query, Address *found);

/* The nearest point on a kept side that runs along `direction`, and which side of its face that
 * is. False if there is none. */
bool search_line(Search *search, const Query *query, Address *found, int *side);
