// Statistics, the trace, and the way that the host waits.
#include "models.h"
#include "picture.h"
#include "suite.h"

#include <stdlib.h>
#include <string.h>

#ifdef HAVE_CJSON
#include <cJSON.h>
#endif

static clgl_stats take_stats(const struct rig *rig)
{
    clgl_stats stats;
    OK(clgl_get_stats(rig->bridge, &stats));
    clgl_reset_stats(rig->bridge);
    return stats;
}

static void setting_up_is_not_counted(UNUSED void **state)
{
    check_round_trip(&suite.rig, CREATED);
    take_stats(&suite.rig);
    struct twin twin = twin_create(&suite.rig, CREATED, 5000);
    struct picture picture = picture_create(&suite.rig, GL_RGBA8, odd_plane);
    twin_resize(&twin, 9000);
    clgl_stats stats = take_stats(&suite.rig);
    require_same_bytes(&stats, &(clgl_stats){0}, sizeof stats, "in the totals");
    picture_destroy(&picture);
    twin_destroy(&twin);
}

static void a_list_or_a_slot_counts_once(UNUSED void **state)
{
    struct twin twins[] = {twin_create(&suite.rig, CREATED, 64),
                           twin_create(&suite.rig, WRAPPED, 64)};
    struct reel reel;
    reel_open(&reel, &suite.rig, 3, CLGL_READ_WRITE);
    take_stats(&suite.rig);

    uint64_t start = now_ns();
    twins_acquire(twins, 2);
    GIVES(CLGL_ERROR_ALREADY_ACQUIRED, clgl_acquire(suite.rig.bridge, &twins[0].use, 1));
    twin_release(&twins[0]);
    twin_release(&twins[1]);
    uint64_t elapsed = now_ns() - start;
    clgl_stats stats = take_stats(&suite.rig);
    assert_int_equal(stats.acquires, 1);
    assert_int_equal(stats.releases, 2);
    assert_in_range(stats.handoff_ns, 1, elapsed);
    assert_in_range(stats.host_wait_ns, 0, stats.handoff_ns);

    for (int frame = 0; frame < 7; frame++) {
        reel_fill(&reel, false);
        reel_draw(&reel, false);
    }
    stats = take_stats(&suite.rig);
    assert_int_equal(stats.acquires, 7);
    assert_int_equal(stats.releases, 7);
    reel_close(&reel);
    twin_destroy(&twins[0]);
    twin_destroy(&twins[1]);
}

static void only_what_the_use_needs_is_copied(void **state)
{
    enum {
        SIZE = 1200
    };
    struct twin twin = twin_create(&suite.rig, ARGUMENT(enum origin), 100000);
    clgl_route route = clgl_object_route(twin.object);
    for (clgl_access access = CLGL_READ_WRITE; access <= CLGL_OVERWRITE; access++) {
        take_stats(&suite.rig);
        twin_acquire(&twin, access, 4000, SIZE);
        twin_cl_step(&twin);
        twin_release(&twin);
        clgl_stats stats = take_stats(&suite.rig);
        size_t bytes = access == CLGL_READ_WRITE ? 2 * SIZE : SIZE;
        assert_int_equal(stats.host_copy_bytes, route == CLGL_ROUTE_COPY ? bytes : 0);
        assert_int_equal(stats.device_copy_bytes,
                         route == CLGL_ROUTE_EXTERNAL && twin.wrapped ? bytes : 0);
    }
    twin_finish(&twin);
}

static void a_created_texture_is_copied_only_on_copy(UNUSED void **state)
{
    struct picture picture = picture_create(&suite.rig, GL_RGBA8, odd_plane);
    bool copied = clgl_object_route(picture.object) == CLGL_ROUTE_COPY;
    take_stats(&suite.rig);
    picture_acquire(&picture, CLGL_OVERWRITE);
    picture_cl_write(&picture);
    picture_release(&picture);
    clgl_stats stats = take_stats(&suite.rig);
    assert_int_equal(stats.host_copy_bytes, copied ? clgl_size(picture.object) : 0);
    assert_int_equal(stats.device_copy_bytes, 0);
    picture_finish(&picture);
}

static void the_host_waits_only_on_finish(void **state)
{
    struct twin twin = twin_create(&suite.rig, ARGUMENT(enum origin), 1000);
    bool waits = clgl_object_sync(twin.object, CLGL_TO_GL) == CLGL_SYNC_FINISH ||
                 clgl_object_sync(twin.object, CLGL_TO_CL) == CLGL_SYNC_FINISH;
    take_stats(&suite.rig);
    for (int round = 0; round < 3; round++) {
        gl_delay();
        twins_acquire(&twin, 1);
        cl_delay(&suite.rig, 2);
        twin_cl_step(&twin);
        twin_release(&twin);
    }
    clgl_stats stats = take_stats(&suite.rig);
    assert_int_equal(stats.host_waits > 0, waits);
    assert_int_equal(stats.host_wait_ns > 0, waits);
    twin_finish(&twin);
}

// The bound is on CPU time, which a busy machine can only lower.
static void sleeping_frees_the_core(UNUSED void **state)
{
    struct rig rig;
    rig_open(&rig, &(clgl_params){.flags = CLGL_SLEEP_IN_WAITS});
    struct twin twin = twin_create(&rig, CREATED, 1000);
    struct watch watch = watch_open(&rig, 1000, 1);
    bool release_waits = clgl_object_sync(twin.object, CLGL_TO_GL) == CLGL_SYNC_FINISH;
    for (int round = 0; round < 20; round++)
        twin_round(&twin);

    twins_acquire(&twin, 1);
    watch_request(&watch, &twin, 0, 0);
    watch_drain(&watch);
    uint64_t start = now_ns(), start_cpu = thread_cpu_ns();
    struct gate *gate = gate_close(&rig, 150);
    twin_cl_step(&twin);
    watch_request(&watch, &twin, 0, 0);
    if (release_waits)
        twin_release(&twin);
    watch_drain(&watch);
    uint64_t elapsed = now_ns() - start, burnt = thread_cpu_ns() - start_cpu;
    assert_false(gate_open(gate));
    assert_in_range(burnt, 0, elapsed / 2);

    if (!release_waits)
        twin_release(&twin);
    watch_close(&watch);
    twin_finish(&twin);
    rig_close(&rig);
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
    struct rig rig;
    set_variable("CLGL_TRACE", scratch_path());
    rig_open(&rig, NULL);
    struct twin twin = twin_create(&rig, CREATED, 1000);
    for (int round = 0; round < ROUNDS; round++)
        twin_round(&twin);
    twin_finish(&twin);
    rig_close(&rig);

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
