#include "round_trip.h"

#include <clgl/clgl.h>
#include <glad/gl.h>
#include <stdio.h>
#include <string.h>

#ifdef GLAD_OPTION_GL_MX
static GladGLContext table;
#define GL(name) table.name
#define LOAD_GL(load) gladLoadGLContext(&table, load)
#else
#define GL(name) glad_gl##name
#define LOAD_GL(load) gladLoadGL(load)
#endif

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "line %d: not %s\n%s\n", __LINE__, #condition, clgl_last_error());     \
            return false;                                                                          \
        }                                                                                          \
    } while (0)

enum {
    COUNT = 1024,
    FRAMES = 20,
    PROVOKING_VERTEX = 2,
};

static const char kernel_source[] = "kernel void advance(global uint *x)\n"
                                    "{ x[get_global_id(0)] = 5u * x[get_global_id(0)] + 7u; }\n";

static const char vertex_source[] =
    "#version 330 core\n"
    "layout(location = 0) in vec4 value;\n"
    "flat out vec4 colour;\n"
    "void main() {\n"
    "    colour = value;\n"
    "    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);\n"
    "}\n";

static const char fragment_source[] = "#version 330 core\n"
                                      "flat in vec4 colour;\n"
                                      "out vec4 pixel;\n"
                                      "void main() { pixel = vec4(colour.rgb, 1); }\n";

struct application {
    clgl_bridge *bridge;
    clgl_object *buffer;
    cl_program program;
    cl_kernel kernel;
    uint32_t expected[COUNT];
};

static void attach(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = GL(CreateShader)(stage);
    GL(ShaderSource)(shader, 1, &source, NULL);
    GL(CompileShader)(shader);
    GL(AttachShader)(program, shader);
}

static void draw_offscreen(void)
{
    GLuint framebuffer, renderbuffer;
    GL(GenRenderbuffers)(1, &renderbuffer);
    GL(BindRenderbuffer)(GL_RENDERBUFFER, renderbuffer);
    GL(RenderbufferStorage)(GL_RENDERBUFFER, GL_RGBA8, 4, 4);
    GL(GenFramebuffers)(1, &framebuffer);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    const GLenum attachment = GL_COLOR_ATTACHMENT0;
    GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    GL(Viewport)(0, 0, 4, 4);
}

// The GL objects are left to go with the context.
static bool set_up(struct application *app)
{
    for (uint32_t i = 0; i < COUNT; i++)
        app->expected[i] = i * 2654435761u;
    CHECK(clgl_create(NULL, &app->bridge) == CLGL_OK);
    CHECK(clgl_create_buffer(app->bridge, sizeof app->expected, app->expected, &app->buffer) ==
          CLGL_OK);
    CHECK(clgl_build_program(app->bridge, kernel_source, NULL, &app->program) == CLGL_OK);
    app->kernel = clCreateKernel(app->program, "advance", NULL);
    cl_mem mem = clgl_mem(app->buffer);
    CHECK(clSetKernelArg(app->kernel, 0, sizeof mem, &mem) == CL_SUCCESS);

    GLuint program = GL(CreateProgram)();
    attach(program, GL_VERTEX_SHADER, vertex_source);
    attach(program, GL_FRAGMENT_SHADER, fragment_source);
    GL(LinkProgram)(program);
    GL(UseProgram)(program);

    GLuint vertices;
    GL(GenVertexArrays)(1, &vertices);
    GL(BindVertexArray)(vertices);
    GL(BindBuffer)(GL_ARRAY_BUFFER, clgl_gl_name(app->buffer));
    GL(VertexAttribPointer)(0, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
    GL(EnableVertexAttribArray)(0);
    GL(Disable)(GL_DITHER);
    CHECK(GL(GetError)() == GL_NO_ERROR);
    return true;
}

static bool run_frame(struct application *app)
{
    for (size_t i = 0; i < COUNT; i++)
        app->expected[i] = 3 * app->expected[i] + 1;
    GL(BufferSubData)(GL_ARRAY_BUFFER, 0, sizeof app->expected, app->expected);

    const clgl_use use = {.object = app->buffer};
    const size_t items = COUNT;
    CHECK(clgl_acquire(app->bridge, &use, 1) == CLGL_OK);
    CHECK(clEnqueueNDRangeKernel(clgl_queue(app->bridge), app->kernel, 1, NULL, &items, NULL, 0,
                                 NULL, NULL) == CL_SUCCESS);
    CHECK(clgl_release(app->bridge, &use, 1) == CLGL_OK);
    for (size_t i = 0; i < COUNT; i++)
        app->expected[i] = 5 * app->expected[i] + 7;

    uint8_t pixel[4];
    GL(DrawArrays)(GL_TRIANGLES, 0, 3);
    GL(ReadPixels)(1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    CHECK(memcmp(pixel, &app->expected[PROVOKING_VERTEX], 3) == 0);

    uint32_t found[COUNT];
    GL(GetBufferSubData)(GL_ARRAY_BUFFER, 0, sizeof found, found);
    CHECK(memcmp(found, app->expected, sizeof found) == 0);
    CHECK(GL(GetError)() == GL_NO_ERROR);
    return true;
}

bool round_trip(gl_function (*load)(const char *name), void (*present)(void))
{
    CHECK(LOAD_GL(load));
    // clgl needs this function and the application does not. If the two shared a glad, clgl would
    // crash on the pointer or load it again.
    GL(GetIntegerv) = NULL;

    if (!present)
        draw_offscreen();
    struct application app = {0};
    bool passed = set_up(&app);
    for (int frame = 0; passed && frame < FRAMES; frame++) {
        passed = run_frame(&app);
        if (present)
            present();
    }
    if (passed)
        printf("%d frames verified on %s\n", FRAMES,
               clgl_route_name(clgl_object_route(app.buffer)));

    if (app.kernel)
        clReleaseKernel(app.kernel);
    if (app.program)
        clReleaseProgram(app.program);
    clgl_destroy(app.bridge);
    CHECK(GL(GetIntegerv) == NULL);
    return passed;
}
