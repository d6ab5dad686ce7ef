/* BDF2's local error goes with the second difference of velocity. For a vibration, that is the
 * speed times the square of the phase that a step spans. */
#include "simulation/step/local_error.h"

/* Radians in a step. At the first, a period is 1% long and keeps 99% of the motion, which a swing
 * or a spin needs since it goes on for many. At the second it keeps 93%. */
static const double SPIN_PHASE = 0.15;
static const double DEFORMATION_PHASE = 0.35;

/* Errors that are allowed besides. The first, in m/s, moves nothing by a cloth's thickness in a
 * frame; the second is in radians a second. */
static const double UNSEEN_SPEED = 0.005;
static const double UNSEEN_SPIN = 0.05;

/* A share of the usual step that follows the swing of a centimetre. What is quicker is an impact.
 */
static const double SWINGING_STEP = 1.0 / 4;
/* A share of the shortest step, which bounds what any spin can cost. */
static const double SPINNING_STEP = 1.0 / 8;
/* Radians in such a step. At 0.33, a tumbling brick gains 10% of its energy in 500. */
static const double WIDEST_TURN = 0.25;

/* m: how far an object may go past the drift in a step that is longer than usual, on the mean, and
 * how far any node may. Contact is found along straight lines. */
static const double MEAN_SHIFT = 0.005;
static const double LONGEST_SHIFT = 0.02;

/* Sums over an object, each of a mass times a square. */
typedef struct Sums {
    double mass;
    double speed;
    double passing; /* of speed past the drift */
    double error;
    double spin_error;
    double spin_allowed;
    double turning; /* of angular velocity, as far as the motion is rigid */
    double fastest; /* no sum, and no mass */
} Sums;

typedef struct BodyPass {
    const Scheme *scheme;
    const Packed *packed;
    const Vec3 *ends;
    Vec3 centre;
    Vec3 drift;
} BodyPass;

typedef struct Motions {
    Momenta motion;
    Momenta error;
    double passing;
    double fastest; /* a squared speed to the 8th power, so that a sum is about the greatest */
} Motions;

static void sum_motions(void *context, const int *nodes, int count, void *sum)
{
    const BodyPass *pass = context;
    const Scheme *scheme = pass->scheme;
    const Packed *packed = pass->packed;
    double ratio = scheme->last_length > 0 ? scheme->length / scheme->last_length : 0;
    double scale = scheme->last_length > 0 ? 2 * ratio / (1 + ratio) : 1;
    Motions motions = {0};
    for (const int *node = nodes; node < nodes + count; node++) {
        Vec3 arm = vec3_sub(pass->ends[*node], pass->centre);
        Vec3 velocity = integrator_velocity(scheme, packed, *node, pass->ends[*node]);
        Vec3 now = packed->velocities[VELOCITY_NOW].items[*node];
        Vec3 last_change = vec3_sub(now, packed->velocities[VELOCITY_BEFORE].items[*node]);
        Vec3 difference = vec3_add_scaled(vec3_sub(velocity, now), last_change, -ratio);
        momenta_add(&motions.motion, packed->masses.items[*node], arm, velocity);
        momenta_add(&motions.error, packed->masses.items[*node], arm,
                    vec3_scale(difference, packed->fixed.items[*node] ? 0 : scale));
        double passing = vec3_length_squared(vec3_sub(velocity, pass->drift));
        motions.passing += packed->masses.items[*node] * passing;
        motions.fastest = larger(motions.fastest, passing);
    }
    motions.fastest = pow(motions.fastest, 8);
    *(Motions *)sum = motions;
}

static void add_body(const Scheme *scheme, const Packed *packed, const Bodies *bodies,
                     const Body *body, const Vec3 *ends, Vec3 drift, bool lets_go, Sums *sums)
{
    BodyPass pass = {scheme, packed, ends, body->centre, drift};
    Motions motions = {0};
    body_sum(bodies, body, sum_motions, &pass, &motions);
    Momenta motion = motions.motion;
    Momenta error = motions.error;
    sums->fastest = larger(sums->fastest, pow(motions.fastest, 1.0 / 8));
    MotionParts parts = body_parts_of(body, &motion);
    double rigidity = parts.spin > 0 ? parts.spin / (parts.spin + parts.deformation) : 0;
    sums->mass += body->mass;
    sums->speed += motion.squares;
    sums->passing += motions.passing;
    sums->error += error.squares;
    sums->spin_error += body_parts_of(body, &error).spin;
    /* The spin of a body that flaps is no more exact than its flapping. */
    sums->spin_allowed += square(square(SPIN_PHASE)) * parts.spin + parts.deformation +
                          body->mass * square(UNSEEN_SPIN * body_radius(body));
    bool is_solved_for = body->freedom != FREEDOM_NONE || lets_go;
    sums->turning += is_solved_for * body->mass * square(rigidity) *
                     vec3_length_squared(body_spin_of(body, motion.angular));
}

static double length_for(const Sums *sums, const PackedObject *object, double length,
                         StepRange range)
{
    double speed = sqrt(sums->speed / sums->mass);
    double allowed = square(DEFORMATION_PHASE) * speed + larger(object->rippling, UNSEEN_SPEED);
    double deforming = length * sqrt(allowed / sqrt(sums->error / sums->mass));
    double spinning = length * sqrt(sqrt(sums->spin_allowed / sums->spin_error));
    double turning = SPIN_PHASE / sqrt(sums->turning / sums->mass);
    double shifting =
        smaller(MEAN_SHIFT / sqrt(sums->passing / sums->mass), LONGEST_SHIFT / sqrt(sums->fastest));
    double longest = smaller(smaller(object->longest_step, range.longest), shifting);
    deforming = clamped(deforming, smaller(object->shortest_step, range.usual),
                        larger(longest, range.usual));
    return smaller(
        larger(smaller(deforming, larger(spinning, SWINGING_STEP * range.usual)), range.shortest),
        larger(turning, SPINNING_STEP * range.shortest));
}

double local_error_fastest_spin(double shortest)
{
    return WIDEST_TURN / (SPINNING_STEP * shortest);
}

double local_error_length(const Scheme *scheme, const Packed *packed, const Bodies *bodies,
                          const Vec3 *ends, Vec3 drift, StepRange range)
{
    double length = range.longest;
    /* The spin that pins give a body needs no short steps, unless it is to go on from there. */
    bool lets_go = false;
    for (int pin = 0; pin < packed->pins.count; pin++) {
        lets_go |= isfinite(packed->pins.items[pin].group->until);
    }
    const Body *body = bodies->list.items;
    for (int object = 0; object < packed->objects.count; object++) {
        Sums sums = {0};
        /* What bounces must not meet a thing that stands still in a long step. */
        Vec3 own = packed->objects.items[object].rippling > 0 ? drift : (Vec3){0};
        for (; body < bodies->list.items + bodies->list.count && body->object == object; body++) {
            add_body(scheme, packed, bodies, body, ends, own, lets_go, &sums);
        }
        if (sums.mass > 0) {
            length = smaller(
                length, length_for(&sums, &packed->objects.items[object], scheme->length, range));
        }
    }
    return length;
}
