#include "mesh/mesh.h"

#include "mesh/checksum.h"

Mesh mesh_make(void)
{
    return (Mesh){arena_make(sizeof(Node)),
                  arena_make(sizeof(Vert)),
                  arena_make(sizeof(Edge)),
                  arena_make(sizeof(Face)),
                  {0}};
}

void mesh_free(Mesh *mesh)
{
    arena_free(&mesh->nodes);
    arena_free(&mesh->verts);
    arena_free(&mesh->edges);
    arena_free(&mesh->faces);
    array_free(&mesh->creases);
}

Status mesh_copy(Mesh *copy, const Mesh *mesh, Pool *pool)
{
    TRY(arena_copy(&copy->nodes, &mesh->nodes, pool));
    TRY(arena_copy(&copy->verts, &mesh->verts, pool));
    TRY(arena_copy(&copy->edges, &mesh->edges, pool));
    TRY(array_copy(&copy->creases, &mesh->creases));
    return arena_copy(&copy->faces, &mesh->faces, pool);
}

static void share_arena(Arena *copy, const Arena *arena)
{
    arena_free(copy);
    *copy = *arena;
}

Status mesh_copy_nodes(Mesh *copy, const Mesh *mesh, Pool *pool)
{
    share_arena(&copy->verts, &mesh->verts);
    share_arena(&copy->edges, &mesh->edges);
    share_arena(&copy->faces, &mesh->faces);
    TRY(array_copy(&copy->creases, &mesh->creases));
    return arena_copy(&copy->nodes, &mesh->nodes, pool);
}

void mesh_unshare(Mesh *mesh, const Mesh *keeper)
{
    if (mesh->verts.items && mesh->verts.items == keeper->verts.items) {
        Mesh own = mesh_make();
        own.nodes = mesh->nodes;
        own.creases = mesh->creases;
        *mesh = own;
    }
}

Status mesh_take_creases(Mesh *mesh)
{
    return array_grow_zeroed(&mesh->creases, mesh->edges.slots);
}

void mesh_set_crease(const Mesh *mesh, EdgeHandle edge, double angle)
{
    if (mesh_takes_creases(mesh)) {
        EdgeHandle twin = mesh_edge(mesh, edge)->twin;
        mesh->creases.items[edge.index] = angle;
        mesh->creases.items[HANDLE_IS_SET(twin) ? twin.index : edge.index] = angle;
    }
}

uint64_t mesh_layout_checksum(const Mesh *mesh, uint64_t seed)
{
    const Arena *arenas[] = {&mesh->nodes, &mesh->verts, &mesh->edges, &mesh->faces};
    for (int kind = 0; kind < ARRAY_LENGTH(arenas); kind++) {
        const Arena *arena = arenas[kind];
        size_t slots = (size_t)arena->slots;
        seed = XXH3_64bits_withSeed(arena->generations, slots * sizeof(uint32_t), seed);
        seed = array_checksum(&arena->free_slots, seed);
        seed =
            kind > 0 ? XXH3_64bits_withSeed(arena->items, slots * arena->item_bytes, seed) : seed;
    }
    return seed;
}

const char *element_kind_name(ElementKind kind)
{
    static const char *const NAMES[ELEMENT_KINDS] = {"node", "vert", "edge", "face"};
    return NAMES[kind];
}
