#include "cloth/assembly/panels.h"

#include "base/sort.h"

/* An anchor has this share of its area before the trunk's side, which faces it by this cosine. */
static const double ANCHOR_SHARE = 0.25;
static const double FACING_COSINE = 0.7;
/* A panel may rest on an arm if its middle is within this share of that arm from the shoulder. */
static const double UPPER_ARM = 0.75;
/* An overlap counts this many times as much as a gap. */
static const double OVERLAP_WEIGHT = 10;

enum {
    SAMPLES = 100, /* of a panel's faces */
    SLIDE_SWEEPS = 200,
};

/* From areas by the part that they are nearest to. A skirt is near both legs, and for neither. */
static int limb_of(const Forms *forms, PanelLabel label, const double nearest[MOST_PARTS])
{
    double total = nearest[TRUNK];
    double most = 0;
    int largest = TRUNK;
    for (int limb = 1; limb <= forms->bones.count; limb++) {
        total += nearest[limb];
        bool is_arm = forms_is_arm(forms, limb);
        if (nearest[limb] > most && label != (is_arm ? LABEL_LEG : LABEL_ARM) &&
            label != LABEL_BODY) {
            largest = limb;
            most = nearest[limb];
        }
    }
    double on_others = total - nearest[TRUNK] - most;
    return label == LABEL_ARM || most > nearest[TRUNK] + 2 * on_others ? largest : TRUNK;
}

/* It lies above an arm's root by more than its own size. */
static bool is_collar(const Forms *forms, const Panel *panel)
{
    for (int limb = 1; limb <= forms->bones.count; limb++) {
        Vec3 root = forms->bones.items[limb - 1].points[0];
        if (forms_is_arm(forms, limb) &&
            vec3_dot(forms->up, vec3_sub(panel->centre, root)) > sqrt(panel->area)) {
            return true;
        }
    }
    return false;
}

static void survey_panel(const Toile *toile, const Keyed *faces, int count, Panel *panel)
{
    double nearest[MOST_PARTS] = {0};
    double sampled = 0;
    double before_trunk = 0;
    for (int entry = 0; entry < count; entry++) {
        Vec3 at[3];
        toile_corners(toile, faces[entry].value, at);
        Vec3 cross = triangle_cross(at[0], at[1], at[2]);
        double area = vec3_length(cross) / 2;
        panel->normal = vec3_add(panel->normal, cross);
        panel->centre = vec3_add_scaled(panel->centre, triangle_centre(at), area);
        panel->area += area;
        if (entry % (1 + count / SAMPLES) == 0) {
            Skin skin = forms_nearest(&toile->forms, triangle_centre(at));
            double facing =
                fabs(vec3_dot(vec3_across(skin.normal, toile->forms.up), vec3_unit(cross)));
            before_trunk += skin.part == TRUNK && facing > FACING_COSINE ? area : 0;
            nearest[skin.part] += area;
            panel->height += skin.distance * area;
            sampled += area;
        }
    }
    panel->normal = vec3_unit(panel->normal);
    panel->centre = vec3_scale(panel->centre, panel->area > 0 ? 1 / panel->area : 0);
    panel->height /= sampled;
    panel->limb = limb_of(&toile->forms, panel->label, nearest);
    panel->is_anchor = panel->limb == TRUNK && before_trunk > ANCHOR_SHARE * sampled &&
                       !is_collar(&toile->forms, panel);
}

Status panels_survey(Toile *toile)
{
    for (int panel = 0; panel < toile->panels.count; panel++) {
        toile->panels.items[panel].is_free = true;
    }
    for (int node = 0; node < toile->nodes.count; node++) {
        const ToileNode *own = &toile->nodes.items[node];
        toile->panels.items[own->panel].is_free &= own->mobility > 0;
    }
    SCRATCH KeyedArray faces = {0};
    for (int face = 0; face < toile->faces.count; face++) {
        int panel = toile->nodes.items[toile->faces.items[face].nodes[0]].panel;
        TRY(array_push(&faces, (Keyed){(uint64_t)panel, face}));
    }
    TRY(sort_keyed(&faces));
    for (int first = 0, end = 0; first < faces.count; first = end) {
        end = keyed_run_end(&faces, first);
        survey_panel(toile, &faces.items[first], end - first,
                     &toile->panels.items[faces.items[first].key]);
    }
    return STATUS_OK;
}

/* What is above a shoulder rests on it. */
static bool may_rest_on(const Toile *toile, int node, int limb)
{
    const Panel *panel = &toile->panels.items[toile->nodes.items[node].panel];
    const Vec3 *bone = toile->forms.bones.items[limb - 1].points;
    return panel->label != LABEL_LEG &&
           vec3_distance(panel->centre, bone[0]) <
               UPPER_ARM * vec3_distance(bone[BONE_POINTS - 1], bone[0]) &&
           (panel->limb == limb ||
            vec3_dot(toile->forms.up, vec3_sub(toile->points.items[node], bone[0])) > 0);
}

