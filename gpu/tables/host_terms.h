/* The forces that the host works out, such as contact's and threads', with their stiffness. They
 * go to the system beside its matrix, whose pattern then changes only when the mesh does. */
#pragma once

#include "base/math/mat3.h"
#include "gpu/tables/row_tables.h"

enum {
    TERMS_PER_CHUNK = 512
};

/* A zeroed HostTerms is empty. */
typedef struct HostTerms {
    System *system;
    Pool *pool;
    const NodeLoad *loads;
    int node_count;
    ARRAY(Term) terms;
    Vec3Array forces; /* by term: on its weighted sum */
} HostTerms;

/* Starts again with none. */
void host_terms_clear(HostTerms *host, System *system, Pool *pool, const NodeLoad *loads,
                      int node_count);

/* Adds one that acts on a weighted sum of points. Only free nodes feel it; -1 is no point. */
Status host_terms_add(HostTerms *host, const int points[4], const double weights[4], Vec3 force,
                      Sym3 stiffness);
/* Or adds room for many, each of which any thread then sets or leaves out. */
Status host_terms_extend(HostTerms *host, int count);
void host_terms_set(HostTerms *host, int index, const int points[4], const double weights[4],
                    Vec3 force, Sym3 stiffness);
void host_terms_leave_out(HostTerms *host, int index);
void host_terms_free(HostTerms *host);

/* Their energy changes by s (s curvature / 2 - slope) over s times a direction. */
typedef struct Parabola {
    double slope;
    double curvature;
} Parabola;

Parabola host_terms_along(const HostTerms *host, const Vec3 *direction);

/* Changes the forces as the stiffness has it, after the nodes have moved by that much. */
void host_terms_follow(HostTerms *host, const Vec3 *direction, double step_size);

static inline Sym3 term_stiffness(const Term *term)
{
    const float *s = term->stiffness;
    return (Sym3){s[0], s[1], s[2], s[3], s[4], s[5]};
}
