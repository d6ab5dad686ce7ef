/* What a host is told of rest and of garments. */
#include "tests/modifier/hosting.h"

static bool is_at_rest(Pleat *pleat)
{
    json_auto_t *answer = query(pleat, "at_rest");
    return json_is_true(json_object_get(answer, "at_rest"));
}

static bool is_by_its_body(Pleat *pleat)
{
    json_auto_t *garments = query(pleat, "garments");
    assert_int_equal(json_array_size(garments), 1);
    return json_is_number(json_object_get(json_array_get(garments, 0), "slip"));
}

TEST(rest_follows_the_frame_that_is_shown_and_the_hosts_changes)
{
    Path scratch = scratch_make();
    Sheet sheet = sheet_make(2);
    Pleat *pleat =
        host_sheet("{'gravity': [0, 0, 0], 'cloths': [{'remesh': {'mode': 'off'}}]}", &sheet);
    check(pleat, start_in(pleat, &scratch, NULL));
    assert_false(is_at_rest(pleat));
    advance_by(pleat, 14);
    assert_true(is_at_rest(pleat));
    check(pleat, pleat_seek(pleat, 13));
    check(pleat, pleat_set(pleat, "gravity", "[0, 0, -9]"));
    advance_by(pleat, 1);
    assert_false(is_at_rest(pleat));
    check(pleat, start_in(pleat, &scratch, "read_only"));
    for (int frame = 13; frame <= 14; frame++) {
        check(pleat, pleat_seek(pleat, frame));
        assert_int_equal(is_at_rest(pleat), frame == 13);
    }
    pleat_destroy(pleat);
    sheet_free(&sheet);
    scratch_remove(&scratch);
}

TEST(a_garment_is_judged_against_the_body_as_the_host_had_it_in_that_frame)
{
    Path scratch = scratch_make();
    Sheet sheet = sheet_make(1);
    Pleat *pleat = pleat_create();
    Error settings = json_format("{'gravity': [0, 0, 0], 'colliders': [{'animated': true}],"
                                 " 'cloths': [{'mesh': '%s/examples/meshes/two_panels.obj',"
                                 " 'remesh': {'mode': 'off'}, 'sewing': {'time': 100}}]}",
                                 PLEAT_SOURCE_DIR);
    check(pleat, pleat_set(pleat, "", settings.message));
    give_sheet(pleat, COLLIDER, &sheet);
    check(pleat, give_shifted(pleat, COLLIDER, &sheet, vec3(-0.5, -0.5, -0.5)));
    check(pleat, start_in(pleat, &scratch, NULL));
    for (int frame = 1; frame <= 3; frame++) {
        double height = frame == 2 ? -0.5 : -0.32;
        check(pleat, give_shifted(pleat, COLLIDER, &sheet, vec3(-0.5, -0.5, height)));
        advance_by(pleat, 1);
        assert_int_equal(is_by_its_body(pleat), frame % 2);
    }
    const char *const flags[] = {"resume", "read_only"};
    for (int index = 0; index < ARRAY_LENGTH(flags); index++) {
        check(pleat, start_in(pleat, &scratch, flags[index]));
        assert_int_equal(is_by_its_body(pleat), index == 0);
        for (int frame = 3; frame >= 0; frame--) {
            check(pleat, pleat_seek(pleat, frame));
            assert_int_equal(is_by_its_body(pleat), frame % 2);
        }
    }
    pleat_destroy(pleat);
    sheet_free(&sheet);
    scratch_remove(&scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rest_follows_the_frame_that_is_shown_and_the_hosts_changes),
        cmocka_unit_test(a_garment_is_judged_against_the_body_as_the_host_had_it_in_that_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
