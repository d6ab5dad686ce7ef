/* A hierarchy of boxes over items that do not move, such as a surface's faces. */
#pragma once

#include "base/array.h"
#include "spatial/bounds.h"

enum {
    BOX_TREE_DEPTH = 64 /* more than any has, so enough for the stack of a walk */
};

/* A box holds a range of the tree's `order`. Its children halve that range. */
typedef struct TreeBox {
    Bounds bounds;
    int first;
    int end;
    int children; /* the first of two, which come after their parent; 0 for a leaf */
} TreeBox;

/* A zeroed BoxTree is empty. */
typedef struct BoxTree {
    ARRAY(TreeBox) boxes; /* the root is first */
    IntArray order;       /* items */
} BoxTree;

/* Replaces the tree. There must be at least one item. */
Status box_tree_build(BoxTree *tree, const BoundsArray *items);
void box_tree_free(BoxTree *tree);

/* Replaces `items` with those of every leaf that touches `bounds`. */
Status box_tree_gather(const BoxTree *tree, Bounds bounds, IntArray *items);

/* The squared distance from a point to an item. */
typedef double ItemDistance(const void *context, int item, Vec3 point);

/* The nearest item, or -1 if none is nearer than `reach`. */
int box_tree_nearest(const BoxTree *tree, Vec3 point, double reach, ItemDistance *distance,
                     const void *context);
