#include "mesh/adjacency.h"
#include "mesh/mending/mend.h"
#include "tests/mesh/audit.h"
#include "tests/mesh/panels.h"
#include "tests/remesh/workpiece.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

static const Vec3 X
= {1, 0, 0};
static const Vec3 Y = {0, 1, 0};
static const double GAP = 0.01;

static Workpiece *mended_piece(Surface surface, RestKind rest, RemeshSettings settings)
{
    Mended mended = {0};
    WarningArray warnings = {0};
    Error error;
    assert_ok(surface_mend(&surface, (MendOptions){0}, "panels", &mended, &warnings, &error));
    Workpiece *piece = workpiece_create(mended.surface, rest, NULL, settings);
    mended.surface = (Surface){0};
    mended_free(&mended);
    array_free(&warnings);
    surface_free(&surface);
    return piece;
}

static void start(Workpiece *piece)
{
    Error error;
    assert_ok(remesh_start(piece->remesher, &piece->job, &error));
    assert_valid(&piece->mesh);
}

static Topology weld(Workpiece *piece, double within)
{
    Error error;
    assert_ok(remesh_weld(piece->remesher, &piece->job, within, &error));
    assert_valid(&piece->mesh);
    return topology_of(&piece->mesh);
}

static void assert_welds_into(Workpiece *piece, double within, int euler, int boundaries)
{
    Topology topology = weld(piece, within);
    assert_int_equal(topology.threads, 0);
    assert_int_equal(topology.euler, euler);
    assert_int_equal(topology.boundaries, boundaries);
}

/* Side by side, with the seam between x = 1 and 1 + GAP. The second is `height` tall. */
static Surface two_panels(int rows, int other_rows, double height)
{
    Surface surface = {0};
    Panel left = panel_add(&surface, vec3(0, 0, 0), X, Y, 2, rows);
    Panel right = panel_add(&surface, vec3(1 + GAP, 0, 0), X, vec3_scale(Y, height), 2, other_rows);
    panels_sew(&surface, left, 2, right, 0);
    return surface;
}

typedef struct Seam {
    int nodes[2]; /* on each side */
    int threads;
} Seam;

/* Of two_panels. Checks that threads join equal fractions of the seam, and nothing else. */
static Seam measure_seam(const Mesh *mesh, double height)
{
    Seam seam = {0};
    FOR_EACH_NODE (mesh, node) {
        Vec3 at = mesh_node(mesh, node)->position;
        bool left = fabs(at.x - 1) < 1e-12;
        seam.nodes[0] += left;
        seam.nodes[1] += fabs(at.x - 1 - GAP) < 1e-12;
        int threads = 0;
        FOR_EACH_SPOKE (mesh, node, spoke) {
            if (edge_is_thread(mesh_edge(mesh, spoke.edge))) {
                Vec3 far = mesh_position_of(mesh, spoke.far);
                assert_near(far.x, left ? 1 + GAP : 1, 1e-12);
                assert_near(far.y, left ? at.y * height : at.y / height, 1e-9);
                threads++;
            }
        }
        assert_true(threads <= 1);
        seam.threads += left * threads;
    }
    return seam;
}

static int assert_all_paired(const Mesh *mesh, double height)
{
    Seam seam = measure_seam(mesh, height);
    assert_int_equal(seam.nodes[0], seam.threads);
    assert_int_equal(seam.nodes[1], seam.threads);
    return seam.threads;
}

TEST(every_node_of_a_seam_gets_one_thread_at_its_own_height)
{
    for (int step = 0; step < 5; step++) {
        double edge = 0.031 * pow(1.7, step);
        Workpiece *piece = mended_piece(two_panels(3, 3, 1), REST_SHAPE, static_settings(edge));
        start(piece);
        assert_true(assert_all_paired(&piece->mesh, 1) > 1 / edge);
        assert_below(workpiece_measure(piece).longest_edge, edge);
        workpiece_free(piece);
    }
}

