// The atomics of 64 bits, which the device has only where GL has them.
#include "runner.h"
#include "topics.h"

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

int test_atomics(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_macros_follow_the_device),
                                       cmocka_unit_test(no_update_is_lost)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
