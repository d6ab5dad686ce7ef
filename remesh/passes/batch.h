/* Operations whose faces share no Node are planned, judged and done on all threads. The mesh alone
 * decides which go together, so the result is the same at any thread count. For this folder only.
 */
#pragma once

#include "mesh/operations/branch.h"
#include "mesh/operations/operations.h"
#include "remesh/job.h"
#include "remesh/node_queue.h"

typedef struct Task Task;

typedef enum Plan {
    PLAN_NONE,
    PLAN_MADE,
    PLAN_ALONE, /* it reaches further than its own faces, so it is tried after the batch */
} Plan;

/* What a pass does with its tasks. */
typedef struct TaskKind {
    /* On any thread, so it changes nothing else. The Remesher is a copy that has no guard. */
    Plan (*plan)(Remesher *remesher, Task *task, Operation *operation);
    /* Optional. It may put an operation that the guard allows in its place, and then says so. */
    Status (*take_refusal)(Remesher *remesher, Task *task, Operation *operation, bool *is_replaced);
    /* On any thread, too. It leaves in the task the Edge or Node that it has made or kept. */
    Status (*edit)(Mesh *mesh, Task *task, const Operation *operation, MeshDiff *diff);
    /* Queues what may be due after that. */
    Status (*follow)(Remesher *remesher, const Task *task, const NodeHandleArray *touched);
    Status (*try_alone)(Remesher *remesher, const Task *task);
} TaskKind;

struct Task {
    const TaskKind *kind;
    EdgeHandle edge;
    NodeHandle node;     /* of a collapse, which has no edge yet */
    int refused;         /* how many of its best ways */
    Placement placement; /* of a split */
    Plan plan;
};

/* What doing a task leaves. */
typedef struct Outcome {
    Status status;
    MeshBranch branch;
    MeshDiff diff;
    NodeHandleArray touched; /* the Nodes, of those that were there, whose Faces it has changed */
} Outcome;

typedef enum Claim {
    CLAIM_WANTED, /* by a flip that must wait; only other flips go before it */
    CLAIM_TAKEN,
    CLAIM_KINDS,
} Claim;

/* A zeroed Batch is ready for batch_reset. */
typedef struct Batch {
    ARRAY(Task) tasks;
    ARRAY(Proposal) proposals; /* by task */
    IntArray allowed;          /* the tasks that are done at once */
    ARRAY(Outcome) outcomes;   /* by those; it never shrinks */
    ARRAY(int64_t) claims;     /* by Node slot: `stamp` plus its Claim, or less if it has none */
    int64_t stamp;
    int window;         /* how many of a queue's entries may be put off before choosing ends */
    int sifted_flips;   /* how many at the bottom of their stack were found to be wanted */
    int64_t flips_left; /* before they count as going round in a circle; or negative, to renew */
} Batch;

void batch_free(Batch *batch);
void batch_reset(Batch *batch);
Status batch_begin(Batch *batch, const Mesh *mesh);

/* Whether the Node has this claim or a stronger one. */
static inline bool batch_has_claim(const Batch *batch, NodeHandle node, Claim claim)
{
    return batch->claims.items[node.index] >= batch->stamp + claim;
}

static inline void batch_claim(Batch *batch, NodeHandle node, Claim claim)
{
    if (!batch_has_claim(batch, node, claim)) {
        batch->claims.items[node.index] = batch->stamp + claim;
    }
}

/* The same, for any and for all of the Nodes of an Edge's faces. */
bool batch_has_claim_beside(const Batch *batch, const Mesh *mesh, EdgeHandle edge, Claim claim);
void batch_claim_beside(Batch *batch, const Mesh *mesh, EdgeHandle edge, Claim claim);

/* Whether a pass should go on choosing, when it has put off this many. */
bool batch_has_room(const Batch *batch, int put_off);

/* Returns the entries that were put off to the top of their stack, in the order that they had. */
#define put_back(stack, waiting)                                                                   \
    do {                                                                                           \
        while ((waiting)->count > 0) {                                                             \
            TRY(array_push(stack, (waiting)->items[--(waiting)->count]));                          \
        }                                                                                          \
    } while (0)
