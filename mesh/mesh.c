#include "mesh/mesh.h"

#include "mesh/checksum.h"

Mesh mesh_make(void)
{
    return (Mesh){.nodes = arena_make(sizeof(Node)),
                  .verts = arena_make(sizeof(Vert)),
                  .edges = arena_make(sizeof(Edge)),
                  .faces = arena_make(sizeof(Face))};
}

void mesh_free(Mesh *mesh)
{
    arena_free(&mesh->nodes);
    arena_free(&mesh->verts);
    arena_free(&mesh->edges);
    arena_free(&mesh->faces);
    array_free(&mesh->creases);
    mesh_unseal(mesh);
}

Status mesh_copy(Mesh *copy, const Mesh *mesh, Pool *pool)
{
    bool has_layout = mesh->seal != 0 && copy->seal == mesh->seal;
    mesh_unseal(copy);
    TRY(arena_copy(&copy->nodes, &mesh->nodes, pool));
    TRY(array_copy(&copy->creases, &mesh->creases));
    if (!has_layout) {
        TRY(arena_copy(&copy->verts, &mesh->verts, pool));
        TRY(arena_copy(&copy->edges, &mesh->edges, pool));
        TRY(arena_copy(&copy->faces, &mesh->faces, pool));
    }
    copy->seal = mesh->seal;
    return STATUS_OK;
}

static void share_arena(Arena *copy, const Arena *arena)
{
    arena_free(copy);
    *copy = *arena;
}

Status mesh_copy_nodes(Mesh *copy, const Mesh *mesh, Pool *pool)
{
    copy->seal = mesh->seal;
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

typedef struct Summing {
    const Arena *arenas[ELEMENT_KINDS];
    uint64_t sums[ELEMENT_KINDS];
} Summing;

static void sum_arena(void *context, int kind, int end)
{
    (void)end;
    Summing *summing = context;
    const Arena *arena = summing->arenas[kind];
    size_t slots = (size_t)arena->slots;
    uint64_t sum = array_checksum(&arena->free_slots,
                                  XXH3_64bits(arena->generations, slots * sizeof(uint32_t)));
    summing->sums[kind] = kind == ELEMENT_NODE
                              ? sum
                              : XXH3_64bits_withSeed(arena->items, slots * arena->item_bytes, sum);
}

static uint64_t sum_layout(const Mesh *mesh, Pool *pool)
{
    Summing summing = {.arenas = {&mesh->nodes, &mesh->verts, &mesh->edges, &mesh->faces}};
    pool_run(pool, ELEMENT_KINDS, 1, sum_arena, &summing);
    return XXH3_64bits(summing.sums, sizeof summing.sums);
}

uint64_t mesh_layout_checksum(const Mesh *mesh, uint64_t seed)
{
    assert(mesh->seal == 0 || mesh->seal == sum_layout(mesh, NULL));
    uint64_t sum = mesh->seal ? mesh->seal : sum_layout(mesh, NULL);
    return XXH3_64bits_withSeed(&sum, sizeof sum, seed);
}

void mesh_seal(Mesh *mesh, Pool *pool)
{
    mesh->seal = mesh->seal ? mesh->seal : sum_layout(mesh, pool);
}

const char *element_kind_name(ElementKind kind)
{
    static const char *const NAMES[ELEMENT_KINDS] = {"node", "vert", "edge", "face"};
    return NAMES[kind];
}
