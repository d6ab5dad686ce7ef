#include "cloth/contact/response.h"

#include "base/os/clock.h"
#include "cloth/contact/sweeper.h"
#include "cloth/sewing.h"

/* m/s^2: cloth pressed on by its own mass at this acceleration has used half of the barrier's
 * travel. Under gravity alone it sinks by a twentieth of the gap, so resting pairs stay in touch.
 */
static const double UNIT_ACCELERATION = 1000;

/* Added to that, however small its area: the force that strains a strip as wide as the gap by this.
 */
static const double UNIT_STRAIN = 0.003;

/* A pair is never made stiffer than this many times its cloth's stretch, plus so many times its
 * inertia: enough to outweigh whatever holds it, so that its force converges in a few iterations.
 */
static const double STIFFEST_BY_STRETCH = 2;
static const double STIFFEST_BY_INERTIA = 100;

/* Times that stiffness times the gap: more than cloth can bear. Only a pair that is being crushed
 * reaches it, and its estimate would otherwise grow without end. */
static const double HARDEST_PUSH = 20;

/* Of the unit force: twice the cloth's weight. Up to this, a new pair's separation gives its force.
 */
static const double LIGHT_LOAD = 0.02;

/* Of the unit force: what the barrier gives where a collider presses hardest. */
static const double MOST_SQUEEZE = 12;

/* m/s: traction is found anew in each frame, and a stuck pair gives by this much meanwhile. */
static const double FASTEST_CREEP = 5e-5;

/* About how many pairs act on a node that lies against a mesh. */
static const double PAIRS_PER_NODE = 4;

typedef struct PairPass {
    const Response *response;
    const Move *move;
    const Vec3 *direction;
    double reach;
} PairPass;

void response_free(Response *response)
{
    array_free(&response->touches);
    array_free(&response->carried);
    array_free(&response->merged);
    array_free(&response->pairs);
    array_free(&response->old_grips);
    array_free(&response->friction_shares);
    array_free(&response->bouncing);
}

Status response_set_state(Response *response, const State *state)
{
    double started = clock_seconds();
    Status status = sweeper_set_state(response->sweeper, state);
    response->seconds += clock_seconds() - started;
    return status;
}

void response_forget(Response *response)
{
    response->pairs.count = 0;
    response->old_grips.count = 0;
    response->pushing = 0;
    response->is_current = false;
}

void response_measure(Response *response, const Move *move)
{
    for (int index = 0; index < response->touches.count; index++) {
        Touch *touch = &response->touches.items[index];
        touch->distance = touch_separation(touch, move->to);
    }
}

static Status sweep_between(Response *response, const Vec3 *from, const Vec3 *to)
{
    double started = clock_seconds();
    Status status = sweeper_sweep(response->sweeper, from, to, 1, &response->touches);
    response->seconds += clock_seconds() - started;
    return status;
}

Status response_carry(Response *response, const Move *move)
{
    if (!response->is_current) {
        TRY(sweep_between(response, move->from, move->from));
    }
    response_measure(response, move);
    return STATUS_OK;
}

static void swap_touches(TouchArray *a, TouchArray *b)
{
    TouchArray kept = *a;
    *a = *b;
    *b = kept;
}

Status response_sweep_carried(Response *response, const Move *move)
{
    TouchArray *carried = &response->carried;
    TouchArray *merged = &response->merged;
    const TouchArray *swept = &response->touches;
    swap_touches(carried, &response->touches);
    TRY(response_sweep(response, move));
    merged->count = 0;
    int next = 0;
    for (const Touch *old = carried->items; old < carried->items + carried->count; old++) {
        if (old->distance < old->gap) {
            continue;
        }
        int first = next;
        while (next < swept->count && swept->items[next].key < old->key) {
            next++;
        }
        TRY(array_append(merged, swept->items + first, next - first));
        if (next == swept->count || swept->items[next].key != old->key) {
            TRY(array_push(merged, *old));
        }
    }
    TRY(array_append(merged, swept->items + next, swept->count - next));
    swap_touches(merged, &response->touches);
    response->is_carried = true;
    return STATUS_OK;
}

