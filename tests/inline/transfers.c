// Buffers' transfers, against the same steps on the host.
#include "helpers.h"

enum {
    SIZE = 20011,
};

static uint8_t model[SIZE], other[SIZE];

static cl_mem open_model(void)
{
    for (size_t i = 0; i < SIZE; i++) {
        model[i] = (uint8_t)(i * 7 + i / 251);
        other[i] = (uint8_t)(i * 13 + 5);
    }
    return new_buffer(SIZE, model);
}

static void close_model(cl_mem buffer)
{
    assert_contents(buffer, model, SIZE);
    CL(clReleaseMemObject(buffer));
}

static void check_ranges(void)
{
    cl_mem buffer = open_model();
    CL(clEnqueueWriteBuffer(fx.queue, buffer, CL_FALSE, 3, 101, other, 0, NULL, NULL));
    memcpy(model + 3, other, 101);
    CL(clEnqueueCopyBuffer(fx.queue, buffer, buffer, 1, SIZE - 999, 999, 0, NULL, NULL));
    memcpy(model + SIZE - 999, model + 1, 999);
    assert_contents(buffer, model, SIZE);
    for (size_t size = 1; size <= 128; size *= 2) {
        const size_t count = 17000 / size / (size == 4 ? 100 : 1);
        CL(clEnqueueFillBuffer(fx.queue, buffer, other + size, size, 3 * size, count * size, 0,
                               NULL, NULL));
        for (size_t i = 0; i < count; i++)
            memcpy(model + (3 + i) * size, other + size, size);
        assert_contents(buffer, model, SIZE);
    }
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){512, 77}, NULL);
    CL(clEnqueueWriteBuffer(fx.queue, part, CL_TRUE, 7, 70, other, 0, NULL, NULL));
    memcpy(model + 519, other, 70);
    assert_contents(part, model + 512, 77);
    assert_int_equal(clEnqueueCopyBuffer(fx.queue, buffer, part, 500, 0, 13, 0, NULL, NULL),
                     CL_MEM_COPY_OVERLAP);
    CL(clReleaseMemObject(part));
    close_model(buffer);
}

static void ranges_are_written_copied_and_filled(void **state)
{
    (void)state;
    check_ranges();
    go_windowless();
    check_ranges();
}

static const size_t region[3] = {5, 4, 3};

static void copy_box(const uint8_t *from, size_t from_row, size_t from_slice, uint8_t *to,
                     size_t to_row, size_t to_slice)
{
    for (size_t z = 0; z < region[2]; z++)
        for (size_t y = 0; y < region[1]; y++)
            memcpy(to + y * to_row + z * to_slice, from + y * from_row + z * from_slice, region[0]);
}

static void rectangles_keep_their_pitches(void **state)
{
    (void)state;
    cl_mem buffer = open_model();
    const size_t at[3] = {1, 2, 3}, zero[3] = {0}, beside[3] = {6, 2, 3}, near[3] = {5, 2, 3};
    uint8_t *corner = model + 1 + 2 * 11 + 3 * 110, seen[300] = {0}, wanted[300] = {0};
    CL(clEnqueueWriteBufferRect(fx.queue, buffer, CL_FALSE, at, at, region, 11, 110, 7, 35, other,
                                0, NULL, NULL));
    copy_box(other + 1 + 2 * 7 + 3 * 35, 7, 35, corner, 11, 110);
    CL(clEnqueueCopyBufferRect(fx.queue, buffer, buffer, at, beside, region, 11, 110, 11, 110, 0,
                               NULL, NULL));
    copy_box(corner, 11, 110, corner + 5, 11, 110);
    CL(clEnqueueReadBufferRect(fx.queue, buffer, CL_TRUE, at, zero, region, 11, 110, 9, 0, seen, 0,
                               NULL, NULL));
    copy_box(corner, 11, 110, wanted, 9, 36);
    assert_memory_equal(seen, wanted, sizeof seen);

    assert_int_equal(clEnqueueCopyBufferRect(fx.queue, buffer, buffer, at, near, region, 11, 110,
                                             11, 110, 0, NULL, NULL),
                     CL_MEM_COPY_OVERLAP);
    const size_t far[][3] = {
        {0, 0, 1000}, {0, SIZE_MAX / 11 + 1, 0}, {SIZE_MAX, 0, 0}, {0, SIZE_MAX, 0}};
    for (size_t i = 0; i < COUNT(far); i++)
        assert_int_equal(clEnqueueReadBufferRect(fx.queue, buffer, CL_TRUE, far[i], zero, region,
                                                 11, 110, 0, 0, seen, 0, NULL, NULL),
                         CL_INVALID_VALUE);
    close_model(buffer);
}

static uint8_t *map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size)
{
    cl_int error;
    uint8_t *pointer =
        clEnqueueMapBuffer(fx.queue, buffer, CL_TRUE, flags, offset, size, 0, NULL, NULL, &error);
    CL(error);
    return pointer;
}

