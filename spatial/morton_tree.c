#include "spatial/morton_tree.h"

#include <assert.h>

#include "spatial/box_block.h"
#include "spatial/morton.h"

/* Along each axis, so that three coordinates fit a key. */
static const float MOST_CELLS = 0x1p21F - 1;

void morton_tree_free(MortonTree *tree)
{
    array_free(&tree->boxes, &tree->items, &tree->blocks, &tree->order, &tree->leaves);
    morton_tree_clear(tree);
}

void morton_tree_clear(MortonTree *tree)
{
    tree->boxes.count = 0;
    tree->items.count = 0;
    tree->level_count = 0;
}

Status morton_tree_add(MortonTree *tree, Bounds bounds, int item)
{
    tree->origin = tree->boxes.count == 0 ? bounds.low : tree->origin;
    TRY(array_push(&tree->items, item));
    return array_push(&tree->boxes, float_box_around(bounds, tree->origin));
}

static bool is_box(const FloatBox *box)
{
    return box->low[0] <= box->high[0];
}

/* Cells are half as large as the mean box. Finer ones would only make longer keys to sort. */
static Status order_boxes(MortonTree *tree, const FloatBox *boxes, int count)
{
    FloatBox whole = NO_BOX;
    double sizes = 0;
    for (int index = 0; index < count; index++) {
        whole = float_boxes_joined(whole, boxes[index]);
        sizes += float_box_size(&boxes[index]);
    }
    float cells_per_metre =
        (float)smaller(2.0 * count / sizes, MOST_CELLS / float_box_size(&whole));
    TRY(array_resize(&tree->order, count));
    int kept = 0;
    for (int index = 0; index < count; index++) {
        const FloatBox *box = &boxes[index];
        uint64_t key = 0;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            float cell =
                ((box->low[axis] + box->high[axis]) / 2 - whole.low[axis]) * cells_per_metre;
            key |= spread_bits((uint32_t)(cell < MOST_CELLS ? cell : MOST_CELLS)) << axis;
        }
        tree->order.items[kept] = (Keyed){key, index};
        kept += is_box(box);
    }
    tree->order.count = kept;
    return sort_keyed(&tree->order);
}

static FloatBox box_around_block(const BoxBlock *block)
{
    FloatBox box = NO_BOX;
    for (int axis = 0; axis < 3; axis++) {
#pragma GCC unroll 8
        for (int lane = 0; lane < BLOCK_BOXES; lane++) {
            float low = block->low[axis][lane];
            float high = block->high[axis][lane];
            box.low[axis] = low < box.low[axis] ? low : box.low[axis];
            box.high[axis] = high > box.high[axis] ? high : box.high[axis];
        }
    }
    return box;
}

/* Adds a level over `count` boxes or blocks, and gives how many blocks that takes. */
static Status add_level(MortonTree *tree, const FloatBox *boxes, int *count)
{
    int level = tree->level_count;
    int first = tree->blocks.count;
    int block_count = (*count + BLOCK_BOXES - 1) / BLOCK_BOXES;
    TRY(array_resize(&tree->blocks, first + block_count));
    tree->level_starts[tree->level_count++] = first;
    BoxBlock *blocks = tree->blocks.items;
    for (int index = 0; index < block_count * BLOCK_BOXES; index++) {
        FloatBox box = NO_BOX;
        if (index < *count) {
            box = level == 0 ? boxes[tree->order.items[index].value]
                             : box_around_block(&blocks[tree->level_starts[level - 1] + index]);
        }
        box_block_set(&blocks[first + index / BLOCK_BOXES], index % BLOCK_BOXES, &box);
    }
    *count = block_count;
    return STATUS_OK;
}

Status morton_tree_refit(MortonTree *tree)
{
    tree->blocks.count = 0;
    tree->level_count = 0;
    for (int left = tree->order.count; left > (tree->level_count > 0);) {
        TRY(add_level(tree, tree->boxes.items, &left));
    }
    TRY(array_resize(&tree->leaves, tree->order.count));
    for (int leaf = 0; leaf < tree->order.count; leaf++) {
        tree->leaves.items[leaf] = tree->items.items[tree->order.items[leaf].value];
    }
    return STATUS_OK;
}

Status morton_tree_pack(MortonTree *tree)
{
    TRY(order_boxes(tree, tree->boxes.items, tree->boxes.count));
    return morton_tree_refit(tree);
}

void morton_tree_widen(MortonTree *tree, int leaf, const FloatBox *box)
{
    for (int level = 0; level < tree->level_count; level++, leaf /= BLOCK_BOXES) {
        BoxBlock *block = &tree->blocks.items[tree->level_starts[level] + leaf / BLOCK_BOXES];
        for (int axis = 0; axis < 3; axis++) {
            float *low = &block->low[axis][leaf % BLOCK_BOXES];
            float *high = &block->high[axis][leaf % BLOCK_BOXES];
            *low = box->low[axis] < *low ? box->low[axis] : *low;
            *high = box->high[axis] > *high ? box->high[axis] : *high;
        }
    }
}

/* Writes four numbers, of which the first are `base` plus each set bit's place. Gives how many. */
static inline int list_lanes(uint32_t bits, int base, int *list)
{
    static const QuadMask PLACES[16] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t COUNTS[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    QuadMask places = PLACES[bits] + base;
    memcpy(list, &places, sizeof places);
    return COUNTS[bits];
}

/* Level by level, with `items` as the queue. Only the ends of those loops are guessed wrong, and
 * the reads of a level's blocks do not wait for one another. */
Status morton_tree_find(const MortonTree *tree, Bounds bounds, IntArray *items)
{
    if (tree->level_count == 0) {
        return STATUS_OK;
    }
    FloatBox box = float_box_around(bounds, tree->origin);
    int start = items->count;
    TRY(array_push(items, 0));
    int first = start;
    int end = start + 1;
    items->count = start;
    for (int level = tree->level_count - 1; level >= 0 && first < end; level--) {
        int64_t room = end + (int64_t)(end - first) * BLOCK_BOXES;
        if (room > items->capacity) {
            items->count = end;
            Status status = array_reserve(items, room);
            items->count = start;
            TRY(status);
        }
        const BoxBlock *blocks = tree->blocks.items + tree->level_starts[level];
        int *queue = items->items;
        int next = end;
        for (; first < end; first++) {
            int block = queue[first];
            uint32_t lanes = box_block_overlaps(&blocks[block], &box);
            static_assert(BLOCK_BOXES == 8, "listed in two fours");
            next += list_lanes(lanes & 15, block * BLOCK_BOXES, queue + next);
            next += list_lanes(lanes >> 4, block * BLOCK_BOXES + 4, queue + next);
        }
        end = next;
    }
    for (; first < end; first++) {
        items->items[items->count++] = tree->leaves.items[items->items[first]];
    }
    return STATUS_OK;
}
