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

/* m: how far the pull parts its sides in the step, if nothing resists. */
static double travel_of(const Touch *pull, double length)
{
    return smaller(CLEAR_SEPARATION * pull->gap - pull->distance, PULLING_SPEED * length);
}

static double parting_of(const Touch *pull, const Move *move)
{
    return touch_separation(pull, move->to) - touch_separation(pull, move->from);
}

Status pulls_add_terms(const Response *response, const Move *move, double length, HostTerms *host)
{
    const TouchArray *pulls = &response->sweeper->tangles.pulls;
    for (int index = 0; index < pulls->count; index++) {
        const Touch *pull = &pulls->items[index];
        double travel = travel_of(pull, length);
        double lag = travel - parting_of(pull, move);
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
    Vec3 way = vec3_scale(pull->normal, side == 0 ? 1 : -1);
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
