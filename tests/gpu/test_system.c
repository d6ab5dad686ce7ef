#include <string.h>

#include "gpu/cpu/cpu_device.h"
#include "gpu/open.h"
#include "tests/gpu/devices.h"
#include "tests/gpu/reference.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

static const SolveLimits TIGHT = {.relative = 1e-5, .iterations = 2000};
static const SolveLimits LOOSE = {.relative = 1e-2, .iterations = 2000};

static TestDevices devices;

static Device *widest_cpu(void)
{
    return devices.items[cpu_widest_instructions()];
}

static Sheet cotton(int side)
{
    Sheet sheet = {0};
    assert_ok(sheet_add(&sheet, (SheetShape){side, 500, true, 1}));
    return sheet;
}

static int iterations(const Sheet *sheet, Preconditioner preconditioner)
{
    Solved solved = solve_sheet(sheet, widest_cpu(), preconditioner, LOOSE);
    array_free(&solved.solution);
    return solved.result.iterations;
}

/* Frees the sheet. */
static void check_everywhere(Sheet *sheet)
{
    Vec3Array exact = solve_densely(sheet);
    for (int device = 0; device < devices.count; device++) {
        for (int kind = PRECONDITIONER_FASTEST; kind <= PRECONDITIONER_LARGE_LEVELS; kind++) {
            Solved solved = solve_sheet(sheet, devices.items[device], (Preconditioner)kind, TIGHT);
            assert_below(solved.result.iterations, TIGHT.iterations);
            assert_below(energy_error(sheet, &solved.solution, &exact), 2e-4);
            double work = vectors_dot(&sheet->right, &exact);
            assert_near(solved.result.work, work, 2e-4 * work);
            array_free(&solved.solution);
        }
    }
    array_free(&exact);
    sheet_free(sheet);
}

TEST(solutions_match_a_dense_factorisation)
{
    Sheet sheet = cotton(12);
    check_everywhere(&sheet);
}

/* With them, most bins reach more rows than a halo holds. */
TEST(blocks_and_dyads_may_join_any_rows)
{
    Sheet sheet = cotton(12);
    Random random = {5};
    for (int spring = 0; spring < 400; spring++) {
        Coupling ends = {{random_index(&random, 144), random_index(&random, 144)}};
        Vec3 way = random_vec3(&random, 18000);
        way = vec3(round(way.x), round(way.y), round(way.z));
        if (spring % 2) {
            assert_ok(array_push(&sheet.wings, ends));
            assert_ok(array_push(&sheet.dyads, (Dyad){way, way, -1e-9F}));
        } else {
            assert_ok(array_push(&sheet.couplings, ends));
            assert_ok(array_push(&sheet.blocks, (Mat3){{{-1, 0, 0}, {0, -2, 0}, {0, 0, -3}}}));
        }
    }
    check_everywhere(&sheet);
}

TEST(terms_are_solved_with_the_matrix)
{
    Sheet sheet = cotton(9);
    assert_ok(sheet_add(&sheet, (SheetShape){8, 500, false, 2}));
    assert_ok(sheet_add_terms(&sheet, 200, 3));
    check_everywhere(&sheet);
}

TEST(whole_bins_may_be_fixed_or_have_one_free_row_or_a_line_of_them)
{
    Sheet sheet = cotton(12);
    for (int node = 0; node < sheet.fixed.count; node++) {
        sheet.fixed.items[node] = node != 0 && node != 10 && node != 11 && node < 120;
    }
    check_everywhere(&sheet);
}

TEST(loose_nodes_small_pieces_and_skipped_couplings_are_taken)
{
    Sheet sheet = {0};
    for (int piece = 0; piece < 12; piece++) {
        assert_ok(sheet_add(&sheet, (SheetShape){2 + piece % 2, 500, false, (uint64_t)piece}));
    }
    for (int index = 0; index < sheet.couplings.count; index++) {
        if (sheet.couplings.items[index].rows[0] < 4) {
            sheet.couplings.items[index].rows[0] = -1;
            sheet.blocks.items[index].rows[0].x = NAN;
        }
    }
    check_everywhere(&sheet);
}

