#include "base/text_file.h"

#include <string.h>

#include "base/os/file.h"
#include "base/text/text.h"
#include "base/text/utf8.h"

enum {
    DOS_END_OF_FILE = 0x1A,
    MARK_BYTES = 3,
};

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

/* ZBrush ends its files with a NUL, and DOS tools with Ctrl-Z. */
static void drop_end_marks(CharArray *text)
{
    for (int index = text->count - 1; index >= 0; index--) {
        char byte = text->items[index];
        if (byte == '\0' || byte == DOS_END_OF_FILE) {
            text->count = index;
        } else if (byte != '\n' && byte != '\r') {
            return;
        }
    }
}

Status text_normalize(CharArray *text, const char *name, Error *error)
{
    drop_end_marks(text);
    TRY(text_append(text, ""));
    char *kept = text->items;
    const char *next = text->items;
    while (*next) {
        /* Files that were joined have a mark in the middle too. */
        if (*next == BYTE_ORDER_MARK[0] && strncmp(next, BYTE_ORDER_MARK, MARK_BYTES) == 0) {
            next += MARK_BYTES;
        } else if (*next == '\r') {
            next += next[1] == '\n' ? 2 : 1;
            *kept++ = '\n';
        } else {
            *kept++ = *next++;
        }
    }
    bool has_nul = next < text->items + text->count;
    *kept = '\0';
    text->count = (int)(kept - text->items);
    return has_nul ? FAIL(error, STATUS_BAD_INPUT, "%s:%d: is binary data or UTF-16; " SAVE_AS_UTF8,
                          name, text_line_at(text->items, kept))
                   : STATUS_OK;
}

Status text_decode(CharArray *text, const char *name, Error *error)
{
    TRY(text_normalize(text, name, error));
    int valid = utf8_valid_length(text->items, text->count);
    return valid == text->count
               ? STATUS_OK
               : FAIL(error, STATUS_BAD_INPUT, "%s:%d: is not UTF-8; " SAVE_AS_UTF8, name,
                      text_line_at(text->items, text->items + valid));
}

Status text_file_read(const char *path, int64_t byte_limit, CharArray *text, Error *error)
{
    TRY(file_read(path, byte_limit, text, error));
    return text_decode(text, path, error);
}
