/* Keeps the first of the faces, or of the polygons, that are on the same positions. */
#include "base/disjoint_sets.h"
#include "mesh/mending/draft.h"

static void remove_flagged(Draft *draft)
{
    for (int face = 0; face < draft->flags.count; face++) {
        if (draft->flags.items[face]) {
            draft_tally(draft, REPAIR_DUPLICATE, draft->surface.faces.items[face].corners[0]);
        }
    }
    draft_remove_faces(draft, &draft->flags);
}

Status remove_duplicate_faces(Draft *draft)
{
    TRY(flag_duplicate_faces(&draft->surface, &draft->flags));
    remove_flagged(draft);
    return STATUS_OK;
}

static Status remove_polygons(Draft *draft, const ByteArray *removed)
{
    SCRATCH ByteArray by_input_face = {0};
    TRY(flag_faces_of_polygons(draft->polygons, removed, &by_input_face));
    TRY(array_resize(&draft->flags, draft->surface.faces.count));
    for (int face = 0; face < draft->flags.count; face++) {
        draft->flags.items[face] = by_input_face.items[draft->input_face.items[face]];
    }
    remove_flagged(draft);
    return STATUS_OK;
}

Status remove_duplicate_polygons(Draft *draft)
{
    SCRATCH ByteArray duplicate = {0};
    TRY(flag_duplicate_polygons(draft->polygons, &draft->merged, &duplicate));
    return remove_polygons(draft, &duplicate);
}

/* `uses` counts the polygons' corners at each merged position. */
static bool is_loose(Draft *draft, const IntArray *uses, const int *corners, int size)
{
    bool loose = true;
    for (int corner = 0; corner < size; corner++) {
        loose &= uses->items[sets_find(&draft->merged, corners[corner])] == 1;
    }
    return loose;
}

Status remove_loose_duplicates(Draft *draft, IntArray *places)
{
    const Polygons *polygons = draft->polygons;
    SCRATCH ByteArray duplicate = {0};
    SCRATCH IntArray uses = {0};
    TRY(flag_duplicate_polygons(polygons, places, &duplicate));
    TRY(array_resize_zeroed(&uses, draft->merged.count));
    for (int corner = 0; corner < polygons->corners.count; corner++) {
        uses.items[sets_find(&draft->merged, polygons->corners.items[corner])]++;
    }
    const int *corners = polygons->corners.items;
    for (int polygon = 0; polygon < duplicate.count; corners += polygons->sizes.items[polygon++]) {
        int size = polygons->sizes.items[polygon];
        duplicate.items[polygon] &= is_loose(draft, &uses, corners, size);
        /* Its pins and threads go to the one that stays. */
        for (int corner = 0; duplicate.items[polygon] && corner < size; corner++) {
            sets_join(&draft->merged, corners[corner], sets_find(places, corners[corner]));
        }
    }
    TRY(remove_polygons(draft, &duplicate));
    draft_follow_merges(draft);
    return STATUS_OK;
}
