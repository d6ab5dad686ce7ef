/* Unicode characters, in UTF-8 and UTF-16. */
#pragma once

#include <stdbool.h>

#include "base/array.h"

/* False for half of a UTF-16 pair, and past the last code. */
bool unicode_is_character(uint32_t code);
/* The character of a UTF-16 pair, or 0 if these are not one. */
uint32_t unicode_join(uint32_t high, uint32_t low);

/* Gives the bytes of the character that the `count` bytes start with, or 0 if it is not valid. */
int utf8_decode(const char *text, int64_t count, uint32_t *code);
/* How many of the `count` bytes come before the first character that is cut or not valid. */
int utf8_valid_length(const char *text, int count);

/* Adds no NUL. */
Status utf8_append(CharArray *text, uint32_t code);
