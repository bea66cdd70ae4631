// The layer on `external`, over the test driver, which finds any command that no sync orders.
#include "app.h"
#include "driver/cl/api.h"
#include "fake/cl.h"

#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIZE = WIDTH * HEIGHT * 4,
    OBJECTS = 2, // a buffer and a texture
    PRIVATE_CONTEXT = 1,
};

// What the layer's GL thread needs of EGL. The test driver has one current context for all threads,
// which does, as the tests' thread always waits for that one.
#define EGL_FUNCTION(type, name, ...)                                                              \
    type name(__VA_ARGS__);                                                                        \
    type name(__VA_ARGS__)

static int program_context;
static void *private_handle;

void *eglGetCurrentContext(void);
void *eglGetCurrentDisplay(void);

static void make_current(int context)
{
    program_context = context;
    driver_make_current(context);
}

EGL_FUNCTION(void *, eglCreateContext, void *display, void *config, void *share, const int *list)
{
    (void)display, (void)config, (void)share, (void)list;
    return private_handle;
}

EGL_FUNCTION(unsigned, eglMakeCurrent, void *display, void *draw, void *read, void *context)
{
    (void)display, (void)draw, (void)read;
    driver_make_current(context ? PRIVATE_CONTEXT : program_context);
    return true;
}

EGL_FUNCTION(unsigned, eglQueryContext, void *display, void *context, int name, int *value)
{
    (void)display, (void)name;
    *value = 0;
    return context != NULL;
}

// The layer goes by none of these results.
#define EGL_ACCEPTS(name)                                                                          \
    EGL_FUNCTION(unsigned, name, void)                                                             \
    {                                                                                              \
        return true;                                                                               \
    }
EGL_ACCEPTS(eglBindAPI)
EGL_ACCEPTS(eglChooseConfig)
EGL_ACCEPTS(eglDestroyContext)
EGL_ACCEPTS(eglGetError)
EGL_ACCEPTS(eglInitialize)
EGL_ACCEPTS(eglReleaseThread)

static cl_int retain_memory(cl_mem mem)
{
    return retain_handle(mem, LIVE_CL_MEM, "clRetainMemObject");
}

// The test driver has none, so the layer waits for a fence itself.
static cl_event refuse_user_event(cl_context context, cl_int *error)
{
    (void)context;
    return created(NULL, CL_OUT_OF_RESOURCES, error);
}

static cl_context recycled;

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *error)
{
    return recycled ? recycled : clCreateContext(properties, count, devices, notify, data, error);
}

static const cl_icd_dispatch *cl;
static cl_context context;
static cl_command_queue queue;
static GLuint names[OBJECTS];
static cl_mem mems[OBJECTS];
static uint8_t model[OBJECTS][SIZE];

static int load_layer(void **state)
{
    (void)state;
#define LINKED(name) .name = (name),
    cl_icd_dispatch driver = {CLGLI_CL_FUNCTIONS(LINKED)};
    driver.clRetainMemObject = retain_memory;
    driver.clCreateUserEvent = refuse_user_event;
    driver.clCreateContext = create_context;
    cl_uint count = sizeof driver / sizeof(void *);
    return clInitLayer(count, &driver, &count, &cl);
}

static cl_command_queue make_queue(cl_command_queue_properties properties)
{
    return cl->clCreateCommandQueue(context, context->device, properties, NULL);
}

static void open_layer(struct machine which, const char *sync)
{
    setenv("CLGL_LAYER_ROUTE", "external", 1);
    setenv("CLGL_LAYER_SYNC", sync, 1);
    app_start(which);
    make_current(PRIVATE_CONTEXT);
    private_handle = eglGetCurrentContext();
    make_current(0);
    const cl_context_properties properties[] = {
        CL_GL_CONTEXT_KHR, (cl_context_properties)eglGetCurrentContext(), CL_EGL_DISPLAY_KHR,
        (cl_context_properties)eglGetCurrentDisplay(), 0};
    cl_int error;
    context = cl->clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, NULL, NULL, &error);
    CL(error);
    queue = make_queue(0);

    glGenBuffers(1, &names[0]);
    glBindBuffer(GL_ARRAY_BUFFER, names[0]);
    glBufferData(GL_ARRAY_BUFFER, SIZE, NULL, GL_DYNAMIC_DRAW);
    glGenTextures(1, &names[1]);
    glBindTexture(GL_TEXTURE_2D, names[1]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    for (size_t i = 0; i < OBJECTS; i++)
        driver_read(names[i], model[i], SIZE);
    mems[0] = cl->clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, names[0], &error);
    CL(error);
    mems[1] =
        cl->clCreateFromGLTexture(context, CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, names[1], &error);
    CL(error);
    REQUIRE_CLEAN();
}

static void close_layer(void)
{
    for (size_t i = 0; i < OBJECTS; i++)
        if (mems[i])
            CL(cl->clReleaseMemObject(mems[i]));
    CL(cl->clReleaseCommandQueue(queue));
    CL(cl->clReleaseContext(context));
    make_current(0);
    glDeleteBuffers(1, &names[0]);
    glDeleteTextures(1, &names[1]);
    // Nothing tells the layer of a context's end here. It frees its record when the handle comes
    // again.
    recycled = context;
    cl->clCreateContext(NULL, 0, NULL, NULL, NULL, NULL);
    recycled = NULL;
    app_close();
}

static void advance_model(size_t index, struct step step)
{
    for (size_t i = 0; i < SIZE; i++)
        model[index][i] = (uint8_t)(model[index][i] * step.multiplier + step.addend);
}

static void run_shaders(void)
{
    const struct step step = {.multiplier = 3, .addend = 1};
    for (size_t i = 0; i < OBJECTS; i++) {
        driver_run_shader(names[i], step);
        advance_model(i, step);
    }
}

