#include "gpu/tables/host_terms.h"

void host_terms_clear(HostTerms *host, System *system, Pool *pool, const NodeLoad *loads,
                      int node_count)
{
    host->system = system;
    host->pool = pool;
    host->loads = loads;
    host->node_count = node_count;
    host->terms.count = 0;
}

Status host_terms_extend(HostTerms *host, int count)
{
    TRY(array_resize(&host->forces, (int64_t)host->terms.count + count));
    return array_resize(&host->terms, host->forces.count);
}

void host_terms_leave_out(HostTerms *host, int index)
{
    host->terms.items[index] = (Term){.rows = {-1, -1, -1, -1}};
    host->forces.items[index] = (Vec3){0};
}

void host_terms_set(HostTerms *host, int index, const int points[4], const double weights[4],
                    Vec3 force, Sym3 stiffness)
{
    const int *node_rows = system_node_rows(host->system);
    Term *term = &host->terms.items[index];
    *term = (Term){.rows = {-1, -1, -1, -1},
                   .stiffness = {(float)stiffness.xx, (float)stiffness.yy, (float)stiffness.zz,
                                 (float)stiffness.xy, (float)stiffness.xz, (float)stiffness.yz}};
    host->forces.items[index] = force;
    int used = 0;
    for (int corner = 0; corner < 4; corner++) {
        int point = points[corner];
        if (point >= 0 && point < host->node_count && weights[corner] != 0 &&
            host->loads[point].inertia > 0) {
            term->rows[used] = node_rows[point];
            term->weights[used++] = (float)weights[corner];
        }
    }
}

Status host_terms_add(HostTerms *host, const int points[4], const double weights[4], Vec3 force,
                      Sym3 stiffness)
{
    TRY(host_terms_extend(host, 1));
    host_terms_set(host, host->terms.count - 1, points, weights, force, stiffness);
    return STATUS_OK;
}

void host_terms_free(HostTerms *host)
{
    array_free(&host->forces, &host->terms);
}

typedef struct Along {
    const HostTerms *host;
    const int *row_nodes;
    const Vec3 *direction;
    double step_size;
} Along;

static inline Vec3 move_of(const Along *along, const Term *term)
{
    Vec3 sum = {0};
    for (int corner = 0; corner < 4 && term->rows[corner] >= 0; corner++) {
        sum = vec3_add_scaled(sum, along->direction[along->row_nodes[term->rows[corner]]],
                              term->weights[corner]);
    }
    return sum;
}

static void sum_parabolas(void *context, int first, int end, void *sum)
{
    const Along *along = context;
    Parabola parabola = {0};
    for (int index = first; index < end; index++) {
        const Term *term = &along->host->terms.items[index];
        Vec3 move = move_of(along, term);
        parabola.slope += vec3_dot(along->host->forces.items[index], move);
        parabola.curvature += sym3_quadratic(term_stiffness(term), move);
    }
    *(Parabola *)sum = parabola;
}

Parabola host_terms_along(const HostTerms *host, const Vec3 *direction)
{
    Parabola parabola = {0};
    Along along = {host, system_row_nodes(host->system), direction, 1};
    pool_sum(host->pool, host->terms.count, TERMS_PER_CHUNK, sum_parabolas, &along, &parabola);
    return parabola;
}

static void follow_terms(void *context, int first, int end)
{
    const Along *along = context;
    for (int index = first; index < end; index++) {
        const Term *term = &along->host->terms.items[index];
        Vec3 *force = &along->host->forces.items[index];
        *force = vec3_add_scaled(*force, sym3_apply(term_stiffness(term), move_of(along, term)),
                                 -along->step_size);
    }
}

void host_terms_follow(HostTerms *host, const Vec3 *direction, double step_size)
{
    pool_run(host->pool, host->terms.count, TERMS_PER_CHUNK, follow_terms,
             &(Along){host, system_row_nodes(host->system), direction, step_size});
}
