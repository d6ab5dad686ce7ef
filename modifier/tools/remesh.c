/* Remeshes a mesh or a pattern into an OBJ file, or a host's arrays into others. */
#include <stdio.h>
#include <string.h>

#include "base/os/file.h"
#include "base/os/folder.h"
#include "mesh/io/mesh_file.h"
#include "mesh/mending/mend.h"
#include "modifier/recording.h"
#include "modifier/tools/operations.h"
#include "modifier/tools/tool.h"
#include "remesh/reference/tracing.h"
#include "scene/read/reader.h"

typedef struct RemeshWork {
    ToolCall *call;
    ObjFile input;
    Mended mended;
    Reference *reference;
    Remesher *remesher;
    Pool *pool;
    Mesh mesh;
    Surface output;
    Recording recording;
} RemeshWork;

static Status read_settings(const Field *arguments, const Reference *reference,
                            RemeshSettings *settings)
{
    Field edge = field_member(arguments, "edge");
    if (!edge.value) {
        settings->mode = REMESH_DYNAMIC;
        return read_remesh_limits(arguments, reference_rest_area(reference), settings);
    }
    if (field_has(arguments, "min_edge") || field_has(arguments, "max_edge")) {
        return FIELD_FAIL(&edge, "does not go with min_edge or max_edge");
    }
    bool has_two = json_is_array(edge.value);
    if (has_two && reference_surface(reference)->face_uvs.count == 0) {
        return FIELD_FAIL(&edge, "two lengths apply along u and v, but the mesh has no UVs");
    }
    double lengths[2] = {0};
    TRY(field_numbers(arguments, "edge", EDGE_RANGE, 2, lengths));
    TRY(read_remesh_limits(arguments, reference_rest_area(reference), settings));
    settings->mode = REMESH_STATIC;
    settings->min_edge = lengths[0];
    settings->min_edge_v = has_two ? lengths[1] : 0;
    settings->max_edge = larger(lengths[0], lengths[1]);
    return STATUS_OK;
}

static Status on_operation(void *context, const Mesh *mesh, const Operation *operation,
                           const MeshDiff *diff)
{
    RemeshWork *work = context;
    TRY(recording_add(&work->recording, mesh, operation, diff));
    return host_poll_sometimes(work->call->host, work->call->error);
}

static Status read_job(const RemeshWork *work, RemeshJob *job)
{
    const Field *arguments = &work->call->arguments;
    bool only_operates = false;
    TRY(field_flag(arguments, "only_operations", &only_operates));
    TRY(field_flag(arguments, "force_split_sewing", &job->force_split));
    TRY(read_settings(arguments, job->reference, &job->settings));
    job->settings.mode = only_operates ? REMESH_OFF : job->settings.mode;
    return remesh_check_settings(job->reference, job->settings, arguments->error);
}

/* `output` is the file that is to be written, or NULL. */
static Status open_recording(RemeshWork *work, const char *output)
{
    ToolCall *call = work->call;
    RecordingOptions options;
    TRY(recording_read_options(&call->arguments, &options));
    if (!output) {
        return recording_open(&work->recording, &options, NULL, 0, call->warnings, call->error);
    }
    Path folder;
    TRY(path_beside(&folder, output, ".", call->error));
    if (folder_exists(folder.text) || !options.folder ||
        !folder_is_within(options.folder, folder.text)) {
        TRY(file_check_writable(output, call->error));
    }
    return recording_open(&work->recording, &options, folder.text, 0, call->warnings, call->error);
}

/* The job comes with its reference, any detail, and an empty mesh. */
static Status remesh_and_record(RemeshWork *work, RemeshJob *job)
{
    ToolCall *call = work->call;
    TRY(pool_create(0, &work->pool));
    TRY(remesher_create(&work->remesher));
    TRY(reference_build_mesh(job->reference, job->mesh));
    job->pool = work->pool;
    job->watcher = (MeshWatcher){.operation_done = on_operation, .context = work};
    SnapshotSubject subject = {.input = reference_surface(job->reference)};
    TRY(recording_begin(&work->recording, subject, job->mesh));
    Status status = remesh_start(work->remesher, job, call->error);
    if (status == STATUS_OK) {
        status = operate_as_listed(&call->arguments, work->remesher, job, call->warnings);
    }
    if (status != STATUS_OK) {
        recording_salvage(&work->recording);
        return status;
    }
    TRY(recording_end(&work->recording, job->mesh));
    return remesh_warn_over_budget(job, call->warnings);
}

static Status put_counts(json_t *result, const ObjFile *input, const Mesh *mesh)
{
    TRY(json_put(result, "input_faces", json_integer(input->surface.faces.count)));
    TRY(json_put(result, "nodes", json_integer(mesh->nodes.count)));
    return json_put(result, "faces", json_integer(mesh->faces.count));
}

