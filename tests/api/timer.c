// The frame timer on real drivers. A busy machine can only make a part longer, so these check what
// each must hold at least. transport/test_timer.c has exact figures.
#include "checked_patterns.h"
#include "gl_state.h"
#include "suite.h"

#include <stdio.h>

enum {
    NAP_MS = 20,
};

// The devices' clocks are not the host's.
static const uint64_t most_of_a_nap = NAP_MS * MILLISECOND * 9 / 10;

static clgl_times take(const struct cl_side *cl)
{
    clgl_times times;
    glFinish();
    if (cl->queue)
        cl_finish(cl);
    OK(clgl_take_times(cl->bridge, &times));
    return times;
}

static void open_timed(struct cl_side *cl, uint32_t flags)
{
    cl_side_open(cl, &(clgl_params){.flags = flags});
    OK(clgl_begin_timing(cl->bridge));
    OK(clgl_end_timing(cl->bridge));
    const bool has_timestamps = take(cl).frame_ns != CLGL_UNKNOWN_TIME;
    if (!has_timestamps)
        cl_side_close(cl);
    skip_unless(has_timestamps, "GL timestamps");
}

static void require_whole(clgl_times times)
{
    REQUIRE(!times.reason, "%s", times.reason);
    // Each mean is rounded down.
    assert_in_range(times.frame_ns - (times.gl_ns + times.kernel_ns + times.copy_ns),
                    times.switch_ns, times.switch_ns + 4);
}

// The nap then comes after the last mark, on the side that runs kernels.
static void nap_in_cl(const struct cl_side *cl)
{
    cl_finish(cl);
    if (cl_is_inline(cl))
        glFinish();
    sleep_ms(NAP_MS);
}

static void time_goes_to_the_side_that_has_the_object(void **state)
{
    struct cl_side cl;
    open_timed(&cl, CLGL_PROFILING);
    struct checked_buffer buffer = buffer_create(&cl, ARGUMENT(enum origin), MIB);
    buffer_round(&buffer);
    clgl_reset_stats(cl.bridge);

    const uint64_t start = now_ns();
    OK(clgl_begin_timing(cl.bridge));
    glFinish();
    sleep_ms(NAP_MS);
    buffer_gl_step(&buffer);
    buffers_acquire(&buffer, 1);
    buffer_cl_step(&buffer);
    nap_in_cl(&cl);
    buffer_release(&buffer);
    OK(clgl_end_timing(cl.bridge));
    const clgl_times times = take(&cl);
    const uint64_t elapsed = now_ns() - start;

    require_whole(times);
    assert_int_equal(times.frames, 1);
    assert_in_range(times.frame_ns, 2 * most_of_a_nap, elapsed + elapsed / 10);
    assert_in_range(times.gl_ns, most_of_a_nap, times.frame_ns);
    assert_in_range(times.kernel_ns, most_of_a_nap, times.frame_ns);
    clgl_stats stats;
    OK(clgl_get_stats(cl.bridge, &stats));
    if (clgl_object_route(buffer.object) != CLGL_ROUTE_MAPPED)
        assert_int_equal(times.copy_ns > 0, stats.host_copy_bytes + stats.device_copy_bytes > 0);
    if (cl_is_inline(&cl) && clgl_object_sync(buffer.object, CLGL_TO_GL) == CLGL_SYNC_IMPLICIT)
        assert_int_equal(times.switch_ns, 0);
    else
        assert_true(times.switch_ns > 0);
    buffer_finish(&buffer);
    cl_side_close(&cl);
}

