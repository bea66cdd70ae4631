// A layer under clgl's that gives any driver NVIDIA's name, and its fault with context destructor
// callbacks. On NVIDIA they sometimes hang the context's last release; here they end the process.
#include "shim.h"

#include <stdio.h>
#include <stdlib.h>

static cl_int CL_API_CALL get_platform_info(cl_platform_id platform, cl_platform_info name,
                                            size_t room, void *value, size_t *size_ret)
{
    static const char vendor[] = "NVIDIA Corporation";
    return name == CL_PLATFORM_VENDOR
               ? shim_answer(vendor, sizeof vendor, room, value, size_ret)
               : shim_next.clGetPlatformInfo(platform, name, room, value, size_ret);
}

static cl_int CL_API_CALL set_destructor(cl_context context,
                                         void(CL_CALLBACK *function)(cl_context, void *),
                                         void *data)
{
    (void)context, (void)function, (void)data;
    fputs("clSetContextDestructorCallback was called, which can hang NVIDIA\n", stderr);
    _Exit(EXIT_FAILURE);
}

void shim_install(cl_icd_dispatch *hooks)
{
    hooks->clGetPlatformInfo = get_platform_info;
    hooks->clSetContextDestructorCallback = set_destructor;
}
