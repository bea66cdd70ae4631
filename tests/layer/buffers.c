#include "fixture.h"

static void a_buffer_describes_itself(void **state)
{
    (void)state;
    static const cl_mem_flags flags[] = {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE};
    for (size_t i = 0; i < 3; i++) {
        struct checked_buffer buffer;
        buffer_open(&buffer, flags[i]);
        assert_int_equal(mem_uint(buffer.mem, CL_MEM_FLAGS), flags[i]);
        assert_int_equal(mem_uint(buffer.mem, CL_MEM_TYPE), CL_MEM_OBJECT_BUFFER);
        assert_int_equal(mem_uint(buffer.mem, CL_MEM_SIZE), BYTES);
        assert_int_equal(mem_uint(buffer.mem, CL_MEM_HOST_PTR), 0);
        assert_int_equal(mem_uint(buffer.mem, CL_MEM_ASSOCIATED_MEMOBJECT), 0);
        assert_int_equal(mem_uint(buffer.mem, CL_MEM_OFFSET), 0);
        cl_gl_object_type type;
        cl_GLuint name;
        CL(clGetGLObjectInfo(buffer.mem, &type, &name));
        assert_int_equal(type, CL_GL_OBJECT_BUFFER);
        assert_int_equal(name, buffer.name);
        buffer_close(&buffer);
    }
}

static void the_last_reference_frees_the_memory(void **state)
{
    (void)state;
    require_layer();
    static _Atomic bool gone;
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    watch_mem(buffer.mem, &gone);
    assert_int_equal(mem_uint(buffer.mem, CL_MEM_REFERENCE_COUNT), 1);
    CL(clRetainMemObject(buffer.mem));
    assert_int_equal(mem_uint(buffer.mem, CL_MEM_REFERENCE_COUNT), 2);
    CL(clReleaseMemObject(buffer.mem));
    round_trip(&buffer);
    assert_false(gone);
    CL(clReleaseMemObject(buffer.mem));
    assert_soon(&gone);
    assert_gl_has_it(&buffer);
}

static void no_access_flag_loses_a_byte(void **state)
{
    (void)state;
    require_layer();
    static const cl_mem_flags flags[] = {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};
    for (size_t i = 0; i < 2; i++) {
        struct checked_buffer buffer;
        buffer_open(&buffer, flags[i]);
        gl_step(&buffer);
        acquire(buffer.mem);
        buffer.expected[9] = 0xC0FFEE;
        CL(clEnqueueWriteBuffer(fx.queue, buffer.mem, CL_TRUE, 9 * sizeof(uint32_t),
                                sizeof(uint32_t), &buffer.expected[9], 0, NULL, NULL));
        release(buffer.mem);
        assert_gl_has_it(&buffer);
        buffer_close(&buffer);
    }
}

static void a_buffer_shared_twice_is_one_memory(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    cl_mem both[] = {buffer.mem,
                     clCreateFromGLBuffer(fx.context, CL_MEM_READ_ONLY, buffer.name, NULL)};
    assert_ptr_not_equal(both[0], both[1]);
    assert_int_equal(mem_uint(both[1], CL_MEM_FLAGS), CL_MEM_READ_ONLY);
    assert_int_equal(mem_uint(both[1], CL_MEM_ASSOCIATED_MEMOBJECT), 0);

    CL(clEnqueueAcquireGLObjects(fx.queue, 2, both, 0, NULL, NULL));
    CL(enqueue_step(&buffer, both[0], NULL));
    assert_cl_has_it(&buffer, both[1]);
    release(both[1]);
    CL(enqueue_step(&buffer, both[0], NULL));
    release(both[0]);
    assert_gl_has_it(&buffer);

    CL(clReleaseMemObject(both[0]));
    buffer.mem = both[1];
    gl_step(&buffer);
    acquire(buffer.mem);
    assert_cl_has_it(&buffer, buffer.mem);
    release(buffer.mem);
    buffer_close(&buffer);
}

static cl_mem sub_buffer(cl_mem parent, cl_mem_flags flags, size_t size, cl_int *error)
{
    return clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION,
                             &(cl_buffer_region){0, size}, error);
}

