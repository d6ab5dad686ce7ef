/* Text files, however they were saved. */
#pragma once

#include "base/array.h"

/* Makes `text` valid UTF-8 with "\n" line ends, no byte-order mark and one NUL, after its end.
 * Takes UTF-8, UTF-16 and UTF-32, with a mark or without; other bytes are read as Latin-1. Refuses
 * binary data. `name` is for messages. */
Status text_decode(CharArray *text, const char *name, Error *error);

/* Replaces `text` with the decoded file. */
Status text_file_read(const char *path, int64_t byte_limit, CharArray *text, Error *error);
