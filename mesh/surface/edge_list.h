/* Numbers a surface's edges, for hosts whose meshes store them. */
#pragma once

#include "mesh/surface/surface.h"

/* A zeroed EdgeList is empty. */
typedef struct EdgeList {
    SegmentArray edges;    /* each pair of positions once: those of faces, then other threads */
    IntArray corner_edges; /* for each corner of each face: the edge to the next corner */
    IntArray firsts;       /* by position: the last edge of which it is the lower end, or -1 */
    IntArray nexts;        /* by edge: the one before it with that lower end, or -1 */
} EdgeList;

/* Replaces the list, in its own memory. */
Status edge_list_find(EdgeList *list, const Surface *surface);
void edge_list_free(EdgeList *list);
