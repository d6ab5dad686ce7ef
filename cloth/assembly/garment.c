#include "cloth/assembly/garment.h"

#include "base/math/eigen3.h"
#include "cloth/assembly/assembly.h"
#include "spatial/nearest.h"

/* The share of a cloth's box, about its middle, that a body reaches into and a floor does not. */
static const double INNER_SHARE = 0.8;

/* On the cloth's principal axes, since a slope beside a tilted pillow is within an upright one. */
typedef struct Box {
    Vec3 axes[3];
    Bounds bounds;
} Box;

static Vec3 along_axes(const Box *box, Vec3 point)
{
    return vec3(vec3_dot(box->axes[0], point), vec3_dot(box->axes[1], point),
                vec3_dot(box->axes[2], point));
}

static Box box_of(const Vec3Array *points)
{
    Vec3 mean = {0};
    for (int point = 0; point < points->count; point++) {
        mean = vec3_add_scaled(mean, points->items[point], 1.0 / points->count);
    }
    Sym3 spread = {0};
    for (int point = 0; point < points->count; point++) {
        spread = sym3_add(spread, sym3_outer(vec3_sub(points->items[point], mean), 1));
    }
    Eigen3 eigen = sym3_eigen(spread);
    Box box = {.axes = {eigen.axes[0], eigen.axes[1], eigen.axes[2]}};
    box.bounds = bounds_at(along_axes(&box, mean));
    for (int point = 0; point < points->count; point++) {
        box.bounds = bounds_with(box.bounds, along_axes(&box, points->items[point]));
    }
    return box;
}

/* Of a point that is given along the box's axes. */
static bool is_within(const Box *box, Vec3 point)
{
    Vec3 far = vec3_lerp(bounds_centre(box->bounds), point, 1 / INNER_SHARE);
    return bounds_hold(box->bounds, bounds_at(far));
}

static bool reaches_into(const ContactObject *object, bool is_solid, const Box *box)
{
    for (int point = 0; is_solid && point < object->input->count; point++) {
        if (is_within(box, along_axes(box, object->input->items[point]))) {
            return true;
        }
    }
    for (int face = 0; !is_solid && face < object->tessellation.faces.count; face++) {
        const int *own = object->tessellation.faces.items[face].corners;
        const Vec3 *shape = object->shape.items;
        Vec3 corners[3] = {along_axes(box, shape[own[0]]), along_axes(box, shape[own[1]]),
                           along_axes(box, shape[own[2]])};
        double weights[3];
        nearest_on_triangle(bounds_centre(box->bounds), corners, weights);
        if (is_within(box, weighted_point(corners, weights))) {
            return true;
        }
    }
    return false;
}

/* A garment that is already draped may still have its threads, which are then short. */
static bool is_wide_open(const Cloth *cloth)
{
    const Surface *input = reference_surface(cloth->reference);
    for (int thread = 0; thread < input->threads.count; thread++) {
        const int *ends = input->threads.items[thread].ends;
        if (vec3_distance(input->positions.items[ends[0]], input->positions.items[ends[1]]) >
            assembly_edge(cloth)) {
            return true;
        }
    }
    return false;
}

bool cloth_is_garment(const Cloth *cloth, const Surfaces *surfaces)
{
    if (!cloth_has_seams(cloth) || !is_wide_open(cloth)) {
        return false;
    }
    Box box = box_of(&reference_surface(cloth->reference)->positions);
    for (int index = 0; index < surfaces->objects.count; index++) {
        const ContactObject *object = &surfaces->objects.items[index];
        if (!object->is_sheet && reaches_into(object, surfaces_is_soft(surfaces, index), &box)) {
            return true;
        }
    }
    return false;
}
