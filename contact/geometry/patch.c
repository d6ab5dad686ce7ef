#include "contact/geometry/patch.h"

#include <string.h>

#include "base/sort.h"

typedef struct FaceLinks {
    int next[3]; /* around each side */
    int placed_neighbours;
    bool placed;
    int listed_by; /* one more than the last patch that had it on its frontier */
} FaceLinks;

typedef struct PointPlace {
    int listed_by; /* one more than the last patch that listed it; 0 until one owns it */
    int place;
} PointPlace;

typedef struct Cutter {
    const Tessellation *tessellation;
    ARRAY(FaceLinks) links;
    ARRAY(PointPlace) places;
    IntArray seeds; /* faces that were left on a frontier */
    int stamp;      /* one more than the number of the patch being cut */
    int frontier[3 * PATCH_WIDTH + 1];
    int frontier_count;
} Cutter;

void tessellation_free(Tessellation *tessellation)
{
    array_free(&tessellation->faces, &tessellation->areas, &tessellation->fans.starts,
               &tessellation->fans.faces);
}

Status tessellation_find_fans(Tessellation *tessellation)
{
    const TriangleArray *faces = &tessellation->faces;
    Fans *fans = &tessellation->fans;
    TRY(array_resize_zeroed(&fans->starts, tessellation->point_count + 1LL));
    TRY(array_resize(&fans->faces, 3LL * faces->count));
    int *cursors = fans->starts.items + 1;
    for (int face = 0; face < faces->count; face++) {
        for (int corner = 0; corner < 3; corner++) {
            cursors[faces->items[face].corners[corner]]++;
        }
    }
    lengths_to_cursors(&fans->starts);
    for (int face = 0; face < faces->count; face++) {
        for (int corner = 0; corner < 3; corner++) {
            fans->faces.items[cursors[faces->items[face].corners[corner]]++] = face;
        }
    }
    return STATUS_OK;
}

/* The face after `face` among those with its side `side`, going round; itself if it is alone. */
static int tessellation_next_face(const Tessellation *tessellation, int face, int side)
{
    const int *corners = tessellation->faces.items[face].corners;
    const int *starts = tessellation->fans.starts.items;
    int hub = corners[side];
    int tip = corners[(side + 1) % 3];
    /* Look through the smaller fan: the pole of a collider may have thousands of faces. */
    if (fan_size(tessellation, hub) > fan_size(tessellation, tip)) {
        hub = tip;
        tip = corners[side];
    }
    uint32_t nearest = UINT32_MAX; /* how far on, less one; earlier faces wrap round */
    for (int entry = starts[hub]; entry < starts[hub + 1]; entry++) {
        int other = tessellation->fans.faces.items[entry];
        uint32_t onward = (uint32_t)(other - face - 1);
        onward |= (uint32_t)triangle_has(&tessellation->faces.items[other], tip) - 1;
        nearest = onward < nearest ? onward : nearest;
    }
    return (int)(nearest + (uint32_t)face + 1);
}

/* Of the faces around an edge, the last owns it. */
static bool owns_side(const Cutter *cutter, int face, int side)
{
    return cutter->links.items[face].next[side] <= face;
}

static bool face_fits(const Cutter *cutter, const Patch *patch, int face)
{
    int points = patch->point_count;
    int edges = patch->edge_count;
    for (int corner = 0; corner < 3; corner++) {
        int point = cutter->tessellation->faces.items[face].corners[corner];
        points += cutter->places.items[point].listed_by != cutter->stamp;
        edges += owns_side(cutter, face, corner);
    }
    return points <= PATCH_WIDTH && edges <= PATCH_EDGES;
}

static float point_area(const Tessellation *tessellation, int point)
{
    const Fans *fans = &tessellation->fans;
    float area = 0;
    for (int entry = fans->starts.items[point]; entry < fans->starts.items[point + 1]; entry++) {
        area += tessellation->areas.items[fans->faces.items[entry]];
    }
    return area / 3;
}

static int list_point(Cutter *cutter, Patch *patch, int point)
{
    PointPlace *listed = &cutter->places.items[point];
    if (listed->listed_by != cutter->stamp) {
        int place = patch->point_count++;
        patch->points[place] = point;
        if (listed->listed_by == 0) {
            patch->own_points |= 1U << place;
            patch->point_areas[place] = point_area(cutter->tessellation, point);
        }
        *listed = (PointPlace){cutter->stamp, place};
    }
    return listed->place;
}

static void add_face(Cutter *cutter, Patch *patch, int face)
{
    const float *areas = cutter->tessellation->areas.items;
    uint8_t places[3];
    for (int corner = 0; corner < 3; corner++) {
        int point = cutter->tessellation->faces.items[face].corners[corner];
        places[corner] = (uint8_t)list_point(cutter, patch, point);
        patch->faces[corner][patch->face_count] = places[corner];
    }
    patch->face_areas[patch->face_count++] = areas[face];
    cutter->links.items[face].placed = true;
    for (int side = 0; side < 3; side++) {
        int next = cutter->links.items[face].next[side];
        if (owns_side(cutter, face, side)) {
            for (int corner = 0; corner < 3; corner++) {
                patch->edges[corner][patch->edge_count] = places[(side + corner) % 3];
            }
            float beside = next == face ? 0 : areas[next];
            patch->edge_areas[patch->edge_count++] = (areas[face] + beside) / 3;
        }
        FaceLinks *neighbour = &cutter->links.items[next];
        neighbour->placed_neighbours++;
        if (!neighbour->placed && neighbour->listed_by != cutter->stamp) {
            neighbour->listed_by = cutter->stamp;
            cutter->frontier[cutter->frontier_count++] = next;
        }
    }
}

