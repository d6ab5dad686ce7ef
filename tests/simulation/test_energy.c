/* Random scenes that nothing drives never gain energy. Give a count and a first seed for more. */
#include <stdlib.h>

#include "base/math/eigen3.h"
#include "tests/simulation/solids.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum {
    SCENES_BY_DEFAULT = 18,
    FRAMES = 36
};

/* Shares of the most that has been in play: for one object, and for two, whose errors cannot be
 * told apart. Besides, in J/kg, a rise of 10 micrometres. */
static const double ROUNDING_SHARES[] = {1e-3, 5e-3};
static const double ROUNDING = 1e-4;

typedef struct Seeds {
    long count, first;
} Seeds;

/* Isotropic plane stress on Green strain. The scenes' cloth has no bending. */
static double face_energy(const Material *material, const PackedFace *face, const Vec3 *positions)
{
    Vec3 a = vec3_sub(positions[face->nodes[1]], positions[face->nodes[0]]);
    Vec3 b = vec3_sub(positions[face->nodes[2]], positions[face->nodes[0]]);
    Vec3 u = packed_rest(face, 1);
    Vec3 v = packed_rest(face, 2);
    double gram = vec3_length_squared(vec3_cross(u, v));
    double trace = (vec3_dot(a, a) * vec3_dot(v, v) + vec3_dot(b, b) * vec3_dot(u, u) -
                    2 * vec3_dot(a, b) * vec3_dot(u, v)) /
                   gram;
    double spread =
        sqrt(larger(square(trace / 2) - vec3_length_squared(vec3_cross(a, b)) / gram, 0));
    double first = (trace / 2 + spread - 1) / 2;
    double second = (trace / 2 - spread - 1) / 2;
    return sqrt(gram) / 4 * material->stretch[0] / (1 - square(material->poisson)) *
           (square(first) + square(second) + 2 * material->poisson * first * second);
}

/* Hooke's law on the principal stretches. */
static double tetrahedron_energy(const PackedTetrahedron *tetrahedron, const Vec3 *positions)
{
    const RestShape *rest = &tetrahedron->shape;
    const int *nodes = tetrahedron->nodes;
    Vec3 x = vec3_scale(vec3_sub(positions[nodes[1]], positions[nodes[0]]), 1 / rest->bx);
    Vec3 y = vec3_sub(positions[nodes[2]], positions[nodes[0]]);
    y = vec3_scale(vec3_add_scaled(y, x, -rest->cx), 1 / rest->cy);
    Vec3 z = vec3_add_scaled(vec3_sub(positions[nodes[3]], positions[nodes[0]]), x, -rest->dx);
    z = vec3_scale(vec3_add_scaled(z, y, -rest->dy), 1 / rest->dz);
    Eigen3 squares =
        sym3_eigen(sym3_add(sym3_add(sym3_outer(x, 1), sym3_outer(y, 1)), sym3_outer(z, 1)));
    double sum = 0;
    double sum_of_squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        sum += sqrt(squares.values[axis]) - 1;
        sum_of_squares += square(sqrt(squares.values[axis]) - 1);
    }
    double poisson = tetrahedron->material->poisson;
    double shear = tetrahedron->material->young / (2 + 2 * poisson);
    return rest_shape_volume(rest) * shear *
           (sum_of_squares + poisson / (1 - 2 * poisson) * square(sum));
}

/* J/kg */
typedef struct Energies {
    double kinetic, total;
} Energies;

