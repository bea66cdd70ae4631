// The maths functions, against the host's long double, within the ulps of OpenCL 1.2 (7.4).
#include "runner.h"
#include "topics.h"
#include "types.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The host's answer where OpenCL leaves the result open.
#define ANY LDBL_MAX
#define PI M_PIl
#define NONE (-1)

static long double sin_pi(long double x)
{
    long double r = remainderl(x, 2);
    r = fabsl(r) > 0.5 ? copysignl(1, r) - r : r;
    return r == 0 ? copysignl(0, x) : sinl(PI * r);
}

static long double cos_pi(long double x)
{
    return sinl(PI * (0.5 - fabsl(remainderl(x, 2))));
}

// glibc's powl(-inf, -2^63) is infinite.
static long double power(long double x, long double y)
{
    return powl(fabsl(y) > 0x1p62 ? fabsl(x) : x, y);
}

static long double positive_power(long double x, long double y)
{
    bool undefined =
        x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
    return undefined ? NAN : powl(fabsl(x), y);
}

static long double root(long double x, int n)
{
    if (n == 0 || (x < 0 && n % 2 == 0))
        return NAN;
    return copysignl(powl(fabsl(x), 1.0L / n), n % 2 ? x : 1);
}

// In the operands' own type, as rounding a long double again would not be exact.
static long double fused(bool single, long double x, long double y, long double z)
{
    if (!single)
        return fma((double)x, (double)y, (double)z);
    // What is denormal before it is rounded may be flushed.
    long double exact = fmal(x, y, z), rounded = fmaf((float)x, (float)y, (float)z);
    return fabsl(rounded) == FLT_MIN && fabsl(exact) < FLT_MIN ? exact : rounded;
}

static long double next(bool single, long double x, long double y)
{
    return single ? nextafterf((float)x, (float)y) : nextafter((double)x, (double)y);
}

static long double fraction(bool single, long double x)
{
    if (x == 0 || !isfinite(x))
        return isinf(x) ? copysignl(0, x) : x;
    return fminl(fused(single, 1, x, -floorl(x)), next(single, 1, 0));
}

static long double low_quotient(long double x, long double y)
{
    if (!isfinite(x) || isnan(y) || y == 0)
        return ANY;
    long double low = fmodl(fabsl(x), 128 * fabsl(y));
    int quotient = (int)rintl((low - remainderl(low, y)) / fabsl(y)) % 128;
    return signbit(x) == signbit(y) ? quotient : -quotient;
}

static long double gamma_sign(long double x)
{
    return x == floorl(x) || isnan(x) ? ANY : copysignl(1, tgammal(x));
}

static long double normalised(long double x, long double y, long double z)
{
    long double length = hypotl(hypotl(x, y), z);
    return length == 0 || !isfinite(length) ? ANY : x / length;
}

// A loop that NaN must leave. The volatile load keeps its two exits apart.
static int turns(long double x, long double y, int n)
{
    int count = 0;
    while (x < y && ++count != n % 9 + 9)
        x = isinf(x) ? NAN : 0;
    return count;
}

// Either zero will do.
static long double unless_zeros(long double x, long double y, long double result)
{
    return x == 0 && y == 0 ? ANY : result;
}

// Where denormals are flushed, a comparison of two may go either way.
static long double near_zeros(long double x, long double y, long double result)
{
    return fabsl(x) < FLT_MIN && fabsl(y) < FLT_MIN ? ANY : result;
}

