#include "layer/extensions.h"

#include "base/text.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static const cl_name_version sharing = {CL_MAKE_VERSION(1, 0, 0), "cl_khr_gl_sharing"};
static const cl_name_version events = {CL_MAKE_VERSION(1, 0, 0), "cl_khr_gl_event"};

static const cl_icd_dispatch *hooks;

// A platform, or else a device.
struct owner {
    bool is_platform;
    void *handle;
};

static cl_int ask(struct owner owner, cl_uint name, size_t size, void *value, size_t *size_ret)
{
    return owner.is_platform ? next.clGetPlatformInfo(owner.handle, name, size, value, size_ret)
                             : next.clGetDeviceInfo(owner.handle, name, size, value, size_ret);
}

// Gives the driver's list, followed by enough zeros to hold both extensions in either form.
static cl_int fetch(struct owner owner, cl_uint name, void **list, size_t *size)
{
    *list = NULL;
    cl_int error = ask(owner, name, 0, NULL, size);
    if (error != CL_SUCCESS)
        return error;
    *list = calloc(1, *size + 2 * sizeof(cl_name_version));
    if (!*list)
        return CL_OUT_OF_HOST_MEMORY;
    return *size ? ask(owner, name, *size, *list, NULL) : CL_SUCCESS;
}

static bool has_entry(const cl_name_version *list, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(list[i].name, name) == 0)
            return true;
    return false;
}

static void append_word(char *words, const char *word)
{
    size_t length = strlen(words);
    if (length && words[length - 1] != ' ')
        words[length++] = ' ';
    memcpy(words + length, word, strlen(word) + 1);
}

// A list that has cl_khr_gl_sharing stays as it is, in this form and the next. Calls may pass
// through to that driver, and cl_khr_gl_event would promise a sync that it does not make.
static size_t extend_words(char *words)
{
    if (!clgli_has_word(words, sharing.name)) {
        append_word(words, sharing.name);
        if (!clgli_has_word(words, events.name))
            append_word(words, events.name);
    }
    return strlen(words) + 1;
}

static size_t extend_entries(cl_name_version *list, size_t count)
{
    if (!has_entry(list, count, sharing.name)) {
        list[count++] = sharing;
        if (!has_entry(list, count, events.name))
            list[count++] = events;
    }
    return count * sizeof *list;
}

static cl_int answer_list(struct owner owner, cl_uint name, bool versioned, struct query query)
{
    void *list;
    size_t size;
    cl_int error = fetch(owner, name, &list, &size);
    if (error == CL_SUCCESS) {
        size = versioned ? extend_entries(list, size / sizeof sharing) : extend_words(list);
        error = answer(query, list, size);
    }
    free(list);
    return error;
}

static cl_int CL_API_CALL get_platform_info(cl_platform_id platform, cl_platform_info name,
                                            size_t size, void *value, size_t *size_ret)
{
    if (name != CL_PLATFORM_EXTENSIONS && name != CL_PLATFORM_EXTENSIONS_WITH_VERSION)
        return next.clGetPlatformInfo(platform, name, size, value, size_ret);
    return answer_list((struct owner){true, platform}, name, name != CL_PLATFORM_EXTENSIONS,
                       (struct query){size, value, size_ret});
}

static cl_int CL_API_CALL get_device_info(cl_device_id device, cl_device_info name, size_t size,
                                          void *value, size_t *size_ret)
{
    if (name != CL_DEVICE_EXTENSIONS && name != CL_DEVICE_EXTENSIONS_WITH_VERSION)
        return next.clGetDeviceInfo(device, name, size, value, size_ret);
    return answer_list((struct owner){false, device}, name, name != CL_DEVICE_EXTENSIONS,
                       (struct query){size, value, size_ret});
}

// The loader answers only for names that end in KHR. It leaves the others to the driver, whose
// functions would go round the layer.
static void *find_function(const char *name)
{
#define FUNCTION(function)                                                                         \
    {                                                                                              \
#function, offsetof(cl_icd_dispatch, function)                                             \
    }
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
        FUNCTION(clGetGLContextInfoKHR),      FUNCTION(clCreateFromGLBuffer),
        FUNCTION(clCreateFromGLTexture),      FUNCTION(clCreateFromGLTexture2D),
        FUNCTION(clCreateFromGLTexture3D),    FUNCTION(clCreateFromGLRenderbuffer),
        FUNCTION(clGetGLObjectInfo),          FUNCTION(clGetGLTextureInfo),
        FUNCTION(clEnqueueAcquireGLObjects),  FUNCTION(clEnqueueReleaseGLObjects),
        FUNCTION(clCreateEventFromGLsyncKHR),
    };
#undef FUNCTION
    void *address = NULL;
    for (size_t i = 0; name && i < sizeof functions / sizeof *functions; i++)
        if (strcmp(name, functions[i].name) == 0)
            memcpy(&address, (const char *)hooks + functions[i].offset, sizeof address);
    return address;
}

static void *CL_API_CALL get_address(const char *name)
{
    void *address = find_function(name);
    return address ? address : next.clGetExtensionFunctionAddress(name);
}

static void *CL_API_CALL get_platform_address(cl_platform_id platform, const char *name)
{
    void *address = find_function(name);
    return address ? address : next.clGetExtensionFunctionAddressForPlatform(platform, name);
}

void hook_extensions(cl_icd_dispatch *table)
{
    hooks = table;
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceInfo = get_device_info;
    table->clGetExtensionFunctionAddress = get_address;
    table->clGetExtensionFunctionAddressForPlatform = get_platform_address;
}
