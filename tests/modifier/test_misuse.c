/* What a host may get wrong. Each is an error, and the Pleat stays usable. */
#include "tests/modifier/hosting.h"
#include "tests/support/random.h"

#define SETTINGS                                                                                   \
    "{'frames': 999, 'cloths': [{'animated': true, 'remesh': {'min_edge': 0.3}}],"                 \
    " 'colliders': [{'animated': true, 'transform': {'translate': [0, 0, -0.1]}}]}"

enum {
    NODES = 9,
    ARRAYS = 11, /* of each type, with one that does not exist */
    SESSIONS = 40,
    CALLS = 40
};

static double far_edge(Vec3 position)
{
    return position.y;
}

static Pleat *host_both(const Sheet *sheet)
{
    Pleat *pleat = host_sheet(SETTINGS, sheet);
    give_sheet(pleat, COLLIDER, sheet);
    check(pleat, give_weights(pleat, PLEAT_PIN_WEIGHTS, sheet, far_edge));
    return pleat;
}

TEST(bad_arrays_are_refused_at_the_start)
{
    static const struct {
        const char *object;
        PleatDoubles array;
        double values[NODES];
        size_t count;
        const char *message;
    } CASES[] = {
        {CLOTH,
         PLEAT_PIN_WEIGHTS,
         {0},
         8,
         "has 9 nodes, so its pin_weights must be 9 numbers, not 8"},
        {CLOTH, PLEAT_PIN_WEIGHTS, {0, NAN}, NODES, "from 0 to 1, but node 1 has"},
        {CLOTH, PLEAT_DETAIL_WEIGHTS, {0, 0, -0.5}, NODES, "but node 2 has -0.5"},
        {CLOTH, PLEAT_POSITIONS, {0}, 0, "uses node 0, but the mesh has 0"},
        {COLLIDER, PLEAT_POSITIONS, {INFINITY}, 3, "position 0 is not finite"},
        {COLLIDER, PLEAT_PIN_WEIGHTS, {0}, NODES, "takes no weights"},
        {COLLIDER, PLEAT_CONTACT_WEIGHTS, {0}, 2, "colliders.0.contact_weights: has 2 numbers"},
        {CLOTH, PLEAT_CONTACT_WEIGHTS, {0, NAN}, NODES, "from 0 to 1, but node 1 has"},
        {"cloths.1", PLEAT_PIN_WEIGHTS, {0}, NODES, "is not in the scene"},
    };
    Sheet sheet = sheet_make(2);
    for (int row = 0; row < ARRAY_LENGTH(CASES); row++) {
        Pleat *pleat = host_both(&sheet);
        check(pleat, pleat_set_doubles(pleat, CASES[row].object, CASES[row].array,
                                       CASES[row].values, CASES[row].count));
        check_refused(pleat, start_in(pleat, NULL, NULL), CASES[row].message);
        pleat_destroy(pleat);
    }
    Pleat *pleat = host_both(&sheet);
    check(pleat, pleat_set_ints(pleat, CLOTH, PLEAT_KEPT_EDGES, (int32_t[]){0, 1, 2, NODES}, 4));
    check_refused(pleat, start_in(pleat, NULL, NULL), "kept_edges.1: uses node 9");
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

TEST(what_is_refused_during_a_run_leaves_no_trace)
{
    Sheet sheet = sheet_make(2);
    Sheet finer = sheet_make(3);
    Pleat *plain = host_both(&sheet);
    Pleat *pleat = host_both(&sheet);
    check(plain, start_in(plain, NULL, NULL));
    check(pleat, start_in(pleat, NULL, NULL));
    check_refused(pleat, give_shifted(pleat, CLOTH, &finer, vec3(0, 0, 0)), "has 9 nodes");
    check_refused(pleat, give_shifted(pleat, COLLIDER, &sheet, vec3(0, NAN, 0)), "node 0 has");
    check_refused(pleat, give_shifted(pleat, CLOTH, &sheet, vec3(1e7, 0, 0)), "to 1e+06 m");
    check_refused(pleat, give_shifted(pleat, "", &sheet, vec3(0, 0, 0)), "is not an object");
    check_refused(pleat, pleat_set_doubles(pleat, CLOTH, PLEAT_POSITIONS, NULL, 27), "not 0");
    check_refused(pleat, pleat_set_ints(pleat, CLOTH, PLEAT_KEPT_EDGES, NULL, 0), "finish the run");
    check_refused(pleat, pleat_set(pleat, "fps", "30"), "fps: only wind");
    check_refused(pleat, pleat_set(pleat, "cloths.1.wind", "[0, 0, 0]"), "only wind");
    check_refused(pleat, pleat_set(pleat, "cloths.0.wind", "[0, 0]"), "cloths.0.wind: must be");
    check_refused(pleat, pleat_set(pleat, "gravity", "[0, 0, 1e9]"), "gravity.2: must be from");
    check_refused(pleat, pleat_seek(pleat, 0), "\"directory\"");
    advance_by(plain, 2);
    advance_by(pleat, 2);
    assert_same_cloth(pleat, plain);
    pleat_destroy(pleat);
    pleat_destroy(plain);
    sheet_free(&finer);
    sheet_free(&sheet);
}

static double half(Vec3 position)
{
    (void)position;
    return 0.5;
}

TEST(a_pin_that_leaps_is_refused_and_can_be_put_right)
{
    Paint *const paints[] = {far_edge, half};
    Sheet sheet = sheet_make(2);
    for (int paint = 0; paint < ARRAY_LENGTH(paints); paint++) {
        Pleat *pleat = host_sheet("{'cloths': [{'animated': true}]}", &sheet);
        check(pleat, give_weights(pleat, PLEAT_PIN_WEIGHTS, &sheet, paints[paint]));
        check(pleat, start_in(pleat, NULL, NULL));
        check(pleat, give_shifted(pleat, CLOTH, &sheet, vec3(9e5, 0, 0)));
        check_refused(pleat, pleat_advance(pleat), "frame 1: a pin of cloths.0 moves 9e+05 m");
        check(pleat, give_shifted(pleat, CLOTH, &sheet, vec3(0.01, 0, 0)));
        check(pleat, pleat_advance(pleat));
        pleat_destroy(pleat);
    }
    sheet_free(&sheet);
}

TEST(a_fast_pin_is_refused_only_if_its_cloth_is_slow)
{
    Sheet sheet = sheet_make(2);
    Pleat *pleat = host_sheet("{'air_density': 0, 'cloths': [{'remesh': {'mode': 'off'}, 'pins':"
                              " [{'nodes': [0], 'keys': [{'time': 0},"
                              " {'time': 1, 'translate': [600, 0, 0]}]}]}]}",
                              &sheet);
    check(pleat, start_in(pleat, NULL, NULL));
    check_refused(pleat, pleat_advance(pleat), "moves 25 m");
    check(pleat, pleat_finish(pleat));
    check(pleat, pleat_set(pleat, "cloths.0.velocity", "[600, 0, 0]"));
    check(pleat, start_in(pleat, NULL, NULL));
    advance_by(pleat, 2);
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

TEST(tetrahedra_without_positions_are_refused)
{
    Pleat *pleat = pleat_create();
    check(pleat, pleat_set(pleat, "solids", "[{}]"));
    check(pleat,
          pleat_set_ints(pleat, "solids.0", PLEAT_TETRAHEDRON_NODES, (int32_t[]){0, 1, 2, 3}, 4));
    check_refused(pleat, start_in(pleat, NULL, NULL), "uses node 0, but the mesh has 0");
    pleat_destroy(pleat);
}

TEST(arrays_that_are_emptied_or_refused_name_no_object)
{
    Sheet sheet = sheet_make(2);
    Pleat *pleat = host_both(&sheet);
    const char *stray = "colliders.7";
    check(pleat, pleat_set_ints(pleat, stray, PLEAT_KEPT_EDGES, (int32_t[]){0, 1}, 2));
    check_refused(pleat, start_in(pleat, NULL, NULL), "is not in the scene");
    check(pleat, pleat_set_ints(pleat, stray, PLEAT_KEPT_EDGES, NULL, 0));
    check_refused(pleat, pleat_set_doubles(pleat, "cloth.0", PLEAT_POSITIONS, (double[]){0}, 1),
                  "groups of 3");
    check(pleat, start_in(pleat, NULL, NULL));
    pleat_destroy(pleat);
    sheet_free(&sheet);
}

static PleatStatus set_at_random(Pleat *pleat, const char *object, Random *random)
{
    static const double NUMBERS[] = {0, 1, 0.5, 0.25, -1, 1e-300, 1e300, NAN};
    static const int32_t INDICES[] = {0, 1, 3, 4, 8, -1, INT32_MAX, INT32_MIN};
    static const size_t COUNTS[] = {0, 2, 4, NODES, 16, 27};
    double numbers[3 * NODES];
    int32_t indices[3 * NODES];
    int choices = random_index(random, 2) ? 4 : ARRAY_LENGTH(NUMBERS);
    for (int index = 0; index < ARRAY_LENGTH(numbers); index++) {
        numbers[index] = NUMBERS[random_index(random, choices)];
        indices[index] = INDICES[random_index(random, choices)];
    }
    size_t count = COUNTS[random_index(random, ARRAY_LENGTH(COUNTS))];
    int array = random_index(random, 2 * ARRAYS);
    return array < ARRAYS
               ? pleat_set_doubles(pleat, object, (PleatDoubles)array, numbers, count)
               : pleat_set_ints(pleat, object, (PleatInts)(array - ARRAYS), indices, count);
}

static PleatStatus get_at_random(Pleat *pleat, const char *object, Random *random)
{
    const double *numbers = NULL;
    const int32_t *indices = NULL;
    size_t count = 0;
    int array = random_index(random, 2 * ARRAYS);
    if (array >= ARRAYS) {
        return pleat_get_ints(pleat, object, (PleatInts)(array - ARRAYS), &indices, &count);
    }
    PleatStatus status = pleat_get_doubles(pleat, object, (PleatDoubles)array, &numbers, &count);
    for (size_t index = 0; status == PLEAT_OK && index < count; index++) {
        assert_true(isfinite(numbers[index]));
    }
    return status;
}

static PleatStatus call_at_random(Pleat *pleat, const Sheet *sheet, const Path *run, Random *random)
{
    static const char *const OBJECTS[] = {CLOTH, CLOTH, CLOTH, COLLIDER, "solids.0", "cloths.-1"};
    static const char *const FLAGS[] = {"resume", "overwrite", "overwrite", "read_only"};
    static const char *const TOPICS[] = {"warnings", "scene", "frame", "progress", "report"};
    const char *object = OBJECTS[random_index(random, ARRAY_LENGTH(OBJECTS))];
    const char *answer = NULL;
    switch (random_index(random, 14)) {
    case 0:
    case 1:
        return start_in(pleat, run, FLAGS[random_index(random, ARRAY_LENGTH(FLAGS))]);
    case 2:
        return random_index(random, 2) ? pleat_finish(pleat) : pleat_load(pleat, run->text);
    case 3:
        return pleat_seek(pleat, random_index(random, 4) - 1);
    case 4:
        return pleat_query(pleat, TOPICS[random_index(random, ARRAY_LENGTH(TOPICS))], &answer);
    case 5:
        return pleat_tool(pleat, "remesh", "{\"object\": \"" CLOTH "\", \"edge\": 0.4}", &answer);
    case 6:
        return give_shifted(pleat, object, sheet, random_vec3(random, 0.1));
    case 7:
    case 8:
        return set_at_random(pleat, object, random);
    case 9:
    case 10:
        return pleat_advance(pleat);
    default:
        return get_at_random(pleat, object, random);
    }
}

TEST(calls_in_any_order_end_in_a_result_or_an_error)
{
    Path scratch = scratch_make();
    Sheet sheet = sheet_make(2);
    int outcomes[2] = {0};
    for (int session = 0; session < SESSIONS; session++) {
        Random random = {session};
        Pleat *pleat = host_both(&sheet);
        for (int call = 0; call < CALLS; call++) {
            PleatStatus status = call_at_random(pleat, &sheet, &scratch, &random);
            assert_true(status == PLEAT_OK || status == PLEAT_BAD_INPUT || status == PLEAT_IO);
            outcomes[status == PLEAT_OK]++;
        }
        pleat_destroy(pleat);
    }
    assert_above(int_min(outcomes[0], outcomes[1]), SESSIONS * CALLS / 5.0);
    sheet_free(&sheet);
    scratch_remove(&scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_arrays_are_refused_at_the_start),
        cmocka_unit_test(what_is_refused_during_a_run_leaves_no_trace),
        cmocka_unit_test(a_pin_that_leaps_is_refused_and_can_be_put_right),
        cmocka_unit_test(a_fast_pin_is_refused_only_if_its_cloth_is_slow),
        cmocka_unit_test(tetrahedra_without_positions_are_refused),
        cmocka_unit_test(arrays_that_are_emptied_or_refused_name_no_object),
        cmocka_unit_test(calls_in_any_order_end_in_a_result_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