// A name; the kernel's expression, with T as the type and t and e as spare variables; the host's;
// and the bounds for floats and for doubles, where 0 is correctly rounded.
// clang-format off
#define FUNCTIONS(F)                                                                               \
    F(add, x + y, fused(single, 1, x, y), 0, 0)                                                    \
    F(multiply, x * y, fused(single, x, y, -0.0), 0, 0)                                            \
    F(divide, x / y, single ? x / y : (double)x / (double)y, 2.5, 0)                               \
    F(reciprocal, 1 / x, single ? 1 / x : 1 / (double)x, 2.5, 0)                                   \
    F(sqrt, sqrt(x), single ? sqrtl(x) : sqrt((double)x), 3, 0)                                    \
    F(fma, fma(x, y, z), fused(single, x, y, z), 0, 0)                                             \
    F(turns,                                                                                       \
      ({ for (e = 0; x < y; x -= x, t = *(volatile global T *)xs) if (++e == n % 9 + 9) break;     \
         e; }),                                                                                    \
      turns(x, y, n), 0, 0)                                                                        \
    F(relations, (x < y) + 2 * !(x >= y) + 4 * (x == y) + 8 * (x != y) + 16 * !(x > 0),            \
      (x < y) + 2 * !(x >= y) + 4 * (x == y) + 8 * (x != y) + 16 * !(x > 0), 0, 0)                 \
    F(difference, x - y >= 0, near_zeros(x - y, 0, x - y >= 0), 0, 0)                              \
    F(lesser, x < y ? x : y, near_zeros(x, y, x < y ? x : y), 0, 0)                                \
    F(greater, x <= y ? y : x, near_zeros(x, y, x <= y ? y : x), 0, 0)                             \
    F(bounded, x > 1 ? 1 : x < 0 ? 0 : x, near_zeros(x, 0, x > 1 ? 1 : x < 0 ? 0 : x), 0, 0)       \
    F(saturated, fmax(fmin(x, 1), 0), near_zeros(x, 0, fmaxl(fminl(x, 1), 0)), 0, 0)               \
    F(acos, acos(x), acosl(x), 4, 4)                                                               \
    F(acosh, acosh(x), acoshl(x), 4, 4)                                                            \
    F(acospi, acospi(x), acosl(x) / PI, 5, 5)                                                      \
    F(asin, asin(x), asinl(x), 4, 4)                                                               \
    F(asinh, asinh(x), asinhl(x), 4, 4)                                                            \
    F(asinpi, asinpi(x), asinl(x) / PI, 5, 5)                                                      \
    F(atan, atan(x), atanl(x), 5, 5)                                                               \
    F(atan2, atan2(x, y), atan2l(x, y), 6, 6)                                                      \
    F(atan2pi, atan2pi(x, y), atan2l(x, y) / PI, 6, 6)                                             \
    F(atanh, atanh(x), atanhl(x), 5, 5)                                                            \
    F(atanpi, atanpi(x), atanl(x) / PI, 5, 5)                                                      \
    F(cbrt, cbrt(x), cbrtl(x), 2, 2)                                                               \
    F(ceil, ceil(x), ceill(x), 0, 0)                                                               \
    F(copysign, copysign(x, y), isnan(y) ? ANY : copysignl(x, y), 0, 0)                            \
    F(cos, cos(x), cosl(x), 4, 4)                                                                  \
    F(cosh, cosh(x), coshl(x), 4, 4)                                                               \
    F(cospi, cospi(x), cos_pi(x), 4, 4)                                                            \
    F(degrees, degrees(x), x * 180 / PI, 2, 2)                                                     \
    F(erf, erf(x), erfl(x), 16, 16)                                                                \
    F(erfc, erfc(x), erfcl(x), 16, 16)                                                             \
    F(exp, exp(x), expl(x), 3, 3)                                                                  \
    F(exp10, exp10(x), exp10l(x), 3, 3)                                                            \
    F(exp2, exp2(x), exp2l(x), 3, 3)                                                               \
    F(expm1, expm1(x), expm1l(x), 3, 3)                                                            \
    F(fabs, fabs(x), fabsl(x), 0, 0)                                                               \
    F(fdim, fdim(x, y), x <= y ? 0 : fused(single, 1, x, -y), 0, 0)                                \
    F(floor, floor(x), floorl(x), 0, 0)                                                            \
    F(fmax, fmax(x, y), unless_zeros(x, y, fmaxl(x, y)), 0, 0)                                     \
    F(fmin, fmin(x, y), unless_zeros(x, y, fminl(x, y)), 0, 0)                                     \
    F(fmod, fmod(x, y), fmodl(x, y), 0, 0)                                                         \
    F(fract, fract(x, &t), fraction(single, x), 0, 0)                                              \
    F(fract_whole, (fract(x, &t), t), floorl(x), 0, 0)                                             \
    F(frexp, frexp(x, &e), frexpl(x, &n), 0, 0)                                                    \
    F(frexp_power, (frexp(x, &e), e), isfinite(x) && x != 0 ? ilogbl(x) + 1 : 0, 0, 0)             \
    F(hypot, hypot(x, y), hypotl(x, y), 4, 4)                                                      \
    F(ilogb, ilogb(x), isnan(x) ? ANY : ilogbl(x), 0, 0)                                           \
    F(ilogb_nan, ilogb(x) == FP_ILOGBNAN, isnan(x) ? 1 : ANY, 0, 0)                                \
    F(ldexp, ldexp(x, n), ldexpl(x, n), 0, 0)                                                      \
    F(length, length((T3)(x, y, z)), isnan(x + y + z) ? ANY : hypotl(hypotl(x, y), z), 4, 8)       \
    F(lgamma, lgamma(x), x < 3 || x > 1e30 ? ANY : lgammal(x), 16, 16)                             \
    F(lgamma_sign, (lgamma_r(x, &e), e), gamma_sign(x), 0, 0)                                      \
    F(log, log(x), logl(x), 3, 3)                                                                  \
    F(log10, log10(x), log10l(x), 3, 3)                                                            \
    F(log1p, log1p(x), log1pl(x), 2, 2)                                                            \
    F(log2, log2(x), log2l(x), 3, 3)                                                               \
    F(logb, logb(x), logbl(x), 0, 0)                                                               \
    F(maxmag, maxmag(x, y), unless_zeros(x, y, fmaxmagl(x, y)), 0, 0)                              \
    F(minmag, minmag(x, y), unless_zeros(x, y, fminmagl(x, y)), 0, 0)                              \
    F(modf, modf(x, &t), modfl(x, &y), 0, 0)                                                       \
    F(modf_whole, (modf(x, &t), t), truncl(x), 0, 0)                                               \
    F(nextafter, nextafter(x, y), next(single, x, y), 0, 0)                                        \
    F(normalize, normalize((T3)(x, y, z)).x, normalised(x, y, z), 5, 7.5)                          \
    F(pow, pow(x, y), power(x, y), 16, 16)                                                          \
    F(pown, pown(x, n), powl(x, n), 16, 16)                                                        \
    F(powr, powr(x, y), positive_power(x, y), 16, 16)                                              \
    F(radians, radians(x), x * PI / 180, 2, 2)                                                     \
    F(remainder, remainder(x, y), remainderl(x, y), 0, 0)                                          \
    F(remquo, remquo(x, y, &e), remainderl(x, y), 0, 0)                                            \
    F(remquo_quotient, (remquo(x, y, &e), e % 128), low_quotient(x, y), 0, 0)                      \
    F(rint, rint(x), rintl(x), 0, 0)                                                               \
    F(rootn, rootn(x, n), root(x, n), 16, 16)                                                      \
    F(round, round(x), roundl(x), 0, 0)                                                            \
    F(rsqrt, rsqrt(x), 1 / sqrtl(x), 2, 2)                                                         \
    F(sign, sign(x), isnan(x) ? 0 : x == 0 ? x : copysignl(1, x), 0, 0)                            \
    F(sin, sin(x), sinl(x), 4, 4)                                                                  \
    F(sincos, sincos(x, &t), sinl(x), 4, 4)                                                        \
    F(sincos_cos, (sincos(x, &t), t), cosl(x), 4, 4)                                               \
    F(sinh, sinh(x), sinhl(x), 4, 4)                                                               \
    F(sinpi, sinpi(x), sin_pi(x), 4, 4)                                                            \
    F(tan, tan(x), tanl(x), 5, 5)                                                                  \
    F(tanh, tanh(x), tanhl(x), 5, 5)                                                               \
    F(tanpi, tanpi(x), sin_pi(x) / cos_pi(x), 6, 6)                                                \
    F(tgamma, tgamma(x), tgammal(x), 16, 16)                                                       \
    F(trunc, trunc(x), truncl(x), 0, 0)                                                            \
    F(half_cos, half_cos(x), fabsl(x) > 65536 ? ANY : cosl(x), 8192, NONE)                         \
    F(half_divide, half_divide(x, y), x / y, 8192, NONE)                                           \
    F(half_exp, half_exp(x), expl(x), 8192, NONE)                                                  \
    F(half_exp10, half_exp10(x), exp10l(x), 8192, NONE)                                            \
    F(half_exp2, half_exp2(x), exp2l(x), 8192, NONE)                                               \
    F(half_log, half_log(x), logl(x), 8192, NONE)                                                  \
    F(half_log10, half_log10(x), log10l(x), 8192, NONE)                                            \
    F(half_log2, half_log2(x), log2l(x), 8192, NONE)                                               \
    F(half_powr, half_powr(x, y), positive_power(x, y), 8192, NONE)                                \
    F(half_recip, half_recip(x), 1 / x, 8192, NONE)                                                \
    F(half_rsqrt, half_rsqrt(x), 1 / sqrtl(x), 8192, NONE)                                         \
    F(half_sin, half_sin(x), fabsl(x) > 65536 ? ANY : sinl(x), 8192, NONE)                         \
    F(half_sqrt, half_sqrt(x), sqrtl(x), 8192, NONE)                                               \
    F(half_tan, half_tan(x), fabsl(x) > 65536 ? ANY : tanl(x), 8192, NONE)

