#include <stdio.h>

#include "cli/call.h"

/* An element's own findings are words; a summary's name their element. */
static void print_findings(const json_t *findings)
{
    for (size_t index = 0; index < json_array_size(findings); index++) {
        const json_t *finding = json_array_get(findings, index);
        if (json_is_string(finding)) {
            printf("BROKEN: it %s\n", json_string_value(finding));
        } else {
            printf("BROKEN: %s %lld (slot %lld) %s\n", text_of(finding, "kind"),
                   integer_of(finding, "index"), integer_of(finding, "slot"),
                   text_of(finding, "message"));
        }
    }
}

/* Takes the lists of objects out of `part`, which print_result would put on one line. */
static void print_part(json_t *part)
{
    json_t *findings = json_incref(json_object_get(part, "findings"));
    json_t *related = json_incref(json_object_get(part, "related"));
    (void)json_object_del(part, "findings");
    (void)json_object_del(part, "related");
    print_result(part, false);
    print_findings(findings);
    for (size_t index = 0; index < json_array_size(related); index++) {
        json_t *element = json_array_get(related, index);
        printf("\n%s %lld\n", text_of(element, "kind"), integer_of(element, "index"));
        (void)json_object_del(element, "kind");
        (void)json_object_del(element, "index");
        print_part(element);
    }
    json_decref(findings);
    json_decref(related);
}

static Exit run(const Call *call)
{
    static const char *const KINDS[] = {"node", "vert", "edge", "face", NULL};
    int elements = 0;
    for (const char *const *kind = KINDS; *kind; kind++) {
        elements += json_object_get(call->arguments, *kind) != NULL;
    }
    if (elements > 1) {
        return print_usage_error(call->command,
                                 "give only one of --node, --vert, --edge and --face");
    }
    bool as_json = take_flag(call, "json");
    json_t *result = NULL;
    Exit status = call_tool(call->pleat, "inspect", call->arguments, &result);
    if (result && as_json) {
        print_result(result, true);
    } else if (result) {
        print_part(result);
    }
    json_decref(result);
    return status;
}

static const Option OPTIONS[] = {
    {NULL, "SNAPSHOT", "input", OPTION_TEXT, "a snapshot, or a folder for its last one", true},
    {"--node", "I", "node", OPTION_INTEGER, "show this node of the exported mesh, from 0", false},
    {"--vert", "I", "vert", OPTION_INTEGER, "or this vert", false},
    {"--edge", "I", "edge", OPTION_INTEGER, "or this edge", false},
    {"--face", "I", "face", OPTION_INTEGER, "or this face", false},
    {"--step", "N", "step", OPTION_INTEGER, "after this many of the file's steps (all)", false},
    {"--json", NULL, "json", OPTION_FLAG, "print JSON", false},
    {0},
};

const Command INSPECT_COMMAND = {"inspect", "Show a snapshot's state, or one of its elements",
                                 OPTIONS, run};
