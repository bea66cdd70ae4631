// Fails each call that the library makes, one at a time. A scenario then runs to its end all the
// same: OK() repeats the call that the fault ended, every item is checked against its model, and
// nothing may leak or break a rule.
#include "app.h"

#include <stdlib.h>

static long fault_index;

// Calls from here on may be the one that fails.
static void arm(void)
{
    driver_fail_call(fault_index);
}

static bool survives(void (*scenario)(int method), int method)
{
    jmp_buf catcher;
    catch_failures(&catcher);
    if (setjmp(catcher)) {
        catch_failures(NULL);
        return false;
    }
    scenario(method);
    app_close();
    catch_failures(NULL);
    return true;
}

// Reports up to 20 faults that the scenario does not survive, and not just the first.
static void sweep(void **state, void (*scenario)(int method))
{
    const int method = (int)((const struct method *)*state - methods);
    int failures = 0;
    const char *failed = NULL;
    fault_index = 0;
    do {
        const bool survived = survives(scenario, method);
        failed = driver_failed_call();
        if (!survived)
            print_message("    after fault %ld, in %s\n", fault_index, failed ? failed : "no call");
        failures += !survived;
        fault_index++;
    } while (failed && failures < 20);
    print_message("%ld faults\n", fault_index - 1);
    assert_int_equal(failures, 0);
    assert_true(fault_index > 1);
}

#define SCENARIO(name)                                                                             \
    static void name##_scenario(int method);                                                       \
    static void name(void **state)                                                                 \
    {                                                                                              \
        sweep(state, name##_scenario);                                                             \
    }                                                                                              \
    static void name##_scenario(int method)

static void use_a_buffer(void)
{
    struct item *item = item_new(CREATED_BUFFER);
    round_trip(&item, 1);
}

// A fault while `event` is tried leads to `implicit`, which the driver must then really have.
static void start_conforming(int method)
{
    struct machine machine = methods[method].machine();
    machine.platforms[0].quirks &= ~(uint32_t)NO_IMPLICIT_SYNC;
    app_start(machine);
}

SCENARIO(creating_a_bridge)
{
    const clgl_params params = {.route = methods[method].route, .sync = methods[method].sync};
    start_conforming(method);
    arm();
    OK(clgl_create(&params, &bridge));
    use_a_buffer();
}

SCENARIO(adopting_and_checking_methods)
{
    clgl_device_choice choice;
    clgl_params params = {0};
    start_conforming(method);
    arm();
    OK(clgl_choose_device(NULL, &choice));
    APP(params.context = clCreateContext(choice.properties, 1, &choice.device, NULL, NULL, NULL),
        params.queue = clCreateCommandQueue(params.context, choice.device, 0, NULL));
    OK(clgl_create(&params, &bridge));
    clReleaseCommandQueue(params.queue);
    clReleaseContext(params.context);

    const char *reason = NULL;
    const clgl_status status =
        clgl_check_method(bridge, methods[method].route, methods[method].sync, &reason);
    REQUIRE(status == CLGL_OK || (driver_failed_call() && (!reason || *reason)),
            "the check gave no reason, or failed with no fault");
    use_a_buffer();
}

static void make_and_use(int method, enum shape first, enum shape last)
{
    struct item *items[SHAPES];
    size_t count = 0;
    app_open_index(method);
    arm();
    for (int shape = (int)first; shape <= (int)last; shape++)
        items[count++] = item_new((enum shape)shape);
    round_trip(items, count);
    round_trip(items, count);
    clgl_destroy_object(items[0]->object);
}

SCENARIO(making_buffers)
{
    make_and_use(method, CREATED_BUFFER, WRAPPED_BUFFER);
}

// Only `external` has the shader.
SCENARIO(copying_by_shader)
{
    app_open_index(method);
    struct item *item =
        item_new(methods[method].route == CLGL_ROUTE_EXTERNAL ? LARGE_BUFFER : WRAPPED_BUFFER);
    arm();
    round_trip(&item, 1);
}

SCENARIO(creating_images)
{
    make_and_use(method, CREATED_TEXTURE, CREATED_VOLUME);
}

SCENARIO(wrapping_images)
{
    make_and_use(method, WRAPPED_FLOATS, WRAPPED_RENDERBUFFER);
}

// Enough of them that `external` starts a pool, and that the hand-off's lists must grow.
SCENARIO(making_many_buffers)
{
    struct item *items[36];
    app_open_index(method);
    for (size_t i = 0; i < COUNT(items); i++) {
        if (i == 30)
            arm();
        items[i] = item_new(CREATED_BUFFER);
    }
    round_trip(items, COUNT(items));
}

SCENARIO(resizing_and_refreshing)
{
    app_open_index(method);
    struct item *items[] = {item_new(CREATED_BUFFER), item_new(CREATED_TEXTURE),
                            item_new(WRAPPED_BUFFER)};
    round_trip(items, COUNT(items));
    gl_step(items[0]);
    gl_step(items[1]);
    arm();
    items[0]->size += 100;
    OK(clgl_resize_buffer(items[0]->object, items[0]->size));
    items[1]->size *= 2;
    OK(clgl_resize_texture(items[1]->object, WIDTH, 2 * HEIGHT, 0));
    items[2]->size /= 2;
    APP(glBindBuffer(GL_ARRAY_BUFFER, clgl_gl_name(items[2]->object)),
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)items[2]->size, items[2]->model, GL_STATIC_DRAW));
    OK(clgl_refresh(items[2]->object));
    round_trip(items, COUNT(items));
}

