/* Every soft object as flat arrays, for arithmetic. Nodes are numbered object after object, and so
 * is each kind of element. */
#pragma once

#include "mesh/numbering.h"
#include "model/state.h"

enum {
    NO_SIDE = -1
};

/* As exact as the tables that are made from it. */
typedef struct FloatVector {
    float x, y, z;
} FloatVector;

typedef struct PackedFace {
    int nodes[3];
    /* Side k runs from corner k to the next. Its other half is side (across % 3) of face
     * (across / 3), or NO_SIDE at a boundary. */
    int across[3];
    uint16_t flat_sides; /* bit k: at rest, whatever the rest points say, as across a sewn seam */
    /* By side: how much of it a seam takes up, as the longer side of a gather. In 65,536ths, so
     * some is always left. */
    uint16_t gathered[3];
    int cloth;
    /* In rest space: corners 1 and 2, from corner 0, once shrunk; and the warp, which is zero if
     * there is none. */
    FloatVector corners[2];
    FloatVector warp;
} PackedFace;

static inline Vec3 widened(FloatVector vector)
{
    return vec3(vector.x, vector.y, vector.z);
}

/* A corner at rest, from corner 0. */
static inline Vec3 packed_rest(const PackedFace *face, int corner)
{
    return corner == 0 ? vec3(0, 0, 0) : widened(face->corners[corner - 1]);
}

typedef struct PackedTetrahedron {
    int nodes[4];
    const SolidMaterial *material;
    RestShape shape;
} PackedTetrahedron;

typedef struct PackedRodEdge {
    int nodes[2];
    const Rod *rod;
    double young;          /* its material's, which may change between frames */
    const PinGroup *clamp; /* the group of both nodes, or NULL */
    Vec3 rest;             /* from the first node to the second */
} PackedRodEdge;

typedef struct PackedPin {
    int node;
    const PinGroup *group;
    PinTarget target; /* where the input has it, before the group's motion */
} PackedPin;

typedef struct SoftPin {
    int node;
    PinTarget target;
} SoftPin;

typedef struct PackedThread {
    int nodes[2];
    Address addresses[2];
    double length;       /* m, as packed */
    double start_length; /* m, in the input */
    double seam_length;  /* m of seam that it draws shut */
    bool is_curled; /* then it unrolls the cloth, as cloth/sewing/curl.h describes, and does not
                       pull */
    int curl_nodes[4];
    double curl_weights[4];
    double curl_length; /* m: of their weighted sum, as packed */
} PackedThread;

/* A thread from a hook to the cloth. */
typedef struct PackedHanger {
    PackedThread thread;   /* only its nodes and lengths */
    const PinGroup *group; /* the hook's */
} PackedHanger;

/* The space inside one piece of a sealed cloth. */
typedef struct PackedCavity {
    int object;
    double pressure; /* Pa over the air outside, at the volume that is sealed */
    bool is_closed;  /* else it is yet to be sewn, or has torn */
} PackedCavity;

/* What a cloth's packing keeps for the next. */
typedef struct PackedCloth {
    uint64_t source;     /* a checksum of what its faces were packed from, and where; 0 for none */
    Numbering numbering; /* without its face_numbers */
} PackedCloth;

/* A row of the table of objects. */
typedef struct PackedObject {
    ObjectId id;
    int first_node;
    int node_count;
    int first_element; /* in its kind's array: of faces, tetrahedra or edges */
    int element_count;
    double wave_speed;    /* m/s: of sound in it */
    double shortest_step; /* s: as far as steps shorten from the usual to follow its deformation */
    double longest_step;  /* s: and as far as they grow */
    double rippling;      /* m/s: of vibration that steps need not follow */
    double restitution;   /* of its speed, when it bounces as a whole; 0 if it never does */
    bool is_rigid;        /* it has no elements: see contact/rigid_move.h */
    bool flows;           /* its rest shape may change in a step */
    bool resists_hinging; /* pins on one line hold it against turning about that */
    double pressure;      /* Pa, on its faces */
    Vec3 wind;            /* m/s: its own and the world's */
    double drag;          /* 1/s: on all of its motion, as while a garment settles */
    uint64_t materials;   /* a checksum of a cloth's, which may change between frames */
    bool holds_loose_pieces;
} PackedObject;

