#include <stdio.h>

#include "cli/call.h"

static Exit run(const Call *call)
{
    bool as_json = take_flag(call, "json");
    json_t *result = NULL;
    Exit status = call_tool(call->pleat, "devices", call->arguments, &result);
    const json_t *devices = json_object_get(result, "devices");
    if (result && as_json) {
        print_result(result, true);
    }
    for (size_t index = 0; !as_json && index < json_array_size(devices); index++) {
        const json_t *device = json_array_get(devices, index);
        printf("%-10s %s\n", text_of(device, "name"), text_of(device, "description"));
    }
    json_decref(result);
    return status;
}

static const Option OPTIONS[] = {
    {"--json", NULL, "json", OPTION_FLAG, "print JSON", false},
    {0},
};

const Command DEVICES_COMMAND = {"devices", "List the devices that can simulate", OPTIONS, run};