// After a failure the application carries on with the side that still has the objects.
static void hand_over(struct item *const *items, const clgl_use *uses, size_t count)
{
    app_before();
    while (app_must_repeat(clgl_acquire(bridge, uses, count), "clgl_acquire", __FILE__, __LINE__)) {
        for (size_t i = 0; i < count; i++) {
            expect_contents(items[i]);
            gl_step(items[i]);
        }
        app_before();
    }
    do {
        for (size_t i = 0; i < count; i++)
            cl_step(items[i]);
        app_before();
    } while (
        app_must_repeat(clgl_release(bridge, uses, count), "clgl_release", __FILE__, __LINE__));
}

// With no route forced, so that one list has them all.
SCENARIO(carrying_on_after_a_hand_off)
{
    struct item *items[7];
    clgl_use uses[COUNT(items)];
    app_open(methods[method].machine(), (clgl_params){0});
    for (size_t i = 0; i < COUNT(items); i++) {
        items[i] = i < 4 ? item_with(CREATED_BUFFER, (clgl_route)(CLGL_ROUTE_EXTERNAL + i), 0)
                         : item_with(i == 4   ? WRAPPED_BUFFER
                                     : i == 5 ? WRAPPED_TEXTURE
                                              : CREATED_TEXTURE,
                                     methods[method].route, 0);
        uses[i] = (clgl_use){.object = items[i]->object};
        gl_step(items[i]);
    }
    arm();
    hand_over(items, uses, COUNT(items));
    hand_over(items, uses, COUNT(items));
    round_trip(items, COUNT(items));
}

SCENARIO(handing_off_on_other_queues)
{
    cl_event events[2];
    app_open_index(method);
    struct item *item = item_new(CREATED_BUFFER);
    const clgl_use use = {.object = item->object};
    const clgl_handoff_desc in = {.queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
                                  .event = &events[0]};
    const clgl_handoff_desc out = {new_queue(0), &events[0], 1, &events[1], {0}};
    arm();
    for (int round = 0; round < 2; round++) {
        gl_step(item);
        OK(clgl_acquire_with(bridge, &use, 1, &in));
        cl_step_on(item, in.queue, 0, 0);
        APP(clFlush(in.queue));
        OK(clgl_release_with(bridge, &use, 1, &out));
        expect_contents(item);
        clReleaseEvent(events[0]);
        clReleaseEvent(events[1]);
    }
}

static void run_ring(int method, enum shape shape, clgl_ring_mode mode)
{
    app_open_index(method);
    arm();
    struct ring ring = ring_new(shape, 3, mode, CLGL_READ_WRITE);
    ring_fill(&ring);
    for (uint64_t frame = 0; frame < 4; frame++) {
        ring_fill(&ring);
        const uint64_t drawn = ring_draw(&ring).frame;
        REQUIRE(mode == CLGL_RING_NEWEST || drawn == frame, "a frame was lost");
    }
    clgl_destroy_ring(ring.ring);
    use_a_buffer();
}

SCENARIO(a_ring_in_order)
{
    run_ring(method, CREATED_BUFFER, CLGL_RING_IN_ORDER);
}

SCENARIO(a_ring_of_the_newest)
{
    run_ring(method, CREATED_TEXTURE, CLGL_RING_NEWEST);
}

SCENARIO(reading_back)
{
    clgl_readback *readback = NULL;
    app_open_index(method);
    struct item *item = item_new(CREATED_BUFFER);
    arm();
    OK(clgl_create_readback(bridge, 2048, 2, &readback));
    for (uint64_t frame = 0; frame < 4; frame++) {
        if (frame == 2)
            acquire(&item, 1);
        (frame < 2 ? gl_step : cl_step)(item);
        OK(clgl_readback_request(readback, item->object, 0, 2048, frame));
        expect_readback(readback, frame, item->model, 2048);
    }
    OK(clgl_readback_request(readback, item->object, 0, 2048, 4));
    clgl_destroy_readback(readback);
    release(&item, 1);
    expect_contents(item);
}

