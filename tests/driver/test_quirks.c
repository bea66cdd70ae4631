// Each driver's oddities: the bridge finds the best method that really works, and says why not
// the others.
#include "app.h"

static void expect_method(struct machine machine, clgl_route route, clgl_sync to_cl,
                          clgl_sync to_gl)
{
    app_open(machine, (clgl_params){0});
    struct item *items[] = {item_new(CREATED_BUFFER), item_new(WRAPPED_BUFFER),
                            item_new(CREATED_TEXTURE)};
    assert_string_equal(clgl_route_name(clgl_object_route(items[0]->object)),
                        clgl_route_name(route));
    assert_string_equal(clgl_sync_name(clgl_object_sync(items[0]->object, CLGL_TO_CL)),
                        clgl_sync_name(to_cl));
    assert_string_equal(clgl_sync_name(clgl_object_sync(items[0]->object, CLGL_TO_GL)),
                        clgl_sync_name(to_gl));
    for (int faster = CLGL_ROUTE_EXTERNAL; faster < (int)route; faster++)
        assert_non_null(clgl_object_reason(items[0]->object, (clgl_route)faster));
    for (int round = 0; round < 4; round++)
        round_trip(items, COUNT(items));
}

static void expect_reason(clgl_route route, clgl_sync sync, const char *part)
{
    const char *reason = NULL;
    assert_int_equal(clgl_check_method(bridge, route, sync, &reason), CLGL_ERROR_UNAVAILABLE);
    REQUIRE_TEXT(reason, part);
}

static void expect_mapped(struct machine machine, clgl_route passed_over, const char *reason)
{
    expect_method(machine, CLGL_ROUTE_MAPPED, CLGL_SYNC_FINISH, CLGL_SYNC_FINISH);
    expect_reason(passed_over, CLGL_SYNC_AUTO, reason);
    app_close();
}

static struct machine with_quirks(struct machine machine, uint32_t quirks)
{
    machine.platforms[0].quirks |= quirks;
    return machine;
}

static struct machine without_vulkan(struct machine machine)
{
    machine.vulkan = VULKAN_ABSENT;
    return machine;
}

static void nvidia_shares_under_glx_without_saying_so(void **state)
{
    (void)state;
    expect_method(nvidia_glx(), CLGL_ROUTE_EXTERNAL, CLGL_SYNC_SEMAPHORE, CLGL_SYNC_SEMAPHORE);
    for (int sync = CLGL_SYNC_EVENT; sync <= CLGL_SYNC_FINISH; sync++)
        OK(clgl_check_method(bridge, CLGL_ROUTE_NATIVE, (clgl_sync)sync, NULL));
    app_close();

    expect_method(without_vulkan(nvidia_glx()), CLGL_ROUTE_NATIVE, CLGL_SYNC_EVENT,
                  CLGL_SYNC_EVENT);
    expect_reason(CLGL_ROUTE_EXTERNAL, CLGL_SYNC_AUTO, "libvulkan");
    app_close();
}

static void nvidia_refuses_sharing_under_egl(void **state)
{
    (void)state;
    expect_method(nvidia_egl(), CLGL_ROUTE_EXTERNAL, CLGL_SYNC_SEMAPHORE, CLGL_SYNC_SEMAPHORE);
    expect_reason(CLGL_ROUTE_NATIVE, CLGL_SYNC_EVENT, "-59");
    app_close();

    app_start(nvidia_egl());
    assert_int_equal(clgl_create(&(clgl_params){.sync = CLGL_SYNC_EVENT}, &bridge),
                     CLGL_ERROR_UNAVAILABLE);
    REQUIRE_TEXT(clgl_last_error(), "-59");
    app_close();
}

static void pocl_is_never_asked_to_share(void **state)
{
    (void)state;
    expect_mapped(llvmpipe(), CLGL_ROUTE_NATIVE, "cl_khr_gl_sharing");

    // It takes the GL properties, so an adopted context may have them.
    app_start(llvmpipe());
    const clgl_params params = {.context = driver_cl_context(1, true)};
    OK(clgl_create(&params, &bridge));
    clReleaseContext(params.context);
    expect_reason(CLGL_ROUTE_NATIVE, CLGL_SYNC_AUTO, "cl_khr_gl_sharing");
    app_close();
}

static void an_adopted_context_without_sharing_gets_no_gl_calls(void **state)
{
    (void)state;
    app_start(nvidia_glx());
    const clgl_params params = {.context = driver_cl_context(0, false)};
    OK(clgl_create(&params, &bridge));
    clReleaseContext(params.context);
    assert_int_equal(clgl_default_route(bridge), CLGL_ROUTE_EXTERNAL);
    expect_reason(CLGL_ROUTE_NATIVE, CLGL_SYNC_EVENT, "without the GL properties");
    app_close();
}

