// A driver's leak in hand-offs has an end. The count is the process's, so this is one long test.
#include "app.h"

// Counts as a driver's call with a list of so many handles would: real rounds would take hours.
void clgli_leak_list(size_t length);

enum {
    LIMIT = 256 << 20,
    SHORT_OF_IT = 64 << 10,
};

static size_t leaking_calls_in_a_round(struct item *item)
{
    driver_clear_record();
    OK(clgl_acquire(bridge, &(clgl_use){.object = item->object}, 1));
    OK(clgl_release(bridge, &(clgl_use){.object = item->object}, 1));
    return driver_calls("clEnqueueWaitSemaphoresKHR") +
           driver_calls("clEnqueueSignalSemaphoresKHR") +
           driver_calls("clEnqueueAcquireExternalMemObjectsKHR") +
           driver_calls("clEnqueueReleaseExternalMemObjectsKHR");
}

static void the_default_leaves_semaphores_at_the_limit(void **state)
{
    (void)state;
    app_open(nvidia_580(), (clgl_params){0});
    struct item *buffer = item_new(CREATED_BUFFER), *texture = item_new(CREATED_TEXTURE);
    struct ring ring = ring_new(CREATED_BUFFER, 3, CLGL_RING_IN_ORDER, CLGL_READ_WRITE);
    ring_fill(&ring);
    assert_int_equal(leaking_calls_in_a_round(texture), 4);

    // A round loses 64 bytes, and setting up has lost a few rounds' worth.
    clgli_leak_list((LIMIT - SHORT_OF_IT) / sizeof(void *));
    size_t rounds = 0;
    while (clgl_object_sync(buffer->object, CLGL_TO_CL) == CLGL_SYNC_SEMAPHORE &&
           ++rounds <= SHORT_OF_IT / 64)
        round_trip(&buffer, 1);
    assert_in_range(rounds, SHORT_OF_IT / 64 - 24, SHORT_OF_IT / 64);

    assert_int_equal(clgl_default_sync(bridge, CLGL_TO_GL), CLGL_SYNC_FINISH);
    assert_int_equal(leaking_calls_in_a_round(buffer), 0);
    assert_int_equal(leaking_calls_in_a_round(texture), 0);
    for (int frame = 0; frame < 8; frame++) {
        round_trip(&buffer, 1);
        ring_fill(&ring);
        ring_draw(&ring);
    }
    app_close();

    const char *reason = NULL;
    app_open(nvidia_580(), (clgl_params){0});
    assert_int_equal(clgl_default_sync(bridge, CLGL_TO_CL), CLGL_SYNC_FINISH);
    clgl_check_method(bridge, CLGL_ROUTE_EXTERNAL, CLGL_SYNC_SEMAPHORE, &reason);
    REQUIRE_TEXT(reason, "leaks");
    app_close();

    app_open(nvidia_580(), (clgl_params){.sync = CLGL_SYNC_SEMAPHORE});
    assert_int_equal(leaking_calls_in_a_round(item_new(CREATED_TEXTURE)), 4);
    assert_int_equal(clgl_default_sync(bridge, CLGL_TO_GL), CLGL_SYNC_SEMAPHORE);
    app_close();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_leaves_semaphores_at_the_limit),
    };
    return cmocka_run_group_tests_name("leak", tests, NULL, NULL);
}
