// Each misuse has its own status and a message with the way out, and changes nothing.
#include "checked_patterns.h"
#include "suite.h"

// A failed call must overwrite this with NULL.
#define STALE(type) ((type)(void *)&suite)

static void null_handles(UNUSED void **state)
{
    const clgl_status null = CLGL_ERROR_NULL_ARGUMENT;
    clgl_object *object = STALE(clgl_object *);
    clgl_use use = {0};
    clgl_ring *ring = NULL;
    clgl_readback *readback = NULL;
    cl_program program = NULL;
    GIVES(null, clgl_create_buffer(NULL, 4, NULL, &object));
    assert_null(object);
    GIVES(null, clgl_wrap_buffer(NULL, 1, &object));
    GIVES(null, clgl_create_object(NULL, &(clgl_object_desc){.size = 4}, &object));
    GIVES(null, clgl_create_texture(NULL, GL_RGBA8, 1, 1, 0, &object));
    GIVES(null, clgl_wrap_texture(NULL, GL_TEXTURE_2D, 1, 0, &object));
    GIVES(null, clgl_wrap_renderbuffer(NULL, 1, &object));
    GIVES(null, clgl_acquire(NULL, &use, 1));
    GIVES(null, clgl_release(NULL, &use, 1));
    GIVES(null, clgl_resize_buffer(NULL, 4));
    GIVES(null, clgl_resize_texture(NULL, 1, 1, 0));
    GIVES(null, clgl_refresh(NULL));
    GIVES(null, clgl_get_texture_info(NULL, &(clgl_texture_info){0}));
    GIVES(null, clgl_get_stats(NULL, &(clgl_stats){0}));
    GIVES(null, clgl_check_method(NULL, CLGL_ROUTE_COPY, CLGL_SYNC_AUTO, NULL));
    GIVES(null, clgl_build_program(NULL, "", NULL, &program));
    GIVES(null, clgl_reduce(NULL, &(clgl_reduce_desc){0}));
    GIVES(null, clgl_create_ring(NULL, &(clgl_ring_desc){0}, &ring));
    GIVES(null, clgl_ring_begin_fill(NULL, 0, &(clgl_slot){0}));
    GIVES(null, clgl_ring_end_fill(NULL));
    GIVES(null, clgl_ring_begin_draw(NULL, 0, &(clgl_slot){0}));
    GIVES(null, clgl_ring_end_draw(NULL));
    GIVES(null, clgl_create_readback(NULL, 4, 1, &readback));
    GIVES(null, clgl_readback_request(NULL, NULL, 0, 0, 0));
    GIVES(null, clgl_readback_take(NULL, 0, &(clgl_readback_result){0}));

    clgl_destroy(NULL);
    clgl_destroy_object(NULL);
    clgl_destroy_ring(NULL);
    clgl_destroy_readback(NULL);
    clgl_reset_stats(NULL);
    assert_true(!clgl_context(NULL) && !clgl_device(NULL) && !clgl_queue(NULL));
    assert_true(!clgl_mem(NULL) && !clgl_gl_name(NULL) && !clgl_size(NULL));
    assert_true(!clgl_default_route(NULL) && !clgl_default_sync(NULL, CLGL_TO_CL));
    assert_true(!clgl_object_route(NULL) && !clgl_object_sync(NULL, CLGL_TO_GL));
    assert_null(clgl_object_reason(NULL, CLGL_ROUTE_COPY));
}

