// What programs get away with on real drivers.
#include "fixture.h"

#include <string.h>

static void no_finish_is_needed_either_way(void **state)
{
    (void)state;
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    for (int i = 0; i < 300; i++)
        round_trip(&buffer);
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

static void handoffs_need_not_alternate(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    release(buffer.mem);
    assert_gl_has_it(&buffer);

    const cl_mem twice[] = {buffer.mem, buffer.mem};
    CL(clEnqueueAcquireGLObjects(fx.queue, 2, twice, 0, NULL, NULL));
    CL(enqueue_step(&buffer, buffer.mem, NULL));
    acquire(buffer.mem);
    CL(enqueue_step(&buffer, buffer.mem, NULL));
    release(buffer.mem);
    gl_step(&buffer);
    release(buffer.mem);
    assert_gl_has_it(&buffer);

    acquire(buffer.mem);
    CL(enqueue_step(&buffer, buffer.mem, NULL));
    CL(clReleaseMemObject(buffer.mem));
    assert_gl_has_it(&buffer);
}

static void the_display_may_be_left_out(void **state)
{
    (void)state;
    close_cl();
    open_cl(
        (cl_context_properties[]){CL_GL_CONTEXT_KHR, fx.properties[1], CL_GLX_DISPLAY_KHR, 0, 0});
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    round_trip(&buffer);
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

static void a_buffer_may_be_orphaned(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    round_trip(&buffer);
    memset(buffer.expected, 7, BYTES);
    glBufferData(GL_ARRAY_BUFFER, BYTES, buffer.expected, GL_STREAM_DRAW);
    round_trip(&buffer);
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

static void a_resized_buffer_must_be_shared_again(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    cl_mem old = buffer.mem;
    glBufferData(GL_ARRAY_BUFFER, 2 * BYTES, NULL, GL_STREAM_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, BYTES, buffer.expected);
    assert_int_equal(clEnqueueAcquireGLObjects(fx.queue, 1, &old, 0, NULL, NULL),
                     CL_INVALID_GL_OBJECT);
    assert_non_null(strstr(fx.message, "share it again"));

    buffer.mem = clCreateFromGLBuffer(fx.context, CL_MEM_READ_WRITE, buffer.name, NULL);
    assert_int_equal(mem_uint(buffer.mem, CL_MEM_SIZE), 2 * BYTES);
    CL(clReleaseMemObject(old));
    round_trip(&buffer);
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

// One goes before the acquire and one after, and the rest of the list is none the worse.
static void gl_objects_may_be_deleted_first(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffers[3];
    cl_mem list[3];
    for (size_t i = 0; i < 3; i++) {
        buffer_open(&buffers[i], CL_MEM_READ_WRITE);
        list[i] = buffers[i].mem;
    }
    glDeleteBuffers(1, &buffers[0].name);
    CL(clEnqueueAcquireGLObjects(fx.queue, 3, list, 0, NULL, NULL));
    glDeleteBuffers(1, &buffers[1].name);
    CL(enqueue_step(&buffers[2], list[2], NULL));
    CL(clEnqueueReleaseGLObjects(fx.queue, 3, list, 0, NULL, NULL));
    assert_gl_has_it(&buffers[2]);
    for (size_t i = 0; i < 3; i++)
        CL(clReleaseMemObject(list[i]));
}

// Its buffer has the same name as the shared one, and must stay as it is.
static void another_gl_context_may_be_current(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    struct context *unrelated = context_create(&(struct context_desc){.system = fx.system});
    struct checked_buffer bystander = {.expected = {42}};
    while (bystander.name < buffer.name)
        glGenBuffers(1, &bystander.name);
    glBindBuffer(GL_ARRAY_BUFFER, bystander.name);
    glBufferData(GL_ARRAY_BUFFER, BYTES, bystander.expected, GL_STATIC_DRAW);

    acquire(buffer.mem);
    CL(enqueue_step(&buffer, buffer.mem, NULL));
    release(buffer.mem);
    CL(clReleaseMemObject(buffer.mem));
    assert_gl_has_it(&bystander);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    context_destroy(unrelated);
    assert_true(context_make_current(fx.gl));
    assert_gl_has_it(&buffer);
}

static void the_gl_context_may_go_first(void **state)
{
    (void)state;
    require_layer();
    static _Atomic bool gone;
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    watch_mem(buffer.mem, &gone);
    round_trip(&buffer);
    context_destroy(fx.gl);
    fx.gl = NULL;
    acquire(buffer.mem);
    if (is_inline()) // whose memory has gone with GL's
        assert_int_equal(clEnqueueReadBuffer(fx.queue, buffer.mem, CL_TRUE, 0, BYTES,
                                             buffer.expected, 0, NULL, NULL),
                         CL_OUT_OF_RESOURCES);
    else
        assert_cl_has_it(&buffer, buffer.mem);
    release(buffer.mem);
    CL(clReleaseMemObject(buffer.mem));
    assert_soon(&gone);
}

TOPIC(leniency, TEST(no_finish_is_needed_either_way), TEST(handoffs_need_not_alternate),
      TEST(the_display_may_be_left_out), TEST(a_buffer_may_be_orphaned),
      TEST(a_resized_buffer_must_be_shared_again), TEST(gl_objects_may_be_deleted_first),
      TEST(another_gl_context_may_be_current), TEST(the_gl_context_may_go_first))
