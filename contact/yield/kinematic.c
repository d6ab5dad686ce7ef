#include "contact/yield/kinematic.h"

/* m: a smaller offset is rounding. */
static const double NO_OFFSET = 1e-9;

/* m/s: every offset shrinks at this speed, which keeps squeezed cloth gripped. */
static const double PRESSING_SPEED = 0.15;
/* 1/s: one with room shrinks at this rate besides, so a dent is gone within a frame of its limb. */
static const double RECOVERY_RATE = 80;
/* m/s for each metre from the nearest point that squeezes: the most that this adds. Wrinkled cloth
 * touches only some of the skin that holds it, and the rest must not lunge through it. */
static const double OPENING_RATE = 25;

/* In gaps: how far a point comes back in an iteration. From where it has ceased to press,
 * that takes it no nearer than it may be. */
static const double PRESSING_BACK = 0.25;

/* The deepest dent, in thicknesses or as a share of the cloth's size, whichever is more. On a
 * garment it is about a limb's radius. */
static const double DEEPEST_THICKNESSES = 25;
static const double DEEPEST_SHARE = 0.08;

/* In thicknesses: no grip needs a deeper dent. */
static const double DEEPEST_GRIP = 12;

enum {
    MOST_PRESSING_SAMPLES = 512
};

void kinematic_free(Kinematic *kinematic)
{
    array_free(&kinematic->movers, &kinematic->is_mover, &kinematic->targets, &kinematic->offsets,
               &kinematic->marks, &kinematic->pressing);
    squeezes_free(&kinematic->squeezes);
    relief_free(&kinematic->relief);
}

Status kinematic_reset(Kinematic *kinematic, const Vec3Array *targets)
{
    TRY(array_copy(&kinematic->targets, targets));
    return array_resize_zeroed(&kinematic->offsets, targets->count);
}

Status kinematic_set_pins(Kinematic *kinematic, const IntArray *nodes)
{
    const Surfaces *surfaces = kinematic->surfaces;
    TRY(array_copy(&kinematic->movers, nodes));
    kinematic->pin_count = nodes->count;
    for (int index = surfaces->soft_count; index < surfaces->objects.count; index++) {
        const ContactObject *collider = &surfaces->objects.items[index];
        for (int point = 0; collider->moves && point < collider->shape.count; point++) {
            TRY(array_push(&kinematic->movers, collider->first_point + point));
        }
    }
    TRY(array_resize_zeroed(&kinematic->is_mover, surfaces->point_count));
    for (int index = 0; index < kinematic->movers.count; index++) {
        kinematic->is_mover.items[kinematic->movers.items[index]] = true;
    }
    return STATUS_OK;
}

/* What a loop over the movers needs. */
typedef struct MoverPass {
    const Kinematic *kinematic;
    const Move *move;
    double length; /* s, of the step */
} MoverPass;

static void for_movers(PoolTask *task, MoverPass pass)
{
    pool_run(pass.move->pool, pass.kinematic->movers.count, MOVERS_PER_CHUNK, task, &pass);
}

static void aim_movers(void *context, int first, int end)
{
    const MoverPass pass = *(const MoverPass *)context;
    for (int index = first; index < end; index++) {
        int point = pass.kinematic->movers.items[index];
        pass.move->to[point] =
            vec3_add(pass.kinematic->targets.items[point], pass.kinematic->offsets.items[point]);
    }
}

void kinematic_aim(Kinematic *kinematic, const Move *move)
{
    kinematic->squeezes.any = false;
    kinematic->has_yielded = false;
    visibility_forget(&kinematic->relief.visibility);
    for_movers(aim_movers, (MoverPass){kinematic, move, 0});
}

double kinematic_deepest_offset(const Kinematic *kinematic)
{
    double depth = 0;
    for (int index = 0; index < kinematic->surfaces->soft_count; index++) {
        const ContactObject *soft = &kinematic->surfaces->objects.items[index];
        depth = larger(depth,
                       larger(DEEPEST_THICKNESSES * soft->thickness, DEEPEST_SHARE * soft->span));
    }
    return depth;
}

static Status find_squeezes(Kinematic *kinematic, const ContactArray *contacts, const Move *move)
{
    return squeezes_find(&kinematic->squeezes, kinematic->surfaces, contacts, move,
                         kinematic->is_mover.items, kinematic->targets.items);
}

