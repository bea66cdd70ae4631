// What the families share.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define BUILTIN __attribute__((overloadable))
#define HELPER static __attribute__((overloadable))

#define EACH_LANE(n) _Pragma("unroll") for (int i = 0; i < n; i++)

#define FOR_WIDTHS(M, ...) \
    M(2, __VA_ARGS__) M(3, __VA_ARGS__) M(4, __VA_ARGS__) M(8, __VA_ARGS__) M(16, __VA_ARGS__)

#define FOR_INTEGERS(M) M(char) M(uchar) M(short) M(ushort) M(int) M(uint) M(long) M(ulong)
#define FOR_TYPES(M) FOR_INTEGERS(M) M(float) M(double)

// The vector forms of a function of one argument. libclc's have its own scalar form inlined, so
// whatever replaces that must replace them too.
#define VECTOR_FORM(n, result, name, type)       \
    BUILTIN result##n name(type##n x)            \
    {                                            \
        result##n r;                             \
        EACH_LANE(n) r[i] = name((type)x[i]);    \
        return r;                                \
    }
#define VECTOR_FORMS(result, name, type) FOR_WIDTHS(VECTOR_FORM, result, name, type)

#define BINARY_FORM(n, name, type, second)                   \
    BUILTIN type##n name(type##n x, second##n y)             \
    {                                                        \
        type##n r;                                           \
        EACH_LANE(n) r[i] = name((type)x[i], (second)y[i]);  \
        return r;                                            \
    }

// All forms of a function with a second result, from a helper that takes a private scalar for it.
#define POINTER_FORM(n, type, name, helper, space)          \
    BUILTIN type##n name(type##n x, space type##n *p)       \
    {                                                       \
        type##n r, seconds;                                 \
        EACH_LANE(n) {                                      \
            type second;                                    \
            r[i] = helper((type)x[i], &second);             \
            seconds[i] = second;                            \
        }                                                   \
        *p = seconds;                                       \
        return r;                                           \
    }
#define POINTER_FORMS_IN(space, type, name, helper)         \
    BUILTIN type name(type x, space type *p)                \
    {                                                       \
        type second, r = helper(x, &second);                \
        *p = second;                                        \
        return r;                                           \
    }                                                       \
    FOR_WIDTHS(POINTER_FORM, type, name, helper, space)
#define POINTER_FORMS(...)                  \
    POINTER_FORMS_IN(global, __VA_ARGS__)   \
    POINTER_FORMS_IN(local, __VA_ARGS__)    \
    POINTER_FORMS_IN(private, __VA_ARGS__)

// A float's sum with this is rounded to a whole number, which is then in its low bits. A GPU adds
// several times as fast as it converts.
#define ROUNDER 0x1.8p23f

enum rounding { TO_EVEN, TO_ZERO, TO_POSITIVE, TO_NEGATIVE };

// Whether a directed rounding takes an inexact value away from zero.
HELPER bool rounds_away(enum rounding mode, bool negative)
{
    return mode == (negative ? TO_NEGATIVE : TO_POSITIVE);
}
