/* What a host sets during a run, on its way into the frames. */
#pragma once

#include "modifier/pleat.h"
#include "scene/scene.h"

/* A zeroed Feed is that of frame 0, where a host has set nothing. */
typedef struct Feed {
    FrameInputs wanted; /* set since a frame was last simulated or read */
    FrameInputs made;   /* of the last simulated frame: what was wanted, else what held before */
    FrameInputs held;   /* of `held_frame`, which is usually the frame before the next one */
    int held_frame;
} Feed;

void feed_free(Feed *feed);

/* As pleat_set and pleat_set_doubles. A failure changes nothing. */
Status feed_setting(Feed *feed, const Scene *scene, const char *path, const char *json,
                    Error *error);
Status feed_doubles(Feed *feed, const Scene *scene, const char *object, PleatDoubles array,
                    const double *values, size_t count, Error *error);

/* Readies the scene's model for simulating `frame`. If the frame before was not simulated by this
 * run, it is in `directory`. */
Status feed_frame(Feed *feed, Scene *scene, int frame, const char *directory, Error *error);
/* Gives the model the inputs of a frame that is finished, or of the one that waits to be saved. */
Status feed_restore(const Feed *feed, Scene *scene, int frame, bool is_unsaved,
                    const char *directory, Error *error);
/* Gives one of those inputs, by its path: "gravity", or "cloths.0.positions". */
Status feed_recall(Feed *feed, const Scene *scene, int frame, bool is_unsaved,
                   const char *directory, const char *path, const double **values, size_t *count,
                   Error *error);
/* Whether the host has set anything for the next frame; and whether the stored one was made of the
 * same. */
bool feed_is_set(const Feed *feed);
Status feed_matches(Feed *feed, const Scene *scene, int frame, const char *directory, bool *matches,
                    Error *error);
/* Whether the last simulated frame and the next have only the scene's own values. */
bool feed_is_unused(const Feed *feed);

/* Once a simulated frame is finished. */
void feed_keep(Feed *feed, int frame);
/* If it is given up instead: its values are wanted again, but for those set since. */
void feed_give_up(Feed *feed);

/* The failure of whatever else is set during a run. */
Status fail_during_run(const char *what, Error *error);
