#include "cloth/contact/prescribed.h"

/* m: a point this near to where it is wanted has arrived. */
static const double ARRIVAL = 1e-9;

/* The share of the gap to which a cautious point presses: some 600 times the cloth's weight. */
static const double CAUTIOUS_SEPARATION = 0.5;
/* Pressing closer by under this share of the gap is not worth another round. */
static const double NEGLIGIBLE_SHARE = 0.01;

enum {
    HOLDING_ROUNDS = 8
};

void prescribed_free(Prescribed *prescribed)
{
    array_free(&prescribed->movers);
    array_free(&prescribed->wanted);
    array_free(&prescribed->cautious);
    array_free(&prescribed->shares);
    squeezes_free(&prescribed->squeezes);
}

static void place_pins(const Packed *packed, double time, Vec3 *points)
{
    const PinGroup *group = NULL;
    Pose pose = {0};
    for (int index = 0; index < packed->pins.count; index++) {
        const PackedPin *pin = &packed->pins.items[index];
        if (pin->group != group) {
            group = pin->group;
            pose = motion_pose(&group->motion, time);
        }
        points[pin->node] = pose_apply(&pose, pin_target_at(&pin->target, time));
    }
}

static Status list_movers(Prescribed *prescribed)
{
    const Response *response = prescribed->response;
    prescribed->movers.count = 0;
    for (int pin = 0; pin < response->packed->pins.count; pin++) {
        TRY(array_push(&prescribed->movers, response->packed->pins.items[pin].node));
    }
    for (int collider = 0; collider < response->model->colliders.count; collider++) {
        int end = sweeper_collider_start(response->sweeper, collider + 1);
        bool moves = collider_moves(&response->model->colliders.items[collider]);
        for (int point = sweeper_collider_start(response->sweeper, collider); moves && point < end;
             point++) {
            TRY(array_push(&prescribed->movers, point));
        }
    }
    return STATUS_OK;
}

Status prescribed_take_state(Prescribed *prescribed, const State *state, Vec3Array *points)
{
    const Response *response = prescribed->response;
    int count = sweeper_point_count(response->sweeper);
    TRY(array_copy(points, &response->packed->positions));
    TRY(array_resize(points, count));
    double time = state_time(state, response->model->fps);
    sweeper_place_colliders(response->sweeper, time, points->items);
    TRY(array_copy(&prescribed->wanted, points));
    place_pins(response->packed, time, prescribed->wanted.items);
    for (int index = 0; index < state->held_points.count; index++) {
        const HeldPoint *held = &state->held_points.items[index];
        points->items[sweeper_collider_start(response->sweeper, held->collider) + held->point] =
            held->position;
    }
    TRY(array_resize_zeroed(&prescribed->cautious, count));
    TRY(array_resize_zeroed(&prescribed->shares, count));
    TRY(list_movers(prescribed));
    prescribed_arrive(prescribed, points->items);
    return STATUS_OK;
}

Status prescribed_store(const Prescribed *prescribed, const Vec3 *points, State *state)
{
    const Sweeper *sweeper = prescribed->response->sweeper;
    state->held_points.count = 0;
    int collider = 0;
    for (int index = 0; index < prescribed->movers.count; index++) {
        int point = prescribed->movers.items[index];
        if (!prescribed->cautious.items[point] || point < sweeper_collider_start(sweeper, 0)) {
            continue;
        }
        while (point >= sweeper_collider_start(sweeper, collider + 1)) {
            collider++;
        }
        HeldPoint held = {collider, point - sweeper_collider_start(sweeper, collider),
                          points[point]};
        TRY(array_push(&state->held_points, held));
    }
    return STATUS_OK;
}

static bool is_prescribed(const Move *move, int point)
{
    return point >= 0 && !point_is_free(move, point);
}

/* How much of the touch's separation the prescribed points' motion takes away. */
static double closing_of(const Touch *touch, const Move *move)
{
    double closing = 0;
    for (int corner = 0; corner < 4; corner++) {
        int point = touch->points[corner];
        if (is_prescribed(move, point)) {
            closing -= touch->weights[corner] *
                       vec3_dot(touch->normal, vec3_sub(move->to[point], move->from[point]));
        }
    }
    return closing;
}

