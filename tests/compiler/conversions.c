// convert_*, and the loads and stores of halves, against exact arithmetic on the host.
#include "runner.h"
#include "topics.h"
#include "types.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum mode {
    DEFAULT,
    TO_EVEN,
    TO_ZERO,
    TO_POSITIVE,
    TO_NEGATIVE,
    MODE_COUNT
};
enum {
    VALUES = 3072,
    HALVES = 65536,
    HALF_DIGITS = 11,
    SLOT = 8 * VALUES
};

static const char *const suffixes[] = {"", "_rte", "_rtz", "_rtp", "_rtn"};
static const unsigned widths[] = {1, 2, 3, 4, 8, 16};

static long double round_whole(long double x, enum mode mode)
{
    return mode == TO_ZERO       ? truncl(x)
           : mode == TO_POSITIVE ? ceill(x)
           : mode == TO_NEGATIVE ? floorl(x)
                                 : rintl(x);
}

static long double round_real(long double x, enum mode mode, int digits, long double least,
                              long double most)
{
    if (!isfinite(x))
        return x;
    long double ulp = ldexpl(1, ilogbl(fmaxl(fabsl(x), least)) - digits + 1);
    long double rounded = round_whole(x / ulp, mode) * ulp;
    bool stays = mode == TO_ZERO || mode == (x < 0 ? TO_POSITIVE : TO_NEGATIVE);
    return fabsl(rounded) <= most ? rounded : copysignl(stays ? most : INFINITY, x);
}

static bool are_same(long double a, long double b)
{
    return isnan(a) ? isnan(b) : a == b && signbit(a) == signbit(b);
}

struct conversion {
    enum type from, to;
    enum mode mode;
    bool saturates;
};

static bool is_right(struct conversion c, long double x, long double got)
{
    if (c.to == DOUBLE)
        return are_same(got, round_real(x, c.mode, DBL_MANT_DIG, DBL_MIN, DBL_MAX));
    if (c.to == FLOAT)
        return are_same(got, round_real(x, c.mode, FLT_MANT_DIG, FLT_MIN, FLT_MAX));
    long double whole = round_whole(x, c.mode == DEFAULT ? TO_ZERO : c.mode);
    long double least = least_of(c.to), most = most_of(c.to);
    if (c.saturates)
        return got == (isnan(x) ? 0 : fminl(fmaxl(whole, least), most));
    if (whole >= least && whole <= most)
        return got == whole;
    // Out of range, an integer wraps, and a real gives what the device likes.
    return c.from >= FLOAT || fmodl(whole, most - least + 1) == got ||
           fabsl(fmodl(whole, most - least + 1) - got) == most - least + 1;
}

// A short run has the scalar forms, and among the integers only one mode.
static size_t list_conversions(enum type from, struct conversion *list)
{
    size_t count = 0;
    for (enum type to = 0; to < TYPE_COUNT; to++) {
        for (enum mode mode = 0; mode < MODE_COUNT; mode++) {
            if (mode != DEFAULT && !settings.is_long && to < FLOAT && (from < FLOAT || to != INT))
                continue;
            list[count++] = (struct conversion){from, to, mode, false};
            if (to < FLOAT)
                list[count++] = (struct conversion){from, to, mode, true};
        }
    }
    return count;
}

// load and store move one value of the width, from and to an array of scalars.
static void begin_source(struct text *source, unsigned width)
{
    begin_text(source);
    if (width == 1)
        fputs("#define load(i, p) (p)[i]\n#define store(x, i, p) (p)[i] = x\n", source->file);
    else
        fprintf(source->file, "#define load vload%u\n#define store vstore%u\n", width, width);
}

static void run_source(struct text *source, size_t items, const struct argument *arguments)
{
    end_text(source);
    cl_program program = build(&tested, source->chars, "");
    free(source->chars);
    launch(&tested, program, "test", LINE(items, 64), arguments);
    CL(clReleaseProgram(program));
}

