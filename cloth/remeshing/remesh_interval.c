#include "cloth/remeshing/remesh_interval.h"

#include "mesh/adjacency.h"
#include "model/objects/regions.h"

/* Until the next remesh, the fastest Node moves by under the first of these shares of `min_edge`,
 * and the mean one by under the second. */
static const double FASTEST_SHARE = 4;
static const double MEAN_SHARE = 1.5;
/* s: faster cloth keeps it for this long. Any longer, and obstacle sizing could not tell where it
 * is going. */
static const double FORESIGHT = 0.085;
/* Cloth that can tear waits only this share as long, and never by foresight: a crack runs in a
 * frame, and its slivers are the next remesh's to mend. */
static const double TEARING_SHARE = 0.3;

enum {
    MOST_FRAMES_PER_REMESH = 16, /* a power of two */
    FIRST_FRAMES = 4,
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

Status remesh_interval(World *world, const State *state, int *frames)
{
    const Model *model = world->model;
    *frames = 1;
    int age = state->frame - model_first_frame(model);
    if (age < FIRST_FRAMES) {
        return STATUS_OK;
    }
    double approach = 0;
    TRY(speed_of_obstacles(world, state, &approach));
    double seconds = INFINITY;
    for (int cloth = 0; cloth < state->meshes.count; cloth++) {
        const Mesh *mesh = &state->meshes.items[cloth];
        const RemeshSettings *settings = &model->cloths.items[cloth].remesh;
        double own = time_to_keep(mesh, settings->min_edge, approach);
        bool tears = cloth_least_tear_strain(&model->cloths.items[cloth]) > 0;
        seconds = smaller(seconds, tears ? TEARING_SHARE * own : larger(own, FORESIGHT));
    }
    /* Cloth that has only just been let go is slow, but not still. */
    while (*frames < MOST_FRAMES_PER_REMESH && 4 * *frames <= age &&
           2 * *frames <= seconds * model->fps) {
        *frames *= 2;
    }
    return STATUS_OK;
}
