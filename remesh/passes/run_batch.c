/* Plans a batch's tasks, has them judged, and does those that are allowed. */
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
    Verdict unjudged = job.guard.allows ? VERDICT_OPEN : VERDICT_ALLOWED;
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
            proposal->verdict = unjudged;
            proposal->bounds = bounds_of_operation(planner.mesh, &proposal->operation);
        }
    }
}

/* For one that the guard has not allowed yet. */
static Status settle_alone(Remesher *remesher, int index)
{
    Batch *batch = &remesher->batch;
    Task *task = &batch->tasks.items[index];
    Proposal *proposal = &batch->proposals.items[index];
    bool is_allowed =
        proposal->verdict == VERDICT_OPEN && guard_allows(remesher, &proposal->operation);
    if (!is_allowed && task->kind->take_refusal) {
        TRY(task->kind->take_refusal(remesher, task, &proposal->operation, &is_allowed));
    }
    batch->allowed.count = 0;
    TRY(is_allowed ? array_push(&batch->allowed, index) : STATUS_OK);
    return do_allowed_tasks(remesher);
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
    batch->allowed.count = 0;
    for (int index = 0; index < count; index++) {
        TRY(proposals[index].verdict == VERDICT_ALLOWED ? array_push(&batch->allowed, index)
                                                        : STATUS_OK);
    }
    TRY(do_allowed_tasks(remesher));
    for (int index = 0; index < count; index++) {
        if (tasks[index].plan == PLAN_MADE && proposals[index].verdict != VERDICT_ALLOWED) {
            TRY(settle_alone(remesher, index));
        }
    }
    for (int index = 0; index < count; index++) {
        if (tasks[index].plan == PLAN_ALONE) {
            TRY(tasks[index].kind->try_alone(remesher, &tasks[index]));
        }
    }
    return STATUS_OK;
}
