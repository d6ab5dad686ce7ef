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
    struct SearchRoom *room; /* of a small search, which has no `visited` */
} Search;

enum {
    SMALL_SEARCH_FACES = 128
};

/* Memory for a search that does not grow with the reference, so that each thread can have one. */
typedef struct SearchRoom {
    int reached[SMALL_SEARCH_FACES];
    int reached_count;
    Visit frontier[SMALL_SEARCH_FACES];
    bool overflowed; /* if so, an answer may have been wrong; the caller clears it */
} SearchRoom;

typedef struct Query {
    Vec3 target;         /* in rest space */
    Vec3 direction;      /* of unit length: the surface's normal there, or the line's heading */
    const Vert *near[2]; /* where the walk starts */
} Query;

/* Makes room for all searches on this reference, which then cannot fail. */
Status search_prepare(Search *search, const Reference *reference);
void search_free(Search *search);
/* Ready at once, and not to be freed. */
Search search_within(const Reference *reference, SearchRoom *room);

/* The nearest point on a face that looks along `direction`. False if there is none. */
bool search_surface(Search *search, const Query *query, Address *found);

/* The nearest point on a kept side that runs along `direction`, and which side of its face that
 * is. False if there is none. */
bool search_line(Search *search, const Query *query, Address *found, int *side);
