#include "remesh/remesher.h"

enum {
    /* Larger batches would leave the processor's cache, and scatter neighbours in memory. */
    MOST_TASKS = 512,
    TASKS_PER_CHUNK = 4,
    /* Round a Node with thousands of Edges, nearly all must wait. So the search for tasks is held
     * in proportion to what the last one found. */
    PUT_OFF_PER_TASK = 16,
    LEAST_WINDOW = 64,
};

void batch_free(Batch *batch)
{
    array_free(&batch->tasks, &batch->proposals, &batch->claims);
}

void batch_reset(Batch *batch)
{
    batch->window = MOST_TASKS;
    batch->flips_left = -1;
    batch->sifted_flips = 0;
}

Status batch_begin(Batch *batch, const Mesh *mesh)
{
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

static Bounds bounds_of_operation(const Mesh *mesh, const Operation *operation)
{
    Bounds bounds = bounds_at(mesh_node(mesh, operation->ends[0])->position);
    if (operation->kind == OPERATION_COLLAPSE) {
        FOR_EACH_SPOKE (mesh, operation->ends[0], spoke) {
            bounds = bounds_with(bounds, mesh_position_of(mesh, spoke.far));
        }
        return bounds;
    }
    bounds = bounds_with(bounds, mesh_node(mesh, operation->ends[1])->position);
    for (int i = 0; i < 2 && HANDLE_IS_SET(operation->wings[i]); i++) {
        bounds = bounds_with(bounds, mesh_node(mesh, operation->wings[i])->position);
    }
    return operation->kind == OPERATION_SPLIT ? bounds_with(bounds, operation->position) : bounds;
}

static void plan_tasks(void *context, int first, int end)
{
    Remesher planner = *(const Remesher *)context;
    RemeshJob job = *planner.job;
    SearchRoom room;
    job.guard = (RemeshGuard){0};
    planner.job = &job;
    for (int index = first; index < end; index++) {
        Task *task = &planner.batch.tasks.items[index];
        Proposal *proposal = &planner.batch.proposals.items[index];
        planner.search = search_within(planner.reference, &room);
        Plan plan = task->kind->plan(&planner, task, &proposal->operation);
        task->plan = room.overflowed ? PLAN_ALONE : plan;
        proposal->verdict = VERDICT_REFUSED;
        if (task->plan == PLAN_MADE) {
            proposal->verdict = VERDICT_OPEN;
            proposal->bounds = bounds_of_operation(planner.mesh, &proposal->operation);
        }
    }
}

Status batch_run(Remesher *remesher)
{
    Batch *batch = &remesher->batch;
    const RemeshGuard *guard = &remesher->job->guard;
    int count = batch->tasks.count;
    batch->window = LEAST_WINDOW + PUT_OFF_PER_TASK * count;
    TRY(array_resize(&batch->proposals, count));
    Task *tasks = batch->tasks.items;
    Proposal *proposals = batch->proposals.items;
    pool_run(remesher->job->pool, count, TASKS_PER_CHUNK, plan_tasks, remesher);
    TRY(guard->judge ? guard->judge(guard->context, remesher->mesh, proposals, count) : STATUS_OK);
    for (int index = 0; index < count; index++) {
        if (tasks[index].plan == PLAN_MADE) {
            Proposal *proposal = &proposals[index];
            bool allowed = proposal->verdict == VERDICT_OPEN
                               ? guard_allows(remesher, &proposal->operation)
                               : proposal->verdict == VERDICT_ALLOWED;
            TRY(tasks[index].kind->finish(remesher, &tasks[index], &proposal->operation, allowed));
        }
    }
    for (int index = 0; index < count; index++) {
        if (tasks[index].plan == PLAN_ALONE) {
            TRY(tasks[index].kind->try_alone(remesher, &tasks[index]));
        }
    }
    return STATUS_OK;
}
