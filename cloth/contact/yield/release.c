#include "cloth/contact/yield/release.h"

#include "cloth/contact/sweeper.h"

/* The deepest dent, in thicknesses or as a share of the cloth's size, whichever is more. On a
 * garment it is about a limb's radius. */
static const double DEEPEST_THICKNESSES = 25;
static const double DEEPEST_SHARE = 0.08;

/* Nor is a collider dented by more than this share of its size: it would be turned inside out. */
static const double DEEPEST_OWN_SHARE = 0.3;

/* The share of that depth from which the rest of a dent goes with its deepest point. */
static const double RELEASED_RIM = 0.1;

/* The most that a collider may stretch cloth, and the multiple of `tear_strain` if that is more, so
 * that cloth which can tear does so first. */
static const double MOST_STRAIN = 1;
static const double MOST_TEAR_STRAINS = 3;
/* The share of a cloth's area that must be past that. The tip of a slit is so under little load. */
static const double OVERSTRETCHED_SHARE = 0.004;

typedef struct Releasing {
    Driven *driven;
    const Move *move;
    Sweeper *sweeper;
    double deepest;    /* m */
    bool spares_still; /* colliders that never move hold on */
    bool found;
    Vec3 place;
} Releasing;

double release_depth(const Model *model)
{
    double depth = 0;
    for (int index = 0; index < model->cloths.count; index++) {
        const Cloth *cloth = &model->cloths.items[index];
        depth = larger(depth, larger(DEEPEST_THICKNESSES * cloth->material.thickness,
                                     DEEPEST_SHARE * sqrt(reference_rest_area(cloth->reference))));
    }
    for (int solid = 0; solid < model->solids.count; solid++) {
        depth = larger(depth, DEEPEST_THICKNESSES * model->solids.items[solid].material.thickness);
    }
    return depth;
}

/* A point that moves goes straight to its target, so through every object. */
static Status release_point(Releasing *releasing, int point, int node)
{
    int object = releasing->driven->is_mover.items[point]
                     ? ALL_OBJECTS
                     : surfaces_object_of(&releasing->sweeper->surfaces, node);
    if (!sweeper_has_released(releasing->sweeper, point, object)) {
        releasing->found = true;
        releasing->place = releasing->move->from[node];
    }
    return sweeper_release(releasing->sweeper, point, object);
}

static Status release_colliders_of(Releasing *releasing, const Touch *touch)
{
    const Move *move = releasing->move;
    int node = int_min(touch->points[0], touch->points[3]);
    for (int corner = 0; corner < 4; corner++) {
        int point = touch->points[corner];
        if (point >= move->node_count &&
            (releasing->driven->is_mover.items[point] || !releasing->spares_still)) {
            TRY(release_point(releasing, point, node));
        }
    }
    return STATUS_OK;
}

/* A point's offset, over the most that it may have. */
static double depth_share(const Releasing *releasing, int point)
{
    const Driven *driven = releasing->driven;
    if (!driven->is_mover.items[point]) {
        return 0;
    }
    const Surfaces *surfaces = &releasing->sweeper->surfaces;
    double size = surfaces->objects.items[surfaces_object_of(surfaces, point)].size;
    double deepest =
        size > 0 ? smaller(releasing->deepest, DEEPEST_OWN_SHARE * size) : releasing->deepest;
    return vec3_distance(releasing->move->to[point], driven->targets.items[point]) / deepest;
}

/* The whole of a dent goes at once, or its rim would be left as a spike. */
static Status release_dents(Releasing *releasing, const Object *collider)
{
    const TriangleArray *faces = &collider->tessellation.faces;
    for (bool spreads = true; spreads;) {
        spreads = false;
        for (int side = 0; side < 3 * faces->count; side++) {
            const int *corners = faces->items[side / 3].corners;
            int point = collider->first_point + corners[side % 3];
            int next = collider->first_point + corners[(side + 1) % 3];
            if (sweeper_has_released(releasing->sweeper, point, ALL_OBJECTS) &&
                !sweeper_has_released(releasing->sweeper, next, ALL_OBJECTS) &&
                depth_share(releasing, next) > RELEASED_RIM) {
                TRY(sweeper_release(releasing->sweeper, next, ALL_OBJECTS));
                spreads = true;
            }
        }
    }
    return STATUS_OK;
}

static Status release_deep_points(Releasing *releasing)
{
    const Response *response = releasing->driven->response;
    const Surfaces *surfaces = &releasing->sweeper->surfaces;
    for (int index = 0; index < response->touches.count; index++) {
        const Touch *touch = &response->touches.items[index];
        if (touch_squeeze(&releasing->driven->squeezes, touch) == SQUEEZE_NONE) {
            continue;
        }
        double share = 0;
        for (int corner = 0; corner < 4; corner++) {
            share = larger(share, depth_share(releasing, touch->points[corner]));
        }
        if (share > 1) {
            TRY(release_colliders_of(releasing, touch));
        }
    }
    for (int index = surfaces->soft_count; releasing->found && index < surfaces->objects.count;
         index++) {
        TRY(release_dents(releasing, &surfaces->objects.items[index]));
    }
    return STATUS_OK;
}

