#include "base/disjoint_sets.h"
#include "mesh/mending/coincident.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

enum {
    POSITIONS = 400
};

/* Every seventh position is not in use, and every fifth doubles an earlier one. */
static void check_against_brute_force(Random *random, double distance)
{
    Vec3 points[POSITIONS];
    uint8_t used[POSITIONS];
    for (int index = 0; index < POSITIONS; index++) {
        Vec3 point = vec3(random_between(random, 0, 1), random_between(random, 0, 1), 1e6);
        points[index] = index % 5 == 4 ? points[random_index(random, index)] : point;
        used[index] = index % 7 != 0;
    }
    IntArray sets = {0};
    int joined = 0;
    assert_ok(sets_reset(&sets, POSITIONS));
    assert_ok(join_coincident(&(Vec3Array){.items = points, .count = POSITIONS},
                              &(ByteArray){.items = used, .count = POSITIONS}, distance, &sets,
                              &joined));
    for (int index = 0; index < POSITIONS; index++) {
        int first = used[index] ? 0 : index;
        while (first < index && !(used[first] && sets_find(&sets, first) == first &&
                                  vec3_distance(points[first], points[index]) <= distance)) {
            first++;
        }
        assert_int_equal(sets_find(&sets, index), first);
        joined -= first < index;
    }
    assert_int_equal(joined, 0);
    array_free(&sets);
}

TEST(each_position_joins_the_earliest_set_in_reach)
{
    Random random = {1};
    for (int digits = 0; digits < 12; digits++) {
        check_against_brute_force(&random, 2 * pow(0.2, digits));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_position_joins_the_earliest_set_in_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
