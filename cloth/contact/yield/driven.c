#include "cloth/contact/yield/driven.h"

#include "cloth/contact/sweeper.h"

/* m: a smaller offset is rounding. */
static const double NO_OFFSET = 1e-9;

/* m/s: every offset shrinks at this speed, which keeps squeezed cloth gripped. */
static const double PRESSING_SPEED = 0.15;
/* 1/s: one with room shrinks at this rate besides, so a dent is gone within a frame of its limb. */
static const double RECOVERY_RATE = 80;
/* m/s for each metre from the nearest point that squeezes: the most that this adds. Wrinkled cloth
 * touches only some of the skin that holds it, and the rest must not lunge through it. */
static const double OPENING_RATE = 25;

/* In thicknesses: no grip needs a deeper dent. */
static const double DEEPEST_GRIP = 12;

enum {
    MOST_PRESSING_SAMPLES = 512
};

void driven_free(Driven *driven)
{
    array_free(&driven->movers);
    array_free(&driven->is_mover);
    array_free(&driven->targets);
    array_free(&driven->offsets);
    array_free(&driven->marks);
    array_free(&driven->pressing);
    squeezes_free(&driven->squeezes);
    relief_free(&driven->relief);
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

static Status list_movers(Driven *driven)
{
    const Response *response = driven->response;
    driven->movers.count = 0;
    for (int pin = 0; pin < response->packed->pins.count; pin++) {
        TRY(array_push(&driven->movers, response->packed->pins.items[pin].node));
    }
    for (int collider = 0; collider < response->model->colliders.count; collider++) {
        int end = sweeper_collider_start(response->sweeper, collider + 1);
        bool moves = collider_moves(&response->model->colliders.items[collider]);
        for (int point = sweeper_collider_start(response->sweeper, collider); moves && point < end;
             point++) {
            TRY(array_push(&driven->movers, point));
        }
    }
    TRY(array_resize_zeroed(&driven->is_mover, sweeper_point_count(response->sweeper)));
    for (int index = 0; index < driven->movers.count; index++) {
        driven->is_mover.items[driven->movers.items[index]] = true;
    }
    return STATUS_OK;
}

Status driven_take_state(Driven *driven, const State *state, Vec3Array *points)
{
    const Response *response = driven->response;
    int count = sweeper_point_count(response->sweeper);
    TRY(array_copy(points, &response->packed->positions));
    TRY(array_resize(points, count));
    double time = state_time(state, response->model->fps);
    sweeper_place_colliders(response->sweeper, time, points->items);
    TRY(array_copy(&driven->targets, points));
    place_pins(response->packed, time, driven->targets.items);
    for (int index = 0; index < state->held_points.count; index++) {
        const HeldPoint *held = &state->held_points.items[index];
        points->items[sweeper_collider_start(response->sweeper, held->collider) + held->point] =
            held->position;
    }
    TRY(array_resize_zeroed(&driven->offsets, count));
    TRY(list_movers(driven));
    driven_arrive(driven, points->items);
    return STATUS_OK;
}

static bool has_offset(const Driven *driven, int point)
{
    return vec3_length_squared(driven->offsets.items[point]) > 0;
}

Status driven_store(const Driven *driven, const Vec3 *points, State *state)
{
    const Sweeper *sweeper = driven->response->sweeper;
    state->held_points.count = 0;
    int collider = 0;
    for (int index = 0; index < driven->movers.count; index++) {
        int point = driven->movers.items[index];
        if (!has_offset(driven, point) || point < sweeper_collider_start(sweeper, 0)) {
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

Status driven_aim(Driven *driven, const Move *move, double time)
{
    const Response *response = driven->response;
    const IntArray *movers = &driven->movers;
    driven->squeezes.any = false;
    cover_forget(&driven->relief.cover);
    TRY(list_movers(driven));
    place_pins(response->packed, time, driven->targets.items);
    if (movers->count > response->packed->pins.count) {
        sweeper_place_colliders(response->sweeper, time, driven->targets.items);
    }
    for (int index = 0; index < movers->count; index++) {
        int point = movers->items[index];
        move->to[point] = vec3_add(driven->targets.items[point], driven->offsets.items[point]);
    }
    return STATUS_OK;
}

static Status find_squeezes(Driven *driven, const Move *move)
{
    return squeezes_find(&driven->squeezes, &driven->response->sweeper->surfaces,
                         &driven->response->touches, move, driven->is_mover.items,
                         driven->targets.items);
}

static Status relieve(Driven *driven, const Move *move, bool cloth_follows)
{
    ReliefJob job = {driven->response, move, &driven->squeezes, driven->targets.items,
                     cloth_follows};
    return driven->squeezes.any ? relief_apply(&driven->relief, &job) : STATUS_OK;
}

/* Marks the driven points of the touches that squeeze, and lists where some of them are. */
static Status find_pressing(Driven *driven, const Move *move)
{
    const TouchArray *touches = &driven->response->touches;
    TRY(array_resize_zeroed(&driven->marks, driven->is_mover.count));
    driven->pressing.count = 0;
    for (int index = 0; driven->squeezes.any && index < touches->count; index++) {
        const Touch *touch = &touches->items[index];
        Squeeze squeeze = touch_squeeze(&driven->squeezes, touch);
        for (int corner = 0; corner < 4 && squeeze != SQUEEZE_NONE; corner++) {
            int point = touch->points[corner];
            if (driven->is_mover.items[point] && !driven->marks.items[point] &&
                (point < move->node_count || squeeze == SQUEEZE_BY_COLLIDERS)) {
                driven->marks.items[point] = true;
                TRY(array_push(&driven->pressing, move->to[point]));
            }
        }
    }
    return STATUS_OK;
}

static double distance_to_pressing(const Driven *driven, const Move *move, int point)
{
    const Vec3Array *pressing = &driven->pressing;
    double least = driven->marks.items[point] ? 0 : INFINITY;
    for (int index = 0; least > 0 && index < pressing->count;
         index += 1 + pressing->count / MOST_PRESSING_SAMPLES) {
        least =
            smaller(vec3_length_squared(vec3_sub(pressing->items[index], move->to[point])), least);
    }
    return sqrt(least);
}

static void shrink_offsets(const Driven *driven, const Move *move, double length)
{
    double lost_share = 1 - exp(-RECOVERY_RATE * length);
    for (int index = 0; index < driven->movers.count; index++) {
        int point = driven->movers.items[index];
        Vec3 offset = vec3_sub(move->to[point], driven->targets.items[point]);
        double depth = vec3_length(offset);
        if (depth > 0) {
            double opening = OPENING_RATE * distance_to_pressing(driven, move, point) * length;
            double kept = depth - PRESSING_SPEED * length - smaller(lost_share * depth, opening);
            move->to[point] =
                vec3_add_scaled(driven->targets.items[point], offset, larger(kept / depth, 0));
        }
    }
}

/* Squeezed cloth goes with one side or the other, or slides between them. */
static void carry_squeezed(const Driven *driven, const Move *move)
{
    for (int node = 0; driven->squeezes.any && node < move->node_count; node++) {
        if (driven->squeezes.nodes.items[node] != SQUEEZE_NONE && point_is_free(move, node)) {
            const Vec3 *shifts = driven->squeezes.vices.items[node].shifts;
            Vec3 first = vec3_add(move->from[node], shifts[0]);
            Vec3 span = vec3_sub(shifts[1], shifts[0]);
            double squared = vec3_length_squared(span);
            double share =
                squared > 0 ? vec3_dot(span, vec3_sub(move->to[node], first)) / squared : 0;
            move->to[node] = vec3_add_scaled(first, span, clamped(share, 0, 1));
        }
    }
}

Status driven_make_room(Driven *driven, const Move *move)
{
    if (driven->movers.count == 0) {
        return STATUS_OK;
    }
    TRY(find_squeezes(driven, move));
    return relieve(driven, move, true);
}

Status driven_recover(Driven *driven, const Move *move, double length)
{
    if (!driven->has_offsets) {
        return STATUS_OK;
    }
    TRY(find_squeezes(driven, move));
    carry_squeezed(driven, move);
    TRY(find_pressing(driven, move));
    shrink_offsets(driven, move, length);
    response_measure(driven->response, move);
    TRY(driven_make_room(driven, move));
    response_measure(driven->response, move);
    return STATUS_OK;
}

bool driven_collider_moves(const Driven *driven, const Move *move)
{
    for (int index = driven->response->packed->pins.count; index < driven->movers.count; index++) {
        int point = driven->movers.items[index];
        if (vec3_distance(move->from[point], move->to[point]) > NO_OFFSET) {
            return true;
        }
    }
    return false;
}

/* An estimate that was made without room would hold the cloth by a friction that it does not have.
 */
static void limit_pushes(const Driven *driven)
{
    Response *response = driven->response;
    for (int index = 0; driven->squeezes.any && index < response->pairs.count; index++) {
        if (touch_squeeze(&driven->squeezes, &response->pairs.items[index].touch) != SQUEEZE_NONE) {
            response_limit_push(response, index);
        }
    }
}

Status driven_give_way(Driven *driven, const Move *move)
{
    if (driven->movers.count == 0) {
        return STATUS_OK;
    }
    response_measure(driven->response, move);
    TRY(find_squeezes(driven, move));
    limit_pushes(driven);
    return relieve(driven, move, false);
}

void driven_arrive(Driven *driven, const Vec3 *points)
{
    driven->has_offsets = false;
    for (int index = 0; index < driven->movers.count; index++) {
        int point = driven->movers.items[index];
        Vec3 offset = vec3_sub(points[point], driven->targets.items[point]);
        bool is_off = vec3_length(offset) > NO_OFFSET;
        driven->offsets.items[point] = is_off ? offset : (Vec3){0};
        driven->has_offsets |= is_off;
    }
}

static bool is_unexpected(const Driven *driven, int point)
{
    const Surfaces *surfaces = &driven->response->sweeper->surfaces;
    int collider = surfaces_object_of(surfaces, point) - surfaces->soft_count;
    return collider >= 0
               ? !collider_deforms(&surfaces->model->colliders.items[collider])
               : driven->squeezes.any && driven->squeezes.nodes.items[point] != SQUEEZE_NONE;
}

int driven_far_off(const Driven *driven)
{
    int farthest = -1;
    double longest = DEEPEST_GRIP * driven->response->sweeper->surfaces.thickest;
    for (int index = 0; driven->has_offsets && index < driven->movers.count; index++) {
        int point = driven->movers.items[index];
        double length = vec3_length(driven->offsets.items[point]);
        if (length > longest && is_unexpected(driven, point)) {
            longest = length;
            farthest = point;
        }
    }
    return farthest;
}
