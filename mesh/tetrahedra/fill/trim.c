#include "mesh/tetrahedra/fill/trim.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "mesh/tetrahedra/islands.h"

/* In cells: a smaller island is a fragment of some part that the lattice could not follow. The
 * largest on a piece of the surface is measured in its own cubes, so a small piece can stay. */
static const double FRAGMENT_VOLUME = 0.5;

typedef struct Work {
    SolidMesh *mesh;
    const Shell *shell;
    const Octree *octree;
    ByteArray doomed; /* by tetrahedron */
    ByteArray outer;  /* by node: whether it is on the boundary */
    IntArray
        fans; /* sets of a tetrahedron's parts: those round one node or edge that share faces */
    DoubleArray volumes;
    KeyedArray sorted;
    Islands islands;
} Work;

/* A part of a tetrahedron is an edge, or a corner given twice. */
enum {
    PARTS = 10
};
static const int PART_ENDS[PARTS][2] = {{0, 0}, {1, 1}, {2, 2}, {3, 3}, {0, 1},
                                        {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};

static uint64_t part_key(const SolidMesh *mesh, int part)
{
    const int *nodes = mesh->tetrahedra.items[part / PARTS].nodes;
    return pair_key(nodes[PART_ENDS[part % PARTS][0]], nodes[PART_ENDS[part % PARTS][1]]);
}

/* Only a part whose nodes are on the boundary can be pinched. */
static Status sort_outer_parts(Work *work)
{
    const SolidMesh *mesh = work->mesh;
    TRY(solid_mesh_mark_boundary(mesh, &work->outer));
    work->sorted.count = 0;
    for (int part = 0; part < PARTS * mesh->tetrahedra.count; part++) {
        uint64_t key = part_key(mesh, part);
        if (work->outer.items[key >> 32] && work->outer.items[(uint32_t)key]) {
            TRY(array_push(&work->sorted, (Keyed){key, part / PARTS}));
        }
    }
    return sort_keyed(&work->sorted);
}

static bool are_neighbours(const SolidMesh *mesh, int tetrahedron, int other)
{
    const int *across = mesh->tetrahedra.items[tetrahedron].neighbours;
    return across[0] == other || across[1] == other || across[2] == other || across[3] == other;
}

/* The tetrahedra at one part should be one fan. Dooms all but the largest. */
static Status doom_lesser_fans(Work *work, const Keyed *around, int count)
{
    TRY(sets_reset(&work->fans, count));
    TRY(array_resize_zeroed(&work->volumes, count));
    for (int index = 0; index < count; index++) {
        if (work->doomed.items[around[index].value]) {
            return STATUS_OK; /* the next round sees what is left */
        }
        for (int other = 0; other < index; other++) {
            if (are_neighbours(work->mesh, around[index].value, around[other].value)) {
                sets_join(&work->fans, index, other);
            }
        }
    }
    int largest = 0;
    for (int index = 0; index < count; index++) {
        int fan = sets_find(&work->fans, index);
        work->volumes.items[fan] += solid_mesh_volume_of(work->mesh, around[index].value);
        largest = work->volumes.items[fan] > work->volumes.items[largest] ? fan : largest;
    }
    for (int index = 0; index < count; index++) {
        work->doomed.items[around[index].value] = sets_find(&work->fans, index) != largest;
    }
    return STATUS_OK;
}

/* From the last, so that the one that takes an index has been judged. */
static int remove_doomed(Work *work)
{
    int before = work->mesh->tetrahedra.count;
    for (int index = before - 1; index >= 0; index--) {
        if (work->doomed.items[index]) {
            solid_mesh_remove(work->mesh, index);
        }
    }
    return before - work->mesh->tetrahedra.count;
}

static Status remove_pinches(Work *work)
{
    do {
        TRY(array_resize_zeroed(&work->doomed, work->mesh->tetrahedra.count));
        TRY(sort_outer_parts(work));
        for (int first = 0, end = 0; first < work->sorted.count; first = end) {
            end = keyed_run_end(&work->sorted, first);
            TRY(doom_lesser_fans(work, &work->sorted.items[first], end - first));
        }
    } while (remove_doomed(work) > 0);
    return STATUS_OK;
}

/* By piece, a node of the largest island that lies along it, or -1. `outer` is up to date. */
static Status find_piece_nodes(Work *work, const int *island_of_node, IntArray *nodes)
{
    TRY(array_resize(nodes, work->shell->pieces.of_face.count));
    memset(nodes->items, -1, (size_t)nodes->count * sizeof(int));
    const double *volumes = work->volumes.items;
    for (int node = 0; node < work->outer.count; node++) {
        SurfacePoint nearest;
        if (work->outer.items[node] &&
            face_tree_nearest(&work->shell->faces, work->mesh->positions.items[node], INFINITY,
                              &nearest)) {
            int *best = &nodes->items[work->shell->pieces.of_face.items[nearest.face]];
            if (*best < 0 || volumes[island_of_node[node]] > volumes[island_of_node[*best]]) {
                *best = node;
            }
        }
    }
    return STATUS_OK;
}

/* Marks the islands that stay for the sake of their piece. */
static Status find_small_pieces(Work *work, ByteArray *stays)
{
    const SolidMesh *mesh = work->mesh;
    SCRATCH IntArray island_of_node = {0};
    SCRATCH IntArray nodes = {0};
    TRY(array_resize_zeroed(&island_of_node, mesh->positions.count));
    for (int corner = 0; corner < 4 * mesh->tetrahedra.count; corner++) {
        island_of_node.items[mesh->tetrahedra.items[corner / 4].nodes[corner % 4]] =
            work->islands.of_tetrahedron.items[corner / 4];
    }
    TRY(find_piece_nodes(work, island_of_node.items, &nodes));
    for (int piece = 0; piece < nodes.count; piece++) {
        int node = nodes.items[piece];
        if (node >= 0) {
            int island = island_of_node.items[node];
            double spacing = octree_spacing_at(work->octree, mesh->positions.items[node]);
            stays->items[island] |=
                work->volumes.items[island] >= FRAGMENT_VOLUME * pow(spacing, 3);
        }
    }
    return STATUS_OK;
}

static Status remove_fragments(Work *work)
{
    TRY(islands_find(work->mesh, &work->islands));
    TRY(array_resize_zeroed(&work->volumes, work->islands.count));
    const int *island_of = work->islands.of_tetrahedron.items;
    double largest = 0;
    for (int index = 0; index < work->mesh->tetrahedra.count; index++) {
        work->volumes.items[island_of[index]] += solid_mesh_volume_of(work->mesh, index);
        largest = larger(largest, work->volumes.items[island_of[index]]);
    }
    SCRATCH ByteArray stays = {0};
    TRY(array_resize_zeroed(&stays, work->islands.count));
    TRY(work->islands.count > 1 ? find_small_pieces(work, &stays) : STATUS_OK);
    double least = smaller(FRAGMENT_VOLUME * pow(work->octree->lattice->spacing, 3), largest);
    for (int index = 0; index < work->mesh->tetrahedra.count; index++) {
        int island = island_of[index];
        work->doomed.items[index] = work->volumes.items[island] < least && !stays.items[island];
    }
    remove_doomed(work);
    return STATUS_OK;
}

Status trim(SolidMesh *mesh, const Shell *shell, const Octree *octree)
{
    Work work = {.mesh = mesh, .shell = shell, .octree = octree};
    Status status = remove_pinches(&work);
    if (status == STATUS_OK) {
        status = remove_fragments(&work);
    }
    array_free(&work.doomed, &work.outer, &work.fans, &work.volumes, &work.sorted);
    islands_free(&work.islands);
    return status;
}
