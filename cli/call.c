#include "cli/call.h"

#include <string.h>

#include "base/json/parse.h"

Exit check_at_most(const Call *call, const char *key, double limit)
{
    double value = json_number_value(json_object_get(call->arguments, key));
    for (const Option *option = call->command->options; option->key && value > limit; option++) {
        if (strcmp(option->key, key) == 0) {
            return print_usage_error(call->command,
                                     "%s is past its limit: at most %.10g, not %.10g", option->flag,
                                     limit, value);
        }
    }
    return EXIT_DONE;
}

Exit check_limits(const Call *call)
{
    json_t *limits = call_query(call->pleat, "limits");
    Exit status = limits ? EXIT_DONE : print_no_memory();
    const char *key = NULL;
    const json_t *limit = NULL;
    json_object_foreach(limits, key, limit)
    {
        status = status == EXIT_DONE ? check_at_most(call, key, json_number_value(limit)) : status;
    }
    json_decref(limits);
    return status;
}

bool take_flag(const Call *call, const char *key)
{
    return json_object_del(call->arguments, key) == 0;
}

/* jansson's own reader is not safe when memory runs out. */
static json_t *parse_answer(const char *answer)
{
    Error unused;
    json_t *value = NULL;
    (void)json_parse(answer, "", JSON_KEEP_INTEGERS, &value, &unused);
    return value;
}

Exit call_tool(Pleat *pleat, const char *tool, const json_t *arguments, json_t **result)
{
    if (result) {
        *result = NULL;
    }
    CharArray text = {0};
    if (json_print(arguments, 0, &text) != STATUS_OK) {
        array_free(&text);
        return print_no_memory();
    }
    const char *answer = NULL;
    PleatStatus status = pleat_tool(pleat, tool, text.items, &answer);
    array_free(&text);
    if (status == PLEAT_OK && result) {
        *result = parse_answer(answer);
    }
    json_t *warnings = call_query(pleat, "warnings");
    for (size_t index = 0; index < json_array_size(warnings); index++) {
        print_warning(json_array_get(warnings, index));
    }
    json_decref(warnings);
    return status == PLEAT_OK && result && !*result ? print_no_memory() : exit_for(pleat, status);
}

json_t *call_query(Pleat *pleat, const char *topic)
{
    const char *answer = NULL;
    return pleat_query(pleat, topic, &answer) == PLEAT_OK ? parse_answer(answer) : NULL;
}
