// What must hold on every route and sync, where the driver sees each missing piece of ordering.
#include "app.h"

static void every_shape_crosses_in_one_list(void **state)
{
    struct item *items[SHAPES];
    app_open_method(state);
    for (int shape = 0; shape < SHAPES; shape++) {
        items[shape] = item_new((enum shape)shape);
        expect_contents(items[shape]);
    }
    for (int round = 0; round < 3; round++)
        round_trip(items, SHAPES);
    app_close();
}

static void acquires_and_releases_interleave(void **state)
{
    app_open_method(state);
    struct item *items[] = {item_new(CREATED_BUFFER), item_new(WRAPPED_BUFFER),
                            item_new(CREATED_TEXTURE)};
    for (int round = 0; round < 8; round++) {
        for (size_t i = 0; i < COUNT(items); i++) {
            gl_step(items[i]);
            acquire(&items[i], 1);
            cl_step(items[i]);
        }
        release(items, COUNT(items));

        acquire(items, COUNT(items));
        for (size_t i = COUNT(items); i-- > 0;) {
            cl_step(items[i]);
            release(&items[i], 1);
            expect_contents(items[i]);
        }
    }
    app_close();
}

static void promises_skip_no_wait(void **state)
{
    app_open_method(state);
    for (int shape = CREATED_BUFFER; shape <= LARGE_BUFFER; shape++) {
        struct item *item = item_new((enum shape)shape);
        for (int round = 0; round < 6; round++) {
            const clgl_use use = {.object = item->object,
                                  .access = (clgl_access)(round % 3),
                                  .offset = 3,
                                  .size = item->size - 10};
            gl_step(item);
            OK(clgl_acquire(bridge, &use, 1));
            if (use.access == CLGL_OVERWRITE)
                cl_overwrite(item, use.offset, use.size);
            else if (use.access == CLGL_READ_WRITE)
                cl_step_on(item, clgl_queue(bridge), use.offset, use.size);
            OK(clgl_release(bridge, &use, 1));
            expect_contents(item);
        }
    }
    app_close();
}

