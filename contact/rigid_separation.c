#include "contact/rigid_separation.h"

#include "base/math/eigen3.h"
#include "base/sort.h"
#include "contact/rigid_move.h"

enum {
    MOST_ROUNDS = 12,
    /* It takes about a pass for each layer of a stack. Demands that are not met after these
     * conflict, as in a tight fit. They are then halved, and at last dropped. */
    MOST_PASSES = 400,
    MOST_HALVINGS = 4,
    MOST_ATTEMPTS = 8,
};

/* Shares of the gap: about where a light load rests, and how much of that may be lacking. */
static const double RESTING = 0.99;
static const double SLACK = 0.001;

/* A share of its thickness. A body is searched as if it were smaller by this, so that faces which
 * lie in one another have a side. */
static const double INSET = 0.01;

/* One that still crosses something is made smaller by this factor at a time, but by no more than
 * this share of the radius of its mass along its thinnest axis. What lies deeper is left to the
 * untangler. */
static const double INSET_GROWTH = 1.5;
static const double DEEPEST_INSET = 1.5;

/* A pair whose normal has a greater cosine with the way up has an upper side. */
static const double UPWARD_COSINE = 0.3;

/* Asks that the first object be shifted from the second by `lack` along the normal. */
typedef struct Demand {
    int objects[2];
    double shares[2]; /* that each takes of it */
    Vec3 normal;
    double lack;   /* m */
    double gap;    /* m */
    bool is_unmet; /* in the last pass */
} Demand;

typedef struct Spacer {
    Detector *detector;
    const Surfaces *surfaces;
    Vec3 up;
    const Vec3 *points;
    ByteArray moves;    /* by object, as are the next three */
    ByteArray is_stuck; /* in something, with no way out that a shift could find */
    Vec3Array shifts;
    DoubleArray depths; /* m: of a body's inset */
    Vec3Array shapes;   /* by point, as are the next two: with the least inset */
    Vec3Array starts;   /* with the inset that it takes to cross nothing */
    Vec3Array ends;
    ContactArray contacts;
    KeyedArray pairs;
    ARRAY(Demand) demands;
} Spacer;

static void spacer_free(Spacer *spacer)
{
    array_free(&spacer->moves, &spacer->is_stuck, &spacer->shifts, &spacer->depths, &spacer->shapes,
               &spacer->starts, &spacer->ends, &spacer->contacts, &spacer->pairs, &spacer->demands);
}

/* Weighted by the faces' angles, so that it does not matter how they are cut. At a corner it is
 * longer, so that they all move by about one. */
static Vec3 normal_at(const Tessellation *tessellation, const Vec3 *points, int point)
{
    Vec3 sum = {0};
    double angles = 0;
    const Fans *fans = &tessellation->fans;
    for (int entry = fans->starts.items[point]; entry < fans->starts.items[point + 1]; entry++) {
        const int *corners = tessellation->faces.items[fans->faces.items[entry]].corners;
        int own = (corners[1] == point) + 2 * (corners[2] == point);
        Vec3 next = vec3_sub(points[corners[(own + 1) % 3]], points[point]);
        Vec3 last = vec3_sub(points[corners[(own + 2) % 3]], points[point]);
        Vec3 across = vec3_cross(next, last);
        double angle = atan2(vec3_length(across), vec3_dot(next, last));
        sum = vec3_add_scaled(sum, vec3_unit(across), angle);
        angles += angle;
    }
    const double longest = 2;
    return vec3_scale(vec3_unit(sum),
                      angles < longest * vec3_length(sum) ? angles / vec3_length(sum) : longest);
}

/* An open body has no inside, and is taken to lie on what it is in. */
static void inset_body(Spacer *spacer, int object, double depth)
{
    const ContactObject *body = &spacer->surfaces->objects.items[object];
    spacer->depths.items[object] = depth;
    const Vec3 *points = spacer->points + body->first_point;
    for (int point = 0; point < body->tessellation.point_count; point++) {
        Vec3 way = body->outward != 0
                       ? vec3_scale(normal_at(&body->tessellation, points, point), -body->outward)
                       : spacer->up;
        spacer->starts.items[body->first_point + point] =
            vec3_add_scaled(points[point], way, depth);
    }
}

