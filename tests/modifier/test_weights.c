/* Pin weights, painted detail, kept edges and winds, against closed forms. */
#include "tests/modifier/hosting.h"

#define STILL_AIR "'air_density': 0, 'frames': 99"

static double half(Vec3 position)
{
    (void)position;
    return 0.5;
}

static double most(Vec3 position)
{
    (void)position;
    return 0.75;
}

static double far_edge(Vec3 position)
{
    return position.y == 1;
}

static double nothing(Vec3 position)
{
    (void)position;
    return 0;
}

static double mean_height(Pleat *pleat)
{
    Vec3Array points = get_points(pleat, PLEAT_INPUT_POSITIONS);
    double sum = 0;
    for (int node = 0; node < points.count; node++) {
        sum += points.items[node].z;
    }
    return sum / points.count;
}

static double sag_of(const char *settings, int cells, Paint *paint, int frames)
{
    Sheet sheet = sheet_make(cells);
    Pleat *pleat = host_sheet(settings, &sheet);
    check(pleat, give_weights(pleat, PLEAT_PIN_WEIGHTS, &sheet, paint));
    check(pleat, start_in(pleat, NULL, NULL));
    advance_by(pleat, frames);
    double sag = -mean_height(pleat);
    pleat_destroy(pleat);
    sheet_free(&sheet);
    return sag;
}

TEST(soft_pins_sag_as_the_manual_says_on_any_mesh_and_fabric)
{
    const char *cotton = "{" STILL_AIR ", 'cloths': [{'remesh': {'mode': 'off'}}]}";
    const char *leather = "{" STILL_AIR ", 'cloths': [{'material': 'leather'}]}";
    assert_near(sag_of(cotton, 2, half, 30), 0.05, 5e-4);
    assert_near(sag_of(cotton, 12, half, 30), 0.05, 5e-4);
    assert_near(sag_of(leather, 3, half, 30), 0.05, 5e-4);
    assert_near(sag_of(cotton, 3, most, 30), 0.05 / 9, 1e-4);
}

static double middle_spot(Vec3 position)
{
    return position.x == 0.5 && position.y == 0.5 ? 0.9 : 0;
}

