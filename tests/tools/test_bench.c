// clgl-bench's measuring. test_report.c has what it does with the results.
#include "tool.h"

#include <string.h>

#define LOSSY "OPENCL_LAYERS='" LOSSY_LAYER "' "
#define TINY "--case texture --method default --storage created --width 33 --height 17 "

// The results of the JSON in `text`, all of which must be verified.
static const cJSON *verified_results(const char *text)
{
    const cJSON *json = parse(text);
    assert_int_equal(number_of(json, "format"), 1);
    const cJSON *results = member(json, "results");
    assert_non_null(results->child);
    for (const cJSON *result = results->child; result; result = result->next) {
        assert_true(truth_of(result, "verified"));
        assert_has(" cuda layer inline ",
                   strchr(text_of(result, "method"), '/') ? "" : text_of(result, "method"));
        assert_true(number_of(result, "bytes") > 0);
        assert_true(number_of(result, "round_min_us") > 0);
        assert_true(number_of(result, "round_min_us") <= number_of(result, "round_us"));
        assert_true(number_of(result, "round_us") <= number_of(result, "round_max_us"));
        assert_true(number_of(result, "held_us") >= 0 && number_of(result, "cpu_us") >= 0);
        assert_int_equal(number_of(result, "batches"), 2);
    }
    return results;
}

static void assert_every_method(const char *system)
{
    static const char *const always[] = {"copy/finish", "raw/naive-copy", "gl/compute",
                                         "gl/feedback"};
    static const char *const maybe[] = {"external/semaphore", "external/finish", "native/event",
                                        "native/implicit",    "native/finish",   "mapped/finish",
                                        "raw/finish",         "raw/event",       "cuda"};
    const cJSON *results = verified_results(out);
    const cJSON *json = parse(out);
    assert_string_equal(text_of(member(member(json, "machine"), "gl"), "window_system"), system);
    for (size_t i = 0; i < sizeof always / sizeof *always; i++)
        assert_int_equal(number_of(find(results, "method", always[i]), "bytes"), 4112);
    for (size_t i = 0; i < sizeof maybe / sizeof *maybe; i++) {
        if (!find(results, "method", maybe[i]))
            assert_true(*text_of(find(member(json, "skipped"), "method", maybe[i]), "reason"));
    }
    assert_lacks(out, "is forced");
    assert_true(truth_of(results->child, "default"));
    // The range is wider than the round's own, by that of the work with no hand-off.
    const cJSON *usual = results->child;
    const double work_us = number_of(usual, "round_us") - number_of(usual, "switch_us");
    assert_true(number_of(usual, "switch_min_us") < number_of(usual, "round_min_us") - work_us);
    assert_true(number_of(usual, "switch_max_us") > number_of(usual, "round_max_us") - work_us);
    assert_has(err, "At 4112 B, this run cannot tell what switching");
    assert_has(err, "[100%");
    assert_has(err, "fastest method");
    assert_has(err, "switch-bound");
}

// The size is no multiple of a work-group's.
static void without_a_display(void **state)
{
    (void)state;
    run(0, NO_DISPLAY QUICK " --size 4112 --json");
    assert_every_method("egl");
}

static void with_a_display(void **state)
{
    (void)state;
    need_display();
    run(0, QUICK " --size 4112 --json");
    assert_every_method("glx");
}

static void every_case_runs_and_has_its_targets(void **state)
{
    (void)state;
    static const char *const cases[] = {"sizes",   "cpu",     "kernel",   "handoffs", "objects",
                                        "ring",    "wrapped", "readback", "waits",    "trace",
                                        "texture", "formats", "reduce",   "layer"};
    run(0, "mkdir tmp && TMPDIR=tmp " QUICK
           " --case all --size 4K --width 33 --height 17 --soak 0 --kind stream"
           " --json all.json --report all.html");
    const cJSON *results = verified_results(read_text("all.json"));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_non_null(find(results, "case", cases[i]));
    assert_non_null(find(results, "trace", "on"));
    assert_non_null(find(results, "reader", "compute"));
    // After the other cases, it meets a program of theirs that is still current.
    assert_non_null(find(results, "method", "reduce/gl"));
    assert_non_null(find(results, "texture_format", "DEPTH24_STENCIL8"));
    assert_has(out, "33x17, wrapped: any format's time against RGBA8");
    assert_has(out, "ring of 8: speed against cuda");
    assert_has(read_text("all.html"), "<svg");
    run(0, "! ls tmp | grep clgl-bench");
}

