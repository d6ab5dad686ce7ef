#include "cloth/remeshing/remesh_interval.h"

/* Until the next remesh, the fastest Node moves by under the first of these shares of `min_edge`,
 * and the mean one by under the second. */
static const double FASTEST_SHARE = 2;
static const double MEAN_SHARE = 0.5;

enum {
    MOST_FRAMES_PER_REMESH = 8 /* a power of two */
};

/* In seconds: how long the cloth may keep its mesh, when what it may meet moves at `approach`. */
static double time_to_keep(const Mesh *mesh, double min_edge, double approach)
{
    double fastest = square(approach);
    double total = 0;
    FOR_EACH_NODE (mesh, handle) {
        double squared = vec3_length_squared(mesh_node(mesh, handle)->velocities[VELOCITY_NOW]);
        fastest = larger(fastest, squared);
        total += squared;
    }
    return min_edge *
           smaller(FASTEST_SHARE / sqrt(fastest), MEAN_SHARE / sqrt(total / mesh->nodes.count));
}

/* m/s: of all but cloth. */
static Status speed_of_obstacles(World *world, const State *state, double *speed)
{
    const Model *model = world->model;
    TRY(world_list_nodes(world, state, model->cloths.count, model_soft_count(model)));
    double fastest = 0;
    for (int node = 0; node < world->nodes.count; node++) {
        fastest = larger(fastest, vec3_length_squared(world->nodes.items[node].velocity));
    }
    for (int collider = 0; collider < model->colliders.count; collider++) {
        fastest = collider_moves(&model->colliders.items[collider]) ? INFINITY : fastest;
    }
    *speed = sqrt(fastest);
    return STATUS_OK;
}

Status remesh_can_wait(World *world, const State *state, bool *can_wait)
{
    const Model *model = world->model;
    *can_wait = false;
    /* Cloth that has only just been let go is slow, but not still. */
    if (state->frame - model_first_frame(model) < MOST_FRAMES_PER_REMESH) {
        return STATUS_OK;
    }
    double approach = 0;
    TRY(speed_of_obstacles(world, state, &approach));
    double seconds = INFINITY;
    for (int cloth = 0; cloth < state->meshes.count; cloth++) {
        double min_edge = model->cloths.items[cloth].remesh.min_edge;
        seconds = smaller(seconds, time_to_keep(&state->meshes.items[cloth], min_edge, approach));
    }
    int period = 1;
    while (period < MOST_FRAMES_PER_REMESH && 2 * period <= seconds * model->fps) {
        period *= 2;
    }
    *can_wait = (state->frame + 1) % period != 0;
    return STATUS_OK;
}
