#include "mesh/solid/islands.h"

enum {
    WORD_BITS = 64
};

void islands_free(Islands *islands)
{
    array_free(&islands->of_tetrahedron);
    array_free(&islands->visited);
    array_free(&islands->pending);
    islands->count = 0;
}

/* Sets a tetrahedron's bit, and gives 1 if it was clear. Bit 0 is NO_NEIGHBOUR's, so that a flood
 * needs no branch. */
static inline int visit(uint64_t *visited, int tetrahedron)
{
    unsigned bit = (unsigned)(tetrahedron + 1);
    uint64_t word = visited[bit / WORD_BITS];
    visited[bit / WORD_BITS] = word | (uint64_t)1 << bit % WORD_BITS;
    return (int)(~word >> bit % WORD_BITS & 1);
}

/* Breadth first: a queue lets the processor fetch the tetrahedra to come, and a stack does not. */
static void flood(const Tetrahedron *tetrahedra, int seed, Islands *islands)
{
    uint64_t *visited = islands->visited.items;
    int *pending = islands->pending.items;
    int island = islands->count++;
    int end = 0;
    pending[end++] = seed;
    for (int next = 0; next < end; next++) {
        Tetrahedron tetrahedron = tetrahedra[pending[next]];
        islands->of_tetrahedron.items[pending[next]] = island;
        for (int side = 0; side < 4; side++) {
            pending[end] = tetrahedron.neighbours[side];
            end += visit(visited, tetrahedron.neighbours[side]);
        }
    }
}

Status islands_find(const SolidMesh *mesh, Islands *islands)
{
    int count = mesh->tetrahedra.count;
    TRY(array_resize(&islands->of_tetrahedron, count));
    TRY(array_resize(&islands->pending, count + 1));
    TRY(array_resize_zeroed(&islands->visited, count / WORD_BITS + 1));
    uint64_t *visited = islands->visited.items;
    visit(visited, NO_NEIGHBOUR);
    islands->count = 0;
    for (int word = 0; word < islands->visited.count; word++) {
        while (~visited[word] != 0) {
            int seed = word * WORD_BITS + __builtin_ctzll(~visited[word]) - 1;
            if (seed >= count) {
                break;
            }
            visit(visited, seed);
            flood(mesh->tetrahedra.items, seed, islands);
        }
    }
    return STATUS_OK;
}

static Status copy_through_maps(const SolidMesh *mesh, const Islands *islands, int island,
                                IntArray *map, SolidMesh *piece, IntArray *nodes)
{
    TRY(array_resize(map, mesh->tetrahedra.count));
    piece->tetrahedra.count = 0;
    for (int index = 0; index < mesh->tetrahedra.count; index++) {
        if (islands->of_tetrahedron.items[index] == island) {
            map->items[index] = piece->tetrahedra.count;
            TRY(array_push(&piece->tetrahedra, mesh->tetrahedra.items[index]));
        }
    }
    for (int side = 0; side < 4 * piece->tetrahedra.count; side++) {
        int *neighbour = &piece->tetrahedra.items[side / 4].neighbours[side % 4];
        *neighbour = *neighbour == NO_NEIGHBOUR ? NO_NEIGHBOUR : map->items[*neighbour];
    }
    TRY(array_copy(&piece->positions, &mesh->positions));
    TRY(solid_mesh_compact(piece, map));
    nodes->count = 0;
    for (int node = 0; node < map->count; node++) {
        TRY(map->items[node] >= 0 ? array_push(nodes, node) : STATUS_OK);
    }
    return STATUS_OK;
}

Status islands_copy(const SolidMesh *mesh, const Islands *islands, int island, SolidMesh *piece,
                    IntArray *nodes)
{
    IntArray map = {0};
    Status status = copy_through_maps(mesh, islands, island, &map, piece, nodes);
    array_free(&map);
    return status;
}
