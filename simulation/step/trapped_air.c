#include "simulation/step/trapped_air.h"

static const double ATMOSPHERE = 101325; /* Pa */
/* Of the atmosphere: the least that pumping leaves, since a vacuum would have no stiffness. */
static const double THINNEST_AIR = 0.1;
/* The share of its error that the solve for a pressure's response may leave. */
static const double RESPONSE_REDUCTION = 0.05;

enum {
    /* Of Gauss and Seidel, for pockets that press on each other. */
    SWEEPS = 32
};

void trapped_air_free(TrappedAir *air)
{
    array_free(&air->cavities, &air->pockets, &air->node_pockets, &air->gradient, &air->forces,
               &air->solution, &air->responses, &air->compliance);
}

/* 1 if the pocket's faces look outward, else -1. */
static double winding_of(const TrappedAir *air, const Pocket *pocket)
{
    return air->cavities.items[pocket->cavity].volume < 0 ? -1 : 1;
}

static Pocket *pocket_of(const TrappedAir *air, int face)
{
    int index = air->node_pockets.items[air->packed->faces.items[face].nodes[0]];
    return index < 0 ? NULL : &air->pockets.items[index];
}

/* Fixed nodes get no gradient. */
static Status measure(TrappedAir *air, const Vec3 *positions)
{
    const Packed *packed = air->packed;
    TRY(array_resize_zeroed(&air->gradient, packed->positions.count));
    for (int index = 0; index < air->pockets.count; index++) {
        air->pockets.items[index].volume = 0;
    }
    for (int face = 0; face < packed->face_cavities.count; face++) {
        Pocket *pocket = pocket_of(air, face);
        const int *nodes = packed->faces.items[face].nodes;
        if (pocket) {
            Vec3 origin = positions[packed_object_of(packed, nodes[0])->first_node];
            Vec3 share = vec3_scale(
                triangle_cross(positions[nodes[0]], positions[nodes[1]], positions[nodes[2]]),
                winding_of(air, pocket) / 6);
            pocket->volume += vec3_dot(share, vec3_sub(positions[nodes[0]], origin));
            for (int corner = 0; corner < 3; corner++) {
                Vec3 *sum = &air->gradient.items[nodes[corner]];
                *sum = vec3_add_scaled(*sum, share, !packed->fixed.items[nodes[corner]]);
            }
        }
    }
    return STATUS_OK;
}

static Status list_pockets(TrappedAir *air)
{
    const Packed *packed = air->packed;
    SCRATCH IntArray pockets = {0}; /* by cavity */
    TRY(array_resize_zeroed(&pockets, packed->cavities.count));
    for (int cavity = 0; cavity < packed->cavities.count; cavity++) {
        bool is_closed = packed->cavities.items[cavity].is_closed;
        pockets.items[cavity] = is_closed ? air->pockets.count : -1;
        TRY(is_closed ? array_push(&air->pockets, (Pocket){.cavity = cavity}) : STATUS_OK);
    }
    TRY(array_resize(&air->node_pockets, packed->positions.count));
    for (int node = 0; node < air->node_pockets.count; node++) {
        air->node_pockets.items[node] = -1;
    }
    for (int corner = 0; corner < 3 * packed->face_cavities.count; corner++) {
        int cavity = packed->face_cavities.items[corner / 3];
        if (cavity != NO_CAVITY) {
            air->node_pockets.items[packed->faces.items[corner / 3].nodes[corner % 3]] =
                pockets.items[cavity];
        }
    }
    return STATUS_OK;
}

Status trapped_air_load(TrappedAir *air, const Packed *packed, const State *state)
{
    air->packed = packed;
    air->pockets.count = 0;
    TRY(array_copy(&air->cavities, &state->cavities));
    if (packed->cavities.count == 0) {
        return STATUS_OK;
    }
    TRY(array_grow_zeroed(&air->cavities, packed->cavities.count));
    TRY(list_pockets(air));
    TRY(measure(air, packed->positions.items));
    for (const Pocket *pocket = air->pockets.items;
         pocket < air->pockets.items + air->pockets.count; pocket++) {
        CavityAir *own = &air->cavities.items[pocket->cavity];
        if (own->volume == 0) {
            *own = (CavityAir){pocket->volume, packed->cavities.items[pocket->cavity].pressure};
        }
    }
    return STATUS_OK;
}

