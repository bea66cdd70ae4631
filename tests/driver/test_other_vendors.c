// What the sources of Intel's, AMD's and rusticl's drivers say they do, and the library's way round
// each. Every test also runs with its quirk off, where the fault must show.
#include "app.h"

#include <stdlib.h>
#include <string.h>

static void open_with(struct machine machine, const char *quirks)
{
    setenv("CLGL_QUIRKS", quirks, 1);
    app_start(machine);
    const clgl_status status = clgl_create(NULL, &bridge);
    unsetenv("CLGL_QUIRKS");
    assert_int_equal(status, CLGL_OK);
}

static void expect_fault(const char *text)
{
    REQUIRE_TEXT(driver_take_violations(), text);
    clgl_destroy(bridge);
    driver_stop();
}

static void intel_needs_gl_in_the_global_scope(void **state)
{
    (void)state;
    open_with(intel(), "-needs_global_gl");
    expect_fault("null glGetString");

    struct machine machine = intel();
    for (int present = 0; present < 2; present++) {
        const char *reason = NULL;
        machine.lacks_gl_library = !present;
        open_with(machine, "");
        assert_int_equal(clgl_check_method(bridge, CLGL_ROUTE_NATIVE, CLGL_SYNC_AUTO, &reason),
                         present ? CLGL_OK : CLGL_ERROR_UNAVAILABLE);
        if (!present)
            REQUIRE_TEXT(reason, "libOpenGL.so.0");
        struct item *item = item_new(WRAPPED_BUFFER);
        round_trip(&item, 1);
        app_close();
    }
}

static void intel_cannot_read_into_a_map(void **state)
{
    (void)state;
    open_with(intel(), "-cannot_pin_gl_maps");
    assert_int_not_equal(clgl_check_method(bridge, CLGL_ROUTE_COPY, CLGL_SYNC_AUTO, NULL), CLGL_OK);
    app_close();

    app_open(intel(), (clgl_params){.route = CLGL_ROUTE_COPY});
    struct item *items[] = {item_new(WRAPPED_BUFFER), item_new(WRAPPED_RGB)};
    round_trip(items, COUNT(items));
    clgl_readback *readback = NULL;
    OK(clgl_create_readback(bridge, 64, 0, &readback));
    acquire(items, 1);
    OK(clgl_readback_request(readback, items[0]->object, 0, 64, 7));
    release(items, 1);
    expect_readback(readback, 7, items[0]->model, 64);
    app_close();
}

static void intel_gives_up_waiting_for_gl(void **state)
{
    (void)state;
    open_with(intel(), "-acquire_times_out");
    expect_fault("is not ordered");

    open_with(intel(), "");
    assert_int_equal(clgl_default_sync(bridge, CLGL_TO_CL), CLGL_SYNC_FINISH);
    assert_int_equal(clgl_default_sync(bridge, CLGL_TO_GL), CLGL_SYNC_IMPLICIT);
    app_close();
}

static void intel_names_its_first_device(void **state)
{
    (void)state;
    struct machine machine = intel();
    machine.platforms[1] = machine.platforms[0];
    machine.platforms[0].device = "Intel(R) UHD";
    machine.platforms[0].drives_gl = false;
    for (int on = 0; on < 2; on++) {
        char name[64] = "";
        open_with(machine, on ? "" : "-names_first_device");
        clGetDeviceInfo(clgl_device(bridge), CL_DEVICE_NAME, sizeof name, name, NULL);
        assert_string_equal(name, intel_cl.device);
        assert_int_equal(clgl_default_route(bridge) == CLGL_ROUTE_NATIVE, on);
        app_close();
    }
}

static void a_filling_thread_stays_out_of_mesas_sharing(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        const bool on = i & 1;
        open_with(i & 2 ? rusticl() : intel(), on ? "" : "-sharing_needs_gl_thread");
        struct ring ring = ring_new(CREATED_BUFFER, 2, CLGL_RING_IN_ORDER, CLGL_READ_WRITE);
        clgl_slot slot;
        driver_make_current(NO_CONTEXT);
        if (!on) {
            assert_int_equal(clgl_ring_begin_fill(ring.ring, 0, &slot), CLGL_OK);
            expect_fault("from another thread");
            continue;
        }
        ring_fill(&ring);
        driver_make_current(0);
        slot = ring_draw(&ring);
        REQUIRE_TEXT(clgl_object_reason(slot.object, CLGL_ROUTE_NATIVE), "filling thread");
        app_close();
    }
}

