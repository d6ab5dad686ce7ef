/* Builds small .glb files. JSON is written with ' for ". */
#pragma once

#include "mesh/io/gltf/gltf.h"
#include "tests/support/scratch.h"

enum {
    BYTES = 5120,
    UNSIGNED_BYTES = 5121,
    SHORTS = 5122,
    UNSIGNED_SHORTS = 5123,
    UNSIGNED_INTS = 5125,
    FLOATS = 5126,
};

/* A zeroed GltfDraft is empty. Views and accessors are numbered as they are added. */
typedef struct GltfDraft {
    CharArray binary;
    CharArray views;
    CharArray accessors;
    int view_count;
} GltfDraft;

/* `keys` are the view's others, each after a comma. */
void draft_view(GltfDraft *draft, const void *bytes, size_t count, const char *keys);
void draft_accessor(GltfDraft *draft, const char *keys);
/* A view, and an accessor to all of it. */
void draft_numbers(GltfDraft *draft, const char *type, int component, bool is_normalized,
                   const void *bytes, size_t count);

#define LITERAL(Type, ...) (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__})
#define DRAFT_FLOATS(draft, type, ...)                                                             \
    draft_numbers(draft, type, FLOATS, false, LITERAL(float, __VA_ARGS__))
#define DRAFT_BYTES(draft, type, ...)                                                              \
    draft_numbers(draft, type, UNSIGNED_BYTES, false, LITERAL(uint8_t, __VA_ARGS__))

/* Each frees the draft. `keys` are the file's other top-level keys. */
CharArray draft_pack(GltfDraft *draft, const char *keys);
Status draft_parse(GltfDraft *draft, const char *keys, const GltfAnimation *animation,
                   GltfFile *file, Error *error);
/* With its first animation, if `keys` has any. Fails the test if the file is refused. */
GltfFile draft_read(GltfDraft *draft, const char *keys);

#define assert_at(actual, x, y, z) assert_below(vec3_distance((actual), vec3(x, y, z)), 1e-6)
