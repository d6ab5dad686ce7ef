#include "base/array.h"
#include "tests/support/check.h"

static IntArray counted_to(int count)
{
    IntArray array = {0};
    for (int item = 0; item < count; item++) {
        assert_int_equal(array_push(&array, item), STATUS_OK);
    }
    return array;
}

TEST(trimming_gives_back_room_and_keeps_the_items)
{
    const int full = 4000;
    for (int kept = 0; kept <= full; kept += 250) {
        IntArray array = counted_to(full);
        int capacity = array.capacity;
        array.count = kept;
        array_trim(&array);
        assert_int_equal(array.count, kept);
        assert_in_range(array.capacity, kept, kept > capacity / 2 ? capacity : 2 * kept + 16);
        assert_int_equal(array_push(&array, kept), STATUS_OK);
        for (int item = 0; item <= kept; item++) {
            assert_int_equal(array.items[item], item);
        }
        array_free(&array);
    }
}

TEST(retiring_empties_an_array_and_frees_only_a_large_one)
{
    IntArray small = counted_to(10);
    IntArray large = counted_to(4000000);
    array_retire(&small);
    array_retire(&large);
    assert_int_equal(small.count + large.count, 0);
    assert_non_null(small.items);
    assert_null(large.items);
    array_free(&small);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trimming_gives_back_room_and_keeps_the_items),
        cmocka_unit_test(retiring_empties_an_array_and_frees_only_a_large_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
