#include "tests/modifier/hosting.h"

#include <stdio.h>
#include <string.h>

void check(Pleat *pleat, PleatStatus status)
{
    if (status != PLEAT_OK) {
        fail_msg("%s", pleat_error(pleat));
    }
}

void check_refused(Pleat *pleat, PleatStatus status, const char *message)
{
    assert_int_equal(status, PLEAT_BAD_INPUT);
    assert_contains(pleat_error(pleat), message);
}

Error json_format(const char *format, ...)
{
    Error text;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    assert_true(length < (int)sizeof text.message);
    for (char *quote = strchr(text.message, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return text;
}

json_t *query(Pleat *pleat, const char *topic)
{
    const char *text = NULL;
    check(pleat, pleat_query(pleat, topic, &text));
    json_t *value = json_loads(text, 0, NULL);
    assert_non_null(value);
    return value;
}

Sheet sheet_make(int cells)
{
    Sheet sheet = {.cells = cells};
    for (int row = 0; row <= cells; row++) {
        for (int column = 0; column <= cells; column++) {
            int node = sheet.positions.count;
            Vec3 position = vec3((double)column / cells, (double)row / cells, 0);
            assert_ok(array_push(&sheet.positions, position));
            int quad[4] = {node, node + 1, node + cells + 2, node + cells + 1};
            assert_ok(array_append(&sheet.corners, quad, row < cells && column < cells ? 4 : 0));
        }
    }
    return sheet;
}

void sheet_free(Sheet *sheet)
{
    array_free(&sheet->positions);
    array_free(&sheet->corners);
}

PleatStatus give_shifted(Pleat *pleat, const char *object, const Sheet *sheet, Vec3 shift)
{
    DoubleArray numbers = {0};
    for (int node = 0; node < sheet->positions.count; node++) {
        Vec3 point = vec3_add(sheet->positions.items[node], shift);
        assert_ok(array_append(&numbers, ((double[]){point.x, point.y, point.z}), 3));
    }
    PleatStatus status =
        pleat_set_doubles(pleat, object, PLEAT_POSITIONS, numbers.items, numbers.count);
    array_free(&numbers);
    return status;
}

void give_sheet(Pleat *pleat, const char *object, const Sheet *sheet)
{
    IntArray sizes = {0};
    while (sizes.count < sheet->corners.count / 4) {
        assert_ok(array_push(&sizes, 4));
    }
    check(pleat, give_shifted(pleat, object, sheet, vec3(0, 0, 0)));
    check(pleat, pleat_set_ints(pleat, object, PLEAT_POLYGON_SIZES, sizes.items, sizes.count));
    check(pleat, pleat_set_ints(pleat, object, PLEAT_CORNER_NODES, sheet->corners.items,
                                sheet->corners.count));
    array_free(&sizes);
}

PleatStatus give_weights(Pleat *pleat, PleatDoubles array, const Sheet *sheet, Paint *paint)
{
    DoubleArray weights = {0};
    for (int node = 0; node < sheet->positions.count; node++) {
        assert_ok(array_push(&weights, paint(sheet->positions.items[node])));
    }
    PleatStatus status = pleat_set_doubles(pleat, CLOTH, array, weights.items, weights.count);
    array_free(&weights);
    return status;
}

Pleat *host_sheet(const char *settings, const Sheet *sheet)
{
    Pleat *pleat = pleat_create();
    Error text = json_format("%s", settings);
    check(pleat, pleat_set(pleat, "", text.message));
    give_sheet(pleat, CLOTH, sheet);
    return pleat;
}

PleatStatus start_in(Pleat *pleat, const Path *directory, const char *flag)
{
    Error options = json_format("{'device': 'cpu', 'threads': 1}");
    if (directory) {
        options = json_format("{'device': 'cpu', 'threads': 1, 'directory': '%s', '%s': %s}",
                              directory->text, flag ? flag : "obj", flag ? "true" : "false");
    }
    return pleat_start(pleat, options.message);
}

void advance_by(Pleat *pleat, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        check(pleat, pleat_advance(pleat));
    }
}

Vec3Array get_points(Pleat *pleat, PleatDoubles array)
{
    const double *values = NULL;
    size_t count = 0;
    check(pleat, pleat_get_doubles(pleat, CLOTH, array, &values, &count));
    return (Vec3Array){.items = (Vec3 *)values, .count = (int)count / 3};
}

IntArray get_indices(Pleat *pleat, PleatInts array)
{
    const int32_t *values = NULL;
    size_t count = 0;
    check(pleat, pleat_get_ints(pleat, CLOTH, array, &values, &count));
    return (IntArray){.items = (int *)values, .count = (int)count};
}

void assert_same_cloth(Pleat *a, Pleat *b)
{
    static const PleatDoubles POINTS[] = {PLEAT_POSITIONS, PLEAT_VELOCITIES, PLEAT_SOURCE_WEIGHTS};
    static const PleatInts INDICES[] = {PLEAT_CORNER_NODES, PLEAT_SOURCE_CORNERS};
    for (int array = 0; array < ARRAY_LENGTH(POINTS); array++) {
        Vec3Array own = get_points(a, POINTS[array]);
        Vec3Array other = get_points(b, POINTS[array]);
        assert_int_equal(own.count, other.count);
        assert_true(own.count > 0 && memcmp(own.items, other.items, own.count * sizeof(Vec3)) == 0);
    }
    for (int array = 0; array < ARRAY_LENGTH(INDICES); array++) {
        IntArray own = get_indices(a, INDICES[array]);
        IntArray other = get_indices(b, INDICES[array]);
        assert_int_equal(own.count, other.count);
        assert_true(own.count > 0 && memcmp(own.items, other.items, own.count * sizeof(int)) == 0);
    }
}
