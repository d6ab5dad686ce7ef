#include "cloth/contact/untangle/pulls.h"

#include "cloth/contact/geometry/advance.h"
#include "cloth/contact/sweeper.h"
#include "cloth/contact/yield/release.h"

/* Of a pair's unit force: about 2 kPa on cotton. Tight cloth presses less; cloth that a collider
 * bursts through presses more. */
static const double STRONGEST_PULL = 10;
/* m/s: the fastest that anything is pulled. It flings cloth by a few centimetres at most. */
static const double PULLING_SPEED = 0.5;
/* The share of the gap at which a pull leaves the pair, for the barrier to take over. */
static const double CLEAR_SEPARATION = 0.7;

/* Cloth within this many of a crossing's depths drifts with it, and none beyond twice that. */
static const double DRIFT_DEPTHS = 3;

/* m: how far the pull parts its sides in the step, if nothing resists. */
static double travel_of(const Touch *pull, double length)
{
    return smaller(CLEAR_SEPARATION * pull->gap - pull->distance, PULLING_SPEED * length);
}

static double parting_of(const Touch *pull, const Move *move)
{
    return touch_separation(pull, move->to) - touch_separation(pull, move->from);
}

Status pulls_add_terms(const TouchArray *pulls, const Response *response, const Move *move,
                       double length, bool brakes, HostTerms *host)
{
    for (int index = 0; index < pulls->count; index++) {
        const Touch *pull = &pulls->items[index];
        double travel = travel_of(pull, length);
        double lag = travel - parting_of(pull, move);
        if (lag <= 0 && !brakes) {
            continue;
        }
        /* The secant of a force that levels off, which never overshoots. */
        double stiffness = STRONGEST_PULL * response_unit_force(response, move, pull) /
                           hypot(lag, smaller(travel, pull->gap));
        TRY(host_terms_add(host, pull->points, pull->weights,
                           vec3_scale(pull->normal, stiffness * lag),
                           sym3_outer(pull->normal, stiffness)));
    }
    return STATUS_OK;
}

static void move_side(const Driven *driven, const Move *move, const Touch *pull, int side,
                      double travel)
{
    double deepest = release_depth(driven->response->model);
    Vec3 way = touch_push_on(pull, side);
    double lag = travel - parting_of(pull, move);
    for (int corner = 0; corner < 4 && lag > 0; corner++) {
        int point = pull->points[corner];
        Vec3 end = vec3_add_scaled(move->to[point], way, lag);
        if (touch_side_of(pull, corner) == side && driven->is_mover.items[point] &&
            vec3_distance(end, driven->targets.items[point]) < deepest) {
            move->to[point] = end;
        }
    }
}

/* Free cloth gives way to a pin, and a pin that was put on a surface stays there. */
void pulls_move_pins(const Driven *driven, const Move *move, double length)
{
    const TouchArray *pulls = &driven->response->sweeper->tangles.pulls;
    for (int index = 0; driven->movers.count > 0 && index < pulls->count; index++) {
        const Touch *pull = &pulls->items[index];
        for (int side = 0; side < 2 && pull->distance < -CROSSED_SHARE * pull->gap; side++) {
            if (touch_support(pull, move, side) == SUPPORT_PIN &&
                touch_support(pull, move, !side) != SUPPORT_NONE) {
                move_side(driven, move, pull, side, travel_of(pull, length));
            }
        }
    }
}

Vec3 pulls_drift(const Sweeper *sweeper, int object, Vec3 position, double length)
{
    const Tangles *tangles = &sweeper->tangles;
    Vec3 sum = {0};
    double total = 0;
    for (int index = 0; index < tangles->partings.count; index++) {
        const Parting *parting = &tangles->partings.items[index];
        int sign = (parting->objects[0] == object) - (parting->objects[1] == object);
        if (sign == 0 || parting->depth == 0) {
            continue;
        }
        double away = bounds_separation(parting->bounds, bounds_at(position));
        double weight = smoothstep(2 - away / (DRIFT_DEPTHS * parting->depth));
        bool is_shared = surfaces_is_soft(&sweeper->surfaces, parting->objects[sign > 0]);
        double travel = smaller(parting->depth, PULLING_SPEED * length) / (1 + is_shared);
        sum = vec3_add_scaled(sum, parting->way, sign * weight * travel);
        total += weight;
    }
    return vec3_scale(sum, 1 / larger(total, 1));
}
