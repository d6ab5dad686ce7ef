/* Builds text in a CharArray. Each call leaves a NUL after the text, which the count leaves out.
 * Numbers have a decimal point in any locale. */
#pragma once

#include <stdbool.h>

#include "base/array.h"

Status text_append(CharArray *text, const char *added);
Status text_append_bytes(CharArray *text, const char *added, size_t count);
Status text_format(CharArray *text, const char *format, ...) PRINTF_LIKE(2);

/* As "%.*g" and "%d" do, several times faster. */
Status text_append_number(CharArray *text, double value, int digits);
Status text_append_integer(CharArray *text, int64_t value);

/* Only ASCII letters have a case here. */
bool text_equal_in_any_case(const char *a, const char *b);

static inline char lower_case(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* The line that `place` is on, from 1. */
int text_line_at(const char *text, const char *place);
