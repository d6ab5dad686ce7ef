/* Flips to the Delaunay criterion in the sizing metric (Narain, Samii and O'Brien 2012, section
 * 3.2), and out of badly shaped faces. */
#include "remesh/metric.h"
#include "remesh/remesher.h"

/* A flip against the criterion must improve a bad shape by this factor. */
static const double WORTHWHILE_GAIN = 1.2;

enum {
    /* Where the metric varies, flips can go round in a circle. So one pass does at most this many
     * for each edge that was queued, which is far more than any that ends needs. */
    FLIPS_PER_QUEUED_EDGE = 16,
    SIFTING_CHUNK = 64,
};

static bool flip_mends_shape(const Vert *from, const Vert *to, const Vert *const tips[2])
{
    double before = smaller(face_shape(from, to, tips[0]), face_shape(to, from, tips[1]));
    return before < BAD_SHAPE &&
           smaller(face_shape(from, tips[1], tips[0]), face_shape(to, tips[0], tips[1])) >
               WORTHWHILE_GAIN * before;
}

/* Whether the angle at `tip` is over 120 degrees. */
static bool is_wide_at_rest(const Vert *from, const Vert *to, const Vert *tip)
{
    Vec3 first = vec3_sub(from->rest, tip->rest);
    Vec3 second = vec3_sub(to->rest, tip->rest);
    double dot = vec3_dot(first, second);
    return dot < 0 && 4 * square(dot) > vec3_length_squared(first) * vec3_length_squared(second);
}

/* Whether the angles at the tips sum to more than 180 degrees, by the band. */
static bool fails_criterion(const Vert *from, const Vert *to, const Vert *const tips[2],
                            double band)
{
    Sym3 sizing =
        sym3_add(sym3_add(from->sizing, to->sizing), sym3_add(tips[0]->sizing, tips[1]->sizing));
    Vec3 base = vec3_sub(to->rest, from->rest);
    Vec3 weighted = sym3_apply(sizing, base);
    double along[2];
    double sides[2];
    for (int i = 0; i < 2; i++) {
        Vec3 side = vec3_sub(tips[i]->rest, from->rest);
        along[i] = vec3_dot(weighted, side);
        sides[i] = sym3_quadratic(sizing, side);
    }
    if (sides[0] >= along[0] && sides[1] >= along[1]) {
        return false;
    }
    double cotangents = 0;
    for (int i = 0; i < 2; i++) {
        double cross = sqrt(larger(vec3_dot(weighted, base) * sides[i] - square(along[i]), 0));
        cotangents += (sides[i] - along[i]) / cross;
    }
    return cotangents < -band;
}

bool wants_flip(const Remesher *remesher, EdgeHandle handle)
{
    const Mesh *mesh = remesher->mesh;
    const Edge *edge = mesh_edge(mesh, handle);
    if ((edge->flags & EDGE_KEPT) || edge_is_thread(edge)) {
        return false;
    }
    const Vert *from = mesh_vert(mesh, edge->verts[0]);
    const Vert *to = mesh_vert(mesh, edge->verts[1]);
    const Vert *tips[2] = {mesh_vert(mesh, mesh_vert_opposite(mesh, edge->faces[0], handle)),
                           mesh_vert(mesh, mesh_vert_opposite(mesh, edge->faces[1], handle))};
    if (metric_length_squared(tips[0], tips[1]) >
        larger(square(remesher->rules.split_above), metric_length_squared(from, to))) {
        return false;
    }
    if (fails_criterion(from, to, tips, remesher->rules.flip_band)) {
        return !flip_would_kink(remesher, handle) || flip_mends_shape(from, to, tips);
    }
    return !remesher->rules.at_tip &&
           (is_wide_at_rest(from, to, tips[0]) || is_wide_at_rest(from, to, tips[1])) &&
           flip_mends_shape(from, to, tips);
}

Status queue_flips_around(Remesher *remesher, NodeHandle node)
{
    const Mesh *mesh = remesher->mesh;
    remesher->batch.flips_left = -1;
    FOR_EACH_FACE_SPOKE (mesh, node, spoke) {
        const Face *face = mesh_face(mesh, spoke.face);
        TRY(array_push(&remesher->flips, spoke.edge));
        TRY(array_push(&remesher->flips, face->edges[next_corner(face_side_of(face, spoke.edge))]));
    }
    return STATUS_OK;
}

static Status queue_after_flip(Remesher *remesher, EdgeHandle edge)
{
    const Mesh *mesh = remesher->mesh;
    for (int i = 0; i < 2; i++) {
        const Face *face = mesh_face(mesh, mesh_edge(mesh, edge)->faces[i]);
        int side = face_side_of(face, edge);
        TRY(array_push(&remesher->flips, face->edges[next_corner(side)]));
        TRY(array_push(&remesher->flips, face->edges[previous_corner(side)]));
    }
    return queue_split_if_long(remesher, edge);
}

