#include "cloth/contact/guard.h"

#include <stdlib.h>

#include "cloth/contact/guard/fan_clearance.h"
#include "cloth/contact/guard/parting_clearance.h"
#include "cloth/contact/guard/weld_clearance.h"
#include "cloth/contact/sweeper.h"
#include "mesh/adjacency.h"

/* A hub that moves less than this share of the thickness changes nothing but by rounding. */
static const double UNMOVED = 1e-8;

enum {
    GONE = -1
};

/* A cloth's or solid's face in the grid, which cannot forget: one that changes is marked again. */
typedef struct Entry {
    int cloth; /* or GONE */
    uint32_t nodes[3];
} Entry;

typedef struct Followed {
    IntArray entries; /* of a cloth: one more than each Face slot's entry, or 0 */
    Vec3Array points; /* of a collider that moves */
} Followed;

struct Guard {
    const Surfaces *surfaces;
    const State *state;
    ARRAY(Followed) objects;
    Grid collider_grid; /* of moving colliders' patches */
    Grid cloth_grid;    /* of entries; made when it is first needed */
    bool indexed;
    ARRAY(Entry) entries;
    int gone_entries;
    int cloth;
    Spacing spacing;
    MeshWatcher next_watcher;
    Status status; /* of the questions, which cannot fail; the watcher reports it */
    IntArray found;
    TriangleArray boundary; /* scratch */
    NearFaceArray own_faces;
    NearFaceArray other_faces;
};

Status guard_create(const Sweeper *sweeper, Guard **guard)
{
    Guard *made = calloc(1, sizeof *made);
    if (!made ||
        array_resize_zeroed(&made->objects, sweeper->surfaces.objects.count) != STATUS_OK) {
        free(made);
        return STATUS_NO_MEMORY;
    }
    made->surfaces = &sweeper->surfaces;
    *guard = made;
    return STATUS_OK;
}

void guard_free(Guard *guard)
{
    if (!guard) {
        return;
    }
    for (int object = 0; object < guard->objects.count; object++) {
        array_free(&guard->objects.items[object].entries);
        array_free(&guard->objects.items[object].points);
    }
    array_free(&guard->objects);
    grid_free(&guard->collider_grid);
    grid_free(&guard->cloth_grid);
    array_free(&guard->entries);
    array_free(&guard->found);
    array_free(&guard->boundary);
    array_free(&guard->own_faces);
    array_free(&guard->other_faces);
    free(guard);
}

static const Vec3 *collider_points(const Guard *guard, int index)
{
    const Object *object = &guard->surfaces->objects.items[index];
    return object->moves ? guard->objects.items[index].points.items : object->shape.items;
}

Status guard_begin(Guard *guard, const State *state)
{
    const Surfaces *surfaces = guard->surfaces;
    guard->state = state;
    guard->indexed = false;
    guard->status = STATUS_OK;
    grid_begin_pass(&guard->collider_grid);
    for (int index = surfaces->soft_count; index < surfaces->objects.count; index++) {
        const Object *object = &surfaces->objects.items[index];
        if (!object->moves) {
            continue;
        }
        Vec3Array *points = &guard->objects.items[index].points;
        TRY(array_resize(points, object->shape.count));
        surfaces_collider_in_state(surfaces, index, state, points->items);
        int end = object->first_patch + object->patch_count;
        for (int patch = object->first_patch; !object->is_plane && patch < end; patch++) {
            TRY(grid_mark(&guard->collider_grid,
                          patch_bounds(&surfaces->patches.items[patch], points->items), patch));
        }
    }
    return STATUS_OK;
}

static void forget_face(Guard *guard, int cloth, FaceHandle face)
{
    IntArray *entries = &guard->objects.items[cloth].entries;
    if ((int)face.index < entries->count && entries->items[face.index] > 0) {
        guard->entries.items[entries->items[face.index] - 1].cloth = GONE;
        entries->items[face.index] = 0;
        guard->gone_entries++;
    }
}

