#include "cloth/elements/shell.h"
#include "tests/simulation/probe.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

/* m: small beside the 4 cm edges, and large beside a float's rounding of them. */
static const double NUDGE = 2e-5;

static Field random_field(Random *random, int nodes, double reach)
{
    Field field = {0};
    for (int node = 0; node < nodes; node++) {
        field.at[node] = random_vec3(random, reach);
    }
    return field;
}

/* An uneven dome of an orthotropic, damped fabric. */
static Cloth *add_dome(Probe *probe, Random *random)
{
    Surface surface = sheet_surface(vec2(0.2, 0.15), 5, 4);
    for (int index = 0; index < surface.positions.count; index++) {
        Vec3 *position = &surface.positions.items[index];
        position->z = -3 * (square(position->x - 0.1) + square(position->y - 0.07));
        *position = vec3_add(*position, random_vec3(random, 0.006));
    }
    Cloth *cloth = rig_add_cloth(&probe->rig, surface, REST_SHAPE, NULL);
    cloth->material = (Material){.density = 1e4,
                                 .stretch = {700, 300},
                                 .shear = 90,
                                 .poisson = 0.25,
                                 .bend = {0.03, 0.01},
                                 .damping = 0.004};
    return cloth;
}

static void remove_stretch(Cloth *cloth)
{
    cloth->material.stretch[0] = cloth->material.stretch[1] = cloth->material.shear = 0;
}

static void remove_bending(Cloth *cloth)
{
    cloth->material.bend[0] = cloth->material.bend[1] = 0;
    cloth->material.ripple_damping = 0;
}

static void add_inertia_and_air(Probe *probe, Random *random)
{
    for (int node = 0; node < probe->nodes; node++) {
        probe->loads[node] = (NodeLoad){.inertia = 200, .air = 0.002, .drag = 4e4, .slow = 0.001};
        probe->loads[node].target = random_vec3(random, 0.003);
        probe->loads[node].normal = vec3_unit(random_vec3(random, 1));
    }
}

static Field deformed(const Probe *probe, Random *random, double scale, double noise)
{
    Field scaled = field_add(&probe->start, &probe->start, scale - 1);
    Field offsets = random_field(random, probe->nodes, noise);
    return field_add(&scaled, &offsets, 1);
}

/* Minus the central difference of the forces: the true Hessian times `move`. */
static Field force_difference(Probe *probe, const Field *positions, const Field *move)
{
    Field ahead = field_add(positions, move, 1);
    Field behind = field_add(positions, move, -1);
    ahead = probe_forces(probe, &ahead);
    behind = probe_forces(probe, &behind);
    Field difference = field_add(&behind, &ahead, -1);
    return field_add(&difference, &difference, -0.5);
}

static void check_forces_against_energy(Probe *probe, Random *random)
{
    /* Some faces are crushed enough to jam, and others are past any limit. */
    Field positions = deformed(probe, random, 0.95, 0.005);
    Field forces = probe_forces(probe, &positions);
    Field differences = {0};
    for (int index = 0; index < 3 * probe->nodes; index++) {
        Vec3 axis = vec3(index % 3 == 0, index % 3 == 1, index % 3 == 2);
        Field move = {0};
        move.at[index / 3] = vec3_scale(axis, NUDGE);
        double rise = probe_energy_change(probe, &positions, &move);
        move.at[index / 3] = vec3_scale(axis, -NUDGE);
        rise -= probe_energy_change(probe, &positions, &move);
        differences.at[index / 3] =
            vec3_add_scaled(differences.at[index / 3], axis, -rise / (2 * NUDGE));
    }
    assert_below(field_difference(&forces, &differences), 2e-3);
}

TEST(forces_match_differences_of_the_energy)
{
    enum {
        STRETCH,
        LIMIT,
        BENDING,
        INERTIA_AND_AIR,
        TERMS
    };
    for (int term = 0; term < TERMS; term++) {
        Random random = {11U + (unsigned)term};
        Probe probe = {0};
        Cloth *cloth = add_dome(&probe, &random);
        cloth->material.strain_limit = term == LIMIT ? 0.02 : 0;
        if (term != BENDING) {
            remove_bending(cloth);
        }
        if (term >= BENDING) {
            remove_stretch(cloth);
        }
        probe_open(&probe, "cpu");
        if (term == INERTIA_AND_AIR) {
            add_inertia_and_air(&probe, &random);
        }
        check_forces_against_energy(&probe, &random);
        probe_free(&probe);
    }
}

