/* The closest points of many pairs of one kind, a vector of floats at a time. */
#pragma once

#include <stdalign.h>

#include "spatial/closest.h"

enum {
    QUEUE_PAIRS = 128
};

typedef struct PairQueue {
    int count;
    int points[QUEUE_PAIRS][4];
    /* As pair_closest gives them at the end of the move, but with no normal at no distance. */
    alignas(64) float weights[4][QUEUE_PAIRS];
    float normals[3][QUEUE_PAIRS];
    float distances[QUEUE_PAIRS];
    float errors[QUEUE_PAIRS]; /* m: no distance is too short by more, nor much too long */
    float least[QUEUE_PAIRS];  /* each pair is at least this far apart all the way */
} PairQueue;

/* Fills in the rest from the count and the points. */
typedef void MeasureFunction(PairKind kind, const Vec3 *from, const Vec3 *to, PairQueue *queue);
