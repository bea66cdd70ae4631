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
    struct twin twin = twin_create(&suite.rig, origin, size);
    for (clgl_access access = CLGL_READ_WRITE; access <= CLGL_OVERWRITE; access++) {
        set_case("access %d to %zu bytes at %zu", access, range.size, range.offset);
        // All bytes change, so that a stale copy of those outside the range would show.
        twin_gl_step(&twin);
        twin_gl_write(&twin, size - 3, 3);
        twin_acquire(&twin, access, range.offset, range.size);
        twin_cl_step(&twin);
        twin_release(&twin);
        twin_check(&twin);
    }
    twin_destroy(&twin);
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
    struct twin twin = twin_create(&suite.rig, ARGUMENT(enum origin), 4000);
    twin_acquire(&twin, CLGL_READ_WRITE, 101, 2001);
    twin_cl_step(&twin);
    clgl_use other = {.object = twin.object, .access = CLGL_READ, .offset = 9000, .size = 9000};
    OK(clgl_release(suite.rig.bridge, &other, 1));
    twin_finish(&twin);
}

static void each_use_in_a_list_is_its_own(UNUSED void **state)
{
    struct twin twins[6];
    for (size_t i = 0; i < COUNT(twins); i++) {
        twins[i] = twin_create(&suite.rig, i % 2 ? WRAPPED : CREATED, 2000);
        twins[i].use.access = (clgl_access)(i % 3);
        twins[i].use.offset = 13 * i;
        twins[i].use.size = 301 * i;
        twin_gl_step(&twins[i]);
    }
    twins_acquire(twins, COUNT(twins));
    for (size_t i = 0; i < COUNT(twins); i++)
        twin_cl_step(&twins[i]);
    twins_release(twins, COUNT(twins));
    for (size_t i = 0; i < COUNT(twins); i++)
        twin_finish(&twins[i]);
}

// GL is still reading and writing the old bytes when CL comes to replace them.
static void overwriting_waits_for_gl(void **state)
{
    uint8_t before[4096], got[sizeof before];
    struct twin twin = twin_create(&suite.rig, ARGUMENT(enum origin), sizeof before);
    GLuint copy = gl_buffer(sizeof before, NULL);
    for (int round = 0; round < 3; round++) {
        memcpy(before, twin.bytes, sizeof before);
        gl_delay();
        gl_copy(clgl_gl_name(twin.object), 0, copy, 0, sizeof before);
        twin_gl_step(&twin);
        twin_acquire(&twin, CLGL_OVERWRITE, 0, 0);
        twin_cl_step(&twin);
        twin_release(&twin);
        gl_read(copy, 0, sizeof got, got);
        require_same_bytes(got, before, sizeof got, "in GL's copy");
        twin_check(&twin);
    }
    glDeleteBuffers(1, &copy);
    twin_destroy(&twin);
}

// CL is still reading when GL comes to write, by a shader or from the host.
static void gl_waits_for_a_reader(void **state)
{
    struct rig *rig = &suite.rig;
    uint8_t before[4096], got[sizeof before];
    struct twin twin = twin_create(rig, ARGUMENT(enum origin), sizeof before);
    cl_mem copy = cl_buffer(rig, sizeof before);
    for (int round = 0; round < 4; round++) {
        memcpy(before, twin.bytes, sizeof before);
        twin_acquire(&twin, CLGL_READ, 0, 0);
        cl_delay(rig, 1);
        CL(clEnqueueCopyBuffer(rig->queue, clgl_mem(twin.object), copy, 0, 0, sizeof before, 0,
                               NULL, NULL));
        twin_release(&twin);
        if (round % 2)
            twin_gl_write(&twin, 0, sizeof before);
        else
            twin_gl_step(&twin);
        twin_check(&twin);
        cl_read(rig, copy, 0, sizeof got, got);
        require_same_bytes(got, before, sizeof got, "in CL's copy");
    }
    CL(clReleaseMemObject(copy));
    twin_destroy(&twin);
}

static void break_the_promise(struct rig *rig, enum origin origin)
{
    enum {
        OFFSET = 33,
        SIZE = 1001
    };
    uint8_t seen[SIZE];
    struct twin twin = twin_create(rig, origin, 2000);
    twin_acquire(&twin, CLGL_OVERWRITE, OFFSET, SIZE);
    cl_read(rig, clgl_mem(twin.object), OFFSET, SIZE, seen);
    twin_release(&twin);

    size_t kept = 0, zeros = 0;
    for (size_t i = 0; i < SIZE; i++) {
        kept += seen[i] == twin.bytes[OFFSET + i];
        zeros += seen[i] == 0;
    }
    assert_in_range(kept, 0, SIZE / 16);
    assert_in_range(zeros, 0, SIZE / 2);
    memcpy(twin.bytes + OFFSET, seen, SIZE);
    twin_check(&twin);

    // Promises that are kept give the same results as ever.
    for (clgl_access access = CLGL_READ_WRITE; access <= CLGL_OVERWRITE; access++) {
        twin_acquire(&twin, access, 7, 99);
        twin_cl_step(&twin);
        twin_release(&twin);
    }
    twin_finish(&twin);
}

static void debug_mode_shows_a_broken_promise(UNUSED void **state)
{
    struct rig rig;
    set_variable("CLGL_DEBUG", "1");
    rig_open(&rig, NULL);
    break_the_promise(&rig, CREATED);
    break_the_promise(&rig, WRAPPED);
    rig_close(&rig);
}

TOPIC(access, TEST_CREATED_AND_WRAPPED(odd_ranges), TEST_WITH(odd_ranges, IMMUTABLE),
      TEST_WITH(odd_ranges, PERSISTENT), TEST_CREATED_AND_WRAPPED(odd_ranges_of_a_large_buffer),
      TEST_CREATED_AND_WRAPPED(a_release_uses_the_range_of_the_acquire),
      TEST(each_use_in_a_list_is_its_own), TEST_CREATED_AND_WRAPPED(overwriting_waits_for_gl),
      TEST_CREATED_AND_WRAPPED(gl_waits_for_a_reader), TEST(debug_mode_shows_a_broken_promise));
