#include "spatial/box_tree.h"

enum {
    LEAF_ITEMS = 2
};

void box_tree_free(BoxTree *tree)
{
    array_free(&tree->boxes, &tree->order);
}

/* An item as it is sorted: small, and with nothing to look up. */
typedef struct Centre {
    float at[3]; /* m, from the first item's */
    int item;
} Centre;

typedef ARRAY(Centre) CentreArray;

static int widest_axis(const Centre *centres, int count)
{
    float low[3] = {INFINITY, INFINITY, INFINITY};
    float high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (const Centre *centre = centres; centre < centres + count; centre++) {
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = centre->at[axis] < low[axis] ? centre->at[axis] : low[axis];
            high[axis] = centre->at[axis] > high[axis] ? centre->at[axis] : high[axis];
        }
    }
    int widest = high[1] - low[1] > high[0] - low[0];
    return high[2] - low[2] > high[widest] - low[widest] ? 2 : widest;
}

/* Reorders so that no item before `middle` lies farther along `axis` than one after (Hoare 1961).
 */
static void partition(Centre *centres, int low, int high, int middle, int axis)
{
    while (low < high) {
        float pivot = centres[middle].at[axis];
        int left = low;
        int right = high;
        while (left <= right) {
            while (centres[left].at[axis] < pivot) {
                left++;
            }
            while (centres[right].at[axis] > pivot) {
                right--;
            }
            if (left <= right) {
                Centre swapped = centres[left];
                centres[left++] = centres[right];
                centres[right--] = swapped;
            }
        }
        low = right < middle ? left : low;
        high = middle < left ? right : high;
    }
}

static Status halve_boxes(BoxTree *tree, CentreArray *centres)
{
    tree->boxes.count = 0;
    TRY(array_push(&tree->boxes, (TreeBox){.end = centres->count}));
    for (int index = 0; index < tree->boxes.count; index++) {
        int first = tree->boxes.items[index].first;
        int end = tree->boxes.items[index].end;
        if (end - first > LEAF_ITEMS) {
            int middle = (first + end) / 2;
            partition(centres->items, first, end - 1, middle,
                      widest_axis(centres->items + first, end - first));
            tree->boxes.items[index].children = tree->boxes.count;
            TRY(array_push(&tree->boxes, (TreeBox){.first = first, .end = middle}));
            TRY(array_push(&tree->boxes, (TreeBox){.first = middle, .end = end}));
        }
    }
    return STATUS_OK;
}

static void fit_boxes(BoxTree *tree, const BoundsArray *items)
{
    TreeBox *boxes = tree->boxes.items;
    for (int index = tree->boxes.count - 1; index >= 0; index--) {
        TreeBox *box = &boxes[index];
        if (box->children) {
            box->bounds =
                bounds_joined(boxes[box->children].bounds, boxes[box->children + 1].bounds);
            continue;
        }
        box->bounds = items->items[tree->order.items[box->first]];
        for (int entry = box->first + 1; entry < box->end; entry++) {
            box->bounds = bounds_joined(box->bounds, items->items[tree->order.items[entry]]);
        }
    }
}

Status box_tree_build(BoxTree *tree, const BoundsArray *items)
{
    SCRATCH CentreArray centres = {0};
    TRY(array_resize(&centres, items->count));
    TRY(array_resize(&tree->order, items->count));
    Vec3 origin = bounds_centre(items->items[0]);
    for (int item = 0; item < items->count; item++) {
        Vec3 at = vec3_sub(bounds_centre(items->items[item]), origin);
        centres.items[item] = (Centre){{(float)at.x, (float)at.y, (float)at.z}, item};
    }
    TRY(halve_boxes(tree, &centres));
    for (int index = 0; index < items->count; index++) {
        tree->order.items[index] = centres.items[index].item;
    }
    fit_boxes(tree, items);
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

typedef struct NearBox {
    int box;
    double distance; /* squared */
} NearBox;

static inline double squared_distance_to(const TreeBox *box, Vec3 point)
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
    NearBox pending[BOX_TREE_DEPTH];
    pending[0] = (NearBox){0, squared_distance_to(boxes, point)};
    for (int count = 1; count > 0;) {
        if (pending[--count].distance >= least) {
            continue;
        }
        const TreeBox *box = &boxes[pending[count].box];
        if (box->children) {
            double first = squared_distance_to(&boxes[box->children], point);
            double second = squared_distance_to(&boxes[box->children + 1], point);
            bool is_second_nearer = second < first;
            pending[count + !is_second_nearer] = (NearBox){box->children, first};
            pending[count + is_second_nearer] = (NearBox){box->children + 1, second};
            count += 2;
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
