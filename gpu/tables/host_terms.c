#include "gpu/tables/host_terms.h"

Status host_terms_clear(HostTerms *host, System *system, const NodeLoad *loads, int node_count)
{
    host->system = system;
    host->loads = loads;
    host->terms.count = 0;
    return array_resize_zeroed(&host->forces, node_count);
}

static bool feels(const HostTerms *host, int point, double weight)
{
    return point >= 0 && point < host->forces.count && weight != 0 &&
           host->loads[point].inertia > 0;
}

void host_terms_add_force(HostTerms *host, const int points[4], const double weights[4], Vec3 force)
{
    for (int corner = 0; corner < 4; corner++) {
        if (feels(host, points[corner], weights[corner])) {
            Vec3 *sum = &host->forces.items[points[corner]];
            *sum = vec3_add_scaled(*sum, force, weights[corner]);
        }
    }
}

Status host_terms_add(HostTerms *host, const int points[4], const double weights[4], Vec3 force,
                      Sym3 stiffness)
{
    const int *node_rows = system_node_rows(host->system);
    Term term = {.rows = {-1, -1, -1, -1},
                 .stiffness = {(float)stiffness.xx, (float)stiffness.yy, (float)stiffness.zz,
                               (float)stiffness.xy, (float)stiffness.xz, (float)stiffness.yz}};
    int used = 0;
    for (int corner = 0; corner < 4; corner++) {
        int point = points[corner];
        if (feels(host, point, weights[corner])) {
            host->forces.items[point] =
                vec3_add_scaled(host->forces.items[point], force, weights[corner]);
            term.rows[used] = node_rows[point];
            term.weights[used++] = (float)weights[corner];
        }
    }
    return used > 0 ? array_push(&host->terms, term) : STATUS_OK;
}

void host_terms_free(HostTerms *host)
{
    array_free(&host->forces, &host->terms);
}

static Vec3 weighted_sum(const Term *term, const int *row_nodes, const Vec3 *values)
{
    Vec3 sum = {0};
    for (int corner = 0; corner < 4 && term->rows[corner] >= 0; corner++) {
        sum = vec3_add_scaled(sum, values[row_nodes[term->rows[corner]]], term->weights[corner]);
    }
    return sum;
}

Parabola host_terms_along(const HostTerms *host, const Vec3 *direction)
{
    Parabola parabola = {0};
    for (int node = 0; host->terms.count > 0 && node < host->forces.count; node++) {
        parabola.slope += vec3_dot(host->forces.items[node], direction[node]);
    }
    const int *row_nodes = system_row_nodes(host->system);
    for (int index = 0; index < host->terms.count; index++) {
        const Term *term = &host->terms.items[index];
        parabola.curvature +=
            sym3_quadratic(term_stiffness(term), weighted_sum(term, row_nodes, direction));
    }
    return parabola;
}

void host_terms_follow(HostTerms *host, const Vec3 *direction, double step_size)
{
    const int *row_nodes = system_row_nodes(host->system);
    for (int index = 0; index < host->terms.count; index++) {
        const Term *term = &host->terms.items[index];
        Vec3 change = sym3_apply(term_stiffness(term), weighted_sum(term, row_nodes, direction));
        for (int corner = 0; corner < 4 && term->rows[corner] >= 0; corner++) {
            Vec3 *force = &host->forces.items[row_nodes[term->rows[corner]]];
            *force = vec3_add_scaled(*force, change, -step_size * term->weights[corner]);
        }
    }
}