#define ON_HOST(name, kernel, host, ...)                                                           \
    static long double host_##name(bool single, long double x, long double y, long double z,       \
                                   int n)                                                          \
    {                                                                                              \
        (void)single, (void)y, (void)z, (void)n;                                                   \
        return host;                                                                               \
    }
FUNCTIONS(ON_HOST)

#define ROW(name, kernel, host, ...) {#name, #kernel, host_##name, {__VA_ARGS__}},
static const struct function {
    const char *name, *expression;
    long double (*host)(bool single, long double x, long double y, long double z, int n);
    double bounds[2];
} functions[] = {FUNCTIONS(ROW)};
// clang-format on

// What a short run takes: those that rest on the back end or on builtins/, and the commonest.
static const char *const usual[] = {
    " add multiply divide reciprocal sqrt fma ceil copysign fabs floor fmax fmin rint round trunc"
    " rsqrt fmod exp exp2 log log2 pow sin cos atan2 asin length ilogb_nan turns"
    " relations difference lesser greater bounded saturated ",
    " divide sqrt fma ceil floor fmin rint round trunc exp tgamma ",
};

static struct {
    cl_program program;
    size_t count;
    void *x, *y, *z, *results;
    int *n;
} run;

static long double ulps_between(enum type type, long double got, long double want, double bound)
{
    long double rounded = type == FLOAT ? (float)want : (double)want;
    if (isnan(got) || isnan(want))
        return isnan(got) && isnan(want) ? 0 : INFINITY;
    if (got == rounded)
        return want == 0 && signbit(got) != signbit(want) ? INFINITY : 0;
    if (bound == 0)
        return INFINITY;
    int digits = type == FLOAT ? FLT_MANT_DIG : DBL_MANT_DIG;
    long double least = type == FLOAT ? FLT_MIN : DBL_MIN;
    if (isinf(got))
        got = copysignl(ldexpl(1, type == FLOAT ? FLT_MAX_EXP : DBL_MAX_EXP), got);
    if (isinf(want) || want == 0)
        return INFINITY;
    return ldexpl(fabsl(got - want), digits - 1 - ilogbl(fmaxl(fabsl(want), least)));
}

