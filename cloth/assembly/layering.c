#include "cloth/assembly/layering.h"

#include "contact/untangle/layers.h"

Status layers_rank(Toile *toile)
{
    int cloths = toile->nodes.items[toile->nodes.count - 1].cloth + 1;
    SCRATCH DoubleArray areas = {0};
    TRY(array_resize_zeroed(&areas, cloths));
    TRY(array_resize_zeroed(&toile->heights, cloths));
    for (const Panel *panel = toile->panels.items;
         panel < toile->panels.items + toile->panels.count; panel++) {
        areas.items[panel->cloth] += panel->area;
        toile->heights.items[panel->cloth] += panel->area * panel->height;
    }
    for (int cloth = 0; cloth < cloths; cloth++) {
        toile->heights.items[cloth] /= areas.items[cloth];
    }
    return STATUS_OK;
}

bool layer_is_outside(const Toile *toile, int cloth, int other)
{
    int order = layer_order(toile->surfaces, cloth, other);
    double lead = toile->heights.items[cloth] - toile->heights.items[other];
    return order != 0 ? order > 0 : lead > 0 || (lead == 0 && cloth > other);
}

/* The probes of single nodes, and where each stands on the forms. */
typedef struct Feet {
    IntArray probes;
    BoundsArray boxes;
    BoxTree tree;
    IntArray near;
} Feet;

static void feet_free(Feet *feet)
{
    array_free(&feet->probes, &feet->boxes, &feet->near);
    box_tree_free(&feet->tree);
}

static Status find_feet(Toile *toile, Feet *feet)
{
    for (int index = 0; index < toile->probes.count; index++) {
        Probe *probe = &toile->probes.items[index];
        if (probe->ends[0] != probe->ends[1]) {
            continue;
        }
        probe->place = probe_place(toile, probe);
        probe->skin = forms_nearest(&toile->forms, probe->place);
        if (!(toile->nodes.items[probe->ends[0]].ignored >> probe->skin.part & 1)) {
            Vec3 foot = vec3_add_scaled(probe->place, probe->skin.normal, -probe->skin.distance);
            TRY(array_push(&feet->probes, index));
            TRY(array_push(&feet->boxes, bounds_of(&foot, 1)));
        }
    }
    return feet->boxes.count > 0 ? box_tree_build(&feet->tree, &feet->boxes) : STATUS_OK;
}

/* With the highest node of an inner cloth that is under it, or else the lowest of an outer one. */
static Status pair_foot(Toile *toile, Feet *feet, int foot, bool as_outer)
{
    const Probe *own = &toile->probes.items[feet->probes.items[foot]];
    int cloth = toile->nodes.items[own->ends[0]].cloth;
    int best = -1;
    double most = -INFINITY;
    for (const int *near = feet->near.items; near < feet->near.items + feet->near.count; near++) {
        const Probe *other = &toile->probes.items[feet->probes.items[*near]];
        int its = toile->nodes.items[other->ends[0]].cloth;
        double height = as_outer ? other->skin.distance : -other->skin.distance;
        if (its != cloth && layer_is_outside(toile, cloth, its) == as_outer && height > most &&
            vec3_dot(own->skin.normal, other->skin.normal) > ALIKE &&
            vec3_length(vec3_across(vec3_sub(other->place, own->place), own->skin.normal)) <
                toile->spacing) {
            best = feet->probes.items[*near];
            most = height;
        }
    }
    int self = feet->probes.items[foot];
    Overlay overlay = as_outer ? (Overlay){best, self} : (Overlay){self, best};
    return best < 0 ? STATUS_OK : array_push(&toile->overlays, overlay);
}

Status layers_pair(Toile *toile)
{
    if (toile->heights.count < 2) {
        return STATUS_OK;
    }
    SCOPED(feet_free) Feet feet = {0};
    toile->overlays.count = 0;
    TRY(find_feet(toile, &feet));
    for (int foot = 0; foot < feet.probes.count; foot++) {
        TRY(box_tree_gather(&feet.tree, bounds_grown(feet.boxes.items[foot], toile->spacing),
                            &feet.near));
        TRY(pair_foot(toile, &feet, foot, true));
        TRY(pair_foot(toile, &feet, foot, false));
    }
    return STATUS_OK;
}
