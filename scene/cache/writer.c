#include "scene/cache/writer.h"

#include <limits.h>

#include "base/os/file.h"
#include "base/os/folder.h"
#include "scene/cache/cache.h"
#include "scene/cache/frame_inputs_file.h"
#include "scene/cache/layout.h"
#include "scene/cache/scene_file.h"

enum {
    /* Bytes, of about 50,000 faces. A larger frame's working memory would add to the step's peak.
     */
    LARGEST_KEPT_FRAME = 4 << 20
};

static const char OVERWRITE_HINT[] = "choose another folder, or --overwrite to remove that run";

/* From the last backwards, so that a run killed here still has a whole beginning. */
static Status remove_frames(const char *directory, FrameFile kind, int first, Error *error)
{
    SCRATCH IntArray frames = {0};
    TRY(layout_list(directory, kind, &frames, error));
    while (frames.count > 0 && frames.items[frames.count - 1] >= first) {
        Path path;
        TRY(layout_frame(directory, kind, frames.items[--frames.count], &path, error));
        TRY(file_remove(path.text, error));
    }
    return STATUS_OK;
}

static Status remove_from(CacheWriter *writer, int first, Error *error)
{
    /* An earlier run may have numbered them in another way. */
    int first_obj = first > 0 ? writer->scene->first_frame + first : INT_MIN;
    TRY(remove_frames(writer->directory.text, FRAME_OBJ, first_obj, error));
    TRY(remove_frames(writer->directory.text, FRAME_STATE, first, error));
    writer->last_earlier = first - 1;
    return STATUS_OK;
}

static Status save_scene(CacheWriter *writer, Error *error)
{
    Path path;
    uint64_t checksum = 0;
    TRY(layout_scene(writer->directory.text, &path, error));
    TRY(scene_put(&writer->encoder, writer->scene, writer->links.identity));
    return archive_save(&writer->encoder, path.text, &checksum, error);
}

static Status load_frame(CacheWriter *writer, int frame, FrameLinks *links, FrameReport *report,
                         Error *error)
{
    Path path;
    TRY(layout_frame(writer->directory.text, FRAME_STATE, frame, &path, error));
    TRY(archive_load(&writer->archive, path.text, error));
    return frame_get_counts(&writer->archive, writer->links.identity, frame, links, report,
                            &writer->scratch);
}

/* The stored scene is lost or damaged. Any whole frame can still vouch for this one. */
static Status restore_scene(CacheWriter *writer, Error *error)
{
    TRY(scene_identity(writer->scene, &writer->links.identity));
    for (int frame = 0; frame <= writer->last_earlier; frame++) {
        FrameLinks links;
        FrameReport report;
        Error unused;
        if (load_frame(writer, frame, &links, &report, &unused) == STATUS_OK) {
            return save_scene(writer, error);
        }
    }
    Error cause = *error;
    return FAIL(error, STATUS_BAD_INPUT,
                "%s; cannot resume, since no frame there is known to be of this scene; %s",
                cause.message, OVERWRITE_HINT);
}

static Status check_same_scene(CacheWriter *writer, Scene *stored, Error *error)
{
    TRY(scene_get(&writer->archive, stored, &writer->links.identity));
    Error change;
    Status status = scene_compare(stored, writer->scene, &change);
    if (status == STATUS_BAD_INPUT) {
        return FAIL(error, status, "%s: cannot resume, since the scene has changed: %s; %s",
                    writer->directory.text, change.message, OVERWRITE_HINT);
    }
    TRY(status);
    int frames = writer->scene->frames;
    bool has_new_end = frames != stored->frames && frames >= writer->last_earlier;
    return has_new_end ? save_scene(writer, error) : STATUS_OK;
}

static Status resume(CacheWriter *writer, Error *error)
{
    writer->is_resumed = true;
    TRY(report_read_times(writer->directory.text, &writer->times));
    Path path;
    TRY(layout_scene(writer->directory.text, &path, error));
    Status status = archive_load(&writer->archive, path.text, error);
    if (status != STATUS_OK) {
        bool is_lost = writer->archive.is_broken || !file_exists(path.text);
        return is_lost ? restore_scene(writer, error) : status;
    }
    SCOPED(scene_free) Scene stored = {0};
    return check_same_scene(writer, &stored, error);
}

