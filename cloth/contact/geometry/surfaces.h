/* Every cloth, solid and collider of a scene as patches over one array of points. */
#pragma once

#include "cloth/contact/geometry/closed_seams.h"
#include "cloth/contact/geometry/patch.h"
#include "cloth/model.h"
#include "cloth/state.h"
#include "spatial/grid.h"

/* What a soft surface sets against a push. */
typedef struct Skin {
    double density; /* kg/m^2 */
    double stretch; /* N/m */
} Skin;

typedef struct Object {
    int first_point;
    int first_patch;
    int patch_count;
    bool moves;
    bool is_plane;         /* then its one patch has three points and nothing else */
    double thickness;      /* m; of a soft object */
    double self_thickness; /* m: the same against itself; no more, and seldom less */
    Skin skin;             /* of a soft object */
    double friction;
    double size;    /* m: of a mesh collider, its longest side at the start; else 0 */
    double outward; /* 1 or -1 for a solid or closed collider, wound out or in; else 0 */
    Tessellation tessellation;
    /* A collider's points at the start. For a soft object, the points between which rest distances
     * are measured: see spacing_point. */
    Vec3Array shape;
    ClosedSeams seams; /* of a cloth */
    /* By point of a collider that moves: the first that gives way with it. Those that lie at one
     * place do, so that a seam never opens, and so do a plane's. */
    IntArray twins;
} Object;

typedef struct Surfaces {
    const Model *model;
    int cloth_count;
    int soft_count;        /* of cloths and solids */
    ARRAY(Object) objects; /* cloths, then solids, then colliders */
    PatchArray patches;    /* colliders', then soft objects' */
    int first_soft_patch;
    int point_count;
    double thickest;      /* m: no gap is wider */
    double thickest_soft; /* m: nor is any between soft surfaces wider than this */
    Grid still_grid;      /* of the patches of mesh colliders that never move */
    IntArray numbers;     /* scratch: each Node slot's point */
} Surfaces;

/* Fills a zeroed Surfaces with the colliders, and with soft objects that have no points yet. */
Status surfaces_init(Surfaces *surfaces, const Model *model);
void surfaces_free(Surfaces *surfaces);

/* Takes the soft objects' faces and rest shapes, and gives a checksum of them. If that is not as
 * before, they must then be cut into patches again. */
Status surfaces_read_state(Surfaces *surfaces, const State *state, uint64_t *checksum);
Status surfaces_cut(Surfaces *surfaces);

static inline bool surfaces_is_soft(const Surfaces *surfaces, int object)
{
    return object < surfaces->soft_count;
}

int surfaces_object_of(const Surfaces *surfaces, int point);

/* The gap between a soft object and any object, where no rest distance narrows it. */
double surfaces_thickness(const Surfaces *surfaces, int cloth, int object);
double surfaces_friction(const Surfaces *surfaces, int cloth, int object);

/* Replaces `points` with every point of the State that was last set. */
Status surfaces_points_in_state(const Surfaces *surfaces, const State *state, Vec3Array *points);