static Status write_output(RemeshWork *work, const char *path)
{
    SCOPED(tracing_free) Tracing tracing = {0};
    SCOPED(shading_free) Shading shading = {0};
    TracingSource source = {.tags = &work->input.tags,
                            .polygons = &work->input.polygons,
                            .position_of = &work->mended.position_of,
                            .input_face = &work->mended.input_face};
    TRY(reference_export_mesh(work->reference, &work->mesh, &work->output));
    TRY(tracing_prepare(&tracing, work->reference, source));
    TRY(trace_shading(&tracing, work->reference, &work->mesh, &shading));
    return obj_write(path, &(Exported){"remeshed", &work->output, NULL, &shading}, 1,
                     work->call->error);
}

static Status remesh_file(RemeshWork *work)
{
    ToolCall *call = work->call;
    const char *input = NULL;
    const char *output = NULL;
    TRY(tool_path(call, "input", &input));
    TRY(tool_path(call, "output", &output));
    TRY(tool_check_format(input, call->error));
    TRY(tool_check_extension(output, "OBJ", call->error));
    TRY(mesh_file_read(input, &work->input, call->error));
    TRY(read_and_mend(&call->arguments, &work->input.surface, mend_options_of(&work->input), input,
                      &work->mended, call->warnings));
    Status status = reference_create_keeping(&work->mended.surface, REST_SHAPE, NULL,
                                             &work->mended.joins, &work->reference, call->error);
    RemeshJob job = {.mesh = &work->mesh, .reference = work->reference};
    if (status == STATUS_OK) {
        status = read_job(work, &job);
    }
    if (status != STATUS_OK) {
        error_prefix(call->error, "%s: ", input);
        return status;
    }
    TRY(open_recording(work, output));
    TRY(remesh_and_record(work, &job));
    TRY(write_output(work, output));
    return put_counts(call->result, &work->input, &work->mesh);
}

/* Makes a scene whose one cloth is the given mesh without its pins, under the mesh's own name. */
static Status build_lone_cloth(const SceneInput *given, const Field *arguments, Scene *scene)
{
    Error *error = arguments->error;
    SceneInput borrowed = *given;
    borrowed.marks.pin_weights.count = 0;
    borrowed.marks.lead_in.count = 0;
    borrowed.marks.appearance = (Appearance){0};
    borrowed.sequence.count = 0;
    (void)snprintf(borrowed.object, sizeof borrowed.object, "cloths.0");
    SceneSource source = {.given = {&borrowed, 1, 1}, .pins_come_later = true};
    source.document.root =
        json_pack("{s[{s{ss} sO?}]}", "cloths", "remesh", "mode", "off", "merge_distance",
                  field_member(arguments, "merge_distance").value);
    Status status = source.document.root ? scene_build(&source, scene, error) : STATUS_NO_MEMORY;
    document_free(&source.document);
    TRY(status);
    memcpy(scene->inputs.items[0].object, given->object, sizeof given->object);
    return STATUS_OK;
}

static Status remesh_object(RemeshWork *work)
{
    ToolCall *call = work->call;
    Field field = field_member(&call->arguments, "object");
    const char *object = NULL;
    TRY(field_text(&call->arguments, "object", &object));
    if (field_has(&call->arguments, "input") || field_has(&call->arguments, "output")) {
        return FIELD_FAIL(&field, "does not go with input or output");
    }
    if (!call->given) {
        return FIELD_FAIL(&field, "cannot be remeshed during a run; use another Pleat");
    }
    const SceneInput *given = scene_inputs_find(call->given, object);
    if (!given) {
        return FIELD_FAIL(&field, "%s has been given no arrays", object);
    }
    Scene *scene = &call->made->scene;
    State *state = &call->made->state;
    TRY(build_lone_cloth(given, &call->arguments, scene));
    TRY(array_append(call->warnings, scene->warnings.items, scene->warnings.count));
    TRY(array_push(&state->meshes, mesh_make()));
    const Cloth *cloth = &scene->model.cloths.items[0];
    RemeshJob job = {.mesh = state->meshes.items,
                     .reference = cloth->reference,
                     .detail = cloth->detail.count > 0 ? cloth->detail.items : NULL};
    TRY(read_job(work, &job));
    TRY(open_recording(work, NULL));
    TRY(remesh_and_record(work, &job));
    return put_counts(call->result, &scene->inputs.items[0].file, job.mesh);
}

Status tool_remesh(ToolCall *call)
{
    TRY(field_object(&call->arguments,
                     NAMES("input", "output", "object", "edge", "min_edge", "max_edge", "max_angle",
                           "min_aspect", "max_faces", "merge_distance", "force_split_sewing",
                           "snapshots", "operations", "only_operations")));
    RemeshWork work = {.call = call, .mesh = mesh_make()};
    Status status =
        field_has(&call->arguments, "object") ? remesh_object(&work) : remesh_file(&work);
    recording_close(&work.recording);
    surface_free(&work.output);
    mesh_free(&work.mesh);
    pool_free(work.pool);
    remesher_free(work.remesher);
    reference_free(work.reference);
    mended_free(&work.mended);
    obj_file_free(&work.input);
    return status;
}
