#include "internal.h"

// Timing kernels takes a queue with profiling on, so the harness makes its own for clgl to adopt.
// A program that needs no such thing calls clgl_create(NULL, &bridge).
static void open_cl_bridge(void)
{
    clgl_device_choice choice;
    clgl_status status = clgl_choose_device(NULL, &choice);
    if (status == CLGL_ERROR_NO_DEVICE)
        die("%s\n--backend gl runs without an OpenCL device", clgl_last_error());
    check(status);

    cl_int error;
    cl_context context = clCreateContext(choice.properties, 1, &choice.device, NULL, NULL, &error);
    check_cl(error, "clCreateContext");
    clgl_params params = {
        .flags = CLGL_NO_CONDITIONAL_RENDER, // or the samples' timer queries would cost time
        .queue = clCreateCommandQueue(context, choice.device, CL_QUEUE_PROFILING_ENABLE, &error),
    };
    check_cl(error, "clCreateCommandQueue");
    check(clgl_create(&params, &app.bridge));
    clReleaseCommandQueue(params.queue);
    clReleaseContext(context);
}

void open_bridge(void)
{
    if (app.use_cl)
        open_cl_bridge();
    else if (GLAD_GL_VERSION_4_3)
        check(clgl_create(&(clgl_params){.flags = CLGL_GL_ONLY | CLGL_NO_CONDITIONAL_RENDER},
                          &app.bridge));
    else
        die("--backend gl needs the compute shaders of OpenGL 4.3, and this is %s; "
            "--backend cl does not",
            (const char *)glGetString(GL_VERSION));
}

void finish_all(void)
{
    glFinish();
    if (app.use_cl)
        check_cl(clFinish(clgl_queue(app.bridge)), "clFinish");
}
