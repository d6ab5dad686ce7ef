#include "model/packed.h"
#include "base/disjoint_sets.h"

/* s: a pin that lets go exactly as a step starts must not hold through it by rounding. */
static const double TIME_ROUNDING = 1e-9;

static bool pin_holds(const PinGroup *group, double time)
{
    return time + TIME_ROUNDING < group->until;
}

void packed_begin(Packed *packed, double time)
{
    packed->time = time;
    packed->objects.count = 0;
    packed->masses.count = 0;
    packed->pins.count = 0;
    packed->soft_pins.count = 0;
    packed->faces.count = 0;
    packed->creases.count = 0;
    packed->threads.count = 0;
    packed->hangers.count = 0;
    packed->cavities.count = 0;
    packed->face_cavities.count = 0;
    packed->tetrahedra.count = 0;
    packed->rod_edges.count = 0;
    packed->rod_turns.count = 0;
    packed->rod_grips.count = 0;
}

Status packed_add_object(Packed *packed, ObjectId id, int node_count, PackedObject **object)
{
    int first = packed->masses.count;
    int64_t end = (int64_t)first + node_count;
    TRY(array_grow_zeroed(&packed->masses, end));
    TRY(array_resize(&packed->positions, end));
    TRY(array_resize(&packed->rest_positions, end));
    for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
        TRY(array_resize(&packed->velocities[kind], end));
    }
    TRY(array_resize(&packed->node_objects, end));
    TRY(array_resize(&packed->fixed, end));
    for (int node = first; node < end; node++) {
        packed->node_objects.items[node] = packed->objects.count;
    }
    PackedObject row = {.id = id, .first_node = first, .node_count = node_count};
    TRY(array_push(&packed->objects, row));
    *object = &packed->objects.items[packed->objects.count - 1];
    return STATUS_OK;
}

static bool is_held(const Packed *packed, const PinGroup *group, PinTarget target)
{
    return group && pin_holds(group, packed->time) &&
           (!group->is_painted || target.weight >= FULL_PIN_WEIGHT);
}

Status packed_add_pin(Packed *packed, int node, const PinGroup *group, PinTarget target)
{
    if (is_held(packed, group, target)) {
        return array_push(&packed->pins, (PackedPin){node, group, target});
    }
    return target.weight > 0 ? array_push(&packed->soft_pins, (SoftPin){node, target}) : STATUS_OK;
}

Status packed_add_hanger(Packed *packed, PackedHanger hanger, PinTarget target)
{
    return is_held(packed, hanger.group, target) ? array_push(&packed->hangers, hanger) : STATUS_OK;
}

void packed_end(Packed *packed)
{
    for (int node = 0; node < packed->fixed.count; node++) {
        packed->fixed.items[node] = packed->masses.items[node] == 0;
    }
    for (int pin = 0; pin < packed->pins.count; pin++) {
        packed->fixed.items[packed->pins.items[pin].node] = true;
    }
}

bool packed_release_pins(Packed *packed, double time)
{
    int kept = 0;
    for (int pin = 0; pin < packed->pins.count; pin++) {
        if (pin_holds(packed->pins.items[pin].group, time)) {
            packed->pins.items[kept++] = packed->pins.items[pin];
        }
    }
    if (kept == packed->pins.count) {
        return false;
    }
    packed->pins.count = kept;
    kept = 0;
    for (int hanger = 0; hanger < packed->hangers.count; hanger++) {
        if (pin_holds(packed->hangers.items[hanger].group, time)) {
            packed->hangers.items[kept++] = packed->hangers.items[hanger];
        }
    }
    packed->hangers.count = kept;
    packed_end(packed);
    return true;
}

Status packed_find_pieces(const Packed *packed, IntArray *pieces)
{
    TRY(sets_reset(pieces, packed->positions.count));
    for (int face = 0; face < packed->faces.count; face++) {
        const int *nodes = packed->faces.items[face].nodes;
        sets_join(pieces, nodes[0], nodes[1]);
        sets_join(pieces, nodes[0], nodes[2]);
    }
    for (int index = 0; index < packed->tetrahedra.count; index++) {
        const int *nodes = packed->tetrahedra.items[index].nodes;
        for (int corner = 1; corner < 4; corner++) {
            sets_join(pieces, nodes[0], nodes[corner]);
        }
    }
    for (int index = 0; index < packed->objects.count; index++) {
        const PackedObject *object = &packed->objects.items[index];
        for (int node = object->first_node; object->is_rigid && node < packed_node_end(object);
             node++) {
            sets_join(pieces, object->first_node, node);
        }
    }
    for (int edge = 0; edge < packed->rod_edges.count; edge++) {
        const int *nodes = packed->rod_edges.items[edge].nodes;
        sets_join(pieces, nodes[0], nodes[1]);
    }
    for (int node = 0; node < pieces->count; node++) {
        pieces->items[node] = sets_find(pieces, node);
    }
    return STATUS_OK;
}

Status packed_flag_outlines(const Packed *packed, ByteArray *flags)
{
    TRY(array_resize_zeroed(flags, packed->positions.count));
    for (int side = 0; side < 3 * packed->faces.count; side++) {
        const PackedFace *face = &packed->faces.items[side / 3];
        flags->items[face->nodes[side % 3]] |= face->across[side % 3] == NO_SIDE;
    }
    return STATUS_OK;
}

double packed_kinetic_energy(const Packed *packed)
{
    const Vec3 *velocities = packed->velocities[VELOCITY_NOW].items;
    double energy = 0;
    for (int node = 0; node < packed->masses.count; node++) {
        energy += packed->masses.items[node] * vec3_length_squared(velocities[node]) / 2;
    }
    return energy;
}

void packed_free(Packed *packed)
{
    air_free(&packed->air);
    for (int cloth = 0; cloth < packed->cloths.count; cloth++) {
        numbering_free(&packed->cloths.items[cloth].numbering);
    }
    array_free(&packed->positions, &packed->rest_positions);
    for (int kind = 0; kind < VELOCITY_KINDS; kind++) {
        array_free(&packed->velocities[kind]);
    }
    array_free(&packed->cavities, &packed->face_cavities);
    array_free(&packed->rod_edges, &packed->rod_turns, &packed->rod_grips);
    array_free(&packed->masses, &packed->objects, &packed->node_objects, &packed->fixed,
               &packed->pins, &packed->soft_pins, &packed->faces, &packed->threads,
               &packed->hangers, &packed->tetrahedra, &packed->cloths, &packed->face_materials,
               &packed->creases);
}
