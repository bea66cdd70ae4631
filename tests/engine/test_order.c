// Which calls a hand-off makes, in what order, and what it does not wait for.
#include "app.h"

static const struct {
    int method;
    const char *acquire, *release;
} orders[] = {
    {EXTERNAL_SEMAPHORE,
     "glMemoryBarrier glSignalSemaphoreEXT glFlush clEnqueueWaitSemaphoresKHR "
     "clEnqueueAcquireExternalMemObjectsKHR",
     "clEnqueueReleaseExternalMemObjectsKHR clEnqueueSignalSemaphoresKHR clFlush "
     "glWaitSemaphoreEXT"},
    {EXTERNAL_580, "glMemoryBarrier glSignalSemaphoreEXT glFlush clEnqueueWaitSemaphoresKHR",
     "clEnqueueSignalSemaphoresKHR clFlush glWaitSemaphoreEXT"},
    {EXTERNAL_FINISH,
     "glMemoryBarrier glSignalSemaphoreEXT glFlush glWaitSemaphoreEXT glFenceSync glFlush "
     "glClientWaitSync clEnqueueAcquireExternalMemObjectsKHR",
     "clEnqueueReleaseExternalMemObjectsKHR clEnqueueMarkerWithWaitList clFlush clWaitForEvents "
     "glSignalSemaphoreEXT glFlush glWaitSemaphoreEXT"},
    {NATIVE_EVENT,
     "glMemoryBarrier glFenceSync glFlush clCreateEventFromGLsyncKHR clEnqueueAcquireGLObjects",
     "clEnqueueReleaseGLObjects clFlush glCreateSyncFromCLeventARB glWaitSync"},
    {NATIVE_IMPLICIT, "glMemoryBarrier clEnqueueAcquireGLObjects",
     "clEnqueueReleaseGLObjects clFlush"},
    {NATIVE_FINISH,
     "glMemoryBarrier glFenceSync glFlush glClientWaitSync clEnqueueAcquireGLObjects",
     "clEnqueueReleaseGLObjects clFlush clWaitForEvents"},
};

static void expect_order(size_t order, struct item *const *items, size_t count)
{
    round_trip(items, count);
    gl_step(items[0]);
    driver_clear_record();
    acquire(items, count);
    assert_string_equal(driver_sequence(), orders[order].acquire);
    cl_step(items[0]);
    driver_clear_record();
    release(items, count);
    assert_string_equal(driver_sequence(), orders[order].release);
}

static void one_object_or_512_take_the_same_calls(void **state)
{
    static struct item *items[512];
    (void)state;
    for (size_t order = 0; order < COUNT(orders); order++) {
        app_open_index(orders[order].method);
        // On 580, only an image brings in the calls for external memory.
        const bool images = orders[order].method != EXTERNAL_580;
        for (size_t i = 0; i < COUNT(items); i++)
            items[i] = item_new(images && i % 64 == 1 ? CREATED_TEXTURE : CREATED_BUFFER);
        expect_order(order, items, 1);
        expect_order(order, items, COUNT(items));
        app_close();
    }
}

static void mixed_routes_synchronise_once_for_each_sync(void **state)
{
    struct item *items[16];
    (void)state;
    app_open(explicit_sharing(), (clgl_params){0});
    for (size_t i = 0; i < COUNT(items); i++) {
        const clgl_route route = (clgl_route)(CLGL_ROUTE_EXTERNAL + i % 4);
        items[i] = item_with(CREATED_BUFFER, route, 0);
        assert_int_equal(clgl_object_route(items[i]->object), route);
    }
    round_trip(items, COUNT(items));
    driver_clear_record();
    round_trip(items, COUNT(items));
    static const char *const once[] = {"glSignalSemaphoreEXT",       "clEnqueueWaitSemaphoresKHR",
                                       "glWaitSemaphoreEXT",         "clEnqueueSignalSemaphoresKHR",
                                       "clCreateEventFromGLsyncKHR", "glCreateSyncFromCLeventARB",
                                       "clEnqueueAcquireGLObjects",  "clEnqueueReleaseGLObjects"};
    for (size_t i = 0; i < COUNT(once); i++)
        REQUIRE(driver_calls(once[i]) == 1, "%s", driver_sequence());
    REQUIRE(driver_totals().host_waits == 2, "%s", driver_sequence());
    app_close();
}

static void expect_no_host_part(void)
{
    clgl_stats stats;
    OK(clgl_get_stats(bridge, &stats));
    REQUIRE(!driver_totals().host_waits && !stats.host_waits, "the host waited: %.500s",
            driver_sequence());
    assert_int_equal(driver_totals().host_bytes + stats.host_copy_bytes, 0);
}

