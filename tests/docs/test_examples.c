// Runs the examples of the guide and of porting. One that no test calls is an unused function.
#include "context.h"
#include "renderer.h"

#include "guide.cl.h"
#include "guide.h"
#include "porting.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    VERTICES = 4,
    FLOATS = 3 * VERTICES,
    SIZE = FLOATS * sizeof(float),
};

static const float start[FLOATS] = {0, 1, 2, 3, 40, 5, 6, 7, 8, 9, 10, 99};

static struct context *window;
static GLuint vbo;
static struct scene stage;
static float drawn[FLOATS];

void check(int error)
{
    if (error)
        fail_msg("error %d: %s", error, error > 0 ? clgl_last_error() : "from OpenCL");
}

void draw(GLuint buffer)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, SIZE, drawn);
}

static void assert_drawn_lifted(int times)
{
    for (int i = 0; i < FLOATS; i++)
        assert_int_equal((int)drawn[i], (int)start[i] + (i % 3 == 1 ? times : 0));
}

static clgl_object *new_buffer(size_t size, const void *data)
{
    clgl_object *buffer = NULL;
    check(clgl_create_buffer(stage.bridge, size, data, &buffer));
    return buffer;
}

static cl_kernel new_kernel(const char *name)
{
    cl_program program = NULL;
    cl_int error = CL_SUCCESS;
    check(clGetKernelInfo(stage.lift, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    cl_kernel kernel = clCreateKernel(program, name, &error);
    check(error);
    return kernel;
}

static void set_buffer(cl_kernel kernel, const clgl_object *buffer)
{
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &(cl_mem){clgl_mem(buffer)}));
}

static int set_up(void **state)
{
    (void)state;
    window = context_create(NULL);
    if (!window)
        fail_msg("%s", context_error());
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, SIZE, start, GL_DYNAMIC_DRAW);
    scene_open(&stage, vbo, guide_cl);
    memset(drawn, 0, sizeof drawn);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    scene_close(&stage);
    const GLenum error = glGetError();
    context_destroy(window);
    return error != GL_NO_ERROR;
}

static void frames(void **state)
{
    (void)state;
    scene_frame(&stage);
    scene_frame(&stage);
    assert_drawn_lifted(2);
}

// The bridge does not profile, so the timer gives its reason. A frame's times come in a later one.
static void timing(void **state)
{
    (void)state;
    char text[1000] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    assert_non_null(out);
    for (int frame = 0; frame < 3; frame++) {
        timed_frame(&stage, out);
        glFinish();
    }
    fclose(out);
    assert_drawn_lifted(3);
    assert_non_null(strstr(text, "CLGL_PROFILING"));
}

static void a_full_ring_of_three_is_two_frames_late(void **state)
{
    (void)state;
    cl_int error = CL_SUCCESS;
    cl_mem input =
        clCreateBuffer(clgl_context(stage.bridge), CL_MEM_READ_WRITE, SIZE, NULL, &error);
    check(error);
    clgl_ring *ring = make_ring(stage.bridge, SIZE, CLGL_RING_IN_ORDER);
    for (int frame = 1; frame < 10; frame++) {
        check(clEnqueueFillBuffer(clgl_queue(stage.bridge), input, &(float){(float)frame},
                                  sizeof(float), 0, SIZE, 0, NULL, NULL));
        ring_frame(stage.bridge, ring, input);
        assert_int_equal((int)drawn[0], frame > 2 ? frame - 2 : 1);
    }
    clReleaseMemObject(input);
}

static void a_reduction_is_read_back(void **state)
{
    (void)state;
    clgl_object *top = new_buffer(sizeof(float), NULL);
    clgl_readback *readback = make_readback(stage.bridge);
    float latest = 0;
    find_top(stage.bridge, stage.vertices, top);
    watch(readback, top, 0, &latest);
    glFinish();
    watch(readback, top, 1, &latest);
    assert_int_equal((int)latest, 40);
}

static GLuint new_texture(GLenum format, GLsizei width, GLsizei height)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    return texture;
}

static float take_float(clgl_readback *readback)
{
    clgl_readback_result result;
    check(clgl_readback_take(readback, CLGL_FOREVER, &result));
    assert_int_equal(result.size, sizeof(float));
    return *(const float *)result.data;
}

// The depth rises along each row and from row to row, so the last texel is the farthest.
static void assert_pyramid(const struct depths *depths, GLsizei width, GLsizei height,
                           uint32_t levels)
{
    uint32_t texels[256];
    for (uint32_t i = 0; i < 256; i++)
        texels[i] = i << 24;
    glBindTexture(GL_TEXTURE_2D, clgl_gl_name(depths->buffer));
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8,
                    texels);
    cl_kernel shrink = new_kernel("shrink");
    build_pyramid(depths, stage.bridge, shrink);
    clReleaseKernel(shrink);

    float level[64];
    assert_int_equal(clgl_level_count(depths->pyramid), levels);
    glBindTexture(GL_TEXTURE_2D, clgl_gl_name(depths->pyramid));
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, level);
    assert_float_equal(level[0] * 256, (float)width + 1, 1e-3);
    glGetTexImage(GL_TEXTURE_2D, (GLint)levels - 1, GL_RED, GL_FLOAT, level);
    assert_float_equal(level[0] * 256, (float)(width * height - 1), 1e-3);

    clgl_readback *readback = make_readback(stage.bridge);
    pick(readback, depths->buffer, 3, 2, 0);
    const float picked = take_float(readback);
    assert_float_equal(picked * 256, (float)(2 * width + 3), 1e-3);
}

