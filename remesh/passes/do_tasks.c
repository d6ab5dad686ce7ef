/* Edits the mesh for a batch's allowed tasks, on all threads. Then the watcher is told of them,
 * while another thread queues what follows from them. */
#include "remesh/remesher.h"

enum {
    TASKS_PER_CHUNK = 8
};

/* One of the allowed tasks. */
typedef struct Doing {
    Task *task;
    const Operation *operation;
    Outcome *outcome;
} Doing;

static Doing doing_of(const Batch *batch, int entry)
{
    int index = batch->allowed.items[entry];
    return (Doing){&batch->tasks.items[index], &batch->proposals.items[index].operation,
                   &batch->outcomes.items[entry]};
}

static Status edit(const Remesher *remesher, Mesh *mesh, Doing doing)
{
    MeshDiff *diff = remesher->job->watcher.operation_done ? &doing.outcome->diff : NULL;
    mesh_diff_clear(&doing.outcome->diff);
    TRY(list_touched_nodes(mesh, doing.operation, &doing.outcome->touched));
    return doing.task->kind->edit(mesh, doing.task, doing.operation, diff);
}

static Status tell_watcher(const Remesher *remesher, Doing doing)
{
    const MeshWatcher *watcher = &remesher->job->watcher;
    return watcher->operation_done ? watcher->operation_done(watcher->context, remesher->mesh,
                                                             doing.operation, &doing.outcome->diff)
                                   : STATUS_OK;
}

static void edit_branches(void *context, int first, int end)
{
    const Remesher *remesher = context;
    for (int entry = first; entry < end; entry++) {
        Doing doing = doing_of(&remesher->batch, entry);
        Mesh view = mesh_branch_view(remesher->mesh, &doing.outcome->branch);
        doing.outcome->status = edit(remesher, &view, doing);
        mesh_branch_close(&view, &doing.outcome->branch);
    }
}

static Status edit_all(Remesher *remesher)
{
    const Batch *batch = &remesher->batch;
    Status status = STATUS_OK;
    int count = 0;
    for (; status == STATUS_OK && count < batch->allowed.count; count += status == STATUS_OK) {
        Doing doing = doing_of(batch, count);
        status = mesh_branch_off(remesher->mesh, doing.operation, &doing.outcome->branch);
    }
    pool_run(remesher->job->pool, count, TASKS_PER_CHUNK, edit_branches, remesher);
    for (const Outcome *outcome = batch->outcomes.items; count > 0; count--, outcome++) {
        mesh_merge(remesher->mesh, &outcome->branch);
        status = status == STATUS_OK ? outcome->status : status;
    }
    return status;
}

static Status tell_all(void *context)
{
    const Remesher *remesher = context;
    for (int entry = 0; entry < remesher->batch.allowed.count; entry++) {
        TRY(tell_watcher(remesher, doing_of(&remesher->batch, entry)));
    }
    return STATUS_OK;
}

static Status follow_all(void *context)
{
    Remesher *remesher = context;
    for (int entry = 0; entry < remesher->batch.allowed.count; entry++) {
        Doing doing = doing_of(&remesher->batch, entry);
        TRY(node_queue_add_all(&remesher->touched, &doing.outcome->touched));
        TRY(doing.task->kind->follow(remesher, doing.task, &doing.outcome->touched));
    }
    return STATUS_OK;
}

Status do_allowed_tasks(Remesher *remesher)
{
    Batch *batch = &remesher->batch;
    const RemeshJob *job = remesher->job;
    count_operations(remesher, batch->allowed.count);
    TRY(array_grow_zeroed(&batch->outcomes, batch->allowed.count));
    bool can_wait = !job->watcher.operation_done || job->watcher.can_wait;
    if (can_wait && pool_threads(job->pool) > 1 && batch->allowed.count > TASKS_PER_CHUNK) {
        TRY(edit_all(remesher));
        return pool_overlap(job->pool, tell_all, follow_all, remesher);
    }
    for (int entry = 0; entry < batch->allowed.count; entry++) {
        TRY(edit(remesher, remesher->mesh, doing_of(batch, entry)));
        TRY(tell_watcher(remesher, doing_of(batch, entry)));
    }
    return follow_all(remesher);
}
