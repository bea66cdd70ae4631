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

// On CLGL_ERROR_BUILD, `*log` gets the compiler's log or NULL, for the caller to free.
static clgl_status compile(const struct cl *cl, bool for_all, const char *source,
                           const char *options, cl_program *program, char **log)
{
    cl_int error = CL_SUCCESS;
    *program = cl->fn.clCreateProgramWithSource(cl->context, 1, &source, NULL, &error);
    TRY(cl_made("clCreateProgramWithSource", *program, error));

    if (for_all && cl->fn.clBuildProgram(*program, 0, NULL, options, NULL, NULL) == CL_SUCCESS)
        return CLGL_OK;
    error = cl->fn.clBuildProgram(*program, 1, &cl->device, options, NULL, NULL);
    clgl_status status = cl_status("clBuildProgram", error);
    if (error == CL_BUILD_PROGRAM_FAILURE || error == CL_INVALID_BUILD_OPTIONS ||
        (error == CL_COMPILER_NOT_AVAILABLE && cl->is_inline)) {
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

clgl_status clgli_program_kernel(const struct cl *cl, const char *source, const char *options,
                                 const char *name, cl_kernel *kernel)
{
    cl_program program = NULL;
    char *log = NULL;
    const clgl_status status = compile(cl, false, source, options, &program, &log);
    if (log)
        clgli_set_cause("%s\n%s", clgli_cause(), log);
    free(log);
    TRY(status);
    cl_int error = CL_SUCCESS;
    *kernel = cl->fn.clCreateKernel(program, name, &error);
    cl->fn.clReleaseProgram(program);
    return cl_made("clCreateKernel", *kernel, error);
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
    return compile(&bridge->cl, bridge->cl.has_other_devices, source, options, program, log);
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
