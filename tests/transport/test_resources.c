// What the library allocates and holds, over many frames and many objects.
#include "app.h"

#include <string.h>
#include <sys/resource.h>

struct scene {
    struct item *items[4];
    struct ring in_order, newest;
    clgl_readback *readback;
};

static void run_frames(struct scene *scene, int count)
{
    struct item *buffer = scene->items[0];
    for (int frame = 0; frame < count; frame++) {
        round_trip(scene->items, COUNT(scene->items));
        OK(clgl_readback_request(scene->readback, buffer->object, 0, 64, 1));
        expect_readback(scene->readback, 1, buffer->model, 64);
        acquire(&scene->items[1], 1);
        acquire(&buffer, 1);
        OK(clgl_readback_request(scene->readback, buffer->object, 0, 64, 2));
        release(&buffer, 1);
        release(&scene->items[1], 1);
        expect_readback(scene->readback, 2, buffer->model, 64);
        ring_fill(&scene->in_order);
        ring_draw(&scene->in_order);
        ring_fill(&scene->newest);
        ring_draw(&scene->newest);
    }
}

static void a_steady_frame_allocates_nothing(void **state)
{
    app_open_method(state);
    struct scene scene = {
        .items = {item_new(CREATED_BUFFER), item_new(WRAPPED_BUFFER), item_new(CREATED_TEXTURE),
                  item_new(WRAPPED_RGB)},
        .in_order = ring_new(CREATED_BUFFER, 4, CLGL_RING_IN_ORDER, CLGL_OVERWRITE),
        .newest = ring_new(CREATED_TEXTURE, 3, CLGL_RING_NEWEST, CLGL_READ_WRITE),
    };
    OK(clgl_create_readback(bridge, 64, 0, &scene.readback));
    ring_fill(&scene.in_order);
    run_frames(&scene, 20);
    driver_clear_record();
    run_frames(&scene, 200);
    assert_int_equal(driver_totals().allocations, 0);
    assert_int_equal(driver_totals().objects, 0);
    assert_in_range(driver_live(LIVE_CL_EVENT), 0, 32);
    assert_in_range(driver_live(LIVE_GL_SYNC), 0, 32);
    app_close();
}

static void creating_and_destroying_leaves_everything_flat(void **state)
{
    long settled[RESOURCES];
    app_open_method(state);
    for (int round = 0; round < 80; round++) {
        struct item *items[] = {item_new(CREATED_BUFFER), item_new(CREATED_TEXTURE)};
        struct ring ring = ring_new(CREATED_BUFFER, 2, CLGL_RING_IN_ORDER, CLGL_READ_WRITE);
        round_trip(items, COUNT(items));
        ring_fill(&ring);
        ring_fill(&ring);
        ring_draw(&ring);
        clgl_destroy_ring(ring.ring);
        clgl_destroy_object(items[0]->object);
        clgl_destroy_object(items[1]->object);
        for (int kind = 0; kind < RESOURCES; kind++) {
            const long live = driver_live((enum resource)kind);
            if (round < 10)
                settled[kind] = round && settled[kind] > live ? settled[kind] : live;
            REQUIRE(live <= settled[kind], "round %d holds %s", round, driver_leaks(RESOURCES));
        }
    }
    app_close();
}

// No poll ever tells the library that a wait is over, so it must know from the order alone.
static void semaphores_stay_few_while_the_devices_lag(void **state)
{
    (void)state;
    app_open_index(EXTERNAL_SEMAPHORE);
    struct item *items[8];
    for (size_t i = 0; i < COUNT(items); i++)
        items[i] = item_new(CREATED_BUFFER);
    struct ring ring = ring_new(CREATED_BUFFER, 4, CLGL_RING_IN_ORDER, CLGL_READ_WRITE);
    ring_fill(&ring);
    driver_set_busy(true);
    driver_clear_record();
    for (int frame = 0; frame < 300; frame++) {
        for (size_t i = 0; i < COUNT(items); i++)
            acquire(&items[i], 1);
        for (size_t i = 0; i < COUNT(items); i++)
            release(&items[i], 1);
        ring_fill(&ring);
        ring_draw(&ring);
    }
    assert_int_equal(driver_totals().host_waits, 0);
    assert_in_range(driver_live(LIVE_CL_SEMAPHORE), 2, 32);
    driver_set_busy(false);
    app_close();
}

