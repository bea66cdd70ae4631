#include "tool.h"

#include <string.h>

static const cJSON *find_method(const cJSON *info, const char *route, const char *sync)
{
    const cJSON *method = member(info, "methods")->child;
    while (method && (strcmp(text_of(method, "route"), route) != 0 ||
                      strcmp(text_of(method, "sync"), sync) != 0))
        method = method->next;
    assert_non_null(method);
    return method;
}

static void assert_working(const char *system)
{
    const cJSON *info = parse(out);
    assert_string_equal(text_of(member(info, "gl"), "window_system"), system);
    assert_true(*text_of(member(info, "gl"), "renderer"));
    assert_true(*text_of(member(info, "cl"), "device"));
    assert_int_equal(cJSON_GetArraySize(member(info, "methods")), 7);
    for (const cJSON *method = member(info, "methods")->child; method; method = method->next)
        assert_int_equal(truth_of(method, "available"), !*text_of(method, "reason"));
    assert_true(truth_of(find_method(info, "copy", "finish"), "available"));
    const cJSON *chosen = member(info, "chosen");
    assert_true(truth_of(find_method(info, text_of(chosen, "route"), text_of(chosen, "sync")),
                         "available"));
}

static void without_a_display(void **state)
{
    (void)state;
    run(0, NO_DISPLAY INFO " --json");
    assert_working("egl");
}

static void with_a_display(void **state)
{
    (void)state;
    need_display();
    run(0, INFO " --json");
    assert_working("glx");
    run(0, INFO " --json --egl");
    assert_working("egl");
}

static void text_follows_a_forced_route(void **state)
{
    (void)state;
    run(0, "CLGL_ROUTE=copy " INFO);
    assert_has(out, "copy      finish     yes");
    assert_has(out, "Chosen: copy/finish");
}

static void shows_the_quirks_that_are_on(void **state)
{
    (void)state;
    run(0, "CLGL_QUIRKS=+early_finish,-no_gl_sub_buffers " INFO " --json");
    const cJSON *quirks = member(parse(out), "quirks");
    assert_has(text_of(quirks, "early_finish"), "clFinish");
    assert_false(cJSON_HasObjectItem(quirks, "no_gl_sub_buffers"));
    run(0, "CLGL_QUIRKS=+early_finish " INFO);
    assert_has(out, "  early_finish: ");
    run(1, "CLGL_QUIRKS=+erly_finish " INFO);
    assert_has(err, "early_finish");
}

static const cJSON *find_format(const cJSON *info, const char *name)
{
    const cJSON *entry = member(info, "formats")->child;
    while (entry && strcmp(text_of(entry, "format"), name) != 0)
        entry = entry->next;
    assert_non_null(entry);
    return entry;
}

static void lists_the_formats(void **state)
{
    (void)state;
    run(0, "CLGL_ROUTE=copy " INFO " --json");
    const cJSON *info = parse(out);
    const cJSON *plain = find_format(info, "GL_RGBA8");
    assert_string_equal(text_of(plain, "cl_order"), "CL_RGBA");
    assert_string_equal(text_of(plain, "route"), "copy");
    assert_string_equal(text_of(plain, "conversion"), "none");
    const cJSON *depth = find_format(info, "GL_DEPTH24_STENCIL8");
    assert_string_equal(text_of(depth, "cl_type"), "CL_FLOAT");
    assert_string_equal(text_of(depth, "conversion"), *text_of(depth, "reason") ? "host" : "gpu");
    assert_string_equal(text_of(find_format(info, "GL_LUMINANCE16UI_EXT"), "cl_type"),
                        "CL_UNSIGNED_INT16");
    // Only ES has this one.
    assert_false(truth_of(find_format(info, "GL_BGRA8_EXT"), "available"));
    run(0, INFO);
    assert_has(out, "GL_R11F_G11F_B10F            CL_RGBA CL_HALF_FLOAT");
}

