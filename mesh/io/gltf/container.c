/* Finds a glTF file's JSON, and checks that this reader can do the file justice. */
#include <string.h>

#include "base/text_file.h"
#include "mesh/io/gltf/reader.h"

enum {
    WORD_BYTES = 4,
    GLB_VERSION = 2,
    GLB_HEADER_BYTES = 3 * WORD_BYTES,
    CHUNK_HEADER_BYTES = 2 * WORD_BYTES,
};

uint32_t gltf_little_endian(const uint8_t *bytes, int count)
{
    uint32_t value = 0;
    for (int byte = count - 1; byte >= 0; byte--) {
        value = value << 8 | bytes[byte];
    }
    return value;
}

static Status fail_cut_short(const GltfReader *reader, int bytes, int64_t needed)
{
    return FAIL(reader->error, STATUS_BAD_INPUT,
                "%s: is cut short: it has %d bytes, and needs %lld", reader->path, bytes,
                (long long)needed);
}

static Status find_chunks(GltfReader *reader, GltfBytes file, GltfBytes *json)
{
    if (file.count < GLB_HEADER_BYTES) {
        return fail_cut_short(reader, file.count, GLB_HEADER_BYTES);
    }
    uint32_t version = gltf_little_endian(file.start + WORD_BYTES, WORD_BYTES);
    if (version != GLB_VERSION) {
        return FAIL(reader->error, STATUS_BAD_INPUT, "%s: is glTF %u; export it as glTF 2.0",
                    reader->path, version);
    }
    int64_t length = gltf_little_endian(file.start + 2 * WORD_BYTES, WORD_BYTES);
    if (length > file.count) {
        return fail_cut_short(reader, file.count, length);
    }
    *json = (GltfBytes){0};
    for (int64_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length;) {
        const uint8_t *header = file.start + at;
        int64_t size = gltf_little_endian(header, WORD_BYTES);
        at += CHUNK_HEADER_BYTES + size;
        if (at > file.count) {
            return fail_cut_short(reader, file.count, at);
        }
        GltfBytes chunk = {header + CHUNK_HEADER_BYTES, (int)size};
        if (!json->start && memcmp(header + WORD_BYTES, "JSON", WORD_BYTES) == 0) {
            *json = chunk;
        } else if (!reader->binary_chunk.start &&
                   memcmp(header + WORD_BYTES, "BIN", WORD_BYTES) == 0) {
            reader->binary_chunk = chunk;
        }
    }
    return json->start
               ? STATUS_OK
               : FAIL(reader->error, STATUS_BAD_INPUT, "%s: has no JSON chunk", reader->path);
}

static Status parse_json(GltfReader *reader, const CharArray *bytes)
{
    SCRATCH CharArray text = {0};
    GltfBytes json = {(const uint8_t *)bytes->items, bytes->count};
    if (bytes->count >= WORD_BYTES && memcmp(bytes->items, "glTF", WORD_BYTES) == 0) {
        TRY(find_chunks(reader, json, &json));
    }
    TRY(array_append(&text, (const char *)json.start, json.count));
    TRY(text_decode(&text, reader->path, reader->error));
    return document_parse(&reader->document, reader->path, text.items, reader->error);
}

static Status check_version(const Field *root)
{
    TRY(field_require(root, "asset"));
    Field asset = field_member(root, "asset");
    const char *version = "";
    TRY(field_require(&asset, "version"));
    TRY(field_text(&asset, "version", &version));
    if (strncmp(version, "2.", 2) != 0) {
        return FIELD_FAIL(&asset, "is of glTF %.20s; export it as glTF 2.0", version);
    }
    const char *least = "2.0";
    TRY(field_text(&asset, "minVersion", &least));
    return strcmp(least, "2.0") == 0
               ? STATUS_OK
               : FIELD_FAIL(&asset, "needs glTF %.20s; export it as glTF 2.0", least);
}

/* Quantized meshes are read, and the rest change only how a surface looks. */
static bool can_be_required(const char *extension)
{
    static const char *const PARTS[] = {
        "KHR_mesh_quantization", "_materials_", "_texture_", "_lights_", "_techniques_", "KHR_xmp"};
    for (int part = 0; part < ARRAY_LENGTH(PARTS); part++) {
        if (strstr(extension, PARTS[part])) {
            return true;
        }
    }
    return false;
}

static Status check_extensions(const Field *root)
{
    Field list = field_member(root, "extensionsRequired");
    int count = 0;
    TRY(gltf_list(&list, &count));
    for (int index = 0; index < count; index++) {
        const char *name = json_string_value(json_array_get(list.value, index));
        if (!name) {
            return FIELD_FAIL(&list, "must be a list of names");
        }
        if (!can_be_required(name)) {
            return FIELD_FAIL(&list, "pleat does not read %.100s; export the file without it",
                              name);
        }
    }
    return STATUS_OK;
}

Status gltf_open(GltfReader *reader, const CharArray *bytes)
{
    static const char *const KEYS[GLTF_LISTS] = {
        [GLTF_ACCESSORS] = "accessors", [GLTF_ANIMATIONS] = "animations",
        [GLTF_BUFFERS] = "buffers",     [GLTF_BUFFER_VIEWS] = "bufferViews",
        [GLTF_MESHES] = "meshes",       [GLTF_NODES] = "nodes",
        [GLTF_SCENES] = "scenes",       [GLTF_SKINS] = "skins",
    };
    TRY(parse_json(reader, bytes));
    reader->root = field_root(&reader->document, reader->document.root, reader->error);
    TRY(check_version(&reader->root));
    TRY(check_extensions(&reader->root));
    int counts[GLTF_LISTS] = {0};
    for (int list = 0; list < GLTF_LISTS; list++) {
        reader->lists[list] = field_member(&reader->root, KEYS[list]);
        TRY(gltf_list(&reader->lists[list], &counts[list]));
    }
    TRY(array_resize_zeroed(&reader->buffers, counts[GLTF_BUFFERS]));
    TRY(array_resize_zeroed(&reader->nodes, counts[GLTF_NODES]));
    for (int skin = 0; skin < counts[GLTF_SKINS]; skin++) {
        TRY(array_push(&reader->skin_joints, GLTF_NONE));
    }
    return STATUS_OK;
}
