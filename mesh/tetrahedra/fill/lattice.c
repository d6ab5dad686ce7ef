#include "mesh/tetrahedra/fill/lattice.h"

#include <stdlib.h>

#include "base/limits.h"
#include "base/sort.h"
#include "mesh/tetrahedra/face_tree.h"

/* Faces that look one way, or the opposite, turn the lattice if they have this share of the area.
 */
static const double FLAT_SHARE = 0.05;
/* Radians within which normals agree: enough for coordinates with five digits. */
static const double SAME_DIRECTION = 1e-3;

/* These are in spacings. Faces closer than the first are in one plane. The second is the thinnest
 * layer of cells, whose dihedral angles are still 14 degrees. A flat with less area than the third
 * gets no plane. */
static const double SAME_PLANE = 1e-3;
static const double THINNEST_LAYER = 0.25;
static const double SMALLEST_FLAT = 0.06;

enum {
    DIRECTION_BITS = 16
};

/* Faces with one normal, or in one plane. */
typedef struct Flat {
    double area;
    Vec3 normal;
    double height;
} Flat;

typedef ARRAY(Flat) FlatArray;

typedef struct Work {
    const Surface *surface;
    KeyedArray faces;
    FlatArray flats;
    DoubleArray heights;
} Work;

void lattice_free(Lattice *lattice)
{
    for (int axis = 0; axis < 3; axis++) {
        array_free(&lattice->planes[axis]);
    }
}

/* Makes a flat of each run of faces whose keys are at most `gap` apart. */
static Status gather_flats(Work *work, uint64_t gap, Vec3 axis)
{
    TRY(sort_keyed(&work->faces));
    work->flats.count = 0;
    for (int index = 0; index < work->faces.count; index++) {
        Keyed face = work->faces.items[index];
        Vec3 cross = surface_face_cross(work->surface, face.value);
        if (index == 0 || face.key - work->faces.items[index - 1].key > gap) {
            int node = work->surface->faces.items[face.value].corners[0];
            double height = vec3_dot(work->surface->positions.items[node], axis);
            TRY(array_push(&work->flats, (Flat){0, vec3_unit(cross), height}));
        }
        work->flats.items[work->flats.count - 1].area += vec3_length(cross) / 2;
    }
    return STATUS_OK;
}

/* The same for a normal and its opposite. */
static uint64_t direction_key(Vec3 normal)
{
    double parts[3] = {normal.x, normal.y, normal.z};
    int64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        key = key * (1 << DIRECTION_BITS) + llround(parts[axis] / SAME_DIRECTION);
    }
    return (uint64_t)llabs(key);
}

/* The flat with the most area that does not look along `taken`. */
static Flat largest_flat(const FlatArray *flats, Vec3 taken)
{
    Flat best = {0};
    for (int index = 0; index < flats->count; index++) {
        Flat flat = flats->items[index];
        flat.area *= vec3_length_squared(vec3_across(flat.normal, taken));
        best = flat.area > best.area ? flat : best;
    }
    return best;
}

static bool is_along_an_axis(Vec3 unit)
{
    return fabs(unit.x) + fabs(unit.y) + fabs(unit.z) < 1 + square(SAME_DIRECTION);
}

static Status choose_axes(Lattice *lattice, Work *work)
{
    TRY(array_resize(&work->faces, work->surface->faces.count));
    for (int face = 0; face < work->faces.count; face++) {
        Vec3 normal = vec3_unit(surface_face_cross(work->surface, face));
        work->faces.items[face] = (Keyed){direction_key(normal), face};
    }
    TRY(gather_flats(work, 0, vec3(0, 0, 0)));
    Flat first = largest_flat(&work->flats, vec3(0, 0, 0));
    Vec3 hinge = vec3_cross(first.normal, largest_flat(&work->flats, first.normal).normal);
    Vec3 second = vec3_unit(hinge);
    bool is_turned = first.area >= FLAT_SHARE * surface_area(work->surface) &&
                     vec3_length(hinge) > SAME_DIRECTION &&
                     !(is_along_an_axis(first.normal) && is_along_an_axis(second));
    lattice->axes[0] = is_turned ? first.normal : vec3(1, 0, 0);
    lattice->axes[1] = is_turned ? second : vec3(0, 1, 0);
    lattice->axes[2] = vec3_cross(lattice->axes[0], lattice->axes[1]);
    return STATUS_OK;
}

