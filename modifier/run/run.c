#include "modifier/run/run.h"

#include "base/os/clock.h"
#include "gpu/open.h"
#include "scene/cache/cache.h"
#include "scene/export/obj_frames.h"

static Status load_state(Run *run, int frame)
{
    State loaded = {0};
    TRY(cache_writer_load(&run->writer, frame, &loaded, run->error));
    state_free(&run->state);
    run->state = loaded;
    return STATUS_OK;
}

/* Takes the next frame from the earlier run, if that has it, and fills in its OBJ file. */
static Status reuse_frame(Run *run, bool wants_state, bool *is_found)
{
    *is_found = false;
    if (!run->has_directory || run->is_unsaved) {
        return STATUS_OK;
    }
    run->warnings.count = 0;
    FrameRow row;
    TRY(cache_writer_find(&run->writer, run_next_frame(run), is_found, &row, &run->warnings,
                          run->error));
    if (!*is_found) {
        return array_append(&run->report.warnings, run->warnings.items, run->warnings.count);
    }
    Path obj;
    bool has_obj = false;
    TRY(run_find_obj(run, &obj, &has_obj, run->error));
    bool wants_obj = run->writes_obj && !has_obj;
    if (wants_state || wants_obj) {
        TRY(load_state(run, run_next_frame(run)));
    }
    if (wants_obj) {
        TRY(scene_write_obj(&run->scene, &run->state, obj.text, run->error));
    }
    run->row = row;
    return run_finish_frame(run);
}

static Status reuse_all_frames(Run *run)
{
    for (bool is_found = true; is_found;) {
        TRY(host_poll(run->host, run->error));
        TRY(reuse_frame(run, false, &is_found));
    }
    return run_next_frame(run) > 0 ? load_state(run, run_next_frame(run) - 1) : STATUS_OK;
}

static Status open_playback(Run *run, const char *directory, uint64_t identity)
{
    TRY(path_format(&run->directory, run->error, "%s", directory));
    run->playback.directory = run->directory.text;
    run->playback.model = &run->scene.model;
    run->playback.identity = identity;
    run->playback.scratch.pool = run->pool;
    return STATUS_OK;
}

/* The scene is the stored one, whatever the host has set. */
static Status start_reading(Run *run, const char *directory)
{
    Cache cache = {0};
    TRY(cache_open(directory, &cache, run->error));
    uint64_t identity = cache.identity;
    run->is_read_only = true;
    run->scene = cache.scene;
    cache.scene = (Scene){0};
    cache_close(&cache);
    TRY(open_playback(run, directory, identity));
    TRY(run_seek(run, 0));
    TRY(array_copy(&run->report.warnings, &run->scene.warnings));
    return array_append(&run->report.warnings, run->warnings.items, run->warnings.count);
}

/* A run that is resumed keeps the surfaces that it mended. If they cannot be read, the cache's
 * writer will say why, or restore them. */
static Status build_scene(Run *run, const SceneSource *source, const RunOptions *options)
{
    SCOPED(scene_source_free) SceneSource stored = {0};
    SceneSource borrowed = *source;
    borrowed.pool = run->pool;
    if (options->earlier == EARLIER_RESUME && cache_exists(options->directory)) {
        Error unused;
        Status status = cache_read_source(options->directory, &stored, &unused);
        TRY(status == STATUS_NO_MEMORY ? status : STATUS_OK);
        borrowed.earlier = status == STATUS_OK ? &stored.given : NULL;
    }
    return scene_build(&borrowed, &run->scene, run->error);
}

/* Whatever can refuse the scene or the options does so before the directory is touched. */
Status run_start(Run *run, const SceneSource *source, const RunOptions *options, Host *host,
                 Error *error)
{
    double began = clock_seconds();
    run->host = host;
    run->runs_ahead = options->runs_ahead;
    run->error = error;
    if (options->is_read_only) {
        /* A frame is read in two halves. */
        TRY(pool_create(options->threads == 1 ? 1 : 2, &run->pool));
        return start_reading(run, options->directory);
    }
    TRY(pool_create(options->threads, &run->pool));
    TRY(build_scene(run, source, options));
    TRY(array_copy(&run->report.warnings, &run->scene.warnings));
    TRY(run_open_device(run, options->device));
    run->report.threads = pool_threads(run->pool);
    if (options->directory) {
        run->has_directory = true;
        run->writes_obj = options->writes_obj;
        TRY(cache_writer_open(&run->writer, options->directory, &run->scene, options->earlier,
                              error));
        TRY(obj_frames_check_run(&run->scene, options->directory, !run->writer.is_resumed, error));
        run->writer.scratch.pool = run->pool;
        TRY(open_playback(run, options->directory, run->writer.links.identity));
    }
    TRY(reuse_all_frames(run));
    TRY(recording_open(&run->recording, &options->recording, options->directory,
                       run_next_frame(run), &run->report.warnings, error));
    return run_next_frame(run) == 0 ? run_make_frame(run, (Stopwatch){.began = began}) : STATUS_OK;
}

Status run_advance(Run *run)
{
    if (run_next_frame(run) > run->scene.frames) {
        return FAIL(run->error, STATUS_BAD_INPUT,
                    "the scene ends at frame %d; raise its \"frames\"", run->scene.frames);
    }
    bool has_failed = run->ahead.is_made && run->ahead.status != STATUS_OK;
    TRY(has_failed ? STATUS_OK : host_poll(run->host, run->error));
    if (run->is_outline) {
        TRY(playback_read_whole(&run->playback, &run->state, run->error));
        run->is_outline = false;
    }
    bool is_found = false;
    TRY(reuse_frame(run, true, &is_found));
    return is_found ? STATUS_OK : run_make_frame(run, stopwatch_start(run));
}

/* A finished job that is run again leaves the report of the process that did the work. */
Status run_write_report(Run *run, Error *error)
{
    const char *directory = run->writer.directory.text;
    if (!run->has_directory ||
        (run->writer.times.count == run_next_frame(run) && !report_has_journal(directory))) {
        return STATUS_OK;
    }
    TRY(run_update_outcome(run));
    return report_write(directory, &run->report, error);
}

void run_free(Run *run)
{
    recording_close(&run->recording);
    feed_free(&run->feed);
    playback_free(&run->playback);
    cache_writer_close(&run->writer);
    simulation_free(run->simulation);
    device_close(run->device);
    pool_free(run->pool);
    state_free(&run->state);
    array_free(&run->warnings, &run->ahead.warnings, &run->speeds);
    report_free(&run->report);
    scene_free(&run->scene);
    *run = (Run){0};
}
