#include "solid/packing.h"

#include "solid/vibration.h"

Status solid_list_nodes(const Model *model, const State *state, int index, NodeStateArray *nodes)
{
    const SolidState *own = &state->solids.items[index];
    for (int node = 0; node < own->positions.count; node++) {
        NodeOrigin origin = {solid_pin_of(own, &model->solids.items[index], node) != NO_PIN, node};
        TRY(array_push(nodes, (NodeState){own->positions.items[node],
                                          own->velocities[VELOCITY_NOW].items[node], origin}));
    }
    return STATUS_OK;
}

static Status pack_nodes(Packed *packed, const Solid *solid, const SolidState *state,
                         int first_node, const LeadInFrame *frame)
{
    for (int node = 0; node < state->positions.count; node++) {
        int number = first_node + node;
        packed->positions.items[number] = state->positions.items[node];
        packed->rest_positions.items[number] = state->mesh.positions.items[node];
        for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
            packed->velocities[kind].items[number] = state->velocities[kind].items[node];
        }
        int group = solid_pin_of(state, solid, node);
        int origin = state->origins.items[node];
        PinTarget target = pin_animation_target(&solid->pin_animation, frame, (int[3]){origin},
                                                (double[3]){1}, state->mesh.positions.items[node]);
        TRY(packed_add_pin(packed, number, group == NO_PIN ? NULL : &solid->pins.items[group],
                           target));
    }
    return STATUS_OK;
}

/* Flow keeps each volume, so masses do not change with the rest shapes. */
static Status pack_tetrahedra(Packed *packed, const Solid *solid, const SolidState *state,
                              int first_node)
{
    for (int index = 0; index < state->mesh.tetrahedra.count; index++) {
        PackedTetrahedron tetrahedron = {
            .material = &solid->material,
            .shape =
                state->shapes.count ? state->shapes.items[index] : solid_first_shape(state, index),
        };
        double mass = solid->material.density * rest_shape_volume(&tetrahedron.shape);
        for (int corner = 0; corner < 4; corner++) {
            int node = first_node + state->mesh.tetrahedra.items[index].nodes[corner];
            tetrahedron.nodes[corner] = node;
            packed->masses.items[node] += mass / 4;
        }
        TRY(array_push(&packed->tetrahedra, tetrahedron));
    }
    return STATUS_OK;
}

Status solid_pack(const Model *model, const State *state, int index, Packed *packed)
{
    const Solid *solid = &model->solids.items[index];
    const SolidState *own = &state->solids.items[index];
    PackedObject *object = NULL;
    TRY(packed_add_object(packed, (ObjectId){OBJECT_SOLID, index}, own->positions.count, &object));
    object->first_element = packed->tetrahedra.count;
    object->element_count = own->mesh.tetrahedra.count;
    object->flows = solid->material.yield_strain > 0;
    LeadInFrame frame = lead_in_frame(model, packed->time);
    TRY(pack_nodes(packed, solid, own, object->first_node, &frame));
    TRY(pack_tetrahedra(packed, solid, own, object->first_node));
    double mass = 0;
    for (int node = object->first_node; node < packed_node_end(object); node++) {
        mass += packed->masses.items[node];
    }
    solid_set_vibration(&solid->material, mass, object);
    return STATUS_OK;
}

void solid_unpack(const Packed *packed, const PackedObject *object, State *state)
{
    SolidState *own = &state->solids.items[object->id.index];
    for (int node = 0; node < object->node_count; node++) {
        int number = object->first_node + node;
        own->positions.items[node] = packed->positions.items[number];
        for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
            own->velocities[kind].items[node] = packed->velocities[kind].items[number];
        }
    }
    for (int shape = 0; shape < own->shapes.count; shape++) {
        own->shapes.items[shape] = packed->tetrahedra.items[object->first_element + shape].shape;
    }
}