static void fences_go_once_the_devices_catch_up(void **state)
{
    (void)state;
    app_open_index(NATIVE_EVENT);
    struct item *item = item_new(CREATED_BUFFER);
    driver_set_busy(true);
    for (int frame = 0; frame < 900; frame++)
        round_trip(&item, 1);
    driver_set_busy(false);
    round_trip(&item, 1);
    assert_in_range(driver_live(LIVE_GL_SYNC), 0, 16);
    app_close();
}

static void external_and_native_keep_no_host_copy(void **state)
{
    const size_t size = 1 << 20;
    (void)state;
    for (int method = EXTERNAL_SEMAPHORE; method <= NATIVE_FINISH; method++) {
        clgl_object *buffer = NULL;
        clgl_object *texture = NULL;
        app_open_index(method);
        const size_t before = driver_host_memory();
        OK(clgl_create_buffer(bridge, size, NULL, &buffer));
        OK(clgl_create_texture(bridge, GL_RGBA8, 512, 512, 0, &texture));
        struct item *items[] = {item_adopt(buffer, size), item_adopt(texture, size),
                                item_new(LARGE_BUFFER)};
        round_trip(items, COUNT(items));
        assert_in_range(driver_host_memory() - before, 0, size / 16);
        app_close();
    }

    // The same measure does see the copy that this route needs.
    app_open_index(COPY_GPU);
    const size_t before = driver_host_memory();
    item_new(LARGE_BUFFER);
    assert_true(driver_host_memory() - before >= size);
    app_close();
}

// Returns the limit as it was.
static rlim_t limit_descriptors(rlim_t limit)
{
    struct rlimit old;
    getrlimit(RLIMIT_NOFILE, &old);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit, old.rlim_max}), 0);
    return old.rlim_cur;
}

static void ten_thousand_buffers_leave_half_of_the_descriptors(void **state)
{
    static clgl_use uses[10000];
    (void)state;
    const rlim_t usual = limit_descriptors(1024);
    app_open_index(EXTERNAL_SEMAPHORE);
    for (size_t i = 0; i < COUNT(uses); i++) {
        OK(clgl_create_buffer(bridge, sizeof i, &i, &uses[i].object));
        assert_int_equal(clgl_object_route(uses[i].object), CLGL_ROUTE_EXTERNAL);
    }
    assert_in_range(driver_live(LIVE_DESCRIPTOR), 1, 512);
    // NVIDIA's cost for a sub-buffer grows with its siblings, so the blocks must be many.
    assert_in_range(driver_live(LIVE_VK_MEMORY), 32 + (COUNT(uses) - 32) / 256, 128);

    OK(clgl_acquire(bridge, uses, COUNT(uses)));
    for (size_t i = 0; i < COUNT(uses); i += 97) {
        size_t seen = 0;
        clEnqueueReadBuffer(clgl_queue(bridge), clgl_mem(uses[i].object), CL_TRUE, 0, sizeof seen,
                            &seen, 0, NULL, NULL);
        assert_int_equal(seen, i);
    }
    OK(clgl_release(bridge, uses, COUNT(uses)));

    // And that of a barrier with every live buffer.
    driver_clear_record();
    for (size_t i = 0; i < COUNT(uses); i += 2)
        clgl_destroy_object(uses[i].object);
    assert_int_equal(driver_calls("glMemoryBarrier"), 0);
    app_close();
    limit_descriptors(usual);
}

static void small_buffers_leave_textures_their_memory(void **state)
{
    (void)state;
    const rlim_t usual = limit_descriptors(1024);
    app_open_index(EXTERNAL_SEMAPHORE);
    clgl_use use = {0};
    for (int i = 0; i < 25000; i++)
        OK(clgl_create_buffer(bridge, 16, NULL, &use.object));
    for (int i = 0; i < 95; i++)
        OK(clgl_create_texture(bridge, GL_RGBA8, 4, 4, 0, &use.object));
    OK(clgl_acquire(bridge, &use, 1));
    clgl_stats stats;
    OK(clgl_get_stats(bridge, &stats));
    assert_int_equal(stats.device_copy_bytes, 0);
    assert_in_range(driver_live(LIVE_DESCRIPTOR), 1, 256);
    app_close();
    limit_descriptors(usual);
}

