#include "spatial/grid.h"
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

static void check_pass(Grid *grid, Random *random, Vec3 centre, double spread)
{
    Bounds boxes[BOXES];
    grid_begin_pass(grid);
    for (int box = 0; box < BOXES; box++) {
        boxes[box] = random_box(random, centre, spread);
        assert_ok(grid_mark(grid, boxes[box], box));
    }
    IntArray found = {0};
    for (int query = 0; query < 200; query++) {
        /* Some only touch a box, at its corner. */
        Bounds bounds =
            query % 4 ? random_box(random, centre, spread) : bounds_at(boxes[query].high);
        found.count = 0;
        int least = query % 3 ? 0 : query;
        assert_ok(least ? grid_find_from(grid, bounds, least, &found)
                        : grid_find(grid, bounds, &found));
        int times[BOXES] = {0};
        for (int entry = 0; entry < found.count; entry++) {
            times[found.items[entry]]++;
        }
        for (int box = 0; box < BOXES; box++) {
            double separation = bounds_separation(bounds, boxes[box]);
            assert_in_range(times[box], separation <= 0 && box >= least,
                            separation < 1e-6 * (spread + 10));
        }
    }
    array_free(&found);
}

TEST(each_pass_finds_its_own_overlapping_boxes_once)
{
    Random random = {3};
    Grid grid = {0};
    check_pass(&grid, &random, vec3(0, 0, 0), 0.01);
    check_pass(&grid, &random, vec3(0, 0, 0), 1);
    check_pass(&grid, &random, vec3(1000, 0, -1000), 0.1);
    check_pass(&grid, &random, vec3(0, 0, 0), 1e4);
    grid.pass = UINT32_MAX;
    check_pass(&grid, &random, vec3(0, 0, 0), 0.01);
    check_pass(&grid, &random, vec3(0, 0, 0), 0.01);
    grid_free(&grid);
}

/* Every seventh box is left out. */
static void check_tree(MortonTree *tree, Random *random, int count, double spread)
{
    FloatBox boxes[BOXES];
    for (int box = 0; box < count; box++) {
        Bounds bounds = random_box(random, (Vec3){0}, spread);
        boxes[box] = box % 7 == 1 ? NO_BOX : float_box_around(bounds, (Vec3){0});
    }
    assert_ok(morton_tree_build(tree, boxes, count));
    IntArray found = {0};
    for (int query = 0; query < 50; query++) {
        FloatBox asked = float_box_around(random_box(random, (Vec3){0}, spread), (Vec3){0});
        found.count = 0;
        assert_ok(morton_tree_find(tree, &asked, &found));
        int times[BOXES] = {0};
        for (int entry = 0; entry < found.count; entry++) {
            times[found.items[entry]]++;
        }
        for (int box = 0; box < BOXES; box++) {
            assert_int_equal(times[box], box < count && float_boxes_overlap(&asked, &boxes[box]));
        }
    }
    array_free(&found);
}

TEST(a_tree_of_any_size_finds_its_overlapping_boxes_once)
{
    Random random = {4};
    MortonTree tree = {0};
    for (int count = 0; count <= BOXES; count += count < 80 ? 1 : 40) {
        check_tree(&tree, &random, count, pow(10, count % 9 - 3));
    }
    morton_tree_free(&tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pass_finds_its_own_overlapping_boxes_once),
        cmocka_unit_test(a_tree_of_any_size_finds_its_overlapping_boxes_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
