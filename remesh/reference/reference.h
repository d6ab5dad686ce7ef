/* The mended input, which never changes. Every Vert has an address on it, through which its rest
 * point, UV and pin are read, so that none of them blurs or spreads. */
#pragma once

#include "mesh/mesh.h"

typedef enum RestKind {
    REST_SHAPE, /* as it starts */
    REST_UV,    /* flat, with the UVs as metres */
} RestKind;

typedef struct Reference Reference;

/* `surface` must be mended, and is copied. `pins` has a pin group or NO_PIN for each of its
 * positions, or is NULL. */
Status reference_create(const Surface *surface, RestKind rest, const int *pins,
                        Reference **reference, Error *error);
/* The same, with pairs of positions whose edges are kept. A pair that no edge joins is ignored. */
Status reference_create_keeping(const Surface *surface, RestKind rest, const int *pins,
                                const SegmentArray *kept, Reference **reference, Error *error);
void reference_free(Reference *reference);

const Surface *reference_surface(const Reference *reference);
RestKind reference_rest_kind(const Reference *reference);
double reference_rest_area(const Reference *reference);
/* At rest, and without the sides of seams that threads are to close. */
double reference_outline_length(const Reference *reference);

/* Where the input has this point in the world, at the start. */
Vec3 reference_position(const Reference *reference, Address address);
Vec2 reference_uv(const Reference *reference, Address address);

/* The direction of growing u in rest space, of unit length; zero where UVs do not give one. */
Vec3 reference_warp(const Reference *reference, const Mesh *mesh, FaceHandle face);

/* Fills an empty mesh with the input itself, standing still. */
Status reference_build_mesh(const Reference *reference, Mesh *mesh);

/* Replaces `surface` with the mesh: a position a Node, a UV a Vert (if the input has UVs), a
 * triangle a Face, each in slot order. */
Status reference_export_mesh(const Reference *reference, const Mesh *mesh, Surface *surface);
