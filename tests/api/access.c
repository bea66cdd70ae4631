// Access and range: promises that save copying, and never a wait.
#include "suite.h"

#include <string.h>

struct range {
    size_t offset, size;
};

static const struct range small_ranges[] = {
    {0, 0},    {0, 1},   {1, 1},    {3, 2},    {5, 4093}, {4095, 4099},
    {64, 128}, {777, 0}, {0, 9001}, {9000, 1}, {9000, 0}, {1, 8999},
};

// A copy by shader moves whole vectors, and must leave the ragged ends to something else.
static const struct range large_ranges[] = {
    {0, 0}, {1, MIB + 2}, {260, MIB + 4}, {4096, MIB}, {70001, 0}};

static void use_range(enum origin origin, size_t size, struct range range)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, origin, size);
    for (clgl_access access = CLGL_READ_WRITE; access <= CLGL_OVERWRITE; access++) {
        set_case("access %d to %zu bytes at %zu", access, range.size, range.offset);
        // All bytes change, so that a stale copy of those outside the range would show.
        buffer_gl_step(&buffer);
        buffer_gl_write(&buffer, size - 3, 3);
        buffer_acquire(&buffer, access, range.offset, range.size);
        buffer_cl_step(&buffer);
        buffer_release(&buffer);
        buffer_check(&buffer);
    }
    buffer_destroy(&buffer);
}

static void use_small_range(size_t index, uint32_t origin)
{
    use_range((enum origin)origin, 9001, small_ranges[index]);
}

static void use_large_range(size_t index, uint32_t origin)
{
    use_range((enum origin)origin, MIB + 100003, large_ranges[index]);
}

static void odd_ranges(void **state)
{
    run_cases(use_small_range, COUNT(small_ranges), ARGUMENT(enum origin));
}

static void odd_ranges_of_a_large_buffer(void **state)
{
    run_cases(use_large_range, COUNT(large_ranges), ARGUMENT(enum origin));
}

static void a_release_uses_the_range_of_the_acquire(void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, ARGUMENT(enum origin), 4000);
    buffer_acquire(&buffer, CLGL_READ_WRITE, 101, 2001);
    buffer_cl_step(&buffer);
    clgl_use other = {.object = buffer.object, .access = CLGL_READ, .offset = 9000, .size = 9000};
    OK(clgl_release(suite.cl.bridge, &other, 1));
    buffer_finish(&buffer);
}

static void each_use_in_a_list_is_its_own(UNUSED void **state)
{
    struct checked_buffer buffers[6];
    for (size_t i = 0; i < COUNT(buffers); i++) {
        buffers[i] = buffer_create(&suite.cl, i % 2 ? WRAPPED : CREATED, 2000);
        buffers[i].use.access = (clgl_access)(i % 3);
        buffers[i].use.offset = 13 * i;
        buffers[i].use.size = 301 * i;
        buffer_gl_step(&buffers[i]);
    }
    buffers_acquire(buffers, COUNT(buffers));
    for (size_t i = 0; i < COUNT(buffers); i++)
        buffer_cl_step(&buffers[i]);
    buffers_release(buffers, COUNT(buffers));
    for (size_t i = 0; i < COUNT(buffers); i++)
        buffer_finish(&buffers[i]);
}

// GL is still reading and writing the old bytes when CL comes to replace them.
static void overwriting_waits_for_gl(void **state)
{
    uint8_t before[4096], got[sizeof before];
    struct checked_buffer buffer = buffer_create(&suite.cl, ARGUMENT(enum origin), sizeof before);
    GLuint copy = gl_buffer(sizeof before, NULL);
    for (int round = 0; round < 3; round++) {
        memcpy(before, buffer.bytes, sizeof before);
        gl_delay();
        gl_copy(clgl_gl_name(buffer.object), 0, copy, 0, sizeof before);
        buffer_gl_step(&buffer);
        buffer_acquire(&buffer, CLGL_OVERWRITE, 0, 0);
        buffer_cl_step(&buffer);
        buffer_release(&buffer);
        gl_read(copy, 0, sizeof got, got);
        require_same_bytes(got, before, sizeof got, "in GL's copy");
        buffer_check(&buffer);
    }
    glDeleteBuffers(1, &copy);
    buffer_destroy(&buffer);
}

