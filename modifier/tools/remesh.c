/* Remeshes a mesh or a pattern into an OBJ file. */
#include "base/file.h"
#include "base/folder.h"
#include "mesh/io/pattern.h"
#include "mesh/mend.h"
#include "modifier/recording.h"
#include "modifier/tools/tool.h"
#include "scene/reader.h"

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

static Status read_settings(const Field *arguments, const RemeshWork *work,
                            RemeshSettings *settings)
{
    Field edge = field_member(arguments, "edge");
    if (!edge.value) {
        settings->mode = REMESH_DYNAMIC;
        return read_remesh_limits(arguments, reference_rest_area(work->reference), settings);
    }
    if (field_has(arguments, "min_edge") || field_has(arguments, "max_edge")) {
        return FIELD_FAIL(&edge, "does not go with min_edge or max_edge");
    }
    bool has_two = json_is_array(edge.value);
    if (has_two && work->mended.surface.face_uvs.count == 0) {
        return FIELD_FAIL(&edge, "two lengths apply along u and v, but the mesh has no UVs");
    }
    double lengths[2] = {0};
    TRY(field_numbers(arguments, "edge", EDGE_RANGE, 2, lengths));
    TRY(read_remesh_limits(arguments, reference_rest_area(work->reference), settings));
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

static Status prepare(RemeshWork *work, RemeshSettings *settings)
{
    const Field *arguments = &work->call->arguments;
    TRY(reference_create(&work->mended.surface, REST_SHAPE, NULL, &work->reference,
                         arguments->error));
    TRY(read_settings(arguments, work, settings));
    return remesh_check_settings(work->reference, *settings, arguments->error);
}

static Status remesh_and_record(RemeshWork *work, const RemeshJob *job, const char *output)
{
    ToolCall *call = work->call;
    RecordingOptions options;
    Path folder;
    TRY(recording_read_options(&call->arguments, &options));
    TRY(path_beside(&folder, output, ".", call->error));
    if (folder_exists(folder.text) || !options.folder ||
        !folder_is_within(options.folder, folder.text)) {
        TRY(file_check_writable(output, call->error));
    }
    TRY(recording_open(&work->recording, &options, folder.text, 0, call->warnings, call->error));
    SnapshotSubject subject = {.input = reference_surface(work->reference)};
    TRY(recording_begin(&work->recording, subject, &work->mesh));
    Status status = remesh_start(work->remesher, job, call->error);
    if (status != STATUS_OK) {
        recording_salvage(&work->recording);
        return status;
    }
    return recording_end(&work->recording, &work->mesh);
}

static Status remesh_file(RemeshWork *work, const char *input, const char *output)
{
    ToolCall *call = work->call;
    TRY(tool_check_format(input, call->error));
    TRY(tool_check_extension(output, "OBJ", call->error));
    TRY(pattern_or_obj_read(input, &work->input, call->error));
    TRY(read_and_mend(&call->arguments, &work->input.surface, input, &work->mended,
                      call->warnings));
    RemeshJob job = {.mesh = &work->mesh, .watcher = {on_operation, work}};
    TRY(field_flag(&call->arguments, "force_split_sewing", &job.force_split));
    Status status = prepare(work, &job.settings);
    if (status != STATUS_OK) {
        error_prefix(call->error, "%s: ", input);
        return status;
    }
    TRY(pool_create(0, &work->pool));
    TRY(remesher_create(&work->remesher));
    TRY(reference_build_mesh(work->reference, &work->mesh));
    job.reference = work->reference;
    job.pool = work->pool;
    TRY(remesh_and_record(work, &job, output));
    TRY(remesh_warn_over_budget(&job, call->warnings));
    TRY(reference_export_mesh(work->reference, &work->mesh, &work->output));
    TRY(obj_write(output, &(ObjObject){"remeshed", &work->output, NULL}, 1, call->error));
    TRY(json_put(call->result, "input_faces", json_integer(work->input.surface.faces.count)));
    TRY(json_put(call->result, "nodes", json_integer(work->output.positions.count)));
    return json_put(call->result, "faces", json_integer(work->output.faces.count));
}

Status tool_remesh(ToolCall *call)
{
    TRY(field_object(&call->arguments, NAMES("input", "output", "edge", "min_edge", "max_edge",
                                             "max_angle", "min_aspect", "max_faces",
                                             "merge_distance", "force_split_sewing", "snapshots")));
    const char *input = NULL;
    const char *output = NULL;
    TRY(tool_path(call, "input", &input));
    TRY(tool_path(call, "output", &output));
    RemeshWork work = {.call = call, .mesh = mesh_make()};
    Status status = remesh_file(&work, input, output);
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
