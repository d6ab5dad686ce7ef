#include <float.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/text/number.h"
#include "base/text/text.h"
#include "tests/support/check.h"
#include "tests/support/random.h"
#include "tests/support/system.h"

static void check_against_the_c_library(double value, int digits)
{
    char ours[NUMBER_BYTES];
    char theirs[NUMBER_BYTES];
    char *end = number_print(ours, value, digits);
    assert_int_equal(end - ours, c_locale_snprintf(theirs, sizeof theirs, "%.*g", digits, value));
    assert_string_equal(ours, theirs);
    if (isfinite(value)) {
        double parsed = 0;
        double expected = strtod(theirs, NULL);
        assert_ptr_equal(number_parse(ours, &parsed), end);
        assert_memory_equal(&parsed, &expected, sizeof parsed);
    }
}

TEST(random_numbers_print_and_parse_as_in_the_c_library)
{
    Random random = {1};
    for (int trial = 0; trial < 200000; trial++) {
        double value = random_between(&random, -1, 1) * pow(10, random_index(&random, 70) - 35);
        check_against_the_c_library(value, 1 + random_index(&random, DOUBLE_DIGITS));
    }
}

TEST(ties_carries_and_extremes_print_as_in_the_c_library)
{
    const double values[] = {0,       -0.0,    0.5,          1.5,      2.5, 0.125,      9.5,
                             DBL_MAX, DBL_MIN, DBL_TRUE_MIN, INFINITY, NAN, 999999999.5};
    for (int digits = 1; digits <= DOUBLE_DIGITS; digits++) {
        for (int index = 0; index < ARRAY_LENGTH(values); index++) {
            check_against_the_c_library(values[index], digits);
        }
        for (int power = -30; power <= 30; power++) {
            check_against_the_c_library(pow(10, power), digits);
            check_against_the_c_library(nextafter(pow(10, power), 0), digits);
            check_against_the_c_library(pow(10, power) * (1 - 0.5 * pow(10, -digits)), digits);
        }
    }
}

TEST(parsing_takes_what_exporters_write_and_stops_after_it)
{
    const struct {
        const char *text;
        double value;
        int length;
    } cases[] = {
        {"+1", 1, 2},
        {".8e-001 ", 0.08, 7},
        {"5.", 5, 2},
        {"2e", 2, 1},
        {"1E+2x", 100, 4},
        {"0x10", 0, 1},
        {"1,5", 1, 1},
        {"1e999", INFINITY, 5},
        {"0.1000000000000000000000001", 0.1, 27},
        {"1e-99999999999999999999", 0, 23},
    };
    double value = 0;
    for (int index = 0; index < ARRAY_LENGTH(cases); index++) {
        const char *text = cases[index].text;
        assert_ptr_equal(number_parse(text, &value), text + cases[index].length);
        assert_true(value == cases[index].value);
    }
    const char *const others[] = {"", "-", ".", "nan", "inf", " 1", "e5"};
    for (int index = 0; index < ARRAY_LENGTH(others); index++) {
        assert_null(number_parse(others[index], &value));
    }
}

TEST(integers_print_in_full)
{
    char text[NUMBER_BYTES];
    integer_print(text, INT64_MIN);
    assert_string_equal(text, "-9223372036854775808");
    assert_ptr_equal(integer_print(text, 0), text + 1);
    assert_string_equal(text, "0");
}

TEST(a_locale_with_a_decimal_comma_changes_nothing)
{
    if (!setlocale(LC_NUMERIC, COMMA_LOCALE)) {
        skip();
    }
    CharArray text = {0};
    double value = 0;
    assert_ok(text_format(&text, "%.1f ", 0.5));
    assert_ok(text_append_number(&text, 0.1, DOUBLE_DIGITS));
    assert_string_equal(text.items, "0.5 0.10000000000000001");
    number_parse(text.items + 4, &value);
    assert_true(value == 0.1);
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    array_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_numbers_print_and_parse_as_in_the_c_library),
        cmocka_unit_test(ties_carries_and_extremes_print_as_in_the_c_library),
        cmocka_unit_test(parsing_takes_what_exporters_write_and_stops_after_it),
        cmocka_unit_test(integers_print_in_full),
        cmocka_unit_test(a_locale_with_a_decimal_comma_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
