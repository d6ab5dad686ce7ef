/* The constrained Delaunay triangulation of an outline, by GEOS. */
#include "mesh/io/pattern/triangulate.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <string.h>

#include "mesh/surface/polygons.h"

/* Of its length. An outline that comes this near to itself touches, but for rounding. */
static const double LEAST_CLEARANCE = 1e-8;

typedef struct Geos {
    GEOSContextHandle_t context;
    GEOSGeometry *polygon;
    GEOSGeometry *narrows; /* the shortest line from a corner to another part of the outline */
    GEOSGeometry *fault;
    GEOSGeometry *triangles;
    Error message;
} Geos;

static void keep_message(const char *message, void *error)
{
    error_write(error, "%s", message);
}

static Status fail_inside(const Geos *geos, Error *error)
{
    if (strstr(geos->message.message, "bad_alloc")) {
        return STATUS_NO_MEMORY;
    }
    return FAIL(error, STATUS_FAILED, "its outline could not be triangulated: %s",
                geos->message.message);
}

/* Each of GEOS's constructors takes over its argument. */
static GEOSGeometry *make_polygon(GEOSContextHandle_t context, const Vec2Array *outline)
{
    GEOSCoordSequence *points = GEOSCoordSeq_create_r(context, outline->count + 1, 2);
    if (!points) {
        return NULL;
    }
    for (int index = 0; index <= outline->count; index++) {
        Vec2 point = outline->items[index < outline->count ? index : 0];
        (void)GEOSCoordSeq_setXY_r(context, points, index, point.x, point.y);
    }
    GEOSGeometry *ring = GEOSGeom_createLinearRing_r(context, points);
    return ring ? GEOSGeom_createPolygon_r(context, ring, NULL, 0) : NULL;
}

static Status check_simple(Geos *geos, Error *error)
{
    char *reason = NULL;
    char is_valid = GEOSisValidDetail_r(geos->context, geos->polygon, 0, &reason, &geos->fault);
    GEOSFree_r(geos->context, reason);
    if (is_valid == 1) {
        double clearance = 0;
        double length = 0;
        geos->narrows = GEOSMinimumClearanceLine_r(geos->context, geos->polygon);
        if (!geos->narrows || !GEOSLength_r(geos->context, geos->narrows, &clearance) ||
            !GEOSLength_r(geos->context, geos->polygon, &length)) {
            return fail_inside(geos, error);
        }
        if (clearance > LEAST_CLEARANCE * length) {
            return STATUS_OK;
        }
        geos->fault = GEOSGeomGetStartPoint_r(geos->context, geos->narrows);
    }
    Vec2 place = {0};
    if (!geos->fault || !GEOSGeomGetX_r(geos->context, geos->fault, &place.x) ||
        !GEOSGeomGetY_r(geos->context, geos->fault, &place.y)) {
        return fail_inside(geos, error);
    }
    return FAIL(error, STATUS_BAD_INPUT,
                "its outline crosses or touches itself, at (%.4g, %.4g) m in the panel", place.x,
                place.y);
}

/* GEOS gives coordinates back as it got them. -1 if it did not. */
static int find_point(const Vec2Array *outline, Vec2 point)
{
    int index = outline->count - 1;
    while (index >= 0 &&
           (outline->items[index].x != point.x || outline->items[index].y != point.y)) {
        index--;
    }
    return index;
}

static bool read_face(const Geos *geos, int index, const Vec2Array *outline, Triangle *face)
{
    const GEOSGeometry *triangle = GEOSGetGeometryN_r(geos->context, geos->triangles, index);
    const GEOSGeometry *ring = triangle ? GEOSGetExteriorRing_r(geos->context, triangle) : NULL;
    const GEOSCoordSequence *points = ring ? GEOSGeom_getCoordSeq_r(geos->context, ring) : NULL;
    Vec2 corners[3] = {0};
    for (int k = 0; k < 3; k++) {
        if (!points ||
            !GEOSCoordSeq_getXY_r(geos->context, points, k, &corners[k].x, &corners[k].y)) {
            return false;
        }
        face->corners[k] = find_point(outline, corners[k]);
    }
    return int_min(face->corners[0], int_min(face->corners[1], face->corners[2])) >= 0;
}

/* By the corners' order round the outline, which rounding cannot upset as it can a sliver's area.
 */
static Triangle wound_anticlockwise(Triangle face, bool rises)
{
    const int *corners = face.corners;
    int low = int_min(corners[0], int_min(corners[1], corners[2]));
    int high = int_max(corners[0], int_max(corners[1], corners[2]));
    int middle = corners[0] + corners[1] + corners[2] - low - high;
    return rises ? (Triangle){{low, middle, high}} : (Triangle){{low, high, middle}};
}

static Status triangulate(Geos *geos, Flat *flat, Error *error)
{
    geos->polygon = make_polygon(geos->context, &flat->points);
    if (!geos->polygon) {
        return fail_inside(geos, error);
    }
    TRY(check_simple(geos, error));
    geos->triangles = GEOSConstrainedDelaunayTriangulation_r(geos->context, geos->polygon);
    int count = flat->points.count - 2;
    if (!geos->triangles || GEOSGetNumGeometries_r(geos->context, geos->triangles) != count) {
        return fail_inside(geos, error);
    }
    bool rises = outline_area(flat->points.items, flat->points.count) > 0;
    TRY(array_resize(&flat->faces, count));
    for (int index = 0; index < count; index++) {
        Triangle face = {0};
        if (!read_face(geos, index, &flat->points, &face)) {
            return fail_inside(geos, error);
        }
        flat->faces.items[index] = wound_anticlockwise(face, rises);
    }
    return STATUS_OK;
}

double outline_area(const Vec2 *points, int count)
{
    double twice = 0;
    for (int index = 2; index < count; index++) {
        twice +=
            vec2_cross(vec2_sub(points[index - 1], points[0]), vec2_sub(points[index], points[0]));
    }
    return twice / 2;
}

static Status check_outline(const Vec2Array *outline, Error *error)
{
    if (outline->count < 3 || outline->count > MAX_POLYGON_CORNERS) {
        return FAIL(error, STATUS_BAD_INPUT, "its outline comes to %d corners; it needs 3 to %d",
                    outline->count, MAX_POLYGON_CORNERS);
    }
    for (int index = 0; index < outline->count; index++) {
        Vec2 point = outline->items[index];
        if (vec2_length(vec2_sub(outline->items[(index + 1) % outline->count], point)) == 0) {
            return FAIL(error, STATUS_BAD_INPUT,
                        "has an edge of no length, at (%.4g, %.4g) m in the panel", point.x,
                        point.y);
        }
    }
    return STATUS_OK;
}

Status flat_triangulate(Flat *flat, Error *error)
{
    TRY(check_outline(&flat->points, error));
    Geos geos = {.context = GEOS_init_r(), .message = {"GEOS left out a corner"}};
    if (!geos.context) {
        return STATUS_NO_MEMORY;
    }
    (void)GEOSContext_setErrorMessageHandler_r(geos.context, keep_message, &geos.message);
    Status status = triangulate(&geos, flat, error);
    GEOSGeom_destroy_r(geos.context, geos.triangles);
    GEOSGeom_destroy_r(geos.context, geos.fault);
    GEOSGeom_destroy_r(geos.context, geos.narrows);
    GEOSGeom_destroy_r(geos.context, geos.polygon);
    GEOS_finish_r(geos.context);
    return status;
}