static void dimensions_combine(void **state)
{
    (void)state;
    run(0, QUICK " --method copy,raw/naive-copy,gl --size 48 --objects 3 --handoffs 2 --kernels 2 "
                 "--kernel-us 10 --cpu-us 10 --json");
    assert_int_equal(cJSON_GetArraySize(verified_results(out)), 4);
    run(0, QUICK " --case sizes,texture --method copy --size 1K,2K --width 5 --height 3 --reader "
                 "draw --ring 1,3 --json");
    assert_int_equal(cJSON_GetArraySize(verified_results(out)), 7);
}

static void every_format_is_read_and_written(void **state)
{
    (void)state;
    run(0, QUICK " --format all --method default,gl/compute --storage wrapped --access read-write "
                 "--reader compute --width 33 --height 17 --json all.json");
    const cJSON *results = verified_results(read_text("all.json"));
    int through_clgl = 0;
    for (const cJSON *result = results->child; result; result = result->next) {
        if (!truth_of(result, "default"))
            continue;
        through_clgl++;
        assert_true(cJSON_IsNumber(member(result, "switch_us")));
        if (strstr(text_of(result, "method"), "/finish"))
            assert_true(number_of(result, "host_waits") >= 1);
    }
    // GL 4.3 has 70, of which a shader can store to 39.
    assert_int_equal(through_clgl, 70);
    assert_int_equal(cJSON_GetArraySize(results), 70 + 39);
    assert_int_equal(cJSON_GetArraySize(member(parse(read_text("all.json")), "skipped")), 70 - 39);
    assert_int_equal(number_of(find(results, "texture_format", "RGB32F"), "bytes"), 33 * 17 * 12);

    run(0, QUICK " " TINY "--reader draw --format gl_srgb8,RG16I,R8UI,DEPTH_COMPONENT16 --json");
    assert_int_equal(cJSON_GetArraySize(verified_results(out)), 4);
}

static void what_cannot_run_is_listed(void **state)
{
    (void)state;
    static const char *const runs[][3] = {
        {"--size 4K --method copy,reduce/cl", "reduce/cl", "belongs to the case reduce"},
        {"--size 4K --method copy,mapped --storage wrapped", "mapped/finish", "created buffers"},
        {"--size 4K --method copy --ring 1,2 --objects 2", "copy/finish", "a ring's slot"},
        {"--size 4K --case reduce --method memcpy/cl,copy", "copy/finish", "neither reduces"},
        {TINY "--method gl", "gl/feedback", "only buffers"},
        {TINY "--method raw/naive-copy --format R8", "raw/naive-copy", "but RGBA8"},
        {TINY "--format R8,DEPTH24_STENCIL8", "default", "those are wrapped"},
    };
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        run(0, QUICK " --json %s", runs[i][0]);
        const cJSON *skipped = find(member(parse(out), "skipped"), "method", runs[i][1]);
        assert_non_null(skipped);
        assert_has(text_of(skipped, "reason"), runs[i][2]);
        assert_has(err, runs[i][2]);
    }
}

static void assert_too_large(const char *work)
{
    assert_int_equal(number_of(verified_results(out)->child, "bytes"), 4096);
    const char *reason = text_of(member(parse(out), "skipped")->child, "reason");
    assert_has(reason, work);
    assert_has(reason, "of the host's memory, and ");
    assert_has(err, reason);
}

static void what_does_not_fit_in_free_memory_is_skipped(void **state)
{
    (void)state;
    run(0, QUICK " --method gl/compute --size 4K,2G --objects 900 --json");
    assert_too_large("2 GiB, 900 objects needs up to ");
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) // these reserve terabytes
    // The machine may well have so much, but the process may not.
    run(0, "ulimit -v %d; " QUICK " --method copy --size 4K,1G --objects 4 --json", 12 << 20);
    assert_too_large("1 GiB, 4 objects needs up to ");
#endif
}