TEST(the_short_side_of_a_gather_follows_below_the_limit_only_if_forced)
{
    for (int forced = 0; forced < 2; forced++) {
        Workpiece *piece = mended_piece(two_panels(2, 2, 0.35), REST_SHAPE, static_settings(0.05));
        piece->job.force_split = forced;
        start(piece);
        Seam seam = measure_seam(&piece->mesh, 0.35);
        assert_below(workpiece_measure(piece).longest_edge, 0.05);
        assert_int_equal(seam.nodes[1], seam.threads);
        assert_true(forced ? seam.nodes[0] == seam.threads : seam.threads <= 0.35 / 0.025);
        workpiece_free(piece);
    }
}

TEST(a_side_with_fewer_nodes_between_its_threads_gets_matching_ones)
{
    Workpiece *piece = mended_piece(two_panels(2, 6, 1.3), REST_UV, static_settings(1));
    assert_int_equal(assert_all_paired(&piece->mesh, 1.3), 7);
    assert_near(workpiece_measure(piece).area, 2.3, 1e-12);
    workpiece_free(piece);
}

TEST(a_thread_with_vertices_in_its_middle_is_one_thread)
{
    Surface surface = two_panels(2, 2, 1);
    int middle = surface.positions.count;
    int end = surface.threads.items[1].ends[1];
    for (int i = 0; i < 2; i++) {
        assert_ok(array_push(&surface.positions, vec3(1, 0.5, 0.1 + i)));
    }
    surface.threads.items[1].ends[1] = middle;
    thread_add(&surface, middle + 1, middle);
    thread_add(&surface, end, middle + 1);
    Workpiece *piece = mended_piece(surface, REST_SHAPE, static_settings(0.1));
    start(piece);
    assert_true(assert_all_paired(&piece->mesh, 1) > 10);
    workpiece_free(piece);
}

static bool allows_at_random(void *context, const Mesh *mesh, const Operation *operation)
{
    (void)mesh;
    return operation->kind == OPERATION_SPLIT || random_index(context, 4) > 0;
}

static bool keeps_off_the_right(void *context, const Mesh *mesh, const Operation *operation)
{
    (void)context;
    return mesh_node(mesh, operation->ends[0])->position.x < 1 + GAP / 2;
}

static void coarsen(Workpiece *piece)
{
    Error error;
    piece->job.settings = dynamic_settings(2, 2);
    for (int round = 0; round < 30; round++) {
        assert_ok(remesh_adapt(piece->remesher, &piece->job, &error));
        assert_valid(&piece->mesh);
    }
}

TEST(seams_coarsen_in_pairs_down_to_the_inputs_threads_whatever_the_guard_refuses)
{
    Random random = {5};
    for (int guarded = 0; guarded < 2; guarded++) {
        Workpiece *piece = mended_piece(two_panels(3, 3, 1), REST_UV, static_settings(0.05));
        start(piece);
        piece->job.guard =
            (RemeshGuard){.allows = guarded ? allows_at_random : NULL, .context = &random};
        coarsen(piece);
        assert_int_equal(assert_all_paired(&piece->mesh, 1), 4);
        workpiece_free(piece);
    }
}

TEST(a_side_does_not_split_when_the_guard_refuses_its_partner)
{
    Workpiece *piece = mended_piece(two_panels(3, 3, 1), REST_UV, static_settings(0.1));
    piece->job.guard = (RemeshGuard){.allows = keeps_off_the_right};
    start(piece);
    assert_int_equal(assert_all_paired(&piece->mesh, 1), 4);
    workpiece_free(piece);
}

