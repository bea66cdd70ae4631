// The life of a buffer: creating, wrapping, resizing and refreshing, and what GL may do with it.
#include "suite.h"

#include <string.h>

static void check_on_both_sides(struct checked_buffer *buffer)
{
    buffer_acquire(buffer, CLGL_READ, 0, 0);
    buffer_check_cl(buffer);
    buffer_release(buffer);
    buffer_check(buffer);
}

static void sizes_are_exact(void **state)
{
    static const size_t sizes[] = {1, 2, 3, 4, 5, 63, 127, 129, 4095, 4096, 4097, 65537};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        set_case("%zu bytes", sizes[i]);
        struct checked_buffer buffer = buffer_create(&suite.cl, ARGUMENT(enum origin), sizes[i]);
        size_t in_cl = 0;
        CL(clGetMemObjectInfo(clgl_mem(buffer.object), CL_MEM_SIZE, sizeof in_cl, &in_cl, NULL));
        assert_true(in_cl >= sizes[i]);
        check_on_both_sides(&buffer);
        buffer_round(&buffer);
        buffer_finish(&buffer);
    }
}

static void new_buffers_hold_zeros(UNUSED void **state)
{
    static const size_t sizes[] = {1, 4099, 4099, MIB + 1};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        // Leaves dirty memory for the allocator to hand out again.
        struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, sizes[i]);
        buffer_round(&buffer);
        buffer_destroy(&buffer);

        clgl_object *object = NULL;
        OK(clgl_create_buffer(suite.cl.bridge, sizes[i], NULL, &object));
        buffer = buffer_follow(&suite.cl, object);
        check_on_both_sides(&buffer);
        buffer_destroy(&buffer);
    }
}

// Each comes straight after a release, with CL still at work.
static void slow_cl_step(struct checked_buffer *buffer)
{
    buffer_acquire(buffer, CLGL_READ_WRITE, 0, 0);
    cl_delay(buffer->cl, 1);
    buffer_cl_step(buffer);
    buffer_release(buffer);
}

static void gl_may_update_and_copy(UNUSED void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 3000);
    struct checked_buffer other = buffer_create(&suite.cl, WRAPPED, 3000);
    GLuint name = clgl_gl_name(buffer.object);

    slow_cl_step(&buffer);
    buffer_gl_write(&buffer, 17, 1001);
    check_on_both_sides(&buffer);

    slow_cl_step(&buffer);
    gl_copy(name, 3, other.wrapped, 5, 2001);
    memcpy(other.bytes + 5, buffer.bytes + 3, 2001);
    check_on_both_sides(&other);

    slow_cl_step(&buffer);
    gl_copy(other.wrapped, 1000, name, 1, 1999);
    memcpy(buffer.bytes + 1, other.bytes + 1000, 1999);
    check_on_both_sides(&buffer);

    slow_cl_step(&buffer);
    uint8_t part[33];
    gl_read(name, 2967, sizeof part, part);
    require_same_bytes(part, buffer.bytes + 2967, sizeof part, "in a part");
    buffer_destroy(&other);
    buffer_finish(&buffer);
}

static void gl_may_clear(UNUSED void **state)
{
    skip_unless(gl_has(4, 3), "GL 4.3");
    const uint8_t value = 0x5a;
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 3000);
    slow_cl_step(&buffer);
    glBindBuffer(GL_ARRAY_BUFFER, clgl_gl_name(buffer.object));
    glClearBufferSubData(GL_ARRAY_BUFFER, GL_R8UI, 100, 2000, GL_RED_INTEGER, GL_UNSIGNED_BYTE,
                         &value);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    memset(buffer.bytes + 100, value, 2000);
    check_on_both_sides(&buffer);
    buffer_destroy(&buffer);
}

static void gl_may_use_it_for_pixels(UNUSED void **state)
{
    enum {
        SIDE = 16,
        SIZE = SIDE * SIDE * 4
    };
    struct checked_buffer from = buffer_create(&suite.cl, CREATED, SIZE);
    struct checked_buffer to = buffer_create(&suite.cl, CREATED, SIZE);
    GLuint texture = 0, framebuffer = 0;
    glGenTextures(1, &texture);
    glGenFramebuffers(1, &framebuffer);

    slow_cl_step(&from);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, clgl_gl_name(from.object));
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, clgl_gl_name(to.object));
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    memcpy(to.bytes, from.bytes, SIZE);
    check_on_both_sides(&to);

    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &texture);
    buffer_destroy(&from);
    buffer_destroy(&to);
}

