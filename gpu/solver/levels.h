/* The coarse levels of the preconditioner. The lowest level's bodies are the bins, and each higher
 * level's are groups of those below. The top level is solved exactly and the others by block
 * Jacobi, and all their motions are added (after Wu, Wang and Wang 2022). Bodies and their pairs
 * are numbered through all levels.
 *
 * If a rigid body has several bins, the second level only joins those, and the first adds nothing.
 */
#pragma once

#include "gpu/solver/cluster.h"
#include "gpu/solver/elimination.h"

typedef struct Levels {
    ARRAY(Level) list; /* from the lowest; empty until planned */
    bool joins_bins;
    PairSet pairs;
    IntArray parents; /* of each body below the top */
    Lists children;   /* of each body */
    Lists sources;    /* of each pair: twice a lower pair's number, plus one to transpose it */
    Elimination top;
    int first_small; /* the lowest level whose children one team can take; from 1 */

    struct {
        Buffer *pairs, *parents;
        Buffer *starts;            /* each level's first body, and the last one's end */
        Buffer *centers, *offsets; /* a quad a body; an offset is from its parent's centre */
        Buffer *blocks, *inverses;
        Buffer *bin_sums, *wrenches; /* the residual, as kernels/solver/restriction.h has it */
        Buffer *motions;             /* the correction */
        Buffer *partials;            /* a float a body */
    } device;

    FloatArray strengths; /* of each pair: how many of the matrix's blocks it stands for */
    Vec3Array positions;
    ARRAY(NodeLink) links;
    Clusters groups;
} Levels;

typedef struct LevelsInput {
    const PairSet *pairs; /* of bins */
    const Vec3 *centers;
    const IntArray *entry_starts; /* BinMatrix's */
    const IntArray *rigid_ends;   /* as a System has them */
    double most_work;             /* of the top's factor, in products of blocks */
    int most_small;               /* bodies of a level that one team takes */
} LevelsInput;

static inline int rigid_bin_count(const IntArray *rigid_ends)
{
    return rigid_ends->count > 0 ? rigid_ends->items[rigid_ends->count - 1] : 0;
}

/* Adds levels until the top is cheap enough, and uploads them. There are never fewer than
 * before. */
Status levels_plan(Levels *levels, Device *device, LevelsInput input);

static inline int levels_body_count(const Levels *levels)
{
    return levels->pairs.latest.count;
}

/* From the lowest level's blocks and centres, makes the other levels' and all the inverses. */
void levels_assemble(Levels *levels, Device *device);

/* Take the residual up to the small levels, and their motions down to the bins' parents. */
void levels_restrict(Levels *levels, Device *device, Buffer *progress);
void levels_prolong(Levels *levels, Device *device, const Buffer *progress);

void levels_free(Levels *levels);