TEST(stretch_hessian_matches_differences_of_the_force_under_tension)
{
    /* No limit, one that a single principal strain passes in places, and one that both pass. */
    const double limits[] = {0, 0.1, 0.01};
    for (int index = 0; index < ARRAY_LENGTH(limits); index++) {
        Random random = {21};
        Probe probe = {0};
        Cloth *cloth = add_dome(&probe, &random);
        remove_bending(cloth);
        cloth->material.strain_limit = limits[index];
        probe_open(&probe, "cpu");
        add_inertia_and_air(&probe, &random);
        Field positions = deformed(&probe, &random, 1.1, 0.0007);
        Field move = random_field(&random, probe.nodes, NUDGE / 4);
        Field product = probe_hessian_times(&probe, &positions, &move);
        Field truth = force_difference(&probe, &positions, &move);
        assert_below(field_difference(&product, &truth), 3e-3);
        probe_free(&probe);
    }
}

/* The angle at a face's side, in double. */
static double side_angle(const Packed *packed, const Field *positions, int index, int side)
{
    const PackedFace *face = &packed->faces.items[index];
    int across = face->across[side];
    if (across == NO_SIDE) {
        return 0;
    }
    Vec3 start = positions->at[face->nodes[side]];
    Vec3 end = positions->at[face->nodes[(side + 1) % 3]];
    Vec3 corner = positions->at[face->nodes[(side + 2) % 3]];
    Vec3 wing = positions->at[packed->faces.items[across / 3].nodes[(across + 2) % 3]];
    return dihedral_angle(triangle_normal(start, end, corner), triangle_normal(end, start, wing),
                          vec3_unit(vec3_sub(end, start)));
}

/* move . (Hessian times move) of undamped bending, in its parts, from differences of the angles. */
typedef struct BendingForms {
    double gradients; /* the products of the angles' gradients */
    double curvature; /* the moments times the angles' second derivatives: dropped */
    double bound;     /* what stands in for the first */
} BendingForms;

static void add_face_forms(const Probe *probe, const Field fields[3], int face,
                           const float *bending, BendingForms *forms)
{
    double tilts[3];
    double rates[3];
    double bends[3];
    for (int side = 0; side < 3; side++) {
        double angles[3];
        for (int index = 0; index < 3; index++) {
            angles[index] = side_angle(&probe->packed, &fields[index], face, side);
        }
        double share = bending[BENDING_SHARE + side];
        tilts[side] = share * (angles[1] - side_angle(&probe->packed, &probe->start, face, side));
        rates[side] = share * (angles[2] - angles[0]) / 2;
        bends[side] = share * (angles[2] - 2 * angles[1] + angles[0]);
        forms->bound += bending[BENDING_HINGE + side] * square((angles[2] - angles[0]) / 2) / 2;
    }
    for (int side = 0; side < 3; side++) {
        int next = (side + 1) % 3;
        double own = bending[BENDING_OWN + side];
        double shared = bending[BENDING_NEXT + side];
        forms->gradients += own * square(rates[side]) + 2 * shared * rates[side] * rates[next];
        forms->curvature += own * tilts[side] * bends[side] +
                            shared * (tilts[side] * bends[next] + tilts[next] * bends[side]);
    }
}

static BendingForms bending_forms(const Probe *probe, const Field *positions, const Field *move)
{
    Plate plates[2 * PROBE_NODES];
    float fields[BENDING_FIELDS];
    for (int face = 0; face < probe->packed.faces.count; face++) {
        plates[face] =
            shell_measure(&probe->packed, &probe->rig.model, face, &(ShellFabric){0}, fields);
    }
    Field path[3] = {field_add(positions, move, -1), *positions, field_add(positions, move, 1)};
    BendingForms forms = {0};
    for (int face = 0; face < probe->packed.faces.count; face++) {
        shell_join(&probe->packed, plates, face, fields);
        add_face_forms(probe, path, face, fields, &forms);
    }
    return forms;
}

