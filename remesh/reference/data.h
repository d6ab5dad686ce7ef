/* What a Reference holds. For this folder only. */
#pragma once

#include "mesh/adjacency.h"
#include "remesh/reference/reference.h"
#include "spatial/nearest.h"

enum {
    NO_FACE = -1
};

/* All that a search needs of an input face, side by side. Side k starts at corner k. */
typedef struct ReferenceFace {
    Vec3 rests[3];
    Vec3 normal;       /* in rest space, of unit length */
    int neighbours[3]; /* across each side, seams too; NO_FACE at a boundary */
    uint8_t kept;      /* a bit for each side */
    uint8_t sewn;      /* likewise */
    int8_t uv_winding; /* as uv_winding gives it */
} ReferenceFace;

struct Reference {
    Surface surface;
    RestKind rest;
    ARRAY(ReferenceFace) faces;
    IntArray corners;       /* as 3 face + corner, grouped by position */
    IntArray first_corners; /* by position, and one more: where its group starts */
    IntArray pins;          /* by position */
    ByteArray fixed;        /* by position: whether its Node is NODE_FIXED */
    ARRAY(Sym3) curvatures; /* by position, in 1/m, without creases; empty if all are zero */
    double rest_area;       /* m^2 */
    double rounding;        /* m: how far a file's few digits may have moved a rest point */
    double uv_rounding;     /* the same for a UV */
    bool flat;              /* whether all rest points lie in one plane */
};

/* Finds the kept sides, fixed positions and curvatures, from the input as a mesh whose rest
 * points and pins are set. The mesh gets the same marks. */
Status reference_find_features(Reference *reference, Mesh *input);

/* Finds the sewn sides. Frees the Nodes inside a seam, for the search for corners to judge. */
Status reference_mark_seams(Reference *reference, Mesh *input);

static inline bool reference_has_uvs(const Reference *reference)
{
    return reference->surface.face_uvs.count > 0;
}

/* 1, or -1 for a mirrored triangle, or 0 for one with next to no area. */
int uv_winding(const Vec2 uvs[3]);

/* These need an address on a face. */
static inline Vec3 reference_rest(const Reference *reference, Address address)
{
    return weighted_point(reference->faces.items[address.face].rests, address.weights);
}

/* The group of all the corners that have a part in it, or NO_PIN. */
int reference_pin(const Reference *reference, Address address);
Sym3 reference_curvature(const Reference *reference, Address address);
/* The same point, on the face across the side that it lies on. */
Address reference_address_across(const Reference *reference, Address address, int side);
/* As reference_warp, of an input face. */
Vec3 reference_face_warp(const Reference *reference, int face);
