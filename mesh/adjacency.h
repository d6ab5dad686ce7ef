/* What is next to what. All of these need a valid mesh, which must not change during a loop. */
#pragma once

#include "mesh/mesh.h"

/* Which of its ends `vert` is: 0 or 1. */
static inline int edge_end_of(const Edge *edge, VertHandle vert)
{
    return edge->verts[1].index == vert.index;
}

static inline bool edge_is_thread(const Edge *edge)
{
    return !HANDLE_IS_SET(edge->faces[0]);
}

/* A thread by which cloth hangs from a hook. It is part of no seam, and never welds or rips. */
static inline bool edge_is_hanger(const Mesh *mesh, const Edge *edge)
{
    return address_is_hook(mesh_vert(mesh, edge->verts[0])->address) ||
           address_is_hook(mesh_vert(mesh, edge->verts[1])->address);
}

static inline bool edge_is_seam_thread(const Mesh *mesh, const Edge *edge)
{
    return edge_is_thread(edge) && !edge_is_hanger(mesh, edge);
}

/* On an outline or a hole. A seam is no boundary. */
static inline bool edge_is_boundary(const Edge *edge)
{
    return HANDLE_IS_SET(edge->faces[0]) && !HANDLE_IS_SET(edge->faces[1]) &&
           !HANDLE_IS_SET(edge->twin);
}

/* One side of a seam that threads have yet to close. */
static inline bool edge_is_open_seam(const Edge *edge)
{
    return (edge->flags & EDGE_SEWN) && !HANDLE_IS_SET(edge->twin);
}

/* True for one of a seam's two Edges, so that a loop can take each pair of Nodes once. */
static inline bool edge_is_second_twin(const Edge *edge, EdgeHandle handle)
{
    return HANDLE_IS_SET(edge->twin) && edge->twin.index < handle.index;
}

/* Which of its corners `vert` is. */
static inline int face_corner_of(const Face *face, VertHandle vert)
{
    return (face->verts[1].index == vert.index) + 2 * (face->verts[2].index == vert.index);
}

/* Which of its sides `edge` is. */
static inline int face_side_of(const Face *face, EdgeHandle edge)
{
    return (face->edges[1].index == edge.index) + 2 * (face->edges[2].index == edge.index);
}

static inline int next_corner(int corner)
{
    return corner == 2 ? 0 : corner + 1;
}

static inline int previous_corner(int corner)
{
    return corner == 0 ? 2 : corner - 1;
}

static inline NodeHandle mesh_node_of(const Mesh *mesh, VertHandle vert)
{
    return mesh_vert(mesh, vert)->node;
}

static inline Vec3 mesh_position_of(const Mesh *mesh, VertHandle vert)
{
    return mesh_node(mesh, mesh_node_of(mesh, vert))->position;
}

static inline Vec3 mesh_rest_of(const Mesh *mesh, VertHandle vert)
{
    return mesh_vert(mesh, vert)->rest;
}

static inline double mesh_rest_length(const Mesh *mesh, const Edge *edge)
{
    return vec3_distance(mesh_rest_of(mesh, edge->verts[0]), mesh_rest_of(mesh, edge->verts[1]));
}

/* The Vert of `face` that is not on `edge`. */
static inline VertHandle mesh_vert_opposite(const Mesh *mesh, FaceHandle face, EdgeHandle edge)
{
    const Face *corners = mesh_face(mesh, face);
    return corners->verts[previous_corner(face_side_of(corners, edge))];
}

static inline EdgeHandle mesh_next_edge(const Mesh *mesh, VertHandle vert, EdgeHandle edge)
{
    const Edge *current = mesh_edge(mesh, edge);
    return current->next_edge[edge_end_of(current, vert)];
}

#define FOR_EACH_VERT_OF_NODE(mesh, node, vert)                                                    \
    for (VertHandle vert = mesh_node(mesh, node)->first_vert; HANDLE_IS_SET(vert);                 \
         (vert) = mesh_vert(mesh, vert)->next_vert)

#define FOR_EACH_EDGE_OF_VERT(mesh, vert, edge)                                                    \
    for (EdgeHandle edge = mesh_vert(mesh, vert)->first_edge; HANDLE_IS_SET(edge);                 \
         (edge) = mesh_next_edge(mesh, vert, edge))

/* An Edge as one of its Nodes sees it. */
typedef struct Spoke {
    EdgeHandle edge; /* unset after the last */
    VertHandle vert; /* of that Node */
    VertHandle far;
    FaceHandle face; /* the one that runs from `vert` to `far`, if there is one */
    EdgeHandle next_edge;
} Spoke;

/* `edge` of `vert`; if that is unset, the first Edge of the Node's next Vert. */
static inline Spoke mesh_spoke(const Mesh *mesh, VertHandle vert, EdgeHandle edge)
{
    while (!HANDLE_IS_SET(edge)) {
        vert = mesh_vert(mesh, vert)->next_vert;
        if (!HANDLE_IS_SET(vert)) {
            return (Spoke){0};
        }
        edge = mesh_vert(mesh, vert)->first_edge;
    }
    const Edge *found = mesh_edge(mesh, edge);
    int end = edge_end_of(found, vert);
    return (Spoke){edge, vert, found->verts[!end], found->faces[end], found->next_edge[end]};
}