static Status begin(Spacer *spacer, const NodeOrigin *origins)
{
    const Surfaces *surfaces = spacer->surfaces;
    TRY(array_append(&spacer->starts, spacer->points, surfaces->point_count));
    TRY(array_resize_zeroed(&spacer->shifts, surfaces->objects.count));
    TRY(array_resize_zeroed(&spacer->depths, surfaces->objects.count));
    TRY(array_resize_zeroed(&spacer->is_stuck, surfaces->objects.count));
    TRY(array_resize_zeroed(&spacer->moves, surfaces->objects.count));
    for (int index = 0; index < surfaces->soft_count; index++) {
        const ContactObject *object = &surfaces->objects.items[index];
        bool moves = object->is_rigid;
        for (int point = 0; moves && point < object->tessellation.point_count; point++) {
            moves = !origins[object->first_point + point].is_pinned;
        }
        spacer->moves.items[index] = moves;
        if (object->is_rigid) {
            inset_body(spacer, index, INSET * object->thickness);
        }
    }
    return array_copy(&spacer->shapes, &spacer->starts);
}

static double deepest_inset(const Spacer *spacer, const ContactObject *body)
{
    int end = body->first_point + body->tessellation.point_count;
    double thinnest =
        1 / sym3_largest_eigenvalue(mass_spread(spacer->points + end - MASS_NODES).inverse);
    return body->outward != 0 ? DEEPEST_INSET * sqrt(thinnest / MASS_NODES) : 0;
}

static int object_of_side(const Spacer *spacer, const Contact *contact, int side)
{
    return surfaces_object_of(spacer->surfaces, contact->points[side == 0 ? 0 : 3]);
}

/* Of two objects, the later if it moves, and else the earlier. */
static int later_mover(const Spacer *spacer, const int objects[2])
{
    int later = int_max(objects[0], objects[1]);
    return spacer->moves.items[later] ? later : int_min(objects[0], objects[1]);
}

/* Cloth has no inside to come out of, and a plane has a side at any depth. */
static void flag_pair(const Spacer *spacer, const int objects[2], ByteArray *is_crossed)
{
    int later = later_mover(spacer, objects);
    int other = objects[0] + objects[1] - later;
    const ContactObject *own = &spacer->surfaces->objects.items[other];
    bool counts = surfaces_is_soft(spacer->surfaces, other) ? own->is_rigid : !own->is_plane;
    is_crossed->items[later] |= spacer->moves.items[later] && counts;
}

/* Flags the bodies that cross another or a mesh collider; of two, the later. */
static Status flag_crossed(Spacer *spacer, ByteArray *is_crossed)
{
    SCOPED(exemptions_free) Exemptions found = {0};
    TRY(exemptions_find(&found, &spacer->detector->search, spacer->starts.items, FIND_ALL, NULL));
    TRY(array_resize_zeroed(is_crossed, spacer->surfaces->objects.count));
    for (int index = 0; index < found.intersections.count; index++) {
        flag_pair(spacer, found.intersections.items[index].objects, is_crossed);
    }
    for (int index = 0; index < found.contacts.count; index++) {
        const Contact *contact = &found.contacts.items[index];
        flag_pair(spacer,
                  (int[]){object_of_side(spacer, contact, 0), object_of_side(spacer, contact, 1)},
                  is_crossed);
    }
    return STATUS_OK;
}

/* A body that then grows back to its size meets what it crossed from the right side. */
static Status shrink_crossed(Spacer *spacer)
{
    SCRATCH ByteArray is_crossed = {0};
    for (bool shrinks = true; shrinks;) {
        shrinks = false;
        TRY(flag_crossed(spacer, &is_crossed));
        for (int index = 0; index < spacer->surfaces->soft_count; index++) {
            double depth =
                is_crossed.items[index]
                    ? smaller(INSET_GROWTH * spacer->depths.items[index],
                              deepest_inset(spacer, &spacer->surfaces->objects.items[index]))
                    : 0;
            if (depth > spacer->depths.items[index]) {
                inset_body(spacer, index, depth);
                shrinks = true;
            }
        }
    }
    for (int index = 0; index < spacer->surfaces->soft_count; index++) {
        if (is_crossed.items[index]) {
            inset_body(spacer, index, INSET * spacer->surfaces->objects.items[index].thickness);
        }
    }
    return STATUS_OK;
}

/* Whether that side is soft, and lies on the other or beside it. */
static bool rides(const Spacer *spacer, const Contact *contact, int side)
{
    int object = object_of_side(spacer, contact, side);
    return surfaces_is_soft(spacer->surfaces, object) &&
           !spacer->surfaces->objects.items[object].is_rigid &&
           vec3_dot(contact_push_on(contact, side), spacer->up) > -UPWARD_COSINE;
}