SCENARIO(working_without_cl)
{
    clgl_readback *readback = NULL;
    app_start(methods[method].machine());
    arm();
    OK(clgl_create(&(clgl_params){.flags = CLGL_GL_ONLY}, &bridge));
    struct item *item = item_new(CREATED_BUFFER);
    expect_contents(item_new(CREATED_TEXTURE));
    OK(clgl_create_readback(bridge, BUFFER_SIZE, 1, &readback));
    gl_step(item);
    OK(clgl_readback_request(readback, item->object, 0, 0, 1));
    expect_readback(readback, 1, item->model, BUFFER_SIZE);
}

SCENARIO(debugging_and_sleeping)
{
    app_start(methods[method].machine());
    setenv("CLGL_DEBUG", "1", 1);
    OK(clgl_create(&(clgl_params){.route = methods[method].route,
                                  .sync = methods[method].sync,
                                  .flags = CLGL_SLEEP_IN_WAITS},
                   &bridge));
    struct item *items[] = {item_new(CREATED_BUFFER), item_new(CREATED_TEXTURE)};
    const clgl_use uses[] = {
        {.object = items[0]->object, .access = CLGL_OVERWRITE, .offset = 8, .size = 100},
        {.object = items[1]->object, .access = CLGL_OVERWRITE}};
    arm();
    OK(clgl_acquire(bridge, uses, COUNT(uses)));
    cl_overwrite(items[0], 8, 100);
    cl_overwrite(items[1], 0, 0);
    OK(clgl_release(bridge, uses, COUNT(uses)));
    round_trip(items, COUNT(items));
}

SCENARIO(timing_frames)
{
    app_start(methods[method].machine());
    OK(clgl_create(&(clgl_params){.route = methods[method].route,
                                  .sync = methods[method].sync,
                                  .flags = CLGL_PROFILING},
                   &bridge));
    struct item *item = item_new(WRAPPED_BUFFER);
    arm();
    for (int frame = 0; frame < 2; frame++) {
        OK(clgl_begin_timing(bridge));
        round_trip(&item, 1);
        OK(clgl_end_timing(bridge));
    }
}

SCENARIO(sharing_buffers_for_images)
{
    app_open_index(method);
    arm();
    struct item *items[] = {item_with(CREATED_BUFFER, CLGL_ROUTE_AUTO, CLGL_BUFFER_IMAGES),
                            item_with(WRAPPED_BUFFER, CLGL_ROUTE_AUTO, CLGL_BUFFER_IMAGES)};
    round_trip(items, COUNT(items));
}

SCENARIO(destroying_in_mid_frame)
{
    app_open_index(method);
    leave_work_in_flight();
    arm();
}

// The driver compiles nothing, so only the input is checked.
SCENARIO(building_and_reducing)
{
    cl_program program = NULL;
    app_open_index(method);
    struct item *items[] = {item_new(CREATED_BUFFER), item_new(CREATED_BUFFER)};
    const clgl_reduce_desc desc = {
        .input = items[0]->object, .count = BUFFER_SIZE / 4, .output = items[1]->object};
    arm();
    OK(clgl_build_program(bridge, "kernel void nothing(void) {}", NULL, &program));
    clReleaseProgram(program);
    gl_step(items[0]);
    if (method != COPY_GL_3_3)
        OK(clgl_reduce(bridge, &desc));
    acquire(items, 2);
    OK(clgl_reduce(bridge, &desc));
    release(items, 2);
    expect_contents(items[0]);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creating_a_bridge),
        cmocka_unit_test(adopting_and_checking_methods),
        cmocka_unit_test(making_buffers),
        cmocka_unit_test(copying_by_shader),
        cmocka_unit_test(creating_images),
        cmocka_unit_test(wrapping_images),
        cmocka_unit_test(making_many_buffers),
        cmocka_unit_test(resizing_and_refreshing),
        cmocka_unit_test(carrying_on_after_a_hand_off),
        cmocka_unit_test(handing_off_on_other_queues),
        cmocka_unit_test(a_ring_in_order),
        cmocka_unit_test(a_ring_of_the_newest),
        cmocka_unit_test(reading_back),
        cmocka_unit_test(working_without_cl),
        cmocka_unit_test(debugging_and_sleeping),
        cmocka_unit_test(timing_frames),
        cmocka_unit_test(sharing_buffers_for_images),
        cmocka_unit_test(destroying_in_mid_frame),
        cmocka_unit_test(building_and_reducing),
    };
    // One scenario can be picked by a pattern, such as "reading_back*".
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return run_on_every_method("faults", tests, COUNT(tests));
}
