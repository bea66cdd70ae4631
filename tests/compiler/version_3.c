// What OpenCL C 3.0 adds.
#include "runner.h"
#include "topics.h"

#include "version_3.cl.h"

static void run(const char *name, struct range range, const struct argument *arguments)
{
    cl_program program = build(&tested, version_3_cl, "-cl-std=CL3.0");
    launch(&tested, program, name, range, arguments);
    CL(clReleaseProgram(program));
}

static void work_items_know_their_linear_places(void **state)
{
    (void)state;
    cl_uint out[4][3][4][4] = {0};
    run("places", (struct range){3, {4, 3, 4}, {2, 3, 2}, {7, 8, 9}}, ARGUMENTS(ARRAY(out)));
    for (cl_uint i = 0; i < 4 * 3 * 4; i++) {
        const cl_uint x = i % 4, y = i / 4 % 3, z = i / 12,
                      next = (z % 2 * 6 + y * 2 + x % 2 + 1) % 12;
        const cl_uint expected[] = {x + 7, z + 9, next % 2 + next / 2 % 3 * 10 + next / 6 * 100, 3};
        assert_memory_equal(out[z][y][x], expected, sizeof expected);
    }
}

static void trailing_zeros_are_counted(void **state)
{
    (void)state;
    cl_long values[][4] = {{0}, {-1}, {0x600}, {INT64_MIN}, {INT32_MIN}};
    const cl_long expected[][4] = {
        {64, 32, 16, 8}, {0, 0, 0, 0}, {9, 9, 9, 8}, {63, 32, 16, 8}, {31, 31, 16, 8}};
    run("zeros", LINE(COUNT(values), 1), ARGUMENTS(ARRAY(values)));
    assert_memory_equal(values, expected, sizeof expected);
}

static void atomic_types_work(void **state)
{
    (void)state;
    cl_int ints[] = {0, 0, -9, 0, 0, -1, 0};
    const cl_int expected[] = {-1, -15, 12, 0xFFFF, 0x10001, ~0x1FFFE, 37};
    cl_float sum[] = {1};
    run("atomics", LINE(16, 16), ARGUMENTS(ARRAY(ints), ARRAY(sum)));
    assert_memory_equal(ints, expected, sizeof expected);
    assert_true(sum[0] == 9);
}

int test_version_3(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_items_know_their_linear_places),
        cmocka_unit_test(trailing_zeros_are_counted),
        cmocka_unit_test(atomic_types_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
