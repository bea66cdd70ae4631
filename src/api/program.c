#include "api/program.h"

#include "api/bridge.h"

#include <stdlib.h>

static char *build_log(const struct cl *cl, cl_program program)
{
    size_t size = 0;
    if (cl->fn.clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) !=
        CL_SUCCESS)
        return NULL;
    char *log = calloc(size + 1, 1);
    if (log)
        cl->fn.clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

clgl_status clgli_program_build(const struct cl *cl, const char *source, const char *options,
                                cl_program *program, char **log)
{
    cl_int error = CL_SUCCESS;
    *program = cl->fn.clCreateProgramWithSource(cl->context, 1, &source, NULL, &error);
    TRY(cl_made("clCreateProgramWithSource", *program, error));

    error = cl->fn.clBuildProgram(*program, 1, &cl->device, options, NULL, NULL);
    clgl_status status = cl_status("clBuildProgram", error);
    if (error == CL_BUILD_PROGRAM_FAILURE || error == CL_INVALID_BUILD_OPTIONS) {
        *log = build_log(cl, *program);
        status = FAIL(CLGL_ERROR_BUILD, "the program did not compile for %s: %s", cl->name,
                      clgli_cause());
    }
    if (status != CLGL_OK) {
        cl->fn.clReleaseProgram(*program);
        *program = NULL;
    }
    return status;
}

static clgl_status build(const clgl_bridge *bridge, const char *source, const char *options,
                         cl_program *program, char **log)
{
    if (!program)
        return FAIL_NULL("program");
    *program = NULL;
    if (!bridge || !source)
        return FAIL_NULL(bridge ? "source" : "bridge");
    TRY(clgli_bridge_require_cl(bridge));
    return clgli_program_build(&bridge->cl, source, options, program, log);
}

clgl_status clgl_build_program(clgl_bridge *bridge, const char *source, const char *options,
                               cl_program *program)
{
    char *log = NULL;
    const clgl_status status = report(__func__, build(bridge, source, options, program, &log));
    if (log)
        clgli_extend_last_error(log);
    free(log);
    return status;
}