TEST(nothing_to_solve_is_no_error)
{
    Sheet empty = {0};
    Sheet unloaded = cotton(5);
    memset(unloaded.right.items, 0, (size_t)unloaded.right.count * sizeof(Vec3));
    Sheet fixed = cotton(5);
    memset(fixed.fixed.items, 1, (size_t)fixed.fixed.count);
    Sheet *sheets[] = {&empty, &unloaded, &fixed};
    for (int index = 0; index < ARRAY_LENGTH(sheets); index++) {
        for (int device = 0; device < devices.count; device++) {
            Solved solved =
                solve_sheet(sheets[index], devices.items[device], PRECONDITIONER_FASTEST, TIGHT);
            assert_int_equal(solved.result.iterations, 0);
            assert_near(solved.result.first_error, 0, 0);
            assert_near(vectors_dot(&solved.solution, &solved.solution), 0, 0);
            array_free(&solved.solution);
        }
        sheet_free(sheets[index]);
    }
}

TEST(input_that_is_not_finite_shows_in_the_first_error)
{
    for (int place = 0; place < 4; place++) {
        Sheet sheet = cotton(6);
        double *values[] = {&sheet.right.items[20].y, &sheet.masses.items[20].xz,
                            &sheet.blocks.items[50].rows[0].z, &sheet.positions.items[20].x};
        *values[place] = NAN;
        for (int device = 0; device < devices.count; device++) {
            Solved solved =
                solve_sheet(&sheet, devices.items[device], PRECONDITIONER_FASTEST, TIGHT);
            assert_false(isfinite(solved.result.first_error));
            array_free(&solved.solution);
        }
        sheet_free(&sheet);
    }
}

TEST(a_stiff_free_sheet_falls_as_one)
{
    Sheet sheet = {0};
    assert_ok(sheet_add(&sheet, (SheetShape){30, 500000, false, 1}));
    Vec3 fall = vec3(0.3, -0.2, -1);
    Vec3Array exact = {0};
    for (int node = 0; node < sheet.right.count; node++) {
        assert_ok(array_push(&exact, fall));
        sheet.right.items[node] = sym3_apply(sheet.masses.items[node], fall);
    }
    Solved solved = solve_sheet(&sheet, widest_cpu(), PRECONDITIONER_FASTEST,
                                (SolveLimits){.relative = 1e-4, .iterations = 500});
    assert_below(energy_error(&sheet, &solved.solution, &exact), 5e-4);
    array_free(&exact);
    array_free(&solved.solution);
    sheet_free(&sheet);
}

TEST(each_limit_stops_the_solve)
{
    Sheet sheet = cotton(12);
    for (int index = 0; index < devices.count; index++) {
        Device *device = devices.items[index];
        Solved few =
            solve_sheet(&sheet, device, PRECONDITIONER_FASTEST, (SolveLimits){.iterations = 4});
        assert_int_equal(few.result.iterations, 4);
        Solved close = solve_sheet(&sheet, device, PRECONDITIONER_FASTEST, TIGHT);
        Solved loose = solve_sheet(&sheet, device, PRECONDITIONER_FASTEST, LOOSE);
        assert_in_range(loose.result.iterations, 1, close.result.iterations - 1);
        assert_below(energy_error(&sheet, &loose.solution, &close.solution), 10 * LOOSE.relative);
        double first = loose.result.first_error;
        Solved floored =
            solve_sheet(&sheet, device, PRECONDITIONER_FASTEST,
                        (SolveLimits){TIGHT.relative, LOOSE.relative * first, TIGHT.iterations});
        assert_int_equal(floored.result.iterations, loose.result.iterations);
        Solved small = solve_sheet(&sheet, device, PRECONDITIONER_FASTEST,
                                   (SolveLimits){TIGHT.relative, 100 * first, TIGHT.iterations});
        assert_int_equal(small.result.iterations, 1);
        array_free(&few.solution, &floored.solution, &small.solution);
        array_free(&close.solution);
        array_free(&loose.solution);
    }
    sheet_free(&sheet);
}

TEST(coarse_levels_save_most_iterations)
{
    Sheet sheet = cotton(64);
    int plain = 125; /* with block Jacobi alone */
    assert_below(iterations(&sheet, PRECONDITIONER_FASTEST), plain / 3.0);
    assert_below(iterations(&sheet, PRECONDITIONER_MOST_LEVELS), plain / 2.0);
    sheet_free(&sheet);
}

static Vec3Array solve_in(System *system, Device *device, const Sheet *sheet)
{
    Error error;
    SolveResult result;
    Vec3Array solution = {0};
    assert_ok(sheet_load(sheet, device, system, &error));
    assert_ok(system_solve(system, LOOSE, &result, &error));
    assert_ok(sheet_read_solution(device, system, &solution, &error));
    return solution;
}

