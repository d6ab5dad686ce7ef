#include "scene/cache/playback.h"

#include "scene/cache/layout.h"

void playback_free(Playback *playback)
{
    state_free(&playback->outline);
    state_free(&playback->spare);
    archive_free(&playback->archive);
    frame_scratch_free(&playback->scratch);
}

static Status load(Playback *playback, int frame, FrameReport *report, Error *error)
{
    Path path;
    FrameLinks links;
    TRY(layout_frame(playback->directory, FRAME_STATE, frame, &path, error));
    TRY(archive_load(&playback->archive, path.text, error));
    return frame_get_counts(&playback->archive, playback->identity, frame, &links, report,
                            &playback->scratch);
}

Status playback_read(Playback *playback, int frame, FrameReport *report, WarningArray *warnings,
                     Error *error)
{
    TRY(load(playback, frame, report, error));
    TRY(frame_get_outline(&playback->archive, playback->model, &playback->spare,
                          &playback->scratch));
    TRY(frame_get_warnings(&playback->archive, warnings, &playback->scratch));
    State read = playback->spare;
    read.frame = frame;
    playback->spare = playback->outline;
    playback->outline = read;
    return STATUS_OK;
}

Status playback_read_whole(Playback *playback, State *state, Error *error)
{
    FrameReport report;
    TRY(load(playback, playback->outline.frame, &report, error));
    return frame_get_state(&playback->archive, playback->model, state, &playback->scratch);
}

Status playback_last_frame(const Playback *playback, int *frame, Error *error)
{
    return layout_last(playback->directory, FRAME_STATE, frame, error);
}
