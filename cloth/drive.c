#include "cloth/drive.h"

/* m: how far cloth of pin weight 0.5 sags under the earth's gravity. It then swings about its
 * target twice a second, so it follows a body's pose and lags its gestures. */
static const double HALF_HELD_SAG = 0.05;
static const double EARTH_GRAVITY = 9.81; /* m/s^2 */
/* This sags by 0.02 mm. A stiffer spring would look the same, and only slow the solver. */
static const double STIFFEST_WEIGHT = 0.98;
/* Of critical damping: one small overshoot, and no wobble. */
static const double DAMPING_RATIO = 0.5;

void drive_free(Drive *drive)
{
    array_free(&drive->starts);
    array_free(&drive->ends);
    array_free(&drive->pin_weights);
}

static Vec3 blend_points(const Vec3Array *points, const int positions[3], const double weights[3])
{
    Vec3 sum = {0};
    for (int corner = 0; corner < 3; corner++) {
        sum = vec3_add_scaled(sum, points->items[positions[corner]], weights[corner]);
    }
    return sum;
}

PinTarget drive_target(const Drive *drive, const int positions[3], const double weights[3],
                       Vec3 still)
{
    PinTarget target = {.time = drive->time, .start = still};
    if (drive->starts.count > 0) {
        target.start = blend_points(&drive->starts, positions, weights);
        Vec3 end = blend_points(&drive->ends, positions, weights);
        target.velocity = vec3_scale(vec3_sub(end, target.start), 1 / drive->length);
    }
    for (int corner = 0; corner < 3 && drive->pin_weights.count > 0; corner++) {
        target.weight += weights[corner] * drive->pin_weights.items[positions[corner]];
    }
    return target;
}

PinSpring pin_spring(double weight)
{
    double held = smaller(weight, STIFFEST_WEIGHT);
    double frequency = sqrt(EARTH_GRAVITY / HALF_HELD_SAG) * held / (1 - held);
    return (PinSpring){square(frequency), 2 * DAMPING_RATIO * frequency};
}
