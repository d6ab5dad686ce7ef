#include "tests/gpu/reference.h"

#include "gpu/solver/parts.h"
#include "tests/support/check.h"

Solved solve_sheet(const Sheet *sheet, Device *device, Preconditioner preconditioner,
                   SolveLimits limits)
{
    Error error = {""};
    Solved solved = {0};
    System *system = NULL;
    assert_ok(system_create(device, &system));
    system->is_serial_slow |= preconditioner != PRECONDITIONER_FASTEST;
    system->most_small = preconditioner == PRECONDITIONER_LARGE_LEVELS ? 4 : system->most_small;
    if (sheet_load(sheet, device, system, &error) != STATUS_OK ||
        system_solve(system, limits, &solved.result, &error) != STATUS_OK) {
        fail_msg("%s", error.message);
    }
    assert_ok(sheet_read_solution(device, system, &solved.solution, &error));
    system_free(system);
    return solved;
}

void eliminate_densely(double *matrix, double *right, int size)
{
    for (ptrdiff_t pivot = 0; pivot < size; pivot++) {
        const double *above = matrix + pivot * size;
        for (ptrdiff_t row = pivot + 1; row < size; row++) {
            double factor = above[row] / above[pivot];
            for (ptrdiff_t column = row; column < size && factor != 0; column++) {
                matrix[row * size + column] -= factor * above[column];
            }
            right[row] -= factor * right[pivot];
        }
    }
    for (ptrdiff_t row = size - 1; row >= 0; row--) {
        for (ptrdiff_t column = row + 1; column < size; column++) {
            right[row] -= matrix[row * size + column] * right[column];
        }
        right[row] /= matrix[row * size + row];
    }
}

Vec3Array solve_densely(const Sheet *sheet)
{
    int nodes = sheet->positions.count;
    int size = 3 * nodes;
    Vec3Array unit = {0};
    Vec3Array matrix = {0};
    Vec3Array solution = {0};
    assert_ok(array_resize_zeroed(&unit, nodes));
    assert_ok(array_resize_zeroed(&matrix, size * nodes));
    assert_ok(array_copy(&solution, &sheet->right));
    for (int row = 0; row < size; row++) {
        int node = row / 3;
        Vec3 *product = &matrix.items[(ptrdiff_t)row * nodes];
        unit.items[node] = vec3(row % 3 == 0, row % 3 == 1, row % 3 == 2);
        if (sheet->fixed.items[node]) {
            product[node] = unit.items[node];
            solution.items[node] = vec3(0, 0, 0);
        } else {
            sheet_multiply(sheet, unit.items, product);
        }
        unit.items[node] = vec3(0, 0, 0);
    }
    eliminate_densely((double *)matrix.items, (double *)solution.items, size);
    array_free(&unit);
    array_free(&matrix);
    return solution;
}

double vectors_dot(const Vec3Array *a, const Vec3Array *b)
{
    double sum = 0;
    for (int node = 0; node < a->count; node++) {
        sum += vec3_dot(a->items[node], b->items[node]);
    }
    return sum;
}

double energy_error(const Sheet *sheet, const Vec3Array *solution, const Vec3Array *exact)
{
    Vec3Array error = {0};
    Vec3Array product = {0};
    assert_ok(array_copy(&error, solution));
    assert_ok(array_resize(&product, exact->count));
    for (int node = 0; node < exact->count; node++) {
        error.items[node] = vec3_sub(error.items[node], exact->items[node]);
        if (sheet->fixed.items[node]) {
            assert_near(vec3_length(error.items[node]), 0, 0);
        }
    }
    sheet_multiply(sheet, error.items, product.items);
    double share = sqrt(vectors_dot(&error, &product) / vectors_dot(exact, &sheet->right));
    array_free(&error);
    array_free(&product);
    return share;
}