TEST(remeshing_does_not_lose_a_small_soft_pin)
{
    const char *settings = "{" STILL_AIR ", 'cloths': [{'remesh': {'min_edge': 0.05}}]}";
    Sheet sheet = sheet_make(16);
    Pleat *pleat = host_sheet(settings, &sheet);
    check(pleat, give_weights(pleat, PLEAT_PIN_WEIGHTS, &sheet, middle_spot));
    check(pleat, start_in(pleat, NULL, NULL));
    advance_by(pleat, 10);
    double free_fall = 9.81 / 2 * square(10.0 / 24);
    assert_above(get_points(pleat, PLEAT_INPUT_POSITIONS).items[8 * 17 + 8].z, -free_fall / 2);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

TEST(full_pins_follow_the_input_on_a_remeshed_cloth_and_let_go_at_zero)
{
    Sheet sheet = sheet_make(2);
    Pleat *pleat =
        host_sheet("{'cloths': [{'animated': true, 'remesh': {'min_edge': 0.08}}]}", &sheet);
    check(pleat, give_weights(pleat, PLEAT_PIN_WEIGHTS, &sheet, far_edge));
    check(pleat, start_in(pleat, NULL, NULL));
    for (int frame = 1; frame <= 4; frame++) {
        check(pleat, give_shifted(pleat, CLOTH, &sheet, vec3(0, 0.01 * frame, 0.05 * frame)));
        advance_by(pleat, 1);
    }
    Vec3Array points = get_points(pleat, PLEAT_POSITIONS);
    Vec3Array velocities = get_points(pleat, PLEAT_VELOCITIES);
    int held = 0;
    for (int node = 0; node < points.count; node++) {
        if (hypot(points.items[node].y - 1.04, points.items[node].z - 0.2) < 1e-12) {
            assert_near(velocities.items[node].z, 0.05 * 24, 1e-9);
            held++;
        }
    }
    assert_above(held, 3); /* the input has three */
    check(pleat, give_weights(pleat, PLEAT_PIN_WEIGHTS, &sheet, nothing));
    advance_by(pleat, 12);
    assert_below(get_points(pleat, PLEAT_INPUT_POSITIONS).items[7].z, 0);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

TEST(weights_of_all_or_nothing_are_a_pin_group)
{
    Sheet sheet = sheet_make(1);
    Pleat *painted = host_sheet("{'cloths': [{'remesh': {'min_edge': 0.1}}]}", &sheet);
    Pleat *listed = host_sheet(
        "{'cloths': [{'remesh': {'min_edge': 0.1}, 'pins': [{'nodes': [2, 3]}]}]}", &sheet);
    check(painted, give_weights(painted, PLEAT_PIN_WEIGHTS, &sheet, far_edge));
    check(painted, start_in(painted, NULL, NULL));
    check(listed, start_in(listed, NULL, NULL));
    advance_by(painted, 6);
    advance_by(listed, 6);
    assert_same_cloth(painted, listed);
    pleat_destroy(painted);
    pleat_destroy(listed);
    sheet_free(&sheet);
}

static double two_edges(Vec3 position)
{
    return position.y == 0 || position.y == 1;
}

/* A tear packs the cloth again in the middle of a frame. */
TEST(pins_arrive_in_the_frames_in_which_cloth_tears)
{
    Sheet sheet = sheet_make(4);
    Pleat *pleat = host_sheet("{'cloths': [{'animated': true, 'remesh': {'mode': 'off'}, "
                              "'material': {'tear_strain': 0.1}}]}",
                              &sheet);
    check(pleat, give_weights(pleat, PLEAT_PIN_WEIGHTS, &sheet, two_edges));
    check(pleat, start_in(pleat, NULL, NULL));
    for (int frame = 1; frame <= 5; frame++) {
        for (int node = 20; node < 25; node++) {
            sheet.positions.items[node].y += 0.07;
        }
        check(pleat, give_shifted(pleat, CLOTH, &sheet, vec3(0, 0, 0)));
        advance_by(pleat, 1);
        assert_near(get_points(pleat, PLEAT_POSITIONS).items[22].y, 1 + 0.07 * frame, 1e-12);
    }
    assert_above(get_points(pleat, PLEAT_POSITIONS).count, 25);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

TEST(soft_pins_keep_pace_with_a_steadily_moving_input)
{
    Sheet sheet = sheet_make(2);
    Pleat *pleat = host_sheet("{" STILL_AIR ", 'gravity': [0, 0, 0], 'cloths': "
                              "[{'animated': true, 'remesh': {'mode': 'off'}}]}",
                              &sheet);
    check(pleat, give_weights(pleat, PLEAT_PIN_WEIGHTS, &sheet, half));
    check(pleat, start_in(pleat, NULL, NULL));
    for (int frame = 1; frame <= 30; frame++) {
        check(pleat, give_shifted(pleat, CLOTH, &sheet, vec3(0, 0, 0.1 * frame)));
        advance_by(pleat, 1);
        assert_true(frame != 2 || mean_height(pleat) < 0.15);
    }
    assert_near(mean_height(pleat), 3, 1e-3);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

/* A cube of 0.2 m whose top corners have one pin weight and its bottom ones another. */
static Pleat *start_cube(const char *settings, double top, double bottom, double corners[24])
{
    static const int32_t QUADS[] = {0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4,
                                    2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5};
    double weights[8];
    for (int number = 0; number < 24; number++) {
        corners[number] = 0.2 * (number / 3 >> number % 3 & 1);
        weights[number / 3] = number < 12 ? bottom : top;
    }
    Pleat *pleat = pleat_create();
    Error text = json_format("%s", settings);
    check(pleat, pleat_set(pleat, "", text.message));
    check(pleat, pleat_set_doubles(pleat, "solids.0", PLEAT_POSITIONS, corners, 24));
    check(pleat, pleat_set_doubles(pleat, "solids.0", PLEAT_PIN_WEIGHTS, weights, 8));
    check(pleat, pleat_set_ints(pleat, "solids.0", PLEAT_CORNER_NODES, QUADS, 24));
    check(pleat,
          pleat_set_ints(pleat, "solids.0", PLEAT_POLYGON_SIZES, (int32_t[]){4, 4, 4, 4, 4, 4}, 6));
    check(pleat, start_in(pleat, NULL, NULL));
    return pleat;
}

static double corner_height(Pleat *pleat, int corner)
{
    const double *values = NULL;
    size_t count = 0;
    check(pleat, pleat_get_doubles(pleat, "solids.0", PLEAT_INPUT_POSITIONS, &values, &count));
    return values[3 * corner + 2];
}

TEST(a_filled_solid_takes_pin_weights_and_follows_its_input)
{
    double corners[24];
    Pleat *pleat = start_cube("{'solids': [{'edge': 0.07}]}", 0.5, 0.5, corners);
    advance_by(pleat, 30);
    assert_near(corner_height(pleat, 0), -0.05, 5e-4);
    pleat_destroy(pleat);

    pleat = start_cube("{'solids': [{'edge': 0.07, 'animated': true}]}", 1, 0, corners);
    for (int frame = 0; frame < 5; frame++) {
        for (int node = 0; node < 8; node++) {
            corners[3 * node + 2] += 0.02;
        }
        check(pleat, pleat_set_doubles(pleat, "solids.0", PLEAT_POSITIONS, corners, 24));
        advance_by(pleat, 1);
    }
    assert_near(corner_height(pleat, 7), 0.3, 1e-9);
    advance_by(pleat, 30);
    double sag = 1000 * 9.81 * 0.2 * 0.2 / (2 * 1e5); /* of a hanging bar */
    assert_near(corner_height(pleat, 0), 0.1 - sag, sag / 2);
    pleat_destroy(pleat);
}

static double left_half(Vec3 position)
{
    return position.x <= 0.5;
}

/* Of the edges that start between these values of x. */
static double longest_edge(Pleat *pleat, double from, double to)
{
    Vec3Array points = get_points(pleat, PLEAT_POSITIONS);
    IntArray corners = get_indices(pleat, PLEAT_CORNER_NODES);
    double longest = 0;
    for (int corner = 0; corner < corners.count; corner++) {
        Vec3 start = points.items[corners.items[corner]];
        Vec3 end = points.items[corners.items[corner - corner % 3 + (corner + 1) % 3]];
        if (start.x >= from && start.x <= to) {
            longest = larger(longest, vec3_distance(start, end));
        }
    }
    return longest;
}

TEST(painted_detail_runs_from_the_coarsest_edge_to_the_finest)
{
    Sheet sheet = sheet_make(8);
    Pleat *pleat = host_sheet("{'gravity': [0, 0, 0], 'cloths': "
                              "[{'remesh': {'min_edge': 0.04, 'max_edge': 0.36}}]}",
                              &sheet);
    check(pleat, give_weights(pleat, PLEAT_DETAIL_WEIGHTS, &sheet, left_half));
    check(pleat, start_in(pleat, NULL, NULL));
    assert_below(longest_edge(pleat, 0, 0.45), 0.04 * 1.001);
    assert_above(longest_edge(pleat, 0.9, 1), 0.15);
    check(pleat, give_weights(pleat, PLEAT_DETAIL_WEIGHTS, &sheet, half));
    advance_by(pleat, 7);
    assert_below(longest_edge(pleat, 0, 1), 0.12 * 1.001);
    assert_above(longest_edge(pleat, 0, 0.3), 0.06);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

static int faces_across(Pleat *pleat, double x)
{
    Vec3Array points = get_points(pleat, PLEAT_POSITIONS);
    IntArray corners = get_indices(pleat, PLEAT_CORNER_NODES);
    int count = 0;
    for (int first = 0; first < corners.count; first += 3) {
        double low = INFINITY;
        double high = -INFINITY;
        for (int corner = first; corner < first + 3; corner++) {
            low = smaller(low, points.items[corners.items[corner]].x);
            high = larger(high, points.items[corners.items[corner]].x);
        }
        count += low < x - 1e-9 && high > x + 1e-9;
    }
    return count;
}

/* The sheet has 8 cells a side, and the line runs along the right of the third. */
static void assert_sources_on_own_side(Pleat *pleat)
{
    Vec3Array points = get_points(pleat, PLEAT_POSITIONS);
    IntArray corners = get_indices(pleat, PLEAT_CORNER_NODES);
    IntArray sources = get_indices(pleat, PLEAT_SOURCE_CORNERS);
    for (int corner = 0; corner < corners.count; corner++) {
        const int *nodes = &corners.items[corner - corner % 3];
        double sum = points.items[nodes[0]].x + points.items[nodes[1]].x + points.items[nodes[2]].x;
        int cell = sources.items[3LL * corner] / 4 % 8;
        assert_int_equal(cell < 3, sum / 3 < 3.0 / 8);
    }
}

TEST(no_face_crosses_a_kept_line)
{
    Sheet sheet = sheet_make(8);
    Pleat *pleat =
        host_sheet("{'cloths': [{'remesh': {'mode': 'static', 'min_edge': 0.3}}]}", &sheet);
    check(pleat, start_in(pleat, NULL, NULL));
    assert_above(faces_across(pleat, 3.0 / 8), 0);
    check(pleat, pleat_finish(pleat));
    int32_t edges[18] = {0, 80}; /* the first pair is no edge */
    for (int end = 2; end < 18; end++) {
        edges[end] = 3 + 9 * ((end - 1) / 2);
    }
    check(pleat, pleat_set_ints(pleat, CLOTH, PLEAT_KEPT_EDGES, edges, 18));
    check(pleat, start_in(pleat, NULL, NULL));
    assert_int_equal(faces_across(pleat, 3.0 / 8), 0);
    assert_sources_on_own_side(pleat);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

TEST(gravity_and_winds_hold_from_the_next_frame)
{
    Sheet sheet = sheet_make(2);
    Pleat *pleat =
        host_sheet("{'gravity': [0, 0, 0], 'cloths': [{'remesh': {'mode': 'off'}}]}", &sheet);
    check(pleat, start_in(pleat, NULL, NULL));
    advance_by(pleat, 1);
    assert_near(mean_height(pleat), 0, 0);
    check(pleat, pleat_set(pleat, "gravity", "[0, 0, -4]"));
    check(pleat, pleat_set(pleat, "wind", "[0, 0, 1]"));
    check(pleat, pleat_set(pleat, "cloths.0.wind", "[0, 0, 2]"));
    advance_by(pleat, 36);
    double falling_speed = sqrt(2 * 0.187 * 4 / 1.2);
    assert_near(get_points(pleat, PLEAT_VELOCITIES).items[4].z, 3 - falling_speed, 0.02);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(soft_pins_sag_as_the_manual_says_on_any_mesh_and_fabric),
        cmocka_unit_test(remeshing_does_not_lose_a_small_soft_pin),
        cmocka_unit_test(full_pins_follow_the_input_on_a_remeshed_cloth_and_let_go_at_zero),
        cmocka_unit_test(weights_of_all_or_nothing_are_a_pin_group),
        cmocka_unit_test(pins_arrive_in_the_frames_in_which_cloth_tears),
        cmocka_unit_test(soft_pins_keep_pace_with_a_steadily_moving_input),
        cmocka_unit_test(a_filled_solid_takes_pin_weights_and_follows_its_input),
        cmocka_unit_test(painted_detail_runs_from_the_coarsest_edge_to_the_finest),
        cmocka_unit_test(no_face_crosses_a_kept_line),
        cmocka_unit_test(gravity_and_winds_hold_from_the_next_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
