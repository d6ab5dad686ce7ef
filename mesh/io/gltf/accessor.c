/* Decodes accessors: any type of component, strided, normalized or sparse. */
#include <string.h>

#include "base/limits.h"
#include "mesh/io/gltf/reader.h"

enum {
    FLOAT_CODE = 5126
};

typedef struct Component {
    int code;
    int bytes;
    bool is_signed;
    double largest; /* of an integer, which normalizing makes 1 */
} Component;

static const Component COMPONENTS[] = {
    {5120, 1, true, INT8_MAX},    {5121, 1, false, UINT8_MAX},  {5122, 2, true, INT16_MAX},
    {5123, 2, false, UINT16_MAX}, {5125, 4, false, UINT32_MAX}, {FLOAT_CODE, 4, true, 1},
};

/* Elements, and where they lie. */
typedef struct Elements {
    Component component;
    bool is_normalized;
    int width;
    int count;
    const uint8_t *start;
    int stride;
} Elements;

static Status read_component(const Field *object, Component *component)
{
    int code = 0;
    TRY(field_require(object, "componentType"));
    TRY(gltf_integer(object, "componentType", GLTF_SIZE_RANGE, &code));
    for (int row = 0; row < ARRAY_LENGTH(COMPONENTS); row++) {
        if (COMPONENTS[row].code == code) {
            *component = COMPONENTS[row];
            return STATUS_OK;
        }
    }
    return FIELD_FAIL(object, "has the componentType %d, which glTF 2.0 does not define", code);
}

/* From the object's `bufferView` and `byteOffset`. */
static Status locate(GltfReader *reader, const Field *object, Elements *elements)
{
    Field view = field_member(object, "bufferView");
    GltfBytes bytes = {0};
    int offset = 0;
    TRY(gltf_view(reader, &view, &bytes, &elements->stride));
    TRY(gltf_integer(object, "byteOffset", GLTF_SIZE_RANGE, &offset));
    int size = elements->width * elements->component.bytes;
    if (elements->stride == 0) {
        elements->stride = size;
    }
    int64_t end = offset + (int64_t)elements->stride * (elements->count - 1) + size;
    if (end > bytes.count) {
        return FIELD_FAIL(object, "ends at byte %lld, but its buffer view has only %d",
                          (long long)end, bytes.count);
    }
    elements->start = bytes.start + offset;
    return STATUS_OK;
}

static double decode(const Elements *elements, int element, int k)
{
    Component component = elements->component;
    uint32_t bits = gltf_little_endian(elements->start + (size_t)element * elements->stride +
                                           k * component.bytes,
                                       component.bytes);
    if (component.code == FLOAT_CODE) {
        float value = 0;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    double value = bits;
    if (component.is_signed && value > component.largest) {
        value -= 2 * (component.largest + 1);
    }
    return elements->is_normalized ? larger(value / component.largest, -1) : value;
}

static Status copy_element(const Field *accessor, const Elements *elements, int element,
                           double *numbers)
{
    for (int k = 0; k < elements->width; k++) {
        numbers[k] = decode(elements, element, k);
        if (!(fabs(numbers[k]) <= COORDINATE_LIMIT)) {
            return FIELD_FAIL(accessor, "holds the number %g, in element %d", numbers[k], element);
        }
    }
    return STATUS_OK;
}

static Status apply_sparse(GltfReader *reader, const Field *accessor, Elements dense,
                           double *numbers)
{
    Field sparse = field_member(accessor, "sparse");
    Field index_field = field_member(&sparse, "indices");
    Field value_field = field_member(&sparse, "values");
    Elements indices = {.width = 1};
    Elements values = dense;
    TRY(field_require(&sparse, "count"));
    TRY(gltf_integer(&sparse, "count", (Range){1, dense.count, NULL}, &indices.count));
    values.count = indices.count;
    TRY(read_component(&index_field, &indices.component));
    if (indices.component.is_signed) {
        return FIELD_FAIL(&index_field, "must be unsigned integers");
    }
    TRY(locate(reader, &index_field, &indices));
    TRY(locate(reader, &value_field, &values));
    for (int at = 0; at < indices.count; at++) {
        double element = decode(&indices, at, 0);
        if (element >= dense.count) {
            return FIELD_FAIL(&index_field, "names element %.0f, but the accessor has %d", element,
                              dense.count);
        }
        TRY(copy_element(&sparse, &values, at, numbers + (size_t)element * dense.width));
    }
    return STATUS_OK;
}

static Status read_layout(const Field *index, const Field *accessor, int wanted_count,
                          Elements *elements)
{
    static const char *const TYPES[] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    const char *type = "";
    TRY(field_require(accessor, "type"));
    TRY(field_text(accessor, "type", &type));
    if (strcmp(type, TYPES[elements->width]) != 0) {
        return FIELD_FAIL(index, "needs %s elements, but accessor %d has %.20s",
                          TYPES[elements->width], accessor->index, type);
    }
    TRY(field_require(accessor, "count"));
    TRY(gltf_integer(accessor, "count", (Range){1, INT_MAX, NULL}, &elements->count));
    if (wanted_count != GLTF_ANY_COUNT && wanted_count != elements->count) {
        return FIELD_FAIL(index, "needs %d elements, but accessor %d has %d", wanted_count,
                          accessor->index, elements->count);
    }
    TRY(read_component(accessor, &elements->component));
    return field_flag(accessor, "normalized", &elements->is_normalized);
}

Status gltf_accessor(GltfReader *reader, const Field *index, int width, int *count,
                     DoubleArray *numbers)
{
    Field accessor;
    TRY(gltf_follow(index, &reader->lists[GLTF_ACCESSORS], &accessor));
    Elements elements = {.width = width};
    TRY(read_layout(index, &accessor, *count, &elements));
    *count = elements.count;
    /* Without a view, its elements are zeros. */
    TRY(field_has(&accessor, "bufferView") ? locate(reader, &accessor, &elements) : STATUS_OK);
    int first = numbers->count;
    TRY(gltf_spend(reader, (int64_t)width * elements.count));
    TRY(array_grow_zeroed(numbers, first + (int64_t)width * elements.count));
    for (int element = 0; elements.start && element < elements.count; element++) {
        TRY(copy_element(&accessor, &elements, element, numbers->items + first + width * element));
    }
    return field_has(&accessor, "sparse")
               ? apply_sparse(reader, &accessor, elements, numbers->items + first)
               : STATUS_OK;
}
