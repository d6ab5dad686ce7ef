#include "cloth/contact/response.h"

#include "base/clock.h"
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

/* m/s: traction is found anew in each frame, and a stuck pair gives by this much meanwhile. */
static const double FASTEST_CREEP = 5e-5;

/* About how many pairs act on a node that lies against a mesh. */
static const double PAIRS_PER_NODE = 4;

void response_free(Response *response)
{
    array_free(&response->touches);
    array_free(&response->pairs);
    array_free(&response->old_pairs);
    array_free(&response->friction_shares);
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
}

Status response_sweep(Response *response, const Move *move)
{
    double started = clock_seconds();
    TRY(sweeper_sweep(response->sweeper, move->from, move->to, 1, &response->touches));
    response->seconds += clock_seconds() - started;
    response->blocked = 0;
    for (int index = 0; index < response->touches.count; index++) {
        response->blocked += touch_is_blocked(&response->touches.items[index]);
    }
    return STATUS_OK;
}

static PairLaw law_of(const Response *response, const Move *move, const Touch *touch,
                      double mobility)
{
    double density = 0;
    double stretch = 0;
    double friction_share = 1;
    for (int corner = 0; corner < 4; corner++) {
        if (point_is_free(move, touch->points[corner])) {
            int object = response->packed->node_objects.items[touch->points[corner]];
            const Skin *skin = &response->sweeper->surfaces.objects.items[object].skin;
            density = larger(density, skin->density);
            friction_share = smaller(friction_share, response->friction_shares.items[object]);
            stretch = larger(stretch, skin->stretch);
        }
    }
    return (PairLaw){
        .unit_force =
            density * touch->area * UNIT_ACCELERATION + stretch * touch->gap * UNIT_STRAIN,
        .stiffest = STIFFEST_BY_STRETCH * stretch + STIFFEST_BY_INERTIA / mobility,
        .friction = touch->friction * friction_share,
        .give = FASTEST_CREEP / response->model->fps,
    };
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

/* Adds the pair if it pushes. `old` is its grip of the last iteration or step, if it had one. */
static Status add_pair(Response *response, const Move *move, const Touch *touch, const Grip *old)
{
    double mobility = touch_mobility(touch, move);
    if (mobility == 0) {
        return STATUS_OK;
    }
    PairLaw law = law_of(response, move, touch, mobility);
    Vec3 start = touch_offset(touch, move->from);
    law_set_range(&law, touch->gap, vec3_length(start));
    if (touch->distance >= law.gap) {
        return STATUS_OK;
    }
    Vec3 slide = vec3_sub(touch_offset(touch, move->to), start);
    Grip grip = old && old->push > 0 ? *old : first_grip(&law, touch, mobility, start, slide);
    grip.push = smaller(grip.push, HARDEST_PUSH * law.stiffest * touch->gap);
    PairForce force = pair_force(&law, &grip, touch->normal, touch->distance, slide);
    return array_push(&response->pairs, (Pair){*touch, grip, force});
}

/* Both lists are sorted by key. */
static Status match_pairs(Response *response, const Move *move)
{
    PairArray old_pairs = response->pairs;
    response->pairs = response->old_pairs;
    response->old_pairs = old_pairs;
    response->pairs.count = 0;
    int next_old = 0;
    for (int index = 0; index < response->touches.count; index++) {
        const Touch *touch = &response->touches.items[index];
        while (next_old < old_pairs.count && old_pairs.items[next_old].touch.key < touch->key) {
            next_old++;
        }
        bool known =
            next_old < old_pairs.count && old_pairs.items[next_old].touch.key == touch->key;
        TRY(add_pair(response, move, touch, known ? &old_pairs.items[next_old].grip : NULL));
    }
    return STATUS_OK;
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

void response_follow(Response *response, const Move *move, const Vec3 *direction, double reach)
{
    for (int index = 0; index < response->pairs.count; index++) {
        Pair *pair = &response->pairs.items[index];
        pair->grip = grip_after(&pair->grip, &pair->force, pair->touch.normal,
                                relative_move(&pair->touch, move, direction), reach);
    }
}
