#include "scene/cache/cue_file.h"

#include <stdio.h>

#include "scene/animation/apply.h"
#include "scene/cache/layout.h"

enum {
    GROUP_BYTES = OBJECT_NAME_BYTES + 8
};

static void name_group(const Channel *channel, char group[GROUP_BYTES])
{
    (void)snprintf(group, GROUP_BYTES, "given%s%s", channel->object[0] ? "." : "", channel->object);
}

Status cue_put(ArchiveWriter *writer, const ChannelArray *channels, const Cue *cue)
{
    for (int index = 0; index < cue->count; index++) {
        const Channel *channel = &channels->items[index];
        char group[GROUP_BYTES];
        name_group(channel, group);
        TRY(archive_put_array(writer, group, channel_key(channel->kind), COLUMN_DOUBLES,
                              &cue->items[index]));
    }
    return STATUS_OK;
}

static Status cue_get(Archive *archive, const ChannelArray *channels, Cue *cue)
{
    for (int index = 0; index < channels->count; index++) {
        const Channel *channel = &channels->items[index];
        char group[GROUP_BYTES];
        name_group(channel, group);
        TRY(cue_set(cue, index, NULL, 0));
        DoubleArray *value = &cue->items[index];
        TRY(archive_get_array(archive, group, channel_key(channel->kind), COLUMN_DOUBLES, value));
        if (value->count > 0 &&
            channel_check(channel, value->items, value->count, archive->error) != STATUS_OK) {
            archive_blame(archive);
            return STATUS_BAD_INPUT;
        }
    }
    return STATUS_OK;
}

Status cue_read(const char *directory, int frame, const ChannelArray *channels, Cue *cue,
                Error *error)
{
    Path path;
    TRY(layout_frame(directory, FRAME_STATE, frame, &path, error));
    Archive archive = {0};
    Status status = archive_load(&archive, path.text, error);
    if (status == STATUS_OK) {
        status = cue_get(&archive, channels, cue);
    }
    archive_free(&archive);
    return status;
}

Status cue_restore(const char *directory, int frame, Scene *scene, Error *error)
{
    Cue cue = {0};
    Status status = cue_read(directory, frame, &scene->channels, &cue, error);
    if (status == STATUS_OK) {
        status = scene_cue_frame(scene, frame, &cue, &cue);
    }
    cue_free(&cue);
    return status;
}
