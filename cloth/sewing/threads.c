#include "cloth/sewing/threads.h"

/* The share of `sewing.time` by which threads have shortened to nothing. */
static const double DRAWN_AT = 0.6;
/* N/m: enough to close a tight garment, and far too little to rip through a body's barrier. */
static const double STRONGEST_PULL = 100;
/* m: the stretch at which a thread pulls with 71% of that. */
static const double THREAD_GIVE = 0.004;

/* m: how much of a lag behind its schedule a thread takes in each frame, which is all of its pull.
 */
static const double TAKEN_IN = 0.03;

/* m/s: how fast a curl is drawn out. Snatched in one step, the edge whips round and twists; left
 * half open at the end of a frame, it is pulled sideways. */
static const double UNROLLING_SPEED = 0.4;

static const Cloth *cloth_of(const Model *model, const Packed *packed, const PackedThread *thread)
{
    return &model->cloths.items[packed_object_of(packed, thread->nodes[0])->id.index];
}

/* The pull over the stretch. The tangent would overshoot once the pull has levelled off. */
static double secant_stiffness(const PackedThread *thread, double stretch)
{
    return STRONGEST_PULL * thread->seam_length / hypot(stretch, THREAD_GIVE);
}

/* The share of their length that a cloth's threads have left. */
static double share_left(const Model *model, const Cloth *cloth, double time)
{
    return 1 - smoothstep(model_age(model, time) / (DRAWN_AT * cloth->sewing.time));
}

/* One that is longer than the input had it, as when its panel was moved clear, is not snatched. */
static double rest_length_of(const Model *model, const Packed *packed, const PackedThread *thread,
                             double time)
{
    const Cloth *cloth = cloth_of(model, packed, thread);
    double left = share_left(model, cloth, time);
    if (left == 0) {
        return 0;
    }
    double kept = left / share_left(model, cloth, packed->time);
    double length = larger(thread->start_length * left, (thread->length - TAKEN_IN) * kept);
    return smaller(length, thread->length);
}

/* A spring on the weighted sum of the points, which is `span` and longer than at rest by `stretch`.
 */
static Status add_spring(const int points[4], const double weights[4], Vec3 span, double stretch,
                         double along, HostTerms *host)
{
    if (stretch <= 0) {
        return STATUS_OK;
    }
    double length = vec3_length(span);
    double across = along * stretch / length;
    Sym3 stiffness =
        sym3_add(sym3_isotropic(across), sym3_outer(span, (along - across) / square(length)));
    return host_terms_add(host, points, weights, vec3_scale(span, -across), stiffness);
}

/* Pulls the weighted sum of the points in, until it is no longer than `rest_length`. */
static Status add_pull(const PackedThread *thread, const int points[4], const double weights[4],
                       Vec3 span, double rest_length, HostTerms *host)
{
    double stretch = vec3_length(span) - rest_length;
    return add_spring(points, weights, span, stretch, secant_stiffness(thread, stretch), host);
}

static Status add_thread(const PackedThread *thread, const Vec3 *positions, double rest_length,
                         HostTerms *host)
{
    Vec3 span = vec3_sub(positions[thread->nodes[0]], positions[thread->nodes[1]]);
    int points[4] = {thread->nodes[0], thread->nodes[1], -1, -1};
    double weights[4] = {1, -1, 0, 0};
    return add_pull(thread, points, weights, span, rest_length, host);
}

/* One hook may bear all of the cloth and its load. So its thread is as stiff as a seam across the
 * whole cloth, and like a pin, it never gives way. */
static Status add_hanger(const Cloth *cloth, const PackedThread *thread, const Vec3 *positions,
                         double rest_length, HostTerms *host)
{
    Vec3 span = vec3_sub(positions[thread->nodes[0]], positions[thread->nodes[1]]);
    int points[4] = {thread->nodes[0], thread->nodes[1], -1, -1};
    double weights[4] = {1, -1, 0, 0};
    double stiffness = STRONGEST_PULL * sqrt(reference_rest_area(cloth->reference)) / THREAD_GIVE;
    return add_spring(points, weights, span, vec3_length(span) - rest_length, stiffness, host);
}

static Status add_curl(const PackedThread *thread, const Vec3 *positions, double since_packed,
                       HostTerms *host)
{
    Vec3 fold = {0};
    for (int point = 0; point < 4; point++) {
        fold = vec3_add_scaled(fold, positions[thread->curl_nodes[point]],
                               thread->curl_weights[point]);
    }
    double left = larger(thread->curl_length - UNROLLING_SPEED * since_packed, 0);
    return add_pull(thread, thread->curl_nodes, thread->curl_weights, fold, left, host);
}

Status sewing_add_terms(const Model *model, const Packed *packed, const Vec3 *positions,
                        double time, HostTerms *host)
{
    for (int index = 0; index < packed->threads.count; index++) {
        const PackedThread *thread = &packed->threads.items[index];
        double rest_length = rest_length_of(model, packed, thread, time);
        TRY(thread->is_curled ? add_curl(thread, positions, time - packed->time, host)
                              : add_thread(thread, positions, rest_length, host));
    }
    for (int index = 0; index < packed->hangers.count; index++) {
        const PackedThread *thread = &packed->hangers.items[index].thread;
        TRY(add_hanger(cloth_of(model, packed, thread), thread, positions,
                       rest_length_of(model, packed, thread, time), host));
    }
    return STATUS_OK;
}
