/* Every object of a scene as patches over one array of points. Soft objects, which forces move,
 * come first, and colliders follow. A plane has three points, a triangle in it that faces its way,
 * so that its contacts are those of a point and a face without bounds, and friction follows its
 * spin. */
#pragma once

#include "contact/geometry/closed_seams.h"
#include "contact/geometry/patch.h"
#include "spatial/morton_tree.h"

/* What a soft surface sets against a push. */
typedef struct SurfaceMaterial {
    double density; /* kg/m^2 */
    double stretch; /* N/m */
} SurfaceMaterial;

/* At one point of a surface that is not the same all over. */
typedef struct PointTraits {
    double thickness; /* m: at most the object's */
    double friction;
    SurfaceMaterial material;
} PointTraits;

typedef struct ContactObject {
    /* Its owner sets these once, and keeps `friction` and `material` current. */
    bool moves;
    double friction;
    bool is_plane; /* a collider whose one patch has three points and nothing else */
    bool deforms;  /* a collider that is no rigid body, such as a character */
    /* Likewise, for a soft object alone. */
    bool is_sheet;         /* or a rod; else it bounds a volume */
    bool is_rigid;         /* it moves as a whole, and never meets itself: see rigid_move.h */
    double radius;         /* m: of a rod, which has edges for faces, and is twice as thick */
    double span;           /* m: the square root of a sheet's area at rest, or a rod's extent */
    double thickness;      /* m */
    double self_thickness; /* m: the same against itself; no more, and seldom less */
    double thinning;       /* m: by how much its thinnest part is under `thickness` */
    SurfaceMaterial material;
    double hardness; /* of a rigid one: times its material, in a pair of which nothing deforms */
    bool has_layer;
    int layer;              /* of two objects that both have one, the higher belongs outside */
    const Vec3Array *input; /* positions at which the scene starts it */

    /* A soft object's owner replaces these whenever its mesh changes. */
    Tessellation tessellation;
    /* A collider's points at the start. For a soft object, the points between which rest distances
     * are measured: see spacing_point. */
    Vec3Array shape;
    ClosedSeams seams;
    ARRAY(PointTraits) traits; /* by point; empty if it is the same all over */
    uint64_t source;           /* a checksum of that mesh, if its owner keeps one */

    /* The rest is worked out here, but for a soft object's `outward`. */
    int first_point;
    int first_patch;
    int patch_count;
    double size;    /* m: of a mesh collider, its longest side at the start; else 0 */
    double outward; /* 1 or -1 for a closed surface, wound out or in; else 0 */
    /* By point of a collider that moves: the first that gives way with it. Those that lie at one
     * place do, so that a seam never opens, and so do a plane's. */
    IntArray twins;
} ContactObject;

/* A zeroed Surfaces is empty. It owns the objects' arrays. */
typedef struct Surfaces {
    ARRAY(ContactObject) objects;
    int soft_count;
    PatchArray patches; /* colliders', then soft objects' */
    int first_soft_patch;
    int point_count;
    double thinnest;       /* m: the narrowest gap from a collider */
    double thickest;       /* m: no gap is wider */
    double thickest_soft;  /* m: nor is any between soft surfaces wider than this */
    MortonTree still_tree; /* of the patches of mesh colliders that never move */
    Vec3 gravity;          /* tells which way is up; its owner keeps it current */
    SegmentArray sunk; /* likewise: pairs of objects that are meant to cross, and are not parted */
} Surfaces;

void surfaces_free(Surfaces *surfaces);

/* Before any collider. It has no points yet. */
Status surfaces_add_soft(Surfaces *surfaces, ContactObject object);

/* After the soft objects' meshes are replaced: numbers the points, and gives a checksum of the
 * meshes. If that is not as before, they must then be cut into patches again. */
uint64_t surfaces_renumber(Surfaces *surfaces);
Status surfaces_cut(Surfaces *surfaces);

static inline bool surfaces_is_soft(const Surfaces *surfaces, int object)
{
    return object < surfaces->soft_count;
}

static inline int surfaces_collider_count(const Surfaces *surfaces)
{
    return surfaces->objects.count - surfaces->soft_count;
}

bool surfaces_have_rigid(const Surfaces *surfaces);

/* Where a collider's points begin; with the number of colliders, where the last one's end. */
int surfaces_collider_start(const Surfaces *surfaces, int collider);

bool surfaces_are_sunk(const Surfaces *surfaces, int object, int other);

int surfaces_object_of(const Surfaces *surfaces, int point);

static inline double object_least_thickness(const ContactObject *object)
{
    return object->thickness - object->thinning;
}

/* The gap between a soft object and any object, where no rest distance narrows it: between their
 * thickest parts, and between their thinnest. */
double surfaces_thickness(const Surfaces *surfaces, int soft, int object);
double surfaces_least_thickness(const Surfaces *surfaces, int soft, int object);
double surfaces_friction(const Surfaces *surfaces, int soft, int object);

typedef struct PairTraits {
    double thickness; /* m */
    double friction;
} PairTraits;

/* As those two, for one pair of which an object has `traits`. Its first side has `first_side` of
 * the points. */
PairTraits surfaces_pair_traits(const Surfaces *surfaces, int soft, int object, int first_side,
                                const int points[4]);
