// Asynchronous readback, by whichever side has the buffer.
#include "checked_patterns.h"
#include "suite.h"

// Each request is followed by a step that would spoil it, were the copy made late.
static void results_come_in_order(void **state)
{
    enum {
        DEPTH = 6
    };
    struct checked_buffer buffer = buffer_create(&suite.cl, ARGUMENT(enum origin), 3001);
    struct checked_readback readback = checked_readback_open(&suite.cl, buffer.size, DEPTH);
    for (size_t frame = 0; frame < scaled(40, 1000); frame++) {
        if (frame % 20 == 3)
            gl_delay();
        buffer_gl_step(&buffer);
        checked_readback_request(&readback, &buffer, frame % 7, frame % 3 * 333);
        buffer_gl_step(&buffer);

        buffer_acquire(&buffer, CLGL_READ_WRITE, 0, 0);
        if (frame % 20 == 7)
            cl_delay(&suite.cl, 1);
        buffer_cl_step(&buffer);
        checked_readback_request(&readback, &buffer, frame % 5, frame % 4 * 101);
        buffer_cl_step(&buffer);
        buffer_release(&buffer);

        while (checked_readback_take(
            &readback, readback.requested - readback.taken > DEPTH - 2 ? CLGL_FOREVER : 0))
            continue;
    }
    checked_readback_drain(&readback);
    checked_readback_close(&readback);
    buffer_finish(&buffer);
}

// Nothing else flushes either side here.
static void polling_alone_brings_the_result(UNUSED void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 1000);
    struct checked_readback readback = checked_readback_open(&suite.cl, 1000, 1);
    for (int side = 0; side < 2; side++) {
        if (side)
            buffer_acquire(&buffer, CLGL_READ_WRITE, 0, 0);
        (side ? buffer_cl_step : buffer_gl_step)(&buffer);
        checked_readback_request(&readback, &buffer, 0, 0);
        for (uint64_t deadline = now_ns() + LONG_TIMEOUT; !checked_readback_take(&readback, 0);
             sleep_ms(1))
            REQUIRE(now_ns() < deadline, "the result never came");
    }
    checked_readback_close(&readback);
    buffer_destroy(&buffer);
}

static void it_adds_no_hand_off_and_no_wait(UNUSED void **state)
{
    struct checked_buffer in_gl = buffer_create(&suite.cl, CREATED, 1000);
    struct checked_buffer in_cl = buffer_create(&suite.cl, CREATED, 1000);
    struct checked_readback readback = checked_readback_open(&suite.cl, 1000, 0);
    buffer_acquire(&in_cl, CLGL_READ_WRITE, 100, 500);
    clgl_reset_stats(suite.cl.bridge);

    struct queue_block *block = block_queue(&suite.cl, 5000);
    buffer_cl_step(&in_cl);
    checked_readback_request(&readback, &in_cl, 101, 499);
    checked_readback_request(&readback, &in_gl, 0, 0);
    // The second result may be there, but must not overtake the first.
    bool came_early = checked_readback_take(&readback, 0);
    clgl_stats stats;
    OK(clgl_get_stats(suite.cl.bridge, &stats));
    came_early = came_early || checked_readback_take(&readback, 2 * MILLISECOND);
    assert_true(unblock_queue(block));
    assert_false(came_early);
    assert_int_equal(stats.acquires + stats.releases + stats.host_waits, 0);

    checked_readback_drain(&readback);
    OK(clgl_get_stats(suite.cl.bridge, &stats));
    assert_int_equal(stats.host_copy_bytes, 499 + 1000);
    checked_readback_close(&readback);
    buffer_destroy(&in_gl);
    buffer_destroy(&in_cl);
}

static void full_and_empty(UNUSED void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 100);
    struct checked_readback readback = checked_readback_open(&suite.cl, 100, 0);
    clgl_readback_result result;
    for (int lap = 0; lap < 2; lap++) {
        GIVES(CLGL_NOT_READY, clgl_readback_take(readback.handle, 0, &result));
        GIVES(CLGL_ERROR_EMPTY, clgl_readback_take(readback.handle, CLGL_FOREVER, &result));
        for (size_t i = 0; i < 8; i++)
            checked_readback_request(&readback, &buffer, i, 1 + i);
        GIVES(CLGL_ERROR_FULL, clgl_readback_request(readback.handle, buffer.object, 0, 0, 0));
        checked_readback_take(&readback, CLGL_FOREVER);
        checked_readback_request(&readback, &buffer, 0, 0);
        checked_readback_drain(&readback);
    }
    checked_readback_close(&readback);
    buffer_destroy(&buffer);
}