// Each step takes the next queue, so every pair of kinds meets.
static void other_queues_are_ordered(void **state)
{
    app_open_method(state);
    cl_command_queue queues[] = {clgl_queue(bridge), new_queue(0),
                                 new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
    struct item *items[] = {item_new(CREATED_BUFFER), item_new(WRAPPED_TEXTURE)};
    const clgl_use uses[] = {{.object = items[0]->object}, {.object = items[1]->object}};
    for (size_t round = 0; round < 18; round++) {
        const clgl_handoff_desc in = {.queue = queues[round % 3]};
        const clgl_handoff_desc out = {.queue = queues[round / 3 % 3]};
        gl_step(items[0]);
        gl_step(items[1]);
        OK(clgl_acquire_with(bridge, uses, 2, &in));
        cl_step_on(items[0], in.queue, 0, 0);
        cl_step_on(items[1], in.queue, 0, 0);
        OK(clgl_release_with(bridge, uses, 2, &out));
        expect_contents(items[0]);
        expect_contents(items[1]);
    }
    app_close();
}

static void wait_lists_and_events_carry_the_order(void **state)
{
    app_open_method(state);
    cl_command_queue worker = new_queue(0);
    struct item *item = item_new(CREATED_BUFFER);
    const clgl_use use = {.object = item->object};
    cl_event events[4];
    APP(clEnqueueMarkerWithWaitList(worker, 0, NULL, &events[0]), clFlush(worker));
    gl_step(item);
    clgl_handoff_desc desc = {.wait_list = &events[0], .wait_count = 1, .event = &events[1]};
    OK(clgl_acquire_with(bridge, &use, 1, &desc));
    assert_true(driver_event_follows(events[1], events[0]));

    APP(clFlush(clgl_queue(bridge)), clEnqueueBarrierWithWaitList(worker, 1, &events[1], NULL));
    cl_step_on(item, worker, 0, 0);
    APP(clEnqueueMarkerWithWaitList(worker, 0, NULL, &events[2]), clFlush(worker));
    desc = (clgl_handoff_desc){.wait_list = &events[2], .wait_count = 1, .event = &events[3]};
    OK(clgl_release_with(bridge, &use, 1, &desc));
    assert_true(driver_event_follows(events[3], events[2]));
    expect_contents(item);

    for (size_t i = 0; i < COUNT(events); i++)
        clReleaseEvent(events[i]);
    app_close();
}

static void an_adopted_out_of_order_queue_is_ordered(void **state)
{
    const struct method *method = app_open_method(state);
    const clgl_params params = {.route = method->route,
                                .sync = method->sync,
                                .queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
    clgl_destroy(bridge);
    OK(clgl_create(&params, &bridge));
    struct item *items[] = {item_new(CREATED_BUFFER), item_new(WRAPPED_BUFFER),
                            item_new(CREATED_TEXTURE), item_new(WRAPPED_TEXTURE)};
    struct ring ring = ring_new(CREATED_BUFFER, 3, CLGL_RING_IN_ORDER, CLGL_READ_WRITE);
    ring_fill(&ring);
    for (int round = 0; round < 8; round++) {
        round_trip(items, COUNT(items));
        ring_fill(&ring);
        ring_draw(&ring);
    }
    app_close();
}

// The application fences between its contexts, as GL asks.
static void two_contexts_take_turns(void **state)
{
    app_open_method(state);
    struct item *items[] = {item_new(CREATED_BUFFER), item_new(WRAPPED_TEXTURE)};
    for (int round = 0; round < 6; round++) {
        GLsync fence = NULL;
        APP(fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
        driver_make_current(1 - round % 2);
        APP(glWaitSync(fence, 0, GL_TIMEOUT_IGNORED), glDeleteSync(fence));
        round_trip(items, COUNT(items));
    }
    app_close();
}

static void rings_keep_their_order(void **state)
{
    app_open_method(state);
    for (int kind = 0; kind < 4; kind++) {
        struct ring ring =
            ring_new(kind & 1 ? CREATED_TEXTURE : CREATED_BUFFER, 4, CLGL_RING_IN_ORDER,
                     kind & 2 ? CLGL_OVERWRITE : CLGL_READ_WRITE);
        for (int ahead = 0; ahead < kind; ahead++)
            ring_fill(&ring);
        for (uint64_t frame = 0; frame < 12; frame++) {
            ring_fill(&ring);
            assert_int_equal(ring_draw(&ring).frame, frame);
        }
    }
    app_close();
}

// Slots are dropped undrawn, and drawn twice.
static void the_newest_slot_is_safe_at_any_pace(void **state)
{
    app_open_method(state);
    struct ring ring = ring_new(CREATED_BUFFER, 3, CLGL_RING_NEWEST, CLGL_READ_WRITE);
    uint64_t last = 0;
    for (int round = 1; round < 24; round++) {
        for (int fill = 0; fill < round % 4; fill++)
            ring_fill(&ring);
        for (int draw = 0; draw < round % 3; draw++) {
            uint64_t frame = ring_draw(&ring).frame;
            assert_true(frame >= last);
            last = frame;
        }
    }
    assert_true(last > 24);
    app_close();
}

// As on a compute thread. Waiting for GL stands in for the time between frames.
static void a_ring_is_filled_without_the_context(void **state)
{
    app_open_method(state);
    for (int mode = CLGL_RING_IN_ORDER; mode <= CLGL_RING_NEWEST; mode++) {
        struct ring ring = ring_new(CREATED_BUFFER, 4, (clgl_ring_mode)mode, CLGL_READ_WRITE);
        for (int frame = 0; frame < 40; frame++) {
            driver_make_current(NO_CONTEXT);
            ring_fill(&ring);
            driver_make_current(0);
            ring_draw(&ring);
            if (frame % 2)
                APP(glFinish());
        }
    }
    app_close();
}

static void a_respecified_buffer_never_reaches_cl(void **state)
{
    app_open_method(state);
    struct item *item = item_new(WRAPPED_BUFFER);
    round_trip(&item, 1);
    item->size /= 2;
    APP(glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)item->size, item->model, GL_STATIC_DRAW));
    driver_clear_record();
    assert_int_equal(clgl_acquire(bridge, &(clgl_use){.object = item->object}, 1),
                     CLGL_ERROR_RESPECIFIED);
    assert_string_equal(driver_sequence(), "");
    OK(clgl_refresh(item->object));
    round_trip(&item, 1);
    app_close();
}

static void readback_follows_the_side_that_wrote(void **state)
{
    clgl_readback *readback = NULL;
    app_open_method(state);
    struct item *item = item_new(CREATED_BUFFER);
    OK(clgl_create_readback(bridge, BUFFER_SIZE, 2, &readback));
    for (uint64_t frame = 0; frame < 8; frame += 2) {
        gl_step(item);
        OK(clgl_readback_request(readback, item->object, 4, 0, frame));
        expect_readback(readback, frame, item->model + 4, BUFFER_SIZE - 4);
        acquire(&item, 1);
        cl_step(item);
        OK(clgl_readback_request(readback, item->object, 0, 64, frame + 1));
        release(&item, 1);
        expect_readback(readback, frame + 1, item->model, 64);
    }
    app_close();
}

static void sleeping_waits_flush_what_they_poll(void **state)
{
    const struct method *method = *state;
    app_open(
        method->machine(),
        (clgl_params){.route = method->route, .sync = method->sync, .flags = CLGL_SLEEP_IN_WAITS});
    struct item *items[] = {item_new(CREATED_BUFFER), item_new(WRAPPED_TEXTURE)};
    round_trip(items, COUNT(items));
    round_trip(items, COUNT(items));
    app_close();
}

static void destroying_is_safe_with_work_in_flight(void **state)
{
    app_open_method(state);
    clgl_destroy_object(leave_work_in_flight()->object);
    app_close();
}

static void destroying_makes_no_gl_call_without_the_context(void **state)
{
    app_open_method(state);
    struct item *item = leave_work_in_flight();
    driver_make_current(NO_CONTEXT);
    clgl_destroy_object(item->object);
    app_close();
}

static void a_later_call_frees_what_needed_the_context(void **state)
{
    app_open_method(state);
    struct item *item = item_new(CREATED_BUFFER);
    struct item *other = item_new(CREATED_BUFFER);
    round_trip(&item, 1);
    const GLuint name = clgl_gl_name(item->object);
    driver_make_current(NO_CONTEXT);
    clgl_destroy_object(item->object);
    driver_make_current(0);
    round_trip(&other, 1);
    assert_false(glIsBuffer(name));
    app_close();
}

// The other syncs never wait on the host, and so cannot know.
static void a_release_that_waits_reports_failed_commands(void **state)
{
    (void)state;
    for (int method = 0; method < METHODS; method++) {
        if (methods[method].sync != CLGL_SYNC_FINISH)
            continue;
        app_open_index(method);
        struct item *item = item_new(CREATED_BUFFER);
        acquire(&item, 1);
        cl_step(item);
        driver_set_failing(clgl_queue(bridge), true);
        assert_int_equal(clgl_release(bridge, &(clgl_use){.object = item->object}, 1),
                         CLGL_ERROR_CL);
        REQUIRE_TEXT(clgl_last_error(), "a command on the queue failed");
        driver_set_failing(clgl_queue(bridge), false);
        release(&item, 1);
        expect_contents(item);
        app_close();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_crosses_in_one_list),
        cmocka_unit_test(acquires_and_releases_interleave),
        cmocka_unit_test(promises_skip_no_wait),
        cmocka_unit_test(other_queues_are_ordered),
        cmocka_unit_test(wait_lists_and_events_carry_the_order),
        cmocka_unit_test(an_adopted_out_of_order_queue_is_ordered),
        cmocka_unit_test(two_contexts_take_turns),
        cmocka_unit_test(rings_keep_their_order),
        cmocka_unit_test(the_newest_slot_is_safe_at_any_pace),
        cmocka_unit_test(a_ring_is_filled_without_the_context),
        cmocka_unit_test(a_respecified_buffer_never_reaches_cl),
        cmocka_unit_test(readback_follows_the_side_that_wrote),
        cmocka_unit_test(sleeping_waits_flush_what_they_poll),
        cmocka_unit_test(destroying_is_safe_with_work_in_flight),
        cmocka_unit_test(destroying_makes_no_gl_call_without_the_context),
        cmocka_unit_test(a_later_call_frees_what_needed_the_context),
    };
    const struct CMUnitTest once[] = {
        cmocka_unit_test(a_release_that_waits_reports_failed_commands),
    };
    return run_on_every_method("hand-offs", tests, COUNT(tests)) +
           cmocka_run_group_tests_name("failed work", once, NULL, NULL);
}