static void the_host_neither_waits_nor_copies(void **state)
{
    static const int unblocking[] = {EXTERNAL_SEMAPHORE, NATIVE_EVENT, NATIVE_IMPLICIT};
    (void)state;
    for (size_t m = 0; m < COUNT(unblocking); m++) {
        struct item *items[SHAPES];
        size_t count = 0;
        app_open_index(unblocking[m]);
        for (int shape = 0; shape < SHAPES; shape++) {
            items[count] = item_new((enum shape)shape);
            if (clgl_object_route(items[count]->object) == methods[unblocking[m]].route)
                count++;
        }
        assert_true(count >= (unblocking[m] == EXTERNAL_SEMAPHORE ? SHAPES : SHAPES - 1));
        driver_set_busy(true);
        driver_clear_record();
        clgl_reset_stats(bridge);
        for (int round = 0; round < 6; round++)
            round_trip(items, count);
        expect_no_host_part();
        driver_set_busy(false);
        app_close();
    }
}

static void large_wrapped_buffers_cross_by_shader(void **state)
{
    (void)state;
    app_open_index(EXTERNAL_SEMAPHORE);
    struct item *item = item_new(LARGE_BUFFER);
    driver_clear_record();
    round_trip(&item, 1);
    assert_int_equal(driver_calls("glDispatchCompute"), 2);
    app_close();
}

static void a_ring_waits_only_for_its_slot(void **state)
{
    (void)state;
    for (int method = 0; method < METHODS; method++) {
        // The driver's own sync orders everything, and reading a staging buffer waits for GL.
        if (method == NATIVE_IMPLICIT || method == COPY_GL_3_3)
            continue;
        app_open_index(method);
        struct ring ring = ring_new(CREATED_BUFFER, 4, CLGL_RING_IN_ORDER, CLGL_READ_WRITE);
        ring_fill(&ring);
        ring_fill(&ring);
        driver_clear_record();
        clgl_reset_stats(bridge);
        for (int frame = 0; frame < 12; frame++) {
            ring_fill(&ring);
            REQUIRE(!frame || !driver_queue_follows_gl(clgl_queue(bridge)),
                    "on %s, a fill waits for the last draw", methods[method].name);
            ring_draw(&ring);
            REQUIRE(!driver_gl_follows_queue(clgl_queue(bridge)),
                    "on %s, a draw waits for the last fill", methods[method].name);
        }
        if (method == EXTERNAL_SEMAPHORE)
            expect_no_host_part();
        app_close();
    }
}

static void expect_one_copy_and_no_wait(clgl_readback *readback, struct item *item,
                                        const char *sequence)
{
    clgl_readback_result result;
    driver_set_busy(true);
    driver_clear_record();
    OK(clgl_readback_request(readback, item->object, 0, 64, 7));
    assert_int_equal(clgl_readback_take(readback, 0, &result), CLGL_NOT_READY);
    assert_string_equal(driver_sequence(), sequence);

    driver_set_busy(false);
    clgl_status status = CLGL_NOT_READY;
    for (int poll = 0; poll < 4 && status == CLGL_NOT_READY; poll++)
        status = clgl_readback_take(readback, 0, &result);
    assert_int_equal(status, CLGL_OK);
    assert_int_equal(driver_totals().host_waits, 0);
    driver_host_read(result.data, result.size);
    assert_memory_equal(result.data, item->model, 64);
}

static void readback_adds_no_switch_and_no_wait(void **state)
{
    (void)state;
    for (int method = 0; method < METHODS; method++) {
        clgl_readback *readback = NULL;
        app_open_index(method);
        struct item *item = item_new(CREATED_BUFFER);
        OK(clgl_create_readback(bridge, 64, 0, &readback));
        gl_step(item);
        expect_one_copy_and_no_wait(readback, item,
                                    &"glMemoryBarrier glCopyBufferSubData glFenceSync glFlush"
                                        [method == COPY_GL_3_3 ? sizeof "glMemoryBarrier" : 0]);
        acquire(&item, 1);
        cl_step(item);
        expect_one_copy_and_no_wait(readback, item, "clEnqueueReadBuffer clFlush");
        app_close();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_object_or_512_take_the_same_calls),
        cmocka_unit_test(mixed_routes_synchronise_once_for_each_sync),
        cmocka_unit_test(the_host_neither_waits_nor_copies),
        cmocka_unit_test(large_wrapped_buffers_cross_by_shader),
        cmocka_unit_test(a_ring_waits_only_for_its_slot),
        cmocka_unit_test(readback_adds_no_switch_and_no_wait),
    };
    return cmocka_run_group_tests_name("order of calls", tests, NULL, NULL);
}
