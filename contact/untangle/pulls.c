#include "contact/untangle/pulls.h"

#include "contact/geometry/time_of_impact.h"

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
static double travel_of(const Contact *pull, double length)
{
    return smaller(CLEAR_SEPARATION * pull->gap - pull->distance, PULLING_SPEED * length);
}

static double parting_of(const Contact *pull, const Move *move)
{
    return contact_separation(pull, move->to) - contact_separation(pull, move->from);
}

Status pulls_add_terms(const ContactArray *pulls, const ContactSolver *solver, const Move *move,
                       double length, bool brakes, HostTerms *host)
{
    for (int index = 0; index < pulls->count; index++) {
        const Contact *pull = &pulls->items[index];
        double travel = travel_of(pull, length);
        double lag = travel - parting_of(pull, move);
        if (lag <= 0 && !brakes) {
            continue;
        }
        /* The secant of a force that levels off, which never overshoots. */
        double stiffness = STRONGEST_PULL * solver_unit_force(solver, move, pull) /
                           hypot(lag, smaller(travel, pull->gap));
        TRY(host_terms_add(host, pull->points, pull->weights,
                           vec3_scale(pull->normal, stiffness * lag),
                           sym3_outer(pull->normal, stiffness)));
    }
    return STATUS_OK;
}

static void move_side(const Kinematic *kinematic, const Move *move, const Contact *pull, int side,
                      double travel)
{
    double deepest = kinematic_deepest_offset(kinematic);
    Vec3 way = contact_push_on(pull, side);
    double lag = travel - parting_of(pull, move);
    for (int corner = 0; corner < 4 && lag > 0; corner++) {
        int point = pull->points[corner];
        Vec3 end = vec3_add_scaled(move->to[point], way, lag);
        if (contact_side_of(pull, corner) == side && kinematic->is_mover.items[point] &&
            vec3_distance(end, kinematic->targets.items[point]) < deepest) {
            move->to[point] = end;
        }
    }
}

/* Free cloth gives way to a pin, and a pin that was put on a surface stays there. */
void pulls_move_pins(const ContactArray *pulls, const Kinematic *kinematic, const Move *move,
                     double length)
{
    for (int index = 0; kinematic->movers.count > 0 && index < pulls->count; index++) {
        const Contact *pull = &pulls->items[index];
        for (int side = 0; side < 2 && pull->distance < -CROSSED_SHARE * pull->gap; side++) {
            if (contact_support(pull, move, side) == SUPPORT_PIN &&
                contact_support(pull, move, !side) != SUPPORT_NONE) {
                move_side(kinematic, move, pull, side, travel_of(pull, length));
            }
        }
    }
}

Vec3 pulls_drift(const Tangles *tangles, const Surfaces *surfaces, int object, Vec3 position,
                 double length)
{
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
        bool is_shared = surfaces_is_soft(surfaces, parting->objects[sign > 0]);
        double travel = smaller(parting->depth, PULLING_SPEED * length) / (1 + is_shared);
        sum = vec3_add_scaled(sum, parting->way, sign * weight * travel);
        total += weight;
    }
    return vec3_scale(sum, 1 / larger(total, 1));
}
