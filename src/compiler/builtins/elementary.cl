// The commonest functions of floats. libclc's are two to five times as long, and read tables, as
// they aim at one ulp where OpenCL allows 3 to 16. The polynomials are minimax fits. Only `fma`
// needs to be fused.

// Fused or not, as the driver likes.
HELPER float madd(float a, float b, float c)
{
#pragma OPENCL FP_CONTRACT ON
    return a * b + c;
}

#define POLYNOMIAL_3(x, a, b, c) madd(x, madd(x, c, b), a)
#define POLYNOMIAL_4(x, a, ...) madd(x, POLYNOMIAL_3(x, __VA_ARGS__), a)
#define POLYNOMIAL_5(x, a, ...) madd(x, POLYNOMIAL_4(x, __VA_ARGS__), a)
#define POLYNOMIAL_6(x, a, ...) madd(x, POLYNOMIAL_5(x, __VA_ARGS__), a)
#define POLYNOMIAL_7(x, a, ...) madd(x, POLYNOMIAL_6(x, __VA_ARGS__), a)
#define POLYNOMIAL_8(x, a, ...) madd(x, POLYNOMIAL_7(x, __VA_ARGS__), a)
#define POLYNOMIAL_9(x, a, ...) madd(x, POLYNOMIAL_8(x, __VA_ARGS__), a)

// For r within 1/2 of zero.
HELPER float small_exp2(float r)
{
    return POLYNOMIAL_7(r, 1.0f, 0.693147182f, 0.240226477f, 0.0555035993f, 0.00961850584f,
                        0.00133908121f, 0.000153264933f);
}

// `power` times 2 to the n, where `rounded` is n + ROUNDER. Outside `least` and `most`, x gives zero
// and infinity.
HELPER float scale_power(float power, float rounded, float x, float least, float most)
{
    float scaled = as_float(as_uint(power) + (as_uint(rounded) << 23)), beyond = x + INFINITY;
    scaled = x <= most ? scaled : beyond;
    return x < least ? 0 : scaled;
}

BUILTIN float exp2(float x)
{
    float rounded = x + ROUNDER;
    return scale_power(small_exp2(x - (rounded - ROUNDER)), rounded, x, -126, 0x1.fffffep6f);
}
VECTOR_FORMS(float, exp2, float)

// The first part of ln 2 is so short that its product is exact.
BUILTIN float exp(float x)
{
    float rounded = madd(x, M_LOG2E_F, ROUNDER), n = rounded - ROUNDER;
    float r = madd(n, -0x1.7f7d1cp-20f, madd(n, -0x1.62e4p-1f, x));
    float power = POLYNOMIAL_7(r, 1.0f, 1.0f, 0.49999994f, 0.166665211f, 0.0416682623f,
                               0.00836867001f, 0.0013820912f);
    return scale_power(power, rounded, x, -0x1.5d589ep6f, 0x1.62e42ep6f);
}
VECTOR_FORMS(float, exp, float)

// A positive x as a fraction, from `least` to twice that, and a power of two.
HELPER float split(float x, float least, float *power)
{
    bool is_denormal = x < FLT_MIN;
    float normal = x * (is_denormal ? 0x1p23f : 1);
    int exponent = (as_uint(normal) - as_uint(least)) & 0xff800000;
    *power = madd(exponent, 0x1p-23f, is_denormal ? -23.0f : 0.0f);
    return as_float(as_uint(normal) - exponent);
}

// The natural logarithm of x's fraction, with that of zero, infinity and the negatives as its own.
HELPER float log_of_fraction(float x, float *power)
{
    float f = split(x, 2.0f / 3, power) - 1;
    float series = POLYNOMIAL_9(f, -0.5f, 0.333332151f, -0.249998048f, 0.200104296f, -0.166802481f,
                                0.140056685f, -0.121868856f, 0.139849454f, -0.128822491f);
    float ordinary = madd(series * f, f, f), result = x <= FLT_MAX ? ordinary : x;
    result = x < 0 ? NAN : result;
    return x == 0 ? -INFINITY : result;
}

BUILTIN float log(float x)
{
    float power, rest = log_of_fraction(x, &power);
    return madd(power, M_LN2_F, rest);
}
VECTOR_FORMS(float, log, float)

BUILTIN float log2(float x)
{
    float power, rest = log_of_fraction(x, &power);
    return madd(rest, M_LOG2E_F, power);
}
VECTOR_FORMS(float, log2, float)