static Energies energies_of(const Rig *rig, const State *state)
{
    Packed packed = rig_pack(rig, state);
    const Vec3 *positions = packed.positions.items;
    double mass = 0;
    double kinetic = 0;
    double stored = 0;
    for (int node = 0; node < packed.masses.count; node++) {
        double own = packed.masses.items[node];
        mass += own;
        kinetic += own * vec3_length_squared(packed.velocities[VELOCITY_NOW].items[node]) / 2;
        stored -= own * vec3_dot(rig->model.gravity, positions[node]);
    }
    for (int index = 0; index < packed.faces.count; index++) {
        const PackedFace *face = &packed.faces.items[index];
        const Cloth *cloth = &rig->model.cloths.items[face->cloth];
        double volume = vec3_dot(positions[face->nodes[0]],
                                 vec3_cross(positions[face->nodes[1]], positions[face->nodes[2]]));
        stored += face_energy(&cloth->material, face, positions) - cloth->pressure * volume / 6;
    }
    for (int index = 0; index < packed.tetrahedra.count; index++) {
        stored += tetrahedron_energy(&packed.tetrahedra.items[index], positions);
    }
    packed_free(&packed);
    return (Energies){kinetic / mass, (kinetic + stored) / mass};
}

static double random_scale(Random *random, double low, double high)
{
    return exp(random_between(random, log(low), log(high)));
}

static Solid *add_block(Rig *rig, Random *random, double size, Vec3 centre)
{
    Surface surface = box_surface(vec3(size, 0.7 * size, 0.5 * size));
    surface_place(&surface, random_vec3(random, 180), centre);
    Solid *solid = rig_fill_solid(rig, surface, size / 3);
    solid->material.young = random_scale(random, 1e6 * size, 2e11);
    double frequency = sqrt(solid->material.young / solid->material.density) / size;
    solid->material.damping =
        random_index(random, 4) == 0 ? 0 : random_scale(random, 0.01, 10) / frequency;
    return solid;
}

static bool is_corner(Vec3 position)
{
    return position.x == 0 && position.y == 0;
}

static Cloth *add_sheet(Rig *rig, Random *random, double size, Vec3 corner, PinTest *is_pinned)
{
    Surface surface = sheet_surface(vec2(size, size), 8, 8);
    surface_place(&surface, vec3(0, 0, 0), corner);
    Cloth *cloth = rig_add_cloth(rig, surface, REST_SHAPE, is_pinned);
    Material *material = &cloth->material;
    material->stretch[0] = material->stretch[1] = random_scale(random, 200, 2e4);
    material->shear = material->stretch[0] / (2 + 2 * material->poisson);
    material->bend[0] = material->bend[1] = 0;
    if (random_index(random, 2) == 0) {
        cloth->remesh = remesh_between(size / 20, size / 4);
    }
    return cloth;
}

static bool is_rim(Vec3 position)
{
    return fabs(position.x - 0.2) > 0.199 || fabs(position.y - 0.2) > 0.199;
}

static void make_scene(Rig *rig, long seed)
{
    Random random = {(uint64_t)seed};
    double size = random_scale(&random, 0.03, 1);
    Collider floor = {.kind = COLLIDER_PLANE, .normal = {0, 0, 1}, .friction = 0.5};
    rig->model.gravity = vec3(0, 0, -9.81);
    rig->model.air_density = 1.2 * random_index(&random, 2);
    switch (seed % 6) {
    case 0: /* thrown on the floor */
        add_block(rig, &random, size, vec3(0, 0, size + 0.2))->velocity = random_vec3(&random, 2);
        assert_ok(array_push(&rig->model.colliders, floor));
        break;
    case 1: { /* swinging by a corner */
        Solid *solid = add_block(rig, &random, size, vec3(0, 0, 0));
        double height = solid->mesh.positions.items[0].z;
        pin_layer(solid, height, height);
        break;
    }
    case 2: /* meeting in space, and tumbling off */
        rig->model.gravity = vec3(0, 0, 0);
        add_block(rig, &random, size, vec3(-0.7 * size, 0, 0))->velocity = vec3(10 * size, 0, 0);
        add_block(rig, &random, size, vec3(0.7 * size, 0.3 * size, 0));
        break;
    case 3:
        add_sheet(rig, &random, larger(size, 0.1), vec3(0, 0, 0), is_corner);
        break;
    case 4: /* blown into a dome */
        add_sheet(rig, &random, 0.4, vec3(0, 0, 0), is_rim)->pressure =
            random_scale(&random, 3, 500);
        break;
    default: /* a block and a sheet, dropped together */
        add_block(rig, &random, 0.05, vec3(0.2, 0.2, 0.2));
        add_sheet(rig, &random, 0.4, vec3(0, 0, 0), is_rim)->remesh.mode = REMESH_OFF;
    }
    rig->model.fps = round(random_scale(&random, 12, 120));
}

