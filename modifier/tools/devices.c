/* Lists where kernels can run. */
#include "gpu/open.h"
#include "modifier/tools/tool.h"

static Status describe(const DeviceInfoArray *devices, json_t *result)
{
    json_t *list = json_array();
    TRY(json_put(result, "devices", list));
    for (int index = 0; index < devices->count; index++) {
        const DeviceInfo *device = &devices->items[index];
        TRY(json_push(list, json_pack("{ss so sb}", "name", device->name, "description",
                                      json_text(device->description), "gpu", device->is_gpu)));
    }
    return STATUS_OK;
}

Status tool_devices(ToolCall *call)
{
    const char *const no_keys[] = {NULL};
    TRY(field_object(&call->arguments, no_keys));
    SCRATCH DeviceInfoArray devices = {0};
    TRY(device_list(&devices));
    return describe(&devices, call->result);
}
