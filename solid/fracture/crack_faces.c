#include "solid/fracture/crack_faces.h"

#include "contact/geometry/patch.h"
#include "spatial/closest.h"

/* The least share of a copy's step that must go into opening each wall. */
static const double LEAST_OPENING = 0.03;

enum {
    HULL_ITERATIONS = 200
};

static Vec3 least_along(const Vec3 *normals, int count, Vec3 way)
{
    Vec3 least = normals[0];
    for (int index = 1; index < count; index++) {
        least = vec3_dot(normals[index], way) < vec3_dot(least, way) ? normals[index] : least;
    }
    return least;
}

/* The point of the normals' hull that is nearest to zero has the greatest least product with them
 * (Gilbert 1966). */
static Vec3 common_way(const Vec3 *normals, int count)
{
    Vec3 nearest = normals[0];
    for (int iteration = 0; iteration < HULL_ITERATIONS; iteration++) {
        Vec3 towards = vec3_sub(least_along(normals, count, nearest), nearest);
        double gain = -vec3_dot(nearest, towards);
        if (gain <= 0) {
            break;
        }
        nearest =
            vec3_add_scaled(nearest, towards, smaller(gain / vec3_length_squared(towards), 1));
    }
    Vec3 way = vec3_unit(nearest);
    return vec3_dot(least_along(normals, count, way), way) > LEAST_OPENING ? way : (Vec3){0};
}

Vec3 crack_face_retreat(const Star *star, Members group)
{
    Vec3 normals[3 * MOST_MEMBERS];
    int count = 0;
    for (int index = 0; index < 3 * star->count; index++) {
        const Wall *wall = &star->walls[index];
        if (members_have(group, wall->member) && wall->twin != NO_MEMBER &&
            !members_have(group, wall->twin)) {
            normals[count++] = vec3_scale(wall->normal, -1);
        }
    }
    return count > 0 ? common_way(normals, count) : (Vec3){0};
}

static bool pair_is_clear(PairKind kind, const int nodes[4], const Vec3 *positions, double least)
{
    for (int near = 0; near < (int)kind; near++) {
        for (int far = (int)kind; far < 4; far++) {
            if (nodes[near] == nodes[far]) {
                return true;
            }
        }
    }
    Vec3 points[4];
    tetrahedron_corners(nodes, positions, points);
    return pair_closest(kind, points).distance > least;
}

/* The edge, and its start, against the face. */
static bool edge_is_clear(int start, int end, const Triangle *face, const Vec3 *positions,
                          double least)
{
    const int *nodes = face->corners;
    bool is_clear = pair_is_clear(PAIR_POINT_FACE, (int[]){start, nodes[0], nodes[1], nodes[2]},
                                  positions, least);
    for (int side = 0; side < 3 && is_clear; side++) {
        is_clear =
            pair_is_clear(PAIR_EDGE_EDGE, (int[]){start, end, nodes[side], nodes[(side + 1) % 3]},
                          positions, least);
    }
    Vec3 ends[2] = {positions[start], positions[end]};
    Vec3 corners[3] = {positions[nodes[0]], positions[nodes[1]], positions[nodes[2]]};
    Vec3 place;
    return is_clear && (triangle_has(face, start) || triangle_has(face, end) ||
                        !segment_pierces(ends, corners, &place));
}

/* The face's edges against the open sides at every copy of the node. */
static bool face_is_clear(const StarIndex *index, const SolidState *state, const Triangle *face,
                          int node, double least)
{
    const int *starts = &index->starts.items[state->origins.items[node]];
    bool is_clear = true;
    for (int entry = 4 * starts[0]; entry < 4 * starts[1] && is_clear; entry++) {
        int hub = index->corners.items[entry / 4];
        int side = entry % 4;
        const Tetrahedron *tetrahedron = &state->mesh.tetrahedra.items[hub / 4];
        if (side == hub % 4 || tetrahedron->neighbours[side] != NO_NEIGHBOUR) {
            continue;
        }
        Triangle other = tetrahedron_side(tetrahedron, side);
        for (int edge = 0; edge < 3 && is_clear; edge++) {
            is_clear = edge_is_clear(face->corners[edge], face->corners[(edge + 1) % 3], &other,
                                     state->positions.items, least);
        }
    }
    return is_clear;
}

bool crack_faces_are_clear(const StarIndex *index, const SolidState *state, const Star *star,
                           double least)
{
    for (int place = 0; place < 3 * star->count; place++) {
        const Wall *wall = &star->walls[place];
        if (wall->is_open && !face_is_clear(index, state, &wall->face, star->node, least)) {
            return false;
        }
    }
    return true;
}
