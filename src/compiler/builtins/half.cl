// Loads and stores of halves. GLSL's packHalf2x16 has no defined rounding and may flush denormals,
// so these work on the bits.

HELPER float from_half(uint bits)
{
    uint rest = bits & 0x7fff;
    uint magnitude = rest < 0x400    ? as_uint((float)rest * 0x1p-24f)
                     : rest < 0x7c00 ? (rest << 13) + ((127 - 15) << 23)
                                     : rest << 13 | 0x7f800000;
    return as_float((bits & 0x8000) << 16 | magnitude);
}

// From the bits of a float.
HELPER ushort round_to_half(uint bits, enum rounding mode)
{
    uint sign = bits >> 16 & 0x8000, rest = bits & 0x7fffffff;
    if (rest >= 0x7f800000)
        return sign | (rest == 0x7f800000 ? 0x7c00 : 0x7e00);

    // Whatever is larger rounds as the last float under 65536 does.
    rest = min(rest, 0x477fffffu);
    int exponent = (int)(rest >> 23) - (127 - 15);
    uint digits = exponent > 0 ? rest - ((127 - 15) << 23)
                  : rest       ? (rest & 0x7fffff) | 0x800000
                               : 0;
    uint shift = clamp(14 - exponent, 13, 25);
    uint below_one = (1u << shift) - 1;
    uint bias = mode == TO_EVEN           ? (below_one >> 1) + (digits >> shift & 1)
                : rounds_away(mode, sign) ? below_one
                                          : 0;
    return sign | (digits + bias) >> shift;
}

HELPER ushort to_half(float x, enum rounding mode)
{
    return round_to_half(as_uint(x), mode);
}

// Through a float whose last bit says whether any was lost, so that it is rounded only once.
HELPER ushort to_half(double x, enum rounding mode)
{
    uint2 words = as_uint2(x);
    uint high = words.hi & 0x7fffffff, exponent = high >> 20;
    uint fraction = (high & 0xfffff) << 3 | words.lo >> 29 | (words.lo << 3 != 0);
    uint rest = exponent == 0x7ff ? 0x7f800000 | fraction
                : exponent == 0   ? fraction
                                  : clamp((int)exponent - (1023 - 127), 1, 254) << 23 | fraction;
    return round_to_half((words.hi & 0x80000000) | rest, mode);
}

#define LOAD_HALVES(n, name, stride, space)                           \
    BUILTIN float##n name##n(size_t offset, const space half *p)      \
    {                                                                 \
        float##n r;                                                   \
        EACH_LANE(n) r[i] = vload_half(offset * (stride) + i, p);     \
        return r;                                                     \
    }
#define LOAD_HALVES_BOTH(n, space) \
    LOAD_HALVES(n, vload_half, n, space) LOAD_HALVES(n, vloada_half, n + (n == 3), space)
#define LOAD_HALF(space)                                           \
    BUILTIN float vload_half(size_t offset, const space half *p)   \
    {                                                              \
        return from_half(((const space ushort *)p)[offset]);       \
    }                                                              \
    FOR_WIDTHS(LOAD_HALVES_BOTH, space)

LOAD_HALF(global)
LOAD_HALF(constant)
LOAD_HALF(local)
LOAD_HALF(private)

#define STORE_HALVES(n, name, stride, suffix, type, space)                   \
    BUILTIN void name##n##suffix(type##n x, size_t offset, space half *p)    \
    {                                                                        \
        EACH_LANE(n) vstore_half##suffix(x[i], offset * (stride) + i, p);    \
    }
#define STORE_HALVES_BOTH(n, ...)                \
    STORE_HALVES(n, vstore_half, n, __VA_ARGS__) \
    STORE_HALVES(n, vstorea_half, n + (n == 3), __VA_ARGS__)
#define STORE_HALF_IN(space, type, suffix, mode)                             \
    BUILTIN void vstore_half##suffix(type x, size_t offset, space half *p)   \
    {                                                                        \
        ((space ushort *)p)[offset] = to_half(x, mode);                      \
    }                                                                        \
    FOR_WIDTHS(STORE_HALVES_BOTH, suffix, type, space)
#define STORE_HALF_OF(...)              \
    STORE_HALF_IN(global, __VA_ARGS__)  \
    STORE_HALF_IN(local, __VA_ARGS__)   \
    STORE_HALF_IN(private, __VA_ARGS__)
#define STORE_HALF(...) STORE_HALF_OF(float, __VA_ARGS__) STORE_HALF_OF(double, __VA_ARGS__)

STORE_HALF(, TO_EVEN)
STORE_HALF(_rte, TO_EVEN)
STORE_HALF(_rtz, TO_ZERO)
STORE_HALF(_rtp, TO_POSITIVE)
STORE_HALF(_rtn, TO_NEGATIVE)
