#include "contact/guard/fan.h"

#include "mesh/wedge.h"
#include "spatial/closest.h"

/* The share of an edge that keeps the hub off the rim, where triangles would have no area. */
static const double INSET = 0.001;

/* Shares of a distance. Cloth tears where it is pressed hardest on something, so a separation must
 * be able to come a little nearer. */
static const double ROUNDING = 1e-6;
static const double SEPARATION_NARROWING = 0.2;

static int add_to_rim(const Mesh *mesh, NodeHandle node, Fan *fan)
{
    int place = fan_place_of(fan, node.index);
    if (place == NOT_ON_RIM) {
        place = fan->rim_count++;
        fan->rim[place] = node;
        fan->rim_points[place] = mesh_node(mesh, node)->position;
    }
    return place;
}

static void add_side(Fan *fan, int from, int to)
{
    fan->sides[fan->side_count][0] = from;
    fan->sides[fan->side_count++][1] = to;
}

/* The rim is the edge's ends, then its wings. */
static void surround_edge(const Mesh *mesh, const Operation *operation, Fan *fan)
{
    add_to_rim(mesh, operation->ends[0], fan);
    add_to_rim(mesh, operation->ends[1], fan);
    for (int wing = 0; wing < 2 && HANDLE_IS_SET(operation->wings[wing]); wing++) {
        int tip = add_to_rim(mesh, operation->wings[wing], fan);
        add_side(fan, !wing, tip);
        add_side(fan, tip, wing);
    }
}

static bool surround_node(const Mesh *mesh, NodeHandle node, Fan *fan)
{
    FOR_EACH_FACE_SPOKE (mesh, node, spoke) {
        if (int_max(fan->rim_count, fan->side_count) + 2 > MOST_RIM_NODES) {
            return false;
        }
        VertHandle third = mesh_vert_opposite(mesh, spoke.face, spoke.edge);
        int from = add_to_rim(mesh, mesh_node_of(mesh, spoke.far), fan);
        add_side(fan, from, add_to_rim(mesh, mesh_node_of(mesh, third), fan));
    }
    return true;
}

/* Only the Faces that leave move. */
static bool surround_wedge(const Mesh *mesh, const Operation *operation, Fan *fan)
{
    const Edge *edge = mesh_edge(mesh, operation->edge);
    bool arrives = mesh_node_of(mesh, edge->verts[1]).index == operation->ends[0].index;
    Wedge wedge;
    if (!wedge_between(mesh, operation->ends[0], edge->faces[arrives], operation->wings[0],
                       &wedge) ||
        wedge.count >= MOST_RIM_NODES) {
        return false;
    }
    for (int i = 0; i < wedge.count; i++) {
        int from = add_to_rim(mesh, mesh_node_of(mesh, wedge.spokes[i].far), fan);
        VertHandle third = spoke_vert_behind(mesh, wedge.spokes[i]);
        add_side(fan, from, add_to_rim(mesh, mesh_node_of(mesh, third), fan));
    }
    return true;
}

static void end_between(Fan *fan, NodeHandle from, NodeHandle to, double share)
{
    fan->ends_between[0] = from;
    fan->ends_between[1] = to;
    fan->end_share = share;
}

/* Between the diagonals' closest points, so that the hub of a flat flip does not move at all. */
static void cross_diagonals(const Operation *operation, Fan *fan)
{
    const Vec3 *rim = fan->rim_points;
    Closest closest = pair_closest(PAIR_EDGE_EDGE, rim);
    end_between(fan, operation->wings[0], operation->wings[1],
                clamped(-closest.weights[3], INSET, 1 - INSET));
    fan->hub[0] = vec3_lerp(rim[0], rim[1], clamped(closest.weights[1], INSET, 1 - INSET));
    fan->hub[1] = vec3_lerp(rim[2], rim[3], fan->end_share);
}

