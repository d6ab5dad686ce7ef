/* Reads panels and stitches. Keys that say nothing of the final shape are passed over. */
#include <string.h>

#include "base/limits.h"
#include "base/text/text.h"
#include "mesh/io/pattern/panels.h"
#include "mesh/surface/polygons.h"

#define ANY_NUMBER ((Range){-1e9, 1e9, NULL})
#define INDEX_RANGE ((Range){-1e9, 1e9, NULL})

static const double CENTIMETRES = 100;
/* m. Two vertices this close are one corner, written twice. */
static const double SAME_CORNER = 1e-6;

typedef struct Reader {
    Pattern *pattern;
    double units; /* in a metre */
    bool is_absolute;
    bool turns_about_middle;
    Vec2Array vertices; /* of the panel being read */
} Reader;

static Status read_properties(const Field *root, Reader *reader)
{
    Field properties = field_member(root, "properties");
    reader->units = CENTIMETRES;
    if (!properties.value) {
        return STATUS_OK;
    }
    if (!json_is_object(properties.value)) {
        return FIELD_FAIL(&properties, "must be an object, in { }");
    }
    int coordinates = 0;
    TRY(field_choice(&properties, "curvature_coords", NAMES("relative", "absolute"), &coordinates));
    reader->is_absolute = coordinates == 1;
    TRY(field_flag(&properties, "normalize_panel_translation", &reader->turns_about_middle));
    return field_number(&properties, "units_in_meter", (Range){1e-3, 1e9, NULL}, &reader->units);
}

static Status read_point(const Field *field, double units, Vec2 *point)
{
    double parts[2] = {0};
    TRY(field_as_numbers(field, ANY_NUMBER, 2, parts));
    *point = vec2(parts[0] / units, parts[1] / units);
    return STATUS_OK;
}

static Status read_control(const Reader *reader, const Field *field, const Curve *line, Vec2 *point)
{
    TRY(read_point(field, reader->is_absolute ? reader->units : 1, point));
    if (!reader->is_absolute) {
        Vec2 along = vec2_sub(line->end, line->start);
        Vec2 aside = vec2_scale(vec2(-along.y, along.x), point->y);
        *point = vec2_add(vec2_add(line->start, vec2_scale(along, point->x)), aside);
    }
    return STATUS_OK;
}

/* A list of one or two control points, or one point alone. */
static Status read_bezier(const Reader *reader, const Field *list, Curve *curve)
{
    bool is_bare = json_is_number(json_array_get(list->value, 0));
    int count = is_bare ? 1 : (int)json_array_size(list->value);
    if (count < 1 || count > 2) {
        return FIELD_FAIL(list, "must be a list of one or two control points");
    }
    Vec2 controls[2] = {0};
    for (int index = 0; index < count; index++) {
        Field item = field_item(list, index);
        TRY(read_control(reader, is_bare ? list : &item, curve, &controls[index]));
    }
    *curve = count == 1 ? curve_quadratic(curve->start, controls[0], curve->end)
                        : curve_cubic(curve->start, controls[0], controls[1], curve->end);
    return STATUS_OK;
}

static Status read_arc(const Reader *reader, const Field *list, Curve *curve)
{
    double radius = json_number_value(json_array_get(list->value, 0));
    bool is_sound = json_array_size(list->value) == 3 && radius > 0;
    bool flags[2] = {false};
    for (int index = 0; index < 2; index++) {
        const json_t *flag = json_array_get(list->value, index + 1);
        is_sound = is_sound && (json_is_boolean(flag) || json_is_number(flag));
        flags[index] = json_is_true(flag) || json_number_value(flag) != 0;
    }
    if (!is_sound) {
        return FIELD_FAIL(list, "must be [radius, large, right]: a length, then 0 or 1 twice");
    }
    *curve = curve_arc(curve->start, curve->end, radius / reader->units, flags[0], flags[1]);
    return STATUS_OK;
}

/* Bends `curve`, which comes straight. */
static Status read_curvature(const Reader *reader, const Field *edge, Curve *curve)
{
    Field curvature = field_member(edge, "curvature");
    if (!json_is_object(curvature.value)) {
        bool is_empty = json_is_array(curvature.value) && json_array_size(curvature.value) == 0;
        return !curvature.value || is_empty ? STATUS_OK : read_bezier(reader, &curvature, curve);
    }
    int type = 0;
    TRY(field_require(&curvature, "type"));
    TRY(field_choice(&curvature, "type", NAMES("circle", "quadratic", "cubic"), &type));
    TRY(field_require(&curvature, "params"));
    Field params = field_member(&curvature, "params");
    return type == 0 ? read_arc(reader, &params, curve) : read_bezier(reader, &params, curve);
}

