/* The mesh that is edited (after Silva and Gomes 2003): Nodes in the world, Verts on each side of
 * a seam, Edges between Verts, and Faces. Elements hold no pointers, so a copy is a whole state. */
#pragma once

#include <assert.h>

#include "arena/arena.h"
#include "base/math/mat3.h"
#include "mesh/surface/surface.h"

/* The zero handle names nothing. */
typedef struct NodeHandle {
    uint32_t index, generation;
} NodeHandle;
typedef struct VertHandle {
    uint32_t index, generation;
} VertHandle;
typedef struct EdgeHandle {
    uint32_t index, generation;
} EdgeHandle;
typedef struct FaceHandle {
    uint32_t index, generation;
} FaceHandle;

#define HANDLE_IS_SET(handle) ((handle).generation != 0)
#define HANDLES_EQUAL(a, b) ((a).index == (b).index && (a).generation == (b).generation)

typedef enum ElementKind {
    ELEMENT_NODE,
    ELEMENT_VERT,
    ELEMENT_EDGE,
    ELEMENT_FACE,
    ELEMENT_KINDS
} ElementKind;

/* A point of the reference surface. */
typedef struct Address {
    int face;          /* for a hook, which only threads use: -1 minus its position */
    double weights[3]; /* of that face's corners; exactly 0 for a corner that has no part */
} Address;

static inline bool address_is_hook(Address address)
{
    return address.face < 0;
}

/* The input's position of an address that is a hook. */
static inline int hook_position(Address address)
{
    return -1 - address.face;
}

/* Zero without UVs, or if the address is on no face of `input`. */
static inline Vec2 address_uv(const Surface *input, Address address)
{
    Vec2 uv = {0, 0};
    if (address.face >= 0 && address.face < input->face_uvs.count) {
        const int *corners = input->face_uvs.items[address.face].corners;
        for (int k = 0; k < 3; k++) {
            uv = vec2_add(uv, vec2_scale(input->uvs.items[corners[k]], address.weights[k]));
        }
    }
    return uv;
}

enum {
    NO_PIN = -1
};

/* What a Node remembers of its motion, in m/s. Remeshing treats all of them alike. */
enum {
    VELOCITY_NOW,
    VELOCITY_BEFORE, /* one step ago */
    VELOCITY_MEAN,   /* the last step's displacement over its length */
    VELOCITY_KINDS
};

enum {
    NODE_FIXED = 1,  /* never removed or moved: a corner, a junction, a pin or a thread's end */
    NODE_TACKED = 2, /* fixed only by an input thread, so that a weld sets it free */
    NODE_TORN = 4,   /* a bend in a tear's side; it goes only with its like on the other side */
    NODE_TIP = 8,    /* a tear ends at it */
};

typedef struct Node {
    Vec3 position;
    Vec3 velocities[VELOCITY_KINDS];
    VertHandle first_vert;
    int pin; /* its pin group, or NO_PIN */
    uint32_t flags;
} Node;

typedef struct Vert {
    NodeHandle node;
    VertHandle next_vert; /* of the same Node */
    EdgeHandle first_edge;
    Vec3 rest;
    Address address;
    Sym3 sizing; /* 1/m^2: a rest-space edge e is as long as wanted when e^T sizing e is 1 */
} Vert;

enum {
    EDGE_KEPT = 1, /* splits, never flips, and collapses only along itself */
    EDGE_SEWN = 2, /* on a seam that threads draw shut; its rest angle is 0 */
    EDGE_TORN = 4, /* a side of a tear that follows no kept line of the input */
};

/* One Face is always the first. An Edge without Faces is a sewing thread. */
typedef struct Edge {
    VertHandle verts[2];
    EdgeHandle next_edge[2]; /* of the same Vert, at each end */
    FaceHandle faces[2];     /* the first runs from verts[0] to verts[1], the second back */
    EdgeHandle twin;         /* across a seam: the other Edge with a Face between the same Nodes */
    uint32_t flags;
} Edge;

typedef struct Face {
    VertHandle verts[3];
    EdgeHandle edges[3]; /* edges[k] joins verts[k] and verts[(k + 1) % 3] */
} Face;

typedef struct Mesh {
    Arena nodes;
    Arena verts;
    Arena edges;
    Arena faces;
    /* By Edge slot, in radians: what yielding has added to its angle at rest, positive for a ridge.
     * Empty unless the mesh takes creases. */
    DoubleArray creases;
    uint64_t seal; /* see mesh_seal; 0 if it has none */
} Mesh;

