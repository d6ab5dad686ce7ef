/* A new frame: it is simulated, saved and finished. */
#include "base/os/clock.h"
#include "base/os/file.h"
#include "modifier/run/run.h"
#include "scene/animation/apply.h"
#include "scene/cache/layout.h"
#include "scene/export/obj_frames.h"

enum {
    /* Past this, saving is a small part of a frame, and its memory would add to the step's. */
    MOST_FACES_AHEAD = 100000
};

int run_next_frame(const Run *run)
{
    return run->report.rows.count;
}

static Status on_remesh_begins(void *context, int frame, int round, int cloth, const Mesh *mesh)
{
    Run *run = context;
    const Surface *input = reference_surface(run->scene.model.cloths.items[cloth].reference);
    return recording_begin(&run->recording, (SnapshotSubject){frame, cloth, input, round}, mesh);
}

static Status on_remesh_ends(void *context, const Mesh *mesh)
{
    Run *run = context;
    return recording_end(&run->recording, mesh);
}

static Status on_operation(void *context, const Mesh *mesh, const Operation *operation,
                           const MeshDiff *diff)
{
    Run *run = context;
    TRY(recording_add(&run->recording, mesh, operation, diff));
    return host_poll_sometimes(run->host, run->error);
}

static Status on_step(void *context, double share, const Vec3 *positions)
{
    (void)positions;
    Run *run = context;
    host_report_progress(run->host, larger(run->making - 1 + share, 0));
    return host_poll(run->host, run->error);
}

/* A simulation indexes still colliders once, so it is made anew when one begins to move. */
static bool is_simulation_ready(const Run *run)
{
    return run->simulation && run->collider_changes == run->scene.collider_changes;
}

static Status ready_simulation(Run *run)
{
    if (is_simulation_ready(run)) {
        return STATUS_OK;
    }
    simulation_free(run->simulation);
    run->simulation = NULL;
    run->collider_changes = run->scene.collider_changes;
    return simulation_create(&run->scene.model, run->device, run->pool, &run->simulation,
                             run->error);
}

/* A Simulation's way of making a frame. */
typedef Status Making(Simulation *simulation, State *state, FrameOutput *output);

static Status simulate(Run *run, int frame, Making *making, FrameRow *row, WarningArray *warnings)
{
    run->making = frame;
    warnings->count = 0;
    FrameOutput output = {
        .watcher = {.remesh_begins = on_remesh_begins,
                    .remesh = {on_operation, run, !run->recording.recorder},
                    .remesh_ends = on_remesh_ends,
                    .step_done = on_step,
                    .context = run},
        .warnings = warnings,
        .error = run->error,
    };
    DeviceTraffic before = device_traffic(run->device);
    Status status = making(run->simulation, &run->state, &output);
    device_add_traffic(run->device, before, &run->report.traffic);
    if (status != STATUS_OK) {
        recording_salvage(&run->recording);
        return run_recover_device(run, status);
    }
    *row = (FrameRow){.report = output.report};
    return STATUS_OK;
}

static Status take_ahead(Run *run)
{
    Ahead *ahead = &run->ahead;
    if (ahead->status != STATUS_OK) {
        *run->error = ahead->error;
        return ahead->status;
    }
    TRY(array_copy(&run->warnings, &ahead->warnings));
    simulation_take(run->simulation, &run->state);
    run->row = ahead->row;
    return STATUS_OK;
}

static Status simulate_frame(Run *run)
{
    int frame = run_next_frame(run);
    bool is_made = run->ahead.is_made && !feed_is_set(&run->feed);
    run->ahead.is_made = false;
    TRY(feed_frame(&run->feed, &run->scene, frame, run->directory.text, run->error));
    TRY(is_made ? STATUS_OK : ready_simulation(run));
    TRY(run_reserve_speeds(run, frame));
    Making *making = frame == 0 ? simulation_start : simulation_advance;
    TRY(is_made ? take_ahead(run) : simulate(run, frame, making, &run->row, &run->warnings));
    run->is_unsaved = true;
    frame_inputs_clear(&run->feed.wanted);
    return STATUS_OK;
}

Status run_find_obj(const Run *run, Path *path, bool *exists, Error *error)
{
    TRY(layout_frame(run->writer.directory.text, FRAME_OBJ,
                     run->scene.first_frame + run_next_frame(run), path, error));
    *exists = file_exists(path->text);
    return STATUS_OK;
}

/* The cache goes first: from it, a resumed run can make the rest. The journal gets the frame's
 * times before that, so that no frame in the cache is without them. An OBJ file
 * that is left of a frame that was made again is replaced, whether or not it was asked for. */
