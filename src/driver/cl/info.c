// Asking a driver what it has, and naming its errors.
#include "driver/cl/cl.h"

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

static bool has_word(const char *list, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = strstr(list, word); at; at = strstr(at + length, word))
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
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
                       has_word(list, extension);
    free(list);
    return found;
}

bool clgli_cl_lists(const struct cl_api *fn, cl_platform_id platform, cl_device_id device,
                    const char *extension)
{
    return in_list(fn, platform, device, extension) || in_list(fn, platform, NULL, extension);
}

clgl_status clgli_cl_require(const struct cl *cl, const char *extension)
{
    if (!clgli_cl_lists(&cl->fn, cl->platform, cl->device, extension))
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the CL device lacks %s", extension);
    return CLGL_OK;
}

any_function clgli_cl_function(const struct cl_api *fn, cl_platform_id platform, const char *name)
{
    void *address = fn->clGetExtensionFunctionAddressForPlatform(platform, name);
    any_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}

bool clgli_cl_is_nvidia(const struct cl_api *fn, cl_platform_id platform)
{
    char vendor[NAME_SIZE] = "";
    fn->clGetPlatformInfo(platform, CL_PLATFORM_VENDOR, sizeof vendor - 1, vendor, NULL);
    return has_word(vendor, "NVIDIA");
}

bool clgli_cl_uuid(const struct cl_api *fn, cl_platform_id platform, cl_device_id device,
                   uint8_t uuid[UUID_SIZE])
{
    return clgli_cl_lists(fn, platform, device, "cl_khr_device_uuid") &&
           fn->clGetDeviceInfo(device, CL_DEVICE_UUID_KHR, UUID_SIZE, uuid, NULL) == CL_SUCCESS;
}
