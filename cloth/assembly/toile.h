/* A toile is the rough copy of a garment that a dressmaker fits first. This one is of springs,
 * relaxed by position-based dynamics (Müller et al. 2007). It has no real mass or time, passes
 * through itself, gathers without folding, and feels the body only as a signed distance. So nothing
 * can catch, and it costs little. */
#pragma once

#include "cloth/assembly/forms.h"
#include "model/packed.h"

/* A garment is cut with about this many edges along the square root of its area. */
static const double TOILE_EDGES = 30;
/* In spacings: how far a toile keeps from the forms and from other layers, past its thickness. */
static const double TOILE_GAP = 0.05;
/* In spacings: what is this near is as good as there. */
static const double TOILE_TOUCH = 0.2;

enum {
    PROBES_PER_CHUNK = 64
};

typedef struct ToileNode {
    double mobility;  /* 1; or 0 if it is pinned, or of a cloth that is not being assembled */
    double clearance; /* m: how far it keeps from the forms; -INFINITY if it never collides */
    uint32_t ignored; /* a bit for each part of the body that it passes through */
    int panel;        /* counted in the order of their first nodes */
    int cloth;
    /* Sweeps take nodes as they were made: outlines first, then from coarse to fine. In the order
     * of their numbers, each would drag the cloth along with it. */
    int turn;
} ToileNode;

typedef struct Panel {
    int cloth;
    Address address; /* of one of its nodes */
    PanelLabel label;

    /* See panels_survey. */
    Vec3 normal; /* its mean, of unit length */
    Vec3 centre;
    double area;    /* m^2 */
    double height;  /* m: its mean distance from the forms */
    int limb;       /* that it is meant for, or TRUNK */
    bool is_free;   /* all of its nodes can move */
    bool is_anchor; /* it covers the trunk, so the rest of the garment comes to it */
    bool is_tube;   /* it closes round its limb, with others: see openings_follow_limbs */
} Panel;

typedef struct Spring {
    int ends[2];
    double length; /* m: that it keeps to */
    double rest;   /* m: of the cloth */
} Spring;

/* The weighted sum of two faces' four corners is zero if they lie flat. It is of unit norm. */
typedef struct Hinge {
    int nodes[4];
    double weights[4];
} Hinge;

/* The middle of two nodes, or one node twice, and the skin that was nearest to it at `place`. */
typedef struct Probe {
    int ends[2];
    Vec3 place;
    Skin skin;
} Probe;

typedef struct Stitch {
    int ends[2];
    double start_length; /* m */
    double seam_length;  /* m that it draws shut */
} Stitch;

/* Keeps the mean of some nodes at or beyond a level. */
typedef struct Hold {
    int first; /* in `held` */
    int count;
    Vec3 way;     /* of unit length */
    double level; /* m along that, once the threads are drawn */
    double gain;  /* m: how far that is from where they start */
} Hold;

/* Two nodes of different cloths over one place of a form, by their probes. */
typedef struct Overlay {
    int inner;
    int outer;
} Overlay;

/* A zeroed Toile is empty. */
typedef struct Toile {
    const Surfaces *surfaces;
    Pool *pool;
    Forms forms;
    double spacing;   /* m: the mean edge */
    double fineness;  /* 1; or how many times finer it is than it would be cut by choice */
    Vec3Array points; /* all of contact's, of which the cloths' nodes are first */
    Vec3Array before; /* by node, one iteration ago */
    ARRAY(ToileNode) nodes;
    IntArray joined; /* disjoint sets of nodes. Only the lowest of each is in use. */
    ARRAY(Panel) panels;
    DoubleArray heights; /* by cloth: the mean of its panels' */
    ARRAY(PackedFace) faces;
    ARRAY(Spring) springs;
    ARRAY(Hinge) hinges;
    ARRAY(Probe) probes;
    ARRAY(Stitch) stitches; /* those that are open */
    ARRAY(Hold) holds;
    IntArray held;
    ARRAY(Overlay) overlays;
} Toile;

void toile_free(Toile *toile);

/* Makes the springs, hinges and probes of the faces. */
Status toile_string(Toile *toile);

/* Makes one node of the ends of each stitch that has closed, and strings the toile again. */
Status toile_join(Toile *toile);

/* Where a node is, whether or not it has been joined to another. */
Vec3 toile_point(const Toile *toile, int node);

/* Whether the node lies on a part of a form that it does not ignore. */
bool toile_touches(const Toile *toile, int node);

static inline Vec3 probe_place(const Toile *toile, const Probe *probe)
{
    return vec3_lerp(toile->points.items[probe->ends[0]], toile->points.items[probe->ends[1]], 0.5);
}

static inline void toile_corners(const Toile *toile, int face, Vec3 corners[3])
{
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = toile->points.items[toile->faces.items[face].nodes[corner]];
    }
}
