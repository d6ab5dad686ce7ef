#include "tests/scene/scenes.h"

static const char BEFORE[] = "{'cloths': [" SQUARE ", 'pins': [{'nodes': [0], 'until': 2}]}]}";

static Error difference_from_before(const char *text)
{
    Scene before = make_scene(BEFORE);
    Scene now = make_scene(text);
    Error error = {""};
    Status status = scene_compare(&before, &now, &error);
    assert_int_equal(status, error.message[0] ? STATUS_BAD_INPUT : STATUS_OK);
    scene_free(&before);
    scene_free(&now);
    return error;
}

TEST(more_frames_and_other_spellings_are_no_difference)
{
    Error error = difference_from_before(
        "{'frames': 99, 'fps': 24.0, 'solids': [], 'cloths': [{'mesh': './meshes/square.obj',"
        " 'material': {'preset': 'Cotton', 'stretch': [500, 5e2]}, 'transform': {'scale': 1},"
        " 'rest': 'SHAPE', 'pressure': 0, 'pins': [{'until': 2, 'nodes': [0], 'box': null}]}]}");
    assert_string_equal(error.message, "");
}

TEST(another_systems_rounding_is_no_difference_but_the_least_edit_is)
{
    Error error = difference_from_before(
        "{'cloths': [" SQUARE ", 'pins': [{'nodes': [0], 'until': 2.000000000000001}]}]}");
    assert_string_equal(error.message, "");
    error = difference_from_before("{'cloths': [" SQUARE
                                   ", 'pins': [{'nodes': [0], 'until': 2.000000001}]}]}");
    assert_contains(error.message, "until was 2 and is now 2.000000001");
}

TEST(a_change_is_named_with_both_values)
{
    const char *const changes[][2] = {
        {"{'wind': [1, 0, 0], 'cloths': [" SQUARE "}]}", "wind was [0, 0, 0] and is now [1, 0, 0]"},
        {"{'cloths': [" SQUARE ", 'material': {'poisson': 0.1}}]}",
         "cloths.0.material.poisson was 0.3 and is now 0.1"},
        {"{'cloths': [" SQUARE ", 'pins': [{'nodes': [0]}]}]}",
         "cloths.0.pins.0.until was 2 and is now not set"},
        {"{'cloths': [" SQUARE "}, " SQUARE "}]}", "cloths was a list of 1 and is now a list of 2"},
        {"{'cloths': [{'mesh': 'meshes/small_square.obj'}]}", "cloths.0.mesh has other vertices"},
    };
    for (int change = 0; change < ARRAY_LENGTH(changes); change++) {
        Error error = difference_from_before(changes[change][0]);
        assert_string_equal(error.message, changes[change][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_frames_and_other_spellings_are_no_difference),
        cmocka_unit_test(another_systems_rounding_is_no_difference_but_the_least_edit_is),
        cmocka_unit_test(a_change_is_named_with_both_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
