#include "mesh/tetrahedra/fill.h"

#include "base/limits.h"
#include "mesh/tetrahedra/fill/improve/sharpen.h"
#include "mesh/tetrahedra/fill/stuffing.h"
#include "mesh/tetrahedra/fill/thin_parts.h"
#include "mesh/tetrahedra/fill/trim.h"

/* The lattice's spacing in edges, at which its tetrahedra have the volume of a regular one with
 * that edge: the sixth root of 2. */
static const double SPACING_IN_EDGES = 1.122462;

/* Of the distance from the origin: below this, rounding would show in the tetrahedra. */
static const double FINEST_EDGE = 1e-9;

/* Shares of the surface that the mesh misses: worth mending or a warning, and too much. */
static const double NOTICED_LOSS = 0.005;
static const double LARGEST_LOSS = 0.5;

/* Of what was missed at first. Less than this is in tips and crevices, where each round costs more
 * than the last and gains less. */
static const double REMNANT_SHARE = 0.25;

enum {
    /* About how many tetrahedra thin parts may add; or as many as the rest has, if that is more. */
    THIN_BUDGET = 200000,
    REFINING_ROUNDS = 4,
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
    Octree octree;
    ThinParts thin; /* that the mesh misses */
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

/* STATUS_BAD_INPUT, without a message, if it is too fine; the last one then stays. */
static Status lay_lattice(Filling *work, double spacing)
{
    double size = bounds_size(bounds_with(shell_bounds(&work->shell), vec3(0, 0, 0)));
    double estimate = TETRAHEDRA_PER_CELL * shell_volume(&work->shell) / pow(spacing, 3);
    if (estimate > OVERLAP_ALLOWANCE * TETRAHEDRON_LIMIT ||
        !(spacing / SPACING_IN_EDGES > FINEST_EDGE * size)) {
        return STATUS_BAD_INPUT;
    }
    Lattice laid = {0};
    Status status = lattice_fit(&laid, &work->shell.pieces.surface, spacing);
    lattice_free(status == STATUS_OK ? &work->lattice : &laid);
    work->lattice = status == STATUS_OK ? laid : work->lattice;
    return status;
}

static Status stuff_octree(Filling *work, SolidMesh *mesh)
{
    SCRATCH ByteArray sides = {0};
    TRY(sides_find(&work->octree, &work->shell, work->cancel, &sides, work->error));
    int inside = 0;
    for (int point = 0; point < sides.count; point++) {
        inside += sides.items[point] == SIDE_INSIDE;
    }
    TRY(inside > TETRAHEDRON_LIMIT / TETRAHEDRA_PER_POINT ? refuse_edge(work, true) : STATUS_OK);
    TRY(stuff(&work->octree, &work->shell, &sides, work->cancel, mesh, work->error));
    return mesh->tetrahedra.count > TETRAHEDRON_LIMIT ? refuse_edge(work, true) : STATUS_OK;
}

static Status build_mesh(Filling *work, SolidMesh *mesh)
{
    TRY(stuff_octree(work, mesh));
    if (mesh->tetrahedra.count == 0) {
        return STATUS_OK;
    }
    SCRATCH IntArray node_of = {0};
    TRY(solid_mesh_connect(mesh, work->error));
    TRY(trim(mesh, &work->shell, &work->octree));
    TRY(solid_mesh_compact(mesh, &node_of));
    TRY(sharpen(mesh, &work->shell, &work->octree, work->cancel, work->error));
    return solid_mesh_validate(mesh, work->error);
}

/* Replaces the mesh with the octree's, unless that is refused. */
static Status fill_octree(Filling *work)
{
    SCOPED(solid_mesh_free) SolidMesh mesh = {0};
    TRY(build_mesh(work, &mesh));
    SolidMesh former = *work->mesh;
    *work->mesh = mesh;
    mesh = former;
    return thin_parts_find(work->mesh, &work->shell, &work->octree, SPACING_IN_EDGES * work->edge,
                           work->cancel, &work->thin, work->error);
}

/* A solid that is mostly too thin gets a finer lattice throughout. Its planes can then lie in both
 * faces of a plate, which takes far fewer tetrahedra than cubes as small as the plate is thin. A
 * lattice that is large already is left to the octree, which spends nothing on empty space. */
static Status halve_lattice_while_lost(Filling *work)
{
    double area = surface_area(&work->shell.pieces.surface);
    double cells = (double)THIN_BUDGET / TETRAHEDRA_PER_CELL;
    double finest = larger(sqrt(area / 2 / cells), cbrt(shell_volume(&work->shell) / cells));
    while (work->thin.lost_share > LARGEST_LOSS && work->lattice.spacing > finest &&
           work->lattice.point_count < THIN_BUDGET) {
        TRY(lay_lattice(work, larger(work->lattice.spacing / 2, finest)));
        TRY(fill_octree(work));
    }
    return STATUS_OK;
}

static bool is_noticed(const Filling *work, double share)
{
    return share >= NOTICED_LOSS || work->thin.far_share > 0;
}

static Status refine_thin_parts(Filling *work)
{
    const TetrahedronArray *tetrahedra = &work->mesh->tetrahedra;
    int most = tetrahedra->count + int_max(tetrahedra->count, THIN_BUDGET);
    const ThinParts *thin = &work->thin;
    double remnant = REMNANT_SHARE * thin->missed_share;
    bool goes_on = is_noticed(work, thin->missed_share);
    for (int round = 0; round < REFINING_ROUNDS && goes_on; round++) {
        TRY(thin_parts_refine(thin, most - tetrahedra->count, &work->octree, &goes_on));
        TRY(goes_on ? fill_octree(work) : STATUS_OK);
        goes_on &= thin->missed_share > remnant || is_noticed(work, thin->lost_share);
    }
    return STATUS_OK;
}

/* A finer mesh that would pass a limit is done without. */
static Status unless_refused(Status status)
{
    return status == STATUS_BAD_INPUT ? STATUS_OK : status;
}

static Status report_loss(Filling *work)
{
    const ThinParts *thin = &work->thin;
    if (thin->far_share > LARGEST_LOSS || work->mesh->tetrahedra.count == 0) {
        return refuse_edge(work, false);
    }
    if (!is_noticed(work, thin->lost_share)) {
        return STATUS_OK;
    }
    return warn(work->warnings, "thin_parts", 0, thin->lost_position,
                "%s: about %.2g%% of its surface is on parts too thin for an edge of %g, which "
                "were left out; make them thicker, or use a shorter edge",
                work->name, 100 * thin->lost_share, work->edge);
}

static Status fill(Filling *work, const Surface *surface)
{
    TRY(read_shell(work, surface));
    Bounds bounds = shell_bounds(&work->shell);
    if (work->edge > vec3_distance(bounds.low, bounds.high)) {
        return refuse_edge(work, false);
    }
    Status status = lay_lattice(work, SPACING_IN_EDGES * work->edge);
    TRY(status == STATUS_BAD_INPUT ? refuse_edge(work, true) : status);
    TRY(fill_octree(work));
    TRY(unless_refused(halve_lattice_while_lost(work)));
    TRY(unless_refused(refine_thin_parts(work)));
    return report_loss(work);
}

Status surface_fill(const Surface *surface, double edge, const char *name, Cancel cancel,
                    SolidMesh *mesh, WarningArray *warnings, Error *error)
{
    Filling work = {edge, name, cancel, .mesh = mesh, .warnings = warnings, .error = error};
    work.octree.lattice = &work.lattice;
    Status status = fill(&work, surface);
    shell_free(&work.shell);
    lattice_free(&work.lattice);
    octree_free(&work.octree);
    array_free(&work.thin.spots);
    if (status != STATUS_OK) {
        solid_mesh_free(mesh);
    }
    if (status == STATUS_BAD_INPUT) {
        error_prefix(error, "%s: ", name);
    }
    return status;
}
