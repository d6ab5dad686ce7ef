#include "cloth/solid/census.h"

#include "mesh/tetrahedra/islands.h"

Status solids_report(const State *state, bool with_islands, FrameReport *report)
{
    Islands islands = {0};
    Status status = STATUS_OK;
    for (int solid = 0; solid < state->solids.count && status == STATUS_OK; solid++) {
        const SolidMesh *mesh = &state->solids.items[solid].mesh;
        for (int side = 0; side < 4 * mesh->tetrahedra.count; side++) {
            report->faces += mesh->tetrahedra.items[side / 4].neighbours[side % 4] == NO_NEIGHBOUR;
        }
        status = with_islands ? islands_find(mesh, &islands) : STATUS_OK;
        report->islands += islands.count;
    }
    islands_free(&islands);
    return status;
}
