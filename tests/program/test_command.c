// clgl-cc's command line.
#include "device.h"

#define KERNEL "kernel void first(global int *out) { *out = 1; }\n"

// The source stops at its #error only if the condition holds, which spares the back end.
static void expect_true(const char *condition, const char *arguments)
{
    run(0, "cat >is.cl <<'END'\n#if %s\n#error it holds\n#endif\nEND\n", condition);
    expect_run(1, "error: it holds", CC " is.cl --glsl %s", arguments);
}

static void help_and_version(void **state)
{
    (void)state;
    expect_run(0, "--glsl", CC " --help");
    expect_run(0, "clgl-cc " VERSION, CC " --version");
    expect_run(1, "cannot write", CC " --help >/dev/full");
}

static void bad_usage_names_the_cause(void **state)
{
    (void)state;
    static const char *const bad[][2] = {
        {"", "give a source file"},
        {"a.cl", "give -o FILE or --glsl"},
        {"a.cl b.cl --glsl", "one source file"},
        {"a.cl -o", "needs a value"},
        {"a.cl -o ./a.cl", "would replace the source"},
        {"a.cl --glsl -D", "-D needs a value"},
        {"a.cl --glsl -I ''", "-I needs a value"},
        {"a.cl --glsl -O3", "-O3 is no build option"},
        {"a.cl --glsl -cl-std=CL9", "-cl-std=CL9 is no build option"},
        {"a.cl --glsl --options '-o b'", "-o is no build option"},
        {"a.cl --glsl --options '-I \"a b'", "not closed"},
    };
    write_text("a.cl", KERNEL);
    for (size_t i = 0; i < COUNT(bad); i++)
        expect_run(2, bad[i][1], CC " %s", bad[i][0]);
    assert_string_equal(read_text("a.cl"), KERNEL);
}

static void bad_input_names_the_cause(void **state)
{
    (void)state;
    expect_run(1, "cannot read none.cl", CC " none.cl --glsl");
    expect_run(1, "Is a directory", CC " . --glsl");
    expect_run(1, "too large", CC " /dev/zero --glsl");
    write_file("wide.cl", "\xff\xfek\0e\0", 6);
    expect_run(1, "UTF-8", CC " wide.cl --glsl");
    write_text("a.cl", KERNEL "kernel void second(void) { nothing(); }\n");
    expect_run(1, "a.cl:2:", CC " a.cl -o a.bin");
    run(0, "test ! -e a.bin");
    expect_run(1, "not 2.0", CC " a.cl --glsl -cl-std=CL2.0");
    expect_run(1, "CORRECTLY_ROUNDED", CC " a.cl --glsl -cl-fp32-correctly-rounded-divide-sqrt");
    write_text("a.cl", "#pragma clang __debug crash\n");
    expect_run(1, "clang crashed", CC " a.cl --glsl");
}

static void the_macros_are_the_devices(void **state)
{
    (void)state;
    expect_true("__OPENCL_VERSION__ == 300 && __OPENCL_C_VERSION__ == 120 && __IMAGE_SUPPORT__ && "
                "__ENDIAN_LITTLE__ && cl_khr_fp64 && cl_khr_local_int32_extended_atomics && "
                "cl_khr_depth_images && cl_khr_gl_depth_images && cl_khr_gl_msaa_sharing && "
                "!defined cl_khr_fp16 && !defined cl_khr_int64_base_atomics && "
                "!defined __FAST_RELAXED_MATH__",
                "");
    expect_true("cl_khr_int64_base_atomics && cl_khr_int64_extended_atomics", "--int64-atomics");
    expect_true("__FAST_RELAXED_MATH__ && __OPENCL_C_VERSION__ == 110",
                "-cl-fast-relaxed-math -cl-std=CL1.1 -cl-mad-enable -cl-no-signed-zeros -Werror "
                "-cl-finite-math-only -cl-unsafe-math-optimizations -cl-single-precision-constant "
                "-cl-opt-disable -cl-denorms-are-zero -cl-strict-aliasing -cl-kernel-arg-info");
}

static void values_may_be_apart_or_quoted(void **state)
{
    (void)state;
    expect_true("A == 1 && B == 2 && C == 3", "-DA -D B=2 '-DC=1 + 2'");
    expect_true("A == 3 && B == 7 && C == 97 && D == 2",
                "--options ' -DA=\"1 + 2\"\t-D \"B=3 + 4\"\n-DC='\\''a'\\'' -DD=1\\ +\\ 1'");
    run(0, "mkdir 'my $(folder)' && echo '#error found' >'my $(folder)/a b.h'");
    write_text("a.cl", "#include NAME\n");
    expect_run(1, "error: found",
               CC " a.cl --glsl --options '-I \"my $(folder)\" -DNAME=\"\\\"a b.h\\\"\"'");
}

static void an_untidy_file_gives_the_same_binary(void **state)
{
    (void)state;
    write_text("a.cl", "#define ONE \\\n1\n" KERNEL);
    write_text("@my file.cl", "\xef\xbb\xbf#define ONE \\\r\n1\r\n" KERNEL);
    expect_run(0, "// kernel first", CC " a.cl -o a.bin --glsl");
    run(0, CC " '@my file.cl' -o - >b.bin && cmp a.bin b.bin");
    expect_run(1, "cannot write none/a.bin", "cat a.cl | " CC " /dev/stdin -o none/a.bin");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version),
        cmocka_unit_test(bad_usage_names_the_cause),
        cmocka_unit_test(bad_input_names_the_cause),
        cmocka_unit_test(the_macros_are_the_devices),
        cmocka_unit_test(values_may_be_apart_or_quoted),
        cmocka_unit_test(an_untidy_file_gives_the_same_binary),
    };
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
