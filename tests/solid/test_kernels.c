#include "tests/simulation/probe.h"
#include "tests/simulation/solids.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

/* One uneven tetrahedron, a metre or so across, without damping. */
static SolidMaterial *add_tetrahedron(Probe *probe, Random *random)
{
    const Vec3 corners[4] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Mat3 turn = mat3_from_euler_degrees(random_vec3(random, 180));
    SolidMesh mesh = {0};
    for (int corner = 0; corner < 4; corner++) {
        Vec3 point = vec3_add(corners[corner], random_vec3(random, 0.2));
        assert_ok(array_push(&mesh.positions, mat3_apply(turn, point)));
    }
    assert_ok(solid_mesh_add(&mesh, (int[]){0, 1, 2, 3}));
    SolidMaterial *material = &rig_add_solid(&probe->rig, mesh)->material;
    material->poisson = random_between(random, -0.5, 0.4);
    material->damping = 0;
    return material;
}

static Field turned(const Field *field, Mat3 turn)
{
    Field result;
    for (int node = 0; node < PROBE_NODES; node++) {
        result.at[node] = mat3_apply(turn, field->at[node]);
    }
    return result;
}

static Field unit_move(int index, double size)
{
    Field move = {0};
    move.at[index / 3] = vec3_scale(vec3(index % 3 == 0, index % 3 == 1, index % 3 == 2), size);
    return move;
}

static Field shaken(const Field *field, Random *random, double reach)
{
    Field result = *field;
    for (int node = 0; node < 4; node++) {
        result.at[node] = vec3_add(result.at[node], random_vec3(random, reach));
    }
    return result;
}

/* The textbook's B: engineering strains xx, yy, zz, xy, yz, zx from the twelve displacements. */
static void strain_matrix(const Vec3 *corners, double b[6][12])
{
    for (int corner = 0; corner < 4; corner++) {
        const Vec3 *base = &corners[(corner + 1) % 4];
        Vec3 normal = triangle_cross(*base, corners[(corner + 2) % 4], corners[(corner + 3) % 4]);
        Vec3 slope = vec3_scale(normal, 1 / vec3_dot(normal, vec3_sub(corners[corner], *base)));
        const double slopes[3] = {slope.x, slope.y, slope.z};
        for (int axis = 0; axis < 3; axis++) {
            int next = (axis + 1) % 3;
            b[axis][3 * corner + axis] = slopes[axis];
            b[3 + axis][3 * corner + axis] = slopes[next];
            b[3 + axis][3 * corner + next] = slopes[axis];
        }
    }
}

static double elasticity(const SolidMaterial *material, int row, int column)
{
    double nu = material->poisson;
    double factor = material->young / ((1 + nu) * (1 - 2 * nu));
    if (row < 3 && column < 3) {
        return factor * (row == column ? 1 - nu : nu);
    }
    return row == column ? factor * (1 - 2 * nu) / 2 : 0;
}

/* The dense 12x12 matrix V B^T D B, times a displacement. */
static Field dense_times(const Probe *probe, const SolidMaterial *material, const Field *move)
{
    double b[6][12] = {0};
    strain_matrix(probe->start.at, b);
    Field product = {0};
    for (int entry = 0; entry < 12 * 12; entry++) {
        double stiffness = 0;
        for (int pair = 0; pair < 6 * 6; pair++) {
            stiffness += b[pair / 6][entry / 12] * elasticity(material, pair / 6, pair % 6) *
                         b[pair % 6][entry % 12];
        }
        Field row = unit_move(entry / 12, stiffness * tetrahedron_volume(probe->start.at));
        Field column = unit_move(entry % 12, 1);
        product = field_add(&product, &row, field_dot(&column, move));
    }
    return product;
}

TEST(hessian_is_the_dense_stiffness_matrix_turned_with_the_tetrahedron)
{
    Random random = {1};
    for (int trial = 0; trial < 10; trial++) {
        Probe probe = {0};
        SolidMaterial *material = add_tetrahedron(&probe, &random);
        material->poisson = trial % 2 ? material->poisson : 0.45;
        probe_open(&probe, "cpu");
        Mat3 turn = mat3_from_euler_degrees(random_vec3(&random, 180));
        Field positions = turned(&probe.start, turn);
        for (int index = 0; index < 12; index++) {
            Field move = unit_move(index, 1);
            Field expected = dense_times(&probe, material, &move);
            expected = turned(&expected, turn);
            move = turned(&move, turn);
            Field column = probe_hessian_times(&probe, &positions, &move);
            assert_below(field_difference(&column, &expected), 1e-5);
        }
        probe_free(&probe);
    }
}

/* Stretches along axes, so that the polar decomposition is known. */
static Field stretched(const Field *field, Vec3 stretches)
{
    return turned(field, (Mat3){{{stretches.x, 0, 0}, {0, stretches.y, 0}, {0, 0, stretches.z}}});
}

