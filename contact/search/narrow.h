/* The narrow phase: turns the pairs that the filter leaves into contacts. Floats measure them all,
 * and doubles settle the few that may meet or that floats cannot place. */
#pragma once

#include "contact/contact.h"
#include "contact/geometry/surfaces.h"
#include "contact/vector/kernels.h"

typedef struct SweptPoints {
    const Surfaces *surfaces;
    const Vec3 *from;
    const Vec3 *to;
    double reach;   /* at most 1, which is what cached results serve */
    bool is_glance; /* see detector_glance */
} SweptPoints;

/* Keeps a cached clearance on the safe side of its rounding to a float. */
#define CLEARANCE_SHARE 0.999

/* A fine mesh has ten for each face, so they are kept small. */
typedef struct Candidate {
    PairCode code;
    /* m, as the upper half of a float: it is no contact while its link has drifted less than this.
     */
    int16_t clear_until;
    float widest_gap; /* m: what its rest distance allows, perhaps infinite; 0 until needed */
} Candidate;

/* What is known of two patches that are near each other. The first, which holds it, is soft. */
typedef struct Link {
    int other;
    uint16_t candidate_count;
    bool is_to_plane;
    bool is_joined; /* the two share a point, or are one */
    float margin;   /* m: how much farther than needed to list candidates next time; 0 at first */
    /* m: how far any point of one may have moved against any of the other, at either end of the
     * move, since the candidates were listed; and how far they may before the list is stale. */
    float drift;
    float room;
    float clear_until; /* the least of its candidates' */
} Link;

/* What the pairs of two patches have in common. */
typedef struct Meeting {
    Link *link;
    const Patch *own;
    const Patch *other;
    int own_first; /* point of its object */
    int other_first;
    bool both_soft;
    bool drops_ghosts; /* it is of cloth, with cloth or a collider, and does not vary */
    bool varies;       /* each pair has a friction of its own, and a thickness that is no greater */
    double thickness;
    double friction;
    uint64_t key;
} Meeting;

Meeting meeting_of(const Surfaces *surfaces, int patch, Link *link);

typedef struct Waiting {
    Candidate *candidate;
    uint8_t meeting;
    uint8_t queue;
    uint8_t slot;
} Waiting;

enum {
    MOST_MEETINGS = 32
};

/* Gathers the candidates of many links, since those of one seldom fill a vector. */
typedef struct Narrower {
    PairQueue queues[2]; /* by kind */
    const SweptPoints *move;
    MeasureFunction *measure;
    ContactArray *contacts;
    int meeting_count;
    int waiting_count;
    Meeting meetings[MOST_MEETINGS];
    Waiting waiting[QUEUE_PAIRS];
} Narrower;

/* Empties `contacts`. */
void narrow_begin(Narrower *narrower, const SweptPoints *move, MeasureFunction *measure,
                  ContactArray *contacts);
/* The link's contacts are appended, in the order of their keys, by the next flush. Until then the
 * link and its candidates must not move. */
Status narrow_add_link(Narrower *narrower, int patch, Link *link, Candidate *candidates);
Status narrow_flush(Narrower *narrower);
