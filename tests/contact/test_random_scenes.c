/* With arguments, runs that many scenes from that seed: `contact_random_scenes 200 1 [DEVICE
 * [TESTS]]`. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/simulation/rigids.h"
#include "tests/simulation/rods.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum {
    FRAMES = 12,
    SCENES_BY_DEFAULT = 8,
    RIGID_SCENES_BY_DEFAULT = 2,
    /* A frame that has failed down to the shortest steps takes over a thousand. */
    STALLING_ITERATIONS = 500 * FRAMES,
};

/* m/s: nothing starts or is driven at over a tenth of this. A light needle may be flicked nearly so
 * fast. */
static const double THROWN_SPEED = 200;

typedef struct Seeds {
    long count;
    long first;
    const char *device;
    bool is_verbose;
    bool has_rigids; /* besides cloth and colliders */
} Seeds;

static double log_between(Random *random, double low, double high)
{
    return exp(random_between(random, log(low), log(high)));
}

static Material random_material(Random *random, double size)
{
    Material material = {.density = log_between(random, 0.04, 0.8)};
    material.stretch[0] = log_between(random, 50, 5000);
    material.stretch[1] = material.stretch[0] * log_between(random, 0.3, 1);
    material.shear = material.stretch[1] * log_between(random, 0.05, 0.4);
    material.poisson = random_between(random, 0, 0.4);
    material.bend[0] = material.bend[1] = log_between(random, 1e-6, 1e-3);
    material.damping = log_between(random, 1e-4, 0.02);
    material.thickness = size * log_between(random, 0.0005, 0.008);
    material.friction = random_between(random, 0, 1);
    material.strain_limit = random_index(random, 4) == 0 ? 0.05 : 0;
    return material;
}

static bool is_far_left(Vec3 position)
{
    return position.x < 0 && fabs(position.y) < 0.1 * fabs(position.x);
}

/* The pins sweep through where the colliders are. */
static void send_pins_down(PinGroup *pins, Random *random, double size, double height)
{
    Vec3 end =
        vec3_add(vec3(0.35 * size, 0, -0.21 * size - height), random_vec3(random, 0.1 * size));
    assert_ok(array_push(&pins->motion.keys, (MotionKey){0}));
    assert_ok(array_push(&pins->motion.keys, (MotionKey){.time = FRAMES / 32.0, .translate = end}));
}

/* Sheets start in layers above the colliders, tilted too little to meet; or else steeply, among
 * them. */
static void add_sheet(Rig *rig, Random *random, double size, int layer, bool is_crossed)
{
    Vec2 extent =
        vec2(size * random_between(random, 0.5, 1), size * random_between(random, 0.5, 1));
    int columns = 1 + random_index(random, 7);
    Surface surface = sheet_surface(extent, columns, 1 + random_index(random, 7));
    surface_place(&surface, vec3(0, 0, 0), vec3(-extent.x / 2, -extent.y / 2, 0));
    Vec3 turn = random_vec3(random, is_crossed ? 30 : 3);
    turn.z = random_between(random, -180, 180);
    double height = size * (is_crossed ? random_between(random, -0.25, -0.1) : 0.06 + 0.12 * layer);
    surface_place(&surface, turn, vec3(0, 0, height));
    Cloth *cloth =
        rig_add_cloth(rig, surface, REST_UV, random_index(random, 4) == 0 ? is_far_left : NULL);
    if (cloth->pins.count > 0 && random_index(random, 2)) {
        send_pins_down(cloth->pins.items, random, size, height);
    }
    cloth->material = random_material(random, size);
    cloth->remesh = remesh_between(size * random_between(random, 0.05, 0.1), size * 0.3);
    cloth->remesh.mode =
        random_index(random, 4) ? REMESH_DYNAMIC : (RemeshMode)random_index(random, 3);
    cloth->velocity = random_vec3(random, 1);
    cloth->velocity.z = -log_between(random, 0.1, 8);
}

/* One surface that overlaps itself, as a body's does. */
static Surface two_balls(double radius)
{
    Surface both = ball_surface(radius, 4);
    Surface other = ball_surface(0.7 * radius, 3);
    surface_place(&other, vec3(0, 0, 0), vec3(1.3 * radius, 0, 0));
    for (int corner = 0; corner < 3 * other.faces.count; corner++) {
        other.faces.items[corner / 3].corners[corner % 3] += both.positions.count;
    }
    assert_ok(array_append(&both.positions, other.positions.items, other.positions.count));
    assert_ok(array_append(&both.faces, other.faces.items, other.faces.count));
    surface_free(&other);
    return both;
}

