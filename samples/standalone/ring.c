// OpenCL fills a ring of vertex buffers two frames ahead of the one that OpenGL draws, so neither
// waits for the other.
//     cc ring.c $(pkg-config --cflags --libs clgl glfw3 gl) -lm
#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>
#include <clgl/clgl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    POINTS = 512,
    FRAMES = 120
};

static const char *source = "kernel void wave(global float2 *points, float time) {"
                            "    float x = get_global_id(0) / 256.0f - 1;"
                            "    float y = (1 - x * x) * sin(16 * x - time) / 2;"
                            "    points[get_global_id(0)] = (float2)(x, y);"
                            "}";

static void check(int error)
{
    if (error) { // OpenCL's errors are negative, clgl's positive
        fprintf(stderr, "error %d: %s\n", error, error > 0 ? clgl_last_error() : "from OpenCL");
        exit(1);
    }
}

// Fills every free slot: three before the first draw, and then one a frame.
static void fill_ahead(clgl_ring *ring, cl_command_queue queue, cl_kernel kernel)
{
    clgl_slot slot;
    clgl_status status;
    while ((status = clgl_ring_begin_fill(ring, 0, &slot)) != CLGL_NOT_READY) {
        check((int)status);
        check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &(cl_mem){clgl_mem(slot.object)}));
        check(clSetKernelArg(kernel, 1, sizeof(float), &(float){(float)slot.frame / 8}));
        check(
            clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){POINTS}, NULL, 0, NULL, NULL));
        check(clgl_ring_end_fill(ring));
    }
}

static int is_wave_of(int frame, float xy[POINTS][2])
{
    for (int i = 0; i < POINTS; i++) {
        float x = (float)i / 256 - 1, y = (1 - x * x) * sinf(16 * x - (float)frame / 8) / 2;
        if (!(fabsf(xy[i][0] - x) < 1e-4f && fabsf(xy[i][1] - y) < 1e-4f))
            return 0;
    }
    return 1;
}

int main(void)
{
    GLFWwindow *window = glfwInit() ? glfwCreateWindow(640, 360, "ring", NULL, NULL) : NULL;
    if (!window) {
        fputs("cannot open a window\n", stderr);
        return 1;
    }
    glfwMakeContextCurrent(window);

    static float drawn[FRAMES][POINTS][2];
    clgl_bridge *bridge;
    clgl_ring *ring;
    cl_program program;
    cl_int error;
    clgl_ring_desc desc = {.object.size = sizeof drawn[0], .depth = 3, .access = CLGL_OVERWRITE};
    check(clgl_create(NULL, &bridge));
    check(clgl_create_ring(bridge, &desc, &ring));
    check(clgl_build_program(bridge, source, NULL, &program));
    cl_kernel kernel = clCreateKernel(program, "wave", &error);
    check(error);

    // GL keeps a copy of what it draws, to check at the end. Reading each frame would stall it.
    GLuint copies;
    glGenBuffers(1, &copies);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copies);
    glBufferData(GL_COPY_WRITE_BUFFER, sizeof drawn, NULL, GL_STATIC_READ);
    glEnableClientState(GL_VERTEX_ARRAY);

    for (int frame = 0; frame < FRAMES; frame++) {
        fill_ahead(ring, clgl_queue(bridge), kernel);

        clgl_slot slot;
        check(clgl_ring_begin_draw(ring, CLGL_FOREVER, &slot)); // the oldest filled slot
        glClear(GL_COLOR_BUFFER_BIT);
        glBindBuffer(GL_ARRAY_BUFFER, clgl_gl_name(slot.object));
        glVertexPointer(2, GL_FLOAT, 0, NULL);
        glDrawArrays(GL_LINE_STRIP, 0, POINTS);
        glCopyBufferSubData(GL_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER, 0,
                            frame * (GLintptr)sizeof drawn[0], sizeof drawn[0]);
        check(clgl_ring_end_draw(ring));

        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    int right = 0;
    glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, sizeof drawn, drawn);
    for (int frame = 0; frame < FRAMES; frame++)
        right += is_wave_of(frame, drawn[frame]);
    printf("%d of %d frames are right\n", right, FRAMES);

    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clgl_destroy(bridge); // frees the ring too
    glfwTerminate();
    return right != FRAMES;
}
