/* Keyframe interpolation, as in appendix C of the glTF 2.0 specification. */
#include "mesh/character/clip.h"

#include <string.h>

/* Radians. Below this, an arc and its chord agree to a double's precision. */
static const double SMALLEST_ARC = 1e-5;

static double dot4(const double a[4], const double b[4])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/* Along the shorter arc (Shoemake 1985). Neither need be of unit length. `result` may be either. */
static void slerp(const double from[4], const double to[4], double fraction, double result[4])
{
    double from_length = sqrt(dot4(from, from));
    double to_length = sqrt(dot4(to, to));
    double from_share = 1 - fraction;
    double to_share = fraction;
    if (from_length > 0 && to_length > 0) {
        double cosine = dot4(from, to) / (from_length * to_length);
        double arc = acos(smaller(fabs(cosine), 1));
        if (arc > SMALLEST_ARC) {
            from_share = sin(arc * from_share) / sin(arc);
            to_share = sin(arc * to_share) / sin(arc);
        }
        from_share /= from_length;
        to_share /= copysign(to_length, cosine);
    }
    for (int k = 0; k < 4; k++) {
        result[k] = from_share * from[k] + to_share * to[k];
    }
}

/* The last key at or before `time`, or else the first. */
static int key_before(const float *times, int keys, double time)
{
    int low = 0;
    for (int high = keys; high - low > 1;) {
        int middle = low + (high - low) / 2;
        *(times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static void interpolate_linearly(const Track *track, const float *from, const float *to, double t,
                                 double *value)
{
    if (track->is_rotation) {
        slerp((double[]){from[0], from[1], from[2], from[3]},
              (double[]){to[0], to[1], to[2], to[3]}, t, value);
        return;
    }
    for (int k = 0; k < track->width; k++) {
        value[k] = from[k] + t * ((double)to[k] - from[k]);
    }
}

/* A Hermite spline. The first key's out-tangent follows it, and the second's in-tangent precedes.
 */
static void interpolate_cubically(int width, const float *from, const float *to, double t,
                                  double span, double *value)
{
    double eased = t * t * (3 - 2 * t);
    double leaving = span * t * square(1 - t);
    double arriving = span * t * t * (t - 1);
    for (int k = 0; k < width; k++) {
        value[k] = from[k] + eased * ((double)to[k] - from[k]) + leaving * from[k + width] +
                   arriving * to[k - width];
    }
}

static void sample_track(const Character *character, const Track *track, double time, double *value)
{
    const float *times = character->key_times.items + track->first_time;
    int key = key_before(times, track->keys, time);
    bool is_cubic = track->interpolation == INTERPOLATION_CUBIC;
    int stride = track->width * track_values_per_key(track);
    const float *from = character->key_values.items + track->first_value + key * stride +
                        (is_cubic ? track->width : 0);
    if (track->interpolation == INTERPOLATION_STEP || key == track->keys - 1 ||
        time <= times[key]) {
        for (int k = 0; k < track->width; k++) {
            value[k] = from[k];
        }
        return;
    }
    double span = (double)times[key + 1] - times[key];
    double t = (time - times[key]) / span;
    if (is_cubic) {
        interpolate_cubically(track->width, from, from + stride, t, span, value);
    } else {
        interpolate_linearly(track, from, from + stride, t, value);
    }
}

static void blend_from_rest(const Track *track, const double *rest, double share, double *value)
{
    if (track->is_rotation) {
        slerp(rest, value, share, value);
        return;
    }
    for (int k = 0; k < track->width; k++) {
        value[k] = rest[k] + share * (value[k] - rest[k]);
    }
}

void clip_sample(const Character *character, double time, double share, double *pose)
{
    const double *rest = character->rest_pose.items;
    memcpy(pose, rest, character->rest_pose.count * sizeof *pose);
    for (int index = 0; share > 0 && index < character->tracks.count; index++) {
        const Track *track = &character->tracks.items[index];
        sample_track(character, track, time, pose + track->target);
        if (share < 1) {
            blend_from_rest(track, rest + track->target, share, pose + track->target);
        }
    }
}