Status trapped_air_store(const TrappedAir *air, State *state)
{
    return array_copy(&state->cavities, &air->cavities);
}

void trapped_air_begin_step(TrappedAir *air, bool is_loaded)
{
    air->is_loaded = is_loaded;
    for (Pocket *pocket = air->pockets.items; pocket < air->pockets.items + air->pockets.count;
         pocket++) {
        pocket->pressure = air->cavities.items[pocket->cavity].pressure;
    }
}

void trapped_air_accept(TrappedAir *air)
{
    for (const Pocket *pocket = air->pockets.items;
         pocket < air->pockets.items + air->pockets.count; pocket++) {
        air->cavities.items[pocket->cavity].pressure = pocket->pressure;
    }
}

/* Pa m^3: pressure times volume. */
static double content_of(const TrappedAir *air, const Pocket *pocket)
{
    double sealed = ATMOSPHERE + air->packed->cavities.items[pocket->cavity].pressure;
    return larger(sealed, THINNEST_AIR * ATMOSPHERE) *
           fabs(air->cavities.items[pocket->cavity].volume);
}

/* m^3/Pa: of the air itself. */
static double give_of(const TrappedAir *air, const Pocket *pocket)
{
    return content_of(air, pocket) / square(ATMOSPHERE + pocket->pressure);
}

/* m^3: by how much the air would outgrow its pocket, at the present pressure. */
static double excess_of(const TrappedAir *air, const Pocket *pocket)
{
    return content_of(air, pocket) / (ATMOSPHERE + pocket->pressure) - pocket->volume;
}

/* Pa: along the gradient, beyond what the loads have. */
static double push_of(const TrappedAir *air, const Pocket *pocket)
{
    int object = air->packed->cavities.items[pocket->cavity].object;
    return pocket->pressure -
           air->is_loaded * winding_of(air, pocket) * air->packed->objects.items[object].pressure;
}

static Vec3 *response_of(const TrappedAir *air, int pocket)
{
    return air->responses.items + (size_t)pocket * (size_t)air->gradient.count;
}

static double dot_nodes(const TrappedAir *air, const Vec3 *a, const Vec3 *b)
{
    double sum = 0;
    for (int node = 0; node < air->gradient.count; node++) {
        sum += vec3_dot(a[node], b[node]);
    }
    return sum;
}

/* m^3: what a move adds to one pocket. */
static double growth_of(const TrappedAir *air, int pocket, const Vec3 *move)
{
    double sum = 0;
    for (int node = 0; node < air->gradient.count; node++) {
        sum += air->node_pockets.items[node] == pocket
                   ? vec3_dot(air->gradient.items[node], move[node])
                   : 0;
    }
    return sum;
}

static void add_pressure(const TrappedAir *air, int pocket, double pressure, Vec3 *forces)
{
    for (int node = 0; node < air->gradient.count; node++) {
        if (air->node_pockets.items[node] == pocket) {
            forces[node] = vec3_add_scaled(forces[node], air->gradient.items[node], pressure);
        }
    }
}

static Status find_responses(TrappedAir *air, Energy *energy, int most_iterations, int *iterations,
                             Error *error)
{
    int count = air->pockets.count;
    TRY(array_resize_zeroed(&air->responses, (int64_t)count * air->gradient.count));
    TRY(array_resize(&air->compliance, (int64_t)count * count));
    SolveLimits limits = {.relative = RESPONSE_REDUCTION, .iterations = most_iterations};
    for (int pocket = 0; pocket < count; pocket++) {
        Vec3 *response = response_of(air, pocket);
        SolveResult result = {0};
        add_pressure(air, pocket, 1, response);
        TRY(energy_set_vector(energy, SYSTEM_FORCES, response));
        TRY(system_solve(energy_system(energy), limits, &result, error));
        TRY(energy_get_vector(energy, SYSTEM_SOLUTION, response, air->gradient.count, error));
        *iterations += result.iterations;
        for (int other = 0; other < count; other++) {
            air->compliance.items[other * count + pocket] = growth_of(air, other, response);
        }
    }
    return STATUS_OK;
}

