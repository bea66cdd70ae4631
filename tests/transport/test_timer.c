// The frame timer on the test driver, whose devices take known times, so every figure is exact.
#include "app.h"

#include <stdio.h>

enum {
    SWITCH = 162500, // each way
    SHADER = 700000,
    KERNEL = 200000,
    COPY = 30000,
};

static const struct method *open_timed(void **state, uint32_t flags, int timestamp_bits)
{
    const struct method *method = *state;
    app_open(method->machine(),
             (clgl_params){.route = method->route, .sync = method->sync, .flags = flags});
    driver_set_durations((struct durations){
        .context_switch = SWITCH,
        .shader = SHADER,
        .kernel = KERNEL,
        .copy = COPY,
        .map = method == &methods[MAPPED_CPU] ? 0 : COPY,
        .timestamp_bits = timestamp_bits,
    });
    // The first call builds the timer's kernel, and runs it.
    OK(clgl_begin_timing(bridge));
    OK(clgl_end_timing(bridge));
    APP(glFinish());
    OK(clgl_take_times(bridge, &(clgl_times){0}));
    return method;
}

static clgl_times take(void)
{
    clgl_times times;
    APP(glFinish(), clFinish(clgl_queue(bridge)));
    OK(clgl_take_times(bridge, &times));
    return times;
}

static void frame(struct item *item, int rounds, int kernels)
{
    OK(clgl_begin_timing(bridge));
    for (int round = 0; round < rounds; round++) {
        gl_step(item);
        acquire(&item, 1);
        for (int i = 0; i < kernels; i++)
            cl_step(item);
        release(&item, 1);
    }
    OK(clgl_end_timing(bridge));
}

// In a round: in GL and in CL each way on `copy`, and on one side each way for the others.
static uint64_t copies_of(const struct method *method, const struct item *item, enum shape shape)
{
    const clgl_route route = clgl_object_route(item->object);
    if (route == CLGL_ROUTE_COPY)
        return 4;
    if (route == CLGL_ROUTE_MAPPED)
        return method == &methods[MAPPED_CPU] ? 0 : 2;
    if (route != CLGL_ROUTE_EXTERNAL || shape == CREATED_BUFFER)
        return 0;
    return shape == LARGE_BUFFER ? 4 : 2; // the shader leaves the last bytes to a second copy
}

static void each_part_gets_its_own_time(void **state)
{
    const struct method *method = open_timed(state, CLGL_PROFILING, 64);
    for (enum shape shape = CREATED_BUFFER; shape <= LARGE_BUFFER; shape++) {
        struct item *item = item_new(shape);
        for (int rounds = 1; rounds <= 2; rounds++) {
            set_case("shape %d, %d rounds", shape, rounds);
            frame(item, rounds, 2);
            frame(item, rounds, 4);
            const clgl_times times = take();
            assert_null(times.reason);
            assert_int_equal(times.frames, 2);
            assert_int_equal(times.gl_ns, rounds * SHADER);
            assert_int_equal(times.kernel_ns, rounds * 3 * KERNEL);
            assert_int_equal(times.copy_ns,
                             (uint64_t)rounds * copies_of(method, item, shape) * COPY);
            assert_int_equal(times.switch_ns, rounds * 2 * SWITCH);
            assert_int_equal(times.frame_ns,
                             times.gl_ns + times.kernel_ns + times.copy_ns + times.switch_ns);
        }
        expect_contents(item);
    }
    app_close();
}

static void a_frame_with_an_unknown_part_is_left_out(void **state)
{
    open_timed(state, CLGL_PROFILING, 64);
    struct item *item = item_new(CREATED_BUFFER);
    frame(item, 1, 1);
    frame(item, 1, 1);
    acquire(&item, 1);
    OK(clgl_begin_timing(bridge));
    release(&item, 1);
    OK(clgl_end_timing(bridge));
    const clgl_times times = take();
    assert_null(times.reason);
    assert_int_equal(times.gl_ns, SHADER);
    assert_int_equal(times.frame_ns,
                     times.gl_ns + times.kernel_ns + times.copy_ns + times.switch_ns);
    app_close();
}

static void a_short_counter_may_wrap(void **state)
{
    open_timed(state, CLGL_PROFILING, 24); // about 17 ms
    struct item *item = item_new(CREATED_BUFFER);
    for (int i = 0; i < 40; i++)
        frame(item, 1, 1);
    const clgl_times times = take();
    assert_int_equal(times.frames, 40);
    assert_int_equal(times.gl_ns, SHADER);
    assert_int_equal(times.switch_ns, 2 * SWITCH);
    app_close();
}

