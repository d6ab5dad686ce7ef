#include "cloth/contact/yield/driven.h"

#include "cloth/contact/sweeper.h"

/* m: a smaller offset is rounding. */
static const double NO_OFFSET = 1e-9;

/* An offset with room shrinks at this rate, in 1/s, and this speed, in m/s. A dent is then gone
 * within a frame of the limb that made it. */
static const double RECOVERY_RATE = 80;
static const double RECOVERY_SPEED = 0.05;
/* m/s: one that squeezes cloth presses on at this speed, which keeps the cloth gripped. */
static const double PRESSING_SPEED = 0.02;

void driven_free(Driven *driven)
{
    array_free(&driven->movers);
    array_free(&driven->is_mover);
    array_free(&driven->targets);
    array_free(&driven->offsets);
    array_free(&driven->pressed);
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

/* Brings the last sweep's distances up to date with the move's ends. */
static void measure_touches(const Driven *driven, const Move *move)
{
    TouchArray *touches = &driven->response->touches;
    for (int index = 0; index < touches->count; index++) {
        touches->items[index].distance = touch_separation(&touches->items[index], move->to);
    }
}

static Status find_squeezes(Driven *driven, const Move *move)
{
    return squeezes_find(&driven->squeezes, &driven->response->touches, move,
                         driven->is_mover.items);
}

static Status relieve(Driven *driven, const Move *move, bool moves_cloth)
{
    ReliefJob job = {driven->response, move, &driven->squeezes, driven->targets.items, moves_cloth};
    return driven->squeezes.any ? relief_apply(&driven->relief, &job) : STATUS_OK;
}

/* Marks the points of the touches that squeeze, and the collider's points beside those: cloth is
 * wrinkled, and touches only some of the skin that holds it. */
static Status mark_pressed(Driven *driven)
{
    const Surfaces *surfaces = &driven->response->sweeper->surfaces;
    const TouchArray *touches = &driven->response->touches;
    TRY(array_resize_zeroed(&driven->pressed, surfaces->point_count));
    for (int index = 0; index < touches->count; index++) {
        const Touch *touch = &touches->items[index];
        Squeeze squeeze = touch_squeeze(&driven->squeezes, touch);
        for (int corner = 0; corner < 4 && squeeze != SQUEEZE_NONE; corner++) {
            int point = touch->points[corner];
            driven->pressed.items[point] |=
                point < driven->squeezes.nodes.count || squeeze == SQUEEZE_BY_COLLIDERS;
        }
    }
    for (int index = surfaces->soft_count; index < surfaces->objects.count; index++) {
        const Object *collider = &surfaces->objects.items[index];
        uint8_t *pressed = driven->pressed.items + collider->first_point;
        const int *twins = collider->twins.items;
        for (int face = 0; collider->moves && face < collider->tessellation.faces.count; face++) {
            const int *corners = collider->tessellation.faces.items[face].corners;
            if ((pressed[corners[0]] | pressed[corners[1]] | pressed[corners[2]]) & 1) {
                for (int corner = 0; corner < 3; corner++) {
                    pressed[twins[corners[corner]]] |= 2;
                }
            }
        }
        for (int point = 0; point < collider->twins.count; point++) {
            pressed[point] |= pressed[twins[point]];
        }
    }
    return STATUS_OK;
}

static void shrink_offsets(const Driven *driven, const Move *move, double length)
{
    double kept_share = exp(-RECOVERY_RATE * length);
    for (int index = 0; index < driven->movers.count; index++) {
        int point = driven->movers.items[index];
        Vec3 offset = vec3_sub(move->to[point], driven->targets.items[point]);
        double depth = vec3_length(offset);
        if (depth > 0) {
            double kept = driven->pressed.items[point]
                              ? depth - PRESSING_SPEED * length
                              : depth * kept_share - RECOVERY_SPEED * length;
            move->to[point] =
                vec3_add_scaled(driven->targets.items[point], offset, larger(kept / depth, 0));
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
    TRY(response_sweep(driven->response, move));
    TRY(find_squeezes(driven, move));
    TRY(mark_pressed(driven));
    shrink_offsets(driven, move, length);
    measure_touches(driven, move);
    return driven_make_room(driven, move);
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
    measure_touches(driven, move);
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
