/* The tetrahedra around one node of a solid, and how they hang together. */
#pragma once

#include "model/objects/solid_state.h"

enum {
    MOST_MEMBERS = 64, /* a node with more tetrahedra never parts; cracks go round it */
    NO_MEMBER = -1
};

/* A bit for each member of a star. */
typedef uint64_t Members;

static inline Members member_bit(int member)
{
    return (Members)1 << member;
}

static inline bool members_have(Members members, int member)
{
    return members >> member & 1;
}

/* One of a member's three sides that meet at the node. */
typedef struct Wall {
    int member;
    int side;
    Triangle face;
    Vec3 normal;  /* outward */
    int twin;     /* the member that was across it before any crack, or NO_MEMBER */
    bool is_open; /* it is on the surface */
} Wall;

typedef struct Star {
    int node;
    int count;
    int tetrahedra[MOST_MEMBERS];
    Vec3 centers[MOST_MEMBERS];
    Wall walls[3 * MOST_MEMBERS];
} Star;

/* The tetrahedra at each node of a Solid, which cracks do not change. A zeroed one is empty. */
typedef struct StarIndex {
    const Solid *solid;
    IntArray starts;
    IntArray corners; /* 4 tetrahedron + corner */
} StarIndex;

Status star_index_build(StarIndex *index, const Solid *solid);
void star_index_free(StarIndex *index);

/* False if the node has too many tetrahedra, or an inverted one. */
bool star_gather(const StarIndex *index, const SolidState *state, int node, Star *star);

/* The sets of members that are joined by walls. Returns how many there are. */
int star_groups(const Star *star, Members groups[MOST_MEMBERS]);

/* Whether two wedges of the solid meet at an edge from the node, which then has four faces. */
bool star_has_hinge(const Star *star);
