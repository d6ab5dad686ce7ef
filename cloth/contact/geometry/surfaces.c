#include "cloth/contact/geometry/surfaces.h"

#include <string.h>

#include "cloth/contact/geometry/solid_surface.h"
#include "mesh/checksum.h"

enum {
    PLANE_POINTS = 3
};

static const Collider *collider_of(const Surfaces *surfaces, int object)
{
    return &surfaces->model->colliders.items[object - surfaces->soft_count];
}

static void place_plane(const Collider *plane, Vec3 points[PLANE_POINTS])
{
    Vec3 aside = fabs(plane->normal.x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0);
    Vec3 across = vec3_unit(vec3_cross(plane->normal, aside));
    points[0] = plane->point;
    points[1] = vec3_add(plane->point, vec3_cross(across, plane->normal));
    points[2] = vec3_add(plane->point, across);
}

static void place_sequence(const Collider *collider, double frame, Vec3 *points)
{
    int count = collider->surface.positions.count;
    int last = collider->sequence.count / count - 1;
    double held = clamped(frame - collider->first_frame, 0, last);
    int before = (int)held;
    const Vec3 *earlier = collider->sequence.items + (size_t)before * (size_t)count;
    const Vec3 *later = before < last ? earlier + count : earlier;
    for (int point = 0; point < count; point++) {
        points[point] = vec3_lerp(earlier[point], later[point], held - before);
    }
}

static void pose_collider(const Surfaces *surfaces, int object, double time, Vec3 *points)
{
    const Collider *collider = collider_of(surfaces, object);
    int count = surfaces->objects.items[object].tessellation.point_count;
    const Vec3 *unposed = points;
    if (collider->kind == COLLIDER_PLANE) {
        place_plane(collider, points);
    } else if (collider->sequence.count > 0 && time > 0) {
        place_sequence(collider, time * surfaces->model->fps, points);
    } else {
        unposed = collider->surface.positions.items;
    }
    Pose pose = motion_pose(&collider->motion, time);
    for (int point = 0; point < count; point++) {
        points[point] = pose_apply(&pose, unposed[point]);
    }
}

void surfaces_place_collider(const Surfaces *surfaces, int object, double time, Vec3 *points)
{
    const Object *placed = &surfaces->objects.items[object];
    if (placed->moves) {
        pose_collider(surfaces, object, time, points);
    } else if (placed->shape.count > 0) {
        memcpy(points, placed->shape.items, (size_t)placed->shape.count * sizeof *points);
    }
}

void surfaces_collider_in_state(const Surfaces *surfaces, int object, const State *state,
                                Vec3 *points)
{
    surfaces_place_collider(surfaces, object, state_time(state, surfaces->model->fps), points);
    for (int index = 0; index < state->held_points.count; index++) {
        const HeldPoint *held = &state->held_points.items[index];
        if (held->collider == object - surfaces->soft_count) {
            points[held->point] = held->position;
        }
    }
}

Status surfaces_points_in_state(const Surfaces *surfaces, const State *state, Vec3Array *points)
{
    TRY(array_resize(points, surfaces->point_count));
    for (int object = 0; object < surfaces->objects.count; object++) {
        Vec3 *next = points->items + surfaces->objects.items[object].first_point;
        if (!surfaces_is_soft(surfaces, object)) {
            surfaces_collider_in_state(surfaces, object, state, next);
            continue;
        }
        if (object >= surfaces->cloth_count) {
            const Vec3Array *own = &state->solids.items[object - surfaces->cloth_count].positions;
            memcpy(next, own->items, (size_t)own->count * sizeof *next);
            continue;
        }
        const Mesh *mesh = &state->meshes.items[object];
        FOR_EACH_NODE (mesh, node) {
            *next++ = mesh_node(mesh, node)->position;
        }
    }
    return STATUS_OK;
}

static double winding_of(const Object *collider)
{
    /* The share of its area that a surface may lack and still have an inside. */
    const double holes = 0.1;
    const Vec3 *points = collider->shape.items;
    Vec3 unbalanced = {0};
    double area = 0;
    double volume = 0;
    for (int face = 0; face < collider->tessellation.faces.count; face++) {
        const int *corners = collider->tessellation.faces.items[face].corners;
        Vec3 across = triangle_cross(points[corners[0]], points[corners[1]], points[corners[2]]);
        unbalanced = vec3_add(unbalanced, across);
        area += vec3_length(across);
        volume += vec3_dot(across, vec3_sub(points[corners[0]], points[0]));
    }
    bool solid = fabs(volume) > 1e-6 * area * sqrt(area);
    return solid && vec3_length(unbalanced) < holes * area ? copysign(1, volume) : 0;
}

