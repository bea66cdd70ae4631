// What is particular to a bridge on the inline device. The suite's must be one, and not forced.
#include "checked_image.h"
#include "stalls.h"
#include "suite.h"

static void require_nothing_added(const struct cl_side *cl, const clgl_object *object)
{
    clgl_stats stats;
    OK(clgl_get_stats(cl->bridge, &stats));
    assert_int_equal(clgl_object_route(object), CLGL_ROUTE_NATIVE);
    assert_int_equal(clgl_object_sync(object, CLGL_TO_CL), CLGL_SYNC_IMPLICIT);
    assert_int_equal(clgl_object_sync(object, CLGL_TO_GL), CLGL_SYNC_IMPLICIT);
    assert_int_equal(stats.host_waits + stats.host_copy_bytes + stats.device_copy_bytes, 0);
}

static void a_buffers_round_adds_nothing(void **state)
{
    struct cl_side cl;
    cl_side_open_unforced(&cl, &(clgl_params){.flags = CLGL_ONE_THREAD});
    struct checked_buffer buffer = buffer_create(&cl, ARGUMENT(enum origin), 35);
    buffer_round(&buffer);
    size_t stalls = 0;
    const uint64_t start = now_ns();
    for (size_t round = 0; round < 200; round++) {
        buffer_gl_step(&buffer);
        const size_t before = stall_count();
        buffer_acquire(&buffer, CLGL_READ_WRITE, 0, 0);
        buffer_cl_step(&buffer);
        buffer_release(&buffer);
        stalls += stall_count() - before;
    }
    // The device learns what has ended from a fence and a flush, once in a millisecond at most.
    assert_in_range(stalls, 0, 2 * ((now_ns() - start) / MILLISECOND + 1));
    glFlush();
    assert_true(stall_count() > 0);
    require_nothing_added(&cl, buffer.object);
    buffer_finish(&buffer);
    cl_side_close(&cl);
}

static void new_storage_needs_no_copy(UNUSED void **state)
{
    struct checked_buffer buffer = buffer_in_gl(&suite.cl, WRAPPED, 1000);
    buffer_share(&buffer, CLGL_ROUTE_AUTO, CLGL_MAY_ORPHAN | CLGL_SUB_BUFFERS);
    struct checked_image image = image_in_gl(&suite.cl, GL_RGBA8, odd_plane);
    glTexParameteri(image_bind(&image), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    image_share(&image);
    clgl_reset_stats(suite.cl.bridge);
    for (size_t round = 0; round < 3; round++) {
        buffer_round(&buffer);
        buffer_check(&buffer);
        buffer_respecify(&buffer, buffer.size);
        image_round(&image);
        image_specify(&image, GL_RGBA8, odd_plane);
        image_gl_write(&image);
    }
    require_nothing_added(&suite.cl, buffer.object);
    require_nothing_added(&suite.cl, image.object);
    buffer_finish(&buffer);
    image_finish(&image);
}

// It is also incomplete, as its filter needs mipmaps.
static void an_odd_texture_stays_on_the_gpu(void **state)
{
    struct checked_image image = image_in_gl(&suite.cl, ARGUMENT(GLenum), odd_plane);
    image_share(&image);
    assert_int_equal(clgl_object_route(image.object), CLGL_ROUTE_NATIVE);
    image_round(&image);
    image_finish(&image);
}

static void clear_samples(GLuint texture, GLenum format, GLsizei width, float value)
{
    const bool is_depth = format == GL_DEPTH24_STENCIL8;
    GLuint framebuffer = 0;
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
    glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, format, width, 3, GL_TRUE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                         texture, 0);
    glClearBufferfv(is_depth ? GL_DEPTH : GL_COLOR, 0, (float[4]){value});
    glDeleteFramebuffers(1, &framebuffer);
    gl_side_bind();
}

static float sum_of_samples(struct cl_side *cl, clgl_object *image)
{
    static const char source[] = "kernel void sum(image2d_msaa_t image, global float *out) {"
                                 "    float sum = 0;"
                                 "    for (int i = 0; i < get_image_num_samples(image); i++)"
                                 "        sum += read_imagef(image, (int2)(1, 2), i).x;"
                                 "    *out = sum;"
                                 "}";
    cl_program program = NULL;
    OK(clgl_build_program(cl->bridge, source, NULL, &program));
    cl_kernel kernel = cl_kernel_of(program, "sum");
    cl_mem out = cl_buffer(cl, sizeof(float));
    CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &(cl_mem){clgl_mem(image)}));
    CL(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out));
    OK(clgl_acquire(cl->bridge, &(clgl_use){.object = image, .access = CLGL_READ}, 1));
    cl_run(cl, kernel, 1);
    OK(clgl_release(cl->bridge, &(clgl_use){.object = image}, 1));
    float sum = 0;
    cl_read(cl, out, 0, sizeof sum, &sum);
    CL(clReleaseMemObject(out));
    CL(clReleaseKernel(kernel));
    CL(clReleaseProgram(program));
    return sum;
}

