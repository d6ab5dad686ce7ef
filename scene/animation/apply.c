#include "scene/animation/apply.h"

#include "scene/animation/blend.h"

/* One channel's values as the frame starts and ends. */
typedef struct Span {
    const Channel *channel;
    int first_frame;
    double fps;
    const double *start;
    const double *end;
    bool has_moved; /* of positions. Until they do, they cost what a still object does. */
} Span;

static Vec3 vector_of(const double *value)
{
    return value ? vec3(value[0], value[1], value[2]) : vec3(0, 0, 0);
}

static Status append_placed(const Channel *channel, const double *value, Vec3Array *points)
{
    for (int at = 0; at < channel->width; at += 3) {
        TRY(array_push(points, place_point(&channel->placing, vector_of(value + at))));
    }
    return STATUS_OK;
}

static Status move_collider(Collider *collider, const Span *span, int *changes)
{
    *changes += span->has_moved != (collider->sequence.count > 0);
    collider->first_frame = span->first_frame;
    collider->sequence.count = 0;
    if (!span->has_moved) {
        return STATUS_OK;
    }
    TRY(array_reserve(&collider->sequence, 2LL * collider->surface.positions.count));
    TRY(append_placed(span->channel, span->start, &collider->sequence));
    return append_placed(span->channel, span->end, &collider->sequence);
}

/* The detail's channel comes after the pins', which ask for some too. */
static Status cue_cloth(Cloth *cloth, const ClothOrigin *origin, const Span *span)
{
    const Surface *surface = reference_surface(cloth->reference);
    const Placing *placing = &span->channel->placing;
    switch (span->channel->kind) {
    case CHANNEL_POSITIONS:
        cloth->drive.time = span->first_frame / span->fps;
        cloth->drive.length = 1 / span->fps;
        cloth->drive.starts.count = 0;
        if (!span->has_moved) {
            return STATUS_OK;
        }
        TRY(blend_positions(origin, surface, placing, span->start, &cloth->drive.starts));
        return blend_positions(origin, surface, placing, span->end, &cloth->drive.ends);
    case CHANNEL_PIN_WEIGHTS:
        return blend_weights(origin, span->end, &cloth->drive.pin_weights);
    case CHANNEL_DETAIL:
        TRY(blend_weights(origin, span->end, &cloth->detail));
        return cloth_add_pin_detail(cloth);
    default:
        cloth->wind = vector_of(span->end);
        return STATUS_OK;
    }
}

static Status cue_channel(Scene *scene, const Span *span)
{
    Model *model = &scene->model;
    int index = span->channel->index;
    switch (span->channel->owner) {
    case OWNER_CLOTH:
        return cue_cloth(&model->cloths.items[index], &scene->origins.items[index], span);
    case OWNER_COLLIDER:
        return move_collider(&model->colliders.items[index], span, &scene->collider_changes);
    default:
        *(span->channel->kind == CHANNEL_GRAVITY ? &model->gravity : &model->wind) =
            vector_of(span->end);
        return STATUS_OK;
    }
}

Status scene_cue_frame(Scene *scene, int frame, const Cue *before, const Cue *now)
{
    const ChannelArray *channels = &scene->channels;
    int first_frame = int_max(frame - 1, 0);
    for (int index = 0; index < channels->count; index++) {
        Span span = {&channels->items[index],
                     first_frame,
                     scene->model.fps,
                     cue_value(before, channels, index, first_frame),
                     cue_value(now, channels, index, frame),
                     cue_has(now, index) || frame >= channels->items[index].first_change};
        TRY(cue_channel(scene, &span));
    }
    return STATUS_OK;
}
