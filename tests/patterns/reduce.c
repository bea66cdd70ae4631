// Reductions, as kernels and as compute shaders.
#include "models.h"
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

static void set_float(struct twin *twin, size_t index, float value)
{
    memcpy(twin->bytes + 4 * index, &value, sizeof value);
}

static void upload(const struct twin *twin)
{
    gl_write(clgl_gl_name(twin->object), 0, twin->size, twin->bytes);
}

// Small halves, whose sum is exact in any order. None is zero, and each is unlike its neighbours.
static void fill_with_floats(struct twin *twin)
{
    size_t count = twin->size / 4;
    for (size_t i = 0; i < count; i++)
        set_float(twin, i, (float)(scramble((uint32_t)i) % 64) - 31.5F);
    set_float(twin, count / 3, -1000);
    set_float(twin, count - 1, 1000);
    upload(twin);
}

// twins[0] is the input. Each case gets a word of its own in twins[1].
static void reduce_all(enum side side, struct twin *twins, clgl_scalar type,
                       const clgl_reduce_desc *cases, size_t count)
{
    if (side == IN_CL)
        twins_acquire(twins, 2);
    clgl_reset_stats(suite.rig.bridge);
    for (size_t i = 0; i < 3 * count; i++) {
        clgl_reduce_desc desc = cases[i / 3];
        desc.op = (clgl_reduce_op)(i % 3);
        desc.type = type;
        desc.output_offset = 4 + 4 * i;
        twin_reduce(&twins[0], &twins[1], desc);
    }
    clgl_stats stats;
    OK(clgl_get_stats(suite.rig.bridge, &stats));
    assert_int_equal(stats.acquires + stats.releases + stats.host_waits, 0);
    if (side == IN_CL)
        twins_release(twins, 2);
    twin_check(&twins[1]);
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
        struct twin twins[] = {
            twin_create(&suite.rig, type == CLGL_SCALAR_INT ? WRAPPED : CREATED, 4 * VALUES),
            twin_create(&suite.rig, type == CLGL_SCALAR_UINT ? WRAPPED : CREATED,
                        12 * COUNT(cases) + 9),
        };
        if (type == CLGL_SCALAR_FLOAT)
            fill_with_floats(&twins[0]);
        else
            twin_gl_step(&twins[0]);
        reduce_all(ARGUMENT(enum side), twins, type, cases, COUNT(cases));
        twin_finish(&twins[0]);
        twin_destroy(&twins[1]);
    }
}

static float reduce_floats(enum side side, struct twin *twin, clgl_reduce_op op, size_t first,
                           size_t count)
{
    if (side == IN_CL)
        twins_acquire(twin, 1);
    // The output is the input, whose last word is spare.
    clgl_reduce_desc desc = {
        .op = op, .offset = 4 * first, .count = count, .output_offset = twin->size - 4};
    twin_reduce(twin, twin, desc);
    if (side == IN_CL)
        twin_release(twin);
    float result = 0;
    gl_read(clgl_gl_name(twin->object), desc.output_offset, sizeof result, &result);
    return result;
}

static void nan_and_infinity(void **state)
{
    enum {
        VALUES = 3000
    };
    enum side side = ARGUMENT(enum side);
    need_side(side);
    struct twin twin = twin_create(&suite.rig, CREATED, 4 * VALUES + 4);
    for (size_t i = 0; i < VALUES; i++)
        set_float(&twin, i, i % 2 ? NAN : -NAN);
    set_float(&twin, 1001, -2.5F);
    set_float(&twin, 1500, -7);
    set_float(&twin, VALUES - 2, INFINITY);
    upload(&twin);

    assert_true(reduce_floats(side, &twin, CLGL_REDUCE_MIN, 0, 2000) == -7);
    assert_true(reduce_floats(side, &twin, CLGL_REDUCE_MAX, 0, 2000) == -2.5F);
    assert_true(reduce_floats(side, &twin, CLGL_REDUCE_MAX, 0, VALUES) == INFINITY);
    assert_true(reduce_floats(side, &twin, CLGL_REDUCE_MIN, 0, 1000) == INFINITY);
    assert_true(reduce_floats(side, &twin, CLGL_REDUCE_MAX, 0, 1000) == -INFINITY);
    assert_true(isnan(reduce_floats(side, &twin, CLGL_REDUCE_SUM, 1001, 2)));
    assert_true(reduce_floats(side, &twin, CLGL_REDUCE_SUM, 1001, 1) == -2.5F);
    twin_destroy(&twin);
}

