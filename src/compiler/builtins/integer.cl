// libclc has mad_hi only as a macro of its own headers.

#define MAD_HI(n, type)                                    \
    BUILTIN type##n mad_hi(type##n a, type##n b, type##n c) \
    {                                                      \
        return mul_hi(a, b) + c;                           \
    }
#define MAD_HIS(type) MAD_HI(, type) FOR_WIDTHS(MAD_HI, type)

FOR_INTEGERS(MAD_HIS)

// Its sub_sat of zero and the least int or long saturates the wrong way.
#define SUB_SAT(n, type)                             \
    BUILTIN type##n sub_sat(type##n a, type##n b)    \
    {                                                \
        return __builtin_elementwise_sub_sat(a, b);  \
    }
#define SUB_SATS(type) SUB_SAT(, type) FOR_WIDTHS(SUB_SAT, type)

SUB_SATS(int)
SUB_SATS(long)