static uint64_t bytes_copied_in_a_round(struct item *item)
{
    clgl_stats stats;
    assert_int_equal(clgl_object_route(item->object), CLGL_ROUTE_NATIVE);
    clgl_reset_stats(bridge);
    round_trip(&item, 1);
    OK(clgl_get_stats(bridge, &stats));
    assert_int_equal(stats.host_copy_bytes, 0);
    return stats.device_copy_bytes;
}

static void a_part_of_a_texture_goes_through_a_stage(void **state)
{
    static const GLenum parts[] = {GL_TEXTURE_VIEW_MIN_LEVEL, GL_TEXTURE_VIEW_MIN_LAYER};
    (void)state;
    for (size_t i = 0; i < 2 * COUNT(parts); i++) {
        const bool on = i & 1;
        setenv("CLGL_QUIRKS", on ? "" : "-wrong_levels", 1);
        app_open(intel(), (clgl_params){.route = CLGL_ROUTE_NATIVE});
        unsetenv("CLGL_QUIRKS");
        struct item *item = item_new(WRAPPED_TEXTURE);
        assert_int_equal(bytes_copied_in_a_round(item), 0);
        APP(glBindTexture(GL_TEXTURE_2D, clgl_gl_name(item->object)),
            glTexParameteri(GL_TEXTURE_2D, parts[i / 2], 1));
        assert_int_equal(clgl_refresh(item->object), CLGL_OK);
        if (!on) {
            expect_fault("wrong texels");
            continue;
        }
        assert_int_equal(bytes_copied_in_a_round(item), 2 * item->size);
        app_close();
    }
}

static void rusticl_gets_no_image_that_gl_may_have_cleared(void **state)
{
    (void)state;
    open_with(rusticl(), "-misses_fast_clears");
    clgl_object *texture = NULL;
    assert_int_equal(clgl_create_texture(bridge, GL_RGBA8, 8, 8, 0, &texture), CLGL_OK);
    expect_fault("fast clear");

    open_with(rusticl(), "");
    assert_int_equal(bytes_copied_in_a_round(item_new(CREATED_BUFFER)), 0);
    struct item *item = item_new(CREATED_TEXTURE);
    assert_int_equal(bytes_copied_in_a_round(item), 2 * item->size);
    app_close();
}

static void amd_on_windows_gets_no_fence(void **state)
{
    (void)state;
    struct machine machine = amd();
    machine.platforms[0].quirks |= LEAKS_GL_CONTEXTS;
    open_with(machine, "-leaks_gl_contexts");
    expect_fault("leaks a GL context");

    open_with(machine, "");
    assert_int_equal(clgl_default_sync(bridge, CLGL_TO_CL), CLGL_SYNC_IMPLICIT);
    struct item *item = item_new(CREATED_BUFFER);
    round_trip(&item, 1);
    app_close();
}

// OK compares GL's state, which holds the pending error.
static void rocm_leaves_gls_state_alone(void **state)
{
    static const GLenum errors[] = {GL_NO_ERROR, GL_INVALID_ENUM, GL_INVALID_VALUE,
                                    GL_INVALID_OPERATION};
    (void)state;
    struct machine machine = amd();
    machine.egl = true;
    for (size_t i = 0; i < COUNT(errors); i++) {
        app_open(machine, (clgl_params){.route = CLGL_ROUTE_NATIVE});
        driver_set_gl_error(errors[i]);
        for (int shape = 0; shape < SHAPES; shape++)
            item_new((enum shape)shape);
        app_close();
    }

    open_with(machine, "-disturbs_gl_state");
    driver_set_gl_error(GL_INVALID_ENUM);
    const uint64_t before = driver_gl_state();
    clgl_object *buffer = NULL;
    assert_int_equal(clgl_create_buffer(bridge, 16, NULL, &buffer), CLGL_OK);
    assert_int_not_equal(driver_gl_state(), before);
    app_close();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intel_needs_gl_in_the_global_scope),
        cmocka_unit_test(intel_cannot_read_into_a_map),
        cmocka_unit_test(intel_gives_up_waiting_for_gl),
        cmocka_unit_test(intel_names_its_first_device),
        cmocka_unit_test(a_filling_thread_stays_out_of_mesas_sharing),
        cmocka_unit_test(a_part_of_a_texture_goes_through_a_stage),
        cmocka_unit_test(rusticl_gets_no_image_that_gl_may_have_cleared),
        cmocka_unit_test(amd_on_windows_gets_no_fence),
        cmocka_unit_test(rocm_leaves_gls_state_alone),
    };
    return cmocka_run_group_tests_name("other drivers", tests, NULL, NULL);
}
