#include "gpu/tables/host_terms.h"

Status host_terms_clear(HostTerms *host, System *system, const NodeLoad *loads, int node_count)
{
    host->system = system;
    host->loads = loads;
    host->terms.count = 0;
    return array_resize_zeroed(&host->forces, node_count);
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
        if (point >= 0 && point < host->forces.count && weights[corner] != 0 &&
            host->loads[point].inertia > 0) {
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

Parabola host_terms_along(const HostTerms *host, const Vec3 *direction)
{
    Parabola parabola = {0};
    for (int node = 0; host->terms.count > 0 && node < host->forces.count; node++) {
        parabola.slope += vec3_dot(host->forces.items[node], direction[node]);
    }
    const int *row_nodes = system_row_nodes(host->system);
    for (int index = 0; index < host->terms.count; index++) {
        const Term *term = &host->terms.items[index];
        Vec3 sum = {0};
        for (int corner = 0; corner < 4 && term->rows[corner] >= 0; corner++) {
            sum = vec3_add_scaled(sum, direction[row_nodes[term->rows[corner]]],
                                  term->weights[corner]);
        }
        const float *s = term->stiffness;
        parabola.curvature += sym3_quadratic((Sym3){s[0], s[1], s[2], s[3], s[4], s[5]}, sum);
    }
    return parabola;
}
