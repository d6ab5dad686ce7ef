#include "cloth/assembly/relaxing.h"

#include "cloth/assembly/layering.h"

/* The share of its error that a squeezed spring mends in an iteration. */
static const double SQUEEZE_STIFFNESS = 0.05;
/* In spacings: the most that a stitch or a hold moves a node. It is about the strain at which they
 * give up. */
static const double PULL = 0.15;

static inline void shift(Toile *toile, int node, Vec3 way, double amount)
{
    Vec3 *point = &toile->points.items[node];
    *point = vec3_add_scaled(*point, way, amount * toile->nodes.items[node].mobility);
}

static void relax_springs(Toile *toile)
{
    const Vec3 *points = toile->points.items;
    for (int index = 0; index < toile->springs.count; index++) {
        const Spring *spring = &toile->springs.items[index];
        Vec3 span = vec3_sub(points[spring->ends[1]], points[spring->ends[0]]);
        double length = vec3_length(span);
        double error = length - spring->length;
        double amount =
            larger(error, SQUEEZE_STIFFNESS * error) / (2 * length + 1e-9 * spring->length);
        shift(toile, spring->ends[0], span, amount);
        shift(toile, spring->ends[1], span, -amount);
    }
}

static void relax_hinges(Toile *toile, double starch)
{
    for (int index = 0; index < toile->hinges.count; index++) {
        const Hinge *hinge = &toile->hinges.items[index];
        Vec3 fold = {0};
        for (int point = 0; point < 4; point++) {
            fold = vec3_add_scaled(fold, toile->points.items[hinge->nodes[point]],
                                   hinge->weights[point]);
        }
        for (int point = 0; point < 4; point++) {
            shift(toile, hinge->nodes[point], fold, -starch * hinge->weights[point]);
        }
    }
}

/* m: from the forms, by the skin that it last saw. */
static double probe_height(const Toile *toile, const Probe *probe)
{
    return probe->skin.distance +
           vec3_dot(probe->skin.normal, vec3_sub(probe_place(toile, probe), probe->place));
}

static void push(Toile *toile, const Probe *probe, Vec3 way)
{
    shift(toile, probe->ends[0], way, 1);
    if (probe->ends[1] != probe->ends[0]) {
        shift(toile, probe->ends[1], way, 1);
    }
}

static double probe_clearance(const Toile *toile, const Probe *probe)
{
    const ToileNode *nodes = toile->nodes.items;
    return (nodes[probe->ends[0]].clearance + nodes[probe->ends[1]].clearance) / 2;
}

static void renew_probes(void *context, int first, int end)
{
    const Toile *toile = context;
    for (Probe *probe = toile->probes.items + first; probe < toile->probes.items + end; probe++) {
        Vec3 place = probe_place(toile, probe);
        double slack = larger(TOILE_TOUCH * toile->spacing,
                              probe->skin.distance - probe_clearance(toile, probe));
        if (vec3_length_squared(vec3_sub(place, probe->place)) > square(slack)) {
            probe->place = place;
            probe->skin = forms_nearest(&toile->forms, place);
        }
    }
}

/* What is deep inside comes out over many iterations. */
static void relax_probe(Toile *toile, const Probe *probe, Handling handling)
{
    const ToileNode *ends[2] = {&toile->nodes.items[probe->ends[0]],
                                &toile->nodes.items[probe->ends[1]]};
    Vec3 place = probe_place(toile, probe);
    double depth = probe_clearance(toile, probe) - probe_height(toile, probe);
    bool ignores = (ends[0]->ignored & ends[1]->ignored) >> probe->skin.part & 1;
    if (depth <= 0 || (ignores && !(handling.leaves_limbs &&
                                    forms_faces_trunk(&toile->forms, probe->skin, place)))) {
        return;
    }
    Vec3 normal = probe->skin.normal;
    Vec3 move = vec3_sub(place, vec3_lerp(toile->before.items[probe->ends[0]],
                                          toile->before.items[probe->ends[1]], 0.5));
    depth = clamped(TOILE_GAP * toile->spacing - vec3_dot(normal, move), 0, depth);
    Vec3 slip = vec3_across(move, normal);
    double held = smaller(handling.friction * depth, vec3_length(slip));
    push(toile, probe, vec3_add_scaled(vec3_scale(normal, depth), vec3_unit(slip), -held));
}

