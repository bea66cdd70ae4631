// Choosing and forcing a method and a device, and what clgl tells about it. The suite's bridge
// must not be forced.
#include "suite.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool works(clgl_route route, clgl_sync sync)
{
    const char *reason = "stale";
    clgl_status status = clgl_check_method(suite.cl.bridge, route, sync, &reason);
    if (status == CLGL_OK) {
        assert_null(reason);
        return true;
    }
    GIVES(CLGL_ERROR_UNAVAILABLE, status);
    REQUIRE(reason && strlen(reason) > 10, "%s has no reason", clgl_route_name(route));
    return false;
}

static clgl_route best_route_with(clgl_sync sync)
{
    for (clgl_route route = CLGL_ROUTE_EXTERNAL; clgl_route_name(route); route++) {
        if (works(route, sync))
            return route;
    }
    return CLGL_ROUTE_AUTO;
}

static void refuse(clgl_status status, clgl_params params)
{
    clgl_bridge *bridge = suite.cl.bridge;
    GIVES(status, clgl_create(&params, &bridge));
    assert_null(bridge);
}

static void names_and_version(UNUSED void **state)
{
    static const char *const routes[] = {"auto", "external", "native", "mapped", "copy"};
    static const char *const syncs[] = {"auto", "semaphore", "event", "implicit", "finish"};
    for (size_t i = 0; i < COUNT(routes); i++) {
        assert_string_equal(clgl_route_name((clgl_route)i), routes[i]);
        assert_string_equal(clgl_sync_name((clgl_sync)i), syncs[i]);
    }
    assert_null(clgl_route_name((clgl_route)COUNT(routes)));
    assert_null(clgl_sync_name((clgl_sync)COUNT(syncs)));

    assert_string_equal(clgl_status_name(CLGL_OK), "CLGL_OK");
    assert_string_equal(clgl_status_name(CLGL_ERROR_DELETED), "CLGL_ERROR_DELETED");
    assert_string_equal(clgl_status_name((clgl_status)1000), "unknown");
    for (clgl_status status = CLGL_ERROR_NULL_ARGUMENT; status <= CLGL_ERROR_GL; status++) {
        REQUIRE_TEXT(clgl_status_name(status), "CLGL_ERROR_");
        assert_string_not_equal(clgl_status_name(status), clgl_status_name(status - 1));
    }

    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", CLGL_VERSION_MAJOR, CLGL_VERSION_MINOR,
             CLGL_VERSION_PATCH);
    assert_string_equal(clgl_version(), version);
}

// These would otherwise turn whole runs of the suite into skips.
static void what_any_machine_has_is_found(UNUSED void **state)
{
    assert_true(works(CLGL_ROUTE_COPY, CLGL_SYNC_FINISH));
    assert_true(works(CLGL_ROUTE_MAPPED, CLGL_SYNC_FINISH) || !gl_has(4, 4));
    assert_false(works(CLGL_ROUTE_COPY, CLGL_SYNC_SEMAPHORE));
    assert_false(works(CLGL_ROUTE_EXTERNAL, CLGL_SYNC_EVENT));
    assert_false(works(CLGL_ROUTE_MAPPED, CLGL_SYNC_IMPLICIT));
    GIVES(CLGL_ERROR_INVALID_ARGUMENT,
          clgl_check_method(suite.cl.bridge, (clgl_route)9, CLGL_SYNC_AUTO, NULL));
}

static void the_default_is_the_first_that_works(UNUSED void **state)
{
    clgl_route best = best_route_with(CLGL_SYNC_AUTO);
    clgl_sync sync = CLGL_SYNC_SEMAPHORE;
    while (!works(best, sync))
        sync++;
    assert_int_equal(clgl_default_route(suite.cl.bridge), best);
    assert_true(clgl_default_sync(suite.cl.bridge, CLGL_TO_CL) == sync ||
                clgl_default_sync(suite.cl.bridge, CLGL_TO_GL) == sync);

    for (enum origin origin = CREATED; origin <= WRAPPED; origin++) {
        struct checked_buffer buffer = buffer_create(&suite.cl, origin, 100);
        clgl_route taken = clgl_object_route(buffer.object);
        assert_int_equal(taken,
                         buffer.wrapped && best == CLGL_ROUTE_MAPPED ? CLGL_ROUTE_COPY : best);
        for (clgl_route route = CLGL_ROUTE_EXTERNAL; clgl_route_name(route); route++)
            assert_int_equal(clgl_object_reason(buffer.object, route) != NULL, route < taken);
        buffer_destroy(&buffer);
    }
}

