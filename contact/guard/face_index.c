#include "contact/guard/face_index.h"

#include "base/os/memory.h"
#include "mesh/adjacency.h"

enum {
    GONE = -1,
    FACES_PER_CHUNK = 512,
    BUILDING_COST = 32, /* of a face, in visits to one */
};

/* A cloth's Face slots have their places in a row, from `first`. */
typedef struct ClothPass {
    FaceIndex *index;
    int cloth;
    int first;
} ClothPass;

void face_index_free(FaceIndex *index)
{
    for (int cloth = 0; cloth < index->places.count; cloth++) {
        array_free(&index->places.items[cloth]);
    }
    array_free(&index->places, &index->faces);
    morton_tree_free(&index->tree);
}

void face_index_begin(FaceIndex *index, GuardedScene scene)
{
    index->scene = scene;
    index->is_built = false;
}

static inline Bounds read_face(const Mesh *mesh, int cloth, FaceHandle handle, IndexedFace *face)
{
    Vec3 corners[3];
    face->object = cloth;
    for (int corner = 0; corner < 3; corner++) {
        NodeHandle node = mesh_node_of(mesh, mesh_face(mesh, handle)->verts[corner]);
        face->nodes[corner] = node.index;
        corners[corner] = mesh_node(mesh, node)->position;
    }
    return bounds_of(corners, 3);
}

static void read_slots(void *context, int first, int end)
{
    const ClothPass *pass = context;
    FaceIndex *index = pass->index;
    const Mesh *mesh = index->scene.objects[pass->cloth].mesh;
    for (int slot = first; slot < end; slot++) {
        int place = pass->first + slot;
        FaceHandle handle = {(uint32_t)slot, mesh->faces.generations[slot]};
        bool is_face = mesh_has_face(mesh, handle);
        IndexedFace *face = &index->faces.items[place];
        face->object = GONE;
        index->places.items[pass->cloth].items[slot] = is_face ? place + 1 : 0;
        index->tree.items.items[place] = place;
        index->tree.boxes.items[place] =
            is_face
                ? float_box_around(read_face(mesh, pass->cloth, handle, face), index->tree.origin)
                : NO_BOX;
    }
}

static Status add_cloth(FaceIndex *index, int cloth)
{
    int slots = index->scene.objects[cloth].mesh->faces.slots;
    ClothPass pass = {index, cloth, index->faces.count};
    TRY(array_resize(&index->places.items[cloth], slots));
    TRY(array_resize(&index->faces, (int64_t)pass.first + slots));
    TRY(array_resize(&index->tree.boxes, index->faces.count));
    TRY(array_resize(&index->tree.items, index->faces.count));
    pool_run(index->pool, slots, FACES_PER_CHUNK, read_slots, &pass);
    return STATUS_OK;
}

static Status add_triangles(FaceIndex *index, int object)
{
    const TriangleArray *triangles =
        &index->scene.surfaces->objects.items[object].tessellation.faces;
    for (int triangle = 0; triangle < triangles->count; triangle++) {
        IndexedFace face = {.object = object};
        Vec3 corners[3];
        for (int corner = 0; corner < 3; corner++) {
            face.nodes[corner] = (uint32_t)triangles->items[triangle].corners[corner];
            corners[corner] = indexed_corner(index, &face, corner);
        }
        TRY(array_push(&index->faces, face));
        TRY(morton_tree_add(&index->tree, bounds_of(corners, 3), index->faces.count - 1));
    }
    return STATUS_OK;
}

static Status build(FaceIndex *index, Vec3 origin)
{
    index->is_built = false;
    index->tree.origin = origin;
    index->faces.count = 0;
    index->visits = 0;
    morton_tree_clear(&index->tree);
    int count = index->scene.surfaces->soft_count;
    TRY(array_grow_zeroed(&index->places, count));
    for (int object = 0; object < count; object++) {
        TRY((index->scene.objects[object].mesh ? add_cloth : add_triangles)(index, object));
    }
    TRY(morton_tree_pack(&index->tree));
    for (int leaf = 0; leaf < index->tree.leaves.count; leaf++) {
        IndexedFace *face = &index->faces.items[index->tree.leaves.items[leaf]];
        face->leaf = leaf;
        face->next = -1;
    }
    index->is_built = true;
    return STATUS_OK;
}

Status face_index_prepare(FaceIndex *index, Vec3 near)
{
    bool serves =
        index->is_built && index->visits <= (int64_t)BUILDING_COST * index->tree.leaves.count;
    return serves ? STATUS_OK : build(index, near);
}