static void assert_same_bytes(Vec3Array solution, const Vec3Array *expected)
{
    assert_int_equal(solution.count, expected->count);
    assert_memory_equal(solution.items, expected->items, (size_t)solution.count * sizeof(Vec3));
    array_free(&solution);
}

TEST(levels_give_the_same_steps_in_one_team_as_in_launches_of_their_own)
{
    Sheet sheet = cotton(48);
    SolveLimits limits = {.iterations = 5};
    for (int device = 0; device < devices.count; device++) {
        Solved small =
            solve_sheet(&sheet, devices.items[device], PRECONDITIONER_MOST_LEVELS, limits);
        Solved large =
            solve_sheet(&sheet, devices.items[device], PRECONDITIONER_LARGE_LEVELS, limits);
        assert_near(large.result.first_error / small.result.first_error, 1, 1e-5);
        assert_below(energy_error(&sheet, &large.solution, &small.solution), 1e-3);
        array_free(&small.solution, &large.solution);
    }
    sheet_free(&sheet);
}

TEST(the_bytes_do_not_depend_on_threads)
{
    Sheet sheet = cotton(70);
    assert_ok(sheet_add_terms(&sheet, 4000, 5));
    Solved alone = solve_sheet(&sheet, widest_cpu(), PRECONDITIONER_FASTEST, LOOSE);
    for (int threads = 2; threads <= 8; threads += 3) {
        Pool *pool = NULL;
        Device *device = NULL;
        assert_ok(pool_create(threads, &pool));
        assert_ok(cpu_device_open(cpu_widest_instructions(), pool, &device));
        assert_same_bytes(solve_sheet(&sheet, device, PRECONDITIONER_FASTEST, LOOSE).solution,
                          &alone.solution);
        device_close(device);
        pool_free(pool);
    }
    array_free(&alone.solution);
    sheet_free(&sheet);
}

TEST(each_row_gets_its_share_of_the_forces_of_terms_on_any_number_of_threads)
{
    Sheet sheet = cotton(40);
    assert_ok(sheet_add_terms(&sheet, 9000, 7));
    Error error;
    System *system = NULL;
    assert_ok(system_create(widest_cpu(), &system));
    assert_ok(sheet_load(&sheet, widest_cpu(), system, &error));
    Random random = {3};
    SCRATCH Vec3Array forces = {0};
    SCRATCH Vec3Array exact = {0};
    SCRATCH FloatArray shared = {0};
    assert_ok(array_resize_zeroed(&exact, system_row_count(system)));
    assert_ok(array_resize(&shared, 4LL * exact.count));
    /* Nodes serve as rows: there are no more of them. */
    for (const Term *term = sheet.terms.items; forces.count < sheet.terms.count; term++) {
        Vec3 force = random_vec3(&random, 1);
        assert_ok(array_push(&forces, force));
        for (int corner = 0; corner < 4 && term->rows[corner] >= 0; corner++) {
            Vec3 *sum = &exact.items[term->rows[corner]];
            *sum = vec3_add_scaled(*sum, force, term->weights[corner]);
        }
    }
    for (int threads = 1; threads < 20; threads += 6) {
        Pool *pool = NULL;
        assert_ok(pool_create(threads, &pool));
        memset(shared.items, -1, (size_t)shared.count * sizeof(float));
        TermList terms = {sheet.terms.items, sheet.terms.count, forces.items, shared.items};
        assert_ok(system_set_terms(system, pool, terms, &error));
        for (int row = 0; row < exact.count; row++) {
            const float *own = &shared.items[4 * row];
            assert_below(vec3_distance(vec3(own[0], own[1], own[2]), exact.items[row]), 1e-5);
        }
        pool_free(pool);
    }
    system_free(system);
    sheet_free(&sheet);
}

TEST(the_bytes_do_not_depend_on_earlier_patterns)
{
    Sheet sheet = cotton(14);
    assert_ok(sheet_add_terms(&sheet, 20, 5));
    Sheet earlier = cotton(30);
    assert_ok(sheet_add_terms(&earlier, 900, 6));
    for (int index = 0; index < devices.count; index++) {
        Device *device = devices.items[index];
        Solved fresh = solve_sheet(&sheet, device, PRECONDITIONER_FASTEST, LOOSE);
        System *system = NULL;
        assert_ok(system_create(device, &system));
        Vec3Array unused = solve_in(system, device, &earlier);
        assert_same_bytes(solve_in(system, device, &sheet), &fresh.solution);
        system_free(system);
        array_free(&unused);
        array_free(&fresh.solution);
    }
    sheet_free(&sheet);
    sheet_free(&earlier);
}

