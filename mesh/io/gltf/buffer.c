/* A glTF file's binary data: in its own chunk, in data URIs, or in files beside it. */
#include <string.h>

#include "base/limits.h"
#include "base/os/file.h"
#include "base/os/folder.h"
#include "base/text/text.h"
#include "mesh/io/gltf/reader.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

static const Range STRIDE_RANGE = {0, 252, NULL};

/* -1 if it is none of them. */
static int digit_value(const char *digits, char digit)
{
    const char *found = digit ? strchr(digits, digit) : NULL;
    return found ? (int)(found - digits) : -1;
}

/* RFC 2397, with the base64 of RFC 4648. */
static Status decode_data(const Field *uri, const char *text, CharArray *bytes)
{
    static const char MARK[] = ";base64,";
    const char *mark = strstr(text, MARK);
    if (!mark) {
        return FIELD_FAIL(uri, "must have its data in base64");
    }
    uint32_t bits = 0;
    int held = 0;
    for (const char *at = mark + strlen(MARK); *at && *at != '='; at++) {
        int value = digit_value(LETTERS "0123456789+/", *at);
        if (value < 0) {
            return FIELD_FAIL(uri, "is not base64 from its byte %td on", at - text);
        }
        bits = bits << 6 | (uint32_t)value;
        held += 6;
        if (held >= 8) {
            held -= 8;
            TRY(array_push(bytes, (char)(bits >> held)));
        }
    }
    return STATUS_OK;
}

/* RFC 3986. A percent sign that begins no escape is itself. */
static Status unescape(const char *text, CharArray *name)
{
    static const char HEX[] = "0123456789abcdef";
    for (const char *at = text; *at; at++) {
        int high = *at == '%' ? digit_value(HEX, lower_case(at[1])) : -1;
        int low = high >= 0 ? digit_value(HEX, lower_case(at[2])) : -1;
        bool is_escape = low >= 0 && high + low > 0;
        TRY(array_push(name, (char)(is_escape ? high * 16 + low : *at)));
        at += is_escape ? 2 : 0;
    }
    return array_push(name, '\0');
}

static Status read_beside(GltfReader *reader, const Field *uri, const char *text, CharArray *bytes)
{
    if (text[strspn(text, LETTERS)] == ':') {
        return FIELD_FAIL(uri, "must be a path from the file's folder, not \"%.200s\"", text);
    }
    Path path;
    TRY(unescape(text, bytes));
    TRY(field_blame(uri, path_beside(&path, reader->path, bytes->items, reader->error)));
    TRY(folder_match_case(&path));
    return field_blame(uri, file_read(path.text, MESH_FILE_BYTES_LIMIT, bytes, reader->error));
}

static Status load_buffer(GltfReader *reader, const Field *buffer, GltfBytes *bytes)
{
    Field uri = field_member(buffer, "uri");
    if (!uri.value) {
        *bytes = reader->binary_chunk;
        return buffer->index == 0 && bytes->start ? STATUS_OK : field_require(buffer, "uri");
    }
    CharArray *loaded = &reader->buffers.items[buffer->index];
    if (loaded->count == 0) {
        const char *text = "";
        TRY(field_text(buffer, "uri", &text));
        TRY(strncmp(text, "data:", strlen("data:")) == 0 ? decode_data(&uri, text, loaded)
                                                         : read_beside(reader, &uri, text, loaded));
        reader->buffer_bytes += loaded->capacity;
    }
    if (reader->buffer_bytes > 2LL * MESH_FILE_BYTES_LIMIT) {
        return FIELD_FAIL(buffer, "takes the buffers past the limit of %d MB",
                          2 * (MESH_FILE_BYTES_LIMIT >> 20));
    }
    *bytes = (GltfBytes){(const uint8_t *)loaded->items, loaded->count};
    return STATUS_OK;
}

Status gltf_view(GltfReader *reader, const Field *index, GltfBytes *bytes, int *stride)
{
    Field view;
    TRY(gltf_follow(index, &reader->lists[GLTF_BUFFER_VIEWS], &view));
    int offset = 0;
    int length = 0;
    *stride = 0;
    TRY(field_require(&view, "byteLength"));
    TRY(gltf_integer(&view, "byteLength", (Range){1, INT_MAX, NULL}, &length));
    TRY(gltf_integer(&view, "byteOffset", GLTF_SIZE_RANGE, &offset));
    TRY(gltf_integer(&view, "byteStride", STRIDE_RANGE, stride));
    Field which = field_member(&view, "buffer");
    Field buffer;
    TRY(gltf_follow(&which, &reader->lists[GLTF_BUFFERS], &buffer));
    GltfBytes whole = {0};
    TRY(load_buffer(reader, &buffer, &whole));
    if ((int64_t)offset + length > whole.count) {
        return FIELD_FAIL(&view, "ends at byte %lld, but buffer %d has only %d",
                          (long long)offset + length, buffer.index, whole.count);
    }
    *bytes = (GltfBytes){whole.start + offset, length};
    return STATUS_OK;
}