static void no_cl_device_still_shows_gl(void **state)
{
    (void)state;
    run(1, NO_CL INFO " --json");
    const cJSON *info = parse(out);
    assert_true(*text_of(member(info, "gl"), "renderer"));
    assert_false(truth_of(member(info, "cl"), "available"));
    assert_has(err, text_of(member(info, "cl"), "reason"));
    assert_has(text_of(member(info, "inline"), "reason"), "libclgl_inline.so");
    assert_false(truth_of(find_method(info, "copy", "finish"), "available"));
    assert_true(cJSON_IsNull(member(member(info, "chosen"), "route")));
}

static void the_inline_device_is_listed_and_stands_in(void **state)
{
    (void)state;
    if (!HAVE_INLINE)
        skip();
    run(0, NO_DRIVER INFO " --json");
    const cJSON *info = parse(out);
    assert_true(truth_of(member(info, "inline"), "compiles"));
    assert_string_equal(text_of(member(info, "cl"), "platform"), "clgl inline");
    assert_string_equal(text_of(member(info, "chosen"), "route"), "native");
    assert_string_equal(text_of(member(info, "chosen"), "sync"), "implicit");
}

static void clgl_run_shows_the_inline_device_alone(void **state)
{
    (void)state;
    if (!HAVE_INLINE)
        skip();
    if (!HAVE_LAYER) // clgl-run is built with it
        skip();
    run(0, "\"$(dirname " INFO ")/clgl-run\" --inline -- env -u CLGL_DEVICE " INFO " --json");
    const cJSON *info = parse(out), *devices = member(info, "cl_devices");
    assert_string_equal(err, "");
    assert_int_equal(cJSON_GetArraySize(devices), 1);
    assert_string_equal(text_of(devices->child, "platform"), "clgl inline");
    assert_string_equal(text_of(member(info, "chosen"), "route"), "native");
}

static void an_impossible_choice_still_shows_what_works(void **state)
{
    (void)state;
    run(1, "CLGL_ROUTE=copy CLGL_SYNC=semaphore " INFO " --json");
    const cJSON *info = parse(out);
    assert_has(text_of(member(info, "chosen"), "reason"), "semaphore");
    assert_true(truth_of(find_method(info, "copy", "finish"), "available"));
}

static void an_unknown_device_lists_the_known(void **state)
{
    (void)state;
    run(1, "CLGL_DEVICE=no-such-device " INFO);
    assert_has(err, "no-such-device");
    assert_has(out, "Other OpenCL devices");
}

static void glx_needs_a_display(void **state)
{
    (void)state;
    run(1, NO_DISPLAY INFO " --glx --json");
    assert_false(truth_of(member(parse(out), "gl"), "available"));
    assert_has(err, "no OpenGL context");
}

static void flags(void **state)
{
    (void)state;
    run(0, INFO " --help");
    assert_has(out, "--json");
    run(0, INFO " --version");
    assert_string_equal(out, "clgl-info " VERSION "\n");
    run(2, INFO " --jason");
    assert_has(err, "--jason");
    run(2, INFO " extra");
    assert_has(err, "'extra'");
    run(2, INFO " --egl --glx");
    run(1, INFO " --help >/dev/full");
    assert_has(err, "cannot write");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_display),
        cmocka_unit_test(with_a_display),
        cmocka_unit_test(text_follows_a_forced_route),
        cmocka_unit_test(shows_the_quirks_that_are_on),
        cmocka_unit_test(lists_the_formats),
        cmocka_unit_test(no_cl_device_still_shows_gl),
        cmocka_unit_test(the_inline_device_is_listed_and_stands_in),
        cmocka_unit_test(clgl_run_shows_the_inline_device_alone),
        cmocka_unit_test(an_impossible_choice_still_shows_what_works),
        cmocka_unit_test(an_unknown_device_lists_the_known),
        cmocka_unit_test(glx_needs_a_display),
        cmocka_unit_test(flags),
    };
    return cmocka_run_group_tests(tests, tool_enter, tool_leave);
}
