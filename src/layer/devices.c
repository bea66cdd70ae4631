#include "layer/devices.h"

#include <stdlib.h>

enum {
    MAX_PLATFORMS = 64,
    MAX_SHARING_DEVICES = 64,
};

static bool driver_names(const cl_context_properties *list, cl_gl_context_info query,
                         cl_device_id device)
{
    cl_device_id named[MAX_SHARING_DEVICES] = {0};
    size_t size = query == CL_DEVICES_FOR_GL_CONTEXT_KHR ? sizeof named : sizeof *named;
    if (next.clGetGLContextInfoKHR(list, query, size, named, &size) != CL_SUCCESS)
        return false;
    for (size_t i = 0; i < MAX_SHARING_DEVICES; i++)
        if (named[i] == device)
            return true;
    return false;
}

clgl_status read_forced_method(clgl_params *params)
{
    return clgli_embed_read_method("CLGL_LAYER_ROUTE", "CLGL_LAYER_SYNC", params);
}

static bool user_bypasses_driver(void)
{
    clgl_params params = {0};
    return read_forced_method(&params) != CLGL_OK ||
           (params.route != CLGL_ROUTE_NATIVE && (params.route || params.sync));
}

// A driver that calls the global glGetString does not check its result either.
static bool driver_may_be_asked(cl_platform_id platform, cl_device_id device)
{
    struct cl_quirks quirks;
    return clgli_cl_lists_sharing(&next_api, platform, device) &&
           clgli_cl_find_quirks(&next_api, platform, device, &quirks) == CLGL_OK &&
           (!quirks.needs_global_gl || clgli_window_find(&(struct window){0}));
}

cl_uint driver_shares(const struct properties *properties, const struct devices *devices)
{
    if (user_bypasses_driver() || !properties->names_display)
        return 0;
    cl_context_properties *list = properties_for_driver(properties, devices->platform, true);
    cl_uint count = 0;
    for (cl_uint i = 0; list && i < devices->count; i++) {
        cl_device_id device = devices->list[i];
        count += driver_may_be_asked(devices->platform, device) &&
                 (driver_names(list, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, device) ||
                  driver_names(list, CL_DEVICES_FOR_GL_CONTEXT_KHR, device));
    }
    free(list);
    return count;
}

void devices_free(struct devices *devices)
{
    free((void *)devices->list);
    *devices = (struct devices){0};
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, struct devices *devices)
{
    *devices = (struct devices){.platform = platform};
    cl_int error = next.clGetDeviceIDs(platform, type, 0, NULL, &devices->count);
    if (error != CL_SUCCESS || !devices->count)
        return error != CL_SUCCESS ? error : CL_DEVICE_NOT_FOUND;
    cl_device_id *list = calloc(devices->count, sizeof *list);
    devices->list = list;
    return list ? next.clGetDeviceIDs(platform, type, devices->count, list, NULL)
                : CL_OUT_OF_HOST_MEMORY;
}

cl_int devices_find(const struct properties *properties, cl_device_type type,
                    struct devices *devices)
{
    *devices = (struct devices){0};
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (next.clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS)
        return CL_INVALID_PLATFORM;
    cl_int error = CL_INVALID_PLATFORM;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        if (properties->platform && properties->platform != platforms[i])
            continue;
        struct devices found;
        error = list_devices(platforms[i], type, &found);
        bool shares = error == CL_SUCCESS && driver_shares(properties, &found);
        if (error == CL_SUCCESS && (shares || !devices->list)) {
            devices_free(devices);
            *devices = found;
        } else {
            devices_free(&found);
        }
        if (shares)
            break;
    }
    return devices->list ? CL_SUCCESS : error;
}

cl_int devices_check(const struct properties *properties, struct devices *devices)
{
    if (!devices->list || !devices->count)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < devices->count; i++)
        if (next.clGetDeviceInfo(devices->list[i], CL_DEVICE_PLATFORM, sizeof devices->platform,
                                 &devices->platform, NULL) != CL_SUCCESS)
            return CL_INVALID_DEVICE;
    if (properties->platform)
        devices->platform = properties->platform;
    return CL_SUCCESS;
}

static cl_int ask_driver(const struct properties *properties, cl_platform_id platform,
                         cl_gl_context_info name, struct query query)
{
    cl_context_properties *list = properties_for_driver(properties, platform, true);
    if (!list)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int error = next.clGetGLContextInfoKHR(list, name, query.size, query.value, query.size_ret);
    free(list);
    return error;
}

static cl_int CL_API_CALL get_gl_context_info(const cl_context_properties *list,
                                              cl_gl_context_info name, size_t size, void *value,
                                              size_t *size_ret)
{
    if (name != CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR && name != CL_DEVICES_FOR_GL_CONTEXT_KHR)
        return CL_INVALID_VALUE;
    if (!properties_name_gl(list))
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    struct properties properties;
    cl_int error = properties_read(list, &properties);
    if (error == CL_INVALID_PROPERTY || properties.has_unknown)
        return CL_INVALID_VALUE;
    if (error != CL_SUCCESS)
        return error;

    struct query query = {size, value, size_ret};
    struct devices devices;
    error = devices_find(&properties, CL_DEVICE_TYPE_ALL, &devices);
    if (error == CL_DEVICE_NOT_FOUND) {
        error = answer(query, NULL, 0);
    } else if (error == CL_SUCCESS && driver_shares(&properties, &devices)) {
        error = ask_driver(&properties, devices.platform, name, query);
    } else if (error == CL_SUCCESS) {
        size_t count = name == CL_DEVICES_FOR_GL_CONTEXT_KHR ? devices.count : 1;
        error = answer(query, devices.list, count * sizeof *devices.list);
    }
    devices_free(&devices);
    return error;
}

void hook_devices(cl_icd_dispatch *table)
{
    table->clGetGLContextInfoKHR = get_gl_context_info;
}