TEST(bending_hessian_matches_differences_of_the_force_before_it_is_bounded)
{
    Random random = {31};
    Probe probe = {0};
    Cloth *cloth = add_dome(&probe, &random);
    remove_stretch(cloth);
    cloth->material.damping = 0;
    cloth->material.ripple_damping = 0;
    probe_open(&probe, "cpu");
    for (int trial = 0; trial < 20; trial++) {
        Field positions = deformed(&probe, &random, 1, 0.006);
        Field move = random_field(&random, probe.nodes, NUDGE);
        BendingForms forms = bending_forms(&probe, &positions, &move);
        Field truth = force_difference(&probe, &positions, &move);
        Field product = probe_hessian_times(&probe, &positions, &move);
        assert_near(field_dot(&move, &truth) / (forms.gradients + forms.curvature), 1, 1e-3);
        assert_near(field_dot(&move, &product) / forms.bound, 1, 1e-3);
        assert_below(forms.gradients, forms.bound);
    }
    probe_free(&probe);
}

/* A dyad's normals are off by up to 1.5e-5, which must not reach a stiff plate's turning. */
TEST(bending_hessian_resists_a_turn_only_by_a_floats_rounding)
{
    Random random = {37};
    Probe probe = {0};
    Cloth *cloth = add_dome(&probe, &random);
    remove_stretch(cloth);
    cloth->material.bend[0] = cloth->material.bend[1] = 1;
    probe_open(&probe, "cpu");
    double squares = 0;
    for (int trial = 0; trial < 40; trial++) {
        Field positions = deformed(&probe, &random, 1, 0.001);
        Vec3 axis = vec3_unit(random_vec3(&random, 1));
        Field turn = {0};
        for (int node = 0; node < probe.nodes; node++) {
            turn.at[node] =
                vec3_cross(axis, vec3_sub(positions.at[node], positions.at[probe.nodes / 2]));
        }
        Field product = probe_hessian_times(&probe, &positions, &turn);
        squares += square(field_dot(&turn, &product)) / 40;
    }
    assert_below(sqrt(squares), 2.5e-4); /* J: exact normals beside the dyad give 8e-4 */
    probe_free(&probe);
}

/* Whether a Cholesky factorisation goes through; it overwrites the matrix. */
static bool is_positive_definite(double *matrix, int size)
{
    for (int pivot = 0; pivot < size; pivot++) {
        if (!(matrix[pivot * size + pivot] > 0)) {
            return false;
        }
        for (int row = pivot + 1; row < size; row++) {
            double factor = matrix[row * size + pivot] / matrix[pivot * size + pivot];
            for (int column = pivot + 1; column < size; column++) {
                matrix[row * size + column] -= factor * matrix[pivot * size + column];
            }
        }
    }
    return true;
}

typedef Field Product(Probe *probe, const Field *positions, const Field *move);

static bool product_is_semi_definite(Probe *probe, const Field *positions, Product *times)
{
    /* N/m: above a float's rounding of entries of some thousands. */
    const double allowance = 0.5;
    int size = 3 * probe->nodes;
    DoubleArray matrix = {0};
    for (int index = 0; index < size; index++) {
        Field move = {0};
        move.at[index / 3] =
            vec3_scale(vec3(index % 3 == 0, index % 3 == 1, index % 3 == 2), NUDGE);
        Field column = times(probe, positions, &move);
        column = field_add(&column, &move, allowance);
        for (int node = 0; node < probe->nodes; node++) {
            double values[3] = {column.at[node].x, column.at[node].y, column.at[node].z};
            assert_ok(array_append(&matrix, values, 3));
        }
    }
    bool definite = matrix.items && is_positive_definite(matrix.items, size);
    array_free(&matrix);
    return definite;
}

