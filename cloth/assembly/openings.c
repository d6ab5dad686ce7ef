#include "cloth/assembly/openings.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "cloth/assembly/relaxing.h"

/* An opening faces up if the cloth leaves it downwards, by this mean cosine. */
static const double UPWARD_COSINE = 0.3;

/* Lists the sides, as 3 face + side, that will have no neighbour once all seams are shut. They are
 * sorted by the loop that they are in. */
static Status find_hems(const Toile *toile, KeyedArray *hems)
{
    SCRATCH IntArray sewn = {0};
    SCRATCH KeyedArray sides = {0};
    TRY(sets_reset(&sewn, toile->nodes.count));
    for (int index = 0; index < toile->stitches.count; index++) {
        sets_join(&sewn, toile->stitches.items[index].ends[0],
                  toile->stitches.items[index].ends[1]);
    }
    for (int side = 0; side < 3 * toile->faces.count; side++) {
        const PackedFace *face = &toile->faces.items[side / 3];
        uint64_t key = pair_key(sets_find(&sewn, face->nodes[side % 3]),
                                sets_find(&sewn, face->nodes[(side + 1) % 3]));
        TRY(face->across[side % 3] == NO_SIDE ? array_push(&sides, (Keyed){key, side}) : STATUS_OK);
    }
    TRY(sort_keyed(&sides));
    for (int first = 0, end = 0; first < sides.count; first = end) {
        end = keyed_run_end(&sides, first);
        if (end == first + 1) {
            uint64_t key = sides.items[first].key;
            sets_join(&sewn, (int)(key >> 32), (int)(uint32_t)key);
            TRY(array_push(hems, sides.items[first]));
        }
    }
    for (Keyed *hem = hems->items; hem < hems->items + hems->count; hem++) {
        hem->key = (uint64_t)sets_find(&sewn, (int)(uint32_t)hem->key);
    }
    return sort_keyed(hems);
}

typedef struct Opening {
    int first, end; /* of its hems */
    double length;  /* m */
    Vec3 centre;
    Vec3 facing; /* the mean way out of the cloth */
} Opening;

static int hem_node(const Toile *toile, Keyed hem)
{
    return toile->faces.items[hem.value / 3].nodes[hem.value % 3];
}

static Opening opening_at(const Toile *toile, const KeyedArray *hems, int first)
{
    Opening opening = {.first = first, .end = keyed_run_end(hems, first)};
    double length = 0;
    for (int hem = first; hem < opening.end; hem++) {
        int side = hems->items[hem].value;
        Vec3 at[3];
        toile_corners(toile, side / 3, at);
        Vec3 along = vec3_sub(at[(side + 1) % 3], at[side % 3]);
        opening.centre = vec3_add_scaled(opening.centre, vec3_add_scaled(at[side % 3], along, 0.5),
                                         vec3_length(along));
        opening.facing =
            vec3_add(opening.facing, vec3_cross(along, triangle_normal(at[0], at[1], at[2])));
        length += vec3_length(along);
    }
    opening.length = length;
    opening.centre = vec3_scale(opening.centre, 1 / length);
    opening.facing = vec3_scale(opening.facing, 1 / length);
    return opening;
}

Status openings_hold(Toile *toile, double sink)
{
    SCRATCH KeyedArray hems = {0};
    TRY(find_hems(toile, &hems));
    for (int first = 0; first < hems.count; first = keyed_run_end(&hems, first)) {
        Opening opening = opening_at(toile, &hems, first);
        if (vec3_dot(opening.facing, toile->forms.up) > UPWARD_COSINE) {
            for (int hem = first; hem < opening.end; hem++) {
                TRY(array_push(&toile->held, hem_node(toile, hems.items[hem])));
            }
            TRY(toile_hold(toile, opening.end - first, toile->forms.up, -sink));
        }
    }
    return STATUS_OK;
}

/* The bone's point that is so far from `root`. Past its tip, it goes straight on. */
static Vec3 bone_at(const Bone *bone, Vec3 root, double distance)
{
    const Vec3 *points = bone->points;
    int next = 1;
    while (next < BONE_POINTS - 1 && vec3_distance(points[next], root) < distance) {
        next++;
    }
    double near = vec3_distance(points[next - 1], root);
    double far = vec3_distance(points[next], root);
    return far > near ? vec3_lerp(points[next - 1], points[next],
                                  larger((distance - near) / (far - near), 0))
                      : points[next];
}

