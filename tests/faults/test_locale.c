/* A host may have set a locale that writes a half as 0,5. */
#include <locale.h>

#include "tests/faults/runs.h"
#include "tests/support/system.h"

/* Of a run, its export and a Gmsh file. */
static uint64_t hash_in_locale(const char *locale)
{
    assert_non_null(setlocale(LC_ALL, locale));
    Path scratch = scratch_make();
    Path run = scratch_path(&scratch, "run");
    Error options = json_format("{'device': 'cpu', 'obj': true, 'directory': '%s'}", run.text);
    Error export = json_format("{'input': '%s', 'usd': '%s/a.usda'}", run.text, scratch.text);
    Error fill = json_format("{'input': '%s', 'output': '%s/a.msh', 'edge': 0.6}",
                             PLEAT_SOURCE_DIR "/examples/meshes/cube.obj", scratch.text);
    Pleat *pleat = pleat_create();
    check(pleat, run_scene(pleat, "drape.json", options.message));
    check(pleat, pleat_tool(pleat, "export", export.message, NULL));
    check(pleat, pleat_tool(pleat, "fill", fill.message, NULL));
    check(pleat, pleat_set(pleat, "fps", "0.005"));
    check_refused(pleat, pleat_start(pleat, NULL), "not 0.005");
    pleat_destroy(pleat);
    uint64_t hash = hash_of_files(&scratch);
    scratch_remove(&scratch);
    return hash;
}

TEST(a_decimal_comma_changes_no_file_and_no_message)
{
    if (!setlocale(LC_ALL, COMMA_LOCALE)) {
        skip();
    }
    uint64_t with_comma = hash_in_locale(COMMA_LOCALE);
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_int_equal(with_comma, hash_in_locale("C"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_decimal_comma_changes_no_file_and_no_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