static Status index_face(Guard *guard, int cloth, FaceHandle face)
{
    const Mesh *mesh = &guard->state->meshes.items[cloth];
    IntArray *entries = &guard->objects.items[cloth].entries;
    forget_face(guard, cloth, face);
    while (entries->count <= (int)face.index) {
        TRY(array_push(entries, 0));
    }
    Entry entry = {.cloth = cloth};
    Vec3 corners[3];
    for (int corner = 0; corner < 3; corner++) {
        NodeHandle node = mesh_node_of(mesh, mesh_face(mesh, face)->verts[corner]);
        entry.nodes[corner] = node.index;
        corners[corner] = mesh_node(mesh, node)->position;
    }
    TRY(array_push(&guard->entries, entry));
    entries->items[face.index] = guard->entries.count;
    return grid_mark(&guard->cloth_grid, bounds_of(corners, 3), guard->entries.count - 1);
}

static Status index_solid(Guard *guard, int solid)
{
    const SolidState *own = &guard->state->solids.items[solid];
    TRY(solid_mesh_boundary(&own->mesh, &guard->boundary, NULL));
    for (int face = 0; face < guard->boundary.count; face++) {
        Entry entry = {.cloth = guard->surfaces->cloth_count + solid};
        Vec3 corners[3];
        for (int corner = 0; corner < 3; corner++) {
            entry.nodes[corner] = (uint32_t)guard->boundary.items[face].corners[corner];
            corners[corner] = own->positions.items[entry.nodes[corner]];
        }
        TRY(array_push(&guard->entries, entry));
        TRY(grid_mark(&guard->cloth_grid, bounds_of(corners, 3), guard->entries.count - 1));
    }
    return STATUS_OK;
}

static Status index_cloths(Guard *guard)
{
    grid_begin_pass(&guard->cloth_grid);
    guard->entries.count = 0;
    guard->gone_entries = 0;
    for (int cloth = 0; cloth < guard->surfaces->cloth_count; cloth++) {
        const Mesh *mesh = &guard->state->meshes.items[cloth];
        TRY(array_resize_zeroed(&guard->objects.items[cloth].entries, mesh->faces.slots));
        FOR_EACH_FACE (mesh, face) {
            TRY(index_face(guard, cloth, face));
        }
    }
    for (int solid = 0; solid < guard->state->solids.count; solid++) {
        TRY(index_solid(guard, solid));
    }
    guard->indexed = true;
    return STATUS_OK;
}

static Status follow_diff(Guard *guard, const Mesh *mesh, const Operation *operation,
                          const MeshDiff *diff)
{
    for (int face = 0; face < diff->removed.faces.count; face++) {
        forget_face(guard, guard->cloth, diff->removed.faces.items[face]);
    }
    for (int face = 0; face < diff->added.faces.count; face++) {
        TRY(index_face(guard, guard->cloth, diff->added.faces.items[face]));
    }
    /* A Face is itself unchanged when its Node moves, or its Vert passes to another Node. */
    if (operation->kind == OPERATION_MOVE || operation->kind == OPERATION_WELD) {
        FOR_EACH_FACE_SPOKE (mesh, operation->ends[operation->kind == OPERATION_WELD], spoke) {
            TRY(index_face(guard, guard->cloth, spoke.face));
        }
    } else if (operation->kind == OPERATION_COLLAPSE) {
        const IntArray *entries = &guard->objects.items[guard->cloth].entries;
        FOR_EACH_FACE_SPOKE (mesh, operation->ends[1], spoke) {
            const uint32_t *nodes =
                guard->entries.items[entries->items[spoke.face.index] - 1].nodes;
            uint32_t removed = operation->ends[0].index;
            if (nodes[0] == removed || nodes[1] == removed || nodes[2] == removed) {
                TRY(index_face(guard, guard->cloth, spoke.face));
            }
        }
    } else {
        for (int face = 0; face < diff->changed.faces.count; face++) {
            TRY(index_face(guard, guard->cloth, diff->changed.faces.items[face]));
        }
    }
    guard->indexed = 2 * guard->gone_entries < guard->entries.count;
    return STATUS_OK;
}

static Status operation_done(void *context, const Mesh *mesh, const Operation *operation,
                             const MeshDiff *diff)
{
    Guard *guard = context;
    TRY(guard->status);
    if (guard->indexed) {
        TRY(follow_diff(guard, mesh, operation, diff));
    }
    MeshWatcher next = guard->next_watcher;
    return next.operation_done ? next.operation_done(next.context, mesh, operation, diff)
                               : STATUS_OK;
}

