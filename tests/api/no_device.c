// A GL-only program. The suite's bridge is CLGL_GL_ONLY when this topic is the first.
#include "models.h"
#include "suite.h"

static void a_full_bridge_is_refused(UNUSED void **state)
{
    cl_uint platforms = 0;
    skip_unless(clGetPlatformIDs(0, NULL, &platforms) != CL_SUCCESS || platforms == 0,
                "an empty folder in OCL_ICD_VENDORS");
    clgl_bridge *bridge = suite.rig.bridge;
    clgl_device_choice choice;
    GIVES(CLGL_ERROR_NO_DEVICE, clgl_create(NULL, &bridge));
    assert_null(bridge);
    GIVES(CLGL_ERROR_NO_DEVICE, clgl_choose_device(NULL, &choice));
}

static void what_needs_cl_says_so(UNUSED void **state)
{
    clgl_bridge *bridge = suite.rig.bridge;
    assert_null(clgl_context(bridge));
    assert_null(clgl_device(bridge));
    assert_null(clgl_queue(bridge));
    assert_int_equal(clgl_default_route(bridge), CLGL_ROUTE_AUTO);
    assert_int_equal(clgl_default_sync(bridge, CLGL_TO_GL), CLGL_SYNC_AUTO);

    struct twin twin = twin_create(&suite.rig, CREATED, 100);
    cl_program program = NULL;
    clgl_ring *ring = NULL;
    assert_null(clgl_mem(twin.object));
    GIVES(CLGL_ERROR_NO_DEVICE, clgl_acquire(bridge, &twin.use, 1));
    GIVES(CLGL_ERROR_NO_DEVICE, clgl_build_program(bridge, "kernel void k() {}", NULL, &program));
    GIVES(CLGL_ERROR_NO_DEVICE,
          clgl_create_ring(bridge, &(clgl_ring_desc){.object.size = 4}, &ring));
    twin_resize(&twin, 300);
    twin_finish(&twin);
}

static void forced_choices_are_ignored(UNUSED void **state)
{
    struct rig rig;
    set_variable("CLGL_ROUTE", "native");
    set_variable("CLGL_DEVICE", "no such device");
    rig_open(&rig, &(clgl_params){.flags = CLGL_GL_ONLY});
    assert_int_equal(clgl_default_route(rig.bridge), CLGL_ROUTE_AUTO);
    rig_close(&rig);
}

static void textures_are_described(UNUSED void **state)
{
    clgl_object *texture = NULL;
    clgl_texture_info info;
    OK(clgl_create_texture(suite.rig.bridge, GL_RGBA8, 5, 3, 0, &texture));
    OK(clgl_resize_texture(texture, 9, 4, 0));
    OK(clgl_get_texture_info(texture, &info));
    assert_true(glIsTexture(clgl_gl_name(texture)));
    assert_int_equal(info.width, 9);
    assert_int_equal(info.cl_format.image_channel_order, 0);
    clgl_destroy_object(texture);
}

static void readback_and_reduction_work(void **state)
{
    struct twin twin = twin_create(&suite.rig, ARGUMENT(enum origin), 8000);
    struct watch watch = watch_open(&suite.rig, twin.size, 0);
    for (size_t frame = 0; frame < 8; frame++) {
        twin_gl_step(&twin);
        if (gl_has_compute())
            twin_reduce(
                &twin, &twin,
                (clgl_reduce_desc){.op = CLGL_REDUCE_MAX, .type = CLGL_SCALAR_INT, .count = 2000});
        watch_request(&watch, &twin, frame % 2, 0);
    }
    watch_drain(&watch);
    watch_close(&watch);
    twin_finish(&twin);
}

TOPIC(no_device, TEST(a_full_bridge_is_refused), TEST(what_needs_cl_says_so),
      TEST(forced_choices_are_ignored), TEST(textures_are_described),
      TEST_CREATED_AND_WRAPPED(readback_and_reduction_work));