/* The oldest face that fills a notch, or else the oldest: patches come out round, and leave few
 * scraps between them. */
static int take_from_frontier(Cutter *cutter)
{
    int best = 0;
    for (int entry = 0; entry < cutter->frontier_count; entry++) {
        if (cutter->links.items[cutter->frontier[entry]].placed_neighbours > 1) {
            best = entry;
            break;
        }
    }
    int face = cutter->frontier[best];
    cutter->frontier_count--;
    memmove(&cutter->frontier[best], &cutter->frontier[best + 1],
            (size_t)(cutter->frontier_count - best) * sizeof(int));
    return face;
}

static void pad_points(Patch *patch)
{
    for (int place = patch->point_count; place < PATCH_WIDTH; place++) {
        patch->points[place] = patch->points[0];
    }
}

static Status grow_patch(Cutter *cutter, int seed, Patch *patch)
{
    cutter->stamp++;
    add_face(cutter, patch, seed);
    while (cutter->frontier_count > 0 && patch->face_count < PATCH_WIDTH) {
        int face = take_from_frontier(cutter);
        if (face_fits(cutter, patch, face)) {
            add_face(cutter, patch, face);
        } else {
            TRY(array_push(&cutter->seeds, face));
        }
    }
    TRY(array_append(&cutter->seeds, cutter->frontier, cutter->frontier_count));
    cutter->frontier_count = 0;
    pad_points(patch);
    return STATUS_OK;
}

static Status link_faces(Cutter *cutter)
{
    const Tessellation *tessellation = cutter->tessellation;
    TRY(array_resize_zeroed(&cutter->places, tessellation->point_count));
    TRY(array_resize_zeroed(&cutter->links, tessellation->faces.count));
    for (int face = 0; face < tessellation->faces.count; face++) {
        FaceLinks *links = &cutter->links.items[face];
        for (int side = 0; side < 3; side++) {
            links->next[side] = tessellation_next_face(tessellation, face, side);
            links->placed_neighbours += links->next[side] == face; /* an outline is a wall too */
        }
    }
    return STATUS_OK;
}

static Status cut(Cutter *cutter, int object, PatchArray *patches)
{
    TRY(link_faces(cutter));
    int next_seed = 0;
    int next_face = 0;
    while (next_face < cutter->links.count) {
        int seed = next_seed < cutter->seeds.count ? cutter->seeds.items[next_seed++] : next_face++;
        if (!cutter->links.items[seed].placed) {
            TRY(array_push(patches, (Patch){.object = object}));
            TRY(grow_patch(cutter, seed, &patches->items[patches->count - 1]));
        }
    }
    return STATUS_OK;
}

Status patches_sort(PatchArray *patches, int first)
{
    SCRATCH KeyedArray order = {0};
    Patch *items = patches->items + first;
    for (int patch = 0; patch < patches->count - first; patch++) {
        TRY(array_push(&order, (Keyed){(uint64_t)items[patch].points[0], patch}));
    }
    TRY(sort_keyed(&order));
    for (int start = 0; start < order.count; start++) { /* in place, cycle by cycle */
        Patch displaced = items[start];
        int place = start;
        while (order.items[place].value != start) {
            int source = order.items[place].value;
            items[place] = items[source];
            order.items[place].value = place;
            place = source;
        }
        items[place] = displaced;
        order.items[place].value = place;
    }
    return STATUS_OK;
}

Status patches_cut(const Tessellation *tessellation, int object, PatchArray *patches)
{
    Cutter cutter = {.tessellation = tessellation};
    Status status = cut(&cutter, object, patches);
    array_free(&cutter.links, &cutter.places, &cutter.seeds);
    return status;
}

Status tessellation_complete(Tessellation *tessellation, const Vec3 *rest)
{
    TRY(array_resize(&tessellation->areas, tessellation->faces.count));
    for (int face = 0; face < tessellation->faces.count; face++) {
        const int *corners = tessellation->faces.items[face].corners;
        tessellation->areas.items[face] =
            (float)triangle_area(rest[corners[0]], rest[corners[1]], rest[corners[2]]);
    }
    return tessellation_find_fans(tessellation);
}

/* Takes edges from `*next` on, while each starts where the last one ended. */
static void grow_chain(Cutter *cutter, int *next, Patch *patch)
{
    const Tessellation *tessellation = cutter->tessellation;
    const Triangle *edges = tessellation->faces.items;
    cutter->stamp++;
    do {
        for (int end = 0; end < 3; end++) {
            patch->edges[end][patch->edge_count] =
                (uint8_t)list_point(cutter, patch, edges[*next].corners[end % 2]);
        }
        patch->edge_areas[patch->edge_count++] = tessellation->areas.items[(*next)++];
    } while (*next < tessellation->faces.count && patch->edge_count < PATCH_WIDTH - 1 &&
             edges[*next].corners[0] == edges[*next - 1].corners[1]);
    pad_points(patch);
}

Status patches_cut_edges(const Tessellation *tessellation, int object, PatchArray *patches)
{
    Cutter cutter = {.tessellation = tessellation};
    Status status = array_resize_zeroed(&cutter.places, tessellation->point_count);
    for (int next = 0; status == STATUS_OK && next < tessellation->faces.count;) {
        Patch patch = {.object = object};
        grow_chain(&cutter, &next, &patch);
        status = array_push(patches, patch);
    }
    array_free(&cutter.places);
    return status;
}
