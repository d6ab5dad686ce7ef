/* Closed surfaces and filled meshes for tests of solids. */
#pragma once

#include "base/math/mat3.h"
#include "base/warning.h"
#include "mesh/tetrahedra/solid_mesh.h"

#define UNTURNED vec3(0, 0, 0)

/* Appends a copy of `part`: scaled, turned by Euler angles in degrees, then moved. */
void body_add(Surface *body, const Surface *part, Vec3 scale, Vec3 degrees, Vec3 shift);
void body_add_box(Surface *body, Vec3 size, Vec3 degrees, Vec3 centre);

/* Of radius 1, and wound outward. Each pole is many positions in one place. */
Surface body_ball(int rows);

/* By the divergence theorem, so only for one that is closed, wound outward and not crossed. */
double body_volume(const Surface *body);

/* Fails the test if filling does. `warnings` may be NULL, if there must be none. */
SolidMesh body_fill(const Surface *body, double edge, WarningArray *warnings);
