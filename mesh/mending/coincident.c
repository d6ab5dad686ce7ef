/* Only the first of each group searches, so positions may crowd at one place at no cost. */
#include "mesh/mending/coincident.h"

#include "base/disjoint_sets.h"
#include "spatial/box_tree.h"

static Status build_tree(const Vec3Array *positions, int count, BoxTree *tree)
{
    SCRATCH BoundsArray boxes = {0};
    TRY(array_resize(&boxes, count));
    for (int position = 0; position < count; position++) {
        boxes.items[position] = bounds_at(positions->items[position]);
    }
    return box_tree_build(tree, &boxes);
}

Status join_coincident(const Vec3Array *positions, const ByteArray *used, double distance,
                       IntArray *sets, int *joined)
{
    *joined = 0;
    SCOPED(box_tree_free) BoxTree tree = {0};
    SCRATCH IntArray near = {0};
    TRY(used->count > 0 ? build_tree(positions, used->count, &tree) : STATUS_OK);
    for (int first = 0; first < used->count; first++) {
        if (!used->items[first] || sets_find(sets, first) != first) {
            continue;
        }
        Vec3 point = positions->items[first];
        /* Twice as far, so that rounding the box loses none. */
        TRY(box_tree_gather(&tree, bounds_grown(bounds_at(point), 2 * distance), &near));
        for (int index = 0; index < near.count; index++) {
            int other = near.items[index];
            if (other > first && used->items[other] && sets_find(sets, other) == other &&
                vec3_distance(point, positions->items[other]) <= distance) {
                sets_join(sets, first, other);
                ++*joined;
            }
        }
    }
    return STATUS_OK;
}
