/* Owns a run's directory: finds the frames of an earlier run that can be kept, and adds new ones.
 * Frames go through it in order, from 0. */
#pragma once

#include "base/os/lock.h"
#include "scene/cache/frame_file.h"
#include "scene/report.h"
#include "scene/scene.h"

/* What to do when the directory holds an earlier run. */
typedef enum EarlierRun {
    EARLIER_REFUSE,
    EARLIER_RESUME,
    EARLIER_OVERWRITE, /* once the new frame 0 is made */
} EarlierRun;

/* A zeroed CacheWriter is closed. */
typedef struct CacheWriter {
    Path directory;
    Lock lock;
    const Scene *scene;
    bool is_resumed;
    FrameLinks links;    /* of the next frame */
    uint64_t checksum;   /* of the frame last found or saved */
    int last_earlier;    /* the last frame that an earlier run left a file of, or -1 */
    bool is_next_lost;   /* it was looked for, and a warning said why it is made again */
    FrameRowArray times; /* of the earlier run */
    ArchiveWriter encoder;
    Archive archive;
    FrameScratch scratch;
} CacheWriter;

/* Makes and locks the directory. The scene must outlive the writer, which the caller closes even
 * on failure. */
Status cache_writer_open(CacheWriter *writer, const char *directory, const Scene *scene,
                         EarlierRun earlier, Error *error);
void cache_writer_close(CacheWriter *writer);

/* Looks for the next frame among the earlier run's. If it is whole and follows from the frame
 * before, replaces `row` and appends its warnings. If not, it is to be made again, and a warning
 * may say why. */
Status cache_writer_find(CacheWriter *writer, int frame, bool *is_found, FrameRow *row,
                         WarningArray *warnings, Error *error);
/* Replaces `state` with that of a frame that was found. */
Status cache_writer_load(CacheWriter *writer, int frame, State *state, Error *error);

/* Writes the next frame, with what a host gave for it. */
Status cache_writer_save(CacheWriter *writer, const State *state, const FrameInputs *inputs,
                         const FrameReport *report, const WarningArray *warnings, Error *error);

/* Removes the frames after this one, and goes on from it. */
Status cache_writer_rewind(CacheWriter *writer, int frame, Error *error);

/* Goes on to the frame after the one just found or saved. */
void cache_writer_pass(CacheWriter *writer);
