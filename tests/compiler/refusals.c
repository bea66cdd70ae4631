// What cannot be translated fails the build, with its file, its line and the reason in the log.
#include "runner.h"
#include "topics.h"

#include <stdlib.h>

// The fault of each is in its second line.
static const struct {
    const char *source, *options, *reason;
} cases[] = {
    {"kernel void k(global int *p) {\n *p = missing; }", "", "undeclared"},
    {"kernel void k(global int *p) {\n *p == 1; }", "-Werror", "unused"},
    {"int elsewhere(int); kernel void k(global int *p) {\n *p = elsewhere(*p); }", "", "elsewhere"},
    {"int f(global int *p, int n) {\n return n < 2 ? n : f(p, p[n]) * f(p, n - 2) + p[n]; }\n"
     "kernel void k(global int *p) { *p = f(p, *p); }",
     "", "recurs"},
    {"kernel void k(global volatile int *p) {\n"
     " if (p[0]) goto b; a: p[1]++; if (p[4]) return; b: p[2]++; if (p[3]) goto a; }",
     "", "irreducible"},
    {"kernel void k(global int *p) {\n __asm__ volatile(\"nop\"); }", "", "assembl"},
    {"kernel void k(global short *p) {\n __sync_fetch_and_add(p, 1); }", "", "atomic"},
    {"kernel void k(local long *p) { __sync_fetch_and_add(p, 1);\n ((local int *)p)[p[1]] = 0; }",
     "", "atomics of 64 bits"},
    {"kernel void k(global half *p) {\n half h = *p; }", "", "half"},
    {"extern constant int absent[]; kernel void k(global int *p) {\n *p = absent[*p]; }", "",
     "absent"},
};

static void check_case(size_t index, uint32_t unused)
{
    (void)unused;
    set_case("%s", cases[index].reason);
    char source[512], *log = NULL;
    snprintf(source, sizeof source, "#line 41 \"user.cl\"\n%s\n", cases[index].source);
    cl_program program = NULL;
    cl_int error = try_build(&tested, source, cases[index].options, &program, &log);
    CL(clReleaseProgram(program));
    REQUIRE(error == CL_BUILD_PROGRAM_FAILURE, "the build gave %d: %s", error, log);
    REQUIRE_TEXT(log, "user.cl:42:");
    REQUIRE_TEXT(log, cases[index].reason);
    free(log);
}

static void the_log_has_the_place_and_the_reason(void **state)
{
    (void)state;
    run_cases(check_case, COUNT(cases), 0);
}

#define TIMES_2(text) text text
#define TIMES_8(text) TIMES_2(TIMES_2(TIMES_2(text)))

// The kernel is `count` copies of `opening`, and as many of `closing`.
static const struct {
    const char *opening, *closing;
    int count;
    const char *reason; // NULL if it is within the limits
} sizes[] = {
    {"for (int i = 0; i < p[__COUNTER__]; i++) {", "p[__COUNTER__] += i; }", 12, NULL},
    {"for (int i = 0; i < p[__COUNTER__]; i++) {", "p[__COUNTER__] += i; }", 13,
     "too deeply nested"},
    {"for (int i = 0; i < p[__COUNTER__]; i++) {" TIMES_8("if (p[i]) { p[i]++;"),
     TIMES_8("p[i]--; }") "p[__COUNTER__]++; }", 8, "too deeply nested"},
    {"if (p[__COUNTER__]) { p[0]++;", "p[__COUNTER__]--; }", 100, NULL},
    {"while (p[__COUNTER__]) p[0]++;", "", 1100, "1100 loops"},
    {"for (int i = 0; i < p[__COUNTER__]; i++) {",
     TIMES_8(TIMES_8("p[0] = (p[1] * i + p[2]) * i ^ p[3];")) "}", 12, "too much code"},
    {"if (p[__COUNTER__]) p[0] = 1;", "", 4100, "4100 branches"},
    {TIMES_8("p[0]++;"), "", 300, "4800 accesses"},
    {"p[__COUNTER__] = as_int(lgamma((float16)p[0]).s3);", "", 60, "too large"},
};

static void check_size(size_t index, uint32_t unused)
{
    (void)unused;
    set_case("%d of %s", sizes[index].count, sizes[index].opening);
    struct text source;
    begin_text(&source);
    fputs("#line 41 \"user.cl\"\nkernel void k(global volatile int *p) {", source.file);
    for (int i = 0; i < sizes[index].count; i++)
        fputs(sizes[index].opening, source.file);
    for (int i = 0; i < sizes[index].count; i++)
        fputs(sizes[index].closing, source.file);
    fputs("}", source.file);
    end_text(&source);
    cl_program program = NULL;
    char *log = NULL;
    cl_int error = try_build(&tested, source.chars, "", &program, &log);
    CL(clReleaseProgram(program));
    REQUIRE(error == (sizes[index].reason ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS),
            "the build gave %d: %s", error, log);
    if (sizes[index].reason) {
        REQUIRE_TEXT(log, "user.cl:41:");
        REQUIRE_TEXT(log, sizes[index].reason);
    }
    free(log);
    free(source.chars);
}

static void a_kernel_past_the_limits_is_refused(void **state)
{
    (void)state;
    run_cases(check_size, COUNT(sizes), 0);
}

int test_refusals(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_log_has_the_place_and_the_reason),
        cmocka_unit_test(a_kernel_past_the_limits_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