static Surface random_shape(Random *random, double size, bool may_overlap)
{
    switch (random_index(random, 5)) {
    case 3:
        return may_overlap ? two_balls(0.1 * size) : ball_surface(0.1 * size, 8);
    case 0:
        return ball_surface(0.2 * size, 3 + random_index(random, 4));
    case 1:
        return box_surface(vec3(0.3 * size, 0.2 * size, 0.15 * size));
    case 2: /* a needle */
        return box_surface(vec3(0.004 * size, 0.004 * size, 0.4 * size));
    default: /* an open blade */
        return sheet_surface(vec2(0.18 * size, 0.08 * size), 2, 1);
    }
}

static void make_it_throb(Collider *collider, Vec3 centre)
{
    for (int frame = 0; frame <= FRAMES; frame++) {
        for (int index = 0; index < collider->surface.positions.count; index++) {
            Vec3 point =
                vec3_lerp(centre, collider->surface.positions.items[index], 1 + 0.2 * sin(frame));
            assert_ok(array_push(&collider->sequence, point));
        }
    }
}

/* Colliders start below the sheets, and may cross each other. */
static void add_collider(Rig *rig, Random *random, double size)
{
    Surface surface = random_shape(random, size, true);
    Vec3 centre = random_vec3(random, 0.15 * size);
    centre.z = -0.21 * size;
    surface_place(&surface, random_vec3(random, 180), centre);
    Collider *collider = rig_add_collider(rig, surface, random_between(random, 0, 1));
    int motion = random_index(random, 4);
    if (motion == 0) {
        MotionKey end = {.time = FRAMES / 24.0, .translate = random_vec3(random, size / 4)};
        end.translate.z = size * random_between(random, 0, 2);
        end.rotate = random_vec3(random, 120);
        collider->motion.pivot = centre;
        assert_ok(array_push(&collider->motion.keys, (MotionKey){0}));
        assert_ok(array_push(&collider->motion.keys, end));
    } else if (motion == 1) {
        make_it_throb(collider, centre);
    } else if (motion == 2) { /* through the others, and into the floor */
        MotionKey end = {.time = FRAMES / 24.0, .translate = vec3_scale(centre, -2)};
        end.translate.z = -size * random_between(random, 0, 0.3);
        assert_ok(array_push(&collider->motion.keys, (MotionKey){0}));
        assert_ok(array_push(&collider->motion.keys, end));
    }
}

/* Rigid bodies start above the sheets, each at a height of its own, and some hang from a pivot. */
static void add_rigid(Rig *rig, Random *random, double size, int level)
{
    Surface surface = random_index(random, 3)
                          ? random_shape(random, size, false)
                          : box_surface(vec3(0.1 * size, 0.1 * size, 0.1 * size));
    for (int point = 0; point < surface.positions.count; point++) {
        surface.positions.items[point] = vec3_scale(surface.positions.items[point], 0.5);
    }
    Vec3 centre = random_vec3(random, 0.1 * size);
    centre.z = size * (0.5 + 0.22 * level);
    surface_place(&surface, random_vec3(random, 180), centre);
    Rigid *rigid = rig_add_rigid(rig, surface);
    rigid->mass *= log_between(random, 0.01, 1) / larger(size, 0.3);
    rigid->material.friction = random_between(random, 0, 1);
    rigid->material.restitution = random_index(random, 3) ? 0 : random_between(random, 0, 1);
    rigid->velocity = random_vec3(random, 0.3 * size);
    rigid->velocity.z = -size * log_between(random, 1, 6);
    rigid->spin = random_vec3(random, 10);
    if (random_index(random, 6) == 0) {
        rigid->pivot = rigid->surface.positions.items[0];
        pin_box(rigid, rigid->pivot, rigid->pivot)->until = random_between(random, 0, 1);
    }
}

/* A collider can crush cloth only against another, or against pins. */
static bool could_pinch(const Model *model)
{
    bool pinned = false;
    for (int cloth = 0; cloth < model->cloths.count; cloth++) {
        pinned |= model->cloths.items[cloth].pins.count > 0;
    }
    for (int rigid = 0; rigid < model->rigids.count; rigid++) {
        pinned |= model->rigids.items[rigid].pins.count > 0;
    }
    return model->colliders.count + pinned > 1;
}