static Status relieve(Kinematic *kinematic, const ContactArray *contacts, const Move *move,
                      bool cloth_follows)
{
    ReliefJob job = {kinematic->surfaces,      contacts,     move, &kinematic->squeezes,
                     kinematic->targets.items, cloth_follows};
    kinematic->has_yielded |= kinematic->squeezes.any;
    return kinematic->squeezes.any ? relief_apply(&kinematic->relief, &job) : STATUS_OK;
}

/* Marks the kinematic points of the contacts that squeeze, and lists where some of them are. A
 * rigid body presses as a whole, and has its last node marked. */
static Status find_pressing(Kinematic *kinematic, const ContactArray *contacts, const Move *move)
{
    TRY(array_resize_zeroed(&kinematic->marks, kinematic->is_mover.count));
    kinematic->pressing.count = 0;
    const IntArray *squeezed = &kinematic->squeezes.contacts;
    for (int index = 0; index < squeezed->count; index++) {
        const Contact *contact = &contacts->items[squeezed->items[index]];
        Squeeze squeeze = contact_squeeze(&kinematic->squeezes, contact);
        for (int corner = 0; corner < 4; corner++) {
            int point = contact->points[corner];
            if (point_is_held(move, point)) {
                kinematic->marks.items[point_rigid(move, point)->end - 1] = true;
            } else if (kinematic->is_mover.items[point] && !kinematic->marks.items[point] &&
                       (point < move->node_count || squeeze == SQUEEZE_BY_COLLIDERS)) {
                kinematic->marks.items[point] = true;
                TRY(array_push(&kinematic->pressing, move->to[point]));
            }
        }
    }
    return STATUS_OK;
}

static double distance_to_pressing(const Kinematic *kinematic, const Move *move, int point)
{
    const Vec3Array *pressing = &kinematic->pressing;
    int marked = point_is_held(move, point) ? point_rigid(move, point)->end - 1 : point;
    double least = kinematic->marks.items[marked] ? 0 : INFINITY;
    for (int index = 0; least > 0 && index < pressing->count;
         index += 1 + pressing->count / MOST_PRESSING_SAMPLES) {
        least =
            smaller(vec3_length_squared(vec3_sub(pressing->items[index], move->to[point])), least);
    }
    return sqrt(least);
}

static void shrink_offsets(void *context, int first, int end)
{
    const Kinematic *kinematic = ((const MoverPass *)context)->kinematic;
    const Move *move = ((const MoverPass *)context)->move;
    double length = ((const MoverPass *)context)->length;
    double lost_share = 1 - exp(-RECOVERY_RATE * length);
    for (int index = first; index < end; index++) {
        int point = kinematic->movers.items[index];
        Vec3 offset = vec3_sub(move->to[point], kinematic->targets.items[point]);
        double depth = vec3_length(offset);
        if (depth > 0) {
            double opening = OPENING_RATE * distance_to_pressing(kinematic, move, point) * length;
            double kept = depth - PRESSING_SPEED * length - smaller(lost_share * depth, opening);
            move->to[point] =
                vec3_add_scaled(kinematic->targets.items[point], offset, larger(kept / depth, 0));
        }
    }
}

/* Squeezed cloth goes with one side or the other, or slides between them. */
static void carry_squeezed(const Kinematic *kinematic, const Move *move)
{
    for (int node = 0; kinematic->squeezes.any && node < move->node_count; node++) {
        if (kinematic->squeezes.nodes.items[node] != SQUEEZE_NONE && point_is_free(move, node)) {
            const Vec3 *shifts = kinematic->squeezes.pinches.items[node].shifts;
            Vec3 first = vec3_add(move->from[node], shifts[0]);
            Vec3 span = vec3_sub(shifts[1], shifts[0]);
            double squared = vec3_length_squared(span);
            double share =
                squared > 0 ? vec3_dot(span, vec3_sub(move->to[node], first)) / squared : 0;
            move->to[node] = vec3_add_scaled(first, span, clamped(share, 0, 1));
        }
    }
}

Status kinematic_make_room(Kinematic *kinematic, const ContactArray *contacts, const Move *move)
{
    if (kinematic->movers.count == 0) {
        return STATUS_OK;
    }
    TRY(find_squeezes(kinematic, contacts, move));
    return relieve(kinematic, contacts, move, true);
}

Status kinematic_recover(Kinematic *kinematic, const ContactArray *contacts, const Move *move,
                         double length)
{
    if (!kinematic->has_offsets) {
        return STATUS_OK;
    }
    TRY(find_squeezes(kinematic, contacts, move));
    carry_squeezed(kinematic, move);
    TRY(find_pressing(kinematic, contacts, move));
    for_movers(shrink_offsets, (MoverPass){kinematic, move, length});
    contacts_measure(contacts, move);
    TRY(kinematic_make_room(kinematic, contacts, move));
    contacts_measure(contacts, move);
    return STATUS_OK;
}

