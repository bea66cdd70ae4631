#include "driver/cl/info.h"

#include "base/text.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

static const char *error_name(cl_int error)
{
#define NAME(value)                                                                                \
    case value:                                                                                    \
        return #value

    switch (error) {
        NAME(CL_DEVICE_NOT_FOUND);
        NAME(CL_DEVICE_NOT_AVAILABLE);
        NAME(CL_COMPILER_NOT_AVAILABLE);
        NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAME(CL_OUT_OF_RESOURCES);
        NAME(CL_OUT_OF_HOST_MEMORY);
        NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
        NAME(CL_BUILD_PROGRAM_FAILURE);
        NAME(CL_MAP_FAILURE);
        NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
        NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAME(CL_INVALID_VALUE);
        NAME(CL_INVALID_PLATFORM);
        NAME(CL_INVALID_DEVICE);
        NAME(CL_INVALID_CONTEXT);
        NAME(CL_INVALID_COMMAND_QUEUE);
        NAME(CL_INVALID_HOST_PTR);
        NAME(CL_INVALID_MEM_OBJECT);
        NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
        NAME(CL_INVALID_IMAGE_SIZE);
        NAME(CL_INVALID_BUILD_OPTIONS);
        NAME(CL_INVALID_WORK_GROUP_SIZE);
        NAME(CL_INVALID_EVENT_WAIT_LIST);
        NAME(CL_INVALID_EVENT);
        NAME(CL_INVALID_OPERATION);
        NAME(CL_INVALID_GL_OBJECT);
        NAME(CL_INVALID_BUFFER_SIZE);
        NAME(CL_INVALID_MIP_LEVEL);
        NAME(CL_INVALID_PROPERTY);
        NAME(CL_INVALID_IMAGE_DESCRIPTOR);
        NAME(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
        NAME(CL_PLATFORM_NOT_FOUND_KHR);
    default:
        return "an error";
    }
}

void clgli_cl_set_cause(const char *call, cl_int error)
{
    clgli_set_cause("%s gave %s (%d)", call, error_name(error), (int)error);
}

// The device's list, or without a device the platform's.
static cl_int get_extensions(const struct cl_api *fn, cl_platform_id platform, cl_device_id device,
                             size_t room, char *list, size_t *size)
{
    return device ? fn->clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, room, list, size)
                  : fn->clGetPlatformInfo(platform, CL_PLATFORM_EXTENSIONS, room, list, size);
}

static bool in_list(const struct cl_api *fn, cl_platform_id platform, cl_device_id device,
                    const char *extension)
{
    size_t size = 0;
    if (get_extensions(fn, platform, device, 0, NULL, &size) != CL_SUCCESS)
        return false;
    char *list = calloc(size + 1, 1);
    const bool found = list &&
                       get_extensions(fn, platform, device, size, list, NULL) == CL_SUCCESS &&
                       clgli_has_word(list, extension);
    free(list);
    return found;
}

bool clgli_cl_lists(const struct cl_api *fn, cl_platform_id platform, cl_device_id device,
                    const char *extension)
{
    return in_list(fn, platform, device, extension) || in_list(fn, platform, NULL, extension);
}

// An application that loads GL through EGL has no GL function in the global scope.
static bool make_gl_global(void)
{
    static const char *const libraries[] = {"libOpenGL.so.0", "libGL.so.1"};
    for (size_t i = 0; i < COUNT(libraries) && !clgli_library_symbol(NULL, "glGetString"); i++)
        if (clgli_library_load(libraries[i]))
            clgli_library_find(libraries[i]);
    return clgli_library_symbol(NULL, "glGetString") != NULL;
}

bool clgli_cl_lists_sharing(const struct cl_api *fn, cl_platform_id platform, cl_device_id device)
{
    if (!clgli_cl_lists(fn, platform, device, "cl_khr_gl_sharing") &&
        !clgli_cl_lists(fn, platform, device, "cl_khr_gl_event")) {
        clgli_set_cause("the CL device lacks cl_khr_gl_sharing");
        return false;
    }
    struct cl_quirks quirks = {0};
    clgli_cl_find_quirks(fn, platform, device, &quirks);
    clgli_set_cause("the CL driver's sharing needs libOpenGL.so.0 or libGL.so.1; install one");
    return !quirks.needs_global_gl || make_gl_global();
}

any_function clgli_cl_function(const struct cl_api *fn, cl_platform_id platform, const char *name)
{
    void *address = fn->clGetExtensionFunctionAddressForPlatform(platform, name);
    any_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}

cl_int clgli_event_state(const struct cl_api *fn, cl_event event)
{
    cl_int state = CL_QUEUED;
    fn->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state;
}

clgl_status clgli_cl_find_quirks(const struct cl_api *fn, cl_platform_id platform,
                                 cl_device_id device, struct cl_quirks *quirks)
{
    char vendor[NAME_SIZE] = "", name[NAME_SIZE] = "", version[NAME_SIZE] = "";
    fn->clGetPlatformInfo(platform, CL_PLATFORM_VENDOR, NAME_SIZE - 1, vendor, NULL);
    fn->clGetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_SIZE - 1, name, NULL);
    fn->clGetDeviceInfo(device, CL_DRIVER_VERSION, NAME_SIZE - 1, version, NULL);
    return clgli_cl_quirks(vendor, name, version, quirks);
}

bool clgli_cl_uuid(const struct cl_api *fn, cl_platform_id platform, cl_device_id device,
                   uint8_t uuid[UUID_SIZE])
{
    return clgli_cl_lists(fn, platform, device, "cl_khr_device_uuid") &&
           fn->clGetDeviceInfo(device, CL_DEVICE_UUID_KHR, UUID_SIZE, uuid, NULL) == CL_SUCCESS;
}