// It prints the figures, to be set beside those of clgl-bench.
static void time_rounds(struct cl_side *cl, struct checked_buffer *buffer, bool drained)
{
    const size_t count = scaled(8, 100);
    const uint64_t start = now_ns();
    for (size_t i = 0; i < count; i++) {
        OK(clgl_begin_timing(cl->bridge));
        buffer_gl_step(buffer);
        buffers_acquire(buffer, 1);
        buffer_cl_step(buffer);
        buffer_release(buffer);
        OK(clgl_end_timing(cl->bridge));
        if (drained)
            glFinish();
    }
    const clgl_times times = take(cl);
    printf("%s: a round takes %.1f us; frame %.1f, GL %.1f, kernels %.1f, copies %.1f, "
           "switch %.1f\n",
           drained ? "drained" : "queued", (double)(now_ns() - start) / 1e3 / (double)count,
           (double)times.frame_ns / 1e3, (double)times.gl_ns / 1e3, (double)times.kernel_ns / 1e3,
           (double)times.copy_ns / 1e3, (double)times.switch_ns / 1e3);
    assert_int_equal(times.frames, count);
    REQUIRE(!times.reason, "%s", times.reason);
    GIVES(CLGL_NOT_READY, clgl_take_times(cl->bridge, &(clgl_times){0}));
}

static void every_round_is_timed_once(void **state)
{
    struct cl_side cl;
    open_timed(&cl, CLGL_PROFILING);
    struct checked_buffer buffer = buffer_create(&cl, ARGUMENT(enum origin), 4 * KIB);
    buffer_round(&buffer);
    time_rounds(&cl, &buffer, false);
    time_rounds(&cl, &buffer, true);
    buffer_finish(&buffer);
    cl_side_close(&cl);
}

static void a_cpu_tells_earlier_work_from_the_switch(UNUSED void **state)
{
    cl_device_type type = 0;
    CL(clGetDeviceInfo(clgl_device(suite.cl.bridge), CL_DEVICE_TYPE, sizeof type, &type, NULL));
    skip_unless((type & CL_DEVICE_TYPE_CPU) &&
                    clgl_default_route(suite.cl.bridge) != CLGL_ROUTE_NATIVE,
                "a CPU device without sharing");
    struct cl_side cl;
    open_timed(&cl, CLGL_PROFILING);
    struct checked_buffer buffer = buffer_create(&cl, CREATED, 64);
    OK(clgl_begin_timing(cl.bridge));
    struct queue_block *block = block_queue(&cl, 10000);
    buffers_acquire(&buffer, 1);
    sleep_ms(NAP_MS);
    assert_true(unblock_queue(block));
    buffer_release(&buffer);
    OK(clgl_end_timing(cl.bridge));
    const clgl_times times = take(&cl);
    require_whole(times);
    assert_in_range(times.kernel_ns, most_of_a_nap, times.frame_ns);
    buffer_finish(&buffer);
    cl_side_close(&cl);
}

// rusticl 22 takes the flag for profiling, and has no clock.
static void kernels_are_right_or_unknown(UNUSED void **state)
{
    struct cl_side cl;
    open_timed(&cl, CLGL_PROFILING);
    struct checked_buffer buffer = buffer_create(&cl, CREATED, 64);
    OK(clgl_begin_timing(cl.bridge));
    buffers_acquire(&buffer, 1);
    nap_in_cl(&cl);
    buffer_release(&buffer);
    OK(clgl_end_timing(cl.bridge));
    const clgl_times times = take(&cl);
    if (times.kernel_ns == CLGL_UNKNOWN_TIME)
        REQUIRE_TEXT(times.reason, "gives no times");
    else
        assert_in_range(times.kernel_ns, most_of_a_nap, times.frame_ns);
    buffer_finish(&buffer);
    cl_side_close(&cl);
}

static void only_the_inline_device_needs_no_profiling(UNUSED void **state)
{
    struct cl_side cl;
    open_timed(&cl, 0);
    OK(clgl_begin_timing(cl.bridge));
    check_round_trip(&cl, CREATED);
    OK(clgl_end_timing(cl.bridge));
    const clgl_times times = take(&cl);
    assert_in_range(times.gl_ns, 1, times.frame_ns);
    if (cl_is_inline(&cl)) {
        require_whole(times);
    } else {
        assert_true(times.kernel_ns == CLGL_UNKNOWN_TIME && times.switch_ns == CLGL_UNKNOWN_TIME);
        REQUIRE_TEXT(times.reason, "CLGL_PROFILING");
    }
    cl_side_close(&cl);
}

