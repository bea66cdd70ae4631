// Statistics, the trace, and the way that the host waits.
#include "checked_image.h"
#include "checked_patterns.h"
#include "suite.h"

#include <stdlib.h>
#include <string.h>

#ifdef HAVE_CJSON
#include <cJSON.h>
#endif

static clgl_stats take_stats(const struct cl_side *cl)
{
    clgl_stats stats;
    OK(clgl_get_stats(cl->bridge, &stats));
    clgl_reset_stats(cl->bridge);
    return stats;
}

static void setting_up_is_not_counted(UNUSED void **state)
{
    check_round_trip(&suite.cl, CREATED);
    take_stats(&suite.cl);
    struct checked_buffer buffer = buffer_create(&suite.cl, CREATED, 5000);
    struct checked_image image = image_create(&suite.cl, GL_RGBA8, odd_plane);
    buffer_resize(&buffer, 9000);
    clgl_stats stats = take_stats(&suite.cl);
    require_same_bytes(&stats, &(clgl_stats){0}, sizeof stats, "in the totals");
    image_destroy(&image);
    buffer_destroy(&buffer);
}

static void a_list_or_a_slot_counts_once(UNUSED void **state)
{
    struct checked_buffer buffers[] = {buffer_create(&suite.cl, CREATED, 64),
                                       buffer_create(&suite.cl, WRAPPED, 64)};
    struct checked_ring ring;
    checked_ring_open(&ring, &suite.cl, 3, CLGL_READ_WRITE);
    take_stats(&suite.cl);

    uint64_t start = now_ns();
    buffers_acquire(buffers, 2);
    GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_acquire(suite.cl.bridge, &buffers[0].use, 1));
    buffer_release(&buffers[0]);
    buffer_release(&buffers[1]);
    uint64_t elapsed = now_ns() - start;
    clgl_stats stats = take_stats(&suite.cl);
    assert_int_equal(stats.acquires, 1);
    assert_int_equal(stats.releases, 2);
    assert_in_range(stats.handoff_ns, 1, elapsed);
    assert_in_range(stats.host_wait_ns, 0, stats.handoff_ns);

    for (int frame = 0; frame < 7; frame++) {
        checked_ring_fill(&ring, false);
        checked_ring_draw(&ring, false);
    }
    stats = take_stats(&suite.cl);
    assert_int_equal(stats.acquires, 7);
    assert_int_equal(stats.releases, 7);
    checked_ring_close(&ring);
    buffer_destroy(&buffers[0]);
    buffer_destroy(&buffers[1]);
}

static void only_what_the_use_needs_is_copied(void **state)
{
    enum {
        SIZE = 1200
    };
    struct checked_buffer buffer = buffer_create(&suite.cl, ARGUMENT(enum origin), 100000);
    clgl_route route = clgl_object_route(buffer.object);
    for (clgl_access access = CLGL_READ_WRITE; access <= CLGL_OVERWRITE; access++) {
        take_stats(&suite.cl);
        buffer_acquire(&buffer, access, 4000, SIZE);
        buffer_cl_step(&buffer);
        buffer_release(&buffer);
        clgl_stats stats = take_stats(&suite.cl);
        size_t bytes = access == CLGL_READ_WRITE ? 2 * SIZE : SIZE;
        assert_int_equal(stats.host_copy_bytes, route == CLGL_ROUTE_COPY ? bytes : 0);
        assert_int_equal(stats.device_copy_bytes,
                         route == CLGL_ROUTE_EXTERNAL && buffer.wrapped ? bytes : 0);
    }
    buffer_finish(&buffer);
}

static void a_created_texture_is_copied_only_on_copy(UNUSED void **state)
{
    struct checked_image image = image_create(&suite.cl, GL_RGBA8, odd_plane);
    bool copied = clgl_object_route(image.object) == CLGL_ROUTE_COPY;
    take_stats(&suite.cl);
    image_acquire(&image, CLGL_OVERWRITE);
    image_cl_write(&image);
    image_release(&image);
    clgl_stats stats = take_stats(&suite.cl);
    assert_int_equal(stats.host_copy_bytes, copied ? clgl_size(image.object) : 0);
    assert_int_equal(stats.device_copy_bytes, 0);
    image_finish(&image);
}

