// The table of quirks: who gets which, and CLGL_QUIRKS.
#include "app.h"

#include <stdio.h>
#include <stdlib.h>

static void open_with(struct machine machine, const char *quirks)
{
    setenv("CLGL_QUIRKS", quirks, 1);
    app_open(machine, (clgl_params){0});
    unsetenv("CLGL_QUIRKS");
}

static bool is_on(const char *name)
{
    return clgl_quirk_reason(bridge, name) != NULL;
}

static void a_quirk_follows_the_vendor_and_the_version(void **state)
{
    const struct {
        struct machine machine;
        bool stale, leaks, overreads;
    } cases[] = {
        {nvidia_580(), true, true, false},
        {nvidia_egl(), true, false, false},
        {llvmpipe(), false, false, true},
        {amd(), false, false, false},
    };
    (void)state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        open_with(cases[i].machine, "");
        assert_int_equal(is_on("stale_host_copies"), cases[i].stale);
        assert_int_equal(is_on("leaks_external_lists"), cases[i].leaks);
        assert_int_equal(is_on("vload3_overreads"), cases[i].overreads);
        assert_false(is_on("stale_host") || is_on("") || is_on(NULL));
        app_close();
    }
    assert_null(clgl_quirk_reason(NULL, "stale_host_copies"));
}

static void each_quirk_can_be_turned_on_and_off_alone(void **state)
{
    (void)state;
    size_t count = 0;
    uint64_t usual = 0;
    open_with(amd(), "");
    for (; clgl_quirk_name(count); count++)
        usual |= (uint64_t)is_on(clgl_quirk_name(count)) << count;
    app_close();
    assert_in_range(count, 10, 64);

    for (size_t i = 0; i < count; i++) {
        char word[64];
        snprintf(word, sizeof word, "%c%s", usual >> i & 1 ? '-' : '+', clgl_quirk_name(i));
        open_with(amd(), word);
        for (size_t other = 0; other < count; other++)
            assert_int_equal(is_on(clgl_quirk_name(other)), (usual >> other & 1) ^ (other == i));
        struct item *item = item_new(CREATED_BUFFER);
        round_trip(&item, 1);
        app_close();
    }
}

static void an_override_changes_what_the_library_does(void **state)
{
    (void)state;
    for (int on = 0; on < 2; on++) {
        open_with(amd(), on ? "" : " -loses_persistent_maps, -no_gl_sub_buffers\r\n");
        struct item *item = item_with(CREATED_BUFFER, CLGL_ROUTE_AUTO, CLGL_SUB_BUFFERS);
        assert_int_equal(clgl_object_route(item->object) == CLGL_ROUTE_NATIVE, !on);
        round_trip(&item, 1);
        app_close();

        open_with(nvidia_egl(), on ? "" : "-no_image_of_imported,-semaphores_per_context");
        item = item_with(CREATED_BUFFER, CLGL_ROUTE_AUTO, CLGL_BUFFER_IMAGES);
        driver_clear_record();
        round_trip(&item, 1);
        assert_int_equal(driver_calls("clEnqueueCopyBuffer"), 2 * on);
        app_close();
    }
}

static void a_misspelt_name_is_refused_with_the_list(void **state)
{
    static const char *const mistakes[] = {"+stale_host_copy", "stale_host_copies", "+", "=x"};
    (void)state;
    for (size_t i = 0; i < COUNT(mistakes); i++) {
        app_start(llvmpipe());
        setenv("CLGL_QUIRKS", mistakes[i], 1);
        assert_int_equal(clgl_create(NULL, &bridge), CLGL_ERROR_INVALID_ARGUMENT);
        unsetenv("CLGL_QUIRKS");
        REQUIRE_TEXT(clgl_last_error(), mistakes[i]);
        for (size_t name = 0; clgl_quirk_name(name); name++)
            REQUIRE_TEXT(clgl_last_error(), clgl_quirk_name(name));
        app_close();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quirk_follows_the_vendor_and_the_version),
        cmocka_unit_test(each_quirk_can_be_turned_on_and_off_alone),
        cmocka_unit_test(an_override_changes_what_the_library_does),
        cmocka_unit_test(a_misspelt_name_is_refused_with_the_list),
    };
    return cmocka_run_group_tests_name("quirk table", tests, NULL, NULL);
}
