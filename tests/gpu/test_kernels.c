/* Runs every kernel of the solver on a system that is small enough for Oclgrind. */
#include "tests/gpu/devices.h"
#include "tests/gpu/reference.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

TEST(every_device_takes_the_same_first_steps)
{
    Sheet sheet = {0};
    assert_ok(sheet_add(&sheet, (SheetShape){9, 500, true, 1}));
    assert_ok(sheet_add_terms(&sheet, 24, 2));
    TestDevices devices = test_devices_open();
    SolveLimits limits = {.iterations = 2};
    Solved first = solve_sheet(&sheet, devices.items[0], PRECONDITIONER_MOST_LEVELS, limits);
    for (int device = 1; device < devices.count; device++) {
        for (int kind = PRECONDITIONER_MOST_LEVELS; kind <= PRECONDITIONER_LARGE_LEVELS; kind++) {
            Solved solved =
                solve_sheet(&sheet, devices.items[device], (Preconditioner)kind, limits);
            assert_near(solved.result.first_error / first.result.first_error, 1, 1e-3);
            assert_below(energy_error(&sheet, &solved.solution, &first.solution), 1e-3);
            array_free(&solved.solution);
        }
    }
    array_free(&first.solution);
    test_devices_close(&devices);
    sheet_free(&sheet);
}

/* A small motion that is rigid changes no distance. */
static double largest_stretch(const Sheet *sheet, NodeRange body, const Vec3 *moves)
{
    double largest = 0;
    for (int node = body.first; node < body.end; node++) {
        for (int other = body.first; other < node; other++) {
            Vec3 along =
                vec3_unit(vec3_sub(sheet->positions.items[node], sheet->positions.items[other]));
            largest = larger(largest, fabs(vec3_dot(along, vec3_sub(moves[node], moves[other]))));
        }
    }
    return largest;
}

TEST(rigid_bodies_of_one_bin_and_of_two_move_rigidly_on_every_device)
{
    Sheet sheet = {0};
    Random random = {3};
    assert_ok(sheet_add(&sheet, (SheetShape){3, 500, true, 1}));
    for (int size = 5; size < 30; size += 15) {
        NodeRange body = {sheet.positions.count, sheet.positions.count + size};
        assert_ok(array_push(&sheet.rigid, body));
        for (int node = body.first; node < body.end; node++) {
            assert_ok(array_push(&sheet.positions, random_vec3(&random, 0.5)));
            assert_ok(array_push(&sheet.right, random_vec3(&random, 10)));
            assert_ok(array_push(&sheet.masses, sym3_isotropic(20)));
            assert_ok(array_push(&sheet.fixed, false));
        }
    }
    assert_ok(sheet_add_terms(&sheet, 12, 2));
    TestDevices devices = test_devices_open();
    for (int device = 0; device < devices.count; device++) {
        Solved solved = solve_sheet(&sheet, devices.items[device], PRECONDITIONER_MOST_LEVELS,
                                    (SolveLimits){.iterations = 2});
        for (int body = 0; body < sheet.rigid.count; body++) {
            NodeRange range = sheet.rigid.items[body];
            double moved = vec3_length(solved.solution.items[range.first]);
            assert_above(moved, 1e-3);
            assert_below(largest_stretch(&sheet, range, solved.solution.items), 1e-4 * moved);
        }
        array_free(&solved.solution);
    }
    test_devices_close(&devices);
    sheet_free(&sheet);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_device_takes_the_same_first_steps),
        cmocka_unit_test(rigid_bodies_of_one_bin_and_of_two_move_rigidly_on_every_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
