#include "mesh/adjacency.h"
#include "tests/remesh/workpiece.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

static const double ROLL_RADIUS = 0.15;

typedef Vec3 Field(Vec3 start);

static Vec3 unmoved(Vec3 start)
{
    return start;
}

static Vec3 still(Vec3 start)
{
    return vec3_scale(start, 0);
}

/* Bends x round the y axis without stretching. */
static Vec3 rolled(Vec3 start)
{
    double angle = start.x / ROLL_RADIUS;
    return vec3(ROLL_RADIUS * sin(angle), start.y, ROLL_RADIUS * cos(angle));
}

static Vec3 turned(Vec3 start)
{
    return vec3_add(mat3_apply(mat3_from_euler_degrees(vec3(70, -20, 130)), start), vec3(5, 6, 7));
}

static void pose(Workpiece *piece, Field *position, Field *velocity)
{
    FOR_EACH_NODE (&piece->mesh, handle) {
        Node *node = mesh_node(&piece->mesh, handle);
        Address address = mesh_vert(&piece->mesh, node->first_vert)->address;
        Vec3 start = reference_position(piece->reference, address);
        node->position = position(start);
        for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
            node->velocities[kind] = vec3_scale(velocity(start), 1 + kind);
        }
    }
}

static void follow(Workpiece *piece, Field *position, Field *velocity, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        pose(piece, position, velocity);
        workpiece_adapt(piece);
    }
}

static Workpiece *started_sheet(void)
{
    Workpiece *piece =
        workpiece_create(specimen_sheet(4), REST_UV, NULL, dynamic_settings(0.01, 0.2));
    workpiece_start(piece);
    return piece;
}

static double worst_miss(const Workpiece *piece, Field *position)
{
    double worst = 0;
    FOR_EACH_VERT (&piece->mesh, vert) {
        Vec3 start = reference_position(piece->reference, mesh_vert(&piece->mesh, vert)->address);
        worst = larger(worst, vec3_distance(mesh_position_of(&piece->mesh, vert), position(start)));
    }
    return worst;
}

TEST(faces_stretch_along_a_fold_and_resolve_it_across)
{
    Workpiece *piece = started_sheet();
    /* Sizing aims at 85% of this, which is 17 degrees. */
    piece->job.settings.max_angle = radians(20);
    follow(piece, rolled, still, 12);
    Measures measures = workpiece_measure(piece);
    assert_below(measures.longest_extent.x, 1.25 * ROLL_RADIUS * radians(17));
    assert_below(2.5 * measures.mean_extent.x, measures.mean_extent.y);
    /* Equilateral faces, with every edge at its limit, would be 290. */
    assert_below(piece->mesh.faces.count, 1300);
    assert_below(measures.widest_angle, 160);
    assert_near(measures.area, 1, 1e-12);
    workpiece_free(piece);
}

/* Round the line x = -y, gently. */
static Vec3 rolled_on_the_bias(Vec3 start)
{
    Vec3 point = rolled(vec3_scale(vec3(start.x + start.y, start.y - start.x, 0), sqrt(0.5) / 2));
    return vec3_scale(point, 2);
}

static int diagonals_across_the_roll(const Mesh *mesh)
{
    int count = 0;
    FOR_EACH_EDGE (mesh, edge) {
        const VertHandle *verts = mesh_edge(mesh, edge)->verts;
        Vec3 along = vec3_sub(mesh_rest_of(mesh, verts[1]), mesh_rest_of(mesh, verts[0]));
        count += along.x * along.y > 1e-6;
    }
    return count;
}

TEST(diagonals_turn_along_a_fold_where_the_sizing_is_round)
{
    Workpiece *piece =
        workpiece_create(specimen_sheet(10), REST_UV, NULL, dynamic_settings(0.145, 0.145));
    assert_true(diagonals_across_the_roll(&piece->mesh) >= 50);
    follow(piece, rolled_on_the_bias, still, 3);
    assert_int_equal(piece->mesh.faces.count, 200);
    assert_int_equal(diagonals_across_the_roll(&piece->mesh), 0);
    workpiece_free(piece);
}

