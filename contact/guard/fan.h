/* A remeshing operation as a motion: one point, the hub, moves in a straight line and drags a fan
 * of triangles whose rim stays still (after Brochu and Bridson 2009). A split's hub leaves the
 * chord, a flip's goes from the old diagonal to the new, and a collapse's to the end
 * that is kept. */
#pragma once

#include "mesh/diff.h"
#include "spatial/bounds.h"

enum {
    MOST_RIM_NODES = 64,
    MOST_WALLS = 16,
    NOT_ON_RIM = -1,
};

/* The whole motion lies behind it. */
typedef struct Wall {
    Vec3 outward;  /* of unit length */
    double offset; /* m, from the hub's start */
} Wall;

typedef struct Fan {
    Vec3 hub[2]; /* at the start and the end */
    int rim_count;
    NodeHandle rim[MOST_RIM_NODES];
    Vec3 rim_points[MOST_RIM_NODES];
    int side_count;
    int sides[MOST_RIM_NODES][2]; /* places in the rim; each makes a triangle with the hub */
    int target;                   /* the place at which a collapse's hub ends, else NOT_ON_RIM */
    /* The hub ends at this share of the way from one of these Nodes to the other. */
    NodeHandle ends_between[2];
    double end_share;
    double narrowing; /* the share of its distance that a pair which is too close may lose */
    /* From here on, set by fan_enclose. */
    Bounds bounds;
    bool folded; /* unless so, the fan cannot meet its own rim */
    int wall_count;
    Wall walls[MOST_WALLS];
} Fan;

/* False if the rim has too many Nodes. */
bool fan_of_operation(const Mesh *mesh, const Operation *operation, Fan *fan);
void fan_enclose(Fan *fan);

/* A bit for each wall that a point is more than `margin` outside. */
static inline uint32_t fan_walls_passed(const Fan *fan, Vec3 point, double margin)
{
    Vec3 offset = vec3_sub(point, fan->hub[0]);
    uint32_t passed = 0;
    for (int wall = 0; wall < fan->wall_count; wall++) {
        double height = vec3_dot(fan->walls[wall].outward, offset) - fan->walls[wall].offset;
        passed |= (uint32_t)(height > margin) << wall;
    }
    return passed;
}

/* Whether all of the other's motion is more than `margin` outside one wall of an enclosed fan. */
bool fan_is_walled_off(const Fan *fan, const Fan *other, double margin);

static inline int fan_place_of(const Fan *fan, uint32_t node_slot)
{
    int found = NOT_ON_RIM;
    for (int place = 0; place < fan->rim_count; place++) {
        found = fan->rim[place].index == node_slot ? place : found;
    }
    return found;
}
