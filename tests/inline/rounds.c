// What a round of acquire, launch and release asks of GL and of the heap.
#include "gl_calls.h"
#include "helpers.h"

#include <malloc.h>
#include <time.h>

enum {
    ROUNDS = 5000, // more than the device has status slots
};

static long milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void run_rounds(struct checked_buffer *buffer, int count)
{
    for (int i = 0; i < count; i++) {
        acquire(buffer->mem);
        CL(enqueue_step(buffer, buffer->mem, NULL));
        release(buffer->mem);
        CL(clFlush(fx.queue));
    }
}

static void check_rounds(bool one_thread)
{
    if (fx.system != CONTEXT_EGL || strstr((const char *)glGetString(GL_RENDERER), "zink"))
        skip();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    use_kernel("advance");
    run_rounds(&buffer, 10);
    CL(clFinish(fx.queue));

    // A GPU may fall so far behind that a long run has to wait for it.
    const long start = milliseconds(), count = 500;
    gl_calls.fences = gl_calls.flushes = gl_calls.waits = gl_calls.copies = gl_calls.barriers = 0;
    run_rounds(&buffer, (int)count);
    const long most = one_thread ? milliseconds() - start + 2 : 2 * count;
    assert_in_range(gl_calls.fences, 0, most);
    assert_in_range(gl_calls.flushes, 0, most);
    assert_int_equal(gl_calls.barriers, 2 * count);
    assert_int_equal(gl_calls.waits + gl_calls.copies, 0);

    // A driver's pools grow with the work that is in flight at once. A leak grows in every run.
    CL(clFinish(fx.queue));
    const long live_fences = gl_calls.live_fences;
    size_t heap = mallinfo2().uordblks, allowed = 0;
    for (int run = 0; run == 0 || (run < 3 && heap > allowed); run++) {
        allowed = heap + 16 * (size_t)ROUNDS;
        run_rounds(&buffer, ROUNDS);
        CL(clFinish(fx.queue));
        heap = mallinfo2().uordblks;
    }
    assert_in_range(heap, 0, allowed);
    assert_int_equal(gl_calls.live_fences, live_fences);
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

static void a_round_takes_two_fences_and_never_waits(void **state)
{
    (void)state;
    check_rounds(false);
}

static void one_thread_takes_a_fence_a_millisecond_at_most(void **state)
{
    (void)state;
    go_one_thread();
    check_rounds(true);
}

// See the quirk stale_host_copies.
static void an_upload_stays_behind_the_release(void **state)
{
    (void)state;
    go_one_thread();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    use_kernel("advance");
    for (uint32_t i = 0; i < 200; i++) {
        run_rounds(&buffer, 1);
        glBufferSubData(GL_ARRAY_BUFFER, 4 * (GLintptr)i, 4, &i);
        buffer.expected[i] = i;
    }
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

static void run_burst(struct checked_buffer *buffer, int count)
{
    for (int i = 0; i < count; i++)
        CL(enqueue_step(buffer, buffer->mem, NULL));
}

static void a_burst_of_launches_shares_its_fences(void **state)
{
    (void)state;
    if (fx.system != CONTEXT_EGL)
        skip();
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    use_kernel("advance");
    run_rounds(&buffer, 1);
    const long start = milliseconds();
    gl_calls.fences = 0;
    acquire(buffer.mem);
    run_burst(&buffer, ROUNDS);
    release(buffer.mem);
    assert_in_range(gl_calls.fences, 1, ROUNDS / 32 + milliseconds() - start);
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

static cl_int finish_queue(void *unused)
{
    (void)unused;
    return clFinish(fx.queue);
}

// GL reads the buffer straight after each, so it sees only what has been issued.
static void nothing_is_left_of_a_burst(void **state)
{
    (void)state;
    struct checked_buffer buffer;
    buffer_open(&buffer, CL_MEM_READ_WRITE);
    use_kernel("advance");
    for (int count = 4; count < 12; count++) {
        run_burst(&buffer, count);
        assert_gl_has_it(&buffer);

        acquire(buffer.mem);
        run_burst(&buffer, count);
        CL(clFlush(fx.queue));
        assert_gl_has_it(&buffer);

        run_burst(&buffer, count);
        CL(clRetainMemObject(buffer.mem));
        CL(clReleaseMemObject(buffer.mem));
        assert_gl_has_it(&buffer);

        run_burst(&buffer, count);
        release(buffer.mem);
        assert_gl_has_it(&buffer);
    }
    acquire(buffer.mem);
    run_burst(&buffer, 50);
    CL(on_other_thread(finish_queue, NULL));
    release(buffer.mem);
    assert_gl_has_it(&buffer);
    buffer_close(&buffer);
}

TOPIC(rounds, TEST(a_burst_of_launches_shares_its_fences), TEST(nothing_is_left_of_a_burst),
      TEST(an_upload_stays_behind_the_release), TEST(a_round_takes_two_fences_and_never_waits),
      TEST(one_thread_takes_a_fence_a_millisecond_at_most))
