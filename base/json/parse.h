/* Reads strict JSON (RFC 8259) with jansson, within our limits, and safely when memory runs out,
 * which json_loads alone is not. */
#pragma once

#include "base/json/json.h"

typedef enum JsonNumbers {
    JSON_ALL_REALS,
    JSON_KEEP_INTEGERS, /* for those that are written without a point or an exponent */
} JsonNumbers;

/* `text` ends with a NUL. Refuses a key that is repeated, and text past the limits of
 * base/limits.h before it takes any memory. Errors read "name:line: cause". `value` gets NULL on
 * failure. */
Status json_parse(const char *text, const char *name, JsonNumbers numbers, json_t **value,
                  Error *error);

/* The bytes of the string that opens at `quote`, with its quotes; or up to the text's end. */
size_t json_quoted_length(const char *quote);