/* The upper side gives way if it can, so that a stack only rises. */
static Status add_demand(Spacer *spacer, const Contact *contact)
{
    Demand demand = {
        .objects = {object_of_side(spacer, contact, 0), object_of_side(spacer, contact, 1)},
        .normal = contact->normal,
        .lack = RESTING * contact->gap - contact_separation(contact, spacer->points),
        .gap = contact->gap,
    };
    double rise = vec3_dot(contact->normal, spacer->up);
    double share = fabs(rise) > UPWARD_COSINE ? rise > 0 : 0.5;
    share = !spacer->moves.items[demand.objects[1]]
                ? 1
                : share * spacer->moves.items[demand.objects[0]];
    demand.shares[0] = share;
    demand.shares[1] = share - 1;
    return array_push(&spacer->demands, demand);
}

/* Only each two objects' closest pair counts in a round: the others would push askew. */
static Status add_demands(Spacer *spacer)
{
    const Contact *contacts = spacer->contacts.items;
    KeyedArray *pairs = &spacer->pairs;
    pairs->count = 0;
    for (int index = 0; index < spacer->contacts.count; index++) {
        const Contact *contact = &contacts[index];
        int first = object_of_side(spacer, contact, 0);
        int second = object_of_side(spacer, contact, 1);
        if ((spacer->moves.items[first] || spacer->moves.items[second]) &&
            !rides(spacer, contact, 0) && !rides(spacer, contact, 1)) {
            TRY(array_push(pairs, (Keyed){pair_key(first, second), index}));
        }
    }
    TRY(sort_keyed(pairs));
    for (int first = 0, end = 0; first < pairs->count; first = end) {
        end = keyed_run_end(pairs, first);
        const Contact *closest = &contacts[pairs->items[first].value];
        for (int entry = first + 1; entry < end; entry++) {
            const Contact *other = &contacts[pairs->items[entry].value];
            closest = other->distance < closest->distance ? other : closest;
        }
        TRY(add_demand(spacer, closest));
    }
    return STATUS_OK;
}

/* Returns whether it moved anything. */
static bool meet_demand(Spacer *spacer, Demand *demand)
{
    Vec3 *shifts[2] = {&spacer->shifts.items[demand->objects[0]],
                       &spacer->shifts.items[demand->objects[1]]};
    double lack = demand->lack - vec3_dot(demand->normal, vec3_sub(*shifts[0], *shifts[1]));
    demand->is_unmet = lack > SLACK * demand->gap;
    for (int side = 0; side < 2 && demand->is_unmet; side++) {
        *shifts[side] = vec3_add_scaled(*shifts[side], demand->normal, demand->shares[side] * lack);
    }
    return demand->is_unmet;
}

static bool meet_demands(Spacer *spacer)
{
    bool moves = true;
    for (int pass = 0; moves && pass < MOST_PASSES; pass++) {
        moves = false;
        for (int index = 0; index < spacer->demands.count; index++) {
            moves |= meet_demand(spacer, &spacer->demands.items[index]);
        }
    }
    return !moves;
}

static void lower_demands(Spacer *spacer, int attempt)
{
    for (int index = 0; index < spacer->demands.count; index++) {
        Demand *demand = &spacer->demands.items[index];
        if (demand->is_unmet) {
            int later = later_mover(spacer, demand->objects);
            spacer->is_stuck.items[later] =
                spacer->depths.items[later] >
                INSET * spacer->surfaces->objects.items[later].thickness;
            demand->lack = smaller(demand->lack, attempt < MOST_HALVINGS ? demand->lack / 2 : 0);
        }
    }
}

/* Demands that conflict lift each other without end, so each attempt starts where the last did. */
static Status settle_demands(Spacer *spacer, bool *has_moved)
{
    SCRATCH Vec3Array before = {0};
    TRY(array_copy(&before, &spacer->shifts));
    for (int attempt = 0; attempt < MOST_ATTEMPTS && !meet_demands(spacer); attempt++) {
        lower_demands(spacer, attempt);
        TRY(array_copy(&spacer->shifts, &before));
    }
    *has_moved = false;
    for (int object = 0; object < before.count; object++) {
        *has_moved |= vec3_distance(before.items[object], spacer->shifts.items[object]) > 0;
    }
    return STATUS_OK;
}

