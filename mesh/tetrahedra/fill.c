#include "mesh/tetrahedra/fill.h"

#include "base/limits.h"
#include "mesh/tetrahedra/fill/improve/sharpen.h"
#include "mesh/tetrahedra/fill/loss.h"
#include "mesh/tetrahedra/fill/stuffing.h"
#include "mesh/tetrahedra/fill/trim.h"

/* The lattice's spacing in edges, at which its tetrahedra have the volume of a regular one with
 * that edge: the sixth root of 2. */
static const double SPACING_IN_EDGES = 1.122462;

/* In cells: a smaller island is a fragment of some part that the lattice could not follow. */
static const double FRAGMENT_VOLUME = 0.5;

/* Of the distance from the origin: below this, rounding would show in the tetrahedra. */
static const double FINEST_EDGE = 1e-9;

/* Shares of the surface that is left out: worth a warning, and too much. */
static const double NOTICED_LOSS = 0.005;
static const double LARGEST_LOSS = 0.5;

enum {
    TETRAHEDRA_PER_POINT = 6,
    TETRAHEDRA_PER_CELL = 12,
    OVERLAP_ALLOWANCE = 2 /* for an estimate from the volume, where pieces cross */
};

typedef struct Filling {
    double edge;
    const char *name;
    Cancel cancel;
    Shell shell;
    Lattice lattice;
    ByteArray sides;
    IntArray node_of;
    SolidMesh *mesh;
    WarningArray *warnings;
    Error *error;
} Filling;

static Status check_numbers(const Surface *surface, Error *error)
{
    for (int corner = 0; corner < 3 * surface->faces.count; corner++) {
        int node = surface->faces.items[corner / 3].corners[corner % 3];
        if (node < 0 || node >= surface->positions.count) {
            return FAIL(error, STATUS_BAD_INPUT, "face %d uses vertex %d, but there are %d",
                        corner / 3, node, surface->positions.count);
        }
        if (!(vec3_length(surface->positions.items[node]) < 2 * COORDINATE_LIMIT)) {
            return FAIL(error, STATUS_BAD_INPUT, "vertex %d is too far out, or not a number", node);
        }
    }
    return STATUS_OK;
}

static Status read_shell(Filling *work, const Surface *surface)
{
    Pieces *pieces = &work->shell.pieces;
    TRY(check_numbers(surface, work->error));
    TRY(pieces_find(surface, pieces));
    if (pieces->surface.faces.count == 0) {
        return FAIL(work->error, STATUS_BAD_INPUT, "encloses nothing: it has no face with an area");
    }
    TRY(shell_build(&work->shell));
    if (!shell_encloses_something(&work->shell)) {
        return FAIL(
            work->error, STATUS_BAD_INPUT,
            "is an open or flat surface that encloses nothing; close it, or give it a thickness");
    }
    if (pieces->open_edges == 0) {
        return STATUS_OK;
    }
    return warn(work->warnings, "open_surface", 0, pieces->open_position,
                "%s: has holes, with %d open edges, and was filled as if they were closed",
                work->name, pieces->open_edges);
}

static Status refuse_edge(const Filling *work, bool is_too_fine)
{
    double size = bounds_size(shell_bounds(&work->shell));
    if (is_too_fine) {
        return FAIL(work->error, STATUS_BAD_INPUT,
                    "an edge of %g is too fine for a surface %g across (the limit is %d "
                    "tetrahedra); use a longer one",
                    work->edge, size, TETRAHEDRON_LIMIT);
    }
    return FAIL(work->error, STATUS_BAD_INPUT,
                "an edge of %g is too coarse for a surface %g across; use one that is shorter "
                "than the solid is thick",
                work->edge, size);
}

static Status lay_lattice(Filling *work)
{
    Bounds bounds = shell_bounds(&work->shell);
    if (work->edge > vec3_distance(bounds.low, bounds.high)) {
        return refuse_edge(work, false);
    }
    double spacing = SPACING_IN_EDGES * work->edge;
    double estimate = TETRAHEDRA_PER_CELL * shell_volume(&work->shell) / pow(spacing, 3);
    if (estimate > OVERLAP_ALLOWANCE * TETRAHEDRON_LIMIT ||
        !(work->edge > FINEST_EDGE * bounds_size(bounds_with(bounds, vec3(0, 0, 0))))) {
        return refuse_edge(work, true);
    }
    Status status = lattice_fit(&work->lattice, &work->shell.pieces.surface, spacing);
    TRY(status == STATUS_BAD_INPUT ? refuse_edge(work, true) : status);
    TRY(sides_find(&work->lattice, &work->shell, work->cancel, &work->sides, work->error));
    int inside = 0;
    for (int point = 0; point < work->sides.count; point++) {
        inside += work->sides.items[point] == SIDE_INSIDE;
    }
    return inside > TETRAHEDRON_LIMIT / TETRAHEDRA_PER_POINT ? refuse_edge(work, true) : STATUS_OK;
}

static Status check_loss(Filling *work)
{
    Loss loss;
    TRY(loss_measure(work->mesh, &work->shell, work->edge, &loss));
    if (loss.share > LARGEST_LOSS) {
        return refuse_edge(work, false);
    }
    if (loss.share < NOTICED_LOSS) {
        return STATUS_OK;
    }
    return warn(work->warnings, "thin_parts", 0, loss.position,
                "%s: about %.0f%% of its surface is on parts too thin for an edge of %g, which "
                "were left out; use a shorter edge",
                work->name, 100 * loss.share, work->edge);
}

static Status fill(Filling *work, const Surface *surface)
{
    SolidMesh *mesh = work->mesh;
    TRY(read_shell(work, surface));
    TRY(lay_lattice(work));
    TRY(stuff(&work->lattice, &work->shell, &work->sides, work->cancel, mesh, work->error));
    if (mesh->tetrahedra.count == 0 || mesh->tetrahedra.count > TETRAHEDRON_LIMIT) {
        return refuse_edge(work, mesh->tetrahedra.count > 0);
    }
    TRY(solid_mesh_connect(mesh, work->error));
    TRY(trim(mesh, FRAGMENT_VOLUME * pow(work->lattice.spacing, 3)));
    TRY(solid_mesh_compact(mesh, &work->node_of));
    TRY(sharpen(mesh, &work->shell, work->lattice.spacing, work->cancel, work->error));
    TRY(check_loss(work));
    return solid_mesh_validate(mesh, work->error);
}

Status surface_fill(const Surface *surface, double edge, const char *name, Cancel cancel,
                    SolidMesh *mesh, WarningArray *warnings, Error *error)
{
    Filling work = {edge, name, cancel, .mesh = mesh, .warnings = warnings, .error = error};
    Status status = fill(&work, surface);
    shell_free(&work.shell);
    lattice_free(&work.lattice);
    array_free(&work.sides, &work.node_of);
    if (status != STATUS_OK) {
        solid_mesh_free(mesh);
    }
    if (status == STATUS_BAD_INPUT) {
        error_prefix(error, "%s: ", name);
    }
    return status;
}
