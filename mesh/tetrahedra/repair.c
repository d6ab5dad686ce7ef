#include "mesh/tetrahedra/repair.h"

#include "base/limits.h"
#include "base/sort.h"
#include "spatial/bounds.h"

/* Volume over the cube of the size, below which rounding in the file decides the sign. */
#define FLAT_VOLUME 1e-9

static void tally(FaultCount *faults, Vec3 position)
{
    if (faults->count++ == 0) {
        faults->position = position;
    }
}

static Status check_numbers(const SolidMesh *mesh, Error *error)
{
    if (mesh->tetrahedra.count > TETRAHEDRON_LIMIT) {
        return FAIL(error, STATUS_BAD_INPUT, "has %d tetrahedra; the limit is %d",
                    mesh->tetrahedra.count, TETRAHEDRON_LIMIT);
    }
    for (int node = 0; node < mesh->positions.count; node++) {
        if (!vec3_is_finite(mesh->positions.items[node])) {
            return FAIL(error, STATUS_BAD_INPUT, "node %d has a position that is not finite", node);
        }
    }
    for (int corner = 0; corner < 4 * mesh->tetrahedra.count; corner++) {
        int node = mesh->tetrahedra.items[corner / 4].nodes[corner % 4];
        if (node < 0 || node >= mesh->positions.count) {
            return FAIL(error, STATUS_BAD_INPUT, "tetrahedron %d uses node %d, but there are %d",
                        corner / 4, node, mesh->positions.count);
        }
    }
    return STATUS_OK;
}

static void orient(SolidMesh *mesh, FaultCount *inverted, FaultCount *flat)
{
    int kept = 0;
    for (int index = 0; index < mesh->tetrahedra.count; index++) {
        Tetrahedron tetrahedron = mesh->tetrahedra.items[index];
        Vec3 corners[4];
        tetrahedron_corners(tetrahedron.nodes, mesh->positions.items, corners);
        double volume = tetrahedron_volume(corners);
        double size = bounds_size(bounds_of(corners, 4));
        if (!(fabs(volume) > FLAT_VOLUME * size * size * size)) {
            tally(flat, corners[0]);
            continue;
        }
        if (volume < 0) {
            tally(inverted, corners[0]);
            tetrahedron_turn_over(&tetrahedron);
        }
        mesh->tetrahedra.items[kept++] = tetrahedron;
    }
    mesh->tetrahedra.count = kept;
}

/* Of the two lower nodes, or the two higher. */
static uint64_t half_key(const Tetrahedron *tetrahedron, bool is_higher)
{
    const int *nodes = tetrahedron->nodes;
    int lows[2] = {int_min(nodes[0], nodes[1]), int_min(nodes[2], nodes[3])};
    int highs[2] = {int_max(nodes[0], nodes[1]), int_max(nodes[2], nodes[3])};
    int middles[2] = {int_max(lows[0], lows[1]), int_min(highs[0], highs[1])};
    return is_higher ? pair_key(int_max(middles[0], middles[1]), int_max(highs[0], highs[1]))
                     : pair_key(int_min(lows[0], lows[1]), int_min(middles[0], middles[1]));
}

/* Gmsh 2.2 repeats an element for each physical group that it is in. */
static Status drop_doubles(SolidMesh *mesh, FaultCount *doubled)
{
    SCRATCH KeyedArray order = {0};
    Tetrahedron *tetrahedra = mesh->tetrahedra.items;
    TRY(array_resize(&order, mesh->tetrahedra.count));
    for (int index = 0; index < order.count; index++) {
        order.items[index] = (Keyed){half_key(&tetrahedra[index], true), index};
    }
    TRY(sort_keyed(&order));
    for (int index = 0; index < order.count; index++) {
        order.items[index].key = half_key(&tetrahedra[order.items[index].value], false);
    }
    TRY(sort_keyed(&order));
    for (int index = order.count - 1; index > 0; index--) {
        Tetrahedron *later = &tetrahedra[order.items[index].value];
        const Tetrahedron *earlier = &tetrahedra[order.items[index - 1].value];
        if (order.items[index].key == order.items[index - 1].key &&
            half_key(later, true) == half_key(earlier, true)) {
            tally(doubled, mesh->positions.items[later->nodes[0]]);
            later->nodes[0] = -1;
        }
    }
    mesh->tetrahedra.count = 0;
    for (int index = 0; index < order.count; index++) {
        if (tetrahedra[index].nodes[0] >= 0) {
            tetrahedra[mesh->tetrahedra.count++] = tetrahedra[index];
        }
    }
    return STATUS_OK;
}

static Status report(WarningArray *warnings, const char *code, const char *name, FaultCount faults,
                     const char *deed)
{
    if (faults.count == 0) {
        return STATUS_OK;
    }
    return warn(warnings, code, 0, faults.position, "%s: %d %s %s", name, faults.count,
                faults.count == 1 ? "tetrahedron was" : "tetrahedra were", deed);
}

static Status repair(SolidMesh *mesh, SolidProblems *problems, Error *error)
{
    TRY(check_numbers(mesh, error));
    orient(mesh, &problems->inverted, &problems->flat);
    if (mesh->tetrahedra.count == 0) {
        return FAIL(error, STATUS_BAD_INPUT, "%s",
                    problems->flat.count > 0 ? "every tetrahedron is flat" : "has no tetrahedra");
    }
    TRY(drop_doubles(mesh, &problems->doubled));
    return solid_mesh_connect(mesh, error);
}

Status solid_mesh_repair_counting(SolidMesh *mesh, const char *name, SolidProblems *problems,
                                  Error *error)
{
    *problems = (SolidProblems){0};
    Status status = repair(mesh, problems, error);
    if (status == STATUS_BAD_INPUT) {
        error_prefix(error, "%s: ", name);
    }
    return status;
}

Status solid_mesh_repair(SolidMesh *mesh, const char *name, WarningArray *warnings, Error *error)
{
    SolidProblems problems;
    TRY(solid_mesh_repair_counting(mesh, name, &problems, error));
    TRY(report(warnings, "inverted_tetrahedra", name, problems.inverted,
               "inside out, and turned over"));
    TRY(report(warnings, "flat_tetrahedra", name, problems.flat, "flat, and left out"));
    return report(warnings, "duplicate_tetrahedra", name, problems.doubled,
                  "doubled, and left out");
}