static void maps_reach_the_buffer(void **state)
{
    (void)state;
    cl_mem buffer = open_model();
    uint8_t *reading = map(buffer, CL_MAP_READ, 0, SIZE),
            *writing = map(buffer, CL_MAP_WRITE, 9, 20);
    assert_int_equal(mem_uint(buffer, CL_MEM_MAP_COUNT), 2);
    assert_memory_equal(reading, model, SIZE);
    writing[1] = model[10] = 200;
    CL(clEnqueueUnmapMemObject(fx.queue, buffer, writing, 0, NULL, NULL));
    CL(clEnqueueUnmapMemObject(fx.queue, buffer, reading, 0, NULL, NULL));
    assert_int_equal(clEnqueueUnmapMemObject(fx.queue, buffer, reading, 0, NULL, NULL),
                     CL_INVALID_VALUE);
    writing = map(buffer, CL_MAP_WRITE_INVALIDATE_REGION, 100, 3);
    memset(writing, 77, 3);
    memset(model + 100, 77, 3);
    CL(clEnqueueUnmapMemObject(fx.queue, buffer, writing, 0, NULL, NULL));

    cl_mem hosted = clCreateBuffer(fx.context, CL_MEM_USE_HOST_PTR, SIZE, other, NULL);
    CL(clEnqueueCopyBuffer(fx.queue, buffer, hosted, 0, 0, SIZE, 0, NULL, NULL));
    assert_ptr_equal(map(hosted, CL_MAP_READ, 5, 50), other + 5);
    assert_memory_equal(other + 5, model + 5, 50);
    CL(clReleaseMemObject(hosted));
    close_model(buffer);
}

static void a_write_sees_what_an_earlier_read_brings(void **state)
{
    (void)state;
    go_one_thread();
    cl_mem buffer = open_model(), copy = new_buffer(SIZE, NULL);
    CL(clEnqueueReadBuffer(fx.queue, buffer, CL_FALSE, 0, SIZE, other, 0, NULL, NULL));
    CL(clEnqueueWriteBuffer(fx.queue, copy, CL_FALSE, 0, SIZE - 1, other + 1, 0, NULL, NULL));
    assert_contents(copy, model + 1, SIZE - 1);
    CL(clReleaseMemObject(copy));
    close_model(buffer);
}

static void a_blocking_write_returns_after_an_earlier_read(void **state)
{
    (void)state;
    static uint32_t seen;
    cl_mem from = new_buffer(4, &(uint32_t){7}), to = new_buffer(4, NULL);
    CL(clEnqueueReadBuffer(fx.queue, from, CL_FALSE, 0, 4, &seen, 0, NULL, NULL));
    CL(clEnqueueWriteBuffer(fx.queue, to, CL_TRUE, 0, 4, &(uint32_t){1}, 0, NULL, NULL));
    assert_int_equal(seen, 7);
    CL(clReleaseMemObject(from));
    CL(clReleaseMemObject(to));
}

static void an_immutable_gl_buffer_takes_every_transfer(void **state)
{
    (void)state;
    CL(clReleaseMemObject(open_model()));
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferStorage(GL_ARRAY_BUFFER, SIZE, model, 0);
    cl_mem buffer = clCreateFromGLBuffer(fx.context, 0, name, NULL);
    acquire(buffer);
    model[0] = model[1] = model[2] = 9;
    CL(clEnqueueWriteBuffer(fx.queue, buffer, CL_TRUE, 0, 1, model, 0, NULL, NULL));
    CL(clEnqueueFillBuffer(fx.queue, buffer, model, 1, 1, 1, 0, NULL, NULL));
    uint8_t *pointer = map(buffer, CL_MAP_WRITE, 2, 2);
    *pointer = 9;
    CL(clEnqueueUnmapMemObject(fx.queue, buffer, pointer, 0, NULL, NULL));
    release(buffer);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, SIZE, other);
    assert_memory_equal(other, model, SIZE);
    CL(clReleaseMemObject(buffer));
}

static void bad_transfers_are_refused(void **state)
{
    (void)state;
    cl_command_queue queue = fx.queue;
    cl_mem buffer = open_model(),
           closed = clCreateBuffer(fx.context, CL_MEM_HOST_NO_ACCESS, 4, NULL, NULL);
    const cl_int invalid[] = {
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 1, SIZE, other, 0, NULL, NULL),
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 2, other, 0, NULL, NULL),
        clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 1, NULL, 0, NULL, NULL),
        clEnqueueFillBuffer(queue, buffer, other, 3, 0, 3, 0, NULL, NULL),
        clEnqueueFillBuffer(queue, buffer, other, 4, 2, 4, 0, NULL, NULL),
        clEnqueueCopyBuffer(queue, buffer, closed, 0, 0, 5, 0, NULL, NULL),
        clEnqueueMigrateMemObjects(queue, 1, &buffer, 64, 0, NULL, NULL),
    };
    for (size_t i = 0; i < COUNT(invalid); i++)
        assert_int_equal(invalid[i], CL_INVALID_VALUE);
    assert_int_equal(clEnqueueReadBuffer(queue, closed, CL_TRUE, 0, 4, other, 0, NULL, NULL),
                     CL_INVALID_OPERATION);
    cl_context second = clCreateContext(fx.properties, 1, &fx.device, NULL, NULL, NULL);
    cl_mem foreign = clCreateBuffer(second, 0, 4, NULL, NULL);
    assert_int_equal(clEnqueueCopyBuffer(queue, buffer, foreign, 0, 0, 4, 0, NULL, NULL),
                     CL_INVALID_CONTEXT);
    CL(clReleaseContext(second));
    CL(clReleaseMemObject(foreign));
    CL(clReleaseMemObject(closed));
    close_model(buffer);
}

TOPIC(transfers, TEST(ranges_are_written_copied_and_filled), TEST(rectangles_keep_their_pitches),
      TEST(maps_reach_the_buffer), TEST(a_write_sees_what_an_earlier_read_brings),
      TEST(a_blocking_write_returns_after_an_earlier_read),
      TEST(an_immutable_gl_buffer_takes_every_transfer), TEST(bad_transfers_are_refused))