Status cache_writer_open(CacheWriter *writer, const char *directory, const Scene *scene,
                         EarlierRun earlier, Error *error)
{
    writer->scene = scene;
    TRY(path_format(&writer->directory, error, "%s", directory));
    TRY(folder_make(directory, error));
    TRY(lock_take(&writer->lock, directory, error));
    SCRATCH IntArray objs = {0};
    TRY(layout_last(directory, FRAME_STATE, &writer->last_earlier, error));
    TRY(layout_list(directory, FRAME_OBJ, &objs, error));
    bool has_earlier = writer->last_earlier >= 0 || objs.count > 0 || report_exists(directory);
    if (has_earlier && writer->last_earlier < 0 && !cache_exists(directory)) {
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: holds %s, but no run that shows it to be pleat's; move it, or choose "
                    "another folder",
                    directory, objs.count > 0 ? "an OBJ sequence" : "a report.json");
    }
    if (has_earlier && earlier == EARLIER_RESUME) {
        return resume(writer, error);
    }
    if (has_earlier && earlier == EARLIER_REFUSE) {
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: holds an earlier run; add --resume to go on with it, %s", directory,
                    OVERWRITE_HINT);
    }
    writer->last_earlier = -1;
    return scene_identity(scene, &writer->links.identity);
}

void cache_writer_close(CacheWriter *writer)
{
    lock_release(&writer->lock);
    array_free(&writer->times);
    archive_writer_free(&writer->encoder);
    archive_free(&writer->archive);
    frame_scratch_free(&writer->scratch);
    *writer = (CacheWriter){0};
}

static Status warn_remade(WarningArray *warnings, int frame, const char *cause)
{
    return warn(warnings, "frame_remade", frame, vec3(0, 0, 0), "%s; the frame is made again",
                cause);
}

Status cache_writer_find(CacheWriter *writer, int frame, bool *is_found, FrameRow *row,
                         WarningArray *warnings, Error *error)
{
    *is_found = false;
    if (frame > writer->last_earlier || writer->is_next_lost) {
        return STATUS_OK;
    }
    FrameLinks links = {0};
    *row = (FrameRow){0};
    Status status = load_frame(writer, frame, &links, &row->report, error);
    if (status != STATUS_OK) {
        writer->is_next_lost = writer->archive.is_broken || !file_exists(writer->archive.path.text);
        return writer->is_next_lost ? warn_remade(warnings, frame, error->message) : status;
    }
    /* The frame before was made again, and came out otherwise: on another device, say. */
    if (links.previous != writer->links.previous) {
        TRY(warn_remade(warnings, frame, "the stored frames from here on follow another frame"));
        return remove_from(writer, frame, error);
    }
    frame_row_take_times(row, &writer->times);
    writer->checksum = writer->archive.checksum;
    *is_found = true;
    return frame_get_warnings(&writer->archive, warnings, &writer->scratch);
}

Status cache_writer_load(CacheWriter *writer, int frame, State *state, Error *error)
{
    FrameLinks links;
    FrameReport report;
    TRY(load_frame(writer, frame, &links, &report, error));
    return frame_get_state(&writer->archive, &writer->scene->model, state, &writer->scratch);
}

/* An earlier run's frames go before its scene does, so they are never taken for this run's. */
static Status begin_run(CacheWriter *writer, Error *error)
{
    TRY(report_remove(writer->directory.text, error));
    TRY(remove_from(writer, 0, error));
    return save_scene(writer, error);
}

Status cache_writer_save(CacheWriter *writer, const State *state, const FrameInputs *inputs,
                         const FrameReport *report, const WarningArray *warnings, Error *error)
{
    if (state->frame == 0 && !writer->is_resumed) {
        TRY(begin_run(writer, error));
    }
    Path path;
    TRY(layout_frame(writer->directory.text, FRAME_STATE, state->frame, &path, error));
    TRY(frame_put(&writer->encoder, writer->links, &writer->scene->model, state, report, warnings,
                  &writer->scratch));
    TRY(frame_inputs_put(&writer->encoder, &writer->scene->channels, inputs));
    TRY(archive_save(&writer->encoder, path.text, &writer->checksum, error));
    if (writer->encoder.bytes.count > LARGEST_KEPT_FRAME) {
        archive_writer_free(&writer->encoder);
        frame_scratch_shrink(&writer->scratch);
    }
    archive_writer_retire(&writer->encoder);
    return STATUS_OK;
}

Status cache_writer_rewind(CacheWriter *writer, int frame, Error *error)
{
    FrameLinks links;
    FrameReport report;
    TRY(load_frame(writer, frame, &links, &report, error));
    TRY(remove_from(writer, frame + 1, error));
    writer->checksum = writer->archive.checksum;
    cache_writer_pass(writer);
    return STATUS_OK;
}

void cache_writer_pass(CacheWriter *writer)
{
    writer->links.previous = writer->checksum;
    writer->is_next_lost = false;
}