static void null_pointers(UNUSED void **state)
{
    const clgl_status null = CLGL_ERROR_NULL_ARGUMENT;
    clgl_bridge *bridge = suite.cl.bridge;
    clgl_object *object = NULL;
    clgl_ring *ring = NULL;
    cl_program program = NULL;
    GIVES(null, clgl_create(NULL, NULL));
    GIVES(null, clgl_choose_device(NULL, NULL));
    GIVES(null, clgl_create_buffer(bridge, 4, NULL, NULL));
    GIVES(null, clgl_create_object(bridge, NULL, &object));
    GIVES(null, clgl_acquire(bridge, NULL, 1));
    GIVES(null, clgl_release(bridge, NULL, 1));
    GIVES(null, clgl_get_stats(bridge, NULL));
    GIVES(null, clgl_build_program(bridge, NULL, NULL, &program));
    GIVES(null, clgl_build_program(bridge, "", NULL, NULL));
    GIVES(null, clgl_reduce(bridge, NULL));
    GIVES(null, clgl_create_ring(bridge, NULL, &ring));
    GIVES(null, clgl_create_readback(bridge, 4, 1, NULL));
}

// The bad use comes after a good one, which must not change hands either.
static void refuse_acquire(clgl_status status, clgl_use bad)
{
    struct checked_buffer good = buffer_create(&suite.cl, CREATED, 100);
    cl_event event = STALE(cl_event);
    clgl_use uses[] = {good.use, bad};
    GIVES(status, clgl_acquire(suite.cl.bridge, uses, 2));
    GIVES(status,
          clgl_acquire_with(suite.cl.bridge, uses, 2, &(clgl_handoff_desc){.event = &event}));
    assert_null(event);
    buffer_round(&good);
    buffer_finish(&good);
}

static void refuse_release(clgl_status status, clgl_object *bad)
{
    struct checked_buffer good = buffer_create(&suite.cl, WRAPPED, 100);
    buffers_acquire(&good, 1);
    buffer_cl_step(&good);
    clgl_use uses[] = {good.use, {.object = bad}};
    GIVES(status, clgl_release(suite.cl.bridge, uses, 2));
    buffer_cl_step(&good);
    buffer_release(&good);
    buffer_finish(&good);
}

static void bad_uses(UNUSED void **state)
{
    const clgl_status invalid = CLGL_ERROR_INVALID_ARGUMENT, outside = CLGL_ERROR_OUT_OF_RANGE;
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 1000);
    clgl_object *object = buffer.object;
    refuse_acquire(CLGL_ERROR_NULL_ARGUMENT, (clgl_use){0});
    refuse_release(CLGL_ERROR_NULL_ARGUMENT, NULL);
    refuse_acquire(invalid, (clgl_use){.object = object, .access = (clgl_access)3});
    refuse_acquire(invalid, (clgl_use){.object = object, .reserved32 = 1});
    refuse_acquire(invalid, (clgl_use){.object = object, .reserved[3] = 1});
    refuse_acquire(outside, (clgl_use){.object = object, .size = 1001});
    refuse_acquire(outside, (clgl_use){.object = object, .offset = 1001});
    refuse_acquire(outside, (clgl_use){.object = object, .offset = 1000, .size = 1});
    refuse_acquire(outside, (clgl_use){.object = object, .offset = 8, .size = SIZE_MAX - 3});
    refuse_acquire(outside, (clgl_use){.object = object, .offset = SIZE_MAX, .size = 2});
    buffer_round(&buffer);
    buffer_finish(&buffer);
}

static void wrong_owner(void **state)
{
    clgl_bridge *bridge = suite.cl.bridge;
    struct checked_buffer buffer = buffer_create(&suite.cl, ARGUMENT(enum origin), 1000);
    clgl_use twice[] = {buffer.use, buffer.use};
    refuse_release(CLGL_ERROR_NOT_ACQUIRED, buffer.object);
    REQUIRE_TEXT(clgl_last_error(), "acquire");
    GIVES(CLGL_ERROR_DUPLICATE_OBJECT, clgl_acquire(bridge, twice, 2));

    buffers_acquire(&buffer, 1);
    buffer_cl_step(&buffer);
    refuse_acquire(CLGL_ERROR_ALREADY_ACQUIRED, buffer.use);
    REQUIRE_TEXT(clgl_last_error(), "release");
    GIVES(CLGL_ERROR_DUPLICATE_OBJECT, clgl_release(bridge, twice, 2));
    if (buffer.wrapped)
        GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_refresh(buffer.object));
    else
        GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_resize_buffer(buffer.object, 10));
    buffer_release(&buffer);

    if (buffer.wrapped)
        GIVES(CLGL_ERROR_WRONG_KIND, clgl_resize_buffer(buffer.object, 10));
    else
        GIVES(CLGL_ERROR_WRONG_KIND, clgl_refresh(buffer.object));
    buffer_finish(&buffer);
}