Status flip_until_stable(Remesher *remesher)
{
    EdgeHandleArray *flips = &remesher->flips;
    int64_t allowed = (int64_t)FLIPS_PER_QUEUED_EDGE * flips->count;
    while (flips->count > 0 && allowed > 0) {
        EdgeHandle edge = flips->items[--flips->count];
        if (!mesh_has_edge(remesher->mesh, edge) || !wants_flip(remesher, edge)) {
            continue;
        }
        EdgeHandle added;
        TRY(try_flip(remesher, edge, &added));
        if (HANDLE_IS_SET(added)) {
            allowed--;
            TRY(queue_after_flip(remesher, added));
        }
    }
    flips->count = 0;
    remesher->batch.sifted_flips = 0;
    return STATUS_OK;
}

static Plan plan_flip(Remesher *remesher, Task *task, Operation *operation)
{
    bool is_wanted = wants_flip(remesher, task->edge) || flip_would_align(remesher, task->edge);
    return is_wanted && flip_is_allowed(remesher, task->edge, operation) ? PLAN_MADE : PLAN_NONE;
}

static Status edit_flip(Mesh *mesh, Task *task, const Operation *operation, MeshDiff *diff)
{
    return flip_with_creases(mesh, operation->edge, diff, &task->edge);
}

static Status follow_flip(Remesher *remesher, const Task *task, const NodeHandleArray *touched)
{
    (void)touched;
    return queue_after_flip(remesher, task->edge);
}

static Status flip_alone(Remesher *remesher, const Task *task)
{
    EdgeHandle added = {0};
    if (mesh_has_edge(remesher->mesh, task->edge) && wants_flip(remesher, task->edge)) {
        TRY(try_flip(remesher, task->edge, &added));
    }
    return HANDLE_IS_SET(added) ? queue_after_flip(remesher, added) : STATUS_OK;
}

static const TaskKind FLIP = {plan_flip, NULL, edit_flip, follow_flip, flip_alone};

static void sift_chunk(void *context, int first, int end)
{
    const Remesher *remesher = context;
    EdgeHandle *edges = remesher->flips.items + remesher->batch.sifted_flips;
    for (int i = first; i < end; i++) {
        if (!mesh_has_edge(remesher->mesh, edges[i]) || !wants_flip(remesher, edges[i])) {
            edges[i] = (EdgeHandle){0};
        }
    }
}

/* Most that are queued are not wanted, and must not hold others up. */
static void sift_new_flips(Remesher *remesher)
{
    pool_run(remesher->job->pool, remesher->flips.count - remesher->batch.sifted_flips,
             SIFTING_CHUNK, sift_chunk, remesher);
}

Status choose_flips(Remesher *remesher)
{
    const Mesh *mesh = remesher->mesh;
    Batch *batch = &remesher->batch;
    EdgeHandleArray *flips = &remesher->flips;
    EdgeHandleArray *waiting = &remesher->waiting_flips;
    TRY(batch_begin(batch, mesh));
    if (batch->flips_left < 0) {
        batch->flips_left = (int64_t)FLIPS_PER_QUEUED_EDGE * flips->count;
    }
    flips->count = batch->flips_left > 0 ? flips->count : 0;
    sift_new_flips(remesher);
    waiting->count = 0;
    while (flips->count > 0 && batch_has_room(batch, waiting->count)) {
        EdgeHandle edge = flips->items[--flips->count];
        if (!mesh_has_edge(mesh, edge)) {
            continue;
        }
        bool waits = batch_has_claim_beside(batch, mesh, edge, CLAIM_TAKEN);
        batch_claim_beside(batch, mesh, edge, waits ? CLAIM_WANTED : CLAIM_TAKEN);
        TRY(waits ? array_push(waiting, edge)
                  : array_push(&batch->tasks, (Task){.kind = &FLIP, .edge = edge}));
    }
    batch->flips_left -=
        batch->flips_left < batch->tasks.count ? batch->flips_left : batch->tasks.count;
    put_back(flips, waiting);
    batch->sifted_flips = flips->count;
    return STATUS_OK;
}

Status flip_in_batches(Remesher *remesher)
{
    remesher->batch.flips_left = -1;
    remesher->batch.sifted_flips = remesher->flips.count; /* by the survey */
    while (remesher->flips.count > 0) {
        TRY(choose_flips(remesher));
        TRY(run_batch(remesher));
    }
    return STATUS_OK;
}