static void a_bridge_without_cl_has_only_gl(UNUSED void **state)
{
    struct cl_side cl;
    open_timed(&cl, CLGL_GL_ONLY);
    OK(clgl_begin_timing(cl.bridge));
    glFinish();
    sleep_ms(NAP_MS);
    OK(clgl_end_timing(cl.bridge));
    const clgl_times times = take(&cl);
    require_whole(times);
    assert_int_equal(times.gl_ns, times.frame_ns);
    assert_true(times.gl_ns >= most_of_a_nap);
    cl_side_close(&cl);
}

static void half_a_round_cannot_be_known(UNUSED void **state)
{
    struct cl_side cl;
    open_timed(&cl, CLGL_PROFILING);
    struct checked_buffer kept = buffer_create(&cl, CREATED, 64);
    for (int half = 0; half < 2; half++) {
        OK(clgl_begin_timing(cl.bridge));
        if (half == 0)
            buffers_acquire(&kept, 1);
        else
            buffer_release(&kept);
        OK(clgl_end_timing(cl.bridge));
        const clgl_times times = take(&cl);
        assert_true(times.kernel_ns == CLGL_UNKNOWN_TIME && times.switch_ns == CLGL_UNKNOWN_TIME);
        REQUIRE_TEXT(times.reason, "outside the timed frame");

        // One that stays acquired all the while does no harm.
        OK(clgl_begin_timing(cl.bridge));
        check_round_trip(&cl, CREATED);
        OK(clgl_end_timing(cl.bridge));
        require_whole(take(&cl));
    }
    buffer_finish(&kept);
    cl_side_close(&cl);
}

static void fill_once(void *ring)
{
    OK(clgl_ring_begin_fill(ring, 0, &(clgl_slot){0}));
    OK(clgl_ring_end_fill(ring));
}

static void a_ring_is_timed_on_one_thread(UNUSED void **state)
{
    struct cl_side cl;
    clgl_ring *ring = NULL;
    open_timed(&cl, CLGL_PROFILING);
    OK(clgl_create_ring(cl.bridge, &(clgl_ring_desc){.object.size = 64}, &ring));
    OK(clgl_begin_timing(cl.bridge));
    OK(clgl_ring_begin_fill(ring, 0, &(clgl_slot){0}));
    nap_in_cl(&cl);
    OK(clgl_ring_end_fill(ring));
    OK(clgl_ring_begin_draw(ring, 0, &(clgl_slot){0}));
    OK(clgl_ring_end_draw(ring));
    OK(clgl_end_timing(cl.bridge));
    clgl_times times = take(&cl);
    assert_in_range(times.kernel_ns, most_of_a_nap, CLGL_UNKNOWN_TIME - 1);
    assert_int_equal(times.switch_ns != CLGL_UNKNOWN_TIME, cl_is_inline(&cl));

    // The other thread fills in one frame, and its slot is drawn in the next.
    for (int frame = 0; frame < 2; frame++) {
        OK(clgl_begin_timing(cl.bridge));
        if (frame == 0)
            thread_join(thread_start(fill_once, ring));
        else
            OK(clgl_ring_begin_draw(ring, 0, &(clgl_slot){0}));
        OK(clgl_end_timing(cl.bridge));
        times = take(&cl);
        assert_true(times.kernel_ns == CLGL_UNKNOWN_TIME);
        REQUIRE_TEXT(times.reason, "another thread");
    }
    cl_side_close(&cl);
}

