#include "scene/export/shape.h"

#include "mesh/adjacency.h"
#include "mesh/islands.h"
#include "mesh/mending/mend.h"
#include "spatial/nearest.h"

void shape_free(Shape *shape)
{
    surface_free(&shape->surface);
    array_free(&shape->velocities, &shape->islands, &shape->points, &shape->nodes,
               &shape->embeddings);
    *shape = (Shape){0};
}

static Status shape_from_cloth(Shape *shape, const Scene *scene, const State *state, int cloth)
{
    const Mesh *mesh = &state->meshes.items[cloth];
    shape->name = scene->origins.items[cloth].name;
    shape->velocities.count = 0;
    FOR_EACH_NODE (mesh, node) {
        TRY(array_push(&shape->velocities, mesh_node(mesh, node)->velocities[VELOCITY_NOW]));
    }
    return reference_export_mesh(scene->model.cloths.items[cloth].reference, mesh, &shape->surface);
}

/* Turns `offset` as the triangle `from` turns to become `to`. */
static Vec3 turn_with_face(Vec3 offset, const Vec3 *from, const Vec3 *to)
{
    Vec3 axes[2][3];
    for (int i = 0; i < 2; i++) {
        const Vec3 *corners = i == 0 ? from : to;
        axes[i][0] = vec3_unit(vec3_sub(corners[1], corners[0]));
        axes[i][2] = triangle_normal(corners[0], corners[1], corners[2]);
        axes[i][1] = vec3_cross(axes[i][2], axes[i][0]);
    }
    double along[3];
    for (int k = 0; k < 3; k++) {
        along[k] = vec3_dot(offset, axes[0][k]);
    }
    return weighted_point(axes[1], along);
}

typedef struct Carrier {
    const Reference *reference;
    const Mesh *mesh;
    /* The mesh cuts the corners of the input, so each vertex keeps its offset from its Face. Cloth
     * that is flat at rest has such offsets only as it starts. */
    bool keeps_offsets;
} Carrier;

/* `position` comes in as the input has it. */
static void carry_vertex(const Carrier *carrier, MeshPoint point, Vec3 *position, Vec3 *velocity)
{
    const Face *face = mesh_face(carrier->mesh, point.face);
    Vec3 start[3];
    Vec3 now[3];
    Vec3 velocities[3];
    for (int k = 0; k < 3; k++) {
        const Vert *vert = mesh_vert(carrier->mesh, face->verts[k]);
        const Node *node = mesh_node(carrier->mesh, vert->node);
        start[k] = reference_position(carrier->reference, vert->address);
        now[k] = node->position;
        velocities[k] = node->velocities[VELOCITY_NOW];
    }
    Vec3 offset = vec3_sub(*position, weighted_point(start, point.weights));
    *position = weighted_point(now, point.weights);
    if (carrier->keeps_offsets) {
        *position = vec3_add(*position, turn_with_face(offset, start, now));
    }
    *velocity = weighted_point(velocities, point.weights);
}

static void carry_hooks(Shape *shape, const Cloth *cloth, const Mesh *mesh)
{
    FOR_EACH_VERT (mesh, handle) {
        const Vert *vert = mesh_vert(mesh, handle);
        if (address_is_hook(vert->address)) {
            int input = cloth->input_positions.items[hook_position(vert->address)];
            const Node *node = mesh_node(mesh, vert->node);
            shape->surface.positions.items[input] = node->position;
            shape->velocities.items[input] = node->velocities[VELOCITY_NOW];
        }
    }
}

