// Reductions, as kernels and as compute shaders.
#include "checked_patterns.h"
#include "suite.h"

#include <math.h>
#include <string.h>

enum side {
    IN_GL,
    IN_CL,
};

static void need_side(enum side side)
{
    skip_unless(side == IN_CL || gl_has_compute(), "compute shaders");
}

static void set_float(struct checked_buffer *buffer, size_t index, float value)
{
    memcpy(buffer->bytes + 4 * index, &value, sizeof value);
}

static void upload(const struct checked_buffer *buffer)
{
    gl_write(clgl_gl_name(buffer->object), 0, buffer->size, buffer->bytes);
}

// Small halves, whose sum is exact in any order. None is zero, and each is unlike its neighbours.
static void fill_with_floats(struct checked_buffer *buffer)
{
    size_t count = buffer->size / 4;
    for (size_t i = 0; i < count; i++)
        set_float(buffer, i, (float)(hash32((uint32_t)i) % 64) - 31.5F);
    set_float(buffer, count / 3, -1000);
    set_float(buffer, count - 1, 1000);
    upload(buffer);
}

// buffers[0] is the input. Each case gets a word of its own in buffers[1].
static void reduce_all(enum side side, struct checked_buffer *buffers, clgl_scalar type,
                       const clgl_reduce_desc *cases, size_t count)
{
    if (side == IN_CL)
        buffers_acquire(buffers, 2);
    clgl_reset_stats(suite.cl.bridge);
    for (size_t i = 0; i < 3 * count; i++) {
        clgl_reduce_desc desc = cases[i / 3];
        desc.op = (clgl_reduce_op)(i % 3);
        desc.type = type;
        desc.output_offset = 4 + 4 * i;
        buffer_reduce(&buffers[0], &buffers[1], desc);
    }
    clgl_stats stats;
    OK(clgl_get_stats(suite.cl.bridge, &stats));
    assert_int_equal(stats.acquires + stats.releases + stats.host_waits, 0);
    if (side == IN_CL)
        buffers_release(buffers, 2);
    buffer_check(&buffers[1]);
}

static void lengths_offsets_and_strides(void **state)
{
    enum {
        VALUES = 200003
    };
    static const clgl_reduce_desc cases[] = {
        {.count = 0},
        {.count = 1},
        {.count = 1, .offset = 4 * (VALUES - 1)},
        {.count = 2, .offset = 4},
        {.count = 7, .offset = 12, .stride = 4},
        {.count = 257, .offset = 8},
        {.count = 4096, .offset = 256},
        {.count = VALUES},
        {.count = VALUES - 1, .offset = 4},
        {.count = VALUES / 3 + 1, .offset = 4, .stride = 12},
        {.count = 1001, .offset = 20, .stride = 32},
        {.count = 3, .stride = 400004},
    };
    need_side(ARGUMENT(enum side));
    for (clgl_scalar type = CLGL_SCALAR_FLOAT; type <= CLGL_SCALAR_UINT; type++) {
        set_case("type %d; the result of case n and operation m is at byte 12n + 4m + 4", type);
        struct checked_buffer buffers[] = {
            buffer_create(&suite.cl, type == CLGL_SCALAR_INT ? WRAPPED : CREATED, 4 * VALUES),
            buffer_create(&suite.cl, type == CLGL_SCALAR_UINT ? WRAPPED : CREATED,
                          12 * COUNT(cases) + 9),
        };
        if (type == CLGL_SCALAR_FLOAT)
            fill_with_floats(&buffers[0]);
        else
            buffer_gl_step(&buffers[0]);
        reduce_all(ARGUMENT(enum side), buffers, type, cases, COUNT(cases));
        buffer_finish(&buffers[0]);
        buffer_destroy(&buffers[1]);
    }
}