// A device without denormals may take any such operand for zero, and give zero for such a result.
static bool is_right(const struct function *f, enum type type, bool flushes, size_t i)
{
    long double got = get_value(type, run.results, i);
    double bound = f->bounds[type == DOUBLE];
    for (unsigned flushed = 0; flushed < (flushes ? 8U : 1U); flushed++) {
        long double v[] = {get_value(type, run.x, i), get_value(type, run.y, i),
                           get_value(type, run.z, i)};
        bool lost = false;
        for (unsigned k = 0; k < 3; k++) {
            if (flushed >> k & 1 && is_denormal(type, v[k])) {
                v[k] = copysignl(0, v[k]);
                lost = true;
            }
        }
        long double want = f->host(type == FLOAT, v[0], v[1], v[2], run.n[i]);
        if (want == ANY || ulps_between(type, got, want, bound) <= bound)
            return true;
        bool tiny = want != 0 && fabsl(want) - bound * FLT_TRUE_MIN < FLT_MIN;
        if (flushes && got == 0 && (tiny || (lost && want == 0)))
            return true;
    }
    return false;
}

static bool takes(const struct function *f, enum type type)
{
    char word[64];
    snprintf(word, sizeof word, " %s ", f->name);
    return f->bounds[type == DOUBLE] != NONE &&
           is_chosen(f->name, strstr(usual[type == DOUBLE], word));
}

