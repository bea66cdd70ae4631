// libclc has mad_hi only as a macro of its own headers.

#define MAD_HI(n, type)                                    \
    BUILTIN type##n mad_hi(type##n a, type##n b, type##n c) \
    {                                                      \
        return mul_hi(a, b) + c;                           \
    }
#define MAD_HIS(type) MAD_HI(, type) FOR_WIDTHS(MAD_HI, type)

FOR_INTEGERS(MAD_HIS)

// Its clamp is two comparisons and two choices, where a GPU has a minimum and a maximum.
#define CLAMP(n, type)                                                             \
    BUILTIN type##n clamp(type##n x, type##n low, type##n high)                    \
    {                                                                              \
        return __builtin_elementwise_min(__builtin_elementwise_max(x, low), high); \
    }
#define CLAMPS(type) CLAMP(, type) FOR_WIDTHS(CLAMP, type)

CLAMPS(int)
CLAMPS(uint)

// Its sub_sat of zero and the least int or long saturates the wrong way.
#define SUB_SAT(n, type)                             \
    BUILTIN type##n sub_sat(type##n a, type##n b)    \
    {                                                \
        return __builtin_elementwise_sub_sat(a, b);  \
    }
#define SUB_SATS(type) SUB_SAT(, type) FOR_WIDTHS(SUB_SAT, type)

SUB_SATS(int)
SUB_SATS(long)

// Its mad_sat of longs misses some overflows, and finds others that the sum undoes.
BUILTIN long mad_sat(long a, long b, long c)
{
    ulong product = (ulong)a * b, low = product + c;
    long high = mul_hi(a, b) + (c >> 63) + (low < product);
    return high == (long)low >> 63 ? low : high < 0 ? LONG_MIN : LONG_MAX;
}

#define MAD_SAT(n, type)                                      \
    BUILTIN type##n mad_sat(type##n a, type##n b, type##n c)  \
    {                                                         \
        type##n r;                                            \
        EACH_LANE(n) r[i] = mad_sat(a[i], b[i], c[i]);        \
        return r;                                             \
    }
FOR_WIDTHS(MAD_SAT, long)