static float reduce_floats(enum side side, struct checked_buffer *buffer, clgl_reduce_op op,
                           size_t first, size_t count)
{
    if (side == IN_CL)
        buffers_acquire(buffer, 1);
    // The output is the input, whose last word is spare.
    clgl_reduce_desc desc = {
        .op = op, .offset = 4 * first, .count = count, .output_offset = buffer->size - 4};
    buffer_reduce(buffer, buffer, desc);
    if (side == IN_CL)
        buffer_release(buffer);
    float result = 0;
    gl_read(clgl_gl_name(buffer->object), desc.output_offset, sizeof result, &result);
    return result;
}

static void nan_and_infinity(void **state)
{
    enum {
        VALUES = 3000
    };
    enum side side = ARGUMENT(enum side);
    need_side(side);
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 4 * VALUES + 4);
    for (size_t i = 0; i < VALUES; i++)
        set_float(&buffer, i, i % 2 ? NAN : -NAN);
    set_float(&buffer, 1001, -2.5F);
    set_float(&buffer, 1500, -7);
    set_float(&buffer, VALUES - 2, INFINITY);
    upload(&buffer);

    assert_true(reduce_floats(side, &buffer, CLGL_REDUCE_MIN, 0, 2000) == -7);
    assert_true(reduce_floats(side, &buffer, CLGL_REDUCE_MAX, 0, 2000) == -2.5F);
    assert_true(reduce_floats(side, &buffer, CLGL_REDUCE_MAX, 0, VALUES) == INFINITY);
    assert_true(reduce_floats(side, &buffer, CLGL_REDUCE_MIN, 0, 1000) == INFINITY);
    assert_true(reduce_floats(side, &buffer, CLGL_REDUCE_MAX, 0, 1000) == -INFINITY);
    assert_true(isnan(reduce_floats(side, &buffer, CLGL_REDUCE_SUM, 1001, 2)));
    assert_true(reduce_floats(side, &buffer, CLGL_REDUCE_SUM, 1001, 1) == -2.5F);
    buffer_destroy(&buffer);
}

// Each frame's result goes on to a shader and to a readback, with no barrier from the test.
static void in_a_frame_loop(void **state)
{
    enum side side = ARGUMENT(enum side);
    need_side(side);
    struct checked_buffer buffers[] = {buffer_create(&suite.cl, CREATED, 40000),
                                       buffer_create(&suite.cl, CREATED, 4)};
    struct checked_readback readback = checked_readback_open(&suite.cl, 4, 30);
    for (size_t frame = 0; frame < 10; frame++) {
        buffer_round(&buffers[0]);
        buffer_gl_step(&buffers[0]);
        if (side == IN_CL) {
            buffers[1].use.access = CLGL_OVERWRITE;
            buffers_acquire(buffers, 2);
            buffer_cl_step(&buffers[0]);
        }
        buffer_reduce(
            &buffers[0], &buffers[1],
            (clgl_reduce_desc){.op = CLGL_REDUCE_SUM, .type = CLGL_SCALAR_UINT, .count = 10000});
        buffers[1].needs_barrier = false;
        checked_readback_request(&readback, &buffers[1], 0, 0);
        if (side == IN_CL)
            buffers_release(buffers, 2);
        buffer_gl_step(&buffers[1]);
        checked_readback_request(&readback, &buffers[1], 0, 0);
    }
    checked_readback_drain(&readback);
    checked_readback_close(&readback);
    buffer_finish(&buffers[0]);
    buffer_finish(&buffers[1]);
}

// Reductions on two queues at once must not share their partial results.
static void on_the_queue_that_acquired(UNUSED void **state)
{
    struct cl_side *cl = &suite.cl;
    cl_command_queue queue = cl_new_queue(clgl_context(cl->bridge), clgl_device(cl->bridge), 0);
    struct checked_buffer buffers[] = {buffer_create(cl, CREATED, MIB),
                                       buffer_create(cl, CREATED, MIB)};
    OK(clgl_acquire_with(cl->bridge, &buffers[0].use, 1, &(clgl_handoff_desc){.queue = queue}));
    buffers_acquire(&buffers[1], 1);
    cl->queue = queue;
    cl_delay(cl, 1);
    buffer_cl_step(&buffers[0]);
    for (size_t i = 0; i < 8; i++) {
        clgl_reduce_desc desc = {.op = CLGL_REDUCE_SUM,
                                 .type = CLGL_SCALAR_UINT,
                                 .count = MIB / 4,
                                 .output_offset = 4 * i};
        buffer_reduce(&buffers[i % 2], &buffers[i % 2], desc);
    }
    buffers_release(buffers, 2);
    buffer_finish(&buffers[0]);
    buffer_finish(&buffers[1]);
    CL(clReleaseCommandQueue(queue));
}

