#include "cloth/assembly/routes.h"

#include "cloth/assembly/relaxing.h"

/* A thread goes round by at most this many times its depth. */
static const double LONGEST_DETOUR = 3;

enum {
    THREAD_SAMPLES = 8
};

/* By node: the way out of its panel, in that panel's plane; zero within it. */
static Status find_facings(const Toile *toile, Vec3Array *facings)
{
    SCRATCH ByteArray is_sewn = {0};
    TRY(array_resize_zeroed(facings, toile->nodes.count));
    TRY(array_resize_zeroed(&is_sewn, toile->nodes.count));
    for (int end = 0; end < 2 * toile->stitches.count; end++) {
        is_sewn.items[toile->stitches.items[end / 2].ends[end % 2]] = true;
    }
    for (int side = 0; side < 3 * toile->faces.count; side++) {
        const PackedFace *face = &toile->faces.items[side / 3];
        int ends[2] = {face->nodes[side % 3], face->nodes[(side + 1) % 3]};
        if (face->across[side % 3] == NO_SIDE && is_sewn.items[ends[0]] && is_sewn.items[ends[1]]) {
            Vec3 at[3];
            toile_corners(toile, side / 3, at);
            Vec3 out = vec3_cross(vec3_sub(at[(side + 1) % 3], at[side % 3]),
                                  triangle_normal(at[0], at[1], at[2]));
            facings->items[ends[0]] = vec3_add(facings->items[ends[0]], out);
            facings->items[ends[1]] = vec3_add(facings->items[ends[1]], out);
        }
    }
    return STATUS_OK;
}

/* m: how deep the thread is in what it does not ignore, once it is shifted. */
static double depth_of(const Toile *toile, const Stitch *stitch, Vec3 shift)
{
    const ToileNode *ends[2] = {&toile->nodes.items[stitch->ends[0]],
                                &toile->nodes.items[stitch->ends[1]]};
    double depth = -INFINITY;
    for (int sample = 0; sample < THREAD_SAMPLES; sample++) {
        Vec3 place =
            vec3_lerp(toile->points.items[stitch->ends[0]], toile->points.items[stitch->ends[1]],
                      (sample + 0.5) / THREAD_SAMPLES);
        Skin skin = forms_nearest(&toile->forms, vec3_add(place, shift));
        if (!((ends[0]->ignored & ends[1]->ignored) >> skin.part & 1)) {
            depth = larger(depth, ends[0]->clearance - skin.distance);
        }
    }
    return depth;
}

static Status hold_stitch(Toile *toile, const Stitch *stitch, Vec3 way, double gain)
{
    TRY(array_append(&toile->held, stitch->ends, 2));
    return toile_hold(toile, 2, way, gain);
}

/* m: how far along `way` the thread comes clear. If that is much more than it is deep, it was not
 * meant to go that way, and this is zero. */
static double detour_of(const Toile *toile, const Stitch *stitch, Vec3 way)
{
    double depth = depth_of(toile, stitch, (Vec3){0});
    double most = LONGEST_DETOUR * depth + toile->spacing;
    double gain = 0;
    while (depth > 0 && gain < most) {
        gain += larger(depth, toile->spacing / 4);
        depth = depth_of(toile, stitch, vec3_scale(way, gain));
    }
    return depth <= 0 ? gain : 0;
}

/* Keeps a wide trouser leg from closing round both legs. Tells whether it has strayed, or would by
 * its detour, as when the thighs touch. */
static Status keep_to_limb(Toile *toile, const Stitch *stitch, int limb, Vec3 detour, bool *strays)
{
    const BoneArray *bones = &toile->forms.bones;
    Vec3 place =
        vec3_lerp(toile->points.items[stitch->ends[0]], toile->points.items[stitch->ends[1]], 0.5);
    const Bone *bone = &bones->items[limb - 1];
    Vec3 own = bone->points[bone_point_near(bone, place)];
    for (int other = 1; other <= bones->count; other++) {
        if (other != limb && !(toile->nodes.items[stitch->ends[0]].ignored >> other & 1) &&
            forms_is_hanging(&toile->forms, other)) {
            bone = &bones->items[other - 1];
            Vec3 its = bone->points[bone_point_near(bone, place)];
            Vec3 way = vec3_unit(vec3_sub(own, its));
            double gain = vec3_dot(way, vec3_sub(vec3_lerp(own, its, 0.5), place));
            TRY(hold_stitch(toile, stitch, way, gain));
            *strays |= gain > 0 || gain - vec3_dot(way, detour) > toile->spacing;
        }
    }
    return STATUS_OK;
}

Status route_stitches(Toile *toile)
{
    SCRATCH Vec3Array facings = {0};
    TRY(find_facings(toile, &facings));
    for (int index = 0; index < toile->stitches.count; index++) {
        const Stitch *stitch = &toile->stitches.items[index];
        const int *ends = stitch->ends;
        Vec3 along =
            vec3_unit(vec3_sub(toile->points.items[ends[1]], toile->points.items[ends[0]]));
        Vec3 facing = vec3_across(
            vec3_lerp(vec3_unit(facings.items[ends[0]]), vec3_unit(facings.items[ends[1]]), 0.5),
            along);
        const Panel *panel = &toile->panels.items[toile->nodes.items[ends[0]].panel];
        bool is_facing = vec3_length(facing) >= ALIKE;
        double gain = is_facing ? detour_of(toile, stitch, vec3_unit(facing)) : 0;
        bool strays = false;
        if (panel->is_tube && toile->panels.items[toile->nodes.items[ends[1]].panel].is_tube) {
            TRY(keep_to_limb(toile, stitch, panel->limb, vec3_scale(vec3_unit(facing), gain),
                             &strays));
        }
        if (strays || !is_facing) {
            continue;
        }
        /* A seam that bears the garment must not slide off what it rests on. */
        if (panel->is_anchor && vec3_dot(facing, toile->forms.up) > ALIKE) {
            Vec3 level = vec3_unit(vec3_cross(along, toile->forms.up));
            TRY(hold_stitch(toile, stitch, level, -toile->spacing / 2));
            TRY(hold_stitch(toile, stitch, vec3_scale(level, -1), -toile->spacing / 2));
        }
        TRY(gain > 0 ? hold_stitch(toile, stitch, vec3_unit(facing), gain) : STATUS_OK);
    }
    return STATUS_OK;
}
