// The functions of libclc that are wrong only at their edges. Each is wrapped, and reaches libclc's
// by its mangled name.
#define ORIGINAL(type, name, mangled, ...) \
    BUILTIN type libclc_##name(__VA_ARGS__) __asm__("libclc." mangled);

#define WRAP(type, name, mangled, value)  \
    ORIGINAL(type, name, mangled, type)   \
    BUILTIN type name(type x)             \
    {                                     \
        return value;                     \
    }                                     \
    VECTOR_FORMS(type, name, type)

#define WRAP_BINARY(type, second, name, mangled, value)  \
    ORIGINAL(type, name, mangled, type, second)          \
    BUILTIN type name(type x, second y)                  \
    {                                                    \
        return value;                                    \
    }                                                    \
    FOR_WIDTHS(BINARY_FORM, name, type, second)

// These give zeros the wrong sign.
WRAP(double, atan, "_Z4atand", copysign(libclc_atan(x), x))
WRAP(double, atanpi, "_Z6atanpid", copysign(libclc_atanpi(x), x))
WRAP(double, erf, "_Z3erfd", copysign(libclc_erf(x), x))
WRAP(double, expm1, "_Z5expm1d", copysign(libclc_expm1(x), x))

#define SIGNED_ZEROS(type, letter, below_one)                                                     \
    HELPER type zero_like(type sign, type x)                                                      \
    {                                                                                             \
        return x == 0 ? copysign((type)0, sign) : x;                                              \
    }                                                                                             \
    WRAP(type, sinpi, "_Z5sinpi" letter, zero_like(x, libclc_sinpi(x)))                           \
    WRAP(type, cospi, "_Z5cospi" letter, zero_like((type)1, libclc_cospi(x)))                     \
    WRAP(type, tanpi, "_Z5tanpi" letter,                                                          \
         zero_like(fabs(x - 2 * rint(x / 2)) == 1 ? -x : x, libclc_tanpi(x)))                     \
    WRAP_BINARY(type, type, nextafter, "_Z9nextafter" letter letter,                              \
                zero_like(x == 0 ? y : x, libclc_nextafter(x, y)))                                \
    HELPER type fract_of(type x, type *whole)                                                     \
    {                                                                                             \
        *whole = floor(x);                                                                        \
        type rest = x - *whole;                                                                   \
        return x == 0 || isinf(x) ? copysign((type)0, x) : rest == 1 ? below_one : rest;          \
    }                                                                                             \
    POINTER_FORMS(type, fract, fract_of)

SIGNED_ZEROS(float, "f", 0x1.fffffep-1f)
SIGNED_ZEROS(double, "d", 0x1.fffffffffffffp-1)
WRAP_BINARY(float, float, remainder, "_Z9remainderff", zero_like(x, libclc_remainder(x, y)))

// This gives back a denormal where that compares equal to zero.
BUILTIN float sign(float x)
{
    return isnan(x) ? 0 : copysign(x == 0 ? 0.0f : 1.0f, x);
}
VECTOR_FORMS(float, sign, float)

// These index a table with their argument, however large. Both overflow before 711.
WRAP(double, sinh, "_Z4sinhd", isnan(x) ? x : libclc_sinh(fmax(fmin(x, 711), -711)))
WRAP(double, cosh, "_Z4coshd", isnan(x) ? x : libclc_cosh(fmin(fabs(x), 711)))

// This rounds its exponent just under 4 and 8, and is out by 45 ulps. From 3.5 up, Laplace's
// continued fraction is quick to converge.
HELPER float erfc_tail(float x)
{
    float over = x, under = 1, square = x * x;
    EACH_LANE(10) {
        float next = mad(x, over, 0.5f * (10 - i) * under);
        under = over;
        over = next;
    }
    return exp(-square) * ((1 - fma(x, x, -square)) * under / over * (M_2_SQRTPI_F / 2));
}
WRAP(float, erfc, "_Z4erfcf", x > 3.5f ? erfc_tail(fmin(x, 11)) : libclc_erfc(x))

// This gives zero under 2^-125, which only the first roots reach.
WRAP_BINARY(float, int, rootn, "_Z5rootnfi", y == 1 ? x : y == -1 ? 1 / x : libclc_rootn(x, y))

// This may give an infinity.
#define MAKE_NAN(n, type, code_type)          \
    BUILTIN type##n nan(code_type##n code)    \
    {                                         \
        return NAN;                           \
    }
MAKE_NAN(, double, ulong)
FOR_WIDTHS(MAKE_NAN, double, ulong)

// This makes a number of NaN, and its sum of exponents may wrap.
WRAP_BINARY(double, int, ldexp, "_Z5ldexpdi", isnan(x) ? x : libclc_ldexp(x, clamp(y, -4096, 4096)))
#define LDEXP_BY_SCALAR(n, type)                  \
    BUILTIN type##n ldexp(type##n x, int power)   \
    {                                             \
        return ldexp(x, (int##n)power);           \
    }
FOR_WIDTHS(LDEXP_BY_SCALAR, double)
