// A GL-only program. The suite's bridge is CLGL_GL_ONLY when this topic is the first.
#include "checked_patterns.h"
#include "suite.h"

static void a_full_bridge_is_refused(UNUSED void **state)
{
    cl_uint platforms = 0;
    skip_unless(clGetPlatformIDs(0, NULL, &platforms) != CL_SUCCESS || platforms == 0,
                "an empty folder in OCL_ICD_VENDORS");
    clgl_bridge *bridge = suite.cl.bridge;
    clgl_device_choice choice;
    GIVES(CLGL_ERROR_NO_DEVICE, clgl_create(NULL, &bridge));
    assert_null(bridge);
    GIVES(CLGL_ERROR_NO_DEVICE, clgl_choose_device(NULL, &choice));
}

static void what_needs_cl_says_so(UNUSED void **state)
{
    clgl_bridge *bridge = suite.cl.bridge;
    assert_null(clgl_context(bridge));
    assert_null(clgl_device(bridge));
    assert_null(clgl_queue(bridge));
    assert_int_equal(clgl_default_route(bridge), CLGL_ROUTE_AUTO);
    assert_int_equal(clgl_default_sync(bridge, CLGL_TO_GL), CLGL_SYNC_AUTO);

    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 100);
    cl_program program = NULL;
    clgl_ring *ring = NULL;
    assert_null(clgl_mem(buffer.object));
    GIVES(CLGL_ERROR_NO_DEVICE, clgl_acquire(bridge, &buffer.use, 1));
    GIVES(CLGL_ERROR_NO_DEVICE, clgl_build_program(bridge, "kernel void k() {}", NULL, &program));
    GIVES(CLGL_ERROR_NO_DEVICE,
          clgl_create_ring(bridge, &(clgl_ring_desc){.object.size = 4}, &ring));
    buffer_resize(&buffer, 300);
    buffer_finish(&buffer);
}

static void forced_choices_are_ignored(UNUSED void **state)
{
    struct cl_side cl;
    set_variable("CLGL_ROUTE", "native");
    set_variable("CLGL_DEVICE", "no such device");
    cl_side_open(&cl, &(clgl_params){.flags = CLGL_GL_ONLY});
    assert_int_equal(clgl_default_route(cl.bridge), CLGL_ROUTE_AUTO);
    cl_side_close(&cl);
}

static void textures_are_described(UNUSED void **state)
{
    clgl_object *texture = NULL;
    clgl_texture_info info;
    OK(clgl_create_texture(suite.cl.bridge, GL_RGBA8, 5, 3, 0, &texture));
    OK(clgl_resize_texture(texture, 9, 4, 0));
    OK(clgl_get_texture_info(texture, &info));
    assert_true(glIsTexture(clgl_gl_name(texture)));
    assert_int_equal(info.width, 9);
    assert_int_equal(info.cl_format.image_channel_order, 0);
    clgl_destroy_object(texture);
}

static void readback_and_reduction_work(void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, ARGUMENT(enum origin), 8000);
    struct checked_readback readback = checked_readback_open(&suite.cl, buffer.size, 0);
    for (size_t frame = 0; frame < 8; frame++) {
        buffer_gl_step(&buffer);
        if (gl_has_compute())
            buffer_reduce(
                &buffer, &buffer,
                (clgl_reduce_desc){.op = CLGL_REDUCE_MAX, .type = CLGL_SCALAR_INT, .count = 2000});
        checked_readback_request(&readback, &buffer, frame % 2, 0);
    }
    checked_readback_drain(&readback);
    checked_readback_close(&readback);
    buffer_finish(&buffer);
}

TOPIC(no_device, TEST(a_full_bridge_is_refused), TEST(what_needs_cl_says_so),
      TEST(forced_choices_are_ignored), TEST(textures_are_described),
      TEST_CREATED_AND_WRAPPED(readback_and_reduction_work));
