/* Whatever has happened to a snapshot, opening, inspecting and viewing it gives an answer or a
 * message. */
#include <string.h>

#include "base/os/file.h"
#include "debugtool/inspect.h"
#include "debugtool/view.h"
#include "mesh/by_kind.h"
#include "tests/mesh/io/snapshot_export.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

typedef struct Victim {
    Path scratch;
    Path path;
    CharArray bytes;
    Error error;
} Victim;

static int set_up(void **fixture)
{
    Victim *victim = *fixture = test_calloc(1, sizeof *victim);
    victim->scratch = scratch_make();
    victim->path = scratch_path(&victim->scratch, "a.msgpack");
    return (int)file_read(PLEAT_SOURCE_DIR "/tests/debugtool/fixtures/version_1.msgpack",
                          LARGEST_FILE_BYTES, &victim->bytes, &victim->error);
}

static int tear_down(void **fixture)
{
    Victim *victim = *fixture;
    scratch_remove(&victim->scratch);
    array_free(&victim->bytes);
    test_free(victim);
    return 0;
}

static void use_fully(Snapshot *snapshot, Error *error)
{
    Surface surface = {0};
    json_t *result = json_object();
    assert_ok(snapshot_seek(snapshot, snapshot->steps, error));
    assert_ok(snapshot_export(snapshot, &surface));
    assert_ok(inspect_summary(snapshot, result));
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        if (mesh_arena(&snapshot->mesh, kind)->count > 0) {
            json_object_clear(result);
            assert_ok(inspect_element(snapshot, kind, 0, result, error));
        }
    }
    json_decref(result);
    surface_free(&surface);
}

/* A page has a step for each of the snapshot's, unless it refuses the cloth's number. */
static void view_fully(Victim *victim, const Snapshot *snapshot)
{
    Path page = scratch_path(&victim->scratch, "a.html");
    ViewJob job = {.input = victim->path.text, .output = page.text, .byte_limit = 1 << 20};
    ViewResult result = {0};
    if (view_write(&job, &result, &victim->error) == STATUS_OK) {
        assert_int_equal(result.kept, snapshot->steps + 1);
    } else {
        assert_contains(victim->error.message, "a.msgpack: is of cloth");
    }
}

/* The message, or "opened", with " but altered" if the checksum is wrong. */
static const char *outcome(Victim *victim, const char *bytes, int count)
{
    assert_ok(file_remove(victim->path.text, &victim->error));
    assert_ok(file_write(victim->path.text, bytes, (size_t)count, &victim->error));
    Snapshot snapshot;
    Status status = snapshot_open(victim->path.text, &snapshot, &victim->error);
    if (status != STATUS_OK) {
        assert_int_equal(status, STATUS_BAD_INPUT);
        assert_contains(victim->error.message, "a.msgpack: ");
        return victim->error.message;
    }
    bool altered = snapshot.altered;
    use_fully(&snapshot, &victim->error);
    view_fully(victim, &snapshot);
    snapshot_close(&snapshot);
    return altered ? "opened but altered" : "opened";
}

static char *after(const Victim *victim, const char *key)
{
    char *place = victim->bytes.items;
    while (memcmp(place, key, strlen(key)) != 0) {
        place++;
    }
    return place + strlen(key);
}

static void a_cut_file_says_where_it_ends(void **fixture)
{
    Victim *victim = *fixture;
    for (int count = 0; count < victim->bytes.count; count += count < 200 ? 1 : 41) {
        Error expected;
        error_write(&expected, "is cut short: it ends at byte %d", count);
        assert_contains(outcome(victim, victim->bytes.items, count), expected.message);
    }
}

static void no_changed_byte_of_the_data_goes_unnoticed(void **fixture)
{
    Victim *victim = *fixture;
    Random random = {1};
    int data_bytes = (int)(after(victim, "checksum") - victim->bytes.items) - 8;
    for (int trial = 0; trial < 1200; trial++) {
        char *byte = &victim->bytes.items[trial < 200 ? trial : random_index(&random, data_bytes)];
        char before = *byte;
        int flipped = trial % 2 ? 1 << random_index(&random, 8) : 1 + random_index(&random, 255);
        *byte = (char)(before ^ flipped);
        assert_string_not_equal(outcome(victim, victim->bytes.items, victim->bytes.count),
                                "opened");
        *byte = before;
    }
    assert_string_equal(outcome(victim, victim->bytes.items, victim->bytes.count), "opened");
}

static void a_newer_file_says_so(void **fixture)
{
    Victim *victim = *fixture;
    *after(victim, "version") = 2;
    assert_contains(outcome(victim, victim->bytes.items, victim->bytes.count),
                    "has format version 2, which is newer");
}

static void a_step_that_does_not_fit_is_named(void **fixture)
{
    Victim *victim = *fixture;
    after(victim, "removed\x82\xA5"
                  "edges")[2] = 99;
    assert_contains(outcome(victim, victim->bytes.items, victim->bytes.count), "damaged at step ");
    assert_contains(victim->error.message, ": removed.edges[0]: slot 99, generation ");
}

static void huge_lengths_and_deep_nesting_are_refused(void **fixture)
{
    Victim *victim = *fixture;
    assert_contains(outcome(victim, "\xDF\xFF\xFF\xFF\xFF", 5), "is cut short");
    char nested[1000] = "\x81\xA1k";
    memset(nested + 3, 0x91, sizeof nested - 4);
    assert_contains(outcome(victim, nested, sizeof nested), "nests too deeply");
}

#define DAMAGE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        DAMAGE_TEST(a_cut_file_says_where_it_ends),
        DAMAGE_TEST(no_changed_byte_of_the_data_goes_unnoticed),
        DAMAGE_TEST(a_newer_file_says_so),
        DAMAGE_TEST(a_step_that_does_not_fit_is_named),
        DAMAGE_TEST(huge_lengths_and_deep_nesting_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
