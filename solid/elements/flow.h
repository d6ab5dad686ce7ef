/* Plastic flow, without hardening. The kernels have already limited the step's stress; this moves
 * the rest shape so that what is left of the strain gives that stress (a radial return). */
#pragma once

#include "model/packed.h"

/* The norm of the deviatoric strain at which a material flows (von Mises): that of a bar which is
 * pulled to `yield_strain`. */
static inline double yield_norm(const SolidMaterial *material)
{
    return sqrt(2.0 / 3) * (1 + material->poisson) * material->yield_strain;
}

/* Changes the rest shape, but not its volume, if the tetrahedron is past yield. Tells whether it
 * did. */
bool tetrahedron_flow(PackedTetrahedron *tetrahedron, const Vec3 *positions);
