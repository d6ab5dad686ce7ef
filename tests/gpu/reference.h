/* Solves a Sheet through a System, and plainly in double precision to compare. */
#pragma once

#include "tests/gpu/sheet.h"

typedef enum Preconditioner {
    PRECONDITIONER_FASTEST,
    PRECONDITIONER_MOST_LEVELS,  /* as on a GPU */
    PRECONDITIONER_LARGE_LEVELS, /* as there with a large mesh: most have launches of their own */
} Preconditioner;

typedef struct Solved {
    SolveResult result;
    Vec3Array solution; /* by node; the caller frees it */
} Solved;

Solved solve_sheet(const Sheet *sheet, Device *device, Preconditioner preconditioner,
                   SolveLimits limits);

Vec3Array solve_densely(const Sheet *sheet);

/* Solves size x size `matrix`, symmetric and positive definite, for `right`. Overwrites both. */
void eliminate_densely(double *matrix, double *right, int size);

double vectors_dot(const Vec3Array *a, const Vec3Array *b);

/* In the energy norm, as a share of the exact solution's. */
double energy_error(const Sheet *sheet, const Vec3Array *solution, const Vec3Array *exact);