bool fan_of_operation(const Mesh *mesh, const Operation *operation, Fan *fan)
{
    const NodeHandle *ends = operation->ends;
    fan->rim_count = 0;
    fan->side_count = 0;
    fan->target = NOT_ON_RIM;
    fan->narrowing = operation->kind == OPERATION_SEPARATE ? SEPARATION_NARROWING : ROUNDING;
    if (operation->kind == OPERATION_FLIP) {
        surround_edge(mesh, operation, fan);
        if (fan->rim_count < 4) {
            return false;
        }
        cross_diagonals(operation, fan);
        return true;
    }
    if (operation->kind == OPERATION_SPLIT) {
        surround_edge(mesh, operation, fan);
        Vec3 chord = vec3_sub(fan->rim_points[1], fan->rim_points[0]);
        double reached = vec3_dot(chord, vec3_sub(operation->position, fan->rim_points[0]));
        end_between(fan, ends[0], ends[1],
                    clamped(reached / vec3_length_squared(chord), INSET, 1 - INSET));
        fan->hub[0] = vec3_lerp(fan->rim_points[0], fan->rim_points[1], fan->end_share);
        fan->hub[1] = operation->position;
        return true;
    }
    if (operation->kind == OPERATION_SEPARATE ? !surround_wedge(mesh, operation, fan)
                                              : !surround_node(mesh, ends[0], fan)) {
        return false;
    }
    fan->hub[0] = mesh_node(mesh, ends[0])->position;
    fan->hub[1] = operation->position;
    end_between(fan, ends[0], ends[0], 0);
    if (operation->kind == OPERATION_COLLAPSE) {
        fan->target = add_to_rim(mesh, ends[1], fan);
        fan->hub[1] = fan->rim_points[fan->target];
        end_between(fan, ends[1], ends[1], 0);
    }
    return true;
}

static void add_wall(Fan *fan, Vec3 outward)
{
    double offset = larger(vec3_dot(outward, vec3_sub(fan->hub[1], fan->hub[0])), 0);
    for (int place = 0; place < fan->rim_count; place++) {
        offset = larger(vec3_dot(outward, vec3_sub(fan->rim_points[place], fan->hub[0])), offset);
    }
    fan->walls[fan->wall_count++] = (Wall){outward, offset};
}

static Vec3 side_cross(const Fan *fan, int side, int time)
{
    return triangle_cross(fan->hub[time], fan->rim_points[fan->sides[side][0]],
                          fan->rim_points[fan->sides[side][1]]);
}

/* Seen along the normal, triangles that all keep facing it cannot overlap. */
static bool is_folded(const Fan *fan, Vec3 normal)
{
    bool folded = fan->rim_count > fan->side_count + 1; /* several fans meet at the hub */
    for (int side = 0; side < fan->side_count && !folded; side++) {
        bool vanishes = fan->sides[side][0] == fan->target || fan->sides[side][1] == fan->target;
        folded = vec3_dot(normal, side_cross(fan, side, 0)) <= 0 ||
                 (!vanishes && vec3_dot(normal, side_cross(fan, side, 1)) <= 0);
    }
    return folded;
}

void fan_enclose(Fan *fan)
{
    fan->bounds = bounds_joined(bounds_of(fan->hub, 2), bounds_of(fan->rim_points, fan->rim_count));
    Vec3 normal = {0};
    for (int side = 0; side < fan->side_count; side++) {
        normal = vec3_add(normal, side_cross(fan, side, 0));
    }
    normal = vec3_unit(normal);
    fan->folded = is_folded(fan, normal);
    fan->wall_count = 0;
    if (vec3_length_squared(normal) == 0) {
        return;
    }
    add_wall(fan, normal);
    add_wall(fan, vec3_scale(normal, -1));
    for (int side = 0; side < fan->side_count && fan->wall_count < MOST_WALLS; side++) {
        const int *ends = fan->sides[side];
        Vec3 outward =
            vec3_cross(vec3_sub(fan->rim_points[ends[1]], fan->rim_points[ends[0]]), normal);
        if (vec3_length_squared(outward) > 0) {
            add_wall(fan, vec3_unit(outward));
        }
    }
}

bool fan_is_walled_off(const Fan *fan, const Fan *other, double margin)
{
    uint32_t passed =
        fan_walls_passed(fan, other->hub[0], margin) & fan_walls_passed(fan, other->hub[1], margin);
    for (int place = 0; place < other->rim_count && passed; place++) {
        passed &= fan_walls_passed(fan, other->rim_points[place], margin);
    }
    return passed != 0;
}