/* Raises the pressures until the walls and the air between them make up each shortfall, and adds
 * that to the forces. The law is linearised in the pressure, which must stay positive. */
static void raise_pressures(TrappedAir *air)
{
    Pocket *pockets = air->pockets.items;
    int count = air->pockets.count;
    for (int index = 0; index < count; index++) {
        pockets[index].rise = 0;
    }
    for (int turn = 0; turn < (count > 1 ? SWEEPS : 1) * count; turn++) {
        Pocket *pocket = &pockets[turn % count];
        const double *row = air->compliance.items + (size_t)(turn % count) * (size_t)count;
        double left = pocket->shortfall - give_of(air, pocket) * pocket->rise;
        for (int other = 0; other < count; other++) {
            left -= row[other] * pockets[other].rise;
        }
        double give = give_of(air, pocket) + row[turn % count];
        pocket->rise = larger(pocket->rise + (give > 0 ? left / give : 0),
                              -(ATMOSPHERE + pocket->pressure) / 2);
    }
    for (int index = 0; index < count; index++) {
        pockets[index].pressure += pockets[index].rise;
        add_pressure(air, index, pockets[index].rise, air->forces.items);
    }
}

/* The pressures come first, so that the rough solve has only what is left to do. What that leaves
 * of the volumes is then put right. */
Status trapped_air_solve(TrappedAir *air, Energy *energy, const Vec3 *positions, SolveLimits limits,
                         SolveResult *result, Error *error)
{
    Pocket *pockets = air->pockets.items;
    int iterations = 0;
    TRY(measure(air, positions));
    TRY(array_resize(&air->forces, air->gradient.count));
    TRY(array_resize(&air->solution, air->gradient.count));
    Vec3 *forces = air->forces.items;
    Vec3 *solution = air->solution.items;
    TRY(energy_get_vector(energy, SYSTEM_FORCES, forces, air->forces.count, error));
    TRY(find_responses(air, energy, limits.iterations, &iterations, error));
    for (int index = 0; index < air->pockets.count; index++) {
        add_pressure(air, index, push_of(air, &pockets[index]), forces);
    }
    for (int index = 0; index < air->pockets.count; index++) {
        pockets[index].shortfall =
            excess_of(air, &pockets[index]) - dot_nodes(air, forces, response_of(air, index));
    }
    raise_pressures(air);
    TRY(energy_set_vector(energy, SYSTEM_FORCES, forces));
    TRY(system_solve(energy_system(energy), limits, result, error));
    TRY(energy_get_vector(energy, SYSTEM_SOLUTION, solution, air->solution.count, error));
    for (int index = 0; index < air->pockets.count; index++) {
        pockets[index].shortfall =
            excess_of(air, &pockets[index]) - growth_of(air, index, solution);
    }
    raise_pressures(air);
    for (int index = 0; index < air->pockets.count; index++) {
        for (int node = 0; node < air->solution.count; node++) {
            solution[node] =
                vec3_add_scaled(solution[node], response_of(air, index)[node], pockets[index].rise);
        }
    }
    result->iterations += iterations;
    result->work = larger(dot_nodes(air, forces, solution), 0);
    return energy_set_vector(energy, SYSTEM_SOLUTION, solution);
}

double trapped_air_work(const TrappedAir *air, const Vec3 *direction)
{
    double work = 0;
    for (int index = 0; index < air->pockets.count; index++) {
        work += push_of(air, &air->pockets.items[index]) * growth_of(air, index, direction);
    }
    return work;
}
