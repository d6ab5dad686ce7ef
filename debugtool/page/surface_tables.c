/* Plain arrays as a mesh's tables, by way of a Mesh that has only what a page stores. */
#include "base/sort.h"
#include "debugtool/page/page.h"

typedef struct PlainMesh {
    const Surface *surface;
    const Vec3 *rests;
    const int *pins;
    Mesh mesh; /* has no holes */
    Vec2Array uvs;
    IntArray node_verts; /* the slot of one Vert of each Node, or -1 */
    KeyedArray sorted;
} PlainMesh;

static Status add_nodes(PlainMesh *plain)
{
    const Vec3Array *positions = &plain->surface->positions;
    for (int i = 0; i < positions->count; i++) {
        Handle handle;
        TRY(arena_insert(&plain->mesh.nodes, &handle));
        *(Node *)arena_get(&plain->mesh.nodes, handle) =
            (Node){.position = positions->items[i], .pin = plain->pins ? plain->pins[i] : NO_PIN};
        TRY(array_push(&plain->node_verts, -1));
    }
    return STATUS_OK;
}

static Status add_vert(PlainMesh *plain, int position, Vec2 uv)
{
    Handle handle;
    TRY(arena_insert(&plain->mesh.verts, &handle));
    *(Vert *)arena_get(&plain->mesh.verts, handle) = (Vert){
        .node = mesh_node_from(&plain->mesh, (uint32_t)position), .rest = plain->rests[position]};
    plain->node_verts.items[position] = (int)handle.index;
    return array_push(&plain->uvs, uv);
}

static Status add_edge(PlainMesh *plain, int from, int to)
{
    Handle handle;
    TRY(arena_insert(&plain->mesh.edges, &handle));
    *(Edge *)arena_get(&plain->mesh.edges, handle) =
        (Edge){.verts = {mesh_vert_from(&plain->mesh, (uint32_t)from),
                         mesh_vert_from(&plain->mesh, (uint32_t)to)}};
    return STATUS_OK;
}

static Face *face_at(const PlainMesh *plain, int slot)
{
    return mesh_face(&plain->mesh, mesh_face_from(&plain->mesh, (uint32_t)slot));
}

/* A Vert for each pair of a UV and a position that a corner has. */
static Status add_faces_and_verts(PlainMesh *plain)
{
    const Surface *surface = plain->surface;
    bool has_uvs = surface->face_uvs.count > 0;
    for (int face = 0; face < surface->faces.count; face++) {
        TRY(arena_insert(&plain->mesh.faces, &(Handle){0}));
        for (int k = 0; k < 3; k++) {
            uint64_t uv = has_uvs ? (uint64_t)surface->face_uvs.items[face].corners[k] : 0;
            uint32_t position = (uint32_t)surface->faces.items[face].corners[k];
            TRY(array_push(&plain->sorted, (Keyed){uv << 32 | position, 3 * face + k}));
        }
    }
    TRY(sort_keyed(&plain->sorted));
    for (int i = 0; i < plain->sorted.count; i++) {
        Keyed corner = plain->sorted.items[i];
        if (i == 0 || corner.key != plain->sorted.items[i - 1].key) {
            Vec2 uv = has_uvs ? surface->uvs.items[corner.key >> 32] : vec2(0, 0);
            TRY(add_vert(plain, (int)(uint32_t)corner.key, uv));
        }
        face_at(plain, corner.value / 3)->verts[corner.value % 3] =
            mesh_vert_from(&plain->mesh, (uint32_t)plain->mesh.verts.count - 1);
    }
    return STATUS_OK;
}

static Status add_face_edges(PlainMesh *plain)
{
    plain->sorted.count = 0;
    for (int face = 0; face < plain->mesh.faces.count; face++) {
        const VertHandle *verts = face_at(plain, face)->verts;
        for (int k = 0; k < 3; k++) {
            uint64_t key = pair_key((int)verts[k].index, (int)verts[(k + 1) % 3].index);
            TRY(array_push(&plain->sorted, (Keyed){key, 0}));
        }
    }
    TRY(sort_keyed(&plain->sorted));
    for (int i = 0; i < plain->sorted.count; i = keyed_run_end(&plain->sorted, i)) {
        uint64_t key = plain->sorted.items[i].key;
        TRY(add_edge(plain, (int)(key >> 32), (int)(uint32_t)key));
    }
    return STATUS_OK;
}

static Status add_threads(PlainMesh *plain)
{
    const SegmentArray *threads = &plain->surface->threads;
    const int *verts = plain->node_verts.items;
    for (int i = 0; i < threads->count; i++) {
        const int *ends = threads->items[i].ends;
        for (int k = 0; k < 2; k++) {
            if (verts[ends[k]] < 0) {
                TRY(add_vert(plain, ends[k], vec2(NAN, NAN)));
            }
        }
        TRY(add_edge(plain, verts[ends[0]], verts[ends[1]]));
    }
    return STATUS_OK;
}

static Status build_and_put(PlainMesh *plain, Page *page, int object)
{
    TRY(add_nodes(plain));
    TRY(add_faces_and_verts(plain));
    TRY(add_face_edges(plain));
    TRY(add_threads(plain));
    const Vec2 *uvs = plain->surface->face_uvs.count > 0 ? plain->uvs.items : NULL;
    return page_put_mesh(page, &(PageMesh){object, &plain->mesh, uvs, false}, NULL);
}

Status page_put_surface(Page *page, int object, const Surface *surface, const Vec3 *rests,
                        const int *pins)
{
    PlainMesh plain = {surface, rests, pins, .mesh = mesh_make()};
    Status status = build_and_put(&plain, page, object);
    mesh_free(&plain.mesh);
    array_free(&plain.uvs, &plain.node_verts, &plain.sorted);
    return status;
}
