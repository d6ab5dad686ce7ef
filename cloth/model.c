#include "cloth/model.h"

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
    array_free(&cloth->input_positions);
    array_free(&cloth->panels);
}

static void solid_free(Solid *solid)
{
    solid_mesh_free(&solid->mesh);
    pins_free(&solid->pins);
    array_free(&solid->node_pins);
}

static void collider_free(Collider *collider)
{
    surface_free(&collider->surface);
    array_free(&collider->sequence);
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
