#include "scene/cache/character_file.h"

Status character_put(ArchiveWriter *writer, const char *object, const Character *character)
{
#define PUT(name, Number)                                                                          \
    TRY(archive_put_array(writer, object, #name, (ColumnType)sizeof(Number), &character->name));
    CHARACTER_ARRAYS(PUT)
#undef PUT
    return STATUS_OK;
}

Status character_get(Archive *archive, const char *object, Character *character)
{
#define GET(name, Number)                                                                          \
    TRY(archive_get_array(archive, object, #name, (ColumnType)sizeof(Number), &character->name));
    CHARACTER_ARRAYS(GET)
#undef GET
    return STATUS_OK;
}
