#include "cloth/remeshing/remesh_interval.h"

#include "mesh/adjacency.h"
#include "model/objects/regions.h"

/* Until the next remesh, the fastest Node moves by under the first of these shares of `min_edge`,
 * and the mean one by under the second. */
static const double FASTEST_SHARE = 8;
static const double MEAN_SHARE = 2.5;
/* s: faster cloth keeps it for this long. Any longer, and obstacle sizing could not tell where it
 * is going. */
static const double FORESIGHT = 0.085;
/* But not if over this share of it is bent too sharply at faces that could be smaller, as when
 * folds first form. Those are the faces of over so many times the square of `min_edge`. */
static const double COARSE_SHARE = 0.04;
static const double COARSE_AREA = 0.5;
/* Cloth that can tear waits only this share as long, and never by foresight: a crack runs in a
 * frame, and its slivers are the next remesh's to mend. */
static const double TEARING_SHARE = 0.15;

enum {
    MOST_FRAMES_PER_REMESH = 16, /* a power of two */
    FIRST_FRAMES = 4,
    EDGES_PER_CHUNK = 512,
    /* Of the edges, one in this many is looked at. */
    EDGE_STRIDE = 4,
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

typedef struct Survey {
    const Mesh *mesh;
    const RemeshSettings *settings;
} Survey;

/* m^2, of the faces at the edges. */
typedef struct Areas {
    double all;
    double coarse;
} Areas;

static void sum_areas(void *context, int first, int end, void *sum)
{
    const Mesh *mesh = ((const Survey *)context)->mesh;
    const RemeshSettings *settings = ((const Survey *)context)->settings;
    double least_cosine = cos(settings->max_angle);
    Areas areas = {0};
    for (int slot = first * EDGE_STRIDE; slot < end * EDGE_STRIDE; slot += EDGE_STRIDE) {
        EdgeHandle handle = {(uint32_t)slot, mesh->edges.generations[slot]};
        const Edge *edge = mesh_has_edge(mesh, handle) ? mesh_edge(mesh, handle) : NULL;
        if (edge && HANDLE_IS_SET(edge->faces[1]) && !(edge->flags & EDGE_KEPT)) {
            Vec3 crosses[2] = {mesh_world_cross(mesh, mesh_face(mesh, edge->faces[0])->verts),
                               mesh_world_cross(mesh, mesh_face(mesh, edge->faces[1])->verts)};
            double sizes[2] = {vec3_length(crosses[0]), vec3_length(crosses[1])};
            double area = (sizes[0] + sizes[1]) / 4;
            bool is_sharp = vec3_dot(crosses[0], crosses[1]) < least_cosine * sizes[0] * sizes[1];
            areas.all += area;
            areas.coarse += is_sharp && area > COARSE_AREA * square(settings->min_edge) ? area : 0;
        }
    }
    *(Areas *)sum = areas;
}

static bool is_too_coarse(Pool *pool, const Mesh *mesh, const RemeshSettings *settings)
{
    Areas areas = {0};
    Survey survey = {mesh, settings};
    pool_sum(pool, mesh->edges.slots / EDGE_STRIDE, EDGES_PER_CHUNK, sum_areas, &survey, &areas);
    return areas.coarse > COARSE_SHARE * areas.all;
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
        if (cloth_least_tear_strain(&model->cloths.items[cloth]) > 0) {
            own *= TEARING_SHARE;
        } else if (own < FORESIGHT && !is_too_coarse(world->pool, mesh, settings)) {
            own = FORESIGHT;
        }
        seconds = smaller(seconds, own);
    }
    /* Cloth that has only just been let go is slow, but not still. */
    while (*frames < MOST_FRAMES_PER_REMESH && 4 * *frames <= age &&
           2 * *frames <= seconds * model->fps) {
        *frames *= 2;
    }
    return STATUS_OK;
}
