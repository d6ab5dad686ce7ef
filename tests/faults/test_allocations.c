/* Fails the allocations of small jobs, one in each try. Every try must end in "out of memory" or in
 * the right result, and leave no memory taken and no file open. */
#define _POSIX_C_SOURCE 200809L

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os/file.h"
#include "tests/faults/failing_heap.h"
#include "tests/faults/runs.h"
#include "tests/support/random.h"

enum {
    /* For each job, spread over its allocations, unless PLEAT_TEST_EVERY_ALLOCATION is set. */
    TRIES = 100
};

/* Each writes to `output`. */
typedef struct Job {
    PleatStatus (*run)(Pleat *pleat, const char *name, const char *arguments);
    const char *name;
    Error arguments;
    Path output;
} Job;

typedef struct Outcome {
    PleatStatus status;
    Error error;
    HeapTally heap;
    uint64_t hash;
} Outcome;

static int first_free_descriptor(void)
{
    int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return descriptor;
}

static Outcome try_job(const Job *job, long failing)
{
    if (file_exists(job->output.text)) {
        scratch_remove(&job->output);
    }
    Outcome outcome = {PLEAT_NO_MEMORY, {"out of memory"}, {0}, 0};
    int descriptor = first_free_descriptor();
    heap_watch(failing);
    Pleat *pleat = pleat_create();
    if (pleat) {
        outcome.status = job->run(pleat, job->name, job->arguments.message);
        strncpy(outcome.error.message, pleat_error(pleat), sizeof outcome.error.message - 1);
    }
    pleat_destroy(pleat);
    outcome.heap = heap_stop();
    assert_int_equal(first_free_descriptor(), descriptor);
    outcome.hash = outcome.status == PLEAT_OK ? hash_of_files(&job->output) : 0;
    return outcome;
}

static void check_outcome(const Job *job, long failing, const Outcome *outcome, uint64_t hash)
{
    const char *fault = NULL;
    if (outcome->heap.unfreed > 0) {
        fault = "leaks";
    } else if (outcome->status == PLEAT_OK && outcome->hash != hash) {
        fault = "gives another result";
    } else if (outcome->status != PLEAT_OK && outcome->status != PLEAT_NO_MEMORY) {
        fault = outcome->error.message;
    }
    if (fault) {
        fail_msg("%s, when allocation %ld fails: %s", job->name, failing, fault);
    }
}

/* Leaves the job's right output. */
static void fail_allocations(Job job)
{
    /* Libraries keep a little of what they allocate the first time. */
    Outcome clean = try_job(&job, -1);
    if (clean.status != PLEAT_OK) {
        fail_msg("%s: %s", job.name, clean.error.message);
    }
    long count = try_job(&job, -1).heap.allocations;
    int stride = getenv("PLEAT_TEST_EVERY_ALLOCATION") ? 1 : (int)(count / TRIES + 1);
    Random random = {1};
    int tries = 0;
    int refusals = 0;
    for (long first = 0; first < count; first += stride, tries++) {
        long failing = first + random_index(&random, stride);
        Outcome outcome = try_job(&job, failing);
        check_outcome(&job, failing, &outcome, clean.hash);
        refusals += outcome.status != PLEAT_OK;
    }
    print_message("%s: %d of %ld allocations failed in turn\n", job.name, tries, count);
    assert_true(refusals > tries / 10);
    assert_int_equal(try_job(&job, -1).hash, clean.hash);
}

static PleatStatus run_tool(Pleat *pleat, const char *tool, const char *arguments)
{
    return pleat_tool(pleat, tool, arguments, NULL);
}

static void fail_tool(const char *tool, const char *input, const Path *output, const char *key,
                      const char *more)
{
    fail_allocations((Job){
        run_tool, tool,
        json_format("{'input': '%s', '%s': '%s', %s}", input, key, output->text, more), *output});
}

static void fail_run_and_its_readers(const char *scene, const Path *scratch)
{
    Path run = scratch_path(scratch, "run");
    Path obj = scratch_path(scratch, "obj");
    Path usd = scratch_path(scratch, "a.usda");
    Path page = scratch_path(scratch, "a.html");
    const char *options = "{'device': 'cpu', 'threads': 1, 'obj': true, 'directory': '%s'}";
    fail_allocations((Job){run_scene, scene, json_format(options, run.text), run});
    fail_tool("export", run.text, &obj, "obj", "'original_topology': true");
    fail_tool("export", run.text, &usd, "usd", "");
    fail_tool("export", run.text, &obj, "obj", "'edge': 0.5");
    fail_tool("view", run.text, &page, "output", "");
}

TEST(a_run_its_export_and_its_page_survive_a_failed_allocation)
{
    Error error;
    FileNameArray scenes = {0};
    assert_ok(folder_list(FAULT_SCENES, ".json", &scenes, &error));
    for (int scene = 0; scene < scenes.count; scene++) {
        Path scratch = scratch_make();
        fail_run_and_its_readers(scenes.items[scene].text, &scratch);
        scratch_remove(&scratch);
    }
    array_free(&scenes);
}

