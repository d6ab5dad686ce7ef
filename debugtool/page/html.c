#include "debugtool/page/html.h"

#include <zlib.h>

#include "base/os/file.h"
#include "base/os/path.h"
#include "base/text/text.h"

static int64_t base64_length(int64_t bytes)
{
    return (bytes + 2) / 3 * 4;
}

int64_t html_length(int64_t data_bytes)
{
    int64_t bytes = data_bytes;
    for (const ViewerSource *source = VIEWER_SOURCES; source->name; source++) {
        bytes += (int64_t)source->count;
    }
    return base64_length(bytes);
}

/* RFC 4648, section 4. */
static Status append_base64(CharArray *text, const uint8_t *bytes, size_t count)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    TRY(array_reserve(text, text->count + base64_length((int64_t)count)));
    for (size_t at = 0; at < count; at += 3) {
        size_t left = count - at;
        uint32_t group = 0;
        for (size_t k = 0; k < 3; k++) {
            group = group << 8 | (k < left ? bytes[at + k] : 0);
        }
        for (size_t k = 0; k < 4; k++) {
            text->items[text->count++] =
                (char)(k <= left ? DIGITS[group >> (18 - 6 * k) & 63] : '=');
        }
    }
    return STATUS_OK;
}

static Status append_sources(CharArray *html, const char *extension)
{
    for (const ViewerSource *source = VIEWER_SOURCES; source->name; source++) {
        if (path_has_extension(source->name, extension)) {
            TRY(text_append_bytes(html, (const char *)source->bytes, source->count));
        }
    }
    return STATUS_OK;
}

/* An import map gives each module an address inside the page, so none needs bundling. */
static Status append_modules(CharArray *html)
{
    const char *before = "<script type=\"importmap\">{\"imports\": {\n";
    for (const ViewerSource *source = VIEWER_SOURCES; source->name; source++) {
        if (path_has_extension(source->name, ".js")) {
            TRY(text_format(html, "%s\"viewer/%s\": \"data:text/javascript;base64,", before,
                            source->name));
            TRY(append_base64(html, source->bytes, source->count));
            before = "\",\n";
        }
    }
    return text_append(html, "\"\n}}</script>\n");
}

static Status append_data(CharArray *html, const char *name, const ByteArray *bytes)
{
    TRY(text_format(html, "<script type=\"text/plain\" id=\"data-%s\">", name));
    TRY(append_base64(html, bytes->items, (size_t)bytes->count));
    return text_append(html, "</script>\n");
}

static Status pack(const CharArray *text, ByteArray *packed)
{
    uLongf count = compressBound((uLong)text->count);
    TRY(array_resize(packed, count));
    if (compress(packed->items, &count, (const Bytef *)text->items, (uLong)text->count) != Z_OK) {
        return STATUS_NO_MEMORY;
    }
    packed->count = (int)count;
    return STATUS_OK;
}

static Status print_page(CharArray *html, const ByteArray *index, const ByteArray *steps)
{
    TRY(append_sources(html, ".html"));
    TRY(text_append(html, "<style>\n"));
    TRY(append_sources(html, ".css"));
    TRY(text_append(html, "</style>\n"));
    TRY(append_modules(html));
    TRY(append_data(html, "index", index));
    TRY(append_data(html, "steps", steps));
    /* A page that lacks this says that it is cut short. */
    return text_append(html, "<template id=\"end\"></template>\n</body>\n</html>\n");
}

Status html_write(const char *path, const CharArray *index, const ByteArray *steps, Error *error)
{
    SCRATCH ByteArray packed_index = {0};
    SCRATCH CharArray html = {0};
    TRY(pack(index, &packed_index));
    TRY(print_page(&html, &packed_index, steps));
    return file_write(path, html.items, (size_t)html.count, error);
}
