#include "model/objects/solid_state.h"

void solid_state_free(SolidState *state)
{
    solid_mesh_free(&state->mesh);
    array_free(&state->origins, &state->positions);
    for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
        array_free(&state->velocities[kind]);
    }
    array_free(&state->shapes);
    islands_free(&state->islands);
}

Status solid_state_copy(SolidState *copy, const SolidState *state)
{
    TRY(solid_mesh_copy(&copy->mesh, &state->mesh));
    TRY(array_copy(&copy->origins, &state->origins));
    TRY(array_copy(&copy->positions, &state->positions));
    for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
        TRY(array_copy(&copy->velocities[kind], &state->velocities[kind]));
    }
    copy->islands.count = state->islands.count;
    TRY(array_copy(&copy->islands.of_tetrahedron, &state->islands.of_tetrahedron));
    return array_copy(&copy->shapes, &state->shapes);
}

static Status repeat(Vec3Array *array, int item)
{
    Vec3 value = array->items[item];
    return array_push(array, value);
}

Status solid_state_copy_node(SolidState *state, int node)
{
    int origin = state->origins.items[node];
    TRY(array_push(&state->origins, origin));
    TRY(repeat(&state->mesh.positions, node));
    for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
        TRY(repeat(&state->velocities[kind], node));
    }
    return repeat(&state->positions, node);
}

RestShape solid_first_shape(const SolidState *state, int tetrahedron)
{
    Vec3 corners[4];
    tetrahedron_corners(state->mesh.tetrahedra.items[tetrahedron].nodes,
                        state->mesh.positions.items, corners);
    return rest_shape_of(corners);
}

static Status start_node(SolidState *state, const Solid *solid, int node, double time)
{
    int pin = solid->node_pins.items[node];
    Vec3 position = solid->mesh.positions.items[node];
    if (pin != NO_PIN) {
        Pose pose = motion_pose(&solid->pins.items[pin].motion, time);
        position = pose_apply(&pose, position);
    }
    for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
        TRY(array_push(&state->velocities[kind], vec3(0, 0, 0)));
    }
    TRY(array_push(&state->origins, node));
    return array_push(&state->positions, position);
}

Status solid_state_start(SolidState *state, const Solid *solid, double time)
{
    TRY(solid_mesh_copy(&state->mesh, &solid->mesh));
    for (int node = 0; node < solid->mesh.positions.count; node++) {
        TRY(start_node(state, solid, node, time));
    }
    bool yields = solid->material.yield_strain > 0;
    for (int index = 0; yields && index < solid->mesh.tetrahedra.count; index++) {
        TRY(array_push(&state->shapes, solid_first_shape(state, index)));
    }
    return STATUS_OK;
}
