/* How a kernel's elements are dealt to work items. Both the host and kernels read this. */
#pragma once

/* Rows in a bin. Every device's LANE_COUNT divides it. */
#define BIN_ROWS 16

typedef enum KernelShape {
    /* An item does LANE_COUNT elements, from item * LANE_COUNT. Counts are padded to BIN_ROWS. */
    PER_LANES,
    /* An item does one element. */
    PER_ELEMENT,
    /* A `team` does one element together: on a GPU, a work group of BIN_ROWS or of LARGE_TEAM
     * members, and on a CPU one alone. */
    PER_TEAM,
    PER_LARGE_TEAM,
} KernelShape;

#define LARGE_TEAM 128
/* The most that a team can sum at once, over all its members. */
#define TEAM_QUADS (12 * BIN_ROWS)
