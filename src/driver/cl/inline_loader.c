#include "driver/cl/inline_loader.h"

#include "base/text.h"
#include "driver/cl/inline.h"

#include <string.h>

bool clgli_names_inline(const char *name)
{
    return clgli_contains(name, "inline");
}

bool clgli_is_inline(const struct cl_api *fn, cl_platform_id platform)
{
    char name[NAME_SIZE] = "";
    fn->clGetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_SIZE - 1, name, NULL);
    return strcmp(name, INLINE_PLATFORM_NAME) == 0;
}

#ifdef _WIN32

clgl_status clgli_inline_load(struct cl_api *fn, cl_device_id *device)
{
    (void)fn;
    (void)device;
    return FAIL(CLGL_ERROR_NO_DEVICE, "the inline device is not made for Windows");
}

#else

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char file[] = "libclgl_inline.so";

// It lies beside the shared library. A program with the static one has it beside itself, in the
// lib/ of its tree, or where the dynamic linker looks.
static void *open_library(void)
{
    static const char *const folders[] = {".", "../lib"};
    char own[PATH_MAX], path[PATH_MAX];
    Dl_info library;
    const bool is_path = dladdr(file, &library) && strchr(library.dli_fname, '/');
    if (!realpath(is_path ? library.dli_fname : "/proc/self/exe", own))
        return clgli_library_load(file);
    *strrchr(own, '/') = '\0';
    for (size_t i = 0; i < COUNT(folders); i++)
        if (snprintf(path, sizeof path, "%s/%s/%s", own, folders[i], file) < PATH_MAX &&
            access(path, F_OK) == 0)
            return clgli_library_load(path);
    return clgli_library_load(file);
}

static clgl_status find_platform(cl_platform_id *platform)
{
    void *library = open_library();
    if (!library) {
        const char *reason = dlerror();
        return FAIL(CLGL_ERROR_NO_DEVICE,
                    "the inline device cannot be loaded (%.400s); install it beside libclgl",
                    reason ? reason : file);
    }
    void *(*get_function)(const char *) =
        (void *(*)(const char *))clgli_library_symbol(library, "clGetExtensionFunctionAddress");
    void *address = get_function ? get_function("clIcdGetPlatformIDsKHR") : NULL;
    clIcdGetPlatformIDsKHR_fn get_platforms;
    memcpy(&get_platforms, &address, sizeof address);
    if (!get_platforms || get_platforms(1, platform, NULL) != CL_SUCCESS)
        return FAIL(CLGL_ERROR_NO_DEVICE, "%s is no OpenCL driver; install clgl again", file);
    return CLGL_OK;
}

clgl_status clgli_inline_load(struct cl_api *fn, cl_device_id *device)
{
    cl_platform_id platform = NULL;
    TRY(find_platform(&platform));
    // Each handle of an ICD starts with its table.
    const cl_icd_dispatch *table = *(const cl_icd_dispatch **)platform;
#define FROM_TABLE(name) fn->name = table->name;
    CLGLI_CL_FUNCTIONS(FROM_TABLE)

    if (fn->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, device, NULL) == CL_SUCCESS)
        return CLGL_OK;
    char reason[4 * NAME_SIZE] = "";
    fn->clGetPlatformInfo(platform, CLGLI_PLATFORM_NO_DEVICE, sizeof reason - 1, reason, NULL);
    return FAIL(CLGL_ERROR_NO_DEVICE, "the inline device cannot run here: %s", reason);
}

#endif