// A pooled range is used again at once, by an object that must not race with the last one.
static void pooled_memory_is_reused_safely(void **state)
{
    struct item *items[48];
    (void)state;
    app_open_index(EXTERNAL_SEMAPHORE);
    for (size_t i = 0; i < COUNT(items); i++)
        items[i] = item_new(CREATED_BUFFER);
    const long allocations = driver_live(LIVE_VK_MEMORY);
    assert_true(allocations < (long)COUNT(items));
    for (size_t round = 0; round < 30; round++) {
        struct item **item = &items[COUNT(items) - 1 - round % 5];
        round_trip(items, COUNT(items));
        gl_step(*item);
        if (round % 2) {
            acquire(item, 1);
            cl_step(*item);
        }
        clgl_destroy_object((*item)->object);
        *item = item_new(round % 3 ? CREATED_BUFFER : WRAPPED_BUFFER);
    }
    assert_int_equal(driver_live(LIVE_VK_MEMORY), allocations);
    app_close();
}

// The application has no name for what the two objects share, so it cannot fence between them.
static void pooled_memory_is_reused_safely_by_another_context(void **state)
{
    static const int destroyers[] = {0, 1, NO_CONTEXT};
    (void)state;
    for (size_t i = 0; i < COUNT(destroyers); i++) {
        app_open_index(EXTERNAL_SEMAPHORE);
        for (int filler = 0; filler < 47; filler++)
            item_new(CREATED_BUFFER);
        struct item *item = item_new(CREATED_BUFFER);
        acquire(&item, 1);
        cl_step(item);
        release(&item, 1);
        if (destroyers[i] == 0)
            gl_step(item);
        driver_make_current(destroyers[i]);
        clgl_destroy_object(item->object);
        driver_make_current(1);
        item = item_new(CREATED_BUFFER);
        round_trip(&item, 1);
        driver_make_current(0);
        app_close();
    }
}

static void one_context_reuses_what_another_destroys(void **state)
{
    clgl_object *objects[60];
    (void)state;
    app_open_index(EXTERNAL_SEMAPHORE);
    for (size_t i = 0; i < COUNT(objects); i++)
        OK(clgl_create_buffer(bridge, 100000, NULL, &objects[i]));
    long settled = 0;
    for (size_t round = 0; round < 200; round++) {
        clgl_object **object = &objects[33 + round * 7 % 27];
        driver_make_current(0);
        clgl_destroy_object(*object);
        driver_make_current(1);
        OK(clgl_create_buffer(bridge, 100000, NULL, object));
        APP(glFinish());
        if (round == 1)
            settled = driver_live(LIVE_VK_MEMORY);
    }
    assert_in_range(driver_live(LIVE_VK_MEMORY), 1, settled);
    driver_make_current(0);
    app_close();
}

static void rings_destroyed_without_gl_give_their_semaphores_back(void **state)
{
    long settled = 0;
    (void)state;
    app_open_index(EXTERNAL_SEMAPHORE);
    for (int round = 0; round < 30; round++) {
        struct ring ring = ring_new(CREATED_BUFFER, 2, CLGL_RING_IN_ORDER, CLGL_READ_WRITE);
        ring_fill(&ring);
        ring_fill(&ring);
        driver_make_current(NO_CONTEXT);
        clgl_destroy_ring(ring.ring);
        driver_make_current(0);
        if (round == 9)
            settled = driver_live(LIVE_CL_SEMAPHORE);
    }
    assert_in_range(driver_live(LIVE_CL_SEMAPHORE), 1, settled);
    app_close();
}

