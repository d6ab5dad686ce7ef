#include "base/array.h"
#include "base/math/eigen3.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

static void check_values(Random *random, const double values[3])
{
    Mat3 axes = mat3_from_euler_degrees(random_vec3(random, 180 * random_index(random, 2)));
    Sym3 matrix = {0};
    for (int axis = 0; axis < 3; axis++) {
        matrix = sym3_add(matrix, sym3_outer(axes.rows[axis], values[axis]));
    }
    Eigen3 eigen = sym3_eigen(matrix);
    assert_near(sym3_largest_eigenvalue(matrix), values[0], 1e-7);
    for (int axis = 0; axis < 3; axis++) {
        Vec3 own = eigen.axes[axis];
        assert_near(eigen.values[axis], values[axis], 1e-12);
        assert_below(vec3_distance(sym3_apply(matrix, own), vec3_scale(own, values[axis])), 1e-12);
        assert_near(vec3_length(own), 1, 1e-12);
        assert_near(vec3_dot(own, eigen.axes[(axis + 1) % 3]), 0, 1e-12);
    }
}

TEST(values_and_orthonormal_axes_are_found_even_where_values_coincide)
{
    const double cases[][3] = {{3, 1, -2}, {2, 2, 1}, {2, 1, 1},
                               {1, 1, 1},  {0, 0, 0}, {1 + 1e-9, 1, 1 - 2e-9}};
    Random random = {1};
    for (int trial = 0; trial < 600; trial++) {
        check_values(&random, cases[trial % ARRAY_LENGTH(cases)]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_orthonormal_axes_are_found_even_where_values_coincide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
