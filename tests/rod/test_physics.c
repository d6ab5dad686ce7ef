/* Rods against closed forms. */
#include "rod/elements/stiffness.h"
#include "tests/simulation/audit.h"
#include "tests/simulation/rods.h"
#include "tests/simulation/solids.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

static const double GRAVITY = 9.81;

static Rig on_earth(void)
{
    return (Rig){.model = {.gravity = {0, 0, -GRAVITY}}};
}

static const RodState *first_rod(const Rig *rig)
{
    return &rig->state.rods.items[0];
}

static Vec3 tip_of(const Rig *rig)
{
    const RodState *state = first_rod(rig);
    return state->positions.items[state->edges.items[state->edges.count - 1].ends[1]];
}

/* The tip of a level cantilever of length 1, whose weight is `load` times its stiffness. */
static Vec3 elastica_tip(double load)
{
    const int steps = 2000;
    double curvatures[2] = {0, load / 2};
    Vec3 tip = {0};
    for (int shot = 0; shot < 40; shot++) {
        double first = (curvatures[0] + curvatures[1]) / 2;
        double curvature = first;
        double angle = 0;
        tip = (Vec3){0};
        for (int step = 0; step < steps; step++) {
            angle += curvature / steps;
            curvature -= load * (1 - (step + 0.5) / steps) * cos(angle) / steps;
            tip = vec3_add_scaled(tip, vec3(cos(angle), 0, -sin(angle)), 1.0 / steps);
        }
        curvatures[curvature > 0] = first;
    }
    return tip;
}

static void check_cantilever(const char *device, double young, double radius, double length)
{
    Rig rig = on_earth();
    Rod *rod = rig_add_straight_rod(&rig, vec3(-length / 50, 0, 0), vec3(length, 0, 0), 51, radius);
    rod->material.young = young;
    rod->material.damping = 0.3;
    pin_rod(rod, 0, 1);
    rig_open(&rig, device, 1);
    rig_start(&rig);
    rig_run(&rig, 96);
    Vec3 exact =
        elastica_tip(1000 * rod_section(rod) * GRAVITY * pow(length, 3) / rod_bend_stiffness(rod));
    assert_below(vec3_distance(vec3_scale(tip_of(&rig), 1 / length), exact), -0.01 * exact.z);
    rig_free(&rig);
}

TEST(a_cantilever_is_the_elastica)
{
    check_cantilever("cpu", 1e7, 0.005, 0.2);
    check_cantilever("cpu", 1e9, 0.005, 1.5);
    check_cantilever("cpu", 2e11, 0.001, 1);
    check_cantilever("cpu", 4e9, 5e-5, 0.1);
}

TEST(so_it_is_on_opencl)
{
    check_cantilever("opencl", 1e8, 0.005, 0.3);
}

/* By Castigliano's theorem, with each arm's own weight. The first arm twists. */
TEST(a_bent_cantilever_twists_its_clamp)
{
    Rig rig = on_earth();
    Rod *rod =
        rig_add_rod(&rig, (Vec3[]){{-0.01, 0, 0}, {0, 0, 0}, {0.2, 0, 0}, {0.2, 0.2, 0}}, 4, 0.005);
    rod->material.young = 1e9;
    rod->material.damping = 0.02;
    pin_rod(rod, 0, 1);
    rig_start(&rig);
    rig_run(&rig, 24);
    double unit = 1000 * rod_section(rod) * GRAVITY * pow(0.2, 4) / rod_bend_stiffness(rod);
    double sag = unit * (1.0 / 8 + 1.0 / 8 + 1.0 / 3 + 0.5 / 0.75);
    assert_near(-tip_of(&rig).z / sag, 1, 0.03);
    rig_free(&rig);
}

TEST(a_rope_hangs_as_a_catenary)
{
    Rig rig = on_earth();
    rig.model.air_density = 20;
    const double length = 2 * sinh(1);
    Rod *rod = rig_add_straight_rod(&rig, vec3(-1, 0, 0), vec3(length - 1, 0, 0), 1, 0.001);
    pin_rod(rod, 0, 0);
    pin_move(pin_rod(rod, 1, 1), 2, vec3(2 - length, 0, 0), (Vec3){0});
    rig_start(&rig);
    rig_run(&rig, 120);
    for (int node = 0; node < first_rod(&rig)->positions.count; node++) {
        Vec3 at = first_rod(&rig)->positions.items[node];
        assert_near(at.z, cosh(at.x) - cosh(1), 0.01 * (cosh(1) - 1));
    }
    rig_free(&rig);
}

static Surface post_surface(double radius, int sides)
{
    Surface post = {0};
    for (int corner = 0; corner < 2 * sides; corner++) {
        double angle = PI * (corner - corner % 2) / sides;
        assert_ok(array_push(&post.positions,
                             vec3(radius * cos(angle), corner % 2 - 0.5, radius * sin(angle))));
        assert_ok(array_push(&post.faces, (Triangle){{corner, (corner + 1) % (2 * sides),
                                                      (corner + 2) % (2 * sides)}}));
    }
    return post;
}