/* A zeroed Packed is empty. */
typedef struct Packed {
    Pool *pool;  /* to work on, or NULL */
    double time; /* s: of the state */
    ARRAY(PackedObject) objects;
    Air air;

    Vec3Array positions;      /* by node, as are the next five */
    Vec3Array rest_positions; /* on a seam, one side's */
    Vec3Array velocities[VELOCITY_KINDS];
    DoubleArray masses; /* kg */
    IntArray node_objects;
    ByteArray fixed;       /* pinned, or without mass */
    ARRAY(PackedPin) pins; /* those that hold now */
    ARRAY(SoftPin) soft_pins;

    ARRAY(PackedFace) faces; /* air and pressure act on these */
    ARRAY(PackedCloth) cloths;
    ARRAY(Material) face_materials; /* by face, but only for cloths that have regions */
    DoubleArray creases;            /* by face and side; empty if no cloth yields */
    ARRAY(PackedThread) threads;    /* of seams */
    ARRAY(PackedHanger) hangers;    /* from hooks that hold now */
    ARRAY(PackedCavity) cavities;
    IntArray face_cavities; /* or NO_CAVITY; it ends with the last sealed cloth */
    ARRAY(PackedTetrahedron) tetrahedra;
    ARRAY(PackedRodEdge) rod_edges;
    QuaternionArray rod_turns; /* by edge, as a RodState has them */
    /* By edge: where its clamp has turned vec3_perpendicular of its rest tangent; or zero. */
    Vec3Array rod_grips;
} Packed;

void packed_free(Packed *packed);

/* Packing: begin; for each object, add it and its pins, and fill its nodes and elements; end. The
 * pins are those that hold at `time`. */
void packed_begin(Packed *packed, double time);
/* Its nodes have no mass yet. The row lasts until the next is added. */
Status packed_add_object(Packed *packed, ObjectId id, int node_count, PackedObject **object);
/* Holds the node if its group, which may be NULL, does so now; else pins it softly if the target
 * has a weight. */
Status packed_add_pin(Packed *packed, int node, const PinGroup *group, PinTarget target);
/* Drops it unless the hook's group, which may be NULL, holds it now. */
Status packed_add_hanger(Packed *packed, PackedHanger hanger, PinTarget target);
void packed_end(Packed *packed);

/* Lets go of the pins whose time is up, and tells whether there were any. */
bool packed_release_pins(Packed *packed, double time);

static inline const PackedObject *packed_object_of(const Packed *packed, int node)
{
    return &packed->objects.items[packed->node_objects.items[node]];
}

static inline const Material *packed_material(const Packed *packed, const Model *model, int face)
{
    const Cloth *cloth = &model->cloths.items[packed->faces.items[face].cloth];
    return cloth->regions.count > 0 ? &packed->face_materials.items[face] : &cloth->material;
}

static inline int packed_node_end(const PackedObject *object)
{
    return object->first_node + object->node_count;
}

/* Then it cannot twist either. */
static inline bool packed_rod_edge_is_clamped(const Packed *packed, const PackedRodEdge *edge)
{
    return edge->clamp && packed->fixed.items[edge->nodes[0]] &&
           packed->fixed.items[edge->nodes[1]];
}

/* Gives each node the lowest one that elements join it to. */
Status packed_find_pieces(const Packed *packed, IntArray *pieces);

/* Replaces `flags` with one for each node: whether it is on a cloth's outline. */
Status packed_flag_outlines(const Packed *packed, ByteArray *flags);

double packed_kinetic_energy(const Packed *packed);
