#include "mesh/surface/polygons.h"

#include <string.h>

#include "base/sort.h"
#include "mesh/surface/polygon_split.h"

void polygons_free(Polygons *polygons)
{
    array_free(&polygons->sizes, &polygons->corners, &polygons->corner_uvs, &polygons->uvs);
}

typedef struct Workspace {
    Vec2Array uvs;   /* the polygons', then (0, 0) for corners without */
    IntArray merged; /* for each of those, its index in the surface */
    KeyedArray order;
    PolygonSplit split;
} Workspace;

static uint64_t bits_of(double value)
{
    double without_negative_zero = value + 0.0;
    uint64_t bits = 0;
    memcpy(&bits, &without_negative_zero, sizeof bits);
    return bits;
}

/* Brings equal UVs together, the earliest first. */
static Status sort_uvs(const Vec2Array *uvs, KeyedArray *order)
{
    TRY(array_resize(order, uvs->count));
    for (int uv = 0; uv < uvs->count; uv++) {
        order->items[uv] = (Keyed){bits_of(uvs->items[uv].y), uv};
    }
    TRY(sort_keyed(order));
    for (int rank = 0; rank < order->count; rank++) {
        order->items[rank].key = bits_of(uvs->items[order->items[rank].value].x);
    }
    return sort_keyed(order);
}

static Status merge_equal_uvs(Workspace *work, Surface *surface)
{
    TRY(sort_uvs(&work->uvs, &work->order));
    TRY(array_resize(&work->merged, work->uvs.count));
    const Vec2 *uvs = work->uvs.items;
    int *merged = work->merged.items;
    int first = NO_UV;
    for (int rank = 0; rank < work->uvs.count; rank++) {
        int uv = work->order.items[rank].value;
        if (first == NO_UV || uvs[uv].x != uvs[first].x || uvs[uv].y != uvs[first].y) {
            first = uv;
        }
        merged[uv] = first;
    }
    for (int uv = 0; uv < work->uvs.count; uv++) {
        if (merged[uv] == uv) {
            merged[uv] = surface->uvs.count;
            TRY(array_push(&surface->uvs, uvs[uv]));
        } else {
            merged[uv] = merged[merged[uv]];
        }
    }
    return STATUS_OK;
}

static Status gather_uvs(const Polygons *polygons, Workspace *work, Surface *surface)
{
    int with_uv = 0;
    for (int corner = 0; corner < polygons->corner_uvs.count; corner++) {
        with_uv += polygons->corner_uvs.items[corner] != NO_UV;
    }
    if (with_uv == 0) {
        return STATUS_OK;
    }
    TRY(array_copy(&work->uvs, &polygons->uvs));
    if (with_uv < polygons->corners.count) {
        TRY(array_push(&work->uvs, vec2(0, 0)));
    }
    return merge_equal_uvs(work, surface);
}

/* `places` are corners of the polygon that starts at corner `first`. */
static Status add_face(const Polygons *polygons, const Workspace *work, int first, Triangle places,
                       Surface *surface)
{
    Triangle face;
    for (int k = 0; k < 3; k++) {
        face.corners[k] = polygons->corners.items[first + places.corners[k]];
    }
    TRY(array_push(&surface->faces, face));
    if (work->merged.count == 0) {
        return STATUS_OK;
    }
    for (int k = 0; k < 3; k++) {
        int uv = polygons->corner_uvs.items[first + places.corners[k]];
        face.corners[k] = work->merged.items[uv == NO_UV ? polygons->uvs.count : uv];
    }
    return array_push(&surface->face_uvs, face);
}

static Status triangulate(const Polygons *polygons, Workspace *work, Surface *surface)
{
    TRY(gather_uvs(polygons, work, surface));
    int first = 0;
    for (int polygon = 0; polygon < polygons->sizes.count; polygon++) {
        int size = polygons->sizes.items[polygon];
        TRY(polygon_split(&work->split, surface->positions.items, polygons->corners.items + first,
                          size));
        for (int face = 0; face < work->split.faces.count; face++) {
            TRY(add_face(polygons, work, first, work->split.faces.items[face], surface));
        }
        first += size;
    }
    return STATUS_OK;
}

Status polygons_triangulate(const Polygons *polygons, Surface *surface)
{
    surface->faces.count = 0;
    surface->uvs.count = 0;
    surface->face_uvs.count = 0;
    Workspace work = {0};
    Status status = triangulate(polygons, &work, surface);
    array_free(&work.uvs, &work.merged, &work.order);
    polygon_split_free(&work.split);
    return status;
}