/* m: how far the short end rises once it has stretched, when the long one is `share` of the longest
 * that would hold. */
static double capstan_slip(double share, double friction, int sides)
{
    const double radius = 0.001;
    const double reach = 0.1 + radius;
    double ratio = exp(friction * PI);
    double holding = ratio + reach * (1 + ratio) * 2 * friction / (1 + square(friction));
    Vec3 points[33] = {{-reach, 0, -1}, [32] = {reach, 0, -share * holding}};
    for (int point = 0; point <= 30; point++) {
        points[1 + point] = vec3(-reach * cos(PI * point / 30), 0, reach * sin(PI * point / 30));
    }
    Rig rig = on_earth();
    rig_add_rod(&rig, points, 33, radius)->material.damping = 0.002;
    rig_add_collider(&rig, post_surface(reach - radius, sides), friction);
    rig_start(&rig);
    rig_run(&rig, 8);
    double settled = first_rod(&rig)->positions.items[0].z;
    rig_run(&rig, 20);
    double slip = first_rod(&rig)->positions.items[0].z - settled;
    rig_free(&rig);
    return slip;
}

TEST(a_rope_over_a_post_slips_at_eulers_ratio)
{
    assert_below(capstan_slip(0.95, 0.3, 64), 0.001);
    assert_above(capstan_slip(1.05, 0.3, 64), 0.05);
    assert_below(capstan_slip(0.95, 0.2, 37), 0.001);
    assert_above(capstan_slip(1.05, 0.2, 37), 0.05);
}

TEST(an_overhand_knot_pulls_tight_and_stays_a_knot)
{
    const double radius = 0.005;
    Vec3 points[43];
    for (int point = 0; point <= 40; point++) {
        double t = 0.5 + (2 * PI - 1) * point / 40;
        double out = 2 + cos(3 * t);
        points[1 + point] = vec3_scale(vec3(out * sin(2 * t), out * cos(2 * t), sin(3 * t)), 0.02);
    }
    points[0] = vec3_add(points[1], vec3(0.1, 0.02, 0));
    points[42] = vec3_add(points[41], vec3(-0.1, 0.02, 0));
    Rig rig = {0};
    Rod *rod = rig_add_rod(&rig, points, 43, radius);
    rod->material = (RodMaterial){.density = 1000, .young = 1e7, .damping = 0.002, .friction = 0.2};
    /* A tight knot takes up a little over ten diameters. */
    double pull = (rod->length - (points[0].x - points[42].x) - 22 * radius) / 2;
    pin_move(pin_rod(rod, 0, 0), 1, vec3(pull, 0, 0), (Vec3){0});
    pin_move(pin_rod(rod, 42, 42), 1, vec3(-pull, 0, 0), (Vec3){0});
    rig_start(&rig);
    RodAudit audit = rig_run_rods_audited(&rig, 26);
    assert_int_equal(audit.crossings, 0);
    assert_true(audit.steps >= 26 && rig.warnings.count == 0);
    double least = rod_least_distance(rod, first_rod(&rig)) / (2 * radius);
    assert_true(least > 0.7 && least < 1);
    rig_free(&rig);
}

/* m: how far a straight rod strays when one of its clamps turns by a share of Greenhill's angle,
 * at which the torque is 2.86 pi times its stiffness over its length. */
static double stray_when_twisted(double share)
{
    Rig rig = {.model = {.gravity = {0, 0, -0.01}}};
    Rod *rod = rig_add_straight_rod(&rig, vec3(-0.01, 0, 0), vec3(0.31, 0, 0), 32, 0.004);
    rod->material.damping = 0.002;
    rod->remesh.mode = REMESH_OFF;
    pin_rod(rod, 0, 1);
    pin_move(pin_rod(rod, 31, 32), 0.5, (Vec3){0}, vec3(share * 2.86 * 180 / 0.75, 0, 0));
    rig_start(&rig);
    rig_run(&rig, 36);
    double stray = 0;
    for (int node = 0; node < first_rod(&rig)->positions.count; node++) {
        Vec3 at = first_rod(&rig)->positions.items[node];
        stray = larger(stray, hypot(at.y, at.z));
    }
    rig_free(&rig);
    return stray;
}

TEST(a_twisted_rod_buckles_at_greenhills_torque)
{
    assert_below(stray_when_twisted(0.85), 2e-4);
    assert_above(stray_when_twisted(1.15), 2e-3);
}

/* Then the air's force across it is that of its weight, all along. */
TEST(a_hanging_rope_leans_straight_in_the_wind)
{
    Rig rig = on_earth();
    rig.model.air_density = 1.2;
    rig.model.wind = vec3(4, 0, 0);
    Rod *rod = rig_add_straight_rod(&rig, vec3(0, 0, 0), vec3(0, 0, -0.3), 1, 0.0005);
    pin_rod(rod, 0, 0);
    rig_start(&rig);
    rig_run(&rig, 96);
    double lean = atan2(tip_of(&rig).x, -tip_of(&rig).z);
    double drag = 0.5 * 1.2 * 1.2 * 2 * rod->radius * square(4 * cos(lean));
    assert_near(drag / (1000 * rod_section(rod) * GRAVITY * sin(lean)), 1, 0.02);
    rig_free(&rig);
}

