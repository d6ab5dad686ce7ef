#include <string.h>

#include "base/text/text.h"
#include "base/text/text_file.h"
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

TEST(every_encoding_gives_the_same_text)
{
    const char *expected = "v\xC3\xA9\xF0\x9F\x98\x80\n";
    assert_decodes(BYTES("\xEF\xBB\xBFv\xC3\xA9\xF0\x9F\x98\x80\n"), expected);
    assert_decodes(BYTES("\xFF\xFEv\0\xE9\0\x3D\xD8\0\xDE\r\0\n\0"), expected);
    assert_decodes(BYTES("v\0\xE9\0\x3D\xD8\0\xDE\n\0"), expected);
    assert_decodes(BYTES("\xFE\xFF\0v\0\xE9\xD8\x3D\xDE\0\0\n"), expected);
    assert_decodes(BYTES("\0v\0\xE9\xD8\x3D\xDE\0\0\n"), expected);
    assert_decodes(BYTES("\xFF\xFE\0\0v\0\0\0\xE9\0\0\0\0\xF6\x01\0\n\0\0\0"), expected);
}

TEST(what_is_not_unicode_still_gives_valid_utf8)
{
    assert_decodes(BYTES("caf\xE9 \xC0\x80"), "caf\xC3\xA9 \xC3\x80\xC2\x80");
    assert_decodes(BYTES("\xFF\xFE\x3D\xD8v\0"), "\xEF\xBF\xBDv");
}

TEST(marks_at_the_end_go_but_binary_data_is_refused)
{
    assert_decodes(BYTES("ab\n\0\n"), "ab\n");
    assert_decodes(BYTES("ab\r\n\x1A"), "ab\n");
    CharArray text = {0};
    Error error;
    assert_ok(array_append(&text, "ab\ncd\0ef", 8));
    assert_int_equal(text_decode(&text, "a.txt", &error), STATUS_BAD_INPUT);
    assert_contains(error.message, "a.txt:2: is binary");
    array_free(&text);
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
        cmocka_unit_test(every_encoding_gives_the_same_text),
        cmocka_unit_test(what_is_not_unicode_still_gives_valid_utf8),
        cmocka_unit_test(marks_at_the_end_go_but_binary_data_is_refused),
        cmocka_unit_test(formatted_text_of_any_length_is_appended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