/* Of an object as it is shifted, with half of its thickness round it. */
static Bounds shifted_bounds(const Spacer *spacer, int index)
{
    const ContactObject *object = &spacer->surfaces->objects.items[index];
    Bounds own = bounds_of(spacer->points + object->first_point, object->tessellation.point_count);
    Vec3 shift = spacer->shifts.items[index];
    return bounds_grown((Bounds){vec3_add(own.low, shift), vec3_add(own.high, shift)},
                        object->thickness / 2);
}

/* m: how far one box must go along a unit vector to be clear of another. */
static double way_out(Bounds own, Bounds other, Vec3 way)
{
    Vec3 ahead = vec3_sub(other.high, own.low);
    Vec3 behind = vec3_sub(other.low, own.high);
    const double lengths[3] = {(way.x > 0 ? ahead.x : behind.x) / way.x,
                               (way.y > 0 ? ahead.y : behind.y) / way.y,
                               (way.z > 0 ? ahead.z : behind.z) / way.z};
    return smaller(smaller(fabs(lengths[0]), fabs(lengths[1])), fabs(lengths[2]));
}

/* A body that lies exactly in another has no side to come out by, so it goes on top. */
static void lift_stuck(Spacer *spacer, int stuck)
{
    for (int other = 0; other < stuck; other++) {
        if (!spacer->surfaces->objects.items[other].is_rigid) {
            continue;
        }
        Bounds own = shifted_bounds(spacer, stuck);
        Bounds under = shifted_bounds(spacer, other);
        double thickness = spacer->surfaces->objects.items[stuck].thickness;
        if (bounds_separation(bounds_grown(own, -thickness), under) <= 0) {
            spacer->shifts.items[stuck] = vec3_add_scaled(spacer->shifts.items[stuck], spacer->up,
                                                          way_out(own, under, spacer->up));
        }
    }
}

static void shift_bodies(const Spacer *spacer, Vec3 *points)
{
    for (int index = 0; index < spacer->surfaces->soft_count; index++) {
        const ContactObject *object = &spacer->surfaces->objects.items[index];
        Vec3 *own = points + object->first_point;
        for (int point = 0; spacer->moves.items[index] && point < object->tessellation.point_count;
             point++) {
            own[point] = vec3_add(own[point], spacer->shifts.items[index]);
        }
    }
}

/* From the start, so that what a body has been shifted through is found too. */
static Status search(Spacer *spacer)
{
    TRY(array_copy(&spacer->ends, &spacer->shapes));
    shift_bodies(spacer, spacer->ends.items);
    return pair_search_run(&spacer->detector->search, spacer->starts.items, spacer->ends.items, 1,
                           &spacer->contacts);
}

static void carry_riders(const Spacer *spacer, const NodeOrigin *origins, Vec3 *points)
{
    for (int index = 0; index < spacer->contacts.count; index++) {
        const Contact *contact = &spacer->contacts.items[index];
        for (int corner = 0; corner < 4; corner++) {
            int side = contact_side_of(contact, corner);
            int point = contact->points[corner];
            int body = object_of_side(spacer, contact, !side);
            if (spacer->moves.items[body] && rides(spacer, contact, side) &&
                !origins[point].is_pinned) {
                points[point] = vec3_add(spacer->starts.items[point], spacer->shifts.items[body]);
            }
        }
    }
}

Status separate_rigid(Detector *detector, const NodeOrigin *origins, Vec3 up, Vec3 *points)
{
    const Surfaces *surfaces = &detector->surfaces;
    if (!surfaces_have_rigid(surfaces)) {
        return STATUS_OK;
    }
    SCOPED(spacer_free)
    Spacer spacer = {
        .detector = detector, .surfaces = surfaces, .up = vec3_unit(up), .points = points};
    TRY(begin(&spacer, origins));
    TRY(shrink_crossed(&spacer));
    bool has_moved = true;
    for (int round = 0; has_moved && round < MOST_ROUNDS; round++) {
        TRY(search(&spacer));
        TRY(add_demands(&spacer));
        TRY(settle_demands(&spacer, &has_moved));
    }
    for (int object = 0; object < surfaces->soft_count; object++) {
        if (spacer.is_stuck.items[object]) {
            lift_stuck(&spacer, object);
        }
    }
    carry_riders(&spacer, origins, points);
    shift_bodies(&spacer, points);
    return STATUS_OK;
}