TEST(a_ring_and_a_fork_keep_their_shape_on_the_floor)
{
    SCRATCH Vec3Array points = {0};
    SCRATCH SegmentArray edges = {0};
    for (int point = 0; point < 24; point++) {
        assert_ok(array_push(&points,
                             vec3(0.1 * cos(PI * point / 12), 0.1 * sin(PI * point / 12), 0.05)));
        assert_ok(array_push(&edges, (Segment){{point, (point + 1) % 24}}));
    }
    assert_ok(array_push(&points, vec3(0.3, 0, 0.05)));
    assert_ok(array_push(&edges, (Segment){{0, 24}}));
    Rig rig = on_earth();
    rig_add_rods(&rig, &points, &edges, 0.004)->material.damping = 0.002;
    rig_add_plane(&rig, 0, 0.5);
    rig_start(&rig);
    rig_run(&rig, 24);
    const RodState *state = first_rod(&rig);
    for (int node = 0; node < state->places.count; node++) {
        Vec3 rest = rod_rest_at(rig.model.rods.items, state->places.items[node]);
        assert_below(vec3_distance(state->positions.items[node], vec3(rest.x, rest.y, 0.004)),
                     3e-4);
    }
    rig_free(&rig);
}

TEST(a_rope_is_fine_over_a_post_and_coarse_again_once_off_it)
{
    Rig rig = on_earth();
    Rod *rod = rig_add_straight_rod(&rig, vec3(-0.5, 0, 0.025), vec3(0.5, 0, 0.025), 256, 0.001);
    rod->material.damping = 0.002;
    rig.model.air_density = 30;
    PinGroup *pins = pin_rod(rod, 0, 0);
    assert_ok(array_push(&pins->motion.keys, (MotionKey){.time = 1.5}));
    assert_ok(array_push(&pins->motion.keys, (MotionKey){.time = 3, .translate = {-1, 0, 0}}));
    rig_add_collider(&rig, post_surface(0.02, 32), 0.3);
    rig_start(&rig);
    assert_int_equal(first_rod(&rig)->edges.count, 16);
    assert_int_equal(rig_run_rods_audited(&rig, 36).crossings, 0);
    const RodState *state = first_rod(&rig);
    int finest = 0;
    for (int edge = 0; edge < state->edges.count; edge++) {
        finest = rod_span_length(rod, state->spans.items[edge]) <
                         rod_span_length(rod, state->spans.items[finest])
                     ? edge
                     : finest;
    }
    assert_below(rod_span_length(rod, state->spans.items[finest]), 0.008);
    assert_below(vec3_length(state->positions.items[state->edges.items[finest].ends[0]]), 0.04);
    int draped = state->edges.count;
    rig_run(&rig, 120);
    assert_true(draped > 26 && first_rod(&rig)->edges.count < 26);
    rig_free(&rig);
}

TEST(a_wire_that_starts_through_a_ball_comes_out)
{
    Random random = {1};
    for (int trial = 0; trial < 40; trial++) {
        Rig rig = {0};
        Vec3 way = vec3_unit(random_vec3(&random, 1));
        Vec3 middle = random_vec3(&random, 0.005);
        Rod *rod = rig_add_straight_rod(&rig, vec3_add_scaled(middle, way, -0.08),
                                        vec3_add_scaled(middle, way, 0.3), 24, 0.002);
        rod->material.young = 1e10;
        rig_add_collider(&rig, ball_surface(0.05, 6), 0.8);
        rig_start(&rig);
        assert_false(rig_warned(&rig, "starts_crossed"));
        const Vec3Array *positions = &first_rod(&rig)->positions;
        for (int node = 0; node < positions->count; node++) {
            assert_above(vec3_length(positions->items[node]), 0.045);
        }
        rig_free(&rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cantilever_is_the_elastica),
        cmocka_unit_test(so_it_is_on_opencl),
        cmocka_unit_test(a_bent_cantilever_twists_its_clamp),
        cmocka_unit_test(a_rope_hangs_as_a_catenary),
        cmocka_unit_test(a_rope_over_a_post_slips_at_eulers_ratio),
        cmocka_unit_test(an_overhand_knot_pulls_tight_and_stays_a_knot),
        cmocka_unit_test(a_twisted_rod_buckles_at_greenhills_torque),
        cmocka_unit_test(a_hanging_rope_leans_straight_in_the_wind),
        cmocka_unit_test(a_ring_and_a_fork_keep_their_shape_on_the_floor),
        cmocka_unit_test(a_rope_is_fine_over_a_post_and_coarse_again_once_off_it),
        cmocka_unit_test(a_wire_that_starts_through_a_ball_comes_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
