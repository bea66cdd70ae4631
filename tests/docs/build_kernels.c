// Builds the OpenCL C on standard input, with warnings as errors.
#include "context.h"

#include <clgl/clgl.h>
#include <stdio.h>

int main(void)
{
    static char source[1 << 16];
    if (fread(source, 1, sizeof source, stdin) == sizeof source) {
        fputs("the source is too long\n", stderr);
        return 1;
    }
    struct context *context = context_create(NULL);
    if (!context) {
        fprintf(stderr, "%s\n", context_error());
        return 1;
    }

    clgl_bridge *bridge = NULL;
    cl_program program = NULL;
    clgl_status status = clgl_create(NULL, &bridge);
    if (status == CLGL_OK)
        status = clgl_build_program(bridge, source, "-cl-std=CL1.2 -Werror", &program);
    if (status == CLGL_OK)
        clReleaseProgram(program);
    else
        fprintf(stderr, "%s\n", clgl_last_error());
    clgl_destroy(bridge);
    context_destroy(context);
    return status != CLGL_OK;
}
