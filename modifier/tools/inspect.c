/* Describes a step of a snapshot, or one element of it. */
#include "debugtool/inspect.h"

#include <limits.h>

#include "base/os/folder.h"
#include "modifier/tools/tool.h"

static const Range INDEX_RANGE = {0, INT_MAX, NULL};

typedef struct Question {
    const char *input;
    int step; /* -1 for the last */
    ElementKind kind;
    int index; /* -1 for a summary */
} Question;

static Status read_question(ToolCall *call, Question *question)
{
    *question = (Question){.step = -1, .index = -1};
    TRY(field_object(&call->arguments, NAMES("input", "step", "node", "vert", "edge", "face")));
    TRY(tool_path(call, "input", &question->input));
    TRY(field_integer(&call->arguments, "step", INDEX_RANGE, &question->step));
    for (ElementKind kind = 0; kind < ELEMENT_KINDS; kind++) {
        if (field_has(&call->arguments, element_kind_name(kind))) {
            if (question->index >= 0) {
                return FIELD_FAIL(&call->arguments, "give only one of node, vert, edge and face");
            }
            question->kind = kind;
            TRY(field_integer(&call->arguments, element_kind_name(kind), INDEX_RANGE,
                              &question->index));
        }
    }
    return STATUS_OK;
}

/* A folder stands for its last snapshot. */
static Status find_file(const char *input, Path *path, Error *error)
{
    if (!folder_exists(input)) {
        return path_format(path, error, "%s", input);
    }
    SCRATCH FileNameArray names = {0};
    TRY(folder_list(input, SNAPSHOT_EXTENSION, &names, error));
    return names.count > 0 ? path_join(path, input, names.items[names.count - 1].text, error)
                           : FAIL(error, STATUS_BAD_INPUT, "%s: holds no snapshots (*%s)", input,
                                  SNAPSHOT_EXTENSION);
}

static Status answer(ToolCall *call, const Question *question, Snapshot *snapshot)
{
    if (snapshot->altered) {
        TRY(tool_warn_altered(call, snapshot->path.text));
    }
    TRY(snapshot_seek(snapshot, question->step < 0 ? snapshot->steps : question->step,
                      call->error));
    if (question->index < 0) {
        return inspect_summary(snapshot, call->result);
    }
    return inspect_element(snapshot, question->kind, question->index, call->result, call->error);
}

Status tool_inspect(ToolCall *call)
{
    Question question;
    Path path;
    Snapshot snapshot;
    TRY(read_question(call, &question));
    TRY(find_file(question.input, &path, call->error));
    TRY(snapshot_open(path.text, &snapshot, call->error));
    Status status = answer(call, &question, &snapshot);
    snapshot_close(&snapshot);
    return status;
}
