#include "contact/guard/guard.h"

#include "contact/guard/parting_clearance.h"
#include "contact/guard/weld_clearance.h"
#include "mesh/adjacency.h"

enum {
    LEAST_CHUNK = 2, /* operations */
    /* Coarse cloth on a fine collider has thousands nearby, which each chunk would come to keep. */
    MOST_KEPT_FACES = 128,
};

/* A hub that moves less than this share of the thickness changes nothing but by rounding. */
static const double UNMOVED = 1e-8;

static void free_surroundings(Surroundings *near)
{
    array_free(&near->query.found, &near->query.hits, &near->own_faces, &near->other_faces);
}

void guard_free(Guard *guard)
{
    morton_tree_free(&guard->collider_tree);
    face_index_free(&guard->soft_faces);
    morton_tree_free(&guard->proposal_tree);
    for (int chunk = 0; chunk < GUARD_CHUNKS; chunk++) {
        free_surroundings(&guard->surroundings[chunk]);
    }
}

static const Vec3 *collider_points(const Guard *guard, int index)
{
    const ContactObject *object = &guard->scene.surfaces->objects.items[index];
    return object->moves ? guard->scene.objects[index].points.items : object->shape.items;
}

Status guard_begin(Guard *guard, GuardedScene scene, Pool *pool)
{
    const Surfaces *surfaces = scene.surfaces;
    guard->scene = scene;
    guard->soft_faces.pool = pool;
    face_index_begin(&guard->soft_faces, scene);
    guard->status = STATUS_OK;
    morton_tree_clear(&guard->collider_tree);
    for (int index = surfaces->soft_count; index < surfaces->objects.count; index++) {
        const ContactObject *object = &surfaces->objects.items[index];
        if (!object->moves) {
            continue;
        }
        const Vec3Array *points = &scene.objects[index].points;
        int end = object->first_patch + object->patch_count;
        for (int patch = object->first_patch; !object->is_plane && patch < end; patch++) {
            TRY(morton_tree_add(&guard->collider_tree,
                                patch_bounds(&surfaces->patches.items[patch], points->items),
                                patch));
        }
    }
    return morton_tree_pack(&guard->collider_tree);
}

static Status operation_done(void *context, const Mesh *mesh, const Operation *operation,
                             const MeshDiff *diff)
{
    Guard *guard = context;
    TRY(guard->status);
    TRY(face_index_follow(&guard->soft_faces, guard->cloth, operation, diff));
    MeshWatcher next = guard->next_watcher;
    return next.operation_done ? next.operation_done(next.context, mesh, operation, diff)
                               : STATUS_OK;
}

static bool is_in_fan(const IndexedFace *entry, const Operation *operation)
{
    bool on_edge = operation->kind == OPERATION_SPLIT || operation->kind == OPERATION_FLIP;
    int ends = 0;
    for (int corner = 0; corner < 3; corner++) {
        ends += entry->nodes[corner] == operation->ends[0].index ||
                (on_edge && entry->nodes[corner] == operation->ends[1].index);
    }
    return ends == 1 + on_edge && operation->kind != OPERATION_WELD;
}

static Status gather_cloth_faces(const Guard *guard, Surroundings *near, const Operation *operation,
                                 Bounds bounds)
{
    TRY(face_index_find(&guard->soft_faces, bounds, &near->query));
    for (int index = 0; index < near->query.found.count; index++) {
        const IndexedFace *entry = &guard->soft_faces.faces.items[near->query.found.items[index]];
        bool own = entry->object == guard->cloth;
        if (own && is_in_fan(entry, operation)) {
            continue;
        }
        NearFace face = {.object = entry->object};
        for (int corner = 0; corner < 3; corner++) {
            face.points[corner] = entry->nodes[corner];
            face.corners[corner] = indexed_corner(&guard->soft_faces, entry, corner);
        }
        NearFaceArray *faces = own ? &near->own_faces : &near->other_faces;
        TRY(array_push(faces, face));
    }
    return STATUS_OK;
}