static Status cut_collider(Surfaces *surfaces, int index)
{
    Object *object = &surfaces->objects.items[index];
    Tessellation *tessellation = &object->tessellation;
    TRY(array_copy(&tessellation->faces, &collider_of(surfaces, index)->surface.faces));
    /* Only the cloth's area counts in a pair. */
    TRY(array_resize_zeroed(&tessellation->areas, tessellation->faces.count));
    TRY(tessellation_find_fans(tessellation));
    object->outward = winding_of(object);
    TRY(patches_cut(tessellation, index, &surfaces->patches));
    for (int patch = object->first_patch; !object->moves && patch < surfaces->patches.count;
         patch++) {
        Bounds bounds = patch_bounds(&surfaces->patches.items[patch], object->shape.items);
        TRY(grid_mark(&surfaces->still_grid, bounds, patch));
    }
    return STATUS_OK;
}

static Status add_collider(Surfaces *surfaces, int index)
{
    const Collider *collider = collider_of(surfaces, index);
    Object *object = &surfaces->objects.items[index];
    object->is_plane = collider->kind == COLLIDER_PLANE;
    int count = object->is_plane ? PLANE_POINTS : collider->surface.positions.count;
    object->moves = collider_moves(collider);
    object->friction = collider->friction;
    object->tessellation.point_count = count;
    object->first_patch = surfaces->patches.count;
    TRY(array_resize(&object->shape, count));
    pose_collider(surfaces, index, 0, object->shape.items);
    if (object->is_plane) {
        Patch plane = {.object = index, .point_count = PLANE_POINTS, .points = {0, 1, 2}};
        TRY(array_push(&surfaces->patches, plane));
    } else {
        TRY(cut_collider(surfaces, index));
    }
    object->patch_count = surfaces->patches.count - object->first_patch;
    return STATUS_OK;
}

static void number_points(Surfaces *surfaces)
{
    surfaces->point_count = 0;
    for (int index = 0; index < surfaces->objects.count; index++) {
        Object *object = &surfaces->objects.items[index];
        object->first_point = surfaces->point_count;
        surfaces->point_count += object->tessellation.point_count;
    }
}

/* Cloth far thicker than its edges are long would have nearly all of its pairs in reach, and push
 * itself apart. A scene in the wrong units has such cloth. */
static double self_thickness_of(const Cloth *cloth)
{
    const double most_edges = 3;
    const double most_share_of_size = 0.02;
    double size = sqrt(reference_rest_area(cloth->reference));
    return smaller(cloth->material.thickness,
                   larger(most_edges * cloth_finest_edge(cloth), most_share_of_size * size));
}

static Object cloth_object(const Cloth *cloth)
{
    const Material *material = &cloth->material;
    return (Object){
        .moves = true,
        .thickness = material->thickness,
        .self_thickness = self_thickness_of(cloth),
        .skin = {material->density, larger(material->stretch[0], material->stretch[1])},
        .friction = material->friction,
    };
}

Status surfaces_init(Surfaces *surfaces, const Model *model)
{
    surfaces->model = model;
    surfaces->cloth_count = model->cloths.count;
    surfaces->soft_count = model_soft_count(model);
    TRY(array_resize_zeroed(&surfaces->objects, surfaces->soft_count + model->colliders.count));
    for (int index = 0; index < surfaces->soft_count; index++) {
        Object *object = &surfaces->objects.items[index];
        *object = index < model->cloths.count
                      ? cloth_object(&model->cloths.items[index])
                      : solid_object(&model->solids.items[index - model->cloths.count]);
        surfaces->thickest = larger(object->thickness, surfaces->thickest);
    }
    surfaces->thickest_soft =
        surfaces->soft_count == 1 ? surfaces->objects.items[0].self_thickness : surfaces->thickest;
    for (int object = surfaces->soft_count; object < surfaces->objects.count; object++) {
        TRY(add_collider(surfaces, object));
    }
    surfaces->first_cloth_patch = surfaces->patches.count;
    number_points(surfaces);
    return STATUS_OK;
}

void surfaces_free(Surfaces *surfaces)
{
    for (int object = 0; object < surfaces->objects.count; object++) {
        tessellation_free(&surfaces->objects.items[object].tessellation);
        array_free(&surfaces->objects.items[object].shape);
        closed_seams_free(&surfaces->objects.items[object].seams);
    }
    array_free(&surfaces->objects);
    array_free(&surfaces->patches);
    array_free(&surfaces->numbers);
    grid_free(&surfaces->still_grid);
}

static bool is_torn(const Mesh *mesh)
{
    /* Rest points of one Node that are farther apart than this, in m, are not just rounded. */
    const double torn = 1e-7;
    if (mesh->verts.count == mesh->nodes.count) {
        return false;
    }
    FOR_EACH_VERT (mesh, handle) {
        const Vert *vert = mesh_vert(mesh, handle);
        if (HANDLE_IS_SET(vert->next_vert) &&
            vec3_distance(vert->rest, mesh_vert(mesh, vert->next_vert)->rest) > torn) {
            return true;
        }
    }
    return false;
}

