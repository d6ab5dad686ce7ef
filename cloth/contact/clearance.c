#include "cloth/contact/clearance.h"

enum {
    NUDGE_ROUNDS = 12,
    PASSES_PER_ROUND = 4,
    /* After these, the points of a pair that is still blocked do not move at all. */
    SHORTENING_ROUNDS = 4,
};

/* As shares of the gap: a blocked pair is nudged to this separation, where the barrier is still
 * gentle, and its neighbours are not pressed closer than the second. */
static const double NUDGED_SEPARATION = 0.5;
static const double CLOSEST_SEPARATION = 0.3;

static void nudge(const Touch *touch, const Move *move)
{
    double wanted = touch->gap * NUDGED_SEPARATION;
    if (!touch_is_blocked(touch)) {
        wanted = smaller(touch->gap * CLOSEST_SEPARATION, touch->distance);
    }
    double shortfall = wanted - touch_separation(touch, move->to);
    if (shortfall > 0) {
        touch_part(touch, move, shortfall, move->to);
    }
}

Status clearance_nudge(Driven *driven, const Move *move)
{
    Response *response = driven->response;
    for (int round = 0; round < NUDGE_ROUNDS && response->blocked > 0; round++) {
        TRY(driven_make_room(driven, move));
        for (int pass = 0; pass < PASSES_PER_ROUND; pass++) {
            for (int index = 0; index < response->touches.count; index++) {
                nudge(&response->touches.items[index], move);
            }
        }
        TRY(response_sweep(response, move));
    }
    return STATUS_OK;
}

static void shorten(const Touch *touch, const Move *move, double share)
{
    for (int corner = 0; corner < 4; corner++) {
        int point = touch->points[corner];
        if (point >= 0) {
            move->to[point] = vec3_lerp(move->from[point], move->to[point], share);
        }
    }
}

Status clearance_stop(Response *response, const Move *move)
{
    for (int round = 0; response->blocked > 0; round++) {
        for (int index = 0; index < response->touches.count; index++) {
            const Touch *touch = &response->touches.items[index];
            if (touch_is_blocked(touch)) {
                shorten(touch, move, round < SHORTENING_ROUNDS ? touch->free_share / 2 : 0);
            }
        }
        TRY(response_sweep(response, move));
    }
    return STATUS_OK;
}