static int by_falling_area(const void *a, const void *b)
{
    const Flat *first = a;
    const Flat *second = b;
    if (first->area != second->area) {
        return first->area > second->area ? -1 : 1;
    }
    return (first->height > second->height) - (first->height < second->height);
}

/* Keeps the heights rising, and leaves out one that would make too thin a layer. */
static Status insert_height(DoubleArray *heights, double height, double thinnest)
{
    for (int index = 0; index < heights->count; index++) {
        if (fabs(heights->items[index] - height) < thinnest) {
            return STATUS_OK;
        }
    }
    TRY(array_push(heights, height));
    for (int index = heights->count - 1; index > 0 && heights->items[index - 1] > height; index--) {
        heights->items[index] = heights->items[index - 1];
        heights->items[index - 1] = height;
    }
    return STATUS_OK;
}

/* The heights of the flats across an axis; the larger wins where two are too close. */
static Status find_heights(Work *work, Vec3 axis, double low, double spacing)
{
    const Surface *surface = work->surface;
    work->faces.count = 0;
    for (int face = 0; face < surface->faces.count; face++) {
        Vec3 normal = vec3_unit(surface_face_cross(surface, face));
        if (vec3_length(vec3_across(normal, axis)) < SAME_DIRECTION) {
            Vec3 corner = surface->positions.items[surface->faces.items[face].corners[0]];
            double steps = (vec3_dot(corner, axis) - low) / (SAME_PLANE * spacing);
            TRY(array_push(&work->faces, (Keyed){(uint64_t)larger(steps, 0), face}));
        }
    }
    TRY(gather_flats(work, 1, axis));
    qsort(work->flats.items, (size_t)work->flats.count, sizeof(Flat), by_falling_area);
    work->heights.count = 0;
    for (int index = 0; index < work->flats.count; index++) {
        Flat flat = work->flats.items[index];
        if (flat.area >= SMALLEST_FLAT * square(spacing)) {
            TRY(insert_height(&work->heights, flat.height, THINNEST_LAYER * spacing));
        }
    }
    return STATUS_OK;
}

/* Even layers from the last plane up to `height`. */
static Status add_layers(DoubleArray *planes, double height, double spacing)
{
    double start = planes->items[planes->count - 1];
    int count = int_max((int)lround((height - start) / spacing), 1);
    for (int layer = 1; layer < count; layer++) {
        TRY(array_push(planes, start + (height - start) * layer / count));
    }
    return array_push(planes, height);
}

static Status place_planes(Work *work, Vec3 axis, double spacing, DoubleArray *planes)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (int node = 0; node < work->surface->positions.count; node++) {
        double height = vec3_dot(work->surface->positions.items[node], axis);
        low = smaller(low, height);
        high = larger(high, height);
    }
    if (!((high - low) / spacing < LATTICE_LAYER_LIMIT)) {
        return STATUS_BAD_INPUT;
    }
    DoubleArray *heights = &work->heights;
    TRY(find_heights(work, axis, low, spacing));
    TRY(heights->count == 0 ? array_push(heights, (low + high) / 2) : STATUS_OK);
    double first = heights->items[0];
    double last = heights->items[heights->count - 1];
    TRY(array_push(planes, first - spacing * (ceil((first - low) / spacing) + CLEAR_LAYERS)));
    for (int index = 0; index < heights->count; index++) {
        TRY(add_layers(planes, heights->items[index], spacing));
    }
    return add_layers(planes, last + spacing * (ceil((high - last) / spacing) + CLEAR_LAYERS),
                      spacing);
}

static Status fit(Lattice *lattice, Work *work)
{
    TRY(choose_axes(lattice, work));
    int64_t points = 2;
    for (int axis = 0; axis < 3; axis++) {
        TRY(place_planes(work, lattice->axes[axis], lattice->spacing, &lattice->planes[axis]));
        lattice->cells[axis] = lattice->planes[axis].count - 1;
        lattice->strides[axis] = (int)points;
        points *= lattice->cells[axis];
        if (points > LATTICE_POINT_LIMIT) {
            return STATUS_BAD_INPUT;
        }
    }
    lattice->point_count = (int)points;
    return STATUS_OK;
}

Status lattice_fit(Lattice *lattice, const Surface *surface, double spacing)
{
    Work work = {.surface = surface};
    lattice->spacing = spacing;
    Status status = fit(lattice, &work);
    array_free(&work.faces, &work.flats, &work.heights);
    return status;
}
