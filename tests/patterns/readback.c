// Asynchronous readback, by whichever side has the buffer.
#include "models.h"
#include "suite.h"

// Each request is followed by a step that would spoil it, were the copy made late.
static void results_come_in_order(void **state)
{
    enum {
        DEPTH = 6
    };
    struct twin twin = twin_create(&suite.rig, ARGUMENT(enum origin), 3001);
    struct watch watch = watch_open(&suite.rig, twin.size, DEPTH);
    for (size_t frame = 0; frame < scaled(40, 1000); frame++) {
        if (frame % 20 == 3)
            gl_delay();
        twin_gl_step(&twin);
        watch_request(&watch, &twin, frame % 7, frame % 3 * 333);
        twin_gl_step(&twin);

        twin_acquire(&twin, CLGL_READ_WRITE, 0, 0);
        if (frame % 20 == 7)
            cl_delay(&suite.rig, 1);
        twin_cl_step(&twin);
        watch_request(&watch, &twin, frame % 5, frame % 4 * 101);
        twin_cl_step(&twin);
        twin_release(&twin);

        while (watch_take(&watch, watch.requested - watch.taken > DEPTH - 2 ? CLGL_FOREVER : 0))
            continue;
    }
    watch_drain(&watch);
    watch_close(&watch);
    twin_finish(&twin);
}

// Nothing else flushes either side here.
static void polling_alone_brings_the_result(UNUSED void **state)
{
    struct twin twin = twin_create(&suite.rig, CREATED, 1000);
    struct watch watch = watch_open(&suite.rig, 1000, 1);
    for (int side = 0; side < 2; side++) {
        if (side)
            twin_acquire(&twin, CLGL_READ_WRITE, 0, 0);
        (side ? twin_cl_step : twin_gl_step)(&twin);
        watch_request(&watch, &twin, 0, 0);
        for (uint64_t deadline = now_ns() + PATIENCE; !watch_take(&watch, 0); sleep_ms(1))
            REQUIRE(now_ns() < deadline, "the result never came");
    }
    watch_close(&watch);
    twin_destroy(&twin);
}

static void it_adds_no_hand_off_and_no_wait(UNUSED void **state)
{
    struct twin in_gl = twin_create(&suite.rig, CREATED, 1000);
    struct twin in_cl = twin_create(&suite.rig, CREATED, 1000);
    struct watch watch = watch_open(&suite.rig, 1000, 0);
    twin_acquire(&in_cl, CLGL_READ_WRITE, 100, 500);
    clgl_reset_stats(suite.rig.bridge);

    struct gate *gate = gate_close(&suite.rig, 5000);
    twin_cl_step(&in_cl);
    watch_request(&watch, &in_cl, 101, 499);
    watch_request(&watch, &in_gl, 0, 0);
    // The second result may be there, but must not overtake the first.
    bool came_early = watch_take(&watch, 0);
    clgl_stats stats;
    OK(clgl_get_stats(suite.rig.bridge, &stats));
    came_early = came_early || watch_take(&watch, 2 * MILLISECOND);
    assert_true(gate_open(gate));
    assert_false(came_early);
    assert_int_equal(stats.acquires + stats.releases + stats.host_waits, 0);

    watch_drain(&watch);
    OK(clgl_get_stats(suite.rig.bridge, &stats));
    assert_int_equal(stats.host_copy_bytes, 499 + 1000);
    watch_close(&watch);
    twin_destroy(&in_gl);
    twin_destroy(&in_cl);
}

static void full_and_empty(UNUSED void **state)
{
    struct twin twin = twin_create(&suite.rig, CREATED, 100);
    struct watch watch = watch_open(&suite.rig, 100, 0);
    clgl_readback_result result;
    for (int lap = 0; lap < 2; lap++) {
        GIVES(CLGL_NOT_READY, clgl_readback_take(watch.readback, 0, &result));
        GIVES(CLGL_ERROR_EMPTY, clgl_readback_take(watch.readback, CLGL_FOREVER, &result));
        for (size_t i = 0; i < 8; i++)
            watch_request(&watch, &twin, i, 1 + i);
        GIVES(CLGL_ERROR_FULL, clgl_readback_request(watch.readback, twin.object, 0, 0, 0));
        watch_take(&watch, CLGL_FOREVER);
        watch_request(&watch, &twin, 0, 0);
        watch_drain(&watch);
    }
    watch_close(&watch);
    twin_destroy(&twin);
}

