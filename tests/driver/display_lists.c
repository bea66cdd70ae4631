// A display list would record clgl's GL commands and not run them, so calls inside one are refused.
#include "checked_image.h"
#include "checked_patterns.h"
#include "suite.h"

#define REFUSED(call) (GIVES(CLGL_ERROR_GL, call), REQUIRE_TEXT(clgl_last_error(), "glEndList"))

static GLuint begin_list(GLenum mode)
{
    GLuint list = glGenLists(1);
    glNewList(list, mode);
    return list;
}

static void end_list(GLuint list)
{
    glEndList();
    glDeleteLists(list, 1);
}

static void a_release_keeps_the_kernels_writes_for_later(void **state)
{
    skip_unless(suite.profile == CONTEXT_COMPATIBILITY, "the compatibility profile");
    struct checked_image image = image_wrap(&suite.cl, GL_RGBA8, odd_plane);
    image_acquire(&image, CLGL_OVERWRITE);
    image_cl_write(&image);
    GLuint list = begin_list(ARGUMENT(GLenum));
    REFUSED(clgl_release(suite.cl.bridge, &(clgl_use){.object = image.object}, 1));
    end_list(list);
    image_release(&image);
    image_finish(&image);
}

static void every_call_that_needs_gl_is_refused(UNUSED void **state)
{
    skip_unless(suite.profile == CONTEXT_COMPATIBILITY, "the compatibility profile");
    clgl_bridge *bridge = suite.cl.bridge, *other = NULL;
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 400);
    struct checked_readback readback = checked_readback_open(&suite.cl, 400, 0);
    clgl_object *object = buffer.object, *made = NULL;
    clgl_ring *ring = NULL;
    clgl_slot slot;
    OK(clgl_create_ring(bridge, &(clgl_ring_desc){.object.size = 100, .depth = 2}, &ring));
    fill_by_frame(&suite.cl, ring, 0);

    GLuint list = begin_list(GL_COMPILE);
    REFUSED(clgl_create(NULL, &other));
    REFUSED(clgl_create_buffer(bridge, 64, NULL, &made));
    REFUSED(clgl_create_texture(bridge, GL_RGBA8, 4, 4, 0, &made));
    REFUSED(clgl_resize_buffer(object, 800));
    REFUSED(clgl_acquire(bridge, &(clgl_use){.object = object}, 1));
    REFUSED(clgl_reduce(bridge, &(clgl_reduce_desc){.input = object, .output = object}));
    REFUSED(clgl_readback_request(readback.handle, object, 0, 0, 0));
    REFUSED(clgl_ring_begin_draw(ring, 0, &slot));
    end_list(list);

    OK(clgl_ring_begin_draw(ring, 0, &slot));
    list = begin_list(GL_COMPILE);
    REFUSED(clgl_ring_end_draw(ring));
    end_list(list);
    OK(clgl_ring_end_draw(ring));

    clgl_destroy_ring(ring);
    checked_readback_close(&readback);
    buffer_round(&buffer);
    buffer_finish(&buffer);
}

static void an_object_destroyed_inside_is_freed_later(UNUSED void **state)
{
    skip_unless(suite.profile == CONTEXT_COMPATIBILITY, "the compatibility profile");
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 400);
    struct checked_buffer other = buffer_create(&suite.cl, CREATED, 400);
    GLuint name = clgl_gl_name(buffer.object), list = begin_list(GL_COMPILE);
    buffer_destroy(&buffer);
    end_list(list);
    buffer_finish(&other);
    assert_false(glIsBuffer(name));
}

TOPIC(display_lists, TEST_WITH(a_release_keeps_the_kernels_writes_for_later, GL_COMPILE),
      TEST_WITH(a_release_keeps_the_kernels_writes_for_later, GL_COMPILE_AND_EXECUTE),
      TEST(every_call_that_needs_gl_is_refused), TEST(an_object_destroyed_inside_is_freed_later));
