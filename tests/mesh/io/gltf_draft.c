#include "tests/mesh/io/gltf_draft.h"

#include <string.h>

#include "base/text/text.h"

static void pad(CharArray *bytes, char filler)
{
    while (bytes->count % 4 != 0) {
        assert_ok(array_push(bytes, filler));
    }
}

void draft_view(GltfDraft *draft, const void *bytes, size_t count, const char *keys)
{
    assert_ok(text_format(&draft->views, "%s{'buffer': 0, 'byteOffset': %d, 'byteLength': %zu%s}",
                          draft->view_count++ ? ", " : "", draft->binary.count, count, keys));
    assert_ok(array_append(&draft->binary, (const char *)bytes, count));
    pad(&draft->binary, '\0');
}

void draft_accessor(GltfDraft *draft, const char *keys)
{
    assert_ok(text_format(&draft->accessors, "%s{%s}", draft->accessors.count ? ", " : "", keys));
}

void draft_numbers(GltfDraft *draft, const char *type, int component, bool is_normalized,
                   const void *bytes, size_t count)
{
    size_t width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : (size_t)(type[3] - '0');
    size_t size = component < SHORTS ? 1 : component < UNSIGNED_INTS ? 2 : 4;
    Error keys;
    error_write(&keys,
                "'bufferView': %d, 'type': '%s', 'componentType': %d, 'count': %zu, "
                "'normalized': %s",
                draft->view_count, type, component, count / (width * size),
                is_normalized ? "true" : "false");
    draft_view(draft, bytes, count, "");
    draft_accessor(draft, keys.message);
}

static void append_word(CharArray *bytes, uint32_t word)
{
    for (int shift = 0; shift < 32; shift += 8) {
        assert_ok(array_push(bytes, (char)(word >> shift)));
    }
}

static void append_chunk(CharArray *bytes, const char type[4], CharArray *chunk)
{
    append_word(bytes, chunk->count);
    assert_ok(array_append(bytes, type, 4));
    assert_ok(array_append(bytes, chunk->items, chunk->count));
    array_free(chunk);
}

CharArray draft_pack(GltfDraft *draft, const char *keys)
{
    CharArray json = {0};
    assert_ok(text_format(&json,
                          "{'asset': {'version': '2.0'}, 'buffers': [{'byteLength': %d}], "
                          "'bufferViews': [%s], 'accessors': [%s], %s}",
                          draft->binary.count, draft->views.items, draft->accessors.items, keys));
    for (char *quote = strchr(json.items, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    pad(&json, ' ');
    CharArray bytes = {0};
    assert_ok(text_append(&bytes, "glTF"));
    append_word(&bytes, 2);
    append_word(&bytes, 28 + json.count + draft->binary.count);
    append_chunk(&bytes, "JSON", &json);
    append_chunk(&bytes, "BIN", &draft->binary);
    array_free(&draft->views);
    array_free(&draft->accessors);
    draft->view_count = 0;
    return bytes;
}

Status draft_parse(GltfDraft *draft, const char *keys, const GltfAnimation *animation,
                   GltfFile *file, Error *error)
{
    CharArray bytes = draft_pack(draft, keys);
    Status status = gltf_parse(&bytes, "a.glb", animation, file, error);
    array_free(&bytes);
    return status;
}

GltfFile draft_read(GltfDraft *draft, const char *keys)
{
    GltfFile file = {0};
    Error error = {0};
    const GltfAnimation *first = strstr(keys, "'animations'") ? &(GltfAnimation){0} : NULL;
    if (draft_parse(draft, keys, first, &file, &error) != STATUS_OK) {
        fail_msg("%s", error.message);
    }
    assert_true(character_is_valid(&file.character));
    return file;
}
