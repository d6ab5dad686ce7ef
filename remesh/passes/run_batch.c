/* Plans a batch's tasks and has them judged, on all threads, and then finishes them in order. */
#include "remesh/remesher.h"

enum {
    TASKS_PER_CHUNK = 4
};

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

Status run_batch(Remesher *remesher)
{
    Batch *batch = &remesher->batch;
    const RemeshGuard *guard = &remesher->job->guard;
    int count = batch->tasks.count;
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
