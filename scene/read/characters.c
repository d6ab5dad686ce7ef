#include "scene/read/characters.h"

#include "model/collider_pose.h"
#include "spatial/bounds.h"

/* Of a character's size: half a step. Clothes follow a blend over this distance as they follow a
 * walk, and what it wears has its middle this near its box. */
static const double NEAR_SHARE = 0.1;
/* Degrees: a stride or a dance twists a body this far while it faces the same way. */
static const double NEAR_TURN = 30;

static Bounds bounds_of_array(const Vec3Array *points)
{
    return bounds_of(points->items, points->count);
}

/* Without gravity, glTF's own y. */
static Vec3 up_of(const Model *model, const Collider *collider)
{
    if (vec3_length(model->gravity) == 0) {
        return vec3_unit(mat3_apply(collider->character_placing.linear, vec3(0, 1, 0)));
    }
    Pose keyed = pose_inverse(motion_pose(&collider->motion, 0));
    return vec3_unit(mat3_apply(keyed.turn, vec3_scale(model->gravity, -1)));
}

static Status share_area(const Surface *surface, DoubleArray *shares)
{
    const Vec3 *points = surface->positions.items;
    double total = surface_area(surface);
    TRY(array_resize_zeroed(shares, surface->positions.count));
    for (int face = 0; face < surface->faces.count; face++) {
        const int *corners = surface->faces.items[face].corners;
        double area = triangle_area(points[corners[0]], points[corners[1]], points[corners[2]]);
        for (int corner = 0; corner < 3; corner++) {
            shares->items[corners[corner]] += area / total / 3;
        }
    }
    return STATUS_OK;
}

/* m: the root mean square of how far its points go on the spot, from `rest` to `start`. */
static double change_of_pose(const Spot *spot, const Vec3 *rest, const Vec3 *start)
{
    Pose placing = spot_placing(spot, rest, rest);
    double sum = 0;
    for (int point = 0; point < spot->shares.count; point++) {
        Vec3 shift = vec3_sub(start[point], pose_apply(&placing, rest[point]));
        sum += spot->shares.items[point] * vec3_length_squared(shift);
    }
    return sqrt(sum);
}

/* A pose alone moves the centre too, as when a body bends over or a lid opens. */
static bool starts_near(const Spot *spot, const Vec3Array *rest, const Vec3 *start)
{
    double reach = larger(NEAR_SHARE * bounds_size(bounds_of_array(rest)),
                          change_of_pose(spot, rest->items, start));
    Stance at_rest = stance_of(spot, rest->items, rest->items);
    return fabs(spot->stance.heading) <= radians(NEAR_TURN) &&
           vec3_distance(spot->stance.foot, at_rest.foot) <= reach;
}

/* One that starts near its rest pose stays there, with the pins and props that were fitted to it.
 */
static Status find_spot(const Model *model, Collider *collider)
{
    const Vec3Array *rest = &collider->surface.positions;
    Spot *spot = &collider->spot;
    SCRATCH Vec3Array start = {0};
    TRY(array_resize(&start, rest->count));
    collider_shape(model, collider, 0, NULL, start.items);
    TRY(share_area(&collider->surface, &spot->shares));
    spot->up = up_of(model, collider);
    spot->stance = stance_of(spot, rest->items, start.items);
    if (starts_near(spot, rest, start.items)) {
        spot->shares.count = 0;
    }
    return STATUS_OK;
}

Status find_spots(Model *model)
{
    for (int index = 0; model->preroll_frames > 0 && index < model->colliders.count; index++) {
        Collider *collider = &model->colliders.items[index];
        if (!character_is_empty(&collider->character) && surface_area(&collider->surface) > 0) {
            TRY(find_spot(model, collider));
        }
    }
    return STATUS_OK;
}

/* The character on whose rest pose this point lies, or NULL; of several, the nearest. */
static const Collider *wearer_at(const Model *model, Vec3 middle)
{
    const Collider *wearer = NULL;
    double least = INFINITY;
    for (int index = 0; index < model->colliders.count; index++) {
        const Collider *collider = &model->colliders.items[index];
        if (character_is_empty(&collider->character)) {
            continue;
        }
        Pose unkeyed = pose_inverse(motion_pose(&collider->motion, model_first_time(model)));
        Vec3 point = pose_apply(&unkeyed, middle);
        Bounds box = bounds_of_array(&collider->surface.positions);
        double distance = vec3_distance(point, bounds_centre(box));
        if (bounds_separation(box, bounds_at(point)) <= NEAR_SHARE * bounds_size(box) &&
            distance < least) {
            wearer = collider;
            least = distance;
        }
    }
    return wearer;
}

/* In the world, in which its keys have moved it. */
static Pose way_to_spot(const Model *model, const Collider *collider)
{
    const Vec3 *rest = collider->surface.positions.items;
    Pose keyed = motion_pose(&collider->motion, model_first_time(model));
    return pose_compose(
        keyed, pose_compose(spot_placing(&collider->spot, rest, rest), pose_inverse(keyed)));
}

Status find_carries(const Scene *scene, CarryArray *carries)
{
    const Model *model = &scene->model;
    for (int object = 0; object < model_soft_count(model); object++) {
        ObjectId id = model_object(model, object);
        ObjectBasics own = model_object_basics(model, object);
        /* Pins tie it to the world. */
        bool has_pins =
            own.pins->count > 0 || scene->inputs.items[object].marks.pin_weights.count > 0;
        const Collider *wearer =
            has_pins ? NULL : wearer_at(model, bounds_centre(bounds_of_array(own.placed)));
        if (wearer && wearer->spot.shares.count > 0) {
            TRY(array_push(carries, (Carry){id, way_to_spot(model, wearer)}));
        }
    }
    return STATUS_OK;
}

bool run_predates_carries(const SceneSource *source, const Scene *scene, const CarryArray *carries)
{
    const SceneInputArray *stored = source->earlier ? source->earlier : &source->given;
    for (int index = 0; index < carries->count; index++) {
        ObjectId id = carries->items[index].object;
        int object = model_object_number(&scene->model, id.kind, id.index);
        const SceneInput *input = scene_inputs_find(stored, scene->inputs.items[object].object);
        if (!input || id.kind > OBJECT_SOLID) { /* later kinds have always been carried */
            continue;
        }
        bool is_solid = id.kind == OBJECT_SOLID;
        uint64_t before = is_solid ? input->filled.checksum : input->mending.checksum;
        uint64_t uncarried = is_solid ? scene->solid_origins.items[id.index].checksum
                                      : scene->origins.items[id.index].checksum;
        if (before != 0 && before == uncarried) {
            return true;
        }
    }
    return false;
}
