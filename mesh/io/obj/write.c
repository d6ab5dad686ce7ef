#include "mesh/io/obj/obj.h"

#include "base/os/file.h"
#include "base/text/number.h"
#include "base/text/text.h"

/* Indices run on through the file, from 1. */
typedef struct Printer {
    CharArray *text;
    int64_t first_position;
    int64_t first_uv;
} Printer;

/* Makes room for a line of so many numbers, and writes its keyword. NULL without memory. */
static char *begin_line(CharArray *text, const char *keyword, int numbers)
{
    if (array_reserve(text, text->count + (numbers + 1LL) * NUMBER_BYTES) != STATUS_OK) {
        return NULL;
    }
    char *end = text->items + text->count;
    while (*keyword) {
        *end++ = *keyword++;
    }
    return end;
}

static void end_line(CharArray *text, char *end)
{
    *end++ = '\n';
    text->count = (int)(end - text->items);
}

static Status print_point(CharArray *text, const char *keyword, const double *values, int count)
{
    char *end = begin_line(text, keyword, count);
    if (!end) {
        return STATUS_NO_MEMORY;
    }
    for (int axis = 0; axis < count; axis++) {
        *end++ = ' ';
        end = number_print(end, values[axis], FLOAT_DIGITS);
    }
    end_line(text, end);
    return STATUS_OK;
}

/* `uvs` may be NULL. OBJ wants a UV on all of a face's corners or on none. */
static Status print_corners(const Printer *printer, const char *keyword, const int *positions,
                            const int *uvs, int count)
{
    char *end = begin_line(printer->text, keyword, 2 * count);
    if (!end) {
        return STATUS_NO_MEMORY;
    }
    for (int corner = 0; uvs && corner < count; corner++) {
        uvs = uvs[corner] == NO_UV ? NULL : uvs;
    }
    for (int corner = 0; corner < count; corner++) {
        *end++ = ' ';
        end = integer_print(end, printer->first_position + positions[corner]);
        if (uvs) {
            *end++ = '/';
            end = integer_print(end, printer->first_uv + uvs[corner]);
        }
    }
    end_line(printer->text, end);
    return STATUS_OK;
}

static Status print_triangles(const Printer *printer, const Surface *surface)
{
    for (int face = 0; face < surface->faces.count; face++) {
        const int *uvs = surface->face_uvs.count ? surface->face_uvs.items[face].corners : NULL;
        TRY(print_corners(printer, "f", surface->faces.items[face].corners, uvs, 3));
    }
    return STATUS_OK;
}

static Status print_polygons(const Printer *printer, const Polygons *polygons)
{
    int first = 0;
    for (int polygon = 0; polygon < polygons->sizes.count; polygon++) {
        int size = polygons->sizes.items[polygon];
        const int *uvs = polygons->corner_uvs.count ? polygons->corner_uvs.items + first : NULL;
        TRY(print_corners(printer, "f", polygons->corners.items + first, uvs, size));
        first += size;
    }
    return STATUS_OK;
}

/* A name must not end its line, start a comment or join the next line on. */
static Status print_name(CharArray *text, const char *name)
{
    TRY(text_append(text, name && *name ? "o " : "o mesh"));
    for (; name && *name; name++) {
        bool is_safe = (uint8_t)*name >= ' ' && *name != '#' && *name != '\\';
        TRY(text_append_bytes(text, is_safe ? name : "_", 1));
    }
    return text_append(text, "\n");
}

static Status print_object(Printer *printer, const ObjObject *object)
{
    const Surface *surface = object->surface;
    const Vec2Array *uvs = object->polygons ? &object->polygons->uvs : &surface->uvs;
    TRY(print_name(printer->text, object->name));
    for (int index = 0; index < surface->positions.count; index++) {
        Vec3 position = surface->positions.items[index];
        TRY(print_point(printer->text, "v", (double[]){position.x, position.y, position.z}, 3));
    }
    for (int index = 0; index < uvs->count; index++) {
        Vec2 uv = uvs->items[index];
        TRY(print_point(printer->text, "vt", (double[]){uv.x, uv.y}, 2));
    }
    TRY(object->polygons ? print_polygons(printer, object->polygons)
                         : print_triangles(printer, surface));
    for (int thread = 0; thread < surface->threads.count; thread++) {
        TRY(print_corners(printer, "l", surface->threads.items[thread].ends, NULL, 2));
    }
    printer->first_position += surface->positions.count;
    printer->first_uv += uvs->count;
    return STATUS_OK;
}

Status obj_print(const ObjObject *objects, int count, CharArray *text)
{
    Printer printer = {.text = text, .first_position = 1, .first_uv = 1};
    for (int object = 0; object < count; object++) {
        TRY(print_object(&printer, &objects[object]));
    }
    return text_append(text, "");
}

Status obj_write(const char *path, const ObjObject *objects, int count, Error *error)
{
    SCRATCH CharArray text = {0};
    TRY(obj_print(objects, count, &text));
    return file_write(path, text.items, (size_t)text.count, error);
}