bool kinematic_collider_moves(const Kinematic *kinematic, const Move *move)
{
    for (int index = kinematic->pin_count; index < kinematic->movers.count; index++) {
        int point = kinematic->movers.items[index];
        if (vec3_distance(move->from[point], move->to[point]) > NO_OFFSET) {
            return true;
        }
    }
    return false;
}

typedef struct PressingBack {
    const Kinematic *kinematic;
    const Move *move;
    int first_mover;
    double most; /* m */
} PressingBack;

static void press_movers_back(void *context, int first, int end)
{
    const PressingBack pass = *(const PressingBack *)context;
    for (int index = first; index < end; index++) {
        int point = pass.kinematic->movers.items[pass.first_mover + index];
        Vec3 offset = vec3_sub(pass.move->to[point], pass.kinematic->targets.items[point]);
        Vec3 earlier = pass.kinematic->offsets.items[point];
        if (vec3_length_squared(offset) > vec3_length_squared(earlier) &&
            !point_rigid(pass.move, point)) {
            double depth = vec3_length(offset);
            double back = smaller(depth - vec3_length(earlier), pass.most);
            pass.move->to[point] = vec3_add_scaled(pass.move->to[point], offset, -back / depth);
        }
    }
}

/* Points give way to iterates that are far from solved, too. Unless they took back what their
 * dents have gained, a jolt would open a grip for the rest of its step. */
static void press_back(const Kinematic *kinematic, const Move *move, bool pins_are_pulled)
{
    PressingBack pass = {kinematic, move, pins_are_pulled ? kinematic->pin_count : 0,
                         PRESSING_BACK * kinematic->surfaces->thinnest};
    pool_run(move->pool, kinematic->movers.count - pass.first_mover, MOVERS_PER_CHUNK,
             press_movers_back, &pass);
}

Status kinematic_give_way(Kinematic *kinematic, const ContactArray *contacts, const Move *move,
                          bool pins_are_pulled)
{
    if (kinematic->has_yielded) {
        press_back(kinematic, move, pins_are_pulled);
    }
    contacts_measure(contacts, move);
    TRY(find_squeezes(kinematic, contacts, move));
    return relieve(kinematic, contacts, move, false);
}

typedef struct Arrival {
    const Kinematic *kinematic;
    const Vec3 *points;
} Arrival;

static void keep_offsets(void *context, int first, int end, void *count)
{
    const Kinematic *kinematic = ((const Arrival *)context)->kinematic;
    const Vec3 *points = ((const Arrival *)context)->points;
    int off = 0;
    for (int index = first; index < end; index++) {
        int point = kinematic->movers.items[index];
        Vec3 offset = vec3_sub(points[point], kinematic->targets.items[point]);
        bool is_off = vec3_length_squared(offset) > square(NO_OFFSET);
        kinematic->offsets.items[point] = is_off ? offset : (Vec3){0};
        off += is_off;
    }
    *(double *)count = off;
}

void kinematic_arrive(Kinematic *kinematic, Pool *pool, const Vec3 *points)
{
    Arrival arrival = {kinematic, points};
    double off = 0;
    pool_sum(pool, kinematic->movers.count, MOVERS_PER_CHUNK, keep_offsets, &arrival, &off);
    kinematic->has_offsets = off > 0;
}

static bool is_unexpected(const Kinematic *kinematic, int point)
{
    const Surfaces *surfaces = kinematic->surfaces;
    int object = surfaces_object_of(surfaces, point);
    return !surfaces_is_soft(surfaces, object)
               ? !surfaces->objects.items[object].deforms
               : kinematic->squeezes.any && kinematic->squeezes.nodes.items[point] != SQUEEZE_NONE;
}

int kinematic_far_off(const Kinematic *kinematic)
{
    int farthest = -1;
    double longest = square(DEEPEST_GRIP * kinematic->surfaces->thickest);
    for (int index = 0; kinematic->has_offsets && index < kinematic->movers.count; index++) {
        int point = kinematic->movers.items[index];
        double length = vec3_length_squared(kinematic->offsets.items[point]);
        if (length > longest && is_unexpected(kinematic, point)) {
            longest = length;
            farthest = point;
        }
    }
    return farthest;
}