TEST(new_terms_replace_the_old)
{
    Sheet sheet = cotton(11);
    Error error;
    System *system = NULL;
    assert_ok(system_create(widest_cpu(), &system));
    Vec3Array solution = solve_in(system, widest_cpu(), &sheet);
    const int counts[] = {3, 150, 1, 0, 40};
    for (int round = 0; round < ARRAY_LENGTH(counts); round++) {
        sheet.terms.count = 0;
        assert_ok(sheet_add_terms(&sheet, counts[round], (uint64_t)round));
        SolveResult result;
        assert_ok(sheet_set_terms(&sheet, system, &error));
        assert_ok(system_assemble(system, &error));
        assert_ok(system_solve(system, TIGHT, &result, &error));
        assert_ok(sheet_read_solution(widest_cpu(), system, &solution, &error));
        Vec3Array exact = solve_densely(&sheet);
        assert_below(energy_error(&sheet, &solution, &exact), 2e-4);
        array_free(&exact);
    }
    array_free(&solution);
    system_free(system);
    sheet_free(&sheet);
}

static Vec3 apply_floats(const FloatArray *blocks, int block, Vec3 x)
{
    const float *m = &blocks->items[9 * (ptrdiff_t)block];
    return mat3_apply((Mat3){{{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}}}, x);
}

TEST(the_copy_multiplies_as_the_matrix_does)
{
    Sheet sheet = {0};
    assert_ok(sheet_add(&sheet, (SheetShape){7, 500, false, 4}));
    Vec3 expected[49];
    const Vec3 *x = sheet.positions.items;
    sheet_multiply(&sheet, x, expected);
    for (int device = 0; device < devices.count; device++) {
        Error error;
        System *system = NULL;
        MatrixCopy copy = {0};
        assert_ok(system_create(devices.items[device], &system));
        assert_ok(sheet_load(&sheet, devices.items[device], system, &error));
        assert_ok(system_copy_matrix(system, &copy, &error));
        assert_int_equal(copy.row_nodes.count, ARRAY_LENGTH(expected));
        const int *nodes = copy.row_nodes.items;
        for (int row = 0; row < copy.row_nodes.count; row++) {
            Vec3 sum = apply_floats(&copy.diagonal, row, x[nodes[row]]);
            for (int at = copy.row_starts.items[row]; at < copy.row_starts.items[row + 1]; at++) {
                sum =
                    vec3_add(sum, apply_floats(&copy.values, at, x[nodes[copy.columns.items[at]]]));
            }
            assert_below(vec3_distance(sum, expected[nodes[row]]), 2e-3);
        }
        matrix_copy_free(&copy);
        system_free(system);
    }
    sheet_free(&sheet);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solutions_match_a_dense_factorisation),
        cmocka_unit_test(blocks_and_dyads_may_join_any_rows),
        cmocka_unit_test(terms_are_solved_with_the_matrix),
        cmocka_unit_test(whole_bins_may_be_fixed_or_have_one_free_row_or_a_line_of_them),
        cmocka_unit_test(loose_nodes_small_pieces_and_skipped_couplings_are_taken),
        cmocka_unit_test(nothing_to_solve_is_no_error),
        cmocka_unit_test(input_that_is_not_finite_shows_in_the_first_error),
        cmocka_unit_test(a_stiff_free_sheet_falls_as_one),
        cmocka_unit_test(each_limit_stops_the_solve),
        cmocka_unit_test(coarse_levels_save_most_iterations),
        cmocka_unit_test(levels_give_the_same_steps_in_one_team_as_in_launches_of_their_own),
        cmocka_unit_test(the_bytes_do_not_depend_on_threads),
        cmocka_unit_test(each_row_gets_its_share_of_the_forces_of_terms_on_any_number_of_threads),
        cmocka_unit_test(the_bytes_do_not_depend_on_earlier_patterns),
        cmocka_unit_test(new_terms_replace_the_old),
        cmocka_unit_test(the_copy_multiplies_as_the_matrix_does),
    };
    devices = test_devices_open();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    test_devices_close(&devices);
    return failed;
}
