#include "cloth/contact/impact.h"

enum {
    /* Pairs share nodes, so one pass undoes some of itself. */
    PASSES = 2
};

/* m/s: a pair that is braked by less than this in a step would not bounce by a hair. */
static const double GENTLE_BRAKING = 0.002;

typedef struct Impacts {
    Response *response;
    const Move *move;
    const Vec3 *means;
    Vec3 *now;
    Vec3 *before;
} Impacts;

/* How much faster the pair parts in `velocities` than it did on average over the step. */
static inline double excess_parting(const Impacts *impacts, const Touch *touch,
                                    const Vec3 *velocities)
{
    Vec3 excess = {0};
    for (int corner = 0; corner < 4; corner++) {
        int point = touch->points[corner];
        if (point_is_free(impacts->move, point)) {
            excess = vec3_add_scaled(excess, vec3_sub(velocities[point], impacts->means[point]),
                                     touch->weights[corner]);
        }
    }
    return vec3_dot(touch->normal, excess);
}

static void find_bounces(void *context, int first, int end)
{
    const Impacts *impacts = context;
    for (int index = first; index < end; index++) {
        const Pair *pair = &impacts->response->pairs.items[index];
        impacts->response->bouncing.items[index] =
            pair->grip.push > 0 &&
            larger(excess_parting(impacts, &pair->touch, impacts->now),
                   -excess_parting(impacts, &pair->touch, impacts->before)) > GENTLE_BRAKING;
    }
}

/* Where `sign` times the excess is positive, an impulse takes it away. */
static void level(const Impacts *impacts, const Touch *touch, Vec3 *velocities, double sign)
{
    double excess = excess_parting(impacts, touch, velocities);
    if (sign * excess > GENTLE_BRAKING) {
        touch_part(touch, impacts->move, -excess, velocities);
    }
}

Status impacts_absorb(Response *response, const Move *move, Packed *packed)
{
    Impacts impacts = {response, move, packed->velocities[VELOCITY_MEAN].items,
                       packed->velocities[VELOCITY_NOW].items,
                       packed->velocities[VELOCITY_BEFORE].items};
    TRY(array_resize(&response->bouncing, response->pairs.count));
    bool any = true;
    for (int pass = 0; pass < PASSES && any; pass++) {
        response_run(response, find_bounces, &impacts);
        any = false;
        for (int index = 0; index < response->pairs.count; index++) {
            if (response->bouncing.items[index]) {
                level(&impacts, &response->pairs.items[index].touch, impacts.now, 1);
                level(&impacts, &response->pairs.items[index].touch, impacts.before, -1);
                any = true;
            }
        }
    }
    return STATUS_OK;
}
