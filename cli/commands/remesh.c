#include "cli/call.h"

static bool has(const Call *call, const char *key)
{
    return json_object_get(call->arguments, key) != NULL;
}

static Exit check_form(const Call *call)
{
    if (!has(call, "edge")) {
        return has(call, "min_edge") && has(call, "max_edge")
                   ? EXIT_DONE
                   : print_usage_error(call->command,
                                       "remesh needs --edge, or both --min-edge and --max-edge");
    }
    if (has(call, "min_edge") || has(call, "max_edge") || has(call, "max_angle")) {
        return print_usage_error(call->command,
                                 "--edge does not go with --min-edge, --max-edge or --max-angle");
    }
    if (json_array_size(json_object_get(call->arguments, "edge")) > 2) {
        return print_usage_error(call->command, "--edge takes one length or two");
    }
    return EXIT_DONE;
}

static Exit check_values(const Call *call)
{
    const json_t *longest = json_object_get(call->arguments, "max_edge");
    if (longest && json_number_value(json_object_get(call->arguments, "min_edge")) >
                       json_number_value(longest)) {
        return print_usage_error(call->command, "--min-edge is above --max-edge");
    }
    if (has(call, "max_faces") && integer_of(call->arguments, "max_faces") == 0) {
        return print_usage_error(call->command, "--max-faces needs 1 or more");
    }
    Exit status = check_at_most(call, "max_angle", 180);
    status = status == EXIT_DONE ? check_at_most(call, "min_aspect", 1) : status;
    return status == EXIT_DONE ? check_limits(call) : status;
}

static Exit run(const Call *call)
{
    bool is_quiet = take_flag(call, "quiet");
    json_t *result = NULL;
    Exit status = check_form(call);
    if (status == EXIT_DONE) {
        status = check_values(call);
    }
    if (status == EXIT_DONE) {
        status = call_tool(call->pleat, "remesh", call->arguments, &result);
    }
    if (result && !is_quiet) {
        print_message("%s: %lld faces, from %lld", text_of(call->arguments, "output"),
                      integer_of(result, "faces"), integer_of(result, "input_faces"));
    }
    json_decref(result);
    return status;
}

static const Option OPTIONS[] = {
    {NULL, "IN", "input", OPTION_TEXT, "an OBJ or glTF mesh, or a sewing pattern", true},
    {"-o", "OUT", "output", OPTION_TEXT, "the OBJ file to write", true},
    {"--edge", "L[,LV]", "edge", OPTION_NUMBERS, "leave no edge longer; two are along u and v",
     false},
    {"--min-edge", "L", "min_edge", OPTION_NUMBER, "or adapt to curvature: the finest length",
     false},
    {"--max-edge", "L", "max_edge", OPTION_NUMBER, "and the coarsest", false},
    {"--max-angle", "A", "max_angle", OPTION_NUMBER, "degrees that one edge may turn (17)", false},
    {"--min-aspect", "A", "min_aspect", OPTION_NUMBER, "a face's width over its length (0.25)",
     false},
    {"--max-faces", "N", "max_faces", OPTION_INTEGER, "coarsen evenly to stay within this", false},
    {"--merge-distance", "D", "merge_distance", OPTION_NUMBER,
     "first weld vertices this close; 0 keeps all panels apart", false},
    {"--force-split-sewing", NULL, "force_split_sewing", OPTION_FLAG,
     "keep every node of a seam threaded, however short that makes edges", false},
    {"--snapshots", "DIR", "snapshots", OPTION_TEXT, "record every operation there", false},
    {"--quiet", NULL, "quiet", OPTION_FLAG, "print only warnings and errors", false},
    {0},
};

const Command REMESH_COMMAND = {"remesh", "Remesh a surface to an edge length, or to its curvature",
                                OPTIONS, run};