static bool is_overstretched(const Model *model, const PackedFace *face, const Vec3 *points)
{
    double tear_strain = model->cloths.items[face->cloth].material.tear_strain;
    double most = 1 + larger(MOST_STRAIN, MOST_TEAR_STRAINS * tear_strain);
    for (int side = 0; side < 3; side++) {
        int next = (side + 1) % 3;
        if (vec3_distance(points[face->nodes[side]], points[face->nodes[next]]) >
            most * vec3_distance(packed_rest(face, side), packed_rest(face, next))) {
            return true;
        }
    }
    return false;
}

/* Marks the nodes of overstretched faces, in each cloth that has enough of them. */
static Status mark_overstretched(Driven *driven, const Move *move)
{
    const Model *model = driven->response->model;
    const PackedFace *faces = driven->response->packed->faces.items;
    int count = driven->response->packed->faces.count;
    TRY(array_resize_zeroed(&driven->marks, driven->is_mover.count));
    for (int first = 0, end = 0; first < count; first = end) {
        double area = 0;
        for (; end < count && faces[end].cloth == faces[first].cloth; end++) {
            if (is_overstretched(model, &faces[end], move->to)) {
                area += triangle_area((Vec3){0}, packed_rest(&faces[end], 1),
                                      packed_rest(&faces[end], 2));
            }
        }
        const Reference *reference = model->cloths.items[faces[first].cloth].reference;
        for (int face = first;
             area > OVERSTRETCHED_SHARE * reference_rest_area(reference) && face < end; face++) {
            for (int corner = 0; corner < 3; corner++) {
                driven->marks.items[faces[face].nodes[corner]] |=
                    is_overstretched(model, &faces[face], move->to);
            }
        }
    }
    return STATUS_OK;
}

static Status release_hard_pushes(Releasing *releasing, bool is_stuck)
{
    Driven *driven = releasing->driven;
    const PairArray *pairs = &driven->response->pairs;
    bool is_marked = false;
    for (int index = 0; index < pairs->count; index++) {
        const Pair *pair = &pairs->items[index];
        const int *points = pair->touch.points;
        if (pair->grip.push <= pair->most_squeeze ||
            int_max(points[0], points[3]) < releasing->move->node_count) {
            continue;
        }
        TRY(is_marked ? STATUS_OK : mark_overstretched(driven, releasing->move));
        is_marked = true;
        const uint8_t *marks = driven->marks.items;
        if (is_stuck || marks[points[0]] | marks[points[1]] | marks[points[2]] | marks[points[3]]) {
            TRY(release_colliders_of(releasing, &pair->touch));
        }
    }
    return STATUS_OK;
}

static Status release_stuck(Releasing *releasing)
{
    const TouchArray *touches = &releasing->driven->response->touches;
    TRY(release_hard_pushes(releasing, true));
    for (int index = 0; index < touches->count; index++) {
        const Touch *touch = &touches->items[index];
        TRY(touch_is_blocked(touch) ? release_colliders_of(releasing, touch) : STATUS_OK);
    }
    return STATUS_OK;
}

/* What moves lets go first, so that cloth is not pushed through a floor. */
static Status release(Releasing *releasing, bool is_stuck)
{
    TRY(releasing->driven->squeezes.any ? release_deep_points(releasing) : STATUS_OK);
    for (int turn = 0; turn < 2 && !releasing->found; turn++) {
        releasing->spares_still = turn == 0;
        TRY(is_stuck ? release_stuck(releasing) : release_hard_pushes(releasing, false));
    }
    return STATUS_OK;
}

Status release_find(Driven *driven, const Move *move, bool is_stuck, bool *found, Vec3 *place)
{
    const Response *response = driven->response;
    Releasing releasing = {.driven = driven,
                           .move = move,
                           .sweeper = response->sweeper,
                           .deepest = release_depth(response->model)};
    if (driven->movers.count > 0 && response->model->colliders.count > 0) {
        TRY(release(&releasing, is_stuck));
    }
    *found = releasing.found;
    *place = releasing.found ? releasing.place : *place;
    return STATUS_OK;
}

void release_aim(const Driven *driven, const Move *move)
{
    for (int index = 0; index < driven->movers.count; index++) {
        int point = driven->movers.items[index];
        if (sweeper_has_released(driven->response->sweeper, point, ALL_OBJECTS)) {
            move->to[point] = driven->targets.items[point];
        }
    }
}
