// GL and CL take turns at steps that do not commute, so one missed sync spoils the result.
#include "suite.h"

typedef void gl_step(GLuint buffer, size_t size, uint32_t key);

// The model runs afterwards, as any pause between the calls would give the devices time to finish.
static void play(enum origin origin, gl_step *step, size_t size, size_t rounds, size_t delay_every)
{
    struct cl_side *cl = &suite.cl;
    struct checked_buffer buffer = buffer_create(cl, origin, size);
    GLuint name = clgl_gl_name(buffer.object);
    cl_mem mem = clgl_mem(buffer.object);

    for (uint32_t round = 0; round < rounds; round++) {
        if (round % delay_every == 1)
            gl_delay();
        step(name, size, hash32(round));
        OK(clgl_acquire(cl->bridge, &buffer.use, 1));
        if (round % delay_every == 3)
            cl_delay(cl, 1);
        cl_step(cl, mem, 0, size, round, false);
        OK(clgl_release(cl->bridge, &buffer.use, 1));
    }
    assert_int_equal(clgl_gl_name(buffer.object), name);
    assert_ptr_equal(clgl_mem(buffer.object), mem);

    for (uint32_t round = 0; round < rounds; round++) {
        model_gl_step(buffer.bytes, size, hash32(round));
        model_cl_step(buffer.bytes, 0, size, round, false);
    }
    buffer_finish(&buffer);
}

static void by_compute_shader(void **state)
{
    skip_unless(gl_has_compute(), "compute shaders");
    enum origin origin = ARGUMENT(enum origin);
    play(origin, gl_step_by_compute, 4 * KIB, scaled(origin == CREATED ? 2000 : 500, 10000), 250);
}

static void by_transform_feedback(void **state)
{
    play(ARGUMENT(enum origin), gl_step_by_feedback, 4 * KIB, scaled(300, 5000), 100);
}

// Large wrapped buffers cross by other means than small ones.
static void with_a_large_buffer(void **state)
{
    play(ARGUMENT(enum origin), gl_has_compute() ? gl_step_by_compute : gl_step_by_feedback,
         scaled(2, 16) * MIB + 20, scaled(5, 50), 5);
}

TOPIC(pingpong, TEST_CREATED_AND_WRAPPED(by_compute_shader),
      TEST_CREATED_AND_WRAPPED(by_transform_feedback),
      TEST_CREATED_AND_WRAPPED(with_a_large_buffer));
