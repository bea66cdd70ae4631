// printf in kernels.
#include "device.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Launches the kernel `k` so many times, with the launch's number in `n`, and gives what it
// printed. `count` starts at 0, and `*counted` gets its last value.
static const char *print(const char *body, size_t items, cl_int launches, cl_int *counted)
{
    const char *source[] = {"void say(constant char *format, int n) { printf(format, n); }\n"
                            "kernel void k(global int *count, int n) {\n",
                            body, "\n}"};
    cl_program program = clCreateProgramWithSource(context, COUNT(source), source, NULL, NULL);
    REQUIRE(clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS, "%s",
            log_of(program));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem count =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(cl_int), &(cl_int){0}, NULL);
    CL(clSetKernelArg(kernel, 0, sizeof count, &count));

    fflush(stdout);
    const int before = dup(STDOUT_FILENO), file = creat("printed", 0600);
    dup2(file, STDOUT_FILENO);
    reason[0] = '\0';
    cl_int error = CL_SUCCESS;
    for (cl_int n = 0; n < launches; n++) {
        error |= clSetKernelArg(kernel, 1, sizeof n, &n);
        error |= clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    }
    error |= clFinish(queue);
    dup2(before, STDOUT_FILENO);
    close(before);
    close(file);
    REQUIRE(error == CL_SUCCESS, "%s", reason);

    if (counted)
        CL(clEnqueueReadBuffer(queue, count, CL_TRUE, 0, sizeof *counted, counted, 0, NULL, NULL));
    CL(clReleaseMemObject(count));
    CL(clReleaseCommandQueue(queue));
    CL(clReleaseKernel(kernel));
    CL(clReleaseProgram(program));
    return read_text("printed");
}

// `n` is 0, which the compiler cannot know.
static void each_conversion_prints_as_in_c(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\"plain 100%%\"", "plain 100%"},
        {"\"%d %+5i %-4u| %#o %#x %08X\", n - 7, 3, 4, 8, 255, n - 2",
         "-7    +3 4   | 010 0xff FFFFFFFE"},
        {"\"%hhd %hu %.3d\", n + 0x1ff, n - 1, (char)(n - 5)", "-1 65535 -005"},
        {"\"%ld %lx\", n - 5000000000L, n + 0xfedcba9876543210UL", "-5000000000 fedcba9876543210"},
        {"\"%lu %zu %lld %d\", get_global_size(0), sizeof n, n - 1L, n + 9L", "1 4 -1 9"},
        {"\"%f %8.2e %G %a\", n + 1.5f, n + 12345.0f, n + 1e-10f, n + 0.5f",
         "1.500000 1.23e+04 1E-10 0x1p-1"},
        {"\"%.17g %f %F\", n + 0.1, n - INFINITY, as_float(n + 0x7fc00000)",
         "0.10000000000000001 -inf NAN"},
        {"\"%g\", as_float(n + 1)", "1.4013e-45"},
        {"\"%c%3c %s|%-5s|%.2s\", n + 'a', 'b', \"100%d\", n ? \"no\" : \"yes\", \"cut\"",
         "a  b 100%d|yes  |cu"},
        {"\"%2.2v4hlf\", (float4)(1, 2, 3, 4) + n", "1.00,2.00,3.00,4.00"},
        {"\"%#v3hhx %v2hd\", (uchar3)(0xfa, 0xfb, n + 1), (short2)(-1, n)", "0xfa,0xfb,0x1 -1,0"},
        {"\"%v3hld %v2lg %v2lu\", (int3)(n, -1, 2), (double2)(n, 0.25), (ulong2)(n, -1)",
         "0,-1,2 0,0.25 0,18446744073709551615"},
        {"\"%v16hhd\", (char16)((char8)(n), (char8)(-3))",
         "0,0,0,0,0,0,0,0,-3,-3,-3,-3,-3,-3,-3,-3"},
        {"\"%p\", (global int *)0 + n + 4", "0x00000010"},
        {"\"extra\", n", "extra"},
    };
    char body[2048], expected[1024], *code = body, *text = expected;
    for (size_t i = 0; i < COUNT(cases); i++) {
        code += sprintf(code, "*count |= printf(%s); printf(\"\\n\");\n", cases[i][0]);
        text += sprintf(text, "%s\n", cases[i][1]);
    }
    cl_int results = -1;
    assert_string_equal(print(body, 1, 1, &results), expected);
    assert_int_equal(results, 0);
    assert_string_equal(reason, "");
}

static void launches_print_in_order(void **state)
{
    (void)state;
    assert_string_equal(
        print("for (int i = 0; i < n; i++) say(i % 2 ? \"b%d \" : \"a%d \", n);", 1, 4, NULL),
        "a1 a2 b2 a3 b3 a3 ");
}

static void a_full_buffer_loses_only_the_calls_that_say_so(void **state)
{
    (void)state;
    size_t room = 0;
    CL(clGetDeviceInfo(device, CL_DEVICE_PRINTF_BUFFER_SIZE, sizeof room, &room, NULL));
    assert_true(room >= 1 << 20);
    const size_t items = room / sizeof(cl_long16);
    cl_int printed = 0;
    const char *text = print("long16 unused = 0;"
                             "if (!printf(\"%d\\n\", (int)get_global_id(0), unused))"
                             "    atomic_inc(count);",
                             items, 1, &printed);
    assert_has(reason, "filled printf's buffer");
    assert_in_range(printed, items * 3 / 4, items - 1);
    char *seen = memset(allocate(items), 0, items);
    for (char *end; *text; text = end + 1, printed--) {
        const size_t item = strtoul(text, &end, 10);
        assert_true(*end == '\n' && item < items && !seen[item]++);
    }
    free(seen);
    assert_int_equal(printed, 0);
}

static void a_wrong_conversion_is_shown_and_reported(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"printf(\"%d %d\", n);", "0 %d", "more conversions than arguments"},
        {"printf(\"%d %v2hld %f %d\", 1.0f, n, n, n);", "%d %v2hld %f 0", "does not suit"},
        {"printf(\"%n %*d %d %\", count, n, n);", "%n %*d %d %", "OpenCL C lacks"},
        {"printf(\"<%s>\", count);", "<%s>", "only a string of the program's own"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_string_equal(print(cases[i][0], 1, 1, NULL), cases[i][1]);
        assert_has(reason, cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_conversion_prints_as_in_c),
        cmocka_unit_test(a_full_buffer_loses_only_the_calls_that_say_so),
        cmocka_unit_test(launches_print_in_order),
        cmocka_unit_test(a_wrong_conversion_is_shown_and_reported),
    };
    return cmocka_run_group_tests(tests, open_with_compiler, close_device);
}
