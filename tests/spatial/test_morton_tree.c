#include "spatial/morton_tree.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum {
    BOXES = 600
};

/* From a tenth of a millimetre to ten metres across. */
static Bounds random_box(Random *random, Vec3 centre, double spread)
{
    Vec3 corner = vec3_add(centre, random_vec3(random, spread));
    double size = pow(10, random_between(random, -4, 1));
    return bounds_with(bounds_at(corner), vec3_add(corner, random_vec3(random, size)));
}

/* It is packed with other boxes, refitted, and then some of its leaves are widened. */
static void check_tree(MortonTree *tree, Random *random, int count, Vec3 centre, double spread)
{
    Bounds boxes[BOXES];
    for (int round = 0; round < 2; round++) {
        morton_tree_clear(tree);
        for (int box = 0; box < count; box++) {
            boxes[box] = random_box(random, centre, spread);
            assert_ok(morton_tree_add(tree, boxes[box], count - 1 - box));
        }
        assert_ok((round == 0 ? morton_tree_pack : morton_tree_refit)(tree));
    }
    for (int leaf = 0; leaf < count; leaf += 7) {
        Bounds more = random_box(random, centre, spread);
        FloatBox box = float_box_around(more, tree->origin);
        Bounds *own = &boxes[tree->order.items[leaf].value];
        *own = bounds_joined(*own, more);
        morton_tree_widen(tree, leaf, &box);
    }
    IntArray found = {0};
    for (int query = 0; query < 50; query++) {
        /* Some only touch a box, at its corner. */
        Bounds bounds = query % 4 || query >= count ? random_box(random, centre, spread)
                                                    : bounds_at(boxes[query].high);
        found.count = 0;
        assert_ok(morton_tree_find(tree, bounds, &found));
        int times[BOXES] = {0};
        for (int entry = 0; entry < found.count; entry++) {
            assert_in_range(found.items[entry], 0, count - 1);
            times[count - 1 - found.items[entry]]++;
        }
        for (int box = 0; box < count; box++) {
            double separation = bounds_separation(bounds, boxes[box]);
            assert_in_range(times[box], separation <= 0, separation < 1e-6 * (spread + 10));
        }
    }
    array_free(&found);
}

TEST(a_tree_of_any_size_finds_its_overlapping_boxes_once)
{
    Random random = {4};
    MortonTree tree = {0};
    for (int count = 0; count <= BOXES; count += count < 80 ? 1 : 40) {
        check_tree(&tree, &random, count, vec3(1000 * (count % 2), 0, 0), pow(10, count % 9 - 4));
    }
    morton_tree_free(&tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {

        cmocka_unit_test(a_tree_of_any_size_finds_its_overlapping_boxes_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
