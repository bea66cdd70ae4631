// The application's own CL objects: other queues, wait lists, events and adoption.
#include "suite.h"

static cl_command_queue second_queue(const struct rig *rig, cl_command_queue_properties properties)
{
    return cl_new_queue(clgl_context(rig->bridge), clgl_device(rig->bridge), properties);
}

static void need_out_of_order_queues(void)
{
    cl_command_queue_properties properties = 0;
    CL(clGetDeviceInfo(clgl_device(suite.rig.bridge), CL_DEVICE_QUEUE_PROPERTIES, sizeof properties,
                       &properties, NULL));
    skip_unless(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "out-of-order queues");
}

// The barrier keeps the step behind the delay on an out-of-order queue too.
static void slow_step_on(struct twin *twin, cl_command_queue queue)
{
    twin->rig->queue = queue;
    cl_delay(twin->rig, 1);
    CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    twin_cl_step(twin);
    twin->rig->queue = clgl_queue(twin->rig->bridge);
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
    struct twin twin = twin_create(&suite.rig, origin, 4096);
    clgl_handoff_desc desc = {.queue = queue};
    for (size_t round = 0; round < scaled(4, 20); round++) {
        gl_delay();
        twin_gl_step(&twin);
        OK(clgl_acquire_with(suite.rig.bridge, &twin.use, 1, &desc));
        if (round % 2) {
            slow_step_on(&twin, queue);
        } else {
            suite.rig.queue = queue;
            twin_cl_step(&twin);
        }
        // A release on the bridge's queue still follows the queue that acquired.
        OK(clgl_release_with(suite.rig.bridge, &twin.use, 1, round % 4 < 2 ? &desc : NULL));
    }
    twin_finish(&twin);
    CL(clReleaseCommandQueue(queue));
}

static void on_another_queue(void **state)
{
    play_on(ARGUMENT(enum origin), second_queue(&suite.rig, 0));
}

