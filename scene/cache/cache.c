#include "scene/cache/cache.h"

#include "base/os/file.h"
#include "base/os/folder.h"
#include "scene/cache/frame_file.h"
#include "scene/cache/layout.h"
#include "scene/cache/scene_file.h"

bool cache_exists(const char *directory)
{
    Path path;
    Error unused;
    return layout_scene(directory, &path, &unused) == STATUS_OK && file_exists(path.text);
}

static Status load_scene_archive(const char *directory, Archive *archive, Error *error)
{
    Path path;
    TRY(layout_scene(directory, &path, error));
    if (file_exists(directory) && !folder_exists(directory)) {
        return FAIL(error, STATUS_BAD_INPUT, "%s: is a file, not a run's folder", directory);
    }
    if (folder_exists(directory) && !file_exists(path.text)) {
        return FAIL(error, STATUS_BAD_INPUT, "%s: is a folder that holds no run: it has no %s",
                    directory, path_name(path.text));
    }
    return archive_load(archive, path.text, error);
}

Status cache_read_source(const char *directory, SceneSource *source, Error *error)
{
    SCOPED(archive_free) Archive archive = {0};
    TRY(load_scene_archive(directory, &archive, error));
    return scene_get_source(&archive, source);
}

static Status open_cache(const char *directory, Cache *cache, Archive *archive, Error *error)
{
    TRY(path_format(&cache->directory, error, "%s", directory));
    TRY(load_scene_archive(directory, archive, error));
    TRY(scene_get(archive, &cache->scene, &cache->identity));
    int last = -1;
    TRY(layout_last(directory, FRAME_STATE, &last, error));
    cache->frame_count = last + 1;
    return report_read_times(directory, &cache->times);
}

Status cache_open(const char *directory, Cache *cache, Error *error)
{
    SCOPED(archive_free) Archive archive = {0};
    Status status = open_cache(directory, cache, &archive, error);
    if (status != STATUS_OK) {
        cache_close(cache);
    }
    return status;
}

void cache_close(Cache *cache)
{
    scene_free(&cache->scene);
    array_free(&cache->times);
    *cache = (Cache){0};
}

Status cache_read_frame(const Cache *cache, int frame, State *state, FrameRow *row,
                        WarningArray *warnings, Error *error)
{
    Path path;
    TRY(layout_frame(cache->directory.text, FRAME_STATE, frame, &path, error));
    SCOPED(archive_free) Archive archive = {0};
    SCOPED(frame_scratch_free) FrameScratch scratch = {0};
    FrameLinks links;
    FrameRow found = {0};
    TRY(archive_load(&archive, path.text, error));
    TRY(frame_get_counts(&archive, cache->identity, frame, &links, &found.report, &scratch));
    if (state) {
        TRY(frame_get_state(&archive, &cache->scene.model, state, &scratch));
    }
    if (warnings) {
        TRY(frame_get_warnings(&archive, warnings, &scratch));
    }
    if (row) {
        frame_row_take_times(&found, &cache->times);
        *row = found;
    }
    return STATUS_OK;
}
