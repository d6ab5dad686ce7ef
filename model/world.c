#include "model/world.h"

#include "contact/geometry/collider_surface.h"
#include "model/collider_pose.h"

static Status list_faces(const Collider *collider, TriangleArray *faces)
{
    const double *weights = collider->contact_weights.items;
    for (int face = 0; face < collider->surface.faces.count; face++) {
        const int *corners = collider->surface.faces.items[face].corners;
        if (collider->contact_weights.count == 0 ||
            (weights[corners[0]] != 0 && weights[corners[1]] != 0 && weights[corners[2]] != 0)) {
            TRY(array_push(faces, collider->surface.faces.items[face]));
        }
    }
    return STATUS_OK;
}

static Status add_collider(Surfaces *surfaces, const Model *model, const Collider *collider)
{
    ContactObject traits = {.moves = collider_moves(collider),
                            .friction = collider->friction,
                            .is_plane = collider->kind == COLLIDER_PLANE,
                            .deforms = collider_deforms(collider)};
    TRY(array_push(&surfaces->objects, traits));
    ContactObject *object = &surfaces->objects.items[surfaces->objects.count - 1];
    TRY(array_resize(&object->shape, collider_point_count(collider)));
    collider_pose(model, collider, model_first_time(model), NULL, object->shape.items);
    TRY(list_faces(collider, &object->tessellation.faces));
    return surfaces_index_collider(surfaces);
}

Status world_init(World *world, const Model *model, const Kind *const *kinds, Device *device,
                  Pool *pool)
{
    world->model = model;
    world->kinds = kinds;
    world->pool = pool;
    world->packed.pool = pool;
    Surfaces *surfaces = &world->collisions.detector.surfaces;
    for (int object = 0; object < model_soft_count(model); object++) {
        ObjectId id = model_object(model, object);
        TRY(surfaces_add_soft(surfaces, kinds[id.kind]->surface(model, id.index)));
    }
    for (int collider = 0; collider < model->colliders.count; collider++) {
        TRY(add_collider(surfaces, model, &model->colliders.items[collider]));
    }
    TRY(array_resize_zeroed(&world->is_assembled, surfaces->objects.count));
    return collisions_init(&world->collisions, model->fps, device, pool);
}

void world_free(World *world)
{
    packed_free(&world->packed);
    collisions_free(&world->collisions);
    array_free(&world->nodes, &world->points, &world->is_assembled);
}

static Status pack_air(const Model *model, const State *state, Packed *packed)
{
    TRY(air_begin(&packed->air, &model->fields, &state->eddies, state->frame / model->fps));
    for (int object = 0; object < packed->objects.count; object++) {
        TRY(air_add_object(&packed->air, packed->objects.items[object].wind));
    }
    return STATUS_OK;
}

Status world_pack(World *world, const State *state)
{
    const Model *model = world->model;
    packed_begin(&world->packed, state_time(state, model->fps));
    for (int object = 0; object < model_soft_count(model); object++) {
        ObjectId id = model_object(model, object);
        TRY(world->kinds[id.kind]->pack(model, state, id.index, &world->packed));
    }
    packed_end(&world->packed);
    return pack_air(model, state, &world->packed);
}

void world_unpack(const World *world, State *state)
{
    for (int index = 0; index < world->packed.objects.count; index++) {
        const PackedObject *object = &world->packed.objects.items[index];
        world->kinds[object->id.kind]->unpack(&world->packed, object, state);
    }
}

Status world_set_surfaces(World *world, const State *state)
{
    Detector *detector = &world->collisions.detector;
    detector->surfaces.gravity = world->model->gravity;
    for (int object = 0; object < detector->surfaces.soft_count; object++) {
        ObjectId id = model_object(world->model, object);
        ContactObject *surface = &detector->surfaces.objects.items[object];
        ContactObject traits = world->kinds[id.kind]->surface(world->model, id.index);
        surface->friction = traits.friction;
        surface->material = traits.material;
        TRY(world->kinds[id.kind]->read_surface(world->model, state, id.index, surface));
    }
    for (int collider = 0; collider < world->model->colliders.count; collider++) {
        detector->surfaces.objects.items[detector->surfaces.soft_count + collider].friction =
            world->model->colliders.items[collider].friction;
    }
    detector->surfaces.sunk.count = 0;
    for (const Tie *tie = state->ties.items; tie < state->ties.items + state->ties.count; tie++) {
        if (tie->is_sunk &&
            !surfaces_are_sunk(&detector->surfaces, tie->objects[0], tie->objects[1])) {
            TRY(array_push(&detector->surfaces.sunk,
                           (Segment){{tie->objects[0], tie->objects[1]}}));
        }
    }
    TRY(detector_take_meshes(detector));
    if (state->crossings.count == 0) {
        return STATUS_OK;
    }
    TRY(world_points(world, state, &world->points));
    return detector_find_crossings(detector, world->points.items, FIND_ALL, NULL);
}

Status world_list_nodes(World *world, const State *state, int first, int end)
{
    world->nodes.count = 0;
    for (int object = first; object < end; object++) {
        ObjectId id = model_object(world->model, object);
        TRY(world->kinds[id.kind]->list_nodes(world->model, state, id.index, &world->nodes));
    }
    return STATUS_OK;
}

static Status add_collider_points(const World *world, const State *state, int collider,
                                  Vec3Array *points)
{
    const Model *model = world->model;
    const ContactObject *object =
        &world_surfaces(world)
             ->objects.items[model_object_number(model, OBJECT_COLLIDER, collider)];
    TRY(array_append(points, object->shape.items, object->shape.count));
    Vec3 *own = points->items + points->count - object->shape.count;
    if (object->moves) {
        collider_pose(model, &model->colliders.items[collider], state_time(state, model->fps),
                      world->pool, own);
    }
    for (int index = 0; index < state->held_points.count; index++) {
        const HeldPoint *held = &state->held_points.items[index];
        if (held->collider == collider) {
            own[held->point] = held->position;
        }
    }
    return STATUS_OK;
}

Status world_add_points(World *world, const State *state, int object, Vec3Array *points)
{
    ObjectId id = model_object(world->model, object);
    if (id.kind == OBJECT_COLLIDER) {
        return add_collider_points(world, state, id.index, points);
    }
    TRY(world_list_nodes(world, state, object, object + 1));
    for (int node = 0; node < world->nodes.count; node++) {
        TRY(array_push(points, world->nodes.items[node].position));
    }
    return STATUS_OK;
}

Status world_points(World *world, const State *state, Vec3Array *points)
{
    points->count = 0;
    for (int object = 0; object < world_surfaces(world)->objects.count; object++) {
        TRY(world_add_points(world, state, object, points));
    }
    return STATUS_OK;
}

void world_pose_colliders(const World *world, double time, Vec3 *points)
{
    const Model *model = world->model;
    for (int index = 0; index < model->colliders.count; index++) {
        const Collider *collider = &model->colliders.items[index];
        if (collider_moves(collider)) {
            collider_pose(model, collider, time, world->pool,
                          points + surfaces_collider_start(world_surfaces(world), index));
        }
    }
}

static void mark_overstretched(void *context, const Vec3 *points, uint8_t *marks)
{
    const World *world = context;
    for (int index = 0; index < world->packed.objects.count; index++) {
        const PackedObject *object = &world->packed.objects.items[index];
        const Kind *kind = world->kinds[object->id.kind];
        if (kind->mark_overstretched) {
            kind->mark_overstretched(world->model, &world->packed, object, points, marks);
        }
    }
}

OverstretchTest world_overstretch_test(World *world)
{
    return (OverstretchTest){mark_overstretched, world};
}
