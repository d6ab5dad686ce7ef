/* Ties points to tetrahedra, so that they can follow a solid as it deforms. */
#pragma once

#include "mesh/tetrahedra/solid_mesh.h"

/* The weights sum to 1 and give the point exactly. Some are negative for a point outside the
 * solid, which is tied to the nearest tetrahedron. */
typedef struct Embedding {
    int tetrahedron;
    double weights[4];
} Embedding;

typedef ARRAY(Embedding) EmbeddingArray;

/* Replaces `embeddings` with one for each point. The mesh must be valid, and the points finite. */
Status embed_points(const SolidMesh *mesh, const Vec3Array *points, EmbeddingArray *embeddings);

/* Interpolates a position or a velocity, given one for each node. The mesh may have cracked. */
static inline Vec3 embedded_value(const SolidMesh *mesh, const Embedding *embedding,
                                  const Vec3 *values)
{
    const int *nodes = mesh->tetrahedra.items[embedding->tetrahedron].nodes;
    Vec3 sum = {0};
    for (int corner = 0; corner < 4; corner++) {
        sum = vec3_add_scaled(sum, values[nodes[corner]], embedding->weights[corner]);
    }
    return sum;
}
