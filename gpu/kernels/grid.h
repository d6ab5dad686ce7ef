/* The collision grid's passes. See gpu/grid/box_grid.h. A box is six floats: low, then high. */
#pragma once

/* A count of pairs stops here, so that it cannot wrap round. */
#define MOST_GRID_PAIRS (1 << 29)

/* Each level's cells are twice the last's. `levels` has a bit for each that is used. */
#define GRID_SHAPE(VALUE)                                                                          \
    VALUE(int, box_count)                                                                          \
    VALUE(float, cells_per_metre)                                                                  \
    VALUE(int, levels)                                                                             \
    VALUE(int, slot_mask)                                                                          \
    VALUE(int, first_serial)

/* Links each box into the list of its cell's slot. A slot holds the serial number of its last box,
 * which is `first_serial` plus its index, so one that an earlier pass wrote reads as empty. Also
 * copies the boxes into whole bins, interleaved. */
#define grid_mark_boxes_ARGUMENTS(IN, OUT, VALUE)                                                  \
    IN(float, boxes)                                                                               \
    OUT(float, binned)                                                                             \
    OUT(int, slots)                                                                                \
    OUT(int, earlier)                                                                              \
    GRID_SHAPE(VALUE)

/* Appends each query and box that overlap to `pairs`, in any order, and counts them all whether or
 * not they fit. With `skips_earlier`, query n leaves out the boxes before box n. */
#define grid_test_boxes_ARGUMENTS(IN, OUT, VALUE)                                                  \
    IN(float, queries)                                                                             \
    IN(float, boxes)                                                                               \
    IN(float, binned)                                                                              \
    IN(int, slots)                                                                                 \
    IN(int, earlier)                                                                               \
    OUT(int, pairs)                                                                                \
    OUT(int, pair_count)                                                                           \
    VALUE(int, pair_capacity)                                                                      \
    VALUE(int, skips_earlier)                                                                      \
    GRID_SHAPE(VALUE)

#define grid_KERNELS(X)                                                                            \
    X(grid_mark_boxes, PER_ELEMENT, 512)                                                           \
    X(grid_test_boxes, PER_ELEMENT, 32)
