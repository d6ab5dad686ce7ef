#include <string.h>

#include "tests/simulation/audit.h"
#include "tests/support/check.h"

enum {
    COLUMNS = 4,
    ROWS = 2,
    PANEL_NODES = (COLUMNS + 1) * (ROWS + 1)
};

static void append_panel(Surface *surface, Surface panel)
{
    int first = surface->positions.count;
    for (int node = 0; node < panel.positions.count; node++) {
        assert_ok(array_push(&surface->positions, panel.positions.items[node]));
        assert_ok(array_push(&surface->uvs, vec2_add(panel.uvs.items[node], vec2(0, first))));
    }
    for (int face = 0; face < panel.faces.count; face++) {
        const int *corners = panel.faces.items[face].corners;
        Triangle moved = {{corners[0] + first, corners[1] + first, corners[2] + first}};
        assert_ok(array_push(&surface->faces, moved));
        assert_ok(array_push(&surface->face_uvs, moved));
    }
    surface_free(&panel);
}

/* Two upright panels 10 cm tall, face to face about the z axis, with threads down both sides. */
static Surface sleeve(double width, double front, double back)
{
    Surface surface = {0};
    for (int side = 0; side < 2; side++) {
        Surface panel = sheet_surface(vec2(width, 0.1), COLUMNS, ROWS);
        surface_place(&panel, vec3(90, 0, 0), vec3(-width / 2, side ? -back : -front, -0.05));
        surface_place(&panel, vec3(0, 0, 180 * side), vec3(0, 0, 0));
        append_panel(&surface, panel);
    }
    for (int row = 0; row <= ROWS; row++) {
        int left = row * (COLUMNS + 1);
        assert_ok(array_push(&surface.threads, (Segment){{left, PANEL_NODES + left + COLUMNS}}));
        assert_ok(array_push(&surface.threads, (Segment){{left + COLUMNS, PANEL_NODES + left}}));
    }
    return surface;
}

static Cloth *add_sleeve(Rig *rig, double width, double front, double back)
{
    Cloth *cloth = rig_add_cloth(rig, sleeve(width, front, back), REST_UV, NULL);
    cloth->remesh = remesh_between(0.02, 0.05);
    cloth->sewing = (Sewing){.time = 0.5, .weld = true};
    return cloth;
}

static int open_threads(const Rig *rig, int cloth)
{
    Surface surface = {0};
    assert_ok(reference_export_mesh(rig->model.cloths.items[cloth].reference,
                                    &rig->state.meshes.items[cloth], &surface));
    int count = surface.threads.count;
    surface_free(&surface);
    return count;
}

TEST(threads_draw_panels_round_a_body_before_they_can_fall)
{
    Rig rig = {.model.gravity = {0, 0, -9.81}};
    add_sleeve(&rig, 0.18, 0.15, 0.15);
    /* The sleeve is tighter than the ball, and comes to rest above its equator. */
    Surface ball = ball_surface(0.09, 6);
    surface_place(&ball, vec3(0, 0, 0), vec3(0, 0, -0.1));
    rig_add_collider(&rig, ball, 0.5);
    rig_start(&rig);
    assert_int_equal(rig_run_audited(&rig, 24).crossings, 0);
    assert_int_equal(open_threads(&rig, 0), 0);
    assert_near(rig_centre_of_mass(&rig, 0).z, 0, 0.04);
    assert_int_equal(rig.warnings.count, 0);
    rig_free(&rig);
}

/* After 20 frames it turns about z and leans, by more the higher up it is. */
static void make_it_turn_and_bend(Collider *body, int frames)
{
    for (int frame = 0; frame <= frames; frame++) {
        double share = larger(frame - 20, 0) / (frames - 20);
        for (int index = 0; index < body->surface.positions.count; index++) {
            Vec3 point = body->surface.positions.items[index];
            Vec3 degrees = vec3(100 * (point.z + 0.2), 0, 60);
            point = mat3_apply(mat3_from_euler_degrees(vec3_scale(degrees, square(share))), point);
            assert_ok(array_push(&body->sequence, point));
        }
    }
}

TEST(two_layers_are_sewn_in_order_and_stay_on_a_body_that_turns_and_bends)
{
    const int frames = 36;
    Rig rig = {.model.gravity = {0, 0, -9.81}};
    add_sleeve(&rig, 0.2, 0.11, 0.11);
    add_sleeve(&rig, 0.24, 0.15, 0.15);
    Surface ball = ball_surface(0.1, 6);
    surface_place(&ball, vec3(0, 0, 0), vec3(0, 0, -0.11));
    make_it_turn_and_bend(rig_add_collider(&rig, ball, 0.5), frames);
    rig_start(&rig);
    assert_int_equal(rig_run_audited(&rig, frames).crossings, 0);
    for (int cloth = 0; cloth < 2; cloth++) {
        assert_int_equal(open_threads(&rig, cloth), 0);
        assert_near(rig_centre_of_mass(&rig, cloth).z, -0.02, 0.04);
    }
    assert_int_equal(rig.warnings.count, 0);
    rig_free(&rig);
}