/* Tells whether it starts crossed. */
static bool make_scene(Rig *made, long seed, bool has_rigids)
{
    Random random = {(uint64_t)seed};
    double size = log_between(&random, 0.1, 3);
    Rig rig = {.model = {.gravity = {0, 0, -9.81}, .air_density = 1.2 * random_index(&random, 2)}};
    rig.model.wind = random_vec3(&random, 3);
    bool is_crossed = random_index(&random, 3) == 0;
    for (int layer = random_index(&random, 3); layer >= 0; layer--) {
        add_sheet(&rig, &random, size, layer, is_crossed);
    }
    for (int left = random_index(&random, 4); left > 0; left--) {
        add_collider(&rig, &random, size);
    }
    if (random_index(&random, 3)) {
        rig_add_plane(&rig, -0.45 * size, random_between(&random, 0, 1));
    }
    for (int level = has_rigids ? random_index(&random, 4) : -1; level >= 0; level--) {
        add_rigid(&rig, &random, size, level);
    }
    *made = rig;
    return is_crossed;
}

/* Makes the next frame in a new simulation too, from the state alone. */
static void check_resuming(Rig *rig, long seed, bool has_rigids, const char *device)
{
    Rig fresh;
    make_scene(&fresh, seed, has_rigids);
    rig_open(&fresh, device, 2);
    rig_start(&fresh);
    assert_ok(state_copy_for_frame(&fresh.state, &rig->state, false, NULL));
    rig_run(&fresh, 1);
    rig_run(rig, 1);
    assert_same_states(&rig->state, &fresh.state);
    rig_free(&fresh);
}

static bool scene_is_clean(long seed, bool has_rigids, const char *device, bool verbose)
{
    Rig rig;
    bool is_crossed = make_scene(&rig, seed, has_rigids);
    rig_open(&rig, device, 1);
    rig_start(&rig);
    Audit audit = rig_run_audited(&rig, FRAMES);
    /* A needle that spins about itself needs many steps, each of which is solved at once. */
    int iterations = audit.iterations - (has_rigids ? audit.steps : 0);
    /* Even a calm frame has a remesh and a step. */
    bool clean = audit.crossings == 0 && audit.faults == 0 && audit.checks >= 2 * FRAMES &&
                 iterations < STALLING_ITERATIONS && audit.fastest < THROWN_SPEED &&
                 (is_crossed || !rig_warned(&rig, "starts_crossed")) &&
                 (could_pinch(&rig.model) || !rig_warned(&rig, "pinched"));
    if (verbose || !clean) {
        print_message(
            "seed %ld: %d iterations, %d crossings, %d faults, %d dents, %.0f m/s, stretch "
            "%.2f%s%s%s%s\n",
            seed, audit.iterations, audit.crossings, audit.faults, audit.dents, audit.fastest,
            rig_largest_stretch(&rig), rig_warned(&rig, "starts_crossed") ? ", starts crossed" : "",
            rig_warned(&rig, "pinched") ? ", pinched" : "",
            rig_warned(&rig, "not_converged") ? ", not converged" : "", clean ? "" : ": FAILED");
    }
    if (has_rigids) {
        check_resuming(&rig, seed, has_rigids, device);
    }
    rig_free(&rig);
    return clean;
}

static void nothing_crosses_in_random_scenes(void **state)
{
    const Seeds *seeds = *state;
    int failures = 0;
    for (long seed = seeds->first; seed < seeds->first + seeds->count; seed++) {
        failures += !scene_is_clean(seed, seeds->has_rigids, seeds->device, seeds->is_verbose);
    }
    assert_int_equal(failures, 0);
}

/* A wavy strand or a loop, in a layer of its own; or steeply, through whatever is there. */
static void add_rod(Rig *rig, Random *random, double size, double height, bool is_crossed)
{
    bool is_loop = random_index(random, 4) == 0;
    int count = (is_loop ? 6 : 2) + random_index(random, 20);
    Mat3 turn =
        mat3_from_euler_degrees(vec3(0, is_crossed * 40, random_between(random, -180, 180)));
    double wave = random_between(random, 0, 0.1);
    Vec3 points[32];
    for (int point = 0; point < count; point++) {
        double share = point / (count - 1.0);
        Vec3 flat = is_loop ? vec3(0.25 * cos(2 * PI * share), 0.2 * sin(2 * PI * share), 0)
                            : vec3(share - 0.5, wave * sin(9 * share), 0);
        points[point] = vec3_scale(vec3_add(mat3_apply(turn, flat), vec3(0, 0, height)), size);
    }
    Rod *rod = rig_add_rod(rig, points, count, size * log_between(random, 0.001, 0.012));
    rod->material = (RodMaterial){log_between(random, 200, 8000), log_between(random, 1e5, 1e10),
                                  log_between(random, 1e-4, 0.02), random_between(random, 0, 1)};
    rod->remesh.min_edge = size / 60;
    rod->velocity = random_vec3(random, 1);
    rod->velocity.z = -log_between(random, 0.1, 8);
    if (random_index(random, 3) == 0) {
        pin_rod(rod, 0, count > 2 && random_index(random, 2));
    }
}