/* Turns a vector as one unit vector turns into another, by the shortest way. */
static Vec3 turned(Vec3 vector, Vec3 from, Vec3 to)
{
    Vec3 half = vec3_unit(vec3_add(from, to));
    Vec3 mirrored = vec3_add_scaled(vector, half, -2 * vec3_dot(vector, half));
    return vec3_add_scaled(mirrored, to, -2 * vec3_dot(mirrored, to));
}

/* The panels by one limb that are sewn to each other. */
typedef struct Tube {
    const IntArray *sets; /* by panel */
    int set;
    int limb;
    Vec3 root;    /* the middle of the seam that joins it to the rest */
    double depth; /* m: its longest thread */
} Tube;

static bool tube_has(const Toile *toile, const Tube *tube, int node)
{
    return tube->sets->items[toile->nodes.items[node].panel] == tube->set;
}

static void measure_tube(const Toile *toile, Tube *tube)
{
    const Vec3 *points = toile->points.items;
    Vec3 moment = {0};
    double seam = 0;
    for (int end = 0; end < 2 * toile->stitches.count; end++) {
        const Stitch *stitch = &toile->stitches.items[end / 2];
        int own = stitch->ends[end % 2];
        int other = stitch->ends[!(end % 2)];
        if (tube_has(toile, tube, own) && tube_has(toile, tube, other)) {
            tube->depth = larger(tube->depth, vec3_distance(points[own], points[other]));
        } else if (tube_has(toile, tube, own)) {
            moment = vec3_add_scaled(moment, points[own], stitch->seam_length);
            seam += stitch->seam_length;
        }
    }
    tube->root = seam > 0 ? vec3_scale(moment, 1 / seam)
                          : toile->forms.bones.items[tube->limb - 1].points[0];
}

static void lay_on_limb(Toile *toile, const Tube *tube, Vec3 mouth)
{
    const Bone *bone = &toile->forms.bones.items[tube->limb - 1];
    Vec3 root = tube->root;
    double length = vec3_distance(mouth, root);
    Vec3 from = vec3_unit(vec3_sub(mouth, root));
    Vec3 to = vec3_unit(vec3_sub(bone_at(bone, root, length), root));
    bool turns = length > vec3_distance(bone->points[1], root) && vec3_dot(from, to) > 0;
    for (int node = 0; node < toile->nodes.count; node++) {
        ToileNode *own = &toile->nodes.items[node];
        if (!tube_has(toile, tube, node)) {
            continue;
        }
        toile->panels.items[own->panel].is_tube = true;
        own->ignored &= ~(1U << tube->limb);
        Vec3 *point = &toile->points.items[node];
        Vec3 offset = turned(vec3_sub(*point, root), from, to);
        double along = clamped(vec3_dot(offset, to), 0, length);
        Vec3 bend = vec3_across(vec3_sub(bone_at(bone, root, along), root), to);
        Vec3 move = vec3_sub(
            vec3_add_scaled(vec3_add(root, offset), bend, smoothstep(2 * along / length)), *point);
        /* A limb that is well between the panels is enclosed as they are. */
        Vec3 normal = toile->panels.items[own->panel].normal;
        move = vec3_add_scaled(move, normal,
                               -clamped(vec3_dot(move, normal), -tube->depth / 4, tube->depth / 4));
        *point = turns ? vec3_add_scaled(*point, move, own->mobility) : *point;
    }
}

static Status find_tubes(const Toile *toile, IntArray *sets)
{
    TRY(sets_reset(sets, toile->panels.count));
    for (int index = 0; index < toile->stitches.count; index++) {
        const int *ends = toile->stitches.items[index].ends;
        int own[2] = {toile->nodes.items[ends[0]].panel, toile->nodes.items[ends[1]].panel};
        if (toile->panels.items[own[0]].limb == toile->panels.items[own[1]].limb) {
            sets_join(sets, own[0], own[1]);
        }
    }
    for (int panel = 0; panel < toile->panels.count; panel++) {
        sets->items[panel] = sets_find(sets, panel);
    }
    return STATUS_OK;
}

/* If a limb leaves by the opening, as by the cuff of a sleeve that is cut in one with its bodice,
 * then the opening's panels feel it up to there. */