static void a_result_outlasts_new_requests(UNUSED void **state)
{
    struct checked_buffer first = buffer_create(&suite.cl, CREATED, 500);
    struct checked_buffer second = buffer_create(&suite.cl, CREATED, 500);
    struct checked_readback readback = checked_readback_open(&suite.cl, 500, 1);
    clgl_readback_result result;
    OK(clgl_readback_request(readback.handle, first.object, 0, 0, 0));
    OK(clgl_readback_take(readback.handle, CLGL_FOREVER, &result));
    checked_readback_request(&readback, &second, 0, 0);
    glFinish();
    require_same_bytes(result.data, first.bytes, 500, "in the earlier result");

    // Nor does a request need its buffer any longer.
    buffer_destroy(&second);
    checked_readback_drain(&readback);
    checked_readback_close(&readback);
    buffer_destroy(&first);
}

static void of_the_slots_of_a_ring(UNUSED void **state)
{
    struct checked_ring ring;
    checked_ring_open(&ring, &suite.cl, 2, CLGL_READ_WRITE);
    struct checked_readback readback = checked_readback_open(&suite.cl, ring.desc.object.size, 2);
    for (int i = 0; i < 2; i++) {
        checked_ring_fill(&ring, false);
        checked_ring_draw(&ring, false);
    }
    clgl_slot slot;
    OK(clgl_ring_begin_fill(ring.handle, 0, &slot));
    buffer_cl_step(&ring.slots[slot.index]);
    checked_readback_request(&readback, &ring.slots[slot.index], 0, 0);
    OK(clgl_ring_end_fill(ring.handle));
    OK(clgl_ring_begin_draw(ring.handle, 0, &slot));
    checked_readback_request(&readback, &ring.slots[slot.index], 3, 0);
    OK(clgl_ring_end_draw(ring.handle));
    checked_readback_drain(&readback);
    checked_readback_close(&readback);
    checked_ring_close(&ring);
}

static void bad_requests(UNUSED void **state)
{
    clgl_bridge *bridge = suite.cl.bridge;
    struct checked_buffer buffer = buffer_create(&suite.cl, WRAPPED, 1000);
    struct checked_readback readback = checked_readback_open(&suite.cl, 500, 2);
    clgl_readback *handle = readback.handle, *none = handle;
    GIVES(CLGL_ERROR_ZERO_SIZE, clgl_create_readback(bridge, 0, 1, &none));
    assert_null(none);
    GIVES(CLGL_ERROR_INVALID_ARGUMENT, clgl_create_readback(bridge, 4, 4097, &none));
    GIVES(CLGL_ERROR_TOO_LARGE, clgl_create_readback(bridge, SIZE_MAX / 2, 8, &none));

    GIVES(CLGL_ERROR_NULL_ARGUMENT, clgl_readback_request(handle, NULL, 0, 4, 0));
    GIVES(CLGL_ERROR_NULL_ARGUMENT, clgl_readback_take(handle, 0, NULL));
    GIVES(CLGL_ERROR_TOO_LARGE, clgl_readback_request(handle, buffer.object, 0, 501, 0));
    GIVES(CLGL_ERROR_OUT_OF_RANGE, clgl_readback_request(handle, buffer.object, 999, 2, 0));
    GIVES(CLGL_ERROR_OUT_OF_RANGE, clgl_readback_request(handle, buffer.object, SIZE_MAX, 2, 0));

    buffer_acquire(&buffer, CLGL_READ, 100, 200);
    GIVES(CLGL_ERROR_OUT_OF_RANGE, clgl_readback_request(handle, buffer.object, 99, 10, 0));
    GIVES(CLGL_ERROR_OUT_OF_RANGE, clgl_readback_request(handle, buffer.object, 295, 6, 0));
    buffer_release(&buffer);
    buffer_respecify(&buffer, 8);
    GIVES(CLGL_ERROR_RESPECIFIED, clgl_readback_request(handle, buffer.object, 100, 4, 0));

    assert_false(checked_readback_take(&readback, 0));
    checked_readback_close(&readback);
    buffer_destroy(&buffer);
}

TOPIC(readback, TEST_CREATED_AND_WRAPPED(results_come_in_order),
      TEST(polling_alone_brings_the_result), TEST(it_adds_no_hand_off_and_no_wait),
      TEST(full_and_empty), TEST(a_result_outlasts_new_requests), TEST(of_the_slots_of_a_ring),
      TEST(bad_requests));
