// Platforms, devices and contexts.
#include "cl.h"

#include <string.h>

const struct platform *platform_of(const void *platform_or_device)
{
    return platform_or_device;
}

bool platform_has(const struct platform *platform, const char *extension)
{
    return has_word(platform->extensions, extension);
}

void device_uuid(bool drives_gl, uint8_t uuid[16])
{
    memset(uuid, drives_gl ? 0x61 : 0x07, 16);
}

cl_int answer(struct info info, const void *bytes, size_t size)
{
    if (info.value && info.room < size)
        return CL_INVALID_VALUE;
    if (info.value)
        memmove(info.value, bytes, size);
    if (info.size)
        *info.size = size;
    return CL_SUCCESS;
}

cl_int answer_text(struct info info, const char *text)
{
    return answer(info, text ? text : "", text ? strlen(text) + 1 : 1);
}

cl_int unknown_query(cl_uint name)
{
    violation("the test driver lacks query %#x", name);
    return CL_INVALID_VALUE;
}

void *created(void *object, cl_int code, cl_int *error)
{
    if (error)
        *error = code;
    return object;
}

cl_int retain_handle(void *object, enum resource kind, const char *name)
{
    if (call_fails(name) || !handle_check(object, kind))
        return CL_OUT_OF_HOST_MEMORY;
    ((struct handle *)object)->references++;
    return CL_SUCCESS;
}

cl_int release_handle(void *object, enum resource kind, const char *name)
{
    call(name);
    if (!handle_check(object, kind))
        return CL_INVALID_VALUE;
    handle_release(object);
    return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (call_fails(__func__))
        return CL_OUT_OF_HOST_MEMORY;
    cl_uint found = 0;
    for (; found < DRIVER_PLATFORMS && machine.platforms[found].name; found++)
        if (platforms && found < room)
            platforms[found] = (cl_platform_id)&machine.platforms[found];
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

static const char *version_of(const struct platform *platform)
{
    return platform_has(platform, "cl_khr_external_memory") ? "OpenCL 3.0 " : "OpenCL 1.2 ";
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, INFO_PARAMETERS)
{
    if (call_fails(__func__))
        return CL_OUT_OF_HOST_MEMORY;
    switch (name) {
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
        return answer_text(INFO, platform_of(platform)->name);
    case CL_PLATFORM_VERSION:
        return answer_text(INFO, version_of(platform_of(platform)));
    case CL_PLATFORM_EXTENSIONS:
        return answer_text(INFO, platform_of(platform)->extensions);
    default:
        return unknown_query(name);
    }
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *count)
{
    if (call_fails(__func__))
        return CL_OUT_OF_HOST_MEMORY;
    // The count is left as it was, as some drivers leave it.
    if (!platform_of(platform)->device || !(platform_of(platform)->type & type))
        return CL_DEVICE_NOT_FOUND;
    if (devices && room)
        devices[0] = (cl_device_id)platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int device_limit(cl_device_info name, INFO_PARAMETERS)
{
    switch (name) {
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_IMAGE_SUPPORT:
        return ANSWER(cl_bool, CL_TRUE);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(cl_uint, 8);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
        return ANSWER(cl_uint, 1024);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(cl_ulong, 1 << 30);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(size_t, 256);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
        return ANSWER(size_t, 8192);
    default:
        return unknown_query(name);
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, INFO_PARAMETERS)
{
    const struct platform *platform = platform_of(device);
    uint8_t uuid[CL_UUID_SIZE_KHR];
    if (call_fails(__func__) || !require(device, "is given a null device"))
        return CL_OUT_OF_HOST_MEMORY;
    switch (name) {
    case CL_DEVICE_NAME:
        return answer_text(INFO, platform->device);
    case CL_DEVICE_VENDOR:
        return answer_text(INFO, platform->name);
    case CL_DEVICE_VERSION:
        return answer_text(INFO, version_of(platform));
    case CL_DRIVER_VERSION:
        return answer_text(INFO, platform->quirks & LEAKS_EXTERNAL_LISTS ? "580.178.04" : "600.1");
    case CL_DEVICE_EXTENSIONS:
        return answer_text(INFO, platform->extensions);
    case CL_DEVICE_PLATFORM:
        return ANSWER(cl_platform_id, (cl_platform_id)device);
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, platform->type);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return ANSWER(cl_bool, (platform->quirks & ZERO_COPY) != 0);
    case CL_DEVICE_UUID_KHR:
    case CL_DRIVER_UUID_KHR:
        device_uuid(platform->drives_gl, uuid);
        return platform_has(platform, "cl_khr_device_uuid") ? answer(INFO, uuid, sizeof uuid)
                                                            : CL_INVALID_VALUE;
    default:
        return device_limit(name, room, value, size);
    }
}

// Like the loader, it gives addresses whether or not the platform has the extension.
void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    if (call_fails(__func__) || (platform_of(platform)->quirks & NO_GL_EVENT_CALL &&
                                 !strcmp(name, "clCreateEventFromGLsyncKHR")))
        return NULL;
    function found = find_entry(cl_sharing_entries, name);
    return (void *)(uintptr_t)(found ? found : find_entry(cl_external_entries, name));
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *user,
                           cl_int *error)
{
    (void)notify;
    (void)user;
    if (call_fails(__func__) || !require(count == 1 && devices[0], "needs one device"))
        return created(NULL, CL_OUT_OF_HOST_MEMORY, error);
    const struct platform *platform = platform_of(devices[0]);
    int gl_context = NO_CONTEXT;
    cl_int code = sharing_context(platform, properties, &gl_context);
    if (platform->quirks & CONTEXT_GIVES_9999 ||
        (platform->quirks & SHARING_GIVES_9999 && gl_context != NO_CONTEXT))
        code = -9999;
    if (code)
        return created(NULL, code, error);

    cl_context context = handle_new(LIVE_CL_CONTEXT, sizeof *context);
    context->device = devices[0];
    context->platform = platform;
    context->gl_context = gl_context;
    size_t i = 0;
    for (; properties && properties[i] && i + 2 < COUNT(context->properties); i += 2) {
        context->properties[i] = properties[i];
        context->properties[i + 1] = properties[i + 1];
    }
    context->property_count = properties ? i + 1 : 0;
    return created(context, CL_SUCCESS, error);
}

cl_int clRetainContext(cl_context context)
{
    return retain_handle(context, LIVE_CL_CONTEXT, __func__);
}

cl_int clReleaseContext(cl_context context)
{
    const cl_int error = release_handle(context, LIVE_CL_CONTEXT, __func__);
    if (!error && !context->handle.references && context->platform->quirks & HANGS_IF_ACQUIRED)
        require(!context->acquired, "hangs, as an object is still acquired");
    return error;
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, INFO_PARAMETERS)
{
    if (call_fails(__func__) || !handle_check(context, LIVE_CL_CONTEXT))
        return CL_OUT_OF_HOST_MEMORY;
    switch (name) {
    case CL_CONTEXT_DEVICES:
        return ANSWER(cl_device_id, context->device);
    case CL_CONTEXT_PROPERTIES:
        return answer(INFO, context->properties,
                      context->property_count * sizeof context->properties[0]);
    default:
        return CL_INVALID_VALUE; // the library asks a question that only its layer knows
    }
}
