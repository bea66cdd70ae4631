#include "fixture.h"

static cl_command_queue queue_of(cl_event event)
{
    cl_command_queue queue;
    assert_cl(clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL));
    return queue;
}

static void assert_command(cl_event event, cl_command_type type)
{
    assert_cl(clRetainEvent(event));
    assert_cl(clReleaseEvent(event));
    assert_cl(clWaitForEvents(1, &event));
    assert_int_equal(event_int(event, CL_EVENT_COMMAND_TYPE), type);
    assert_int_equal(event_int(event, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE);
    assert_ptr_equal(queue_of(event), fx.queue);
    cl_ulong end = 0;
    if (!passes_through())
        assert_cl(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    assert_cl(clReleaseEvent(event));
}

// With no objects too, and on an out-of-order queue.
static void handoffs_give_events_of_their_type(void **state)
{
    (void)state;
    assert_cl(clReleaseCommandQueue(fx.queue));
    fx.queue = clCreateCommandQueue(
        fx.context, fx.device, CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        NULL);
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    for (cl_uint count = passes_through(); count < 2; count++) {
        const cl_mem *list = count ? &pair.mem : NULL;
        cl_event acquired, released;
        assert_cl(clEnqueueAcquireGLObjects(fx.queue, count, list, 0, NULL, &acquired));
        if (count)
            assert_cl(enqueue_step(&pair, pair.mem, &acquired));
        assert_cl(clEnqueueBarrierWithWaitList(fx.queue, 0, NULL, NULL));
        assert_cl(clEnqueueReleaseGLObjects(fx.queue, count, list, 1, &acquired, &released));
        assert_command(released, CL_COMMAND_RELEASE_GL_OBJECTS);
        assert_command(acquired, CL_COMMAND_ACQUIRE_GL_OBJECTS);
    }
    assert_gl_has_it(&pair);
    pair_close(&pair);
}

// The program deletes the fence at once, which the event's reference allows.
static void a_fence_makes_an_event(void **state)
{
    (void)state;
    require_layer();
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    for (int i = 0; i < 50; i++) {
        gl_step(&pair);
        GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        cl_event event = clCreateEventFromGLsyncKHR(fx.context, (cl_GLsync)sync, NULL);
        glDeleteSync(sync);
        assert_int_equal(event_int(event, CL_EVENT_COMMAND_TYPE),
                         CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR);
        assert_int_equal(event_int(event, CL_EVENT_REFERENCE_COUNT), 1);
        assert_null(queue_of(event));
        assert_int_equal(clSetUserEventStatus(event, CL_COMPLETE), CL_INVALID_EVENT);
        assert_cl(clEnqueueAcquireGLObjects(fx.queue, 1, &pair.mem, 1, &event, NULL));
        assert_cl(enqueue_step(&pair, pair.mem, NULL));
        release(pair.mem);
        assert_cl(i % 2 ? clFinish(fx.queue) : clWaitForEvents(1, &event));
        assert_int_equal(event_int(event, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE);
        assert_cl(clReleaseEvent(event));
    }
    assert_gl_has_it(&pair);
    assert_refused(clCreateEventFromGLsyncKHR(fx.context, NULL, &error), CL_INVALID_GL_OBJECT);
    pair_close(&pair);
}

static void open_gate(cl_event gate)
{
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clReleaseEvent(gate));
}

// The acquire, the kernel and the release each take their turn behind it.
static void a_user_event_may_be_set_after_the_release(void **state)
{
    (void)state;
    require_layer();
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    for (int gated = 0; gated < 3; gated++) {
        cl_event gate = clCreateUserEvent(fx.context, NULL), released;
        gl_step(&pair);
        assert_cl(clEnqueueAcquireGLObjects(fx.queue, 1, &pair.mem, gated == 0,
                                            gated == 0 ? &gate : NULL, NULL));
        assert_cl(enqueue_step(&pair, pair.mem, gated == 1 ? &gate : NULL));
        assert_cl(clEnqueueReleaseGLObjects(fx.queue, 1, &pair.mem, gated == 2,
                                            gated == 2 ? &gate : NULL, &released));
        assert_true(event_int(released, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE);
        assert_int_equal(event_int(released, CL_EVENT_COMMAND_TYPE), CL_COMMAND_RELEASE_GL_OBJECTS);
        open_gate(gate);
        assert_gl_has_it(&pair);
        assert_cl(clReleaseEvent(released));
    }

    // Two frames are queued, and the first is drawn while the second is still held back.
    struct pair second;
    pair_open(&second, CL_MEM_READ_WRITE);
    struct pair *frames[] = {&pair, &second};
    cl_event gates[2], released[2];
    for (size_t i = 0; i < 2; i++) {
        gates[i] = clCreateUserEvent(fx.context, NULL);
        acquire(frames[i]->mem);
        assert_cl(enqueue_step(frames[i], frames[i]->mem, &gates[i]));
        assert_cl(clEnqueueReleaseGLObjects(fx.queue, 1, &frames[i]->mem, 0, NULL, &released[i]));
    }
    assert_cl(clReleaseMemObject(second.mem));
    for (size_t i = 0; i < 2; i++) {
        open_gate(gates[i]);
        assert_cl(clWaitForEvents(1, &released[i]));
        assert_gl_has_it(frames[i]);
        assert_cl(clReleaseEvent(released[i]));
    }
    pair_close(&pair);
}

static void an_unrelated_user_event_delays_nothing(void **state)
{
    (void)state;
    require_layer();
    static _Atomic bool gone;
    cl_event unrelated = clCreateUserEvent(fx.context, NULL);
    struct pair pair;
    pair_open(&pair, CL_MEM_READ_WRITE);
    watch_mem(pair.mem, &gone);
    for (int i = 0; i < 5; i++) {
        round_trip(&pair);
        assert_gl_has_it(&pair);
    }
    pair_close(&pair);
    assert_cl(clFinish(fx.queue));
    assert_soon(&gone);
    open_gate(unrelated);
}

TOPIC(events, TEST(handoffs_give_events_of_their_type), TEST(a_fence_makes_an_event),
      TEST(a_user_event_may_be_set_after_the_release), TEST(an_unrelated_user_event_delays_nothing))
