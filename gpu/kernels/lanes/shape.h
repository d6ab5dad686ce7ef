/* How a kernel's elements are dealt to work items. Both the host and kernels read this. */
#pragma once

/* Rows in a bin. Every device's LANE_COUNT divides it. */
#define BIN_ROWS 16

typedef enum KernelShape {
    /* An item does LANE_COUNT elements, from item * LANE_COUNT. Counts are padded to BIN_ROWS. */
    PER_LANES,
    /* An item does one element. */
    PER_ELEMENT,
    /* A `team` does one element together: on a GPU, BIN_ROWS or LARGE_TEAM members, and on a CPU
     * one alone. Small teams share barriers, so all must make the same calls on their team. */
    PER_TEAM,
    PER_LARGE_TEAM,
} KernelShape;

#define LARGE_TEAM 128
/* Any other work group: a whole number of warps or wavefronts on every GPU. */
#define GROUP_ITEMS 64
/* The most that a team can sum at once, over all its members. */
#define TEAM_QUADS (12 * BIN_ROWS)
