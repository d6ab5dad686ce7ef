#include "cloth/sewing/assembly.h"

/* A share of `sewing.time`. Weight returns from DRAWN_AT to this. Friction returns in the rest,
 * once the garment hangs where it will. */
static const double HANGING_AT = 0.8;
/* The share of the strongest pull at first, so that a tight garment slides to where it fits
 * before it is stretched shut. */
static const double FIRST_PULL = 0.3;
/* A panel loses its speed this many times over in `sewing.time`. */
static const double ASSEMBLY_DRAG = 15;

/* N m: like thin card, so that a narrow tab turns as a whole and does not twist. */
static const double STARCHED_BEND = 1e-3;

/* Weightless panels pass each other by millimetres, and the side that they pass on is for good. */
static const double WEIGHTLESS_TOLERANCE_SHARE = 0.2;

static bool has_body(const Model *model)
{
    for (int collider = 0; collider < model->colliders.count; collider++) {
        if (model->colliders.items[collider].kind == COLLIDER_MESH) {
            return true;
        }
    }
    return false;
}

Assembly assembly_of(const Model *model, int cloth, double time)
{
    const Cloth *own = &model->cloths.items[cloth];
    double age = model_age(model, time);
    if (age >= own->sewing.time || !cloth_is_garment(own) || !has_body(model)) {
        return (Assembly){.factors = NO_ASSEMBLY, .pull = 1};
    }
    double share = age / own->sewing.time;
    double weight = smoothstep((share - DRAWN_AT) / (HANGING_AT - DRAWN_AT));
    double done = smoothstep((share - HANGING_AT) / (1 - HANGING_AT));
    return (Assembly){
        .factors = {.weight = weight,
                    .friction = done,
                    .drag = ASSEMBLY_DRAG * (1 - done) / own->sewing.time,
                    .tolerance = 1},
        .bend = STARCHED_BEND * square(1 - weight),
        .pull = FIRST_PULL + (1 - FIRST_PULL) * done,
    };
}

static bool has_threads(const Packed *packed, const PackedObject *object)
{
    for (int index = 0; index < packed->threads.count; index++) {
        if (packed_object_of(packed, packed->threads.items[index].nodes[0]) == object) {
            return true;
        }
    }
    return false;
}

AssemblyFactors cloth_assembly(const Model *model, const Packed *packed, const PackedObject *object,
                               double time)
{
    AssemblyFactors factors = assembly_of(model, object->id.index, time).factors;
    if (factors.weight == 0 && has_threads(packed, object)) {
        factors.tolerance = WEIGHTLESS_TOLERANCE_SHARE;
    }
    return factors;
}
