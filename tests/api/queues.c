// The application's own CL objects: other queues, wait lists, events and adoption.
#include "suite.h"

static cl_command_queue second_queue(const struct cl_side *cl,
                                     cl_command_queue_properties properties)
{
    return cl_new_queue(clgl_context(cl->bridge), clgl_device(cl->bridge), properties);
}

static void need_out_of_order_queues(void)
{
    cl_command_queue_properties properties = 0;
    CL(clGetDeviceInfo(clgl_device(suite.cl.bridge), CL_DEVICE_QUEUE_PROPERTIES, sizeof properties,
                       &properties, NULL));
    skip_unless(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "out-of-order queues");
}

// The barrier keeps the step behind the delay on an out-of-order queue too.
static void slow_step_on(struct checked_buffer *buffer, cl_command_queue queue)
{
    buffer->cl->queue = queue;
    cl_delay(buffer->cl, 1);
    CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    buffer_cl_step(buffer);
    buffer->cl->queue = clgl_queue(buffer->cl->bridge);
}

static cl_event marker(cl_command_queue queue)
{
    cl_event event = NULL;
    CL(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    CL(clFlush(queue));
    return event;
}

static void play_on(enum origin origin, cl_command_queue queue)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, origin, 4096);
    clgl_handoff_desc desc = {.queue = queue};
    for (size_t round = 0; round < scaled(4, 20); round++) {
        gl_delay();
        buffer_gl_step(&buffer);
        OK(clgl_acquire_with(suite.cl.bridge, &buffer.use, 1, &desc));
        if (round % 2) {
            slow_step_on(&buffer, queue);
        } else {
            suite.cl.queue = queue;
            buffer_cl_step(&buffer);
        }
        // A release on the bridge's queue still follows the queue that acquired.
        OK(clgl_release_with(suite.cl.bridge, &buffer.use, 1, round % 4 < 2 ? &desc : NULL));
    }
    buffer_finish(&buffer);
    CL(clReleaseCommandQueue(queue));
}

static void on_another_queue(void **state)
{
    play_on(ARGUMENT(enum origin), second_queue(&suite.cl, 0));
}

