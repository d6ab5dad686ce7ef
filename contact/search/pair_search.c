#include "contact/search/pair_search.h"

#include <assert.h>
#include <stdatomic.h>
#include <string.h>

#include "base/os/memory.h"
#include "contact/search/links.h"
#include "contact/search/rows.h"

enum {
    PATCHES_PER_CHUNK = 16
};

/* m: farther than any link has room for, and its square is still a float. */
static const float UNKNOWN_DRIFT = 1e18F;

typedef struct Pass {
    PairSearch *search;
    SweptPoints move;
    atomic_int escaped; /* how many patches have left their loose boxes */
    atomic_bool not_finite;
    int first_followed; /* of those that a loop takes */
    Contact *output;
} Pass;

static Status size_for_patches(PairSearch *search)
{
    int count = search->surfaces->patches.count;
    TRY(array_grow_zeroed(&search->moves, count));
    TRY(array_grow_zeroed(&search->changes, count));
    return array_grow_zeroed(&search->loose, count);
}

Status pair_search_init(PairSearch *search, const Surfaces *surfaces, Device *device, Pool *pool)
{
    search->surfaces = surfaces;
    search->pool = pool;
    search->still_grid.kernels.device = device;
    search->moving_grid.kernels.device = device;
    search->kernels = pair_kernels(cpu_widest_instructions());
    TRY(size_for_patches(search));
    for (int index = 0; index < surfaces->first_soft_patch; index++) {
        const Patch *patch = &surfaces->patches.items[index];
        const Vec3 *shape = surfaces->objects.items[patch->object].shape.items;
        PatchMove *move = &search->moves.items[index];
        PatchChange ignored;
        search->kernels->follow(patch, (const Vec3 *[]){shape, shape}, move, &ignored);
        search->loose.items[index] = (LooseBounds){.at = {move->bounds[0], move->bounds[1]}};
    }
    TRY(links_mark_still(search));
    return pair_search_reset(search);
}

void pair_search_free(PairSearch *search)
{
    for (int row = 0; row < search->rows.count; row++) {
        array_free(&search->rows.items[row].links, &search->rows.items[row].candidates);
    }
    for (int batch = 0; batch < search->batches.count; batch++) {
        array_free(&search->batches.items[batch].contacts, &search->batches.items[batch].found,
                   &search->batches.items[batch].links);
    }
    array_free(&search->rows, &search->batches, &search->moves, &search->changes, &search->loose,
               &search->moving, &search->followed, &search->extents);
    near_skin_free(&search->skin);
    morton_tree_free(&search->left);
    patch_grid_free(&search->still_grid);
    patch_grid_free(&search->moving_grid);
}

Status pair_search_reset(PairSearch *search)
{
    const Surfaces *surfaces = search->surfaces;
    search->remembers = false;
    search->moving_grid.refits_left = 0;
    search->moving.count = 0;
    for (int index = 0; index < surfaces->objects.count; index++) {
        const ContactObject *object = &surfaces->objects.items[index];
        for (int patch = 0; object->moves && patch < object->patch_count; patch++) {
            TRY(array_push(&search->moving, object->first_patch + patch));
        }
    }
    search->row_count = surfaces->patches.count - surfaces->first_soft_patch;
    TRY(size_for_patches(search));
    TRY(array_grow_zeroed(&search->rows, search->row_count));
    return array_grow_zeroed(&search->batches, search->row_count / ROWS_PER_BATCH + 1);
}

static void follow_patches(void *context, int first, int end)
{
    Pass *pass = context;
    PairSearch *search = pass->search;
    const Surfaces *surfaces = search->surfaces;
    bool finite = true;
    int escaped = 0;
    Bounds extents[2] = {NO_BOUNDS, NO_BOUNDS};
    const IntArray *followed = &search->followed;
    for (int entry = pass->first_followed + first; entry < pass->first_followed + end; entry++) {
        int index = followed->items[entry];
        int next = followed->items[int_min(entry + 2, followed->count - 1)];
        memory_prefetch(&surfaces->patches.items[next], offsetof(Patch, faces));
        memory_prefetch(&search->moves.items[next], sizeof(PatchMove));
        const Patch *patch = &surfaces->patches.items[index];
        int first_point = surfaces->objects.items[patch->object].first_point;
        const Vec3 *const points[2] = {pass->move.from + first_point, pass->move.to + first_point};
        PatchMove *move = &search->moves.items[index];
        finite &= search->kernels->follow(patch, points, move, &search->changes.items[index]);
        LooseBounds *loose = &search->loose.items[index];
        bool was_followed = search->remembers && loose->followed + 1 == search->number;
        loose->followed = search->number;
        loose->is_left = !was_followed || !bounds_hold(loose->at[0], move->bounds[0]) ||
                         !bounds_hold(loose->at[1], move->bounds[1]);
        escaped += loose->is_left;
        if (!was_followed) { /* any link that is left has measured it elsewhere */
            search->changes.items[index] = (PatchChange){.radii = {{UNKNOWN_DRIFT}}};
        }
        extents[0] = bounds_joined(extents[0], move->bounds[0]);
        extents[1] = bounds_joined(extents[1], move->bounds[1]);
    }
    memcpy(&search->extents.items[2 * (first / PATCHES_PER_CHUNK)], extents, sizeof extents);
    if (!finite) {
        pass->not_finite = true;
    }
    if (escaped > 0) {
        pass->escaped += escaped;
    }
}

