#include "cloth/preroll.h"

#include <string.h>

#include "mesh/adjacency.h"

void preroll_add_work(const FrameReport *before, FrameReport *report)
{
    report->steps += before->steps;
    report->newton += before->newton;
    report->cg += before->cg;
    report->solve_seconds += before->solve_seconds;
    report->contact_seconds += before->contact_seconds;
    report->remesh_seconds += before->remesh_seconds;
}

static bool came_earlier(const Warning *warning, const Warning *kept, const Warning *end)
{
    for (; kept < end; kept++) {
        if (kept->frame < warning->frame && strcmp(kept->code, warning->code) == 0) {
            return true;
        }
    }
    return false;
}

void preroll_gather_warnings(WarningArray *warnings, int first)
{
    int end = first;
    for (int index = first; index < warnings->count; index++) {
        const Warning *warning = &warnings->items[index];
        if (!came_earlier(warning, &warnings->items[first], &warnings->items[end])) {
            warnings->items[end++] = *warning;
        }
    }
    warnings->count = end;
    for (int index = first; index < end; index++) {
        warnings->items[index].frame = 0;
    }
}

static void launch_cloth(const Cloth *cloth, Mesh *mesh)
{
    FOR_EACH_NODE (mesh, handle) {
        Node *node = mesh_node(mesh, handle);
        for (int kind = 0; node->pin == NO_PIN && kind < VELOCITY_KINDS; kind++) {
            node->velocities[kind] = vec3_add(node->velocities[kind], cloth->velocity);
        }
    }
}

static void launch_solid(const Solid *solid, SolidState *state)
{
    for (int node = 0; node < state->positions.count; node++) {
        bool is_free = solid_pin_of(state, solid, node) == NO_PIN;
        for (int kind = 0; is_free && kind < VELOCITY_KINDS; kind++) {
            Vec3 *velocity = &state->velocities[kind].items[node];
            *velocity = vec3_add(*velocity, solid->velocity);
        }
    }
}

void preroll_launch(const Model *model, State *state)
{
    for (int cloth = 0; cloth < model->cloths.count; cloth++) {
        launch_cloth(&model->cloths.items[cloth], &state->meshes.items[cloth]);
    }
    for (int solid = 0; solid < model->solids.count; solid++) {
        launch_solid(&model->solids.items[solid], &state->solids.items[solid]);
    }
}
