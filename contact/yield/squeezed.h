/* Which nodes are squeezed, and the memory in which that is found. */
#pragma once

#include "contact/geometry/surfaces.h"
#include "contact/move.h"

/* A node is squeezed by the most that applies to it. */
typedef enum Squeeze {
    SQUEEZE_NONE,
    SQUEEZE_BY_PIN,       /* a pin is on one side at least */
    SQUEEZE_BY_COLLIDERS, /* on both sides */
} Squeeze;

/* What squeezes a node, over the move. */
typedef struct Pinch {
    Vec3 shifts[2]; /* of its two sides */
    double closing; /* m: how much nearer that brings them */
} Pinch;

/* A side of a contact that a pin or a collider has, from which a push is followed. */
typedef struct Suspect {
    int contact;
    int side;
    bool is_crushed; /* then it needs no following */
    /* What was found. Its nodes end here among its Follower's. */
    int end;
    Squeeze squeeze;
    Pinch pinch;
} Suspect;

/* A contact's push on one node. Those on each node form a list, in the order of the contacts. */
typedef struct Press {
    float way[3];
    int node;
    int side; /* twice the contact's number, plus the side that has the node */
    int next; /* or -1 */
} Press;

/* What one thread needs for a run of suspects. */
typedef struct Follower {
    IntArray nodes;    /* that they squeeze */
    ByteArray reached; /* by node: zero between searches */
    Status status;
} Follower;

enum {
    FOLLOWERS = 32
};

/* A zeroed Squeezes is empty. */
typedef struct Squeezes {
    ByteArray nodes;      /* a Squeeze for each */
    ARRAY(Pinch) pinches; /* by node, of those that are squeezed */
    bool any;
    IntArray contacts;     /* those that have a squeezed node, in order */
    ARRAY(Press) presses;  /* each chunk of contacts has room for all of its corners */
    IntArray press_counts; /* by chunk */
    IntArray firsts;       /* by node: of those on it, or -1 */
    ByteArray two_sided;   /* by node: two of those might oppose each other */
    ByteArray flags;       /* by contact */
    ByteArray tried;       /* by node: a search has started from it */
    ARRAY(Suspect) suspects;
    Follower followers[FOLLOWERS];
} Squeezes;

/* The most that a node of the contact is squeezed. */
static inline Squeeze contact_squeeze(const Squeezes *squeezes, const Contact *contact)
{
    int most = SQUEEZE_NONE;
    for (int corner = 0; corner < 4; corner++) {
        int point = contact->points[corner];
        if (point < squeezes->nodes.count && contact->weights[corner] != 0) {
            most = int_max(most, squeezes->nodes.items[point]);
        }
    }
    return (Squeeze)most;
}
