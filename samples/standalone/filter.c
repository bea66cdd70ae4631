// OpenGL renders to a texture, an OpenCL kernel finds its edges, and OpenGL shows the result.
//     cc filter.c $(pkg-config --cflags --libs clgl glfw3 gl)
#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>
#include <clgl/clgl.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SIDE = 384,
    FRAMES = 60
};

static const char *source =
    "kernel void edges(read_only image2d_t scene, write_only image2d_t result) {"
    "    const sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;"
    "    int2 at = (int2)((int)get_global_id(0), (int)get_global_id(1));"
    "    float4 here = read_imagef(scene, nearest, at);"
    "    float4 right = read_imagef(scene, nearest, at + (int2)(1, 0));"
    "    float4 above = read_imagef(scene, nearest, at + (int2)(0, 1));"
    "    write_imagef(result, at, here / 4 + fabs(right - here) + fabs(above - here));"
    "}";

static void check(int error)
{
    if (error) { // OpenCL's errors are negative, clgl's positive
        fprintf(stderr, "error %d: %s\n", error, error > 0 ? clgl_last_error() : "from OpenCL");
        exit(1);
    }
}

static GLuint framebuffer_of(GLuint texture)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return framebuffer;
}

static void draw_squares(int frame)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glLoadIdentity();
    for (int i = 0; i < 16; i++) {
        glColor3f((float)(i % 2), (float)(i % 3) / 2, 1 - (float)i / 20);
        glRectf(-0.9f, -0.9f, 0.9f, 0.9f);
        glRotatef((float)frame / 5, 0, 0, 1);
        glScalef(0.84f, 0.84f, 1);
    }
}

// Applies the filter on the host, and counts the texels that agree.
static int count_right(GLuint scene, GLuint result)
{
    static unsigned char in[SIDE][SIDE][4], out[SIDE][SIDE][4];
    glBindTexture(GL_TEXTURE_2D, scene);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, in);
    glBindTexture(GL_TEXTURE_2D, result);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, out);

    int right = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            int channels = 0;
            for (int c = 0; c < 4; c++) {
                int here = in[y][x][c];
                int sum = here / 4 + abs(in[y][x + 1 < SIDE ? x + 1 : x][c] - here) +
                          abs(in[y + 1 < SIDE ? y + 1 : y][x][c] - here);
                channels += abs(out[y][x][c] - (sum < 255 ? sum : 255)) <= 1;
            }
            right += channels == 4;
        }
    return in[SIDE / 2][SIDE / 2][0] ? right : 0; // a blank scene would prove nothing
}

int main(void)
{
    GLFWwindow *window = glfwInit() ? glfwCreateWindow(SIDE, SIDE, "filter", NULL, NULL) : NULL;
    if (!window) {
        fputs("cannot open a window\n", stderr);
        return 1;
    }
    glfwMakeContextCurrent(window);

    GLuint texture; // the renderer's own
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);

    clgl_bridge *bridge;
    clgl_object *scene, *result;
    cl_program program;
    cl_int error;
    check(clgl_create(NULL, &bridge));
    check(clgl_wrap_texture(bridge, GL_TEXTURE_2D, texture, 0, &scene));
    check(clgl_create_texture(bridge, GL_RGBA8, SIDE, SIDE, 0, &result));
    check(clgl_build_program(bridge, source, NULL, &program));
    cl_kernel kernel = clCreateKernel(program, "edges", &error);
    check(error);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &(cl_mem){clgl_mem(scene)}));
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &(cl_mem){clgl_mem(result)}));
    GLuint scene_target = framebuffer_of(texture);
    GLuint result_source = framebuffer_of(clgl_gl_name(result));

    for (int frame = 0; frame < FRAMES; frame++) {
        glBindFramebuffer(GL_FRAMEBUFFER, scene_target);
        glViewport(0, 0, SIDE, SIDE);
        draw_squares(frame);

        // One list costs one switch. The accesses spare clgl a copy of each texture.
        clgl_use uses[] = {{.object = scene, .access = CLGL_READ},
                           {.object = result, .access = CLGL_OVERWRITE}};
        check(clgl_acquire(bridge, uses, 2));
        check(clEnqueueNDRangeKernel(clgl_queue(bridge), kernel, 2, NULL, (size_t[]){SIDE, SIDE},
                                     NULL, 0, NULL, NULL));
        check(clgl_release(bridge, uses, 2));

        glBindFramebuffer(GL_READ_FRAMEBUFFER, result_source);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }

    int right = count_right(texture, clgl_gl_name(result));
    printf("%d of %d texels are right\n", right, SIDE * SIDE);

    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clgl_destroy(bridge); // frees both objects; the wrapped texture stays
    glfwTerminate();
    return right != SIDE * SIDE;
}
