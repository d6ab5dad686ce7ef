#include "cli/call.h"

static Exit run(const Call *call)
{
    bool as_json = take_flag(call, "json");
    json_t *result = NULL;
    Exit status = call_tool(call->pleat, "info", call->arguments, &result);
    if (result) {
        print_result(result, as_json);
    }
    json_decref(result);
    return status;
}

static const Option OPTIONS[] = {
    {NULL, "FILE", "input", OPTION_TEXT, "a mesh or pattern, a run's folder, or one of its frames",
     true},
    {"--json", NULL, "json", OPTION_FLAG, "print JSON", false},
    {0},
};

const Command INFO_COMMAND = {"info", "Show the counts and problems of a mesh or a cache", OPTIONS,
                              run};
