// What clgl-bench makes of saved runs. The times in this file are made up to test the arithmetic.
#include "tool.h"

#include <stdio.h>
#include <string.h>

#define FIXTURE "'" FORMAT_1_FILE "'"
#define RESULT(method, us, more)                                                                   \
    "{\"method\": \"" method "\", \"round_us\": " #us ", \"verified\": true, " more "}"
#define SMALL "\"bytes\": 4096"
#define USUAL(us, more) RESULT("external/semaphore", us, "\"default\": true, " more)
#define REDUCE "\"case\": \"reduce\", \"bytes\": 1073741824"

static void save(const char *path, const char *machine, const char *results)
{
    char text[8192];
    snprintf(text, sizeof text, "{\"format\": 1, \"machine\": {%s}, \"results\": [%s]}", machine,
             results);
    write_text(path, text);
}

// Every field of every result comes out as it went in.
static void assert_opens(const char *path)
{
    run(0, BENCH " --load '%s' --json", path);
    const cJSON *saved = parse(read_text(path));
    const cJSON *again = member(parse(out), "results")->child;
    for (const cJSON *result = member(saved, "results")->child; result; result = result->next) {
        assert_non_null(again);
        for (const cJSON *field = result->child; field; field = field->next) {
            // Bandwidth is worked out again, from the rounded time.
            if (strcmp(field->string, "gb_per_s") != 0)
                assert_true(cJSON_Compare(field, member(again, field->string), true));
        }
        again = again->next;
    }
    assert_has(err, "llvmpipe");
}

// The fixtures are real runs of those releases. Never write them again.
static void format_1_still_opens(void **state)
{
    (void)state;
    assert_opens(FORMAT_1_FILE);
    run(0, QUICK " --method copy --size 4K --compare " FIXTURE);
    assert_has(out, "1 of this run's results have a match");
}

static void a_run_of_1_1_0_still_opens(void **state)
{
    (void)state;
    assert_opens(RUN_OF_1_1_FILE);
    assert_has(err, "1.1.0, ");
    // It called this switch 111 us, and saved only the round's range.
    assert_has(err, "At 64 KiB, this run cannot tell what switching to CL and back costs: on "
                    "mapped/finish it measured from -133 to 338 us");
    run(0, QUICK " --method copy --size 64K --compare '" RUN_OF_1_1_FILE "' --report page.html");
    assert_has(out, "1 of this run's results have a match");
}

struct timed {
    const char *method;
    int bytes, kernel_us, round[3], cost[3]; // the least, the median and the most
    const char *more;
};

static void load_timed(const char *machine, const struct timed *runs, size_t count)
{
    char text[4096] = "";
    for (const struct timed *at = runs; at < runs + count; at++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "%s{\"method\": \"%s\", \"bytes\": %d, \"kernel_us\": %d, \"verified\": true, "
                 "\"round_min_us\": %d, \"round_us\": %d, \"round_max_us\": %d, "
                 "\"switch_min_us\": %d, \"switch_us\": %d, \"switch_max_us\": %d%s}",
                 at == runs ? "" : ",", at->method, at->bytes, at->kernel_us, at->round[0],
                 at->round[1], at->round[2], at->cost[0], at->cost[1], at->cost[2], at->more);
    save("timed.json", machine, text);
    run(0, BENCH " --load timed.json");
}

