#include "simulation/step/dissipation.h"

enum {
    /* After these, nothing moves at all. */
    MOST_HALVINGS = 6
};

/* J: of gravity, pressure, and the host's terms, which are threads and what colliders push. */
static double work_of_forces(const UnsolvedStep *step)
{
    const Packed *packed = step->packed;
    const Vec3 *from = step->move.from;
    const Vec3 *to = step->move.to;
    double loads = 0;
    double terms = 0;
    for (int node = 0; node < step->move.node_count; node++) {
        Vec3 shift = vec3_sub(to[node], from[node]);
        loads += packed->masses.items[node] * packed_object_of(packed, node)->assembly.weight *
                 vec3_dot(step->gravity, shift);
        terms += vec3_dot(step->host->forces.items[node], shift);
    }
    for (int face = 0; face < packed->faces.count; face++) {
        const int *nodes = packed->faces.items[face].nodes;
        Vec3 push = vec3_scale(triangle_cross(from[nodes[0]], from[nodes[1]], from[nodes[2]]),
                               packed_object_of(packed, nodes[0])->pressure / 6);
        for (int corner = 0; corner < 3; corner++) {
            loads += vec3_dot(push, vec3_sub(to[nodes[corner]], from[nodes[corner]]));
        }
    }
    return loads + larger(terms, 0);
}

/* J: at most the strain that pins would make if nothing else moved. */
static Status work_of_pins(const UnsolvedStep *step, double *work, Error *error)
{
    const Move *move = &step->move;
    SCRATCH Vec3Array ends = {0};
    for (int node = 0; node < move->node_count; node++) {
        TRY(array_push(&ends, step->packed->fixed.items[node] ? move->to[node] : move->from[node]));
    }
    TRY(energy_strain_change(step->energy, move->from, move->from, ends.items, 1, work, error));
    *work = larger(*work, 0);
    return STATUS_OK;
}

Status dissipation_shorten(const UnsolvedStep *step, double *kinetic_energy, Error *error)
{
    const Move *move = &step->move;
    double before = packed_kinetic_energy(step->packed);
    double work = 0;
    TRY(work_of_pins(step, &work, error));
    work += work_of_forces(step);
    double share = 0;
    *kinetic_energy = before;
    for (int halvings = 0; halvings <= MOST_HALVINGS && share == 0; halvings++) {
        double tried = ldexp(1, -halvings);
        double strain = 0;
        TRY(energy_strain_change(step->energy, move->from, move->from, move->to, tried, &strain,
                                 error));
        if (before + tried * work - strain >= 0) {
            share = tried;
            *kinetic_energy = before + tried * work - strain;
        }
    }
    for (int point = 0; point < step->point_count && share < 1; point++) {
        move->to[point] = vec3_lerp(move->from[point], move->to[point], share);
    }
    return STATUS_OK;
}

void dissipation_limit_speeds(Packed *packed, double kinetic_energy)
{
    Vec3 *velocities = packed->velocities[VELOCITY_NOW].items;
    for (int node = 0; node < packed->positions.count; node++) {
        Vec3 velocity = packed->velocities[VELOCITY_MEAN].items[node];
        double speed = vec3_length(velocity);
        double allowed = vec3_length(packed->velocities[VELOCITY_BEFORE].items[node]);
        velocities[node] = speed > allowed ? vec3_scale(velocity, allowed / speed) : velocity;
    }
    double present = packed_kinetic_energy(packed);
    for (int node = 0; node < packed->positions.count && present > kinetic_energy; node++) {
        velocities[node] = vec3_scale(velocities[node], sqrt(kinetic_energy / present));
    }
}