static bool has_cautious_point(const Prescribed *prescribed, const Move *move, const Touch *touch)
{
    for (int corner = 0; corner < 4; corner++) {
        if (is_prescribed(move, touch->points[corner]) &&
            prescribed->cautious.items[touch->points[corner]]) {
            return true;
        }
    }
    return false;
}

/* Lowers the shares of a cautious touch's prescribed points, and tells whether it did. */
static bool restrain(Prescribed *prescribed, const Move *move, const Touch *touch)
{
    double shortfall = CAUTIOUS_SEPARATION * touch->gap - touch->distance;
    double closing = closing_of(touch, move);
    if (smaller(shortfall, closing) < NEGLIGIBLE_SHARE * touch->gap ||
        !has_cautious_point(prescribed, move, touch)) {
        return false;
    }
    for (int corner = 0; corner < 4; corner++) {
        int point = touch->points[corner];
        if (is_prescribed(move, point)) {
            double *share = &prescribed->shares.items[point];
            *share = smaller(*share, larger(1 - shortfall / closing, 0));
        }
    }
    return true;
}

static Status hold_back(Prescribed *prescribed, const Move *move, bool *held)
{
    const IntArray *movers = &prescribed->movers;
    Response *response = prescribed->response;
    TRY(response_sweep(response, move));
    for (int index = 0; index < movers->count; index++) {
        prescribed->shares.items[movers->items[index]] = 1;
    }
    *held = false;
    for (int index = 0; index < response->touches.count; index++) {
        *held |= restrain(prescribed, move, &response->touches.items[index]);
    }
    for (int index = 0; index < movers->count; index++) {
        int point = movers->items[index];
        if (prescribed->shares.items[point] < 1 && !point_is_free(move, point)) {
            move->to[point] =
                vec3_lerp(move->from[point], move->to[point], prescribed->shares.items[point]);
            prescribed->cautious.items[point] = true;
        }
    }
    return STATUS_OK;
}

Status prescribed_aim(Prescribed *prescribed, const Move *move, double time)
{
    const Response *response = prescribed->response;
    const IntArray *movers = &prescribed->movers;
    TRY(list_movers(prescribed));
    place_pins(response->packed, time, prescribed->wanted.items);
    if (movers->count > response->packed->pins.count) {
        sweeper_place_colliders(response->sweeper, time, prescribed->wanted.items);
    }
    bool holding = false;
    for (int index = 0; index < movers->count; index++) {
        int point = movers->items[index];
        move->to[point] = prescribed->wanted.items[point];
        holding |= prescribed->cautious.items[point];
    }
    for (int round = 0; holding && round < HOLDING_ROUNDS; round++) {
        TRY(hold_back(prescribed, move, &holding));
    }
    return STATUS_OK;
}

Status prescribed_find_pinches(Prescribed *prescribed, const Move *move, bool *found)
{
    const Response *response = prescribed->response;
    *found = false;
    if (prescribed->movers.count == 0) {
        return STATUS_OK;
    }
    TRY(squeezes_find(&prescribed->squeezes, &response->pairs, move));
    for (int index = 0; index < response->touches.count; index++) {
        const Touch *touch = &response->touches.items[index];
        if (!touch_is_squeezed(&prescribed->squeezes, touch, move) ||
            closing_of(touch, move) <= 0) {
            continue;
        }
        for (int corner = 0; corner < 4; corner++) {
            int point = touch->points[corner];
            if (is_prescribed(move, point) && !prescribed->cautious.items[point] &&
                vec3_distance(move->from[point], move->to[point]) > 0) {
                prescribed->cautious.items[point] = true;
                *found = true;
            }
        }
    }
    return STATUS_OK;
}

int prescribed_arrive(Prescribed *prescribed, const Vec3 *points)
{
    int farthest = -1;
    double longest = ARRIVAL;
    for (int index = 0; index < prescribed->movers.count; index++) {
        int point = prescribed->movers.items[index];
        double lag = vec3_distance(points[point], prescribed->wanted.items[point]);
        prescribed->cautious.items[point] = lag > ARRIVAL;
        if (lag > longest) {
            longest = lag;
            farthest = point;
        }
    }
    return farthest;
}