static void each_half_of_event_falls_back_alone(void **state)
{
    (void)state;
    struct machine machine = without_vulkan(nvidia_glx());
    expect_method(with_quirks(machine, NO_GL_EVENT_CALL), CLGL_ROUTE_NATIVE, CLGL_SYNC_IMPLICIT,
                  CLGL_SYNC_EVENT);
    app_close();

    // AMD lacks GL_ARB_cl_event. The driver reports a GLsync that is deleted too early for it.
    expect_method(amd(), CLGL_ROUTE_NATIVE, CLGL_SYNC_EVENT, CLGL_SYNC_IMPLICIT);
    app_close();

    machine.platforms[0].extensions = "cl_khr_gl_sharing";
    expect_method(machine, CLGL_ROUTE_NATIVE, CLGL_SYNC_FINISH, CLGL_SYNC_EVENT);
    expect_reason(CLGL_ROUTE_NATIVE, CLGL_SYNC_IMPLICIT, "cl_khr_gl_event");
    app_close();

    machine.gl_extensions = NULL;
    expect_method(machine, CLGL_ROUTE_NATIVE, CLGL_SYNC_FINISH, CLGL_SYNC_FINISH);
    expect_reason(CLGL_ROUTE_NATIVE, CLGL_SYNC_EVENT, "cl_khr_gl_event");
    app_close();
}

static void intel_gives_a_null_event(void **state)
{
    (void)state;
    expect_method(intel(), CLGL_ROUTE_NATIVE, CLGL_SYNC_FINISH, CLGL_SYNC_IMPLICIT);
    expect_reason(CLGL_ROUTE_NATIVE, CLGL_SYNC_EVENT, "clCreateEventFromGLsyncKHR");
    app_close();
}

static void amd_syncs_implicitly_only_with_its_own_context(void **state)
{
    (void)state;
    app_open(amd(), (clgl_params){.sync = CLGL_SYNC_IMPLICIT});
    struct item *item = item_new(CREATED_BUFFER);
    glFinish();
    driver_make_current(1);
    round_trip(&item, 1);
    round_trip(&item, 1);
    driver_make_current(0);
    app_close();
}

static void an_unknown_error_means_the_next_candidate(void **state)
{
    (void)state;
    expect_mapped(with_quirks(amd(), SHARING_GIVES_9999), CLGL_ROUTE_NATIVE, "-9999");

    struct machine machine = with_quirks(nvidia_glx(), CONTEXT_GIVES_9999);
    app_start(machine);
    assert_int_equal(clgl_create(NULL, &bridge), CLGL_ERROR_CL);
    REQUIRE_TEXT(clgl_last_error(), "-9999");
    app_close();

    machine.platforms[1] = pocl_cl;
    expect_mapped(machine, CLGL_ROUTE_NATIVE, "cl_khr_gl_sharing");
}

static void sharing_that_gives_zeros_is_passed_over(void **state)
{
    (void)state;
    expect_mapped(with_quirks(amd(), SHARES_ZEROS), CLGL_ROUTE_NATIVE, "round trip");
    expect_mapped(with_quirks(nvidia_egl(), IMPORTS_ZEROS), CLGL_ROUTE_EXTERNAL, "round trip");
}

static void a_format_that_does_not_cross_falls_back_alone(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        const uint32_t quirk = i & 1 ? REFUSES_FLOAT_IMAGES : ZEROS_IN_FLOAT_IMAGES;
        app_open(with_quirks(i & 2 ? nvidia_egl() : amd(), quirk), (clgl_params){0});
        struct item *items[] = {item_new(WRAPPED_FLOATS), item_new(CREATED_FLOATS),
                                item_new(WRAPPED_TEXTURE), item_new(CREATED_TEXTURE)};
        round_trip(items, COUNT(items));
        assert_int_equal(clgl_object_route(items[2]->object), clgl_default_route(bridge));
        assert_int_equal(clgl_object_route(items[3]->object), clgl_default_route(bridge));
        if (clgl_default_route(bridge) == CLGL_ROUTE_NATIVE)
            assert_non_null(clgl_object_reason(items[1]->object, CLGL_ROUTE_NATIVE));
        app_close();
    }
}

static void external_needs_one_gpu_and_falls_back_to_finish(void **state)
{
    (void)state;
    struct machine machine = nvidia_egl();
    machine.vulkan = VULKAN_OTHER_GPU;
    expect_mapped(machine, CLGL_ROUTE_EXTERNAL, "Vulkan device");
    machine.vulkan = VULKAN_OTHER_DRIVER;
    expect_mapped(machine, CLGL_ROUTE_EXTERNAL, "driver");

    machine = nvidia_egl();
    machine.platforms[0].drives_gl = false;
    expect_mapped(machine, CLGL_ROUTE_EXTERNAL, "device");

    machine = nvidia_egl();
    machine.gl_extensions = "GL_EXT_memory_object GL_EXT_memory_object_fd";
    expect_mapped(machine, CLGL_ROUTE_EXTERNAL, "GL_EXT_semaphore");

    machine = nvidia_egl();
    machine.platforms[0].extensions =
        "cl_khr_device_uuid cl_khr_external_memory cl_khr_external_memory_opaque_fd";
    expect_method(machine, CLGL_ROUTE_EXTERNAL, CLGL_SYNC_FINISH, CLGL_SYNC_FINISH);
    expect_reason(CLGL_ROUTE_EXTERNAL, CLGL_SYNC_SEMAPHORE, "cl_khr_external_semaphore");
    app_close();
}