static void kernels_read_a_multisample_texture(void **state)
{
    const GLenum format = ARGUMENT(GLenum);
    GLuint texture = 0;
    clgl_object *image = NULL;
    clgl_texture_info info;
    glGenTextures(1, &texture);
    clear_samples(texture, format, 5, 0.2F);
    OK(clgl_wrap_texture(suite.cl.bridge, GL_TEXTURE_2D_MULTISAMPLE, texture, 0, &image));
    OK(clgl_get_texture_info(image, &info));
    assert_int_equal(info.samples, 4);
    cl_image_format seen;
    CL(clGetImageInfo(clgl_mem(image), CL_IMAGE_FORMAT, sizeof seen, &seen, NULL));
    assert_memory_equal(&info.cl_format, &seen, sizeof seen);
    clgl_reset_stats(suite.cl.bridge);
    assert_float_equal(sum_of_samples(&suite.cl, image), 0.8F, 1e-5F);
    clear_samples(texture, format, 5, 0.4F);
    assert_float_equal(sum_of_samples(&suite.cl, image), 1.6F, 1e-5F);
    require_nothing_added(&suite.cl, image);

    clear_samples(texture, format, 6, 0.6F);
    GIVES(CLGL_ERROR_RESPECIFIED, clgl_acquire(suite.cl.bridge, &(clgl_use){.object = image}, 1));
    OK(clgl_refresh(image));
    assert_float_equal(sum_of_samples(&suite.cl, image), 2.4F, 1e-5F);
    clgl_destroy_object(image);
    glDeleteTextures(1, &texture);
}

static void debugging_still_takes_a_multisample_texture(UNUSED void **state)
{
    struct cl_side cl;
    GLuint texture = 0;
    clgl_object *image = NULL;
    set_variable("CLGL_DEBUG", "1");
    cl_side_open_unforced(&cl, NULL);
    glGenTextures(1, &texture);
    clear_samples(texture, GL_RGBA8, 5, 0.2F);
    OK(clgl_wrap_texture(cl.bridge, GL_TEXTURE_2D_MULTISAMPLE, texture, 0, &image));
    assert_float_equal(sum_of_samples(&cl, image), 0.8F, 1e-5F);
    cl_side_close(&cl);
    glDeleteTextures(1, &texture);
}

static void nothing_else_takes_a_multisample_texture(UNUSED void **state)
{
    clgl_bridge *bridge = suite.cl.bridge;
    clgl_object_desc desc = {.kind = CLGL_TEXTURE, .target = GL_TEXTURE_2D_MULTISAMPLE};
    clgl_object *image = NULL, *output = NULL, *refused = NULL;
    clgl_readback *readback = NULL;
    glGenTextures(1, &desc.gl_name);
    clear_samples(desc.gl_name, GL_RGBA8, 5, 0);
    OK(clgl_create_object(bridge, &desc, &image));
    OK(clgl_create_buffer(bridge, 4, NULL, &output));
    OK(clgl_create_readback(bridge, 1024, 1, &readback));
    GIVES(CLGL_ERROR_INVALID_ARGUMENT,
          clgl_acquire(bridge, &(clgl_use){.object = image, .access = CLGL_OVERWRITE}, 1));
    REQUIRE_TEXT(clgl_last_error(), "multisample");
    GIVES(CLGL_ERROR_UNSUPPORTED_FORMAT,
          clgl_reduce(bridge, &(clgl_reduce_desc){.input = image, .output = output}));
    GIVES(CLGL_ERROR_UNSUPPORTED_FORMAT, clgl_readback_request_image(readback, image, NULL, 0));
    GIVES(CLGL_ERROR_OUT_OF_RANGE,
          clgl_wrap_texture(bridge, desc.target, desc.gl_name, 1, &refused));

    struct cl_side copying;
    cl_side_open_unforced(&copying, &(clgl_params){.route = CLGL_ROUTE_COPY});
    GIVES(CLGL_ERROR_UNSUPPORTED_FORMAT, clgl_create_object(copying.bridge, &desc, &refused));
    REQUIRE_TEXT(clgl_last_error(), "multisample");
    cl_side_close(&copying);
    desc.flags = CLGL_GL_ONLY;
    GIVES(CLGL_ERROR_UNSUPPORTED_FORMAT, clgl_create_object(bridge, &desc, &refused));

    clgl_destroy_readback(readback);
    clgl_destroy_object(output);
    clgl_destroy_object(image);
    glDeleteTextures(1, &desc.gl_name);
}

static void a_discarded_kernel_fails_a_hand_off_with_the_cause(UNUSED void **state)
{
    struct cl_side cl;
    cl_side_open_unforced(&cl, NULL);
    struct checked_buffer buffer = buffer_create(&cl, CREATED, 64);
    buffer_round(&buffer);
    GLuint query = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    OK(clgl_acquire(cl.bridge, &buffer.use, 1));
    cl_step(&cl, clgl_mem(buffer.object), 0, buffer.size, 1, false);
    clgl_status status = clgl_release(cl.bridge, &buffer.use, 1);
    glEndConditionalRender();
    glFinish();
    if (status == CLGL_OK)
        status = clgl_acquire(cl.bridge, &buffer.use, 1);
    assert_int_equal(status, CLGL_ERROR_CL);
    REQUIRE_TEXT(clgl_last_error(), "onditional render");
    glDeleteQueries(1, &query);
    buffer_destroy(&buffer);
    cl_side_close(&cl);
}

