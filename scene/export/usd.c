#include "scene/export/usd.h"

#include "base/os/file.h"
#include "base/text/number.h"
#include "base/text/text.h"
#include "scene/export/usd_values.h"

void usd_writer_free(UsdWriter *writer)
{
    spool_free(&writer->spool);
    array_free(&writer->samples, &writer->file, &writer->text);
    *writer = (UsdWriter){0};
}

static bool is_present(const UsdAttribute *attribute, const Shape *shape)
{
    return !attribute->is_in || attribute->is_in(shape);
}

static bool is_constant(const UsdAttribute *attribute, const Shape *shape)
{
    return attribute->is_topology && shape->is_fixed;
}

static Status add_sample(UsdWriter *writer, const UsdAttribute *attribute, const Shape *shape)
{
    SpoolPart part = {0};
    bool constant = is_constant(attribute, shape);
    if (is_present(attribute, shape) && (!constant || writer->frames == 0)) {
        CharArray *text = &writer->text;
        text->count = 0;
        TRY(constant ? text_append(text, " = [")
                     : text_format(text, "            %d: [", writer->frames));
        TRY(attribute->print(text, shape));
        TRY(text_append(text, constant ? "]" : "],\n"));
        TRY(spool_put(&writer->spool, text, &part, writer->error));
    }
    return array_push(&writer->samples, part);
}

Status usd_add_frame(UsdWriter *writer, const Shape *shapes, int count)
{
    for (int object = 0; object < count; object++) {
        for (int i = 0; i < USD_ATTRIBUTE_COUNT; i++) {
            TRY(add_sample(writer, &USD_ATTRIBUTES[i], &shapes[object]));
        }
    }
    writer->frames++;
    return STATUS_OK;
}

/* Puts the text so far next in the file. */
static Status place_text(UsdWriter *writer)
{
    SpoolPart part;
    TRY(spool_put(&writer->spool, &writer->text, &part, writer->error));
    writer->text.count = 0;
    return array_push(&writer->file, part);
}

/* `sample` is the index of its first in `samples`, and `stride` leads to the next frame's. */
static Status place_attribute(UsdWriter *writer, const UsdAttribute *attribute, bool constant,
                              int sample, int stride)
{
    CharArray *text = &writer->text;
    if (constant || attribute->metadata) {
        TRY(text_format(text, "        %s", attribute->declaration));
        if (constant) {
            TRY(place_text(writer));
            TRY(array_push(&writer->file, writer->samples.items[sample]));
        }
        TRY(attribute->metadata ? text_format(text, " (%s)\n", attribute->metadata)
                                : text_append(text, "\n"));
    }
    if (constant) {
        return STATUS_OK;
    }
    TRY(text_format(text, "        %s.timeSamples = {\n", attribute->declaration));
    TRY(place_text(writer));
    for (; sample < writer->samples.count; sample += stride) {
        TRY(array_push(&writer->file, writer->samples.items[sample]));
    }
    return text_append(text, "        }\n");
}

static Status place_mesh(UsdWriter *writer, const Shape *shape, int object, int count)
{
    CharArray *text = &writer->text;
    TRY(text_format(text, "    def Mesh \"%s\"\n    {\n", shape->name));
    TRY(text_format(text,
                    "        uniform bool doubleSided = 1\n"
                    "        uniform token orientation = \"%s\"\n"
                    "        uniform token subdivisionScheme = \"none\"\n",
                    shape->is_mirrored ? "leftHanded" : "rightHanded"));
    for (int i = 0; i < USD_ATTRIBUTE_COUNT; i++) {
        const UsdAttribute *attribute = &USD_ATTRIBUTES[i];
        if (is_present(attribute, shape)) {
            TRY(place_attribute(writer, attribute, is_constant(attribute, shape),
                                object * USD_ATTRIBUTE_COUNT + i, count * USD_ATTRIBUTE_COUNT));
        }
    }
    return text_append(text, "    }\n");
}

static Status print_header(CharArray *text, UsdStage stage, int frames)
{
    /* USD knows only these two. */
    bool y_is_up = fabs(stage.gravity.y) > fabs(stage.gravity.z);
    char fps[NUMBER_BYTES];
    number_print(fps, stage.fps, DOUBLE_DIGITS);
    TRY(text_append(text, "#usda 1.0\n(\n    doc = "));
    TRY(usd_print_string(text, stage.name));
    return text_format(text,
                       "\n    defaultPrim = \"pleat\"\n"
                       "    metersPerUnit = 1\n"
                       "    upAxis = \"%s\"\n"
                       "    startTimeCode = 0\n"
                       "    endTimeCode = %d\n"
                       "    framesPerSecond = %s\n"
                       "    timeCodesPerSecond = %s\n"
                       ")\n\ndef Xform \"pleat\"\n{\n",
                       y_is_up ? "Y" : "Z", frames - 1, fps, fps);
}

static Status give_part(void *context, const void **bytes, size_t *count)
{
    UsdWriter *writer = context;
    writer->text.count = 0;
    if (writer->parts_written < writer->file.count) {
        SpoolPart part = writer->file.items[writer->parts_written++];
        TRY(spool_get(&writer->spool, part, &writer->text, writer->error));
    }
    *bytes = writer->text.items;
    *count = (size_t)writer->text.count;
    return STATUS_OK;
}

Status usd_write(UsdWriter *writer, UsdStage stage, const Shape *shapes, int count,
                 const char *path)
{
    writer->text.count = 0;
    TRY(print_header(&writer->text, stage, writer->frames));
    for (int object = 0; object < count; object++) {
        TRY(place_mesh(writer, &shapes[object], object, count));
    }
    TRY(text_append(&writer->text, "}\n"));
    TRY(place_text(writer));
    return file_write_parts(path, give_part, writer, writer->error);
}
