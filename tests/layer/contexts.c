// The ways to create a sharing context, and its lifetime.
#include "fixture.h"

#include <stdlib.h>

static void assert_shares(void)
{
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    round_trip(&buffer);
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

static void assert_properties_read_back(size_t count)
{
    cl_context_properties list[16];
    size_t size;
    CL(clGetContextInfo(fx.context, CL_CONTEXT_PROPERTIES, sizeof list, list, &size));
    assert_int_equal(size, count * sizeof *list);
    assert_memory_equal(list, fx.properties, size);
}

static void the_properties_read_back(void **state)
{
    (void)state;
    assert_properties_read_back(7);
    assert_shares();
}

static void the_platform_may_be_left_out(void **state)
{
    (void)state;
    close_cl();
    fx.properties[4] = 0;
    open_cl(fx.properties);
    assert_properties_read_back(5);
    assert_shares();
}

static void a_context_comes_from_a_type(void **state)
{
    (void)state;
    // With no layer, the loader refuses a list that names no platform.
    for (size_t count = 7; count >= (is_inline() ? 7 : 5); count -= 2) {
        close_cl();
        fx.properties[count - 1] = 0;
        cl_int error;
        fx.context = clCreateContextFromType(fx.properties, CL_DEVICE_TYPE_ALL, NULL, NULL, &error);
        CL(error);
        fx.queue = clCreateCommandQueue(fx.context, fx.device, 0, NULL);
        assert_properties_read_back(count);
        assert_shares();
    }
    assert_refused(
        clCreateContextFromType(fx.properties, CL_DEVICE_TYPE_CUSTOM, NULL, NULL, &error),
        CL_DEVICE_NOT_FOUND);
}

static void the_gl_context_need_not_be_current(void **state)
{
    (void)state;
    require_layer();
    close_cl();
    assert_true(context_make_current(NULL));
    open_cl(fx.properties);
    assert_true(context_make_current(fx.gl));
    assert_shares();
}

static void every_profile_shares(void **state)
{
    (void)state;
    start_over(CONTEXT_COMPATIBILITY);
    assert_shares();
    if (fx.system == CONTEXT_EGL && !is_inline()) {
        start_over(CONTEXT_ES);
        assert_shares();
    }
}

static void assert_context_refused(const cl_context_properties *list, cl_int code)
{
    assert_refused(clCreateContext(list, 1, &fx.device, NULL, NULL, &error), code);
    const cl_api_clCreateContextFromType from_type =
        is_inline() ? driver()->clCreateContextFromType : clCreateContextFromType;
    assert_refused(from_type(list, CL_DEVICE_TYPE_ALL, NULL, NULL, &error), code);
}

static void bad_properties_are_refused(void **state)
{
    (void)state;
    const cl_context_properties *good = fx.properties;
    struct context *gone = context_create(&(struct context_desc){.system = fx.system});
    cl_context_properties stale[5] = {0};
    context_cl_properties(gone, stale);
    context_destroy(gone);
    assert_true(context_make_current(fx.gl));
    assert_context_refused(stale, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
    assert_context_refused((cl_context_properties[]){good[2], good[3], 0},
                           CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
    assert_context_refused((cl_context_properties[]){good[0], good[1], CL_EGL_DISPLAY_KHR, good[3],
                                                     CL_GLX_DISPLAY_KHR, good[3], 0},
                           CL_INVALID_OPERATION);
    assert_context_refused((cl_context_properties[]){good[0], good[1], CL_WGL_HDC_KHR, 1, 0},
                           CL_INVALID_OPERATION);
    assert_context_refused((cl_context_properties[]){good[0], good[1], good[0], good[1], 0},
                           CL_INVALID_PROPERTY);
    assert_refused(clCreateContext(good, 0, NULL, NULL, NULL, &error), CL_INVALID_VALUE);
}

static cl_uint context_references(void)
{
    cl_uint count;
    CL(clGetContextInfo(fx.context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

static void CL_CALLBACK note_gone(cl_context context, void *gone)
{
    (void)context;
    *(_Atomic bool *)gone = true;
}

static void the_context_ends_with_its_last_object(void **state)
{
    (void)state;
    require_layer();
    if (cl_is_nvidia()) // where the test's own callback could hang
        skip();
    static _Atomic bool gone;
    CL(clSetContextDestructorCallback(fx.context, note_gone, (void *)&gone));
    assert_int_equal(context_references(), 1);
    CL(clRetainContext(fx.context));
    assert_int_equal(context_references(), 2);
    CL(clReleaseContext(fx.context));

    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    round_trip(&buffer);
    CL(clReleaseContext(fx.context));
    fx.context = NULL;
    round_trip(&buffer);
    assert_gl_has_it(&buffer);
    close_cl();
    assert_false(gone);
    buffer_close(&buffer);
    assert_soon(&gone);
}

// pyopencl's queue.context does this.
static void a_released_context_comes_back_from_its_queue(void **state)
{
    (void)state;
    require_layer();
    CL(clReleaseContext(fx.context));
    CL(clGetCommandQueueInfo(fx.queue, CL_QUEUE_CONTEXT, sizeof fx.context, &fx.context, NULL));
    CL(clRetainContext(fx.context));
    assert_properties_read_back(7);
    assert_shares();
}

static void every_device_of_a_context_shares(void **state)
{
    (void)state;
    cl_device_id devices[2];
    cl_uint count;
    CL(clGetDeviceIDs(fx.platform, CL_DEVICE_TYPE_ALL, 2, devices, &count));
    if (count < 2)
        skip();
    close_cl();
    fx.context = clCreateContext(fx.properties, 2, devices, NULL, NULL, NULL);
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    for (size_t i = 0; i < 4; i++) {
        fx.queue = clCreateCommandQueue(fx.context, devices[i % 2], 0, NULL);
        round_trip(&buffer);
        assert_gl_has_it(&buffer);
        CL(clReleaseCommandQueue(fx.queue));
        fx.queue = NULL;
    }
    buffer_close(&buffer);
}

TOPIC(contexts, TEST(the_properties_read_back), TEST(the_platform_may_be_left_out),
      TEST(a_context_comes_from_a_type), TEST(the_gl_context_need_not_be_current),
      TEST(every_profile_shares), TEST(bad_properties_are_refused),
      TEST(the_context_ends_with_its_last_object),
      TEST(a_released_context_comes_back_from_its_queue), TEST(every_device_of_a_context_shares))