Spacing spacing_of(const Cloth *cloth, const Mesh *mesh)
{
    const Surface *input = reference_surface(cloth->reference);
    if (input->threads.count == 0 && !is_torn(mesh)) {
        return (Spacing){0};
    }
    return (Spacing){cloth->reference,
                     sqrt(reference_rest_area(cloth->reference) / surface_area(input))};
}

Vec3 spacing_point_of_vert(Spacing spacing, const Mesh *mesh, VertHandle handle)
{
    const Vert *vert = mesh_vert(mesh, handle);
    if (!spacing.reference) {
        return vert->rest;
    }
    return vec3_scale(reference_position(spacing.reference, vert->address), spacing.scale);
}

Vec3 spacing_point(Spacing spacing, const Mesh *mesh, NodeHandle node)
{
    return spacing_point_of_vert(spacing, mesh, mesh_node(mesh, node)->first_vert);
}

static Status read_nodes(Surfaces *surfaces, int cloth, const Mesh *mesh, Spacing spacing)
{
    Object *object = &surfaces->objects.items[cloth];
    TRY(array_resize(&surfaces->numbers, mesh->nodes.slots));
    TRY(array_resize(&object->shape, mesh->nodes.count));
    int count = 0;
    FOR_EACH_NODE (mesh, node) {
        object->shape.items[count] = spacing_point(spacing, mesh, node);
        surfaces->numbers.items[node.index] = count++;
    }
    object->tessellation.point_count = count;
    return STATUS_OK;
}

static Status read_faces(const Surfaces *surfaces, const Mesh *mesh, Tessellation *tessellation)
{
    TRY(array_resize(&tessellation->faces, mesh->faces.count));
    TRY(array_resize(&tessellation->areas, mesh->faces.count));
    int count = 0;
    FOR_EACH_FACE (mesh, face) {
        Vec3 rest[3];
        for (int corner = 0; corner < 3; corner++) {
            const Vert *vert = mesh_vert(mesh, mesh_face(mesh, face)->verts[corner]);
            tessellation->faces.items[count].corners[corner] =
                surfaces->numbers.items[vert->node.index];
            rest[corner] = vert->rest;
        }
        tessellation->areas.items[count++] = (float)triangle_area(rest[0], rest[1], rest[2]);
    }
    return tessellation_find_fans(tessellation);
}

static Status read_cloth(Surfaces *surfaces, int cloth, const Mesh *mesh)
{
    Object *object = &surfaces->objects.items[cloth];
    Spacing spacing = spacing_of(&surfaces->model->cloths.items[cloth], mesh);
    TRY(read_nodes(surfaces, cloth, mesh, spacing));
    TRY(read_faces(surfaces, mesh, &object->tessellation));
    return closed_seams_find(object, mesh, &spacing, surfaces->numbers.items);
}

static Status read_object(Surfaces *surfaces, int index, const State *state)
{
    int solid = index - surfaces->cloth_count;
    return solid < 0
               ? read_cloth(surfaces, index, &state->meshes.items[index])
               : solid_object_read(&surfaces->objects.items[index], &state->solids.items[solid]);
}

Status surfaces_read_state(Surfaces *surfaces, const State *state, uint64_t *checksum)
{
    *checksum = 0;
    for (int index = 0; index < surfaces->soft_count; index++) {
        TRY(read_object(surfaces, index, state));
        const Object *object = &surfaces->objects.items[index];
        *checksum = array_checksum(&object->shape, *checksum);
        *checksum = array_checksum(&object->tessellation.faces, *checksum);
        *checksum = array_checksum(&object->tessellation.areas, *checksum);
        *checksum = array_checksum(&object->seams.edges, *checksum);
    }
    number_points(surfaces);
    return STATUS_OK;
}

Status surfaces_cut(Surfaces *surfaces)
{
    surfaces->patches.count = surfaces->first_cloth_patch;
    for (int index = 0; index < surfaces->soft_count; index++) {
        Object *object = &surfaces->objects.items[index];
        object->first_patch = surfaces->patches.count;
        TRY(patches_cut(&object->tessellation, index, &surfaces->patches));
        object->patch_count = surfaces->patches.count - object->first_patch;
    }
    return STATUS_OK;
}

int surfaces_object_of(const Surfaces *surfaces, int point)
{
    int object = surfaces->objects.count - 1;
    while (surfaces->objects.items[object].first_point > point) {
        object--;
    }
    return object;
}

double surfaces_thickness(const Surfaces *surfaces, int cloth, int object)
{
    const Object *objects = surfaces->objects.items;
    int other = surfaces_is_soft(surfaces, object) ? object : cloth;
    return object == cloth ? objects[cloth].self_thickness
                           : (objects[cloth].thickness + objects[other].thickness) / 2;
}

double surfaces_friction(const Surfaces *surfaces, int cloth, int object)
{
    const Object *objects = surfaces->objects.items;
    int own = surfaces_is_soft(surfaces, object) ? cloth : object;
    return (objects[own].friction + objects[object].friction) / 2;
}
