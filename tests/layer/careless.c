// What programs get away with on real drivers.
#include "fixture.h"

#include <string.h>

static void no_finish_is_needed_either_way(void **state)
{
    (void)state;
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    for (int i = 0; i < 300; i++)
        round_trip(&pair);
    assert_gl_has_it(&pair);
    pair_close(&pair);
}

static void handoffs_need_not_alternate(void **state)
{
    (void)state;
    require_layer();
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    release(pair.mem);
    assert_gl_has_it(&pair);

    const cl_mem twice[] = {pair.mem, pair.mem};
    assert_cl(clEnqueueAcquireGLObjects(fx.queue, 2, twice, 0, NULL, NULL));
    assert_cl(enqueue_step(&pair, pair.mem, NULL));
    acquire(pair.mem);
    assert_cl(enqueue_step(&pair, pair.mem, NULL));
    release(pair.mem);
    gl_step(&pair);
    release(pair.mem);
    assert_gl_has_it(&pair);

    acquire(pair.mem);
    assert_cl(enqueue_step(&pair, pair.mem, NULL));
    assert_cl(clReleaseMemObject(pair.mem));
    assert_gl_has_it(&pair);
}

static void the_display_may_be_left_out(void **state)
{
    (void)state;
    close_cl();
    open_cl(
        (cl_context_properties[]){CL_GL_CONTEXT_KHR, fx.properties[1], CL_GLX_DISPLAY_KHR, 0, 0});
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    round_trip(&pair);
    assert_gl_has_it(&pair);
    pair_close(&pair);
}

static void a_buffer_may_be_orphaned(void **state)
{
    (void)state;
    require_layer();
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    round_trip(&pair);
    memset(pair.expected, 7, BYTES);
    glBufferData(GL_ARRAY_BUFFER, BYTES, pair.expected, GL_STREAM_DRAW);
    round_trip(&pair);
    assert_gl_has_it(&pair);
    pair_close(&pair);
}

static void a_resized_buffer_must_be_shared_again(void **state)
{
    (void)state;
    require_layer();
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    cl_mem old = pair.mem;
    glBufferData(GL_ARRAY_BUFFER, 2 * BYTES, NULL, GL_STREAM_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, BYTES, pair.expected);
    assert_int_equal(clEnqueueAcquireGLObjects(fx.queue, 1, &old, 0, NULL, NULL),
                     CL_INVALID_GL_OBJECT);
    assert_non_null(strstr(fx.message, "share it again"));

    pair.mem = clCreateFromGLBuffer(fx.context, CL_MEM_READ_WRITE, pair.name, NULL);
    assert_int_equal(mem_uint(pair.mem, CL_MEM_SIZE), 2 * BYTES);
    assert_cl(clReleaseMemObject(old));
    round_trip(&pair);
    assert_gl_has_it(&pair);
    pair_close(&pair);
}

// One goes before the acquire and one after, and the rest of the list is none the worse.
static void gl_objects_may_be_deleted_first(void **state)
{
    (void)state;
    require_layer();
    struct pair pairs[3];
    cl_mem list[3];
    for (size_t i = 0; i < 3; i++) {
        pair_open(&pairs[i], CL_MEM_READ_WRITE);
        list[i] = pairs[i].mem;
    }
    glDeleteBuffers(1, &pairs[0].name);
    assert_cl(clEnqueueAcquireGLObjects(fx.queue, 3, list, 0, NULL, NULL));
    glDeleteBuffers(1, &pairs[1].name);
    assert_cl(enqueue_step(&pairs[2], list[2], NULL));
    assert_cl(clEnqueueReleaseGLObjects(fx.queue, 3, list, 0, NULL, NULL));
    assert_gl_has_it(&pairs[2]);
    for (size_t i = 0; i < 3; i++)
        assert_cl(clReleaseMemObject(list[i]));
}

// Its buffer has the same name as the shared one, and must stay as it is.
static void another_gl_context_may_be_current(void **state)
{
    (void)state;
    require_layer();
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    struct context *stranger = context_create(&(struct context_desc){.system = fx.system});
    struct pair bystander = {.expected = {42}};
    while (bystander.name < pair.name)
        glGenBuffers(1, &bystander.name);
    glBindBuffer(GL_ARRAY_BUFFER, bystander.name);
    glBufferData(GL_ARRAY_BUFFER, BYTES, bystander.expected, GL_STATIC_DRAW);

    acquire(pair.mem);
    assert_cl(enqueue_step(&pair, pair.mem, NULL));
    release(pair.mem);
    assert_cl(clReleaseMemObject(pair.mem));
    assert_gl_has_it(&bystander);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    context_destroy(stranger);
    assert_true(context_make_current(fx.gl));
    assert_gl_has_it(&pair);
}

static void the_gl_context_may_go_first(void **state)
{
    (void)state;
    require_layer();
    static _Atomic bool gone;
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    watch_mem(pair.mem, &gone);
    round_trip(&pair);
    context_destroy(fx.gl);
    fx.gl = NULL;
    acquire(pair.mem);
    assert_cl_has_it(&pair, pair.mem);
    release(pair.mem);
    assert_cl(clReleaseMemObject(pair.mem));
    assert_soon(&gone);
}

TOPIC(careless, TEST(no_finish_is_needed_either_way), TEST(handoffs_need_not_alternate),
      TEST(the_display_may_be_left_out), TEST(a_buffer_may_be_orphaned),
      TEST(a_resized_buffer_must_be_shared_again), TEST(gl_objects_may_be_deleted_first),
      TEST(another_gl_context_may_be_current), TEST(the_gl_context_may_go_first))