/* The outer keeps as far from the inner as it would from the form. */
static void relax_overlay(Toile *toile, Overlay overlay)
{
    const Probe *inner = &toile->probes.items[overlay.inner];
    const Probe *outer = &toile->probes.items[overlay.outer];
    double depth = toile->nodes.items[outer->ends[0]].clearance + probe_height(toile, inner) -
                   probe_height(toile, outer);
    if (depth > 0) {
        double amount = smaller(depth / 2, TOILE_GAP * toile->spacing);
        push(toile, inner, vec3_scale(inner->skin.normal, -amount));
        push(toile, outer, vec3_scale(outer->skin.normal, amount));
    }
}

static double strongest_pull(const Toile *toile, Handling handling)
{
    return PULL * (1 + handling.more_pull) * toile->spacing;
}

static void relax_stitch(Toile *toile, const Stitch *stitch, Handling handling)
{
    Vec3 span =
        vec3_sub(toile->points.items[stitch->ends[1]], toile->points.items[stitch->ends[0]]);
    double amount = clamped((vec3_length(span) - handling.thread_left * stitch->start_length) / 2,
                            0, strongest_pull(toile, handling));
    shift(toile, stitch->ends[0], vec3_unit(span), amount);
    shift(toile, stitch->ends[1], vec3_unit(span), -amount);
}

static double level_of(const Toile *toile, const Hold *hold)
{
    double level = 0;
    for (int entry = hold->first; entry < hold->first + hold->count; entry++) {
        level += vec3_dot(hold->way, toile->points.items[toile->held.items[entry]]);
    }
    return level / hold->count;
}

Status toile_hold(Toile *toile, int count, Vec3 way, double gain)
{
    Hold hold = {toile->held.count - count, count, way, 0, gain};
    hold.level = level_of(toile, &hold) + gain;
    return array_push(&toile->holds, hold);
}

/* It is in place by the time that the threads are half drawn. */
static void relax_hold(Toile *toile, const Hold *hold, Handling handling)
{
    double lag = hold->level - larger(hold->gain, 0) * larger(2 * handling.thread_left - 1, 0) -
                 level_of(toile, hold);
    for (int entry = hold->first; lag > 0 && entry < hold->first + hold->count; entry++) {
        shift(toile, toile->held.items[entry], hold->way,
              smaller(lag, strongest_pull(toile, handling)));
    }
}

void toile_relax(Toile *toile, Handling handling)
{
    Vec3 fall = vec3_scale(toile->forms.up, -TOILE_FALL * handling.has_weight * toile->spacing);
    for (int node = 0; node < toile->nodes.count; node++) {
        Vec3 move = vec3_sub(toile->points.items[node], toile->before.items[node]);
        toile->before.items[node] = toile->points.items[node];
        shift(toile, node, vec3_add_scaled(fall, move, handling.momentum), 1);
    }
    relax_hinges(toile, handling.starch);
    relax_springs(toile);
    for (int index = 0; index < toile->stitches.count; index++) {
        relax_stitch(toile, &toile->stitches.items[index], handling);
    }
    for (int index = 0; index < toile->holds.count; index++) {
        relax_hold(toile, &toile->holds.items[index], handling);
    }
    for (int index = 0; index < toile->overlays.count; index++) {
        relax_overlay(toile, toile->overlays.items[index]);
    }
    pool_run(toile->pool, toile->probes.count, PROBES_PER_CHUNK, renew_probes, toile);
    for (int index = 0; index < toile->probes.count; index++) {
        relax_probe(toile, &toile->probes.items[index], handling);
    }
}

Status toile_relax_round(Toile *toile, Handling handling)
{
    TRY(layers_pair(toile));
    for (int iteration = 0; iteration < toile_round_length(toile); iteration++) {
        toile_relax(toile, handling);
    }
    return STATUS_OK;
}
