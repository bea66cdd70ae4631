// Calls from many threads at once, and CLGL_ONE_THREAD.
#include "helpers.h"

#include <pthread.h>

enum {
    THREADS = 3,
    ROUNDS = 40,
};

static cl_program program;

// Each thread has its own buffer and kernel, and all have one queue. Returns NULL if all went well.
static void *compute(void *failed)
{
    uint32_t words[64] = {0}, expected[COUNT(words)] = {0};
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, "advance", NULL);
    for (int round = 0; round < ROUNDS; round++) {
        cl_mem buffer = clCreateBuffer(fx.context, CL_MEM_COPY_HOST_PTR, sizeof words, words, NULL);
        cl_event read = NULL;
        error |= clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
        error |= clEnqueueNDRangeKernel(fx.queue, kernel, 1, NULL, &(size_t){COUNT(words)}, NULL, 0,
                                        NULL, NULL);
        error |= clEnqueueReadBuffer(fx.queue, buffer, round % 3 == 0, 0, sizeof words, words, 0,
                                     NULL, &read);
        error |= clReleaseMemObject(buffer);
        error |= round % 3 == 1 ? clFinish(fx.queue) : clWaitForEvents(1, &read);
        error |= clReleaseEvent(read);
        for (uint32_t i = 0; i < COUNT(words); i++)
            expected[i] = expected[i] * 3 + i + 1;
    }
    error |= clReleaseKernel(kernel);
    return error || memcmp(words, expected, sizeof words) != 0 ? failed : NULL;
}

static void threads_share_a_queue(void **state)
{
    (void)state;
    for (int windowless = 0; windowless < 2; windowless++) {
        if (windowless)
            go_windowless();
        program = load_program();
        pthread_t threads[THREADS];
        void *failed;
        for (size_t i = 0; i < THREADS; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, compute, threads), 0);
        assert_null(compute(threads));
        for (size_t i = 0; i < THREADS; i++) {
            assert_int_equal(pthread_join(threads[i], &failed), 0);
            assert_null(failed);
        }
        CL(clReleaseProgram(program));
    }
}

static cl_int step_and_finish(void *buffer)
{
    const cl_int error = enqueue_step(buffer, ((struct checked_buffer *)buffer)->mem, NULL);
    return error ? error : clFinish(fx.queue);
}

// The GL thread stays in pthread_join, having neither flushed nor finished.
static void no_call_waits_for_the_gl_thread(void **state)
{
    (void)state;
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    use_kernel("advance");
    for (int i = 0; i < 6; i++) {
        gl_step(&buffer);
        acquire(buffer.mem);
        if (i % 2)
            CL(enqueue_step(&buffer, buffer.mem, NULL));
        CL(on_other_thread(step_and_finish, &buffer));
        release(buffer.mem);
    }
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

// The device's own context is made late, beside whichever of the program's is still there.
static void either_context_of_a_share_group_may_go(void **state)
{
    (void)state;
    for (int named_goes = 0; named_goes < 2; named_goes++) {
        start_over(fx.profile);
        struct checked_buffer buffer;
        buffer_open(&buffer, CL_MEM_READ_WRITE);
        use_kernel("advance");
        struct context *sibling = context_create(&(struct context_desc){.share = fx.gl});
        round_trip(&buffer);
        context_destroy(named_goes ? fx.gl : sibling);
        fx.gl = named_goes ? sibling : fx.gl;
        assert_true(context_make_current(fx.gl));
        CL(on_other_thread(step_and_finish, &buffer));
        assert_gl_has_it(&buffer);
        buffer_close(&buffer);
    }
}

static cl_int breach(void *argument)
{
    cl_mem mem = argument;
    uint32_t word;
    cl_int errors[4];
    errors[0] = clEnqueueAcquireGLObjects(fx.queue, 1, &mem, 0, NULL, NULL);
    errors[1] = clEnqueueReadBuffer(fx.queue, mem, CL_TRUE, 0, 4, &word, 0, NULL, NULL);
    errors[2] = launch(WORDS, NULL);
    clCreateBuffer(fx.context, 0, 4, NULL, &errors[3]);
    for (size_t i = 0; i < COUNT(errors); i++)
        if (errors[i] != CL_INVALID_OPERATION)
            return errors[i];
    return CL_INVALID_OPERATION;
}

static cl_int release_mem(void *mem)
{
    return clReleaseMemObject(mem);
}

static void a_breach_of_one_thread_gets_an_error(void **state)
{
    (void)state;
    go_one_thread();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    use_kernel("advance");
    round_trip(&buffer);
    assert_int_equal(on_other_thread(breach, buffer.mem), CL_INVALID_OPERATION);
    assert_told("CLGL_ONE_THREAD");
    CL(on_other_thread(release_mem, new_buffer(4, NULL)));

    struct context *sibling = context_create(&(struct context_desc){.share = fx.gl});
    assert_int_equal(breach(buffer.mem), CL_INVALID_OPERATION);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    context_destroy(sibling);
    assert_int_equal(breach(buffer.mem), CL_INVALID_OPERATION);
    assert_true(context_make_current(fx.gl));

    uint32_t word = 5;
    cl_event held = clCreateUserEvent(fx.context, NULL);
    assert_int_equal(
        clEnqueueReadBuffer(fx.queue, buffer.mem, CL_TRUE, 0, 4, &word, 1, &held, NULL),
        CL_INVALID_OPERATION);
    assert_told("user event");
    CL(clSetUserEventStatus(held, CL_COMPLETE));
    CL(clFinish(fx.queue));
    assert_int_equal(word, 5);
    round_trip(&buffer);
    assert_gl_has_it(&buffer);
    CL(clReleaseEvent(held));
    buffer_close(&buffer);
}

static void CL_CALLBACK set_event(cl_event event, cl_int status, void *held)
{
    (void)event;
    clSetUserEventStatus(held, status);
}

static void with_one_thread_callbacks_come_in_later_calls(void **state)
{
    (void)state;
    go_one_thread();
    cl_mem buffer = new_buffer(4, NULL);
    cl_event held = clCreateUserEvent(fx.context, NULL), filled;
    CL(clEnqueueFillBuffer(fx.queue, buffer, &(uint32_t){1}, 4, 0, 4, 0, NULL, &filled));
    CL(clEnqueueFillBuffer(fx.queue, buffer, &(uint32_t){2}, 4, 0, 4, 1, &held, NULL));
    CL(clSetEventCallback(filled, CL_COMPLETE, set_event, held));
    assert_contents(buffer, &(uint32_t){2}, 4);
    CL(clReleaseEvent(held));
    CL(clReleaseEvent(filled));
    CL(clReleaseMemObject(buffer));
}

TOPIC(threads, TEST(threads_share_a_queue), TEST(no_call_waits_for_the_gl_thread),
      TEST(either_context_of_a_share_group_may_go), TEST(a_breach_of_one_thread_gets_an_error),
      TEST(with_one_thread_callbacks_come_in_later_calls))