TEST(hessian_is_semi_definite_where_the_true_one_is_not)
{
    Random random = {41};
    Probe probe = {0};
    Cloth *cloth = add_dome(&probe, &random);
    cloth->material.bend[0] = cloth->material.bend[1] = 1e-4;
    probe_open(&probe, "cpu");
    Field crushed = deformed(&probe, &random, 0.8, 0.008);
    assert_false(product_is_semi_definite(&probe, &crushed, force_difference));
    assert_true(product_is_semi_definite(&probe, &crushed, probe_hessian_times));
    probe_free(&probe);
}

TEST(hessian_is_semi_definite_where_fabrics_meet)
{
    const Material regions[] = {{.damping = 0.1}, {.ripple_damping = 100}, {.shrink = {0.6, 0}}};
    for (const Material *region = regions; region < regions + ARRAY_LENGTH(regions); region++) {
        Random random = {43};
        Probe probe = {0};
        Cloth *cloth = add_dome(&probe, &random);
        remove_stretch(cloth);
        cloth->material.bend[0] = cloth->material.bend[1] = 1e-3;
        cloth->material.ripple_damping = 1;
        Material *other = rig_add_region(cloth);
        other->damping += region->damping;
        other->ripple_damping += region->ripple_damping;
        other->shrink[0] = region->shrink[0];
        probe_open(&probe, "cpu");
        Field bent = deformed(&probe, &random, 1, 0.008);
        assert_true(product_is_semi_definite(&probe, &bent, probe_hessian_times));
        probe_free(&probe);
    }
}

TEST(even_stretch_stores_the_energy_of_orthotropic_plane_stress)
{
    Probe probe = {0};
    Surface surface = sheet_surface(vec2(0.3, 0.2), 4, 3);
    Cloth *cloth = rig_add_cloth(&probe.rig, surface, REST_UV, NULL);
    cloth->material =
        (Material){.density = 0.1, .stretch = {900, 400}, .shear = 70, .poisson = 0.3};
    probe_open(&probe, "cpu");
    Field move = {0};
    for (int node = 0; node < probe.nodes; node++) {
        Vec3 at = probe.start.at[node];
        move.at[node] = vec3(0.02 * at.x + 0.05 * at.y, -0.01 * at.y, 0);
    }
    double warp = (square(1.02) - 1) / 2;
    double weft = (square(0.05) + square(0.99) - 1) / 2;
    double density =
        (900 * square(warp) + 400 * square(weft) + 2 * 0.3 * 600 * warp * weft) / (2 * 0.91) +
        70 * square(1.02 * 0.05) / 2;
    assert_near(probe_energy_change(&probe, &probe.start, &move) / (density * 0.3 * 0.2), 1, 1e-4);
    probe_free(&probe);
}

TEST(rigid_motion_far_from_the_origin_meets_no_force)
{
    Random random = {51};
    Probe probe = {0};
    add_dome(&probe, &random);
    probe_open(&probe, "cpu");
    Pose pose = {mat3_from_euler_degrees(vec3(20, -35, 50)), vec3(1000, -2000, 500)};
    Field moved = {0};
    for (int node = 0; node < probe.nodes; node++) {
        moved.at[node] = pose_apply(&pose, probe.start.at[node]);
        probe.start.at[node] = vec3_add(probe.start.at[node], pose.shift);
    }
    Field forces = probe_forces(&probe, &moved);
    /* A strain of one in a million would pull each node with 3e-5 N. */
    assert_below(sqrt(field_dot(&forces, &forces) / probe.nodes), 3e-5);
    probe_free(&probe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forces_match_differences_of_the_energy),
        cmocka_unit_test(stretch_hessian_matches_differences_of_the_force_under_tension),
        cmocka_unit_test(bending_hessian_matches_differences_of_the_force_before_it_is_bounded),
        cmocka_unit_test(bending_hessian_resists_a_turn_only_by_a_floats_rounding),
        cmocka_unit_test(hessian_is_semi_definite_where_the_true_one_is_not),
        cmocka_unit_test(hessian_is_semi_definite_where_fabrics_meet),
        cmocka_unit_test(even_stretch_stores_the_energy_of_orthotropic_plane_stress),
        cmocka_unit_test(rigid_motion_far_from_the_origin_meets_no_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