TEST(a_welded_seam_splits_and_collapses_along_both_of_its_sides)
{
    for (RestKind rest = REST_SHAPE; rest <= REST_UV; rest++) {
        Workpiece *piece = mended_piece(two_panels(8, 8, 1.05), rest, dynamic_settings(0.06, 0.06));
        Error error;
        assert_welds_into(piece, 0.1, 1, 1);
        assert_ok(remesh_adapt(piece->remesher, &piece->job, &error));
        assert_valid(&piece->mesh);
        assert_near(workpiece_measure(piece).area, 2.05, 1e-9);
        assert_below(workpiece_measure(piece).longest_edge, 0.08);
        FOR_EACH_VERT (&piece->mesh, handle) {
            const Vert *vert = mesh_vert(&piece->mesh, handle);
            if (HANDLE_IS_SET(vert->next_vert)) {
                double other = mesh_rest_of(&piece->mesh, vert->next_vert).y;
                assert_near(larger(vert->rest.y, other), 1.05 * smaller(vert->rest.y, other), 1e-9);
            }
        }
        coarsen(piece);
        assert_near(workpiece_measure(piece).area, 2.05, 1e-9);
        assert_true(piece->mesh.verts.count - piece->mesh.nodes.count < 5);
        workpiece_free(piece);
    }
}

TEST(a_panel_that_winds_against_its_neighbour_is_turned_over_and_welds)
{
    Surface surface = {0};
    Panel left = panel_add(&surface, vec3(0, 0, 0), X, Y, 2, 3);
    Panel right = panel_add(&surface, vec3(1.5 + GAP, 0, 0), vec3(-0.5, 0, 0), Y, 2, 3);
    panels_sew(&surface, left, 2, right, 2);
    Workpiece *piece = mended_piece(surface, REST_SHAPE, static_settings(0.2));
    start(piece);
    assert_welds_into(piece, 2 * GAP, 1, 1);
    FOR_EACH_FACE (&piece->mesh, face) {
        assert_true(mesh_world_cross(&piece->mesh, mesh_face(&piece->mesh, face)->verts).z > 0);
    }
    workpiece_free(piece);
}

/* Rolled round the y axis, to within a narrow slit. A twist of a half turn makes it one-sided. */
static Surface band(int columns, double twist)
{
    Surface surface = {0};
    Panel panel = panel_add(&surface, vec3(0, 0, 0), X, Y, columns, 2);
    for (int index = 0; index < surface.positions.count; index++) {
        Vec3 *at = &surface.positions.items[index];
        double angle = 2 * PI * at->x * (1 - GAP / 8);
        double radius = 1 + (at->y - 0.5) * sin(twist * at->x);
        *at = vec3(radius * cos(angle), (at->y - 0.5) * cos(twist * at->x), radius * sin(angle));
    }
    for (int row = 0; row <= 2; row++) {
        thread_add(&surface, panel_at(panel, 0, row),
                   panel_at(panel, columns, twist > 0 ? 2 - row : row));
    }
    return surface;
}

TEST(a_panel_sewn_to_itself_becomes_a_tube_with_both_ends_open)
{
    Workpiece *piece = mended_piece(band(12, 0), REST_SHAPE, static_settings(0.2));
    start(piece);
    assert_true(topology_of(&piece->mesh).threads > 5);
    assert_welds_into(piece, 2 * GAP, 0, 2);
    workpiece_free(piece);
}

TEST(a_one_sided_band_stays_valid_and_keeps_the_threads_that_cannot_weld)
{
    Workpiece *piece = mended_piece(band(24, PI), REST_SHAPE, static_settings(0.2));
    start(piece);
    assert_true(topology_of(&piece->mesh).threads > 5);
    assert_true(weld(piece, 2 * GAP).threads > 0);
    workpiece_free(piece);
}

/* Two panels that share their lowest two rows of positions, which leaves a slit above. */
static Surface dart(int rows)
{
    Surface surface = two_panels(rows, rows, 1);
    for (int row = 0; row < 2; row++) {
        const int *ends = surface.threads.items[row].ends;
        for (int corner = 0; corner < 3 * surface.faces.count; corner++) {
            int *position = &surface.faces.items[corner / 3].corners[corner % 3];
            *position = *position == ends[1] ? ends[0] : *position;
        }
    }
    surface.face_uvs.count = 0;
    return surface;
}

