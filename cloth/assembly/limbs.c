#include "cloth/assembly/limbs.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "spatial/nearest.h"

/* A limb is at least this share of the longest way from the middle. */
static const double SHORTEST_LIMB = 0.15;
/* And its mean girth is at most this many times its length, unlike the hips of a dress form. */
static const double STOUTEST_LIMB = 2;

#define FOR_EACH_FAN_CORNER(skin, point, entry)                                                    \
    for (int entry = 3 * (skin)->fans.starts.items[point];                                         \
         (entry) < 3 * (skin)->fans.starts.items[(point) + 1]; (entry)++)

static int fan_corner(const Tessellation *skin, int entry)
{
    return skin->faces.items[skin->fans.faces.items[entry / 3]].corners[entry % 3];
}

static double area_at(const Tessellation *skin, const Vec3 *points, int point)
{
    double area = 0;
    for (int entry = skin->fans.starts.items[point]; entry < skin->fans.starts.items[point + 1];
         entry++) {
        const int *corners = skin->faces.items[skin->fans.faces.items[entry]].corners;
        area += triangle_area(points[corners[0]], points[corners[1]], points[corners[2]]);
    }
    return area / 3;
}

static int middle_point(const Tessellation *skin, const Vec3 *points)
{
    Vec3 moment = {0};
    double total = 0;
    for (int point = 0; point < skin->point_count; point++) {
        double area = area_at(skin, points, point);
        moment = vec3_add_scaled(moment, points[point], area);
        total += area;
    }
    Vec3 centre = vec3_scale(moment, 1 / total);
    int middle = skin->faces.items[0].corners[0];
    for (int corner = 0; corner < 3 * skin->faces.count; corner++) {
        int point = skin->faces.items[corner / 3].corners[corner % 3];
        if (vec3_distance(points[point], centre) < vec3_distance(points[middle], centre)) {
            middle = point;
        }
    }
    return middle;
}

/* Along edges, front after front. It stays infinite on other pieces. */
static Status walk(const Tessellation *skin, const Vec3 *points, DoubleArray *distances)
{
    SCRATCH IntArray front = {0};
    SCRATCH IntArray next = {0};
    SCRATCH ByteArray is_next = {0};
    TRY(array_resize(distances, skin->point_count));
    TRY(array_resize_zeroed(&is_next, skin->point_count));
    for (int point = 0; point < skin->point_count; point++) {
        distances->items[point] = INFINITY;
    }
    TRY(array_push(&next, middle_point(skin, points)));
    distances->items[next.items[0]] = 0;
    while (next.count > 0) {
        TRY(array_copy(&front, &next));
        next.count = 0;
        for (const int *from = front.items; from < front.items + front.count; from++) {
            is_next.items[*from] = false;
            FOR_EACH_FAN_CORNER (skin, *from, entry) {
                int to = fan_corner(skin, entry);
                double far = distances->items[*from] + vec3_distance(points[*from], points[to]);
                if (far < distances->items[to]) {
                    distances->items[to] = far;
                    TRY(is_next.items[to] ? STATUS_OK : array_push(&next, to));
                    is_next.items[to] = true;
                }
            }
        }
    }
    return STATUS_OK;
}

/* Points are counted by rank, from the farthest. So a set's lowest is its tip. */
typedef struct Sweep {
    const Tessellation *skin;
    const Vec3 *points;
    DoubleArray distances;
    KeyedArray order;
    IntArray ranks;
    IntArray sets;
    ByteArray is_trunk; /* by set */
    BoneArray *bones;
    IntArray *parts;
} Sweep;

static void sweep_free(Sweep *sweep)
{
    array_free(&sweep->distances, &sweep->order, &sweep->ranks, &sweep->sets, &sweep->is_trunk);
}

static double distance_of(const Sweep *sweep, int rank)
{
    return sweep->distances.items[sweep->order.items[rank].value];
}

static bool is_slender(Sweep *sweep, int tip, int root)
{
    double area = 0;
    for (int rank = tip; rank < root; rank++) {
        if (sets_find(&sweep->sets, rank) == tip) {
            area += area_at(sweep->skin, sweep->points, sweep->order.items[rank].value);
        }
    }
    return area < STOUTEST_LIMB * square(distance_of(sweep, tip) - distance_of(sweep, root));
}