static void check_conversions(size_t index, uint32_t unused)
{
    (void)unused;
    enum type from = index % TYPE_COUNT;
    unsigned width = widths[index / TYPE_COUNT];
    char name[16];
    snprintf(name, sizeof name, "%s%s", type_names[from], width_names[width]);
    if (!is_chosen(name, width == 1 && from >= UINT && from != ULONG))
        return;
    set_case("from %s", name);

    struct conversion list[2 * TYPE_COUNT * MODE_COUNT];
    size_t count = list_conversions(from, list);
    struct text source;
    begin_source(&source, width);
    fprintf(source.file, "kernel void test(global char *out, global const %s *in) {\n",
            type_names[from]);
    fprintf(source.file, "int i = get_global_id(0);\n%s x = load(i, in);\n", name);
    for (size_t k = 0; k < count; k++)
        fprintf(source.file, "store(convert_%s%s%s%s(x), i, (global %s *)(out + %zu));\n",
                type_names[list[k].to], width_names[width], list[k].saturates ? "_sat" : "",
                suffixes[list[k].mode], type_names[list[k].to], k * SLOT);
    fputs("}\n", source.file);

    uint64_t state = settings.first_seed, in[VALUES] = {0};
    for (size_t i = 0; i < VALUES; i++)
        set_value(from, in, i, random_value(from, &state));
    char *out = allocate(count * SLOT);
    run_source(&source, VALUES / width, ARGUMENTS(BUFFER(out, count * SLOT), ARRAY(in)));

    bool flushes = may_flush(FLOAT);
    for (size_t k = 0; k < count; k++) {
        struct conversion c = list[k];
        for (size_t i = 0; i < VALUES; i++) {
            long double x = get_value(from, in, i), got = get_value(c.to, out + k * SLOT, i);
            bool flushed = flushes && (from == FLOAT || c.to == FLOAT) && is_denormal(FLOAT, x);
            REQUIRE(is_right(c, x, got) || (flushed && got == 0),
                    "convert_%s%s%s(%.21Lg) gave %.21Lg", type_names[c.to],
                    c.saturates ? "_sat" : "", suffixes[c.mode], x, got);
        }
    }
    free(out);
}

static void conversions_round_and_saturate(void **state)
{
    (void)state;
    run_cases(check_conversions, TYPE_COUNT * COUNT(widths), 0);
}

static void every_half_loads(void **state)
{
    (void)state;
    static uint16_t halves[HALVES];
    static float floats[HALVES];
    for (unsigned i = 0; i < HALVES; i++)
        halves[i] = (uint16_t)i;
    struct text source;
    begin_text(&source);
    fputs("kernel void test(global float *out, global const half *in) {\n"
          "    out[get_global_id(0)] = vload_half(get_global_id(0), in);\n"
          "}\n",
          source.file);
    run_source(&source, HALVES, ARGUMENTS(ARRAY(floats), ARRAY(halves)));
    for (unsigned i = 0; i < HALVES; i++)
        REQUIRE(are_same(floats[i], half_value(i)), "0x%04x gave %a", i, floats[i]);
}

static void check_half_stores(size_t index, uint32_t unused)
{
    (void)unused;
    enum type from = index ? DOUBLE : FLOAT;
    set_case("from %s", type_names[from]);
    struct text source;
    begin_text(&source);
    fprintf(source.file, "kernel void test(global half *out, global const %s *in) {\n",
            type_names[from]);
    for (enum mode mode = 0; mode < MODE_COUNT; mode++)
        fprintf(source.file, "vstore_half%s(in[get_global_id(0)], get_global_id(0), out + %d);\n",
                suffixes[mode], mode * VALUES);
    fputs("}\n", source.file);

    // Half of the values are halves, ties between halves, or the nearest values to those.
    uint64_t state = settings.first_seed, in[VALUES] = {0};
    for (size_t i = 0; i < VALUES; i++) {
        unsigned bits = next_random(&state) % HALVES;
        long double near = (half_value(bits) + half_value(bits + (i / 2 % 2))) / 2;
        near *= 1 + ((int)(i % 3) - 1) * (from == FLOAT ? FLT_EPSILON : DBL_EPSILON);
        set_value(from, in, i, i % 2 ? near : random_value(from, &state));
    }
    uint16_t out[MODE_COUNT][VALUES] = {0};
    run_source(&source, VALUES, ARGUMENTS(ARRAY(out), ARRAY(in)));

    bool flushes = may_flush(from);
    for (enum mode mode = 0; mode < MODE_COUNT; mode++) {
        for (size_t i = 0; i < VALUES; i++) {
            long double x = get_value(from, in, i), got = half_value(out[mode][i]);
            REQUIRE(are_same(got, round_real(x, mode, HALF_DIGITS, 0x1p-14, 65504)) ||
                        (flushes && is_denormal(from, x) && got == 0),
                    "vstore_half%s(%a) gave 0x%04x", suffixes[mode], (double)x, out[mode][i]);
        }
    }
}

static void halves_are_stored_in_each_mode(void **state)
{
    (void)state;
    run_cases(check_half_stores, 2, 0);
}

int test_conversions(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conversions_round_and_saturate),
        cmocka_unit_test(every_half_loads),
        cmocka_unit_test(halves_are_stored_in_each_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
