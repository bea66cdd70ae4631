// Hand-offs that must wait: behind user events, and in callbacks.
#include "fixture.h"

#include <pthread.h>
#include <string.h>

static struct checked_buffer buffer, other;

// Kept until the test ends, as a release may wait for the kernel.
static struct {
    cl_kernel kernel;
    cl_mem out;
} spin;

static void open_buffers(void)
{
    require_layer();
    spin.kernel = NULL;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    buffer_open(&other, CL_MEM_READ_WRITE);
    acquire(buffer.mem);
    CL(enqueue_step(&buffer, buffer.mem, NULL)); // builds the kernel
    release(buffer.mem);
    CL(clFinish(fx.queue));
}

static void close_buffers(void)
{
    CL(clFinish(fx.queue));
    assert_gl_has_it(&buffer);
    assert_gl_has_it(&other);
    buffer_close(&buffer);
    buffer_close(&other);
    if (spin.kernel) {
        CL(clReleaseKernel(spin.kernel));
        CL(clReleaseMemObject(spin.out));
    }
}

static cl_event user_event(void)
{
    return clCreateUserEvent(fx.context, NULL);
}

static void wait_and_release(cl_event event)
{
    CL(clWaitForEvents(1, &event));
    CL(clReleaseEvent(event));
}

static bool has_ended(cl_event event)
{
    return event_int(event, CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
}

static cl_event marker(cl_command_queue queue, const cl_event *after)
{
    cl_event event;
    CL(clEnqueueMarkerWithWaitList(queue, after != NULL, after, &event));
    CL(clFlush(queue));
    return event;
}

static cl_command_queue new_queue(cl_command_queue_properties properties)
{
    return clCreateCommandQueue(fx.context, fx.device, properties, NULL);
}

static cl_event frame(struct checked_buffer *of, const cl_event *after)
{
    cl_event released;
    acquire(of->mem);
    CL(enqueue_step(of, of->mem, after));
    CL(clEnqueueReleaseGLObjects(fx.queue, 1, &of->mem, 0, NULL, &released));
    return released;
}

// A thread with no GL context sets it, so that the call itself waits for nothing.
static void *set_event(void *event)
{
    clSetUserEventStatus(event, CL_COMPLETE);
    clReleaseEvent(event);
    return NULL;
}

static void set_elsewhere(cl_event event)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, set_event, event), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
}

