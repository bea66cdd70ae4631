#include "driver/cl/names.h"

#include "base/text.h"

#include <string.h>

// What people call a driver, where the platform does not call itself so.
static const struct {
    const char *platform; // part of its name
    const char *name;
} known_as[] = {
    {"Portable Computing Language", "pocl"},
    {"AMD Accelerated Parallel Processing", "rocm"},
    {"AMD Accelerated Parallel Processing", "amdgpu"},
    {"AMD Accelerated Parallel Processing", "radeon"},
    {"Intel(R) OpenCL Graphics", "neo"},
    {"Intel(R) OpenCL HD Graphics", "neo"},
    {"rusticl", "mesa"},
    {"Clover", "mesa"},
};

bool clgli_cl_is_called(const struct cl_api *fn, cl_platform_id platform, const char *wanted)
{
    char name[NAME_SIZE] = "", vendor[NAME_SIZE] = "";
    fn->clGetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_SIZE - 1, name, NULL);
    fn->clGetPlatformInfo(platform, CL_PLATFORM_VENDOR, NAME_SIZE - 1, vendor, NULL);
    for (size_t i = 0; i < COUNT(known_as); i++)
        if (strstr(name, known_as[i].platform) && strlen(wanted) == strlen(known_as[i].name) &&
            clgli_contains(known_as[i].name, wanted))
            return true;
    return clgli_contains(name, wanted) || clgli_contains(vendor, wanted);
}
