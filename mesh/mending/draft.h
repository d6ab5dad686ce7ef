/* A Surface while it is being mended, and the edits that the stages share. */
#pragma once

#include "mesh/mending/problems.h"

/* How often one kind of thing was done, and where first. */
typedef struct Tally {
    int count;
    Vec3 first;
} Tally;

typedef enum Repair {
    REPAIR_UNUSED,
    REPAIR_ZERO_AREA,
    REPAIR_DUPLICATE,
    REPAIR_NON_MANIFOLD,
    REPAIR_ONE_SIDED,
    REPAIR_WINDING,
    REPAIR_THREAD,
    REPAIR_KINDS
} Repair;

typedef struct Draft {
    const Surface *input;
    const Polygons *polygons; /* of the input */
    Surface surface;
    IntArray input_face;
    IntArray merged; /* disjoint sets of the positions, as far as any may yet be merged */
    ByteArray hooks; /* by input position: threads may end there, though it is in no face */
    SegmentArray joins;
    Tally tallies[REPAIR_KINDS];
    KeyedArray sides; /* working memory */
    ByteArray flags;  /* working memory */
} Draft;

/* Notes a repair at one of the surface's positions. */
void draft_tally(Draft *draft, Repair repair, int position);

/* Removes each face whose flag is set; faces past the last flag stay. */
void draft_remove_faces(Draft *draft, const ByteArray *removed);

/* Gives each corner of each face the position that its own was merged into. */
void draft_follow_merges(Draft *draft);

/* Sets `flags` for the positions at which a thread may end: those of faces, and hooks. */
Status draft_flag_thread_ends(Draft *draft);

void draft_turn_over(Draft *draft, int face);

/* Splits a face in two, from a side's opposite corner to `position`. The half at the side's end is
 * a new last face; both halves keep the order of their corners. */
Status draft_split_side(Draft *draft, int side, int position, int uv);

/* Splits move sides. `places` keeps where each is now, by the number that it had when it was named.
 */
Status draft_name_sides(const Draft *draft, IntArray *places);
/* Splits one at a share of its length, by a new last position. Its first part keeps the name. */
Status draft_split_named_side(Draft *draft, IntArray *places, int named, double share);

/* Adds the UV that a side's face has at these weights of its corners, from the side's start on.
 * Does nothing without UVs. */
Status draft_add_uv(Draft *draft, int side, Vec3 weights, int *uv);

/* The stages that have a file of their own. */
Status remove_duplicate_polygons(Draft *draft);
Status remove_duplicate_faces(Draft *draft);
/* Of the polygons that hold on to no other, removes each that doubles an earlier one by the
 * disjoint sets `places`. */
Status remove_loose_duplicates(Draft *draft, IntArray *places);
Status join_panels(Draft *draft);
Status remove_thin_faces(Draft *draft);
Status make_oriented_sheets(Draft *draft);
Status join_threads(Draft *draft);
Status fit_seams(Draft *draft);