/* A vertex that mending left out has nothing to follow, and stays where the input has it. */
static Status shape_from_cloth_input(Shape *shape, const Scene *scene, const State *state,
                                     int cloth)
{
    const ClothOrigin *origin = &scene->origins.items[cloth];
    const Reference *reference = scene->model.cloths.items[cloth].reference;
    Carrier carrier = {reference, &state->meshes.items[cloth],
                       state->frame == 0 || reference_rest_kind(reference) == REST_SHAPE};
    shape->name = origin->name;
    shape->polygons = &origin->input->polygons;
    shape->is_mirrored = origin->is_mirrored;
    TRY(array_copy(&shape->surface.threads, &origin->input->surface.threads));
    TRY(array_copy(&shape->surface.positions, &origin->placed));
    TRY(array_resize_zeroed(&shape->velocities, origin->placed.count));
    TRY(locate_input_positions(reference, carrier.mesh, &shape->points));
    for (int i = 0; i < origin->placed.count; i++) {
        int mended = origin->position_of.items[i];
        if (mended != NO_POSITION && HANDLE_IS_SET(shape->points.items[mended].face)) {
            carry_vertex(&carrier, shape->points.items[mended], &shape->surface.positions.items[i],
                         &shape->velocities.items[i]);
        }
    }
    carry_hooks(shape, &scene->model.cloths.items[cloth], carrier.mesh);
    return STATUS_OK;
}

Status shape_add_islands(Shape *shape, const Scene *scene, const State *state, int cloth)
{
    const Mesh *mesh = &state->meshes.items[cloth];
    if (!shape->polygons) {
        return mesh_find_islands(mesh, &shape->islands, &(int){0});
    }
    const ClothOrigin *origin = &scene->origins.items[cloth];
    SCRATCH IntArray found = {0}; /* by the number of a Node */
    SCRATCH IntArray numbers = {0};
    TRY(mesh_find_islands(mesh, &found, &(int){0}));
    TRY(arena_number_slots(&mesh->nodes, &numbers));
    TRY(array_resize_zeroed(&shape->islands, origin->placed.count));
    for (int i = 0; i < origin->placed.count; i++) {
        int mended = origin->position_of.items[i];
        if (mended != NO_POSITION && HANDLE_IS_SET(shape->points.items[mended].face)) {
            VertHandle vert = mesh_face(mesh, shape->points.items[mended].face)->verts[0];
            shape->islands.items[i] = found.items[numbers.items[mesh_node_of(mesh, vert).index]];
        }
    }
    return STATUS_OK;
}

Status shape_from_mesh(Shape *shape, const Scene *scene, const State *state, int object)
{
    ObjectId id = model_object(&scene->model, object);
    return id.kind == OBJECT_CLOTH ? shape_from_cloth(shape, scene, state, id.index)
                                   : shape_from_solid(shape, scene, state, id.index);
}

Status shape_from_input(Shape *shape, const Scene *scene, const State *state, int object)
{
    ObjectId id = model_object(&scene->model, object);
    return id.kind == OBJECT_CLOTH ? shape_from_cloth_input(shape, scene, state, id.index)
                                   : shape_from_solid_input(shape, scene, state, id.index);
}

Status shapes_make(ShapeArray *shapes, ShapeMaker *make, const Scene *scene, const State *state)
{
    TRY(array_grow_zeroed(shapes, model_soft_count(&scene->model)));
    for (int object = 0; object < shapes->count; object++) {
        TRY(make(&shapes->items[object], scene, state, object));
    }
    return STATUS_OK;
}

Status shapes_print_obj(const ShapeArray *shapes, CharArray *text)
{
    SCRATCH ARRAY(ObjObject) objects = {0};
    for (int index = 0; index < shapes->count; index++) {
        const Shape *shape = &shapes->items[index];
        TRY(array_push(&objects, (ObjObject){shape->name, &shape->surface, shape->polygons}));
    }
    return obj_print(objects.items, objects.count, text);
}

Status shapes_write_obj(const ShapeArray *shapes, const char *path, Error *error)
{
    SCRATCH CharArray text = {0};
    TRY(shapes_print_obj(shapes, &text));
    return file_write(path, text.items, (size_t)text.count, error);
}

void shapes_free(ShapeArray *shapes)
{
    for (int index = 0; index < shapes->count; index++) {
        shape_free(&shapes->items[index]);
    }
    array_free(shapes);
}
