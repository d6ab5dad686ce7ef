#include "mesh/tetrahedra/islands.h"

enum {
    WORD_BITS = 64,
    FETCH_AHEAD = 16 /* tetrahedra: about as many as are searched while memory answers */
};

void islands_free(Islands *islands)
{
    array_free(&islands->of_tetrahedron);
    for (int side = 0; side < 2; side++) {
        array_free(&islands->searches[side].visited, &islands->searches[side].queue);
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
        islands->of_tetrahedron.items[search->queue.items[index]] = islands->count;
    }
    islands->count++;
}

/* They are kept from one call to the next. */
static Status prepare_searches(Islands *islands, int count)
{
    for (int side = 0; side < 2; side++) {
        IslandSearch *search = &islands->searches[side];
        TRY(array_reserve(&search->queue, count + 1));
        if (search->visited.count != count / WORD_BITS + 1) {
            TRY(array_resize_zeroed(&search->visited, count / WORD_BITS + 1));
            search_clear(search);
        }
    }
    return STATUS_OK;
}

Status islands_find(const SolidMesh *mesh, Islands *islands)
{
    int count = mesh->tetrahedra.count;
    TRY(array_resize(&islands->of_tetrahedron, count));
    TRY(prepare_searches(islands, count));
    IslandSearch *search = &islands->searches[0];
    islands->count = 0;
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

Status islands_remove(SolidMesh *mesh, Islands *islands, int tetrahedron, int side)
{
    int neighbour = mesh->tetrahedra.items[tetrahedron].neighbours[side];
    if (neighbour != NO_NEIGHBOUR) {
        TRY(prepare_searches(islands, mesh->tetrahedra.count));
        solid_mesh_detach(mesh, tetrahedron, side);
        part_unless_joined(mesh, islands, tetrahedron, neighbour);
    }
    return STATUS_OK;
}
