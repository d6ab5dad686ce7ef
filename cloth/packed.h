/* Every cloth and solid as flat arrays, for arithmetic. Nodes and faces are numbered cloth after
 * cloth, each in slot order. The solids' nodes follow. */
#pragma once

#include "cloth/model.h"
#include "cloth/state.h"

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
    int flat_sides; /* bit k: at rest, whatever the rest points say, as across a sewn seam */
    int cloth;
    /* In rest space: corners 1 and 2, from corner 0; and the warp, which is zero if there is none.
     */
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
    bool is_caught; /* on a lower layer, in this step: then it waits, and does not pinch that */
    bool tucked;    /* then it unrolls the cloth, as tuck.h describes, and does not pull */
    int tuck_nodes[4];
    double tuck_weights[4];
    double tuck_length; /* m: of their weighted sum, as packed */
} PackedThread;

/* A zeroed Packed is empty. */
typedef struct Packed {
    Pool *pool;  /* to work on, or NULL */
    double time; /* s: of the state */
    Vec3Array positions;
    Vec3Array rest_positions; /* on a seam, one side's */
    Vec3Array velocities[VELOCITY_KINDS];
    DoubleArray masses; /* kg */
    IntArray node_objects;
    int first_solid_node;
    ByteArray fixed;       /* by node: pinned, or without mass */
    ARRAY(PackedPin) pins; /* those that hold now */
    ARRAY(SoftPin) soft_pins;
    DoubleArray pressures; /* Pa, by cloth */
    ARRAY(PackedFace) faces;
    ARRAY(PackedThread) threads;
    ARRAY(PackedTetrahedron) tetrahedra; /* solid after solid */
    IntArray node_numbers;               /* scratch: by slot */
    ARRAY(FaceHandle) face_handles;      /* scratch: of one cloth */
    IntArray face_numbers;               /* scratch: by slot */
} Packed;

/* Replaces `packed` with the state's meshes, and the pins that hold at `time`. */
Status pack(Packed *packed, const Model *model, const State *state, double time);

/* While packing: holds the node if its group, which may be NULL, does so now; else pins it softly
 * if the target has a weight. */
Status packed_add_pin(Packed *packed, int node, const PinGroup *group, PinTarget target);

/* Lets go of the pins whose time is up, and tells whether there were any. */
bool packed_release_pins(Packed *packed, double time);

/* Writes positions and velocities back to the meshes that were packed. */
void unpack(const Packed *packed, State *state);

double packed_kinetic_energy(const Packed *packed);
void packed_free(Packed *packed);
