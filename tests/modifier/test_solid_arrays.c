/* A solid that a host gives as arrays, and the arrays that it gets back. */
#include "mesh/tetrahedra/tetrahedron.h"
#include "tests/modifier/hosting.h"

#define SOLID "solids.0"

/* A unit cube in quads. */
static const Vec3 CUBE[8] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                             {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}};
static const int32_t QUADS[24] = {3, 2, 1, 0, 4, 5, 6, 7, 0, 1, 5, 4,
                                  1, 2, 6, 5, 2, 3, 7, 6, 3, 0, 4, 7};
static const int32_t SIZES[6] = {4, 4, 4, 4, 4, 4};

static Vec3Array points_of(Pleat *pleat, PleatDoubles array)
{
    const double *values = NULL;
    size_t count = 0;
    check(pleat, pleat_get_doubles(pleat, SOLID, array, &values, &count));
    return (Vec3Array){(Vec3 *)values, (int)(count / 3), 0};
}

static IntArray indices_of(Pleat *pleat, PleatInts array)
{
    const int32_t *values = NULL;
    size_t count = 0;
    check(pleat, pleat_get_ints(pleat, SOLID, array, &values, &count));
    return (IntArray){(int *)values, (int)count, 0};
}

/* It drifts 0.1 m along x in each frame. */
static Pleat *host_points(const char *more_settings)
{
    Pleat *pleat = pleat_create();
    Error settings = json_format("{'gravity': [0, 0, 0], 'solids': [{'velocity': [2.4, 0, 0]%s}]}",
                                 more_settings);
    check(pleat, pleat_set(pleat, "", settings.message));
    check(pleat, pleat_set_doubles(pleat, SOLID, PLEAT_POSITIONS, &CUBE[0].x, 24));
    return pleat;
}

static Pleat *host_cube(void)
{
    Pleat *pleat = host_points(", 'edge': 0.3");
    check(pleat, pleat_set_ints(pleat, SOLID, PLEAT_CORNER_NODES, QUADS, 24));
    check(pleat, pleat_set_ints(pleat, SOLID, PLEAT_POLYGON_SIZES, SIZES, 6));
    return pleat;
}

static double volume_of(Pleat *pleat)
{
    Vec3Array positions = points_of(pleat, PLEAT_POSITIONS);
    IntArray nodes = indices_of(pleat, PLEAT_TETRAHEDRON_NODES);
    double volume = 0;
    for (int first = 0; first < nodes.count; first += 4) {
        Vec3 corners[4];
        tetrahedron_corners(&nodes.items[first], positions.items, corners);
        volume += tetrahedron_volume(corners);
    }
    return volume;
}

TEST(a_filled_cube_lists_its_boundary_nodes_before_its_inner_ones)
{
    Pleat *pleat = host_cube();
    check(pleat, start_in(pleat, NULL, NULL));
    assert_near(volume_of(pleat), 1, 1e-12);
    IntArray corners = indices_of(pleat, PLEAT_CORNER_NODES);
    Vec3Array positions = points_of(pleat, PLEAT_POSITIONS);
    int outer = 0;
    for (int corner = 0; corner < corners.count; corner++) {
        outer = int_max(outer, corners.items[corner] + 1);
    }
    assert_below(outer, positions.count);
    for (int node = 0; node < positions.count; node++) {
        Vec3 at = vec3_sub(positions.items[node], vec3(0.5, 0.5, 0.5));
        assert_true((larger(fabs(at.x), larger(fabs(at.y), fabs(at.z))) > 0.499) == (node < outer));
    }
    assert_int_equal(points_of(pleat, PLEAT_VELOCITIES).count, positions.count);
    assert_int_equal(indices_of(pleat, PLEAT_ISLANDS).count, positions.count);
    pleat_destroy(pleat);
}

TEST(after_a_seek_sources_and_input_positions_give_the_boundary_back)
{
    Path scratch = scratch_make();
    Pleat *pleat = host_cube();
    check(pleat, start_in(pleat, &scratch, NULL));
    advance_by(pleat, 2);
    check(pleat, pleat_seek(pleat, 1));
    Vec3Array inputs = points_of(pleat, PLEAT_INPUT_POSITIONS);
    assert_int_equal(inputs.count, 8);
    assert_near(vec3_distance(inputs.items[6], vec3(1.1, 1, 1)), 0, 1e-4);
    assert_near(points_of(pleat, PLEAT_INPUT_VELOCITIES).items[6].x, 2.4, 1e-2);

    IntArray corners = indices_of(pleat, PLEAT_CORNER_NODES);
    IntArray sources = indices_of(pleat, PLEAT_SOURCE_CORNERS);
    Vec3Array weights = points_of(pleat, PLEAT_SOURCE_WEIGHTS);
    Vec3Array positions = points_of(pleat, PLEAT_POSITIONS);
    assert_int_equal(weights.count, corners.count);
    for (int corner = 0; corner < corners.count; corner++) {
        const int *from = &sources.items[3 * corner];
        Vec3 sum = vec3_scale(inputs.items[QUADS[from[0]]], weights.items[corner].x);
        sum = vec3_add_scaled(sum, inputs.items[QUADS[from[1]]], weights.items[corner].y);
        sum = vec3_add_scaled(sum, inputs.items[QUADS[from[2]]], weights.items[corner].z);
        assert_near(vec3_distance(sum, positions.items[corners.items[corner]]), 0, 1e-4);
        /* A face's three corners are on one quad, even along the cube's edges. */
        assert_int_equal(from[0] / 4, sources.items[corner / 3 * 9] / 4);
    }
    pleat_destroy(pleat);
    scratch_remove(&scratch);
}

TEST(tetrahedra_go_in_as_they_are_or_are_refused)
{
    Pleat *pleat = host_points("");
    int32_t nodes[] = {0, 1, 3, 4, 6, 5, 7, 8};
    check_refused(pleat, pleat_set_ints(pleat, SOLID, PLEAT_TETRAHEDRON_NODES, nodes, 7),
                  "groups of 4");
    check(pleat, pleat_set_ints(pleat, SOLID, PLEAT_TETRAHEDRON_NODES, nodes, 8));
    check_refused(pleat, start_in(pleat, NULL, NULL), "tetrahedron 1 uses node 8");
    nodes[7] = 2;
    check(pleat, pleat_set_ints(pleat, SOLID, PLEAT_TETRAHEDRON_NODES, nodes, 8));
    check(pleat, start_in(pleat, NULL, NULL));
    assert_near(volume_of(pleat), 1.0 / 3, 1e-12);
    IntArray islands = indices_of(pleat, PLEAT_ISLANDS);
    assert_memory_equal(islands.items, ((int[]){0, 0, 1, 0, 0, 1, 1, 1}), 8 * sizeof(int));
    assert_int_equal(indices_of(pleat, PLEAT_SOURCE_CORNERS).count, 0);
    pleat_destroy(pleat);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_filled_cube_lists_its_boundary_nodes_before_its_inner_ones),
        cmocka_unit_test(after_a_seek_sources_and_input_positions_give_the_boundary_back),
        cmocka_unit_test(tetrahedra_go_in_as_they_are_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