static void set_late(void *event)
{
    sleep_ms(300); // longer than the device's own release waits
    CL(clSetUserEventStatus(event, CL_COMPLETE));
}

static void a_release_never_leaves_a_held_kernel_behind(void **state)
{
    const uint32_t flags = ARGUMENT(uint32_t);
    struct cl_side cl;
    cl_side_open_unforced(&cl, &(clgl_params){.flags = flags});
    struct checked_buffer buffer = buffer_create(&cl, CREATED, 64);
    buffer_round(&buffer);
    cl_event gate = clCreateUserEvent(clgl_context(cl.bridge), NULL);
    buffer_acquire(&buffer, CLGL_READ_WRITE, 0, 0);
    CL(clEnqueueBarrierWithWaitList(cl.queue, 1, &gate, NULL));
    buffer_cl_step(&buffer);
    struct thread *thread = flags ? NULL : thread_start(set_late, gate);
    if (!thread) {
        GIVES(CLGL_ERROR_CL, clgl_release(cl.bridge, &buffer.use, 1));
        REQUIRE_TEXT(clgl_last_error(), "user event");
        CL(clSetUserEventStatus(gate, CL_COMPLETE));
    }
    buffer_release(&buffer);
    buffer_finish(&buffer);
    if (thread)
        thread_join(thread);
    CL(clReleaseEvent(gate));
    cl_side_close(&cl);
}

static void fill_a_slot(void *ring)
{
    clgl_slot slot;
    assert_int_not_equal(clgl_ring_begin_fill(ring, CLGL_FOREVER, &slot), CLGL_OK);
    REQUIRE_TEXT(clgl_last_error(), "CLGL_ONE_THREAD");
}

static void a_second_thread_breaks_the_promise(UNUSED void **state)
{
    struct cl_side cl;
    clgl_ring *ring = NULL;
    cl_side_open_unforced(&cl, &(clgl_params){.flags = CLGL_ONE_THREAD});
    OK(clgl_create_ring(cl.bridge, &(clgl_ring_desc){.object.size = 64}, &ring));
    thread_join(thread_start(fill_a_slot, ring));
    cl_side_close(&cl);
}

static void its_choice_makes_a_context_to_adopt(UNUSED void **state)
{
    clgl_device_choice choice;
    cl_int error = CL_SUCCESS;
    set_variable("CLGL_DEVICE", NULL);
    OK(clgl_choose_device(&(clgl_params){.device_name = "Inline"}, &choice));
    assert_ptr_equal(choice.device, clgl_device(suite.cl.bridge));
    cl_context context = clCreateContext(choice.properties, 1, &choice.device, NULL, NULL, &error);
    CL(error);
    struct cl_side cl;
    cl_side_open_unforced(&cl, &(clgl_params){.context = context});
    assert_int_equal(clgl_default_route(cl.bridge), CLGL_ROUTE_NATIVE);
    assert_int_equal(clgl_default_sync(cl.bridge, CLGL_TO_CL), CLGL_SYNC_IMPLICIT);
    check_round_trip(&cl, WRAPPED);
    cl_side_close(&cl);
    CL(clReleaseContext(context));
}

static void another_device_comes_first(UNUSED void **state)
{
    cl_uint platforms = 0;
    skip_unless(clGetPlatformIDs(0, NULL, &platforms) == CL_SUCCESS && platforms, "a CL driver");
    clgl_device_choice choice;
    set_variable("CLGL_DEVICE", NULL);
    OK(clgl_choose_device(NULL, &choice));
    assert_ptr_not_equal(choice.device, clgl_device(suite.cl.bridge));
}

TOPIC(inline, TEST_CREATED_AND_WRAPPED(a_buffers_round_adds_nothing),
      TEST_WITH(a_buffers_round_adds_nothing, PERSISTENT), TEST(new_storage_needs_no_copy),
      TEST_WITH(an_odd_texture_stays_on_the_gpu, GL_RGBA8),
      TEST_WITH(an_odd_texture_stays_on_the_gpu, GL_SRGB8_ALPHA8),
      TEST_WITH(kernels_read_a_multisample_texture, GL_RGBA8),
      TEST_WITH(kernels_read_a_multisample_texture, GL_SRGB8_ALPHA8),
      TEST_WITH(kernels_read_a_multisample_texture, GL_DEPTH24_STENCIL8),
      TEST(debugging_still_takes_a_multisample_texture),
      TEST(nothing_else_takes_a_multisample_texture),
      TEST(a_discarded_kernel_fails_a_hand_off_with_the_cause),
      TEST_WITH(a_release_never_leaves_a_held_kernel_behind, 0),
      TEST_WITH(a_release_never_leaves_a_held_kernel_behind, CLGL_ONE_THREAD),
      TEST(a_second_thread_breaks_the_promise), TEST(its_choice_makes_a_context_to_adopt),
      TEST(another_device_comes_first));
