#include "device.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

cl_device_id device;
cl_context context;
char reason[1024];

static void CL_CALLBACK keep_reason(const char *text, const void *data, size_t size, void *user)
{
    (void)data, (void)size, (void)user;
    strncpy(reason, text, sizeof reason - 1);
}

int enter_scratch(void **state)
{
    (void)state;
    if (chdir(SCRATCH) != 0)
        return -1;
    run(0, "find . -mindepth 1 ! -name stdout ! -name stderr -delete");
    return 0;
}

int open_device(void **state)
{
    if (enter_scratch(state) != 0)
        return -1;
    run(0, "mkdir -p 'a tree/lib' 'a tree/bin' && cp '" DEVICE "' 'a tree/lib'");
    setenv("OCL_ICD_VENDORS", SCRATCH "/a tree/lib/libclgl_inline.so", 1);
    setenv("OCL_ICD_FILENAMES", SCRATCH "/a tree/lib/libclgl_inline.so", 1);
    setenv("CLGL_CACHE_DIR", SCRATCH "/cache", 1);
    cl_platform_id platform = NULL;
    cl_int error = CL_SUCCESS;
    CL(clGetPlatformIDs(1, &platform, NULL));
    CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, keep_reason, NULL, &error);
    return error;
}

int open_with_compiler(void **state)
{
    const int error = open_device(state);
    run(0, "ln -s " CC " 'a tree/bin'");
    return error;
}

int close_device(void **state)
{
    (void)state;
    return clReleaseContext(context);
}

const char *log_of(cl_program program)
{
    static _Thread_local char log[16384];
    CL(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    return log;
}
