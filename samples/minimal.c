// An OpenCL kernel moves points that OpenGL draws, in one shared buffer.
#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>
#include <clgl/clgl.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    POINTS = 256,
    FRAMES = 128
};

static const char *source = "kernel void rise(global float2 *points) {"
                            "    float x = get_global_id(0) / 128.0f - 1;"
                            "    float y = points[get_global_id(0)].y + x * x / 128;"
                            "    points[get_global_id(0)] = (float2)(x, y);"
                            "}";

static void check(int error)
{
    if (error) { // OpenCL's errors are negative, clgl's positive
        fprintf(stderr, "error %d: %s\n", error, error > 0 ? clgl_last_error() : "from OpenCL");
        exit(1);
    }
}

int main(void)
{
    GLFWwindow *window = glfwInit() ? glfwCreateWindow(640, 480, "clgl", NULL, NULL) : NULL;
    if (!window) {
        fputs("cannot open a window\n", stderr);
        return 1;
    }
    glfwMakeContextCurrent(window);

    clgl_bridge *bridge;
    clgl_object *points;
    cl_program program;
    cl_int error;
    float xy[POINTS][2];
    check(clgl_create(NULL, &bridge));
    check(clgl_create_buffer(bridge, sizeof xy, NULL, &points));
    check(clgl_build_program(bridge, source, NULL, &program));
    cl_kernel kernel = clCreateKernel(program, "rise", &error);
    check(error);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &(cl_mem){clgl_mem(points)}));

    glBindBuffer(GL_ARRAY_BUFFER, clgl_gl_name(points));
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);

    for (int frame = 0; frame < FRAMES; frame++) {
        clgl_use use = {.object = points, .access = CLGL_READ_WRITE};
        check(clgl_acquire(bridge, &use, 1)); // CL sees all GL work issued so far
        check(clEnqueueNDRangeKernel(clgl_queue(bridge), kernel, 1, NULL, &(size_t){POINTS}, NULL,
                                     0, NULL, NULL));
        check(clgl_release(bridge, &use, 1)); // GL sees all CL work enqueued so far

        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_POINTS, 0, POINTS);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    int right = 0; // the points should have risen to y = x * x
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof xy, xy);
    for (int i = 0; i < POINTS; i++) {
        float x = (float)i / 128 - 1, miss = xy[i][1] - x * x;
        right += miss > -1e-5f && miss < 1e-5f;
    }
    printf("%d of %d points are right\n", right, POINTS);

    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clgl_destroy(bridge); // frees the buffer too
    glfwTerminate();
    return right != POINTS;
}