TEST(threads_through_a_beam_close_on_the_side_that_their_edges_face)
{
    for (int trial = 0; trial < 4; trial++) {
        Rig rig = {.model.gravity = {0, 0, -9.81}};
        /* Only one seam is sewn: the one that is now at z = 0.1, or at -0.1. */
        double side = trial < 2 ? 1 : -1;
        Surface surface = sleeve(0.2, 0.1, 0.1);
        surface_place(&surface, vec3(0, 90 * side, 0), vec3(0, 0, 0));
        surface.threads.count = 0;
        for (int left = 0; left < PANEL_NODES; left += COLUMNS + 1) {
            assert_ok(
                array_push(&surface.threads, (Segment){{left, PANEL_NODES + left + COLUMNS}}));
        }
        rig_add_cloth(&rig, surface, REST_UV, NULL)->sewing = (Sewing){.time = 0.5, .weld = true};
        double middle = side * (trial % 2 ? 0.085 : 0.115);
        Surface beam = box_surface(vec3(1, 0.06, 0.08));
        surface_place(&beam, vec3(0, 0, 0), vec3(0, 0, middle));
        rig_add_collider(&rig, beam, 0.5);
        rig_start(&rig);
        assert_int_equal(rig_run_audited(&rig, 2).crossings, 0);
        assert_int_equal(open_threads(&rig, 0), 0);
        assert_above(side * (rig_node_from(&rig, 0, vec3(0, 0.1, 0.1 * side)).z - middle), 0.04);
        rig_free(&rig);
    }
}

TEST(a_garment_that_is_too_small_pulls_no_harder_than_the_bound_and_warns)
{
    Rig rig = {0};
    Cloth *cloth = add_sleeve(&rig, 0.2, 0.06, 0.06);
    cloth->remesh.mode = REMESH_OFF;
    cloth->material.stretch[0] = cloth->material.stretch[1] = 5000;
    cloth->material.shear = 2500;
    cloth->material.poisson = 0;
    assert_ok(array_push(&cloth->panels, (PanelName){0, "front", LABEL_BODY}));
    assert_ok(array_push(&cloth->panels, (PanelName){PANEL_NODES, "back", LABEL_BODY}));
    rig_add_collider(&rig, box_surface(vec3(1, 0.11, 0.9)), 0);
    rig_start(&rig);
    assert_int_equal(rig_run_audited(&rig, 25).crossings, 0);
    assert_below(rig_largest_stretch(&rig), 1 + 100.0 / 5000);
    assert_int_equal(rig.warnings.count, 1);
    assert_string_equal(rig.warnings.items[0].code, "seam_open");
    assert_non_null(strstr(rig.warnings.items[0].message, "panel \"front\" and panel \"back\""));
    assert_near(fabs(rig.warnings.items[0].position.x), 0.1, 0.01);
    rig_free(&rig);
}

TEST(a_panel_that_starts_inside_the_body_is_moved_clear)
{
    Rig rig = {0};
    add_sleeve(&rig, 0.3, 0.07, 0.12);
    rig_add_collider(&rig, ball_surface(0.09, 6), 0.5);
    rig_start(&rig);
    assert_int_equal(rig_crossings(&rig), 0);
    assert_false(rig_warned(&rig, "starts_crossed"));
    assert_near(rig_node_from(&rig, 0, vec3(0, -0.07, 0)).y, -0.097, 0.007);
    assert_int_equal(rig_run_audited(&rig, 2).crossings, 0);
    assert_int_equal(open_threads(&rig, 0), 0);
    rig_free(&rig);
}

TEST(pressure_stretches_a_tube_by_its_hoop_stress)
{
    const double radius = 0.1;
    Rig rig = {0};
    Surface tube = sheet_surface(vec2(2 * PI, 0.1), 32, 3);
    for (int node = 0; node < tube.positions.count; node++) {
        Vec2 uv = tube.uvs.items[node];
        tube.positions.items[node] = vec3(radius * cos(uv.x), radius * sin(uv.x), uv.y);
    }
    for (int row = 0; row <= 3; row++) {
        tube.positions.items[33 * row + 32].y -= 0.001;
        assert_ok(array_push(&tube.threads, (Segment){{33 * row, 33 * row + 32}}));
    }
    Cloth *cloth = rig_add_cloth(&rig, tube, REST_SHAPE, NULL);
    cloth->sewing = (Sewing){.weld = true};
    cloth->pressure = 50;
    cloth->material.poisson = 0;
    rig_start(&rig);
    rig_run(&rig, 12);
    Vec3 start = rig_node_from(&rig, 0, vec3(0, radius, 0.033));
    Vec3 end = rig_node_from(&rig, 0, vec3(-radius * sin(PI / 16), radius * cos(PI / 16), 0.033));
    assert_int_equal(open_threads(&rig, 0), 0);
    assert_near(vec3_distance(start, end) / (2 * radius * sin(PI / 32)) - 1, 50 * radius / 500,
                0.0005);
    rig_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_draw_panels_round_a_body_before_they_can_fall),
        cmocka_unit_test(two_layers_are_sewn_in_order_and_stay_on_a_body_that_turns_and_bends),
        cmocka_unit_test(threads_through_a_beam_close_on_the_side_that_their_edges_face),
        cmocka_unit_test(a_garment_that_is_too_small_pulls_no_harder_than_the_bound_and_warns),
        cmocka_unit_test(a_panel_that_starts_inside_the_body_is_moved_clear),
        cmocka_unit_test(pressure_stretches_a_tube_by_its_hoop_stress),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
