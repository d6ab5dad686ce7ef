#define _DEFAULT_SOURCE
#define _FILE_OFFSET_BITS 64 /* else Windows stops at 2 GB */

#include "base/os/spool.h"

#include "base/os/disk.h"
#include "base/os/system_error.h"

static const char *const NAME = "a scratch file in the system's temporary folder";

void spool_free(Spool *spool)
{
    if (spool->file) {
        (void)fclose(spool->file);
    }
    *spool = (Spool){0};
}

Status spool_put(Spool *spool, const CharArray *text, SpoolPart *part, Error *error)
{
    if (!spool->file) {
        spool->file = disk_open_scratch();
    }
    size_t count = (size_t)text->count;
    if (!spool->file || fseeko(spool->file, spool->bytes, SEEK_SET) != 0 ||
        fwrite(text->items, 1, count, spool->file) != count || fflush(spool->file) != 0) {
        return SYSTEM_FAIL(error, NAME, "write");
    }
    *part = (SpoolPart){spool->bytes, text->count};
    spool->bytes += text->count;
    return STATUS_OK;
}

Status spool_get(const Spool *spool, SpoolPart part, CharArray *text, Error *error)
{
    TRY(array_resize(text, part.count));
    size_t count = (size_t)part.count;
    if (fseeko(spool->file, part.offset, SEEK_SET) != 0 ||
        fread(text->items, 1, count, spool->file) != count) {
        return SYSTEM_FAIL(error, NAME, "read");
    }
    return STATUS_OK;
}
