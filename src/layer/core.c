#include "core.h"

#include "api/bridge.h"
#include "api/object.h"
#include "api/params.h"
#include "base/variables.h"
#include "layer.h"

#include <stdarg.h>
#include <stdio.h>

static clgl_status read_variables(clgl_params *params)
{
    return clgli_params_read_method("CLGL_LAYER_ROUTE", "CLGL_LAYER_SYNC", params);
}

bool user_bypasses_driver(void)
{
    clgl_params params = {0};
    return read_variables(&params) != CLGL_OK ||
           (params.route != CLGL_ROUTE_NATIVE && (params.route || params.sync));
}

static struct cl_api next_api(void)
{
#define FROM_NEXT(name) .name = next.name,
    return (struct cl_api){CLGLI_CL_FUNCTIONS(FROM_NEXT)};
#undef FROM_NEXT
}

bool core_destructor_hangs(cl_platform_id platform, cl_device_id device)
{
    const struct cl_api api = next_api();
    struct cl_quirks quirks;
    return clgli_cl_find_quirks(&api, platform, device, &quirks) != CLGL_OK ||
           quirks.destructor_callback_hangs;
}

clgl_status core_create_bridge(cl_context context, cl_device_id device, bool has_more_devices,
                               clgl_bridge **bridge)
{
    const struct cl_api api = next_api();
    clgl_params params = {.context = context, .device = device};
    clgl_status status = read_variables(&params);
    // Imported memory belongs to one device.
    if (has_more_devices && !params.route && !params.sync)
        params.route = CLGL_ROUTE_COPY;
    if (status == CLGL_OK)
        status = clgli_bridge_create(&api, &params, bridge);
    return report("clCreateContext", status);
}

bool core_is_current(clgl_bridge *bridge)
{
    return clgli_gl_current(&bridge->gl) != NULL;
}

void core_forget_queue(clgl_object *object)
{
    clgli_object_set_queue(object, NULL);
}

void layer_log(const char *format, ...)
{
    if (!clgli_variable_is_on("CLGL_LOG"))
        return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "clgl layer: %s\n", line);
}
