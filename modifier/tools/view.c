/* One page that shows a mesh, a run or snapshots. */
#include <string.h>

#include "base/os/file.h"
#include "base/os/folder.h"
#include "debugtool/view.h"
#include "mesh/io/gmsh/gmsh.h"
#include "mesh/io/snapshot/snapshot.h"
#include "modifier/tools/tool.h"

/* In millions of bytes. The default opens in a second or two; browsers refuse strings much longer
 * than the largest. */
#define DEFAULT_PAGE_MB 50
#define PAGE_MB_RANGE ((Range){0.1, 400, " MB"})

/* The input's name, in the current folder. */
static Status default_output(const char *input, Path *output, Error *error)
{
    TRY(path_trim(output, input, error));
    const char *name = path_name(output->text);
    int length = (int)strlen(name) - (folder_exists(input) ? 0 : (int)strlen(path_extension(name)));
    return name[0] == '.' || length == 0 ? path_format(output, error, "pleat.html")
                                         : path_format(output, error, "%.*s.html", length, name);
}

Status tool_view(ToolCall *call)
{
    ViewJob job = {.cancel = host_cancel(call->host)};
    double megabytes = DEFAULT_PAGE_MB;
    TRY(field_object(&call->arguments, NAMES("input", "output", "max_size")));
    TRY(tool_path(call, "input", &job.input));
    TRY(field_text(&call->arguments, "output", &job.output));
    TRY(field_number(&call->arguments, "max_size", PAGE_MB_RANGE, &megabytes));
    job.byte_limit = (int64_t)(megabytes * 1e6);
    if (!folder_exists(job.input) && !path_has_extension(job.input, SNAPSHOT_EXTENSION) &&
        !gmsh_is_path(job.input)) {
        TRY(tool_check_format(job.input, call->error));
    }
    Path output;
    if (!job.output) {
        TRY(default_output(job.input, &output, call->error));
        job.output = output.text;
    }
    TRY(tool_check_extension(job.output, "HTML", call->error));
    TRY(file_check_writable(job.output, call->error));

    ViewResult result;
    TRY(view_write(&job, &result, call->error));
    if (result.altered.text[0]) {
        TRY(tool_warn_altered(call, result.altered.text));
    }
    if (result.kept < result.steps) {
        TRY(warn(call->warnings, "thinned", 0, vec3(0, 0, 0),
                 "%s: holds %d of the %d steps, to stay near %g MB", job.output, result.kept,
                 result.steps, megabytes));
    }
    TRY(json_put(call->result, "output", json_text(job.output)));
    TRY(json_put(call->result, "steps", json_integer(result.steps)));
    return json_put(call->result, "kept", json_integer(result.kept));
}
