/* The public functions: each checks its arguments, hands on the work, and words the result. */
#include "modifier/pleat.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/folder.h"
#include "modifier/arrays.h"
#include "modifier/outputs.h"
#include "modifier/run/run.h"
#include "modifier/tools/tool.h"
#include "scene/cache/cache.h"
#include "scene/read/reader.h"

struct Pleat {
    Host host;
    Error error;
    SceneSource source;
    Path usual_directory; /* for a run of what was loaded */
    bool is_running;
    Run run;
    MadeMesh made; /* by a tool; there is none during a run */
    FrameArrays arrays;
    WarningArray warnings; /* of the last start, advance or tool */
    CharArray answer;
};

static PleatStatus conclude(Pleat *pleat, Status status)
{
    static const PleatStatus PUBLIC[] = {
        [STATUS_OK] = PLEAT_OK,
        [STATUS_BAD_INPUT] = PLEAT_BAD_INPUT,
        [STATUS_IO] = PLEAT_IO,
        [STATUS_NO_MEMORY] = PLEAT_NO_MEMORY,
        [STATUS_DEVICE] = PLEAT_DEVICE,
        [STATUS_FAILED] = PLEAT_FAILED,
        [STATUS_CANCELLED] = PLEAT_CANCELLED,
    };
    if (status == STATUS_NO_MEMORY) {
        error_write(&pleat->error, "out of memory");
    }
    return PUBLIC[status];
}

/* Returns from a public function when `check` fails. */
#define REQUIRE(pleat, check)                                                                      \
    do {                                                                                           \
        Status required = (check);                                                                 \
        if (required != STATUS_OK) {                                                               \
            return conclude((pleat), required);                                                    \
        }                                                                                          \
    } while (0)

static Status check_given(Pleat *pleat, bool is_given)
{
    return is_given ? STATUS_OK : FAIL(&pleat->error, STATUS_BAD_INPUT, "an argument is NULL");
}

static Status check_running(Pleat *pleat)
{
    return pleat->is_running ? STATUS_OK
                             : FAIL(&pleat->error, STATUS_BAD_INPUT, "no run has been started");
}

static Status check_idle(Pleat *pleat, const char *changed)
{
    return pleat->is_running ? fail_during_run(changed, &pleat->error) : STATUS_OK;
}

static void forget_made_mesh(Pleat *pleat)
{
    if (!pleat->is_running) {
        frame_arrays_free(&pleat->arrays);
        made_mesh_free(&pleat->made);
    }
}

const char *pleat_version(void)
{
    return PLEAT_VERSION_TEXT;
}

Pleat *pleat_create(void)
{
    return calloc(1, sizeof(Pleat));
}

void pleat_destroy(Pleat *pleat)
{
    if (pleat) {
        (void)pleat_finish(pleat);
        scene_source_free(&pleat->source);
        array_free(&pleat->warnings, &pleat->answer);
        free(pleat);
    }
}

const char *pleat_error(const Pleat *pleat)
{
    return pleat->error.message;
}

void pleat_set_callbacks(Pleat *pleat, PleatProgress *progress, PleatCancel *cancel, void *context)
{
    pleat->host.progress = progress;
    pleat->host.cancel = cancel;
    pleat->host.context = context;
}

void pleat_interrupt(Pleat *pleat, int is_on)
{
    pleat->host.is_interrupted = is_on != 0;
}

/* The scene's name, in the current folder; a run that is given as the scene goes on in place. */
static Status name_directory(const char *scene, Path *directory, Error *error)
{
    if (folder_exists(scene)) {
        return path_format(directory, error, "%s", scene);
    }
    const char *name = path_name(scene);
    const char *extension = path_extension(name);
    return path_format(directory, error, "%.*s%s", (int)(extension - name), name,
                       *extension ? "" : ".run");
}

PleatStatus pleat_load(Pleat *pleat, const char *path)
{
    REQUIRE(pleat, check_given(pleat, path));
    REQUIRE(pleat, check_idle(pleat, path));
    SceneSource loaded = {0};
    Status status = folder_exists(path) ? cache_read_source(path, &loaded, &pleat->error)
                                        : scene_source_read(path, &loaded, &pleat->error);
    if (status == STATUS_OK) {
        status = name_directory(path, &pleat->usual_directory, &pleat->error);
    }
    if (status == STATUS_OK) {
        scene_source_free(&pleat->source);
        pleat->source = loaded;
    } else {
        scene_source_free(&loaded);
    }
    return conclude(pleat, status);
}

PleatStatus pleat_set(Pleat *pleat, const char *path, const char *json)
{
    REQUIRE(pleat, check_given(pleat, path && json));
    if (pleat->is_running) {
        Run *run = &pleat->run;
        return conclude(pleat, feed_setting(&run->feed, &run->scene, path, json, &pleat->error));
    }
    return conclude(pleat, scene_source_set(&pleat->source, path, json, &pleat->error));
}

