/* Reads the options of pleat_start. */
#include "modifier/run/run.h"

static const Range THREADS_RANGE = {0, THREAD_LIMIT, NULL};

Status run_read_options(Field *field, RunOptions *options)
{
    *options = (RunOptions){.device = "auto"};
    bool resume = false;
    bool overwrite = false;
    TRY(field_object(field, NAMES("device", "threads", "directory", "resume", "overwrite", "obj",
                                  "snapshots", "snapshot_frames", "read_only", "run_ahead")));
    TRY(field_text(field, "device", &options->device));
    TRY(field_integer(field, "threads", THREADS_RANGE, &options->threads));
    TRY(field_text(field, "directory", &options->directory));
    TRY(field_flag(field, "resume", &resume));
    TRY(field_flag(field, "overwrite", &overwrite));
    TRY(field_flag(field, "obj", &options->writes_obj));
    TRY(field_flag(field, "read_only", &options->is_read_only));
    TRY(field_flag(field, "run_ahead", &options->runs_ahead));
    TRY(recording_read_options(field, &options->recording));
    if (resume && overwrite) {
        return FIELD_FAIL(field, "a run cannot both resume and overwrite an earlier one");
    }
    if (options->is_read_only && (overwrite || options->writes_obj || options->recording.folder)) {
        return FIELD_FAIL(field, "read_only does not go with overwrite, obj or snapshots");
    }
    if (resume || overwrite || options->writes_obj || options->is_read_only) {
        TRY(field_require(field, "directory"));
    }
    options->earlier = resume ? EARLIER_RESUME : EARLIER_REFUSE;
    options->earlier = overwrite ? EARLIER_OVERWRITE : options->earlier;
    return STATUS_OK;
}
