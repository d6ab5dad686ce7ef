#include "scene/cache/mending_file.h"

Status mending_put(ArchiveWriter *writer, const char *object, const ClothOrigin *origin,
                   const Cloth *cloth)
{
    const Surface *surface = reference_surface(cloth->reference);
    TRY(archive_put(writer, object, "reference_of", COLUMN_DOUBLES, &origin->checksum, 1));
    TRY(archive_put_array(writer, object, "reference_positions", COLUMN_DOUBLES,
                          &surface->positions));
    TRY(archive_put_array(writer, object, "reference_faces", COLUMN_INTS, &surface->faces));
    TRY(archive_put_array(writer, object, "reference_uvs", COLUMN_DOUBLES, &surface->uvs));
    TRY(archive_put_array(writer, object, "reference_face_uvs", COLUMN_INTS, &surface->face_uvs));
    TRY(archive_put_array(writer, object, "reference_threads", COLUMN_INTS, &surface->threads));
    if (origin->joins.count > 0) {
        TRY(archive_put_array(writer, object, "reference_joins", COLUMN_INTS, &origin->joins));
    }
    TRY(archive_put_array(writer, object, "position_of", COLUMN_INTS, &origin->position_of));
    return archive_put_array(writer, object, "input_face", COLUMN_INTS, &origin->input_face);
}

Status mending_get(Archive *archive, const char *object, Mending *mending)
{
    Mended *mended = &mending->mended;
    Surface *surface = &mended->surface;
    TRY(archive_get_array(archive, object, "reference_positions", COLUMN_DOUBLES,
                          &surface->positions));
    TRY(archive_get(archive, object, "reference_of", COLUMN_DOUBLES, &mending->checksum, 1));
    TRY(archive_get_array(archive, object, "reference_faces", COLUMN_INTS, &surface->faces));
    TRY(archive_get_array(archive, object, "reference_uvs", COLUMN_DOUBLES, &surface->uvs));
    TRY(archive_get_array(archive, object, "reference_face_uvs", COLUMN_INTS, &surface->face_uvs));
    TRY(archive_get_array(archive, object, "reference_threads", COLUMN_INTS, &surface->threads));
    TRY(archive_get_array(archive, object, "reference_joins", COLUMN_INTS, &mended->joins));
    TRY(archive_get_array(archive, object, "position_of", COLUMN_INTS, &mended->position_of));
    return archive_get_array(archive, object, "input_face", COLUMN_INTS, &mended->input_face);
}
