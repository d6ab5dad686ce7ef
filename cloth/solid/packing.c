#include "cloth/solid/packing.h"

static Status pack_nodes(Packed *packed, const Solid *solid, const SolidState *state, int object,
                         int first_node, const LeadInFrame *frame)
{
    for (int node = 0; node < state->positions.count; node++) {
        int number = first_node + node;
        packed->positions.items[number] = state->positions.items[node];
        packed->rest_positions.items[number] = state->mesh.positions.items[node];
        for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
            packed->velocities[kind].items[number] = state->velocities[kind].items[node];
        }
        packed->node_objects.items[number] = object;
        int group = solid_pin_of(state, solid, node);
        int origin = state->origins.items[node];
        PinTarget target = drive_target(&solid->drive, frame, (int[3]){origin}, (double[3]){1},
                                        state->mesh.positions.items[node]);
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

Status solids_pack(Packed *packed, const Model *model, const State *state)
{
    packed->tetrahedra.count = 0;
    int first_node = packed->first_solid_node;
    LeadInFrame frame = lead_in_frame(model, packed->time);
    for (int index = 0; index < state->solids.count; index++) {
        const Solid *solid = &model->solids.items[index];
        const SolidState *own = &state->solids.items[index];
        TRY(pack_nodes(packed, solid, own, model->cloths.count + index, first_node, &frame));
        TRY(pack_tetrahedra(packed, solid, own, first_node));
        first_node += own->positions.count;
    }
    return STATUS_OK;
}

void solids_unpack(const Packed *packed, State *state)
{
    int number = packed->first_solid_node;
    const PackedTetrahedron *tetrahedra = packed->tetrahedra.items;
    for (int index = 0; index < state->solids.count; index++) {
        SolidState *own = &state->solids.items[index];
        for (int node = 0; node < own->positions.count; node++, number++) {
            own->positions.items[node] = packed->positions.items[number];
            for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
                own->velocities[kind].items[node] = packed->velocities[kind].items[number];
            }
        }
        for (int shape = 0; shape < own->shapes.count; shape++) {
            own->shapes.items[shape] = tetrahedra[shape].shape;
        }
        tetrahedra += own->mesh.tetrahedra.count;
    }
}
