#include "model/collider_pose.h"
#include "tests/support/check.h"

TEST(the_share_is_a_smoothstep_over_the_last_half_second_or_the_whole_preroll)
{
    Model model = {.fps = 24, .preroll_frames = 48};
    const double shares[][2] = {{-2, 0},      {-0.5, 0}, {-0.375, 0.15625},
                                {-0.25, 0.5}, {0, 1},    {3, 1}};
    for (int row = 0; row < ARRAY_LENGTH(shares); row++) {
        assert_near(lead_in_share(&model, shares[row][0]), shares[row][1], 1e-12);
    }
    model.preroll_frames = 6;
    assert_near(lead_in_share(&model, -0.25), 0, 1e-12);
    assert_near(lead_in_share(&model, -0.125), 0.5, 1e-12);
}

TEST(a_collider_and_a_pin_pass_through_every_pose_together)
{
    Model model = {.fps = 24, .preroll_frames = 24};
    Vec3 rest = {1, 0, 0};
    Vec3 shifts[] = {{-1, 1, 0}, {-2, 0, 0}};
    LeadIn half_turn = {.poses = 2, .shifts = {shifts, 2, 2}};
    Collider collider = {
        .kind = COLLIDER_MESH, .surface.positions = {&rest, 1, 1}, .lead_in = half_turn};
    Vec3 point;
    const Vec3 wanted[] = {rest, {0, 1, 0}, {-1, 0, 0}};
    for (int pose = 0; pose < ARRAY_LENGTH(wanted); pose++) {
        collider_pose(&model, &collider, 0.25 * pose - 0.5, NULL, &point);
        assert_near(vec3_distance(point, wanted[pose]), 0, 1e-12);
    }
    for (int step = -100; step < 0; step++) {
        double time = step / 100.0;
        LeadInFrame frame = lead_in_frame(&model, time);
        PinTarget pin = pin_animation_target(&(PinAnimation){.lead_in = half_turn}, &frame,
                                             (int[3]){0}, (double[3]){1}, rest);
        collider_pose(&model, &collider, time, NULL, &point);
        assert_near(vec3_distance(point, pin_target_at(&pin, time)), 0, 1e-12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_share_is_a_smoothstep_over_the_last_half_second_or_the_whole_preroll),
        cmocka_unit_test(a_collider_and_a_pin_pass_through_every_pose_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