static void the_host_waits_only_on_finish(void **state)
{
    struct checked_buffer buffer = buffer_create(&suite.cl, ARGUMENT(enum origin), 1000);
    bool waits = clgl_object_sync(buffer.object, CLGL_TO_GL) == CLGL_SYNC_FINISH ||
                 clgl_object_sync(buffer.object, CLGL_TO_CL) == CLGL_SYNC_FINISH;
    take_stats(&suite.cl);
    for (int round = 0; round < 3; round++) {
        gl_delay();
        buffers_acquire(&buffer, 1);
        cl_delay(&suite.cl, 2);
        buffer_cl_step(&buffer);
        buffer_release(&buffer);
    }
    clgl_stats stats = take_stats(&suite.cl);
    assert_int_equal(stats.host_waits > 0, waits);
    assert_int_equal(stats.host_wait_ns > 0, waits);
    buffer_finish(&buffer);
}

// The bound is on CPU time, which a busy machine can only lower.
static void sleeping_frees_the_core(UNUSED void **state)
{
    struct cl_side cl;
    cl_side_open(&cl, &(clgl_params){.flags = CLGL_SLEEP_IN_WAITS});
    struct checked_buffer buffer = buffer_create(&cl, CREATED, 1000);
    struct checked_readback readback = checked_readback_open(&cl, 1000, 1);
    bool release_waits = clgl_object_sync(buffer.object, CLGL_TO_GL) == CLGL_SYNC_FINISH;
    for (int round = 0; round < 20; round++)
        buffer_round(&buffer);

    buffers_acquire(&buffer, 1);
    checked_readback_request(&readback, &buffer, 0, 0);
    checked_readback_drain(&readback);
    uint64_t start = now_ns(), start_cpu = thread_cpu_ns();
    struct queue_block *block = block_queue(&cl, 150);
    buffer_cl_step(&buffer);
    checked_readback_request(&readback, &buffer, 0, 0);
    if (release_waits)
        buffer_release(&buffer);
    checked_readback_drain(&readback);
    uint64_t elapsed = now_ns() - start, burnt = thread_cpu_ns() - start_cpu;
    assert_false(unblock_queue(block));
    assert_in_range(burnt, 0, elapsed / 2);

    if (!release_waits)
        buffer_release(&buffer);
    checked_readback_close(&readback);
    buffer_finish(&buffer);
    cl_side_close(&cl);
}

#ifdef HAVE_CJSON
static size_t count_spans(const cJSON *events, const char *name)
{
    size_t count = 0;
    for (const cJSON *event = events->child; event; event = event->next) {
        const char *phase = cJSON_GetStringValue(cJSON_GetObjectItem(event, "ph"));
        const char *title = cJSON_GetStringValue(cJSON_GetObjectItem(event, "name"));
        REQUIRE(phase && title, "an event lacks its phase or its name");
        if (strcmp(phase, "X") != 0 || !strstr(title, name))
            continue;
        static const char *const numbers[] = {"ts", "dur", "pid", "tid"};
        for (size_t i = 0; i < COUNT(numbers); i++)
            assert_true(cJSON_GetNumberValue(cJSON_GetObjectItem(event, numbers[i])) >= 0);
        count++;
    }
    return count;
}
#endif

static void the_trace_is_json(UNUSED void **state)
{
#ifdef HAVE_CJSON
    enum {
        ROUNDS = 25
    };
    struct cl_side cl;
    set_variable("CLGL_TRACE", scratch_path());
    cl_side_open(&cl, NULL);
    struct checked_buffer buffer = buffer_create(&cl, CREATED, 1000);
    for (int round = 0; round < ROUNDS; round++)
        buffer_round(&buffer);
    buffer_finish(&buffer);
    cl_side_close(&cl);

    char *text = take_file(scratch_path());
    cJSON *trace = cJSON_ParseWithOpts(text, NULL, true);
    REQUIRE(trace, "the trace is not JSON, from: %.60s", cJSON_GetErrorPtr());
    const cJSON *events = cJSON_IsArray(trace) ? trace : cJSON_GetObjectItem(trace, "traceEvents");
    REQUIRE(cJSON_IsArray(events), "the trace has no list of events");
    assert_true(count_spans(events, "acquire") >= ROUNDS);
    assert_true(count_spans(events, "release") >= ROUNDS);
    cJSON_Delete(trace);
    free(text);
#else
    skip_unless(false, "cJSON");
#endif
}

TOPIC(stats, TEST(setting_up_is_not_counted), TEST(a_list_or_a_slot_counts_once),
      TEST_CREATED_AND_WRAPPED(only_what_the_use_needs_is_copied),
      TEST(a_created_texture_is_copied_only_on_copy),
      TEST_CREATED_AND_WRAPPED(the_host_waits_only_on_finish), TEST(sleeping_frees_the_core),
      TEST(the_trace_is_json));
