/* What we put round jansson's reader must not change what it takes, or what that means. */
#include <string.h>

#include "base/json/document.h"
#include "base/json/parse.h"
#include "base/limits.h"
#include "base/text/text.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

enum {
    TEXTS = 3000,
    MUTANTS = 10, /* of each */
    DEPTH = 4,
};

/* Sound ones and near misses, of each kind of value. */
static const char *const WORDS[] = {
    "0",
    "-0",
    "7",
    "-12",
    "0.5",
    "-0.0",
    "1e3",
    "1E+2",
    "2.5e-3",
    "1e308",
    "4.9e-324",
    "1e-400",
    "9007199254740993",
    "0.1234567890123456789012",
    "123456789012345678901234567890",
    "true",
    "false",
    "null",
    "\"\"",
    "\"a b\"",
    "\"\\\"\\\\\\/\\b\\f\\n\\r\\t\"",
    "\"\\u00e9\\u20AC\"",
    "\"\\ud83e\\uddf5\"",
    "\"é€🧵\"",
    "\"// /* , ] }\"",
    "\"\x7f\"",
};
static const char *const NEAR_MISSES[] = {
    "01",
    "+1",
    ".5",
    "5.",
    "1e",
    "1e+",
    "-",
    "0x10",
    "1e999",
    "NaN",
    "Infinity",
    "True",
    "nul",
    "'a'",
    "\"\\x\"",
    "\"\\u12\"",
    "\"\\u0000\"",
    "\"\\ud83e\"",
    "\"\\uddf5\"",
    "\"\\ud83e\\u0041\"",
    "\"\t\"",
    "\"\xc0\xaf\"",
    "\"\xed\xa0\x80\"",
    "\"\xf4\x90\x80\x80\"",
    "\"\xe2\x82\"",
    "\"a",
    "[1,]",
    "[,1]",
    "{\"a\"}",
    "{\"a\":1,\"\\u0061\":2}",
    "{1:2}",
    "[1 2]",
    "1 2",
    "1,2",
    "1]",
    "]",
    "[1",
    "[}",
    "",
    "\f1",
};

#define ANY_OF(random, list) (list)[random_index((random), ARRAY_LENGTH(list))]

/* With `is_loose`, writes the same value with comments and trailing commas. */
static void write_value(Random *random, int depth, bool is_loose, CharArray *text)
{
    static const char *const SPACES[] = {"", "", " ", "\t", "\r\n"};
    static const char *const COMMENTS[] = {"", "/**/", "/* \" ] \n */", "// \" , }\n", "\xC2\xA0"};
    const char *comment = ANY_OF(random, COMMENTS);
    assert_ok(text_format(text, "%s%s", ANY_OF(random, SPACES), is_loose ? comment : ""));
    int kind = random_index(random, depth > 0 ? 3 : 1);
    if (kind == 0) {
        assert_ok(text_append(text, ANY_OF(random, WORDS)));
        return;
    }
    assert_ok(text_append(text, kind == 1 ? "[" : "{"));
    for (int left = random_index(random, 4); left > 0; left--) {
        assert_ok(kind == 1 ? STATUS_OK : text_format(text, "\"key\\t%d\" :", left));
        write_value(random, depth - 1, is_loose, text);
        assert_ok(
            text_format(text, "%s%s", left > 1 || is_loose ? "," : "", is_loose ? comment : ""));
    }
    assert_ok(text_append(text, kind == 1 ? "]" : "}"));
}

static json_t *read_with_jansson(const char *text)
{
    return json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES,
                      NULL);
}

/* True if both take it. */
static bool check_agreement(const char *text)
{
    Error error;
    json_t *ours = NULL;
    json_t *theirs = read_with_jansson(text);
    Status status = json_parse(text, "a.json", JSON_ALL_REALS, &ours, &error);
    if (theirs ? !json_equal(ours, theirs) : status != STATUS_BAD_INPUT) {
        fail_msg("the two readers differ on: %s", text);
    }
    json_decref(ours);
    json_decref(theirs);
    return status == STATUS_OK;
}

