/* Finds the boxes that overlap a box: a tree of eight branches, packed in Morton order (Kamel and
 * Faloutsos 1993). Sizes may differ any amount. */
#pragma once

#include "base/sort.h"
#include "spatial/float_box.h"

enum {
    MOST_TREE_LEVELS = 11 /* enough for any int */
};

/* A zeroed MortonTree is empty. */
typedef struct MortonTree {
    Vec3 origin;
    ARRAY(FloatBox) boxes;         /* from there; each is finite, or NO_BOX */
    IntArray items;                /* by box */
    ARRAY(struct BoxBlock) blocks; /* level after level, from the leaves */
    int level_starts[MOST_TREE_LEVELS];
    int level_count;
    KeyedArray order; /* of the boxes, in the leaves */
    IntArray leaves;  /* their items */
} MortonTree;

/* Overlaps no finite box. */
#define NO_BOX ((FloatBox){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

void morton_tree_free(MortonTree *tree);
void morton_tree_clear(MortonTree *tree);

/* Bounds are finite, here and below. The first box sets the origin. */
Status morton_tree_add(MortonTree *tree, Bounds bounds, int item);
/* After the last box is added, and before any is found. */
Status morton_tree_pack(MortonTree *tree);

/* Packs it in the order that it last had, which is quicker. It has been given as many boxes as
 * then, and none is NO_BOX. It finds the same, and as fast if they have not moved far. */
Status morton_tree_refit(MortonTree *tree);
/* Makes the box in a leaf, which is a place in `order`, hold another too. */
void morton_tree_widen(MortonTree *tree, int leaf, const FloatBox *box);

/* Appends the item of each box that overlaps `bounds`, and perhaps of some that miss it by a
 * float's rounding. Threads may do this at once. */
Status morton_tree_find(const MortonTree *tree, Bounds bounds, IntArray *items);
