#include "scene/export/even_mesh.h"

#include "scene/export/carrier.h"
#include "scene/export/seams.h"

/* Radians, as `pleat remesh` has it: a new face stays this close to the input's normal. */
static const double MAX_ANGLE = 17 * PI / 180;

enum {
    OPERATIONS_PER_POLL = 1024 /* one is too short to ask the host every time */
};

typedef struct Remeshing {
    Cancel cancel;
    Error *error;
    unsigned operations;
    Remesher *remesher;
    Mesh mesh;
    /* Of a solid, which has no reference of its own. */
    Surface skin;
    Mended mended;
    Reference *reference;
} Remeshing;

static void remeshing_free(Remeshing *work)
{
    remesher_free(work->remesher);
    mesh_free(&work->mesh);
    surface_free(&work->skin);
    mended_free(&work->mended);
    reference_free(work->reference);
}

/* The surface that was filled, which has the detail and the UVs; else the boundary. */
static Status find_skin(const Scene *scene, int solid, Surface *skin)
{
    const Surface *input = &scene->solid_origins.items[solid].placed;
    const SolidMesh *mesh = &scene->model.solids.items[solid].mesh;
    SCRATCH IntArray nodes = {0};
    return input->faces.count > 0 ? surface_copy(skin, input)
                                  : solid_mesh_surface(mesh, mesh->positions.items, skin, &nodes);
}

Status even_mesh_estimate_faces(const Scene *scene, int object, double edge, double *faces)
{
    ObjectId id = model_object(&scene->model, object);
    if (id.kind == OBJECT_ROD) { /* an edge counts as a face */
        *faces = scene->model.rods.items[id.index].length / edge;
        return STATUS_OK;
    }
    SCOPED(surface_free) Surface skin = {0};
    TRY(id.kind == OBJECT_SOLID ? find_skin(scene, id.index, &skin) : STATUS_OK);
    double area = id.kind == OBJECT_SOLID
                      ? surface_area(&skin)
                      : reference_rest_area(scene->model.cloths.items[id.index].reference);
    *faces = remesh_even_faces(area, edge);
    return STATUS_OK;
}

static Status on_operation(void *context, const Mesh *mesh, const Operation *operation,
                           const MeshDiff *diff)
{
    (void)mesh;
    (void)operation;
    (void)diff;
    Remeshing *work = context;
    return ++work->operations % OPERATIONS_PER_POLL ? STATUS_OK
                                                    : cancel_poll(work->cancel, work->error);
}

/* A seam's sides are split together, so that each vertex there has its like on the other side. */
static Status remesh_evenly(Remeshing *work, const Reference *reference, double edge, Shape *shape)
{
    RemeshJob job = {
        .mesh = &work->mesh,
        .reference = reference,
        .settings = {.mode = REMESH_STATIC,
                     .min_edge = edge,
                     .max_edge = edge,
                     .max_angle = MAX_ANGLE},
        .force_split = true,
        .watcher = {.operation_done = on_operation, .context = work},
    };
    TRY(remesher_create(&work->remesher));
    TRY(reference_build_mesh(reference, &work->mesh));
    TRY(remesh_start(work->remesher, &job, work->error));
    TRY(reference_export_mesh(reference, &work->mesh, &shape->surface));
    shape->is_fixed = true;
    return array_resize_zeroed(&shape->velocities, shape->surface.positions.count);
}

static Status make_cloth(Remeshing *work, Shape *shape, const Scene *scene, int cloth, double edge)
{
    const Reference *reference = scene->model.cloths.items[cloth].reference;
    shape->name = scene->origins.items[cloth].name;
    TRY(remesh_evenly(work, reference, edge, shape));
    TRY(shape_trace_cloth(shape, scene, cloth, &work->mesh));
    FOR_EACH_NODE (&work->mesh, node) {
        const Vert *vert = mesh_vert(&work->mesh, mesh_node(&work->mesh, node)->first_vert);
        TRY(array_push(&shape->samples.addresses, vert->address));
    }
    return samples_index(&shape->samples, reference);
}