static void a_result_outlasts_new_requests(UNUSED void **state)
{
    struct twin first = twin_create(&suite.rig, CREATED, 500);
    struct twin second = twin_create(&suite.rig, CREATED, 500);
    struct watch watch = watch_open(&suite.rig, 500, 1);
    clgl_readback_result result;
    OK(clgl_readback_request(watch.readback, first.object, 0, 0, 0));
    OK(clgl_readback_take(watch.readback, CLGL_FOREVER, &result));
    watch_request(&watch, &second, 0, 0);
    glFinish();
    require_same_bytes(result.data, first.bytes, 500, "in the earlier result");

    // Nor does a request need its buffer any longer.
    twin_destroy(&second);
    watch_drain(&watch);
    watch_close(&watch);
    twin_destroy(&first);
}

static void of_the_slots_of_a_ring(UNUSED void **state)
{
    struct reel reel;
    reel_open(&reel, &suite.rig, 2, CLGL_READ_WRITE);
    struct watch watch = watch_open(&suite.rig, reel.desc.object.size, 2);
    for (int i = 0; i < 2; i++) {
        reel_fill(&reel, false);
        reel_draw(&reel, false);
    }
    clgl_slot slot;
    OK(clgl_ring_begin_fill(reel.ring, 0, &slot));
    twin_cl_step(&reel.slots[slot.index]);
    watch_request(&watch, &reel.slots[slot.index], 0, 0);
    OK(clgl_ring_end_fill(reel.ring));
    OK(clgl_ring_begin_draw(reel.ring, 0, &slot));
    watch_request(&watch, &reel.slots[slot.index], 3, 0);
    OK(clgl_ring_end_draw(reel.ring));
    watch_drain(&watch);
    watch_close(&watch);
    reel_close(&reel);
}

static void bad_requests(UNUSED void **state)
{
    clgl_bridge *bridge = suite.rig.bridge;
    struct twin twin = twin_create(&suite.rig, WRAPPED, 1000);
    struct watch watch = watch_open(&suite.rig, 500, 2);
    clgl_readback *readback = watch.readback, *none = readback;
    GIVES(CLGL_ERROR_ZERO_SIZE, clgl_create_readback(bridge, 0, 1, &none));
    assert_null(none);
    GIVES(CLGL_ERROR_INVALID_ARGUMENT, clgl_create_readback(bridge, 4, 4097, &none));
    GIVES(CLGL_ERROR_TOO_LARGE, clgl_create_readback(bridge, SIZE_MAX / 2, 8, &none));

    GIVES(CLGL_ERROR_NULL_ARGUMENT, clgl_readback_request(readback, NULL, 0, 4, 0));
    GIVES(CLGL_ERROR_NULL_ARGUMENT, clgl_readback_take(readback, 0, NULL));
    GIVES(CLGL_ERROR_TOO_LARGE, clgl_readback_request(readback, twin.object, 0, 501, 0));
    GIVES(CLGL_ERROR_OUT_OF_RANGE, clgl_readback_request(readback, twin.object, 999, 2, 0));
    GIVES(CLGL_ERROR_OUT_OF_RANGE, clgl_readback_request(readback, twin.object, SIZE_MAX, 2, 0));

    twin_acquire(&twin, CLGL_READ, 100, 200);
    GIVES(CLGL_ERROR_OUT_OF_RANGE, clgl_readback_request(readback, twin.object, 99, 10, 0));
    GIVES(CLGL_ERROR_OUT_OF_RANGE, clgl_readback_request(readback, twin.object, 295, 6, 0));
    twin_release(&twin);
    twin_respecify(&twin, 8);
    GIVES(CLGL_ERROR_RESPECIFIED, clgl_readback_request(readback, twin.object, 100, 4, 0));

    assert_false(watch_take(&watch, 0));
    watch_close(&watch);
    twin_destroy(&twin);
}

TOPIC(readback, TEST_CREATED_AND_WRAPPED(results_come_in_order),
      TEST(polling_alone_brings_the_result), TEST(it_adds_no_hand_off_and_no_wait),
      TEST(full_and_empty), TEST(a_result_outlasts_new_requests), TEST(of_the_slots_of_a_ring),
      TEST(bad_requests));