static void objects_of_another_bridge(UNUSED void **state)
{
    struct cl_side other;
    cl_side_open(&other, &(clgl_params){.flags = CLGL_GL_ONLY});
    struct checked_buffer foreign = buffer_create(&other, CREATED, 100);
    struct checked_readback readback = checked_readback_open(&suite.cl, 100, 1);
    clgl_reduce_desc desc = {.input = foreign.object, .output = foreign.object};
    refuse_acquire(CLGL_ERROR_FOREIGN_OBJECT, foreign.use);
    refuse_release(CLGL_ERROR_FOREIGN_OBJECT, foreign.object);
    GIVES(CLGL_ERROR_FOREIGN_OBJECT, clgl_reduce(suite.cl.bridge, &desc));
    GIVES(CLGL_ERROR_FOREIGN_OBJECT,
          clgl_readback_request(readback.handle, foreign.object, 0, 0, 0));
    checked_readback_close(&readback);
    buffer_finish(&foreign);
    cl_side_close(&other);
}

static void bad_queues_and_wait_lists(UNUSED void **state)
{
    clgl_bridge *bridge = suite.cl.bridge;
    cl_device_id device = clgl_device(bridge);
    cl_int error = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    CL(error);
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 100);
    const struct {
        clgl_status status;
        clgl_handoff_desc desc;
    } cases[] = {
        {CLGL_ERROR_INVALID_ARGUMENT, {.queue = cl_new_queue(context, device, 0)}},
        {CLGL_ERROR_INVALID_ARGUMENT, {.reserved[0] = 1}},
        {CLGL_ERROR_NULL_ARGUMENT, {.wait_count = 1}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        set_case("case %zu", i);
        GIVES(cases[i].status, clgl_acquire_with(bridge, &buffer.use, 1, &cases[i].desc));
        OK(clgl_acquire_with(bridge, &buffer.use, 1, NULL));
        buffer_cl_step(&buffer);
        GIVES(cases[i].status, clgl_release_with(bridge, &buffer.use, 1, &cases[i].desc));
        OK(clgl_release_with(bridge, &buffer.use, 1, NULL));
    }
    buffer_finish(&buffer);
    CL(clReleaseCommandQueue(cases[0].desc.queue));
    CL(clReleaseContext(context));
}

static void refuse_object(clgl_status status, clgl_object_desc desc)
{
    clgl_object *object = STALE(clgl_object *);
    GIVES(status, clgl_create_object(suite.cl.bridge, &desc, &object));
    assert_null(object);
}

static void bad_sizes_and_descriptions(UNUSED void **state)
{
    const clgl_status invalid = CLGL_ERROR_INVALID_ARGUMENT;
    cl_ulong limit = 0;
    CL(clGetDeviceInfo(clgl_device(suite.cl.bridge), CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof limit,
                       &limit, NULL));
    refuse_object(CLGL_ERROR_ZERO_SIZE, (clgl_object_desc){0});
    refuse_object(CLGL_ERROR_TOO_LARGE, (clgl_object_desc){.size = (size_t)limit + 1});
    refuse_object(CLGL_ERROR_TOO_LARGE, (clgl_object_desc){.size = SIZE_MAX});
    refuse_object(invalid, (clgl_object_desc){.size = 4, .kind = (clgl_kind)3});
    refuse_object(invalid, (clgl_object_desc){.size = 4, .route = (clgl_route)5});
    refuse_object(invalid, (clgl_object_desc){.size = 4, .flags = 1U << 20});
    refuse_object(invalid, (clgl_object_desc){.size = 4, .reserved[6] = 1});

    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 100);
    cl_mem mem = clgl_mem(buffer.object);
    GIVES(CLGL_ERROR_ZERO_SIZE, clgl_resize_buffer(buffer.object, 0));
    GIVES(CLGL_ERROR_TOO_LARGE, clgl_resize_buffer(buffer.object, (size_t)limit + 1));
    assert_ptr_equal(clgl_mem(buffer.object), mem);
    buffer_round(&buffer);
    buffer_finish(&buffer);
}