void panels_ignore_bystanders(Toile *toile)
{
    for (int limb = 1; limb <= toile->forms.bones.count; limb++) {
        for (int node = 0; forms_is_arm(&toile->forms, limb) && node < toile->nodes.count; node++) {
            toile->nodes.items[node].ignored |= (uint32_t)!may_rest_on(toile, node, limb) << limb;
        }
    }
}

typedef struct Slide {
    Vec3 shift;
    Vec3 gaps; /* summed over its seams' length */
    double length;
} Slide;

static void sweep_slides(const Toile *toile, Slide *slides)
{
    for (int index = 0; index < toile->stitches.count; index++) {
        const Stitch *stitch = &toile->stitches.items[index];
        const int *ends = stitch->ends;
        int own[2] = {toile->nodes.items[ends[0]].panel, toile->nodes.items[ends[1]].panel};
        Vec3 gap = vec3_sub(vec3_add(toile->points.items[ends[1]], slides[own[1]].shift),
                            vec3_add(toile->points.items[ends[0]], slides[own[0]].shift));
        /* What stands off from either's plane is for the thread to close. */
        Vec3 normals[2] = {toile->panels.items[own[0]].normal, toile->panels.items[own[1]].normal};
        Vec3 within[2];
        for (int end = 0; end < 2; end++) {
            within[end] = vec3_across(vec3_across(vec3_across(gap, normals[end]), normals[!end]),
                                      normals[end]);
        }
        gap = vec3_lerp(within[0], within[1], 0.5);
        /* Panels that are side by side stop where they first meet, as trousers do at the crotch. */
        Vec3 placed = vec3_sub(toile->points.items[ends[1]], toile->points.items[ends[0]]);
        bool overlaps = vec3_dot(vec3_across(gap, toile->forms.up), placed) < 0 &&
                        vec3_dot(normals[0], normals[1]) > ALIKE &&
                        fabs(vec3_dot(vec3_unit(placed), toile->forms.up)) < ALIKE;
        double weight = stitch->seam_length * (overlaps ? OVERLAP_WEIGHT : 1);
        for (int end = 0; end < 2; end++) {
            Slide *slide = &slides[own[end]];
            slide->gaps = vec3_add_scaled(slide->gaps, gap, (1 - 2 * end) * weight);
            slide->length += weight;
        }
    }
    for (int panel = 0; panel < toile->panels.count; panel++) {
        Slide *slide = &slides[panel];
        Vec3 way = vec3_across(slide->gaps, toile->panels.items[panel].normal);
        double share =
            toile->panels.items[panel].is_free && slide->length > 0 ? 0.9 / slide->length : 0;
        *slide = (Slide){.shift = vec3_add_scaled(slide->shift, way, share)};
    }
}

/* What brings a cloth's anchors back to where they were placed, unless a pin has said where. */
static Vec3 drift_of(const Toile *toile, const Slide *slides, int cloth)
{
    Vec3 moment = {0};
    double area = 0;
    double lowest = INFINITY;
    for (int index = 0; index < toile->panels.count; index++) {
        const Panel *panel = &toile->panels.items[index];
        if (panel->cloth == cloth && !panel->is_free) {
            return (Vec3){0};
        }
        if (panel->cloth == cloth) {
            moment = vec3_add_scaled(moment, slides[index].shift, panel->area);
            area += panel->area;
            lowest = panel->is_anchor
                         ? smaller(lowest, vec3_dot(toile->forms.up, slides[index].shift))
                         : lowest;
        }
    }
    Vec3 mean = vec3_scale(moment, 1 / area);
    return isfinite(lowest)
               ? vec3_add_scaled(vec3_across(mean, toile->forms.up), toile->forms.up, lowest)
               : mean;
}

Status panels_slide(Toile *toile)
{
    SCRATCH ARRAY(Slide) slides = {0};
    SCRATCH Vec3Array shifts = {0};
    TRY(array_resize_zeroed(&slides, toile->panels.count));
    for (int sweep = 0; sweep < SLIDE_SWEEPS; sweep++) {
        sweep_slides(toile, slides.items);
    }
    for (int panel = 0; panel < toile->panels.count; panel++) {
        Vec3 drift = drift_of(toile, slides.items, toile->panels.items[panel].cloth);
        TRY(array_push(&shifts, vec3_sub(slides.items[panel].shift, drift)));
    }
    for (int node = 0; node < toile->nodes.count; node++) {
        Vec3 *point = &toile->points.items[node];
        *point = vec3_add(*point, shifts.items[toile->nodes.items[node].panel]);
    }
    for (int panel = 0; panel < toile->panels.count; panel++) {
        toile->panels.items[panel].centre =
            vec3_add(toile->panels.items[panel].centre, shifts.items[panel]);
    }
    return STATUS_OK;
}
