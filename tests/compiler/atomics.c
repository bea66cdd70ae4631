// Atomics under contention. The device has those of 64 bits only where GL has them.
#include "runner.h"
#include "topics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    ITEMS = 256,
    CELLS = 8,
};

static const char source[] =
    "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
    "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n"
    "#define ALL(space, p) \\\n"
    "    atom_add(p, v); atom_sub(p + 1, v); atom_xor(p + 2, v); atom_min(p + 3, v); \\\n"
    "    atom_max((space ulong *)p + 4, v); atom_or(p + 5, 1L << i % 61); \\\n"
    "    values[i] = atom_xchg(p + 6, v); \\\n"
    "    for (long old = 0, seen; (seen = atom_cmpxchg(p + 7, old, old + v)) != old;) old = seen;\n"
    "kernel void in_global(global long *cells, global long *values) {\n"
    "    long i = get_global_id(0), v = values[i];\n"
    "    ALL(global, cells)\n"
    "}\n"
    "kernel void in_local(global long *cells, global long *values) {\n"
    "    local long copy[8];\n"
    "    long i = get_global_id(0), v = values[i];\n"
    "    if (i < 8) copy[i] = cells[i];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    ALL(local, copy)\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    if (i < 8) cells[i] = copy[i];\n"
    "}\n";

static bool device_has_them(void)
{
    char extensions[2048];
    CL(clGetDeviceInfo(tested.id, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    return strstr(extensions, "cl_khr_int64_extended_atomics");
}

static void the_macros_follow_the_device(void **state)
{
    (void)state;
    cl_program program = build(&tested,
                               "kernel void test(global int *out) {\n"
                               "#if cl_khr_int64_base_atomics && cl_khr_int64_extended_atomics\n"
                               "    *out = 1;\n"
                               "#endif\n"
                               "}\n",
                               "");
    cl_int out[1] = {0};
    launch(&tested, program, "test", LINE(1, 1), ARGUMENTS(ARRAY(out)));
    CL(clReleaseProgram(program));
    assert_int_equal(out[0], device_has_them());
}

static void check_kernel(cl_program program, const char *name, size_t group)
{
    uint64_t values[ITEMS], cells[CELLS] = {0}, expected[CELLS] = {0}, seed = 1;
    for (size_t i = 0; i < ITEMS; i++) {
        const uint64_t v = values[i] = next_random(&seed);
        expected[0] += v;
        expected[1] -= v;
        expected[2] ^= v;
        expected[3] = (int64_t)v < (int64_t)expected[3] ? v : expected[3];
        expected[4] = v > expected[4] ? v : expected[4];
        expected[5] |= 1ULL << i % 61;
    }
    expected[6] = expected[7] = expected[0];
    launch(&tested, program, name, LINE(ITEMS, group), ARGUMENTS(ARRAY(cells), ARRAY(values)));
    // Each value was given back by one exchange, or is still in the cell.
    for (size_t i = 0; i < ITEMS; i++)
        cells[6] += values[i];
    for (size_t i = 0; i < CELLS; i++)
        REQUIRE(cells[i] == expected[i], "cell %zu of %s is wrong", i, name);
}

static void no_update_is_lost(void **state)
{
    (void)state;
    if (!device_has_them())
        skip();
    cl_program program = build(&tested, source, "");
    check_kernel(program, "in_global", 32);
    check_kernel(program, "in_local", ITEMS);
    CL(clReleaseProgram(program));
}

// The usual way to add floats atomically. Each use of `old` must see the same load.
static const char retries[] =
    "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
    "#define ADD(p) \\\n"
    "    T old, seen; uint turns = 0; \\\n"
    "    do { old = *p; seen = atom_cmpxchg(p, old, old + (T)get_global_id(0) + 2); } \\\n"
    "    while (seen != old && ++turns < 1000000);\n"
    "kernel void in_global(QUALIFIER global T *sum) { ADD(sum) }\n"
    "kernel void in_local(global T *sum, QUALIFIER local T *part) {\n"
    "    if (get_local_id(0) == 0) *part = 0;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    ADD(part)\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    if (get_local_id(0) == 0) atom_add(sum, *part);\n"
    "}\n";

static void check_retries(const char *type, const char *qualifier)
{
    const uint64_t items = 2048, expected = items * (items + 3) / 2;
    char options[64];
    snprintf(options, sizeof options, "-DT=%s -DQUALIFIER=%s", type, qualifier);
    cl_program program = build(&tested, retries, options);
    for (size_t group = 64; group <= 1024; group *= 4) {
        uint64_t in_global[1] = {0}, in_local[1] = {0};
        launch(&tested, program, "in_global", LINE(items, group), ARGUMENTS(ARRAY(in_global)));
        launch(&tested, program, "in_local", LINE(items, group),
               ARGUMENTS(ARRAY(in_local), LOCAL(sizeof in_local)));
        REQUIRE(in_global[0] == expected && in_local[0] == expected,
                "with %s in groups of %zu, the sums are %" PRIu64 " and %" PRIu64, options, group,
                in_global[0], in_local[0]);
    }
    CL(clReleaseProgram(program));
}

static void a_retry_adds_just_once(void **state)
{
    const char *qualifier = *state;
    check_retries("uint", qualifier);
    if (device_has_them())
        check_retries("ulong", qualifier);
}

int test_atomics(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_macros_follow_the_device), cmocka_unit_test(no_update_is_lost),
        cmocka_unit_test_prestate(a_retry_adds_just_once, "volatile"),
        cmocka_unit_test_prestate(a_retry_adds_just_once, "")};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
