#include "inline/platform.h"

#include "driver/cl/inline.h"
#include "inline/building.h"
#include "inline/context.h"
#include "inline/device.h"
#include "inline/event.h"
#include "inline/handoff.h"
#include "inline/image.h"
#include "inline/kernel.h"
#include "inline/launch.h"
#include "inline/map.h"
#include "inline/queue.h"
#include "inline/sampler.h"
#include "inline/sharing.h"
#include "inline/transfer.h"
#include "inline/unsupported.h"

#define EXPORT __attribute__((visibility("default")))

enum {
    MAX_EXTENSIONS = 32,
};

struct _cl_platform_id the_platform = {{.dispatch = &dispatch_table, .kind = KIND_PLATFORM}};

cl_int answer_versioned(struct query query, const char *names, cl_uint major)
{
    cl_name_version list[MAX_EXTENSIONS] = {0};
    size_t count = 0;
    for (const char *word = names; *word; word += strspn(word, " ")) {
        const size_t length = strcspn(word, " ");
        assert(count < MAX_EXTENSIONS && length < sizeof list->name);
        list[count].version = CL_MAKE_VERSION(major, 0, 0);
        memcpy(list[count++].name, word, length);
        word += length;
    }
    return answer(query, list, count * sizeof *list);
}

static cl_int CL_API_CALL get_ids(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms ? room == 0 : !count)
        return CL_INVALID_VALUE;
    if (platforms)
        *platforms = &the_platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL get_info(cl_platform_id platform, cl_platform_info name, size_t size,
                                   void *value, size_t *size_ret)
{
    const struct query query = {size, value, size_ret};
    if (platform && platform != &the_platform)
        return CL_INVALID_PLATFORM;
    switch (name) {
    case CL_PLATFORM_PROFILE:
        return answer_text(query, "FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        return answer_text(query, OPENCL_VERSION);
    case CL_PLATFORM_NUMERIC_VERSION:
        return ANSWER(query, cl_version, CL_MAKE_VERSION(3, 0, 0));
    case CL_PLATFORM_NAME:
        return answer_text(query, INLINE_PLATFORM_NAME);
    case CL_PLATFORM_VENDOR:
        return answer_text(query, VENDOR);
    case CL_PLATFORM_EXTENSIONS:
        return answer_text(query, PLATFORM_EXTENSIONS);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return answer_versioned(query, PLATFORM_EXTENSIONS, 1);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return ANSWER(query, cl_ulong, 0);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return answer_text(query, "CLGL");
    case CLGLI_PLATFORM_NO_DEVICE:
        return answer_text(query, device_limits() ? "" : clgli_cause());
    default:
        return CL_INVALID_VALUE;
    }
}

static void *CL_API_CALL get_function(const char *name)
{
    // clang-format off
#define ROW(call) {#call, (any_function)dispatch_table.call}
    // clang-format on
    const struct {
        const char *name;
        any_function function;
    } functions[] = {
        {"clIcdGetPlatformIDsKHR", (any_function)get_ids},
        ROW(clGetPlatformInfo),
        ROW(clGetGLContextInfoKHR),
        ROW(clCreateFromGLBuffer),
        ROW(clCreateFromGLTexture),
        ROW(clCreateFromGLTexture2D),
        ROW(clCreateFromGLTexture3D),
        ROW(clCreateFromGLRenderbuffer),
        ROW(clGetGLObjectInfo),
        ROW(clGetGLTextureInfo),
        ROW(clEnqueueAcquireGLObjects),
        ROW(clEnqueueReleaseGLObjects),
        ROW(clCreateEventFromGLsyncKHR),
    };
    void *address = NULL;
    for (size_t i = 0; name && i < COUNT(functions); i++)
        if (strcmp(name, functions[i].name) == 0)
            memcpy(&address, &functions[i].function, sizeof address);
    return address;
}

static void *CL_API_CALL get_platform_function(cl_platform_id platform, const char *name)
{
    return platform == &the_platform ? get_function(name) : NULL;
}

// The compiler is a process, which ends with each build.
static cl_int CL_API_CALL unload_compiler(void)
{
    return CL_SUCCESS;
}

static cl_int CL_API_CALL unload_platform_compiler(cl_platform_id platform)
{
    return platform == &the_platform ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

__attribute__((constructor)) static void fill_table(void)
{
    cl_icd_dispatch *table = &dispatch_table;
    table->clGetPlatformIDs = get_ids;
    table->clGetPlatformInfo = get_info;
    table->clGetExtensionFunctionAddress = get_function;
    table->clGetExtensionFunctionAddressForPlatform = get_platform_function;
    table->clUnloadCompiler = unload_compiler;
    table->clUnloadPlatformCompiler = unload_platform_compiler;
    add_device_calls(table);
    add_context_calls(table);
    add_queue_calls(table);
    add_event_calls(table);
    add_memory_calls(table);
    add_image_calls(table);
    add_sampler_calls(table);
    add_transfer_calls(table);
    add_map_calls(table);
    add_program_calls(table);
    add_building_calls(table);
    add_kernel_calls(table);
    add_launch_calls(table);
    add_sharing_calls(table);
    add_handoff_calls(table);
    add_unsupported_calls(table);
}

// Nothing in here calls these, as the loader's functions of the same names would take their place.

EXPORT void *CL_API_CALL clGetExtensionFunctionAddress(const char *func_name)
{
    return get_function(func_name);
}

EXPORT cl_int CL_API_CALL clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                                                 cl_uint *num_platforms)
{
    return get_ids(num_entries, platforms, num_platforms);
}

EXPORT cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                            size_t param_value_size, void *param_value,
                                            size_t *param_value_size_ret)
{
    return get_info(platform, param_name, param_value_size, param_value, param_value_size_ret);
}