TEST(the_tools_for_meshes_survive_a_failed_allocation)
{
    static const char DIRTY[] = PLEAT_SOURCE_DIR "/tests/fuzz/seeds/obj/dirty.obj";
    static const char PATTERN[] = PLEAT_SOURCE_DIR "/tests/fuzz/seeds/pattern/bag.json";
    static const char CUBE[] = PLEAT_SOURCE_DIR "/examples/meshes/cube.obj";
    Path scratch = scratch_make();
    Path obj = scratch_path(&scratch, "a.obj");
    Path gmsh = scratch_path(&scratch, "a.msh");
    Path page = scratch_path(&scratch, "a.html");
    Path steps = scratch_path(&scratch, "steps");
    Error recording =
        json_format("'edge': 0.7, 'merge_distance': 1e-6, 'snapshots': '%s'", steps.text);
    fail_tool("remesh", PATTERN, &obj, "output", "'min_edge': 0.05, 'max_edge': 0.2");
    fail_tool("remesh", DIRTY, &obj, "output", recording.message);
    fail_tool("view", steps.text, &page, "output", "");
    fail_tool("view", DIRTY, &page, "output", "");
    fail_tool("fill", CUBE, &gmsh, "output", "'edge': 0.6");
    fail_tool("view", gmsh.text, &page, "output", "");
    fail_allocations(
        (Job){run_tool, "inspect", json_format("{'input': '%s', 'node': 0}", steps.text), page});
    fail_allocations((Job){run_tool, "info", json_format("{'input': '%s'}", PATTERN), page});
    fail_allocations((Job){run_tool, "mesh", json_format("{'input': '%s'}", CUBE), page});
    fail_allocations((Job){run_tool, "pattern", json_format("{'input': '%s'}", PATTERN), page});
    fail_allocations((Job){run_tool, "info", json_format("{'input': '%s'}", gmsh.text), page});
    scratch_remove(&scratch);
}

static PleatStatus set_settings(Pleat *pleat, const char *name, const char *json)
{
    (void)name;
    return pleat_set(pleat, "", json);
}

/* jansson's buffer for a token grows at certain lengths, and it overlooks a failure there. */
TEST(json_tokens_of_every_length_survive_a_failed_allocation)
{
    Path scratch = scratch_make();
    for (int length = 1; length < 70; length++) {
        Error texts[] = {json_format("{'%0*d': 1}", length, 7), json_format("[0.%0*d]", length, 7)};
        for (int text = 0; text < ARRAY_LENGTH(texts); text++) {
            Job job = {set_settings, "settings", texts[text], scratch_path(&scratch, "none")};
            Outcome clean = try_job(&job, -1);
            assert_int_equal(clean.status, PLEAT_OK);
            for (long failing = 0; failing < clean.heap.allocations; failing++) {
                Outcome outcome = try_job(&job, failing);
                assert_int_equal(outcome.status, PLEAT_NO_MEMORY);
                assert_int_equal(outcome.heap.unfreed, 0);
            }
        }
    }
    scratch_remove(&scratch);
}

static PleatStatus give_square(Pleat *pleat, const char *object)
{
    static const double POSITIONS[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
    static const double WEIGHTS[] = {1, 0.5, 0, 0};
    static const int32_t CORNERS[] = {0, 1, 2, 0, 2, 3};
    STEP(pleat_set_doubles(pleat, object, PLEAT_POSITIONS, POSITIONS, ARRAY_LENGTH(POSITIONS)));
    STEP(pleat_set_doubles(pleat, object, PLEAT_PIN_WEIGHTS, WEIGHTS, ARRAY_LENGTH(WEIGHTS)));
    return pleat_set_ints(pleat, object, PLEAT_CORNER_NODES, CORNERS, ARRAY_LENGTH(CORNERS));
}

static PleatStatus get_arrays(Pleat *pleat, const char *object)
{
    const double *doubles = NULL;
    const int32_t *ints = NULL;
    size_t count = 0;
    STEP(pleat_get_doubles(pleat, object, PLEAT_POSITIONS, &doubles, &count));
    STEP(pleat_get_doubles(pleat, object, PLEAT_SOURCE_WEIGHTS, &doubles, &count));
    STEP(pleat_get_doubles(pleat, object, PLEAT_INPUT_POSITIONS, &doubles, &count));
    return pleat_get_ints(pleat, object, PLEAT_ISLANDS, &ints, &count);
}

/* Feeds a frame, resumes, goes back and reads. */
static PleatStatus run_as_host(Pleat *pleat, const char *object, const char *options)
{
    static const double LIFTED[] = {0, 0, 0.01, 1, 0, 0.01, 1, 1, 0, 0, 1, 0};
    STEP(pleat_set(pleat, "cloths.0", "{\"animated\": true, \"remesh\": {\"min_edge\": 0.4}}"));
    STEP(give_square(pleat, object));
    STEP(pleat_start(pleat, options));
    STEP(pleat_set_doubles(pleat, object, PLEAT_POSITIONS, LIFTED, ARRAY_LENGTH(LIFTED)));
    STEP(pleat_set(pleat, "wind", "[1, 0, 0]"));
    STEP(pleat_advance(pleat));
    STEP(pleat_start(pleat, options));
    STEP(pleat_advance(pleat));
    STEP(pleat_seek(pleat, 1));
    STEP(get_arrays(pleat, object));
    return pleat_finish(pleat);
}

TEST(a_hosts_session_survives_a_failed_allocation)
{
    Path scratch = scratch_make();
    Path run = scratch_path(&scratch, "run");
    const char *options = "{'device': 'cpu', 'threads': 1, 'resume': true, 'directory': '%s'}";
    fail_allocations((Job){run_as_host, CLOTH, json_format(options, run.text), run});
    scratch_remove(&scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_its_export_and_its_page_survive_a_failed_allocation),
        cmocka_unit_test(the_tools_for_meshes_survive_a_failed_allocation),
        cmocka_unit_test(json_tokens_of_every_length_survive_a_failed_allocation),
        cmocka_unit_test(a_hosts_session_survives_a_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
