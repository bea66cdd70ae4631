// A context with two devices, whose queues take turns with the objects.
#include "checked_image.h"
#include "checked_patterns.h"
#include "suite.h"

static void hand_over(struct cl_side *cl, clgl_use *uses, size_t count, bool acquire)
{
    cl_event event = NULL;
    const clgl_handoff_desc desc = {.queue = cl->queue, .event = &event};
    if (acquire)
        OK(clgl_acquire_with(cl->bridge, uses, count, &desc));
    else
        OK(clgl_release_with(cl->bridge, uses, count, &desc));
    CL(clReleaseEvent(event));
}

static void hand_offs_alternate_between_devices(void **state)
{
    cl_platform_id platform = NULL;
    cl_device_id devices[2];
    cl_uint count = 0;
    CL(clGetDeviceInfo(clgl_device(suite.cl.bridge), CL_DEVICE_PLATFORM, sizeof platform, &platform,
                       NULL));
    CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &count));
    skip_unless(count >= 2, "a platform with two devices");
    cl_int error = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 2, devices, NULL, NULL, &error);
    CL(error);
    struct cl_side cl;
    cl_side_open(&cl, &(clgl_params){.context = context, .device = devices[0]});
    cl_command_queue own = cl.queue;
    cl_command_queue queues[] = {cl_new_queue(context, devices[0], 0),
                                 cl_new_queue(context, devices[1], 0)};

    struct checked_buffer buffer = buffer_create(&cl, ARGUMENT(enum origin), 4096);
    struct checked_image image = image_wrap(&cl, GL_RGBA8, odd_plane);
    struct checked_readback readback = checked_readback_open(&cl, 64, 0);
    clgl_use uses[] = {buffer.use, {.object = image.object}};
    for (int round = 0; round < 8; round++) {
        cl.queue = queues[round % 2];
        buffer_gl_write(&buffer, 16, 1000);
        image_gl_write(&image);
        hand_over(&cl, uses, 2, true);
        buffer.acquired = true;
        cl_delay(&cl, 1);
        buffer_cl_step(&buffer);
        image_check_cl(&image);
        image_cl_write(&image);
        buffer_reduce(
            &buffer, &buffer,
            (clgl_reduce_desc){.op = CLGL_REDUCE_SUM, .type = CLGL_SCALAR_UINT, .count = 1024});
        checked_readback_request(&readback, &buffer, 0, 64);
        buffer_cl_step(&buffer);
        // Half of the time, the other device gives them back.
        cl.queue = queues[(round + round / 4) % 2];
        hand_over(&cl, uses, 2, false);
        buffer.acquired = false;
        buffer_check(&buffer);
        image_check(&image);
        checked_readback_drain(&readback);
    }
    cl.queue = own;
    checked_readback_close(&readback);
    image_destroy(&image);
    buffer_destroy(&buffer);
    cl_side_close(&cl);
    for (size_t i = 0; i < COUNT(queues); i++)
        CL(clReleaseCommandQueue(queues[i]));
    CL(clReleaseContext(context));
}

TOPIC(two_queues, TEST_CREATED_AND_WRAPPED(hand_offs_alternate_between_devices));
