/* The grid's kernels against trying every pair of boxes. Small enough for Oclgrind. */
#include <limits.h>

#include "gpu/grid/box_grid.h"

#include "tests/gpu/devices.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum {
    MOST_BOXES = 4000, /* so many that the widest lanes visit cells too */
    QUERIES = 40,
};

/* Boxes lie within `spread` of the centre, and their sizes differ by so many powers of ten. */
typedef struct Cloud {
    Vec3 centre;
    double spread;
    double least_size;
    double decades;
    int count;
} Cloud;

static Bounds random_box(Random *random, const Cloud *cloud)
{
    Vec3 corner = vec3_add(cloud->centre, random_vec3(random, cloud->spread));
    double size = cloud->least_size * pow(10, random_between(random, 0, cloud->decades));
    return bounds_with(bounds_at(corner), vec3_add(corner, random_vec3(random, size)));
}

static void check_query(const BoundsArray *boxes, Bounds query, int first_wanted, double rounding,
                        const int *found, int count)
{
    int times[MOST_BOXES] = {0};
    for (int entry = 0; entry < count; entry++) {
        times[found[entry]]++;
    }
    for (int box = 0; box < boxes->count; box++) {
        double separation =
            box < first_wanted ? INFINITY : bounds_separation(query, boxes->items[box]);
        assert_in_range(times[box], separation <= 0, separation < rounding);
    }
}

/* Returns how many overlaps there were. */
static int check_pass(BoxGrid *grid, Cloud cloud, Wanted wanted)
{
    Random random = {(uint64_t)cloud.count};
    BoundsArray boxes = {0};
    BoundsArray queries = {0};
    for (int box = 0; box < cloud.count; box++) {
        assert_ok(array_push(&boxes, random_box(&random, &cloud)));
    }
    for (int query = 0; query < QUERIES; query++) {
        /* Some only touch a box, at its corner. */
        bool touches = query % 2 == 0 && query < cloud.count;
        assert_ok(array_push(&queries, touches ? bounds_at(boxes.items[query].high)
                                               : random_box(&random, &cloud)));
    }
    Overlaps overlaps = {0};
    Error error;
    assert_ok(box_grid_mark(grid, &boxes));
    assert_ok(box_grid_test(grid, &queries, wanted, &overlaps, &error));
    const int *starts = overlaps.starts.items;
    double rounding = 1e-6 * (cloud.spread + cloud.least_size * pow(10, cloud.decades));
    for (int query = 0; query < QUERIES && cloud.count > 0; query++) {
        check_query(&boxes, queries.items[query], wanted == LATER_OVERLAPS ? query : 0, rounding,
                    overlaps.boxes.items + starts[query], starts[query + 1] - starts[query]);
    }
    int total = starts[QUERIES];
    overlaps_free(&overlaps);
    array_free(&boxes);
    array_free(&queries);
    return total;
}

static void check_device(Device *device)
{
    const Vec3 home = {0};
    const Vec3 far = {1e6, 0, -1e6}; /* where a float's step is 6 cm */
    BoxGrid grid = {.device = device};
    assert_int_equal(check_pass(&grid, (Cloud){home, 1, 0.1, 0, 0}, ALL_OVERLAPS), 0);
    check_pass(&grid, (Cloud){home, 0.1, 0, 0, 50}, ALL_OVERLAPS);
    check_pass(&grid, (Cloud){home, 0.1, 0.01, 0.5, MOST_BOXES}, LATER_OVERLAPS);
    check_pass(&grid, (Cloud){far, 0.01, 0.001, 1, 300}, ALL_OVERLAPS);
    check_pass(&grid, (Cloud){home, 1e9, 1e-6, 15, 301}, ALL_OVERLAPS);

    int capacity = grid.pair_capacity;
    assert_true(check_pass(&grid, (Cloud){home, 1e-3, 1, 0, 302}, ALL_OVERLAPS) > capacity);

    grid.first_serial = INT_MAX - 700;
    check_pass(&grid, (Cloud){home, 0.5, 1e-3, 3, 303}, ALL_OVERLAPS);
    check_pass(&grid, (Cloud){home, 0.5, 1e-2, 2, 304}, LATER_OVERLAPS);
    box_grid_free(&grid);
}

TEST(each_pass_finds_its_own_overlapping_boxes_once_on_every_device)
{
    TestDevices devices = test_devices_open();
    for (int device = 0; device < devices.count; device++) {
        check_device(devices.items[device]);
    }
    test_devices_close(&devices);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pass_finds_its_own_overlapping_boxes_once_on_every_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