static void a_texture_that_never_reaches_cl_is_caught(void **state)
{
    (void)state;
    run(1, "CLGL_ROUTE=copy " LOSSY QUICK " " TINY "--access read-write");
    assert_has(out, "wrong output: a kernel misread texel 0");
}

static void a_forced_route_changes_only_the_default(void **state)
{
    (void)state;
    run(0, "CLGL_ROUTE=copy " QUICK " --method default,mapped,copy --size 4K --json");
    const cJSON *results = verified_results(out);
    assert_int_equal(cJSON_GetArraySize(results), 2);
    assert_true(truth_of(find(results, "method", "copy/finish"), "default"));
    assert_false(truth_of(find(results, "method", "mapped/finish"), "default"));
}

static void no_cl_device_leaves_the_gl_baselines(void **state)
{
    (void)state;
    run(0, NO_CL QUICK " --size 4K --json");
    assert_non_null(find(verified_results(out), "method", "gl/compute"));
    assert_non_null(find(member(parse(out), "skipped"), "method", "copy/finish"));
    run(1, NO_CL QUICK " --size 4K --method copy");
    assert_has(err, "nothing was measured");
}

// The layer loses one kernel of the method's, and no other.
static void one_lost_kernel_is_caught(void **state)
{
    (void)state;
    static const char *const runs[] = {
        "--size 4K --method copy",
        "--size 4K --method raw/naive-copy",
        "--size 4K --method default --ring 3",
        "--size 4K --method default --readback cl",
        "--size 4K --method default --trace on",
        TINY "--reader draw",
        TINY "--reader compute",
        TINY "--reader compute --format R11F_G11F_B10F",
        TINY "--reader compute --format DEPTH_COMPONENT24 --access read-write",
    };
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        // The unswitched run opens straight after the method's, with one kernel or two.
        int lost = strstr(runs[i], "texture") && !strstr(runs[i], "read-write") ? 4 : 3;
        run(1, "LOSE_KERNEL=%d " LOSSY QUICK " --json %s", lost, runs[i]);
        const cJSON *result = member(parse(out), "results")->child;
        assert_false(truth_of(result, "verified"));
        assert_true(cJSON_IsNull(member(result, "round_us")));
        assert_has(text_of(result, "reason"), "wrong output");
        assert_has(err, "FAILED");
    }
}

static void the_layer_runs_in_a_process_of_its_own(void **state)
{
    (void)state;
    if (!HAVE_LAYER)
        skip();
    run(0, QUICK " --egl --method raw/finish,copy --size 4K --json");
    bool shares = find(verified_results(out), "method", "raw/finish") != NULL;
    run(0, QUICK " --egl --method layer,raw/finish --size 4K --json");
    assert_non_null(find(verified_results(out), "method", "layer"));
    assert_int_equal(find(verified_results(out), "method", "raw/finish") != NULL, shares);
}

static void the_inline_device_has_its_own_figures(void **state)
{
    (void)state;
    if (!HAVE_INLINE)
        skip();
    run(0, QUICK " --case sizes,memory --method inline --size 4K --json");
    const cJSON *results = verified_results(out);
    assert_int_equal(cJSON_GetArraySize(results), 4);
    assert_non_null(find(results, "method", "inline/one-thread"));
    const cJSON *plain = find(results, "method", "inline");
    assert_true(number_of(plain, "create_us") > 0 && number_of(plain, "cached_build_us") > 0);
    assert_true(number_of(plain, "host_waits") == 0);
    assert_true(cJSON_IsNumber(member(find(results, "case", "memory"), "growth_kib")));
    assert_has(err, "inline: the first clgl_create");
    assert_has(err, "inline: growth over 100,000 rounds");
    assert_has(err, ") with CLGL_ONE_THREAD");
}

static void kernels_are_checked_between_the_devices(void **state)
{
    (void)state;
    if (!HAVE_INLINE)
        skip();
    run(0, QUICK " --size 4K --kind nbody,sort,blend,particles,dilate,launches --json");
    const cJSON *results = verified_results(out);
    assert_non_null(find(results, "method", "device/one-thread"));
    assert_non_null(find(results, "method", "device/vendor"));
    assert_non_null(find(results, "kind", "dilate"));
    assert_has(err, "against vendor");
    assert_has(err, "inline, kernels: worst time against the vendor's");
    assert_has(err, "inline, 1,000 launches: time against the vendor's");
    assert_lacks(err, "fastest method");

    run(1, "CLGL_DEVICE=inline " QUICK " --kind stream");
    assert_has(out, "no other OpenCL device");
    run(1, "LOSE_NAMED=triad " LOSSY QUICK " --kind stream");
    assert_has(out, "wrong output: the devices differ");
    assert_has(out, "missed: stream failed");
}

