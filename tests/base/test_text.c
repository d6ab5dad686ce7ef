#include <string.h>

#include "base/text/text.h"
#include "base/text_file.h"
#include "tests/support/scratch.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static void assert_decodes(const char *bytes, size_t count, const char *expected)
{
    CharArray text = {0};
    Error error;
    assert_ok(array_append(&text, bytes, count));
    assert_ok(text_decode(&text, "a.txt", &error));
    assert_int_equal(text.count, strlen(expected));
    assert_string_equal(text.items, expected);
    array_free(&text);
}

TEST(every_line_end_becomes_a_newline)
{
    assert_decodes(BYTES("a\r\nb\rc\nd\r\r\n"), "a\nb\nc\nd\n\n");
    assert_decodes(BYTES(""), "");
}

static void assert_refuses(const char *bytes, size_t count, const char *expected)
{
    CharArray text = {0};
    Error error;
    assert_ok(array_append(&text, bytes, count));
    assert_int_equal(text_decode(&text, "a.txt", &error), STATUS_BAD_INPUT);
    assert_contains(error.message, expected);
    assert_contains(error.message, "save the file as UTF-8");
    array_free(&text);
}

TEST(byte_order_marks_go)
{
    assert_decodes(BYTES("\xEF\xBB\xBFvé🧵\n\xEF\xBB\xBFv"), "vé🧵\nv");
}

TEST(other_encodings_are_refused_at_their_line)
{
    assert_refuses(BYTES("a\r\ncaf\xE9\n"), "a.txt:2: is not UTF-8");
    assert_refuses(BYTES("\xC0\x80"), "a.txt:1: is not UTF-8");
    assert_refuses(BYTES("\xED\xA0\x80"), "a.txt:1: is not UTF-8");
    assert_refuses(BYTES("\xFF\xFEv\0 \0\n\0"), "a.txt:1: is binary data or UTF-16");
    assert_refuses(BYTES("\0v\0\n"), "a.txt:1: is binary data or UTF-16");
}

TEST(marks_at_the_end_go_but_binary_data_is_refused)
{
    assert_decodes(BYTES("ab\n\0\n"), "ab\n");
    assert_decodes(BYTES("ab\r\n\x1A"), "ab\n");
    assert_refuses(BYTES("ab\ncd\0ef"), "a.txt:2: is binary");
}

TEST(formatted_text_of_any_length_is_appended)
{
    CharArray text = {0};
    assert_ok(text_append(&text, "a"));
    assert_ok(text_format(&text, "%5000d", 7));
    assert_ok(text_append_integer(&text, -12));
    assert_int_equal(text.count, 5004);
    assert_string_equal(text.items + 4999, " 7-12");
    array_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_line_end_becomes_a_newline),
        cmocka_unit_test(byte_order_marks_go),
        cmocka_unit_test(other_encodings_are_refused_at_their_line),
        cmocka_unit_test(marks_at_the_end_go_but_binary_data_is_refused),
        cmocka_unit_test(formatted_text_of_any_length_is_appended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