static void names_that_cannot_be_wrapped(UNUSED void **state)
{
    clgl_object *object = NULL;
    GLuint unbound = 0, empty = gl_buffer(0, NULL);
    glGenBuffers(1, &unbound);
    GIVES(CLGL_ERROR_NOT_A_BUFFER, clgl_wrap_buffer(suite.cl.bridge, 0, &object));
    GIVES(CLGL_ERROR_NOT_A_BUFFER, clgl_wrap_buffer(suite.cl.bridge, 987654, &object));
    REQUIRE_TEXT(clgl_last_error(), "987654");
    GIVES(CLGL_ERROR_NOT_A_BUFFER, clgl_wrap_buffer(suite.cl.bridge, unbound, &object));
    assert_false(glIsBuffer(987654) || glIsBuffer(unbound));
    GIVES(CLGL_ERROR_ZERO_SIZE, clgl_wrap_buffer(suite.cl.bridge, empty, &object));
    glDeleteBuffers(1, &unbound);
    glDeleteBuffers(1, &empty);
}

static void an_ordinary_map(UNUSED void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, WRAPPED, 1000);
    struct checked_readback readback = checked_readback_open(&suite.cl, 1000, 1);
    clgl_object *object = NULL;
    glBindBuffer(GL_ARRAY_BUFFER, buffer.wrapped);
    assert_non_null(glMapBufferRange(GL_ARRAY_BUFFER, 0, 16, GL_MAP_READ_BIT));
    GIVES(CLGL_ERROR_BUFFER_MAPPED, clgl_wrap_buffer(suite.cl.bridge, buffer.wrapped, &object));
    GIVES(CLGL_ERROR_BUFFER_MAPPED, clgl_readback_request(readback.handle, buffer.object, 0, 0, 0));
    refuse_acquire(CLGL_ERROR_BUFFER_MAPPED, buffer.use);
    glBindBuffer(GL_ARRAY_BUFFER, buffer.wrapped);
    assert_true(glUnmapBuffer(GL_ARRAY_BUFFER));
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    checked_readback_close(&readback);
    buffer_round(&buffer);
    buffer_finish(&buffer);
}

static void a_resized_buffer_is_noticed(UNUSED void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, WRAPPED, 4096);
    buffer_round(&buffer);
    buffer_respecify(&buffer, 8192);
    refuse_acquire(CLGL_ERROR_RESPECIFIED, buffer.use);
    REQUIRE_TEXT(clgl_last_error(), "4096");
    REQUIRE_TEXT(clgl_last_error(), "8192");
    REQUIRE_TEXT(clgl_last_error(), "clgl_refresh");
    OK(clgl_refresh(buffer.object));

    // While CL has it: GL gets it back without what CL wrote.
    buffers_acquire(&buffer, 1);
    buffer_cl_step(&buffer);
    cl_finish(&suite.cl);
    buffer_respecify(&buffer, 100);
    refuse_release(CLGL_ERROR_RESPECIFIED, buffer.object);
    OK(clgl_refresh(buffer.object));
    buffer_check(&buffer);
    buffer_round(&buffer);
    buffer_finish(&buffer);
}

