#include "mesh/tetrahedra/islands.h"

enum {
    WORD_BITS = 64,
    FETCH_AHEAD = 16 /* tetrahedra: about as many as are searched while memory answers */
};

void islands_free(Islands *islands)
{
    array_free(&islands->of_tetrahedron);
    for (int side = 0; side < 2; side++) {
        array_free(&islands->searches[side].visited);
        array_free(&islands->searches[side].queue);
    }
    *islands = (Islands){0};
}

/* Bit 0 is NO_NEIGHBOUR's, and always set, so that a visit needs no branch. */
static inline unsigned bit_of(int tetrahedron)
{
    return (unsigned)(tetrahedron + 1);
}

static inline bool has_visited(const IslandSearch *search, int tetrahedron)
{
    unsigned bit = bit_of(tetrahedron);
    return search->visited.items[bit / WORD_BITS] >> bit % WORD_BITS & 1;
}

/* Queues those that are new. */
static inline void visit(IslandSearch *search, const int *tetrahedra, int count)
{
    uint64_t *visited = search->visited.items;
    int *queue = search->queue.items;
    int end = search->queue.count;
    for (int index = 0; index < count; index++) {
        unsigned bit = bit_of(tetrahedra[index]);
        uint64_t word = visited[bit / WORD_BITS];
        visited[bit / WORD_BITS] = word | (uint64_t)1 << bit % WORD_BITS;
        queue[end] = tetrahedra[index];
        end += (int)(~word >> bit % WORD_BITS & 1);
    }
    search->queue.count = end;
}

static inline bool has_run_out(const IslandSearch *search)
{
    return search->next == search->queue.count;
}

/* Gives the tetrahedron whose neighbours it has visited. A queue, unlike a stack, tells which
 * tetrahedra to fetch ahead. */
static inline int search_step(IslandSearch *search, const SolidMesh *mesh)
{
    const Tetrahedron *tetrahedra = mesh->tetrahedra.items;
    int ahead = search->queue.items[int_min(search->next + FETCH_AHEAD, search->queue.count - 1)];
    int tetrahedron = search->queue.items[search->next++];
    __builtin_prefetch(tetrahedra[ahead].neighbours);
    visit(search, tetrahedra[tetrahedron].neighbours, 4);
    return tetrahedron;
}

/* In time with what it visited, not with the mesh. */
static void search_clear(IslandSearch *search)
{
    for (int index = 0; index < search->queue.count; index++) {
        search->visited.items[bit_of(search->queue.items[index]) / WORD_BITS] = 0;
    }
    search->visited.items[0] = 1;
    search->queue.count = 0;
    search->next = 0;
}

/* Of the search's queue, from `first` on. */
static void add_island(Islands *islands, const IslandSearch *search, int first)
{
    for (int index = first; index < search->queue.count; index++) {
        islands->of_tetrahedron.items[search->queue.items[index]] = islands->numbers;
    }
    islands->numbers++;
    islands->count++;
}

Status islands_find(const SolidMesh *mesh, Islands *islands)
{
    int count = mesh->tetrahedra.count;
    TRY(array_resize(&islands->of_tetrahedron, count));
    for (int side = 0; side < 2; side++) {
        TRY(array_reserve(&islands->searches[side].queue, count + 1));
        TRY(array_resize_zeroed(&islands->searches[side].visited, count / WORD_BITS + 1));
        search_clear(&islands->searches[side]);
    }
    IslandSearch *search = &islands->searches[0];
    islands->count = 0;
    islands->numbers = 0;
    for (int seed = 0; seed < count; seed++) {
        if (!has_visited(search, seed)) {
            int first = search->queue.count;
            for (visit(search, &seed, 1); !has_run_out(search);) {
                search_step(search, mesh);
            }
            add_island(islands, search, first);
        }
    }
    search_clear(search);
    return STATUS_OK;
}

/* Searches from both in turn (Even and Shiloach 1981). Unless they meet, the one that runs out has
 * found a new island. */
static void part_unless_joined(const SolidMesh *mesh, Islands *islands, int first, int second)
{
    IslandSearch *searches = islands->searches;
    visit(&searches[0], &first, 1);
    visit(&searches[1], &second, 1);
    for (int turn = 0; !has_visited(&searches[!turn], search_step(&searches[turn], mesh));
         turn = !turn) {
        if (has_run_out(&searches[turn])) {
            add_island(islands, &searches[turn], 0);
            break;
        }
    }
    search_clear(&searches[0]);
    search_clear(&searches[1]);
}

void islands_remove(SolidMesh *mesh, Islands *islands, int tetrahedron)
{
    int *island_of = islands->of_tetrahedron.items;
    int last = --islands->of_tetrahedron.count;
    int around[4];
    int count = 0;
    for (int side = 0; side < 4; side++) {
        int neighbour = mesh->tetrahedra.items[tetrahedron].neighbours[side];
        around[count] = neighbour == last ? tetrahedron : neighbour;
        count += neighbour != NO_NEIGHBOUR;
    }
    solid_mesh_remove(mesh, tetrahedron);
    island_of[tetrahedron] = island_of[last];
    islands->count -= count == 0;
    for (int later = 1; later < count; later++) {
        for (int earlier = 0; earlier < later; earlier++) {
            if (island_of[around[earlier]] == island_of[around[later]]) {
                part_unless_joined(mesh, islands, around[earlier], around[later]);
            }
        }
    }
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