PleatStatus pleat_set_doubles(Pleat *pleat, const char *object, PleatDoubles array,
                              const double *values, size_t count)
{
    REQUIRE(pleat, check_given(pleat, object));
    if (pleat->is_running) {
        Run *run = &pleat->run;
        return conclude(pleat, feed_doubles(&run->feed, &run->scene, object, array, values, count,
                                            &pleat->error));
    }
    return conclude(pleat, input_set_doubles(&pleat->source.given, object, array, values, count,
                                             &pleat->error));
}

PleatStatus pleat_set_ints(Pleat *pleat, const char *object, PleatInts array, const int32_t *values,
                           size_t count)
{
    REQUIRE(pleat, check_given(pleat, object));
    REQUIRE(pleat, check_idle(pleat, object));
    return conclude(
        pleat, input_set_ints(&pleat->source.given, object, array, values, count, &pleat->error));
}

/* Keeps the run's warnings from number `first` on, and passes the status on. */
static Status keep_warnings(Pleat *pleat, int first, Status status)
{
    const WarningArray *all = &pleat->run.report.warnings;
    pleat->warnings.count = 0;
    if (first < all->count) {
        TRY(array_append(&pleat->warnings, all->items + first, all->count - first));
    }
    return status;
}

static Status start(Pleat *pleat, const char *text, Document *document)
{
    TRY(document_parse(document, NULL, text ? text : "{}", &pleat->error));
    Field field = field_root(document, document->root, &pleat->error);
    RunOptions options;
    TRY(run_read_options(&field, &options));
    return run_start(&pleat->run, &pleat->source, &options, &pleat->host, &pleat->error);
}

PleatStatus pleat_start(Pleat *pleat, const char *options)
{
    PleatStatus finished = pleat_finish(pleat);
    if (finished != PLEAT_OK) {
        return finished;
    }
    Document document = {0};
    Status status = keep_warnings(pleat, 0, start(pleat, options, &document));
    document_free(&document);
    pleat->is_running = status == STATUS_OK;
    if (!pleat->is_running) {
        run_free(&pleat->run);
    }
    return conclude(pleat, status);
}

PleatStatus pleat_seek(Pleat *pleat, int frame)
{
    REQUIRE(pleat, check_running(pleat));
    pleat->warnings.count = 0;
    REQUIRE(pleat, run_seek(&pleat->run, frame));
    frame_arrays_forget(&pleat->arrays);
    return conclude(pleat, array_copy(&pleat->warnings, &pleat->run.warnings));
}

static PleatStatus advance(Pleat *pleat)
{
    REQUIRE(pleat, run_drop_stale_frames(&pleat->run));
    if (run_is_rewound(&pleat->run)) {
        return pleat_seek(pleat, run_current_frame(&pleat->run) + 1);
    }
    frame_arrays_forget(&pleat->arrays);
    int first = pleat->run.report.warnings.count;
    return conclude(pleat, keep_warnings(pleat, first, run_advance(&pleat->run)));
}

/* What was set for a frame that was then read from the cache must not leak into a later one. What
 * is set while a frame waits to be saved is for the one after. */
PleatStatus pleat_advance(Pleat *pleat)
{
    REQUIRE(pleat, check_running(pleat));
    bool only_saves = pleat->run.is_unsaved;
    PleatStatus status = advance(pleat);
    if (status == PLEAT_OK && !only_saves) {
        frame_inputs_clear(&pleat->run.feed.wanted);
    }
    return status;
}

PleatStatus pleat_finish(Pleat *pleat)
{
    forget_made_mesh(pleat);
    if (!pleat->is_running) {
        return PLEAT_OK;
    }
    Status status = run_write_report(&pleat->run, &pleat->error);
    frame_arrays_free(&pleat->arrays);
    run_free(&pleat->run);
    pleat->is_running = false;
    return conclude(pleat, status);
}

/* What arrays come from: a tool's mesh, or the run's frame. */
static Status find_shown(Pleat *pleat, const Scene **scene, const State **state)
{
    if (pleat->made.state.meshes.count > 0) {
        *scene = &pleat->made.scene;
        *state = &pleat->made.state;
        return STATUS_OK;
    }
    TRY(check_running(pleat));
    *scene = &pleat->run.scene;
    *state = run_shown(&pleat->run);
    return STATUS_OK;
}

PleatStatus pleat_get_doubles(Pleat *pleat, const char *object, PleatDoubles array,
                              const double **values, size_t *count)
{
    REQUIRE(pleat, check_given(pleat, object && values && count));
    if (array == PLEAT_GIVEN_VALUES) {
        REQUIRE(pleat, check_running(pleat));
        Run *run = &pleat->run;
        return conclude(pleat, feed_recall(&run->feed, &run->scene, run_current_frame(run),
                                           run->is_unsaved, run->directory.text, object, values,
                                           count, &pleat->error));
    }
    const Scene *scene = NULL;
    const State *state = NULL;
    REQUIRE(pleat, find_shown(pleat, &scene, &state));
    return conclude(pleat, frame_get_doubles(&pleat->arrays, scene, state, object, array, values,
                                             count, &pleat->error));
}