static void a_pyramid_follows_a_resize(void **state)
{
    (void)state;
    if (!GLAD_GL_VERSION_4_2)
        skip();
    struct depths depths;
    depths_open(&depths, stage.bridge, new_texture(GL_DEPTH24_STENCIL8, 8, 8));
    assert_pyramid(&depths, 8, 8, 3);
    depths_resize(&depths, 23, 11);
    assert_pyramid(&depths, 23, 11, 4);
}

// Transform feedback catches the z of each point that is drawn.
static void a_kernel_chooses_what_is_drawn(void **state)
{
    (void)state;
    if (!GLAD_GL_VERSION_4_2)
        skip();
    const char *source = "#version 330\nin vec3 at; out float z;\n"
                         "void main() { z = at.z; gl_Position = vec4(0, 0, 0, 1); }";
    GLuint program = glCreateProgram(), shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glBindAttribLocation(program, 0, "at");
    glTransformFeedbackVaryings(program, 1, (const char *[]){"z"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);

    GLuint framebuffer = 0, array = 0, caught = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, new_texture(GL_RGBA8, 1, 1), 0);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glGenBuffers(1, &caught);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, caught);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, SIZE, (float[FLOATS]){0}, GL_DYNAMIC_READ);

    clgl_object *list = new_buffer((5 + VERTICES) * sizeof(cl_uint), NULL);
    cl_kernel keep = new_kernel("keep_inside");
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    draw_inside(&stage, keep, (cl_float4){{0, 1, 0, -8}}, list); // y is at least 8
    glEndTransformFeedback();
    clReleaseKernel(keep);
    draw(caught);
    assert_int_equal((int)(drawn[0] + drawn[1]), 5 + 99);
    assert_int_equal((int)drawn[2], 0);
}

static void adopting(void **state)
{
    (void)state;
    clgl_bridge *bridge = adopt();
    cl_command_queue_properties properties = 0;
    check(clGetCommandQueueInfo(clgl_queue(bridge), CL_QUEUE_PROPERTIES, sizeof properties,
                                &properties, NULL));
    assert_true(properties & CL_QUEUE_PROFILING_ENABLE);
    assert_int_equal(clgl_default_route(bridge), clgl_default_route(stage.bridge));
    clgl_destroy(bridge);
}

static void another_queue(void **state)
{
    (void)state;
    cl_int error = CL_SUCCESS;
    cl_command_queue queue =
        clCreateCommandQueue(clgl_context(stage.bridge), clgl_device(stage.bridge), 0, &error);
    check(error);
    cl_event ready = NULL;
    check(clEnqueueMarkerWithWaitList(clgl_queue(stage.bridge), 0, NULL, &ready));
    check(clFlush(clgl_queue(stage.bridge)));
    set_buffer(stage.lift, stage.vertices);
    cl_event done = run_after(stage.bridge, queue, ready, stage.lift, stage.vertices, VERTICES);
    draw(vbo);
    assert_drawn_lifted(1);
    check(clWaitForEvents(1, &done));
    clReleaseEvent(done);
    clReleaseEvent(ready);
    clReleaseCommandQueue(queue);
}

static void asking_for_native(void **state)
{
    (void)state;
    clgl_bridge *bridge = NULL;
    assert_int_equal(create_native(&bridge),
                     clgl_check_method(stage.bridge, CLGL_ROUTE_NATIVE, CLGL_SYNC_EVENT, NULL));
    clgl_destroy(bridge);
}

static void a_ported_frame(void **state)
{
    (void)state;
    set_buffer(stage.lift, stage.vertices);
    ported_frame(stage.bridge, stage.lift, stage.vertices, VERTICES);
    draw(vbo);
    assert_drawn_lifted(1);
}

static void raw_sharing(void **state)
{
    (void)state;
    if (clgl_check_method(stage.bridge, CLGL_ROUTE_NATIVE, CLGL_SYNC_AUTO, NULL) != CLGL_OK)
        skip();
    clgl_destroy_object(stage.vertices);
    cl_int error = CL_SUCCESS;
    cl_mem mem = clCreateFromGLBuffer(clgl_context(stage.bridge), CL_MEM_READ_WRITE, vbo, &error);
    check(error);
    check(clSetKernelArg(stage.lift, 0, sizeof mem, &mem));
    raw_frame(clgl_queue(stage.bridge), stage.lift, mem, VERTICES);
    clReleaseMemObject(mem);
    draw(vbo);
    assert_drawn_lifted(1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    // They would win over what the examples ask for.
    unsetenv("CLGL_ROUTE");
    unsetenv("CLGL_SYNC");
    const struct CMUnitTest tests[] = {
        TEST(frames),
        TEST(timing),
        TEST(a_full_ring_of_three_is_two_frames_late),
        TEST(a_reduction_is_read_back),
        TEST(a_pyramid_follows_a_resize),
        TEST(a_kernel_chooses_what_is_drawn),
        TEST(adopting),
        TEST(another_queue),
        TEST(asking_for_native),
        TEST(a_ported_frame),
        TEST(raw_sharing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