static Status gather_collider_faces(const Guard *guard, Surroundings *near, Bounds bounds)
{
    near->query.found.count = 0;
    TRY(morton_tree_find(&guard->scene.surfaces->still_tree, bounds, &near->query.found));
    TRY(morton_tree_find(&guard->collider_tree, bounds, &near->query.found));
    for (int index = 0; index < near->query.found.count; index++) {
        const Patch *patch = &guard->scene.surfaces->patches.items[near->query.found.items[index]];
        const Vec3 *points = collider_points(guard, patch->object);
        uint32_t sides[PATCH_WIDTH];
        for (int place = 0; place < patch->point_count; place++) {
            sides[place] = bounds_sides_passed(bounds, points[patch->points[place]]);
        }
        for (int own = 0; own < patch->face_count; own++) {
            if (sides[patch->faces[0][own]] & sides[patch->faces[1][own]] &
                sides[patch->faces[2][own]]) {
                continue;
            }
            NearFace face = {.object = patch->object};
            for (int corner = 0; corner < 3; corner++) {
                face.points[corner] = (uint32_t)patch->points[patch->faces[corner][own]];
                face.corners[corner] = points[face.points[corner]];
            }
            TRY(array_push(&near->other_faces, face));
        }
    }
    return STATUS_OK;
}

static Status gather_faces(const Guard *guard, Surroundings *near, const Operation *operation,
                           Bounds swept)
{
    const Surfaces *surfaces = guard->scene.surfaces;
    near->own_faces.count = 0;
    near->other_faces.count = 0;
    TRY(gather_cloth_faces(guard, near, operation,
                           bounds_grown(swept, GUARDED_GAP_SHARE * surfaces->thickest_soft)));
    return gather_collider_faces(guard, near,
                                 bounds_grown(swept, GUARDED_GAP_SHARE * surfaces->thickest));
}

static bool may_be_crossed(const Guard *guard, int object)
{
    const CrossingArray *crossings = guard->scene.crossings;
    bool may = !crossings;
    for (int index = 0; !may && index < crossings->count; index++) {
        const int *objects = crossings->items[index].objects;
        may = objects[0] == int_min(guard->cloth, object) &&
              objects[1] == int_max(guard->cloth, object);
    }
    return may;
}

static bool clears_object(const Guard *guard, const Fan *fan, int object, const NearFace *faces,
                          int count)
{
    FanTest test = {
        .fan = fan,
        .thickness = surfaces_least_thickness(guard->scene.surfaces, guard->cloth, object),
        .may_be_crossed = may_be_crossed(guard, object),
        .mesh = object == guard->cloth ? guard->scene.objects[object].mesh : NULL,
        .spacing = guard->spacing,
    };
    return fan_clears(&test, faces, count);
}

/* Brings each object's faces together in turn. */
static bool clears_others(const Guard *guard, Surroundings *near, const Fan *fan)
{
    NearFace *faces = near->other_faces.items;
    for (int first = 0, end = 0; first < near->other_faces.count; first = end) {
        int object = faces[first].object;
        for (int index = first; index < near->other_faces.count; index++) {
            if (faces[index].object == object) {
                NearFace face = faces[index];
                faces[index] = faces[end];
                faces[end++] = face;
            }
        }
        if (!clears_object(guard, fan, object, faces + first, end - first)) {
            return false;
        }
    }
    return true;
}

