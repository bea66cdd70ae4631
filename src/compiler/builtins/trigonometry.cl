// libclc reduces a large double by loading vectors from odd addresses, which a storage block cannot
// do. So its sine, cosine and tangent are put together again, round another reduction.
double2 __clc_sincos_piby4(double high, double low);
void __clc_remainder_piby2_medium(double x, double *high, double *low, int *quadrant);

static constant ulong two_over_pi[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
    0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
};

// 64 bits of the table, from a bit on.
HELPER ulong pi_bits(uint first)
{
    return two_over_pi[first / 64] << first % 64 | two_over_pi[first / 64 + 1] >> 1 >> ~first % 64;
}

// Payne and Hanek's reduction: the bits of 2 / pi that would give whole turns are left out.
HELPER void reduce_large(double x, double *high, double *low, int *quadrant)
{
    ulong digits = (as_ulong(x) & 0xfffffffffffff) | 1UL << 52;
    uint first = (as_uint2(x).hi >> 20) - 1075 + 62;
    ulong middle = pi_bits(first + 64), carried = mul_hi(digits, pi_bits(first + 128));
    ulong under = digits * middle + carried;
    ulong over = digits * pi_bits(first) + mul_hi(digits, middle) + (under < carried);
    *quadrant = (over + (1UL << 61)) >> 62;

    // The rest, in quarter turns, as three doubles and then as two.
    double a = ((long)(over << 2) >> 11) * 0x1p-53;
    double b = ((over & 0x1ff) << 44 | under >> 20) * 0x1p-106;
    double c = (uint)(under & 0xfffff) * 0x1p-126;
    double sum = a + b, lost = sum_error(a, b, sum) + c, turns = sum + lost;
    *high = turns * M_PI_2;
    *low = fma(turns, M_PI_2, -*high) + turns * 0x1.1a62633145c07p-54 +
           (lost - (turns - sum)) * M_PI_2;
}

HELPER double2 sine_and_cosine(double x)
{
    double high, low;
    int quadrant;
    if (fabs(x) < 0x1p30)
        __clc_remainder_piby2_medium(fabs(x), &high, &low, &quadrant);
    else
        reduce_large(fabs(x), &high, &low, &quadrant);
    double2 pair = __clc_sincos_piby4(high, low);
    pair = quadrant & 1 ? (double2)(pair.y, -pair.x) : pair;
    pair = quadrant & 2 ? -pair : pair;
    return isfinite(x) ? (double2)(signbit(x) ? -pair.x : pair.x, pair.y) : NAN;
}

BUILTIN double sin(double x)
{
    return sine_and_cosine(x).x;
}
VECTOR_FORMS(double, sin, double)

BUILTIN double cos(double x)
{
    return sine_and_cosine(x).y;
}
VECTOR_FORMS(double, cos, double)

BUILTIN double tan(double x)
{
    double2 pair = sine_and_cosine(x);
    return pair.x / pair.y;
}
VECTOR_FORMS(double, tan, double)

HELPER double sincos_of(double x, double *cosine)
{
    double2 pair = sine_and_cosine(x);
    *cosine = pair.y;
    return pair.x;
}
POINTER_FORMS(double, sincos, sincos_of)