TEST(resting_cloth_keeps_its_mesh)
{
    Workpiece *piece = started_sheet();
    follow(piece, rolled, still, 20);
    int generations = 0;
    for (int pass = -1; pass <= 1; pass += 2) {
        FOR_EACH_EDGE (&piece->mesh, edge) {
            generations += pass * (int)edge.generation;
        }
        follow(piece, rolled, still, 10);
    }
    assert_int_equal(generations, 0);
    workpiece_free(piece);
}

TEST(a_mesh_coarsens_again_when_its_fold_goes)
{
    Workpiece *piece = started_sheet();
    follow(piece, rolled, still, 4);
    assert_true(piece->mesh.faces.count > 500);
    follow(piece, unmoved, still, 12);
    assert_below(piece->mesh.faces.count, 300);
    workpiece_free(piece);
}

TEST(a_fine_flat_input_coarsens_at_once)
{
    Workpiece *piece =
        workpiece_create(specimen_sheet(60), REST_UV, NULL, dynamic_settings(0.01, 0.2));
    workpiece_adapt(piece);
    assert_below(piece->mesh.faces.count, 200);
    assert_true(workpiece_measure(piece).least_angle > 10);
    assert_near(workpiece_measure(piece).area, 1, 1e-12);
    workpiece_free(piece);
}

static Vec3 squeezed(Vec3 start)
{
    return vec3(start.x, start.y * 0.99, 0);
}

static Vec3 pulled(Vec3 start)
{
    return vec3(start.x, start.y * 1.01, 0);
}

TEST(compression_refines_along_itself_and_tension_does_not)
{
    Workpiece *piece = started_sheet();
    int faces = piece->mesh.faces.count;
    follow(piece, pulled, still, 1);
    assert_int_equal(piece->mesh.faces.count, faces);
    follow(piece, squeezed, still, 1);
    Measures measures = workpiece_measure(piece);
    assert_near(measures.longest_extent.y, 0.035, 0.005);
    assert_true(measures.longest_extent.x > 0.1);
    workpiece_free(piece);
}

static Vec3 flapping(Vec3 start)
{
    return vec3(3 + sin(9 * start.y), 0, 30 * square(start.x));
}

TEST(a_velocity_gradient_refines_where_it_is_steep)
{
    Workpiece *piece = started_sheet();
    follow(piece, unmoved, flapping, 2);
    int nodes[2] = {0, 0};
    FOR_EACH_NODE (&piece->mesh, node) {
        nodes[mesh_node(&piece->mesh, node)->position.x > 0.5]++;
    }
    assert_true(nodes[1] > 2 * nodes[0]);
    workpiece_free(piece);
}

TEST(an_extra_term_refines_several_levels_in_one_call)
{
    Workpiece *piece = started_sheet();
    ARRAY(Sym3) extra = {0};
    while (extra.count < piece->mesh.faces.slots) {
        assert_ok(array_push(&extra, sym3_isotropic(1 / square(0.02))));
    }
    piece->job.extra_sizing = extra.items;
    workpiece_adapt(piece);
    assert_below(workpiece_measure(piece).longest_edge, 0.02);
    assert_true(workpiece_measure(piece).longest_edge > 0.01);
    array_free(&extra);
    workpiece_free(piece);
}

static Vec3 mean_velocity(const Mesh *mesh, int kind)
{
    Vec3 sum = {0, 0, 0};
    double area = 0;
    FOR_EACH_NODE (mesh, node) {
        FOR_EACH_FACE_SPOKE (mesh, node, spoke) {
            double share = mesh_rest_area(mesh, spoke.face);
            sum = vec3_add_scaled(sum, mesh_node(mesh, node)->velocities[kind], share);
            area += share;
        }
    }
    return vec3_scale(sum, 1 / area);
}

static Vec3 drifting(Vec3 start)
{
    return vec3(1 + 0.1 * sin(7 * start.x), 0.2 * square(start.y), 0);
}