static void on_an_out_of_order_queue(void **state)
{
    need_out_of_order_queues();
    play_on(ARGUMENT(enum origin),
            second_queue(&suite.rig, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
}

// The kernel runs on a queue that clgl never sees, tied to the hand-offs by events alone.
static void events_order_a_third_queue(void **state)
{
    struct rig *rig = &suite.rig;
    struct twin twin = twin_create(rig, ARGUMENT(enum origin), 4096);
    cl_command_queue queue = second_queue(rig, 0);
    for (size_t round = 0; round < scaled(3, 20); round++) {
        cl_event acquired = NULL, released = NULL;
        gl_delay();
        twin_gl_step(&twin);
        OK(clgl_acquire_with(rig->bridge, &twin.use, 1, &(clgl_handoff_desc){.event = &acquired}));
        CL(clFlush(rig->queue));
        CL(clEnqueueBarrierWithWaitList(queue, 1, &acquired, NULL));
        slow_step_on(&twin, queue);
        cl_event stepped = marker(queue);
        clgl_handoff_desc desc = {.wait_list = &stepped, .wait_count = 1, .event = &released};
        OK(clgl_release_with(rig->bridge, &twin.use, 1, &desc));
        twin_gl_step(&twin);

        cl_int status = CL_QUEUED;
        CL(clWaitForEvents(1, &released));
        CL(clGetEventInfo(stepped, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                          NULL));
        assert_int_equal(status, CL_COMPLETE);
        CL(clReleaseEvent(acquired));
        CL(clReleaseEvent(stepped));
        CL(clReleaseEvent(released));
    }
    twin_finish(&twin);
    CL(clReleaseCommandQueue(queue));
}

static void an_acquire_follows_its_wait_list(void **state)
{
    struct rig *rig = &suite.rig;
    struct twin twin = twin_create(rig, ARGUMENT(enum origin), 1000);
    cl_command_queue queue = second_queue(rig, 0);
    cl_mem source = cl_buffer(rig, twin.size);

    rig->queue = queue;
    cl_delay(rig, 2);
    cl_step(rig, source, 0, twin.size, 11, true);
    model_cl_step(twin.bytes, 0, twin.size, 11, true);
    cl_event filled = marker(queue);

    clgl_handoff_desc desc = {.wait_list = &filled, .wait_count = 1};
    OK(clgl_acquire_with(rig->bridge, &twin.use, 1, &desc));
    CL(clEnqueueCopyBuffer(clgl_queue(rig->bridge), source, clgl_mem(twin.object), 0, 0, twin.size,
                           0, NULL, NULL));
    twin_release(&twin);
    twin_finish(&twin);
    CL(clReleaseEvent(filled));
    CL(clReleaseMemObject(source));
    CL(clReleaseCommandQueue(queue));
}

static void one_release_follows_two_queues(UNUSED void **state)
{
    struct twin twins[2];
    cl_command_queue queues[2];
    for (size_t i = 0; i < 2; i++) {
        twins[i] = twin_create(&suite.rig, i ? WRAPPED : CREATED, 2000);
        queues[i] = second_queue(&suite.rig, 0);
        clgl_handoff_desc desc = {.queue = queues[i]};
        OK(clgl_acquire_with(suite.rig.bridge, &twins[i].use, 1, &desc));
    }
    for (size_t i = 0; i < 2; i++) {
        slow_step_on(&twins[i], queues[i]);
        // clgl must hold a reference of its own.
        CL(clReleaseCommandQueue(queues[i]));
    }
    twins_release(twins, 2);
    twin_finish(&twins[0]);
    twin_finish(&twins[1]);
}

static void open_gate(void *gate)
{
    sleep_ms(20);
    CL(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void a_user_event_is_set_by_another_thread(void **state)
{
    struct rig *rig = &suite.rig;
    struct twin twin = twin_create(rig, ARGUMENT(enum origin), 1000);
    cl_int error = CL_SUCCESS;
    cl_event gate = clCreateUserEvent(clgl_context(rig->bridge), &error);
    CL(error);
    twin_round(&twin);

    struct thread *thread = thread_start(open_gate, gate);
    clgl_handoff_desc desc = {.wait_list = &gate, .wait_count = 1};
    OK(clgl_acquire_with(rig->bridge, &twin.use, 1, &desc));
    twin_cl_step(&twin);
    twin_release(&twin);
    twin_gl_step(&twin);
    twin_finish(&twin);
    thread_join(thread);
    CL(clReleaseEvent(gate));
}

static cl_context create_as_chosen(clgl_device_choice *choice)
{
    OK(clgl_choose_device(&(clgl_params){.route = suite.route, .sync = suite.sync}, choice));
    assert_ptr_equal(choice->device, clgl_device(suite.rig.bridge));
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
    struct rig rig;
    rig_open(&rig, &(clgl_params){.context = context});
    assert_ptr_equal(clgl_context(rig.bridge), context);
    assert_ptr_equal(clgl_device(rig.bridge), choice.device);
    assert_int_equal(clgl_default_route(rig.bridge), clgl_default_route(suite.rig.bridge));
    check_round_trip(&rig, CREATED);
    check_round_trip(&rig, WRAPPED);
    rig_close(&rig);

    // The application's reference is still good.
    CL(clReleaseCommandQueue(cl_new_queue(context, choice.device, 0)));
    CL(clReleaseContext(context));
}

static void an_out_of_order_queue_is_adopted(UNUSED void **state)
{
    need_out_of_order_queues();
    cl_command_queue queue = second_queue(&suite.rig, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    struct rig rig;
    rig_open(&rig, &(clgl_params){.queue = queue});
    CL(clReleaseCommandQueue(queue));
    assert_ptr_equal(clgl_queue(rig.bridge), queue);
    assert_ptr_equal(clgl_context(rig.bridge), clgl_context(suite.rig.bridge));
    assert_ptr_equal(clgl_device(rig.bridge), clgl_device(suite.rig.bridge));

    struct twin twins[] = {twin_create(&rig, CREATED, 60000), twin_create(&rig, WRAPPED, 60000)};
    for (size_t round = 0; round < scaled(60, 1000); round++) {
        twin_gl_step(&twins[0]);
        twin_gl_step(&twins[1]);
        twins_acquire(twins, 2);
        twin_cl_step(&twins[round % 2]);
        if (round % 20 < 2)
            slow_step_on(&twins[1 - round % 2], queue);
        twins_release(twins, 2);
    }
    twin_finish(&twins[0]);
    twin_finish(&twins[1]);
    rig_close(&rig);
}

TOPIC(queues, TEST_CREATED_AND_WRAPPED(on_another_queue),
      TEST_CREATED_AND_WRAPPED(on_an_out_of_order_queue),
      TEST_CREATED_AND_WRAPPED(events_order_a_third_queue),
      TEST_CREATED_AND_WRAPPED(an_acquire_follows_its_wait_list),
      TEST(one_release_follows_two_queues),
      TEST_CREATED_AND_WRAPPED(a_user_event_is_set_by_another_thread), TEST(a_context_is_adopted),
      TEST(an_out_of_order_queue_is_adopted));
