/* What is fixed of one soft solid. */
#pragma once

#include "mesh/tetrahedra/solid_mesh.h"
#include "model/animation/pin_animation.h"
#include "model/animation/pin_group.h"

typedef struct SolidMaterial {
    double density; /* kg/m^3 */
    double young;   /* Pa */
    double poisson;
    double damping;   /* s */
    double thickness; /* m */
    double friction;
    double yield_strain; /* 0 for none */
    double tear_strain;  /* 0 for none */
} SolidMaterial;

typedef struct Solid {
    SolidMesh mesh; /* at rest, placed in the world; valid, and with every node in use */
    SolidMaterial material;
    Vec3 velocity; /* gained at frame 0 */
    PinGroupArray pins;
    IntArray node_pins; /* by node: its group, or NO_PIN */
    PinAnimation pin_animation;
} Solid;

static inline void solid_free(Solid *solid)
{
    solid_mesh_free(&solid->mesh);
    pin_groups_free(&solid->pins);
    array_free(&solid->node_pins);
    pin_animation_free(&solid->pin_animation);
}