static void a_sub_buffer_keeps_its_parent(void **state)
{
    (void)state;
    require_layer();
    static _Atomic bool gone;
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_ONLY);
    watch_mem(buffer.mem, &gone);
    assert_refused(sub_buffer(buffer.mem, 0, BYTES + 1, &error), CL_INVALID_VALUE);
    assert_refused(sub_buffer(buffer.mem, CL_MEM_WRITE_ONLY, BYTES, &error), CL_INVALID_VALUE);
    cl_mem child = sub_buffer(buffer.mem, 0, BYTES, NULL), parent;
    assert_int_equal(mem_uint(child, CL_MEM_FLAGS), CL_MEM_READ_ONLY);
    CL(clReleaseMemObject(buffer.mem));

    CL(clGetMemObjectInfo(child, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL));
    assert_ptr_equal(parent, buffer.mem);
    gl_step(&buffer);
    acquire(parent);
    assert_cl_has_it(&buffer, child);
    release(parent);
    assert_false(gone);
    CL(clReleaseMemObject(child));
    assert_soon(&gone);
}

static void bad_buffers_are_refused(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    GLuint empty;
    glGenBuffers(1, &empty);
    glBindBuffer(GL_ARRAY_BUFFER, empty);
    assert_refused(clCreateFromGLBuffer(fx.context, 0, empty, &error), CL_INVALID_GL_OBJECT);
    assert_string_not_equal(fx.message, "");
    assert_refused(clCreateFromGLBuffer(fx.context, 0, 0, &error), CL_INVALID_GL_OBJECT);
    assert_refused(clCreateFromGLBuffer(fx.context, 0, 54321, &error), CL_INVALID_GL_OBJECT);
    assert_refused(clCreateFromGLBuffer(fx.context, CL_MEM_USE_HOST_PTR, buffer.name, &error),
                   CL_INVALID_VALUE);
    assert_refused(
        clCreateFromGLBuffer(fx.context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, buffer.name, &error),
        CL_INVALID_VALUE);
    size_t size;
    assert_int_equal(clGetGLTextureInfo(buffer.mem, CL_GL_TEXTURE_TARGET, 0, NULL, &size),
                     CL_INVALID_GL_OBJECT);
    assert_int_equal(clGetGLObjectInfo(NULL, NULL, NULL), CL_INVALID_MEM_OBJECT);
    buffer_close(&buffer);
}

static void bad_handoffs_are_refused(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    cl_mem plain = clCreateBuffer(fx.context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    const cl_mem list[] = {buffer.mem, plain, NULL};
    cl_event none = NULL;
    const cl_api_clEnqueueAcquireGLObjects calls[] = {clEnqueueAcquireGLObjects,
                                                      clEnqueueReleaseGLObjects};
    for (size_t i = 0; i < 2; i++) {
        CL(calls[i](fx.queue, 0, NULL, 0, NULL, NULL));
        assert_int_equal(calls[i](NULL, 1, list, 0, NULL, NULL), CL_INVALID_COMMAND_QUEUE);
        assert_int_equal(calls[i](fx.queue, 0, list, 0, NULL, NULL), CL_INVALID_VALUE);
        assert_int_equal(calls[i](fx.queue, 1, NULL, 0, NULL, NULL), CL_INVALID_VALUE);
        assert_int_equal(calls[i](fx.queue, 2, list, 0, NULL, NULL), CL_INVALID_GL_OBJECT);
        assert_int_equal(calls[i](fx.queue, 1, list + 2, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
        assert_int_equal(calls[i](fx.queue, 1, list, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
        assert_int_equal(calls[i](fx.queue, 1, list, 0, &none, NULL), CL_INVALID_EVENT_WAIT_LIST);
        assert_int_equal(calls[i](fx.queue, 1, list, 1, &none, NULL), CL_INVALID_EVENT_WAIT_LIST);
    }
    assert_int_equal(clGetGLObjectInfo(plain, NULL, NULL), CL_INVALID_GL_OBJECT);
    round_trip(&buffer);
    assert_gl_has_it(&buffer);
    CL(clReleaseMemObject(plain));
    buffer_close(&buffer);
}

TOPIC(buffers, TEST(a_buffer_describes_itself), TEST(the_last_reference_frees_the_memory),
      TEST(no_access_flag_loses_a_byte), TEST(a_buffer_shared_twice_is_one_memory),
      TEST(a_sub_buffer_keeps_its_parent), TEST(bad_buffers_are_refused),
      TEST(bad_handoffs_are_refused))