Status response_sweep(Response *response, const Move *move)
{
    TRY(sweep_between(response, move->from, move->to));
    response->is_carried = false;
    response->is_current = false;
    response->blocked = 0;
    for (int index = 0; index < response->touches.count; index++) {
        response->blocked += touch_is_blocked(&response->touches.items[index]);
    }
    return STATUS_OK;
}

static PairLaw law_of(const Response *response, const Move *move, const Touch *touch,
                      double mobility)
{
    Skin most = {0};
    Skin least = {INFINITY, INFINITY};
    bool has_solid = false;
    double friction_share = 1;
    for (int corner = 0; corner < 4; corner++) {
        if (point_is_free(move, touch->points[corner])) {
            int object = response->packed->node_objects.items[touch->points[corner]];
            const Skin *skin = &response->sweeper->surfaces.objects.items[object].skin;
            most = (Skin){larger(most.density, skin->density), larger(most.stretch, skin->stretch)};
            least = (Skin){smaller(least.density, skin->density),
                           smaller(least.stretch, skin->stretch)};
            has_solid |= object >= response->model->cloths.count;
            friction_share = smaller(friction_share, response->friction_shares.items[object]);
        }
    }
    /* A solid may be a thousand times heavier than what it meets, and either may be on top. */
    double density = has_solid ? sqrt(least.density * most.density) : most.density;
    double stretch = has_solid ? least.stretch : most.stretch;
    return (PairLaw){
        .unit_force =
            density * touch->area * UNIT_ACCELERATION + stretch * touch->gap * UNIT_STRAIN,
        .stiffest = STIFFEST_BY_STRETCH * stretch + STIFFEST_BY_INERTIA / mobility,
        .friction = touch->friction * friction_share,
        .give = FASTEST_CREEP / response->model->fps,
    };
}

double response_unit_force(const Response *response, const Move *move, const Touch *touch)
{
    double mobility = touch_mobility(touch, move);
    return mobility > 0 ? law_of(response, move, touch, mobility).unit_force : 0;
}

/* A pair with no history bears what it did at the start. One that has just met bears what would
 * stop it, and is taken to be sliding if its friction is too weak to stop that within the step. */
static Grip first_grip(const PairLaw *law, const Touch *touch, double mobility, Vec3 start,
                       Vec3 slide)
{
    double resting = barrier_push(law, larger(vec3_length(start), (3 * law->limit + law->gap) / 4));
    double stopping = larger((law->gap - touch->distance) / mobility, LIGHT_LOAD * law->unit_force);
    Grip grip = {.push = larger(resting, smaller(stopping, barrier_push(law, touch->distance)))};
    Vec3 along = vec3_across(slide, touch->normal);
    if (vec3_length(along) > PAIRS_PER_NODE * law->friction * grip.push * mobility) {
        grip.traction = vec3_unit(along);
    }
    return grip;
}

/* `old` is the pair's grip of the last iteration or step, if it had one. */
static void set_pair(const Response *response, const Move *move, const Touch *touch,
                     const Grip *old, Pair *pair)
{
    pair->touch = *touch;
    pair->grip = (Grip){0};
    pair->force = (PairForce){0};
    pair->most_squeeze = 0;
    double mobility = touch_mobility(touch, move);
    if (mobility == 0) {
        return;
    }
    PairLaw law = law_of(response, move, touch, mobility);
    pair->most_squeeze = MOST_SQUEEZE * law.unit_force;
    Vec3 start = touch_offset(touch, move->from);
    law_set_range(&law, touch->gap, vec3_length(start));
    /* A carried pair holds on if its load alone would close what the guess has opened. */
    double opening = 0;
    if (response->is_carried) {
        double separation = vec3_length(start);
        double load = old ? old->push : barrier_push(&law, separation);
        opening = larger(touch->distance - separation, 0);
        opening = load * mobility > opening ? opening : 0;
        pair->touch.distance -= opening;
        touch = &pair->touch;
    }
    if (touch->distance >= law.gap) {
        return;
    }
    Vec3 slide = vec3_sub(touch_offset(touch, move->to), start);
    Grip grip = old && old->push > 0 ? *old : first_grip(&law, touch, mobility, start, slide);
    grip.push = smaller(grip.push, HARDEST_PUSH * law.stiffest * touch->gap);
    pair->grip = grip;
    pair->force = pair_force(&law, &grip, touch->normal, touch->distance, slide);
    pair->force.push -= pair->force.stiffness * opening;
}

