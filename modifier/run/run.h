/* A scene on its way through its frames: each is found in the cache, or simulated and saved. */
#pragma once

#include "base/json/field.h"
#include "modifier/host.h"
#include "modifier/recording.h"
#include "modifier/run/feed.h"
#include "scene/cache/playback.h"
#include "scene/cache/writer.h"

typedef struct RunOptions {
    const char *device;
    int threads;           /* 0 for one a core */
    const char *directory; /* NULL to keep nothing */
    EarlierRun earlier;
    bool writes_obj;
    bool is_read_only;
    bool runs_ahead;
    RecordingOptions recording;
} RunOptions;

/* The frame after the current one, simulated while that was saved. The Simulation has its State. */
typedef struct Ahead {
    bool is_made;
    Status status;
    Error error;
    FrameRow row;
    WarningArray warnings;
} Ahead;

typedef struct Run {
    Host *host;
    Error *error;
    Scene scene;
    Pool *pool;
    Device *device;
    Simulation *simulation;
    int collider_changes; /* the scene's, when the simulation was made */
    Feed feed;
    bool has_directory;
    bool writes_obj;
    CacheWriter writer;
    Recording recording;
    bool is_read_only; /* then it has a scene and a playback, and nothing to simulate with */
    Path directory;
    Playback playback;
    Report report;      /* of the frames that are finished */
    DoubleArray speeds; /* by frame and soft object; NaN where the frame has yet to be read */

    /* The current frame. A new one is finished once it is saved, which may take more than one try.
     * After a seek, the playback's outline stands for the State until that is needed. */
    State state;
    bool is_outline;
    FrameRow row;
    WarningArray warnings;
    bool is_unsaved;

    bool runs_ahead;
    Ahead ahead;
    int making; /* the frame that is being simulated */
} Run;

/* The options' text is the field's. */
Status run_read_options(Field *field, RunOptions *options);

/* Starts a zeroed run, which the caller frees even on failure. */
Status run_start(Run *run, const SceneSource *source, const RunOptions *options, Host *host,
                 Error *error);
/* Before the next frame: if it is stored, but the host has now set other values for it, removes it
 * and those after it. */
Status run_drop_stale_frames(Run *run);
/* Whether the frame after the current one is to be read by run_seek, not made by run_advance. */
bool run_is_rewound(const Run *run);
Status run_advance(Run *run);
/* Leaves the frame's warnings in `warnings`. A failure changes nothing. */
Status run_seek(Run *run, int frame);

int run_current_frame(const Run *run);
/* The last frame that a seek can go to, or -1. */
Status run_last_cached(const Run *run, int *frame);
/* The current frame, or after a seek its outline. */
const State *run_shown(const Run *run);

Status run_write_report(Run *run, Error *error);
void run_free(Run *run);

/* When some work began, by the clock and by the pool's count. */
typedef struct Stopwatch {
    double began;
    double shared;
} Stopwatch;

/* making.c, for run.c. The next frame is the first that is not finished. */
int run_next_frame(const Run *run);
Stopwatch stopwatch_start(const Run *run);
Status run_make_frame(Run *run, Stopwatch watch);
Status run_finish_frame(Run *run);
Status run_find_obj(const Run *run, Path *path, bool *exists, Error *error);

/* outcome.c. `frame` is the current one, or any that is stored. */
Status run_is_at_rest(Run *run, int frame, bool *is_at_rest);
/* Appends a row for each. */
Status run_list_garments(Run *run, int frame, json_t *list);
/* Gives the report both, for the last finished frame. */
Status run_update_outcome(Run *run);
/* Before a frame is simulated, and after; so nothing can fail once the State has moved on. */
Status run_reserve_speeds(Run *run, int frame);
void run_note_speeds(Run *run);

/* device.c, for run.c.  */
Status run_open_device(Run *run, const char *name);
/* After a frame has failed: readies the run to try it again, and gives the failure. */
Status run_recover_device(Run *run, Status status);