static void on_an_out_of_order_queue(void **state)
{
    need_out_of_order_queues();
    play_on(ARGUMENT(enum origin), second_queue(&suite.cl, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
}

// The kernel runs on a queue that clgl never sees, tied to the hand-offs by events alone.
static void events_order_a_third_queue(void **state)
{
    struct cl_side *cl = &suite.cl;
    struct checked_buffer buffer = buffer_create(cl, ARGUMENT(enum origin), 4096);
    cl_command_queue queue = second_queue(cl, 0);
    for (size_t round = 0; round < scaled(3, 20); round++) {
        cl_event acquired = NULL, released = NULL;
        gl_delay();
        buffer_gl_step(&buffer);
        OK(clgl_acquire_with(cl->bridge, &buffer.use, 1, &(clgl_handoff_desc){.event = &acquired}));
        CL(clFlush(cl->queue));
        CL(clEnqueueBarrierWithWaitList(queue, 1, &acquired, NULL));
        slow_step_on(&buffer, queue);
        cl_event stepped = marker(queue);
        clgl_handoff_desc desc = {.wait_list = &stepped, .wait_count = 1, .event = &released};
        OK(clgl_release_with(cl->bridge, &buffer.use, 1, &desc));
        buffer_gl_step(&buffer);

        cl_int status = CL_QUEUED;
        CL(clWaitForEvents(1, &released));
        CL(clGetEventInfo(stepped, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                          NULL));
        assert_int_equal(status, CL_COMPLETE);
        CL(clReleaseEvent(acquired));
        CL(clReleaseEvent(stepped));
        CL(clReleaseEvent(released));
    }
    buffer_finish(&buffer);
    CL(clReleaseCommandQueue(queue));
}

static void an_acquire_follows_its_wait_list(void **state)
{
    struct cl_side *cl = &suite.cl;
    struct checked_buffer buffer = buffer_create(cl, ARGUMENT(enum origin), 1000);
    cl_command_queue queue = second_queue(cl, 0);
    cl_mem source = cl_buffer(cl, buffer.size);

    cl->queue = queue;
    cl_delay(cl, 2);
    cl_step(cl, source, 0, buffer.size, 11, true);
    model_cl_step(buffer.bytes, 0, buffer.size, 11, true);
    cl_event filled = marker(queue);

    clgl_handoff_desc desc = {.wait_list = &filled, .wait_count = 1};
    OK(clgl_acquire_with(cl->bridge, &buffer.use, 1, &desc));
    CL(clEnqueueCopyBuffer(clgl_queue(cl->bridge), source, clgl_mem(buffer.object), 0, 0,
                           buffer.size, 0, NULL, NULL));
    buffer_release(&buffer);
    buffer_finish(&buffer);
    CL(clReleaseEvent(filled));
    CL(clReleaseMemObject(source));
    CL(clReleaseCommandQueue(queue));
}

static void one_release_follows_two_queues(UNUSED void **state)
{
    struct checked_buffer buffers[2];
    cl_command_queue queues[2];
    for (size_t i = 0; i < 2; i++) {
        buffers[i] = buffer_create(&suite.cl, i ? WRAPPED : CREATED, 2000);
        queues[i] = second_queue(&suite.cl, 0);
        clgl_handoff_desc desc = {.queue = queues[i]};
        OK(clgl_acquire_with(suite.cl.bridge, &buffers[i].use, 1, &desc));
    }
    for (size_t i = 0; i < 2; i++) {
        slow_step_on(&buffers[i], queues[i]);
        // clgl must hold a reference of its own.
        CL(clReleaseCommandQueue(queues[i]));
    }
    buffers_release(buffers, 2);
    buffer_finish(&buffers[0]);
    buffer_finish(&buffers[1]);
}

static void open_gate(void *block)
{
    sleep_ms(20);
    CL(clSetUserEventStatus(block, CL_COMPLETE));
}

static void a_user_event_is_set_by_another_thread(void **state)
{
    struct cl_side *cl = &suite.cl;
    struct checked_buffer buffer = buffer_create(cl, ARGUMENT(enum origin), 1000);
    cl_int error = CL_SUCCESS;
    cl_event block = clCreateUserEvent(clgl_context(cl->bridge), &error);
    CL(error);
    buffer_round(&buffer);

    struct thread *thread = thread_start(open_gate, block);
    clgl_handoff_desc desc = {.wait_list = &block, .wait_count = 1};
    OK(clgl_acquire_with(cl->bridge, &buffer.use, 1, &desc));
    buffer_cl_step(&buffer);
    buffer_release(&buffer);
    buffer_gl_step(&buffer);
    buffer_finish(&buffer);
    thread_join(thread);
    CL(clReleaseEvent(block));
}

static cl_context create_as_chosen(clgl_device_choice *choice)
{
    OK(clgl_choose_device(&(clgl_params){.route = suite.route, .sync = suite.sync}, choice));
    assert_ptr_equal(choice->device, clgl_device(suite.cl.bridge));
    cl_platform_id platform = NULL;
    CL(clGetDeviceInfo(choice->device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    assert_ptr_equal(choice->platform, platform);

    cl_int error = CL_SUCCESS;
    cl_context context =
        clCreateContext(choice->properties, 1, &choice->device, NULL, NULL, &error);
    CL(error);
    return context;
}

static void a_context_is_adopted(UNUSED void **state)
{
    clgl_device_choice choice;
    cl_context context = create_as_chosen(&choice);
    struct cl_side cl;
    cl_side_open(&cl, &(clgl_params){.context = context});
    assert_ptr_equal(clgl_context(cl.bridge), context);
    assert_ptr_equal(clgl_device(cl.bridge), choice.device);
    assert_int_equal(clgl_default_route(cl.bridge), clgl_default_route(suite.cl.bridge));
    check_round_trip(&cl, CREATED);
    check_round_trip(&cl, WRAPPED);
    cl_side_close(&cl);

    // The application's reference is still good.
    CL(clReleaseCommandQueue(cl_new_queue(context, choice.device, 0)));
    CL(clReleaseContext(context));
}

static void an_out_of_order_queue_is_adopted(UNUSED void **state)
{
    need_out_of_order_queues();
    cl_command_queue queue = second_queue(&suite.cl, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    struct cl_side cl;
    cl_side_open(&cl, &(clgl_params){.queue = queue});
    CL(clReleaseCommandQueue(queue));
    assert_ptr_equal(clgl_queue(cl.bridge), queue);
    assert_ptr_equal(clgl_context(cl.bridge), clgl_context(suite.cl.bridge));
    assert_ptr_equal(clgl_device(cl.bridge), clgl_device(suite.cl.bridge));

    struct checked_buffer buffers[] = {buffer_create(&cl, CREATED, 60000),
                                       buffer_create(&cl, WRAPPED, 60000)};
    for (size_t round = 0; round < scaled(60, 1000); round++) {
        buffer_gl_step(&buffers[0]);
        buffer_gl_step(&buffers[1]);
        buffers_acquire(buffers, 2);
        buffer_cl_step(&buffers[round % 2]);
        if (round % 20 < 2)
            slow_step_on(&buffers[1 - round % 2], queue);
        buffers_release(buffers, 2);
    }
    buffer_finish(&buffers[0]);
    buffer_finish(&buffers[1]);
    cl_side_close(&cl);
}

TOPIC(queues, TEST_CREATED_AND_WRAPPED(on_another_queue),
      TEST_CREATED_AND_WRAPPED(on_an_out_of_order_queue),
      TEST_CREATED_AND_WRAPPED(events_order_a_third_queue),
      TEST_CREATED_AND_WRAPPED(an_acquire_follows_its_wait_list),
      TEST(one_release_follows_two_queues),
      TEST_CREATED_AND_WRAPPED(a_user_event_is_set_by_another_thread), TEST(a_context_is_adopted),
      TEST(an_out_of_order_queue_is_adopted));