Mesh mesh_make(void);
void mesh_free(Mesh *mesh);
/* `copy` is made or zeroed; what it holds is replaced. `pool` may be NULL. */
Status mesh_copy(Mesh *copy, const Mesh *mesh, Pool *pool);
/* The same, but all except the Nodes and creases is shared, and must not change until one of the
 * two gives it up by mesh_unshare. That is due even on failure, and does nothing where nothing is
 * shared. */
Status mesh_copy_nodes(Mesh *copy, const Mesh *mesh, Pool *pool);
void mesh_unshare(Mesh *mesh, const Mesh *keeper);

/* "node", "vert", "edge" or "face". */
const char *element_kind_name(ElementKind kind);

/* For each kind: mesh_has_node tells whether a handle is current, mesh_node gives the element of
 * one that is, and mesh_node_from gives the first in a slot or after it. */
#define MESH_ACCESSORS(Type, kind, arena)                                                          \
    static inline bool mesh_has_##kind(const Mesh *mesh, Type##Handle handle)                      \
    {                                                                                              \
        return arena_holds(&mesh->arena, (Handle){handle.index, handle.generation});               \
    }                                                                                              \
    static inline struct Type *mesh_##kind(const Mesh *mesh, Type##Handle handle)                  \
    {                                                                                              \
        assert(mesh_has_##kind(mesh, handle));                                                     \
        return (Type *)mesh->arena.items + handle.index;                                           \
    }                                                                                              \
    static inline Type##Handle mesh_##kind##_from(const Mesh *mesh, uint32_t slot)                 \
    {                                                                                              \
        Handle found = arena_first_from(&mesh->arena, slot);                                       \
        return (Type##Handle){found.index, found.generation};                                      \
    }

MESH_ACCESSORS(Node, node, nodes)
MESH_ACCESSORS(Vert, vert, verts)
MESH_ACCESSORS(Edge, edge, edges)
MESH_ACCESSORS(Face, face, faces)

/* These loop in slot order, which is also the order of an exported mesh. */
#define MESH_FOR_EACH(Type, kind, mesh, handle)                                                    \
    for (Type##Handle handle = mesh_##kind##_from(mesh, 0); HANDLE_IS_SET(handle);                 \
         (handle) = mesh_##kind##_from(mesh, (handle).index + 1))
#define FOR_EACH_NODE(mesh, handle) MESH_FOR_EACH(Node, node, mesh, handle)
#define FOR_EACH_VERT(mesh, handle) MESH_FOR_EACH(Vert, vert, mesh, handle)
#define FOR_EACH_EDGE(mesh, handle) MESH_FOR_EACH(Edge, edge, mesh, handle)
#define FOR_EACH_FACE(mesh, handle) MESH_FOR_EACH(Face, face, mesh, handle)

/* The Face on the other side of side `side` of `face`, across a seam too; unset at a boundary. */
static inline FaceHandle mesh_face_across(const Mesh *mesh, FaceHandle face, int side)
{
    const Edge *edge = mesh_edge(mesh, mesh_face(mesh, face)->edges[side]);
    if (HANDLE_IS_SET(edge->twin)) {
        return mesh_edge(mesh, edge->twin)->faces[0];
    }
    return edge->faces[edge->faces[0].index == face.index];
}

/* From now on it has a crease for each Edge, which splits and tears pass on. */
Status mesh_take_creases(Mesh *mesh);

static inline bool mesh_takes_creases(const Mesh *mesh)
{
    return mesh->creases.count > 0;
}

/* It means nothing at a boundary. */
static inline double mesh_crease(const Mesh *mesh, EdgeHandle edge)
{
    return mesh_takes_creases(mesh) ? mesh->creases.items[edge.index] : 0;
}

/* Sets its twin's too. Does nothing unless the mesh takes creases. */
void mesh_set_crease(const Mesh *mesh, EdgeHandle edge, double angle);

/* Of all but creases and what its Nodes hold. It changes with any edit, and not as the cloth moves.
 */
uint64_t mesh_layout_checksum(const Mesh *mesh, uint64_t seed);

/* A sealed mesh remembers that checksum, and a copy over one with the same seal takes only the
 * Nodes and creases. Unseal a mesh before editing it; a copy has its original's seal. */
void mesh_seal(Mesh *mesh, Pool *pool);

static inline void mesh_unseal(Mesh *mesh)
{
    mesh->seal = 0;
}
