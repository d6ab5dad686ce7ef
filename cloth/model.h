/* Everything about a simulation that it does not change itself. SI units; angles in radians.
 * Between frames, its owner may change gravity, winds, drives, detail and colliders' sequences. */
#pragma once

#include "cloth/drive.h"
#include "cloth/motion.h"
#include "mesh/character/skinning.h"
#include "mesh/surface/panel_names.h"
#include "mesh/tetrahedra/solid_mesh.h"
#include "remesh/remesh.h"

typedef struct Material {
    double density;    /* kg/m^2 */
    double stretch[2]; /* N/m: Young's modulus times thickness, along warp and weft */
    double shear;      /* N/m */
    double poisson;    /* the geometric mean of the two ratios, between -1 and 1 */
    double bend[2];    /* N m, along warp and weft */
    double damping;    /* s */
    double thickness;  /* m */
    double friction;
    double strain_limit; /* 0 for none */
    double tear_strain;  /* 0 if it never tears */
} Material;

/* Its Nodes follow `motion` from where the input has them. */
typedef struct PinGroup {
    Motion motion;
    double until;    /* s; infinite if it never lets go */
    bool is_painted; /* then a Node is held only while its pin weight is full */
} PinGroup;

typedef ARRAY(PinGroup) PinGroupArray;

/* How a cloth's threads draw its seams shut. */
typedef struct Sewing {
    double time;      /* s: they close within this */
    bool weld;        /* a closed seam becomes one edge, and its threads go */
    bool force_split; /* a seam's sides split together, even below the size limit */
} Sewing;

/* A weld needs its sides to match, as `force_split` makes them. */
static inline bool sewing_splits_together(Sewing sewing)
{
    return sewing.force_split || sewing.weld;
}

typedef struct Cloth {
    Reference *reference; /* placed in the world */
    Material material;
    RemeshSettings remesh;
    Sewing sewing;
    double pressure; /* Pa, along the normals */
    Vec3 velocity;   /* gained at frame 0 */
    Vec3 wind;       /* added to the world's */
    PinGroupArray pins;
    Drive drive;
    DoubleArray detail;          /* as a RemeshJob's; may be empty */
    DoubleArray contact_weights; /* by position of the reference; may be empty */
    bool has_layer;
    int layer; /* of two cloths that both have one, the higher belongs outside */
    /* For messages, and may be empty: the input's number for each position of the reference. */
    IntArray input_positions;
    PanelNameArray panels;
} Cloth;

/* It has threads to close, and no pins to hold it meanwhile. */
static inline bool cloth_is_garment(const Cloth *cloth)
{
    return reference_surface(cloth->reference)->threads.count > 0 && cloth->pins.count == 0;
}

typedef struct SolidMaterial {
    double density; /* kg/m^3 */
    double young;   /* Pa */
    double poisson;
    double damping;   /* s */
    double thickness; /* m */
    double friction;
    double yield_strain; /* 0 for none */
    double tear_strain;  /* 0 for none */
} SolidMaterial;

typedef struct Solid {
    SolidMesh mesh; /* at rest, placed in the world; valid, and with every node in use */
    SolidMaterial material;
    Vec3 velocity; /* gained at frame 0 */
    PinGroupArray pins;
    IntArray node_pins; /* by node: its group, or NO_PIN */
    Drive drive;
} Solid;

typedef enum ColliderKind {
    COLLIDER_PLANE,
    COLLIDER_MESH,
} ColliderKind;

/* Placed in the world; `motion` acts after that. */
typedef struct Collider {
    ColliderKind kind;
    Vec3 point;      /* of a plane */
    Vec3 normal;     /* of a plane, of unit length */
    Surface surface; /* of a mesh, as read: not mended */
    /* A deforming mesh's positions, frame after frame from `first_frame`; the last is held. Else
     * empty. At time 0 it is the surface, or the last pose of `lead_in`. */
    Vec3Array sequence;
    int first_frame;
    LeadIn lead_in;
    /* Of a mesh that has an animation, whose surface is then its rest pose. Else empty. */
    Character character;
    Affine character_placing;
    Poser poser;
    Motion motion;
    double friction;
    DoubleArray contact_weights; /* by position; may be empty */
} Collider;

static inline bool collider_deforms(const Collider *collider)
{
    return collider->lead_in.poses > 0 || collider->character.tracks.count > 0 ||
           collider->sequence.count > collider->surface.positions.count;
}

/* When this changes, a Simulation must be made anew. */
static inline bool collider_moves(const Collider *collider)
{
    return collider->motion.keys.count > 1 || collider_deforms(collider);
}

/* A zero chooses the default. */
typedef struct SolverSettings {
    double max_step;  /* s */
    double tolerance; /* m/s: the error in velocity at which a step's iterations stop */
} SolverSettings;

/* A zeroed Model is empty. It owns all that it points to. */
typedef struct Model {
    double fps;
    int preroll_frames; /* simulated before frame 0 */
    Vec3 gravity;
    Vec3 wind;
    double air_density;
    SolverSettings solver;
    ARRAY(Cloth) cloths;
    ARRAY(Solid) solids;
    ARRAY(Collider) colliders;
} Model;

/* Where the simulation starts: 0, or less with a preroll. */
static inline int model_first_frame(const Model *model)
{
    return -model->preroll_frames;
}

/* s: that frame's time. All times count from frame 0. */
static inline double model_first_time(const Model *model)
{
    return model_first_frame(model) / model->fps;
}

/* s: how long the simulation has run at `time`. */
static inline double model_age(const Model *model, double time)
{
    return time - model_first_time(model);
}

/* Objects are numbered cloths first, then solids, then colliders. The first two kinds are soft. */
static inline int model_soft_count(const Model *model)
{
    return model->cloths.count + model->solids.count;
}

typedef struct ObjectName {
    char text[32];
} ObjectName;

/* As the scene has it: "solids.1". */
ObjectName model_object_name(const Model *model, int object);

void model_free(Model *model);

/* m: `min_edge`, or with remeshing off, the side of a square of two of the input's faces. */
double cloth_finest_edge(const Cloth *cloth);

/* Raises the cloth's detail where its pin weights change fast, so that remeshing keeps them. */
Status cloth_add_pin_detail(Cloth *cloth);