static void the_applications_queries_are_left_alone(UNUSED void **state)
{
    static const uint8_t zeros[64];
    static struct gl_state before;
    skip_unless(gl_has(4, 4), "query buffers");
    struct cl_side cl;
    GLuint query = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_TIME_ELAPSED, query);
    const GLuint results = gl_buffer(sizeof zeros, zeros);
    open_timed(&cl, CLGL_PROFILING);
    struct checked_buffer buffer = buffer_create(&cl, CREATED, 64);
    glBindBuffer(GL_QUERY_BUFFER, results);

    record_gl_state(&before);
    OK(clgl_begin_timing(cl.bridge));
    buffers_acquire(&buffer, 1);
    buffer_release(&buffer);
    OK(clgl_end_timing(cl.bridge));
    require_whole(take(&cl));
    require_gl_state(&before, "timing a frame");
    assert_int_equal(gl_integer(GL_QUERY_BUFFER_BINDING), results);
    glBindBuffer(GL_QUERY_BUFFER, 0);
    buffer_finish(&buffer);
    cl_side_close(&cl);

    GLint current = 0;
    uint8_t got[sizeof zeros];
    glGetQueryiv(GL_TIME_ELAPSED, GL_CURRENT_QUERY, &current);
    assert_int_equal(current, query);
    glEndQuery(GL_TIME_ELAPSED);
    gl_read(results, 0, sizeof got, got);
    require_same_bytes(got, zeros, sizeof got, "in the application's query buffer");
    glDeleteQueries(1, &query);
    glDeleteBuffers(1, &results);
}

static void misuse_is_refused(UNUSED void **state)
{
    struct cl_side cl;
    struct gl_side other;
    clgl_times times = {.frames = 1};
    cl_side_open(&cl, NULL);
    GIVES(CLGL_ERROR_NULL_ARGUMENT, clgl_begin_timing(NULL));
    GIVES(CLGL_ERROR_NULL_ARGUMENT, clgl_end_timing(NULL));
    GIVES(CLGL_ERROR_NULL_ARGUMENT, clgl_take_times(cl.bridge, NULL));
    GIVES(CLGL_NOT_READY, clgl_take_times(cl.bridge, &times));
    assert_int_equal(times.frames, 0);
    GIVES(CLGL_ERROR_OUT_OF_TURN, clgl_end_timing(cl.bridge));
    OK(clgl_begin_timing(cl.bridge));
    GIVES(CLGL_ERROR_OUT_OF_TURN, clgl_begin_timing(cl.bridge));
    GIVES(CLGL_NOT_READY, clgl_take_times(cl.bridge, &times));

    gl_side_open(&other, &suite.gl);
    GIVES(CLGL_ERROR_WRONG_GL_CONTEXT, clgl_end_timing(cl.bridge));
    GIVES(CLGL_ERROR_WRONG_GL_CONTEXT, clgl_take_times(cl.bridge, &times));
    gl_side_close(&other);
    GIVES(CLGL_ERROR_NO_GL_CONTEXT, clgl_end_timing(cl.bridge));
    gl_side_use(&suite.gl);

    OK(clgl_end_timing(cl.bridge));
    GIVES(CLGL_ERROR_OUT_OF_TURN, clgl_end_timing(cl.bridge));
    assert_int_equal(take(&cl).frames, 1);
    cl_side_close(&cl);
}

TOPIC(timer, TEST_CREATED_AND_WRAPPED(time_goes_to_the_side_that_has_the_object),
      TEST_CREATED_AND_WRAPPED(every_round_is_timed_once),
      TEST(a_cpu_tells_earlier_work_from_the_switch), TEST(kernels_are_right_or_unknown),
      TEST(only_the_inline_device_needs_no_profiling), TEST(a_bridge_without_cl_has_only_gl),
      TEST(half_a_round_cannot_be_known), TEST(a_ring_is_timed_on_one_thread),
      TEST(the_applications_queries_are_left_alone), TEST(misuse_is_refused));