static void require_method(const clgl_params *params, clgl_route route, clgl_sync sync)
{
    struct cl_side cl;
    cl_side_open_unforced(&cl, params);
    assert_int_equal(clgl_default_route(cl.bridge), route);
    assert_true(clgl_default_sync(cl.bridge, CLGL_TO_CL) == sync ||
                clgl_default_sync(cl.bridge, CLGL_TO_GL) == sync);

    // An object's own wish gives way, and a check does not.
    struct checked_buffer buffer = buffer_create_with(&cl, CREATED, 100, CLGL_ROUTE_MAPPED, 0);
    if (sync != CLGL_SYNC_FINISH || route == CLGL_ROUTE_COPY)
        assert_int_equal(clgl_object_route(buffer.object), route);
    assert_int_equal(clgl_check_method(cl.bridge, CLGL_ROUTE_MAPPED, 0, NULL) == CLGL_OK,
                     works(CLGL_ROUTE_MAPPED, CLGL_SYNC_AUTO));
    buffer_finish(&buffer);
    cl_side_close(&cl);
}

static void a_sync_alone_takes_the_best_route_that_has_it(UNUSED void **state)
{
    for (clgl_sync sync = CLGL_SYNC_SEMAPHORE; clgl_sync_name(sync); sync++) {
        set_case("%s", clgl_sync_name(sync));
        clgl_route route = best_route_with(sync);
        if (route == CLGL_ROUTE_AUTO)
            refuse(CLGL_ERROR_UNAVAILABLE, (clgl_params){.sync = sync});
        else
            require_method(&(clgl_params){.sync = sync}, route, sync);
    }
}

static void a_forced_choice_that_cannot_work_fails(UNUSED void **state)
{
    refuse(CLGL_ERROR_UNAVAILABLE,
           (clgl_params){.route = CLGL_ROUTE_COPY, .sync = CLGL_SYNC_SEMAPHORE});
    for (clgl_route route = CLGL_ROUTE_EXTERNAL; clgl_route_name(route); route++) {
        const char *reason = NULL;
        if (clgl_check_method(suite.cl.bridge, route, CLGL_SYNC_AUTO, &reason) == CLGL_OK)
            continue;
        refuse(CLGL_ERROR_UNAVAILABLE, (clgl_params){.route = route});
        REQUIRE_TEXT(clgl_last_error(), clgl_route_name(route));
        REQUIRE_TEXT(clgl_last_error(), reason);
    }
}

static void device_name(char *name, size_t size)
{
    CL(clGetDeviceInfo(clgl_device(suite.cl.bridge), CL_DEVICE_NAME, size, name, NULL));
}

static void the_environment_wins(UNUSED void **state)
{
    char name[256];
    device_name(name, sizeof name);
    set_variable("CLGL_ROUTE", "copy");
    set_variable("CLGL_SYNC", "finish");
    set_variable("CLGL_DEVICE", name);
    clgl_params params = {
        .route = CLGL_ROUTE_NATIVE, .sync = CLGL_SYNC_EVENT, .device_name = "no such device"};
    require_method(&params, CLGL_ROUTE_COPY, CLGL_SYNC_FINISH);
}

static void require_device(const char *name, cl_device_id device)
{
    clgl_device_choice choice;
    OK(clgl_choose_device(&(clgl_params){.device_name = name}, &choice));
    assert_ptr_equal(choice.device, device);
}