/* Only a new position can be nearer to a plane than the cloth was. */
static bool clears_planes(const Guard *guard, const Fan *fan, double thickness)
{
    const Surfaces *surfaces = guard->scene.surfaces;
    for (int object = surfaces->soft_count; object < surfaces->objects.count; object++) {
        if (!surfaces->objects.items[object].is_plane) {
            continue;
        }
        const Vec3 *plane = collider_points(guard, object);
        Vec3 normal = triangle_normal(plane[0], plane[1], plane[2]);
        double start = vec3_dot(normal, vec3_sub(fan->hub[0], plane[0]));
        double end = vec3_dot(normal, vec3_sub(fan->hub[1], plane[0]));
        if (start > 0 &&
            end < smaller(GUARDED_GAP_SHARE * thickness, start - UNMOVED * thickness)) {
            return false;
        }
    }
    return true;
}

/* Builds the index, or builds it again if questions have grown slow. */
static Status prepare_index(Guard *guard, int chunks, Vec3 point)
{
    for (int chunk = 0; chunk < chunks; chunk++) {
        guard->soft_faces.visits += guard->surroundings[chunk].query.visits;
        guard->surroundings[chunk].query.visits = 0;
    }
    return face_index_prepare(&guard->soft_faces, point);
}

/* After a failure, the operation is let through so that the watcher can end the remesh. */
static bool has_gathered(Guard *guard, const Operation *operation, Bounds swept)
{
    if (guard->status == STATUS_OK) {
        guard->status = prepare_index(guard, 1, swept.low);
    }
    if (guard->status == STATUS_OK) {
        guard->status = gather_faces(guard, guard->surroundings, operation, swept);
    }
    return guard->status == STATUS_OK;
}

/* The Nodes meet between where they are, so no nearer to a plane than one of them was. */
static bool allows_weld(Guard *guard, const Mesh *mesh, const Operation *weld)
{
    const Surroundings *near = guard->surroundings;
    return !has_gathered(guard, weld, weld_bounds(mesh, weld)) ||
           (weld_clears(guard->scene.surfaces, guard->cloth, mesh, weld, &near->own_faces) &&
            weld_clears(guard->scene.surfaces, guard->cloth, mesh, weld, &near->other_faces));
}

/* Open if it depends on the faces nearby; the fan is then enclosed. */
static Verdict judge_by_itself(const Guard *guard, const Mesh *mesh, const Operation *operation,
                               Fan *fan)
{
    double thickness = object_least_thickness(&guard->scene.surfaces->objects.items[guard->cloth]);
    if (!fan_of_operation(mesh, operation, fan) ||
        (operation->kind == OPERATION_SEPARATE &&
         !parting_clears(mesh, operation, fan, thickness))) {
        return VERDICT_REFUSED;
    }
    if (fan->side_count == 0 || vec3_distance(fan->hub[0], fan->hub[1]) < UNMOVED * thickness) {
        return VERDICT_ALLOWED;
    }
    bool places_a_node = operation->kind != OPERATION_COLLAPSE && operation->kind != OPERATION_FLIP;
    if (places_a_node && !clears_planes(guard, fan, thickness)) {
        return VERDICT_REFUSED;
    }
    fan_enclose(fan);
    return VERDICT_OPEN;
}

static bool clears_surroundings(const Guard *guard, Surroundings *near, const Fan *fan)
{
    return clears_others(guard, near, fan) &&
           clears_object(guard, fan, guard->cloth, near->own_faces.items, near->own_faces.count);
}

static bool allows(void *context, const Mesh *mesh, const Operation *operation)
{
    Guard *guard = context;
    if (operation->kind == OPERATION_WELD) {
        return allows_weld(guard, mesh, operation);
    }
    Fan fan;
    Verdict verdict = judge_by_itself(guard, mesh, operation, &fan);
    if (verdict != VERDICT_OPEN) {
        return verdict == VERDICT_ALLOWED;
    }
    return !has_gathered(guard, operation, fan.bounds) ||
           clears_surroundings(guard, guard->surroundings, &fan);
}

typedef struct Hearing {
    Guard *guard;
    const Mesh *mesh;
    Proposal *proposals;
    int chunk_size;
} Hearing;

