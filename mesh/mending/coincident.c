/* Only the first of each group searches, so positions may crowd at one place at no cost. */
#include "mesh/mending/coincident.h"

#include "base/disjoint_sets.h"
#include "spatial/box_tree.h"

/* `members` gets the position of each of the tree's items. */
static Status build_tree(const Vec3Array *positions, const ByteArray *used, IntArray *members,
                         BoxTree *tree)
{
    SCRATCH BoundsArray boxes = {0};
    for (int position = 0; position < used->count; position++) {
        if (used->items[position]) {
            TRY(array_push(members, position));
            TRY(array_push(&boxes, bounds_at(positions->items[position])));
        }
    }
    return boxes.count > 0 ? box_tree_build(tree, &boxes) : STATUS_OK;
}

Status join_coincident(const Vec3Array *positions, const ByteArray *used, double distance,
                       IntArray *sets, int *joined)
{
    *joined = 0;
    SCOPED(box_tree_free) BoxTree tree = {0};
    SCRATCH IntArray near = {0};
    SCRATCH IntArray members = {0};
    TRY(build_tree(positions, used, &members, &tree));
    for (int first = 0; first < used->count; first++) {
        if (!used->items[first] || sets_find(sets, first) != first) {
            continue;
        }
        Vec3 point = positions->items[first];
        /* Twice as far, so that rounding the box loses none. */
        TRY(box_tree_gather(&tree, bounds_grown(bounds_at(point), 2 * distance), &near));
        for (int index = 0; index < near.count; index++) {
            int other = members.items[near.items[index]];
            if (other > first && sets_find(sets, other) == other &&
                vec3_distance(point, positions->items[other]) <= distance) {
                sets_join(sets, first, other);
                ++*joined;
            }
        }
    }
    return STATUS_OK;
}
