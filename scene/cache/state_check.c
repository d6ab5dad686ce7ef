#include "scene/cache/state_check.h"

#include "mesh/validate.h"

static bool is_on_surface(Address address, const Surface *surface)
{
    return address.face >= -surface->positions.count && address.face < surface->faces.count;
}

static Status check_adjacency(const Mesh *mesh, Error *error)
{
    SCRATCH FindingArray findings = {0};
    TRY(mesh_validate(mesh, &findings));
    if (findings.count > 0) {
        const Finding *first = &findings.items[0];
        return FAIL(error, STATUS_BAD_INPUT, "%s %d %s", element_kind_name(first->kind),
                    first->slot, first->words);
    }
    return STATUS_OK;
}

static Status check_mesh(const Mesh *mesh, const Cloth *cloth, Error *error)
{
    TRY(check_adjacency(mesh, error));
    if (mesh->faces.count == 0) {
        return FAIL(error, STATUS_BAD_INPUT, "a cloth has no faces");
    }
    FOR_EACH_NODE (mesh, node) {
        int pin = mesh_node(mesh, node)->pin;
        if (pin < NO_PIN || pin >= cloth->pins.count) {
            return FAIL(error, STATUS_BAD_INPUT, "node %u is in no known pin group", node.index);
        }
    }
    const Surface *surface = reference_surface(cloth->reference);
    FOR_EACH_VERT (mesh, vert) {
        if (!is_on_surface(mesh_vert(mesh, vert)->address, surface)) {
            return FAIL(error, STATUS_BAD_INPUT, "vert %u is not on the input", vert.index);
        }
    }
    return STATUS_OK;
}

bool outline_is_sound(const Mesh *mesh, const Cloth *cloth)
{
    const Surface *surface = reference_surface(cloth->reference);
    bool is_sound = true;
    FOR_EACH_VERT (mesh, handle) {
        const Vert *vert = mesh_vert(mesh, handle);
        is_sound &= HANDLE_IS_SET(vert->node) && is_on_surface(vert->address, surface) &&
                    vec3_is_finite(vert->rest);
    }
    FOR_EACH_EDGE (mesh, handle) {
        const Edge *edge = mesh_edge(mesh, handle);
        is_sound &= HANDLE_IS_SET(edge->verts[0]) && HANDLE_IS_SET(edge->verts[1]);
    }
    FOR_EACH_FACE (mesh, handle) {
        for (int corner = 0; corner < 3; corner++) {
            VertHandle vert = mesh_face(mesh, handle)->verts[corner];
            is_sound &= HANDLE_IS_SET(vert) && !address_is_hook(mesh_vert(mesh, vert)->address);
        }
    }
    return is_sound;
}

static bool is_object(int object, const Model *model)
{
    return object >= 0 && object < model_soft_count(model) + model->colliders.count;
}

static bool is_collider_point(const HeldPoint *held, const Model *model)
{
    if (held->collider < 0 || held->collider >= model->colliders.count) {
        return false;
    }
    const Collider *collider = &model->colliders.items[held->collider];
    int points = collider->kind == COLLIDER_PLANE ? 3 : collider->surface.positions.count;
    return held->point >= 0 && held->point < points;
}

/* Its addresses are checked as they are located. */
static bool is_known_tie(const Tie *tie, const Model *model)
{
    return tie->attachment >= LOOSE_PIECE && tie->attachment < model->attachments.count &&
           tie->objects[TIE_FROM] >= 0 && tie->objects[TIE_FROM] < model_soft_count(model) &&
           is_object(tie->objects[TIE_TO], model);
}

Status state_check(const State *state, const Model *model, Error *error)
{
    for (int cloth = 0; cloth < state->meshes.count; cloth++) {
        TRY(check_mesh(&state->meshes.items[cloth], &model->cloths.items[cloth], error));
    }
    for (int cloth = 0; cloth < state->false_strains.count; cloth++) {
        if (cloth >= state->meshes.count || !(state->false_strains.items[cloth] >= 0)) {
            return FAIL(error, STATUS_BAD_INPUT, "false strain %d is that of no cloth", cloth);
        }
    }
    for (int crossing = 0; crossing < state->crossings.count; crossing++) {
        const int *objects = state->crossings.items[crossing].objects;
        if (!is_object(objects[0], model) || !is_object(objects[1], model)) {
            return FAIL(error, STATUS_BAD_INPUT, "crossing %d is on no object", crossing);
        }
    }
    for (int tie = 0; tie < state->ties.count; tie++) {
        if (!is_known_tie(&state->ties.items[tie], model)) {
            return FAIL(error, STATUS_BAD_INPUT, "tie %d is none of the scene's", tie);
        }
    }
    for (int held = 0; held < state->held_points.count; held++) {
        if (!is_collider_point(&state->held_points.items[held], model)) {
            return FAIL(error, STATUS_BAD_INPUT, "held point %d is on no collider", held);
        }
    }
    return STATUS_OK;
}