static void a_deleted_buffer_is_noticed(UNUSED void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, WRAPPED, 4096);
    buffer_round(&buffer);
    glDeleteBuffers(1, &buffer.wrapped);
    GIVES(CLGL_ERROR_DELETED, clgl_acquire(suite.cl.bridge, &buffer.use, 1));
    GIVES(CLGL_ERROR_DELETED, clgl_refresh(buffer.object));
    assert_false(glIsBuffer(buffer.wrapped));
    buffer_destroy(&buffer);
}

// buffers[0] is with GL, and buffers[1] with CL.
static void refuse_gl_calls(clgl_status status, struct checked_buffer *buffers,
                            struct checked_readback *readback)
{
    clgl_bridge *bridge = suite.cl.bridge;
    clgl_object *object = NULL;
    clgl_ring *ring = NULL;
    clgl_readback *another = NULL;
    clgl_reduce_desc reduce = {.input = buffers[0].object, .output = buffers[0].object};
    GIVES(status, clgl_acquire(bridge, &buffers[0].use, 1));
    GIVES(status, clgl_release(bridge, &buffers[1].use, 1));
    GIVES(status, clgl_create_buffer(bridge, 4, NULL, &object));
    GIVES(status, clgl_wrap_buffer(bridge, buffers[1].wrapped, &object));
    GIVES(status, clgl_create_texture(bridge, GL_RGBA8, 1, 1, 0, &object));
    GIVES(status, clgl_resize_buffer(buffers[0].object, 4));
    GIVES(status, clgl_create_ring(bridge, &(clgl_ring_desc){.object.size = 4}, &ring));
    GIVES(status, clgl_create_readback(bridge, 4, 1, &another));
    GIVES(status, clgl_readback_request(readback->handle, buffers[0].object, 0, 4, 0));
    GIVES(status, clgl_reduce(bridge, &reduce));
    GIVES(status, clgl_check_method(bridge, CLGL_ROUTE_COPY, CLGL_SYNC_AUTO, NULL));
}

static void no_context_and_the_wrong_one(UNUSED void **state)
{
    struct checked_buffer buffers[] = {buffer_create(&suite.cl, CREATED, 100),
                                       buffer_create(&suite.cl, WRAPPED, 100)};
    struct checked_readback readback = checked_readback_open(&suite.cl, 100, 1);
    buffers_acquire(&buffers[1], 1);
    buffer_cl_step(&buffers[1]);

    gl_side_use(NULL);
    clgl_bridge *bridge = STALE(clgl_bridge *);
    GIVES(CLGL_ERROR_NO_GL_CONTEXT, clgl_create(NULL, &bridge));
    assert_null(bridge);
    GIVES(CLGL_ERROR_NO_GL_CONTEXT, clgl_choose_device(NULL, &(clgl_device_choice){0}));
    refuse_gl_calls(CLGL_ERROR_NO_GL_CONTEXT, buffers, &readback);

    // Its names are likely to equal those in the suite's context.
    struct gl_side stranger;
    gl_side_open(&stranger, NULL);
    for (int i = 0; i < 100; i++)
        gl_buffer(100, buffers[0].bytes);
    refuse_gl_calls(CLGL_ERROR_WRONG_GL_CONTEXT, buffers, &readback);
    NO_GL_ERROR();
    gl_side_close(&stranger);

    gl_side_use(&suite.gl);
    buffer_release(&buffers[1]);
    checked_readback_close(&readback);
    buffer_finish(&buffers[0]);
    buffer_finish(&buffers[1]);
}

TOPIC(misuse, TEST(null_handles), TEST(null_pointers), TEST(bad_uses),
      TEST_CREATED_AND_WRAPPED(wrong_owner), TEST(objects_of_another_bridge),
      TEST(bad_queues_and_wait_lists), TEST(bad_sizes_and_descriptions),
      TEST(names_that_cannot_be_wrapped), TEST(an_ordinary_map), TEST(a_resized_buffer_is_noticed),
      TEST(a_deleted_buffer_is_noticed), TEST(no_context_and_the_wrong_one));
