/* Reads a cloth's pin groups, and finds the nodes that each holds. */
#include <limits.h>

#include "mesh/mend.h"
#include "scene/reader.h"

/* m. A node on a box's side is inside, though a turn may have rounded it a hair outside. */
static const double BOX_SLACK = 1e-9;
static const double UNNOTICED_JUMP = 1e-6; /* m: above what rounding makes of a whole turn */
static const Range UNTIL_RANGE = {0, 1e9, " s"};
static const Range BOX_RANGE = {-1e300, 1e300, " m"};

/* One group's search. A later group takes a node from an earlier one. */
typedef struct PinSearch {
    const ClothOrigin *origin;
    const Surface *surface;
    int group;
    int *input_groups; /* by input position */
    int *groups;       /* by mended position */
    int caught;
} PinSearch;

static Status catch_nodes(const Field *group, PinSearch *search)
{
    Field nodes = field_member(group, "nodes");
    int count = 0;
    TRY(field_list(&nodes, &count));
    for (int index = 0; index < count; index++) {
        Field item = field_item(&nodes, index);
        int node = 0;
        TRY(field_as_integer(&item, (Range){INT_MIN, INT_MAX, NULL}, &node));
        if (node < 0 || node >= search->origin->placed.count) {
            return FIELD_FAIL(&item, "pins node %d, but the mesh has %d, counted from 0", node,
                              search->origin->placed.count);
        }
        int mended = search->origin->position_of.items[node];
        if (mended != NO_POSITION) {
            search->input_groups[node] = search->group;
            search->groups[mended] = search->group;
            search->caught++;
        }
    }
    return STATUS_OK;
}

static bool is_ordered(Vec3 low, Vec3 high, double slack)
{
    return low.x <= high.x + slack && low.y <= high.y + slack && low.z <= high.z + slack;
}

static Status catch_box(const Field *group, PinSearch *search)
{
    Field box = field_member(group, "box");
    if (json_array_size(box.value) != 2) {
        return FIELD_FAIL(&box, "must be two corners: [[x, y, z], [x, y, z]]");
    }
    Vec3 corners[2] = {{0}};
    for (int index = 0; index < 2; index++) {
        Field corner = field_item(&box, index);
        TRY(field_as_vec3(&corner, BOX_RANGE, &corners[index]));
    }
    if (!is_ordered(corners[0], corners[1], 0)) {
        return FIELD_FAIL(&box, "must have its least corner first, along every axis");
    }
    for (int node = 0; node < search->surface->positions.count; node++) {
        Vec3 position = search->surface->positions.items[node];
        if (is_ordered(corners[0], position, BOX_SLACK) &&
            is_ordered(position, corners[1], BOX_SLACK)) {
            search->groups[node] = search->group;
            search->caught++;
        }
    }
    return STATUS_OK;
}

static Status warn_of_jump(const SceneReader *reader, const Field *field, const PinSearch *search,
                           const PinGroup *group)
{
    Pose pose = motion_pose(&group->motion, 0);
    for (int node = 0; node < search->surface->positions.count; node++) {
        Vec3 position = search->surface->positions.items[node];
        double jump = vec3_distance(position, pose_apply(&pose, position));
        if (search->groups[node] == search->group && jump > UNNOTICED_JUMP) {
            Error place;
            field_place(field, &place);
            return warn(&reader->scene->warnings, "pins_jump", 0, position,
                        "%sits keys start a pin %.3g m from its node, which is pulled there at "
                        "once; begin them at zero, and place the cloth with \"transform\"",
                        place.message, jump);
        }
    }
    return STATUS_OK;
}

static Status read_group(const SceneReader *reader, Field *field, PinSearch *search,
                         PinGroup *group)
{
    TRY(field_object(field, NAMES("nodes", "box", "keys", "pivot", "until")));
    if (!field_has(field, "nodes") && !field_has(field, "box")) {
        return FIELD_FAIL(field, "needs \"nodes\" or \"box\"");
    }
    TRY(catch_nodes(field, search));
    if (field_has(field, "box")) {
        TRY(catch_box(field, search));
    }
    TRY(read_motion(field, &group->motion));
    group->until = INFINITY;
    TRY(field_number(field, "until", UNTIL_RANGE, &group->until));
    if (search->caught > 0) {
        return warn_of_jump(reader, field, search, group);
    }
    Error place;
    field_place(field, &place);
    return warn(&reader->scene->warnings, "empty_pin_group", 0, search->surface->positions.items[0],
                "%spins no node of the cloth%s", place.message,
                field_has(field, "box") ? "; a box is in the world, after the transform" : "");
}

/* Mending may give a node a copy, where it parts three faces on an edge. That is pinned too. */
static void pin_copies(const PinSearch *search)
{
    const ClothOrigin *origin = search->origin;
    for (int face = 0; face < search->surface->faces.count; face++) {
        const int *nodes = search->surface->faces.items[face].corners;
        const int *inputs =
            origin->input->surface.faces.items[origin->input_face.items[face]].corners;
        for (int pair = 0; pair < 9; pair++) {
            int node = nodes[pair / 3];
            int input = inputs[pair % 3];
            if (search->input_groups[input] > search->groups[node] &&
                vec3_distance(origin->placed.items[input],
                              search->surface->positions.items[node]) == 0) {
                search->groups[node] = search->input_groups[input];
            }
        }
    }
}

static Status unpin_all(IntArray *groups, int count)
{
    TRY(array_resize(groups, count));
    for (int node = 0; node < count; node++) {
        groups->items[node] = NO_PIN;
    }
    return STATUS_OK;
}

static Status pin_painted(Cloth *cloth, IntArray *groups)
{
    const DoubleArray *weights = &cloth->drive.pin_weights;
    bool has_any = false;
    for (int node = 0; node < weights->count; node++) {
        has_any |= weights->items[node] > 0;
        if (weights->items[node] >= FULL_PIN_WEIGHT && groups->items[node] == NO_PIN) {
            groups->items[node] = cloth->pins.count;
        }
    }
    PinGroup painted = {.until = INFINITY, .is_painted = true};
    return has_any ? array_push(&cloth->pins, painted) : STATUS_OK;
}

Status read_pins(const SceneReader *reader, const Field *item, const ClothOrigin *origin,
                 const Surface *surface, Cloth *cloth, IntArray *groups)
{
    Field pins = field_member(item, "pins");
    int count = 0;
    TRY(field_list(&pins, &count));
    TRY(array_resize_zeroed(&cloth->pins, count));
    TRY(unpin_all(groups, surface->positions.count));
    IntArray input_groups = {0};
    Status status = unpin_all(&input_groups, origin->placed.count);
    PinSearch search = {origin, surface, 0, input_groups.items, groups->items, 0};
    for (; status == STATUS_OK && search.group < count; search.group++) {
        Field field = field_item(&pins, search.group);
        search.caught = 0;
        status = read_group(reader, &field, &search, &cloth->pins.items[search.group]);
    }
    if (status == STATUS_OK) {
        pin_copies(&search);
        status = pin_painted(cloth, groups);
    }
    array_free(&input_groups);
    return status;
}