// Each frame's result goes on to a shader and to a readback, with no barrier from the test.
static void in_a_frame_loop(void **state)
{
    enum side side = ARGUMENT(enum side);
    need_side(side);
    struct twin twins[] = {twin_create(&suite.rig, CREATED, 40000),
                           twin_create(&suite.rig, CREATED, 4)};
    struct watch watch = watch_open(&suite.rig, 4, 30);
    for (size_t frame = 0; frame < 10; frame++) {
        twin_round(&twins[0]);
        twin_gl_step(&twins[0]);
        if (side == IN_CL) {
            twins[1].use.access = CLGL_OVERWRITE;
            twins_acquire(twins, 2);
            twin_cl_step(&twins[0]);
        }
        twin_reduce(
            &twins[0], &twins[1],
            (clgl_reduce_desc){.op = CLGL_REDUCE_SUM, .type = CLGL_SCALAR_UINT, .count = 10000});
        twins[1].needs_barrier = false;
        watch_request(&watch, &twins[1], 0, 0);
        if (side == IN_CL)
            twins_release(twins, 2);
        twin_gl_step(&twins[1]);
        watch_request(&watch, &twins[1], 0, 0);
    }
    watch_drain(&watch);
    watch_close(&watch);
    twin_finish(&twins[0]);
    twin_finish(&twins[1]);
}

// Reductions on two queues at once must not share their partial results.
static void on_the_queue_that_acquired(UNUSED void **state)
{
    struct rig *rig = &suite.rig;
    cl_command_queue queue = cl_new_queue(clgl_context(rig->bridge), clgl_device(rig->bridge), 0);
    struct twin twins[] = {twin_create(rig, CREATED, MIB), twin_create(rig, CREATED, MIB)};
    OK(clgl_acquire_with(rig->bridge, &twins[0].use, 1, &(clgl_handoff_desc){.queue = queue}));
    twins_acquire(&twins[1], 1);
    rig->queue = queue;
    cl_delay(rig, 1);
    twin_cl_step(&twins[0]);
    for (size_t i = 0; i < 8; i++) {
        clgl_reduce_desc desc = {.op = CLGL_REDUCE_SUM,
                                 .type = CLGL_SCALAR_UINT,
                                 .count = MIB / 4,
                                 .output_offset = 4 * i};
        twin_reduce(&twins[i % 2], &twins[i % 2], desc);
    }
    twins_release(twins, 2);
    twin_finish(&twins[0]);
    twin_finish(&twins[1]);
    CL(clReleaseCommandQueue(queue));
}

static void refuse(clgl_status status, const struct twin *twins, clgl_reduce_desc desc)
{
    desc.input = twins[0].object;
    desc.output = twins[1].object;
    GIVES(status, clgl_reduce(suite.rig.bridge, &desc));
}

static void bad_descriptions(UNUSED void **state)
{
    const clgl_status invalid = CLGL_ERROR_INVALID_ARGUMENT, outside = CLGL_ERROR_OUT_OF_RANGE;
    struct twin twins[] = {twin_create(&suite.rig, CREATED, 402),
                           twin_create(&suite.rig, CREATED, 10)};
    refuse(CLGL_ERROR_NULL_ARGUMENT, (struct twin[2]){twins[0]}, (clgl_reduce_desc){0});
    refuse(invalid, twins, (clgl_reduce_desc){.op = (clgl_reduce_op)3});
    refuse(invalid, twins, (clgl_reduce_desc){.type = (clgl_scalar)3});
    refuse(invalid, twins, (clgl_reduce_desc){.count = 1, .offset = 2});
    refuse(invalid, twins, (clgl_reduce_desc){.count = 2, .stride = 6});
    refuse(invalid, twins, (clgl_reduce_desc){.count = 1, .output_offset = 1});
    refuse(invalid, twins, (clgl_reduce_desc){.count = 1, .reserved[0] = 1});
    refuse(outside, twins, (clgl_reduce_desc){.count = 101});
    refuse(outside, twins, (clgl_reduce_desc){.count = 1, .offset = 400});
    refuse(outside, twins, (clgl_reduce_desc){.count = 51, .stride = 8});
    refuse(outside, twins, (clgl_reduce_desc){.count = SIZE_MAX / 4 + 2});
    refuse(outside, twins, (clgl_reduce_desc){.count = 1, .output_offset = 8});
    if (!gl_has_compute())
        refuse(CLGL_ERROR_GL_VERSION, twins, (clgl_reduce_desc){.count = 1});

    twin_acquire(&twins[0], CLGL_READ, 40, 80);
    refuse(CLGL_ERROR_NOT_ACQUIRED, twins, (clgl_reduce_desc){.count = 1, .offset = 40});
    twin_acquire(&twins[1], CLGL_READ, 0, 0);
    refuse(invalid, twins, (clgl_reduce_desc){.count = 1, .offset = 40});
    twin_release(&twins[1]);
    twin_acquire(&twins[1], CLGL_READ_WRITE, 0, 4);
    refuse(outside, twins, (clgl_reduce_desc){.count = 1, .offset = 36});
    refuse(outside, twins, (clgl_reduce_desc){.count = 21, .offset = 40});
    refuse(outside, twins, (clgl_reduce_desc){.count = 1, .offset = 40, .output_offset = 4});
    twins_release(twins, 2);
    twin_finish(&twins[0]);
    twin_finish(&twins[1]);
}

#define TEST_BOTH_SIDES(function) TEST_WITH(function, IN_GL), TEST_WITH(function, IN_CL)

TOPIC(reduce, TEST_BOTH_SIDES(lengths_offsets_and_strides), TEST_BOTH_SIDES(nan_and_infinity),
      TEST_BOTH_SIDES(in_a_frame_loop), TEST(on_the_queue_that_acquired), TEST(bad_descriptions));