static Status read_edge(Reader *reader, const Field *edge)
{
    TRY(field_require(edge, "endpoints"));
    Field endpoints = field_member(edge, "endpoints");
    if (json_array_size(endpoints.value) != 2) {
        return FIELD_FAIL(&endpoints, "must be a list of 2 vertex indices");
    }
    Vec2 ends[2];
    for (int end = 0; end < 2; end++) {
        Field item = field_item(&endpoints, end);
        int vertex = 0;
        TRY(field_as_integer(&item, INDEX_RANGE, &vertex));
        if (vertex < 0 || vertex >= reader->vertices.count) {
            return FIELD_FAIL(edge, "uses vertex %d, but the panel has %d, counted from 0", vertex,
                              reader->vertices.count);
        }
        ends[end] = reader->vertices.items[vertex];
    }
    Pattern *pattern = reader->pattern;
    PanelEdge read = {.curve = curve_straight(ends[0], ends[1]),
                      .panel = pattern->panels.count - 1,
                      .partner = NO_PARTNER};
    TRY(read_curvature(reader, edge, &read.curve));
    return array_push(&pattern->edges, read);
}

static Status read_outline(Reader *reader, const Field *item, Panel *panel)
{
    Field edges = field_member(item, "edges");
    TRY(field_list(&edges, &panel->edge_count));
    if (panel->edge_count < 2 || panel->edge_count > MAX_POLYGON_CORNERS) {
        return FIELD_FAIL(&edges, "an outline needs 2 to %d edges, not %d", MAX_POLYGON_CORNERS,
                          panel->edge_count);
    }
    for (int index = 0; index < panel->edge_count; index++) {
        Field edge = field_item(&edges, index);
        TRY(read_edge(reader, &edge));
    }
    const PanelEdge *read = &reader->pattern->edges.items[panel->first_edge];
    for (int index = 0; index < panel->edge_count; index++) {
        int next = (index + 1) % panel->edge_count;
        if (vec2_length(vec2_sub(read[index].curve.end, read[next].curve.start)) > SAME_CORNER) {
            Field edge = field_item(&edges, index);
            return FIELD_FAIL(&edge, "does not end where edge %d starts; edges make one loop",
                              next);
        }
    }
    return STATUS_OK;
}

static Status read_vertices(Reader *reader, const Field *item)
{
    Field vertices = field_member(item, "vertices");
    int count = 0;
    TRY(field_list(&vertices, &count));
    TRY(array_resize(&reader->vertices, count));
    for (int index = 0; index < count; index++) {
        Field vertex = field_item(&vertices, index);
        TRY(read_point(&vertex, reader->units, &reader->vertices.items[index]));
    }
    return STATUS_OK;
}

static Status read_placement(const Reader *reader, const Field *item, Panel *panel)
{
    Vec3 rotation = {0};
    Vec3 translation = {0};
    TRY(field_vec3(item, "rotation", ANY_NUMBER, &rotation));
    TRY(field_vec3(item, "translation", ANY_NUMBER, &translation));
    panel->turn = mat3_from_euler_degrees(rotation);
    panel->shift = vec3_scale(translation, 1 / reader->units);
    if (reader->turns_about_middle) {
        Vec3 middle = {0};
        for (int index = 0; index < reader->vertices.count; index++) {
            Vec2 vertex = reader->vertices.items[index];
            middle = vec3_lerp(middle, vec3(vertex.x, vertex.y, 0), 1.0 / (index + 1));
        }
        panel->shift = vec3_add(panel->shift, vec3_sub(middle, mat3_apply(panel->turn, middle)));
    }
    return STATUS_OK;
}

/* A label is free text, so one that is not known is no fault. */
static PanelLabel label_of(const Field *item)
{
    static const char *const LABELS[LABEL_COUNT] = {"", "body", "arm", "leg"};
    const char *text = json_string_value(json_object_get(item->value, "label"));
    for (int label = 0; text && label < LABEL_COUNT; label++) {
        if (text_equal_in_any_case(text, LABELS[label])) {
            return (PanelLabel)label;
        }
    }
    return LABEL_NONE;
}

