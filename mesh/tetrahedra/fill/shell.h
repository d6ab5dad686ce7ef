/* What is inside a surface that may cross itself or have holes: wherever its winding number is
 * over a half (Jacobson, Kavan and Sorkine-Hornung 2013). */
#pragma once

#include "mesh/tetrahedra/face_tree.h"
#include "mesh/tetrahedra/fill/pieces.h"

/* The faces in one box of the tree, as seen from afar. */
typedef struct Dipole {
    Vec3 centre;
    Vec3 vector_area;
    double radius;
} Dipole;

enum {
    SHELL_PROBES = 512
};

typedef struct Probe {
    int face;
    Vec3 position;
} Probe;

/* A zeroed Shell is empty. A built one must not move. */
typedef struct Shell {
    Pieces pieces;
    FaceTree faces;
    ARRAY(Dipole) dipoles;
    Probe probes[SHELL_PROBES]; /* spread evenly by area */
} Shell;

/* Turns pieces that are inside out, but not the walls of cavities. `pieces` must be found first,
 * and have a face. */
Status shell_build(Shell *shell);
void shell_free(Shell *shell);

static inline Bounds shell_bounds(const Shell *shell)
{
    return shell->faces.tree.boxes.items[0].bounds;
}

/* 1 inside and 0 outside, to within a few hundredths; between them near holes. */
double shell_winding(const Shell *shell, Vec3 point);

static inline bool shell_holds(const Shell *shell, Vec3 point)
{
    return shell_winding(shell, point) > 0.5;
}

/* Whether a point on a face is on the outside, not buried where pieces touch or cross. Gaps under a
 * hundredth of `size` count as closed. */
bool shell_is_exposed(const Shell *shell, Vec3 point, double size);

/* Counts twice what two pieces hold. */
double shell_volume(const Shell *shell);

/* False for a sheet, or a bowl with a wide mouth. */
bool shell_encloses_something(const Shell *shell);

/* The fraction of the way at which a segment from outside comes in. */
double shell_entry(const Shell *shell, Vec3 outside, Vec3 inside);

/* The fraction of the way at which a segment, which may start on a face, next meets one; infinite
 * if it does not. */
double shell_next_face(const Shell *shell, Vec3 start, Vec3 end);

/* The same for where it comes out, past the faces that are buried. */
double shell_exit(const Shell *shell, Vec3 start, Vec3 end);
