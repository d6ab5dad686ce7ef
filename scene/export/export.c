#include "scene/export/export.h"

#include "base/os/file.h"
#include "base/os/folder.h"
#include "scene/cache/cache.h"
#include "scene/cache/layout.h"
#include "scene/export/obj_frames.h"
#include "scene/export/usd.h"

typedef struct ExportWork {
    const ExportJob *job;
    Error *error;
    Cache cache;
    State state;
    ShapeArray shapes;
    IntArray obj_frames;
    bool told_of_tear;
    UsdWriter usd;
} ExportWork;

/* The file may go into a folder that the run or the OBJ frames will bring about. */
static Status check_usd_path(const ExportJob *job, Error *error)
{
    Path folder;
    TRY(path_beside(&folder, job->usd_path, ".", error));
    bool is_made = folder_is_within(job->directory, folder.text) ||
                   (job->obj_directory && folder_is_within(job->obj_directory, folder.text));
    return is_made && !folder_exists(folder.text) ? STATUS_OK
                                                  : file_check_writable(job->usd_path, error);
}

/* The OBJ frames in a run's folder are taken for that run's own. */
static Status check_obj_directory(const ExportJob *job, Error *error)
{
    const char *folder = job->obj_directory;
    bool is_own = folder_is_within(folder, job->directory) &&
                  folder_is_within(job->directory, folder) && !job->original_topology;
    if (cache_exists(folder) && !is_own) {
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: holds a run, whose OBJ frames these would replace; choose another folder",
                    folder);
    }
    return STATUS_OK;
}

Status export_check_outputs(const ExportJob *job, Error *error)
{
    if (job->usd_path) {
        TRY(check_usd_path(job, error));
    }
    return job->obj_directory ? check_obj_directory(job, error) : STATUS_OK;
}

static Status write_obj(ExportWork *work, int frame)
{
    Path path;
    TRY(layout_frame(work->job->obj_directory, FRAME_OBJ, frame, &path, work->error));
    return shapes_write_obj(&work->shapes, path.text, work->error);
}

/* The input's polygons cannot part, so the user is told once that they span a tear. */
static Status tell_of_tear(ExportWork *work, int object, Vec3 position, WarningArray *warnings)
{
    if (!work->job->original_topology || work->told_of_tear) {
        return STATUS_OK;
    }
    work->told_of_tear = true;
    return warn(warnings, "spans_tear", work->state.frame, position,
                "%s tears here, and the input's polygons stretch across the tear. "
                "Export without the original topology to see it open.",
                work->cache.scene.inputs.items[object].object);
}

static Status mark_tears(ExportWork *work, int cloth, WarningArray *warnings)
{
    const Mesh *mesh = &work->state.meshes.items[cloth];
    FOR_EACH_NODE (mesh, handle) {
        const Node *node = mesh_node(mesh, handle);
        TRY(node->flags & NODE_TORN ? tell_of_tear(work, cloth, node->position, warnings)
                                    : STATUS_OK);
    }
    return shape_add_islands(&work->shapes.items[cloth], &work->cache.scene, &work->state, cloth);
}

static Status mark_cracks(ExportWork *work, int solid, WarningArray *warnings)
{
    const Model *model = &work->cache.scene.model;
    const SolidState *own = &work->state.solids.items[solid];
    int object = model_object_number(model, OBJECT_SOLID, solid);
    int first_copy = model->solids.items[solid].mesh.positions.count;
    if (first_copy < own->positions.count) {
        TRY(tell_of_tear(work, object, own->positions.items[first_copy], warnings));
    }
    return shape_add_solid_islands(&work->shapes.items[object], own);
}

static Status export_frame(ExportWork *work, int frame, WarningArray *warnings)
{
    const ExportJob *job = work->job;
    TRY(cancel_poll(job->cancel, work->error));
    TRY(cache_read_frame(&work->cache, frame, &work->state, NULL, NULL, work->error));
    TRY(shapes_make(&work->shapes, job->original_topology ? shape_from_input : shape_from_mesh,
                    &work->cache.scene, &work->state));
    const Model *model = &work->cache.scene.model;
    for (int cloth = 0; cloth < model->cloths.count; cloth++) {
        if (model->cloths.items[cloth].material.tear_strain > 0) {
            TRY(mark_tears(work, cloth, warnings));
        }
    }
    for (int solid = 0; solid < model->solids.count; solid++) {
        if (model->solids.items[solid].material.tear_strain > 0) {
            TRY(mark_cracks(work, solid, warnings));
        }
    }
    if (job->obj_directory) {
        TRY(write_obj(work, frame));
    }
    if (job->usd_path) {
        TRY(usd_add_frame(&work->usd, work->shapes.items, work->shapes.count));
    }
    return STATUS_OK;
}

/* A program that loads the sequence would take them for this run's. */
static Status warn_of_older_frames(ExportWork *work, WarningArray *warnings)
{
    const char *directory = work->job->obj_directory;
    IntArray *frames = &work->obj_frames;
    TRY(layout_list(directory, FRAME_OBJ, frames, work->error));
    int extra = frames->count - work->cache.frame_count;
    if (extra <= 0) {
        return STATUS_OK;
    }
    return warn(warnings, "older_frames", 0, vec3(0, 0, 0),
                "%s: also holds %d frames that this export did not write, from frame %d on",
                directory, extra, frames->items[work->cache.frame_count]);
}

static Status write_usd(ExportWork *work)
{
    Path directory;
    TRY(path_trim(&directory, work->job->directory, work->error));
    const Model *model = &work->cache.scene.model;
    UsdStage stage = {path_name(directory.text), model->fps, model->gravity};
    return usd_write(&work->usd, stage, work->shapes.items, work->shapes.count,
                     work->job->usd_path);
}

static Status export_frames(ExportWork *work, WarningArray *warnings)
{
    const ExportJob *job = work->job;
    TRY(export_check_outputs(job, work->error));
    TRY(cache_open(job->directory, &work->cache, work->error));
    if (work->cache.frame_count == 0) {
        return FAIL(work->error, STATUS_BAD_INPUT, "%s: has no frame yet", job->directory);
    }
    if (job->obj_directory) {
        TRY(obj_frames_check_export(&work->cache, job->obj_directory, work->error));
        TRY(folder_make(job->obj_directory, work->error));
    }
    for (int frame = 0; frame < work->cache.frame_count; frame++) {
        TRY(export_frame(work, frame, warnings));
    }
    if (job->obj_directory) {
        TRY(warn_of_older_frames(work, warnings));
    }
    return job->usd_path ? write_usd(work) : STATUS_OK;
}

Status export_run(const ExportJob *job, int *frames, WarningArray *warnings, Error *error)
{
    ExportWork work = {.job = job, .error = error, .usd = {.error = error}};
    Status status = export_frames(&work, warnings);
    *frames = work.cache.frame_count;
    shapes_free(&work.shapes);
    array_free(&work.obj_frames);
    usd_writer_free(&work.usd);
    state_free(&work.state);
    cache_close(&work.cache);
    return status;
}