TEST(refining_and_coarsening_keep_momentum_and_cloth)
{
    Surface surfaces[2] = {specimen_patchwork(12), specimen_tube(16, 6)};
    for (int i = 0; i < 2; i++) {
        Workpiece *piece =
            workpiece_create(surfaces[i], REST_SHAPE, NULL, dynamic_settings(0.02, 0.3));
        double uv_area = workpiece_measure(piece).uv_area;
        for (int frame = 0; frame < 12; frame++) {
            pose(piece, unmoved, frame < 2 ? flapping : drifting);
            Vec3 before = mean_velocity(&piece->mesh, frame % VELOCITY_KINDS);
            workpiece_adapt(piece);
            Vec3 after = mean_velocity(&piece->mesh, frame % VELOCITY_KINDS);
            assert_below(vec3_distance(before, after), 1e-11);
            assert_near(workpiece_measure(piece).uv_area, uv_area, 1e-12);
        }
        workpiece_free(piece);
    }
}

TEST(a_curved_rest_shape_that_only_turns_keeps_its_mesh)
{
    Workpiece *piece =
        workpiece_create(specimen_torus(24, 12), REST_SHAPE, NULL, dynamic_settings(0.03, 0.4));
    workpiece_start(piece);
    Mesh before = mesh_make();
    assert_ok(mesh_copy(&before, &piece->mesh, NULL));
    follow(piece, turned, still, 10);
    assert_int_equal(piece->mesh.edges.count, before.edges.count);
    assert_memory_equal(piece->mesh.edges.generations, before.edges.generations,
                        before.edges.slots * sizeof(uint32_t));
    mesh_free(&before);
    workpiece_free(piece);
}

TEST(a_remesh_breaks_the_seal_that_lets_a_copy_take_only_the_nodes)
{
    Workpiece *piece =
        workpiece_create(specimen_torus(24, 12), REST_SHAPE, NULL, dynamic_settings(0.03, 0.4));
    workpiece_start(piece);
    Mesh *mesh = &piece->mesh;
    Mesh copy = mesh_make();
    uint64_t last = 0;
    for (int round = 0; round < 3; round++) {
        follow(piece, turned, flapping, 1);
        uint64_t sum = mesh_layout_checksum(mesh, 1);
        assert_int_not_equal(sum, last);
        last = sum;
        mesh_seal(mesh, NULL);
        assert_int_equal(mesh_layout_checksum(mesh, 1), sum);
        for (int move = 0; move < 2; move++) {
            mesh_node(mesh, mesh_node_from(mesh, 0))->position.x += 1e-6;
            assert_ok(mesh_copy(&copy, mesh, NULL));
            assert_memory_equal(copy.nodes.items, mesh->nodes.items,
                                mesh->nodes.slots * sizeof(Node));
            assert_memory_equal(copy.verts.items, mesh->verts.items,
                                mesh->verts.slots * sizeof(Vert));
            assert_memory_equal(copy.faces.items, mesh->faces.items,
                                mesh->faces.slots * sizeof(Face));
        }
    }
    mesh_free(&copy);
    workpiece_free(piece);
}

TEST(rough_rest_shapes_keep_their_cloth_and_stay_free_of_strain)
{
    Random random = {8};
    for (int trial = 0; trial < 60; trial++) {
        Surface surface = specimen_rough(&random);
        double size = sqrt(surface_area(&surface));
        Workpiece *piece =
            workpiece_create(surface, REST_SHAPE, NULL, dynamic_settings(size / 25, size / 4));
        workpiece_start(piece);
        for (int frame = 0; frame < 6; frame++) {
            follow(piece, turned, frame == 0 ? flapping : still, 1);
            assert_below(worst_miss(piece, turned), 1e-9);
        }
        assert_near(workpiece_measure(piece).uv_area, 1, 1e-6);
        workpiece_free(piece);
    }
}

