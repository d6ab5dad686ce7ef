#include "cli/call.h"

static Exit run(const Call *call)
{
    bool is_quiet = take_flag(call, "quiet");
    json_t *result = NULL;
    Exit status = call_tool(call->pleat, "fill", call->arguments, &result);
    if (result && !is_quiet) {
        print_message("%s: %lld tetrahedra on %lld nodes", text_of(call->arguments, "output"),
                      integer_of(result, "tetrahedra"), integer_of(result, "nodes"));
    }
    json_decref(result);
    return status;
}

static const Option OPTIONS[] = {
    {NULL, "IN.obj", "input", OPTION_TEXT, "a closed surface", true},
    {"-o", "OUT.msh", "output", OPTION_TEXT, "the Gmsh file to write", true},
    {"--edge", "L", "edge", OPTION_NUMBER, "about how long the edges are", true},
    {"--quiet", NULL, "quiet", OPTION_FLAG, "print only warnings and errors", false},
    {0},
};

const Command FILL_COMMAND = {"fill", "Fill a closed surface with tetrahedra", OPTIONS, run};
