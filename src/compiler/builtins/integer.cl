// libclc has mad_hi only as a macro of its own headers.

#define MAD_HI(n, type)                                    \
    BUILTIN type##n mad_hi(type##n a, type##n b, type##n c) \
    {                                                      \
        return mul_hi(a, b) + c;                           \
    }
#define MAD_HIS(type) MAD_HI(, type) FOR_WIDTHS(MAD_HI, type)

FOR_INTEGERS(MAD_HIS)