TEST(remeshing_a_turned_rest_shape_adds_no_strain)
{
    Workpiece *piece =
        workpiece_create(specimen_torus(24, 12), REST_SHAPE, NULL, dynamic_settings(0.05, 0.4));
    workpiece_start(piece);
    int faces = piece->mesh.faces.count;
    follow(piece, turned, flapping, 1);
    assert_true(piece->mesh.faces.count > 2 * faces);
    assert_below(worst_miss(piece, turned), 1e-12);
    workpiece_free(piece);
}

/* A chord of 0.045 would miss the roll by 1.7 mm. */
TEST(new_nodes_bulge_towards_the_fold)
{
    Workpiece *piece = started_sheet();
    follow(piece, rolled, still, 6);
    piece->job.settings.max_angle /= 2;
    follow(piece, rolled, still, 1);
    double radii = 0;
    FOR_EACH_NODE (&piece->mesh, node) {
        Vec3 position = mesh_node(&piece->mesh, node)->position;
        radii += fabs(hypot(position.x, position.z) - ROLL_RADIUS);
    }
    assert_below(radii / piece->mesh.nodes.count, 1e-4);
    workpiece_free(piece);
}

TEST(pinned_new_nodes_go_on_the_chord)
{
    int pins[25];
    for (int i = 0; i < 25; i++) {
        pins[i] = i < 2 ? 0 : NO_PIN;
    }
    Workpiece *piece =
        workpiece_create(specimen_sheet(4), REST_UV, pins, dynamic_settings(0.01, 0.3));
    follow(piece, rolled, flapping, 1);
    int pinned = 0;
    FOR_EACH_VERT (&piece->mesh, vert) {
        const Node *node = mesh_node(&piece->mesh, mesh_node_of(&piece->mesh, vert));
        Vec3 rest = mesh_rest_of(&piece->mesh, vert);
        assert_int_equal(node->pin, rest.y == 0 && rest.x <= 0.25 ? 0 : NO_PIN);
        if (node->pin == 0) {
            Vec3 chord = vec3_lerp(rolled(vec3(0, 0, 0)), rolled(vec3(0.25, 0, 0)), 4 * rest.x);
            assert_below(vec3_distance(node->position, chord), 1e-15);
            pinned++;
        }
    }
    assert_true(pinned > 2);
    workpiece_free(piece);
}

TEST(results_are_the_same_with_threads_and_a_new_remesher)
{
    Workpiece *pieces[2];
    Pool *pool = NULL;
    assert_ok(pool_create(3, &pool));
    for (int i = 0; i < 2; i++) {
        pieces[i] = started_sheet();
        pieces[i]->job.pool = i ? pool : NULL;
        for (int frame = 0; frame < 6; frame++) {
            follow(pieces[i], rolled, frame < 3 ? flapping : drifting, 1);
            if (i) {
                remesher_free(pieces[i]->remesher);
                assert_ok(remesher_create(&pieces[i]->remesher));
            }
        }
    }
    assert_same_mesh(&pieces[0]->mesh, &pieces[1]->mesh);
    pool_free(pool);
    workpiece_free(pieces[0]);
    workpiece_free(pieces[1]);
}

/* A guard that refuses at random, and a watcher that checks what was done against it. */
typedef struct Witness {
    Random random;
    double refusals; /* as a share */
    Mesh before;
    Operation allowed;
    int done[4];
    int patience; /* operations until it cancels */
} Witness;

static bool guard(void *context, const Mesh *mesh, const Operation *operation)
{
    Witness *witness = context;
    if (random_between(&witness->random, 0, 1) < witness->refusals) {
        return false;
    }
    witness->allowed = *operation;
    assert_ok(mesh_copy(&witness->before, mesh, NULL));
    return true;
}

static Status watch(void *context, const Mesh *mesh, const Operation *operation,
                    const MeshDiff *diff)
{
    Witness *witness = context;
    assert_int_equal(operation->kind, witness->allowed.kind);
    assert_true(HANDLES_EQUAL(operation->edge, witness->allowed.edge));
    assert_diff_is_real(&witness->before, mesh, diff);
    if (operation->kind == OPERATION_SPLIT) {
        Vec3 position = mesh_node(mesh, diff->added.nodes.items[0])->position;
        assert_near(vec3_distance(position, witness->allowed.position), 0, 0);
    } else if (operation->kind == OPERATION_COLLAPSE) {
        assert_true(HANDLES_EQUAL(diff->removed.nodes.items[0], witness->allowed.ends[0]));
    }
    witness->done[operation->kind]++;
    return --witness->patience == 0 ? STATUS_CANCELLED : STATUS_OK;
}