// For a positive, finite x and a finite y. The product multiplies the logarithm's error by up to
// 128, so that is kept as two floats, from the series in u = 2 (m - 1) / (m + 1).
HELPER float positive_power(float x, float y)
{
    const float log2_e_rest = 0x1.4ae0cp-26f;
    float power, m = split(x, M_SQRT1_2_F, &power), f = m - 1, inverse = 1 / (m + 1);
    float u = 2 * f * inverse, u_rest = fma(-u, f, 2 * (f - u)) * inverse, square = u * u;
    float high = fma(u, M_LOG2E_F, power), low = fma(u, M_LOG2E_F, power - high);
    float series = POLYNOMIAL_3(square, 0.120224781f, 0.0180236362f, 0.00336646964f) * square;
    low = madd(u_rest, madd(series, 3, M_LOG2E_F), low);
    low = madd(u, series + log2_e_rest, low);

    float product = y * (high + low), rounded = product + ROUNDER;
    float r = madd(y, low, fma(y, high, ROUNDER - rounded));
    // In two steps, as the whole factor may be out of range where the result is not.
    int n = as_int(rounded) - as_int(ROUNDER), first = n >> 1;
    float result = small_exp2(r) * as_float((first + 127) << 23) * as_float((n - first + 127) << 23);
    result = product > 200 ? INFINITY : result;
    return product < -200 ? 0 : result;
}

BUILTIN float pow(float x, float y)
{
    float size = __builtin_fabsf(x), result = positive_power(size, y);
    if ((x > 0) & (x <= FLT_MAX) & (__builtin_fabsf(y) <= FLT_MAX))
        return result;
    bool is_finite = (size != 0) & (size != INFINITY), is_whole = __builtin_floorf(y) == y;
    bool is_odd = is_whole & (__builtin_floorf(0.5f * y) != 0.5f * y);
    float extreme = (size > 1) == (y > 0) ? INFINITY : 0;
    result = (is_finite & (__builtin_fabsf(y) != INFINITY)) ? result : size == 1 ? 1 : extreme;
    result = as_float(as_uint(result) | (is_odd ? as_uint(x) & 0x80000000 : 0));
    result = ((x != x) | (y != y) | ((x < 0) & is_finite & !is_whole)) ? NAN : result;
    return ((x == 1) | (y == 0)) ? 1 : result;
}
FOR_WIDTHS(BINARY_FORM, pow, float, float)

HELPER uint high_product(uint a, uint b)
{
    return (ulong)a * b >> 32;
}

// Payne and Hanek's reduction, for an x of 2^16 or more. Of the bits of 2 / pi, those that would
// give whole turns are left out, and 96 more are enough.
HELPER float reduce_large(float x, uint *quadrant)
{
    uint8 bits = (uint8)(0, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041,
                         0xfe5163ab);
    uint digits = (as_uint(x) & 0x7fffff) | 0x800000, first = (as_uint(x) >> 23) - 120;
    uint4 words = bits.s0123;
    words = first >= 32 ? bits.s1234 : words;
    words = first >= 64 ? bits.s2345 : words;
    words = first >= 96 ? bits.s3456 : words;
    words = first >= 128 ? bits.s4567 : words;
    uint3 part = words.xyz << first % 32 | words.yzw >> 1 >> ~first % 32;
    uint carried = high_product(digits, part.z), low = digits * part.y + carried;
    uint high = digits * part.x + high_product(digits, part.y) + (low < carried);

    // Both halves of the rest are signed, so that they cannot cancel.
    *quadrant = (high + (1u << 29)) >> 30;
    float upper = ((int)(high << 2) >> 2) + (int)(low >> 31), lower = (int)low;
    float rest = madd(upper, -0x1.777a5cp-55f, lower * (0x1p-62f * M_PI_2_F));
    rest = madd(upper, 0x1p-30f * M_PI_2_F, rest);
    return x <= FLT_MAX ? rest : NAN;
}

// The sine of x's size plus so many quarter turns.
HELPER float turned_sine(float x, uint turns)
{
    float size = __builtin_fabsf(x), rounded = madd(size, M_2_PI_F, ROUNDER), n = rounded - ROUNDER;
    float r = fma(n, 0x1.ee59dap-50f, fma(n, 0x1.777a5cp-25f, fma(n, -M_PI_2_F, size)));
    uint quadrant = as_uint(rounded);
    if (size >= 0x1p16f)
        r = reduce_large(size, &quadrant);
    quadrant += turns;
    float square = r * r;
    float sine = madd(POLYNOMIAL_3(square, -0.166666538f, 0.00833210163f, -0.000195067958f),
                      r * square, r);
    float cosine =
        POLYNOMIAL_5(square, 1.0f, -0.5f, 0.0416666456f, -0.00138872967f, 2.44298626e-05f);
    return as_float(as_uint(quadrant & 1 ? cosine : sine) ^ (quadrant & 2) << 30);
}

BUILTIN float sin(float x)
{
    return as_float(as_uint(turned_sine(x, 0)) ^ (as_uint(x) & 0x80000000));
}
VECTOR_FORMS(float, sin, float)

BUILTIN float cos(float x)
{
    return turned_sine(x, 1);
}
VECTOR_FORMS(float, cos, float)

HELPER float sincos_of(float x, float *cosine)
{
    *cosine = cos(x);
    return sin(x);
}
POINTER_FORMS(float, sincos, sincos_of)