static void refuse(clgl_status status, const struct checked_buffer *buffers, clgl_reduce_desc desc)
{
    desc.input = buffers[0].object;
    desc.output = buffers[1].object;
    GIVES(status, clgl_reduce(suite.cl.bridge, &desc));
}

static void bad_descriptions(UNUSED void **state)
{
    const clgl_status invalid = CLGL_ERROR_INVALID_ARGUMENT, outside = CLGL_ERROR_OUT_OF_RANGE;
    struct checked_buffer buffers[] = {buffer_create(&suite.cl, CREATED, 402),
                                       buffer_create(&suite.cl, CREATED, 10)};
    refuse(CLGL_ERROR_NULL_ARGUMENT, (struct checked_buffer[2]){buffers[0]}, (clgl_reduce_desc){0});
    refuse(invalid, buffers, (clgl_reduce_desc){.op = (clgl_reduce_op)3});
    refuse(invalid, buffers, (clgl_reduce_desc){.type = (clgl_scalar)3});
    refuse(invalid, buffers, (clgl_reduce_desc){.count = 1, .offset = 2});
    refuse(invalid, buffers, (clgl_reduce_desc){.count = 2, .stride = 6});
    refuse(invalid, buffers, (clgl_reduce_desc){.count = 1, .output_offset = 1});
    refuse(invalid, buffers, (clgl_reduce_desc){.count = 1, .reserved[0] = 1});
    refuse(outside, buffers, (clgl_reduce_desc){.count = 101});
    refuse(outside, buffers, (clgl_reduce_desc){.count = 1, .offset = 400});
    refuse(outside, buffers, (clgl_reduce_desc){.count = 51, .stride = 8});
    refuse(outside, buffers, (clgl_reduce_desc){.count = SIZE_MAX / 4 + 2});
    refuse(outside, buffers, (clgl_reduce_desc){.count = 1, .output_offset = 8});
    if (!gl_has_compute())
        refuse(CLGL_ERROR_GL_VERSION, buffers, (clgl_reduce_desc){.count = 1});

    buffer_acquire(&buffers[0], CLGL_READ, 40, 80);
    refuse(CLGL_ERROR_NOT_ACQUIRED, buffers, (clgl_reduce_desc){.count = 1, .offset = 40});
    buffer_acquire(&buffers[1], CLGL_READ, 0, 0);
    refuse(invalid, buffers, (clgl_reduce_desc){.count = 1, .offset = 40});
    buffer_release(&buffers[1]);
    buffer_acquire(&buffers[1], CLGL_READ_WRITE, 0, 4);
    refuse(outside, buffers, (clgl_reduce_desc){.count = 1, .offset = 36});
    refuse(outside, buffers, (clgl_reduce_desc){.count = 21, .offset = 40});
    refuse(outside, buffers, (clgl_reduce_desc){.count = 1, .offset = 40, .output_offset = 4});
    buffers_release(buffers, 2);
    buffer_finish(&buffers[0]);
    buffer_finish(&buffers[1]);
}

#define TEST_BOTH_SIDES(function) TEST_WITH(function, IN_GL), TEST_WITH(function, IN_CL)

TOPIC(reduce, TEST_BOTH_SIDES(lengths_offsets_and_strides), TEST_BOTH_SIDES(nan_and_infinity),
      TEST_BOTH_SIDES(in_a_frame_loop), TEST(on_the_queue_that_acquired), TEST(bad_descriptions));
