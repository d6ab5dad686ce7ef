/* A tree of boxes, packed in Morton order (Kamel and Faloutsos 1993). It is several times quicker
 * to make than a Grid, but takes no boxes afterwards. */
#pragma once

#include "base/sort.h"
#include "spatial/float_box.h"

enum {
    MOST_TREE_LEVELS = 11 /* of eight branches: enough for any int */
};

/* A zeroed MortonTree is empty. */
typedef struct MortonTree {
    ARRAY(struct BoxBlock) blocks; /* level after level, from the leaves */
    int level_starts[MOST_TREE_LEVELS];
    int level_count;
    KeyedArray order; /* of the boxes, in the leaves */
} MortonTree;

/* Overlaps no finite box. */
#define NO_BOX ((FloatBox){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

void morton_tree_free(MortonTree *tree);

/* Each box is finite, or NO_BOX. */
Status morton_tree_build(MortonTree *tree, const FloatBox *boxes, int count);

/* Appends the index of each box that overlaps this finite one. */
Status morton_tree_find(const MortonTree *tree, const FloatBox *box, IntArray *found);