// On the inline device, llvmpipe would cut the loop short.
static void require_long_kernels(void)
{
    if (strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"))
        skip_on_inline();
}

// Runs far longer than the layer waits for a release that a user event held back.
static cl_event enqueue_long_kernel(const cl_event *after)
{
    static cl_uint turns;
    const char *source = "kernel void spin(global uint *out, uint turns)"
                         "{ uint x = *out; while (turns--) x = x * x + turns; *out = x; }";
    cl_program program = clCreateProgramWithSource(fx.context, 1, &source, NULL, NULL);
    CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = spin.kernel = clCreateKernel(program, "spin", NULL);
    CL(clReleaseProgram(program));
    spin.out = clCreateBuffer(fx.context, CL_MEM_READ_WRITE, sizeof(cl_uint), NULL, NULL);
    CL(clSetKernelArg(kernel, 0, sizeof spin.out, &spin.out));
    cl_command_queue timed = new_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event event;
    const cl_uint trial = 1 << 22;
    cl_ulong best = UINT64_MAX;
    for (int i = 0; i < 8 && !turns; i++) {
        cl_ulong start, end;
        CL(clSetKernelArg(kernel, 1, sizeof trial, &trial));
        CL(clEnqueueTask(timed, kernel, 0, NULL, &event));
        CL(clFinish(timed));
        CL(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
        CL(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
        CL(clReleaseEvent(event));
        best = end - start < best ? end - start : best;
    }
    CL(clReleaseCommandQueue(timed));
    const double wanted = 1.3e9 / (double)best * trial;
    if (!turns && wanted > UINT32_MAX)
        skip(); // the driver cuts loops short
    if (!turns)
        turns = (cl_uint)wanted;
    CL(clSetKernelArg(kernel, 1, sizeof turns, &turns));
    CL(clEnqueueTask(fx.queue, kernel, after != NULL, after, &event));
    CL(clFlush(fx.queue));
    return event;
}

static _Atomic bool called_back;
static _Atomic cl_int callback_error;
static cl_command_queue second_queue;

static void CL_CALLBACK note_end(cl_event event, cl_int status, void *data)
{
    (void)event, (void)data;
    callback_error |= status;
    called_back = true;
}

static void CL_CALLBACK release_buffer(cl_event event, cl_int status, void *of)
{
    (void)event;
    cl_event released;
    callback_error =
        status | clEnqueueReleaseGLObjects(second_queue, 1, &((struct checked_buffer *)of)->mem, 0,
                                           NULL, &released);
    callback_error |= clSetEventCallback(released, CL_COMPLETE, note_end, NULL);
    callback_error |= clFlush(second_queue) | clReleaseEvent(released);
}

static void CL_CALLBACK do_a_frame(cl_event event, cl_int status, void *of)
{
    cl_mem mem = ((struct checked_buffer *)of)->mem;
    const uint32_t word = 77;
    status |= clEnqueueAcquireGLObjects(second_queue, 1, &mem, 0, NULL, NULL);
    status |=
        clEnqueueFillBuffer(second_queue, mem, &word, sizeof word, 0, sizeof word, 0, NULL, NULL);
    release_buffer(event, status, of);
}

static void call_back(cl_event event, void(CL_CALLBACK *function)(cl_event, cl_int, void *),
                      void *data)
{
    called_back = false;
    callback_error = CL_SUCCESS;
    CL(clSetEventCallback(event, CL_COMPLETE, function, data));
}

static void await_callback(void)
{
    assert_soon(&called_back);
    CL(callback_error);
}

// Returns NULL if the kernel has ended by then.
static void *finish_empty_queue(void *kernel)
{
    sleep_ms(100);
    cl_int state = CL_COMPLETE;
    clFinish(second_queue);
    clGetEventInfo(kernel, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state > CL_COMPLETE ? kernel : NULL;
}

// The release waits for as long as its kernels take, whatever other user events there are.
static void a_blocked_release_holds_up_no_other_thread(void **state)
{
    (void)state;
    require_long_kernels();
    open_buffers();
    // A first launch or callback may build a shader or a GL context, and wait for the GPU to do so.
    cl_event first = frame(&buffer, NULL);
    call_back(first, note_end, NULL);
    await_callback();
    wait_and_release(first);
    second_queue = new_queue(0);
    cl_event unrelated = user_event();
    acquire(buffer.mem);
    cl_event kernel = enqueue_long_kernel(NULL);
    CL(enqueue_step(&buffer, buffer.mem, NULL));
    call_back(kernel, do_a_frame, &other);
    other.expected[0] = 77;
    pthread_t thread;
    void *was_running;
    assert_int_equal(pthread_create(&thread, NULL, finish_empty_queue, kernel), 0);
    release(buffer.mem);
    assert_gl_has_it(&buffer);
    assert_int_equal(pthread_join(thread, &was_running), 0);
    assert_non_null(was_running);
    await_callback();
    close_buffers();
    set_event(unrelated);
    CL(clReleaseEvent(kernel));
    CL(clReleaseCommandQueue(second_queue));
}

static void setting_a_user_event_does_not_wait_for_a_long_kernel(void **state)
{
    (void)state;
    require_long_kernels();
    open_buffers();
    cl_event held = user_event(), kernel = enqueue_long_kernel(&held),
             released = frame(&buffer, NULL);
    set_event(held);
    assert_false(has_ended(kernel));
    wait_and_release(released);
    CL(clReleaseEvent(kernel));
    close_buffers();
}

static void a_callback_may_release(void **state)
{
    (void)state;
    open_buffers();
    second_queue = fx.queue;
    for (int i = 0; i < 20; i++) {
        gl_step(&buffer);
        cl_event held = user_event();
        acquire(buffer.mem);
        CL(enqueue_step(&buffer, buffer.mem, &held));
        cl_event kernel = marker(fx.queue, NULL);
        call_back(kernel, release_buffer, &buffer);
        set_event(held);
        await_callback();
        assert_gl_has_it(&buffer);
        CL(clReleaseEvent(kernel));
    }
    close_buffers();
}

enum way {
    BY_WAIT,
    BY_FINISH,
    BY_POLL,
    BY_CALLBACK,
    BY_READ,
    BY_MAP,
    BY_LATER_EVENT,
    BY_OTHER_QUEUE,
    WAYS,
};

static void learn_of(cl_event released, enum way way)
{
    cl_mem plain = clCreateBuffer(fx.context, CL_MEM_READ_WRITE, 4, NULL, NULL);
    cl_command_queue queue = new_queue(0);
    uint32_t word;
    CL(clFlush(fx.queue));
    if (way == BY_WAIT)
        CL(clWaitForEvents(1, &released));
    if (way == BY_FINISH)
        CL(clFinish(fx.queue));
    while (way == BY_POLL && !has_ended(released))
        continue;
    if (way == BY_CALLBACK) {
        call_back(released, note_end, NULL);
        await_callback();
    }
    if (way == BY_READ)
        CL(clEnqueueReadBuffer(fx.queue, plain, CL_TRUE, 0, 4, &word, 0, NULL, NULL));
    if (way == BY_MAP) {
        void *map =
            clEnqueueMapBuffer(fx.queue, plain, CL_TRUE, CL_MAP_READ, 0, 4, 0, NULL, NULL, NULL);
        CL(clEnqueueUnmapMemObject(fx.queue, plain, map, 0, NULL, NULL));
    }
    if (way == BY_LATER_EVENT)
        wait_and_release(marker(fx.queue, NULL));
    if (way == BY_OTHER_QUEUE)
        wait_and_release(marker(queue, &released));
    CL(clReleaseCommandQueue(queue));
    CL(clReleaseMemObject(plain));
}

// Another context of the share group looks, which nothing but the event orders.
static void gl_has_the_data_however_the_program_learns(void **state)
{
    (void)state;
    open_buffers();
    struct context *sibling = context_create(&(struct context_desc){.share = fx.gl});
    assert_true(context_make_current(fx.gl));
    cl_event unrelated = user_event();
    for (int i = 0; i < 2 * WAYS; i++) {
        cl_event held = i < WAYS ? user_event() : NULL;
        cl_event released = frame(&buffer, held ? &held : NULL);
        if (held)
            set_elsewhere(held);
        learn_of(released, i % WAYS);
        assert_true(context_make_current(sibling));
        assert_gl_has_it(&buffer);
        assert_true(context_make_current(fx.gl));
        CL(clReleaseEvent(released));
    }
    set_event(unrelated);
    context_destroy(sibling);
    close_buffers();
}

static void frames_of_one_buffer_end_in_turn(void **state)
{
    (void)state;
    open_buffers();
    enum {
        FRAMES = 3
    };
    static struct checked_buffer after[FRAMES];
    cl_event held[FRAMES], released[FRAMES];
    for (size_t i = 0; i < FRAMES; i++) {
        held[i] = user_event();
        released[i] = frame(&buffer, &held[i]);
        after[i] = buffer;
    }
    for (size_t i = 0; i < FRAMES; i++) {
        assert_false(has_ended(released[i]));
        set_elsewhere(held[i]);
        wait_and_release(released[i]);
        assert_gl_has_it(&after[i]);
    }
    close_buffers();
}

static void a_deferred_acquire_waits_for_a_map_to_end(void **state)
{
    (void)state;
    skip_on_inline(); // where it fails, as one that is not deferred does
    open_buffers();
    cl_event held = user_event(), acquired;
    CL(clEnqueueAcquireGLObjects(fx.queue, 1, &buffer.mem, 1, &held, &acquired));
    glBindBuffer(GL_ARRAY_BUFFER, buffer.name);
    uint32_t *map = glMapBufferRange(GL_ARRAY_BUFFER, 0, sizeof *map, GL_MAP_WRITE_BIT);
    set_event(held);
    sleep_ms(30);
    *map = buffer.expected[0] = 500;
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glFinish();
    wait_and_release(acquired);
    assert_cl_has_it(&buffer, buffer.mem);
    release(buffer.mem);
    close_buffers();
}

// Through its own list, a kernel before it, another queue's command, and a barrier.
static void an_acquire_reads_gl_when_its_turn_comes(void **state)
{
    (void)state;
    open_buffers();
    cl_command_queue queue = new_queue(0);
    cl_mem plain = clCreateBuffer(fx.context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    for (int way = 0; way < 4; way++) {
        cl_event held = user_event(), far = marker(queue, &held);
        if (way == 1)
            CL(enqueue_step(&(struct checked_buffer){0}, plain, &held));
        if (way == 3)
            CL(clEnqueueBarrierWithWaitList(fx.queue, 1, &far, NULL));
        const cl_event *list = way == 0 ? &held : way == 2 ? &far : NULL;
        CL(clEnqueueAcquireGLObjects(fx.queue, 1, &buffer.mem, list != NULL, list, NULL));
        gl_step(&buffer);
        glFinish();
        CL(enqueue_step(&buffer, buffer.mem, NULL));
        set_event(held);
        release(buffer.mem);
        assert_gl_has_it(&buffer);
        CL(clReleaseEvent(far));
    }
    CL(clReleaseMemObject(plain));
    CL(clReleaseCommandQueue(queue));
    close_buffers();
}

static void use_out_of_order_queue(void)
{
    CL(clReleaseCommandQueue(fx.queue));
    fx.queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    if (!fx.queue)
        skip();
}

static void fill_first_word(struct checked_buffer *of, const cl_event *after, cl_event *released)
{
    cl_event acquired, filled;
    of->expected[0] += 10;
    CL(clEnqueueAcquireGLObjects(fx.queue, 1, &of->mem, after != NULL, after, &acquired));
    CL(clEnqueueFillBuffer(fx.queue, of->mem, of->expected, 4, 0, 4, 1, &acquired, &filled));
    CL(clEnqueueReleaseGLObjects(fx.queue, 1, &of->mem, 1, &filled, released));
    CL(clReleaseEvent(acquired));
    CL(clReleaseEvent(filled));
}

// NVIDIA takes the flag, and still runs the commands in order.
static bool plain_commands_overtake(void)
{
    cl_mem plain = clCreateBuffer(fx.context, CL_MEM_READ_WRITE, 4, NULL, NULL);
    cl_event held = user_event(), first = marker(fx.queue, &held), second;
    CL(clEnqueueFillBuffer(fx.queue, plain, &(uint32_t){0}, 4, 0, 4, 0, NULL, &second));
    CL(clFlush(fx.queue));
    for (int i = 0; i < 200 && !has_ended(second); i++)
        sleep_ms(10);
    const bool overtook = has_ended(second);
    set_event(held);
    wait_and_release(first);
    wait_and_release(second);
    CL(clReleaseMemObject(plain));
    return overtook;
}

static void held_commands_of_an_out_of_order_queue_hold_no_others(void **state)
{
    (void)state;
    use_out_of_order_queue();
    if (!plain_commands_overtake())
        skip();
    open_buffers();
    cl_event held = user_event(), unrelated = marker(fx.queue, &held), released, last;
    fill_first_word(&buffer, NULL, &released);
    wait_and_release(released);
    assert_gl_has_it(&buffer);

    fill_first_word(&other, &held, &last);
    fill_first_word(&buffer, NULL, &released);
    wait_and_release(released);
    assert_gl_has_it(&buffer);
    CL(clEnqueueReleaseGLObjects(fx.queue, 0, NULL, 0, NULL, &released));
    wait_and_release(released);

    assert_false(has_ended(last));
    set_event(held);
    wait_and_release(last);
    wait_and_release(unrelated);
    close_buffers();
}

static void a_barrier_holds_back_an_out_of_order_queue(void **state)
{
    (void)state;
    use_out_of_order_queue();
    open_buffers();
    cl_event held = user_event(), unrelated = marker(fx.queue, &held), released;
    CL(clEnqueueBarrier(fx.queue));
    fill_first_word(&buffer, NULL, &released);
    assert_false(has_ended(released));
    set_event(held);
    wait_and_release(released);
    wait_and_release(unrelated);
    close_buffers();
}

static void a_release_follows_the_queue_that_acquired(void **state)
{
    (void)state;
    open_buffers();
    cl_command_queue queue = new_queue(0);
    for (int i = 0; i < 20; i++) {
        acquire(buffer.mem);
        for (int j = 0; j < 10; j++)
            CL(enqueue_step(&buffer, buffer.mem, NULL));
        CL(clEnqueueReleaseGLObjects(queue, 1, &buffer.mem, 0, NULL, NULL));
        assert_gl_has_it(&buffer);
    }
    CL(clReleaseCommandQueue(queue));
    close_buffers();
}

static void a_failed_user_event_fails_the_release(void **state)
{
    (void)state;
    skip_on_platform("Intel(R) OpenCL"); // whose commands complete behind a failed event
    skip_on_platform("rusticl");         // which passes no failure along a queue
    open_buffers();
    for (cl_uint acquire_too = 0; acquire_too < 2; acquire_too++) {
        cl_command_queue queue = new_queue(0);
        cl_event held = user_event(), released;
        CL(clEnqueueAcquireGLObjects(queue, 1, &buffer.mem, acquire_too, acquire_too ? &held : NULL,
                                     NULL));
        if (!acquire_too)
            CL(clFinish(queue));
        CL(clEnqueueReleaseGLObjects(queue, 1, &buffer.mem, !acquire_too,
                                     acquire_too ? NULL : &held, &released));
        CL(clSetUserEventStatus(held, -1));
        clWaitForEvents(1, &released);
        assert_true(event_int(released, CL_EVENT_COMMAND_EXECUTION_STATUS) < 0);
        CL(clReleaseEvent(released));
        CL(clReleaseEvent(held));
        CL(clReleaseCommandQueue(queue));
        round_trip(&buffer);
        assert_gl_has_it(&buffer);
    }
    close_buffers();
}

// The GL thread is left with the last reference to everything.
static void all_may_be_freed_behind_a_user_event(void **state)
{
    (void)state;
    static _Atomic bool gone;
    open_buffers();
    watch_mem(other.mem, &gone);
    cl_event held = user_event();
    CL(clReleaseEvent(frame(&buffer, &held)));
    acquire(other.mem);
    CL(enqueue_step(&other, other.mem, NULL));
    CL(clReleaseMemObject(buffer.mem));
    CL(clReleaseMemObject(other.mem));
    close_cl();
    set_elsewhere(held);
    assert_soon(&gone);
    assert_gl_has_it(&buffer);
    assert_gl_has_it(&other);
}

TOPIC(waiting, TEST(a_blocked_release_holds_up_no_other_thread),
      TEST(setting_a_user_event_does_not_wait_for_a_long_kernel), TEST(a_callback_may_release),
      TEST(gl_has_the_data_however_the_program_learns), TEST(frames_of_one_buffer_end_in_turn),
      TEST(a_deferred_acquire_waits_for_a_map_to_end),
      TEST(an_acquire_reads_gl_when_its_turn_comes),
      TEST(held_commands_of_an_out_of_order_queue_hold_no_others),
      TEST(a_barrier_holds_back_an_out_of_order_queue),
      TEST(a_release_follows_the_queue_that_acquired), TEST(all_may_be_freed_behind_a_user_event))

// Apart, as ThreadSanitizer reports the order in which PoCL locks the events of commands that fail.
TOPIC(failures, TEST(a_failed_user_event_fails_the_release))
