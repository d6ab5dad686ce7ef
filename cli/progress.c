#include "cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#include "base/os/terminal.h"

enum {
    LINE_BYTES = 128,
    BAR_COLUMNS = 30,
    BAR_MARGIN = 4 /* brackets, a space, and a last column that some terminals would wrap at */
};

static const double BAR_SECONDS = 0.1; /* between drawings */
static const double LINE_SECONDS = 2;  /* between plain lines */
/* Frames get dearer as folds form, so the estimate forgets over this share of the run. */
static const double MEMORY_SHARE = 0.1;

double wall_seconds(void)
{
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

Progress progress_begin(int frames_done, int frames)
{
    return (Progress){
        .is_on = true, .frames = frames, .shown_at = wall_seconds(), .shown_done = frames_done};
}

static double estimate_seconds_left(Progress *progress, double now, double frames_done)
{
    double added = fmax(frames_done - progress->shown_done, 0);
    double kept = exp(-added / fmax(MEMORY_SHARE * progress->frames, 1));
    progress->recent_seconds = progress->recent_seconds * kept + fabs(now - progress->shown_at);
    progress->recent_frames = progress->recent_frames * kept + added;
    return (progress->frames - frames_done) * progress->recent_seconds / progress->recent_frames;
}

static void draw_bar(Progress *progress, double share, const char *words, int room)
{
    int columns = room - BAR_MARGIN < BAR_COLUMNS ? room - BAR_MARGIN : BAR_COLUMNS;
    char bar[BAR_COLUMNS + 1] = "";
    for (int column = 0; column < columns; column++) {
        bar[column] = column + 0.5 < share * columns ? '#' : '-';
    }
    (void)fprintf(stderr, "\r[%s] %s\033[K", bar, words);
    progress->is_drawn = true;
}

void progress_update(void *context, double frames_done)
{
    Progress *progress = context;
    double now = wall_seconds();
    double waited = fabs(now - progress->shown_at); /* the clock may be set back */
    if (!progress->is_on || waited < BAR_SECONDS || frames_done <= progress->shown_done) {
        return;
    }
    int columns = terminal_columns();
    if (columns == 0 && waited < LINE_SECONDS) {
        return;
    }
    long long left = llround(ceil(estimate_seconds_left(progress, now, frames_done)));
    progress->shown_at = now;
    progress->shown_done = frames_done;
    char words[LINE_BYTES];
    int length =
        snprintf(words, sizeof words, "frame %d of %d, %d faces, %lld:%02lld left",
                 (int)frames_done, progress->frames, progress->faces, left / 60, left % 60);
    if (columns > length + BAR_MARGIN) {
        draw_bar(progress, frames_done / progress->frames, words, columns - length);
    } else {
        (void)fprintf(stderr, "%s\n", words);
    }
}

void progress_clear(Progress *progress)
{
    if (progress->is_drawn) {
        (void)fputs("\r\033[K", stderr);
        progress->is_drawn = false;
    }
}