PleatStatus pleat_get_ints(Pleat *pleat, const char *object, PleatInts array,
                           const int32_t **values, size_t *count)
{
    REQUIRE(pleat, check_given(pleat, object && values && count));
    const Scene *scene = NULL;
    const State *state = NULL;
    REQUIRE(pleat, find_shown(pleat, &scene, &state));
    return conclude(pleat, frame_get_ints(&pleat->arrays, scene, state, object, array, values,
                                          count, &pleat->error));
}

/* Takes over `value`. */
static Status answer(Pleat *pleat, json_t *value, const char **json)
{
    pleat->answer.count = 0;
    Status status = value ? json_print(value, 0, &pleat->answer) : STATUS_NO_MEMORY;
    json_decref(value);
    if (status == STATUS_OK && json) {
        *json = pleat->answer.items;
    }
    return status;
}

static Status query_run(Pleat *pleat, const char *topic, const char **json)
{
    Run *run = &pleat->run;
    if (strcmp(topic, "scene") == 0) {
        return answer(pleat, json_incref(run->scene.settings), json);
    }
    if (strcmp(topic, "frame") == 0) {
        return answer(pleat, frame_row_json(&run->row), json);
    }
    if (strcmp(topic, "progress") == 0) {
        int cached = -1;
        TRY(run_last_cached(run, &cached));
        return answer(
            pleat, json_pack("{si si}", "frame", run_current_frame(run), "cached", cached), json);
    }
    if (strcmp(topic, "at_rest") == 0) {
        bool is_at_rest = false;
        TRY(run_is_at_rest(run, run_current_frame(run), &is_at_rest));
        return answer(pleat, json_pack("{sb}", "at_rest", is_at_rest), json);
    }
    if (strcmp(topic, "garments") == 0) {
        json_auto_t *garments = json_array();
        TRY(garments ? run_list_garments(run, run_current_frame(run), garments) : STATUS_NO_MEMORY);
        return answer(pleat, json_incref(garments), json);
    }
    if (strcmp(topic, "report") == 0) {
        TRY(run_update_outcome(run));
        return answer(pleat, report_json(&run->report), json);
    }
    return FAIL(&pleat->error, STATUS_BAD_INPUT,
                "\"%s\" is not a topic; ask for presets, limits, source, warnings, scene, frame, "
                "progress, at_rest, garments or report",
                topic);
}

static Status query(Pleat *pleat, const char *topic, const char **json)
{
    if (strcmp(topic, "warnings") == 0) {
        return answer(pleat, warnings_json(pleat->warnings.items, pleat->warnings.count), json);
    }
    if (strcmp(topic, "presets") == 0) {
        return answer(pleat, material_presets_json(), json);
    }
    if (strcmp(topic, "limits") == 0) {
        json_t *limits = json_pack("{si si si}", "threads", THREAD_LIMIT, "frames", MAX_FRAMES,
                                   "max_faces", FACE_LIMIT);
        return answer(pleat, limits, json);
    }
    if (strcmp(topic, "source") == 0) {
        json_t *directory = json_text(pleat->usual_directory.text);
        return answer(pleat, json_pack("{so}", "directory", directory), json);
    }
    TRY(check_running(pleat));
    return query_run(pleat, topic, json);
}

PleatStatus pleat_query(Pleat *pleat, const char *topic, const char **json)
{
    REQUIRE(pleat, check_given(pleat, topic && json));
    return conclude(pleat, query(pleat, topic, json));
}

PleatStatus pleat_tool(Pleat *pleat, const char *tool, const char *arguments, const char **json)
{
    REQUIRE(pleat, check_given(pleat, tool));
    pleat->warnings.count = 0;
    Document document = {0};
    REQUIRE(pleat, document_parse(&document, NULL, arguments ? arguments : "{}", &pleat->error));
    MadeMesh made = {0};
    ToolCall call = {
        .arguments = field_root(&document, document.root, &pleat->error),
        .result = json_object(),
        .warnings = &pleat->warnings,
        .host = &pleat->host,
        .error = &pleat->error,
        .given = pleat->is_running ? NULL : &pleat->source.given,
        .made = &made,
    };
    Status status = call.result ? tool_run(tool, &call) : STATUS_NO_MEMORY;
    if (status == STATUS_OK) {
        status = answer(pleat, json_incref(call.result), json);
    }
    if (status == STATUS_OK && made.state.meshes.count > 0) {
        forget_made_mesh(pleat);
        pleat->made = made;
    } else {
        made_mesh_free(&made);
    }
    json_decref(call.result);
    document_free(&document);
    return conclude(pleat, status);
}
