#include "contact/guard/guard.h"

#include "contact/guard/parting_clearance.h"
#include "contact/guard/weld_clearance.h"
#include "mesh/adjacency.h"

/* A hub that moves less than this share of the thickness changes nothing but by rounding. */
static const double UNMOVED = 1e-8;

void guard_free(Guard *guard)
{
    morton_tree_free(&guard->collider_tree);
    face_index_free(&guard->soft_faces);
    array_free(&guard->found, &guard->own_faces, &guard->other_faces);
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

static Status gather_cloth_faces(Guard *guard, const Operation *operation, Bounds bounds)
{
    TRY(face_index_find(&guard->soft_faces, bounds, &guard->found));
    for (int index = 0; index < guard->found.count; index++) {
        const IndexedFace *entry = &guard->soft_faces.faces.items[guard->found.items[index]];
        bool own = entry->object == guard->cloth;
        if (own && is_in_fan(entry, operation)) {
            continue;
        }
        NearFace face = {.object = entry->object};
        for (int corner = 0; corner < 3; corner++) {
            face.points[corner] = entry->nodes[corner];
            face.corners[corner] = indexed_corner(&guard->soft_faces, entry, corner);
        }
        NearFaceArray *faces = own ? &guard->own_faces : &guard->other_faces;
        TRY(array_push(faces, face));
    }
    return STATUS_OK;
}

static Status gather_collider_faces(Guard *guard, Bounds bounds)
{
    guard->found.count = 0;
    TRY(morton_tree_find(&guard->scene.surfaces->still_tree, bounds, &guard->found));
    TRY(morton_tree_find(&guard->collider_tree, bounds, &guard->found));
    for (int index = 0; index < guard->found.count; index++) {
        const Patch *patch = &guard->scene.surfaces->patches.items[guard->found.items[index]];
        const Vec3 *points = collider_points(guard, patch->object);
        for (int own = 0; own < patch->face_count; own++) {
            NearFace face = {.object = patch->object};
            for (int corner = 0; corner < 3; corner++) {
                face.points[corner] = (uint32_t)patch->points[patch->faces[corner][own]];
                face.corners[corner] = points[face.points[corner]];
            }
            if (bounds_separation(bounds_of(face.corners, 3), bounds) <= 0) {
                TRY(array_push(&guard->other_faces, face));
            }
        }
    }
    return STATUS_OK;
}

static Status gather_faces(Guard *guard, const Operation *operation, Bounds swept)
{
    const Surfaces *surfaces = guard->scene.surfaces;
    guard->own_faces.count = 0;
    guard->other_faces.count = 0;
    TRY(gather_cloth_faces(guard, operation,
                           bounds_grown(swept, GUARDED_GAP_SHARE * surfaces->thickest_soft)));
    return gather_collider_faces(guard,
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
        .thickness = surfaces_thickness(guard->scene.surfaces, guard->cloth, object),
        .may_be_crossed = may_be_crossed(guard, object),
        .mesh = object == guard->cloth ? guard->scene.objects[object].mesh : NULL,
        .spacing = guard->spacing,
    };
    return fan_clears(&test, faces, count);
}

/* Brings each object's faces together in turn. */
static bool clears_others(Guard *guard, const Fan *fan)
{
    NearFace *faces = guard->other_faces.items;
    for (int first = 0, end = 0; first < guard->other_faces.count; first = end) {
        int object = faces[first].object;
        for (int index = first; index < guard->other_faces.count; index++) {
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

/* The Nodes meet between where they are, so no nearer to a plane than one of them was. */
static bool allows_weld(Guard *guard, const Mesh *mesh, const Operation *weld)
{
    if (guard->status == STATUS_OK) {
        guard->status = gather_faces(guard, weld, weld_bounds(mesh, weld));
    }
    return guard->status != STATUS_OK ||
           (weld_clears(guard->scene.surfaces, guard->cloth, mesh, weld, &guard->own_faces) &&
            weld_clears(guard->scene.surfaces, guard->cloth, mesh, weld, &guard->other_faces));
}

static bool allows(void *context, const Mesh *mesh, const Operation *operation)
{
    Guard *guard = context;
    if (operation->kind == OPERATION_WELD) {
        return allows_weld(guard, mesh, operation);
    }
    double thickness = guard->scene.surfaces->objects.items[guard->cloth].thickness;
    Fan fan;
    if (!fan_of_operation(mesh, operation, &fan)) {
        return false;
    }
    if (operation->kind == OPERATION_SEPARATE &&
        !parting_clears(mesh, operation, &fan, thickness)) {
        return false;
    }
    if (fan.side_count == 0 || vec3_distance(fan.hub[0], fan.hub[1]) < UNMOVED * thickness) {
        return true;
    }
    bool places_a_node = operation->kind != OPERATION_COLLAPSE && operation->kind != OPERATION_FLIP;
    if (places_a_node && !clears_planes(guard, &fan, thickness)) {
        return false;
    }
    fan_enclose(&fan);
    if (guard->status == STATUS_OK) {
        guard->status = gather_faces(guard, operation, fan.bounds);
    }
    /* After a failure, the operation is let through so that the watcher can end the remesh. */
    return guard->status != STATUS_OK ||
           (clears_others(guard, &fan) &&
            clears_object(guard, &fan, guard->cloth, guard->own_faces.items,
                          guard->own_faces.count));
}

void guard_attach(Guard *guard, int cloth, RemeshJob *job)
{
    guard->cloth = cloth;
    guard->spacing = spacing_of(job->reference, job->mesh);
    guard->next_watcher = job->watcher;
    job->guard = (RemeshGuard){allows, guard};
    job->watcher = (MeshWatcher){operation_done, guard};
}