static Status add_limb(Sweep *sweep, int tip, int root)
{
    if (sweep->is_trunk.items[tip] || sweep->bones->count + 1 == MOST_PARTS ||
        !is_slender(sweep, tip, root)) {
        return STATUS_OK;
    }
    Bone bone = {.middle = sweep->points[sweep->order.items[sweep->order.count - 1].value]};
    double areas[BONE_POINTS] = {0};
    double length = distance_of(sweep, tip) - distance_of(sweep, root);
    for (int rank = tip; rank < root; rank++) {
        if (sets_find(&sweep->sets, rank) == tip) {
            int point = sweep->order.items[rank].value;
            double share = (distance_of(sweep, rank) - distance_of(sweep, root)) / length;
            int section = int_min((int)(share * BONE_POINTS), BONE_POINTS - 1);
            double area = area_at(sweep->skin, sweep->points, point);
            bone.points[section] =
                vec3_add_scaled(bone.points[section], sweep->points[point], area);
            areas[section] += area;
            sweep->parts->items[point] = sweep->bones->count + 1;
        }
    }
    /* A coarse mesh leaves some sections empty. */
    Vec3 last = sweep->points[sweep->order.items[tip].value];
    for (int section = BONE_POINTS - 1; section >= 0; section--) {
        last = areas[section] > 0 ? vec3_scale(bone.points[section], 1 / areas[section]) : last;
        bone.points[section] = last;
    }
    return array_push(sweep->bones, bone);
}

static Status meet(Sweep *sweep, int rank, int other)
{
    int tips[2] = {sets_find(&sweep->sets, rank), sets_find(&sweep->sets, other)};
    int farther = int_min(tips[0], tips[1]);
    int nearer = int_max(tips[0], tips[1]);
    if (farther != nearer && distance_of(sweep, nearer) - distance_of(sweep, rank) >
                                 SHORTEST_LIMB * distance_of(sweep, 0)) {
        TRY(add_limb(sweep, farther, rank));
        TRY(add_limb(sweep, nearer, rank));
        sweep->is_trunk.items[farther] = true;
    }
    sets_join(&sweep->sets, farther, nearer);
    return STATUS_OK;
}

Status limbs_find(const Tessellation *skin, const Vec3 *points, BoneArray *bones, IntArray *parts)
{
    SCOPED(sweep_free)
    Sweep sweep = {.skin = skin, .points = points, .bones = bones, .parts = parts};
    TRY(array_resize_zeroed(parts, skin->point_count));
    TRY(walk(skin, points, &sweep.distances));
    for (int point = 0; point < skin->point_count; point++) {
        double distance = sweep.distances.items[point];
        TRY(isfinite(distance) ? array_push(&sweep.order, (Keyed){falling_key(distance), point})
                               : STATUS_OK);
    }
    TRY(sort_keyed(&sweep.order));
    TRY(array_resize(&sweep.ranks, skin->point_count));
    TRY(array_resize_zeroed(&sweep.is_trunk, sweep.order.count));
    TRY(sets_reset(&sweep.sets, sweep.order.count));
    for (int rank = 0; rank < sweep.order.count; rank++) {
        sweep.ranks.items[sweep.order.items[rank].value] = rank;
    }
    for (int rank = 0; rank < sweep.order.count; rank++) {
        FOR_EACH_FAN_CORNER (skin, sweep.order.items[rank].value, entry) {
            int other = sweep.ranks.items[fan_corner(skin, entry)];
            TRY(other < rank ? meet(&sweep, rank, other) : STATUS_OK);
        }
    }
    return STATUS_OK;
}

int bone_point_near(const Bone *bone, Vec3 place)
{
    int nearest = 0;
    for (int point = 1; point < BONE_POINTS; point++) {
        if (vec3_distance(bone->points[point], place) <
            vec3_distance(bone->points[nearest], place)) {
            nearest = point;
        }
    }
    return nearest;
}
