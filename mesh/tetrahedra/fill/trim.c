#include "mesh/tetrahedra/fill/trim.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "mesh/tetrahedra/islands.h"

typedef struct Work {
    SolidMesh *mesh;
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

static Status remove_fragments(Work *work, double fragment)
{
    TRY(islands_find(work->mesh, &work->islands));
    TRY(array_resize_zeroed(&work->volumes, work->islands.count));
    const int *island_of = work->islands.of_tetrahedron.items;
    double largest = 0;
    for (int index = 0; index < work->mesh->tetrahedra.count; index++) {
        work->volumes.items[island_of[index]] += solid_mesh_volume_of(work->mesh, index);
        largest = larger(largest, work->volumes.items[island_of[index]]);
    }
    for (int index = 0; index < work->mesh->tetrahedra.count; index++) {
        work->doomed.items[index] =
            work->volumes.items[island_of[index]] < smaller(fragment, largest);
    }
    remove_doomed(work);
    return STATUS_OK;
}

Status trim(SolidMesh *mesh, double fragment)
{
    Work work = {.mesh = mesh};
    Status status = remove_pinches(&work);
    if (status == STATUS_OK) {
        status = remove_fragments(&work, fragment);
    }
    array_free(&work.doomed, &work.outer, &work.fans, &work.volumes, &work.sorted);
    islands_free(&work.islands);
    return status;
}