static void admit_limb(Toile *toile, const KeyedArray *hems, const Opening *opening, int limb)
{
    const Bone *bone = &toile->forms.bones.items[limb - 1];
    int last = bone_point_near(bone, opening->centre);
    Vec3 way = vec3_unit(vec3_sub(bone->points[BONE_POINTS - 1], bone->points[0]));
    /* A hem faces down along an arm that hangs, and is round the trunk all the same. */
    bool faces_sideways = vec3_length(vec3_across(opening->facing, toile->forms.up)) > ALIKE / 2;
    if (vec3_dot(opening->facing, way) < ALIKE ||
        vec3_distance(opening->centre, bone->points[last]) > opening->length / 4 ||
        !faces_sideways) {
        return;
    }
    for (int node = 0; node < toile->nodes.count; node++) {
        ToileNode *own = &toile->nodes.items[node];
        bool is_its = false;
        for (int hem = opening->first; hem < opening->end && !is_its; hem++) {
            is_its = toile->nodes.items[hem_node(toile, hems->items[hem])].panel == own->panel;
        }
        if (is_its && bone_point_near(bone, toile->points.items[node]) <= last + 1) {
            own->ignored &= ~(1U << limb);
        }
    }
}

/* A leg, and the way to it from the middle between it and the next. */
typedef struct Leg {
    int limb;
    Vec3 middle;
    Vec3 aside;
} Leg;

/* The leg that leaves by the opening; or the TRUNK, if that is not well to one side. */
static Leg leg_through(const Forms *forms, const Opening *opening)
{
    double distances[2] = {INFINITY, INFINITY}; /* to the nearest, and to the next */
    Vec3 places[2] = {0};
    int nearest = TRUNK;
    for (int limb = 1; limb <= forms->bones.count; limb++) {
        const Bone *bone = &forms->bones.items[limb - 1];
        Vec3 way = vec3_unit(vec3_sub(bone->points[BONE_POINTS - 1], bone->points[0]));
        Vec3 offset =
            vec3_sub(bone->points[bone_point_near(bone, opening->centre)], opening->centre);
        Vec3 place = vec3_add(opening->centre, vec3_across(offset, way));
        double distance = vec3_distance(place, opening->centre);
        if (forms_is_arm(forms, limb) || !forms_is_hanging(forms, limb) ||
            vec3_dot(opening->facing, way) < ALIKE || distance >= distances[1]) {
            continue;
        }
        int rank = distance >= distances[0];
        distances[1] = distances[0];
        places[1] = places[0];
        distances[rank] = distance;
        places[rank] = place;
        nearest = rank == 0 ? limb : nearest;
    }
    bool is_round_one = isfinite(distances[1]) && 2 * distances[0] < distances[1] &&
                        opening->length > vec3_distance(places[0], places[1]);
    Vec3 middle = vec3_lerp(places[0], places[1], 0.5);
    return (Leg){is_round_one ? nearest : TRUNK, middle, vec3_sub(places[0], middle)};
}

/* The panels of shorts lie mostly by the trunk, and only their hems tell that they are for legs. */
static void find_short_legs(Toile *toile, const KeyedArray *hems)
{
    for (int first = 0; first < hems->count; first = keyed_run_end(hems, first)) {
        Opening opening = opening_at(toile, hems, first);
        Leg leg = leg_through(&toile->forms, &opening);
        for (int hem = first; hem < opening.end; hem++) {
            int node = hem_node(toile, hems->items[hem]);
            Panel *panel = &toile->panels.items[toile->nodes.items[node].panel];
            bool is_aside = 2 * vec3_dot(vec3_sub(panel->centre, leg.middle), leg.aside) >
                            vec3_length_squared(leg.aside);
            if (panel->limb == TRUNK && panel->label != LABEL_BODY && is_aside) {
                panel->limb = leg.limb;
            }
        }
    }
}

Status openings_follow_limbs(Toile *toile)
{
    SCRATCH KeyedArray hems = {0};
    SCRATCH IntArray sets = {0};
    TRY(find_hems(toile, &hems));
    find_short_legs(toile, &hems);
    TRY(find_tubes(toile, &sets));
    for (int first = 0; first < hems.count; first = keyed_run_end(&hems, first)) {
        Opening opening = opening_at(toile, &hems, first);
        int panel = toile->nodes.items[hem_node(toile, hems.items[first])].panel;
        Tube tube = {
            .sets = &sets, .set = sets.items[panel], .limb = toile->panels.items[panel].limb};
        bool is_mouth = tube.limb != TRUNK;
        for (int hem = first; hem < opening.end; hem++) {
            is_mouth &= tube_has(toile, &tube, hem_node(toile, hems.items[hem]));
        }
        if (is_mouth && forms_is_hanging(&toile->forms, tube.limb)) {
            measure_tube(toile, &tube);
            lay_on_limb(toile, &tube, opening.centre);
        }
        for (int limb = 1; limb <= toile->forms.bones.count; limb++) {
            admit_limb(toile, &hems, &opening, limb);
        }
    }
    return STATUS_OK;
}
