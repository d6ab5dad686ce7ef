/* Static and dynamic remeshing of a mesh over its reference surface. */
#pragma once

#include "base/os/pool.h"
#include "base/warning.h"
#include "mesh/diff.h"
#include "remesh/reference/reference.h"

typedef enum RemeshMode {
    REMESH_DYNAMIC,
    REMESH_STATIC,
    REMESH_OFF,
} RemeshMode;

typedef struct RemeshSettings {
    RemeshMode mode;
    double min_edge;   /* m; a static remesh leaves no edge longer */
    double min_edge_v; /* m; static only: the same along v, or 0 for one length all round */
    double max_edge;   /* m */
    double max_angle;  /* radians that the normal may turn over one edge */
    double min_aspect; /* a face's short extent over its long one */
    int max_faces;     /* 0 for any number; overrules the lengths and the angle */
} RemeshSettings;

/* Asked before each operation that the remesher would otherwise do. A zeroed guard allows all. */
typedef struct RemeshGuard {
    bool (*allows)(void *context, const Mesh *mesh, const Operation *operation);
    void *context;
} RemeshGuard;

/* What one remesh works on. Those from `extra_sizing` on may be zero. */
typedef struct RemeshJob {
    Mesh *mesh;
    const Reference *reference;
    RemeshSettings settings;
    /* The strain at which compression buckles an edge of length L is this over L^2, in m^2. */
    double buckling;
    const Sym3 *extra_sizing; /* by Face slot, in rest space: one more term, such as obstacles */
    /* By position of the reference: from 0, which asks for max_edge, to 1, which asks for min_edge.
     * A static remesh has min_edge everywhere already. */
    const double *detail;
    bool force_split;    /* an open seam's sides split together, even below the size limit */
    double notch_strain; /* if above 0, a notch or a tear's tip is refined from this strain */
    double lip_gap;      /* m: how far apart a cut sets its lips */
    RemeshGuard guard;
    MeshWatcher watcher; /* a failure that it returns, such as a cancel, ends the remesh */
    Pool *pool;
} RemeshJob;

/* Working memory, kept between remeshes. It holds nothing that changes a result. */
typedef struct Remesher Remesher;

Status remesher_create(Remesher **remesher);
void remesher_free(Remesher *remesher);

/* Raises the lengths to the finest that suits `max_faces` on this area, in m^2. */
void remesh_limit_finest(RemeshSettings *settings, double area);

/* About how many faces the lengths ask for, where the mesh is at its coarsest. */
double remesh_least_faces(const Reference *reference, RemeshSettings settings);

/* Refuses settings that make no sense, or that need more faces than the limit. */
Status remesh_check_settings(const Reference *reference, RemeshSettings settings, Error *error);

/* The detail that asks for edges of this length, as far as the limits allow. */
double remesh_detail_for(RemeshSettings settings, double length);

/* The remesh before any motion. Static: to the edge length. Dynamic: to the shape's curvature,
 * until it settles. Nodes stay on the input. */
Status remesh_start(Remesher *remesher, const RemeshJob *job, Error *error);

/* After that: warns if the edges that are kept leave the mesh over `max_faces`. */
Status remesh_warn_over_budget(const RemeshJob *job, WarningArray *warnings);

/* One dynamic remesh of a moving mesh: sizes it from its shape and motion, then adapts to that.
 * Keeps the mean of each velocity, weighted by rest area. */
Status remesh_adapt(Remesher *remesher, const RemeshJob *job, Error *error);

/* Welds the threads that are shorter than `within`, in m, and a seam's last one if it is nearly so,
 * as far as the guard allows, in any mode. Keeps the means as remesh_adapt does. */
Status remesh_weld(Remesher *remesher, const RemeshJob *job, double within, Error *error);

/* Splits, collapses or flips one Edge of a mesh that has not moved, in any mode, unless that would
 * break the mesh or what it must keep. */
Status remesh_operate(Remesher *remesher, const RemeshJob *job, OperationKind kind, EdgeHandle edge,
                      bool *done, Error *error);
