#include "cloth/model.h"

#include <stdio.h>

/* The most that a pin weight should change over one edge. */
static const double PIN_WEIGHT_STEP = 0.34;

static void pins_free(PinGroupArray *pins)
{
    for (int pin = 0; pin < pins->count; pin++) {
        array_free(&pins->items[pin].motion.keys);
    }
    array_free(pins);
}

static void cloth_free(Cloth *cloth)
{
    reference_free(cloth->reference);
    pins_free(&cloth->pins);
    drive_free(&cloth->drive);
    array_free(&cloth->detail);
    array_free(&cloth->contact_weights);
    array_free(&cloth->input_positions);
    array_free(&cloth->panels);
}

static void solid_free(Solid *solid)
{
    solid_mesh_free(&solid->mesh);
    pins_free(&solid->pins);
    array_free(&solid->node_pins);
    drive_free(&solid->drive);
}

static void collider_free(Collider *collider)
{
    surface_free(&collider->surface);
    array_free(&collider->sequence);
    array_free(&collider->lead_in.shifts);
    character_free(&collider->character);
    poser_free(&collider->poser);
    array_free(&collider->contact_weights);
    array_free(&collider->motion.keys);
}

void model_free(Model *model)
{
    for (int cloth = 0; cloth < model->cloths.count; cloth++) {
        cloth_free(&model->cloths.items[cloth]);
    }
    for (int solid = 0; solid < model->solids.count; solid++) {
        solid_free(&model->solids.items[solid]);
    }
    for (int collider = 0; collider < model->colliders.count; collider++) {
        collider_free(&model->colliders.items[collider]);
    }
    array_free(&model->cloths);
    array_free(&model->solids);
    array_free(&model->colliders);
}

double cloth_finest_edge(const Cloth *cloth)
{
    if (cloth->remesh.mode != REMESH_OFF) {
        return cloth->remesh.min_edge;
    }
    int faces = reference_surface(cloth->reference)->faces.count;
    return sqrt(2 * reference_rest_area(cloth->reference) / faces);
}

ObjectName model_object_name(const Model *model, int object)
{
    const char *const lists[] = {"cloths", "solids", "colliders"};
    int firsts[] = {0, model->cloths.count, model_soft_count(model)};
    int list = (object >= firsts[1]) + (object >= firsts[2]);
    ObjectName name;
    (void)snprintf(name.text, sizeof name.text, "%s.%d", lists[list], object - firsts[list]);
    return name;
}

Status cloth_add_pin_detail(Cloth *cloth)
{
    const DoubleArray *pins = &cloth->drive.pin_weights;
    const Surface *surface = reference_surface(cloth->reference);
    if (pins->count > 0 && cloth->detail.count == 0) {
        TRY(array_resize_zeroed(&cloth->detail, pins->count));
    }
    for (int side = 0; pins->count > 0 && side < 3 * surface->faces.count; side++) {
        const int *corners = surface->faces.items[side / 3].corners;
        int ends[2] = {corners[side % 3], corners[(side + 1) % 3]};
        double change = fabs(pins->items[ends[0]] - pins->items[ends[1]]);
        if (change == 0 || change >= FULL_PIN_WEIGHT) { /* nothing is soft between the ends */
            continue;
        }
        double length =
            vec3_distance(surface->positions.items[ends[0]], surface->positions.items[ends[1]]);
        double wish = remesh_detail_for(cloth->remesh, length * PIN_WEIGHT_STEP / change);
        for (int end = 0; end < 2; end++) {
            cloth->detail.items[ends[end]] = larger(cloth->detail.items[ends[end]], wish);
        }
    }
    return STATUS_OK;
}