static void check_function(size_t index, uint32_t type)
{
    const struct function *f = &functions[index];
    if (!takes(f, type))
        return;
    char name[64];
    snprintf(name, sizeof name, "test_%s", f->name);
    set_case("%s, %s", type_names[type], f->expression);
    size_t size = run.count * size_of(type);
    launch(&tested, run.program, name, LINE(run.count, 64),
           ARGUMENTS(BUFFER(run.results, size), BUFFER(run.x, size), BUFFER(run.y, size),
                     BUFFER(run.z, size), BUFFER(run.n, run.count * sizeof *run.n)));

    size_t wrong = 0;
    bool flushes = may_flush(type);
    for (size_t i = 0; i < run.count; i++) {
        if (is_right(f, type, flushes, i) || ++wrong > 4)
            continue;
        long double x = get_value(type, run.x, i), y = get_value(type, run.y, i);
        long double z = get_value(type, run.z, i), got = get_value(type, run.results, i);
        long double want = f->host(type == FLOAT, x, y, z, run.n[i]);
        printf("x %a, y %a, z %a, n %d: %a, not %a (%.3Lg ulps)\n", (double)x, (double)y, (double)z,
               run.n[i], (double)got, (double)want, ulps_between(type, got, want, 1));
    }
    REQUIRE(wrong == 0, "%zu of %zu results are wrong", wrong, run.count);
}

// Every pair of edges comes first.
static void fill_operands(enum type type)
{
    static const int powers[] = {0, 1, -1, 2, -2, 3, -3, INT_MAX, INT_MIN, 1 << 24 | 1};
    size_t edges = edge_count();
    uint64_t state = settings.first_seed;
    for (size_t i = 0; i < run.count; i++) {
        bool is_edge = i < edges * edges;
        long double x = is_edge ? edge_value(type, i / edges) : random_value(type, &state);
        long double y = is_edge ? edge_value(type, i % edges) : random_value(type, &state);
        if (!is_edge && i % 7 == 0)
            y = x * (int)(next_random(&state) % 4096) / 1000;
        set_value(type, run.x, i, x);
        set_value(type, run.y, i, y);
        // Only a fused multiply-add leaves the product's low half.
        set_value(type, run.z, i,
                  i % 5 == 0   ? -x * y
                  : i % 5 == 1 ? 0
                               : random_value(type, &state));
        int reach = i % 2 ? 20 : type == FLOAT ? 300 : 2200;
        run.n[i] = is_edge ? powers[i % edges % COUNT(powers)]
                           : (int)(next_random(&state) % (2U * (unsigned)reach)) - reach;
    }
}

static void check_type(enum type type)
{
    struct text source;
    begin_text(&source);
    fprintf(source.file, "typedef %s T;\ntypedef %s3 T3;\n", type_names[type], type_names[type]);
    for (size_t i = 0; i < COUNT(functions); i++) {
        if (takes(&functions[i], type))
            fprintf(source.file,
                    "kernel void test_%s(global T *results, global const T *xs,\n"
                    "    global const T *ys, global const T *zs, global const int *ns) {\n"
                    "    int i = get_global_id(0), n = ns[i], e;\n"
                    "    T x = xs[i], y = ys[i], z = zs[i], t;\n"
                    "    results[i] = %s;\n"
                    "}\n",
                    functions[i].name, functions[i].expression);
    }
    end_text(&source);
    run.program = build(&tested, source.chars, "");
    free(source.chars);

    run.count = settings.is_long ? 128 * KIB : 8 * KIB;
    void **arrays[] = {&run.x, &run.y, &run.z, &run.results, (void **)&run.n};
    for (size_t i = 0; i < COUNT(arrays); i++)
        *arrays[i] = allocate(run.count * sizeof(double));
    fill_operands(type);
    run_cases(check_function, COUNT(functions), type);
    for (size_t i = 0; i < COUNT(arrays); i++)
        free(*arrays[i]);
    CL(clReleaseProgram(run.program));
}

static void floats_are_within_bounds(void **state)
{
    (void)state;
    check_type(FLOAT);
}

static void doubles_are_within_bounds(void **state)
{
    (void)state;
    check_type(DOUBLE);
}

int test_maths(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_within_bounds),
        cmocka_unit_test(doubles_are_within_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
