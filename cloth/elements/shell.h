/* The constants of a face's stretch and bending, from its rest shape and material. */
#pragma once

#include "gpu/kernels/cloth/layout.h"
#include "model/packed.h"

/* A face's own bending stiffness. Each side has a tilt: the angle, about that side, from the
 * face's normal to the surface's. The energy is half of tilts . (this times tilts). */
typedef struct Plate {
    float own[3];
    float next[3];
    float bound[3]; /* a diagonal that is at least as stiff, and equal for a fold along a side */
    float area;     /* at rest */
    float ripple_damping; /* kg m^3: a moment per width, over the square of curvature's rate */
    float density;        /* kg/m^2 */
    bool clamped;         /* its corners are all fixed, and so its tilts are */
    bool is_shrunk;       /* so its sides may have turned in its plane */
    Vec3 normal;          /* at rest */
} Plate;

/* What the faces of one material share. Zero it before the first of a run of faces. */
typedef struct ShellFabric {
    const Material *source;
    bool has_warp;
    Material material;
    double mean_stretch;
    Vec2 rigidity; /* the fourth root of `bend` */
    double ripple_damping;
    bool is_shrunk;
} ShellFabric;

/* Gives the face's plate, and its MEMBRANE fields. */
Plate shell_measure(const Packed *packed, const Model *model, int face, ShellFabric *last,
                    float membrane[MEMBRANE_FIELDS]);

/* Gives the face's BENDING fields, from every face's plate. */
void shell_join(const Packed *packed, const Plate *plates, int face, float bending[BENDING_FIELDS]);

/* Sets the object's wave speed and its range of steps. */
void shell_set_vibration(const Cloth *cloth, PackedObject *object);