static void a_device_is_found_by_part_of_a_name(UNUSED void **state)
{
    set_variable("CLGL_DEVICE", NULL);
    char name[256];
    device_name(name, sizeof name);
    for (char *letter = name; *letter; letter++)
        *letter =
            (char)(isupper((unsigned char)*letter) ? tolower : toupper)((unsigned char)*letter);
    require_device(name + 1, clgl_device(suite.cl.bridge));

    clgl_device_choice choice;
    OK(clgl_choose_device(&(clgl_params){.device = clgl_device(suite.cl.bridge)}, &choice));
    CL(clGetPlatformInfo(choice.platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
    require_device(name, choice.device);

    clgl_params missing = {.device_name = "no such device"};
    GIVES(CLGL_ERROR_NO_DEVICE, clgl_choose_device(&missing, &choice));
    require_same_bytes(&choice, &(clgl_device_choice){0}, sizeof choice, "in the choice");
    refuse(CLGL_ERROR_NO_DEVICE, missing);
    REQUIRE_TEXT(clgl_last_error(), "no such device");
}

static void bad_parameters(UNUSED void **state)
{
    const clgl_status invalid = CLGL_ERROR_INVALID_ARGUMENT;
    refuse(invalid, (clgl_params){.route = (clgl_route)5});
    refuse(invalid, (clgl_params){.sync = (clgl_sync)5});
    refuse(invalid, (clgl_params){.flags = 1U << 20});
    refuse(invalid, (clgl_params){.reserved32 = 1});
    refuse(invalid, (clgl_params){.reserved[7] = 1});

    cl_device_id device = clgl_device(suite.cl.bridge);
    cl_int error = CL_SUCCESS;
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    CL(error);
    refuse(invalid, (clgl_params){.context = other, .queue = suite.cl.queue});
    CL(clReleaseContext(other));

    set_variable("CLGL_SYNC", "sometime");
    refuse(invalid, (clgl_params){0});
    REQUIRE_TEXT(clgl_last_error(), "CLGL_SYNC");
    REQUIRE_TEXT(clgl_last_error(), "semaphore");
    set_variable("CLGL_SYNC", NULL);
    set_variable("CLGL_ROUTE", "scenic");
    refuse(invalid, (clgl_params){0});
    REQUIRE_TEXT(clgl_last_error(), "scenic");
    REQUIRE_TEXT(clgl_last_error(), "mapped");
}

static void a_context_without_gl_sharing_is_adopted(UNUSED void **state)
{
    cl_device_id device = clgl_device(suite.cl.bridge);
    cl_int error = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    CL(error);
    struct cl_side cl;
    cl_side_open_unforced(&cl, &(clgl_params){.context = context});
    CL(clReleaseContext(context));
    GIVES(CLGL_ERROR_UNAVAILABLE,
          clgl_check_method(cl.bridge, CLGL_ROUTE_NATIVE, CLGL_SYNC_AUTO, NULL));
    check_round_trip(&cl, CREATED);
    check_round_trip(&cl, WRAPPED);
    cl_side_close(&cl);
}

// Asserts nothing until the output is back, so that a failure can be read.
static char *output_of_a_session(void)
{
    clgl_bridge *bridge = NULL;
    clgl_use use = {0};
    capture_begin();
    bool worked = clgl_create(NULL, &bridge) == CLGL_OK &&
                  clgl_create_buffer(bridge, 64, NULL, &use.object) == CLGL_OK &&
                  clgl_release(bridge, &use, 1) == CLGL_ERROR_NOT_ACQUIRED &&
                  clgl_acquire(bridge, &use, 1) == CLGL_OK;
    clgl_destroy(bridge);
    char *text = capture_end();
    REQUIRE(worked, "%s", clgl_last_error());
    return text;
}

static void nothing_is_printed_unasked(UNUSED void **state)
{
    set_variable("CLGL_LOG", NULL);
    char *text = output_of_a_session();
    assert_string_equal(text, "");
    free(text);
}

static void the_log_tells_what_was_passed_over(UNUSED void **state)
{
    set_variable("CLGL_LOG", "info");
    char *text = output_of_a_session(), name[256];
    device_name(name, sizeof name);
    REQUIRE_TEXT(text, name);
    REQUIRE_TEXT(text, clgl_route_name(clgl_default_route(suite.cl.bridge)));
    REQUIRE_TEXT(text, clgl_sync_name(clgl_default_sync(suite.cl.bridge, CLGL_TO_CL)));
    for (clgl_route route = CLGL_ROUTE_EXTERNAL; route < clgl_default_route(suite.cl.bridge);
         route++) {
        const char *reason = NULL;
        GIVES(CLGL_ERROR_UNAVAILABLE,
              clgl_check_method(suite.cl.bridge, route, CLGL_SYNC_AUTO, &reason));
        REQUIRE_TEXT(text, reason);
    }
    free(text);
}

static void the_build_log_is_in_the_error(UNUSED void **state)
{
    static const char source[] = "kernel void k(global int *out) { *out = not_declared_here; }";
    cl_program program = (cl_program)&program;
    GIVES(CLGL_ERROR_BUILD, clgl_build_program(suite.cl.bridge, source, NULL, &program));
    assert_null(program);
    REQUIRE_TEXT(clgl_last_error(), "not_declared_here");

    OK(clgl_build_program(suite.cl.bridge, source, "-Dnot_declared_here=1", &program));
    CL(clReleaseKernel(cl_kernel_of(program, "k")));
    CL(clReleaseProgram(program));
    REQUIRE_TEXT(clgl_last_error(), "not_declared_here");
}

TOPIC(choice, TEST(names_and_version), TEST(what_any_machine_has_is_found),
      TEST(the_default_is_the_first_that_works),
      TEST(a_sync_alone_takes_the_best_route_that_has_it),
      TEST(a_forced_choice_that_cannot_work_fails), TEST(the_environment_wins),
      TEST(a_device_is_found_by_part_of_a_name), TEST(bad_parameters),
      TEST(a_context_without_gl_sharing_is_adopted), TEST(nothing_is_printed_unasked),
      TEST(the_log_tells_what_was_passed_over), TEST(the_build_log_is_in_the_error));
