#include "cloth/contact/geometry/surfaces.h"

#include <string.h>

#include "cloth/contact/geometry/collider_surface.h"
#include "cloth/contact/geometry/solid_surface.h"
#include "cloth/contact/geometry/spacing.h"
#include "mesh/checksum.h"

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
        TRY(surfaces_add_collider(surfaces, object));
    }
    surfaces->first_soft_patch = surfaces->patches.count;
    number_points(surfaces);
    return STATUS_OK;
}

void surfaces_free(Surfaces *surfaces)
{
    for (int object = 0; object < surfaces->objects.count; object++) {
        tessellation_free(&surfaces->objects.items[object].tessellation);
        array_free(&surfaces->objects.items[object].shape);
        array_free(&surfaces->objects.items[object].twins);
        closed_seams_free(&surfaces->objects.items[object].seams);
    }
    array_free(&surfaces->objects);
    array_free(&surfaces->patches);
    array_free(&surfaces->numbers);
    grid_free(&surfaces->still_grid);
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

/* Whether a corner lies where a position of weight 0 has a share in the input. */
static bool is_left_out(const Cloth *cloth, const Mesh *mesh, FaceHandle face)
{
    const double rounded_share = 1e-6;
    const TriangleArray *inputs = &reference_surface(cloth->reference)->faces;
    for (int corner = 0; corner < 3; corner++) {
        Address address = mesh_vert(mesh, mesh_face(mesh, face)->verts[corner])->address;
        for (int part = 0; part < 3; part++) {
            if (address.weights[part] > rounded_share &&
                cloth->contact_weights.items[inputs->items[address.face].corners[part]] == 0) {
                return true;
            }
        }
    }
    return false;
}

static Status read_faces(const Surfaces *surfaces, const Cloth *cloth, const Mesh *mesh,
                         Tessellation *tessellation)
{
    TRY(array_resize(&tessellation->faces, mesh->faces.count));
    TRY(array_resize(&tessellation->areas, mesh->faces.count));
    int count = 0;
    FOR_EACH_FACE (mesh, face) {
        if (cloth->contact_weights.count > 0 && is_left_out(cloth, mesh, face)) {
            continue;
        }
        Vec3 rest[3];
        for (int corner = 0; corner < 3; corner++) {
            const Vert *vert = mesh_vert(mesh, mesh_face(mesh, face)->verts[corner]);
            tessellation->faces.items[count].corners[corner] =
                surfaces->numbers.items[vert->node.index];
            rest[corner] = vert->rest;
        }
        tessellation->areas.items[count++] = (float)triangle_area(rest[0], rest[1], rest[2]);
    }
    tessellation->faces.count = count;
    tessellation->areas.count = count;
    return tessellation_find_fans(tessellation);
}

static Status read_cloth(Surfaces *surfaces, int cloth, const Mesh *mesh)
{
    Object *object = &surfaces->objects.items[cloth];
    Spacing spacing = spacing_of(&surfaces->model->cloths.items[cloth], mesh);
    TRY(read_nodes(surfaces, cloth, mesh, spacing));
    TRY(read_faces(surfaces, &surfaces->model->cloths.items[cloth], mesh, &object->tessellation));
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
    surfaces->patches.count = surfaces->first_soft_patch;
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
