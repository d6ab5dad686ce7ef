#include "model/packed.h"
#include "tests/simulation/audit.h"
#include "tests/simulation/solids.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

static const double GRAVITY = 9.81;

static void add_floor(Rig *rig, double friction)
{
    rig->model.gravity = vec3(0, 0, -GRAVITY);
    rig_add_plane(rig, 0, friction);
}

static double hanging_stretch(const char *device, double young)
{
    const double length = 0.5;
    Rig rig = {.model.gravity = {0, 0, -GRAVITY}};
    Solid *bar = rig_add_block(&rig, vec3(0.04, 0.04, length), vec3(0, 0, -length / 2), 0.02);
    bar->material.young = young;
    bar->material.poisson = 0.3;
    bar->material.damping = 2 * length / sqrt(young / bar->material.density) / (PI / 2);
    pin_layer(bar, -1e-6, 1);
    rig_open(&rig, device, 1);
    rig_start(&rig);
    rig_run(&rig, 14);
    double stretch = -solid_bounds(rig.state.solids.items).low.z - length;
    double exact = bar->material.density * GRAVITY * square(length) / (2 * young);
    rig_free(&rig);
    return stretch / exact;
}

TEST(a_hanging_bar_stretches_as_the_closed_form)
{
    assert_near(hanging_stretch("cpu", 1e5), 1, 0.02);
    assert_near(hanging_stretch("cpu", 1e8), 1, 0.02);
}

TEST(a_hanging_bar_stretches_alike_on_opencl)
{
    assert_near(hanging_stretch("opencl", 1e5), 1, 0.02);
}

static double angular_momentum(const Rig *rig)
{
    Packed packed = rig_pack(rig, &rig->state);
    double momentum = 0;
    for (int node = 0; node < packed.positions.count; node++) {
        Vec3 velocity = packed.velocities[VELOCITY_NOW].items[node];
        momentum +=
            packed.masses.items[node] * vec3_cross(packed.positions.items[node], velocity).z;
    }
    packed_free(&packed);
    return momentum;
}

/* The centre of a spinning disc bears (3 + poisson) / 8 of density speed^2 radius^2, each way. A
 * cube's is between that of the discs inside it and round it. */
static void check_spin(double young, double damping)
{
    const double speed = 2 * PI;
    const double half = 0.1;
    Rig rig = {0};
    Solid *cube = rig_add_block(&rig, vec3(2 * half, 2 * half, 2 * half), vec3(0, 0, 0), 0.05);
    cube->material.young = young;
    cube->material.damping = damping;
    rig_start(&rig);
    SolidState *state = rig.state.solids.items;
    for (int node = 0; node < state->positions.count; node++) {
        state->velocities[VELOCITY_NOW].items[node] =
            vec3_cross(vec3(0, 0, speed), state->positions.items[node]);
    }
    double momentum = angular_momentum(&rig);
    rig_run(&rig, 12);
    double nu = cube->material.poisson;
    double disc = (3 + nu) / 8 * cube->material.density * square(speed * half) / young;
    for (int frame = 0; frame < 12; frame++) {
        rig_run(&rig, 1);
        assert_above(solid_edge_strain(rig.state.solids.items), disc * (1 - nu));
        assert_below(solid_edge_strain(rig.state.solids.items), 2 * disc * larger(1 - nu, 2 * nu));
    }
    assert_near(angular_momentum(&rig) / momentum, 1, 0.01);
    rig_free(&rig);
}

TEST(a_spinning_cube_keeps_its_spin_and_gains_only_the_centrifugal_strain)
{
    check_spin(1e5, 0.002);
    check_spin(1e5, 0.05);
    check_spin(1e7, 0.002);
}

TEST(a_scrambled_cube_finds_its_shape_again)
{
    Rig rig = {0};
    rig_add_block(&rig, vec3(0.2, 0.2, 0.2), vec3(0, 0, 0), 0.05)->material.damping = 0.02;
    rig_start(&rig);
    SolidState *state = rig.state.solids.items;
    Random random = {6};
    for (int node = 0; node < state->positions.count; node++) {
        Vec3 *position = &state->positions.items[node];
        if (larger(larger(fabs(position->x), fabs(position->y)), fabs(position->z)) < 0.099) {
            *position = random_vec3(&random, 0.09);
        }
    }
    assert_above(solid_edge_strain(state), 2);
    rig_run(&rig, 24);
    assert_below(solid_edge_strain(rig.state.solids.items), 0.01);
    rig_free(&rig);
}

TEST(a_dropped_jelly_bounces_and_settles_with_its_volume)
{
    Rig rig = {0};
    rig_add_block(&rig, vec3(0.2, 0.2, 0.2), vec3(0, 0, 0.4), 0.05);
    add_floor(&rig, 0.4);
    rig_start(&rig);
    rig_run_checked(&rig, 12);
    assert_above(solid_bounds(rig.state.solids.items).low.z, 0.05);
    rig_run_checked(&rig, 36);
    assert_below(solid_bounds(rig.state.solids.items).low.z, 0.002);
    assert_near(solid_volume(rig.state.solids.items) / 0.008, 1, 0.03);
    rig_free(&rig);
}

