#include "simulation/step/targets.h"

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

void targets_place(World *world, double time)
{
    Vec3 *targets = world->collisions.kinematic.targets.items;
    place_pins(&world->packed, time, targets);
    world_pose_colliders(world, time, targets);
}

Status targets_list_pins(World *world)
{
    SCRATCH IntArray nodes = {0};
    TRY(array_resize(&nodes, world->packed.pins.count));
    for (int pin = 0; pin < nodes.count; pin++) {
        nodes.items[pin] = world->packed.pins.items[pin].node;
    }
    return kinematic_set_pins(&world->collisions.kinematic, &nodes);
}

Status targets_load_state(World *world, const State *state, Vec3Array *points)
{
    const Surfaces *surfaces = world_surfaces(world);
    Kinematic *kinematic = &world->collisions.kinematic;
    TRY(array_copy(points, &world->packed.positions));
    for (int object = surfaces->soft_count; object < surfaces->objects.count; object++) {
        const Vec3Array *shape = &surfaces->objects.items[object].shape;
        TRY(array_append(points, shape->items, shape->count));
    }
    world_pose_colliders(world, world->packed.time, points->items);
    TRY(kinematic_reset(kinematic, points));
    TRY(targets_list_pins(world));
    place_pins(&world->packed, world->packed.time, kinematic->targets.items);
    for (int index = 0; index < state->held_points.count; index++) {
        const HeldPoint *held = &state->held_points.items[index];
        points->items[surfaces_collider_start(surfaces, held->collider) + held->point] =
            held->position;
    }
    kinematic_arrive(kinematic, world->pool, points->items);
    return STATUS_OK;
}

Status targets_store_state(const World *world, const Vec3 *points, State *state)
{
    const Surfaces *surfaces = world_surfaces(world);
    const Kinematic *kinematic = &world->collisions.kinematic;
    state->held_points.count = 0;
    for (int index = kinematic->pin_count; index < kinematic->movers.count; index++) {
        int point = kinematic->movers.items[index];
        if (vec3_length_squared(kinematic->offsets.items[point]) > 0) {
            int collider = surfaces_object_of(surfaces, point) - surfaces->soft_count;
            HeldPoint held = {collider, point - surfaces_collider_start(surfaces, collider),
                              points[point]};
            TRY(array_push(&state->held_points, held));
        }
    }
    return STATUS_OK;
}
