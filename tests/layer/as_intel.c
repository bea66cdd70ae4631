// A layer under clgl's that gives any driver Intel's name, and the way in which that answers
// clGetGLContextInfoKHR: by a glGetString from the global scope, whose result it does not check.
#include "shim.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GL_VENDOR = 0x1F00,
};

static cl_int CL_API_CALL get_platform_info(cl_platform_id platform, cl_platform_info name,
                                            size_t room, void *value, size_t *size_ret)
{
    const char *text = name == CL_PLATFORM_NAME         ? "Intel(R) OpenCL Graphics"
                       : name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd cl_khr_gl_sharing"
                                                        : NULL;
    return text ? shim_answer(text, strlen(text) + 1, room, value, size_ret)
                : shim_next.clGetPlatformInfo(platform, name, room, value, size_ret);
}

// GL is on another GPU, so no device shares with it.
static cl_int CL_API_CALL get_gl_context_info(const cl_context_properties *properties,
                                              cl_gl_context_info name, size_t room, void *value,
                                              size_t *size_ret)
{
    (void)properties, (void)name, (void)room, (void)value, (void)size_ret;
    const char *(*get_string)(unsigned);
    void *address = dlsym(RTLD_DEFAULT, "glGetString");
    memcpy(&get_string, &address, sizeof address);
    if (get_string && get_string(GL_VENDOR))
        return CL_INVALID_CONTEXT;
    fputs("clGetGLContextInfoKHR was called where it crashes Intel's driver\n", stderr);
    _Exit(EXIT_FAILURE);
}

void shim_install(cl_icd_dispatch *hooks)
{
    hooks->clGetPlatformInfo = get_platform_info;
    hooks->clGetGLContextInfoKHR = get_gl_context_info;
}
