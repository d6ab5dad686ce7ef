#include "modifier/tools/tool.h"

#include <string.h>

#include "base/os/file.h"
#include "base/os/path.h"
#include "mesh/io/snapshot/snapshot.h"
#include "scene/cache/layout.h"

static const struct {
    const char *name;
    Status (*run)(ToolCall *call);
} TOOLS[] = {
    {"devices", tool_devices}, {"export", tool_export},   {"fill", tool_fill},
    {"info", tool_info},       {"inspect", tool_inspect}, {"mesh", tool_mesh},
    {"pattern", tool_pattern}, {"remesh", tool_remesh},   {"view", tool_view},
};

static Status check_input_is_spared(const ToolCall *call)
{
    const char *input = json_string_value(json_object_get(call->arguments.value, "input"));
    const char *output = json_string_value(json_object_get(call->arguments.value, "output"));
    if (input && output && file_is_same(input, output)) {
        return FAIL(call->error, STATUS_BAD_INPUT,
                    "%s: is the input too, which would be lost; choose another output", output);
    }
    return STATUS_OK;
}

void made_mesh_free(MadeMesh *made)
{
    state_free(&made->state);
    scene_free(&made->scene);
}

Status tool_run(const char *name, ToolCall *call)
{
    TRY(check_input_is_spared(call));
    for (int tool = 0; tool < ARRAY_LENGTH(TOOLS); tool++) {
        if (strcmp(TOOLS[tool].name, name) == 0) {
            return TOOLS[tool].run(call);
        }
    }
    return FAIL(call->error, STATUS_BAD_INPUT, "\"%s\" is not one of this version's tools", name);
}

Status tool_path(const ToolCall *call, const char *key, const char **path)
{
    TRY(field_require(&call->arguments, key));
    return field_text(&call->arguments, key, path);
}

Status tool_check_extension(const char *path, const char *format, Error *error)
{
    static const struct {
        const char *extension;
        const char *format;
    } FORMATS[] = {
        {".obj", "OBJ"},     {".html", "HTML"},       {".usda", "USD"},
        {".usd", "USD"},     {".usdc", "binary USD"}, {".usdz", "a USD package"},
        {".json", "JSON"},   {".msh", "Gmsh"},        {CACHE_EXTENSION, "a cache"},
        {".ply", "PLY"},     {".stl", "STL"},         {SNAPSHOT_EXTENSION, "a snapshot"},
        {".fbx", "FBX"},     {".gltf", "glTF"},       {".glb", "glTF"},
        {".abc", "Alembic"}, {".blend", "Blender"},
    };
    for (int row = 0; row < ARRAY_LENGTH(FORMATS); row++) {
        if (path_has_extension(path, FORMATS[row].extension) &&
            strcmp(FORMATS[row].format, format) != 0) {
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s: is named as %s, but would be written as text in %s; rename it", path,
                        FORMATS[row].format, format);
        }
    }
    return STATUS_OK;
}

Status tool_check_format(const char *path, Error *error)
{
    if (path_has_extension(path, SNAPSHOT_EXTENSION)) {
        return FAIL(error, STATUS_BAD_INPUT, "%s: is a snapshot; `inspect` and `view` open those",
                    path);
    }
    if (path_has_extension(path, CACHE_EXTENSION) && file_exists(path)) {
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: is one file of a run; `view` and `export` take the run's folder", path);
    }
    if (path_has_extension(path, ".msh")) {
        return FAIL(error, STATUS_BAD_INPUT, "%s: holds tetrahedra, but a surface is needed", path);
    }
    return STATUS_OK;
}

Status tool_warn_altered(const ToolCall *call, const char *snapshot)
{
    return warn(call->warnings, "snapshot_altered", 0, vec3(0, 0, 0),
                "%s: its checksum is wrong: it was damaged or edited after it was written",
                snapshot);
}
