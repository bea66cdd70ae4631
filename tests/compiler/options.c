// The build options that change what a kernel gives.
#include "runner.h"
#include "topics.h"

#include <math.h>

// x is 2, which the compiler does not know.
static const struct {
    const char *options, *expression;
    double expected, tolerance;
} cases[] = {
    {"-D ONE -DTWO=2 -D TWICE(v)=(2*v)", "ONE + TWO + TWICE(x)", 7, 0},
    {"", "x * 0.1 + IS_FAST", 0.2, 0},
    {"-cl-single-precision-constant", "x * 0.1", 0.2F, 0},
    {"-cl-std=CL1.1", "__OPENCL_C_VERSION__", 110, 0},
    {"-cl-std=CL1.2 -cl-denorms-are-zero",
     "__OPENCL_C_VERSION__ + __ENDIAN_LITTLE__ + __IMAGE_SUPPORT__", 122, 0},
    {"-cl-opt-disable", "(x + 1e8f) - 1e8f + convert_int4_sat((float4)x).z + exp2(x)", 6, 2e-6},
    {"-cl-mad-enable -cl-no-signed-zeros -cl-finite-math-only", "(x + 1e8f) - 1e8f + x * x", 4, 0},
    // These may lose precision, but not so much that libclc's reductions fall apart.
    {"-cl-fast-relaxed-math", "IS_FAST + sin(x) + exp(x) + log(x) + pow(x, x) + sqrt(x) / x",
     14.698607487503012, 5e-3},
    // The operand is 2^-136, which may be flushed.
    {"-cl-unsafe-math-optimizations",
     "(log2(as_float(as_uint(x) >> 17)) < -135) + (log(as_float(as_uint(x) >> 17)) < -94)", 2, 0},
    {"-cl-unsafe-math-optimizations", "IS_FAST + cos(x) + rint(x * 1.3f) + fma(x, x, x)",
     8.583853163452858, 1e-3},
    {"-cl-fast-relaxed-math", "exp2((float3)x).z + log2((float4)x).y + native_cos(x) - cos(x)", 5,
     1e-3},
};

static void check_case(size_t index, uint32_t unused)
{
    (void)unused;
    set_case("%s", cases[index].options);
    char source[512];
    snprintf(source, sizeof source,
             "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
             "#ifdef __FAST_RELAXED_MATH__\n#define IS_FAST 1\n#else\n#define IS_FAST 0\n#endif\n"
             "kernel void test(global double *out, float x) { *out = %s; }\n",
             cases[index].expression);
    cl_program program = build(&tested, source, cases[index].options);
    cl_double out[1] = {0};
    cl_float x = 2;
    launch(&tested, program, "test", LINE(1, 1), ARGUMENTS(ARRAY(out), VALUE(x)));
    CL(clReleaseProgram(program));
    REQUIRE(fabs(out[0] - cases[index].expected) <= cases[index].tolerance,
            "%s is %.17g, not %.17g", cases[index].expression, out[0], cases[index].expected);
}

static void options_take_effect(void **state)
{
    (void)state;
    run_cases(check_case, COUNT(cases), 0);
}

int test_options(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(options_take_effect)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