TEST(a_dart_is_threaded_down_to_its_tip_and_closes)
{
    for (int rows = 2; rows < 4; rows++) {
        Workpiece *piece = mended_piece(dart(rows), REST_SHAPE, static_settings(0.05));
        start(piece);
        assert_true(topology_of(&piece->mesh).threads >= 10);
        assert_welds_into(piece, 2 * GAP, 1, 1);
        workpiece_free(piece);
    }
}

TEST(three_panels_close_at_a_point_that_has_two_threads_or_three)
{
    for (int third = 0; third < 2; third++) {
        Surface surface = {0};
        Panel panels[3];
        for (int i = 0; i < 3; i++) {
            double angle = 2 * PI * i / 3;
            Vec3 across = vec3(cos(angle), sin(angle), 0);
            Vec3 up = vec3(cos(angle + 2 * PI / 3), sin(angle + 2 * PI / 3), 0);
            panels[i] =
                panel_add(&surface, vec3_scale(vec3_add(across, up), GAP), across, up, 2, 2);
        }
        for (int i = 0; i < 3; i++) {
            for (int step = i == 0 && !third; step <= 2; step++) {
                thread_add(&surface, panel_at(panels[i], 0, step),
                           panel_at(panels[(i + 1) % 3], step, 0));
            }
        }
        Workpiece *piece = mended_piece(surface, REST_SHAPE, static_settings(0.1));
        start(piece);
        assert_welds_into(piece, 3 * GAP, 1, 1);
        workpiece_free(piece);
    }
}

static Vec3 momentum_of(const Mesh *mesh)
{
    Vec3 sum = {0};
    FOR_EACH_FACE (mesh, face) {
        for (int corner = 0; corner < 3; corner++) {
            const Node *node =
                mesh_node(mesh, mesh_node_of(mesh, mesh_face(mesh, face)->verts[corner]));
            sum = vec3_add_scaled(sum, node->velocities[VELOCITY_NOW], mesh_rest_area(mesh, face));
        }
    }
    return sum;
}

TEST(a_pillow_closes_at_its_corners_and_keeps_its_momentum_with_remeshing_off)
{
    Random random = {6};
    for (int cells = 1; cells < 5; cells++) {
        Workpiece *piece =
            mended_piece(panels_pillow(cells, GAP), REST_UV, (RemeshSettings){.mode = REMESH_OFF});
        FOR_EACH_NODE (&piece->mesh, node) {
            mesh_node(&piece->mesh, node)->velocities[VELOCITY_NOW] = random_vec3(&random, 1);
        }
        Vec3 before = momentum_of(&piece->mesh);
        assert_int_equal(weld(piece, GAP / 2).threads, 4 * cells);
        assert_welds_into(piece, 2 * GAP, 2, 0);
        assert_below(vec3_distance(momentum_of(&piece->mesh), before), 1e-12);
        workpiece_free(piece);
    }
}

TEST(only_the_last_thread_of_a_seam_welds_from_farther)
{
    for (int open = 1; open <= 2; open++) {
        Surface surface = two_panels(4, 4, 1);
        for (int row = 0; row < open; row++) {
            surface.positions.items[surface.threads.items[row].ends[1]].x += 3 * GAP;
        }
        Workpiece *piece = mended_piece(surface, REST_UV, static_settings(1));
        assert_int_equal(weld(piece, 2 * GAP).threads, open == 1 ? 0 : 2);
        workpiece_free(piece);
    }
}

TEST(a_weld_goes_to_a_pin_and_never_moves_one)
{
    Surface surface = two_panels(2, 2, 1);
    int pins[18];
    for (int position = 0; position < 18; position++) {
        pins[position] = NO_PIN;
    }
    const Segment *threads = surface.threads.items;
    int pinned[4] = {threads[0].ends[0], threads[1].ends[1], threads[2].ends[0],
                     threads[2].ends[1]};
    for (int i = 0; i < 4; i++) {
        pins[pinned[i]] = 0;
    }
    Workpiece *piece = workpiece_create(surface, REST_UV, pins, static_settings(1));
    assert_int_equal(weld(piece, 2 * GAP).threads, 1);
    for (int i = 0; i < 4; i++) {
        const Node *node =
            mesh_node(&piece->mesh, mesh_node_from(&piece->mesh, (uint32_t)pinned[i]));
        Vec3 target = reference_position(piece->reference,
                                         mesh_vert(&piece->mesh, node->first_vert)->address);
        assert_int_equal(node->pin, 0);
        assert_near(vec3_distance(node->position, target), 0, 0);
    }
    workpiece_free(piece);
}

