#include "fixture.h"

#include <time.h>

static cl_command_queue queue_of(cl_event event)
{
    cl_command_queue queue;
    CL(clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL));
    return queue;
}

static void assert_command(cl_event event, cl_command_type type)
{
    CL(clRetainEvent(event));
    CL(clReleaseEvent(event));
    CL(clWaitForEvents(1, &event));
    assert_int_equal(event_int(event, CL_EVENT_COMMAND_TYPE), type);
    assert_int_equal(event_int(event, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE);
    assert_ptr_equal(queue_of(event), fx.queue);
    cl_ulong end = 0;
    if (!passes_through())
        CL(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    CL(clReleaseEvent(event));
}

// With no objects too, and on an out-of-order queue.
static void handoffs_give_events_of_their_type(void **state)
{
    (void)state;
    CL(clReleaseCommandQueue(fx.queue));
    fx.queue = clCreateCommandQueue(
        fx.context, fx.device, CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        NULL);
    if (!fx.queue)
        skip();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    for (cl_uint count = passes_through(); count < 2; count++) {
        const cl_mem *list = count ? &buffer.mem : NULL;
        cl_event acquired, released;
        CL(clEnqueueAcquireGLObjects(fx.queue, count, list, 0, NULL, &acquired));
        if (count)
            CL(enqueue_step(&buffer, buffer.mem, &acquired));
        CL(clEnqueueBarrierWithWaitList(fx.queue, 0, NULL, NULL));
        CL(clEnqueueReleaseGLObjects(fx.queue, count, list, 1, &acquired, &released));
        assert_command(released, CL_COMMAND_RELEASE_GL_OBJECTS);
        assert_command(acquired, CL_COMMAND_ACQUIRE_GL_OBJECTS);
    }
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

// The program deletes the fence at once, which the event's reference allows.
static void a_fence_makes_an_event(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    for (int i = 0; i < 50; i++) {
        gl_step(&buffer);
        GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        cl_event event = clCreateEventFromGLsyncKHR(fx.context, (cl_GLsync)sync, NULL);
        glDeleteSync(sync);
        assert_int_equal(event_int(event, CL_EVENT_COMMAND_TYPE),
                         CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR);
        assert_int_equal(event_int(event, CL_EVENT_REFERENCE_COUNT), 1);
        assert_null(queue_of(event));
        assert_int_equal(clSetUserEventStatus(event, CL_COMPLETE), CL_INVALID_EVENT);
        CL(clEnqueueAcquireGLObjects(fx.queue, 1, &buffer.mem, 1, &event, NULL));
        CL(enqueue_step(&buffer, buffer.mem, NULL));
        release(buffer.mem);
        CL(i % 2 ? clFinish(fx.queue) : clWaitForEvents(1, &event));
        assert_int_equal(event_int(event, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE);
        CL(clReleaseEvent(event));
    }
    assert_gl_has_it(&buffer);
    assert_refused(clCreateEventFromGLsyncKHR(fx.context, NULL, &error), CL_INVALID_GL_OBJECT);
    buffer_close(&buffer);
}

static void complete_event(cl_event user_event)
{
    CL(clSetUserEventStatus(user_event, CL_COMPLETE));
    CL(clReleaseEvent(user_event));
}

// The acquire, the kernel and the release each take their turn behind it.
static void a_user_event_may_be_set_after_the_release(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    for (int held = 0; held < 3; held++) {
        cl_event user_event = clCreateUserEvent(fx.context, NULL), released;
        gl_step(&buffer);
        CL(clEnqueueAcquireGLObjects(fx.queue, 1, &buffer.mem, held == 0,
                                     held == 0 ? &user_event : NULL, NULL));
        CL(enqueue_step(&buffer, buffer.mem, held == 1 ? &user_event : NULL));
        CL(clEnqueueReleaseGLObjects(fx.queue, 1, &buffer.mem, held == 2,
                                     held == 2 ? &user_event : NULL, &released));
        assert_true(event_int(released, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE);
        assert_int_equal(event_int(released, CL_EVENT_COMMAND_TYPE), CL_COMMAND_RELEASE_GL_OBJECTS);
        complete_event(user_event);
        assert_gl_has_it(&buffer);
        CL(clReleaseEvent(released));
    }

    // Two frames are queued, and the first is drawn while the second is still held back.
    struct checked_buffer second;
    buffer_open(&second, CL_MEM_READ_WRITE);
    struct checked_buffer *frames[] = {&buffer, &second};
    cl_event user_events[2], released[2];
    for (size_t i = 0; i < 2; i++) {
        user_events[i] = clCreateUserEvent(fx.context, NULL);
        acquire(frames[i]->mem);
        CL(enqueue_step(frames[i], frames[i]->mem, &user_events[i]));
        CL(clEnqueueReleaseGLObjects(fx.queue, 1, &frames[i]->mem, 0, NULL, &released[i]));
    }
    CL(clReleaseMemObject(second.mem));
    for (size_t i = 0; i < 2; i++) {
        complete_event(user_events[i]);
        CL(clWaitForEvents(1, &released[i]));
        assert_gl_has_it(frames[i]);
        CL(clReleaseEvent(released[i]));
    }
    buffer_close(&buffer);
}

// The buffer has another size when the acquire's turn comes, and then its own again.
static void fail_a_deferred_acquire(struct checked_buffer *buffer)
{
    cl_command_queue queue = clCreateCommandQueue(fx.context, fx.device, 0, NULL);
    cl_event held = clCreateUserEvent(fx.context, NULL), acquired;
    CL(clEnqueueAcquireGLObjects(queue, 1, &buffer->mem, 1, &held, &acquired));
    glBufferData(GL_ARRAY_BUFFER, 2 * BYTES, NULL, GL_DYNAMIC_DRAW);
    glFinish();
    complete_event(held);
    while (event_int(acquired, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
        sleep_ms(1);
    assert_true(event_int(acquired, CL_EVENT_COMMAND_EXECUTION_STATUS) < 0);
    glBufferData(GL_ARRAY_BUFFER, BYTES, buffer->expected, GL_DYNAMIC_DRAW);
    release(buffer->mem);
    CL(clReleaseEvent(acquired));
    CL(clReleaseCommandQueue(queue));
}

static void wait_for_a_failed_event(struct checked_buffer *buffer)
{
    cl_event failed = clCreateUserEvent(fx.context, NULL);
    CL(clSetUserEventStatus(failed, -1));
    acquire(buffer->mem);
    assert_int_equal(clEnqueueReleaseGLObjects(fx.queue, 1, &buffer->mem, 1, &failed, NULL),
                     CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    release(buffer->mem);
    CL(clReleaseEvent(failed));
}

static void a_buffer_crosses_again_after_a_failure(void **state)
{
    (void)state;
    require_layer();
    skip_on_platform("Intel(R) OpenCL"); // whose commands complete behind a failed event
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    for (int i = 0; i < 2; i++) {
        (i ? wait_for_a_failed_event : fail_a_deferred_acquire)(&buffer);
        round_trip(&buffer);
        assert_gl_has_it(&buffer);
    }
    buffer_close(&buffer);
}

// The program would flush the other queue only once the release has returned.
static void a_release_may_wait_for_a_queue_that_is_not_flushed(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    cl_command_queue other = clCreateCommandQueue(fx.context, fx.device, 0, NULL);
    cl_event filled;
    acquire(buffer.mem);
    CL(clFinish(fx.queue));
    buffer.expected[0] = 500;
    CL(clEnqueueFillBuffer(other, buffer.mem, buffer.expected, 4, 0, 4, 0, NULL, &filled));
    CL(clEnqueueReleaseGLObjects(fx.queue, 1, &buffer.mem, 1, &filled, NULL));
    CL(clFlush(other));
    assert_gl_has_it(&buffer);
    CL(clReleaseEvent(filled));
    CL(clReleaseCommandQueue(other));
    buffer_close(&buffer);
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Runs five rounds beside a user event that nothing waits for, and returns how long they took.
static double rounds_beside_a_user_event(void)
{
    static _Atomic bool gone;
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    watch_mem(buffer.mem, &gone);
    round_trip(&buffer); // builds the kernel
    CL(clFinish(fx.queue));

    cl_event unrelated = clCreateUserEvent(fx.context, NULL);
    double start = seconds();
    for (int i = 0; i < 5; i++) {
        round_trip(&buffer);
        assert_gl_has_it(&buffer);
    }
    double taken = seconds() - start;
    buffer_close(&buffer);
    CL(clFinish(fx.queue));
    assert_soon(&gone);
    complete_event(unrelated);
    return taken;
}

// The rounds need about a millisecond, so half a second means that a call waited for the event
// until it timed out. That would happen in every new context, and a stall of the machine would not.
static void an_unrelated_user_event_delays_nothing(void **state)
{
    (void)state;
    require_layer();
    for (int attempt = 0; attempt < 3; attempt++) {
        if (rounds_beside_a_user_event() < 0.5)
            return;
        start_over(fx.profile);
    }
    fail_msg("the hand-offs waited for a user event that they do not depend on");
}

TOPIC(events, TEST(handoffs_give_events_of_their_type), TEST(a_fence_makes_an_event),
      TEST(a_buffer_crosses_again_after_a_failure),
      TEST(a_release_may_wait_for_a_queue_that_is_not_flushed),
      TEST(a_user_event_may_be_set_after_the_release), TEST(an_unrelated_user_event_delays_nothing))
