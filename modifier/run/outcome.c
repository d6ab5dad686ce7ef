/* How a run stands at one of its frames. All of it follows from stored frames, so a run that is
 * resumed or read again gives the same answers. */
#include "modifier/run/run.h"

#include "scene/cache/cache.h"
#include "scene/outcome/garment.h"
#include "scene/outcome/last_change.h"
#include "scene/outcome/rest.h"

/* Of its own, so that the frame which a host is shown stays as it is. */
static Status read_outline(const Run *run, int frame, Playback *playback)
{
    SCRATCH WarningArray unused = {0};
    playback->directory = run->playback.directory;
    playback->model = run->playback.model;
    playback->identity = run->playback.identity;
    return playback_read(playback, frame, &(FrameReport){0}, &unused, run->error);
}

Status run_reserve_speeds(Run *run, int frame)
{
    int64_t count = (frame + 1LL) * model_soft_count(&run->scene.model);
    TRY(array_reserve(&run->speeds, count));
    while (run->speeds.count < count) {
        run->speeds.items[run->speeds.count++] = NAN;
    }
    return STATUS_OK;
}

static void note_speeds(Run *run, const State *state)
{
    int objects = model_soft_count(&run->scene.model);
    for (int object = 0; object < objects; object++) {
        run->speeds.items[state->frame * objects + object] =
            object_speed(&run->scene.model, state, object, false);
    }
}

void run_note_speeds(Run *run)
{
    note_speeds(run, &run->state);
    run->speeds.count = (run->state.frame + 1) * model_soft_count(&run->scene.model);
}

static Status find_speed(Run *run, int frame, int object, double *speed)
{
    TRY(run_reserve_speeds(run, frame));
    const double *noted = &run->speeds.items[frame * model_soft_count(&run->scene.model) + object];
    if (isnan(*noted) && run->playback.directory) {
        SCOPED(playback_free) Playback playback = {0};
        TRY(read_outline(run, frame, &playback));
        note_speeds(run, &playback.outline);
    }
    *speed = *noted;
    return STATUS_OK;
}

/* Whether it has been still for long enough, all of that after the time `since`, in s. */
static Status object_is_at_rest(Run *run, int frame, int object, double since, bool *is_at_rest)
{
    const Model *model = &run->scene.model;
    double first = frame + 1 - frames_to_rest(&run->scene, object, frame);
    double limit = still_speed(model, object);
    *is_at_rest = first / model->fps >= since;
    for (; *is_at_rest && frame >= first; frame--) {
        double speed = 0;
        TRY(find_speed(run, frame, object, &speed));
        *is_at_rest = speed <= limit;
    }
    return STATUS_OK;
}

Status run_is_at_rest(Run *run, int frame, bool *is_at_rest)
{
    double since = scene_last_change(&run->scene);
    *is_at_rest = true;
    for (int object = 0; *is_at_rest && object < model_soft_count(&run->scene.model); object++) {
        TRY(object_is_at_rest(run, frame, object, since, is_at_rest));
    }
    return STATUS_OK;
}

/* A run that only reads has not come by the frames before. */
static Status list_warnings(const Run *run, int last, WarningArray *warnings)
{
    if (!run->is_read_only) {
        return array_copy(warnings, &run->report.warnings);
    }
    Cache cache = {.directory = run->directory, .identity = run->playback.identity};
    for (int frame = 0; frame <= last; frame++) {
        TRY(cache_read_frame(&cache, frame, NULL, NULL, warnings, run->error));
    }
    return STATUS_OK;
}

static Status add_garment(Run *run, const State *state, int cloth, const WarningArray *warnings,
                          json_t *list)
{
    const Model *model = &run->scene.model;
    int object = model_object_number(model, OBJECT_CLOTH, cloth);
    bool is_at_rest = false;
    TRY(object_is_at_rest(run, state->frame, object, cloth_sewn_at(model, cloth), &is_at_rest));
    json_t *row = json_object();
    TRY(json_push(list, row));
    TRY(json_put(row, "object", json_string(model_object_name(model, object).text)));
    TRY(json_put(row, "at_rest", json_boolean(is_at_rest)));
    TRY(judge_garment(model, state, cloth, warnings, row));
    return json_put(row, "speed", json_finite(object_speed(model, state, object, true)));
}

static bool has_garment(const Model *model)
{
    for (int cloth = 0; cloth < model->cloths.count; cloth++) {
        if (cloth_is_sewn(&model->cloths.items[cloth])) {
            return true;
        }
    }
    return false;
}

Status run_list_garments(Run *run, int frame, json_t *list)
{
    const Model *model = &run->scene.model;
    if (!has_garment(model)) {
        return STATUS_OK;
    }
    SCOPED(state_free) State stored = {0};
    SCRATCH WarningArray warnings = {0};
    TRY(list_warnings(run, frame, &warnings));
    bool is_in_memory = !run->is_outline && run->state.frame == frame;
    if (!is_in_memory) {
        SCOPED(playback_free) Playback playback = {0};
        TRY(read_outline(run, frame, &playback));
        TRY(playback_read_whole(&playback, &stored, run->error));
    }
    TRY(feed_restore(&run->feed, &run->scene, frame, is_in_memory && run->is_unsaved,
                     run->directory.text, run->error));
    for (int cloth = 0; cloth < model->cloths.count; cloth++) {
        if (cloth_is_sewn(&model->cloths.items[cloth])) {
            TRY(add_garment(run, is_in_memory ? &run->state : &stored, cloth, &warnings, list));
        }
    }
    return STATUS_OK;
}

/* A frame that can no longer be read costs the report only these keys. */
Status run_update_outcome(Run *run)
{
    Report *report = &run->report;
    json_decref(report->garments);
    report->garments = NULL;
    int frame = report->rows.count - 1;
    if (frame < 0) {
        return STATUS_OK;
    }
    Error earlier = *run->error;
    json_auto_t *garments = json_array();
    Status status = garments ? run_list_garments(run, frame, garments) : STATUS_NO_MEMORY;
    if (status == STATUS_OK) {
        status = run_is_at_rest(run, frame, &report->is_at_rest);
    }
    report->garments = status == STATUS_OK ? json_incref(garments) : NULL;
    *run->error = earlier;
    return status == STATUS_NO_MEMORY ? status : STATUS_OK;
}