/* Each batch is linked, if need be, and tested while its rows are in one core's cache. */
static void test_batch(void *context, int first, int end)
{
    Pass *pass = context;
    Batch *batch = batch_of_row(pass->search, first);
    batch->status = pass->escaped ? links_renew(pass->search, first, end) : STATUS_OK;
    if (batch->status == STATUS_OK) {
        batch->status = rows_test(pass->search, &pass->move, first, end, batch);
    }
}

/* Any batch may touch a row, so this waits until all have been tested. */
static void note_touches(const PairSearch *search, const ContactArray *contacts)
{
    for (int end = 0; end < 2 * contacts->count; end++) {
        int patch = key_patch(contacts->items[end / 2].key, end % 2);
        int row = patch - search->surfaces->first_soft_patch;
        atomic_bool *touches = row >= 0 ? &search->rows.items[row].touches : NULL;
        if (touches && !atomic_load_explicit(touches, memory_order_relaxed)) {
            atomic_store_explicit(touches, true, memory_order_relaxed);
        }
    }
}

static void write_batch(void *context, int first, int end)
{
    const Pass *pass = context;
    for (int row = first; row < end; row += ROWS_PER_BATCH) {
        const Batch *batch = batch_of_row(pass->search, row);
        if (batch->contacts.count > 0) {
            memcpy(pass->output + batch->first_contact, batch->contacts.items,
                   (size_t)batch->contacts.count * sizeof(Contact));
            note_touches(pass->search, &batch->contacts);
        }
    }
}

static Status apply(Pass *pass, ContactArray *contacts)
{
    PairSearch *search = pass->search;
    int64_t total = 0;
    for (int row = 0; row < search->row_count; row += ROWS_PER_BATCH) {
        Batch *batch = batch_of_row(search, row);
        TRY(batch->status);
        batch->first_contact = (int)total;
        total += batch->contacts.count;
    }
    TRY(array_resize(contacts, total));
    pass->output = contacts->items;
    if (total > 0) {
        pool_run(search->pool, search->row_count, 4 * ROWS_PER_BATCH, write_batch, pass);
    }
    return STATUS_OK;
}

/* Those that are listed from `first` on. */
static Status follow_listed(Pass *pass, int first)
{
    PairSearch *search = pass->search;
    int count = search->followed.count - first;
    pass->first_followed = first;
    TRY(array_resize(&search->extents,
                     2 * ((count + PATCHES_PER_CHUNK - 1LL) / PATCHES_PER_CHUNK)));
    pool_run(search->pool, count, PATCHES_PER_CHUNK, follow_patches, pass);
    return pass->not_finite ? STATUS_FAILED : STATUS_OK;
}

static Status follow_all_in_reach(Pass *pass)
{
    PairSearch *search = pass->search;
    search->number++;
    search->followed.count = 0;
    TRY(array_append(&search->followed, search->moving.items, search->row_count));
    TRY(follow_listed(pass, 0));
    if (search->moving.count == search->row_count) {
        return STATUS_OK;
    }
    Bounds reach[2] = {NO_BOUNDS, NO_BOUNDS};
    for (int index = 0; index < search->extents.count; index++) {
        reach[index % 2] =
            bounds_joined(reach[index % 2],
                          bounds_grown(search->extents.items[index], search->surfaces->thickest));
    }
    TRY(near_skin_find(&search->skin, search->pool, &pass->move, reach,
                       search->moving.items + search->row_count,
                       search->moving.count - search->row_count, &search->followed));
    return follow_listed(pass, search->row_count);
}

static Status run_passes(Pass *pass, ContactArray *contacts)
{
    PairSearch *search = pass->search;
    TRY(follow_all_in_reach(pass));
    TRY(pass->escaped ? links_mark_moving(search, pass->escaped) : STATUS_OK);
    pool_run(search->pool, search->row_count, ROWS_PER_BATCH, test_batch, pass);
    return apply(pass, contacts);
}

static Status run(PairSearch *search, SweptPoints move, ContactArray *contacts)
{
    Pass pass = {.search = search, .move = move};
    Status status = run_passes(&pass, contacts);
    search->remembers = status == STATUS_OK;
    return status;
}

Status pair_search_run(PairSearch *search, const Vec3 *from, const Vec3 *to, double reach,
                       ContactArray *contacts)
{
    assert(reach <= 1);
    return run(search, (SweptPoints){search->surfaces, from, to, reach, false}, contacts);
}

/* A search that remembers nothing cannot tell what touched, and sweeps in full. */
Status pair_search_glance(PairSearch *search, const Vec3 *from, const Vec3 *to,
                          ContactArray *contacts)
{
    return run(search, (SweptPoints){search->surfaces, from, to, 1, search->remembers}, contacts);
}