TEST(limp_stiff_incompressible_and_fast_cubes_land_whole)
{
    const struct {
        double young, poisson, speed, least_volume;
    } cubes[] = {
        {200, 0.4, 0, 0.4}, {2e11, 0.3, 0, 0.999}, {3e4, 0.499, 0, 0.995}, {3e4, 0.4, 30, 0.9}};
    for (int index = 0; index < ARRAY_LENGTH(cubes); index++) {
        Rig rig = {0};
        Surface box = box_surface(vec3(0.2, 0.2, 0.2));
        surface_place(&box, vec3(20, 30, 10), vec3(0, 0, 0.3));
        Solid *cube = rig_fill_solid(&rig, box, 0.05);
        cube->material.young = cubes[index].young;
        cube->material.poisson = cubes[index].poisson;
        cube->velocity.z = -cubes[index].speed;
        add_floor(&rig, 0.4);
        rig_start(&rig);
        rig_run_checked(&rig, 14);
        assert_above(solid_volume(rig.state.solids.items) / 0.008, cubes[index].least_volume);
        rig_free(&rig);
    }
}

TEST(a_cube_that_is_crushed_by_its_own_speed_converges_however_it_lands)
{
    for (int turn = 0; turn < 16; turn++) {
        Rig rig = {0};
        Surface box = box_surface(vec3(0.2, 0.2, 0.2));
        surface_place(&box, vec3(15 + turn, 35 - turn, 10), vec3(0, 0, 0.3));
        Solid *cube = rig_fill_solid(&rig, box, 0.05);
        cube->material.young = 3e4;
        cube->velocity.z = -36;
        add_floor(&rig, 0.4);
        rig_start(&rig);
        rig_run_checked(&rig, 1);
        rig_free(&rig);
    }
}

TEST(a_block_slides_as_far_as_coulomb_says)
{
    Rig rig = {0};
    Solid *block = rig_add_block(&rig, vec3(0.2, 0.1, 0.04), vec3(0, 0, 0.0219), 0.02);
    block->material.young = 1e7;
    block->velocity.x = 1;
    add_floor(&rig, 0.3);
    rig_start(&rig);
    rig_run_checked(&rig, 12);
    assert_near(rig_centre_of_mass(&rig, 0).x * 2 * 0.3 * GRAVITY, 1, 0.03);
    rig_free(&rig);
}

TEST(a_stack_of_stiff_blocks_stands_still)
{
    Rig rig = {0};
    for (int level = 0; level < 4; level++) {
        Vec3 centre = {level % 2 ? 0.005 : -0.005, 0, 0.027 + 0.053 * level};
        rig_add_block(&rig, vec3(0.15, 0.1, 0.05), centre, 0.025)->material.young = 1e7;
    }
    add_floor(&rig, 0.4);
    rig_start(&rig);
    rig_run_checked(&rig, 12);
    Vec3 settled = rig_centre_of_mass(&rig, 3);
    assert_near(settled.z, 0.175 + 4 * 0.002, 0.001);
    rig_run(&rig, 48);
    assert_below(vec3_distance(rig_centre_of_mass(&rig, 3), settled), 0.0004);
    rig_free(&rig);
}

static bool is_corner(Vec3 position)
{
    return fabs(position.x) > 0.249 && fabs(position.y) > 0.249;
}

static void make_hammock(Rig *rig)
{
    rig->model.gravity = vec3(0, 0, -GRAVITY);
    Surface sheet = sheet_surface(vec2(0.5, 0.5), 4, 4);
    surface_place(&sheet, vec3(0, 0, 0), vec3(-0.25, -0.25, 0));
    rig_add_cloth(rig, sheet, REST_UV, is_corner)->remesh = remesh_between(0.025, 0.15);
    rig_add_block(rig, vec3(0.1, 0.1, 0.1), vec3(0.02, 0, 0.08), 0.03)->material.density = 200;
}

TEST(a_remeshing_hammock_holds_a_cube)
{
    Rig rig = {0};
    make_hammock(&rig);
    rig_start(&rig);
    rig_run_checked(&rig, 24);
    assert_near(rig_centre_of_mass(&rig, 1).z, -0.02, 0.08);
    rig_free(&rig);
}

TEST(frames_of_cloth_with_a_solid_depend_on_the_state_alone)
{
    assert_frames_are_pure(make_hammock, 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hanging_bar_stretches_as_the_closed_form),
        cmocka_unit_test(a_hanging_bar_stretches_alike_on_opencl),
        cmocka_unit_test(a_spinning_cube_keeps_its_spin_and_gains_only_the_centrifugal_strain),
        cmocka_unit_test(a_scrambled_cube_finds_its_shape_again),
        cmocka_unit_test(a_dropped_jelly_bounces_and_settles_with_its_volume),
        cmocka_unit_test(limp_stiff_incompressible_and_fast_cubes_land_whole),
        cmocka_unit_test(a_cube_that_is_crushed_by_its_own_speed_converges_however_it_lands),
        cmocka_unit_test(a_block_slides_as_far_as_coulomb_says),
        cmocka_unit_test(a_stack_of_stiff_blocks_stands_still),
        cmocka_unit_test(a_remeshing_hammock_holds_a_cube),
        cmocka_unit_test(frames_of_cloth_with_a_solid_depend_on_the_state_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
