#include "cli/call.h"

static Exit run(const Call *call)
{
    bool is_quiet = take_flag(call, "quiet");
    json_t *result = NULL;
    Exit status = call_tool(call->pleat, "view", call->arguments, &result);
    if (result && !is_quiet) {
        print_message("wrote %s: open it in a browser", text_of(result, "output"));
    }
    json_decref(result);
    return status;
}

static const Option OPTIONS[] = {
    {NULL, "PATH", "input", OPTION_TEXT, "a mesh or pattern, a run's folder, or snapshots", true},
    {"-o", "PAGE.html", "output", OPTION_TEXT, "the page to write (PATH's name)", false},
    {"--max-size", "MB", "max_size", OPTION_NUMBER, "leave out steps to stay under this (50)",
     false},
    {"--quiet", NULL, "quiet", OPTION_FLAG, "print only warnings and errors", false},
    {0},
};

const Command VIEW_COMMAND = {"view", "Write a web page that shows a mesh, a run or snapshots",
                              OPTIONS, run};