static Status save_frame(Run *run, Error *error)
{
    const char *directory = run->writer.directory.text;
    FrameRow *row = &run->row;
    double began = clock_seconds();
    if (run_next_frame(run) > 0) {
        TRY(report_journal(directory, row, error));
    }
    TRY(cache_writer_save(&run->writer, &run->state, &run->feed.made, &row->report, &run->warnings,
                          error));
    row->cache_seconds = clock_seconds() - began;
    Path obj;
    bool has_obj = false;
    TRY(run_find_obj(run, &obj, &has_obj, error));
    if (run->writes_obj || has_obj) {
        TRY(scene_write_obj(&run->scene, &run->state, obj.text, error));
    }
    row->output_seconds = clock_seconds() - began;
    return STATUS_OK;
}

Stopwatch stopwatch_start(const Run *run)
{
    return (Stopwatch){clock_seconds(), pool_shared_seconds(run->pool)};
}

static void stopwatch_add(const Run *run, Stopwatch watch, FrameRow *row)
{
    double seconds = clock_seconds() - watch.began;
    row->seconds += seconds;
    row->serial_seconds += seconds - (pool_shared_seconds(run->pool) - watch.shared);
}

static bool may_run_ahead(const Run *run)
{
    int frame = run_next_frame(run);
    return run->runs_ahead && pool_threads(run->pool) > 1 && !run->ahead.is_made && frame > 0 &&
           frame < run->scene.frames && frame >= run->writer.last_earlier &&
           run->row.report.faces <= MOST_FACES_AHEAD && !run->recording.recorder &&
           feed_is_unused(&run->feed);
}

static Status prepare(Simulation *simulation, State *state, FrameOutput *output)
{
    return simulation_prepare(simulation, state, output);
}

typedef struct Overlap {
    Run *run;
    Error error;  /* of the saving */
    double ended; /* s: when the simulating did */
} Overlap;

/* Its failure, or a cancel, is the next frame's. */
static Status simulate_ahead(void *context)
{
    Overlap *overlap = context;
    Run *run = overlap->run;
    Ahead *ahead = &run->ahead;
    Error earlier = *run->error;
    ahead->status = simulate(run, run_next_frame(run) + 1, prepare, &ahead->row, &ahead->warnings);
    ahead->is_made = true;
    ahead->error = *run->error;
    *run->error = earlier;
    overlap->ended = clock_seconds();
    return STATUS_OK;
}

static Status save_aside(void *context)
{
    Overlap *overlap = context;
    run_note_speeds(overlap->run);
    return save_frame(overlap->run, &overlap->error);
}

/* The next frame's serial work, such as choosing a remesh's operations, leaves a core free. */
static Status save_and_run_ahead(Run *run)
{
    Stopwatch watch = stopwatch_start(run);
    Overlap overlap = {.run = run};
    Status status = pool_fill_gaps(run->pool, simulate_ahead, save_aside, &overlap);
    /* Only the output that was waited for counts. */
    double waited = clock_seconds() - overlap.ended;
    watch.began += waited;
    stopwatch_add(run, watch, &run->ahead.row);
    run->row.cache_seconds *= waited / larger(run->row.output_seconds, waited);
    run->row.output_seconds = waited;
    run->row.seconds += waited;
    run->row.serial_seconds += waited;
    *run->error = status == STATUS_OK ? *run->error : overlap.error;
    return status;
}

static Status save(Run *run)
{
    const FrameInputs none = {0};
    bool runs_ahead = run->has_directory && may_run_ahead(run);
    TRY(runs_ahead ? scene_apply_inputs(&run->scene, run_next_frame(run) + 1, &none, &none)
                   : STATUS_OK);
    if (runs_ahead && is_simulation_ready(run)) {
        return save_and_run_ahead(run);
    }
    Stopwatch watch = stopwatch_start(run);
    run_note_speeds(run);
    TRY(run->has_directory ? save_frame(run, run->error) : STATUS_OK);
    stopwatch_add(run, watch, &run->row);
    return run->has_directory ? report_journal(run->writer.directory.text, &run->row, run->error)
                              : STATUS_OK;
}

Status run_finish_frame(Run *run)
{
    TRY(array_reserve(&run->report.rows, run_next_frame(run) + 1));
    TRY(array_append(&run->report.warnings, run->warnings.items, run->warnings.count));
    TRY(array_push(&run->report.rows, run->row));
    cache_writer_pass(&run->writer);
    run->is_unsaved = false;
    if (!run->ahead.is_made) { /* else it has been told of more */
        host_report_progress(run->host, run->row.report.frame);
    }
    return STATUS_OK;
}

Status run_make_frame(Run *run, Stopwatch watch)
{
    if (!run->is_unsaved) {
        TRY(simulate_frame(run));
        stopwatch_add(run, watch, &run->row);
    }
    TRY(save(run));
    TRY(run_finish_frame(run));
    feed_keep(&run->feed, run_current_frame(run));
    return STATUS_OK;
}
