// Calls from threads that have no GL context, or one of their own.
#include "fixture.h"

#include <pthread.h>

struct job {
    struct checked_buffer *buffer;
    struct context *gl; // to make current, or NULL
    cl_event after;     // may be NULL
    cl_int error;
};

static void *compute(void *argument)
{
    struct job *job = argument;
    struct checked_buffer *buffer = job->buffer;
    cl_int error = job->gl && !context_make_current(job->gl) ? CL_INVALID_OPERATION : CL_SUCCESS;
    if (!error && !buffer->mem)
        buffer->mem = clCreateFromGLBuffer(fx.context, CL_MEM_READ_WRITE, buffer->name, &error);
    if (!error)
        error = clEnqueueAcquireGLObjects(fx.queue, 1, &buffer->mem, job->after != NULL,
                                          job->after ? &job->after : NULL, NULL);
    if (!error)
        error = enqueue_step(buffer, buffer->mem, NULL);
    if (!error)
        error = clEnqueueReleaseGLObjects(fx.queue, 1, &buffer->mem, 0, NULL, NULL);
    job->error = error ? error : clFinish(fx.queue);
    if (job->gl)
        context_make_current(NULL);
    return NULL;
}

static void run_on_thread(void *(*function)(void *), struct job job)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, function, &job), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    CL(job.error);
}

// In turns with the GL thread, which then has no GL work of its own to finish.
static void take_turns(struct context *gl)
{
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    for (int i = 0; i < 10; i++) {
        gl_step(&buffer);
        glFinish();
        run_on_thread(compute, (struct job){.buffer = &buffer, .gl = gl});
        round_trip(&buffer);
        run_on_thread(compute, (struct job){.buffer = &buffer, .gl = gl});
    }
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

static void a_thread_needs_no_gl_context(void **state)
{
    (void)state;
    require_layer();
    take_turns(NULL);
}

static void a_thread_may_have_a_context_of_the_share_group(void **state)
{
    (void)state;
    require_layer();
    struct context *sibling = context_create(&(struct context_desc){.share = fx.gl});
    assert_true(context_make_current(fx.gl));
    take_turns(sibling);
    context_destroy(sibling);
}

static void a_fence_stands_in_for_finishing(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    for (int i = 0; i < 10; i++) {
        gl_step(&buffer);
        GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        cl_event event = clCreateEventFromGLsyncKHR(fx.context, (cl_GLsync)sync, NULL);
        glFlush();
        run_on_thread(compute, (struct job){.buffer = &buffer, .after = event});
        CL(clReleaseEvent(event));
        glDeleteSync(sync);
    }
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

static void *do_all_of_cl(void *argument)
{
    struct job *job = argument;
    fx.context = clCreateContext(fx.properties, 1, &fx.device, NULL, NULL, &job->error);
    if (!fx.context)
        return NULL;
    fx.queue = clCreateCommandQueue(fx.context, fx.device, 0, NULL);
    compute(job);
    return NULL;
}

static void cl_may_start_on_a_thread_without_gl(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    CL(clReleaseMemObject(buffer.mem));
    buffer.mem = NULL;
    close_cl();
    run_on_thread(do_all_of_cl, (struct job){.buffer = &buffer});
    round_trip(&buffer);
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

static void *go_on_from_the_kernel(void *argument)
{
    struct job *job = argument;
    clGetKernelInfo(fx.kernel, CL_KERNEL_CONTEXT, sizeof fx.context, &fx.context, NULL);
    job->buffer->mem = clCreateFromGLBuffer(fx.context, CL_MEM_READ_WRITE, job->buffer->name, NULL);
    if (!fx.queue)
        fx.queue = clCreateCommandQueue(fx.context, fx.device, 0, NULL);
    return compute(job);
}

// The program keeps a queue and a kernel, and then only the kernel.
static void a_released_context_shares_from_any_thread(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    round_trip(&buffer);
    CL(clReleaseMemObject(buffer.mem));
    CL(clReleaseContext(fx.context));
    for (int i = 0; i < 2; i++) {
        if (driver()->clRetainContext(fx.context) != CL_SUCCESS) {
            fx.context = NULL; // to this driver it is gone
            skip();
        }
        CL(driver()->clReleaseContext(fx.context));
        glFinish();
        run_on_thread(go_on_from_the_kernel, (struct job){.buffer = &buffer});
        assert_gl_has_it(&buffer);
        CL(clReleaseMemObject(buffer.mem));
        CL(clReleaseCommandQueue(fx.queue));
        fx.queue = NULL;
    }
    fx.context = NULL;
}

static void *complete_event_later(void *user_event)
{
    sleep_ms(50);
    clSetUserEventStatus(user_event, CL_COMPLETE);
    return NULL;
}

static void a_draw_may_follow_a_release_that_another_thread_lets_go(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    round_trip(&buffer);
    cl_event user_event = clCreateUserEvent(fx.context, NULL);
    acquire(buffer.mem);
    CL(enqueue_step(&buffer, buffer.mem, &user_event));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, complete_event_later, user_event), 0);
    release(buffer.mem);
    assert_gl_has_it(&buffer);
    assert_int_equal(pthread_join(thread, NULL), 0);
    CL(clReleaseEvent(user_event));
    buffer_close(&buffer);
}

static _Atomic bool release_returned;

// Returns NULL if the release was still waiting for it.
static void *complete_event_after_release(void *user_event)
{
    for (int i = 0; i < 100 && !release_returned; i++)
        sleep_ms(1);
    void *result = release_returned ? user_event : NULL;
    clSetUserEventStatus(user_event, CL_COMPLETE);
    return result;
}

// The worker learns of each frame only once it is enqueued, so no wait for it can succeed.
static void releases_stop_waiting_for_a_thread_that_comes_after_them(void **state)
{
    (void)state;
    require_layer();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    void *did_not_wait = NULL;
    for (int i = 0; i < 20 && !did_not_wait; i++) {
        const bool trial = i >= 3;
        cl_event user_event = clCreateUserEvent(fx.context, NULL);
        acquire(buffer.mem);
        CL(enqueue_step(&buffer, buffer.mem, &user_event));
        release_returned = false;
        if (!trial)
            release(buffer.mem);
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, complete_event_after_release, user_event),
                         0);
        if (trial)
            release(buffer.mem);
        release_returned = true;
        assert_int_equal(pthread_join(thread, trial ? &did_not_wait : NULL), 0);
        CL(clFinish(fx.queue));
        assert_gl_has_it(&buffer);
        CL(clReleaseEvent(user_event));
    }
    assert_non_null(did_not_wait);
    buffer_close(&buffer);
}

