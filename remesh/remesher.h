/* What the parts of a remesh share. For this folder only. */
#pragma once

#include "base/limits.h"
#include "base/sort.h"
#include "mesh/operations/operations.h"
#include "remesh/job.h"
#include "remesh/node_queue.h"
#include "remesh/passes/batch.h"
#include "remesh/reference/search.h"
#include "remesh/ring.h"
#include "remesh/sizing/sizing.h"

typedef ARRAY(EdgeHandle) EdgeHandleArray;

/* How the passes behave. Lengths are in the sizing metric. */
typedef struct Rules {
    double split_above;    /* flips make no longer edge either */
    double piece;          /* splits aim at whole pieces of this length; 0 always halves */
    double collapse_below; /* a collapse's new edges must be shorter */
    double crowded_area;   /* only a Node whose Faces are smaller on average goes; 0 for any */
    double flip_band;      /* how far below 0 the opposite angles' cotangents must sum */
    bool at_tip; /* of a tear: flips go by the criterion alone, and strain refuses nothing */
} Rules;

typedef struct PendingSplit {
    EdgeHandle edge;
    EdgeHandle awaited; /* the longer neighbour that it last let go first */
    int depth;          /* how many edges wait for it */
} PendingSplit;

typedef struct PendingCollapse {
    NodeHandle node;
    int refused; /* how many of its best ways */
} PendingCollapse;

/* Where a Node's first Vert should go, in rest space. */
typedef struct Slide {
    Vec3 target;
    Vec3 normal;     /* of the surface there, of unit length */
    EdgeHandle line; /* if set, that Vert's kept edge along which it goes */
} Slide;

struct Remesher {
    const RemeshJob *job;
    Mesh *mesh;
    const Reference *reference;
    Error *error;
    Rules rules;
    bool moving;         /* if not, Nodes stay on the input and all have one velocity */
    int64_t operations;  /* done so far */
    double tolerance;    /* m: how far the mesh may leave the input */
    double least_cosine; /* of the angle between a Face's rest normal and the input's */
    double shortest_cut; /* m: a tear makes no shorter edge */

    /* Stacks, and what a batch has put off of each. */
    EdgeHandleArray flips, waiting_flips;
    ARRAY(PendingSplit) splits, waiting_splits;
    ARRAY(PendingCollapse) spares, waiting_spares; /* of this round of collapses */
    Batch batch;
    NodeQueue touched;             /* whose Faces an operation has changed */
    NodeHandleArray newly_touched; /* by the operation in hand */
    NodeQueue collapses;           /* to look at in the next round */
    NodeHandleArray round;         /* being looked at */
    KeyedArray order;              /* Node slots, as values */
    ByteArray marks;               /* what a survey found */
    ARRAY(FaceHandle) flood;
    KeyedArray bends; /* of tears' sides */

    MeshDiff diff;
    Search search;
    Sizer sizer;
    bool is_sampled;                      /* by the sizer, in this job */
    Vec3 mean_velocities[VELOCITY_KINDS]; /* before the first operation on a moving mesh */
};

/* How far the mesh may leave the input, as a share of `min_edge`. */
#define INPUT_TOLERANCE 0.1

/* The area of a face, over the square of the longest edge allowed, that remeshing ends up with. */
#define TYPICAL_FACE_AREA 0.25

/* Of a static remesh: the geometric mean, if it has two. */
static inline double static_edge_length(RemeshSettings settings)
{
    return settings.min_edge_v == 0 ? settings.min_edge
                                    : sqrt(settings.min_edge) * sqrt(settings.min_edge_v);
}

/* remesh.c */
Status begin_job(Remesher *remesher, const RemeshJob *job, bool moving, Error *error);

/* try_operation.c: each does its operation if that keeps the mesh's quality and the guard allows
 * it. The handle that comes back is unset, or `done` is false, if it did not. A forced split may
 * worsen shapes and UVs. */
Status try_split(Remesher *remesher, EdgeHandle edge, double fraction, bool forced,
                 NodeHandle *added);
Status try_flip(Remesher *remesher, EdgeHandle edge, EdgeHandle *added);
/* These act on the ring's Node. */
Status try_collapse(Remesher *remesher, const Ring *ring, const RingSpoke *target, bool *done);
Status try_move(Remesher *remesher, const Ring *ring, const Slide *slide);

/* Their parts, for operations that come in pairs. An action goes between a begin and a finish. */
Operation operation_on_edge(const Mesh *mesh, OperationKind kind, EdgeHandle edge);
bool split_lowers_quality(Remesher *remesher, EdgeHandle edge, const Placement *placement);
bool split_is_allowed(Remesher *remesher, Operation *operation, const Placement *placement);
/* Puts the Node on the chord instead, if the mesh is moving. */
bool split_on_chord_is_allowed(Remesher *remesher, Operation *operation, Placement *placement);
bool propose_split(Remesher *remesher, EdgeHandle edge, double fraction, bool forced,
                   Operation *operation, Placement *placement);