static bool is_in_fan(const Entry *entry, const Operation *operation)
{
    bool on_edge = operation->kind == OPERATION_SPLIT || operation->kind == OPERATION_FLIP;
    int ends = 0;
    for (int corner = 0; corner < 3; corner++) {
        ends += entry->nodes[corner] == operation->ends[0].index ||
                (on_edge && entry->nodes[corner] == operation->ends[1].index);
    }
    return ends == 1 + on_edge && operation->kind != OPERATION_WELD;
}

static Vec3 node_position(const State *state, int object, uint32_t node)
{
    if (object >= state->meshes.count) {
        return state->solids.items[object - state->meshes.count].positions.items[node];
    }
    const Mesh *mesh = &state->meshes.items[object];
    return mesh_node(mesh, mesh_node_from(mesh, node))->position;
}

static Status gather_cloth_faces(Guard *guard, const Operation *operation, Bounds bounds)
{
    if (!guard->indexed) {
        TRY(index_cloths(guard));
    }
    guard->found.count = 0;
    TRY(grid_find(&guard->cloth_grid, bounds, &guard->found));
    for (int index = 0; index < guard->found.count; index++) {
        const Entry *entry = &guard->entries.items[guard->found.items[index]];
        bool own = entry->cloth == guard->cloth;
        if (entry->cloth == GONE || (own && is_in_fan(entry, operation))) {
            continue;
        }
        NearFace face = {.object = entry->cloth};
        for (int corner = 0; corner < 3; corner++) {
            face.points[corner] = entry->nodes[corner];
            face.corners[corner] = node_position(guard->state, entry->cloth, entry->nodes[corner]);
        }
        NearFaceArray *faces = own ? &guard->own_faces : &guard->other_faces;
        TRY(array_push(faces, face));
    }
    return STATUS_OK;
}

static Status gather_collider_faces(Guard *guard, Bounds bounds)
{
    guard->found.count = 0;
    TRY(grid_find(&guard->surfaces->still_grid, bounds, &guard->found));
    TRY(grid_find(&guard->collider_grid, bounds, &guard->found));
    for (int index = 0; index < guard->found.count; index++) {
        const Patch *patch = &guard->surfaces->patches.items[guard->found.items[index]];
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
    Bounds bounds = bounds_grown(swept, GUARDED_GAP_SHARE * guard->surfaces->thickest);
    guard->own_faces.count = 0;
    guard->other_faces.count = 0;
    TRY(gather_cloth_faces(guard, operation, bounds));
    return gather_collider_faces(guard, bounds);
}

/* The first remesh comes before anything is known of crossings. */
static bool may_be_crossed(const Guard *guard, int object)
{
    bool may = guard->state->frame == 0 && guard->state->elapsed == 0;
    for (int index = 0; index < guard->state->crossings.count && !may; index++) {
        const int *objects = guard->state->crossings.items[index].objects;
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
        .thickness = surfaces_thickness(guard->surfaces, guard->cloth, object),
        .may_be_crossed = may_be_crossed(guard, object),
        .mesh = object == guard->cloth ? &guard->state->meshes.items[object] : NULL,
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
    const Surfaces *surfaces = guard->surfaces;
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
           (weld_clears(guard->surfaces, guard->cloth, mesh, weld, &guard->own_faces) &&
            weld_clears(guard->surfaces, guard->cloth, mesh, weld, &guard->other_faces));
}

static bool allows(void *context, const Mesh *mesh, const Operation *operation)
{
    Guard *guard = context;
    if (operation->kind == OPERATION_WELD) {
        return allows_weld(guard, mesh, operation);
    }
    double thickness = guard->surfaces->objects.items[guard->cloth].thickness;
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
    guard->spacing = spacing_of(&guard->surfaces->model->cloths.items[cloth],
                                &guard->state->meshes.items[cloth]);
    guard->next_watcher = job->watcher;
    job->guard = (RemeshGuard){allows, guard};
    job->watcher = (MeshWatcher){operation_done, guard};
}