static bool scene_with_rods_is_clean(long seed, const char *device, bool verbose)
{
    Random random = {(uint64_t)seed + (1U << 20)};
    double size = log_between(&random, 0.1, 3);
    Rig rig = {.model = {.gravity = {0, 0, -9.81}, .air_density = 1.2 * random_index(&random, 2)}};
    rig.model.wind = random_vec3(&random, 3);
    bool is_crossed = random_index(&random, 5) == 0;
    if (random_index(&random, 2)) {
        add_sheet(&rig, &random, size, 0, false);
    }
    for (int layer = 1 + random_index(&random, 3); layer >= 0; layer--) {
        add_rod(&rig, &random, size, is_crossed ? -0.1 + 0.04 * layer : 0.14 + 0.04 * layer,
                is_crossed);
    }
    for (int left = random_index(&random, 3); left > 0; left--) {
        add_collider(&rig, &random, size);
    }
    rig_add_plane(&rig, -0.45 * size, random_between(&random, 0, 1));
    for (int level = seed % 2 ? -1 : random_index(&random, 2); level >= 0; level--) {
        add_rigid(&rig, &random, size, level);
    }
    rig_open(&rig, device, 1);
    rig_start(&rig);
    RodAudit audit = rig_run_rods_audited(&rig, FRAMES);
    int spinning = rig.model.rigids.count > 0 ? audit.steps : 0; /* as a needle needs */
    bool clean = audit.crossings == 0 && audit.iterations - spinning < STALLING_ITERATIONS &&
                 (is_crossed || (audit.steps > 0 && !rig_warned(&rig, "starts_crossed")));
    if (verbose || !clean) {
        print_message("rods, seed %ld: %d iterations, %d steps checked, %d crossings%s%s%s%s\n",
                      seed, audit.iterations, audit.steps, audit.crossings,
                      rig_warned(&rig, "starts_crossed") ? ", starts crossed" : "",
                      rig_warned(&rig, "pinched") ? ", pinched" : "",
                      rig_warned(&rig, "not_converged") ? ", not converged" : "",
                      clean ? "" : ": FAILED");
    }
    rig_free(&rig);
    return clean;
}

static void nor_with_rods_and_each_frame_resumes_to_the_same_bytes(void **state)
{
    const Seeds *seeds = *state;
    int failures = 0;
    for (long seed = seeds->first; seed < seeds->first + (seeds->count + 1) / 2; seed++) {
        failures += !scene_with_rods_is_clean(seed, seeds->device, seeds->is_verbose);
    }
    assert_int_equal(failures, 0);
}

static void nor_with_rigid_bodies(void **state)
{
    nothing_crosses_in_random_scenes(state);
}

int main(int argument_count, char **arguments)
{
    Seeds seeds = {.count = SCENES_BY_DEFAULT, .first = 1, .device = "cpu"};
    if (argument_count >= 3) {
        seeds = (Seeds){.count = strtol(arguments[1], NULL, 10),
                        .first = strtol(arguments[2], NULL, 10),
                        .device = argument_count > 3 ? arguments[3] : "cpu",
                        .is_verbose = true};
    }
    if (argument_count > 4) {
        cmocka_set_test_filter(arguments[4]);
    }
    Seeds rigids = seeds;
    rigids.has_rigids = true;
    rigids.count = argument_count >= 3 ? seeds.count : RIGID_SCENES_BY_DEFAULT;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(nothing_crosses_in_random_scenes, &seeds),
        cmocka_unit_test_prestate(nor_with_rods_and_each_frame_resumes_to_the_same_bytes, &seeds),
        cmocka_unit_test_prestate(nor_with_rigid_bodies, &rigids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