typedef struct Ledger {
    const Rig *rig;
    double allowed; /* J/kg: the total that the next frame may have */
    double last;
} Ledger;

/* A new mesh has another energy, which is no step's doing. */
static Status count_remesh(void *context, const Mesh *mesh)
{
    Ledger *ledger = context;
    if (ledger->rig->model.cloths.items[0].remesh.mode != REMESH_OFF) {
        Mesh copy = *mesh;
        State state = {.meshes = {.items = &copy, .count = 1}};
        ledger->allowed += energies_of(ledger->rig, &state).total - ledger->last;
    }
    return STATUS_OK;
}

static void check_scene(Rig *rig, long seed, int frames)
{
    rig_start(rig);
    Energies energies = energies_of(rig, &rig->state);
    Ledger ledger = {rig, energies.total, energies.total};
    rig->output.watcher = (SimulationWatcher){.remesh_ends = count_remesh, .context = &ledger};
    double in_play = energies.kinetic;
    for (int frame = 1; frame <= frames; frame++) {
        rig_run(rig, 1);
        energies = energies_of(rig, &rig->state);
        in_play = larger(in_play, energies.kinetic);
        double rise = energies.total - ledger.allowed;
        if (!(rise <= ROUNDING_SHARES[model_soft_count(&rig->model) - 1] * in_play + ROUNDING)) {
            fail_msg("seed %ld, frame %d: a rise of %g J/kg, of %g", seed, frame, rise, in_play);
        }
        /* Contact's barrier holds energy that is not counted here, and may give it back. */
        ledger.last = energies.total;
        ledger.allowed = rig->output.report.contacts > 0 ? ledger.allowed : energies.total;
    }
    rig->output.watcher = (SimulationWatcher){0};
}

static void energy_never_rises_where_nothing_drives_it(void **fixture)
{
    const Seeds *seeds = *fixture;
    for (long seed = seeds->first; seed < seeds->first + seeds->count; seed++) {
        Rig rig = {0};
        make_scene(&rig, seed);
        check_scene(&rig, seed, FRAMES);
        rig_free(&rig);
    }
}

/* Each is a limp sheet at the top of its swing, where BDF2's error exceeds its kinetic energy. */
TEST(a_sheet_that_stops_at_the_top_of_a_swing_has_gained_nothing)
{
    const long seeds[] = {861, 963, 2073};
    for (int index = 0; index < ARRAY_LENGTH(seeds); index++) {
        Rig rig = {0};
        make_scene(&rig, seeds[index]);
        check_scene(&rig, seeds[index], FRAMES);
        rig_free(&rig);
    }
}

/* Floats cannot meet this tolerance. The breath of wind keeps the frame's own budget out of it. */
TEST(steps_that_all_fail_add_no_energy_and_do_not_stay_short)
{
    for (long seed = 1; seed <= 6; seed++) {
        Rig rig = {0};
        make_scene(&rig, seed);
        rig.model.fps = 24;
        rig.model.solver.tolerance = 1e-12;
        rig.model.air_density = 1.2;
        rig.model.wind = vec3(1e-9, 0, 0);
        check_scene(&rig, seed, 8);
        assert_true(rig_warned(&rig, "not_converged"));
        assert_below(rig.output.report.steps, 16);
        rig_free(&rig);
    }
}

int main(int argument_count, char **arguments)
{
    Seeds seeds = {SCENES_BY_DEFAULT, 1};
    if (argument_count == 3) {
        seeds = (Seeds){strtol(arguments[1], NULL, 10), strtol(arguments[2], NULL, 10)};
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(energy_never_rises_where_nothing_drives_it, &seeds),
        cmocka_unit_test(a_sheet_that_stops_at_the_top_of_a_swing_has_gained_nothing),
        cmocka_unit_test(steps_that_all_fail_add_no_energy_and_do_not_stay_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
