/* The most that pleat takes in. Each is far above real work, and is checked before the memory or
 * time that it guards is spent. docs/limits.md lists them. */
#pragma once

enum {
    MESH_FILE_BYTES_LIMIT = 1024 << 20,
    /* Of a scene or a pattern. Real ones have under a megabyte. */
    JSON_FILE_BYTES_LIMIT = 32 << 20,
    JSON_DEPTH_LIMIT = 100,
    /* A value takes 40 bytes, and a list or an object up to 230, however short its text. */
    JSON_VALUE_LIMIT = 10000000,
    JSON_CONTAINER_LIMIT = 1000000,
    /* Of one mesh that is read: triangles; and positions, UVs and threads, each. */
    INPUT_FACE_LIMIT = 10000000,
    INPUT_ITEM_LIMIT = 3 * INPUT_FACE_LIMIT,
};
