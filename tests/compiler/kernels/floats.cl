// GLSL need not have NaN, and may reorder arithmetic.
#define REAL_OPERATORS(T, x, y, z, big)                                                     \
    put(x + y);                                                                             \
    put(x * y);                                                                             \
    put(-x);                                                                                \
    put((x + big) - big);                                                                   \
    put(x - x);                                                                             \
    put(x * 0);                                                                             \
    put(x + 0);                                                                             \
    put((x < y) | (x <= y) << 1 | (x == y) << 2 | (x != y) << 3 | (x >= y) << 4 | (x > y) << 5); \
    put(!(x < y) | !(x >= y) << 1 | (x != x) << 2 | !x << 3 | (x < y || x > y) << 4);       \
    put(x < y ? x : y);                                                                     \
    put(!(x <= y) ? x : y);                                                                 \
    put(isnan(x) | isinf(x) << 1 | isfinite(x) << 2 | signbit(y) << 3 | isunordered(x, y) << 4); \
    put(z * z - (T)0.1);                                                                    \
    put((T)(int)a + (T)b);                                                                  \
    put((int)z);                                                                            \
    put((long)(z * 1000000))

TEST(real_operators)
{
    START;
    float x = real(a), y = real(b), z = (short)c * 0.37f;
    REAL_OPERATORS(float, x, y, z, 1e8f);
    double u = x * 1.1, v = y, w = (short)c * 0.37;
    REAL_OPERATORS(double, u, v, w, 1e17);
    put((float)w);
    put(w / 3);
    put((double)upsample(a, b));
    put((float)upsample((int)a, b));

    // Constants that GLSL has no literal for.
    put(a & 1 ? NAN : b & 1 ? -INFINITY : c & 1 ? -0.0f : FLT_MAX);
    put(a & 1 ? (double)NAN : b & 1 ? HUGE_VAL : c & 1 ? -0.0 : 0x1p-1074);
    put(as_uint(a & 1 ? as_float(b) : as_float(c)));

    float sum = 0, lost = 0;
    for (uint i = 0; i < (d & 31); i++) {
        float term = z - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    put(sum);
    put(lost);
}

TEST(real_vectors)
{
    START;
    float4 x = (float4)(real(a), real(b), real(c), 2), y = x.wzxy;
    put(x < y);
    put(x != y ? x : -y);
    put(x * y + 1);
    put(!x);
    double3 wide = convert_double3(x.xyz) - convert_double3(y.s301);
    put(wide >= 0.5);
    put(wide.zzy * wide);
    float16 many = (float16)(x, y, x.lo, y.odd, 1, 2, (float2)3);
    many.even = many.hi + many.lo;
    put(many);
    put(as_float2(as_double((float2)(1.5f, (short)d))));
}