static void what_has_no_clock_is_unknown(void **state)
{
    open_timed(state, 0, 64);
    frame(item_new(CREATED_BUFFER), 1, 1);
    clgl_times times = take();
    assert_int_equal(times.gl_ns, SHADER);
    assert_true(times.frame_ns >= SHADER + KERNEL + 2 * SWITCH);
    assert_true(times.kernel_ns == CLGL_UNKNOWN_TIME && times.switch_ns == CLGL_UNKNOWN_TIME);
    REQUIRE_TEXT(times.reason, "CLGL_PROFILING");
    app_close();

    open_timed(state, CLGL_PROFILING, 0);
    frame(item_new(CREATED_BUFFER), 1, 1);
    times = take();
    assert_int_equal(times.kernel_ns, KERNEL);
    assert_true(times.frame_ns == CLGL_UNKNOWN_TIME && times.gl_ns == CLGL_UNKNOWN_TIME &&
                times.switch_ns == CLGL_UNKNOWN_TIME);
    REQUIRE_TEXT(times.reason, "no timestamps");
    app_close();
}

static void a_ring_has_kernels_and_no_switch(void **state)
{
    open_timed(state, CLGL_PROFILING, 64);
    struct ring ring = ring_new(CREATED_BUFFER, 3, CLGL_RING_IN_ORDER, CLGL_READ_WRITE);
    ring_fill(&ring);
    for (int i = 0; i < 6; i++) {
        OK(clgl_begin_timing(bridge));
        ring_fill(&ring);
        ring_draw(&ring);
        OK(clgl_end_timing(bridge));
    }
    const clgl_times times = take();
    assert_int_equal(times.kernel_ns, KERNEL);
    assert_true(times.switch_ns == CLGL_UNKNOWN_TIME);
    REQUIRE_TEXT(times.reason, "ring");
    app_close();
}

static void a_frame_too_long_keeps_only_its_length(void **state)
{
    open_timed(state, CLGL_PROFILING, 64);
    struct item *item = item_new(CREATED_BUFFER);
    frame(item, 400, 1);
    clgl_times times = take();
    assert_true(times.frame_ns >= 400ULL * (SHADER + KERNEL + 2 * SWITCH));
    assert_true(times.gl_ns == CLGL_UNKNOWN_TIME && times.kernel_ns == CLGL_UNKNOWN_TIME);
    REQUIRE_TEXT(times.reason, "too many hand-offs");
    frame(item, 1, 1);
    assert_int_equal(take().switch_ns, 2 * SWITCH);
    app_close();
}

// Where the host need not wait, hundreds of frames get under way.
static void it_never_waits(void **state)
{
    open_timed(state, CLGL_PROFILING, 64);
    clgl_times times;
    driver_set_busy(true);
    driver_clear_record();
    for (int i = 0; i < 400; i++) {
        OK(clgl_begin_timing(bridge));
        OK(clgl_end_timing(bridge));
        assert_int_equal(clgl_take_times(bridge, &times), CLGL_NOT_READY);
    }
    assert_int_equal(driver_totals().host_waits, 0);
    driver_set_busy(false);
    assert_in_range(take().frames, 100, 399);

    struct item *item = item_new(CREATED_BUFFER);
    round_trip(&item, 1);
    driver_clear_record();
    gl_step(item);
    acquire(&item, 1);
    release(&item, 1);
    const size_t untimed = driver_totals().host_waits;
    driver_clear_record();
    frame(item, 1, 0);
    clgl_take_times(bridge, &times);
    assert_int_equal(driver_totals().host_waits, untimed);
    app_close();
}

static void record_a_round(struct item *item, char *sequence, size_t size)
{
    round_trip(&item, 1);
    driver_clear_record();
    round_trip(&item, 1);
    snprintf(sequence, size, "%s", driver_sequence());
}

// The timer's queries must not pass for the application's, which would rule out the copying shader.
static void it_is_free_outside_a_frame(void **state)
{
    char before[1000], after[1000];
    app_open_method(state);
    record_a_round(item_new(LARGE_BUFFER), before, sizeof before);
    app_close();

    open_timed(state, CLGL_PROFILING, 64);
    struct item *item = item_new(LARGE_BUFFER);
    frame(item, 1, 1);
    record_a_round(item, after, sizeof after);
    assert_string_equal(after, before);
    assert_int_equal(driver_calls("glQueryCounter"), 0);
    app_close();
}

static void it_may_be_destroyed_in_mid_frame(void **state)
{
    open_timed(state, CLGL_PROFILING, 64);
    frame(item_new(CREATED_BUFFER), 1, 1);
    OK(clgl_begin_timing(bridge));
    leave_work_in_flight();
    app_close();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_gets_its_own_time),
        cmocka_unit_test(a_frame_with_an_unknown_part_is_left_out),
        cmocka_unit_test(a_short_counter_may_wrap),
        cmocka_unit_test(what_has_no_clock_is_unknown),
        cmocka_unit_test(a_ring_has_kernels_and_no_switch),
        cmocka_unit_test(a_frame_too_long_keeps_only_its_length),
        cmocka_unit_test(it_never_waits),
        cmocka_unit_test(it_is_free_outside_a_frame),
        cmocka_unit_test(it_may_be_destroyed_in_mid_frame),
    };
    return run_on_every_method("timer", tests, COUNT(tests));
}