static _Atomic bool called_back;

static void CL_CALLBACK free_mem(cl_event event, cl_int status, void *mem)
{
    (void)event, (void)status;
    called_back = clReleaseMemObject(mem) == CL_SUCCESS;
}

static void a_callback_may_free_an_object(void **state)
{
    (void)state;
    require_layer();
    static _Atomic bool gone;
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    watch_mem(buffer.mem, &gone);
    round_trip(&buffer);
    cl_event user_event = clCreateUserEvent(fx.context, NULL), marker;
    CL(clEnqueueMarkerWithWaitList(fx.queue, 1, &user_event, &marker));
    CL(clSetEventCallback(marker, CL_COMPLETE, free_mem, buffer.mem));
    CL(clSetUserEventStatus(user_event, CL_COMPLETE));
    CL(clFinish(fx.queue));
    assert_soon(&called_back);
    CL(clFinish(fx.queue));
    assert_soon(&gone);
    assert_gl_has_it(&buffer);
    CL(clReleaseEvent(marker));
    CL(clReleaseEvent(user_event));
}

TOPIC(threads, TEST(a_thread_needs_no_gl_context),
      TEST(a_thread_may_have_a_context_of_the_share_group), TEST(a_fence_stands_in_for_finishing),
      TEST(cl_may_start_on_a_thread_without_gl), TEST(a_released_context_shares_from_any_thread),
      TEST(a_draw_may_follow_a_release_that_another_thread_lets_go),
      TEST(releases_stop_waiting_for_a_thread_that_comes_after_them),
      TEST(a_callback_may_free_an_object))
