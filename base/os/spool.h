/* A scratch file for text that is made in one order and written in another. It has no name, so it
 * goes with the process. */
#pragma once

#include <stdio.h>

#include "base/array.h"

/* A zeroed Spool is empty. */
typedef struct Spool {
    FILE *file;
    int64_t bytes;
} Spool;

typedef struct SpoolPart {
    int64_t offset;
    int count;
} SpoolPart;

void spool_free(Spool *spool);
Status spool_put(Spool *spool, const CharArray *text, SpoolPart *part, Error *error);
/* Replaces `text`. */
Status spool_get(const Spool *spool, SpoolPart part, CharArray *text, Error *error);
