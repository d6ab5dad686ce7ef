/* Text files, which are UTF-8. `name` is for messages. */
#pragma once

#include "base/array.h"

#define SAVE_AS_UTF8 "save the file as UTF-8 text"

/* Gives `text` "\n" line ends, no byte-order mark and one NUL, after its end. Refuses a NUL within
 * it, as binary data, UTF-16 and UTF-32 have, and leaves other bytes unchecked. */
Status text_normalize(CharArray *text, const char *name, Error *error);

/* The same, and refuses what is not UTF-8. */
Status text_decode(CharArray *text, const char *name, Error *error);

/* Replaces `text` with the decoded file. */
Status text_file_read(const char *path, int64_t byte_limit, CharArray *text, Error *error);