static void the_host_may_use_a_persistent_map(UNUSED void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, PERSISTENT, 5000);
    for (int round = 0; round < 3; round++) {
        memset(buffer.bytes + 100, round, 3000);
        memset(buffer.mapping + 100, round, 3000);
        slow_cl_step(&buffer);
        glFinish();
        require_same_bytes(buffer.mapping, buffer.bytes, buffer.size, "in the mapping");
    }
    buffer_finish(&buffer);
}

static void resizing_keeps_the_contents(UNUSED void **state)
{
    static const size_t sizes[] = {5000, 5001, 77, 4099, 4099, MIB + 3, 1, 300};
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 1000);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        set_case("from %zu to %zu bytes", buffer.size, sizes[i]);
        slow_cl_step(&buffer);
        if (i % 2)
            buffer_gl_step(&buffer);
        buffer_resize(&buffer, sizes[i]);
        check_on_both_sides(&buffer);
    }
    buffer_destroy(&buffer);
}

static void a_refresh_follows_new_storage(UNUSED void **state)
{
    static const size_t sizes[] = {2000, 2000, 9001, 15, MIB + 8, 64};
    struct checked_buffer buffer = buffer_create(&suite.cl, WRAPPED, 2000);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        set_case("from %zu to %zu bytes", buffer.size, sizes[i]);
        slow_cl_step(&buffer);
        buffer_respecify(&buffer, sizes[i]);
        OK(clgl_refresh(buffer.object));
        assert_int_equal(clgl_size(buffer.object), sizes[i]);
        assert_int_equal(clgl_gl_name(buffer.object), buffer.wrapped);
        cl_side_check_method(&suite.cl, buffer.object, false);
        check_on_both_sides(&buffer);
    }
    buffer_round(&buffer);
    OK(clgl_refresh(buffer.object));
    buffer_round(&buffer);
    buffer_finish(&buffer);
}

static void a_flag_allows_orphaning(UNUSED void **state)
{
    struct checked_buffer buffer =
        buffer_create_with(&suite.cl, WRAPPED, 4096, CLGL_ROUTE_AUTO, CLGL_MAY_ORPHAN);
    const bool follows = cl_is_inline(&suite.cl);
    assert_true(follows || clgl_object_route(buffer.object) != CLGL_ROUTE_NATIVE);
    if (suite.route == CLGL_ROUTE_NATIVE && !follows)
        REQUIRE_TEXT(clgl_object_reason(buffer.object, CLGL_ROUTE_NATIVE), "CLGL_MAY_ORPHAN");
    else
        cl_side_check_method(&suite.cl, buffer.object, false);
    cl_mem mem = clgl_mem(buffer.object);
    for (int round = 0; round < 8; round++) {
        buffer_respecify(&buffer, buffer.size);
        buffer_round(&buffer);
        buffer_check(&buffer);
    }
    assert_ptr_equal(clgl_mem(buffer.object), mem);
    buffer_destroy(&buffer);
}

static void an_object_for_gl_alone(void **state)
{
    struct checked_buffer buffer =
        buffer_create_with(&suite.cl, ARGUMENT(enum origin), 1000, CLGL_ROUTE_AUTO, CLGL_GL_ONLY);
    assert_null(clgl_mem(buffer.object));
    assert_int_equal(clgl_object_route(buffer.object), CLGL_ROUTE_AUTO);
    assert_int_equal(clgl_object_sync(buffer.object, CLGL_TO_CL), CLGL_SYNC_AUTO);
    GIVES(CLGL_ERROR_NO_DEVICE, clgl_acquire(suite.cl.bridge, &buffer.use, 1));
    buffer_gl_step(&buffer);
    buffer_finish(&buffer);
}

TOPIC(buffers, TEST_CREATED_AND_WRAPPED(sizes_are_exact), TEST(new_buffers_hold_zeros),
      TEST(gl_may_update_and_copy), TEST(gl_may_clear), TEST(gl_may_use_it_for_pixels),
      TEST(the_host_may_use_a_persistent_map), TEST(resizing_keeps_the_contents),
      TEST(a_refresh_follows_new_storage), TEST(a_flag_allows_orphaning),
      TEST_CREATED_AND_WRAPPED(an_object_for_gl_alone));