Status face_index_find(const FaceIndex *index, Bounds bounds, FaceQuery *query)
{
    query->found.count = 0;
    query->hits.count = 0;
    TRY(morton_tree_find(&index->tree, bounds, &query->hits));
    FloatBox box = float_box_around(bounds, index->tree.origin);
    const IndexedFace *faces = index->faces.items;
    for (int hit = 0; hit < query->hits.count; hit++) {
        memory_prefetch(&faces[query->hits.items[hit]], 1);
        memory_prefetch(&index->tree.boxes.items[query->hits.items[hit]], 1);
    }
    for (int hit = 0; hit < query->hits.count; hit++) {
        for (int place = query->hits.items[hit]; place >= 0; place = faces[place].next) {
            if (faces[place].object != GONE &&
                float_boxes_overlap(&index->tree.boxes.items[place], &box)) {
                TRY(array_push(&query->found, place));
            }
            query->visits += faces[place].next >= 0;
        }
    }
    return STATUS_OK;
}

/* Gives its leaf, or -1 if it was not there. */
static int forget_face(FaceIndex *index, int cloth, FaceHandle handle)
{
    IntArray *places = &index->places.items[cloth];
    if ((int)handle.index >= places->count || places->items[handle.index] == 0) {
        return -1;
    }
    IndexedFace *face = &index->faces.items[places->items[handle.index] - 1];
    face->object = GONE;
    /* A leaf's first face stays, as the head of its list. */
    int place = places->items[handle.index] - 1;
    int first = index->tree.leaves.items[face->leaf];
    if (place != first) {
        int *link = &index->faces.items[first].next;
        for (; *link != place; index->visits++) {
            link = &index->faces.items[*link].next;
        }
        *link = face->next;
    }
    places->items[handle.index] = 0;
    return face->leaf;
}

/* Into its own leaf if it has one, and else into the one given. */
static Status enter_face(FaceIndex *index, int cloth, FaceHandle handle, int leaf)
{
    IntArray *places = &index->places.items[cloth];
    int own = forget_face(index, cloth, handle);
    IndexedFace face = {.leaf = own >= 0 ? own : leaf};
    int first = index->tree.leaves.items[face.leaf];
    face.next = index->faces.items[first].next;
    FloatBox box = float_box_around(
        read_face(index->scene.objects[cloth].mesh, cloth, handle, &face), index->tree.origin);
    TRY(array_grow_zeroed(places, handle.index + 1));
    TRY(array_push(&index->tree.boxes, box));
    TRY(array_push(&index->faces, face));
    index->faces.items[first].next = index->faces.count - 1;
    places->items[handle.index] = index->faces.count;
    morton_tree_widen(&index->tree, face.leaf, &box);
    return STATUS_OK;
}

/* A Face is itself unchanged when its Node moves, or its Vert passes to another Node. */
static Status enter_changed_faces(FaceIndex *index, int cloth, const Operation *operation,
                                  const MeshDiff *diff)
{
    const Mesh *mesh = index->scene.objects[cloth].mesh;
    if (operation->kind == OPERATION_MOVE || operation->kind == OPERATION_WELD) {
        FOR_EACH_FACE_SPOKE (mesh, operation->ends[operation->kind == OPERATION_WELD], spoke) {
            TRY(enter_face(index, cloth, spoke.face, 0));
        }
    } else if (operation->kind == OPERATION_COLLAPSE) {
        const IntArray *places = &index->places.items[cloth];
        FOR_EACH_FACE_SPOKE (mesh, operation->ends[1], spoke) {
            const uint32_t *nodes = index->faces.items[places->items[spoke.face.index] - 1].nodes;
            uint32_t removed = operation->ends[0].index;
            if (nodes[0] == removed || nodes[1] == removed || nodes[2] == removed) {
                TRY(enter_face(index, cloth, spoke.face, 0));
            }
        }
    } else {
        for (int face = 0; face < diff->changed.faces.count; face++) {
            TRY(enter_face(index, cloth, diff->changed.faces.items[face], 0));
        }
    }
    return STATUS_OK;
}

Status face_index_follow(FaceIndex *index, int cloth, const Operation *operation,
                         const MeshDiff *diff)
{
    if (!index->is_built) {
        return STATUS_OK;
    }
    int leaves[2] = {0};
    for (int face = 0; face < diff->removed.faces.count; face++) {
        leaves[1] = int_max(forget_face(index, cloth, diff->removed.faces.items[face]), 0);
        leaves[0] = face == 0 ? leaves[1] : leaves[0];
    }
    for (int face = 0; face < diff->added.faces.count; face++) {
        TRY(enter_face(index, cloth, diff->added.faces.items[face],
                       leaves[2 * face / diff->added.faces.count]));
    }
    return enter_changed_faces(index, cloth, operation, diff);
}
