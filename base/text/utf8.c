#include "base/text/utf8.h"

enum {
    HIGH_SURROGATES = 0xD800,
    LOW_SURROGATES = 0xDC00,
    SURROGATE_MASK = 0x3FF,
    FIRST_PAIRED = 0x10000,
    LAST_CHARACTER = 0x10FFFF,
};

bool unicode_is_character(uint32_t code)
{
    return code <= LAST_CHARACTER &&
           (code < HIGH_SURROGATES || code > LOW_SURROGATES + SURROGATE_MASK);
}

uint32_t unicode_join(uint32_t high, uint32_t low)
{
    high -= HIGH_SURROGATES;
    low -= LOW_SURROGATES;
    return high <= SURROGATE_MASK && low <= SURROGATE_MASK ? FIRST_PAIRED + (high << 10 | low) : 0;
}

static int encoded_length(uint32_t code)
{
    return 1 + (code >= 0x80) + (code >= 0x800) + (code >= FIRST_PAIRED);
}

int utf8_decode(const char *text, int64_t count, uint32_t *code)
{
    const uint8_t *bytes = (const uint8_t *)text;
    int length = 1 + (bytes[0] >= 0xC0) + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] >= 0xF8 || length > count) {
        return 0;
    }
    *code = length == 1 ? bytes[0] : bytes[0] & (0x7FU >> length);
    for (int byte = 1; byte < length; byte++) {
        if ((bytes[byte] & 0xC0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (bytes[byte] & 0x3FU);
    }
    return unicode_is_character(*code) && encoded_length(*code) == length ? length : 0;
}

int utf8_valid_length(const char *text, int count)
{
    int valid = 0;
    uint32_t code = 0;
    for (int length = 1; length > 0 && valid < count; valid += length) {
        length = utf8_decode(text + valid, count - valid, &code);
    }
    return valid;
}

Status utf8_append(CharArray *text, uint32_t code)
{
    int following = encoded_length(code) - 1;
    uint32_t lead = following == 0 ? 0 : 0xFF80U >> following;
    TRY(array_push(text, (char)(lead | code >> 6 * following)));
    while (following-- > 0) {
        TRY(array_push(text, (char)(0x80 | (code >> 6 * following & 0x3F))));
    }
    return STATUS_OK;
}
