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

int test_refusals(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_log_has_the_place_and_the_reason)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
