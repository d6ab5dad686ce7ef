/* Checked values from a glTF file's JSON. */
#include "base/limits.h"
#include "mesh/io/gltf/reader.h"

Status gltf_check_object(const Field *field)
{
    return json_is_object(field->value) ? STATUS_OK
                                        : FIELD_FAIL(field, "must be an object, in { }");
}

Status gltf_list(const Field *list, int *count)
{
    Field copy = *list;
    *count = 0;
    return list->value ? field_list(&copy, count) : STATUS_OK;
}

Status gltf_integer(const Field *object, const char *key, Range range, int *value)
{
    Field field = field_member(object, key);
    return field.value ? field_as_integer(&field, range, value) : STATUS_OK;
}

Status gltf_numbers(const Field *object, const char *key, int count, double *values)
{
    Field field = field_member(object, key);
    Range range = {-COORDINATE_LIMIT, COORDINATE_LIMIT, NULL};
    return field.value ? field_as_numbers(&field, range, count, values) : STATUS_OK;
}

Status gltf_choice(const Field *object, const char *key, const char *const *names, int *value)
{
    return field_has(object, key) ? field_choice(object, key, names, value) : STATUS_OK;
}

Status gltf_follow(const Field *index, const Field *list, Field *object)
{
    if (!index->value) {
        return FIELD_FAIL(index, "is missing");
    }
    int item = 0;
    TRY(field_as_integer(index, GLTF_SIZE_RANGE, &item));
    *object = field_item(list, item);
    if (!object->value) {
        return FIELD_FAIL(index, "is %d, but there are %zu %s, counted from 0", item,
                          json_array_size(list->value), list->key);
    }
    return gltf_check_object(object);
}

Status gltf_spend(GltfReader *reader, int64_t numbers)
{
    reader->work += numbers;
    if (reader->work > GLTF_NUMBER_LIMIT) {
        return FAIL(reader->error, STATUS_BAD_INPUT,
                    "%s: its meshes and animation take more than the limit of %d numbers",
                    reader->path, GLTF_NUMBER_LIMIT);
    }
    return STATUS_OK;
}
