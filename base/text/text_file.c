#include "base/text/text_file.h"

#include <stdbool.h>

#include "base/os/file.h"
#include "base/text/text.h"
#include "base/text/utf8.h"

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    REPLACEMENT = 0xFFFD,
    DOS_END_OF_FILE = 0x1A,
};

typedef struct Decoder {
    const uint8_t *next;
    const uint8_t *end;
    int unit_bytes; /* 1, 2 or 4 */
    bool big_endian;
} Decoder;

static uint32_t unit_at(const Decoder *decoder, const uint8_t *bytes)
{
    uint32_t unit = 0;
    for (int byte = 0; byte < decoder->unit_bytes; byte++) {
        unit = unit << 8 | bytes[decoder->big_endian ? byte : decoder->unit_bytes - 1 - byte];
    }
    return unit;
}

/* Our formats start with a mark or with ASCII, so the first unit shows the encoding. */
static Decoder decoder_for(const CharArray *text)
{
    const uint8_t *bytes = (const uint8_t *)text->items;
    for (int unit_bytes = 4; unit_bytes > 1; unit_bytes /= 2) {
        for (int big_endian = 0; big_endian < 2 && text->count >= unit_bytes; big_endian++) {
            const uint8_t *end = bytes + text->count - text->count % unit_bytes;
            Decoder decoder = {bytes, end, unit_bytes, big_endian};
            uint32_t first = unit_at(&decoder, bytes);
            if (first == BYTE_ORDER_MARK || (first >= '\t' && first <= '~')) {
                return decoder;
            }
        }
    }
    return (Decoder){bytes, bytes + text->count, 1, false};
}

static uint32_t next_narrow(Decoder *decoder)
{
    uint32_t code = 0;
    int length = utf8_decode((const char *)decoder->next, decoder->end - decoder->next, &code);
    if (length == 0) {
        return *decoder->next++;
    }
    decoder->next += length;
    return code;
}

static uint32_t next_wide(Decoder *decoder)
{
    uint32_t code = unit_at(decoder, decoder->next);
    decoder->next += decoder->unit_bytes;
    uint32_t joined =
        decoder->next < decoder->end ? unicode_join(code, unit_at(decoder, decoder->next)) : 0;
    if (joined) {
        decoder->next += decoder->unit_bytes;
        return joined;
    }
    return unicode_is_character(code) ? code : REPLACEMENT;
}

/* ZBrush ends its files with a NUL, and DOS tools with Ctrl-Z. */
static void drop_end_marks(Decoder *decoder)
{
    for (const uint8_t *end = decoder->end; end > decoder->next;) {
        end -= decoder->unit_bytes;
        uint32_t unit = unit_at(decoder, end);
        if (unit == 0 || unit == DOS_END_OF_FILE) {
            decoder->end = end;
        } else if (unit != '\n' && unit != '\r') {
            return;
        }
    }
}

static Status decode(Decoder decoder, CharArray *text, const char *name, Error *error)
{
    int line = 1;
    uint32_t previous = 0;
    while (decoder.next < decoder.end) {
        uint32_t code = decoder.unit_bytes == 1 ? next_narrow(&decoder) : next_wide(&decoder);
        if (code == 0) {
            return FAIL(error, STATUS_BAD_INPUT, "%s:%d: is binary data, not text", name, line);
        }
        if (code == '\r' || (code == '\n' && previous != '\r')) {
            TRY(array_push(text, '\n'));
            line++;
        } else if (code != '\n' && code != BYTE_ORDER_MARK) {
            TRY(utf8_append(text, code));
        }
        previous = code;
    }
    return STATUS_OK;
}

static bool is_plain_ascii(const CharArray *text)
{
    for (int index = 0; index < text->count; index++) {
        uint8_t byte = (uint8_t)text->items[index];
        if ((byte < ' ' || byte > '~') && byte != '\n' && byte != '\t') {
            return false;
        }
    }
    return true;
}

Status text_decode(CharArray *text, const char *name, Error *error)
{
    if (!is_plain_ascii(text)) {
        Decoder decoder = decoder_for(text);
        drop_end_marks(&decoder);
        CharArray decoded = {0};
        TRY(array_reserve(&decoded, text->count / decoder.unit_bytes + 1LL));
        Status status = decode(decoder, &decoded, name, error);
        array_free(text);
        *text = decoded;
        TRY(status);
    }
    return text_append(text, "");
}

Status text_file_read(const char *path, int64_t byte_limit, CharArray *text, Error *error)
{
    TRY(file_read(path, byte_limit, text, error));
    return text_decode(text, path, error);
}
