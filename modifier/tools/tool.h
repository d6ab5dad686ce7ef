/* The jobs that pleat_tool does. Each has a file here and a row in tool.c. */
#pragma once

#include "base/json/field.h"
#include "base/warning.h"
#include "modifier/host.h"
#include "scene/scene.h"

/* A mesh that a tool made from arrays, to be read as a run's first cloth is. Zeroed, it is none. */
typedef struct MadeMesh {
    Scene scene;
    State state;
} MadeMesh;

void made_mesh_free(MadeMesh *made);

typedef struct ToolCall {
    Field arguments; /* unchecked: a tool starts with field_object */
    json_t *result;  /* an empty object, for the tool to fill */
    WarningArray *warnings;
    Host *host;
    Error *error;
    const SceneInputArray *given; /* the meshes that the host gave as arrays; NULL during a run */
    MadeMesh *made;               /* empty */
} ToolCall;

Status tool_run(const char *name, ToolCall *call);

/* Reads an argument that names a file and must be there. */
Status tool_path(const ToolCall *call, const char *key, const char **path);

/* Refuses an output whose extension is that of another format than "OBJ", "Gmsh", "HTML" or "USD",
 * whichever is given: a slip of the hand must not cost a mesh, a pattern or a run. */
Status tool_check_extension(const char *path, const char *format, Error *error);

/* Refuses, by its extension, a file that cannot be read as a mesh. */
Status tool_check_format(const char *path, Error *error);

Status tool_warn_altered(const ToolCall *call, const char *snapshot);

Status tool_devices(ToolCall *call);
Status tool_export(ToolCall *call);
Status tool_fill(ToolCall *call);
Status tool_info(ToolCall *call);
Status tool_inspect(ToolCall *call);
Status tool_mesh(ToolCall *call);
Status tool_pattern(ToolCall *call);
Status tool_remesh(ToolCall *call);
Status tool_view(ToolCall *call);
