#include "internal.h"

void open_bridge(void)
{
    if (!app.use_cl && !GLAD_GL_VERSION_4_3)
        die("--backend gl needs the compute shaders of OpenGL 4.3, and this is %s; "
            "--backend cl does not",
            (const char *)glGetString(GL_VERSION));
    const clgl_params params = {
        .flags = CLGL_NO_CONDITIONAL_RENDER | (app.use_cl ? CLGL_PROFILING : CLGL_GL_ONLY),
    };
    clgl_status status = clgl_create(&params, &app.bridge);
    if (status == CLGL_ERROR_NO_DEVICE)
        die("%s\n--backend gl runs without an OpenCL device", clgl_last_error());
    check(status);
}

void finish_all(void)
{
    glFinish();
    if (app.use_cl)
        check_cl(clFinish(clgl_queue(app.bridge)), "clFinish");
}