static void a_verdict_says_when_it_cannot_tell(void **state)
{
    (void)state;
    static const char quiet[] = "\"cpu_cores\": 2, \"busy_cores\": 0.1";
    static const char busy[] = "\"cpu_cores\": 2, \"busy_cores\": 1.5";
    static const char busy_gpu[] = "\"cpu_cores\": 2, \"busy_cores\": 1.5, \"gpu\": true";
    static const struct {
        const char *machine;
        int kernel_us, cost[3];
        const char *more, *says[2];
    } cases[] = {
        {quiet, 0, {320, 325, 331}, "", {"costs 325 us (320 to 331) on a/b.", "less than 325 us"}},
        {quiet, 0, {640, 650, 662}, ", \"handoffs\": 2", {"325 us (320 to 331)", "than 325 us"}},
        {quiet, 0, {-40, 700, 1986}, "", {"from -40 to 1986 us, which is too wide", "tell which"}},
        {quiet, 0, {-900, -500, -300}, "", {"less than nothing", "cannot tell which"}},
        {quiet, 0, {-3, 1, 6}, "", {"at most 6 us", "no frame like this one is switch-bound"}},
        {quiet, 0, {320, 325, 331}, ", \"batches\": 2", {"too few batches", "cannot tell which"}},
        {busy, 10, {320, 325, 331}, "", {"331 us, beside other programs", "cannot tell whether"}},
        {busy_gpu, 0, {320, 325, 331}, "", {"kept 1.5 of the 2 cores busy", "costs 325 us"}},
        {quiet,
         100,
         {320, 325, 331},
         "",
         {"with 100 us of kernels", "frame is switch-bound here."}},
        {quiet,
         100,
         {320, 325, 331},
         ", \"kernels\": 4",
         {"with 400 us of", "is not switch-bound"}},
        {quiet, 328, {320, 325, 331}, "", {"costs 325 us", "cannot tell whether"}},
        {quiet, 500, {100, 200, 400}, "", {"too wide", "cannot tell whether"}},
        {quiet, 900, {100, 200, 400}, "", {"Even so, with 900 us", "is not switch-bound"}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct timed timed = {"a/b", 4096,         cases[i].kernel_us, {1990, 2000, 2020},
                              {0},   cases[i].more};
        memcpy(timed.cost, cases[i].cost, sizeof timed.cost);
        load_timed(cases[i].machine, &timed, 1);
        assert_has(out, "at 2000 us (1990 to 2020) a round");
        assert_has(out, cases[i].says[0]);
        assert_has(out, cases[i].says[1]);
        if (cases[i].machine == quiet)
            assert_lacks(out, "Other programs");
    }
}

static void a_verdict_answers_for_each_kernel_and_names_the_size(void **state)
{
    (void)state;
    static const char usual[] = ", \"default\": true";
    static const struct timed runs[] = {
        {"a/b", 4096, 100, {430, 435, 440}, {320, 325, 330}, usual},
        {"c/d", 4096, 100, {570, 575, 580}, {460, 465, 470}, ""},
        {"a/b", 4096, 1000, {1330, 1340, 1350}, {320, 330, 340}, usual},
        {"c/d", 4096, 1000, {1320, 1335, 1345}, {310, 326, 335}, ""},
        {"a/b", 8 << 20, 100, {450, 455, 460}, {331, 333, 335}, usual},
    };
    load_timed("", runs, sizeof runs / sizeof *runs);
    assert_has(out, "At 4 KiB, 100 us kernel, clgl's fastest method is a/b, the default, at 435 us "
                    "(430 to 440) a round; the next, c/d, takes 575 us (570 to 580).\n"
                    "  At 4 KiB, 100 us kernel, switching to CL and back costs 325 us (320 to 330) "
                    "on a/b.\n"
                    "  So with 100 us of kernels in a hand-off, a frame is switch-bound here.\n");
    assert_has(out, "the default, a/b, takes 1340 us (1330 to 1350). This run cannot tell the two "
                    "apart.\n  At 4 KiB, 1000 us kernel, switching to CL and back costs 326 us");
    assert_has(out, "with 1000 us of kernels in a hand-off, a frame is not switch-bound");
    assert_has(out, "At 8 MiB, 100 us kernel, switching to CL and back costs 333 us (331 to 335)");
}

static void compare_matches_like_with_like(void **state)
{
    (void)state;
    save("old.json", "",
         RESULT("cuda", 900, "\"bytes\": 8192") "," RESULT("cuda", 200, SMALL) "," RESULT(
             "mapped/finish", 50, "\"default\": true, " SMALL) "," RESULT("copy/finish", 9,
                                                                          SMALL ", \"ring\": 2"));
    save("new.json", "",
         RESULT("cuda", 300, SMALL) "," USUAL(400, SMALL) "," RESULT("copy/finish", 500, SMALL));
    run(0, BENCH " --load new.json --compare old.json --report page.html | tr -s ' '");
    assert_has(out, "sizes 4 KiB cuda 200 300 1.50x");
    assert_has(out, "external/semaphore * (was mapped/finish) 50.0 400 8.00x");
    assert_has(out, "copy/finish - 500 -");
    assert_has(out, "2 of this run's results have a match among the 4 saved");
    assert_has(read_text("page.html"), "1.50x");
}

static void assert_target(const char *name, double ratio, const char *status)
{
    const cJSON *target = find(member(parse(out), "targets"), "name", name);
    assert_non_null(target);
    assert_int_equal(number_of(target, "ratio") * 1000 + 0.5, ratio * 1000 + 0.5);
    assert_string_equal(text_of(target, "status"), status);
}

static void targets_and_verdict(void **state)
{
    (void)state;
    const char *results = USUAL(400, SMALL ", \"switch_us\": 390") "," RESULT("cuda", 320, SMALL) "," RESULT(
        "raw/finish", 800,
        SMALL) "," RESULT("copy/finish", 380,
                          SMALL
                          ", \"switch_us\": 370") "," RESULT("reduce/cl", 500,
                                                             REDUCE) "," RESULT("reduce/gl", 625,
                                                                                REDUCE) "," RESULT("memcpy/cl",
                                                                                                   2000,
                                                                                                   REDUCE) "," RESULT("memcpy/gl",
                                                                                                                      900,
                                                                                                                      REDUCE);
    save("gpu.json", "\"gpu\": true", results);
    run(0, BENCH " --load gpu.json --json");
    assert_target("default, 4 KiB: time against cuda", 1.25, "missed");
    assert_target("default, 4 KiB: speed against raw/finish", 2, "met");
    assert_target("reduce/cl, 1 GiB: bandwidth against the best copy", 0.9, "met");
    assert_target("reduce/gl, 1 GiB: bandwidth against the best copy", 0.72, "missed");
    assert_has(err, "fastest method is copy/finish, at 380 us a round; the default, "
                    "external/semaphore, takes 400 us");
    assert_has(err, "take less than 370 us");

    save("cpu.json", "\"gpu\": false", results);
    run(0, BENCH " --load cpu.json --json");
    assert_target("default, 4 KiB: speed against raw/finish", 2, "not measurable here");
}

#define FORMAT(name, size, storage, us, waits)                                                     \
    USUAL(us, "\"case\": \"formats\", \"width\": 1920, \"height\": 1080, \"bytes\": " #size        \
              ", \"texture_format\": \"" name "\", \"storage\": \"" storage                        \
              "\", \"host_waits\": " #waits)

static void formats_are_held_to_rgba8_of_the_same_storage(void **state)
{
    (void)state;
    static const char *const runs[] = {
        FORMAT("RGBA8", 8294400, "created", 100, 0),
        FORMAT("RGBA32F", 33177600, "created", 480, 0),
        FORMAT("RGB10_A2", 8294400, "created", 200, 0),
        FORMAT("RGBA8", 8294400, "wrapped", 200, 0),
        FORMAT("DEPTH24_STENCIL8", 8294400, "wrapped", 600, 2),
    };
    char results[4096];
    snprintf(results, sizeof results, "%s,%s,%s,%s,%s", runs[0], runs[1], runs[2], runs[3],
             runs[4]);
    save("formats.json", "\"gpu\": true", results);
    run(0, BENCH " --load formats.json --json");
    assert_target("1920x1080: any format's time against RGBA8", 2.4, "met");
    assert_target("1920x1080: any format's host waits in a round", 0, "met");
    assert_target("1920x1080, wrapped: any format's time against RGBA8", 3, "missed");
    assert_target("1920x1080, wrapped: any format's host waits in a round", 2, "missed");
    assert_has(err, "missed: the worst is DEPTH24_STENCIL8");
}

static void an_unverified_time_counts_for_nothing(void **state)
{
    (void)state;
    save("wrong.json", "\"gpu\": true",
         "{\"method\": \"native/event\", \"round_us\": 123, \"verified\": false, " SMALL
         "}," RESULT("raw/event", 500, SMALL));
    run(1, BENCH " --load wrong.json --chart chart.svg");
    assert_lacks(out, "123");
    assert_has(out, "missed: native/event failed");
    assert_lacks(read_text("chart.svg"), "native/event");
}

static void driver_strings_stay_text(void **state)
{
    (void)state;
    save("odd.json",
         "\"gl\": {\"renderer\": \"<script>R&D</script> \\u001b[2J \xff caf\xc3\xa9\"}, "
         "\"environment\": {\"<i>\": \"<u>\"}",
         RESULT("<b>/\\\"x", 5, SMALL ", \"case\": \"</svg><img>\""));
    run(0, BENCH " --load odd.json --compare odd.json --report page.html --chart chart.svg");
    assert_lacks(out, "\033");
    const char *files[] = {read_text("page.html"), read_text("chart.svg")};
    const char *markup[] = {"<script", "<b>",  "<i>",  "<u>",   "<img",
                            "\033",    "\xff", "src=", "href=", "url("};
    for (size_t f = 0; f < 2; f++) {
        assert_has(files[f], "&#60;script&#62;R&#38;D&#60;/script&#62;  [2J ? caf\xc3\xa9");
        for (size_t i = 0; i < sizeof markup / sizeof *markup; i++)
            assert_lacks(files[f], markup[i]);
    }
}

static void the_chart_is_of_the_chosen_case(void **state)
{
    (void)state;
    run(0, BENCH " --load " FIXTURE " --case ring --chart chart.svg");
    assert_has(read_text("chart.svg"), "<svg xmlns=\"http://www.w3.org/2000/svg\"");
    assert_has(read_text("chart.svg"), "ring of 8");
    assert_lacks(out, "raw/naive-copy");
}

static void later_additions_are_tolerated(void **state)
{
    (void)state;
    write_text("later.json",
               "\xef\xbb\xbf{\"news\": [1], \"results\": [\r\n" RESULT(
                   "new/way", 77,
                   SMALL
                   ", \"case\": \"novel\", \"joules\": {}") "," RESULT("cuda", 88,
                                                                       SMALL
                                                                       ", \"storage\": "
                                                                       "\"borrowed\"") "], "
                                                                                       "\"machine\""
                                                                                       ": {\"gl\": "
                                                                                       "3}, "
                                                                                       "\"format\":"
                                                                                       " 1.0}\r\n");
    run(0, BENCH " --load later.json");
    assert_has(out, "new/way");
    assert_lacks(out, "88");
    assert_has(err, "leaving out entry 2");
}

static void broken_files_name_the_cause(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"", "is empty"},
        {"{\"format\": 1,\n\"results\": [\n oops]}", "line 3"},
        {"{\"format\": 1} and more", "not valid JSON"},
        {"[1]", "no \"format\""},
        {"{\"format\": \"1\"}", "no \"format\""},
        {"{\"format\": 2, \"machine\": {}, \"results\": []}", "has format 2"},
        {"{\"format\": 1, \"machine\": {}}", "no \"results\""},
    };
    static const char *const results[][2] = {
        {"7", "\"method\" must be a string"},
        {RESULT("cuda", 1, "\"bytes\": -1"), "\"bytes\" must be a whole number"},
        {RESULT("cuda", 0, SMALL), "\"round_us\" must be above zero"},
        {RESULT("cuda", 1e999, SMALL), "\"round_us\" must be a number"},
        {RESULT("cuda", 1, SMALL) ", {\"method\": \"cuda\", " SMALL "}",
         "entry 2 of \"results\", \"verified\""},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        write_text("bad.json", files[i][0]);
        run(1, BENCH " --compare bad.json");
        assert_has(err, files[i][1]);
    }
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
        save("bad.json", "", results[i][0]);
        run(1, BENCH " --compare bad.json");
        assert_has(err, results[i][1]);
    }
    run(1, BENCH " --compare .");
    assert_has(err, "Is a directory");
}

static void a_full_disk_is_an_error(void **state)
{
    (void)state;
    run(1, BENCH " --load " FIXTURE " --report /dev/full");
    assert_has(err, "cannot write /dev/full");
    assert_has(out, "Verdict");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(format_1_still_opens),
        cmocka_unit_test(a_run_of_1_1_0_still_opens),
        cmocka_unit_test(a_verdict_says_when_it_cannot_tell),
        cmocka_unit_test(a_verdict_answers_for_each_kernel_and_names_the_size),
        cmocka_unit_test(compare_matches_like_with_like),
        cmocka_unit_test(targets_and_verdict),
        cmocka_unit_test(formats_are_held_to_rgba8_of_the_same_storage),
        cmocka_unit_test(an_unverified_time_counts_for_nothing),
        cmocka_unit_test(driver_strings_stay_text),
        cmocka_unit_test(the_chart_is_of_the_chosen_case),
        cmocka_unit_test(later_additions_are_tolerated),
        cmocka_unit_test(broken_files_name_the_cause),
        cmocka_unit_test(a_full_disk_is_an_error),
    };
    return cmocka_run_group_tests(tests, tool_enter, tool_leave);
}
