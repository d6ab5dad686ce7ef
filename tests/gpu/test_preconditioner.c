/* Conjugate gradients converge under a wrong preconditioner too, only more slowly. So this checks
 * r . z itself, against the same levels made densely in double precision. */
#include "gpu/solver/parts.h"
#include "gpu/system.h"
#include "tests/gpu/devices.h"
#include "tests/gpu/reference.h"
#include "tests/support/check.h"

typedef struct Basis {
    const Sheet *sheet;
    Vec3Array vectors; /* one after another, each by node */
    int count;
} Basis;

static Vec3Array basis_vector(const Basis *basis, int index)
{
    int nodes = basis->sheet->positions.count;
    return (Vec3Array){basis->vectors.items + index * nodes, nodes, nodes};
}

static bool is_in_body(const System *system, int node, int body)
{
    int holder = system_node_rows(system)[node] / BIN_ROWS;
    while (holder < body && holder < system->levels.parents.count) {
        holder = system->levels.parents.items[holder];
    }
    return holder == body;
}

/* Translations of one node, or if that is negative, the rigid motions of a body. */
static void add_motions(Basis *basis, const System *system, int only_node, int body)
{
    const Sheet *sheet = basis->sheet;
    for (int motion = 0; motion < (only_node < 0 ? 6 : 3); motion++) {
        Vec3 axis = vec3(motion % 3 == 0, motion % 3 == 1, motion % 3 == 2);
        for (int node = 0; node < sheet->positions.count; node++) {
            bool moves = only_node < 0 ? is_in_body(system, node, body) : node == only_node;
            Vec3 move = motion < 3 ? axis : vec3_cross(axis, sheet->positions.items[node]);
            assert_ok(
                array_push(&basis->vectors, vec3_scale(move, moves && !sheet->fixed.items[node])));
        }
        basis->count++;
    }
}

/* r . z for an exact solve within the basis, which it then empties. */
static double solve_within(Basis *basis)
{
    int count = basis->count;
    Vec3Array product = {0};
    DoubleArray matrix = {0};
    DoubleArray right = {0};
    DoubleArray solution = {0};
    assert_ok(array_resize(&product, basis->sheet->positions.count));
    for (int row = 0; row < count; row++) {
        Vec3Array vector = basis_vector(basis, row);
        sheet_multiply(basis->sheet, vector.items, product.items);
        assert_ok(array_push(&right, vectors_dot(&vector, &basis->sheet->right)));
        for (int column = 0; column < count; column++) {
            Vec3Array other = basis_vector(basis, column);
            /* The last term is for motions that move nothing. */
            assert_ok(array_push(&matrix, vectors_dot(&other, &product) + 1e-9 * (row == column)));
        }
    }
    assert_ok(array_copy(&solution, &right));
    eliminate_densely(matrix.items, solution.items, count);
    double work = 0;
    for (int row = 0; row < count; row++) {
        work += right.items[row] * solution.items[row];
    }
    array_free(&product);
    array_free(&matrix);
    array_free(&right);
    array_free(&solution);
    basis->count = 0;
    basis->vectors.count = 0;
    return work;
}

static double expected_first_error(const Sheet *sheet, const System *system)
{
    Basis basis = {.sheet = sheet};
    double sum = 0;
    for (int node = 0; node < sheet->positions.count; node++) {
        add_motions(&basis, system, node, 0);
        sum += solve_within(&basis);
    }
    for (int body = 0; body < levels_body_count(&system->levels); body++) {
        add_motions(&basis, system, -1, body);
        sum += body < system->levels.parents.count ? solve_within(&basis) : 0;
    }
    sum += solve_within(&basis);
    array_free(&basis.vectors);
    return sqrt(sum);
}

static void check_first_error(const Sheet *sheet, Device *device, Preconditioner preconditioner)
{
    Error error;
    SolveResult result;
    System *system = NULL;
    assert_ok(system_create(device, &system));
    system->is_serial_slow |= preconditioner == PRECONDITIONER_MOST_LEVELS;
    assert_ok(sheet_load(sheet, device, system, &error));
    assert_ok(system_solve(system, (SolveLimits){.iterations = 0}, &result, &error));
    assert_true(preconditioner == PRECONDITIONER_FASTEST || system->levels.list.count > 2);
    assert_near(result.first_error / expected_first_error(sheet, system), 1, 5e-4);
    system_free(system);
}

TEST(every_level_is_the_galerkin_matrix_with_its_terms)
{
    Sheet sheet = {0};
    assert_ok(sheet_add(&sheet, (SheetShape){19, 50, true, 1}));
    assert_ok(sheet_add_terms(&sheet, 30, 2));
    TestDevices devices = test_devices_open();
    for (int device = 0; device < devices.count; device++) {
        check_first_error(&sheet, devices.items[device], PRECONDITIONER_FASTEST);
        check_first_error(&sheet, devices.items[device], PRECONDITIONER_MOST_LEVELS);
    }
    test_devices_close(&devices);
    sheet_free(&sheet);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_is_the_galerkin_matrix_with_its_terms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
