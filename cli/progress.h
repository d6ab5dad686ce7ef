/* A progress bar with the time left; where standard error is not a terminal, plain lines. */
#pragma once

#include <stdbool.h>

/* A zeroed Progress shows nothing. */
typedef struct Progress {
    bool is_on;
    bool is_drawn;
    int frames;
    int faces;
    double shown_at;   /* s */
    double shown_done; /* frames */
    /* The time and the frames of the recent past, in which older ones count for less. */
    double recent_seconds;
    double recent_frames;
} Progress;

double wall_seconds(void);

Progress progress_begin(int frames_done, int frames);

/* A PleatProgress, whose context is a Progress. */
void progress_update(void *context, double frames_done);

/* Takes the bar away, so that a message can be printed; the next update brings it back. */
void progress_clear(Progress *progress);
