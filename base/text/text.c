#include "base/text/text.h"

#include <string.h>

#include "base/c_locale.h"
#include "base/text/number.h"

enum {
    USUAL_LINE_BYTES = 256 /* with this much room, most text is formatted once only */
};

Status text_append_bytes(CharArray *text, const char *added, size_t count)
{
    TRY(array_reserve(text, (size_t)text->count + count + 1));
    TRY(array_append(text, added, count));
    text->items[text->count] = '\0';
    return STATUS_OK;
}

Status text_append(CharArray *text, const char *added)
{
    return text_append_bytes(text, added, strlen(added));
}

Status text_format(CharArray *text, const char *format, ...)
{
    int length = USUAL_LINE_BYTES;
    int room = 0;
    while (length >= room) {
        TRY(array_reserve(text, (int64_t)text->count + length + 1));
        room = text->capacity - text->count;
        va_list arguments;
        va_start(arguments, format);
        length = c_locale_vsnprintf(text->items + text->count, (size_t)room, format, arguments);
        va_end(arguments);
        if (length < 0 || length >= room) {
            text->items[text->count] = '\0';
        }
    }
    if (length < 0) {
        return STATUS_NO_MEMORY;
    }
    text->count += length;
    return STATUS_OK;
}

Status text_append_number(CharArray *text, double value, int digits)
{
    TRY(array_reserve(text, (int64_t)text->count + NUMBER_BYTES));
    text->count = (int)(number_print(text->items + text->count, value, digits) - text->items);
    return STATUS_OK;
}

Status text_append_integer(CharArray *text, int64_t value)
{
    TRY(array_reserve(text, (int64_t)text->count + NUMBER_BYTES));
    text->count = (int)(integer_print(text->items + text->count, value) - text->items);
    return STATUS_OK;
}

bool text_equal_in_any_case(const char *a, const char *b)
{
    while (*a && lower_case(*a) == lower_case(*b)) {
        a++;
        b++;
    }
    return lower_case(*a) == lower_case(*b);
}

int text_line_at(const char *text, const char *place)
{
    int line = 1;
    for (; text < place; text++) {
        line += *text == '\n';
    }
    return line;
}