// Each object holds the queue, so the fault comes at the first retain and then at a later one.
static void a_queue_that_cannot_be_retained_fails_the_hand_off(void **state)
{
    app_open_method(state);
    struct item *items[] = {item_new(CREATED_BUFFER), item_new(WRAPPED_BUFFER)};
    const clgl_use uses[] = {{.object = items[0]->object}, {.object = items[1]->object}};
    round_trip(items, COUNT(items));
    for (int releasing = 0; releasing < 2; releasing++) {
        const clgl_handoff_desc desc = {.queue = new_queue(0)};
        clgl_status status = CLGL_ERROR_CL;
        size_t refusals = 0;
        for (long fault = 0; status != CLGL_OK; fault++) {
            driver_clear_record();
            driver_fail_call(refusals < COUNT(uses) ? fault : -1);
            status = (releasing ? clgl_release_with : clgl_acquire_with)(bridge, uses, COUNT(uses),
                                                                         &desc);
            if (!driver_failed_call() || strcmp(driver_failed_call(), "clRetainCommandQueue") != 0)
                continue;
            assert_int_equal(status, CLGL_ERROR_OUT_OF_MEMORY);
            REQUIRE_TEXT(clgl_last_error(), "clRetainCommandQueue");
            assert_int_equal(driver_calls("glMemoryBarrier") + driver_totals().host_waits, 0);
            refusals++;
        }
        assert_int_equal(refusals, COUNT(uses));
        if (!releasing)
            cl_step_on(items[0], desc.queue, 0, 0);
    }
    expect_contents(items[0]);
    app_close();
}

static clgl_status create_on_copy(long fault)
{
    app_start(llvmpipe());
    driver_fail_call(fault);
    return clgl_create(&(clgl_params){.route = CLGL_ROUTE_COPY}, &bridge);
}

static clgl_status check_copy(long fault)
{
    const char *reason = NULL;
    app_open(llvmpipe(), (clgl_params){0});
    driver_fail_call(fault);
    const clgl_status status = clgl_check_method(bridge, CLGL_ROUTE_COPY, CLGL_SYNC_AUTO, &reason);
    assert_int_equal(reason != NULL, status == CLGL_ERROR_UNAVAILABLE);
    return status;
}

static clgl_status fall_back_to_copy(long fault)
{
    clgl_object *object = NULL;
    app_open(amd(), (clgl_params){.route = CLGL_ROUTE_NATIVE});
    driver_fail_call(fault);
    return clgl_create_object(bridge, &(clgl_object_desc){.size = 64, .flags = CLGL_SUB_BUFFERS},
                              &object);
}

static void a_probe_of_copy_without_memory_says_so(void **state)
{
    static clgl_status (*const calls[])(long) = {create_on_copy, check_copy, fall_back_to_copy};
    (void)state;
    for (size_t i = 0; i < COUNT(calls); i++) {
        int lacks = 0;
        const char *failed = "";
        for (long fault = 0; failed; fault++) {
            const clgl_status status = calls[i](fault);
            failed = driver_failed_call();
            if (failed && status != CLGL_OK &&
                (!strcmp(failed, "clCreateBuffer") || !strcmp(failed, "glBufferData"))) {
                assert_int_equal(status, CLGL_ERROR_OUT_OF_MEMORY);
                lacks++;
            } else if (failed && !strcmp(failed, "glGenBuffers")) {
                assert_int_not_equal(status, CLGL_ERROR_OUT_OF_MEMORY);
            }
            app_close();
        }
        assert_true(lacks >= 2);
    }
}

int main(void)
{
    const struct CMUnitTest on_each[] = {
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(creating_and_destroying_leaves_everything_flat),
        cmocka_unit_test(a_queue_that_cannot_be_retained_fails_the_hand_off),
    };
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(semaphores_stay_few_while_the_devices_lag),
        cmocka_unit_test(fences_go_once_the_devices_catch_up),
        cmocka_unit_test(external_and_native_keep_no_host_copy),
        cmocka_unit_test(ten_thousand_buffers_leave_half_of_the_descriptors),
        cmocka_unit_test(small_buffers_leave_textures_their_memory),
        cmocka_unit_test(pooled_memory_is_reused_safely),
        cmocka_unit_test(pooled_memory_is_reused_safely_by_another_context),
        cmocka_unit_test(one_context_reuses_what_another_destroys),
        cmocka_unit_test(rings_destroyed_without_gl_give_their_semaphores_back),
        cmocka_unit_test(a_probe_of_copy_without_memory_says_so),
    };
    return run_on_every_method("steady state", on_each, COUNT(on_each)) +
           cmocka_run_group_tests_name("resources", tests, NULL, NULL);
}