static void run_kernel(cl_command_queue on, size_t index, cl_mem mem)
{
    const struct step step = {.multiplier = 5, .addend = 7};
    driver_run_kernel(on, mem, step);
    advance_model(index, step);
}

static void compute(cl_event *released)
{
    CL(cl->clEnqueueAcquireGLObjects(queue, OBJECTS, mems, 0, NULL, NULL));
    for (size_t i = 0; i < OBJECTS; i++)
        run_kernel(queue, i, mems[i]);
    CL(cl->clEnqueueReleaseGLObjects(queue, OBJECTS, mems, 0, NULL, released));
}

static void expect_model(void)
{
    uint8_t seen[SIZE];
    for (size_t i = 0; i < OBJECTS; i++) {
        driver_read(names[i], seen, SIZE);
        REQUIRE_CLEAN();
        require_same_bytes(seen, model[i], SIZE, "what GL sees");
    }
}

static void frame(void)
{
    run_shaders();
    compute(NULL);
    expect_model();
}

static void frames_wait_for_nothing_on_semaphores(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        open_layer(i % 2 ? nvidia_580() : nvidia_egl(), "semaphore");
        if (i >= 2) {
            CL(cl->clReleaseCommandQueue(queue));
            queue = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        }
        frame();
        driver_clear_record();
        for (int j = 0; j < 20; j++)
            frame();
        REQUIRE(driver_totals().host_waits == 0, "the host waited: %s", driver_sequence());
        REQUIRE(driver_totals().objects == 0, "a frame made objects in the drivers");
        assert_int_equal(driver_calls("clEnqueueSignalSemaphoresKHR"), 20);
        close_layer();
    }
}

static void frames_are_ordered_by_the_host_too(void **state)
{
    (void)state;
    open_layer(nvidia_egl(), "finish");
    driver_clear_record();
    for (int i = 0; i < 5; i++)
        frame();
    assert_int_equal(driver_calls("clEnqueueSignalSemaphoresKHR"), 0);
    assert_int_equal(driver_calls("clEnqueueAcquireExternalMemObjectsKHR"), 5);
    close_layer();
}

static void another_context_may_draw_once_the_release_is_known_to_have_ended(void **state)
{
    (void)state;
    open_layer(nvidia_egl(), "semaphore");
    cl_mem plain = cl->clCreateBuffer(context, CL_MEM_READ_WRITE, 1, NULL, NULL);
    for (int way = 0; way < 4; way++) {
        cl_event event = NULL;
        compute(way == 0 ? &event : NULL);
        if (way == 1)
            CL(cl->clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
        if (way == 2)
            CL(cl->clFinish(queue));
        if (way == 3)
            CL(cl->clEnqueueReadBuffer(queue, plain, CL_TRUE, 0, 1, &(char){0}, 0, NULL, NULL));
        if (event) {
            CL(cl->clWaitForEvents(1, &event));
            CL(cl->clReleaseEvent(event));
        }
        make_current(PRIVATE_CONTEXT);
        expect_model();
        glFinish();
        make_current(0);
    }
    CL(cl->clReleaseMemObject(plain));
    close_layer();
}

// Nothing finishes the release on the program's context before the GL thread takes over.
static void a_thread_without_gl_takes_turns(void **state)
{
    (void)state;
    open_layer(nvidia_egl(), "semaphore");
    for (int i = 0; i < 3; i++) {
        run_shaders();
        compute(NULL);
        make_current(NO_CONTEXT);
        compute(NULL);
        make_current(0);
        expect_model();
    }
    glFinish();
    make_current(NO_CONTEXT);
    close_layer();
}

static void a_buffer_shared_twice_is_ordered_across_queues(void **state)
{
    (void)state;
    open_layer(nvidia_egl(), "semaphore");
    cl_command_queue other = make_queue(0);
    cl_mem second = cl->clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, names[0], NULL);
    for (int i = 0; i < 4; i++) {
        run_shaders();
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        CL(cl->clEnqueueAcquireGLObjects(queue, 1, mems, 0, NULL, NULL));
        CL(cl->clEnqueueAcquireGLObjects(other, 1, &second, 0, NULL, NULL));
        run_kernel(i % 2 ? queue : other, 0, i % 2 ? mems[0] : second);
        CL(cl->clEnqueueReleaseGLObjects(other, 1, &second, 0, NULL, NULL));
        CL(cl->clEnqueueReleaseGLObjects(queue, 1, mems, 0, NULL, NULL));
        expect_model();
    }
    CL(cl->clReleaseMemObject(second));
    CL(cl->clReleaseCommandQueue(other));
    close_layer();
}

static void objects_may_be_freed_with_work_in_flight(void **state)
{
    (void)state;
    open_layer(nvidia_egl(), "semaphore");
    compute(NULL);
    CL(cl->clReleaseMemObject(mems[1]));
    CL(cl->clEnqueueAcquireGLObjects(queue, 1, mems, 0, NULL, NULL));
    run_kernel(queue, 0, mems[0]);
    CL(cl->clReleaseMemObject(mems[0]));
    memset(mems, 0, sizeof mems);
    expect_model();
    close_layer();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_wait_for_nothing_on_semaphores),
        cmocka_unit_test(frames_are_ordered_by_the_host_too),
        cmocka_unit_test(another_context_may_draw_once_the_release_is_known_to_have_ended),
        cmocka_unit_test(a_thread_without_gl_takes_turns),
        cmocka_unit_test(a_buffer_shared_twice_is_ordered_across_queues),
        cmocka_unit_test(objects_may_be_freed_with_work_in_flight),
    };
    return cmocka_run_group_tests(tests, load_layer, NULL);
}
