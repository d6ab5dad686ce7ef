/* glTF 2.0, as .gltf or .glb: the triangles of its scene, and what moves them. */
#pragma once

#include "base/json/json.h"
#include "mesh/character/character.h"
#include "mesh/io/obj/obj.h"

/* A zeroed GltfFile is empty. */
typedef struct GltfFile {
    /* In the rest pose. Vertices that coincide and move alike are one position; UVs have v up. */
    ObjFile mesh;
    Character character;  /* whose vertices are those positions */
    IntArray position_of; /* for each vertex as the file lists them: by mesh, then by primitive */
    json_t *animations;   /* a list of their names, with null for one that has none */
} GltfFile;

/* Which animation becomes the character's clip. */
typedef struct GltfAnimation {
    const char *name;
    int index; /* counts if `name` is NULL */
} GltfAnimation;

/* Whether a path ends in ".glb" or ".gltf", in any case. */
bool gltf_is_path(const char *path);

void gltf_file_free(GltfFile *file);

/* Each fills an empty `file`, and leaves it empty on failure. `animation` may be NULL, for no clip.
 * Errors read "path:line: place: cause". gltf_parse looks for buffers beside `path`. */
Status gltf_read(const char *path, const GltfAnimation *animation, GltfFile *file, Error *error);
Status gltf_parse(const CharArray *bytes, const char *path, const GltfAnimation *animation,
                  GltfFile *file, Error *error);
