/* Lengths and shapes, as the Verts' sizing measures them. */
#pragma once

#include "mesh/mesh.h"

/* The squared length of an edge: 1 when it is as long as wanted. */
static inline double metric_length_squared(const Vert *a, const Vert *b)
{
    return sym3_quadratic(sym3_add(a->sizing, b->sizing), vec3_sub(b->rest, a->rest)) / 2;
}

static inline double edge_length_squared(const Mesh *mesh, EdgeHandle handle)
{
    const Edge *edge = mesh_edge(mesh, handle);
    return metric_length_squared(mesh_vert(mesh, edge->verts[0]), mesh_vert(mesh, edge->verts[1]));
}

/* A triangle's squared sides. */
typedef struct Sides {
    double a, b, c;
} Sides;

static inline Sides metric_sides(const Vert *p, const Vert *q, const Vert *r)
{
    Sym3 sizing = sym3_scale(sym3_add(sym3_add(p->sizing, q->sizing), r->sizing), 1.0 / 3);
    Vec3 first = vec3_sub(q->rest, p->rest);
    Vec3 second = vec3_sub(r->rest, p->rest);
    Vec3 weighted = sym3_apply(sizing, first);
    double a = vec3_dot(weighted, first);
    double c = sym3_quadratic(sizing, second);
    return (Sides){a, a + c - 2 * vec3_dot(weighted, second), c};
}

static inline Sides rest_sides(const Vert *p, const Vert *q, const Vert *r)
{
    return (Sides){vec3_length_squared(vec3_sub(q->rest, p->rest)),
                   vec3_length_squared(vec3_sub(r->rest, q->rest)),
                   vec3_length_squared(vec3_sub(p->rest, r->rest))};
}

/* By Heron's formula. */
static inline double sides_area(Sides sides)
{
    return sqrt(larger(4 * sides.a * sides.c - square(sides.a + sides.c - sides.b), 0)) / 4;
}

/* Over its longest side. */
static inline double sides_height(Sides sides)
{
    return 2 * sides_area(sides) / sqrt(larger(sides.a, larger(sides.b, sides.c)));
}

/* Area over the mean squared side: 1 for an equilateral triangle, 0 for a flat one. */
static inline double sides_quality(Sides sides)
{
    return 4 * sqrt(3) * sides_area(sides) / (sides.a + sides.b + sides.c);
}

static inline double sides_widest_cosine(Sides sides)
{
    double longest = larger(sides.a, larger(sides.b, sides.c));
    double others = sides.a + sides.b + sides.c - longest;
    return (others - longest) / (2 * sqrt(sides.a * sides.b * sides.c / longest));
}

/* From 1 down to 0: the quality in the metric, or less for a face with an angle near 180 degrees
 * at rest, on which bending converges slowly (Shewchuk 2002). 135 degrees gives about 0.6. */
static inline double face_shape(const Vert *p, const Vert *q, const Vert *r)
{
    double cap = 2 * (1 + sides_widest_cosine(rest_sides(p, q, r)));
    return smaller(cap, sides_quality(metric_sides(p, q, r)));
}

/* A face of lower shape is bad: operations may not make it worse. */
#define BAD_SHAPE 0.35

/* The shape of a face with an angle of about 155 degrees, or one of 6. */
#define SLIVER_SHAPE 0.18