static inline Spoke mesh_first_spoke(const Mesh *mesh, NodeHandle node)
{
    VertHandle vert = mesh_node(mesh, node)->first_vert;
    return mesh_spoke(mesh, vert, mesh_vert(mesh, vert)->first_edge);
}

/* `spoke`, or the first after it that has a Face. */
static inline Spoke mesh_face_spoke(const Mesh *mesh, Spoke spoke)
{
    while (HANDLE_IS_SET(spoke.edge) && !HANDLE_IS_SET(spoke.face)) {
        spoke = mesh_spoke(mesh, spoke.vert, spoke.next_edge);
    }
    return spoke;
}

/* Every Edge of a Node, threads and both twins too, in no geometric order. */
#define FOR_EACH_SPOKE(mesh, node, spoke)                                                          \
    for (Spoke spoke = mesh_first_spoke(mesh, node); HANDLE_IS_SET((spoke).edge);                  \
         (spoke) = mesh_spoke(mesh, (spoke).vert, (spoke).next_edge))

/* Every Face of a Node once, as `spoke.face`, across seams and in all of its fans. */
#define FOR_EACH_FACE_SPOKE(mesh, node, spoke)                                                     \
    for (Spoke spoke = mesh_face_spoke(mesh, mesh_first_spoke(mesh, node));                        \
         HANDLE_IS_SET((spoke).edge);                                                              \
         (spoke) = mesh_face_spoke(mesh, mesh_spoke(mesh, (spoke).vert, (spoke).next_edge)))

/* Unset if there is none. */
static inline EdgeHandle mesh_edge_between_verts(const Mesh *mesh, VertHandle a, VertHandle b)
{
    FOR_EACH_EDGE_OF_VERT (mesh, a, edge) {
        const Edge *found = mesh_edge(mesh, edge);
        if (found->verts[0].index == b.index || found->verts[1].index == b.index) {
            return edge;
        }
    }
    return (EdgeHandle){0};
}

/* A thread, or either of two twins; unset if there is none. */
static inline EdgeHandle mesh_edge_between(const Mesh *mesh, NodeHandle a, NodeHandle b)
{
    FOR_EACH_SPOKE (mesh, a, spoke) {
        if (mesh_node_of(mesh, spoke.far).index == b.index) {
            return spoke.edge;
        }
    }
    return (EdgeHandle){0};
}

/* A Face on one side of an edge, which it runs through from `from` to `to`. */
typedef struct Wing {
    FaceHandle face;
    EdgeHandle edge;
    VertHandle from, to, tip;
} Wing;

/* Gives the edge's wings, across a seam too, and returns their number: 0 for a thread, 1 at a
 * boundary, else 2. The first runs from the Edge's first Vert. */
static inline int mesh_wings(const Mesh *mesh, EdgeHandle handle, Wing wings[2])
{
    const Edge *edge = mesh_edge(mesh, handle);
    if (edge_is_thread(edge)) {
        return 0;
    }
    wings[0] = (Wing){edge->faces[0], handle, edge->verts[0], edge->verts[1],
                      mesh_vert_opposite(mesh, edge->faces[0], handle)};
    int side = 1;
    if (HANDLE_IS_SET(edge->twin)) {
        handle = edge->twin;
        edge = mesh_edge(mesh, handle);
        side = 0;
    }
    if (!HANDLE_IS_SET(edge->faces[side])) {
        return 1;
    }
    wings[1] = (Wing){edge->faces[side], handle, edge->verts[side], edge->verts[!side],
                      mesh_vert_opposite(mesh, edge->faces[side], handle)};
    return 2;
}

/* These are along the normal, with twice the area as their length. */
static inline Vec3 mesh_rest_cross(const Mesh *mesh, const VertHandle verts[3])
{
    return triangle_cross(mesh_rest_of(mesh, verts[0]), mesh_rest_of(mesh, verts[1]),
                          mesh_rest_of(mesh, verts[2]));
}

static inline Vec3 mesh_world_cross(const Mesh *mesh, const VertHandle verts[3])
{
    return triangle_cross(mesh_position_of(mesh, verts[0]), mesh_position_of(mesh, verts[1]),
                          mesh_position_of(mesh, verts[2]));
}

/* A face's Verts, as they are passed where the face need not be in a mesh yet. */
typedef struct FaceCorners {
    const Vert *verts[3];
} FaceCorners;

static inline FaceCorners mesh_corners(const Mesh *mesh, FaceHandle face)
{
    const VertHandle *verts = mesh_face(mesh, face)->verts;
    return (FaceCorners){
        {mesh_vert(mesh, verts[0]), mesh_vert(mesh, verts[1]), mesh_vert(mesh, verts[2])}};
}

static inline double mesh_rest_area(const Mesh *mesh, FaceHandle face)
{
    return vec3_length(mesh_rest_cross(mesh, mesh_face(mesh, face)->verts)) / 2;
}
