#include "mesh/mending/advice.h"

#include "base/disjoint_sets.h"
#include "mesh/mending/coincident.h"
#include "mesh/mending/problems.h"
#include "spatial/bounds.h"

/* m. A stage curtain is about as large as the first, which a handkerchief in centimetres passes.
 * Past the second, even centimetres would make it larger than any garment or bedspread. */
static const double LARGEST_IN_METRES = 18;
static const double LARGEST_IN_CENTIMETRES = 400;

/* Loose triangles have three vertices each, the halves of loose quads two, and joined ones about
 * a half. */
static const double LOOSE_VERTICES_PER_FACE = 1.5;
/* Of the vertices: so many must double another. */
static const double LOOSE_SHARE = 0.25;
/* Of a mesh's size: a gap that nobody would see. */
static const double NEAR_PLACE = 1e-4;

Status advise_on_units(const Vec3Array *positions, double scale, bool is_scenery, const char *name,
                       WarningArray *warnings)
{
    Bounds bounds = bounds_of(positions->items, positions->count);
    double size = bounds_size(bounds);
    double depth = -largest_part(vec3_sub(bounds.low, bounds.high));
    if ((is_scenery ? depth : size) <= LARGEST_IN_METRES) {
        return STATUS_OK;
    }
    static const struct {
        const char *name;
        double metres;
    } UNITS[] = {{"centimetres", 0.01}, {"millimetres", 0.001}};
    int likely = size > LARGEST_IN_CENTIMETRES;
    return warn(warnings, "looks_too_large", 0, positions->items[0],
                "%s: is %.4g m across, so it may be in %s; if so, set its \"transform\": "
                "{\"scale\": %g} (for %s, %g)",
                name, size, UNITS[likely].name, scale * UNITS[likely].metres, UNITS[!likely].name,
                scale * UNITS[!likely].metres);
}

Status advise_on_loose_faces(const Surface *surface, const char *name, WarningArray *warnings)
{
    if (surface->faces.count == 0 || surface->threads.count > 0 ||
        surface->positions.count < LOOSE_VERTICES_PER_FACE * surface->faces.count) {
        return STATUS_OK;
    }
    SCRATCH ByteArray used = {0};
    SCRATCH IntArray sets = {0};
    const Vec3Array *positions = &surface->positions;
    double size = bounds_size(bounds_of(positions->items, positions->count));
    double distance = pow(10, floor(log10(NEAR_PLACE * size)));
    int doubles = 0;
    TRY(flag_used_corners(&surface->faces, positions->count, &used));
    TRY(sets_reset(&sets, positions->count));
    if (isnormal(distance)) {
        TRY(join_coincident(positions, &used, distance, &sets, &doubles));
    }
    if (doubles < LOOSE_SHARE * positions->count) {
        return STATUS_OK;
    }
    return warn(
        warnings, "loose_faces", 0, positions->items[0],
        "%s: has loose faces that do not lie edge to edge, and would fall apart: %d of its "
        "%d vertices are close to another; to weld them, set the cloth's \"merge_distance\": %g "
        "(for remesh, --merge-distance %g)",
        name, doubles, positions->count, distance, distance);
}
