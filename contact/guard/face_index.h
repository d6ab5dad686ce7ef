/* Finds the soft objects' faces in a box, while some of them are being remeshed. */
#pragma once

#include "base/os/pool.h"
#include "contact/guard/guarded.h"
#include "mesh/diff.h"
#include "spatial/morton_tree.h"

typedef struct IndexedFace {
    int object;        /* negative once the face has gone or changed */
    uint32_t nodes[3]; /* a Mesh's Node slots, or the object's points */
    int leaf;          /* of the tree, which holds it */
    int next;          /* the next face in that leaf, or -1 */
} IndexedFace;

/* Each face that was there when it was built has a leaf of a tree. One that is new or has changed
 * is entered in the leaf of one that it replaces. Zero it, then set the pool. */
typedef struct FaceIndex {
    Pool *pool;
    GuardedScene scene;
    bool is_built;
    ARRAY(IndexedFace) faces;
    int64_t visits;         /* to later faces, which pay for building it again */
    ARRAY(IntArray) places; /* by cloth and Face slot: one more than its place in `faces`, or 0 */
    MortonTree tree;        /* its boxes are by face, later ones too */
} FaceIndex;

/* One thread's working memory. A zeroed FaceQuery is ready. */
typedef struct FaceQuery {
    IntArray found;
    IntArray hits;
    int64_t visits; /* the caller moves these to the index's */
} FaceQuery;

void face_index_free(FaceIndex *index);

/* Takes no time: the work is left to face_index_prepare. */
void face_index_begin(FaceIndex *index, GuardedScene scene);

/* After each operation on one of the meshes. */
Status face_index_follow(FaceIndex *index, int cloth, const Operation *operation,
                         const MeshDiff *diff);

/* Before questions. `near` is any point of the cloth. */
Status face_index_prepare(FaceIndex *index, Vec3 near);

/* Replaces the query's `found` with places in `faces`: of all that reach into `bounds`. Threads may
 * do this at once. */
Status face_index_find(const FaceIndex *index, Bounds bounds, FaceQuery *query);

static inline Vec3 indexed_corner(const FaceIndex *index, const IndexedFace *face, int corner)
{
    const GuardedObject *object = &index->scene.objects[face->object];
    uint32_t node = face->nodes[corner];
    return object->mesh ? ((const Node *)object->mesh->nodes.items)[node].position
                        : object->points.items[node];
}