// CL is still reading when GL comes to write, by a shader or from the host.
static void gl_waits_for_a_reader(void **state)
{
    struct cl_side *cl = &suite.cl;
    uint8_t before[4096], got[sizeof before];
    struct checked_buffer buffer = buffer_create(cl, ARGUMENT(enum origin), sizeof before);
    cl_mem copy = cl_buffer(cl, sizeof before);
    for (int round = 0; round < 4; round++) {
        memcpy(before, buffer.bytes, sizeof before);
        buffer_acquire(&buffer, CLGL_READ, 0, 0);
        cl_delay(cl, 1);
        CL(clEnqueueCopyBuffer(cl->queue, clgl_mem(buffer.object), copy, 0, 0, sizeof before, 0,
                               NULL, NULL));
        buffer_release(&buffer);
        if (round % 2)
            buffer_gl_write(&buffer, 0, sizeof before);
        else
            buffer_gl_step(&buffer);
        buffer_check(&buffer);
        cl_read(cl, copy, 0, sizeof got, got);
        require_same_bytes(got, before, sizeof got, "in CL's copy");
    }
    CL(clReleaseMemObject(copy));
    buffer_destroy(&buffer);
}

static void break_the_promise(struct cl_side *cl, enum origin origin)
{
    enum {
        OFFSET = 33,
        SIZE = 1001
    };
    uint8_t seen[SIZE];
    struct checked_buffer buffer = buffer_create(cl, origin, 2000);
    buffer_acquire(&buffer, CLGL_OVERWRITE, OFFSET, SIZE);
    cl_read(cl, clgl_mem(buffer.object), OFFSET, SIZE, seen);
    buffer_release(&buffer);

    size_t kept = 0, zeros = 0;
    for (size_t i = 0; i < SIZE; i++) {
        kept += seen[i] == buffer.bytes[OFFSET + i];
        zeros += seen[i] == 0;
    }
    assert_in_range(kept, 0, SIZE / 16);
    assert_in_range(zeros, 0, SIZE / 2);
    memcpy(buffer.bytes + OFFSET, seen, SIZE);
    buffer_check(&buffer);

    // Promises that are kept give the same results as ever.
    for (clgl_access access = CLGL_READ_WRITE; access <= CLGL_OVERWRITE; access++) {
        buffer_acquire(&buffer, access, 7, 99);
        buffer_cl_step(&buffer);
        buffer_release(&buffer);
    }
    buffer_finish(&buffer);
}

static void debug_mode_shows_a_broken_promise(UNUSED void **state)
{
    struct cl_side cl;
    set_variable("CLGL_DEBUG", "1");
    cl_side_open(&cl, NULL);
    break_the_promise(&cl, CREATED);
    break_the_promise(&cl, WRAPPED);
    cl_side_close(&cl);
}

TOPIC(access, TEST_CREATED_AND_WRAPPED(odd_ranges), TEST_WITH(odd_ranges, IMMUTABLE),
      TEST_WITH(odd_ranges, PERSISTENT), TEST_CREATED_AND_WRAPPED(odd_ranges_of_a_large_buffer),
      TEST_CREATED_AND_WRAPPED(a_release_uses_the_range_of_the_acquire),
      TEST(each_use_in_a_list_is_its_own), TEST_CREATED_AND_WRAPPED(overwriting_waits_for_gl),
      TEST_CREATED_AND_WRAPPED(gl_waits_for_a_reader), TEST(debug_mode_shows_a_broken_promise));
