// The conversions that libclc gets wrong. Its saturating ones overflow on NaN and on the first
// value past the range, and its directed ones overflow as they convert back to the integer.

#define CONVERT_VECTOR(n, to, suffix, from)              \
    BUILTIN to##n convert_##to##n##suffix(from##n x)     \
    {                                                    \
        to##n r;                                         \
        EACH_LANE(n) r[i] = convert_##to##suffix(x[i]);  \
        return r;                                        \
    }
#define CONVERT(to, suffix, from, value)     \
    BUILTIN to convert_##to##suffix(from x)  \
    {                                        \
        return value;                        \
    }                                        \
    FOR_WIDTHS(CONVERT_VECTOR, to, suffix, from)

// Where `from` cannot hold `most`, that rounds up to a power of two, which is out of range.
#define SATURATING_FROM(from, to, least, most)                                               \
    HELPER to saturate_##to(from x, bool to_nearest)                                         \
    {                                                                                        \
        from low = x > (from)least ? x : (from)least, high = (from)most;                     \
        from inside = low < high ? low : high, whole = to_nearest ? rint(inside) : inside;   \
        to r = sizeof(to) < sizeof(from) || whole < high ? (to)whole : most;                 \
        if (to_nearest && sizeof(to) < sizeof(float) && sizeof(from) == sizeof(float))       \
            r = as_int((float)inside + ROUNDER);                                             \
        return least != 0 && x != x ? 0 : r;                                                 \
    }                                                                                        \
    CONVERT(to, _sat, from, saturate_##to(x, false))                                         \
    CONVERT(to, _sat_rtz, from, convert_##to##_sat(x))                                       \
    CONVERT(to, _sat_rte, from, saturate_##to(x, true))                                      \
    CONVERT(to, _sat_rtp, from, convert_##to##_sat(ceil(x)))                                 \
    CONVERT(to, _sat_rtn, from, convert_##to##_sat(floor(x)))
#define SATURATING(...) SATURATING_FROM(float, __VA_ARGS__) SATURATING_FROM(double, __VA_ARGS__)

SATURATING(char, CHAR_MIN, CHAR_MAX)
SATURATING(uchar, 0, UCHAR_MAX)
SATURATING(short, SHRT_MIN, SHRT_MAX)
SATURATING(ushort, 0, USHRT_MAX)
SATURATING(int, INT_MIN, INT_MAX)
SATURATING(uint, 0, UINT_MAX)
SATURATING(long, LONG_MIN, LONG_MAX)
SATURATING(ulong, 0, ULONG_MAX)

#define DIRECTED(to, from)                                   \
    CONVERT(to, _rtz, from, directed_##to(x, TO_ZERO))       \
    CONVERT(to, _rtp, from, directed_##to(x, TO_POSITIVE))   \
    CONVERT(to, _rtn, from, directed_##to(x, TO_NEGATIVE))

// Clears the bits that the result cannot hold, so that the conversion itself is exact.
#define DIRECTED_FROM_INTEGER(to, to_bits, digits, from, magnitude_type)          \
    HELPER to directed_##to(from x, enum rounding mode)                           \
    {                                                                             \
        magnitude_type magnitude = abs(x);                                        \
        int lost = max((int)(8 * sizeof x - clz(magnitude)) - digits, 0);         \
        magnitude_type kept = magnitude >> lost << lost;                          \
        bool step = kept != magnitude && rounds_away(mode, x < 0);                \
        to r = as_##to(as_##to_bits((to)kept) + step);                            \
        return x < 0 ? -r : r;                                                    \
    }                                                                             \
    DIRECTED(to, from)

DIRECTED_FROM_INTEGER(float, uint, FLT_MANT_DIG, int, uint)
DIRECTED_FROM_INTEGER(float, uint, FLT_MANT_DIG, uint, uint)
DIRECTED_FROM_INTEGER(float, uint, FLT_MANT_DIG, long, ulong)
DIRECTED_FROM_INTEGER(float, uint, FLT_MANT_DIG, ulong, ulong)
DIRECTED_FROM_INTEGER(double, ulong, DBL_MANT_DIG, long, ulong)
DIRECTED_FROM_INTEGER(double, ulong, DBL_MANT_DIG, ulong, ulong)

HELPER float directed_float(double x, enum rounding mode)
{
    float nearest = (float)x;
    double have = fabs((double)nearest), want = fabs(x);
    int step = rounds_away(mode, x < 0) ? have < want : -(have > want);
    return as_float(as_int(nearest) + step);
}
DIRECTED(float, double)
