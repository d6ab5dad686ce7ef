#include "scene/outcome/rest.h"

#include "spatial/bounds.h"

/* 1/s: of an object's size. Remeshing and friction leave settled cloth about half of this. */
static const double STILL_RATE = 0.01;
/* s: longer than the turning point of an elastic swing, which needs no gravity. */
static const double SHORTEST_REST = 0.5;

static double cloth_speed(const Mesh *mesh, double area, double enough)
{
    double past_doubt = 3 * 2 * area * square(enough); /* no mesh has twice its input's area */
    double sum = 0;
    double total = 0;
    FOR_EACH_FACE (mesh, face) {
        double own = mesh_rest_area(mesh, face);
        for (int corner = 0; corner < 3; corner++) {
            NodeHandle node = mesh_node_of(mesh, mesh_face(mesh, face)->verts[corner]);
            sum += own * vec3_length_squared(mesh_node(mesh, node)->velocities[VELOCITY_NOW]);
            total += own;
        }
        if (sum > past_doubt) {
            return INFINITY;
        }
    }
    return sqrt(sum / total);
}

static double solid_speed(const SolidState *solid)
{
    const SolidMesh *mesh = &solid->mesh;
    double sum = 0;
    double total = 0;
    for (int index = 0; index < mesh->tetrahedra.count; index++) {
        double volume = solid_mesh_volume_of(mesh, index);
        for (int corner = 0; corner < 4; corner++) {
            int node = mesh->tetrahedra.items[index].nodes[corner];
            sum += volume * vec3_length_squared(solid->velocities[VELOCITY_NOW].items[node]);
            total += volume;
        }
    }
    return sqrt(sum / total);
}

static double rigid_speed(const Rigid *rigid, const RigidState *state)
{
    const Vec3Array *nodes = &rigid->surface.positions;
    double sum = 0;
    for (int node = nodes->count - MASS_NODES; node < nodes->count; node++) {
        sum += vec3_length_squared(
            rigid_value_at(rigid, &state->velocities[VELOCITY_NOW], nodes->items[node]));
    }
    return sqrt(sum / MASS_NODES);
}

static double rod_speed(const Rod *rod, const RodState *state)
{
    double sum = 0;
    for (int end = 0; end < 2 * state->edges.count; end++) {
        int node = state->edges.items[end / 2].ends[end % 2];
        sum += rod_span_length(rod, state->spans.items[end / 2]) / 2 *
               vec3_length_squared(state->velocities[VELOCITY_NOW].items[node]);
    }
    return sqrt(sum / rod->length);
}

double object_speed(const Model *model, const State *state, int object, bool is_exact)
{
    ObjectId id = model_object(model, object);
    switch (id.kind) {
    case OBJECT_CLOTH:
        return cloth_speed(&state->meshes.items[id.index],
                           reference_rest_area(model->cloths.items[id.index].reference),
                           is_exact ? INFINITY : still_speed(model, object));
    case OBJECT_SOLID:
        return solid_speed(&state->solids.items[id.index]);
    case OBJECT_ROD:
        return rod_speed(&model->rods.items[id.index], &state->rods.items[id.index]);
    default:
        return rigid_speed(&model->rigids.items[id.index], &state->rigids.items[id.index]);
    }
}

/* m: across its input, hooks too. No part of it can hang much farther from a support. */
static double longest_pendulum(const Model *model, int object)
{
    const Vec3Array *points = model_object_basics(model, object).placed;
    Bounds bounds = bounds_of(points->items, points->count);
    return vec3_distance(bounds.low, bounds.high);
}

double still_speed(const Model *model, int object)
{
    ObjectId id = model_object(model, object);
    switch (id.kind) {
    case OBJECT_CLOTH:
        return STILL_RATE * sqrt(reference_rest_area(model->cloths.items[id.index].reference));
    case OBJECT_SOLID:
        return STILL_RATE * cbrt(solid_mesh_volume(&model->solids.items[id.index].mesh));
    default:
        return STILL_RATE * longest_pendulum(model, object);
    }
}

/* The scene's own: the Model has that of whichever frame was simulated last. */
static double gravity_at(const Scene *scene, int frame)
{
    const ChannelArray *channels = &scene->channels;
    const double *value = frame_inputs_value(&(FrameInputs){0}, channels,
                                             channels_find(channels, "", "gravity"), frame);
    return vec3_length(vec3(value[0], value[1], value[2]));
}

/* Any quarter of its period takes a swing to at least 0.7 of its top speed. */
double frames_to_rest(const Scene *scene, int object, int frame)
{
    double gravity = gravity_at(scene, frame);
    double quarter_period =
        gravity > 0 ? PI / 2 * sqrt(longest_pendulum(&scene->model, object) / gravity) : 0;
    return 1 + ceil(larger(quarter_period, SHORTEST_REST) * scene->model.fps);
}
