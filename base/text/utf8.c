#include "base/text/utf8.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    FIRST_SURROGATE = 0xD800,
    LAST_SURROGATE = 0xDFFF,
    LAST_CHARACTER = 0x10FFFF,
};

/* The bytes of the character that the `count` bytes start with, or 0 if it is not valid. */
static int character_length(const uint8_t *bytes, int count)
{
    int length = 1 + (bytes[0] >= 0xC0) + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] >= 0xF8 || length > count) {
        return 0;
    }
    uint32_t code = length == 1 ? bytes[0] : bytes[0] & (0x7FU >> length);
    for (int byte = 1; byte < length; byte++) {
        if ((bytes[byte] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[byte] & 0x3FU);
    }
    int shortest = 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    bool is_surrogate = code >= FIRST_SURROGATE && code <= LAST_SURROGATE;
    return length == shortest && code <= LAST_CHARACTER && !is_surrogate ? length : 0;
}

int utf8_valid_length(const char *text, int count)
{
    int valid = 0;
    for (int length = 1; length > 0 && valid < count; valid += length) {
        const uint8_t *bytes = (const uint8_t *)text + valid;
        length = bytes[0] < 0x80 ? 1 : character_length(bytes, count - valid);
    }
    return valid;
}
