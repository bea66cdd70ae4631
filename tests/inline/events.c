// User events, callbacks and profiling.
#include "helpers.h"

static cl_int status_of(cl_event event)
{
    return event_int(event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static cl_event fill(cl_command_queue queue, cl_mem buffer, uint32_t word, const cl_event *after)
{
    cl_event event;
    CL(clEnqueueFillBuffer(queue, buffer, &word, 4, 0, 4, after != NULL, after, &event));
    return event;
}

static void release_events(const cl_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        CL(clReleaseEvent(events[i]));
}

struct note {
    _Atomic bool called;
    _Atomic cl_int status;
};

static void CL_CALLBACK take_note(cl_event event, cl_int status, void *data)
{
    (void)event;
    struct note *note = data;
    note->status = status;
    note->called = true;
}

static void callbacks_come_with_no_further_call(void **state)
{
    (void)state;
    for (int windowless = 0; windowless < 2; windowless++) {
        if (windowless)
            go_windowless();
        struct note notes[4] = {0};
        cl_mem buffer = new_buffer(4, NULL);
        cl_event held = clCreateUserEvent(fx.context, NULL),
                 event = fill(fx.queue, buffer, 1, &held);
        for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
            CL(clSetEventCallback(event, status, take_note, &notes[status]));
        assert_int_equal(status_of(event), CL_QUEUED);
        assert_false(notes[CL_COMPLETE].called);
        CL(clSetUserEventStatus(held, CL_COMPLETE));
        for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++) {
            assert_soon(&notes[status].called);
            assert_int_equal(notes[status].status, status);
        }
        CL(clSetEventCallback(event, CL_COMPLETE, take_note, &notes[3]));
        assert_soon(&notes[3].called);
        assert_int_equal(clSetUserEventStatus(held, CL_COMPLETE), CL_INVALID_OPERATION);
        assert_int_equal(clSetEventCallback(event, CL_QUEUED, take_note, NULL), CL_INVALID_VALUE);
        release_events((cl_event[]){held, event}, 2);
        CL(clReleaseMemObject(buffer));
    }
}

static void a_failed_user_event_stops_what_is_behind_it(void **state)
{
    (void)state;
    struct note note = {0};
    cl_mem buffer = new_buffer(4, &(uint32_t){7});
    cl_event held = clCreateUserEvent(fx.context, NULL), first = fill(fx.queue, buffer, 1, &held);
    cl_event second = fill(fx.queue, buffer, 2, NULL);
    CL(clSetEventCallback(second, CL_COMPLETE, take_note, &note));
    CL(clSetUserEventStatus(held, -5));
    assert_int_equal(clWaitForEvents(1, &second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_true(status_of(first) < 0);
    assert_soon(&note.called);
    assert_true(note.status < 0);
    assert_int_equal(
        clEnqueueReadBuffer(fx.queue, buffer, CL_TRUE, 0, 4, &(uint32_t){0}, 1, &first, NULL),
        CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_contents(buffer, &(uint32_t){7}, 4);
    release_events((cl_event[]){held, first, second}, 3);
    CL(clReleaseMemObject(buffer));
}

static void queues_wait_for_each_other_and_no_more(void **state)
{
    (void)state;
    cl_command_queue loose =
        clCreateCommandQueue(fx.context, fx.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_mem buffer = new_buffer(4, NULL);
    cl_event held = clCreateUserEvent(fx.context, NULL), late = fill(loose, buffer, 1, &held),
             marker;
    CL(clEnqueueMarkerWithWaitList(loose, 0, NULL, &marker));
    cl_event early = fill(loose, buffer, 2, NULL);
    CL(clWaitForEvents(1, &early));
    assert_contents(buffer, &(uint32_t){2}, 4);
    cl_event last = fill(fx.queue, buffer, 3, &marker);
    assert_int_equal(status_of(marker), CL_QUEUED);
    CL(clSetUserEventStatus(held, CL_COMPLETE));
    assert_contents(buffer, &(uint32_t){3}, 4);
    assert_int_equal(status_of(late), CL_COMPLETE);
    release_events((cl_event[]){held, late, marker, early, last}, 5);
    CL(clReleaseMemObject(buffer));
    CL(clReleaseCommandQueue(loose));
}

// Callbacks come in the order of the changes. This one notes whether the first note was taken.
static void CL_CALLBACK note_order(cl_event event, cl_int status, void *data)
{
    (void)status;
    struct note *notes = data;
    take_note(event, notes[0].called, &notes[1]);
}

static void a_command_runs_only_when_the_one_before_has_ended(void **state)
{
    (void)state;
    struct note notes[2] = {0};
    cl_mem buffer = new_buffer(4, NULL);
    cl_event held = clCreateUserEvent(fx.context, NULL), first = fill(fx.queue, buffer, 1, &held);
    cl_event second = fill(fx.queue, buffer, 2, &first);
    CL(clSetEventCallback(first, CL_COMPLETE, take_note, &notes[0]));
    CL(clSetEventCallback(second, CL_RUNNING, note_order, notes));
    CL(clSetUserEventStatus(held, CL_COMPLETE));
    assert_soon(&notes[0].called);
    assert_soon(&notes[1].called);
    assert_true(notes[1].status);
    release_events((cl_event[]){held, first, second}, 3);
    CL(clReleaseMemObject(buffer));
}

static void profiling_times_are_in_order(void **state)
{
    (void)state;
    cl_mem buffer = new_buffer(1 << 20, NULL);
    cl_event events[3] = {fill(fx.queue, buffer, 0, NULL)};
    cl_ulong times[5], last_end = 0;
    CL(clFinish(fx.queue));
    assert_int_equal(clGetEventProfilingInfo(events[0], CL_PROFILING_COMMAND_END, 8, times, NULL),
                     CL_PROFILING_INFO_NOT_AVAILABLE);
    CL(clReleaseEvent(events[0]));
    CL(clReleaseCommandQueue(fx.queue));
    fx.queue = clCreateCommandQueue(fx.context, fx.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    use_kernel("advance");
    SET(0, buffer);
    CL(launch(1 << 18, &events[0]));
    CL(clEnqueueMarkerWithWaitList(fx.queue, 0, NULL, &events[1]));
    CL(launch(1 << 18, &events[2]));
    CL(clWaitForEvents(3, events));
    for (size_t i = 0; i < 3; i++) {
        for (cl_uint t = 0; t < COUNT(times); t++) {
            CL(clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_QUEUED + t, 8, &times[t],
                                       NULL));
            assert_true(times[t] >= (t ? times[t - 1] : 1));
        }
        assert_true(times[2] >= last_end);
        assert_true(i == 1 || times[3] > times[2]);
        last_end = times[3];
    }
    release_events(events, 3);
    CL(clReleaseMemObject(buffer));
}

TOPIC(events, TEST(callbacks_come_with_no_further_call),
      TEST(a_failed_user_event_stops_what_is_behind_it),
      TEST(queues_wait_for_each_other_and_no_more),
      TEST(a_command_runs_only_when_the_one_before_has_ended), TEST(profiling_times_are_in_order))
