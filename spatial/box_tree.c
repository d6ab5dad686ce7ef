#include "spatial/box_tree.h"

enum {
    LEAF_ITEMS = 4
};

void box_tree_free(BoxTree *tree)
{
    array_free(&tree->boxes, &tree->order);
}

static Status add_box(BoxTree *tree, const BoundsArray *items, int first, int end)
{
    TreeBox box = {items->items[tree->order.items[first]], first, end, 0};
    for (int index = first + 1; index < end; index++) {
        box.bounds = bounds_joined(box.bounds, items->items[tree->order.items[index]]);
    }
    return array_push(&tree->boxes, box);
}

static Vec3 widest_axis(Vec3 extent)
{
    double widest = largest_part(extent);
    return extent.x == widest ? vec3(1, 0, 0) : extent.y == widest ? vec3(0, 1, 0) : vec3(0, 0, 1);
}

/* Reorders so that no item before `middle` lies farther along `axis` than one after (Hoare 1961).
 */
static void partition(int *order, int low, int high, int middle, const Bounds *items, Vec3 axis)
{
    while (low < high) {
        double pivot = vec3_dot(bounds_centre(items[order[middle]]), axis);
        int left = low;
        int right = high;
        while (left <= right) {
            while (vec3_dot(bounds_centre(items[order[left]]), axis) < pivot) {
                left++;
            }
            while (vec3_dot(bounds_centre(items[order[right]]), axis) > pivot) {
                right--;
            }
            if (left <= right) {
                int swapped = order[left];
                order[left++] = order[right];
                order[right--] = swapped;
            }
        }
        low = right < middle ? left : low;
        high = middle < left ? right : high;
    }
}

Status box_tree_build(BoxTree *tree, const BoundsArray *items)
{
    TRY(array_resize(&tree->order, items->count));
    for (int item = 0; item < items->count; item++) {
        tree->order.items[item] = item;
    }
    tree->boxes.count = 0;
    TRY(add_box(tree, items, 0, items->count));
    for (int index = 0; index < tree->boxes.count; index++) {
        TreeBox box = tree->boxes.items[index];
        if (box.end - box.first > LEAF_ITEMS) {
            int middle = (box.first + box.end) / 2;
            Vec3 axis = widest_axis(vec3_sub(box.bounds.high, box.bounds.low));
            partition(tree->order.items, box.first, box.end - 1, middle, items->items, axis);
            tree->boxes.items[index].children = tree->boxes.count;
            TRY(add_box(tree, items, box.first, middle));
            TRY(add_box(tree, items, middle, box.end));
        }
    }
    return STATUS_OK;
}

Status box_tree_gather(const BoxTree *tree, Bounds bounds, IntArray *items)
{
    int pending[BOX_TREE_DEPTH] = {0};
    items->count = 0;
    for (int count = 1; count > 0;) {
        const TreeBox *box = &tree->boxes.items[pending[--count]];
        if (bounds_separation(box->bounds, bounds) > 0) {
            continue;
        }
        if (box->children) {
            pending[count++] = box->children;
            pending[count++] = box->children + 1;
        } else {
            TRY(array_append(items, &tree->order.items[box->first], box->end - box->first));
        }
    }
    return STATUS_OK;
}

static double squared_distance_to(const TreeBox *box, Vec3 point)
{
    Vec3 nearest = vec3_min(vec3_max(point, box->bounds.low), box->bounds.high);
    return vec3_length_squared(vec3_sub(point, nearest));
}

int box_tree_nearest(const BoxTree *tree, Vec3 point, double reach, ItemDistance *distance,
                     const void *context)
{
    const TreeBox *boxes = tree->boxes.items;
    double least = square(reach);
    int nearest = -1;
    int pending[BOX_TREE_DEPTH] = {0};
    for (int count = 1; count > 0;) {
        const TreeBox *box = &boxes[pending[--count]];
        if (squared_distance_to(box, point) >= least) {
            continue;
        }
        if (box->children) {
            bool is_second_nearer = squared_distance_to(&boxes[box->children + 1], point) <
                                    squared_distance_to(&boxes[box->children], point);
            pending[count++] = box->children + !is_second_nearer;
            pending[count++] = box->children + is_second_nearer;
            continue;
        }
        for (int index = box->first; index < box->end; index++) {
            double found = distance(context, tree->order.items[index], point);
            if (found < least) {
                least = found;
                nearest = tree->order.items[index];
            }
        }
    }
    return nearest;
}
