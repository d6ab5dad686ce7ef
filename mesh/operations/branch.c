#include "mesh/operations/branch.h"

#include "mesh/by_kind.h"

Status mesh_branch_off(Mesh *mesh, const Operation *operation, MeshBranch *branch)
{
    int added[ELEMENT_KINDS] = {0};
    if (operation->kind == OPERATION_SPLIT) {
        int sides = 1 + HANDLE_IS_SET(mesh_edge(mesh, operation->edge)->twin);
        int wings = 1 + HANDLE_IS_SET(operation->wings[1]);
        added[ELEMENT_NODE] = 1;
        added[ELEMENT_VERT] = sides;
        added[ELEMENT_EDGE] = sides + wings;
        added[ELEMENT_FACE] = wings;
    }
    /* An edit reserves room for all that it adds, and a view must find that there. */
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        TRY(arena_reserve(mesh_arena(mesh, kind), added[kind] + BRANCH_HOLES));
    }
    if (mesh_takes_creases(mesh)) {
        TRY(array_grow_zeroed(&mesh->creases,
                              (int64_t)mesh->edges.slots + added[ELEMENT_EDGE] + BRANCH_HOLES));
    }
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        arena_branch_off(mesh_arena(mesh, kind), added[kind], &branch->arenas[kind]);
    }
    return STATUS_OK;
}

Mesh mesh_branch_view(const Mesh *mesh, MeshBranch *branch)
{
    Mesh view = *mesh;
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        *mesh_arena(&view, kind) = arena_branch_view(mesh_arena(mesh, kind), &branch->arenas[kind]);
    }
    return view;
}

void mesh_branch_close(const Mesh *view, MeshBranch *branch)
{
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        arena_branch_close(mesh_arena(view, kind), &branch->arenas[kind]);
    }
}

void mesh_merge(Mesh *mesh, const MeshBranch *branch)
{
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        arena_merge(mesh_arena(mesh, kind), &branch->arenas[kind]);
    }
}