Status do_split(Remesher *remesher, const Operation *operation, const Placement *placement,
                NodeHandle *added);
bool flip_is_allowed(Remesher *remesher, EdgeHandle edge, Operation *operation);
Status flip_with_creases(Mesh *mesh, EdgeHandle edge, MeshDiff *diff, EdgeHandle *added);
Status do_flip(Remesher *remesher, const Operation *operation, EdgeHandle *added);
bool collapse_is_allowed(Remesher *remesher, const Ring *ring, const RingSpoke *target,
                         Operation *operation);
Status collapse_with_creases(Mesh *mesh, const Operation *operation, MeshDiff *diff);
Status do_collapse(Remesher *remesher, const Operation *operation);
bool placement_is_allowed(Remesher *remesher, const Ring *ring, const Placement *placement);
bool move_is_allowed(Remesher *remesher, const Ring *ring, const Slide *slide,
                     Placement *placement);
Status do_move(Remesher *remesher, NodeHandle node, const Placement *placement);
bool guard_allows(const Remesher *remesher, const Operation *operation);
/* These two are due before the mesh changes. The first lists the Nodes whose Faces will. */
Status list_touched_nodes(const Mesh *mesh, const Operation *operation, NodeHandleArray *nodes);
void count_operations(Remesher *remesher, int count);
Status operation_begin(Remesher *remesher, const Operation *operation);
MeshDiff *wanted_diff(Remesher *remesher);
Status operation_finish(Remesher *remesher, const Operation *operation);

/* sewing.c: as the operations above, but the other side of an open seam does the same. */
Status try_split_with_partner(Remesher *remesher, EdgeHandle edge, double fraction, bool forced,
                              NodeHandle added[2]);
/* The ring's Node has a thread. If it stays, the ring is still good. */
Status try_collapse_couple(Remesher *remesher, const Ring *ring, bool *done);
Status try_move_couple(Remesher *remesher, const Ring *ring);
/* At the middle of the chord, whatever shapes that leaves. */
Status try_halve(Remesher *remesher, EdgeHandle edge);

/* by_hand.c */
Status try_by_hand(Remesher *remesher, OperationKind kind, EdgeHandle edge, bool *done);

/* welding.c */
Status weld_shut_threads(Remesher *remesher, double within);

/* tear/straightening.c */
Status straighten_tears(Remesher *remesher);

/* placement.c: false if the reference surface has no such point. */
bool place_split(Remesher *remesher, EdgeHandle edge, double fraction, Placement *placement);
bool place_move(Remesher *remesher, NodeHandle node, const Slide *slide, Placement *placement);
/* Where a split's Node goes without its bulge. */
Vec3 point_on_chord(const Mesh *mesh, EdgeHandle edge, double fraction);

/* splitting.c, flipping.c and collapsing.c: the passes. A survey queues the work for the next two.
 */
Status survey_edges(Remesher *remesher);
Status flip_until_stable(Remesher *remesher);
Status split_long_edges(Remesher *remesher);
/* The same two on all threads, for a moving mesh, whose collapses are done so too. */
Status flip_in_batches(Remesher *remesher);
Status split_in_batches(Remesher *remesher);
Status collapse_short_edges(Remesher *remesher);
/* Fills `lengths` by spoke, and returns whether any of them is finite. */
bool weigh_collapses(const Remesher *remesher, const Ring *ring, double *lengths);
/* Removes the ring's Node if it can be spared, and flips around that. */
Status collapse_if_spare(Remesher *remesher, const Ring *ring, bool *done);
/* Begins a batch with the queued flips. */
Status choose_flips(Remesher *remesher);
/* For flip_until_stable: the Edges of the Node's Faces. */
Status queue_flips_around(Remesher *remesher, NodeHandle node);
Status queue_split_if_long(Remesher *remesher, EdgeHandle edge);
bool wants_flip(const Remesher *remesher, EdgeHandle edge);

/* aligning.c. The first goes by the sizer's samples, so it holds until the first operation. */
bool edge_was_bent(const Remesher *remesher, EdgeHandle edge);
bool flip_would_align(const Remesher *remesher, EdgeHandle edge);
bool flip_would_kink(const Remesher *remesher, EdgeHandle edge);

/* run_batch.c */
Status run_batch(Remesher *remesher);

/* do_tasks.c: those of the batch's `allowed`. */
Status do_allowed_tasks(Remesher *remesher);

/* node_order.c: these empty `touched` into `order`. Its Nodes still count as queued. */
Status order_touched_nodes(Remesher *remesher);
Status order_all_nodes(Remesher *remesher);

/* subdividing.c: leaves in `touched` the Nodes around which faces were not simply cut in four. */
Status subdivide(Remesher *remesher);

/* uniform.c */
Status remesh_uniformly(Remesher *remesher);
/* To the middle of its two neighbours on the line. */
Slide slide_on_line(const Ring *ring);

/* momentum.c */
void measure_momentum(Remesher *remesher);
void restore_momentum(Remesher *remesher); /* if any operation was done */