static void expect_device(struct machine machine, const char *wanted, const char *device)
{
    char name[64] = "";
    clgl_device_choice choice;
    const clgl_params params = {.device_name = wanted};
    app_open(machine, params);
    clGetDeviceInfo(clgl_device(bridge), CL_DEVICE_NAME, sizeof name, name, NULL);
    assert_string_equal(name, device);
    OK(clgl_choose_device(&params, &choice));
    assert_ptr_equal(choice.device, clgl_device(bridge));
    struct item *item = item_new(CREATED_BUFFER);
    round_trip(&item, 1);
    app_close();
}

static void the_device_that_drives_gl_wins_on_any_platform(void **state)
{
    struct platform all[] = {clover_cl, pocl_cl, intel_cl, nvidia_cl};
    (void)state;
    all[2].drives_gl = false;
    for (size_t first = 0; first < 2 * COUNT(all); first++) {
        struct machine machine = first < COUNT(all) ? nvidia_glx() : nvidia_egl();
        machine.gl_renderer = "a name that gives no hint";
        for (size_t i = 0; i < COUNT(all); i++)
            machine.platforms[i] = all[(first + i) % COUNT(all)];
        expect_device(machine, NULL, nvidia_cl.device);
        expect_device(machine, "portable", pocl_cl.device);
    }

    // With none that does, a GPU comes before a CPU.
    struct machine machine = llvmpipe();
    machine.platforms[2] = all[2];
    expect_device(machine, NULL, intel_cl.device);
}

static void no_device_is_an_error_unless_gl_only(void **state)
{
    (void)state;
    for (int platforms = 0; platforms < 2; platforms++) {
        struct machine machine = llvmpipe();
        machine.platforms[platforms] = (struct platform){0};
        app_start(machine);
        assert_int_equal(clgl_create(NULL, &bridge), CLGL_ERROR_NO_DEVICE);
        driver_clear_record();
        OK(clgl_create(&(clgl_params){.flags = CLGL_GL_ONLY}, &bridge));
        expect_contents(item_new(CREATED_BUFFER));
        assert_int_equal(driver_calls("clGetPlatformIDs"), 0);
        app_close();
    }
}

static void vulkan_starts_only_when_external_is_tried(void **state)
{
    const struct {
        struct machine machine;
        clgl_params params;
        size_t starts;
    } cases[] = {
        {nvidia_glx(), {.route = CLGL_ROUTE_NATIVE}, 0},
        {nvidia_glx(), {.route = CLGL_ROUTE_MAPPED}, 0},
        {nvidia_glx(), {.route = CLGL_ROUTE_COPY}, 0},
        {nvidia_glx(), {.sync = CLGL_SYNC_EVENT}, 0},
        {nvidia_glx(), {.flags = CLGL_GL_ONLY}, 0},
        {llvmpipe(), {0}, 0},
        {amd(), {0}, 0},
        {nvidia_glx(), {0}, 1},
    };
    (void)state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        app_open(cases[i].machine, cases[i].params);
        for (int shape = 0; shape < SHAPES; shape++)
            item_new((enum shape)shape);
        assert_int_equal(driver_calls("dlopen"), cases[i].starts);
        assert_int_equal(driver_calls("vkCreateInstance"), cases[i].starts);
        app_close();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nvidia_shares_under_glx_without_saying_so),
        cmocka_unit_test(nvidia_refuses_sharing_under_egl),
        cmocka_unit_test(pocl_is_never_asked_to_share),
        cmocka_unit_test(an_adopted_context_without_sharing_gets_no_gl_calls),
        cmocka_unit_test(each_half_of_event_falls_back_alone),
        cmocka_unit_test(intel_gives_a_null_event),
        cmocka_unit_test(amd_syncs_implicitly_only_with_its_own_context),
        cmocka_unit_test(an_unknown_error_means_the_next_candidate),
        cmocka_unit_test(sharing_that_gives_zeros_is_passed_over),
        cmocka_unit_test(a_format_that_does_not_cross_falls_back_alone),
        cmocka_unit_test(external_needs_one_gpu_and_falls_back_to_finish),
        cmocka_unit_test(the_device_that_drives_gl_wins_on_any_platform),
        cmocka_unit_test(no_device_is_an_error_unless_gl_only),
        cmocka_unit_test(vulkan_starts_only_when_external_is_tried),
    };
    return cmocka_run_group_tests_name("quirks", tests, NULL, NULL);
}
