#include "remesh/passes/batch.h"

enum {
    /* Larger batches would leave the processor's cache, and scatter neighbours in memory. */
    MOST_TASKS = 128,
    /* Round a Node with thousands of Edges, nearly all must wait. So the search for tasks is held
     * in proportion to what the last one found. */
    PUT_OFF_PER_TASK = 16,
    LEAST_WINDOW = 64,
};

void batch_free(Batch *batch)
{
    for (int index = 0; index < batch->outcomes.count; index++) {
        mesh_diff_free(&batch->outcomes.items[index].diff);
        array_free(&batch->outcomes.items[index].touched);
    }
    array_free(&batch->tasks, &batch->proposals, &batch->allowed, &batch->outcomes, &batch->claims);
}

void batch_reset(Batch *batch)
{
    batch->tasks.count = 0;
    batch->flips_left = -1;
    batch->sifted_flips = 0;
}

Status batch_begin(Batch *batch, const Mesh *mesh)
{
    batch->window = LEAST_WINDOW + PUT_OFF_PER_TASK * batch->tasks.count;
    batch->tasks.count = 0;
    batch->stamp += CLAIM_KINDS;
    return array_grow_zeroed(&batch->claims, mesh->nodes.slots);
}

bool batch_has_claim_beside(const Batch *batch, const Mesh *mesh, EdgeHandle edge, Claim claim)
{
    const VertHandle *ends = mesh_edge(mesh, edge)->verts;
    bool has = batch_has_claim(batch, mesh_node_of(mesh, ends[0]), claim) ||
               batch_has_claim(batch, mesh_node_of(mesh, ends[1]), claim);
    Wing wings[2];
    for (int i = has ? 0 : mesh_wings(mesh, edge, wings); i > 0; i--) {
        has |= batch_has_claim(batch, mesh_node_of(mesh, wings[i - 1].tip), claim);
    }
    return has;
}

void batch_claim_beside(Batch *batch, const Mesh *mesh, EdgeHandle edge, Claim claim)
{
    for (int end = 0; end < 2; end++) {
        batch_claim(batch, mesh_node_of(mesh, mesh_edge(mesh, edge)->verts[end]), claim);
    }
    Wing wings[2];
    for (int i = mesh_wings(mesh, edge, wings); i > 0; i--) {
        batch_claim(batch, mesh_node_of(mesh, wings[i - 1].tip), claim);
    }
}

bool batch_has_room(const Batch *batch, int put_off)
{
    return batch->tasks.count < MOST_TASKS && put_off < batch->window;
}
