/* Cuts a sewing pattern into the mesh that a scene makes of it, for a host to show and edit. */
#include "mesh/io/pattern/pattern.h"

#include "modifier/tools/tool.h"

static Status put_doubles(json_t *result, const char *key, const double *values, int64_t count)
{
    json_t *list = json_array();
    TRY(json_put(result, key, list));
    for (int64_t index = 0; index < count; index++) {
        TRY(json_push(list, json_real(values[index])));
    }
    return STATUS_OK;
}

static Status put_ints(json_t *result, const char *key, const int *values, int64_t count)
{
    json_t *list = json_array();
    TRY(json_put(result, key, list));
    for (int64_t index = 0; index < count; index++) {
        TRY(json_push(list, json_integer(values[index])));
    }
    return STATUS_OK;
}

static Status put_panels(json_t *result, const PanelNameArray *panels)
{
    json_t *list = json_array();
    TRY(json_put(result, "panels", list));
    for (int index = 0; index < panels->count; index++) {
        const PanelName *panel = &panels->items[index];
        TRY(json_push(list, json_pack("{so si}", "name", json_text(panel->name), "first_node",
                                      panel->first_position)));
    }
    return STATUS_OK;
}

Status tool_pattern(ToolCall *call)
{
    const char *path = NULL;
    TRY(field_object(&call->arguments, NAMES("input")));
    TRY(tool_path(call, "input", &path));
    SCOPED(obj_file_free) ObjFile file = {0};
    TRY(pattern_read(path, &file, call->error));
    const Surface *surface = &file.surface;
    const Polygons *polygons = &file.polygons;
    json_t *result = call->result;
    TRY(put_doubles(result, "positions", (const void *)surface->positions.items,
                    3LL * surface->positions.count));
    TRY(put_ints(result, "corner_nodes", polygons->corners.items, polygons->corners.count));
    TRY(put_doubles(result, "uvs", (const void *)polygons->uvs.items, 2LL * polygons->uvs.count));
    TRY(put_ints(result, "corner_uvs", polygons->corner_uvs.items, polygons->corner_uvs.count));
    TRY(put_ints(result, "thread_nodes", (const void *)surface->threads.items,
                 2LL * surface->threads.count));
    return put_panels(result, &file.panels);
}