/* Mostly along the panels' sides, as seams are, but skewed, crossed, doubled or astray. */
static Surface carelessly_sewn(Random *random)
{
    Surface surface = {0};
    Panel panels[3];
    for (int i = 0; i < 3; i++) {
        Vec3 corner = vec3_add(random_vec3(random, 0.05), vec3(0, 0, 0.2 * i));
        int columns = 1 + random_index(random, 3);
        panels[i] = panel_add(&surface, corner, X, Y, columns, 1 + random_index(random, 3));
    }
    for (int seam = random_index(random, 5); seam >= 0; seam--) {
        Panel a = panels[random_index(random, 3)];
        Panel b = panels[random_index(random, 3)];
        int column = a.columns * random_index(random, 2);
        panels_sew(&surface, a, column, b, b.columns * random_index(random, 2));
    }
    for (int stray = random_index(random, 4); stray > 0; stray--) {
        int first = random_index(random, surface.positions.count);
        thread_add(&surface, first, random_index(random, surface.positions.count));
    }
    return surface;
}

TEST(any_threads_leave_a_valid_mesh_of_the_same_area)
{
    Random random = {8};
    Error error;
    for (int trial = 0; trial < 300; trial++) {
        RemeshSettings settings = trial % 2 ? static_settings(0.3) : dynamic_settings(0.2, 0.3);
        Workpiece *piece =
            mended_piece(carelessly_sewn(&random), trial % 3 ? REST_UV : REST_SHAPE, settings);
        piece->job.force_split = trial % 5 > 0;
        start(piece);
        for (int round = 0; round < 4; round++) {
            double edge = random_between(&random, 0.2, 1.5);
            weld(piece, 0.15 * round);
            piece->job.settings = dynamic_settings(edge, edge);
            assert_ok(remesh_adapt(piece->remesher, &piece->job, &error));
            assert_valid(&piece->mesh);
        }
        assert_near(workpiece_measure(piece).area, 3, 1e-9);
        workpiece_free(piece);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_node_of_a_seam_gets_one_thread_at_its_own_height),
        cmocka_unit_test(the_short_side_of_a_gather_follows_below_the_limit_only_if_forced),
        cmocka_unit_test(a_side_with_fewer_nodes_between_its_threads_gets_matching_ones),
        cmocka_unit_test(a_thread_with_vertices_in_its_middle_is_one_thread),
        cmocka_unit_test(
            seams_coarsen_in_pairs_down_to_the_inputs_threads_whatever_the_guard_refuses),
        cmocka_unit_test(a_side_does_not_split_when_the_guard_refuses_its_partner),
        cmocka_unit_test(a_welded_seam_splits_and_collapses_along_both_of_its_sides),
        cmocka_unit_test(a_panel_that_winds_against_its_neighbour_is_turned_over_and_welds),
        cmocka_unit_test(a_panel_sewn_to_itself_becomes_a_tube_with_both_ends_open),
        cmocka_unit_test(a_one_sided_band_stays_valid_and_keeps_the_threads_that_cannot_weld),
        cmocka_unit_test(a_dart_is_threaded_down_to_its_tip_and_closes),
        cmocka_unit_test(three_panels_close_at_a_point_that_has_two_threads_or_three),
        cmocka_unit_test(a_pillow_closes_at_its_corners_and_keeps_its_momentum_with_remeshing_off),
        cmocka_unit_test(only_the_last_thread_of_a_seam_welds_from_farther),
        cmocka_unit_test(a_weld_goes_to_a_pin_and_never_moves_one),
        cmocka_unit_test(any_threads_leave_a_valid_mesh_of_the_same_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