static Status read_panel(Reader *reader, const Field *item)
{
    Pattern *pattern = reader->pattern;
    TRY(field_require(item, "vertices"));
    TRY(field_require(item, "edges"));
    TRY(array_push(
        &pattern->panels,
        (Panel){.name = item->key, .label = label_of(item), .first_edge = pattern->edges.count}));
    Panel *panel = &pattern->panels.items[pattern->panels.count - 1];
    TRY(read_vertices(reader, item));
    TRY(read_outline(reader, item, panel));
    return read_placement(reader, item, panel);
}

/* Letter case matters only between panels whose names differ in nothing else. */
static const Panel *panel_named(const Pattern *pattern, const char *name)
{
    const Panel *alike = NULL;
    int alike_count = 0;
    for (int index = 0; index < pattern->panels.count; index++) {
        const Panel *panel = &pattern->panels.items[index];
        if (strcmp(panel->name, name) == 0) {
            return panel;
        }
        if (text_equal_in_any_case(panel->name, name)) {
            alike = panel;
            alike_count++;
        }
    }
    return alike_count == 1 ? alike : NULL;
}

static Status read_side(const Pattern *pattern, const Field *side, int *edge)
{
    const char *name = "";
    TRY(field_require(side, "panel"));
    TRY(field_text(side, "panel", &name));
    TRY(field_require(side, "edge"));
    TRY(field_integer(side, "edge", INDEX_RANGE, edge));
    const Panel *panel = panel_named(pattern, name);
    if (!panel) {
        return FIELD_FAIL(side, "sews panel \"%s\", which the pattern does not have", name);
    }
    if (*edge < 0 || *edge >= panel->edge_count) {
        return FIELD_FAIL(side, "sews edge %d of panel \"%s\", whose edges are 0 to %d", *edge,
                          name, panel->edge_count - 1);
    }
    *edge += panel->first_edge;
    return STATUS_OK;
}

static Status read_stitch(Pattern *pattern, const Field *stitch)
{
    const char *tag = json_string_value(json_array_get(stitch->value, 2));
    bool is_parallel = tag && strcmp(tag, "right_wrong") == 0;
    if (json_array_size(stitch->value) != (is_parallel ? 3 : 2)) {
        return FIELD_FAIL(stitch,
                          "must be a list of two edges, and after them only \"right_wrong\"");
    }
    int sides[2] = {0};
    for (int index = 0; index < 2; index++) {
        Field side = field_item(stitch, index);
        TRY(read_side(pattern, &side, &sides[index]));
    }
    for (int index = 0; index < 2; index++) {
        PanelEdge *edge = &pattern->edges.items[sides[index]];
        int other = sides[1 - index];
        bool is_repeat = edge->partner == other && edge->is_parallel == is_parallel;
        if (other == sides[index] || (edge->partner != NO_PARTNER && !is_repeat)) {
            const Panel *panel = &pattern->panels.items[edge->panel];
            return FIELD_FAIL(stitch, "sews edge %d of panel \"%s\" a second time",
                              sides[index] - panel->first_edge, panel->name);
        }
        edge->partner = other;
        edge->is_parallel = is_parallel;
    }
    return STATUS_OK;
}

static Status read_all(const Field *root, Reader *reader)
{
    Field body = field_member(root, "pattern");
    Field panels = field_member(&body, "panels");
    if (json_object_size(panels.value) == 0) {
        return FIELD_FAIL(root, "is not a sewing pattern: it has no panels under \"pattern\"");
    }
    if (json_object_size(panels.value) > PANEL_LIMIT) {
        return FIELD_FAIL(&panels, "has more than the limit of %d panels", PANEL_LIMIT);
    }
    TRY(read_properties(root, reader));
    for (void *at = json_object_iter(panels.value); at;
         at = json_object_iter_next(panels.value, at)) {
        Field item = field_member(&panels, json_object_iter_key(at));
        TRY(read_panel(reader, &item));
    }
    Field stitches = field_member(&body, "stitches");
    int count = 0;
    TRY(field_list(&stitches, &count));
    for (int index = 0; index < count; index++) {
        Field stitch = field_item(&stitches, index);
        TRY(read_stitch(reader->pattern, &stitch));
    }
    return STATUS_OK;
}

Status pattern_read_json(const Field *root, Pattern *pattern)
{
    Reader reader = {.pattern = pattern};
    Status status = read_all(root, &reader);
    array_free(&reader.vertices);
    return status;
}