TEST(random_texts_and_their_mutants_are_read_as_jansson_reads_them)
{
    static const char LETTERS[] = "\"\\,:[]{}-+.0123eEu \n\x80\xc3";
    Random random = {1};
    CharArray text = {0};
    int refusals = 0;
    for (int trial = 0; trial < TEXTS; trial++) {
        text.count = 0;
        write_value(&random, DEPTH, false, &text);
        assert_true(check_agreement(text.items));
        for (int mutant = 0; mutant < MUTANTS; mutant++) {
            char *place = &text.items[random_index(&random, text.count)];
            char original = *place;
            *place = ANY_OF(&random, LETTERS); /* its NUL cuts the text short */
            refusals += !check_agreement(text.items);
            *place = original;
        }
    }
    assert_in_range(refusals, TEXTS * MUTANTS / 2, TEXTS * MUTANTS - TEXTS);
    array_free(&text);
}

TEST(near_misses_are_refused_by_both)
{
    for (int miss = 0; miss < ARRAY_LENGTH(NEAR_MISSES); miss++) {
        assert_false(check_agreement(NEAR_MISSES[miss]));
    }
}

TEST(comments_and_trailing_commas_change_no_value)
{
    for (uint64_t seed = 0; seed < TEXTS; seed++) {
        CharArray strict = {0};
        CharArray loose = {0};
        write_value(&(Random){seed}, DEPTH, false, &strict);
        write_value(&(Random){seed}, DEPTH, true, &loose);
        Error error;
        Document document = {0};
        json_t *expected = read_with_jansson(strict.items);
        assert_ok(document_parse(&document, "a.json", loose.items, &error));
        assert_true(json_equal(document.root, expected));
        json_decref(expected);
        document_free(&document);
        array_free(&strict);
        array_free(&loose);
    }
}

TEST(integers_stay_integers_where_that_is_asked)
{
    static const char TEXT[] = "[0, -7, 7.0, 1e2, 123456789012345678]";
    Error error;
    json_t *ours = NULL;
    json_t *theirs = json_loads(TEXT, 0, NULL);
    assert_ok(json_parse(TEXT, "a.json", JSON_KEEP_INTEGERS, &ours, &error));
    assert_true(json_equal(ours, theirs));
    json_decref(ours);
    json_decref(theirs);
}

TEST(an_error_names_its_line_and_what_to_write)
{
    static const char *const CASES[][2] = {
        {"{\n\"a\": 0,5}",
         "a.json:2: is not JSON: string or '}' expected near '5'; write decimals"},
        {"\n\n{'a': 1}", "a.json:3: is not JSON: string or '}' expected near '''; text goes"},
        {"\"meshes\\shirt.obj\"", "write / or \\\\"},
        {"[1\n2]", "a.json:2: is not JSON: ']' expected near '2'"},
        {"[[1],\n[2]", "a.json:2: is not JSON: it ends before"},
        {"{}\n}", "a.json:2: is not JSON: it needs nothing after its end, not }"},
        {"[\"a\n\"]", "a.json:1: is not JSON: unexpected newline"},
        {"{\"a\": 1,\n\"a\": 2}", "a.json:2: is not JSON: duplicate key \"a\""},
    };
    for (int index = 0; index < ARRAY_LENGTH(CASES); index++) {
        Error error;
        json_t *value = NULL;
        assert_int_equal(json_parse(CASES[index][0], "a.json", JSON_ALL_REALS, &value, &error),
                         STATUS_BAD_INPUT);
        assert_contains(error.message, CASES[index][1]);
    }
}

TEST(nesting_goes_just_to_its_limit)
{
    for (int depth = JSON_DEPTH_LIMIT; depth <= JSON_DEPTH_LIMIT + 1; depth++) {
        char text[2 * JSON_DEPTH_LIMIT + 3] = "";
        memset(text, '[', depth);
        memset(text + depth, ']', depth);
        Error error;
        json_t *value = NULL;
        assert_int_equal(json_parse(text, "a.json", JSON_ALL_REALS, &value, &error),
                         depth > JSON_DEPTH_LIMIT ? STATUS_BAD_INPUT : STATUS_OK);
        json_decref(value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_texts_and_their_mutants_are_read_as_jansson_reads_them),
        cmocka_unit_test(near_misses_are_refused_by_both),
        cmocka_unit_test(comments_and_trailing_commas_change_no_value),
        cmocka_unit_test(integers_stay_integers_where_that_is_asked),
        cmocka_unit_test(an_error_names_its_line_and_what_to_write),
        cmocka_unit_test(nesting_goes_just_to_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
