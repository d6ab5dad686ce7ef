#include "solid/elements/flow.h"

#include "base/math/eigen3.h"
#include "solid/elements/stretch.h"

/* A tetrahedron that has lost this share of its volume is being crushed, and must be able to
 * recover; so must an inverted one. */
static const double LEAST_VOLUME_SHARE = 0.1;
/* Flow stops before the volume is under this share of the cube of the edges' length. A regular
 * tetrahedron has 0.118, and floats cannot resolve the strain of a sliver. */
static const double FLATTEST = 0.001;

static double fullness(const RestShape *s)
{
    double squares = square(s->bx) + square(s->cx) + square(s->cy) + square(s->dx) + square(s->dy) +
                     square(s->dz);
    double length = sqrt(squares / 3);
    return rest_shape_volume(s) / (length * length * length);
}

/* The principal stretches of the flow, with a product of 1; false if it is under yield. */
static bool plastic_stretches(const double squares[3], double yield, double plastic[3])
{
    double stretches[3] = {sqrt(squares[0]), sqrt(squares[1]), sqrt(squares[2])};
    double mean = (stretches[0] + stretches[1] + stretches[2]) / 3;
    double norm = vec3_length(vec3(stretches[0] - mean, stretches[1] - mean, stretches[2] - mean));
    if (norm <= yield) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        plastic[axis] = stretches[axis] / (mean + (stretches[axis] - mean) * yield / norm);
    }
    double growth = cbrt(plastic[0] * plastic[1] * plastic[2]);
    for (int axis = 0; axis < 3; axis++) {
        plastic[axis] /= growth;
    }
    return true;
}

static RestShape stretched_shape(const RestShape *s, Sym3 stretch)
{
    Vec3 corners[4] = {{0},
                       sym3_apply(stretch, vec3(s->bx, 0, 0)),
                       sym3_apply(stretch, vec3(s->cx, s->cy, 0)),
                       sym3_apply(stretch, vec3(s->dx, s->dy, s->dz))};
    return rest_shape_of(corners);
}

bool tetrahedron_flow(PackedTetrahedron *tetrahedron, const Vec3 *positions)
{
    RestShape *shape = &tetrahedron->shape;
    if (tetrahedron->material->yield_strain == 0) {
        return false;
    }
    Vec3 corners[4];
    tetrahedron_corners(tetrahedron->nodes, positions, corners);
    if (!(tetrahedron_volume(corners) > LEAST_VOLUME_SHARE * rest_shape_volume(shape))) {
        return false;
    }
    Gradient f = gradient_from(shape, corners);
    Eigen3 eigen = sym3_eigen(squared_stretch_at_rest(&f));
    double plastic[3];
    if (!plastic_stretches(eigen.values, yield_norm(tetrahedron->material), plastic)) {
        return false;
    }
    Sym3 stretch = {0};
    for (int axis = 0; axis < 3; axis++) {
        stretch = sym3_add(stretch, sym3_outer(eigen.axes[axis], plastic[axis]));
    }
    RestShape flowed = stretched_shape(shape, stretch);
    if (!(fullness(&flowed) > smaller(FLATTEST, fullness(shape)))) {
        return false;
    }
    *shape = flowed;
    return true;
}