static void bad_usage_names_the_cause(void **state)
{
    (void)state;
    static const char *const bad[][2] = {
        {"--sizzle", "--sizzle"},
        {"--size", "requires an argument"},
        {"--size 0", "'0'"},
        {"--size 4X", "'4X'"},
        {"--size 17", "multiples of 16"},
        {"--size -16", "'-16'"},
        {"--size 4K,", "''"},
        {"--size 17179869184G", "up to 2G"},
        {"--ring 33", "from 1 to 32"},
        {"--objects 1.5", "'1.5'"},
        {"--readback maybe", "none, gl or cl"},
        {"--batches 0", "--batches"},
        {"--method nat", "no method 'nat'"},
        {"--case nothing", "no case 'nothing'"},
        {"--method mapped --storage wrapped", "none of those methods fits"},
        {"--format DXT1", "no format 'DXT1'"},
        {"--kind none", "no kind 'none'"},
        {"--kind sort --case kernel", "--kind means nothing"},
        {"--format R8 --case sizes", "--format means nothing"},
        {"--targets --case trace", "no target uses"},
        {"--width 64", "--width means nothing"},
        {"--egl --glx", "not both"},
        {"--load a.json --size 4K", "--load measures nothing"},
        {"--report --json", "file name is missing"},
        {"--report a --chart a", "named twice"},
        {"stray", "'stray'"},
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        run(2, BENCH " %s", bad[i][0]);
        assert_has(err, bad[i][1]);
    }
    run(2, "CLGL_ROUTE=sideways " BENCH);
    assert_has(err, "sideways");
}

static void bad_files_are_found_before_the_run(void **state)
{
    (void)state;
    static const char *const bad[][2] = {
        {"--json none/a.json", "cannot write none/a.json"},
        {"--report .", "cannot write .: Is a directory"},
        {"--chart none/a.svg", "cannot write none/a.svg"},
        {"--json kept.json --report new.html --compare none.json", "cannot read none.json"},
    };
    write_text("kept.json", "kept");
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        run(1, BENCH " %s", bad[i][0]);
        assert_has(err, bad[i][1]);
        assert_lacks(err, "0%");
    }
    assert_string_equal(read_text("kept.json"), "kept");
    run(0, "test ! -e new.html");
}

static void help_list_and_version(void **state)
{
    (void)state;
    run(0, BENCH " --help");
    assert_has(out, "--compare");
    run(0, BENCH " --list");
    assert_has(out, "raw/naive-copy");
    assert_has(out, "R11F_G11F_B10F");
    run(0, BENCH " --version");
    assert_string_equal(out, "clgl-bench " VERSION "\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_display),
        cmocka_unit_test(with_a_display),
        cmocka_unit_test(every_case_runs_and_has_its_targets),
        cmocka_unit_test(dimensions_combine),
        cmocka_unit_test(every_format_is_read_and_written),
        cmocka_unit_test(what_cannot_run_is_listed),
        cmocka_unit_test(what_does_not_fit_in_free_memory_is_skipped),
        cmocka_unit_test(a_texture_that_never_reaches_cl_is_caught),
        cmocka_unit_test(a_forced_route_changes_only_the_default),
        cmocka_unit_test(no_cl_device_leaves_the_gl_baselines),
        cmocka_unit_test(one_lost_kernel_is_caught),
        cmocka_unit_test(the_layer_runs_in_a_process_of_its_own),
        cmocka_unit_test(the_inline_device_has_its_own_figures),
        cmocka_unit_test(kernels_are_checked_between_the_devices),
        cmocka_unit_test(bad_usage_names_the_cause),
        cmocka_unit_test(bad_files_are_found_before_the_run),
        cmocka_unit_test(help_list_and_version),
    };
    return cmocka_run_group_tests(tests, tool_enter, tool_leave);
}