static Workpiece *witnessed(Witness *witness, RemeshSettings settings)
{
    Workpiece *piece = workpiece_create(specimen_patchwork(12), REST_UV, NULL, settings);
    piece->job.guard = (RemeshGuard){.allows = guard, .context = witness};
    piece->job.watcher = (MeshWatcher){.operation_done = watch, .context = witness};
    return piece;
}

TEST(each_operation_is_guarded_and_then_reported_with_its_own_diff)
{
    Witness witness = {.random = {7}, .refusals = 0.3};
    Workpiece *piece = witnessed(&witness, static_settings(0.15));
    workpiece_start(piece);
    piece->job.settings = dynamic_settings(0.03, 0.3);
    follow(piece, rolled, still, 3);
    for (int kind = 0; kind < 4; kind++) {
        assert_true(witness.done[kind] > 10);
    }
    mesh_free(&witness.before);
    workpiece_free(piece);
}

TEST(a_guard_that_refuses_everything_stops_everything)
{
    Witness witness = {.refusals = 2};
    Workpiece *piece = witnessed(&witness, static_settings(0.01));
    int faces = piece->mesh.faces.count;
    workpiece_start(piece);
    piece->job.settings = dynamic_settings(0.01, 0.3);
    follow(piece, rolled, flapping, 1);
    assert_int_equal(witness.patience, 0);
    assert_int_equal(piece->mesh.faces.count, faces);
    workpiece_free(piece);
}

TEST(a_cancel_ends_the_remesh_and_leaves_a_valid_mesh)
{
    Witness witness = {.patience = 50};
    Workpiece *piece = witnessed(&witness, static_settings(0.01));
    Error error;
    assert_int_equal(remesh_start(piece->remesher, &piece->job, &error), STATUS_CANCELLED);
    assert_int_equal(witness.patience, 0);
    assert_valid(&piece->mesh);
    mesh_free(&witness.before);
    workpiece_free(piece);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faces_stretch_along_a_fold_and_resolve_it_across),
        cmocka_unit_test(diagonals_turn_along_a_fold_where_the_sizing_is_round),
        cmocka_unit_test(resting_cloth_keeps_its_mesh),
        cmocka_unit_test(a_mesh_coarsens_again_when_its_fold_goes),
        cmocka_unit_test(a_fine_flat_input_coarsens_at_once),
        cmocka_unit_test(compression_refines_along_itself_and_tension_does_not),
        cmocka_unit_test(a_velocity_gradient_refines_where_it_is_steep),
        cmocka_unit_test(an_extra_term_refines_several_levels_in_one_call),
        cmocka_unit_test(refining_and_coarsening_keep_momentum_and_cloth),
        cmocka_unit_test(a_curved_rest_shape_that_only_turns_keeps_its_mesh),
        cmocka_unit_test(a_remesh_breaks_the_seal_that_lets_a_copy_take_only_the_nodes),
        cmocka_unit_test(rough_rest_shapes_keep_their_cloth_and_stay_free_of_strain),
        cmocka_unit_test(remeshing_a_turned_rest_shape_adds_no_strain),
        cmocka_unit_test(new_nodes_bulge_towards_the_fold),
        cmocka_unit_test(pinned_new_nodes_go_on_the_chord),
        cmocka_unit_test(results_are_the_same_with_threads_and_a_new_remesher),
        cmocka_unit_test(each_operation_is_guarded_and_then_reported_with_its_own_diff),
        cmocka_unit_test(a_guard_that_refuses_everything_stops_everything),
        cmocka_unit_test(a_cancel_ends_the_remesh_and_leaves_a_valid_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
