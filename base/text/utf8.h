#pragma once

/* How many of the `count` bytes come before the first character that is cut or not valid UTF-8. */
int utf8_valid_length(const char *text, int count);
