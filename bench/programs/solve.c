/* solve jacobi|levels SIDE: the seconds and iterations to assemble a sheet's system and solve it.
 * Each preconditioner estimates the error in its own way, so both run until the true error in the
 * energy norm is under the same share. */
#include <stdio.h>
#include <string.h>

#include "bench/rig.h"

enum {
    MOST_ITERATIONS = 1 << 14
};

static const double ERROR_SHARE = 0.01;

static Status assemble_and_solve(Rig *rig, void *context)
{
    SolveResult result;
    TRY(system_assemble(rig->system, &rig->error));
    return system_solve(rig->system, *(const SolveLimits *)context, &result, &rig->error);
}

/* From zero, the squared error in the energy norm is the work that is still missing. */
static Status count_iterations(Rig *rig, int *enough)
{
    SolveResult result;
    TRY(system_solve(rig->system, (SolveLimits){.relative = 1e-4, .iterations = MOST_ITERATIONS},
                     &result, &rig->error));
    double wanted = result.work * (1 - square(ERROR_SHARE));
    int too_few = 0;
    *enough = result.iterations;
    while (too_few + 1 < *enough) {
        SolveLimits limits = {.iterations = (too_few + *enough) / 2};
        TRY(system_solve(rig->system, limits, &result, &rig->error));
        *(result.work >= wanted ? enough : &too_few) = limits.iterations;
    }
    return STATUS_OK;
}

static Status measure(Rig *rig, const char *kind, const char *side)
{
    bool is_plain = strcmp(kind, "jacobi") == 0;
    TRY(rig_open(rig, "cpu", side,
                 is_plain ? PRECONDITIONER_BLOCK_JACOBI : PRECONDITIONER_FASTEST));
    SolveLimits limits = {0};
    double seconds = 0;
    TRY(count_iterations(rig, &limits.iterations));
    TRY(rig_time(rig, assemble_and_solve, &limits, &seconds));
    printf("{\"seconds\": %g, \"iterations\": %d}\n", seconds, limits.iterations);
    return STATUS_OK;
}

int main(int count, char **words)
{
    Rig rig = {.error = {"usage: solve jacobi|levels SIDE"}};
    return rig_close(&rig, count == 3 ? measure(&rig, words[1], words[2]) : STATUS_BAD_INPUT);
}