static void check_force_against_dense(Random *random)
{
    Probe probe = {0};
    const SolidMaterial *material = add_tetrahedron(&probe, random);
    probe_open(&probe, "cpu");
    for (int trial = 0; trial < 4; trial++) {
        Field positions =
            stretched(&probe.start, vec3_add(vec3(1.6, 1.3, 1), random_vec3(random, 0.4)));
        Field back = field_add(&probe.start, &positions, -1);
        Mat3 turn = mat3_from_euler_degrees(random_vec3(random, 180));
        Field expected = dense_times(&probe, material, &back);
        expected = turned(&expected, turn);
        positions = turned(&positions, turn);
        Field forces = probe_forces(&probe, &positions);
        assert_below(field_difference(&forces, &expected), 1e-5);
    }
    probe_free(&probe);
}

TEST(force_is_the_dense_stiffness_matrix_times_the_displacement_without_rotation)
{
    Random random = {2};
    for (int trial = 0; trial < 20; trial++) {
        check_force_against_dense(&random);
    }
}

static Field energy_slopes(Probe *probe, const Field *positions)
{
    const double nudge = 1e-3;
    Field slopes = {0};
    for (int index = 0; index < 12; index++) {
        Field ahead = unit_move(index, nudge);
        Field behind = unit_move(index, -nudge);
        double fall = probe_energy_change(probe, positions, &behind) -
                      probe_energy_change(probe, positions, &ahead);
        slopes = field_add(&slopes, &ahead, fall / (2 * square(nudge)));
    }
    return slopes;
}

TEST(forces_match_differences_of_the_energy_when_damped_yielding_crushed_or_inverted)
{
    const Vec3 stretches[] = {{1, 1, 1}, {1.8, 0.8, 1}, {0.5, 0.6, 0.7}, {1.2, 1, -0.4}};
    Random random = {3};
    for (int trial = 0; trial < 32; trial++) {
        Probe probe = {0};
        SolidMaterial *material = add_tetrahedron(&probe, &random);
        material->damping = 0.02 * (trial / 4 % 2);
        material->yield_strain = 0.03 * (trial / 8 % 2);
        material->poisson = trial / 16 ? 0.49 : material->poisson;
        probe_open(&probe, "cpu");
        Field positions = stretched(&probe.start, stretches[trial % 4]);
        positions = shaken(&positions, &random, 0.05);
        positions = turned(&positions, mat3_from_euler_degrees(random_vec3(&random, 180)));
        probe.start = shaken(&probe.start, &random, 0.1);
        Field forces = probe_forces(&probe, &positions);
        Field slopes = energy_slopes(&probe, &positions);
        assert_below(field_difference(&forces, &slopes), 1e-3);
        probe_free(&probe);
    }
}

TEST(damping_does_not_resist_a_turn_of_a_strained_tetrahedron)
{
    Random random = {4};
    Probe probe = {0};
    add_tetrahedron(&probe, &random)->damping = 1;
    probe_open(&probe, "cpu");
    probe.start = shaken(&probe.start, &random, 0.1);
    Mat3 turn = mat3_from_euler_degrees(vec3(70, -100, 30));
    Field expected = probe_forces(&probe, &probe.start);
    expected = turned(&expected, turn);
    Field positions = turned(&probe.start, turn);
    Field forces = probe_forces(&probe, &positions);
    assert_below(field_difference(&forces, &expected), 1e-3);
    probe_free(&probe);
}

TEST(hessian_is_semi_definite_and_finite_in_any_shape)
{
    const Vec3 stretches[] = {{0, 0, 0},  {1, 0, 0},    {1, 1, 0},
                              {1, 1, -1}, {-1, -1, -1}, {20, 0.2, 0.1}};
    Random random = {5};
    Probe probe = {0};
    add_tetrahedron(&probe, &random)->yield_strain = 0.05;
    probe_open(&probe, "cpu");
    for (int trial = 0; trial < 240; trial++) {
        Field positions = stretched(&probe.start, stretches[trial % 6]);
        positions = shaken(&positions, &random, 0.2 * (trial / 6 % 4));
        Field move = shaken(&(Field){0}, &random, 1);
        Field product = probe_hessian_times(&probe, &positions, &move);
        Field forces = probe_forces(&probe, &positions);
        assert_above(field_dot(&move, &product), 0);
        assert_true(isfinite(field_dot(&forces, &forces)));
    }
    probe_free(&probe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hessian_is_the_dense_stiffness_matrix_turned_with_the_tetrahedron),
        cmocka_unit_test(
            force_is_the_dense_stiffness_matrix_times_the_displacement_without_rotation),
        cmocka_unit_test(
            forces_match_differences_of_the_energy_when_damped_yielding_crushed_or_inverted),
        cmocka_unit_test(damping_does_not_resist_a_turn_of_a_strained_tetrahedron),
        cmocka_unit_test(hessian_is_semi_definite_and_finite_in_any_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
