/* Patches: small connected pieces of a surface, sized so that each coordinate of their points fills
 * one vector. The search works on patches, and looks inside only those that come near. */
#pragma once

#include "mesh/surface/surface.h"
#include "spatial/bounds.h"

enum {
    PATCH_WIDTH = 16, /* the most points, and the most faces */
    PATCH_EDGES = 32,
};

/* Each point, edge and face of a surface belongs to one patch. A patch also lists the points that
 * it borrows from its neighbours. */
typedef struct Patch {
    int object;
    int point_count;
    int edge_count;
    int face_count;
    uint32_t own_points;     /* a bit for each */
    int points[PATCH_WIDTH]; /* of the object; unused places repeat the first */
    /* Places in `points`: a face's corners, and an edge's ends and then a corner opposite it, or
     * its start again. */
    uint8_t faces[3][PATCH_WIDTH];
    uint8_t edges[3][PATCH_EDGES];
    /* m^2: points, edges and faces each share out the whole surface. */
    float point_areas[PATCH_WIDTH];
    float edge_areas[PATCH_EDGES];
    float face_areas[PATCH_WIDTH];
} Patch;

typedef ARRAY(Patch) PatchArray;

/* The faces at each point: point p has faces[starts[p]] up to faces[starts[p + 1]], rising. */
typedef struct Fans {
    IntArray starts;
    IntArray faces;
} Fans;

/* Any triangles: they need not be manifold, wound alike or of any area. */
typedef struct Tessellation {
    int point_count;
    TriangleArray faces;
    FloatArray areas; /* m^2, of each face */
    Fans fans;
} Tessellation;

/* An edge that has no face stands among them as a triangle whose last two corners are one. */
static inline Triangle triangle_of_edge(Segment edge)
{
    return (Triangle){{edge.ends[0], edge.ends[1], edge.ends[1]}};
}

void tessellation_free(Tessellation *tessellation);
Status tessellation_find_fans(Tessellation *tessellation);
/* The same, and measures the areas at these points. */
Status tessellation_complete(Tessellation *tessellation, const Vec3 *rest);

static inline bool triangle_has(const Triangle *triangle, int point)
{
    const int *corners = triangle->corners;
    return ((corners[0] == point) | (corners[1] == point) | (corners[2] == point)) != 0;
}

static inline int fan_size(const Tessellation *tessellation, int point)
{
    return tessellation->fans.starts.items[point + 1] - tessellation->fans.starts.items[point];
}

static inline const Triangle *fan_face(const Tessellation *tessellation, int point, int index)
{
    const Fans *fans = &tessellation->fans;
    return &tessellation->faces.items[fans->faces.items[fans->starts.items[point] + index]];
}

/* Whether one face has all three points, which need not differ. */
static inline bool share_a_face(const Tessellation *tessellation, int point, int second, int third)
{
    for (int index = 0; index < fan_size(tessellation, point); index++) {
        const Triangle *face = fan_face(tessellation, point, index);
        if (triangle_has(face, second) && triangle_has(face, third)) {
            return true;
        }
    }
    return false;
}

/* Appends the patches of a tessellation that has its fans. They depend on its topology alone. */
Status patches_cut(const Tessellation *tessellation, int object, PatchArray *patches);
/* The same for one of edges alone, in chains. Its patches have no faces. */
Status patches_cut_edges(const Tessellation *tessellation, int object, PatchArray *patches);
/* Those from `first` on, by their first points, so that a thread has about the same points in loops
 * over either. */
Status patches_sort(PatchArray *patches, int first);

/* For two of one object. */
static inline bool patches_share_point(const Patch *a, const Patch *b)
{
    int shared = 0;
    for (int own = 0; own < a->point_count && !shared; own++) {
        for (int other = 0; other < PATCH_WIDTH; other++) {
            shared |= a->points[own] == b->points[other];
        }
    }
    return shared;
}

/* `points` are those of the patch's object. */
static inline Bounds patch_bounds(const Patch *patch, const Vec3 *points)
{
    Bounds bounds = bounds_at(points[patch->points[0]]);
    for (int place = 1; place < patch->point_count; place++) {
        bounds = bounds_with(bounds, points[patch->points[place]]);
    }
    return bounds;
}