static Status make_solid(Remeshing *work, Shape *shape, const Scene *scene, int solid, double edge)
{
    SCRATCH WarningArray unused = {0};
    shape->name = scene->solid_origins.items[solid].name;
    TRY(find_skin(scene, solid, &work->skin));
    TRY(surface_mend(&work->skin, (MendOptions){0}, shape->name, &work->mended, &unused,
                     work->error));
    const ObjFile *input = &scene->solid_origins.items[solid].input->file;
    Mended *mended = &work->mended;
    mended->joins.count = 0;
    TRY(mended_add_borders(mended, &input->tags, &input->polygons));
    TRY(reference_create_keeping(&mended->surface, REST_SHAPE, NULL, &mended->joins,
                                 &work->reference, work->error));
    TRY(remesh_evenly(work, work->reference, edge, shape));
    TracingSource source = {.tags = &input->tags,
                            .polygons = &input->polygons,
                            .position_of = &mended->position_of,
                            .input_face = &mended->input_face};
    TRY(shape_trace_shading(shape, work->reference, source, &work->mesh));
    return embed_points(&scene->model.solids.items[solid].mesh, &shape->surface.positions,
                        &shape->embeddings);
}

Status even_mesh_make(Shape *shape, const Scene *scene, int object, double edge, Cancel cancel,
                      Error *error)
{
    SCOPED(remeshing_free) Remeshing work = {.cancel = cancel, .error = error, .mesh = mesh_make()};
    ObjectId id = model_object(&scene->model, object);
    if (id.kind == OBJECT_ROD) {
        return shape_make_even_rod(shape, scene, id.index, edge);
    }
    return id.kind == OBJECT_CLOTH ? make_cloth(&work, shape, scene, id.index, edge)
                                   : make_solid(&work, shape, scene, id.index, edge);
}

static Status move_hooks(Shape *shape, const Carrier *carrier)
{
    SCRATCH ARRAY(NodeHandle) hooks = {0}; /* by position of the reference */
    TRY(array_resize_zeroed(&hooks, reference_surface(carrier->reference)->positions.count));
    FOR_EACH_VERT (carrier->mesh, handle) {
        const Vert *vert = mesh_vert(carrier->mesh, handle);
        if (address_is_hook(vert->address)) {
            hooks.items[hook_position(vert->address)] = vert->node;
        }
    }
    for (int index = 0; index < shape->samples.addresses.count; index++) {
        Address address = shape->samples.addresses.items[index];
        if (address_is_hook(address) && HANDLE_IS_SET(hooks.items[hook_position(address)])) {
            const Node *node = mesh_node(carrier->mesh, hooks.items[hook_position(address)]);
            shape->surface.positions.items[index] = node->position;
            shape->velocities.items[index] = node->velocities[VELOCITY_NOW];
        }
    }
    return STATUS_OK;
}

static Status move_cloth(Shape *shape, Carrier carrier)
{
    TRY(locate_samples(carrier.reference, carrier.mesh, &shape->samples, &shape->points));
    for (int index = 0; index < shape->points.count; index++) {
        if (HANDLE_IS_SET(shape->points.items[index].face)) {
            Vec3 *position = &shape->surface.positions.items[index];
            *position =
                reference_position(carrier.reference, shape->samples.addresses.items[index]);
            carry_vertex(&carrier, shape->points.items[index], position,
                         &shape->velocities.items[index]);
        }
    }
    TRY(move_hooks(shape, &carrier));
    return shape_close_seams(shape, carrier.mesh);
}

static void move_solid(Shape *shape, const SolidState *solid)
{
    for (int index = 0; index < shape->embeddings.count; index++) {
        const Embedding *embedding = &shape->embeddings.items[index];
        shape->surface.positions.items[index] =
            embedded_value(&solid->mesh, embedding, solid->positions.items);
        shape->velocities.items[index] =
            embedded_value(&solid->mesh, embedding, solid->velocities[VELOCITY_NOW].items);
    }
}

Status even_mesh_move(Shape *shape, const Scene *scene, const State *state, int object)
{
    ObjectId id = model_object(&scene->model, object);
    if (id.kind == OBJECT_CLOTH) {
        return move_cloth(shape, carrier_of(&scene->model, state, id.index));
    }
    if (id.kind == OBJECT_ROD) {
        shape_move_even_rod(shape, &scene->model.rods.items[id.index],
                            &state->rods.items[id.index]);
    } else {
        move_solid(shape, &state->solids.items[id.index]);
    }
    return STATUS_OK;
}