static int first_grip_from(const KeyedGripArray *grips, uint64_t key)
{
    int low = 0;
    int high = grips->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (grips->items[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Touches and old grips are both sorted by key. */
static void set_pairs(void *context, int first, int end)
{
    const PairPass *pass = context;
    const Response *response = pass->response;
    const KeyedGripArray *old = &response->old_grips;
    int next = first_grip_from(old, response->touches.items[first].key);
    for (int index = first; index < end; index++) {
        const Touch *touch = &response->touches.items[index];
        while (next < old->count && old->items[next].key < touch->key) {
            next++;
        }
        bool known = next < old->count && old->items[next].key == touch->key;
        set_pair(response, pass->move, touch, known ? &old->items[next].grip : NULL,
                 &response->pairs.items[index]);
    }
}

void response_run(const Response *response, PoolTask *task, void *context)
{
    const int pairs_per_chunk = 128;
    pool_run(response->sweeper->search.pool, response->pairs.count, pairs_per_chunk, task, context);
}

static Status match_pairs(Response *response, const Move *move)
{
    response->pushing = 0;
    response->firmness = 0;
    TRY(array_resize(&response->pairs, response->touches.count));
    TRY(array_reserve(&response->old_grips, response->pairs.count)); /* for response_follow */
    response_run(response, set_pairs, &(PairPass){.response = response, .move = move});
    return STATUS_OK;
}

/* A pair that is being crushed counts as no stiffer than one that is squeezed. */
static double firmness_of(const Pair *pair)
{
    const double squeezes_per_gap = 2.7;
    double gap = pair->touch.gap;
    return gap * smaller(pair->force.stiffness * gap, squeezes_per_gap * pair->most_squeeze);
}

Status response_linearise(Response *response, const Move *move, double time, HostTerms *host)
{
    double started = clock_seconds();
    TRY(array_resize(&response->friction_shares, model_soft_count(response->model)));
    for (int soft = 0; soft < response->friction_shares.count; soft++) {
        response->friction_shares.items[soft] = sewing_bath(response->model, soft, time).friction;
    }
    TRY(match_pairs(response, move));
    for (int index = 0; index < response->pairs.count; index++) {
        const Touch *touch = &response->pairs.items[index].touch;
        const PairForce *force = &response->pairs.items[index].force;
        if (!pair_pushes(&response->pairs.items[index])) {
            continue;
        }
        response->pushing++;
        response->firmness += firmness_of(&response->pairs.items[index]);
        TRY(host_terms_add(
            host, touch->points, touch->weights,
            vec3_sub(vec3_scale(touch->normal, force->push), force->drag),
            sym3_add(sym3_outer(touch->normal, force->stiffness), force->drag_stiffness)));
    }
    response->seconds += clock_seconds() - started;
    return STATUS_OK;
}

static Vec3 relative_move(const Touch *touch, const Move *move, const Vec3 *direction)
{
    Vec3 sum = {0};
    for (int corner = 0; corner < 4; corner++) {
        int point = touch->points[corner];
        if (point >= 0 && point < move->node_count) {
            sum = vec3_add_scaled(sum, direction[point], touch->weights[corner]);
        }
    }
    return sum;
}

static void follow_pairs(void *context, int first, int end)
{
    const PairPass *pass = context;
    for (int index = first; index < end; index++) {
        Pair *pair = &pass->response->pairs.items[index];
        pair->grip =
            grip_after(&pair->grip, &pair->force, pair->touch.normal,
                       relative_move(&pair->touch, pass->move, pass->direction), pass->reach);
        pass->response->old_grips.items[index] = (KeyedGrip){pair->touch.key, pair->grip};
    }
}

void response_follow(Response *response, const Move *move, const Vec3 *direction, double reach)
{
    response->old_grips.count = response->pairs.count;
    response_run(response, follow_pairs, &(PairPass){response, move, direction, reach});
}

void response_limit_push(Response *response, int pair)
{
    Pair *own = &response->pairs.items[pair];
    own->grip.push = smaller(own->grip.push, own->most_squeeze);
    response->old_grips.items[pair].grip = own->grip;
}