/* Whether an earlier operation of the batch may put faces within reach of this one's. */
static Status find_clash(const Hearing *hearing, int index, const Fan *fan, IntArray *hits,
                         bool *clashes)
{
    const Guard *guard = hearing->guard;
    double reach =
        GUARDED_GAP_SHARE * surfaces_thickness(guard->scene.surfaces, guard->cloth, guard->cloth);
    hits->count = 0;
    TRY(morton_tree_find(&guard->proposal_tree, bounds_grown(fan->bounds, reach), hits));
    *clashes = false;
    for (int hit = 0; hit < hits->count && !*clashes; hit++) {
        Fan other;
        if (hits->items[hit] < index &&
            fan_of_operation(hearing->mesh, &hearing->proposals[hits->items[hit]].operation,
                             &other) &&
            !fan_is_walled_off(fan, &other, reach)) {
            fan_enclose(&other);
            *clashes = !fan_is_walled_off(&other, fan, reach);
        }
    }
    return STATUS_OK;
}

static Status judge_proposal(const Hearing *hearing, Surroundings *near, int index)
{
    Proposal *proposal = &hearing->proposals[index];
    Fan fan;
    proposal->verdict = judge_by_itself(hearing->guard, hearing->mesh, &proposal->operation, &fan);
    if (proposal->verdict != VERDICT_OPEN) {
        return STATUS_OK;
    }
    bool clashes = false;
    TRY(find_clash(hearing, index, &fan, &near->query.hits, &clashes));
    if (!clashes) {
        TRY(gather_faces(hearing->guard, near, &proposal->operation, fan.bounds));
        proposal->verdict =
            clears_surroundings(hearing->guard, near, &fan) ? VERDICT_ALLOWED : VERDICT_REFUSED;
    }
    return STATUS_OK;
}

static void judge_chunk(void *context, int first, int end)
{
    const Hearing *hearing = context;
    /* A copy, or threads would write to one cache line. */
    Surroundings near = hearing->guard->surroundings[first / hearing->chunk_size];
    near.status = STATUS_OK;
    for (int index = first; index < end && near.status == STATUS_OK; index++) {
        if (hearing->proposals[index].verdict == VERDICT_OPEN) {
            near.status = judge_proposal(hearing, &near, index);
        }
    }
    if (int_max(near.own_faces.capacity, near.other_faces.capacity) > MOST_KEPT_FACES) {
        free_surroundings(&near);
    }
    hearing->guard->surroundings[first / hearing->chunk_size] = near;
}

static Status judge(void *context, const Mesh *mesh, Proposal *proposals, int count)
{
    Guard *guard = context;
    MortonTree *tree = &guard->proposal_tree;
    morton_tree_clear(tree);
    for (int index = 0; index < count; index++) {
        if (proposals[index].verdict == VERDICT_OPEN) {
            TRY(morton_tree_add(tree, proposals[index].bounds, index));
        }
    }
    if (tree->boxes.count == 0) {
        return STATUS_OK;
    }
    TRY(morton_tree_pack(tree));
    TRY(prepare_index(guard, GUARD_CHUNKS, tree->origin));
    Hearing hearing = {guard, mesh, proposals, int_max(LEAST_CHUNK, count / GUARD_CHUNKS + 1)};
    pool_run(guard->soft_faces.pool, count, hearing.chunk_size, judge_chunk, &hearing);
    for (int chunk = 0; chunk * hearing.chunk_size < count; chunk++) {
        TRY(guard->surroundings[chunk].status);
    }
    return STATUS_OK;
}

void guard_attach(Guard *guard, int cloth, RemeshJob *job)
{
    guard->cloth = cloth;
    guard->spacing = spacing_of(job->reference, job->mesh, job->most_shrink);
    guard->next_watcher = job->watcher;
    job->guard = (RemeshGuard){allows, guard, judge};
    job->watcher =
        (MeshWatcher){operation_done, guard, !job->watcher.operation_done || job->watcher.can_wait};
}
