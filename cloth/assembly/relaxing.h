/* The iterations of a toile. */
#pragma once

#include "cloth/assembly/toile.h"

/* In spacings: what weight adds to a node's move in each iteration. */
static const double TOILE_FALL = 0.002;

enum {
    MOST_MORE_PULL = 2
};

/* What acts in one. */
typedef struct Handling {
    double momentum; /* the share of its last move that a node makes again */
    double starch;   /* the share of its fold that a hinge mends */
    bool has_weight;
    double friction;
    bool leaves_limbs;  /* what ignores a limb is pushed out of it, if that is towards the trunk */
    double thread_left; /* the share of its length that a stitch may have */
    double more_pull;   /* times its usual strength, added to that */
} Handling;

/* Holds the last `count` nodes of `held`, to go `gain` metres along `way` from where they are. */
Status toile_hold(Toile *toile, int count, Vec3 way, double gain);

void toile_relax(Toile *toile, Handling handling);

/* Phases are counted in rounds of so many iterations. A finer toile takes more. */
static inline int toile_round_length(const Toile *toile)
{
    return (int)(10 * toile->fineness);
}

/* One round, in which layers keep their order. */
Status toile_relax_round(Toile *toile, Handling handling);
