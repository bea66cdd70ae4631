// An exact multiply-add, for drivers whose own rounds twice. libclc's reductions rely on it.

// What s = a + b lost by rounding (Knuth).
HELPER double sum_error(double a, double b, double s)
{
    double t = s - a;
    return (a - (s - t)) + (b - t);
}

// a + b, with the last bit set if it is inexact. Rounding that to fewer bits is like rounding once.
HELPER double odd_sum(double a, double b)
{
    double s = a + b, error = sum_error(a, b, s);
    uint2 words = as_uint2(s);
    uint inexact = __builtin_fabs(error) > 0;
    uint down = inexact & ((error > 0) != (s > 0));
    return as_double((uint2)((words.lo - down) | inexact, words.hi - (words.lo < down)));
}

float __clgl_fma_f32(float a, float b, float c)
{
    return (float)odd_sum((double)a * b, c);
}

// What p = x * y lost by rounding (Dekker). x, the larger, is split by a mask, lest it overflow.
HELPER double product_error(double x, double y, double p)
{
    double x_high = as_double(as_uint2(x) & (uint2)(0xf8000000, ~0u)), x_low = x - x_high;
    double spread = y * (0x1p27 + 1), y_high = spread - (spread - y), y_low = y - y_high;
    return x_high * y_high - p + x_high * y_low + x_low * y_high + x_low * y_low;
}

// Boldo and Melquiond's emulation, on operands scaled away from overflow and underflow.
double __clgl_fma_f64(double a, double b, double c)
{
    double plain = a * b, size = __builtin_fabs(plain) + __builtin_fabs(c);
    bool huge = size > 0x1p1000, tiny = size < 0x1p-800;
    bool swap = __builtin_fabs(a) < __builtin_fabs(b);
    double x = (swap ? b : a) * (huge ? 0.25 : 1), y = (swap ? a : b) * (tiny ? 0x1p300 : 1);
    // Beside a huge product a small c only breaks ties, so it must not become zero.
    double z = c * (tiny ? 0x1p300 : (huge & (__builtin_fabs(c) > 1)) ? 0.25 : 1);

    double product = x * y, high = product + z;
    double low = odd_sum(sum_error(product, z, high), product_error(x, y, product));
    double sum = high + low, result = sum * (huge ? 4 : tiny ? 0x1p-300 : 1);

    // A denormal was rounded twice, which matters if the first rounding made a tie.
    double gap = sum - result * 0x1p300, lost = sum_error(high, low, sum);
    bool false_tie = ((gap == 0x1p-775) & (lost > 0)) | ((gap == -0x1p-775) & (lost < 0));
    result = (tiny & false_tie) ? (sum + gap) * 0x1p-300 : result;

    // The product of finite numbers cannot cancel an infinity, even if it overflows.
    bool finite_factors = (__builtin_fabs(a) <= DBL_MAX) & (__builtin_fabs(b) <= DBL_MAX);
    double special = (finite_factors & (__builtin_fabs(c) > DBL_MAX)) ? c : plain + c;
    bool ordinary = (__builtin_fabs(sum) <= DBL_MAX) & (a != 0) & (b != 0);
    return !ordinary ? special : c == 0 ? plain : result;
}
