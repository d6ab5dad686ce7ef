/* Whether a changed face still has an area and faces the same way. For the operations only. */
#pragma once

#include "mesh/adjacency.h"

/* A point in both spaces. */
typedef struct Twofold {
    Vec3 rest;
    Vec3 world;
} Twofold;

static inline Twofold twofold_of(const Mesh *mesh, VertHandle handle)
{
    const Vert *vert = mesh_vert(mesh, handle);
    return (Twofold){vert->rest, mesh_node(mesh, vert->node)->position};
}

static inline Twofold twofold_cross(Twofold a, Twofold b, Twofold c)
{
    return (Twofold){triangle_cross(a.rest, b.rest, c.rest),
                     triangle_cross(a.world, b.world, c.world)};
}

static inline bool triangle_faces(Vec3 direction, Vec3 a, Vec3 b, Vec3 c)
{
    /* Its least height over its size: a flatter face may lose its area when written to a file. */
    const double flattest = 1e-6;
    Vec3 first = vec3_sub(b, a);
    Vec3 second = vec3_sub(c, a);
    Vec3 cross = vec3_cross(first, second);
    double size = vec3_length_squared(first) + vec3_length_squared(second);
    return vec3_dot(cross, direction) > 0 && vec3_length_squared(cross) > square(flattest * size);
}

static inline bool twofold_faces(Twofold direction, Twofold a, Twofold b, Twofold c)
{
    return triangle_faces(direction.rest, a.rest, b.rest, c.rest) &&
           triangle_faces(direction.world, a.world, b.world, c.world);
}

/* Whether the Face that leaves along `spoke` stays upright when that corner goes to `moved`. */
static inline bool stays_upright(const Mesh *mesh, Spoke spoke, Twofold moved)
{
    Twofold b = twofold_of(mesh, spoke.far);
    Twofold c = twofold_of(mesh, mesh_vert_opposite(mesh, spoke.face, spoke.edge));
    return twofold_faces(twofold_cross(twofold_of(mesh, spoke.vert), b, c), moved, b, c);
}
